"""One attempt at a network, which fits, thins and rounds it, and the best of several."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from certify.support import limits
from certify.training.batch import Batch
from certify.training.fit import Stage, fit
from certify.training.layers import Curve
from certify.training.network import Network, inputs_of_layers, start
from certify.training.snapping import bits, snapped

_NEGLIGIBLE = 0.01
_TRIALS = 40


class Method(NamedTuple):
    """Its sizes and its parts. The benchmark leaves out each part in turn."""

    width: int = 16
    restarts: int = 6
    rounding: bool = True
    growth: bool = True
    sparsity: bool = True
    deletion: bool = True
    snapping: bool = True


GROWTH = 0.025
_PLAIN = Stage(60, rounding=0.5)
_SPARSE = (
    Stage(100, 0.5, penalty="absolute", strength=0.03),
    Stage(60, 0.5, penalty="logarithm", strength=0.1),
    Stage(60, 0.3, penalty="logarithm", strength=0.3),
    Stage(30, 0.1, penalty="logarithm", strength=0.1),
)
_DELETING = Stage(25, penalty="logarithm", strength=0.3, tolerance=3e-3)
_POLISHING = Stage(30, penalty="logarithm", strength=0.01)
_SNAPPING = Stage(25, strength=1e-4, free_gain=True, tolerance=3e-3)

_WEIGHTS = 3_000
_PRODUCTS = 200_000_000


def best_attempt(
    curves: Sequence[Curve],
    batch: Batch,
    method: Method,
    seed: int,
    progress: Callable[[int, int], None],
) -> Network:
    """The fewest training errors, and then the shortest weights. No larger graph has a say."""
    _check_size(batch, method.width)
    networks, scores = [], []
    # Threads gain nothing on matrices this small, and their number would change the rounding.
    with threadpool_limits(1, "blas"), np.errstate(all="ignore"):
        for number in range(method.restarts):
            progress(number, method.restarts)
            networks.append(attempt(curves, batch, np.random.default_rng([seed, number]), method))
            scores.append((networks[-1].errors(batch), round(bits(networks[-1]), 6)))
            if min(scores)[0] == 0 and scores.count(min(scores)) > 1:
                break  # Two attempts have found the same, and it fits.
    return networks[scores.index(min(scores))]


def _check_size(batch: Batch, width: int) -> None:
    hidden = len(batch.levels) - 1
    weights = np.multiply(inputs_of_layers(batch, width), [*[width] * hidden, 1])
    limits.within(int(weights.sum()), _WEIGHTS, "weights to train; lower the width or the depth")
    rows = [level.by_item.shape[1] for level in batch.levels]
    what = "derivatives in a step of training; lower the width or the depth"
    limits.within(int(weights @ rows), _PRODUCTS, what)


def attempt(
    curves: Sequence[Curve], batch: Batch, rng: np.random.Generator, method: Method
) -> Network:
    growth = GROWTH * method.growth
    network = start(curves, method.width, batch, rng)
    fit(network, batch, _PLAIN._replace(rounding=_PLAIN.rounding * method.rounding))
    if method.sparsity:
        for stage in _SPARSE:
            fit(
                network,
                batch,
                stage._replace(growth=growth, rounding=stage.rounding * method.rounding),
            )
            prune(network, batch)
        if method.deletion:
            network = thinned(network, batch, _DELETING._replace(growth=growth))
        fit(network, batch, _POLISHING._replace(growth=growth))
        prune(network, batch)
    else:
        fit(network, batch, Stage(100, growth=growth))
    if method.snapping:
        network = snapped(network, batch, _SNAPPING._replace(growth=growth))
    return network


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
