"""Comparisons, connectives, min and max, each as a spelling of MPLang.

A condition is 1 or 0. An operand of a connective is true where it is positive (Definition 2.1).
"""

from flint import fmpq

from certify.language.activations import built_in
from certify.language.builder import ONE
from certify.language.expression import Feature, activation_of
from certify.language.sums import Sums, Value

_BOOL, _RELU = built_in("bool"), built_in("relu")
_ZERO, _ONE = fmpq(0), fmpq(1)


def compare(sums: Sums, relation: str, a: Value, b: Value) -> Value:
    """Each is a sum of a > b and b > a, or 1 less such a sum. Neither operand is changed."""
    sides = {">": [1], "<=": [1], "<": [-1], ">=": [-1], "!=": [1, -1], "==": [1, -1]}[relation]
    tests = [sums.activate(_BOOL, sums.combine((side, a), (-side, b))) for side in sides]
    if relation in ("<=", ">=", "=="):
        return sums.combine((1, _ONE), *((-1, test) for test in tests))
    return sums.combine(*((1, test) for test in tests))


def negation(sums: Sums, a: Value) -> Value:
    return sums.combine((1, _ONE), (-1, _truth(sums, a)))


def conjunction(sums: Sums, a: Value, b: Value) -> Value:
    return sums.activate(
        _BOOL, sums.combine((1, _truth(sums, a)), (1, _truth(sums, b)), (-1, _ONE))
    )


def disjunction(sums: Sums, a: Value, b: Value) -> Value:
    return sums.activate(_BOOL, sums.combine((1, _truth(sums, a)), (1, _truth(sums, b))))


def extreme(sums: Sums, sign: int, a: Value, b: Value) -> Value:
    """max(a, b) = a + ReLU(b − a) for the sign 1, and min(a, b) = a − ReLU(a − b) for −1."""
    if isinstance(b, fmpq):  # So that max(e, 0) is ReLU(e), as max(0, e) is.
        a, b = b, a
    excess = sums.activate(_RELU, sums.combine((sign, b), (-sign, a)))
    return sums.bracket(sums.combine((1, a), (sign, excess)))


def _truth(sums: Sums, value: Value) -> Value:
    """bool(value), with no further step if it is a feature or a test, or 1 less one."""
    terms = dict(sums.as_sum(value))
    constant = terms.pop(ONE, _ZERO)
    if len(terms) == 1:
        ((number, factor),) = terms.items()
        step = sums.builder.steps[number]
        activation = activation_of(step)
        is_bit = isinstance(step, Feature) or (activation and activation.key == _BOOL.key)
        if is_bit and (constant, factor) in ((_ZERO, _ONE), (_ONE, -_ONE)):
            return value
    return sums.activate(_BOOL, value)
