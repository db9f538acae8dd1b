"""Plain `Fraction` evaluation of a certificate's expression. It uses nothing of the product."""

import re
from fractions import Fraction
from math import lcm, prod

from tests import smooth_reference

CLASSES = ("O", "W1+", "W1-", "W2+", "W2-")


def fraction(x):
    """A Fraction from a string, or from anything that prints as a rational."""
    return Fraction(str(x))


def period(theta):
    u1, u2, alpha = map(fraction, theta)
    return lcm(u1.denominator, u2.denominator, (2 * alpha).denominator)


def sigma(activation, x):
    if "weight" in activation:  # Unknowns get values that tell them apart.
        return x * Fraction(7, 11 + activation["weight"])
    if "unknown" in activation:
        return max(-1, min(x, Fraction(7, 11 + activation["unknown"])))
    if "pieces" not in activation:
        return smooth_reference.inexact(activation, x)
    points = list(map(Fraction, activation["breakpoints"]))
    if x in points:
        return Fraction(activation["values"][points.index(x)])
    piece = activation["pieces"][sum(point < x for point in points)]
    return sum((Fraction(c) * x**k for k, c in enumerate(piece)), Fraction(0))


def all_steps(expression, features, neighbours, sizes):
    """Each step's units at each node; `neighbours[v]` maps nodes to their multiplicities."""
    nodes = range(len(sizes))

    def agg(x):
        return [sum(count * x[w] for w, count in neighbours[v].items()) for v in nodes]

    def total(x):
        return [sum(size * value for size, value in zip(sizes, x, strict=True))] * len(x)

    def linear(terms):
        return [sum(c * x[v] for c, x in terms) for v in nodes]

    values = []
    for step in expression["steps"]:
        op = step["op"]
        units = values[step["arg"]] if "arg" in step else None
        if op == "one":
            units = [[Fraction(1) for _ in nodes]]
        elif op == "P":
            units = [list(map(Fraction, features[step.get("index", 1) - 1]))]
        elif op == "linear":
            units = [linear([(Fraction(c), values[i][0]) for c, i in step["terms"]])]
        elif op == "agg":
            for _ in range(step.get("times", 1)):
                units = [agg(units[0])]
        elif op == "total":
            units = [total(units[0])]
        elif op == "layer":
            x = [unit for i in step["inputs"] for unit in values[i]]
            rows = [[(Fraction(b), [1] * len(sizes))] for b in step["bias"]]
            for key, over in (("self", list), ("neigh", agg), ("total", total)):
                inputs = list(map(over, x))
                for terms, row in zip(rows, step[key] or (), strict=False):
                    *tops, _, bottom = row.split()
                    weights = [Fraction(int(top), int(bottom)) for top in tops]
                    terms += zip(weights, inputs, strict=True)
            units = list(map(linear, rows))
        if step.get("activation") is not None:
            activation = expression["activations"][step["activation"]]
            units = [[sigma(activation, x) for x in unit] for unit in units]
        values.append(units)
    return values


def stated_counts(family, theta, n):
    """The neighbours and the size of each class of a family that lists its classes."""
    names = [x["name"] for x in family["classes"]]
    rows = (x["neighbours"].items() for x in family["classes"])
    neighbours = [{names.index(y): polynomial_at(p, theta, n) for y, p in row} for row in rows]
    return neighbours, [polynomial_at(x["size"], theta, n) for x in family["classes"]]


def steps_on_family(expression, theta, n, hub=None, features=((0, 1, 0, 1, 0),)):
    """Each step's units on the classes of G_N(θ), by the neighbour counts of Figure 2.

    `hub` is a certificate's `family`. With branches, trees stand in place of the graph inside O.
    """
    if hub and "classes" in hub:
        return all_steps(expression, hub["features"], *stated_counts(hub, theta, n))
    u1, u2, alpha = map(fraction, theta)
    n = int(n)
    neighbours, sizes = [{1: 1, 2: 1, 3: 1, 4: 1}], [2 * n] * 5
    for plus, u in ((1, u1), (3, u2)):
        neighbours.append({0: 1, plus: n * (1 + u), plus + 1: n * (1 - u)})
        neighbours.append({0: 1, plus: n * (1 - u), plus + 1: n * (1 + u)})
    if hub is None:
        neighbours[0][0] = 2 * n * alpha
        return all_steps(expression, features, neighbours, sizes)
    tree = [(0, 2 * n * alpha), *((4 + b["parent"], b["copies"]) for b in hub["branches"])]
    for child, (parent, copies) in enumerate(tree, 5):
        neighbours[parent][child] = copies
        neighbours.append({parent: 1})
        sizes.append(sizes[parent] * copies)
    return all_steps(expression, hub["features"], neighbours, sizes)


def on_family(expression, theta, n, hub=None):
    return steps_on_family(expression, theta, n, hub)[-1][0]


def on_judged(expression, theta, n, hub=None):
    if hub and "classes" in hub:
        judged = [x["name"] for x in hub["classes"]].index(hub["judged"])
    else:
        judged = 0 if hub is None or hub["judged"] == "O" else 4 + int(hub["judged"][1:])
    return on_family(expression, theta, n, hub)[judged]


def on_graph(expression, feature, edges, *more_features):
    """The value at each of the nodes 0, 1, ..., node by node."""
    neighbours = [{} for _ in feature]
    for v, w in edges:
        neighbours[v][w] = neighbours[w][v] = 1
    return all_steps(expression, [feature, *more_features], neighbours, [1] * len(feature))[-1][0]


def polynomial_at(text, theta, n=0):
    """The value of a polynomial as certificates write it."""
    point = dict(zip(("N", "u1", "u2", "alpha"), map(fraction, (n, *theta)), strict=True))

    def factor(word):
        base, _, power = word.partition("^")
        return point[base] ** int(power or 1) if base in point else Fraction(base)

    terms = re.findall(r"(-?)\s?([^\s+-]+)", text)
    return sum((-1 if sign else 1) * prod(map(factor, term.split("*"))) for sign, term in terms)


def cell_numbers(text):
    runs = [list(map(int, run.split("-"))) for run in text.split(",")]
    return [cell for run in runs for cell in range(run[0], run[-1] + 1)]


def stated_steps(certificate, theta, n):
    """What a certificate says of each step, shaped as `steps_on_family`; None on a wall.

    A step that is left to be derived stands as None.
    """
    values = [polynomial_at(p, theta) for p in certificate["polynomials"]]
    if 0 in values:
        return None
    signs = {k if value > 0 else -k for k, value in enumerate(values, 1)}
    (cell,) = (i for i, c in enumerate(certificate["cells"]) if signs.issuperset(c["signs"]))
    steps = []
    for step in certificate["steps"]:
        if "O" not in step:
            steps.append(None)
            continue
        cases = [next(c[1:] for c in step[x] if cell in cell_numbers(c[0])) for x in CLASSES]
        steps.append(
            [[polynomial_at(p, theta, n) for p in unit] for unit in zip(*cases, strict=True)]
        )
    return steps
