"""Queries as people ask them: some with model-labelled answers, and seeded random ones."""

import random

COUNTS = "R = agg(P)\nB = agg(1 - P)\nd = R - B\n"

KNOWN = {
    "abs-gt-deg": ("needs-relu", "agg(abs(d)) - agg(1)"),
    "estar-swapped": ("needs-relu", "agg(relu(1 - d)) - agg(1) + 4"),
    "estar": ("needs-relu", "agg(relu(d + 1)) - agg(1) + 4"),
    "excess-degree": ("expressible", "agg(relu(agg(1) - 3)) - agg(1)"),
    "friendship-paradox": ("unknown", "agg(relu(agg(agg(1)) - 3*agg(1))) - agg(agg(1))"),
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

_COUNTED = ["agg(1)", "R", "B", "agg(agg(1))", "agg(R)", "agg(B)"]


def random_sum_query(seed):
    """a·◇σ(b·R − c·B + k) against a count."""
    rng = random.Random(seed)
    a, b, c, k = rng.randint(1, 4), rng.randint(1, 4), rng.randint(1, 4), rng.randint(-4, 4)
    sigma = rng.choice(["relu({})", "abs({})", "leaky_relu({}, 1/10)"])
    summand = sigma.format(f"{b}*R - {c}*B + ({k})")
    return COUNTS + f"{a}*agg({summand}) - {rng.randint(1, 3)}*{rng.choice(_COUNTED)}"


def random_query(seed, activations=("relu({})", "relu({})", "abs({})", "trrelu({})", "bool({})")):
    """Up to three activations, in any position."""
    rng = random.Random(seed)
    names, lines = ["P", "R", "B", "d", "agg(1)"], []

    def mixture():
        chosen = {names[-1], rng.choice(names)}
        terms = [f"({rng.choice([-2, -1, 1, 1, 2])})*{name}" for name in sorted(chosen)]
        return " + ".join([*terms, f"({rng.randint(-3, 3)})"])

    for number in range(rng.randint(1, 3)):
        activated = rng.choice(activations).format(f"{mixture()} + d/2")
        lines.append(
            f"x{number} = "
            + rng.choice(["{}", "agg({})", "agg({})", "total({})"]).format(activated)
        )
        names.append(f"x{number}")
    return COUNTS + "\n".join([*lines, mixture()])
