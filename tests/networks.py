"""Random networks on which leading terms often vanish or cancel, for testing shortcuts."""

import json
import random
from fractions import Fraction
from itertools import chain

from flint import fmpq

from certify.algebra.matrix import Matrix
from certify.language.activations import built_in
from certify.language.builder import ONE, Builder, P
from certify.language.expression import Layer

SATURATING = ["trrelu", "hardtanh", "sgn", "bool"]
RELU_LIKE = ["relu", "abs", {"name": "leaky_relu", "args": ["1/3"]}]

# Small integers cancel often. The last ones put walls inside Θ.
_WEIGHTS = [[0, 0, 1, -1], [0, 1, -1, 2, "1/2"], [0, 1, -1, "-10/3", "7/2", "13/7", -0.55]]


def random_network(seed, activations=(*SATURATING, "id", "id", "id")):
    """The text of a network file. Its last activation is eventually constant."""
    rng = random.Random(seed)
    weights = rng.choice(_WEIGHTS)
    inputs = rng.choice([["P"], ["P", "1 - P"], ["P", "1 - P"], ["agg(P)", "1", "2*P - 1"]])
    layers, columns = [], len(inputs)
    for units in (*rng.choices([1, 2, 4, 11], k=rng.randint(2, 4)), 1):
        layer = {"bias": rng.choices([-1, 0, "1/2"], k=units), "act": rng.choice(activations)}
        for key, chance in (("self", 0.7), ("neigh", 0.8), ("total", 0.2)):
            if rng.random() < chance:
                layer[key] = [rng.choices(weights, k=columns) for _ in range(units)]
        layers.append(layer)
        columns = units
    layers[-1]["act"] = rng.choice(SATURATING)
    return json.dumps({"inputs": inputs, "layers": layers})


def random_sums(seed, width=5, depth=3):
    """The text of a residual network as an expression file, in which sums share their terms."""
    rng = random.Random(seed)
    weights = rng.choice(_WEIGHTS[1:])
    lines, units = [], ["P", "(1 - P)"]
    for layer in range(depth):
        terms = [*units, *(f"agg({unit})" for unit in units), "1"]
        if rng.random() < 0.3:
            terms.append(f"total({units[0]})")
        for unit in range(width):
            body = " + ".join(f"({rng.choice(weights[seed % 2 :])})*{term}" for term in terms)
            skip = f"{units[unit]} + " if layer else ""
            lines.append(f"h{layer}_{unit} = {skip}{rng.choice(SATURATING)}({body})")
        units = [f"h{layer}_{unit}" for unit in range(width)]
    return "\n".join([*lines, f"agg(agg({' - '.join(units)}))"])


def random_stream(seed, width=4, depth=4):
    """An expression with a residual stream: layers on several inputs, with blocks of zeros."""
    rng = random.Random(seed)
    weights = rng.choice(_WEIGHTS)
    builder = Builder()

    def block(kind, units, columns):
        if kind == "random":
            return [
                [fmpq(*Fraction(x).as_integer_ratio()) for x in rng.choices(weights, k=columns)]
                for _ in range(units)
            ]
        return [
            [fmpq(int(kind == "identity" and i == j)) for j in range(columns)] for i in range(units)
        ]

    def layer(inputs, units, own, neigh, activation=None):
        def matrix(kinds):
            blocks = (block(kind, units, n) for kind, (_, n) in zip(kinds, inputs, strict=True))
            return Matrix.from_rows(chain(*row) for row in zip(*blocks, strict=True))

        bias = tuple(fmpq(rng.randint(-1, 1), 2) for _ in range(units))
        cited = tuple(step for step, _ in inputs)
        sigma = activation and built_in(activation)
        return builder.add(Layer(cited, matrix(own), matrix(neigh), None, bias, sigma)), units

    stream = layer([(ONE, 1), (P, 1)], width, ["random"] * 2, ["random"] * 2)
    for _ in range(depth):
        neigh = rng.choice(["random", "zero"])
        branch = layer([stream], width, ["random"], [neigh], rng.choice(SATURATING))
        stream = layer([stream, branch], width, ["identity", "random"], ["zero", "random"])
    return builder.finish(layer([stream], 1, ["random"], ["random"])[0])


def flat_above_linear_layers(width=30):
    """The last unit's leading term cancels, above two wide layers without an activation."""
    first = {"neigh": [[k - 9, 20 - k] for k in range(width)], "act": "trrelu"}
    rows = [[(i * j) % 7 - 3 for j in range(width)] for i in range(width)]
    linear = {"self": rows[::-1], "neigh": rows, "total": rows, "bias": [1] * width, "act": "id"}
    cancelling = [1, *[0] * 6, -1, *[0] * (width - 8)]  # Rows 0 and 7 are equal.
    last = {"self": [rows[1]], "neigh": [cancelling], "act": "sgn"}
    return json.dumps({"inputs": ["P", "1 - P"], "layers": [first, linear, linear, last]})
