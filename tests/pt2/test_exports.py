"""Where an export is not the model: its assertions, range, aliasing, casts, numbers and output."""

import networkx as nx
import pytest

import certify
from certify.circuit.refusals import Unsupported
from tests.pt2.exports import assert_same_values, coloured, degree, estar, saved
from tests.zoo import F, Net, agg, torch

pytestmark = pytest.mark.torch


@pytest.fixture
def file(tmp_path):
    return tmp_path / "m.pt2"


@pytest.mark.parametrize(
    "condition",
    [
        lambda n, m: m < 4 * n,
        lambda n, m: m != n + 9,
        lambda n, m: m % 4 == 0,
        lambda n, m: n * n > m + 20,
    ],
)
def test_a_branch_that_is_stored_as_an_assertion_is_refused(condition, file):
    def code(x, e):
        return estar(x, e, F.hardtanh if condition(x.size(0), e.size(1)) else F.relu)

    with pytest.raises(Unsupported, match="depends on the node count"):
        certify.load(saved(code, file, prefer_deferred_runtime_asserts_over_guards=True))


def test_an_assertion_about_values_is_refused(file):
    def code(x, e):
        torch._assert_async(x.sum() < 100)
        return x

    with pytest.raises(Unsupported, match="assertion"):
        certify.load(saved(code, file))


def test_an_assertion_that_every_graph_passes_is_accepted(file):
    def code(x, e):
        kept = e[:, e[0] != e[1]]
        torch._check(kept.size(1) <= e.size(1))
        return agg(x, kept)

    assert_same_values(code, certify.load(saved(code, file)))


def test_a_file_says_nothing_of_a_graph_without_an_edge(file):
    def code(x, e):
        return agg(x, e).relu() if e.size(1) else x + 5

    expression = certify.load(saved(code, file))
    assert_same_values(code, expression, coloured(nx.path_graph(2)))
    for source in (file, expression, certify.translate(expression)):
        for nodes in (1, 5):
            with pytest.raises(certify.InputError, match="no edge"):
                certify.eval(source, graph=coloured(nx.empty_graph(nodes)))


def test_what_is_printed_of_a_file_says_which_graphs_it_covers(file, cli):
    saved(lambda x, e: agg(x, e).relu() if e.size(1) else x + 5, file)
    covered = "the expression stands for the model only on graphs with an edge"
    text = cli("translate", file).out
    assert {"# the model's input is x = [P]", f"# {covered}"} <= set(text.splitlines())
    [decision] = cli("decide", file, "--threshold", 0, "--json").records
    assert decision["verdict"] == "expressible"
    assert covered in decision["notes"]


def test_a_translation_says_that_the_threshold_is_open(file, cli):
    saved(lambda x, e: (agg(x, e) / 4).clamp(0, 1), file)
    assert "a threshold that its code does not fix" in cli("translate", file).out
    assert "threshold" not in cli("translate", file, "--threshold", "0.5").out


def test_a_live_model_keeps_the_graphs_without_an_edge_on_which_it_runs():
    def fails(m, x, e):
        return agg(x, e) + 1 / bool(e.size(1))

    empty = coloured(nx.empty_graph(3))
    model = Net(lambda m, x, e: agg(x, e) + x).eval()
    assert_same_values(model, certify.from_torch(model, inputs=["P"]), empty)
    with pytest.raises(certify.InputError, match="no edge"):
        certify.eval(certify.from_torch(Net(fails).eval(), inputs=["P"]), graph=empty)


def written_through(alias, backwards=False):
    def code(x, e):
        h = agg(x, e).repeat(1, 2)
        g = alias(h)
        (h if backwards else g).mul_(3).add_(1)
        return h.sum(1) + 2 * g.reshape(x.size(0), -1).sum(1)

    return code


def dropout(h):
    return F.dropout(h, 0.5, False)


ALIASES = {
    "dropout": dropout,
    "dropout twice": lambda h: dropout(dropout(h)),
    "a view of dropout": lambda h: dropout(h)[:, 1:],
    "dropout of a view": lambda h: dropout(h[:, 0]),
    "detach": lambda h: h.detach(),
    "the same type": lambda h: h.float(),
    "another type": lambda h: h.double(),
    "a forced copy": lambda h: h.to(torch.float32, copy=True),
    "a chunk": lambda h: h.chunk(2, 1)[1],
}


@pytest.mark.parametrize("backwards", [False, True])
@pytest.mark.parametrize("name", ALIASES)
def test_a_write_reaches_exactly_the_aliases(name, backwards, file):
    code = written_through(ALIASES[name], backwards)
    assert_same_values(code, certify.load(saved(code, file)))


@pytest.mark.parametrize("backwards", [False, True])
@pytest.mark.parametrize("name", [name for name in ALIASES if "dropout" in name])
def test_aliasing_that_a_decomposition_loses_is_refused(name, backwards, file):
    with pytest.raises(Unsupported, match="has made it a copy"):
        certify.load(saved(written_through(ALIASES[name], backwards), file, decompose=True))


def test_a_decomposed_dropout_is_read_if_nothing_is_written_through_it(file):
    def code(x, e):
        h = agg(x, e)
        return h + torch.zeros_like(h).index_add_(0, e[1], dropout(h)[e[0]]).relu_()

    assert_same_values(code, certify.load(saved(code, file, decompose=True)))


@pytest.mark.parametrize("decompose", [False, True])
def test_a_write_that_overlaps_its_operand_is_refused(decompose, file):
    def code(x, e):
        h = torch.cat([x, agg(x, e), x], 1)
        h -= h[:, :1]
        return h.sum(1)

    with pytest.raises(Unsupported, match="depends on their order"):
        certify.load(saved(code, file, decompose))


