"""The penalised likelihood of labels that may be flipped, for SciPy's trust-region method.

A label has the chance e + (1 − 2e)·sigmoid(margin), where e is the rate of flips. So no wrong label
costs more than −log e, however far it is from the threshold. The Hessian is Fisher's.
"""

from typing import Literal, NamedTuple

import numpy as np
from scipy.optimize import OptimizeResult, minimize
from scipy.special import expit

from certify.training.batch import Batch, Floats
from certify.training.network import Network

KNEE = 0.1
"""The penalty log(1 + |w|/KNEE) is steep below this size, and nearly flat above it."""

MULTIPLES = (1, 4, 7)
"""Of N, at which the growth of an output is measured."""

GROWTH = 0.025
"""The factor of the second differences in N, whose squares are penalised."""

NO_FLIPS = 1e-12
"""At this rate the loss is the logistic one, and no chance is rounded to 0 or 1."""
MOST_FLIPS = 0.3
_LEAST_FLIPS = 0.005
_GAIN = 15
"""The scale of a Gaussian prior on the gain, which wrong labels do not bound."""


class Stage(NamedTuple):
    """The settings of one fit."""

    steps: int
    rounding: float = 0
    growth: float = GROWTH
    penalty: Literal["square", "absolute", "logarithm"] = "square"
    strength: float = 1e-3
    free_gain: bool = False
    tolerance: float = 3e-4
    """The fit ends once three steps together lower the loss by less than this share."""
    flips: float = NO_FLIPS

    def after(self, network: Network, batch: Batch) -> "Stage":
        """With the network's share of errors as the rate of flips."""
        share = network.errors(batch) / len(batch.labels)
        return self._replace(flips=min(max(share, _LEAST_FLIPS), MOST_FLIPS))


def fit(network: Network, batch: Batch, stage: Stage) -> float:
    """Improve the network's free weights in place, and give the loss."""
    loss = Loss(network, batch, stage)
    point = loss.point()
    losses = [np.inf] * 3

    def stop_when_flat(intermediate_result: OptimizeResult) -> None:
        now = intermediate_result.fun
        if batch.work.is_used_up:
            raise StopIteration
        if now < losses[-1]:
            losses.append(now)
            if losses[-4] - now < stage.tolerance * (now + 0.1):
                raise StopIteration

    if len(point) and not batch.work.is_used_up:
        point = minimize(
            loss.value,
            point,
            method="dogleg",
            jac=loss.gradient,
            hess=loss.hessian,
            callback=stop_when_flat,
            options={"maxiter": stage.steps, "gtol": 1e-6},
        ).x
    return loss.value(point)


