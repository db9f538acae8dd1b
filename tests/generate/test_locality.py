import json
import random
from fractions import Fraction
from itertools import product

import baseline
import pytest
import shapes
import workloads

import certify
from certify.checking.read_off import Wall
from certify.evaluate.quotient import Eventual
from certify.families.paper import PAPER
from tests import plain
from tests.samples import (
    GALLERY,
    MARKERS,
    RELU_LIKE,
    SATURATING,
    random_expression,
    random_theta,
    workload,
)

CURVED = "bool(agg(relu(z)) - 1/3*total(agg(o)))"
"""Its walls, 3u² + 3u = 2α, are neither separated nor in one variable."""


def proved(source, **options):
    certificate = certify.prove(source, **options)
    verdict = certify.check(certificate, against=source, signs="exact")
    assert verdict, str(verdict)
    return certificate


def near_a_wall(certificate, rng):
    """Points 10^-25 apart on the two sides of a wall, found by bisection between cells."""
    data = certificate.data
    points = [tuple(map(Fraction, cell["point"])) for cell in data["cells"] if cell["point"]]
    if len(points) < 2:
        return []
    a, b = rng.sample(points, 2)
    wall = next(
        p for p in data["polynomials"] if plain.polynomial_at(p, a) * plain.polynomial_at(p, b) < 0
    )
    for _ in range(80):
        middle = tuple((x + y) / 2 + (y - x) / 101 for x, y in zip(a, b, strict=True))
        if plain.polynomial_at(wall, middle) * plain.polynomial_at(wall, a) > 0:
            a = middle
        else:
            b = middle
    return [a, b]


def assert_true_by_plain_evaluation(certificate, seed):
    """`at` and every step's stated vector equal plain evaluation, at N0 and beyond."""
    rng, data = random.Random(seed), certificate.data
    own = [cell["point"] for cell in data["cells"] if cell["point"]]
    thetas = [*rng.sample(own, min(len(own), 3)), random_theta(rng), *near_a_wall(certificate, rng)]
    results = certify.at(certificate, *thetas, signs="exact")
    assert not isinstance(results[0], Wall)
    for theta, result in zip(thetas, results, strict=True):
        if isinstance(result, Wall):
            assert plain.stated_steps(data, theta, 1) is None
            continue
        period = plain.period(theta)
        first = -(-int(result.threshold) // period) * period
        for n in (first, first + period, first * 10**6):
            steps = plain.steps_on_family(data["expression"], theta, n)
            for stated, true in zip(plain.stated_steps(data, theta, n), steps, strict=True):
                assert stated in (true, None)
            rows = result.coefficients.values()
            at_n = [sum(plain.fraction(c) * n**k for k, c in enumerate(row)) for row in rows]
            assert at_n == steps[-1][0]


def final(certificate, name):
    return {value for _, value in certificate.data["steps"][-1][name]}


class TestCases:
    """Each gallery input gives the answer in its comment."""

    def test_cancelled(self):
        certificate = proved(GALLERY / "cancelled.mpl")
        assert [final(certificate, x) for x in plain.CLASSES] == [{"1/3"}] * 5

    @pytest.mark.parametrize("name", ["estar-truncated", "relu-but-local"])
    def test_truncated(self, name):
        certificate = proved(GALLERY / f"{name}.mpl")
        assert len(certificate.data["cells"]) == 1
        assert final(certificate, "O") == {"-2*N*alpha + 2"}
        inner = {step["local"] for step in certificate.data["steps"]}
        assert inner == ({True} if name == "estar-truncated" else {True, False})

    def test_clamped(self):
        assert final(proved(GALLERY / "estar-clamped.mpl"), "O") == {"-2*N*alpha + 2000"}

    def test_late(self):
        certificate = proved(GALLERY / "late.mpl")
        assert [final(certificate, x) for x in plain.CLASSES] == [{"1"}] * 5

    def test_shared_root(self):
        certificate = proved(GALLERY / "shared-root.mpl")
        assert len(certificate.data["cells"]) == 4
        assert [final(certificate, x) for x in plain.CLASSES] == [{"0"}] * 5

    def test_sliver(self):
        certificate = proved(GALLERY / "sliver.mpl")
        points = [list(map(Fraction, cell["point"])) for cell in certificate.data["cells"]]
        inside = [sum(0 < u - Fraction(3, 10) < Fraction(1, 10**30) for u in p[:2]) for p in points]
        assert sorted(inside) == [0] * 4 + [1] * 4 + [2]
        assert [r.coefficients["O"] for r in certify.at(certificate, *points)] == [
            [k] for k in inside
        ]

    def test_tangent(self):
        certificate = proved(GALLERY / "tangent.mpl")
        on, off = certify.at(certificate, "0.31,0.29,3/5", "0.31,0.29,0.61")
        assert on.polynomial == "25*alpha^2 - 30*alpha + 9"
        assert off.coefficients["W1+"] == [1]
        assert certify.eval(GALLERY / "tangent.mpl", on.theta, 10**9)["W1+"] == 0

    @pytest.mark.parametrize("literal", [False, True])
    @pytest.mark.parametrize("name", ["estar", "weighted", "hidden-wall"])
    def test_not_local(self, name, literal):
        with pytest.raises(certify.NoClaim, match="no certificate found") as error:
            certify.prove(GALLERY / f"{name}.mpl", literal=literal)
        assert "(the relu of z): its pair sum w1 is 2*N*u1" in str(error.value)
        assert ("u1 + u2 - alpha, which is not cyl" in str(error.value)) == (
            name == "hidden-wall" and not literal
        )


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(60))
def test_random_expressions(seed):
    assert_true_by_plain_evaluation(proved(random_expression(seed)), seed)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(12))
