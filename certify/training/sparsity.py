"""Taking weights and units out of a network for good."""

from collections.abc import Iterator

import numpy as np

from certify.training.batch import Batch
from certify.training.fit import Stage, fit
from certify.training.network import Network

_NEGLIGIBLE = 0.01
_TRIALS = 40


def prune(network: Network, batch: Batch) -> None:
    """Fix at 0 each weight that moves no logit noticeably, and drop the units left idle."""
    weights = network.free_weights()
    done = network.run(batch)
    # With the true slopes, the weights of a saturated unit would seem to do nothing.
    steep = done._replace(slopes=list(map(np.ones_like, done.slopes)))
    derivatives = network.derivatives(batch, steep)[: len(batch.labels)]
    effects = np.abs(derivatives * weights).max(axis=0) * network.gain
    network.set_free_weights(np.where(effects < _NEGLIGIBLE, 0, weights))
    matrices, free = network.matrices, network.free
    for layer, matrix in enumerate(matrices):
        free[layer] &= matrix != 0
    for layer in reversed(range(len(network.curves))):
        is_read = np.asarray(matrices[layer + 1][:-1].any(axis=1).reshape(2, -1).any(axis=0))
        is_read[0] |= not is_read.any()  # A layer needs a unit.
        rows = np.concatenate([is_read, is_read, [True]])
        matrices[layer], free[layer] = matrices[layer][:, is_read], free[layer][:, is_read]
        matrices[layer + 1], free[layer + 1] = matrices[layer + 1][rows], free[layer + 1][rows]


def thinned(network: Network, batch: Batch, stage: Stage) -> Network:
    """Delete a unit or a weight and refit the others, for as long as that lowers the loss."""
    loss, trials = fit(network, batch, stage), 0
    improved = True
    while improved:
        improved = False
        for trial in _deletions(network):
            trials += 1
            if trials > _TRIALS:
                break
            trial_loss = fit(trial, batch, stage)
            if trial_loss < loss:
                prune(trial, batch)
                network, loss, improved = trial, trial_loss, True
                break
    return network


def _deletions(network: Network) -> Iterator[Network]:
    """The network without each unit, and then without each weight, the smallest first."""
    for layer, matrix in enumerate(network.matrices[:-1]):
        for unit in np.argsort(np.abs(matrix).sum(axis=0)):
            if network.free[layer][:, unit].any():
                trial = network.copy()
                trial.fix(layer, (slice(None), int(unit)), 0)
                yield trial
    weights = [
        (abs(network.matrices[layer][row, unit]), layer, row, unit)
        for layer, free in enumerate(network.free)
        for row, unit in np.argwhere(free).tolist()
    ]
    for _, layer, row, unit in sorted(weights):
        trial = network.copy()
        trial.fix(layer, (row, unit), 0)
        yield trial
