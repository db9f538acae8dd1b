"""Inputs for tests: the gallery, the benchmark families, and seeded random expressions."""

import json
import random
from fractions import Fraction
from pathlib import Path

import workloads

ROOT = Path(__file__).parent.parent
GALLERY = ROOT / "certificates"

MARKERS = """\
z = 2*agg(P) - agg(1) + 1
o = trrelu(3 - agg(P))
w = 1 - o
side = 2*P - 1 + o
"""
"""For large N: o marks O, w the W classes, and side is +1 on W+ and -1 on W-."""

SATURATING = ["trrelu({})", "bool({})", "sgn({})", "hardtanh({})", "hardsigmoid({})", "relu6({})"]
SATURATING += ["clamp({}, -2, 5/2)", "bump({})"]
RELU_LIKE = ["relu({})", "abs({})", "leaky_relu({}, 1/10)"]
_BUMP = "bump(x) = 2 if x < -1, x^2 - x if x <= 3, 7 if x == 4, -1/2 otherwise\n"


def workload(name, seed=0):
    """The text of a benchmark input such as `fan-4` or `dense-8x2`."""
    built = workloads.build(name, seed)
    return built.text() if isinstance(built, workloads.Program) else json.dumps(built)


def random_expression(seed, activations=SATURATING, size=8):
    """An expression file whose steps often have walls inside Θ."""
    rng = random.Random(seed)
    names, lines = ["1", "P", "o", "w", "side", "z"], []

    def number():
        return f"({Fraction(rng.randint(-6, 6), rng.randint(1, 4))})"

    def recent():
        return rng.choice(names[-3:] if rng.random() < 0.6 else names)

    def wall():
        k, u = rng.randint(1, 4), Fraction(rng.randint(26, 33), 100)
        slope = Fraction(rng.randint(-3, 3), 3) * u ** (k - 1)
        offset = u**k - slope * sum(Fraction(rng.randint(52, 64), 100) ** i for i in range(k + 1))
        return "agg(" * k + f"side - ({offset})*w - ({slope})*agg(o)" + ")" * k

    bodies = [
        lambda: rng.choice(activations).format(f"{wall()} + {number()}*{rng.choice('1Pow')}"),
        lambda: rng.choice(activations).format(wall()),
        lambda: rng.choice(activations).format(f"agg({recent()}) + {number()}*{recent()}"),
        lambda: rng.choice(activations).format(f"agg(agg(o)) - {rng.randint(52, 64)}/50*agg(w)"),
        lambda: f"agg({recent()} + {number()}*{recent()})",
        lambda: f"{number()}*{recent()} + {number()}*{recent()} + {number()}",
        lambda: f"total({recent()}) - {number()}*agg({recent()})",
    ]
    for i in range(size):
        lines.append(f"x{i} = {rng.choice(bodies)()}")
        names.append(f"x{i}")
    last = " + ".join(f"{number()}*{name}" for name in names[-size:])
    return _BUMP + MARKERS + "\n".join([*lines, f"agg({last}) + {recent()}", ""])


def random_theta(rng, denominator=997):
    def between(low, high):
        return low + (high - low) * Fraction(rng.randrange(1, denominator), denominator)

    u = (Fraction(1, 4), Fraction(1, 3))
    return between(*u), between(*u), between(Fraction(1, 2), Fraction(2, 3))


def telling_graphs(rng, features=1, count=20):
    """Rows of features and edges: a lone node, then random graphs and stars of lopsided stars."""
    yield [[rng.randrange(2)] for _ in range(features)], []
    for number in range(count):
        if number % 2:
            nodes, density = rng.randint(2, 9), rng.random()
            edges = [(a, b) for b in range(nodes) for a in range(b) if rng.random() < density]
        else:
            nodes = arms = rng.randint(2, 5)
            edges = [(0, arm) for arm in range(1, arms)]
            for arm in range(1, arms):
                leaves = rng.choice([0, 1, 2, 3, 12])
                edges += [(arm, nodes + leaf) for leaf in range(leaves)]
                nodes += leaves
        shares = [rng.choice([0, 0.1, 0.5, 0.9, 1]) for _ in range(features)]
        yield [[int(rng.random() < share) for _ in range(nodes)] for share in shares], edges
