"""Seeded networks of other shapes than the plain one, and large graphs.

    python shapes.py gin-64x3 --seed 1 > net.json
    python shapes.py graph-100000 > g.edges

A network is FAMILY-WxL[+OPTION...]: L hidden blocks of width W and a readout of one unit, drawn
as torch.nn.Linear draws float32 weights.

dense     an activation after every layer: the shape that the others are compared with
idmid     the middle layer has no activation
idalt     every second layer has no activation
linear    no activation but the readout's, as in SGC
gin       h -> act(W2 act(W1 (h + agg h)))
ginlin    h -> W2 act(W1 (h + agg h))
total     every layer also has a `total` matrix
readout   only the last hidden layer has a `total` matrix
mixed     ReLU and hardtanh alternate
res       h -> h + act(A h + B agg h + b), as an expression file
jk        the readout sees every layer, as an expression file
estar     a ReLU network that computes E* in two units, beside random units with no effect on it
near      the same, but the random units reach the output with weights of about 1e-6

Options: an activation's name (trrelu by default); bool, for a `bool` on the output; f64; big
(weights times 1000); tiny (over 1000); sparse (90% zeros); int (weights from -3 to 3).

graph-M is an edge list with M edges, M/5 nodes, heavy-tailed degrees and a random P.
"""

import argparse
import json
import random
import struct
from fractions import Fraction
from typing import Any

Layer = dict[str, Any]

ACTIVATIONS = {"trrelu", "relu", "hardtanh", "relu6", "hardsigmoid", "abs"}
EXPRESSION_FILES = ("res", "jk")
INPUTS = ["P", "1 - P"]


class Weights:
    def __init__(self, options: list[str], rng: random.Random) -> None:
        self.options, self.rng = options, rng
        self.activation = next((name for name in options if name in ACTIVATIONS), "trrelu")

    def row(self, count: int, fan_in: int) -> list[float]:
        if "int" in self.options:
            return [self.rng.randint(-3, 3) for _ in range(count)]
        scale = 1000 if "big" in self.options else 0.001 if "tiny" in self.options else 1
        row = [scale * self.rng.uniform(-1, 1) / fan_in**0.5 for _ in range(count)]
        if "sparse" in self.options and count > 2:
            row = [x if self.rng.random() < 0.1 else 0.0 for x in row]
        if "f64" in self.options:
            return row
        return list(struct.unpack(f"{count}f", struct.pack(f"{count}f", *row)))

    def layer(self, fan_in: int, units: int, activation: str, *keys: str) -> Layer:
        """With the matrices `keys`, by default `self` and `neigh`."""
        matrices = {
            key: [self.row(fan_in, fan_in) for _ in range(units)]
            for key in keys or ("self", "neigh")
        }
        return {**matrices, "bias": self.row(units, fan_in), "act": activation}


def block(family: str, number: int, width: int, depth: int, weights: Weights) -> list[Layer]:
    """The layers of one hidden block."""
    fan_in, activation = width if number else len(INPUTS), weights.activation
    if family in ("gin", "ginlin"):
        first = weights.layer(fan_in, width, activation, "self")
        second = weights.layer(width, width, activation if family == "gin" else "id", "self")
        return [first | {"neigh": first["self"]}, second]
    if family == "total" or (family == "readout" and number == depth - 1):
        return [weights.layer(fan_in, width, activation, "self", "neigh", "total")]
    activations = {
        "dense": activation,
        "readout": activation,
        "linear": "id",
        "idmid": "id" if number == depth // 2 else activation,
        "idalt": "id" if number % 2 else activation,
        "mixed": "hardtanh" if number % 2 else "relu",
    }
    return [weights.layer(fan_in, width, activations[family])]


def layered(family: str, width: int, depth: int, weights: Weights) -> list[Layer]:
    layers = [each for i in range(depth) for each in block(family, i, width, depth, weights)]
    return [*layers, weights.layer(width, 1, weights.activation if family == "linear" else "id")]


def around_estar(family: str, width: int, depth: int, weights: Weights) -> list[Layer]:
    """In every layer, unit 0 is ReLU(2 agg P - agg 1 + 1) and unit 1 is 1."""
    layers = [weights.layer(width if i else len(INPUTS), width, "relu") for i in range(depth)]
    for number, layer in enumerate(layers):
        zeros = [0] * (len(layer["self"][0]) - 2)
        first, later = int(number == 0), int(number > 0)
        layer["self"][:2] = [[later, 0, *zeros], [0, 0, *zeros]]
        layer["neigh"][:2] = [[first, -first, *zeros], [0, 0, *zeros]]
        layer["bias"][:2] = [first, 1]
    last = weights.layer(width, 1, "id")
    for key, start in (("self", [0, 0]), ("neigh", [1, -1])):
        last[key] = [start + [x * 2**-20 if family == "near" else 0 for x in last[key][0][2:]]]
    return [*layers, last | {"bias": [4]}]


def expression_file(family: str, width: int, depth: int, weights: Weights) -> str:
    lines: list[str] = []
    units, all_units = ["P", "(1 - P)"], []
    for i in range(depth):
        layer = weights.layer(len(units), width, weights.activation)
        sums = [f"a{i}_{j}" for j in range(len(units))]
        lines += [f"{name} = agg({unit})" for name, unit in zip(sums, units, strict=True)]
        for j in range(width):
            row = [*layer["self"][j], *layer["neigh"][j], layer["bias"][j]]
            skip = f"{units[j]} + " if family == "res" and i else ""
            argument = _combination(row, [*units, *sums, "1"])
            lines.append(f"h{i}_{j} = {skip}{weights.activation}({argument})")
        units = [f"h{i}_{j}" for j in range(width)]
        all_units += units
    read = all_units if family == "jk" else units
    result = _combination(weights.row(len(read), len(read)), read)
    return "\n".join([*lines, f"bool({result})" if "bool" in weights.options else result, ""])


def _combination(row: list[float], names: list[str]) -> str:
    terms = (f"({Fraction(c)})*{name}" for c, name in zip(row, names, strict=True) if c)
    return " + ".join(terms) or "0"


def graph(count: int, rng: random.Random) -> str:
    nodes = max(count // 5, 12)
    edges: set[tuple[int, int]] = set()
    while len(edges) < count:
        a, b = int(nodes * rng.random() ** 2), rng.randrange(nodes)
        if a != b:
            edges.add((min(a, b), max(a, b)))
    marks = [f"# P={rng.randrange(2)}: {node}\n" for node in range(nodes)]
    return "".join([*marks, *(f"{a} {b}\n" for a, b in sorted(edges))])


def build(name: str, seed: int = 0) -> str:
    """The text of a network file, an expression file or an edge list."""
    head, *options = name.split("+")
    family, size = head.split("-")
    rng = random.Random(f"{head}/{seed}")
    if family == "graph":
        return graph(int(size), rng)
    width, depth = map(int, size.split("x"))
    weights = Weights(options, rng)
    if family in EXPRESSION_FILES:
        return expression_file(family, width, depth, weights)
    make = around_estar if family in ("estar", "near") else layered
    layers = make(family, width, depth, weights)
    if "bool" in options:
        layers[-1]["act"] = "bool"
    return json.dumps({"inputs": INPUTS, "layers": layers})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("name")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    print(build(args.name, args.seed))
