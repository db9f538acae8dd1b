"""Activations and real constants in formulas, and their definitions."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, assert_never

from flint import fmpq

from certify.algebra.reals import Real
from certify.language.activations import Activation, Piecewise
from certify.language.smooth import RealFactor, Smooth
from certify.report.detail import FULL, Detail
from certify.report.document import Listing, Row, left_out
from certify.report.math import (
    DOT,
    MINUS,
    NEGATIVE,
    PLUS,
    Formula,
    Function,
    Group,
    Operator,
    Symbol,
    applied,
    bracketed,
    group,
    relation,
)
from certify.report.names import FUNCTIONS
from certify.report.notation import ONE, ZERO, X, combination, indexed, number, univariate

_SUM, _PRODUCT, _ATOM = range(3)
_OPERATORS = {
    "+": (PLUS, _SUM),
    "-": (MINUS, _SUM),
    "*": (DOT, _PRODUCT),
    "/": (Operator("/"), _PRODUCT),
}
_LEAVES: dict[str, Formula] = {"pi": Symbol("π"), "x": X, "-x": group(NEGATIVE, X)}
_LEAVES |= {"|x|": applied(Function("abs"), X), "x³": Symbol("x", above="3")}
DEFINITIONS = {
    "sigmoid": "1 1 -x exp + /",
    "softsign": "x 1 |x| + /",
    "silu": "x 1 -x exp + /",
    "softplus": "1 x exp + log",
    "mish": "x 1 x exp + log tanh *",
    "gelu": "x 1 x 2 sqrt / erf + * 2 /",
    "gelu_tanh": "x 1 2 pi / sqrt x 44715/1000000 x³ * + * tanh + * 2 /",
}
"""In postfix order, as real constants are. Everyone knows tanh and erf, and ELU has pieces."""


class Activations:
    """Activations go by what they are: a built-in one by its name, and any other by a letter."""

    def __init__(self, distinct: Sequence[Activation], letter: str, detail: Detail) -> None:
        self.distinct, self.detail = distinct, detail
        self._by_key: dict[str, Formula] = {}
        for i, sigma in enumerate(distinct):
            name = FUNCTIONS.get(sigma.name)
            self._by_key[sigma.key] = Function(name) if name else indexed(letter, i)
        self._known: dict[Activation, Formula] = {}

    def applied(self, sigma: Activation, argument: Formula) -> Formula:
        if isinstance(sigma, RealFactor):
            factor = _folded(sigma.constant, self.detail).at_least(_ATOM)
            operand = bracketed(argument) if isinstance(argument, Group) else argument
            return factor if argument is ONE else group(factor, DOT, operand)
        if sigma not in self._known:
            self._known[sigma] = self._by_key[sigma.key]
        constants = (number(x, self.detail) for x in sigma.arguments)
        return applied(self._known[sigma], argument, *constants)

    def listings(self, but: Sequence["Activations"] = ()) -> Iterator[Listing]:
        """The definitions, `but` for those that others have given under the same names."""
        limit, rows = self.detail.rows, []
        given = [item for other in but for item in other._by_key.items()]
        due = [s for s in self.distinct if (s.key, self._by_key[s.key]) not in given]
        for sigma in due[:limit]:
            clauses = self._clauses(sigma)
            for i, (value, where) in enumerate(clauses[: 2 * limit]):
                label = "" if i else self.applied(sigma, X)
                rows.append(Row(label, relation("=", value), ("if ", where) if where else ""))
            rows += left_out(len(clauses), 2 * limit, "piece")
        if rows:
            yield Listing(rows + left_out(len(due), limit, "activation"), equations=True)

    def _clauses(self, sigma: Activation) -> Sequence[tuple[Formula, Formula | None]]:
        match sigma:
            case Piecewise():
                return list(self._pieces(sigma))
            case Smooth("elu", (scale,)):
                curve = bracketed(group(applied(Function("exp"), X), MINUS, ONE))
                below = combination([(scale, curve)], 1, self.detail)
                return [(below, relation(X, "≤", ZERO)), (X, relation(X, ">", ZERO))]
            case Smooth(name) if name in DEFINITIONS:
                return [(_folded(Real(tuple(DEFINITIONS[name].split())), FULL).formula, None)]
            case Smooth() | RealFactor():
                return []
            case _:
                assert_never(sigma)

    def _pieces(self, sigma: Piecewise) -> Iterator[tuple[Formula, Formula]]:
        """Each a value, and where it holds. A breakpoint joins a piece that has its value."""
        lower: tuple[Formula, str] | tuple[()] = ()
        for i, (at, value) in enumerate(zip(sigma.breakpoints, sigma.values, strict=True)):
            edge, piece = number(at, self.detail), sigma.pieces[i]
            joins_left = piece(at) == value
            joins_right = not joins_left and sigma.pieces[i + 1](at) == value
            where = relation(*lower, X, "≤" if joins_left else "<", edge)
            yield univariate(piece, X, self.detail), where
            if not (joins_left or joins_right):
                yield number(value, self.detail), relation(X, "=", edge)
            lower = edge, "≤" if joins_right else "<"
        if lower:
            where = relation(X, "≥" if lower[1] == "≤" else ">", lower[0])
        else:
            where = relation(X, "∈", Symbol("ℝ"))
        yield univariate(sigma.tail(1), X, self.detail), where


class _Term(NamedTuple):
    formula: Formula
    binding: int

    def at_least(self, binding: int) -> Formula:
        return self.formula if self.binding >= binding else bracketed(self.formula)


def _operation(word: str, *operands: _Term) -> _Term:
    if word in _OPERATORS:
        (sign, binding), (left, right) = _OPERATORS[word], operands
        return _Term(group(left.at_least(binding), sign, right.at_least(binding + 1)), binding)
    name = "pow" if word == "^" else FUNCTIONS.get(word, word)
    return _Term(applied(Function(name), *(operand.formula for operand in operands)), _ATOM)


def _folded(real: Real, detail: Detail) -> _Term:
    def leaf(word: str) -> _Term:
        if word in _LEAVES:
            return _Term(_LEAVES[word], _ATOM)
        return _Term(number(fmpq(word), detail), _ATOM if word.isdigit() else _SUM)

    return real.fold(leaf, _operation)
