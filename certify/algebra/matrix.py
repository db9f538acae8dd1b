"""The exact weight matrices of a layer."""

import copyreg
from collections.abc import Iterable, Sequence
from typing import Final

from flint import fmpq, fmpq_mat, fmpz, fmpz_mat

from certify.algebra.numbers import common_multiple

copyreg.pickle(fmpz_mat, lambda m: (fmpz_mat, (m.tolist(),)))  # FLINT has no rule of its own.


class Matrix:
    """Integers with one denominator to a row, so that products run in FLINT's integer code."""

    def __init__(self, numerators: fmpz_mat, denominators: tuple[fmpz, ...]) -> None:
        self.numerators: Final = numerators
        self.denominators: Final = denominators

    @classmethod
    def from_ratios(cls, rows: Iterable[Iterable[tuple[int, int]]]) -> "Matrix":
        """From equally long rows of (numerator, denominator) pairs in lowest terms."""
        scaled, denominators = [], []
        for row in map(list, rows):
            common = int(common_multiple({bottom for _, bottom in row}))
            scaled.append([top * (common // bottom) for top, bottom in row])
            denominators.append(fmpz(common))
        return cls(fmpz_mat(scaled), tuple(denominators))

    @classmethod
    def from_rows(cls, rows: Iterable[Iterable[fmpq]]) -> "Matrix":
        return cls.from_ratios([(int(x.p), int(x.q)) for x in row] for row in rows)

    def rows(self) -> list[list[fmpq]]:
        return _divided(self.numerators, self.denominators)

    def select(self, rows: Sequence[int]) -> "Matrix":
        columns = range(self.numerators.ncols())
        integers = fmpz_mat([[self.numerators[i, j] for j in columns] for i in rows])
        return Matrix(integers, tuple(self.denominators[i] for i in rows))

    def times(self, columns: fmpq_mat) -> list[list[fmpq]]:
        """The rows of the product."""
        integers, common = columns.numer_denom()
        return _divided(self.numerators * integers, [d * common for d in self.denominators])


def _divided(integers: fmpz_mat, denominators: Sequence[fmpz]) -> list[list[fmpq]]:
    rows = zip(integers.tolist(), denominators, strict=True)
    return [[fmpq(x, denominator) for x in row] for row, denominator in rows]
