"""`separate` against plain evaluation, and on queries that it must never certify."""

import random
from fractions import Fraction

import pytest

import certify
from certify.evaluate.quotient import Eventual
from certify.families.paper import PAPER
from certify.generate.separation import sweep
from certify.support.progress import silent
from tests import plain
from tests.samples import GALLERY, MARKERS, RELU_LIKE, random_expression, random_theta, workload

STAR = MARKERS + "star = agg(relu(z)) - agg(1) + 4\n"
PLANE = "u1 + u2 - alpha"


def separated(source):
    """The certificate's data, once the kernel and plain evaluation have both confirmed it."""
    certificate = certify.separate(source)
    verdict = certify.check(certificate, against=source, kind="separation", signs="z3")
    assert verdict, verdict
    data, rng, seen = certificate.data, random.Random(0), set()
    box = [list(map(Fraction, side)) for side in zip(data["low"], data["high"], strict=True)]
    corners = [[side[k >> v & 1] for v, side in enumerate(box)] for k in range(8)]
    inside = [[a + (b - a) * Fraction(rng.randrange(997), 997) for a, b in box] for _ in range(4)]
    for theta in corners + inside:
        if g := plain.polynomial_at(data["wall"], theta):
            n = plain.period(theta) * 10**80
            value = plain.on_family(data["expression"], theta, n)[0]
            assert value == plain.polynomial_at(data["positive" if g > 0 else "negative"], theta, n)
            assert (value > 0) == (g > 0)
            seen.add(g > 0)
    assert seen == {True, False}
    return data


def test_estar_has_the_value_of_proposition_5_2():
    data = separated(GALLERY / "estar.mpl")
    assert data["wall"] == PLANE
    assert data["positive"] == data["negative"] == "2*N*u1 + 2*N*u2 - 2*N*alpha"


@pytest.mark.parametrize(
    ("source", "wall"),
    [
        (GALLERY / "weighted.mpl", "9*u1 + 9*u2 - 4*alpha - 3"),
        (GALLERY / "irrational-wall.mpl", "48*u1^2 + 48*u2^2 - 25*alpha^2"),
        (GALLERY / "estar-abs.mpl", PLANE),
        (GALLERY / "small-cell.mpl", PLANE),
        (MARKERS + "agg(leaky_relu(z, 1/10) - z/10)*10/9 - agg(1) + 4", PLANE),
        (STAR + "bool(star)", PLANE),
        (STAR + "relu(star)", PLANE),
        (STAR + "-star", "-u1 - u2 + alpha"),
        (STAR + "trrelu(1e-40*star) - 1/2", PLANE),
        (STAR + "star - 0.0333333*total(1)", "2000000*u1 + 2000000*u2 - 2000000*alpha - 333333"),
    ],
    ids=lambda x: str(x).split("\n")[-1].rpartition("certificates/")[2],
)
def test_queries_that_must_be_certified(source, wall):
    assert separated(source)["wall"] == wall


def test_a_wall_in_a_cell_that_is_1e_minus_30_wide():
    text = (GALLERY / "small-cell.mpl").read_text().replace("0001*", "0" * 27 + "1*")
    data = separated(text)
    assert Fraction(data["high"][0]) - Fraction(data["low"][0]) < Fraction(1, 10**30)


def test_a_wall_beside_a_parallel_one():
    separated(STAR + "bool(star - 1e-20*total(1)) - bool(star - 2e-20*total(1))")


def test_a_tiny_closed_wall_that_no_line_meets_by_chance():
    """On O the coefficient of 4N² is r² − (u1 − a)² − (u2 − a)² − (α − b)²."""
    a, b, r = Fraction(311, 1000), Fraction(523, 1000), Fraction(1, 10**9)
    squares = "agg(relu(agg(agg(side)))) + agg(agg(o))"
    cross = f"{2 * a}*total(relu(agg(side))) + {2 * b}*total(agg(o))"
    constant = (r**2 - 2 * a**2 - b**2) / 25
    data = separated(MARKERS + f"{cross} - ({squares}) + ({constant})*total(total(1))")
    assert abs(Fraction(data["low"][2]) - b) < 2 * r


def test_a_network_with_layers():
    network = """{"inputs": ["P", "1 - P"], "layers": [
        {"neigh": [[1, -1], [0, 0]], "bias": [1, 1], "act": "relu"},
        {"neigh": [[1, -1]], "bias": [4], "act": "trrelu"}]}"""
    assert separated(network)["wall"] == PLANE


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(12))
def test_a_random_query_with_a_wall_through_a_random_point(seed):
    rng, k = random.Random(seed), 1 + seed % 3
    *names, noise = random_expression(seed, size=4).splitlines()
    inner = "agg(" * k + f"{rng.randint(1, 9)}*side" + ")" * k
    rising = f"agg({rng.choice(RELU_LIKE).format(inner)})"
    falling = "agg(" * k + "o" + ")" * k
    theta = PAPER.theta(random_theta(rng))
    tops = [
        Eventual(PAPER, theta).value(certify.parse(MARKERS + e))[0][0] for e in (rising, falling)
    ]
    query = f"{rising} - {tops[0][k] / tops[1][k]}*{falling} + trrelu({noise})"
    text = "\n".join([*names, query if seed % 2 else f"bool({query})"])
    separated(text)
    assert certify.check(certify.refute(random_expression(seed), target=text), target=text)


def refusal(source):
    with pytest.raises(certify.NoClaim, match="no certificate found") as error:
        certify.separate(source)
    return str(error.value)


BOTH_ABOVE = "agg(relu(agg(side) - 3/10*agg(w)) - relu(agg(side) - 3/10*agg(w) - 1)) - 1"


@pytest.mark.slow
@pytest.mark.parametrize(
    "source",
    [GALLERY / "relu-but-local.mpl", MARKERS + BOTH_ABOVE, "relu(P)"],
    ids=["relu-but-local", "cylindrical-walls", "trivial"],
)
def test_no_certificate_is_never_called_expressible(source, monkeypatch):
    monkeypatch.setattr("certify.generate.separation.separate.WORK", 300_000)
    message = refusal(source)
    assert "expressible" not in message
    assert "all of Θ" in message


@pytest.mark.parametrize("seed", range(20))
def test_no_eventually_constant_expression_is_separated(seed):
    text = random_expression(seed, size=5)
    assert "is expressible" in refusal(text)
    # That answer is a shortcut; the search itself must find nothing either.
    with pytest.raises(certify.NoClaim):
        sweep.find_flip(certify.parse(text), PAPER, silent)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(12))
def test_nor_is_one_that_is_written_with_relu(seed):
    text = random_expression(seed, ["trrelu({})", "hardtanh({})", "clamp({}, -2, 5/2)"], size=5)
    assert "expressible" not in refusal(certify.translate(text))


@pytest.mark.slow
def test_a_spent_budget_is_reported(monkeypatch):
    monkeypatch.setattr(sweep, "WORK", 20_000)
    assert "the budget is spent" in refusal(certify.translate(workload("fan-8")))


def test_a_tail_of_degree_2_is_refused():
    with pytest.raises(certify.InputError, match="tail of degree 2"):
        certify.separate("sq(x) = x^2\n" + MARKERS + "agg(sq(z)) - agg(agg(1))")
