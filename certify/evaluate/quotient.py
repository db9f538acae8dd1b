"""Exact values on one graph G_N(θ), computed on its classes (Lemma 5.1)."""

from abc import abstractmethod
from collections.abc import Callable, Sequence

from flint import fmpq, fmpq_mat

from certify.algebra.matrix import Matrix
from certify.algebra.numbers import check_size
from certify.families.family import Family
from certify.families.theta import Instance
from certify.language.activations import Piecewise
from certify.language.expression import Expression
from certify.language.walk import Algebra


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
