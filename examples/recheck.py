"""Recheck a refutation with nothing but Python: `python recheck.py CERT`.

It recomputes every value that the certificate states. A value is a list with one number for
each class of nodes. The two expressions are short JSON: read them, to see that they are yours.
"""

import json
import sys
from fractions import Fraction
from typing import NamedTuple


class Classes(NamedTuple):
    neighbours: list  # A node of class x has neighbours[x][y] neighbours in class y.
    sizes: list
    features: list  # For each feature, its value on each class.
    judged: int


def require(condition, failure):
    if not condition:
        sys.exit(f"wrong: {failure}")


def polynomial_at(text, point):
    """A sum of terms such as 1/2*N^2*u1."""
    total = 0
    for term in text.replace(" - ", " + -").split(" + "):
        product = -1 if term.startswith("-") else 1
        for base, _, power in (factor.partition("^") for factor in term.lstrip("-").split("*")):
            product *= point[base] ** int(power or 1) if base in point else Fraction(base)
        total += product
    return total


def stated_classes(family, point):
    """A simple graph has these counts if they are whole, fit, and agree at both ends of an edge."""
    classes, names = family["classes"], [x["name"] for x in family["classes"]]
    sizes = [polynomial_at(x["size"], point) for x in classes]
    rows = [[polynomial_at(x["neighbours"].get(y, "0"), point) for y in names] for x in classes]
    for x, row in enumerate(rows):
        require(sizes[x] % 1 == 0 and sizes[x] * row[x] % 2 == 0, "a size is not whole, or is odd")
        for y, count in enumerate(row):
            require(count % 1 == 0 and 0 <= count <= sizes[y] - (x == y), "a count does not fit")
            require(sizes[x] * count == sizes[y] * rows[y][x], "two classes disagree on edges")
    return Classes(rows, sizes, family["features"], names.index(family["judged"]))


def family_classes(witness, hub):
    """G_N(θ): O, W1+, W1-, W2+ and W2-, and then the tree of a hub family."""
    n = Fraction(witness["n"])
    u1, u2, alpha = map(Fraction, witness["theta"])
    counts = (n, n * u1, n * u2, 2 * n * alpha)
    require(all(x > 0 and x.denominator == 1 for x in counts), "N is not admissible")
    if hub and "classes" in hub:
        return stated_classes(hub, {"N": n, "u1": u1, "u2": u2, "alpha": alpha})
    neighbours = [
        [0, 1, 1, 1, 1],
        [1, n * (1 + u1), n * (1 - u1), 0, 0],
        [1, n * (1 - u1), n * (1 + u1), 0, 0],
        [1, 0, 0, n * (1 + u2), n * (1 - u2)],
        [1, 0, 0, n * (1 - u2), n * (1 + u2)],
    ]
    sizes = [2 * n] * 5
    if hub is None:
        require(3 < 12 * u1 < 4 and 3 < 12 * u2 < 4 and 3 < 6 * alpha < 4, "θ is outside Θ")
        neighbours[0][0] = 2 * n * alpha
        return Classes(neighbours, sizes, [[0, 1, 0, 1, 0]], judged=0)
    require(u1 < 1 and u2 < 1, "θ is outside Θ")
    names = ["O", "W1+", "W1-", "W2+", "W2-"]
    tree = [("O", 2 * n * alpha), *((f"T{b['parent']}", b["copies"]) for b in hub["branches"])]
    for number, (parent_name, copies) in enumerate(tree, 1):
        require(copies >= 1 and copies % 1 == 0, "the number of children is no positive integer")
        parent = names.index(parent_name)
        for x, row in enumerate(neighbours):
            row.append(copies if x == parent else 0)
        names.append(f"T{number}")
        neighbours.append([1 if x == parent else 0 for x in range(len(names))])
        sizes.append(sizes[parent] * copies)
    return Classes(neighbours, sizes, hub["features"], names.index(hub["judged"]))


def node_classes(graph):
    """In a graph that is listed edge by edge, each node is a class."""
    nodes = range(graph["nodes"])
    edges = {(a, b) for a, b in graph["edges"]}
    require(all(0 <= a < b < len(nodes) for a, b in edges), "the graph is not simple")
    neighbours = [[int((min(a, b), max(a, b)) in edges) for b in nodes] for a in nodes]
    return Classes(neighbours, [1] * len(nodes), graph["features"], nodes.index(graph["node"]))


