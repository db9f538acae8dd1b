"""Rigorous enclosures of an expression's values, at the precision that they need."""

from flint import arb, fmpq

from certify.algebra.enclosures import Enclosure, enclosure
from certify.evaluate.balls import Classes, InBalls, Value
from certify.language.expression import Expression
from certify.support.errors import NoClaim

DIGITS = 20
_WORK = 5_000_000
"""In the units of `InBalls.work`: a higher precision is not tried if it would take more."""


def enclosures(expression: Expression, classes: Classes) -> list[Enclosure]:
    """One for each class. It is a single rational where the value is known exactly."""
    algebra = InBalls(expression)
    values = algebra.refined(classes, lambda values: all(map(_is_sharp, values)), _WORK)
    if not all(isinstance(x, fmpq) or x.is_finite() for x in values):
        raise NoClaim(f"a precision of {algebra.bits:,} bits gives no bounds on the values")
    return [enclosure(x, DIGITS) for x in values]


def _is_sharp(x: Value) -> bool:
    """A value that cancels to 0 never gets a right digit, so a tiny radius is enough too."""
    return isinstance(x, fmpq) or x.rel_accuracy_bits() > 4 * DIGITS or x.rad() < arb(2) ** -4000
