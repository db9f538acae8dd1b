"""Enclosures of values on the classes of one graph. No other file of the kernel names Arb.

A value is an exact rational until a smooth activation or a real factor makes it a ball. Arb's
comparisons are true only if they hold for every number in a ball, so only true ones are relied on.
"""

import operator
from collections.abc import Callable, Sequence
from functools import reduce
from threading import RLock
from typing import assert_never

import flint
from flint import arb, arb_mat, fmpq, fmpq_mat, fmpq_poly

from ..core.budget import height, poly_height, spend
from ..core.errors import Rejected
from ..core.family import feature_values
from ..core.inexact import OPERANDS
from ..core.steps import (
    Activate,
    Activation,
    Aggregate,
    Expression,
    Feature,
    Layer,
    Linear,
    Matrix,
    One,
    PiecewisePolynomial,
    RealFactor,
    Smooth,
    Step,
    Total,
    Unknown,
    activate_number,
    cited,
)
from .evaluate import Quotient, exact_product

Value = fmpq | arb
Units = list[list[Value]]
"""For each unit, a value on each class."""

# FLINT has one precision for all threads. Results are enclosures at any, and the lock makes them
# repeat. It is kept on the module so that certify's other users of Arb find it too.
_LOCK = vars(flint).setdefault("_certify_precision_lock", RLock())


def enclosed_sign(
    expression: Expression, quotient: Quotient, judged: int, bits: int, low: fmpq, high: fmpq
) -> int:
    """The sign of the value on a class, which must be shown to lie between low and high."""
    with _LOCK, flint.ctx.workprec(bits):
        values: list[Units] = []
        for step in expression.steps:
            values.append(_value(step, [unit for i in cited(step) for unit in values[i]], quotient))
        x = values[-1][0][judged]
        if not (x >= low and x <= high):
            raise Rejected("enclosure", "the value is not shown to lie between `low` and `high`")
        if not (x > 0 or x < 0 or x == 0):
            raise Rejected("sign", "the ball holds 0, so it decides nothing")
        return int(x > 0) - int(x < 0)


def _value(step: Step, x: Units, quotient: Quotient) -> Units:
    """`x` has the units of the cited steps."""
    classes = quotient.neighbour_sum.nrows()
    match step:
        case One():
            return [[fmpq(1)] * classes]
        case Feature():
            return [[fmpq(bit) for bit in feature_values(quotient.features, step.index)]]
        case Linear():
            _pay(x, 2, step.coefficients)
            return [[_dot(step.coefficients, column) for column in zip(*x, strict=True)]]
        case Aggregate():
            for _ in range(step.times):
                x = _sums(x, quotient.neighbour_sum)
            return x
        case Total():
            return _sums(x, quotient.total_sum)
        case Activate():
            return _activate(step.activation, x)
        case Layer():
            return _layer(step, x, quotient)
        case _:
            assert_never(step)


def _layer(layer: Layer, x: Units, quotient: Quotient) -> Units:
    parts: list[Units] = [[[bias] * len(x[0]) for bias in layer.bias]]
    if layer.own:
        parts.append(_product(layer.own, x))
    if layer.neigh:
        parts.append(_product(layer.neigh, _sums(x, quotient.neighbour_sum)))
    if layer.total:
        parts.append(_product(layer.total, _sums(x, quotient.total_sum)))
    for part in parts:
        _pay(part, 2)
    ones = [fmpq(1)] * len(parts)
    units = zip(*parts, strict=True)
    value = [[_dot(ones, column) for column in zip(*unit, strict=True)] for unit in units]
    return _activate(layer.activation, value) if layer.activation else value


def _exact(x: Units) -> list[fmpq]:
    return [y for unit in x for y in unit if isinstance(y, fmpq)]


def _pay(x: Units, for_each: int, factors: Sequence[fmpq] = ()) -> None:
    """Pay for that many operations on each entry, with such factors."""
    spend(len(x) * len(x[0]) * for_each, flint.ctx.prec + height(_exact(x)) + height(factors))


def _dot(factors: Sequence[fmpq], values: Sequence[Value]) -> Value:
    products = (x * factor for factor, x in zip(factors, values, strict=True) if factor)
    return sum(products, fmpq(0))


def _sums(x: Units, counts: fmpq_mat) -> Units:
    _pay(x, counts.ncols(), counts.entries())
    columns = counts.transpose().tolist()
    return [[_dot(column, unit) for column in columns] for unit in x]


