"""A shortcut for exact values on a large graph. It equals the plain rules, and is tested so.

The plain rules make an object for each unit and class. Here a step's values are one table of
integers over one denominator, with a row for each colour of the round that they depend on.

A table is a list of *limbs*: arrays of its entries' digits in base 2²⁰, the least significant
first. A digit is at most 2¹⁹ in size, and of either sign. Digits are held as doubles, for the sake
of BLAS. Every integer below 2⁵³ is a double, and no sum here passes that, so nothing is rounded.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import reduce
from itertools import chain, repeat, zip_longest
from math import lcm
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq, fmpq_poly, fmpz
from numpy.typing import NDArray

from certify.algebra.matrix import Matrix
from certify.algebra.numbers import common_multiple
from certify.graphs.refinement import Refinement
from certify.graphs.simple import Graph, Integers
from certify.language.activations import Piecewise
from certify.language.expression import Layer, Step
from certify.language.walk import Algebra
from certify.support import limits

Limb = NDArray[np.float64]
Limbs = list[Limb]

BITS = 20
_BASE = 2**BITS
_MOST_TERMS = 2**14
"""A sum of so many products of two digits is at most 2⁵², which leaves room for a carry."""
_MOST_PAIRS = 2**12
"""With more pairs of limbs in a product, FLINT's long multiplication is quicker."""


class TooLong(Exception):
    """The numbers do not suit limbs."""


def split(integers: Any) -> Limbs:
    """From an array of Python integers, or from nested lists of them."""
    table = np.array(integers, object)
    count = int(abs(table).max()).bit_length() // BITS + 1
    lower = ((table >> (BITS * k)) % _BASE for k in range(count - 1))
    return carried(part.astype(float) for part in chain(lower, [table >> (BITS * (count - 1))]))


def joined(limbs: Limbs) -> NDArray[np.object_]:
    """As an array of Python integers."""
    integers = limbs[-1].astype(np.int64).astype(object)
    for limb in reversed(limbs[:-1]):
        integers = (integers << BITS) + limb.astype(np.int64).astype(object)
    return integers


def carried(parts: Iterable[NDArray[Any]]) -> Limbs:
    """The table Σ parts[k]·2²⁰ᵏ, without leading zeros. The first part has its whole shape."""
    limbs: Limbs = []
    carry = np.zeros(())
    for part in chain(parts, repeat(None)):
        if part is None and not carry.any():
            break
        digits = carry if part is None else part + carry
        carry = np.rint(digits / _BASE)
        digits -= carry * _BASE
        limbs.append(digits)
    while len(limbs) > 1 and not limbs[-1].any():
        limbs.pop()
    return limbs


def added(tables: Iterable[Limbs]) -> Limbs:
    return carried(reduce(np.add, limbs) for limbs in zip_longest(*tables, fillvalue=np.zeros(())))


def product(a: Limbs, b: Limbs, times: Callable[[Limb, Limb], Limb] = np.multiply) -> Limbs:
    """Entry by entry, or with `np.matmul` as matrices."""
    terms = min(len(a), len(b)) * (len(b[0]) if times is np.matmul else 1)
    if terms > _MOST_TERMS or (len(a) * len(b) > _MOST_PAIRS and min(len(a), len(b)) > 8):
        raise TooLong

    def parts() -> Iterator[Limb]:
        for place in range(len(a) + len(b) - 1):
            first, *others = range(max(place - len(b) + 1, 0), min(place + 1, len(a)))
            part = times(a[first], b[place - first])
            for k in others:
                part += times(a[k], b[place - k])
            yield part

    return carried(parts())


def at_least(x: Limbs, bounds: Limbs) -> NDArray[np.bool_]:
    """The highest digit in which two numbers differ by more than the rest can make up decides."""
    difference = 0.0
    for digit, bound in reversed(list(zip_longest(x, bounds, fillvalue=0.0))):
        difference = np.clip(difference, -2, 2) * _BASE + (digit - bound)
    return np.asarray(difference >= 0)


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
        length = len(x.numerators) + factor.bit_length() // BITS
        self._reserve(round, x.numerators[0].shape[1], length)
        table = x.numerators if factor == 1 else product(x.numerators, split([factor]))
        ancestors = slice(None) if x.round == round else self.refinement.ancestors(x.round, round)
        return [limb[ancestors] for limb in table]

    def constant(self, units: Sequence[fmpq]) -> Values:
        denominator = common_multiple(c.q for c in units)
        rows = [[int((c * denominator).p) for c in units]] * len(self.parts)
        return Values(split(rows), int(denominator), 0)

    def feature(self, index: int) -> Values:
        column = self.graph.features[index][self.refinement.examples, np.newaxis]
        return Values([column.astype(float)], 1, 0)

    def linear(self, terms: Sequence[tuple[fmpq, Values]]) -> Values:
        denominator = common_multiple((c / x.denominator).q for c, x in terms)
        round = max(x.round for _, x in terms)
        parts = [self._scaled(x, int((c * denominator / x.denominator).p), round) for c, x in terms]
        return Values(added(parts), int(denominator), round)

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
        longest = max(len(x), value.denominator.bit_length() // BITS)
        if degree > 1 and longest * degree * BITS > limits.BITS:
            raise TooLong
        rules = {place: _rule_at(activation, place)(argument) for place in used}
        denominator = common_multiple(rule.denom() for rule in rules.values())
        result: Limbs = []
        for power in reversed(range(degree + 1)):  # Horner's scheme.
            by_place = [0] * (len(starts) + 1)
            for place, rule in rules.items():
                by_place[place] = int((rule[power] * denominator).p)
            coefficients = split(by_place)
            self._reserve(value.round, places.shape[1], len(coefficients) + len(x) * degree)
            result = product(result, x) if result else []
            if any(by_place) or not result:
                result = added([[limb[places] for limb in coefficients], result])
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
        weights = split([[int(w * (denominator // d)) for w in row] for row, d in rows])
        self._reserve(value.round, len(weights[0]), len(value.numerators) + len(weights))
        table = product(value.numerators, [limb.T for limb in weights], np.matmul)
        return Values(table, int(denominator) * value.denominator, value.round)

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
        bits = max(len(value.numerators) * BITS, value.denominator.bit_length())
        if bits > limits.BITS:
            raise TooLong
        return value


def _sums(table: Limbs, size: int, owners: Integers, rows: Integers, counts: Integers) -> Limbs:
    """For each owner, the sum of its rows of the table, each taken so many times."""
    if table[0].shape[1] == 1 and len(table) < 10:  # Too little work to load SciPy for.
        columns = (np.bincount(owners, limb[rows, 0] * counts, size) for limb in table)
        return carried(column[:, np.newaxis] for column in columns)
    from scipy.sparse import csr_array

    gather = csr_array((counts.astype(float), (owners, rows)), (size, len(table[0])))
    return carried(gather @ limb for limb in table)


def _places(x: Limbs, starts: list[int]) -> Integers:
    """For each entry, how many of the rising starts it has reached, by bisection."""
    places = np.zeros(x[0].shape, np.intp)
    bounds = split([0, *starts])
    for bit in reversed(range(len(starts).bit_length())):
        trial = np.minimum(places + 2**bit, len(starts))
        places = np.where(at_least(x, [limb[trial] for limb in bounds]), trial, places)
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
