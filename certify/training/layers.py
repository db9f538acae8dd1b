"""The architecture to train: each layer's activation, also in floating point with its slopes."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple, assert_never

import numpy as np
from flint import fmpq
from scipy.special import expit

from certify.circuit.layers import LINEAR, activation_in, split_at_commas
from certify.language.activations import Piecewise
from certify.language.smooth import Smooth
from certify.support import limits
from certify.support.errors import InputError
from certify.training.batch import Floats

_LAYERS = 8
_KEEP_THE_VERDICT = ("relu", "trrelu", "relu6", "hardtanh", "tanh", "bool", "sgn")


class Kinked(NamedTuple):
    """The line `slope`·z + `offset`, plus bend·ReLU(z − place) for each kink."""

    slope: float
    offset: float
    kinks: tuple[tuple[float, float], ...]

    @property
    def scales(self) -> bool:
        """Whether σ(cz) = cσ(z) for all c > 0."""
        return self.offset == 0 and all(place == 0 for place, _ in self.kinks)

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

    @property
    def scales(self) -> bool:
        return False

    def at(self, z: Floats, rounding: float) -> tuple[Floats, Floats]:
        share = expit(self.span * z)
        return self.low + self.span * share, self.span**2 * share * (1 - share)


Curve = Kinked | Logistic

LINE = Kinked(1, 0, ())
_LARGEST = 10**9
_SMOOTH = {"sigmoid": Logistic(0, 1), "tanh": Logistic(-1, 2)}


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
