"""Real constants, and the definitions of smooth activations, as formulas."""

from typing import NamedTuple

from flint import fmpq

from certify.algebra.reals import Real
from certify.report.detail import FULL, Detail
from certify.report.math import (
    DOT,
    MINUS,
    NEGATIVE,
    PLUS,
    Formula,
    Function,
    Operator,
    Symbol,
    applied,
    bracketed,
    group,
)
from certify.report.names import FUNCTIONS
from certify.report.notation import X, number

_SUM, _PRODUCT, _ATOM = range(3)
_OPERATORS = {
    "+": (PLUS, _SUM),
    "-": (MINUS, _SUM),
    "*": (DOT, _PRODUCT),
    "/": (Operator("/"), _PRODUCT),
}
_LEAVES: dict[str, Formula] = {"pi": Symbol("π"), "x": X, "-x": group(NEGATIVE, X)}
_LEAVES |= {"|x|": applied(Function("abs"), X), "x³": Symbol("x", above="3")}
_DEFINITIONS = {
    "sigmoid": "1 1 -x exp + /",
    "softsign": "x 1 |x| + /",
    "silu": "x 1 -x exp + /",
    "softplus": "1 x exp + log",
    "mish": "x 1 x exp + log tanh *",
    "gelu": "x 1 x 2 sqrt / erf + * 2 /",
    "gelu_tanh": "x 1 2 pi / sqrt x 44715/1000000 x³ * + * tanh + * 2 /",
}
"""In postfix order, as real constants are."""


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


def real_factor(constant: Real, detail: Detail) -> Formula:
    """In brackets, unless it is a single term."""
    return _folded(constant, detail).at_least(_ATOM)


def smooth_definition(name: str) -> Formula | None:
    """Its value at x. There is none for tanh and erf, which everyone knows, or for ELU's pieces."""
    if name not in _DEFINITIONS:
        return None
    return _folded(Real(tuple(_DEFINITIONS[name].split())), FULL).formula
