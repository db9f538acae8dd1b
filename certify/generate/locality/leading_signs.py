"""A shortcut: the signs of a top's entries, first for all cases at once and then case by case."""

from collections.abc import Sequence
from functools import cache, partial
from math import lcm
from operator import add

from certify.algebra.polynomials import RING
from certify.families.paper import TERMWISE
from certify.generate.locality.cases import Cases, across, everywhere
from certify.generate.locality.leading_terms import Monomial, Row, Term, coefficient, tidied
from certify.generate.locality.signs import Question, Signs

Range = tuple[int, int]
"""The least and the greatest value of a monomial on Θ, up to a factor that all of them share."""


def leading_signs(terms: Sequence[Term], size: int, signs: Signs) -> Cases[Row]:
    """The sign of each of a part's entries on each cell. It is 0 where the terms add up to 0."""
    monomials = tuple(dict.fromkeys(term.monomial for term in terms))
    if not monomials:
        return everywhere((0,) * size)
    shared = _signs_in_all_cases(terms, monomials, size)
    places = [place for place, sign in enumerate(shared) if not sign]
    if not places:
        return everywhere(tuple(shared))

    def at_places(row: Row) -> Row:
        return tuple(map(row.__getitem__, places))

    def with_shared(found: Row) -> Row:
        row = list(shared)
        for place, sign in zip(places, found, strict=True):
            row[place] = sign
        return tuple(row)

    rest = tidied(Term(monomial, across(at_places, rows)) for monomial, rows in terms)
    coefficients = [coefficient(rest, monomial, len(places)) for monomial in monomials]
    questions = across(partial(_question, monomials, signs), *coefficients)
    found = signs.answered(lambda _, row: tuple(row), questions)
    return across(with_shared, found.merged(list(found.values.values())))


@cache
def _ranges(monomials: tuple[Monomial, ...]) -> list[Range]:
    exact = [TERMWISE.range_of(*monomial) for monomial in monomials]
    common = lcm(*(int(end.q) for ends in exact for end in ends))
    return [(int((low * common).p), int((high * common).p)) for low, high in exact]


def _termwise(
    ranges: Sequence[Range], lowest: Sequence[Sequence[int]], highest: Sequence[Sequence[int]]
) -> tuple[list[int], list[int]]:
    """Each entry's termwise bounds, given for each monomial a row of bounds on its coefficient."""
    least = greatest = [0] * len(lowest[0])
    for (low, high), below, above in zip(ranges, lowest, highest, strict=True):
        least = [s + c * (low if c > 0 else high) for s, c in zip(least, below, strict=True)]
        greatest = [s + c * (high if c > 0 else low) for s, c in zip(greatest, above, strict=True)]
    return least, greatest


def _signs_in_all_cases(
    terms: Sequence[Term], monomials: tuple[Monomial, ...], size: int
) -> list[int]:
    """An entry's sign, if the extremes of each term show that it is plain in every case."""
    lowest = {monomial: [0] * size for monomial in monomials}
    highest = dict(lowest)
    for monomial, rows in terms:
        columns = list(zip(*rows.values.values(), strict=True))
        lowest[monomial] = list(map(add, lowest[monomial], map(min, columns)))
        highest[monomial] = list(map(add, highest[monomial], map(max, columns)))
    least, greatest = _termwise(_ranges(monomials), list(lowest.values()), list(highest.values()))
    return [(low > 0) - (high < 0) for low, high in zip(least, greatest, strict=True)]


def _question(monomials: tuple[Monomial, ...], signs: Signs, *rows: Row) -> Question[None]:
    """Of one case, with a row of coefficients for each monomial."""
    least, greatest = _termwise(_ranges(monomials), rows, rows)
    # Both bounds are 0 for the zero polynomial alone.
    plain = [(low >= 0) - (high <= 0) for low, high in zip(least, greatest, strict=True)]
    consulted = []
    for place in [place for place, sign in enumerate(plain) if not sign]:
        if least[place]:
            top = RING.from_dict({m: row[place] for m, row in zip(monomials, rows, strict=True)})
            consulted.append((place, signs.consult(top)))
    return Question(None, plain, consulted)
