"""First weights that put each unit's kink through the data at every scale."""

from collections.abc import Sequence

import numpy as np

from certify.training.batch import Batch
from certify.training.curves import Curve, Floats
from certify.training.network import Network, neighbour_rows


def centred_weights(sums: Floats, units: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Neighbour weights, with a column for each unit, and biases. `sums` has a row for each node.

    A unit whose weights are about orthogonal to the mean of the sums changes sign within the data.
    Without a bias it still does so when all degrees are multiplied. A quarter of the units are
    constants instead, from which the next layer gets the degree.
    """
    weights = rng.normal(size=(sums.shape[1], units))
    mean = sums.mean(axis=0)
    along_mean = np.outer(mean, mean @ weights) / (mean @ mean or 1)
    weights -= along_mean * rng.uniform(0.7, 1.3, units)
    spread = (sums @ weights).std(axis=0)
    weights /= np.where(spread > 1e-9, spread, 1)
    constant = np.arange(units) < units // 4
    return weights * ~constant, rng.uniform(0.3, 0.9, units) * constant


def start(
    curves: Sequence[Curve], width: int, batch: Batch, rng: np.random.Generator, centred: bool
) -> Network:
    """Unless `centred`, all weights are Gaussian, and those of neighbours divided by the degree."""
    matrices, inputs = [], batch.first_inputs
    for layer, curve in enumerate(curves):
        matrix = _gaussian(inputs.shape[1], width, batch.degree, rng)
        if centred:
            rows = neighbour_rows(matrix)
            labelled = batch.levels[layer].by_item.indptr[len(batch.labels)]
            matrix[: rows.start] *= 0.1
            matrix[rows], matrix[-1] = centred_weights(inputs[:labelled, rows], width, rng)
        matrices.append(matrix)
        inputs = batch.levels[layer + 1].inputs(curve.at(inputs @ matrix, 0)[0])
    matrices.append(0.1 * _gaussian(inputs.shape[1], 1, batch.degree, rng))
    network = Network(curves, matrices, [np.ones(matrix.shape, bool) for matrix in matrices])
    for unit in range(matrices[0].shape[1]):  # The self weight of the input 1 is a second bias.
        network.fix(0, (len(matrices[0]) // 2 - 1, unit), 0)
    if batch.of_graphs:
        network.fix(-1, (slice(len(matrices[-1]) // 2), 0), 0)
    return network


def _gaussian(inputs: int, units: int, degree: float, rng: np.random.Generator) -> Floats:
    matrix: Floats = rng.normal(size=(inputs, units)) / np.sqrt(inputs)
    matrix[neighbour_rows(matrix)] /= degree
    return matrix
