import pytest

import certify
from certify.bridge import replay as replays
from certify.screening.verdicts import Verdict
from tests import plain, zoo
from tests.samples import GALLERY
from tests.zoo import F, gnn, nn, torch

pytestmark = pytest.mark.torch


def with_head(head):
    return zoo.Net(
        lambda m, x, e: m.head(m.body(m.encode(x), e)),
        encode=zoo.mlp(1, 3, 2, act=nn.GELU),
        body=zoo.stack(gnn.GraphConv(2, 4), second=gnn.GraphConv(4, 4)),
        head=head,
    )


def zeroed():
    model = zoo.stack(gnn.GraphConv(1, 4), nn.PReLU(init=1.0))
    for weight in model.second.parameters():
        weight.data.zero_()
    return model


@pytest.mark.parametrize(
    ("make", "ruled_out"),
    [
        (lambda: with_head(nn.Sequential(nn.LayerNorm(4), zoo.mlp(4, 4, 7, act=nn.Tanh))), True),
        (lambda: zoo.stack(gnn.GINConv(zoo.mlp(1, 3, 4))), True),
        (lambda: zoo.around(lambda h: h.clamp(min=0).clamp(max=1)), True),
        (lambda: zoo.around(F.softshrink), True),
        (zoo.SUPPORTED["embedding"], True),
        (zoo.SUPPORTED["BatchNorm"], True),
        (zoo.SUPPORTED["dense adjacency"], True),
        (zoo.SUPPORTED["remaining self loops"], True),
        (lambda: zoo.stack(gnn.GraphConv(2, 4), nn.Dropout()), True),
        (lambda: zoo.around(lambda h: h.clamp(min=0)), False),
        (lambda: zoo.around(lambda h: F.hardtanh(h) + h.flip(1).relu()), False),
        (zeroed, False),
    ],
)
def test_the_architecture_of_a_module_does_not_depend_on_its_weights(make, ruled_out):
    assert certify.architecture(make()).ruled_out == ruled_out


def test_a_shared_activation_is_named_by_the_layer_before_it():
    found = certify.architecture(gnn.GraphSAGE(1, 4, 3, 1, aggr="sum")).activations
    assert [name.partition(", ")[2] for name in found] == [
        "after convs.0 (SAGEConv)",
        "after convs.1 (SAGEConv)",
    ]


def test_the_four_verdicts_on_modules():
    names = ("GraphConv", "one-hot", "E⋆")
    models = [zoo.build(zoo.SUPPORTED[name]) for name in names]
    models.append(zoo.build(zoo.REFUSED["mean"][0]))
    bounded, relu, estar, mean = results = [
        certify.screen(model, inputs=zoo.inputs(model))[0] for model in models
    ]
    assert [r.verdict for r in results] == [
        Verdict.NO_WEIGHTS,
        Verdict.NOT_THESE,
        Verdict.NOT_RULED_OUT,
        Verdict.OUTSIDE,
    ]
    assert bounded.replays[0].reproduced
    assert len(relu.activations) == 1
    assert "act (ReLU), after first (GraphConv)" in relu.activations[0]
    assert estar.breaks == "relu in Net.forward"
    assert mean.layer == "first (SAGEConv)"
    assert certify.check(relu.certificate, against=certify.from_torch(models[1], zoo.ONE_HOT))


def test_weights_without_a_translation_are_said_to_be_untested():
    head = zoo.mlp(4, 4, 1, act=zoo.nn.LogSigmoid)
    (result,) = certify.screen(zoo.build(lambda: with_head(head)))
    assert (result.verdict, result.graph) == (Verdict.NO_WEIGHTS, None)
    assert "not tested" in result.notes[0]
    assert "LogSigmoid" in result.notes[0]


@pytest.mark.parametrize("name", ["remaining self loops", "sigmoid", "log_softmax", "embedding"])
def test_a_file_replays_as_the_live_model_does(name, tmp_path):
    model = zoo.build(zoo.SUPPORTED[name])
    path = zoo.save(model, tmp_path / "m.pt2")
    certificate = certify.refute(path)
    live = certify.replay(model, certificate)
    assert live == certify.replay(path, certificate)
    assert live[0].reproduced
    exact = torch.tensor(float(plain.fraction(live[0].exact)))
    wanted = (exact.sigmoid() if name == "sigmoid" else exact).item()
    assert live[0].floats == pytest.approx((wanted, wanted), rel=1e-3)


def test_a_replay_shows_exact_and_floating_point_results_apart(cli, tmp_path):
    path = zoo.save(certify.to_torch(GALLERY / "estar-truncated.mpl"), tmp_path / "m.pt2")
    out = cli("screen", path).out
    assert "exact:   model -9 (reject), target 1 (accept)" in out
    assert "float32: output -9, 0 of 20 nodes accepted\n" in out
    assert "replay of" not in cli("screen", path, "--no-replay").out
    assert cli("screen", path, "--json").records[0]["replays"][0]["floats"] == [-9, -9]


