"""Rigorous enclosures of an expression's values, at the precision that they need."""

from flint import fmpq

from certify.algebra.enclosures import Enclosure, enclosure
from certify.evaluate.balls import Classes, InBalls, is_sharp
from certify.language.expression import Expression
from certify.support.errors import NoClaim

DIGITS = 20
_WORK = 5_000_000
"""In the units of `InBalls.work`: a higher precision is not tried if it would take more."""


def enclosures(expression: Expression, classes: Classes) -> list[Enclosure]:
    """One for each class. It is a single rational where the value is known exactly."""
    algebra = InBalls(expression)
    values = algebra.refined(
        classes, lambda values: all(is_sharp(x, DIGITS) for x in values), _WORK
    )
    if not all(isinstance(x, fmpq) or x.is_finite() for x in values):
        raise NoClaim(f"a precision of {algebra.bits:,} bits gives no bounds on the values")
    return [enclosure(x, DIGITS) for x in values]
