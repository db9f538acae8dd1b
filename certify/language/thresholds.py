"""The thresholds above which a model may be meant to accept, where its code does not say."""

from math import isinf
from typing import TYPE_CHECKING, NamedTuple

from certify.support.errors import InputError

if TYPE_CHECKING:
    from fractions import Fraction

    from flint import fmpq

    Rational = fmpq | Fraction


class Thresholds(NamedTuple):
    """They only make certify ask: a claim is always about the threshold 0."""

    least: float = 0.0
    greatest: float = 0.0

    def matter_to(self, low: "Rational", high: "Rational") -> bool:
        """Whether some value from `low` to `high` is accepted at one and rejected at another."""
        return (
            self.least < self.greatest
            and _is_above(high, self.least)
            and not _is_above(low, self.greatest)
        )

    def require_one(self) -> None:
        if self.least < self.greatest:
            raise InputError(
                "the model's output keeps to one side of 0, as a probability does, "
                "and its verdicts depend on its threshold; "
                "end the model with a comparison, such as `> 0` or `> 0.5`"
            )

    def require_clear(self, low: "Rational", high: "Rational") -> None:
        """Refuse to give a verdict on such a value if the threshold matters to it."""
        if self.matter_to(low, high):
            self.require_one()


def _is_above(value: "Rational", threshold: float) -> bool:
    if isinf(threshold):
        return threshold < 0
    numerator, denominator = threshold.as_integer_ratio()
    return bool(value.numerator * denominator > numerator * value.denominator)
