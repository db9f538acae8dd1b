"""What a formula is while it is read: a constant, or a linear combination of a builder's steps."""

from collections.abc import Iterable

from flint import fmpq

from certify.algebra.numbers import check_size
from certify.language.activations import Activation
from certify.language.builder import ONE, Builder
from certify.language.expression import Aggregate, Total

Sum = dict[int, fmpq]
"""A linear combination that is not a step yet: nonzero coefficients by step."""

Value = Sum | fmpq

_WIDEST_BRACKET = 32
"""A longer sum in brackets becomes a step, so that nested scaling stays linear in the text."""


def only(step: int) -> Sum:
    return {step: fmpq(1)}


def as_sum(value: Value) -> Sum:
    if isinstance(value, fmpq):
        return {ONE: value} if value else {}
    return value


class Sums:
    """The operations of MPLang on values."""

    def __init__(self, builder: Builder) -> None:
        self.builder = builder

    def step(self, value: Value) -> int:
        return self.builder.linear((c, step) for step, c in as_sum(value).items())

    def bracket(self, value: Value) -> Value:
        wide = isinstance(value, dict) and len(value) > _WIDEST_BRACKET
        return only(self.step(value)) if wide else value

    def add_to(self, value: Value, terms: Iterable[tuple[fmpq | int, Value]]) -> Value:
        """value + Σ factor·term. A sum is changed in place, so a long one takes linear time."""
        total = as_sum(value)
        for factor, term in terms:
            for step, c in as_sum(term).items():
                total[step] = coefficient = total.get(step, 0) + factor * c
                check_size([coefficient])
                if not coefficient:
                    del total[step]
                    self.builder.drop(step)
        return total if len(total) > (ONE in total) else total.get(ONE, fmpq(0))

    def combine(self, *terms: tuple[fmpq | int, Value]) -> Value:
        """Σ factor·term, as a new value."""
        return self.add_to({}, terms)

    def aggregate(self, value: Value) -> Value:
        return only(self.builder.add(Aggregate(self.step(value))))

    def total(self, value: Value) -> Value:
        return only(self.builder.add(Total(self.step(value))))

    def activate(self, activation: Activation, value: Value) -> Value:
        if isinstance(value, fmpq):
            self.builder.applied.setdefault(activation.key, activation)
            result = activation(value)
            check_size([result])
            return result
        return only(self.builder.activate(activation, self.step(value)))
