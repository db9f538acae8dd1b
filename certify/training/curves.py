"""Activations in floating point, with their slopes."""

from itertools import pairwise
from typing import Any, NamedTuple, assert_never

import numpy as np
from flint import fmpq
from numpy.typing import NDArray
from scipy.special import expit

from certify.language.activations import Piecewise
from certify.language.smooth import Smooth
from certify.support import limits
from certify.support.errors import InputError

Floats = NDArray[np.floating[Any]]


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
