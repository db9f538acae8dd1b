"""The signs of a top's entries, as `CellSigns.leading` would give them one by one.

That method takes a sign from `bounds.plain_sign` if it can, and else from the cell. Here the same
bounds are computed on rows of integers, and first for all cases at once.

Lemma. Let p = Σ c·m over some monomials m in θ, and let each c lie between c₋ and c₊. Then p's
termwise lower bound is at least that of Σ c₋·m, and its upper bound at most that of Σ c₊·m.

Proof. On Θ, each m lies between its values at the corners LOW and HIGH, which are positive. So both
bounds on c·m rise with c. ∎
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import lcm
from operator import add
from typing import TYPE_CHECKING

from msgspec import Struct

from ..core.budget import spend
from ..core.family import HIGH, LOW, RING, N, Poly
from ..induction.by_cell import ByCell, Units, everywhere, on_each_cell
from .tables import Monomial, Row, Term, collected, merged, of_units, pay_for_row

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
    bounds = _Bounds(terms, bits)

    # Most units have the same plain sign in every case.
    shared = everywhere(bounds.signs_in_all_cases(terms, units))
    signs.plain.append(_TakenAsPositive(terms, shared, bits))
    rest = [unit for unit, sign in enumerate(shared.on(0)) if sign is None]
    if not rest:
        return on_each_cell(_filled, shared, everywhere(()))

    # The others are bounded case by case.
    terms_of_rest = of_units(terms, rest)
    cases = _by_case(terms_of_rest, bits)
    plain = on_each_cell(bounds.plain_signs, cases)
    signs.plain.append(_TakenAsPositive(terms_of_rest, plain, bits))

    # What is not plain must be known on the cell.
    def arguments(case: Coefficients, found: SomeSigns) -> Units:
        """For each sign that is missing, a polynomial with that leading coefficient."""
        missing = [unit for unit, sign in enumerate(found) if sign is None]
        spend(4 * len(missing) * len(case), bounds.bits)
        return [N * RING.from_dict({m: case[m][unit] for m in case}) for unit in missing]

    known = signs.leading(on_each_cell(arguments, cases, plain))
    of_rest = merged(on_each_cell(_filled, plain, known))
    return on_each_cell(_filled, shared, of_rest)


def _filled(found: SomeSigns, missing: Sequence[int]) -> Row:
    """With the missing signs in the places of the Nones, in order."""
    pay_for_row(found)
    remaining = iter(missing)
    return tuple([next(remaining) if sign is None else sign for sign in found])


def _by_case(terms: Sequence[Term], bits: int) -> ByCell[Coefficients]:
    sums = collected(terms, bits)
    return on_each_cell(lambda *rows: dict(zip(sums, rows, strict=True)), *sums.values())


class _Bounds:
    """`bounds.termwise` on Θ, up to one positive factor, for the monomials of some terms."""

    def __init__(self, terms: Sequence[Term], bits: int) -> None:
        monomials = tuple(dict.fromkeys(term.monomial for term in terms))
        self.bits = bits + 4 * max(map(sum, monomials))
        spend(16 * len(monomials), self.bits)
        self._at_corners = _at_corners(monomials)

    def signs_in_all_cases(self, terms: Sequence[Term], units: int) -> SomeSigns:
        """By the lemma, with each term's least and greatest case in c₋ and c₊.

        A bound of 0 does not count here, since a unit might be the zero polynomial in some case.
        """
        lowest = dict.fromkeys(self._at_corners, tuple([0] * units))
        highest = dict(lowest)
        for monomial, rows in terms:
            spend((len(rows.values) + 4) * units // 3, self.bits)
            by_unit = list(zip(*rows.values.values(), strict=True))
            lowest[monomial] = tuple(map(add, lowest[monomial], map(min, by_unit)))
            highest[monomial] = tuple(map(add, highest[monomial], map(max, by_unit)))
        bounds = self._termwise(lowest, highest)
        return [1 if least > 0 else -1 if greatest < 0 else None for least, greatest in bounds]

    def plain_signs(self, case: Coefficients) -> SomeSigns:
        """As `bounds.plain_sign`. Both bounds are 0 for the zero polynomial alone."""
        found: list[int | None] = []
        for least, greatest in self._termwise(case, case):
            if least < 0 < greatest:
                found.append(None)
            else:
                found.append(1 if greatest > 0 else -1 if least < 0 else 0)
        return found

    def _termwise(self, lowest: Coefficients, highest: Coefficients) -> Iterator[tuple[int, int]]:
        """For each unit, the lower bound of `lowest` and the upper bound of `highest`."""
        least = greatest = [0] * len(next(iter(lowest.values())))
        for monomial, (low, high) in self._at_corners.items():
            pay_for_row(least, self.bits)
            below = zip(least, lowest[monomial], strict=True)
            above = zip(greatest, highest[monomial], strict=True)
            least = [bound + c * (low if c > 0 else high) for bound, c in below]
            greatest = [bound + c * (high if c > 0 else low) for bound, c in above]
        return zip(least, greatest, strict=True)


@lru_cache(maxsize=64)
def _at_corners(monomials: tuple[Monomial, ...]) -> dict[Monomial, tuple[int, int]]:
    """Their values at LOW and at HIGH, times a common denominator."""
    powers = {monomial: RING.from_dict({monomial: 1}) for monomial in monomials}
    ends = {monomial: (power(*LOW), power(*HIGH)) for monomial, power in powers.items()}
    common = lcm(*(int(end.q) for pair in ends.values() for end in pair))
    return {m: (int((low * common).p), int((high * common).p)) for m, (low, high) in ends.items()}


class _TakenAsPositive(Struct, frozen=True):
    """Each sum of terms times the sign that was taken for it. They are formed only for z3."""

    terms: Sequence[Term]
    taken: ByCell[SomeSigns]
    bits: int

    def __iter__(self) -> Iterator[Poly]:
        pairs = on_each_cell(lambda *pair: pair, _by_case(self.terms, self.bits), self.taken)
        seen = set()
        for case, taken in pairs.values.values():
            pay_for_row(taken, self.bits)
            for claim in zip(taken, *case.values(), strict=True):
                if claim[0] and claim not in seen:
                    seen.add(claim)
                    sign, *coefficients = claim
                    spend(32 * len(case), self.bits)
                    yield sign * RING.from_dict(dict(zip(case, coefficients, strict=True)))
