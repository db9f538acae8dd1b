"""Pooling, padding, operators on weights, several results, and deep residual streams."""

import pytest

import certify
from certify.circuit.fusion import fuse
from certify.circuit.gates import needed
from certify.circuit.refusals import Unsupported
from certify.pt2.interpreter import interpret
from tests import zoo
from tests.pt2.exports import assert_same_values, dense, estar, load_program, saved
from tests.zoo import F, Net, agg, assert_agrees, by_hand, gnn, nn, torch, utils

pytestmark = pytest.mark.torch
parametrizations, prune = nn.utils.parametrizations, pytest.importorskip("torch.nn.utils.prune")


@pytest.fixture
def file(tmp_path):
    return tmp_path / "m.pt2"


def one_graph(x):
    return torch.zeros(x.size(0), dtype=torch.long)


def read_out(m, x, e):
    h, batch = m.a(x), one_graph(x)
    sums = h.new_zeros(batch.max().item() + 1, 4).index_add(0, batch, h)
    return m.out(agg(h, e) + sums.index_select(0, batch).relu())


def reweighted(rule):
    return lambda: by_hand(lambda m, x, e: m.out(agg(m.a(x), e).relu() @ rule(m.b.weight)))


def wrapped(wrap):
    def make():
        model = by_hand(lambda m, x, e: m.out(m.b(agg(m.a(x), e)).relu()))
        with torch.no_grad():
            wrap(model.b)
        return model

    return make


EXACT = {
    "a pool of batch.max() + 1 graphs": lambda: by_hand(read_out),
    "a repeated readout": lambda: by_hand(
        lambda m, x, e: m.out(
            m.a(x).sum(0, True).repeat_interleave(x.size(0), 0)
            + torch.hstack([x, agg(x, e)]).repeat_interleave(2, 1)
        )
    ),
    "einsum": lambda: by_hand(
        lambda m, x, e: torch.einsum(
            "oi,in->no", m.out.weight, torch.einsum("ji,jk->ik", dense(x, e), m.a(x)).movedim(0, 1)
        )
    ),
    "a dense batch of one": lambda: Net(
        lambda m, x, e: (
            m.conv(x, dense(x, e))[0]
            + torch.bmm(dense(x, e)[None], x[None])[0]
            - dense(x, e)[None].sum(2).T
        ),
        conv=gnn.DenseGINConv(nn.Linear(1, 1)),
    ),
    "connectives": lambda: Net(
        lambda m, x, e: (agg(x, e) > 1).logical_and(x > 0).logical_or(agg(x, e) == 0)
    ),
    "padding": lambda: by_hand(lambda m, x, e: m.out(agg(F.pad(x, (1, 2), value=0.5), e))),
    "cutting": lambda: by_hand(lambda m, x, e: m.out(F.pad(agg(m.a(x), e).relu(), (-1, 1, 0, 0)))),
    "a fill with a sum": lambda: by_hand(lambda m, x, e: agg(x.clone().fill_(m.a(x).sum()), e)),
    "weight norm": wrapped(parametrizations.weight_norm),
    "weight norm of columns": wrapped(lambda layer: parametrizations.weight_norm(layer, dim=1)),
    "weight norm of all": wrapped(lambda layer: parametrizations.weight_norm(layer, dim=None)),
    "spectral norm": wrapped(parametrizations.spectral_norm),
    "pruning": wrapped(lambda layer: prune.l1_unstructured(layer, "weight", 0.5)),
    "softmax": reweighted(lambda w: w.softmax(0) + F.log_softmax(w, 1)),
    "standardised": reweighted(lambda w: (w - w.mean(1, True)) / w.std() + w.var(0, False)),
    "normalised": reweighted(lambda w: F.normalize(w) * w.norm(1) * w.sum() + w.amax(0)),
    "positive": reweighted(lambda w: F.softplus(w, 2).sqrt().log() + w.exp().rsqrt() + 2**w),
    "smooth": reweighted(lambda w: F.gelu(w) + F.elu(w, 2) + F.silu(w) + w.erf() + w.sin()),
    "options": reweighted(lambda w: w.sum(0, dtype=w.dtype) + w.var([0, 1], correction=2) * w),
    "folded": reweighted(lambda w: torch.add(w, w.T, alpha=0.3) / 3 + ((w > 0) & (w <= w.T))),
    "triangular": reweighted(lambda w: w.tril(-1) + w.diag().diag() + w[0].outer(w[1]).cumsum(0)),
}


@pytest.mark.parametrize("name", EXACT)
def test_the_translation_agrees_with_eager_execution(name, file):
    model = zoo.build(EXACT[name])
    assert_agrees(model, certify.load(saved(model, file)))


READOUTS = {
    "mean": lambda h, x: h.mean(0),
    "PyG's": lambda h, x: gnn.global_mean_pool(h, one_graph(x), 1)[one_graph(x)],
    "by hand": lambda h, x: h.sum(0) / x.size(0),
    "scattered": lambda h, x: h.new_zeros(1, 1).scatter_reduce(0, one_graph(x)[:, None], h, "mean"),
}


