"""Rounding weights to small fractions, so that large terms cancel exactly at every N."""

from collections.abc import Iterator
from fractions import Fraction
from math import log2

import numpy as np

from certify.training.batch import Batch
from certify.training.fit import Stage, fit
from certify.training.network import Network, neighbour_rows

_DENOMINATOR = 24
_TRIALS = 100
_NEAR = 0.1
"""A neighbour weight moves by at most this share of itself."""
_BITS_OF_A_FLOAT = 30

Rounding = tuple[int, int, int, float]
"""A weight's layer, row and unit, and the value to try for it."""


def as_fraction(weight: float) -> Fraction | None:
    """The small fraction that a weight was rounded to, if it was."""
    fraction = Fraction(weight).limit_denominator(_DENOMINATOR)
    return fraction if float(fraction) == weight else None


def bits(network: Network) -> float:
    """About how long it takes to write the weights down."""
    weights = [w for matrix in network.matrices for w in matrix[matrix != 0].tolist()]
    return sum(
        _BITS_OF_A_FLOAT if f is None else 4 + log2(1 + abs(f.numerator) * f.denominator)
        for f in map(as_fraction, weights)
    )


def snapped(network: Network, batch: Batch, stage: Stage) -> Network:
    """Fix one weight after another at the simplest fraction that costs no training item."""
    network = network.copy()
    # Without this bias, a neighbour weight would have to leave its fraction to move the threshold.
    network.free[-1][-1] = True
    _normalise(network)
    errors, loss = network.errors(batch), fit(network.copy(), batch, stage)
    tried: set[tuple[bool, Rounding]] = set()
    for neighbours_only in (True, False):
        while len(tried) < _TRIALS:
            roundings = _roundings(network, neighbours_only)
            rounding = next((r for r in roundings if (neighbours_only, r) not in tried), None)
            if rounding is None:
                break
            tried.add((neighbours_only, rounding))
            layer, row, unit, value = rounding
            trial = network.copy()
            trial.fix(layer, (row, unit), value)
            if fit(trial, batch, stage) < 10 + 1.5 * loss and trial.errors(batch) <= errors:
                network = trial
    return network


def _normalise(network: Network) -> None:
    """Keep the logits, and fix at ±1 the largest neighbour weight of each unit that scales."""
    for layer, matrix in enumerate(network.matrices):
        is_last = layer == len(network.curves)
        if not (is_last or network.curves[layer].scales):
            continue
        rows, units = neighbour_rows(matrix), matrix.shape[1]
        for unit in np.flatnonzero(matrix.any(axis=0)).tolist():
            sizes = np.abs(matrix[:, unit])
            row = int(rows.start + sizes[rows].argmax() if sizes[rows].any() else sizes.argmax())
            matrix[:, unit] /= sizes[row]
            network.free[layer][row, unit] = False
            if is_last:
                network.gain *= float(sizes[row])
            else:
                network.matrices[layer + 1][[unit, units + unit]] *= sizes[row]


def _roundings(network: Network, neighbours_only: bool) -> Iterator[Rounding]:
    """By denominator, and then by how far the weight moves."""
    weights = [
        (layer, row, unit, float(matrix[row, unit]))
        for layer, matrix in enumerate(network.matrices)
        for row, unit in np.argwhere(network.free[layer]).tolist()
        if not neighbours_only or row in range(len(matrix))[neighbour_rows(matrix)]
    ]
    for denominator in range(1, _DENOMINATOR + 1):
        moves = []
        for layer, row, unit, weight in weights:
            value = round(weight * denominator) / denominator
            if not neighbours_only or abs(value - weight) < _NEAR * abs(weight):
                moves.append((abs(value - weight), (layer, row, unit, value)))
        yield from (rounding for _, rounding in sorted(moves))