def dot(weights, numbers):
    return sum(Fraction(w) * x for w, x in zip(weights, numbers, strict=True))


def combine(weights, values):
    return [dot(weights, numbers) for numbers in zip(*values, strict=True)]


def neighbour_sum(value, classes):
    return [dot(row, value) for row in classes.neighbours]


def total(value, classes):
    return [dot(classes.sizes, value)] * len(value)


def activate(activation, x):
    breakpoints = list(map(Fraction, activation["breakpoints"]))
    if x in breakpoints:
        return Fraction(activation["values"][breakpoints.index(x)])
    piece = activation["pieces"][sum(point < x for point in breakpoints)]
    return sum(Fraction(c) * x**k for k, c in enumerate(piece))


def layer_arguments(step, inputs, classes):
    seen = {
        "self": inputs,
        "neigh": [neighbour_sum(value, classes) for value in inputs],
        "total": [total(value, classes) for value in inputs],
    }
    units = []
    for unit, bias in enumerate(step["bias"]):
        weights, values = [bias], [[1] * len(classes.sizes)]
        for key in seen:
            if step[key] is not None:
                *numerators, _, denominator = step[key][unit].split()
                weights += [Fraction(int(top), int(denominator)) for top in numerators]
                values += seen[key]
        units.append(combine(weights, values))
    return units


def before_activation(step, earlier, classes):
    """A value for each unit of the step. Only a layer has more than one unit."""
    match step["op"]:
        case "one":
            return [[1] * len(classes.sizes)]
        case "P":
            feature = classes.features[step.get("index", 1) - 1]
            require(len(feature) == len(classes.sizes) and set(feature) <= {0, 1}, "a feature")
            return [feature]
        case "linear":
            values = [earlier[arg][0] for _, arg in step["terms"]]
            return [combine([c for c, _ in step["terms"]], values)]
        case "agg":
            (value,) = earlier[step["arg"]]
            for _ in range(step.get("times", 1)):
                value = neighbour_sum(value, classes)
            return [value]
        case "total":
            return [total(earlier[step["arg"]][0], classes)]
        case "act":
            return earlier[step["arg"]]
        case "layer":
            inputs = [value for arg in step["inputs"] for value in earlier[arg]]
            return layer_arguments(step, inputs, classes)
    sys.exit(f"wrong: an unknown step {step['op']!r}")


def evaluate(expression, classes):
    earlier = []
    for step in expression["steps"]:
        units = before_activation(step, earlier, classes)
        if step.get("activation") is not None:
            activation = expression["activations"][step["activation"]]
            units = [[activate(activation, x) for x in value] for value in units]
        earlier.append(units)
    return earlier[-1][0][classes.judged]


def recomputed(certificate, witness):
    """The values of the expression and of the target, which must be the stated ones."""
    if "edges" in witness:
        classes = node_classes(witness)
    else:
        classes = family_classes(witness, certificate.get("family"))
    value, target = (evaluate(certificate[key], classes) for key in ("expression", "target"))
    require(value == Fraction(witness["value"]), "the expression has another value")
    require(target == Fraction(witness["target"]), "the target has another value")
    return value, target


def main(path):
    sys.set_int_max_str_digits(0)
    with open(path, encoding="utf-8-sig") as file:
        certificate = json.load(file)
    value, target = recomputed(certificate, certificate["graph"])
    require((value > 0) != (target > 0), "the two verdicts agree")
    if pair := certificate["pair"]:
        minus, plus = pair["minus"], pair["plus"]
        (low_value, low_target), (high_value, high_target) = (
            recomputed(certificate, witness) for witness in (minus, plus)
        )
        require((minus["n"], minus["theta"][2]) == (plus["n"], plus["theta"][2]), "N or α differ")
        require(low_value == high_value, "the pair has two values")
        require(low_target <= 0 < high_target, "the target does not flip on the pair")
    print(f"right: the expression is {value} where the target is {target}")


if __name__ == "__main__":
    main(sys.argv[1])
