"""Rounding weights to small fractions, and writing them as a network file (docs/language.md).

With such weights, large terms cancel exactly at every N.
"""

import json
from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import comb, inf, log2
from typing import Any

import numpy as np

from certify.graphs.simple import Mask
from certify.language.activations import Piecewise, Smooth
from certify.training.batch import Batch
from certify.training.fit import Stage, fit
from certify.training.network import THRESHOLD, Layers, Network, neighbour_rows, scales

_DENOMINATOR = 24
_TRIALS = 60
_NEAR = 0.1
"""A neighbour weight moves by at most this share of itself."""
_BITS_OF_A_FLOAT = 30
_BY_CHANCE = 5
"""Random labels can be shortened by this many bits about once in 32 times."""
_NATS = 6
"""By how much a fraction may raise the loss."""
_NATS_TO_TRY = 15


def as_fraction(weight: float) -> Fraction | None:
    """The small fraction that a weight was rounded to, if it was."""
    fraction = Fraction(weight).limit_denominator(_DENOMINATOR)
    return fraction if float(fraction) == weight else None


def bits(network: Network) -> float:
    """About how long it takes to write the weights down."""
    return sum(
        _BITS_OF_A_FLOAT if f is None else 4 + log2(1 + abs(f.numerator) * f.denominator)
        for f in map(as_fraction, filter(None, network.weights.tolist()))
    )


def bits_to_name(chosen: int, labels: int) -> float:
    """Beyond half of them it takes no fewer: a network earns nothing by being wrong."""
    return log2(comb(labels, min(chosen, labels // 2)))


def length(network: Network, batch: Batch) -> float:
    """The bits of the weights, and of any labels that they get wrong: their share, and which."""
    errors = network.errors(batch)
    of_errors = errors and _BITS_OF_A_FLOAT + bits_to_name(errors, len(batch.labels))
    return round(bits(network) + of_errors, 6)


def is_short(network: Network, batch: Batch) -> bool:
    """Whether the weights, with a list of their errors, are shorter than a list of the labels."""
    labels, accepted = len(batch.labels), int((batch.labels > 0).sum())
    listed = bits(network) + bits_to_name(network.errors(batch), labels)
    return listed + _BY_CHANCE < bits_to_name(accepted, labels)


def snapped(network: Network, batch: Batch, stage: Stage) -> Network:
    """Fix one weight after another at the simplest fraction that leaves the labels as likely."""
    network = network.copy()
    # Neighbour weights are rounded first. The output's bias is free until last, or another weight
    # would have to leave its fraction to move the threshold.
    network.free[THRESHOLD] = True
    _normalise(network)
    loss, trials = fit(network.copy(), batch, stage), 0
    last = np.zeros_like(network.free)
    last[THRESHOLD] = True
    for among, near in (network.of_neighbours(), _NEAR), (~last, inf), (last, inf):
        tried: set[tuple[int, float]] = set()
        while trials < _TRIALS and not batch.work.is_used_up:
            rounding = next((r for r in _roundings(network, among, near) if r not in tried), None)
            if rounding is None:
                break
            tried.add(rounding)
            trial, trials = network.fixed(*rounding), trials + 1
            trial_loss = fit(trial, batch, stage)
            if trial_loss < loss + _NATS and (trial.errors(batch) == 0 or network.errors(batch)):
                network, loss = trial, trial_loss
    return network.pruned(batch)


def shortened(network: Network, batch: Batch, stage: Stage) -> Network:
    """Move a weight to 0 or a whole number and snap the others anew, while that saves bits."""
    loss, shortest = fit(network.copy(), batch, stage), length(network, batch)
    for place in np.flatnonzero(network.weights).tolist():
        weight = network.weights[place]
        for value in sorted({0, np.floor(weight), np.ceil(weight)} - {weight}):
            if batch.work.is_used_up:
                return network
            # The gain is low, or the labels that this spoils would have no pull.
            trial = Network(network.curves, network.matrices, gain=3)
            trial.free[THRESHOLD] = True
            trial = trial.fixed(place, value)
            _normalise(trial)
            if fit(trial, batch, stage) < loss + _NATS_TO_TRY:
                trial = snapped(trial, batch, stage)
                if length(trial, batch) < shortest:
                    return shortened(trial, batch, stage)
    return network


def _normalise(network: Network) -> None:
    """Keep the logits, and fix at ±1 the largest neighbour weight of each unit that scales."""
    for layer, matrix in enumerate(network.matrices):
        is_last = layer == len(network.curves)
        if not (is_last or scales(network.curves[layer])):
            continue
        rows, units = neighbour_rows(matrix), matrix.shape[1]
        for unit in np.flatnonzero(matrix.any(axis=0)).tolist():
            sizes = np.abs(matrix[:, unit])
            row = int(rows.start + sizes[rows].argmax() if sizes[rows].any() else sizes.argmax())
            matrix[:, unit] /= sizes[row]
            network.by_layer(network.free)[layer][row, unit] = False
            if is_last:
                network.gain *= float(sizes[row])
            else:
                network.matrices[layer + 1][[unit, units + unit]] *= sizes[row]


def _roundings(network: Network, among: Mask, near: float) -> Iterator[tuple[int, float]]:
    """Places and values within that share of the weight: by denominator, then by distance."""
    places = np.flatnonzero(network.free & among)
    weights = network.weights[places]
    for denominator in range(1, _DENOMINATOR + 1):
        values = np.round(weights * denominator) / denominator
        moves = np.abs(values - weights)
        for k in np.argsort(moves, kind="stable"):
            if moves[k] / near <= abs(weights[k]):
                yield int(places[k]), float(values[k])


def network_text(network: Network, layers: Layers, features: Sequence[str], of_graphs: bool) -> str:
    """The gain is left out, since it changes no verdict."""
    entries = []
    for matrix, activation in zip(network.matrices, layers.activations, strict=True):
        rows, numbers = neighbour_rows(matrix), np.vectorize(_number, [object])(matrix)
        sums = "total" if of_graphs and matrix is network.matrices[-1] else "neigh"
        entry = {
            "self": numbers[: rows.start].T.tolist(),
            sums: numbers[rows].T.tolist(),
            "bias": numbers[-1].tolist(),
            "act": _activation(activation),
        }
        entries.append(json.dumps(entry))
    listed = ",\n            ".join(entries)
    return f'{{"inputs": {json.dumps([*features, "1"])},\n "layers": [{listed}]}}\n'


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
