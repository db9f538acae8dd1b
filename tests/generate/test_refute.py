"""`refute` against plain evaluation, brute force and real graphs."""

import random
from fractions import Fraction

import pytest
from flint import fmpz
from msgspec.structs import replace

import certify
from certify.evaluate.quotient import OnInstances
from certify.families.family import Instance
from certify.families.paper import PAPER
from certify.generate.refutation.search import all_graphs
from certify.graphs.build import family_graph
from certify.language.expression import Provenance
from certify.language.to_json import statement
from tests import plain
from tests.samples import GALLERY, MARKERS, RELU_LIKE, SATURATING, random_expression, workload

STAR = MARKERS + "star = agg(relu(z)) - agg(1) + 4\n"


def family(n):
    """Every θ at which N is admissible, from the definition."""
    us = [u for a in range(n) if Fraction(1, 4) < (u := Fraction(a, n)) < Fraction(1, 3)]
    alphas = [
        x for t in range(2 * n) if Fraction(1, 2) < (x := Fraction(t, 2 * n)) < Fraction(2, 3)
    ]
    return [(u1, u2, alpha) for u1 in us for u2 in us for alpha in alphas]


def refuted(source, **options):
    """The certificate's data, once the kernel and plain evaluation have both confirmed it."""
    certificate = certify.refute(source, **options)
    verdict = certify.check(certificate, against=source, kind="refutation", **options)
    assert verdict, verdict
    data = certificate.data
    for witness in [data["graph"], *(data["pair"] or {}).values()]:
        for key, query in (("value", "expression"), ("target", "target")):
            value = plain.on_family(data[query], witness["theta"], witness["n"])[0]
            assert value == Fraction(witness[key])
    return data


def assert_section_7(pair):
    """θ± = (a ± ε, b, a + b), with one N and one value."""
    minus, plus = ([*map(Fraction, pair[end]["theta"])] for end in ("minus", "plus"))
    assert minus[1:] == plus[1:]
    assert minus[0] < plus[0]
    assert (minus[0] + plus[0]) / 2 + plus[1] == plus[2]
    assert pair["minus"]["n"] == pair["plus"]["n"]
    assert pair["minus"]["value"] == pair["plus"]["value"]


def test_the_list_of_small_graphs_is_the_family_up_to_exchanging_the_tracks():
    for n in range(1, 50):
        listed = [tuple(map(plain.fraction, graph.theta)) for graph in all_graphs(PAPER, fmpz(n))]
        assert sorted(listed) == sorted(theta for theta in family(n) if theta[0] <= theta[1])


@pytest.mark.parametrize("seed", range(12))
def test_a_batch_agrees_with_plain_evaluation_on_every_class(seed):
    text = (
        workload("dense-5x3", seed) if seed > 8 else random_expression(seed, SATURATING + RELU_LIKE)
    )
    expression = certify.parse(text)
    graphs = [
        *all_graphs(PAPER, fmpz(10)),
        *random.Random(seed).sample(all_graphs(PAPER, fmpz(60)), 3),
    ]
    graphs.append(Instance(*(fmpz(x * 10**20) for x in (100, 27, 31, 117))))
    (unit,) = OnInstances(PAPER, graphs).value(expression)
    expected = [plain.on_family(statement(expression), g.theta, g.n) for g in graphs]
    assert list(map(plain.fraction, unit)) == [values[x] for x in range(5) for values in expected]


def test_truncated_estar_first_fails_at_10():
    data = refuted(GALLERY / "estar-truncated.mpl")
    theta = ["3/10", "3/10", "11/20"]
    assert data["graph"] == {"n": "10", "theta": theta, "value": "-9", "target": "1"}
    assert data["remarks"]["least"] is True
    assert_section_7(data["pair"])


@pytest.mark.slow
@pytest.mark.parametrize("clamp", [60, 1000, 10**9, 7 * 10**30], ids=str)
def test_a_clamped_estar_is_caught_within_a_factor_of_2_with_a_clear_margin(clamp):
    data = refuted(MARKERS + f"agg(clamp(z, 0, {clamp})) - agg(1) + 4")
    first = 3 * (clamp // 2 + 1) + 1  # 2N·u must pass the clamp, and u < 1/3.
    assert first <= int(data["graph"]["n"]) <= 2 * first
    assert int(data["graph"]["value"]) < 0 < int(data["graph"]["target"])
    assert data["remarks"]["least"] is False
    assert_section_7(data["pair"])


@pytest.mark.parametrize("clamp", [2, 6, 9, 14])
def test_least_means_that_brute_force_finds_no_smaller_graph(clamp):
    data = refuted(MARKERS + f"agg(clamp(z, 0, {clamp})) - agg(1) + 4")
    first = next(
        n
        for n in range(1, 60)
        for u1, u2, alpha in family(n)
        if (plain.on_family(data["expression"], (u1, u2, alpha), n)[0] > 0) != (u1 + u2 > alpha)
    )
    assert data["remarks"]["least"] is True
    assert int(data["graph"]["n"]) == first


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(25))
def test_a_random_expression_is_refuted_and_fails_on_the_real_graph(seed):
    text = workload("dense-6x3", seed) if seed % 5 == 0 else random_expression(seed)
    data = refuted(text)
    assert_section_7(data["pair"])
    witness = data["graph"]
    graph = family_graph(witness["theta"], witness["n"])
    feature, edges = graph.feature.tolist(), graph.edges.T.tolist()
    if seed < 4:
        value = plain.on_graph(data["expression"], feature, edges)[0]
    else:
        value = plain.fraction(certify.eval(text, graph=graph)[0])
    target = plain.on_graph(data["target"], feature, edges)[0]
    assert (value, target) == (Fraction(witness["value"]), Fraction(witness["target"]))
    assert (value > 0) != (target > 0)


