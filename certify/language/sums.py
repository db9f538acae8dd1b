"""What a formula is while it is read: a constant, or a linear combination of a builder's steps."""

from collections.abc import Iterable

from flint import fmpq

from certify.algebra.numbers import check_size
from certify.algebra.reals import Constant, Real, operate
from certify.language.activations import Piecewise, RealFactor, Smooth, built_in
from certify.language.builder import ONE, Builder
from certify.language.expression import Aggregate, Feature, Total, activation_of

Sum = dict[int, fmpq]
"""A linear combination that is not a step yet: nonzero coefficients by step."""

Value = Sum | Constant

_BOOL, _RELU = built_in("bool"), built_in("relu")
_ZERO, _ONE = fmpq(0), fmpq(1)
_WIDEST_BRACKET = 32
"""A longer sum in brackets becomes a step, so that nested scaling stays linear in the text."""


def only(step: int) -> Sum:
    return {step: fmpq(1)}


class Sums:
    """The operations of MPLang on values, and comparisons, connectives, min and max as spellings.

    A condition is 1 or 0. An operand of a connective is true where it is positive (Definition 2.1).
    """

    def __init__(self, builder: Builder) -> None:
        self.builder = builder

    def as_sum(self, value: Value) -> Sum:
        if isinstance(value, fmpq):
            return {ONE: value} if value else {}
        if isinstance(value, Real):
            return only(self.builder.activate(RealFactor(value), ONE))
        return value

    def scale(self, factor: Constant, value: Value) -> Value:
        if isinstance(factor, Real):
            return only(self.builder.activate(RealFactor(factor), self.step(value)))
        return self.combine((factor, value))

    def step(self, value: Value) -> int:
        return self.builder.linear((c, step) for step, c in self.as_sum(value).items())

    def bracket(self, value: Value) -> Value:
        wide = isinstance(value, dict) and len(value) > _WIDEST_BRACKET
        return only(self.step(value)) if wide else value

    def add_to(self, value: Value, terms: Iterable[tuple[fmpq | int, Value]]) -> Value:
        """value + Σ factor·term. A sum is changed in place, so a long one takes linear time."""
        total = self.as_sum(value)
        for factor, term in terms:
            for step, c in self.as_sum(term).items():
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

    def activate(self, activation: Piecewise | Smooth, value: Value) -> Value:
        if (
            isinstance(activation, Smooth)
            and not activation.arguments
            and isinstance(value, Constant)
        ):
            return operate(activation.name, value)
        if isinstance(activation, Piecewise) and isinstance(value, fmpq):
            self.builder.applied.setdefault(activation.key, activation)
            result = activation(value)
            check_size([result])
            return result
        return only(self.builder.activate(activation, self.step(value)))

    def compare(self, relation: str, a: Value, b: Value) -> Value:
        """Each is a sum of a > b and b > a, or 1 less such a sum. Neither operand is changed."""
        sides = {">": [1], "<=": [1], "<": [-1], ">=": [-1], "!=": [1, -1], "==": [1, -1]}[relation]
        tests = [self.activate(_BOOL, self.combine((side, a), (-side, b))) for side in sides]
        if relation in ("<=", ">=", "=="):
            return self.combine((1, _ONE), *((-1, test) for test in tests))
        return self.combine(*((1, test) for test in tests))

    def negation(self, a: Value) -> Value:
        return self.combine((1, _ONE), (-1, self._truth(a)))

    def conjunction(self, a: Value, b: Value) -> Value:
        return self.activate(
            _BOOL, self.combine((1, self._truth(a)), (1, self._truth(b)), (-1, _ONE))
        )

    def disjunction(self, a: Value, b: Value) -> Value:
        return self.activate(_BOOL, self.combine((1, self._truth(a)), (1, self._truth(b))))

    def extreme(self, sign: int, a: Value, b: Value) -> Value:
        """max(a, b) = a + ReLU(b − a) for the sign 1, and min(a, b) = a − ReLU(a − b) for −1."""
        if isinstance(b, fmpq):  # So that max(e, 0) is ReLU(e), as max(0, e) is.
            a, b = b, a
        excess = self.activate(_RELU, self.combine((sign, b), (-sign, a)))
        return self.bracket(self.combine((1, a), (sign, excess)))

    def _truth(self, value: Value) -> Value:
        """bool(value), with no further step if it is a feature or a test, or 1 less one."""
        terms = dict(self.as_sum(value))
        constant = terms.pop(ONE, _ZERO)
        if len(terms) == 1:
            ((number, factor),) = terms.items()
            step = self.builder.steps[number]
            activation = activation_of(step)
            is_bit = isinstance(step, Feature) or (activation and activation.key == _BOOL.key)
            if is_bit and (constant, factor) in ((_ZERO, _ONE), (_ONE, -_ONE)):
                return value
        return self.activate(_BOOL, value)
