"""Exact values on many graphs of the family at once, as products of integer matrices."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import cycle
from typing import NamedTuple

from flint import fmpq, fmpq_mat, fmpq_poly, fmpz, fmpz_mat

from certify.algebra.matrix import Matrix
from certify.algebra.numbers import check_digits, check_power
from certify.families.paper import FEATURE, Theta
from certify.language.activations import Activation
from certify.language.expression import Step
from certify.language.walk import Algebra
from certify.support import limits


class Graph(NamedTuple):
    """G_N(θ) by its integers: a_i = N·u_i, and t = 2Nα as in equation (3)."""

    n: fmpz
    a1: fmpz
    a2: fmpz
    t: fmpz

    @property
    def theta(self) -> Theta:
        return Theta(fmpq(self.a1, self.n), fmpq(self.a2, self.n), fmpq(self.t, 2 * self.n))


class Scaled(NamedTuple):
    """A row for each unit and five columns for each graph, over one positive denominator."""

    numerators: fmpz_mat
    denominator: fmpz


class OnGraphs(Algebra[Scaled]):
    """`work` estimates the microseconds spent from sizes alone, so that it repeats exactly."""

    def __init__(self, graphs: Sequence[Graph]) -> None:
        self.graphs = graphs
        self.ones = fmpz_mat([[1] * 5 * len(graphs)])
        self.work = self._bits = self._held = 0

    def constant(self, units: Sequence[fmpq]) -> Scaled:
        column, common = fmpq_mat(len(units), 1, list(units)).numer_denom()
        return Scaled(column * self.ones, common)

    def feature(self) -> Scaled:
        return Scaled(fmpz_mat([list(FEATURE) * len(self.graphs)]), fmpz(1))

    def linear(self, terms: Sequence[tuple[fmpq, Scaled]]) -> Scaled:
        factors = [c / value.denominator for c, value in terms]
        common = _lcm(c.q for c in factors)
        parts = (v.numerators * (c * common).p for c, (_, v) in zip(factors, terms, strict=True))
        self.work += len(terms) * (4 + len(self.graphs) * (256 + self._bits) // 2048)
        return Scaled(sum(parts, next(parts)), common)

    def aggregate(self, value: Scaled) -> Scaled:
        entries: list[fmpz] = []
        for (n, a1, a2, t), o, plus1, minus1, plus2, minus2 in self._by_graph(value):
            sum1, sum2 = plus1 + minus1, plus2 + minus2
            even1, odd1 = o + n * sum1, a1 * (plus1 - minus1)
            even2, odd2 = o + n * sum2, a2 * (plus2 - minus2)
            entries += (t * o + sum1 + sum2, even1 + odd1, even1 - odd1, even2 + odd2, even2 - odd2)
        return self._scaled(entries, value.denominator)

    def total(self, value: Scaled) -> Scaled:
        sums = (2 * graph.n * sum(classes) for graph, *classes in self._by_graph(value))
        return self._scaled([s for s in sums for _ in range(5)], value.denominator)

    def activate(self, activation: Activation, value: Scaled) -> Scaled:
        entries, denominator = value.numerators.entries(), value.denominator
        scaled = (point * denominator for point in activation.breakpoints)
        cuts = [cut for point in scaled for cut in (point.ceil(), point.floor() + 1)]
        # An even place is a piece, and an odd one is a breakpoint.
        places = [bisect_right(cuts, x) for x in entries]
        rules = {}
        for place in set(places):
            piece = activation.pieces[place // 2]
            if piece.degree() > 1:
                inside = (x for x, at in zip(entries, places, strict=True) if at == place)
                check_power(max(map(fmpz.bit_length, (denominator, *inside))), piece.degree())
            rule = fmpq_poly([activation.values[place // 2]]) if place % 2 else piece
            rules[place] = rule(fmpq_poly([0, 1]) / denominator)
        common = _lcm(rule.denom() for rule in rules.values())
        whole = {place: (rule * common).numer() for place, rule in rules.items()}
        self.work += 2 * len(cuts)
        return self._scaled([whole[at](x) for x, at in zip(entries, places, strict=True)], common)

    def join(self, values: Sequence[Scaled]) -> Scaled:
        if len(values) == 1:
            return values[0]
        common = _lcm(value.denominator for value in values)
        parts = (numerators * (common // d) for numerators, d in values)
        return self._scaled([x for part in parts for x in part.entries()], common)

    def multiply(self, matrix: Matrix, value: Scaled) -> Scaled:
        common = _lcm(matrix.denominators)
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
        self._held += 5 * numerators.nrows() * self._bits
        limits.within(self._held, 4 * limits.VALUE_BITS, "bits in all values on a graph")
        return value

    def _by_graph(self, value: Scaled) -> Iterable[tuple[Graph, fmpz, fmpz, fmpz, fmpz, fmpz]]:
        x = iter(value.numerators.entries())
        return zip(cycle(self.graphs), x, x, x, x, x, strict=False)

    def _scaled(self, entries: list[fmpz], denominator: fmpz) -> Scaled:
        self._bits = max(denominator.bit_length(), *map(fmpz.bit_length, entries))
        if self._bits > limits.BITS:
            check_digits([denominator, *entries])
        self.work += 10 + len(entries) * (256 + self._bits) // 512
        columns = self.ones.ncols()
        return Scaled(fmpz_mat(len(entries) // columns, columns, entries), denominator)


def on_o(value: Scaled) -> list[fmpq]:
    """For each graph, the value of a single unit on class O."""
    return [fmpq(x, value.denominator) for x in value.numerators.entries()[::5]]


def _lcm(numbers: Iterable[fmpz]) -> fmpz:
    common = fmpz(1)
    for number in numbers:
        common = common.lcm(number)
        check_digits([common])
    return common
