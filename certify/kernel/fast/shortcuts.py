"""Faster ways to the vectors that rules.py gives. The tests hold each one equal to its rule.

A step that the certificate states goes by its rule, unless it is a run of ◇ or a saturating
layer. One that is left to be derived goes by its leading term, which consults the same signs; its
whole vector is formed only if it is needed. All of this rests on the paper's D.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import assert_never

from ..core.budget import spend
from ..core.family import PAPER, Family
from ..core.ring import ALPHA, ONE, U1, U2, ZERO, N, Poly
from ..core.steps import (
    Activate,
    Aggregate,
    Feature,
    Layer,
    Linear,
    One,
    Step,
    Total,
    cited,
    piecewise,
    tail_degree,
)
from ..induction import rules
from ..induction.arithmetic import weighted_sums
from ..induction.by_cell import Vector
from . import folding, leading_activation, leading_layers, leading_terms
from .leading_signs import RecordingSigns
from .leading_terms import Top, top_of, vector_of


def derive(step: Step, cited: Sequence[Vector], family: Family, signs: rules.Signs) -> Vector:
    """The same as `rules.derive`, with a run of ◇ at once."""
    if family is PAPER and isinstance(step, Aggregate) and step.times > 1:
        spend(step.times**3 // 64, step.times)
        return weighted_sums(quotient_power(step.times), cited[0])
    return rules.derive(step, cited, family, signs)


class Vectors:
    """The vectors of the steps so far. `new_signs` answers for steps that are checked already."""

    def __init__(self, steps: Sequence[Step], new_signs: Callable[[], RecordingSigns]) -> None:
        self.steps, self.new_signs = steps, new_signs
        self._wholes: dict[int, Vector] = {}
        self._tops: dict[int, Top] = {}
        self._sum_tops: dict[int, tuple[Top, int]] = {}
        """For long sums that are still to come: the product that has each, and its unit there."""

    def derive(self, number: int, signs: RecordingSigns) -> Vector:
        """The same as `rules.derive`."""
        step = self.steps[number]
        sigma = step.activation if isinstance(step, Layer) else None
        if sigma and tail_degree(sigma) == 0:
            result = self._by_leading_terms(number, signs)
            if not isinstance(result, Top):
                return result
        return self._in_full(step, signs)

    def state(self, number: int, vector: Vector) -> None:
        self._wholes[number] = vector

    def postpone(self, number: int, signs: RecordingSigns) -> None:
        """Reject a step where `rules.derive` would, and leave its vector until it is asked for."""
        result = self._by_leading_terms(number, signs)
        if isinstance(result, Top):
            self._tops[number] = result
        else:
            self._wholes[number] = result

    def whole(self, number: int) -> Vector:
        missing, waiting = set(), [number]
        while waiting:
            if (i := waiting.pop()) not in self._wholes and i not in missing:
                missing.add(i)
                waiting += cited(self.steps[i]) if self._tops[i].degree else ()
        for i in sorted(missing):
            if self._tops[i].degree:
                self._wholes[i] = self._in_full(self.steps[i], self.new_signs())
            else:
                self._wholes[i] = vector_of(self._tops[i])
        return self._wholes[number]

    def top(self, number: int) -> Top:
        if number not in self._tops:
            self._tops[number] = top_of(self._wholes[number])
        return self._tops[number]

    def foldable(self, inputs: Sequence[int]) -> Layer | None:
        first, *others = inputs
        step = self.steps[first]
        if others or first in self._wholes or self._tops[first].degree == 0:
            return None
        return step if isinstance(step, Layer) and not step.activation else None

    def _in_full(self, step: Step, signs: RecordingSigns) -> Vector:
        return derive(step, list(map(self.whole, cited(step))), PAPER, signs)

    def _by_leading_terms(self, number: int, signs: RecordingSigns) -> Vector | Top:
        step = self.steps[number]
        tops = list(map(self.top, cited(step)))
        match step:
            case One() | Feature():
                return self._in_full(step, signs)
            case Linear() if len(tops) > leading_layers.LONG_SUM:
                return self._long_sum(number)
            case Linear():
                return leading_terms.linear(step.coefficients, tops)
            case Aggregate():
                top = tops[0]
                for _ in range(step.times):
                    top = leading_terms.aggregate(top)
                return top
            case Total():
                return leading_terms.total(tops[0])
            case Activate(sigma, arg):
                whole = partial(self._whole_of_one_unit, arg)
                return leading_activation.activate(piecewise(sigma), tops[0], whole, signs)
            case Layer(activation=sigma):
                top = leading_layers.argument(step, tops)
                if sigma is None:
                    return top
                whole = partial(folding.argument, step, earlier=self, signs=signs)
                return leading_activation.activate(piecewise(sigma), top, whole, signs)
            case _:
                assert_never(step)

    def _whole_of_one_unit(self, number: int, units: list[int]) -> Vector:
        return self.whole(number)

    def _long_sum(self, number: int) -> Top:
        if number not in self._sum_tops:
            numbers, product = leading_layers.long_sums(self.steps, number, self.top)
            self._sum_tops |= {each: (product, unit) for unit, each in enumerate(numbers)}
        return leading_terms.unit_of(*self._sum_tops.pop(number))


def quotient_power(k: int) -> list[list[Poly]]:
    """D^k, for a shortcut. It keeps the shape below: multiply that by D to see the recurrences."""
    a, b, c = ONE, ZERO, ONE / 4
    for _ in range(k):
        a, b, c = 2 * N * ALPHA * a + 4 * b, a + 2 * N * b, b + 2 * N * c
    own, far = c + (2 * N) ** k / 4, c - (2 * N) ** k / 4
    d1, d2 = (2 * N * U1) ** k / 2, (2 * N * U2) ** k / 2
    return [
        [a, b, b, b, b],
        [b, own + d1, own - d1, far, far],
        [b, own - d1, own + d1, far, far],
        [b, far, far, own + d2, own - d2],
        [b, far, far, own - d2, own + d2],
    ]