def _product(matrix: Matrix, x: Units) -> Units:
    exact = _exact(x)
    if len(exact) == len(x) * len(x[0]):
        product = exact_product(matrix, fmpq_mat(len(x), len(x[0]), exact), height(exact))
        return [list(row) for row in product.tolist()]
    spend(len(x) * len(x[0]) * (len(matrix.denominators) // 4 + 4), matrix.bits + flint.ctx.prec)
    balls = arb_mat(matrix.numerators) * arb_mat(x)
    rows = zip(balls.tolist(), matrix.denominators, strict=True)
    return [[y / denominator for y in row] for row, denominator in rows]


def _activate(sigma: Activation, x: Units) -> Units:
    _pay(x, 2)
    match sigma:
        case PiecewisePolynomial():
            return [[_piecewise(sigma, y) for y in unit] for unit in x]
        case Smooth():
            return [[_call(sigma.name, arb(y), *map(arb, sigma.arguments)) for y in u] for u in x]
        case RealFactor():
            factor = _constant(sigma.postfix)
            return [[factor * y for y in unit] for unit in x]
        case Unknown():
            raise Rejected("inexact", "an unknown weight or activation has no value")
        case _:
            assert_never(sigma)


def _piecewise(sigma: PiecewisePolynomial, x: Value) -> Value:
    """On a ball, the hull of each breakpoint and each piece that it is not shown to miss."""
    if isinstance(x, fmpq):
        return activate_number(sigma, x)
    points = sigma.breakpoints
    spend(4 * len(points), flint.ctx.prec)
    met: list[Value] = [
        y for b, y in zip(points, sigma.values, strict=True) if not (x < b or x > b)
    ]
    for i, piece in enumerate(sigma.pieces):
        below, above = i > 0 and x <= points[i - 1], i < len(points) and x >= points[i]
        if not (below or above):
            met.append(_horner(piece, x))
    return met[0] if len(met) == 1 else reduce(arb.union, map(arb, met))


def _horner(piece: fmpq_poly, x: arb) -> Value:
    spend(2 * len(piece), flint.ctx.prec + poly_height(piece))
    result: Value = piece.leading_coefficient()
    for c in reversed(piece.coeffs()[:-1]):
        result = x * result + c
    return result


def _constant(postfix: Sequence[fmpq | str]) -> arb:
    """The reader has checked that each word has its operands, and that one value is left."""
    stack: list[arb] = []
    for word in postfix:
        if isinstance(word, fmpq):
            stack.append(arb(word))
        else:
            start = len(stack) - OPERANDS[word]
            stack[start:] = [_call(word, *stack[start:])]
        if not stack[-1].is_finite():
            raise Rejected("constant", "a constant is not shown to be a real number")
    return stack[0]


def _call(name: str, *operands: arb) -> arb:
    spend(64 + flint.ctx.prec // 32, flint.ctx.prec)
    return _FUNCTIONS[name](*operands)


def _sigmoid(x: arb) -> arb:
    """Each branch holds everywhere; the choice keeps the exponential small."""
    return x.exp() / (1 + x.exp()) if x < 0 else 1 / (1 + (-x).exp())


def _softplus(x: arb) -> arb:
    return x + (-x).exp().log1p() if x > 0 else x.exp().log1p()


def _elu(x: arb, alpha: arb) -> arb:
    if x >= 0:
        return x
    return alpha * x.expm1() if x <= 0 else (alpha * x.expm1()).union(x)


def _gelu_tanh(x: arb) -> arb:
    return x * _sigmoid(2 * (2 / arb.pi()).sqrt() * (x + x * x * x * fmpq(44715, 10**6)))


_FUNCTIONS: dict[str, Callable[..., arb]] = {
    "tanh": arb.tanh,
    "sigmoid": _sigmoid,
    "erf": arb.erf,
    "softsign": lambda x: x / (1 + abs(x)),
    "gelu": lambda x: x * (-x / arb(2).sqrt()).erfc() / 2,
    "gelu_tanh": _gelu_tanh,
    "silu": lambda x: x * _sigmoid(x),
    "mish": lambda x: x * _softplus(x).tanh(),
    "softplus": _softplus,
    "elu": _elu,
    "pi": arb.pi,
    "sqrt": arb.sqrt,
    "exp": arb.exp,
    "log": arb.log,
    "sin": arb.sin,
    "cos": arb.cos,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": operator.pow,
}