def test_random_expressions_to_the_letter(seed):
    text = random_expression(seed, size=4)
    certificate = proved(text, literal=True)
    assert_true_by_plain_evaluation(certificate, seed)
    # Each sign assignment that a point has is that of exactly one cell's own point.
    data, rng = certificate.data, random.Random(seed)

    def signs(theta):
        return tuple(plain.polynomial_at(p, theta) > 0 for p in data["polynomials"])

    cells = [signs(cell["point"]) for cell in data["cells"]]
    assert len(set(cells)) == len(cells)
    assert {signs(random_theta(rng, 10**9 + 7)) for _ in range(30)} <= set(cells)


def test_to_the_letter_keeps_every_coefficient_unscaled():
    data = proved("bool(agg(agg(1)))", literal=True).data
    assert set(data["polynomials"]) == {"4*alpha^2", "8*alpha + 8", "4", "2*alpha + 2"}


@pytest.mark.slow
def test_random_relu_expressions_are_certified_rightly_or_not_at_all():
    certified = 0
    for seed in range(30):
        text = random_expression(seed, SATURATING + RELU_LIKE, size=4)
        try:
            certificate = proved(
                f"{text[:-1].rpartition(chr(10))[0]}\nbool(agg(x3 + x2) - x1 - x0)"
            )
        except certify.NoClaim:
            continue
        certified += not all(step["local"] for step in certificate.data["steps"])
        assert_true_by_plain_evaluation(certificate, seed)
    assert certified >= 3


@pytest.mark.parametrize(
    ("text", "cells", "auxiliary"),
    [
        ("trrelu(agg(relu(z)))", 1, []),
        ("trrelu(agg(relu(agg(side) - 3/10*agg(w))))", 4, ["5*u1 + 5*u2 - 3"]),
        ("bool(agg(relu(z)) - 19/100*agg(agg(w)))", 4, []),
        (CURVED, 4, []),
    ],
)
def test_relu_with_walls_that_are_not_separated(text, cells, auxiliary):
    certificate = proved(MARKERS + text)
    assert certificate.data["auxiliary"] == auxiliary
    assert len(certificate.data["cells"]) == cells
    assert certify.check(certificate, signs="z3")
    assert_true_by_plain_evaluation(certificate, 0)


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", ["stairs-5", "fan-4", "tower-3", "chain-3", "dense-12x3", "dense-24x2"]
)
@pytest.mark.parametrize("seed", range(2))
def test_the_cells_are_those_that_z3_finds(name, seed):
    certificate = proved(workload(name, seed))
    built = workloads.build(name, seed)
    search = baseline.Search(workloads.unroll(built) if isinstance(built, dict) else built)
    assert len(certificate.data["cells"]) == sum(1 for _ in search.cells([]))
    assert_true_by_plain_evaluation(certificate, seed)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["fan-8", "tower-5", "chain-12", "chain-40"])
