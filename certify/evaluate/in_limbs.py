"""A shortcut for exact values on a large graph. It equals the plain rules, and is tested so.

The plain rules make an object for each unit and class. Here a step's values are one table of
integers over one denominator, with a row for each colour of the round that they depend on.
"""

from collections.abc import Sequence
from math import lcm
from typing import NamedTuple

import numpy as np
from flint import fmpq, fmpq_poly, fmpz

from certify.algebra.matrix import Matrix
from certify.algebra.numbers import common_multiple
from certify.evaluate import limbs
from certify.evaluate.limbs import Limbs
from certify.graphs.refinement import Refinement
from certify.graphs.simple import Graph, Integers
from certify.language.activations import Piecewise
from certify.language.expression import Layer, Step
from certify.language.walk import Algebra
from certify.support import limits

_UNITS_AT_A_TIME = 32


class Values(NamedTuple):
    """A row for each colour of that round, and a column for each unit."""

    numerators: Limbs
    denominator: int
    round: int


class InLimbs(Algebra[Values]):
    """`parts` has the graph that each node lies in, which its colours must tell too."""

    def __init__(self, graph: Graph, refinement: Refinement, parts: Integers) -> None:
        self.graph, self.refinement, self.parts = graph, refinement, parts[refinement.examples]

    def _reserve(self, round: int, units: int, length: int) -> None:
        """Refuse a table of so many limbs if it would not fit, before it is computed."""
        size = 8 * len(self.refinement.rounds[round].sizes) * units * length
        limits.within(size, limits.NODE_VALUE_BYTES, "bytes in one step's values on a graph")

    def _scaled(self, x: Values, factor: int, round: int) -> Limbs:
        """Its numerators times the factor, on the colours of a round that is no earlier."""
        length = len(x.numerators) + factor.bit_length() // limbs.BITS
        self._reserve(round, x.numerators[0].shape[1], length)
        table = x.numerators if factor == 1 else limbs.product(x.numerators, limbs.split([factor]))
        ancestors = slice(None) if x.round == round else self.refinement.ancestors(x.round, round)
        return [limb[ancestors] for limb in table]

    def constant(self, units: Sequence[fmpq]) -> Values:
        denominator = common_multiple(c.q for c in units)
        rows = [[int((c * denominator).p) for c in units]] * len(self.parts)
        return Values(limbs.split(rows), int(denominator), 0)

    def feature(self, index: int) -> Values:
        column = self.graph.features[index][self.refinement.examples, np.newaxis]
        return Values([column.astype(float)], 1, 0)

    def linear(self, terms: Sequence[tuple[fmpq, Values]]) -> Values:
        denominator = common_multiple((c / x.denominator).q for c, x in terms)
        round = max(x.round for _, x in terms)
        parts = [self._scaled(x, int((c * denominator / x.denominator).p), round) for c, x in terms]
        return Values(limbs.added(parts), int(denominator), round)

    def aggregate(self, value: Values) -> Values:
        number = self.refinement.after(value.round)
        self._reserve(number, value.numerators[0].shape[1], len(value.numerators))
        round = self.refinement.rounds[number]
        owners = np.repeat(np.arange(len(round.sizes)), np.diff(round.starts))
        sums = _sums(value.numerators, len(round.sizes), owners, round.neighbours, round.counts)
        return Values(sums, value.denominator, number)

    def total(self, value: Values) -> Values:
        sizes = self.refinement.rounds[value.round].sizes
        owners = self.parts[self.refinement.ancestors(0, value.round)]
        sums = _sums(value.numerators, owners.max() + 1, owners, np.arange(len(sizes)), sizes)
        return Values([limb[self.parts] for limb in sums], value.denominator, 0)

    def activate(self, activation: Piecewise, value: Values) -> Values:
        x = value.numerators
        starts = list(map(int, _place_starts(activation, value.denominator)))
        places = _places(x, starts)
        used = np.flatnonzero(np.bincount(places.ravel())).tolist()
        argument = fmpq_poly([0, 1]) / value.denominator
        degree = max(0, *(_rule_at(activation, place).degree() for place in used))
        longest = max(len(x), value.denominator.bit_length() // limbs.BITS)
        if degree > 1 and longest * degree * limbs.BITS > limits.BITS:
            raise limbs.TooLong
        rules = {place: _rule_at(activation, place)(argument) for place in used}
        denominator = common_multiple(rule.denom() for rule in rules.values())
        result: Limbs = []
        for power in reversed(range(degree + 1)):  # Horner's scheme.
            by_place = [0] * (len(starts) + 1)
            for place, rule in rules.items():
                by_place[place] = int((rule[power] * denominator).p)
            coefficients = limbs.split(by_place)
            self._reserve(value.round, places.shape[1], len(coefficients) + len(x) * degree)
            result = limbs.product(result, x) if result else []
            if any(by_place) or not result:
                result = limbs.added([[limb[places] for limb in coefficients], result])
        return Values(result, int(denominator), value.round)

    def join(self, values: Sequence[Values]) -> Values:
        if len(values) == 1:
            return values[0]
        denominator, round = lcm(*(x.denominator for x in values)), max(x.round for x in values)
        tables = [self._scaled(x, denominator // x.denominator, round) for x in values]
        length = max(map(len, tables))
        self._reserve(round, sum(table[0].shape[1] for table in tables), length)
        padded = (table + [np.zeros_like(table[0])] * (length - len(table)) for table in tables)
        return Values(list(map(np.hstack, zip(*padded, strict=True))), denominator, round)

    def multiply(self, matrix: Matrix, value: Values) -> Values:
        denominator = common_multiple(matrix.denominators)
        rows = zip(matrix.numerators.tolist(), matrix.denominators, strict=True)
        weights = limbs.split([[int(w * (denominator // d)) for w in row] for row, d in rows])
        self._reserve(value.round, len(weights[0]), len(value.numerators) + len(weights))
        product = limbs.product(value.numerators, [limb.T for limb in weights], np.matmul)
        return Values(product, int(denominator) * value.denominator, value.round)

    def step(self, step: Step, operands: Sequence[Values]) -> Values:
        """A wide layer goes a few units at a time, so that the tables on the way stay small."""
        if not isinstance(step, Layer) or len(step.bias) <= _UNITS_AT_A_TIME:
            return super().step(step, operands)
        x, units, parts = self.join(operands), range(len(step.bias)), []
        for start in units[::_UNITS_AT_A_TIME]:
            parts.append(super().step(step.select(units[start : start + _UNITS_AT_A_TIME]), [x]))
        return self.join(parts)

    def guard(self, value: Values) -> Values:
        """The plain rules cancel common factors, and so they alone say what is past the limit."""
        bits = max(len(value.numerators) * limbs.BITS, value.denominator.bit_length())
        if bits > limits.BITS:
            raise limbs.TooLong
        return value


def _sums(table: Limbs, size: int, owners: Integers, rows: Integers, counts: Integers) -> Limbs:
    """For each owner, the sum of its rows of the table, each taken so many times."""
    if table[0].shape[1] == 1 and len(table) < 10:  # Too little work to load SciPy for.
        columns = (np.bincount(owners, limb[rows, 0] * counts, size) for limb in table)
        return limbs.carried(column[:, np.newaxis] for column in columns)
    from scipy.sparse import csr_array

    gather = csr_array((counts.astype(float), (owners, rows)), (size, len(table[0])))
    return limbs.carried(gather @ limb for limb in table)


def _places(x: Limbs, starts: list[int]) -> Integers:
    """For each entry, how many of the rising starts it has reached, by bisection."""
    places = np.zeros(x[0].shape, np.intp)
    bounds = limbs.split([0, *starts])
    for bit in reversed(range(len(starts).bit_length())):
        trial = np.minimum(places + 2**bit, len(starts))
        places = np.where(limbs.at_least(x, [limb[trial] for limb in bounds]), trial, places)
    return places


def _place_starts(activation: Piecewise, denominator: int) -> list[fmpz]:
    """The least numerator of each place but the first.

    Place 2i is the open interval before breakpoint i, and place 2i + 1 the breakpoint itself.
    """
    points = (point * denominator for point in activation.breakpoints)
    return [start for point in points for start in (point.ceil(), point.floor() + 1)]


def _rule_at(activation: Piecewise, place: int) -> fmpq_poly:
    number, at_breakpoint = divmod(place, 2)
    return fmpq_poly([activation.values[number]]) if at_breakpoint else activation.pieces[number]
