"""What a formula is while it is read: a constant, or a linear combination of a builder's steps."""

from collections.abc import Iterable
from itertools import product

from flint import fmpq

from certify.algebra.numbers import check_size
from certify.algebra.reals import Constant, Real, operate
from certify.language.activations import Piecewise, RealFactor, Smooth, Unknown, built_in
from certify.language.builder import ONE, Builder
from certify.language.expression import Aggregate, Feature, Total, activation_of
from certify.language.formula import COMPARISONS
from certify.support import limits

Sum = dict[int, fmpq]
"""A linear combination that is not a step yet: nonzero coefficients by step."""

Value = Sum | Constant

_BOOL, _RELU = built_in("bool"), built_in("relu")
_ZERO, _ONE = fmpq(0), fmpq(1)
_WIDEST_BRACKET = 32
"""A longer sum in brackets becomes a step, so that nested scaling stays linear in the text."""


def only(step: int) -> Sum:
    return {step: _ONE}


class Sums:
    """The operations of MPLang on values, and comparisons, connectives, min and max as spellings.

    A condition is 1 or 0. An operand of a connective is true where it is positive (Definition 2.1).
    """

    def __init__(self, builder: Builder) -> None:
        self.builder = builder
        self._factors: dict[int, tuple[RealFactor | Unknown, ...]] = {ONE: ()}
        """For each step that is a product of weights and real constants."""

    def as_sum(self, value: Value) -> Sum:
        if isinstance(value, dict):
            return value
        if isinstance(value, Real):
            return self.times([RealFactor(value)], ONE)
        return {ONE: value} if value else {}

    def is_scalar(self, value: Value) -> bool:
        """Whether it is a constant, or a polynomial in the weights."""
        return not isinstance(value, dict) or value.keys() <= self._factors.keys()

    def times(self, factors: Iterable[RealFactor | Unknown], step: int) -> Sum:
        for factor in factors:
            before, step = self._factors.get(step), self.builder.activate(factor, step)
            if before is not None:
                limits.within(len(before) + 1, limits.PIECE_DEGREE, "factors in a product")
                self._factors[step] = (*before, factor)
        return only(step)

    def scale(self, scalar: Value, value: Value) -> Value:
        """A product of two scalars is multiplied out, and so is a scalar again."""
        if isinstance(scalar, fmpq):
            return self.add({}, value, scalar)
        left = self.as_sum(scalar)
        right = self.as_sum(value) if self.is_scalar(value) else only(self.step(value))
        limits.within(len(left) * len(right), limits.CONSTANT_WORDS, "terms in a product")
        pairs = product(left.items(), right.items())
        return self.combine(*((c * d, self.times(self._factors[m], x)) for (m, c), (x, d) in pairs))

    def step(self, value: Value) -> int:
        return self.builder.linear([(c, step) for step, c in self.as_sum(value).items()])

    def bracket(self, value: Value) -> Value:
        wide = isinstance(value, dict) and len(value) > _WIDEST_BRACKET
        return only(self.step(value)) if wide and not self.is_scalar(value) else value

    def add(self, value: Value, term: Value, factor: fmpq | int = _ONE) -> Value:
        """value + factor·term. A sum is changed in place, so a long one takes linear time."""
        total = self.as_sum(value)
        for step, c in self.as_sum(term).items():
            total[step] = coefficient = total.get(step, _ZERO) + c * factor
            check_size([coefficient])
            if not coefficient:
                del total[step]
                self.builder.drop(step)
        return total if len(total) > (ONE in total) else total.get(ONE, _ZERO)

    def combine(self, *terms: tuple[fmpq | int, Value]) -> Value:
        """Σ factor·term, as a new value."""
        total: Value = _ZERO
        for factor, term in terms:
            total = self.add(total, term, factor)
        return total

    def aggregate(self, value: Value) -> Value:
        return only(self.builder.add(Aggregate(self.step(value))))

    def total(self, value: Value) -> Value:
        return only(self.builder.add(Total(self.step(value))))

    def activate(self, activation: Piecewise | Smooth | Unknown, value: Value) -> Value:
        if isinstance(activation, Smooth) and not (activation.arguments or isinstance(value, dict)):
            return operate(activation.name, value)
        if isinstance(activation, Piecewise) and isinstance(value, fmpq):
            self.builder.applied.setdefault(activation.key, activation)
            result = activation(value)
            check_size([result])
            return result
        return only(self.builder.activate(activation, self.step(value)))

    def compare(self, relation: str, a: Value, b: Value) -> Value:
        """Each is a sum of a > b and b > a, or 1 less such a sum. Neither operand is changed."""
        signs = COMPARISONS[relation]
        sides = [side for side in (1, -1) if (side in signs) != (0 in signs)]
        tests = [self.activate(_BOOL, self.combine((side, a), (-side, b))) for side in sides]
        if 0 in signs:
            return self.combine((1, _ONE), *((-1, test) for test in tests))
        return self.combine(*((1, test) for test in tests))

    def negation(self, a: Value) -> Value:
        return self.combine((1, _ONE), (-1, self.truth(a)))

    def conjunction(self, a: Value, b: Value) -> Value:
        return self.activate(
            _BOOL, self.combine((1, self.truth(a)), (1, self.truth(b)), (-1, _ONE))
        )

    def disjunction(self, a: Value, b: Value) -> Value:
        return self.activate(_BOOL, self.combine((1, self.truth(a)), (1, self.truth(b))))

    def count(self, a: Value) -> Value:
        """The number of neighbours at which it is true."""
        return self.aggregate(self.truth(a))

    def extreme(self, sign: int, a: Value, b: Value) -> Value:
        """max(a, b) = a + ReLU(b − a) for the sign 1, and min(a, b) = a − ReLU(a − b) for −1."""
        if isinstance(b, fmpq):  # So that max(e, 0) is ReLU(e), as max(0, e) is.
            a, b = b, a
        excess = self.activate(_RELU, self.combine((sign, b), (-sign, a)))
        return self.bracket(self.combine((1, a), (sign, excess)))

    def truth(self, value: Value) -> Value:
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
