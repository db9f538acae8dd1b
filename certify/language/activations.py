"""Activations: rational piecewise polynomials, smooth ones, real factors, and unknowns."""

import copyreg
from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import pairwise
from typing import ClassVar, Literal

from flint import fmpq, fmpq_poly
from msgspec import Struct
from msgspec.structs import replace

from certify.algebra.reals import Real
from certify.support.errors import InputError

Growth = Literal["rapidly saturating", "slowly saturating", "like ReLU"]
"""Rapidly: it nears its two limits faster than any power. Like ReLU: it is ReLU plus such a one."""

GROWTH: dict[str, Growth] = {
    **dict.fromkeys(("tanh", "sigmoid", "erf"), "rapidly saturating"),
    "softsign": "slowly saturating",
    **dict.fromkeys(("gelu", "gelu_tanh", "silu", "mish", "softplus", "elu"), "like ReLU"),
}
SMOOTH_NAMES = tuple(GROWTH)


class Smooth(Struct, frozen=True):
    """One of SMOOTH_NAMES. Only `elu` has an argument after the first, its α."""

    name: str
    arguments: tuple[fmpq, ...] = ()
    eventually_constant: ClassVar[bool] = False

    @property
    def growth(self) -> Growth:
        return GROWTH[self.name]

    @property
    def key(self) -> str:
        return str((self.name, self.arguments))


class RealFactor(Struct, frozen=True):
    """x ↦ constant·x. As an activation it needs no step of its own, and meets the same gate."""

    constant: Real
    eventually_constant: ClassVar[bool] = False

    @property
    def name(self) -> str:
        return f"the factor {self.constant}"

    @property
    def key(self) -> str:
        return str(self.constant.postfix)


Role = Literal["weight", "activation"]


class Unknown(Struct, frozen=True):
    """x ↦ w·x for any real weight w, or else any eventually constant activation."""

    role: Role
    number: int
    """How many of its role were declared before it."""
    name: str

    @property
    def key(self) -> str:
        return f"{self.role} {self.number}"

    @property
    def eventually_constant(self) -> bool:
        return self.role == "activation"

    def refusal(self) -> InputError:
        return InputError(
            f"{self.name} is an unknown {self.role}, and so has no value; only `certify prove` "
            "and `--against` take an expression with unknowns"
        )


def is_factor(activation: object) -> bool:
    """Whether it multiplies by a real constant or by a weight."""
    is_weight = isinstance(activation, Unknown) and activation.role == "weight"
    return is_weight or isinstance(activation, RealFactor)


X = fmpq_poly([0, 1])
copyreg.pickle(fmpq_poly, lambda p: (fmpq_poly, (p.coeffs(),)))  # FLINT has no rule of its own.


class Piecewise(Struct, frozen=True, eq=False, dict=True):
    """σ is `values[i]` at `breakpoints[i]`, and `pieces[i]` on the open interval before it."""

    name: str
    breakpoints: tuple[fmpq, ...]
    values: tuple[fmpq, ...]
    pieces: tuple[fmpq_poly, ...]
    arguments: tuple[fmpq, ...] = ()
    """Those of a built-in after the first, as in `clamp(e, 0, 6)`."""

    def __call__(self, x: fmpq) -> fmpq:
        i = bisect_left(self.breakpoints, x)
        if i < len(self.breakpoints) and self.breakpoints[i] == x:
            return self.values[i]
        return self.pieces[i](x)

    def tail(self, sign: int) -> fmpq_poly:
        """The polynomial that σ equals far out on that side."""
        return self.pieces[-1 if sign > 0 else 0]

    @property
    def tail_degree(self) -> int:
        return max(self.tail(-1).degree(), self.tail(1).degree(), 0)

    @property
    def eventually_constant(self) -> bool:
        """Definition 2.2."""
        return self.tail_degree == 0

    @cached_property
    def key(self) -> str:
        """Equal for equal definitions, whatever they are called."""
        return str((self.breakpoints, self.values, self.pieces))


Activation = Piecewise | Smooth | RealFactor | Unknown


class Inexact(InputError):
    """A smooth activation or a real constant, where exact values are needed."""


def as_piecewise(activation: Activation) -> Piecewise:
    """The one gate before all that computes exactly, or rests on Lemma 8.1."""
    if isinstance(activation, Piecewise):
        return activation
    if isinstance(activation, Unknown):
        raise activation.refusal()
    raise Inexact(
        f"{activation.name} has irrational values, and this needs piecewise-polynomial activations"
        " and rational constants; `certify eval`, `refute` and `screen` work with it"
    )


