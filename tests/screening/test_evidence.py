"""A run that contradicts a verdict withdraws it, and a reason says what was shown."""

import pytest

import certify
from certify.pt2 import symbolic
from certify.pt2.operators import OPERATORS
from certify.screening.verdicts import Verdict
from tests import zoo
from tests.pt2.exports import dense
from tests.zoo import F, gnn, nn, torch, utils

pytestmark = pytest.mark.torch

NO_VERDICT = (Verdict.OUTSIDE, Verdict.UNREADABLE)


def between_gcn_layers(act):
    first, second = gnn.GCNConv(1, 4), gnn.GCNConv(4, 1)
    return zoo.Net(lambda m, x, e: m.b(act(m.a(x, e), x, e), e), a=first, b=second).eval()


def average(x, e):
    return e.size(1) / x.size(0)


def estar_from_means(m, x, e):
    """Each sum is a mean times the degree, which is its deviation plus its average."""
    n, (source, target) = x.size(0), e
    d = utils.degree(target, n).unsqueeze(1)
    d = d - d.mean() - F.leaky_relu(-torch.ones_like(x), average(x, e))

    def agg(h):
        return utils.scatter(h[source], target, 0, n, "mean") * d

    return agg(torch.relu(2 * agg(x) - d + 1)) - d + 4


@pytest.mark.parametrize(
    "make",
    [
        lambda: between_gcn_layers(lambda h, x, e: F.softplus(h, beta=average(x, e))),
        lambda: between_gcn_layers(lambda h, x, e: F.elu(h, average(x, e))),
        lambda: between_gcn_layers(lambda h, x, e: F.hardtanh(h, -1.0, average(x, e))),
        lambda: between_gcn_layers(lambda h, x, e: F.leaky_relu(h, h[e[0]].sum().item())),
        lambda: zoo.Net(estar_from_means).eval(),
    ],
)
def test_a_float_from_the_graph_is_not_overlooked(make, tmp_path):
    for model in (make(), zoo.save(make(), tmp_path / "m.pt2")):
        assert certify.screen(model, inputs=["P"], replay=False)[0].verdict in NO_VERDICT


def test_a_float_read_from_a_tensor_is_not_overlooked_on_a_pattern(tmp_path):
    def triangles(m, x, e):
        a = dense(x, e)
        return F.threshold(x, 2.0, (a @ a * a).sum().item())

    live = zoo.Net(triangles).eval()
    for model in (live, zoo.save(live, tmp_path / "m.pt2")):
        (result,) = certify.screen(model, pattern="triangle", inputs=["P"], replay=False)
        assert result.verdict in NO_VERDICT


@pytest.mark.parametrize("zeroed", [False, True])
def test_a_wrong_run_with_unknown_weights_is_caught(monkeypatch, tmp_path, zeroed):
    """With zeros for weights it takes other weights to show that, which a file cannot have."""
    monkeypatch.setattr(symbolic, "results_on", lambda *_: [[0], [0]])
    model = zoo.build(lambda: zoo.stack(gnn.GCNConv(1, 4), nn.Tanh()))
    if zeroed:
        model.second.lin_rel.weight.data.zero_()
    else:
        model.first.bias.data.fill_(1)
        (result,) = certify.screen(zoo.save(model, tmp_path / "m.pt2"))
        assert (result.status, "no verdict" in result.reason) == (2, True)
    (result,) = certify.screen(model, replay=False)
    assert (result.status, "no verdict" in result.reason) == (2, True)
    assert not certify.architecture(model).ruled_out


def test_a_wrong_translation_of_a_file_is_caught_by_its_replay(monkeypatch, cli, tmp_path):
    monkeypatch.setitem(OPERATORS, "relu", OPERATORS["clone"])
    model = zoo.Net(lambda m, x, e: (-zoo.agg(x, e)).relu() - 1)
    file, out = zoo.save(model, tmp_path / "m.pt2"), tmp_path / "c.json"
    (result,) = certify.screen(file)
    assert (result.status, result.certificate, "no verdict" in result.reason) == (2, None, True)
    assert (cli("refute", file, "-o", out).status, out.exists()) == (2, False)


def test_what_only_other_weights_show_is_not_overlooked():
    """With these weights the ReLU changes nothing, and the export has none."""

    def forward(m, x, e):
        h = zoo.agg(m.a(x), e)
        return zoo.agg(h if torch.compiler.is_exporting() else h.relu(), e)

    model = zoo.Net(forward, a=nn.Linear(1, 2))
    for weight in model.parameters():
        weight.data.fill_(1)
    found = certify.architecture(model)
    assert (found.ruled_out, "other weights" in found.reason) == (False, True)


def test_hooks_that_an_export_skips_and_torchscript_are_refused():
    model = zoo.stack(gnn.GraphConv(1, 4), nn.ReLU6())
    model.second.register_message_forward_hook(lambda layer, given, sent: sent.clamp(max=1e6))
    scripted = torch.jit.script(nn.Linear(1, 1))
    holder = zoo.Net(lambda m, x, e: m.part(x), part=scripted)
    for result, reason in zip(
        certify.screen(model, scripted, holder),
        ("hooks", "TorchScript", "TorchScript"),
        strict=True,
    ):
        assert (result.status, reason in result.reason) == (2, True)


def test_code_that_insists_on_float32_runs_in_float64_too():
    model = between_gcn_layers(lambda h, x, e: (h.float() @ torch.eye(4)) * torch.tensor([0.1]))
    assert certify.screen(model)[0].verdict == Verdict.NO_WEIGHTS


def test_a_sum_of_differences_is_not_said_never_to_count():
    def forward(m, x, e):
        h = m.first(x)
        return m.sage(torch.zeros_like(h).index_add(0, e[1], h[e[0]] - h[e[1]]).relu(), e)

    model = zoo.Net(forward, first=nn.Linear(1, 2), sage=gnn.SAGEConv(2, 1))
    for pattern in (None, "triangle"):
        (result,) = certify.screen(model, pattern=pattern)
        assert result.verdict == Verdict.NO_WEIGHTS
        assert result.reason.startswith("run with unknowns for its weights, it gives one value")


def test_a_margin_of_a_probability_is_that_of_its_logit():
    model = zoo.Net(lambda m, x, e: zoo.agg(zoo.agg(x, e).tanh(), e).sigmoid())
    assert "its logits on two graphs" in certify.architecture(model, ["P"]).reason
