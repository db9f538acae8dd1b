"""First weights that put each unit's kink through the data at every scale."""

import numpy as np

from certify.training.curves import Floats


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
