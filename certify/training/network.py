"""A network in floating point: its layers, first weights, outputs, and their derivatives."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, NamedTuple, assert_never

import numpy as np
from flint import fmpq
from scipy.special import expit

from certify.circuit.layers import LINEAR, activation_in, split_at_commas
from certify.graphs.simple import Mask
from certify.language.activations import Piecewise, Smooth
from certify.support import limits
from certify.support.errors import InputError
from certify.training.batch import Batch, Floats

_LAYERS = 8
_KEEP_THE_VERDICT = ("relu", "trrelu", "relu6", "hardtanh", "tanh", "bool", "sgn")


class Kinked(NamedTuple):
    """The line `slope`·z + `offset`, plus bend·ReLU(z − place) for each kink."""

    slope: float
    offset: float
    kinks: tuple[tuple[float, float], ...]

    def at(self, z: Floats, rounding: float) -> tuple[Floats, Floats]:
        """Values and slopes. Within `rounding` of a kink, a parabola takes its place."""
        values: Any = self.slope * z + self.offset if self.slope else self.offset
        slopes: Any = self.slope
        for place, bend in self.kinks:
            past = z - place
            if rounding:
                turned = np.clip(past / (2 * rounding) + 0.5, 0, 1)
                values = values + bend * turned * (past + rounding - rounding * turned)
            else:
                turned = np.heaviside(past, 0)
                values = values + bend * turned * past
            slopes = slopes + bend * turned
        return values, slopes


class Logistic(NamedTuple):
    """`low` + `span`·sigmoid(`span`·z): the sigmoid, or tanh."""

    low: float
    span: float

    def at(self, z: Floats, rounding: float) -> tuple[Floats, Floats]:
        share = expit(self.span * z)
        return self.low + self.span * share, self.span**2 * share * (1 - share)


Curve = Kinked | Logistic

LINE = Kinked(1, 0, ())
_LARGEST = 10**9
_SMOOTH = {"sigmoid": Logistic(0, 1), "tanh": Logistic(-1, 2)}


def scales(curve: Curve) -> bool:
    """Whether σ(cz) = cσ(z) for all c > 0."""
    return isinstance(curve, Kinked) and not curve.offset and not any(at for at, _ in curve.kinks)


def curve_of(activation: Piecewise | Smooth | None) -> Curve:
    """None is the identity."""
    match activation:
        case None:
            return LINE
        case Smooth():
            if activation.name in _SMOOTH:
                return _SMOOTH[activation.name]
        case Piecewise():
            sides = list(zip(activation.breakpoints, pairwise(activation.pieces), strict=True))
            if all(left(place) == right(place) for place, (left, right) in sides):
                kinks = [
                    (_small(place), _small(right[1] - left[1])) for place, (left, right) in sides
                ]
                first = activation.tail(-1)
                return Kinked(_small(first[1]), _small(first[0]), tuple(kinks))
        case _:
            assert_never(activation)
    raise InputError(
        f"{activation.name} cannot be trained here; tanh, sigmoid and the continuous"
        " piecewise-linear activations can, such as relu, abs, hardtanh and trrelu"
    )


def _small(number: fmpq) -> float:
    what = "for a number in an activation to train, since training is in floating point"
    limits.within(int(abs(number).ceil()), _LARGEST, what)
    return float(number)


class Layers(NamedTuple):
    words: tuple[str, ...]
    activations: tuple[Piecewise | Smooth | None, ...]
    """None is the identity."""
    curves: tuple[Curve, ...]
    """Of all but the last layer, whose activation changes no verdict and is not trained through."""

    def __str__(self) -> str:
        return ",".join(self.words)


def layers_of(layers: str | Sequence[str]) -> Layers:
    words = split_at_commas(layers) if isinstance(layers, str) else list(layers)
    if not words or not all(isinstance(word, str) for word in words):
        raise InputError("an architecture lists an activation's name for each layer")
    limits.within(len(words), _LAYERS, "layers to train")
    words = [word.strip().lower() for word in words]
    activations = tuple(None if word in LINEAR else activation_in(word) for word in words)
    if words[-1] not in (*LINEAR, *_KEEP_THE_VERDICT):
        raise InputError(
            f"a network accepts where it is positive, which {words[-1]} in the last layer may"
            f" change; end with a linear layer, as in {','.join(words)},id"
        )
    return Layers(tuple(words), activations, tuple(map(curve_of, activations[:-1])))


_TIE = 1e-9
"""An output this small is taken for an exact 0, which rejects."""
_NEGLIGIBLE = 0.01


class Pass(NamedTuple):
    outputs: Floats
    inputs: list[Floats]
    slopes: list[Floats]


def neighbour_rows(matrix: Floats) -> slice:
    return slice(len(matrix) // 2, -1)


@dataclass
class Network:
    """A layer's matrix has a column for each unit. Its rows are self, neighbour and bias weights.

    The inputs are the features and 1. The last layer is linear, and has one unit.
    """

    curves: Sequence[Curve]
    matrices: list[Floats]
    free: list[Mask]
    """The weights that a fit may change."""
    gain: float = 1.0
    """The logit is this multiple of the output."""

    def copy(self) -> "Network":
        matrices, free = [m.copy() for m in self.matrices], [f.copy() for f in self.free]
        return replace(self, matrices=matrices, free=free)

    def run(self, batch: Batch, rounding: float = 0) -> Pass:
        inputs, slopes = [batch.first_inputs], []
        for curve, matrix, level in zip(self.curves, self.matrices, batch.levels, strict=False):
            values, slope = curve.at(inputs[-1] @ matrix, rounding)
            inputs.append(level.inputs(values))
            slopes.append(slope)
        return Pass(inputs[-1] @ self.matrices[-1][:, 0], inputs, slopes)

    def derivatives(self, batch: Batch, done: Pass) -> Floats:
        """Of each item's output by each free weight, in the order of `free_weights`."""
        columns = [done.inputs[-1][:, self.free[-1][:, 0]]]
        by_argument = np.ones((len(done.outputs), 1))
        for layer in reversed(range(len(self.curves))):
            level, units = batch.levels[layer], self.matrices[layer].shape[1]
            by_input = (by_argument @ self.matrices[layer + 1][:-1].T).reshape(-1, units)
            sources, targets = self.free[layer].nonzero()
            inputs = done.inputs[layer].take(sources, 1)
            if layer:
                by_argument = (level.gather.T @ by_input) * done.slopes[layer]
                products = inputs * by_argument.take(targets, 1)
                columns.insert(0, batch.levels[layer - 1].by_item @ products)
            else:  # Items share its rows, so its derivatives are carried forwards to meet theirs.
                products = level.gather @ (inputs * done.slopes[0].take(targets, 1))
                products *= by_input.take(targets, 1)
                columns.insert(0, level.by_item @ (products[::2] + products[1::2]))
        return np.concatenate(columns, axis=1)

    def outputs(self, batch: Batch) -> Floats:
        """Of the labelled items."""
        return self.run(batch).outputs[: len(batch.labels)]

    def wrong(self, batch: Batch) -> Mask:
        return np.not_equal(self.outputs(batch) > _TIE, batch.labels > 0)

    def errors(self, batch: Batch) -> int:
        return int(self.wrong(batch).sum())

    def free_weights(self) -> Floats:
        return np.concatenate([m[free] for m, free in zip(self.matrices, self.free, strict=True)])

    def set_free_weights(self, weights: Floats) -> None:
        start = 0
        for matrix, free in zip(self.matrices, self.free, strict=True):
            end = start + int(np.count_nonzero(free))
            matrix[free] = weights[start:end]
            start = end

    def reach(self, degree: float) -> Floats:
        """For each free weight, how many values it multiplies: 1, or the degree."""
        parts = []
        for matrix, free in zip(self.matrices, self.free, strict=True):
            counts = np.ones(matrix.shape)
            counts[neighbour_rows(matrix)] = degree
            parts.append(counts[free])
        return np.concatenate(parts)

    def fix(self, layer: int, place: tuple[int | slice, int], value: float) -> None:
        self.matrices[layer][place] = value
        self.free[layer][place] = False

    def prune(self, batch: Batch) -> None:
        """Fix at 0 each weight that moves no logit noticeably, and drop the units left idle."""
        weights = self.free_weights()
        done = self.run(batch)
        # With the true slopes, the weights of a saturated unit would seem to do nothing.
        steep = done._replace(slopes=list(map(np.ones_like, done.slopes)))
        derivatives = self.derivatives(batch, steep)[: len(batch.labels)]
        effects = np.abs(derivatives * weights).max(axis=0) * self.gain
        self.set_free_weights(np.where(effects < _NEGLIGIBLE, 0, weights))
        matrices, free = self.matrices, self.free
        for layer, matrix in enumerate(matrices):
            free[layer] &= matrix != 0
        for layer in reversed(range(len(self.curves))):
            is_read = np.asarray(matrices[layer + 1][:-1].any(axis=1).reshape(2, -1).any(axis=0))
            is_read[0] |= not is_read.any()  # A layer needs a unit.
            rows = np.concatenate([is_read, is_read, [True]])
            matrices[layer], free[layer] = matrices[layer][:, is_read], free[layer][:, is_read]
            matrices[layer + 1], free[layer + 1] = matrices[layer + 1][rows], free[layer + 1][rows]


def start(curves: Sequence[Curve], width: int, batch: Batch, rng: np.random.Generator) -> Network:
    """Gaussian weights, with those of neighbours divided by the mean degree."""
    *hidden, last = batch.first_inputs.shape[1], *[2 * width + 1] * len(batch.levels)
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
