"""One attempt at a network, which fits, thins and rounds it, and the best of several."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from certify.support import limits
from certify.training.batch import Batch
from certify.training.fit import MOST_FLIPS, Stage, fit
from certify.training.network import Network
from certify.training.snapping import bits, is_short, length, shortened, snapped

_TRIALS = 40
_LABELS = 200
"""The penalties of a trusting attempt suit this many labels, and are in proportion for others."""
_TELLING = 7
"""Of fewer errors, `noise_of` cannot tell whether they are flips."""
_DEVIATIONS = 3.1
"""Flips come this much nearer to the threshold than other labels once in 1,000 times."""
_SHORTENED = 2
_SHORT = 200
"""Bits of weights, past which a network is not worth shortening."""


class Schedule(NamedTuple):
    """The stages of an attempt."""

    dense: Stage
    sparse: tuple[Stage, ...]
    deleting: Stage
    allows_flips: bool
    rounds_kinks: bool = True


_DOUBTING = Schedule(
    Stage(25, rounding=0.5, growth=0, strength=0.1, flips=0.05),
    (
        Stage(40, 0.5, penalty="absolute", strength=0.3),
        Stage(30, 0.5, penalty="logarithm", strength=0.45),
        Stage(30, 0.3, penalty="logarithm", strength=1.5),
    ),
    Stage(20, 0.1, penalty="logarithm", strength=1.5, tolerance=1e-3),
    allows_flips=True,
)
_TRUSTING = Schedule(
    Stage(60, rounding=0.5, growth=0),
    (
        Stage(100, 0.5, penalty="absolute", strength=0.03),
        Stage(60, 0.5, penalty="logarithm", strength=0.1),
        Stage(60, 0.3, penalty="logarithm", strength=0.3),
        Stage(30, 0.1, penalty="logarithm", strength=0.1),
    ),
    Stage(25, penalty="logarithm", strength=0.3, tolerance=3e-3),
    allows_flips=False,
)
"""Unlike a doubting attempt, it cannot write off the labels that are hardest to fit."""
_SNAPPING = Stage(20, strength=1e-4, free_gain=True, tolerance=1e-3)

_WEIGHTS = 3_000
_PRODUCTS = 200_000_000


def best_attempt(starts: Iterable[Network], batch: Batch) -> Network:
    """The best description of the labels. No graph that is held out has a say."""
    found: list[Network] = []
    # Threads gain nothing on matrices this small, and their number would change the rounding.
    with threadpool_limits(1, "blas"), np.errstate(all="ignore"):
        schedule, has_trusted = _DOUBTING, False
        for network in starts:
            _check_size(network, batch)
            # A fit may come to lean on a rounded kink, so later attempts try sharp ones too.
            rounds_kinks = len(found) % 4 < 2
            found.append(attempt(network, batch, schedule._replace(rounds_kinks=rounds_kinks)))
            found.sort(key=lambda each: rank(each, batch))
            errors = found[0].errors(batch)
            is_noisy = errors >= _TELLING and noise_of(found[0], batch) is not None
            agree = len(found) > 1 and length(found[0], batch) == length(found[1], batch)
            has_trusted |= schedule is _TRUSTING
            if batch.work.is_used_up or (agree and (not errors or (is_noisy and has_trusted))):
                break
            # Until a short rule fits all labels, one in three doubts, or two while some seem
            # flipped. But a wrong rule can make them seem so, and so one must trust them too.
            doubts = not agree and len(found) % 3 < 2 if is_noisy else len(found) % 3 == 0
            schedule = _DOUBTING if doubts and rank(found[0], batch)[0] else _TRUSTING
        found += [
            shortened(each, batch, _SNAPPING.after(each, batch))
            for each in found[:_SHORTENED]
            if bits(each) < _SHORT
        ]
        return min(found, key=lambda each: rank(each, batch))


def rank(network: Network, batch: Batch) -> tuple[int, float]:
    """A short rule without errors is best. Only a short one is excused any, or a constant wins."""
    errors = network.errors(batch)
    return min(errors, 1) if is_short(network, batch) else errors + 1, length(network, batch)


def _check_size(network: Network, batch: Batch) -> None:
    weights = [int(free.sum()) for free in network.by_layer(network.free)]
    limits.within(sum(weights), _WEIGHTS, "weights to train; lower the width or the depth")
    rows = [max(level.gather.shape) for level in batch.levels] + [len(batch.labels)]
    what = "derivatives in a step of training; lower the width or the depth"
    limits.within(int(np.dot(weights, rows)), _PRODUCTS, what)


def attempt(network: Network, batch: Batch, schedule: Schedule) -> Network:
    def adapted(stage: Stage) -> Stage:
        stage = stage._replace(rounding=stage.rounding * schedule.rounds_kinks)
        if schedule.allows_flips:
            return stage.after(network, batch)
        return stage._replace(strength=stage.strength * len(batch.labels) / _LABELS)

    fit(network, batch, schedule.dense)
    for stage in schedule.sparse:
        fit(network, batch, adapted(stage))
        network = network.pruned(batch)
    network = thinned(network, batch, adapted(schedule.deleting))
    return snapped(network, batch, adapted(_SNAPPING))


def noise_of(network: Network, batch: Batch) -> float | None:
    """The share of flipped labels, if the network is a short rule and its errors look like flips.

    Flips fall anywhere, while the errors of a rule that is roughly right crowd at its threshold.
    A rank-sum test tells which. The ranks must not depend on the labels, even among equal outputs.
    """
    wrong, distances = network.wrong(batch), np.abs(network.outputs(batch))
    ranks = np.searchsorted(np.sort(distances), distances)
    deviation = ranks.std() * wrong.std() * np.sqrt(len(ranks))
    crowd = (ranks.mean() - ranks[wrong]).sum() > _DEVIATIONS * deviation
    fits = is_short(network, batch) and not crowd and wrong.mean() < MOST_FLIPS
    return float(wrong.mean()) if fits else None


def thinned(network: Network, batch: Batch, stage: Stage) -> Network:
    """Delete a unit or a weight and refit the others, for as long as that lowers the loss."""
    loss, deletions = fit(network, batch, stage), _deletions(network)
    for _ in range(_TRIALS):
        if batch.work.is_used_up or (trial := next(deletions, None)) is None:
            break
        if (trial_loss := fit(trial, batch, stage)) < loss:
            network, loss = trial.pruned(batch), trial_loss
            deletions = _deletions(network)
    return network


def _deletions(network: Network) -> Iterator[Network]:
    """The network without each unit, and then without each weight, the smallest first."""
    sizes, places = np.abs(network.weights), np.arange(len(network.weights))
    for layer in network.by_layer(places)[:-1]:
        for unit in layer.T[np.argsort(sizes[layer].sum(axis=0))]:
            if network.free[unit].any():
                yield network.fixed(unit, 0)
    for place in sorted(places[network.free], key=sizes.__getitem__):
        yield network.fixed(place, 0)