def test_evidence_on_hard_families(name):
    certificate = proved(workload(name, 1))
    assert certificate.data["lemmas"]
    assert certify.check(certificate, signs="z3")


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(25))
def test_random_networks(seed):
    rng, layers, columns = random.Random(seed), [], 2
    for units in (*rng.choices([2, 4, 7], k=3), 1):
        layer = {"bias": rng.choices([-1, 0, "1/2"], k=units)}
        for key, chance in (("self", 0.7), ("neigh", 0.8), ("total", 0.15)):
            if rng.random() < chance:
                weights = [0, 1, -1, "-10/3", "7/2", "13/7", -0.55]
                layer[key] = [rng.choices(weights, k=columns) for _ in range(units)]
        layers.append(layer | {"act": rng.choice(["trrelu", "hardtanh", "sgn", "id"])})
        columns = units
    text = json.dumps({"inputs": ["P", "1 - P"], "layers": layers})
    assert_true_by_plain_evaluation(proved(text, literal=seed % 5 == 0), seed)


@pytest.mark.slow
@pytest.mark.parametrize(("j", "k"), list(product([1, 2, 3, 4], repeat=2)))
def test_bounds_of_different_powers_on_u(j, k):
    """Steep walls, whose bounds on u^k turn negative inside Θ, against the floor and each other."""
    walls, u = [], Fraction(3, 10)
    for n, slope in ((j, u ** (j - 2)), (k, -(u ** (k - 2)))):
        offset = u**n - slope * sum(Fraction(7, 12) ** i for i in range(n + 1))
        walls.append(f"bool({'◇' * n}(side - ({offset})*w - ({slope})*agg(o)))")
    certificate = proved(MARKERS + f"agg({' + 2*'.join(walls)})")
    assert len(certificate.data["cells"]) > 4
    assert_true_by_plain_evaluation(certificate, 0)


@pytest.mark.parametrize("gap", ["1e-3", "1e-40", "1e-400"])
def test_irrational_walls_that_nearly_meet(gap):
    wall = "bool(agg(agg(agg(o))) - ({})*agg(agg(w)))"
    text = MARKERS + wall.format("1.9") + " - " + wall.format(f"1.9 + {gap}")
    certificate = proved(text)
    assert len(certificate.data["cells"]) == 3
    assert final(certificate, "W1+") == {"0", "1"}


def test_a_run_of_aggregations_equals_its_single_steps():
    inner = "bool(agg(side) - 3/10*agg(w)) + 2*o + side"
    certificate = proved(MARKERS + "◇" * 11 + f"({inner})")
    assert certificate.data["expression"]["steps"][-1]["times"] == 11
    assert_true_by_plain_evaluation(certificate, 0)


def test_tails_of_degree_two_are_refused():
    with pytest.raises(certify.InputError, match="square has a tail of degree 2"):
        certify.prove("square(x) = 0 if x < 0, x^2 otherwise\nsquare(agg(P))")


