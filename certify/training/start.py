"""First weights: Gaussian, and those of neighbours divided by the mean degree."""

from collections.abc import Sequence

import numpy as np

from certify.training.batch import Batch
from certify.training.curves import Curve, Floats
from certify.training.network import Network, neighbour_rows


def inputs_of_layers(batch: Batch, width: int) -> list[int]:
    """How many each has. After the first: the units below, their sums, and a bias."""
    return [batch.first_inputs.shape[1], *[2 * width + 1] * (len(batch.levels) - 1)]


def start(curves: Sequence[Curve], width: int, batch: Batch, rng: np.random.Generator) -> Network:
    *hidden, last = inputs_of_layers(batch, width)
    matrices = [_gaussian(inputs, width, batch.degree, rng) for inputs in hidden]
    matrices.append(0.1 * _gaussian(last, 1, batch.degree, rng))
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
