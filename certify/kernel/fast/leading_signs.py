"""A shortcut: the signs of a top's entries, as `CellSigns.leading` gives them one by one.

Most entries are plain in every case, which the extremes of each term show at once. The others are
bounded case by case, and only those that are not plain become polynomials.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from math import lcm
from operator import add
from typing import NamedTuple, Protocol, TypeVar

from msgspec import Struct

from ..core.budget import spend
from ..core.family import HIGH, LOW
from ..core.ring import RING, N, Poly
from ..induction import rules
from ..induction.by_cell import ByCell, Units, everywhere, merged, on_each_cell
from .leading_terms import Monomial, Row, Term, at_units, coefficient, monomials_in, pay_for_row

T = TypeVar("T")


class RecordingSigns(rules.Signs, Protocol):
    plain: list[Iterable[Poly]]
    """Polynomials that are taken to be positive on all of Θ, by a direct bound."""


def leading_signs(
    terms: Sequence[Term], units: int, bits: int, signs: RecordingSigns
) -> ByCell[Row]:
    """On each cell, the sign of each unit's sum of terms, which is 0 if they cancel."""
    if not terms:
        return everywhere((0,) * units)
    signs.plain.append(PlainCoefficients(terms, units, bits))
    bounds = _Bounds(monomials_in(terms), bits)
    shared = _signs_in_all_cases(terms, units, bounds)
    rest = [unit for unit, sign in enumerate(shared) if not sign]
    if not rest:
        return everywhere(tuple(shared))
    chosen = at_units(terms, rest)
    coefficients = [coefficient(chosen, m, len(rest), bits) for m in bounds.monomials]
    drafts = on_each_cell(partial(_draft, bounds), *coefficients)
    found = signs.leading(on_each_cell(_crossing_arguments, drafts))
    of_the_rest = merged(on_each_cell(_finish, drafts, found))
    return on_each_cell(partial(patched, shared, rest), of_the_rest)


class _Bounds:
    """Termwise bounds on Θ for many polynomials at once, up to one positive factor."""

    def __init__(self, monomials: tuple[Monomial, ...], bits: int) -> None:
        self.monomials = monomials
        self.bits = bits + 4 * max(map(sum, monomials))
        spend(16 * len(monomials), self.bits)
        self._ranges = _ranges(monomials)

    def between(
        self, lowest: Sequence[Sequence[int]], highest: Sequence[Sequence[int]]
    ) -> tuple[list[int], list[int]]:
        """For each monomial, one row is at or below its coefficients, and one at or above."""
        least = greatest = [0] * len(lowest[0])
        for (low, high), below, above in zip(self._ranges, lowest, highest, strict=True):
            pay_for_row(least, self.bits)
            least = [s + c * (low if c > 0 else high) for s, c in zip(least, below, strict=True)]
            greatest = [
                s + c * (high if c > 0 else low) for s, c in zip(greatest, above, strict=True)
            ]
        return least, greatest


@lru_cache(maxsize=64)
def _ranges(monomials: tuple[Monomial, ...]) -> list[tuple[int, int]]:
    """The monomials' values at the two corners of Θ, over one denominator."""
    powers = [RING.from_dict({monomial: 1}) for monomial in monomials]
    ends = [(power(*LOW), power(*HIGH)) for power in powers]
    common = lcm(*(int(end.q) for pair in ends for end in pair))
    return [(int((low * common).p), int((high * common).p)) for low, high in ends]


def _signs_in_all_cases(terms: Sequence[Term], units: int, bounds: _Bounds) -> list[int]:
    """A unit's sign, if in every case its termwise bounds are on that side of 0; otherwise 0."""
    lowest = {monomial: [0] * units for monomial in bounds.monomials}
    highest = dict(lowest)
    for monomial, rows in terms:
        spend((len(rows.values) + 4) * units // 3, bounds.bits)
        by_unit = list(zip(*rows.values.values(), strict=True))
        lowest[monomial] = list(map(add, lowest[monomial], map(min, by_unit)))
        highest[monomial] = list(map(add, highest[monomial], map(max, by_unit)))
    least, greatest = bounds.between(list(lowest.values()), list(highest.values()))
    return [(low > 0) - (high < 0) for low, high in zip(least, greatest, strict=True)]


class _Draft(NamedTuple):
    """`signs` are right but for the `crossing` units, whose coefficients are not plain."""

    signs: list[int]
    crossing: list[int]
    arguments: Units
    """For each crossing unit, a polynomial with its leading coefficient."""


def _draft(bounds: _Bounds, *rows: Row) -> _Draft:
    """Of one case, with a row of coefficients for each monomial."""
    least, greatest = bounds.between(rows, rows)
    # Both bounds are 0 for the zero polynomial alone.
    signs = [(low >= 0) - (high <= 0) for low, high in zip(least, greatest, strict=True)]
    crossing = [unit for unit, sign in enumerate(signs) if not sign and least[unit]]
    spend(4 * len(crossing) * len(rows), bounds.bits)
    return _Draft(signs, crossing, [N * _polynomial(bounds, rows, unit) for unit in crossing])


def _polynomial(bounds: _Bounds, rows: Sequence[Row], unit: int) -> Poly:
    return RING.from_dict({m: row[unit] for m, row in zip(bounds.monomials, rows, strict=True)})


def _crossing_arguments(draft: _Draft) -> Units:
    return draft.arguments


def _finish(draft: _Draft, found: Sequence[int]) -> Row:
    return patched(draft.signs, draft.crossing, found)


def patched(row: Sequence[T], units: Sequence[int], patches: Sequence[T]) -> tuple[T, ...]:
    pay_for_row(row, 0)
    result = list(row)
    for unit, patch in zip(units, patches, strict=True):
        result[unit] = patch
    return tuple(result)


class PlainCoefficients(Struct, frozen=True):
    """Those of some terms' sums that are plain. They become polynomials only if z3 is asked."""

    terms: Sequence[Term]
    units: int
    bits: int

    def __iter__(self) -> Iterator[Poly]:
        bounds = _Bounds(monomials_in(self.terms), self.bits)
        sums = [coefficient(self.terms, m, self.units, self.bits) for m in bounds.monomials]
        for rows in on_each_cell(lambda *rows: rows, *sums).values.values():
            for unit, (low, high) in enumerate(zip(*bounds.between(rows, rows), strict=True)):
                if (low >= 0) != (high <= 0):
                    spend(32 * len(rows), self.bits)
                    yield _polynomial(bounds, rows, unit) * (1 if low >= 0 else -1)
