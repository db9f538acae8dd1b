"""Conversion to sympy. No text of a user's goes through its parsers."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any, assert_never

import sympy
from flint import fmpq, fmpq_mpoly, fmpq_poly, fmpz
from sympy.polys.polyutils import expr_from_dict

from certify.algebra.reals import OPERATORS
from certify.language.activations import Activation, Piecewise, RealFactor, Smooth, Unknown
from certify.language.expression import Aggregate, Expression, Layer, Step, cited, width
from certify.language.walk import ByUnit
from certify.report.definitions import FUNCTIONS, SMOOTH
from certify.support import limits

VARIABLES = N, U1, U2, ALPHA = tuple(map(sympy.Symbol, ("N", "u1", "u2", "alpha")))
P = sympy.Symbol("P")
AGG, TOTAL = sympy.Function("agg"), sympy.Function("total")
DEPTH, SIZE = 100, 100_000
"""sympy recurses over trees, and writes a shared step out at each use."""
_FUNCTIONS: dict[tuple[str, str], Any] = {}
"""sympy tells functions apart by their classes, so equal definitions must share one."""
_AS_PYTHON = str.maketrans({"−": "-", "·": "*", "³": "**3", "π": "pi"})


def rational(x: fmpq) -> Any:
    return sympy.Rational(int(x.p), int(x.q))


def point(numbers: Iterable[fmpq | fmpz]) -> tuple[Any, ...]:
    return tuple(rational(fmpq(x)) for x in numbers)


def has_sign(term: Any, sign: int) -> Any:
    return (sympy.Gt if sign > 0 else sympy.Lt)(term, 0, evaluate=False)


def polynomial(p: fmpq_mpoly) -> Any:
    return expr_from_dict({tuple(map(int, m)): rational(c) for m, c in p.terms()}, *VARIABLES)


def univariate(p: fmpq_poly, x: Any = N) -> Any:
    return sympy.Add(*(rational(c) * x**k for k, c in enumerate(p.coeffs())))


def column(entries: Iterable[Any]) -> Any:
    return sympy.ImmutableMatrix(list(entries))


def _function(sigma: Piecewise, name: str) -> Any:
    """A function that evaluates on numbers, and that `rewrite(Piecewise)` spells out."""

    def spelled_out(self: Any, x: Any, **hints: Any) -> Any:
        clauses = []
        for piece, at, there in zip(sigma.pieces, sigma.breakpoints, sigma.values, strict=False):
            clauses += [
                (univariate(piece, x), x < rational(at)),
                (rational(there), x <= rational(at)),
            ]
        return sympy.Piecewise(*clauses, (univariate(sigma.tail(1), x), True))

    def evaluate(cls: Any, x: Any) -> Any:
        return rational(sigma(fmpq(x.p, x.q))) if x.is_Rational else None

    methods = {"eval": classmethod(evaluate), "_eval_rewrite_as_Piecewise": spelled_out}
    return _FUNCTIONS.setdefault((name, sigma.key), type(name, (sympy.Function,), methods))


def _constant(word: str) -> Any:
    return sympy.pi if word == "pi" else rational(fmpq(word))


@cache
def _smooth(name: str) -> Any:
    """By the definition that a reader is shown, or else as sympy knows it."""
    definition = SMOOTH.get(name, f"{name}(x)").translate(_AS_PYTHON)
    return sympy.sympify(f"Lambda(x, {definition})", rational=True)


def _applied(word: str, x: Any, *others: Any) -> Any:
    """An operator or a smooth function, by its word in a real constant."""
    if word in OPERATORS:
        return OPERATORS[word](x, *others)
    if word == "elu":
        return sympy.Piecewise((x, x > 0), (others[0] * (sympy.exp(x) - 1), True))
    return _smooth(word)(x)


def _check_size(steps: Sequence[Step]) -> None:
    """Bounds on the depth and the size of each unit's tree, before any is built."""
    depths: list[int] = []
    sizes: list[int] = []
    for step in steps:
        levels, copies = 1, 1
        if isinstance(step, Aggregate):
            levels = step.times
        elif isinstance(step, Layer):
            levels, copies = 3, sum(map(bool, (step.own, step.neigh, step.total)))
        depths.append(levels + max((depths[i] for i in cited(step)), default=0))
        sizes.append(levels + copies * sum(sizes[i] * width(steps[i]) for i in cited(step)))
        limits.within(depths[-1], DEPTH, "nested operations in a sympy expression")
        limits.within(sizes[-1] * width(step), SIZE, "nodes in a sympy expression")


def _dot(weights: Iterable[fmpq], terms: Sequence[Any]) -> Any:
    return sympy.Add(*(rational(c) * term for c, term in zip(weights, terms, strict=True)))


class _Terms(ByUnit[Any]):
    """A term for each unit."""

    def __init__(self, activations: Sequence[Piecewise]) -> None:
        self._functions = {}
        for i, sigma in enumerate(activations):
            name = FUNCTIONS.get(sigma.name, "sigma")
            unique = name != "sigma" and not sigma.arguments
            self._functions[sigma.key] = _function(sigma, name if unique else f"{name}_{i}")

    def constant(self, units: Sequence[fmpq]) -> list[Any]:
        return list(map(rational, units))

    def feature(self, index: int) -> list[Any]:
        return [P if index == 1 else sympy.Symbol(f"P{index}")]

    def linear(self, terms: Sequence[tuple[fmpq, list[Any]]]) -> list[Any]:
        weights = [c for c, _ in terms]
        return [_dot(weights, unit) for unit in zip(*(value for _, value in terms), strict=True)]

    def aggregate(self, value: list[Any]) -> list[Any]:
        return list(map(AGG, value))

    def total(self, value: list[Any]) -> list[Any]:
        return list(map(TOTAL, value))

    def activate(self, activation: Piecewise, value: list[Any]) -> list[Any]:
        return list(map(self._functions[activation.key], value))

    def apply(self, activation: Activation, value: list[Any]) -> list[Any]:
        match activation:
            case Smooth(name, arguments):
                return [_applied(name, x, *point(arguments)) for x in value]
            case RealFactor(constant):
                return [constant.fold(_constant, _applied) * x for x in value]
            case Piecewise() | Unknown():
                return super().apply(activation, value)
            case _:
                assert_never(activation)

    def argument(self, layer: Layer, x: list[Any]) -> list[Any]:
        """With the matrices outside the sums, as a layer is written: sympy would not move them."""
        parts = [self.constant(layer.bias)]
        products = (layer.own, x), (layer.neigh, self.aggregate(x)), (layer.total, self.total(x))
        parts += [self.multiply(matrix, inputs) for matrix, inputs in products if matrix]
        return self.linear([(fmpq(1), part) for part in parts])


def expression(source: Expression) -> Any:
    """A term in the symbol P, the functions agg and total, and one function for each activation."""
    _check_size(source.steps)
    (term,) = _Terms([a for a in source.activations if isinstance(a, Piecewise)]).value(source)
    return term