@pytest.mark.parametrize("name", READOUTS)
def test_a_mean_over_nodes_is_covered_after_the_last_sum_only(name, file):
    mean = READOUTS[name]
    saved(lambda x, e: mean(estar(x, e, F.hardtanh), x).relu(), file)
    assert certify.architecture(file).ruled_out
    gates = interpret(load_program(file)).gates
    is_a_mean = name != "scattered"  # That one counts the zero that is there, too.
    assert [gates[k].per_node for k in needed(gates) if gates[k].kind == "opaque"] == [is_a_mean]
    for code in (lambda x, e: mean(estar(x, e), x), lambda x, e: agg(x + mean(agg(x, e), x), e)):
        assert not certify.architecture(saved(code, file)).ruled_out


@pytest.mark.parametrize(
    "code",
    [
        lambda x, e: agg(agg(x, e) * agg(1 - x, e), e),
        lambda x, e: agg(utils.scatter(x[e[0]], e[1], 0, x.size(0), "mean"), e),
        lambda x, e: agg(x, e).amax(0),
    ],
)
def test_a_product_or_a_mean_under_a_sum_and_a_maximum_of_nodes_stay_open(code, file):
    assert not certify.architecture(saved(code, file)).ruled_out


def test_padding_the_nodes_is_refused(file):
    with pytest.raises(Unsupported, match="along the nodes"):
        certify.load(saved(lambda x, e: F.pad(x, (0, 0, 1, -1)), file))


def test_one_of_several_results_is_named_by_its_position(file):
    saved(lambda x, e: (x, estar(x, e), None), file)
    assert_same_values(estar, fuse(interpret(load_program(file, 1))).expression)
    for output, reason in ((None, "--part 0"), (2, "no tensor"), (3, "no tensor")):
        with pytest.raises(Unsupported, match=reason):
            load_program(file, output)


def test_a_batch_among_the_inputs_is_one_graph(file):
    class Pooled(nn.Module):
        def forward(self, x, edge_index, batch):
            return agg(x, edge_index) - gnn.global_add_pool(x, batch, 1)[batch]

    example = torch.ones(7, 1), torch.randint(7, (2, 12)), torch.zeros(7, dtype=torch.long)
    sizes = (*zoo.SIZES, zoo.SIZES[0])
    torch.export.save(torch.export.export(Pooled(), example, dynamic_shapes=sizes), file)
    assert_same_values(lambda x, e: agg(x, e) - x.sum(), certify.load(file))


@pytest.mark.parametrize(
    "skip", [lambda conv, h: h + F.hardtanh(conv(h)), lambda conv, h: h + conv(F.hardtanh(h))]
)
def test_a_residual_stream_is_linear_in_the_depth(skip, file):
    def code(m, x, e):
        h = m.a(x)
        for _ in range(14):
            h = skip(lambda g: m.b(agg(g, e) / 4 + g), h)
        return m.out(h)

    model = zoo.build(lambda: by_hand(code).double())
    expression = certify.load(saved(model, file))
    assert_agrees(model, expression)
    assert max(len(getattr(step, "inputs", ())) for step in expression.steps[-12:]) == 2


SMOOTH = {
    "tanh": torch.tanh,
    "sigmoid": lambda z: z.clone().sigmoid_(),
    "erf": torch.erf,
    "GELU": lambda z: F.gelu(z) + 2 * F.gelu(z, approximate="tanh"),
    "SiLU and Mish": lambda z: F.silu(z) + 2 * F.mish(z),
    "ELU": lambda z: F.elu(z, 0.3) + 2 * F.selu(z) + 4 * F.celu(z, 1.7),
    "softplus": lambda z: F.softplus(z) + 2 * F.softplus(z, 0.7),
}


@pytest.mark.parametrize("name", SMOOTH)
def test_a_smooth_activation_is_translated_exactly(name, file):
    def code(x, e):
        return agg(SMOOTH[name](agg(x, e) / 2 - 3), e)

    assert_same_values(code, certify.load(saved(code, file)))


@pytest.mark.parametrize("last", [F.logsigmoid, lambda z: F.softplus(z, 1, 2)])
def test_a_logarithm_of_a_probability_and_a_softplus_with_a_jump_are_refused(last, file):
    with pytest.raises(Unsupported):
        certify.load(saved(lambda x, e: last(agg(x, e)), file))


@pytest.mark.parametrize("last", [lambda z: (z.tanh() + 1) / 2, lambda z: 1 - (-z).sigmoid()])
def test_no_threshold_is_guessed_for_a_smooth_output_between_0_and_1(last, file):
    saved(lambda x, e: last(estar(x, e)), file)
    assert certify.screen(file, replay=False)[0].verdict == "not ruled out"


def test_a_live_smooth_model_is_compared_refuted_and_not_proved():
    model = zoo.build(lambda: zoo.stack(gnn.GraphConv(1, 4), nn.Tanh()))
    expression = certify.from_torch(model)
    assert certify.check(certify.refute(expression), against=expression)
    with pytest.raises(certify.InputError, match="tanh has irrational values"):
        certify.prove(expression)
