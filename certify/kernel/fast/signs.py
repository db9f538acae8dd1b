"""The signs of a top's entries, as `CellSigns.leading` would give them one by one.

That method takes a sign from `bounds.plain_sign` if it can, and else from the cell. Here the same
bounds are computed on rows of integers, for all units at once.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from math import lcm
from typing import TYPE_CHECKING

from msgspec import Struct

from ..core.budget import spend
from ..core.family import HIGH, LOW, RING, N, Poly
from ..induction.by_cell import ByCell, Units, everywhere, on_each_cell
from .tables import Monomial, Row, Term, collected, merged, pay_for_row

if TYPE_CHECKING:
    from ..locality.signs import CellSigns

Coefficients = dict[Monomial, Row]
"""One polynomial for each unit, in one case."""
SomeSigns = Sequence[int | None]
"""For each unit its sign, or None if that is still to be found."""


def signs_of(terms: Sequence[Term], units: int, bits: int, signs: "CellSigns") -> ByCell[Row]:
    """On each cell, the sign of each unit's sum of terms. It is 0 for the zero polynomial alone."""
    if not terms:
        return everywhere((0,) * units)
    sums = collected(terms, bits)
    cases = on_each_cell(lambda *rows: dict(zip(sums, rows, strict=True)), *sums.values())
    bits += 4 * max(map(sum, sums))
    spend(16 * len(sums), bits)
    plain = on_each_cell(partial(_plain_signs, bits), cases)
    signs.plain.append(_TakenAsPositive(cases, plain, bits))

    # What is not plain must be known on the cell.
    def arguments(case: Coefficients, found: SomeSigns) -> Units:
        """For each sign that is missing, a polynomial with that leading coefficient."""
        missing = [unit for unit, sign in enumerate(found) if sign is None]
        spend(4 * len(missing) * len(case), bits)
        return [N * RING.from_dict({m: case[m][unit] for m in case}) for unit in missing]

    known = signs.leading(on_each_cell(arguments, cases, plain))
    return merged(on_each_cell(_filled, plain, known))


def _filled(found: SomeSigns, missing: Sequence[int]) -> Row:
    """With the missing signs in the places of the Nones, in order."""
    pay_for_row(found)
    remaining = iter(missing)
    return tuple([next(remaining) if sign is None else sign for sign in found])


def _plain_signs(bits: int, case: Coefficients) -> SomeSigns:
    """As `bounds.plain_sign`, up to one positive factor. Both bounds are 0 for zero alone."""
    least = greatest = [0] * len(next(iter(case.values())))
    for row, (low, high) in zip(case.values(), _at_corners(tuple(case)), strict=True):
        pay_for_row(row, bits)
        least = [s + c * (low if c > 0 else high) for s, c in zip(least, row, strict=True)]
        greatest = [s + c * (high if c > 0 else low) for s, c in zip(greatest, row, strict=True)]
    bounds = zip(least, greatest, strict=True)
    return [None if low < 0 < high else (high > 0) - (low < 0) for low, high in bounds]


@lru_cache(maxsize=64)
def _at_corners(monomials: tuple[Monomial, ...]) -> list[tuple[int, int]]:
    """Their values at LOW and at HIGH, times a common denominator."""
    powers = [RING.from_dict({monomial: 1}) for monomial in monomials]
    ends = [(power(*LOW), power(*HIGH)) for power in powers]
    common = lcm(*(int(end.q) for pair in ends for end in pair))
    return [(int((low * common).p), int((high * common).p)) for low, high in ends]


class _TakenAsPositive(Struct, frozen=True):
    """Each sum of terms times the sign that was taken for it. They are formed only for z3."""

    cases: ByCell[Coefficients]
    taken: ByCell[SomeSigns]
    bits: int

    def __iter__(self) -> Iterator[Poly]:
        pairs = on_each_cell(lambda *pair: pair, self.cases, self.taken)
        seen = set()
        for case, taken in pairs.values.values():
            pay_for_row(taken, self.bits)
            for claim in zip(taken, *case.values(), strict=True):
                if claim[0] and claim not in seen:
                    seen.add(claim)
                    sign, *coefficients = claim
                    spend(32 * len(case), self.bits)
                    yield sign * RING.from_dict(dict(zip(case, coefficients, strict=True)))