SQUARED = "sq(x) = 0 if x < 0, x^2 if x < 1, 1 otherwise\n"
ON_THE_PLANE = " + ".join(
    f"agg(trrelu(agg(side) - {k}/120*agg(w))) + bool(agg(agg(o)) - {k}/30*total(o))"
    for k in range(31, 40)
)


@pytest.mark.slow
@pytest.mark.parametrize(
    "source",
    [
        *(GALLERY / f"{name}.mpl" for name in ("sliver", "late", "tangent", "shared-root")),
        MARKERS + "agg(trrelu(1e-12*z)) - 1e-12*(agg(1) - 4)",
        MARKERS + ON_THE_PLANE,
        workload("fan-32"),
        workload("chain-40"),
        "0",
    ],
    ids=["sliver", "late", "tangent", "root", "late-estar", "walls", "fan", "chain", "zero"],
)
def test_thin_cells_late_thresholds_and_many_walls_do_not_stop_it(source):
    assert_section_7(refuted(source)["pair"])


def test_values_past_the_limit_on_small_graphs_do_not_stop_it():
    data = refuted(SQUARED + "sq(" * 30 + "1e-12*agg(1)" + ")" * 30)
    assert data["remarks"]["least"] is False
    assert data["graph"]["value"] == "1"


@pytest.mark.slow
def test_a_threshold_of_5000_digits():
    certificate = certify.refute(MARKERS + "agg(clamp(z, 0, 1e5000)) - agg(1) + 4")
    assert certify.check(certificate)
    assert fmpz(certificate.data["graph"]["n"]) < 3 * fmpz(10) ** 5000


@pytest.mark.slow
def test_a_pair_past_the_limit_is_refused_by_name():
    with pytest.raises(certify.InputError, match="100,000 digits"):
        certify.refute(MARKERS + "agg(" * 40 + "clamp(z, 0, 1e9000)" + ")" * 40)


@pytest.mark.slow
@pytest.mark.parametrize("source", [GALLERY / "estar.mpl", STAR + "bool(star)"], ids=["E", "bool"])
def test_estar_is_never_refuted(source):
    with pytest.raises(certify.NoClaim, match=r"every graph of the family with N ≤ \d\d"):
        certify.refute(source)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("change", "low", "high"),
    [
        ("relu(agg(1) - 1e30)", 4 * 10**29, 2 * 10**30),
        ("1000*(bool(agg(1) - 3000) - bool(agg(1) - 6000))", 2000, 6000),
        ("trrelu(agg(1) - 1000)/2", 700, 2000),
    ],
    ids=["late", "window", "only-on-the-plane"],
)
def test_relu_expressions_are_searched_too(change, low, high):
    data = refuted(f"{STAR}star + {change}")
    assert low < int(data["graph"]["n"]) < high
    assert data["pair"] is None


def test_a_tail_of_degree_2_is_evaluated():
    assert refuted("sq(x) = x^2\nsq(agg(P)) - agg(1)")["remarks"]["least"] is True


@pytest.mark.slow
@pytest.mark.parametrize(
    "target",
    [
        *(GALLERY / f"{name}.mpl" for name in ("weighted", "irrational-wall", "small-cell")),
        STAR + "-star",
        STAR + "trrelu(star/10000000000000) - 1/2",
        STAR + "star - 0.0333333*total(1)",
    ],
    ids=["weighted", "irrational", "small-cell", "negated", "late", "corner"],
)
@pytest.mark.parametrize("seed", range(2))
def test_any_separated_query_is_a_target(target, seed):
    data = refuted(random_expression(seed) if seed else "0", target=target)
    assert data["pair"] is not None


@pytest.mark.slow
def test_a_target_without_a_wall_is_searched_without_a_promise():
    assert refuted("agg(1) - 20", target="agg(1) - 21")["pair"] is None
    with pytest.raises(certify.NoClaim, match="no certificate for the target"):
        certify.refute("agg(1)", target="2*agg(1)")


@pytest.mark.slow
def test_an_error_that_depends_on_a_probabilitys_threshold_is_not_reported():
    right_above_a_half = certify.parse(STAR + "1/4 + bool(star)/2")
    assert refuted(right_above_a_half)["graph"]["value"] == "1/4"
    with pytest.raises(certify.InputError, match="does not fix that threshold"):
        certify.refute(replace(right_above_a_half, provenance=Provenance(open_threshold=True)))
