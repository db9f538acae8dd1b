"""Exact values on many graphs of a family at once, as products of integer matrices.

The integers share one denominator, so even an activation makes no fraction for each.
"""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import chain, cycle
from operator import add, mul
from typing import NamedTuple

from flint import fmpq, fmpq_mat, fmpq_poly, fmpz, fmpz_mat

from certify.algebra.matrix import Matrix
from certify.algebra.numbers import check_digits, check_power, common_multiple
from certify.algebra.polynomials import Poly
from certify.evaluate.quotient import classes_of
from certify.families.family import Family, Instance
from certify.language.activations import Piecewise
from certify.language.expression import Expression, Step
from certify.language.walk import Algebra
from certify.support import limits


class Scaled(NamedTuple):
    """A row for each unit and a column for each class of each graph, over one denominator."""

    numerators: fmpz_mat
    denominator: fmpz


class OnInstances(Algebra[Scaled]):
    """`work` estimates the microseconds spent from sizes alone, so that it repeats exactly."""

    def __init__(self, family: Family, instances: Sequence[Instance]) -> None:
        self.family, self.instances, self.classes = family, instances, len(family.classes)
        self.ones = fmpz_mat([[1] * self.classes * len(instances)])
        self.rows = classes_of(family).neighbours
        self._points = [(fmpq(instance.n), *instance.theta) for instance in instances]
        self._counts: dict[str, list[fmpz]] = {}
        self.work = self._bits = self._held = 0

    def judged(self, value: Scaled) -> list[fmpq]:
        """For each graph, the value of a single unit on the family's judged class."""
        return [fmpq(x, value.denominator) for x in self.by_class(value)[self.family.judged]]

    def constant(self, units: Sequence[fmpq]) -> Scaled:
        column, common = fmpq_mat(len(units), 1, list(units)).numer_denom()
        return Scaled(column * self.ones, common)

    def feature(self, index: int) -> Scaled:
        return Scaled(fmpz_mat([list(self.family.feature(index)) * len(self.instances)]), fmpz(1))

    def linear(self, terms: Sequence[tuple[fmpq, Scaled]]) -> Scaled:
        factors = [c / value.denominator for c, value in terms]
        common = common_multiple(c.q for c in factors)
        parts = (v.numerators * (c * common).p for c, (_, v) in zip(factors, terms, strict=True))
        self.work += len(terms) * (4 + len(self.instances) * (256 + self._bits) // 2048)
        return Scaled(sum(parts, next(parts)), common)

    def aggregate(self, value: Scaled) -> Scaled:
        by_class = self.by_class(value)
        sums = [self._weighted_sum((count, by_class[y]) for count, y in row) for row in self.rows]
        return self._from_classes(sums, value.denominator)

    def total(self, value: Scaled) -> Scaled:
        sums = self._weighted_sum(zip(self.family.class_sizes, self.by_class(value), strict=True))
        return self._from_classes([sums] * self.classes, value.denominator)

    def activate(self, activation: Piecewise, value: Scaled) -> Scaled:
        self.work += 4 * len(activation.breakpoints)
        return self._scaled(*_activated(activation, value.numerators.entries(), value.denominator))

    def join(self, values: Sequence[Scaled]) -> Scaled:
        if len(values) == 1:
            return values[0]
        common = common_multiple(value.denominator for value in values)
        parts = (numerators * (common // d) for numerators, d in values)
        return self._scaled([x for part in parts for x in part.entries()], common)

    def multiply(self, matrix: Matrix, value: Scaled) -> Scaled:
        common = common_multiple(matrix.denominators)
        product = matrix.numerators * value.numerators
        size = product.nrows() * product.ncols() * value.numerators.nrows()
        self.work += size * (64 + self._bits) // 16384
        factors = (common // d for d in matrix.denominators)
        entries = [x * c for c, row in zip(factors, product.tolist(), strict=True) for x in row]
        return self._scaled(entries, common * value.denominator)

    def step(self, step: Step, operands: Sequence[Scaled]) -> Scaled:
        numerators, denominator = super().step(step, operands)
        entries, shared = numerators.entries(), denominator
        for x in entries:
            if shared == 1:
                break
            shared = shared.gcd(x)
        value = self._scaled(
            [x // shared for x in entries] if shared > 1 else entries, denominator // shared
        )
        self._held += self.classes * numerators.nrows() * self._bits
        limits.within(self._held, 4 * limits.VALUE_BITS, "bits in all values on a graph")
        return value

    def by_class(self, value: Scaled) -> list[list[fmpz]]:
        """For each class, its numerators on each graph in turn, one unit after another."""
        entries = value.numerators.entries()
        return [entries[x :: self.classes] for x in range(self.classes)]

    def _from_classes(self, by_class: list[list[fmpz]], denominator: fmpz) -> Scaled:
        return self._scaled(list(chain.from_iterable(zip(*by_class, strict=True))), denominator)

    def _weighted_sum(self, terms: Iterable[tuple[Poly, list[fmpz]]]) -> list[fmpz]:
        first, *rest = (self._times(count, numerators) for count, numerators in terms)
        for more in rest:
            first = map(add, first, more)
        return list(first)

    def _times(self, count: Poly, numerators: list[fmpz]) -> Iterable[fmpz]:
        if count.is_one():
            return numerators
        if (text := str(count)) not in self._counts:
            self._counts[text] = [count(*point).p for point in self._points]
        return map(mul, numerators, cycle(self._counts[text]))

    def _scaled(self, entries: list[fmpz], denominator: fmpz) -> Scaled:
        self._bits = max(denominator.bit_length(), *map(fmpz.bit_length, entries))
        if self._bits > limits.BITS:
            check_digits([denominator, *entries])
        self.work += 10 + len(entries) * (256 + self._bits) // 512
        columns = self.ones.ncols()
        return Scaled(fmpz_mat(len(entries) // columns, columns, entries), denominator)


def judged_values(
    expression: Expression, family: Family, instances: Sequence[Instance]
) -> list[fmpq]:
    """For each graph, the value on the family's judged class."""
    algebra = OnInstances(family, instances)
    return algebra.judged(algebra.value(expression))


def place_starts(activation: Piecewise, denominator: int | fmpz) -> list[fmpz]:
    """The least numerator of each place but the first.

    Place 2i is the open interval before breakpoint i, and place 2i + 1 the breakpoint itself.
    """
    points = (point * denominator for point in activation.breakpoints)
    return [start for point in points for start in (point.ceil(), point.floor() + 1)]


def rule_at(activation: Piecewise, place: int) -> fmpq_poly:
    number, at_breakpoint = divmod(place, 2)
    return fmpq_poly([activation.values[number]]) if at_breakpoint else activation.pieces[number]


def _activated(
    activation: Piecewise, numerators: Sequence[fmpz], denominator: fmpz
) -> tuple[list[fmpz], fmpz]:
    """σ(x / denominator) for each x, again over one denominator."""
    starts = place_starts(activation, denominator)
    placed = [(bisect_right(starts, x), x) for x in numerators]
    rules: dict[int, fmpq_poly] = {}
    for place in {place for place, _ in placed}:
        rule = rule_at(activation, place)
        if rule.degree() > 1:
            lengths = (x.bit_length() for at, x in placed if at == place)
            check_power(max(denominator.bit_length(), *lengths), rule.degree())
        rules[place] = rule(fmpq_poly([0, 1]) / denominator)
    common = common_multiple(rule.denom() for rule in rules.values())
    whole = {place: (rule * common).numer() for place, rule in rules.items()}
    return [whole[place](x) for place, x in placed], common