CASTS = {
    "hardtanh": lambda k: F.hardtanh(k - 9, -2.5, 40.5),
    "clamp": lambda k: k.clamp(2.5, 40.5),
    "fill": lambda k: k.masked_fill(k > 2, -1.5),
    "fill with a tensor": lambda k: k.masked_fill(k > 2, torch.tensor(2.5)),
    "fill in place": lambda k: k + k.clone().fill_(2.5),
    "assignment": lambda k: (k.__setitem__(k > 7, 0.5), k)[1],
    "full": lambda k: k + torch.full_like(k, -2.5),
    "threshold": lambda k: F.threshold(k - 5, -0.5, 7.5),
    "comparison": lambda k: k >= 2.5,
    "where": lambda k: torch.where(k > 3, k, 0.5),
    "fill truth values": lambda k: (k > 5).masked_fill(k < 3, 0.5),
    "compare truth values": lambda k: (k > 5) == 2,
    "multiply truth values": lambda k: (k > 5) * 3 + ((k > 5) & True),
    "power": lambda k: k.clamp(0, 9) ** 2.0,
}


@pytest.mark.parametrize("name", CASTS)
def test_a_number_beside_integers_is_cast_as_torch_casts_it(name, file):
    def code(x, e):
        return CASTS[name](degree(x, e)).float()

    assert_same_values(code, certify.load(saved(code, file)))


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        (lambda x, e: degree(x, e) >= 0.1 * 3 * 10, "default type"),
        (lambda x, e: x.int() < x.long().sum(), "wrap around"),
        (lambda x, e: torch.select_scatter(x.long(), agg(x, e)[:, 0] / 2, 1, 0), "rounds"),
        (lambda x, e: F.softplus(x, x.size(0)), "node count"),
    ],
)
def test_what_has_no_one_exact_reading_is_refused(code, reason, file):
    with pytest.raises(Unsupported, match=reason):
        certify.load(saved(code, file))


@pytest.mark.parametrize("decompose", [False, True])
def test_a_final_hardsigmoid_is_a_probability(decompose, file):
    saved(lambda x, e: F.hardsigmoid(estar(x, e)).squeeze(1), file, decompose)
    assert certify.screen(file, replay=False)[0].verdict == "not ruled out"
    assert_same_values(lambda x, e: F.hardsigmoid(estar(x, e)) - 0.5, certify.load(file))


def test_a_live_hardsigmoid_is_compared_and_replayed_as_a_probability():
    model = Net(lambda m, x, e: F.hardsigmoid(estar(x, e, F.hardtanh))).eval()
    (result,) = certify.screen(model, inputs=["P"])
    assert result.replays[0].reproduced


@pytest.mark.parametrize(
    "probability",
    [
        lambda z: F.relu6(z + 3) / 6,
        lambda z: (0.2 * z + 0.5).clamp(0, 1),
        lambda z: (F.hardtanh(z / 4) + 1) / 2,
        lambda z: 1 - F.hardsigmoid(-z),
        lambda z: F.hardsigmoid(torch.cat([z, 2 * z], 1)).mean(1),
        lambda z: F.hardsigmoid(z).clamp(1e-6, 1 - 1e-6),
        lambda z: (z / 8).clamp(0, 1),
        lambda z: 100 * z.sigmoid(),
        lambda z: F.relu6(z + 3),
        lambda z: F.softplus(z),
        lambda z: F.softplus(z, beta=2),
        lambda z: -F.softplus(-z),
        lambda z: F.elu(z) + 1,
        lambda z: F.hardtanh(z) - 1,
    ],
)
def test_no_threshold_is_guessed_for_what_may_be_a_probability(probability, file):
    """Each keeps to one side of 0, and is E⋆ at some threshold."""
    saved(lambda x, e: probability(estar(x, e)), file)
    assert certify.screen(file, replay=False)[0].verdict == "not ruled out"
    with pytest.raises((certify.InputError, certify.NoClaim), match=r"> 0\.5|no counterexample"):
        certify.refute(file)


@pytest.mark.parametrize(
    "act",
    [
        lambda z: F.leaky_relu(z, 1.0),
        lambda z: torch.maximum(z, 1.0 * z),
        lambda z: torch.where(z > 0, z, z * 1.0),
        lambda z: z * torch.where(z > 0, 1.0, 1.0),
        lambda z: z.relu() - 1.0 * (-z).relu(),
        lambda z: z.relu().sub((z - 1).relu(), alpha=1.0),
        lambda z: F.hardtanh(z) + 0.0 * z.relu(),
        lambda z: (z * 0.0).relu(),
        lambda z: (-1.0 * z.relu()).relu(),
        lambda z: z.relu() ** 0,
        lambda z: z.clamp(min=-float("inf")),
    ],
)
def test_no_architecture_is_ruled_out_by_a_number_in_it(act, file):
    def code(x, e):
        return estar(x, e, act)

    assert certify.screen(saved(code, file), replay=False)[0].verdict == "these weights do not"
    assert_same_values(code, certify.load(file))


@pytest.mark.parametrize(
    "act",
    [
        lambda z: (2 * z).clamp(min=0).clamp(max=1) / 3,
        lambda z: z.relu() - (z - 1).relu(),
        lambda z: F.hardtanh(F.leaky_relu(z, 0.5)),
        lambda z: torch.where(z.abs() < 1, z, z.sign()),
        lambda z: z + 0.5 * F.hardtanh(z),
    ],
)
def test_a_kind_with_parallel_tails_is_ruled_out(act, file):
    assert certify.architecture(saved(lambda x, e: estar(x, e, act), file)).ruled_out