@pytest.mark.parametrize("name", ["late", "estar-clamped"])
@pytest.mark.parametrize("theta", ["2/7,3/10,3/5", "0.26,0.33,0.51", "0.251,0.3,0.6665"])
def test_the_threshold_is_within_a_factor_of_two(name, theta):
    certificate = proved(GALLERY / f"{name}.mpl")
    (result,) = certify.at(certificate, theta)
    first, period = result.first_admissible, result.period

    def is_right(n):
        steps = plain.steps_on_family(certificate.data["expression"], result.theta, n)
        return steps[-1] == plain.stated_steps(certificate.data, result.theta, n)[-1]

    assert is_right(first)
    assert first <= 2 * period or not is_right((first - 1) // 2 // period * period)


def test_the_threshold_lies_strictly_above_a_jump():
    eventual = Eventual(PAPER, PAPER.theta("0.3,0.3,0.6"))
    eventual.value(certify.parse("bool(agg(1) - 16)"))
    assert eventual.threshold == 11


@pytest.mark.slow
def test_a_large_network_has_a_small_certificate():
    text = workload("dense-256x6")
    certificate = proved(text)
    assert len(certificate.data["cells"]) > 300
    assert len(bytes(certificate)) <= 1.5 * len(text)


@pytest.mark.slow
def test_many_cells():
    assert len(proved(workload("stairs-100")).data["cells"]) > 9000


@pytest.mark.slow
def test_a_layer_with_pruned_units():
    network = workloads.build("dense-24x3", 1)
    for layer in network["layers"][:-1]:
        layer["neigh"][3] = layer["neigh"][7] = [0] * len(layer["neigh"][3])
    certificate = proved(json.dumps(network))
    unrolled = proved(workloads.unroll(network).text())
    assert len(certificate.data["cells"]) == len(unrolled.data["cells"]) > 1
    assert_true_by_plain_evaluation(certificate, 0)


def test_a_spent_budget_is_no_claim(monkeypatch):
    monkeypatch.setattr("certify.generate.locality.unseparated.BOXES_IN_ALL", 1)
    with pytest.raises(certify.NoClaim, match="budget of boxes was spent"):
        certify.prove(MARKERS + CURVED)


@pytest.mark.slow
@pytest.mark.parametrize(
    "source",
    [
        *(GALLERY / f"{name}.mpl" for name in ("tangent", "shared-root", "sliver", "crossing")),
        workload("fan-6"),
        MARKERS
        + "bool(7*(agg(relu(z) - relu(-z)) - 0.09*agg(agg(w)))) + bool(agg(side) - 0.31*agg(w))",
    ],
    ids=lambda source: getattr(source, "stem", "text"),
)
def test_evidence_is_about_the_unscaled_coefficients(source):
    certificate = proved(source, literal=True)
    assert certificate.data["lemmas"]
    assert_true_by_plain_evaluation(certificate, 0)


def test_a_cell_that_the_search_leaves_open_is_marked(monkeypatch):
    monkeypatch.setattr("certify.generate.locality.unseparated.BOXES_A_QUESTION", 2)
    certificate = proved(MARKERS + CURVED)
    assert None in [cell["point"] for cell in certificate.data["cells"]]
    assert "not known to be non-empty" in str(certify.check(certificate))
    assert_true_by_plain_evaluation(certificate, 0)


@pytest.mark.slow
def test_sorted_thresholds_give_a_shallow_tree():
    cuts = (f"{k}*bool(agg(side) - (1/4 + {k}/1000)*agg(w))" for k in range(1, 61))
    certificate = proved(MARKERS + f"agg({' + '.join(cuts)})")
    cells = certificate.data["cells"]
    assert (len(cells), max(len(cell["signs"]) for cell in cells) < 30) == (61**2, True)
    assert_true_by_plain_evaluation(certificate, 0)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["dense-16x3+relu+bool", "dense-12x4+abs+bool", "mixed-24x4"])
@pytest.mark.parametrize("seed", range(2))
def test_walls_in_u_alone_are_settled_by_their_roots(monkeypatch, name, seed):
    monkeypatch.setattr("certify.generate.locality.unseparated.BOXES_IN_ALL", 0)
    certificate = proved(shapes.build(name, seed))
    assert all(cell["point"] for cell in certificate.data["cells"])
    assert_true_by_plain_evaluation(certificate, seed)


@pytest.mark.parametrize("other", ["0.0899", "0.09", "0.09 + 1e-30"])
def test_walls_in_u_alone_that_nearly_or_exactly_meet(other):
    # On W+ the leading coefficients are u² + u − 0.39 and u² − c, and the first is 0 at u = 0.3.
    square, one = "agg(agg(side))", "agg(agg(w))"
    first = f"bool(2*agg(relu(agg(side))) - 0.39*{one})"
    certificate = proved(MARKERS + f"agg({first} + 2*bool({square} - ({other})*{one}))")
    assert certificate.data["lemmas"]
    assert certify.check(certificate, signs="z3")
    assert_true_by_plain_evaluation(certificate, 0)
