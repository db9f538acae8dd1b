"""A network in floating point: its layers, first weights, outputs, and their derivatives."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq
from numpy.typing import NDArray
from scipy.special import expit

from certify.circuit.layers import LINEAR, activation_in, split_at_commas
from certify.graphs.simple import Integers, Mask
from certify.language.activations import Piecewise, Smooth
from certify.support import limits
from certify.support.errors import InputError
from certify.training.batch import Batch, Floats
from certify.translation import kinks, obstacle_to_relus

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
    if activation is None:
        return LINE
    if activation.name in _SMOOTH:
        return _SMOOTH[activation.name]
    if isinstance(activation, Piecewise) and not obstacle_to_relus(activation):
        first = activation.tail(-1)
        bends = tuple((_small(place), _small(bend)) for bend, place in kinks(activation))
        return Kinked(_small(first[1]), _small(first[0]), bends)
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
THRESHOLD = -1
"""The place of the output's bias among the weights."""


class Pass(NamedTuple):
    outputs: Floats
    inputs: list[Floats]
    slopes: list[Floats]


def neighbour_rows(matrix: Floats) -> slice:
    return slice(len(matrix) // 2, -1)


class Network:
    """A layer's matrix has a column for each unit. Its rows are self, neighbour and bias weights.

    The inputs are the features and 1. The last layer is linear, and has one unit.
    `weights` lists all entries, and `matrices` are views of it. A fit may change those that are
    `free`: at first all but the zeros. The logit is the output times `gain`.
    """

    def __init__(self, curves: Sequence[Curve], matrices: list[Floats], gain: float = 1.0) -> None:
        self.curves, self.matrices, self.gain = curves, matrices, gain
        self.weights = np.concatenate([matrix.ravel() for matrix in matrices])
        self.matrices = self.by_layer(self.weights)
        self.free: Mask = self.weights != 0

    def by_layer(self, entries: NDArray[Any]) -> list[NDArray[Any]]:
        """Views of an array with an entry for each weight, in the shapes of the matrices."""
        ends = accumulate(matrix.size for matrix in self.matrices)
        return [
            entries[e - m.size : e].reshape(m.shape)
            for m, e in zip(self.matrices, ends, strict=True)
        ]

    def of_neighbours(self) -> Mask:
        """The weights that multiply a sum over neighbours."""
        mask = np.zeros_like(self.free)
        for matrix in self.by_layer(mask):
            matrix[neighbour_rows(matrix)] = True
        return mask

    def copy(self) -> "Network":
        copied = Network(self.curves, self.matrices, self.gain)
        copied.free[:] = self.free
        return copied

    def fixed(self, places: int | Integers, value: float) -> "Network":
        """A copy in which these weights have that value, and keep it."""
        copied = self.copy()
        copied.weights[places], copied.free[places] = value, False
        return copied

    def run(self, batch: Batch, rounding: float = 0) -> Pass:
        inputs, slopes = [batch.first_inputs], []
        for curve, matrix, level in zip(self.curves, self.matrices, batch.levels, strict=False):
            values, slope = curve.at(inputs[-1] @ matrix, rounding)
            inputs.append(level.inputs(values))
            slopes.append(slope)
        return Pass(inputs[-1] @ self.matrices[-1][:, 0], inputs, slopes)

    def derivatives(self, batch: Batch, done: Pass) -> Floats:
        """Of each item's output by each free weight."""
        free = self.by_layer(self.free)
        columns = [done.inputs[-1][:, free[-1][:, 0]]]
        by_argument = np.ones((len(done.outputs), 1))
        for layer in reversed(range(len(self.curves))):
            level, units = batch.levels[layer], self.matrices[layer].shape[1]
            by_input = (by_argument @ self.matrices[layer + 1][:-1].T).reshape(-1, units)
            sources, targets = free[layer].nonzero()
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

    def pruned(self, batch: Batch) -> "Network":
        """Without the free weights that move no logit noticeably, and the units left idle."""
        places, done = np.flatnonzero(self.free), self.run(batch)
        # With the true slopes, the weights of a saturated unit would seem to do nothing.
        steep = done._replace(slopes=list(map(np.ones_like, done.slopes)))
        derivatives = self.derivatives(batch, steep)[: len(batch.labels)]
        effects = np.abs(derivatives * self.weights[places]).max(axis=0) * self.gain
        matrices = self.fixed(places[effects < _NEGLIGIBLE], 0).matrices
        for layer in reversed(range(len(self.curves))):
            is_read = np.asarray(matrices[layer + 1][:-1].any(axis=1).reshape(2, -1).any(axis=0))
            is_read[0] |= not is_read.any()  # A layer needs a unit.
            matrices[layer] = matrices[layer][:, is_read]
            matrices[layer + 1] = matrices[layer + 1][np.concatenate([is_read, is_read, [True]])]
        return Network(self.curves, matrices, self.gain)


def start(curves: Sequence[Curve], width: int, batch: Batch, rng: np.random.Generator) -> Network:
    """Gaussian weights, with those of neighbours divided by the mean degree."""
    units = [batch.first_inputs.shape[1] // 2, *[width] * len(curves), 1]
    matrices = [rng.normal(size=(2 * m + 1, n)) / np.sqrt(2 * m + 1) for m, n in pairwise(units)]
    matrices[-1] *= 0.1
    matrices[0][units[0] - 1] = 0  # The self weight of the input 1 is a second bias.
    if batch.of_graphs:
        matrices[-1][: units[-2]] = 0
    network = Network(curves, matrices)
    network.weights[network.of_neighbours()] /= batch.degree
    return network