def test_a_replay_says_when_rounding_changes_the_verdict():
    model = zoo.Net(lambda m, x, e: (m.big + (1 - x)) - m.big)
    model.big = nn.Parameter(torch.tensor(2.0**30))
    first = certify.screen(model.eval(), inputs=["P"])[0]
    assert first.verdict == Verdict.NO_WEIGHTS
    assert (first.replays[0].exact, first.replays[0].floats) == ("1", (0, 0))
    assert "rounding errors change the verdict" in str(first)


def test_a_large_graph_is_not_built_and_another_model_s_refutation_is_rejected(monkeypatch):
    model = zoo.build(zoo.SUPPORTED["GraphConv"])
    with pytest.raises(certify.Rejected):
        certify.replay(model, GALLERY / "late.refutation.json")
    monkeypatch.setattr(replays, "BYTES", 1000)
    results = certify.replay(model, certify.refute(certify.from_torch(model)))
    assert [(r.name, r.floats) for r in results] == [(k, None) for k in ("graph", "minus", "plus")]
    assert "too large to build" in str(results[0])


def test_refute_replays_a_file_and_names_its_roundings(cli, tmp_path):
    path = zoo.save(zoo.around(lambda h: F.hardtanh(0.1 * h)), tmp_path / "m.pt2")
    (record,) = cli("refute", path, "-o", tmp_path / "c.json", "--json").records
    assert record["replays"][0]["exact"] == record["graph"]["value"]
    assert any("round" in note for note in record["notes"])
    assert "replay of" not in cli("refute", path, "-o", tmp_path / "c.json", "--no-replay").out


def holding(code, held):
    """E⋆ with `code(g, z)` for its ReLU, where g is a buffer, or a weight in a plain list."""

    def forward(m, x, e):
        degree = zoo.agg(torch.ones_like(x), e)
        g = m.g[0] if isinstance(m.g, list) else m.g
        return zoo.agg(code(g, 2 * zoo.agg(x, e) - degree + 1), e) - degree + 4

    model = zoo.Net(forward)
    if isinstance(held, list):
        model.g = held
    else:
        model.register_buffer("g", held)
    return model.eval()


def both(z):
    return torch.cat([z.relu(), F.hardtanh(z)], 1)


@pytest.mark.parametrize(
    ("code", "held"),
    [
        (lambda g, z: both(z)[:, g], torch.tensor([1])),
        (lambda g, z: both(z).index_select(1, g - 1), torch.tensor([2])),
        (lambda g, z: z.relu() * torch.tensor([1.0, 0.0])[g], torch.tensor([1])),
        (lambda g, z: z.relu() * F.embedding(g, torch.eye(2))[:, 0], torch.tensor([1])),
        (lambda g, z: g * z.relu(), torch.tensor([False])),
        (lambda g, z: g * z.relu(), [nn.Parameter(torch.zeros(1))]),
        (lambda g, z: g * z.relu(), [torch.zeros(1)]),
        (lambda g, z: g.clone().detach_() * z.relu(), [torch.zeros(1)]),
    ],
)
def test_every_tensor_that_a_module_holds_is_free(code, held):
    (result,) = certify.screen(holding(code, held), inputs=["P"], replay=False)
    assert (result.verdict, len(result.activations)) == (Verdict.NOT_THESE, 1)


@pytest.mark.parametrize(
    "code", [lambda g, z: (g - 1).item() * z.relu(), lambda g, z: both(z)[:, g, None]]
)
def test_a_weight_that_is_read_as_a_number_rules_nothing_out(code):
    assert not certify.architecture(holding(code, [torch.tensor(1)]), ["P"]).ruled_out


def test_an_index_in_the_code_is_fixed_and_a_stored_one_on_the_edges_is_not():
    fixed = holding(lambda g, z: both(z)[:, [1]], torch.ones(1))
    assert certify.architecture(fixed, ["P"]).ruled_out
    model = zoo.Net(lambda m, x, e: zoo.agg(x, e[m.ends]), ends=torch.tensor([1, 0])).eval()
    assert not certify.architecture(model).ruled_out
    assert certify.screen(model, inputs=["P"], replay=False)[0].verdict == Verdict.NOT_THESE


@pytest.mark.parametrize("name", [*zoo.BEYOND, *zoo.UNREAD])
def test_only_what_is_beyond_the_argument_is_outside_the_theory(name):
    make, layer, reason = zoo.REFUSED[name]
    (result,) = certify.screen(model := zoo.build(make), inputs=zoo.inputs(model), replay=False)
    expected = (Verdict.OUTSIDE, 0) if name in zoo.BEYOND else ("unreadable", 2)
    assert (result.verdict, result.status) == expected
    assert layer in result.layer
    assert reason in result.reason