def piecewise(
    name: str,
    breakpoints: Sequence[fmpq | int],
    pieces: Sequence[fmpq_poly | fmpq | int],
    values: Sequence[fmpq | int] | None = None,
    arguments: Sequence[fmpq] = (),
) -> Piecewise:
    """An activation without idle breakpoints. By default it is continuous from the left."""
    points, polys = list(map(fmpq, breakpoints)), [X * 0 + piece for piece in pieces]
    limits = [piece(point) for piece, point in zip(polys, points, strict=False)]
    at = limits if values is None else list(map(fmpq, values))
    kept = [i for i, (a, b) in enumerate(pairwise(polys)) if a != b or at[i] != limits[i]]
    return Piecewise(
        name,
        tuple(points[i] for i in kept),
        tuple(at[i] for i in kept),
        (*(polys[i] for i in kept), polys[-1]),
        tuple(arguments),
    )


def clamp(low: fmpq, high: fmpq) -> Piecewise:
    if low > high:
        raise InputError("clamp(e, low, high) needs low ≤ high")
    return piecewise("clamp", [low, high], [low, X if low < high else low, high], None, (low, high))


def leaky_relu(slope: fmpq) -> Piecewise:
    return piecewise("leaky_relu", [0], [X * slope, X], None, (slope,))


_BUILT_IN: dict[str, tuple[tuple[str, ...], Callable[..., Piecewise]]] = {
    "trrelu": ((), lambda: piecewise("trrelu", [0, 1], [0, X, 1])),
    "bool": ((), lambda: piecewise("bool", [0], [0, 1])),
    "sgn": ((), lambda: piecewise("sgn", [0], [-1, 1], [0])),
    "hardtanh": ((), lambda: piecewise("hardtanh", [-1, 1], [-1, X, 1])),
    "hardsigmoid": ((), lambda: piecewise("hardsigmoid", [-3, 3], [0, (X + 3) / 6, 1])),
    "relu6": ((), lambda: piecewise("relu6", [0, 6], [0, X, 6])),
    "clamp": (("low", "high"), clamp),
    "relu": ((), lambda: piecewise("relu", [0], [0, X])),
    "abs": ((), lambda: piecewise("abs", [0], [-X, X])),
    "leaky_relu": (("slope",), leaky_relu),
}
BUILT_IN_NAMES = tuple(_BUILT_IN)
_WITHOUT_ARGUMENTS = {name: make() for name, (needs, make) in _BUILT_IN.items() if not needs}

_NOT_A_SUM = "MPLang aggregates by sums alone; beside mean or max aggregation Lemma 8.1 is false"
REFUSED = {
    "mean": _NOT_A_SUM,
    "max": f"{_NOT_A_SUM} (max(a, b) of two values is allowed)",
    "min": f"{_NOT_A_SUM} (min(a, b) of two values is allowed)",
}


class Refused(InputError):
    """An aggregation that people write, and that MPLang cannot have."""

    def __init__(self, message: str, word: str = "", reason: str = "", place: str = "") -> None:
        super().__init__(message)
        self.word, self.reason, self.place = word, reason, place


def built_in(name: str, arguments: Sequence[fmpq] = ()) -> Piecewise:
    """The built-in piecewise activation of that name, in any letter case."""
    name = name.lower()
    if name in REFUSED:
        raise Refused(f"{name} is refused: {REFUSED[name]}", name, REFUSED[name])
    if name not in _BUILT_IN:
        known = ", ".join((*BUILT_IN_NAMES, *SMOOTH_NAMES))
        raise InputError(f"unknown activation {name!r:.60}; there are {known}")
    parameters, make = _BUILT_IN[name]
    if len(arguments) != len(parameters):
        raise InputError(f"wrong number of arguments for {name}({', '.join(('e', *parameters))})")
    return make(*arguments) if arguments else _WITHOUT_ARGUMENTS[name]


def activation_named(name: str, arguments: Sequence[fmpq] = ()) -> Piecewise | Smooth:
    """Any built-in activation, in any letter case."""
    if (word := name.lower()) not in SMOOTH_NAMES:
        return built_in(name, arguments)
    if len(arguments) > (1 if word == "elu" else 0):
        raise InputError(f"wrong number of arguments for {word}(e{', alpha' * (word == 'elu')})")
    return Smooth(word, tuple(arguments or [fmpq(1)]) if word == "elu" else ())


def named(curve: Piecewise, otherwise: str) -> Piecewise:
    """The built-in activation that it is, if there is one."""
    known = [*_WITHOUT_ARGUMENTS.values(), leaky_relu(curve.tail(-1)[1])]
    if len(curve.breakpoints) == 2:
        known.append(clamp(*curve.breakpoints))
    return next((a for a in known if a.key == curve.key), replace(curve, name=otherwise))
