"""The rules of evidence: true lemmas pass, and each condition of a rule stops a false one."""

import pytest

from tests.kernel.forge import WALL, edit, lemma, outcome, product, split, sum_of
from tests.kernel.mistakes import ALPHA, MIXED, U

SQUARE = "25*alpha^2 - 30*alpha + 9"

FALSE = {
    "a positive factor": (["alpha"], [1], product([1])),
    "a factor that changes sign": ([ALPHA], [1], product([1])),
    "positive only inside the range": (["25*alpha^2 - 30*alpha + 899/100"], [-1], product([-1])),
    "a factor with u": (["u1 - alpha + 1/4"], [1], product([1])),
    "a band that is not empty": ([U, "100*u1 - 31"], [1, -2], product([1, -2])),
    "the bounds exchanged": ([U, "100*u1 - 31"], [1, -2], product([-2, 1])),
    "two lower bounds": ([U, "100*u1 - 29"], [1, 2], product([1, 2])),
    "two upper bounds": ([U, "100*u1 - 29"], [-1, -2], product([-1, -2])),
    "two tracks": ([U, "10*u2 - 3"], [1, -2], product([1, -2])),
    "an even power of a negative bound": (["u1 + 1", "u1^2 - 1"], [1, -2], product([1, -2])),
    "two terms with u": (["u1^2 - 2*u1 + 1/2"], [1], product([None, 1])),
    "u times α": (["u1*alpha - 1/5"], [-1], product([None, -1])),
    "a lower bound whose u has α": (["u1*alpha^9 + 1", "u1 + 2"], [1, -2], product([1, -2])),
    "no u": (["alpha"], [1], product([1, None])),
    "a false identity": ([SQUARE], [1], product([1], identity=[ALPHA, "-1"])),
    "a positive rest": ([SQUARE], [1], product([1], identity=[ALPHA, "1"])),
    "an identity with u": (["-1"], [1], product([1], identity=["u1", "-1"])),
    "a positive sum": ([U], [1], sum_of((1, "1"))),
    "a zero multiplier": ([U], [1], sum_of((1, "0"))),
    "a negative multiplier": (["alpha"], [1], sum_of((1, "-1"))),
    "a multiplier that changes sign": ([U], [1], sum_of((1, "-10*u1 + 3"))),
    "a multiplier with N": (["-1"], [1], sum_of((1, "N + 1"))),
}


@pytest.mark.parametrize("name", FALSE)
def test_wrong_evidence(name):
    polynomials, signs, entry = FALSE[name]
    found = outcome(lemma(polynomials, signs, entry))
    assert found == {"verdict": "rejected", "code": "lemma", "lemma": 0, "rule": entry["rule"]}


def test_a_weak_sign_proves_nothing_strict():
    # Both hold on the plane where the polynomial is zero.
    both = lemma([], [1, -2], sum_of((1, "1"), (-2, "1")), auxiliary=[MIXED, MIXED])
    assert outcome(both)["rule"] == "sum"
    bound = lemma([], [1], product([1, None]), auxiliary=["u1*u2 - 1/2"])
    assert outcome(bound)["rule"] == "product"


def test_a_lemma_gives_the_opposite_of_its_last_sign_on_both_tracks():
    # The cells split on u² > 9/100, and the step consults u > 3/10.
    squares = edit(
        WALL,
        "polynomials",
        ["100*u1^2 - 9", "100*u2^2 - 9", *WALL["polynomials"]],
        "steps.4.adds",
        [1, 2, 3, 4],
    )
    lemmas = [{"signs": s, "evidence": [product(s)]} for s in ([1, -3], [3, -1])]
    assert outcome(squares | {"lemmas": lemmas}, "z3") == {"verdict": "verified"}
    for kept, cell in ((0, 2), (1, 0)):
        found = outcome(squares | {"lemmas": [lemmas[kept]]})
        assert (found["code"], found["class"], found["cell"]) == ("sign", "W1+", cell)


def test_z3_is_not_told_that_products_close_the_boxes_of_sums():
    # Of a high degree, so z3 gets the form without u if there is one.
    signs, evidence = [1, 2], [split("alpha", "3/5"), product([1]), sum_of((2, "1"))]
    certificate = lemma([ALPHA, "-alpha^7 + 1/40"], signs, *evidence)
    assert outcome(certificate, "z3") == {"verdict": "verified"}
