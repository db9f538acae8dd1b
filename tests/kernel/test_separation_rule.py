"""Tampered and forged separations, each rejected for its own reason."""

import json
import random
from fractions import Fraction

import pytest

import certify
from certify.kernel.core.errors import Rejected
from certify.kernel.core.family import ALPHA, PAPER, U1, U2, N
from certify.kernel.induction.polynomials import point
from certify.kernel.separation import BothSides
from certify.kernel.verdict import verify
from tests.samples import MARKERS, random_expression, random_theta

STAR = MARKERS + "star = agg(relu(z)) - agg(1) + 4\n"
U_ABOVE = "trrelu(agg(side) - 3/10*agg(w))"
BODY = {
    "wall": "u1 + u2 - alpha",
    "low": ["7/25", "7/25", "14/25"],
    "high": ["8/25", "8/25", "16/25"],
    "positive": "2*N*u1 + 2*N*u2 - 2*N*alpha",
    "negative": "2*N*u1 + 2*N*u2 - 2*N*alpha",
}


def about(text, **changes):
    return certify.Certificate.about("separation", certify.parse(text), BODY | changes)


def reason(certificate):
    verdict = certify.check(certificate)
    return verdict.verdict, verdict.facts.get("code"), verdict.facts.get("rule")


def best_forgery(text, **changes):
    """The code that is left once the stated values have been made the derived ones."""
    while True:
        try:
            verify(bytes(about(text, **changes)))
        except Rejected as error:
            if error.code != "vector":
                return error.code
            changes[error.details["rule"]] = error.details["expected"]
        else:
            return None


def test_a_certificate_written_from_the_specification():
    verdict = certify.check(about(STAR + "star"), signs="z3")
    assert verdict.facts["wall"] == "u1 + u2 - alpha"
    assert any("2*N*u1 + 2*N*u2 - 2*N*alpha" in line for line in verdict.report)


@pytest.mark.parametrize(
    ("change", "code", "rule"),
    [
        ({"low": ["1/4", "7/25", "14/25"]}, "box", "box"),
        ({"high": ["8/25", "8/25", "2/3"]}, "box", "box"),
        ({"high": ["8/25", "7/25", "16/25"]}, "box", "box"),
        ({"low": BODY["high"], "high": BODY["low"]}, "box", "box"),
        ({"low": ["7/25", "7/25", "16/25"], "high": ["8/25", "8/25", "13/20"]}, "crossing", "wall"),
        ({"low": ["7/25", "7/25", "11/20"], "high": ["8/25", "8/25", "14/25"]}, "crossing", "wall"),
        ({"wall": "0"}, "slope", "wall"),
        ({"wall": "1"}, "slope", "wall"),
        ({"wall": "2*u1 - alpha"}, "slope", "wall"),
        ({"wall": "2*u2 - alpha"}, "slope", "wall"),
        ({"wall": "u1 + u2 - alpha + N"}, "wall", "wall"),
        ({"wall": "u1 + u2 - alpha + 1/1000000"}, "sign", "positive"),
        ({"wall": "-u1 - u2 + alpha"}, "verdict", "positive"),
        ({"positive": "N*u1 + N*u2 - N*alpha"}, "vector", "positive"),
        ({"negative": "-1"}, "vector", "negative"),
    ],
)
def test_a_changed_field(change, code, rule):
    assert reason(about(STAR + "star", **change)) == ("rejected", code, rule)


@pytest.mark.parametrize(
    ("query", "code"),
    [
        ("bool(star)", None),
        ("relu(star)", None),
        ("sgn(star) + 1", None),
        ("bool(star) + 1", "verdict"),
        ("bool(star) - 1", "verdict"),
        ("bool(star) + bool(-star)", "verdict"),
        ("abs(star)", "verdict"),
        ("0", "verdict"),
        ("agg(relu(z) - relu(z - 1)) - agg(1) + 4", "verdict"),
        (f"star + agg({U_ABOVE})", "sign"),
        ("star + bool(star - total(1)/1000)", "sign"),
        ("sq(x) = x^2\nstar + sq(P)", "tail"),
    ],
)
def test_the_criterion_on_other_queries(query, code):
    assert best_forgery(STAR + query) == code


def test_an_even_power_of_the_wall_does_not_flip():
    g = U1 + U2 - ALPHA
    sides = BothSides(PAPER, g, point(BODY["low"]), point(BODY["high"]))
    for k, signs in enumerate([(-1, -1), (-1, 1), (-1, -1), (-1, 1)]):
        q = N * g**k * (U1 - ALPHA) + 5
        assert (sides.eventually(q, 1), sides.eventually(q, -1)) == signs
    with pytest.raises(Rejected, match="may have a zero"):
        sides.eventually(N * g * (10 * U1 - 3), 1)


def test_a_product_of_two_cylindrical_walls_is_not_enough():
    """The sign of (u1 − 3/10)(u2 − 3/10) mentions u1 and u2, and TrReLU defines it."""
    query = MARKERS + f"c = agg({U_ABOVE})\ntrrelu(c - 1) + trrelu(1 - c)"
    wall = "100*u1*u2 - 30*u1 - 30*u2 + 9"
    assert best_forgery(query, wall=wall) == "slope"
    off_centre = {"low": ["7/25", "31/100", "14/25"]}
    assert best_forgery(query, wall=wall, **off_centre) == "slope"


@pytest.mark.parametrize("seed", range(30))
def test_no_forgery_about_an_eventually_constant_expression_passes(seed):
    u1, u2, alpha = theta = random_theta(random.Random(seed))
    radius = Fraction(1, 10 ** (5 + seed % 3))
    box = {key: [str(x + s * radius) for x in theta] for key, s in (("low", -1), ("high", 1))}
    wall = f"u1 + u2 + alpha - {u1 + u2 + alpha}"
    assert best_forgery(random_expression(seed, size=4), wall=wall, **box) in ("verdict", "sign")


@pytest.mark.parametrize(
    "change",
    [{"wall": "u1+u2"}, {"low": ["7/25", "7/25"]}, {"high": None}, {"points": []}, {"negative": 0}],
)
def test_malformed(change):
    assert reason(about(STAR + "star", **change))[0] == "malformed"


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["squares", "chain", "wall"])
def test_a_small_file_that_asks_for_huge_values(kind):
    data = about(STAR + "star").data
    steps = [{"op": "one"}, {"op": "linear", "terms": [["1/2", 0]]}]
    if kind == "squares":
        pieces = [[], ["0"] * 64 + ["1"], []]
        square = {"breakpoints": ["0", "1"], "values": ["0", "1"], "pieces": pieces}
        steps += [{"op": "act", "activation": 0, "arg": i} for i in range(1, 60)]
        data["expression"] = {"activations": [square], "steps": steps}
    elif kind == "chain":
        steps += [{"op": "agg", "arg": i} for i in range(1, 2000)]
        data["expression"] = {"activations": [], "steps": steps}
    else:
        data["wall"] = "u1^500*u2^500*alpha^500 - 1"
    verdict = certify.check(json.dumps(data).encode())
    assert (verdict.verdict, verdict.facts["code"]) == ("undecided", "budget")
