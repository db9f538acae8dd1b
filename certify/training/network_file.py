"""A trained network as the text of a network file (docs/language.md)."""

import json
from collections.abc import Sequence
from typing import Any

from certify.language.activations import Piecewise
from certify.language.smooth import Smooth
from certify.training.curves import Floats
from certify.training.layers import Layers
from certify.training.network import Network, neighbour_rows
from certify.training.snapping import as_fraction


def network_text(network: Network, layers: Layers, features: Sequence[str], of_graphs: bool) -> str:
    """The gain is left out, since it changes no verdict."""
    entries = []
    for matrix, activation in zip(network.matrices, layers.activations, strict=True):
        rows = neighbour_rows(matrix)
        sums = "total" if of_graphs and matrix is network.matrices[-1] else "neigh"
        entry = {
            "self": list(map(_numbers, matrix[: rows.start].T)),
            sums: list(map(_numbers, matrix[rows].T)),
            "bias": _numbers(matrix[-1]),
            "act": _activation(activation),
        }
        entries.append(json.dumps(entry))
    listed = ",\n            ".join(entries)
    return f'{{"inputs": {json.dumps([*features, "1"])},\n "layers": [{listed}]}}\n'


def _numbers(weights: Floats) -> list[int | str | float]:
    return list(map(_number, weights.tolist()))


def _number(weight: float) -> int | str | float:
    fraction = as_fraction(weight)
    if fraction is None:
        return weight
    return fraction.numerator if fraction.denominator == 1 else str(fraction)


def _activation(activation: Piecewise | Smooth | None) -> str | dict[str, Any]:
    if activation is None:
        return "id"
    if activation.arguments:
        return {"name": activation.name, "args": list(map(str, activation.arguments))}
    return activation.name