class Loss:
    """A function of the free weights, and of the logarithm of the gain if that is free.

    A weight's reach is how many values it multiplies: 1, or the degree. A point holds each weight
    times its reach, so that the trust region is about round in the logits. Evaluating at a point
    moves the network there.
    """

    def __init__(self, network: Network, batch: Batch, stage: Stage) -> None:
        self.network, self.batch, self.stage = network, batch, stage
        self.reach = np.where(network.of_neighbours(), batch.degree, 1)[network.free]
        self.scale: Floats = np.append(1 / self.reach, [1] * stage.free_gain)
        self.cost_of_value, self.cost_of_derivatives = _costs(network, batch)
        self._at: bytes | None = None
        self._found: tuple[Floats, Floats] | None = None

    def point(self) -> Floats:
        gain = [np.log(self.network.gain)] * self.stage.free_gain
        return np.append(self.network.weights[self.network.free], gain) / self.scale

    def value(self, point: Floats) -> float:
        self._move_to(point)
        misfit = -np.log(self.chances).sum()
        return float(misfit + self.excess @ self.excess / 2 + self.penalty + self.prior / 2)

    def gradient(self, point: Floats) -> Floats:
        of_margins, of_excess = self._derivatives(point)
        gradient: Floats = self.excess @ of_excess - (self.slopes / self.chances) @ of_margins
        gradient += np.append(self.stiffness * self.weights, [self.prior] * self.stage.free_gain)
        return gradient * self.scale

    def hessian(self, point: Floats) -> Floats:
        of_margins, of_excess = self._derivatives(point)
        # The loss is flat far on the wrong side, where Newton's step would be without bound.
        spread = self.chances * np.minimum(1 - self.chances, 4 * self.chances)
        roots = self.slopes / np.sqrt(spread)
        rows = np.concatenate([of_margins * roots[:, None], of_excess])
        diagonal = np.append(self.stiffness, [1e-6 + 2 * self.prior] * self.stage.free_gain)
        hessian: Floats = rows.T @ rows
        # Rounding must not cost it its definiteness.
        np.fill_diagonal(hessian, (1 + 1e-12) * hessian.diagonal() + diagonal)
        hessian *= np.outer(self.scale, self.scale)
        return hessian

    def _move_to(self, point: Floats) -> None:
        if point.tobytes() == self._at:
            return
        self._at, self._found = point.tobytes(), None
        point = point * self.scale
        self.weights = point[: len(self.reach)]
        self.network.weights[self.network.free] = self.weights
        if self.stage.free_gain:
            self.network.gain = float(np.exp(min(point[-1], 20)))
        self.done = self.network.run(self.batch, self.stage.rounding)
        margins, self.excess = self._parts(self.done.outputs * self.network.gain)
        flips, right = self.stage.flips, expit(margins)
        self.chances = flips + (1 - 2 * flips) * right
        self.slopes = (1 - 2 * flips) * right * (1 - right)
        self.prior = self.stage.free_gain * (self.network.gain / _GAIN) ** 2
        self.penalty, self.stiffness = _penalty(self.weights, self.reach, self.stage)
        self.batch.work.spend(self.cost_of_value)

    def _derivatives(self, point: Floats) -> tuple[Floats, Floats]:
        self._move_to(point)
        if self._found is None:
            columns = self.network.derivatives(self.batch, self.done)
            if self.stage.free_gain:
                columns = np.column_stack([columns, self.done.outputs])
            self._found = self._parts(columns * self.network.gain)
            self.batch.work.spend(self.cost_of_derivatives)
        return self._found

    def _parts(self, logits: Floats) -> tuple[Floats, Floats]:
        """The margins and the second differences. Both are linear, so derivatives pass too."""
        labels, growing = self.batch.labels, self.batch.growing
        small, middle, large = logits[len(labels) :].reshape(3, growing, *logits.shape[1:])
        margins = (logits[: len(labels)].T * labels).T
        return margins, self.stage.growth * (small - 2 * middle + large)


def _costs(network: Network, batch: Batch) -> tuple[float, float]:
    """Of a value, and of the derivatives with Newton's step, in microseconds as measured once."""
    free = [int(mask.sum()) for mask in network.by_layer(network.free)]
    weights, items = sum(free), len(batch.labels) + 3 * batch.growing
    value = 150 + items / 20
    derivatives = 250 + items * weights / 150 + (items + weights / 3) * weights**2 / 25_000
    for level, matrix, count in zip(batch.levels, network.matrices, free, strict=False):
        (above, below), units = level.gather.shape, matrix.shape[1]
        entries = level.gather.nnz / 4 + above + below
        value += 50 + entries * units / 200 + below * matrix.size / 5_000
        derivatives += 50 + entries * (count + units) / 300
    return value, derivatives


def _penalty(weights: Floats, reach: Floats, stage: Stage) -> tuple[float, Floats]:
    """Its value, and the curvatures of the parabolas about 0 that touch it from above."""
    if stage.penalty == "square":
        return stage.strength * float(weights @ weights) / 2, np.full(len(weights), stage.strength)
    sizes = np.hypot(weights * reach, 1e-6)
    stiffness = stage.strength * reach**2 / sizes
    if stage.penalty == "absolute":
        return stage.strength * float(sizes.sum()), stiffness
    return stage.strength * float(np.log1p(sizes / KNEE).sum()), stiffness / (sizes + KNEE)
