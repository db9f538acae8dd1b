"""Queries as people ask them: some with model-labelled answers, and seeded random ones."""

import random

from verdicts import COUNTS

KNOWN = {
    "abs-gt-deg": ("needs-relu", "agg(abs(d)) - agg(1)"),
    "estar-swapped": ("needs-relu", "agg(relu(1 - d)) - agg(1) + 4"),
    "estar": ("needs-relu", "agg(relu(d + 1)) - agg(1) + 4"),
    "excess-degree": ("expressible", "agg(relu(agg(1) - 3)) - agg(1)"),
    "friendship-paradox": ("needs-relu", "agg(relu(agg(agg(1)) - 3*agg(1))) - agg(agg(1))"),
    "gml": ("expressible", "agg(relu(R - 2) - relu(R - 3)) - 1"),
    "graph-level": ("needs-relu", "total(relu(d)) - total(1)"),
    "max-gt-2min": ("needs-relu", "agg(B + relu(d)) - 2*agg(R - relu(d))"),
    "min-gt-deg": ("needs-relu", "agg(R - relu(d)) - agg(1)"),
    "nested": ("needs-relu", "agg(relu(agg(relu(d)) - agg(1))) - agg(1)"),
    "no-activation": ("expressible", "agg(d)"),
    "own-surplus": ("expressible", "relu(d)"),
    "some-nbr-majority": ("expressible", "agg(relu(d))"),
    "surplus-gt-2deficit": ("needs-relu", "agg(relu(d)) - 2*agg(relu(-d))"),
    "surplus-gt-2deg": ("needs-relu", "agg(relu(d)) - 2*agg(1)"),
    "surplus-gt-deficit": ("expressible", "agg(relu(d)) - agg(relu(-d))"),
    "surplus-gt-deg": ("needs-relu", "agg(relu(d)) - agg(1)"),
    "surplus-gt-red": ("needs-relu", "agg(relu(d)) - R"),
    "surplus-vs-own": ("needs-relu", "agg(relu(d)) - relu(d)"),
    "two-features": ("needs-relu", "agg(relu(agg(P1) - agg(P2))) - agg(1)"),
    "parity": ("expressible", "agg(abs(2*d + 1)) - agg(1)"),
    "a neighbour has a neighbour": ("expressible", "agg(relu(d + 1)) - 2*agg(agg(1))"),
    "nested windows": ("expressible", "agg(relu(agg(relu(d)) - 2))"),
    "a bounded total": ("expressible", "total(abs(d)) + agg(relu(d)) < 5 + P"),
    "last ReLUs": ("expressible", "|d| > |agg(d)|"),
    "a jump": ("expressible", "f(x) = 0 if x < 2, x otherwise\nagg(f(d) - relu(d)) + R"),
    "compared": ("needs-relu", "agg(max(R, B)) >= 2*agg(min(R, B))"),
    "in a conjunction": ("needs-relu", "P and agg(relu(d)) > agg(1)"),
}
_STAR = "agg(relu(d + 1)) - agg(1) + 4"
_THIN = "1000003*R - 999983*B"
HARD = {
    "an equality": ("needs-relu", f"{_STAR} == 0"),
    "an inequation whose t must shift": ("needs-relu", f"{_STAR} != 7"),
    "a band": ("needs-relu", "|agg(relu(d + 1)) - agg(1)| <= 5"),
    "some neighbour": ("needs-relu", f"agg({_STAR} > 0)"),
    "some node": ("needs-relu", f"total({_STAR} > 0)"),
    "under a guard": ("needs-relu", "P and agg(1) > 5 and agg(relu(d)) > R"),
    "two hops": ("needs-relu", "agg(relu(agg(R) - agg(B))) > agg(1)"),
    "no features": ("needs-relu", "agg(relu(agg(agg(1)) - 3*agg(1))) > agg(agg(1))"),
    "equal tracks cancel": ("needs-relu", "agg(relu(2*R - B + 2) - relu(2*B - R + 2) - 1) + 2"),
    "a rare sign": ("needs-relu", "agg(|d| + relu(10^40 - R) - 1)"),
    "one negative type": ("needs-relu", f"agg(|{_THIN} - 20| + relu(R - 1000) - 1/2) > 3"),
    "no negative type": ("expressible", f"agg(|{_THIN} - 7| + relu(R - 1000) - 1/2) > 3"),
    "a line and a bounded rest": ("expressible", "agg(relu(d + P) - relu(d) + R - 2*B) > 3"),
    "a guard as a bound": ("expressible", "agg(1) <= 3 and agg(relu(d)) > agg(1)"),
    "a guard in a disjunction": ("expressible", "R > 9 or agg(|d|) <= 2*R"),
    "a ReLU as a guard": ("expressible", "agg(relu(relu(d) - agg(relu(d))) + relu(d)) > 2"),
    "a ReLU in an absolute value": ("expressible", "agg(|2*relu(3*d - 2) - 4*B + d|) > 2"),
    "a huge constant": ("expressible", "agg(relu(d)) > 10^900"),
}
KNOWN |= HARD
UNKNOWN = "agg(1) == 2 and agg(relu(2*agg(P) - agg(1))) > agg(relu(agg(1) - 3*agg(P)))"
"""No search answers it: a hub has at least four neighbours."""

_COUNTED = ["agg(1)", "R", "B", "agg(agg(1))", "agg(R)", "agg(B)"]


def random_sum_query(seed):
    """a·◇σ(b·R − c·B + k) against a count."""
    rng = random.Random(seed)
    a, b, c, k = rng.randint(1, 4), rng.randint(1, 4), rng.randint(1, 4), rng.randint(-4, 4)
    sigma = rng.choice(["relu({})", "abs({})", "leaky_relu({}, 1/10)"])
    summand = sigma.format(f"{b}*R - {c}*B + ({k})")
    return COUNTS + f"{a}*agg({summand}) - {rng.randint(1, 3)}*{rng.choice(_COUNTED)}"
