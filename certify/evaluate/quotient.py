"""Exact values on the classes of a family (Lemma 5.1).

On one graph G_N(θ) they are numbers. At one θ they are polynomials in N, right from some N0 on.
"""

from abc import abstractmethod
from collections.abc import Callable, Sequence

from flint import fmpq, fmpq_mat, fmpq_poly, fmpz

from certify.algebra.matrix import Matrix
from certify.algebra.numbers import check_size
from certify.families.family import Family, Instance, Theta, scale
from certify.language.activations import Piecewise, X
from certify.language.expression import Expression
from certify.language.walk import Algebra
from certify.support import limits

Units = list[list[fmpq_poly]]
"""For each unit, one polynomial in N for each class."""
_ZERO = fmpq_poly([])


class Exact(Algebra[fmpq_mat]):
    """Rationals with a row for each unit and a column for each node, or class of nodes."""

    def __init__(self, columns: int, feature: Callable[[int], Sequence[int]]) -> None:
        """`feature(i)` has the value of Pᵢ in each column."""
        self.columns, self._feature = columns, feature

    @abstractmethod
    def aggregate(self, value: fmpq_mat) -> fmpq_mat: ...

    def constant(self, units: Sequence[fmpq]) -> fmpq_mat:
        return fmpq_mat([[c] * self.columns for c in units])

    def feature(self, index: int) -> fmpq_mat:
        return fmpq_mat([list(self._feature(index))])

    def linear(self, terms: Sequence[tuple[fmpq, fmpq_mat]]) -> fmpq_mat:
        (factor, first), *rest = terms
        return sum((value * c for c, value in rest), first * factor)

    def activate(self, activation: Piecewise, value: fmpq_mat) -> fmpq_mat:
        return fmpq_mat(value.nrows(), value.ncols(), list(map(activation, value.entries())))

    def join(self, values: Sequence[fmpq_mat]) -> fmpq_mat:
        return values[0] if len(values) == 1 else fmpq_mat([r for v in values for r in v.tolist()])

    def multiply(self, matrix: Matrix, value: fmpq_mat) -> fmpq_mat:
        return fmpq_mat(matrix.times(value))

    def guard(self, value: fmpq_mat) -> fmpq_mat:
        check_size(value.entries())
        return value


class OnQuotient(Exact):
    def __init__(self, family: Family, instance: Instance) -> None:
        super().__init__(len(family.classes), family.feature)
        # A unit's values are a row, so both sums act by the transposes of their matrices.
        self.neighbours = fmpq_mat(family.neighbours(instance)).transpose()
        self.everyone = fmpq_mat([family.sizes(instance)] * len(family.classes)).transpose()

    def aggregate(self, value: fmpq_mat) -> fmpq_mat:
        return value * self.neighbours

    def total(self, value: fmpq_mat) -> fmpq_mat:
        return value * self.everyone


def class_values(expression: Expression, family: Family, instance: Instance) -> list[fmpq]:
    """The value on each of the family's classes."""
    return OnQuotient(family, instance).value(expression).entries()


def past_roots(poly: fmpq_poly, start: fmpz) -> fmpz:
    """An integer ≥ start from which on a nonzero polynomial has the sign of its leading term."""
    if poly.degree() == 1:
        return max(start, (-poly[0] / poly[1]).floor() + 1)
    rising = (poly * poly.leading_coefficient()).numer()

    def clear(n: fmpz) -> bool:
        """If so, then every term of p(n + t) is ≥ 0 for t ≥ 0, and the first is positive."""
        shifted = fmpq_poly(rising)(X + n).numer().coeffs()
        return bool(shifted[0] > 0) and all(c >= 0 for c in shifted)

    if clear(start):
        return start
    low, high = start, start * 2
    while not clear(high):
        low, high = high, high * high
    # Only `high`, which is always clear, is returned; the search just keeps it small.
    while high - low > (low >> 40) + 1:
        middle = (low * high).isqrt() if high > 4 * low else (low + high) // 2
        low, high = (low, middle) if clear(middle) else (middle, high)
    return high


def _dot(counts: list[fmpq_poly], unit: list[fmpq_poly]) -> fmpq_poly:
    return sum(map(fmpq_poly.__mul__, counts, unit), _ZERO)


class Eventual(Algebra[Units]):
    """Lemma 8.1 at a single θ.

    After a walk, every value found is right for all admissible N ≥ `threshold`.
    """

    def __init__(self, family: Family, theta: Theta) -> None:
        self.family, self.classes = family, range(len(family.classes))
        self.neighbours = family.neighbours(scale(X, *theta))
        self.sizes = family.sizes(scale(X, *theta))
        self.threshold = fmpz(1)

    def constant(self, units: Sequence[fmpq]) -> Units:
        return [[fmpq_poly([c])] * len(self.classes) for c in units]

    def feature(self, index: int) -> Units:
        return [[fmpq_poly([p]) for p in self.family.feature(index)]]

    def linear(self, terms: Sequence[tuple[fmpq, Units]]) -> Units:
        units = range(len(terms[0][1]))
        return [[sum((v[i][x] * c for c, v in terms), _ZERO) for x in self.classes] for i in units]

    def aggregate(self, value: Units) -> Units:
        return [[_dot(row, unit) for row in self.neighbours] for unit in value]

    def total(self, value: Units) -> Units:
        return [[_dot(self.sizes, unit)] * len(self.classes) for unit in value]

    def activate(self, activation: Piecewise, value: Units) -> Units:
        return [[self._saturate(activation, q) for q in unit] for unit in value]

    def _saturate(self, activation: Piecewise, q: fmpq_poly) -> fmpq_poly:
        if q.degree() < 1:
            return fmpq_poly([activation(q[0])])
        sign = 1 if q.leading_coefficient() > 0 else -1
        if activation.breakpoints:
            outermost = activation.breakpoints[-1 if sign > 0 else 0]
            self.threshold = past_roots(q - outermost, self.threshold)
        return activation.tail(sign)(q)

    def join(self, values: Sequence[Units]) -> Units:
        return [unit for value in values for unit in value]

    def multiply(self, matrix: Matrix, value: Units) -> Units:
        size = max(1, *(len(q) for unit in value for q in unit))
        columns = fmpq_mat([[q[k] for q in unit for k in range(size)] for unit in value])
        return [
            [fmpq_poly(row[x * size : (x + 1) * size]) for x in self.classes]
            for row in matrix.times(columns)
        ]

    def guard(self, value: Units) -> Units:
        for unit in value:
            for q in unit:
                limits.within(q.degree(), limits.DEGREE, "for the degree in N")
                check_size(q.coeffs())
        return value
