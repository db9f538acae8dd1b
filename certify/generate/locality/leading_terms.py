"""A shortcut: of a vector, only the coefficient of the highest power of N that it can have.

That is all that an activation reads. It is kept as a sum of terms, each a monomial in θ times
rows of integers, and each with only the splits that it depends on. So a matrix is one product of
integers, and nothing is computed for each pair of cases of the two tracks.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, partial, reduce
from itertools import chain, repeat
from math import lcm
from operator import add, mul, neg, sub
from typing import NamedTuple

from flint import fmpq, fmpz_mat

from certify.algebra.matrix import Matrix
from certify.algebra.numbers import check_digits, common_multiple
from certify.algebra.polynomials import RING, ZERO, N, Poly
from certify.families.paper import TERMWISE
from certify.generate.locality.induction import Question, Signs
from certify.generate.locality.vectors import (
    CLASSES_IN_PART,
    Cases,
    Labels,
    Vector,
    across,
    distinct,
    everywhere,
    looked_up,
)
from certify.support import limits

Row = tuple[int, ...]
"""One integer for each entry of a vector's part."""
Monomial = tuple[int, ...]
"""The exponents of N, u1, u2 and α. That of N is 0."""

ONE: Monomial = (0, 0, 0, 0)
_U1, _U2, _ALPHA = (0, 1, 0, 0), (0, 0, 1, 0), (0, 0, 0, 1)


class Term(NamedTuple):
    monomial: Monomial
    rows: Cases[Row]


class Top(NamedTuple):
    """No entry has a degree in N above `degree`. With degree 0 this is the whole vector."""

    degree: int
    units: int
    denominator: int
    parts: list[list[Term]]
    """For each part of the vector, the terms that add up to the numerators of N^degree."""


def top_of(vector: Vector) -> Top:
    polynomials = {key: q for part in vector for key, q in distinct(part).items()}
    degree = max(0, *(int(q.degrees()[0]) for q in polynomials.values()))
    power = N**degree
    coefficients = {key: (q // power).to_dict() for key, q in polynomials.items()}
    denominator = _common([int(c.q) for terms in coefficients.values() for c in terms.values()])
    parts: list[list[Term]] = [[] for _ in vector]
    for monomial in dict.fromkeys(chain.from_iterable(coefficients.values())):
        numerators = {
            key: int((terms.get(monomial, fmpq(0)) * denominator).p)
            for key, terms in coefficients.items()
        }
        for terms, part in zip(parts, vector, strict=True):
            rows = across(partial(looked_up, numerators), part)
            terms.append(Term(tuple(map(int, monomial)), rows))
    return Top(degree, len(vector[0].example), denominator, list(map(tidied, parts)))


def vector_of(top: Top) -> Vector:
    """The vector of a top of degree 0."""

    @cache
    def constant(numerator: int) -> Poly:
        return RING.constant(fmpq(numerator, top.denominator)) if numerator else ZERO

    rows = (
        by_monomial(terms).get(ONE) or _zeros(classes * top.units)
        for classes, terms in zip(CLASSES_IN_PART, top.parts, strict=True)
    )
    return [across(lambda row: list(map(constant, row)), part) for part in rows]


def by_monomial(terms: Sequence[Term]) -> dict[Monomial, Cases[Row]]:
    """For each monomial, the sum of the terms that have it."""
    monomials = dict.fromkeys(term.monomial for term in terms)
    return {m: across(_row_sum, *(t.rows for t in terms if t.monomial == m)) for m in monomials}


def _zeros(size: int) -> Cases[Row]:
    return everywhere((0,) * size)


def tidied(terms: Iterable[Term], factors: Iterable[int] = repeat(1)) -> list[Term]:
    """Their sum with these factors: like terms added up, equal cases merged and zeros left out."""
    alike: dict[tuple[Monomial, Labels | None], list[tuple[int, Cases[Row]]]] = defaultdict(list)
    for (monomial, rows), factor in zip(terms, factors, strict=False):
        alike[monomial, rows.labels].append((factor, rows))
    result = []
    for (monomial, _), summands in alike.items():
        weights, operands = zip(*summands, strict=True)
        rows = across(partial(_row_combination, weights), *operands)
        if any(map(any, rows.values.values())):
            result.append(Term(monomial, rows.merged()))
    return result


def linear(terms: Sequence[tuple[fmpq, Top]]) -> Top:
    degree = max(top.degree for _, top in terms)
    highest = [(factor / top.denominator, top) for factor, top in terms if top.degree == degree]
    denominator = _common([int(factor.q) for factor, _ in highest])
    whole, parts = [int((factor * denominator).p) for factor, _ in highest], []
    for summands in zip(*(top.parts for _, top in highest), strict=True):
        factors = (factor for factor, each in zip(whole, summands, strict=True) for _ in each)
        parts.append(tidied(chain(*summands), factors))
    return Top(degree, terms[0][1].units, denominator, parts)


def aggregate(top: Top) -> Top:
    """Only the entries of D that hold N count: 2Nα on O, and N(1 ± u_i) inside a track."""

    def on_track(u: Monomial, terms: list[Term]) -> list[Term]:
        evens = [Term(monomial, across(_even, rows)) for monomial, rows in terms]
        odds = [Term(_times(monomial, u), across(_odd, rows)) for monomial, rows in terms]
        return tidied(evens + odds)

    hub, first, second = top.parts
    hub = [Term(_times(m, _ALPHA), across(partial(_row_times, 2), rows)) for m, rows in hub]
    parts = [hub, on_track(_U1, first), on_track(_U2, second)]
    return Top(_raised(top.degree), top.units, top.denominator, parts)


def total(top: Top) -> Top:
    """2N·(q_O + w1 + w2), on every class."""
    hub, first, second = top.parts
    pair_sums = [Term(m, across(lambda row: _even(row)[::2], rows)) for m, rows in first + second]
    hub = [Term(m, across(partial(_row_times, 2), rows)) for m, rows in tidied(hub + pair_sums)]
    track = [Term(m, across(lambda row: _woven([row, row]), rows)) for m, rows in hub]
    return Top(_raised(top.degree), top.units, top.denominator, [hub, track, track])


def join(tops: Sequence[Top]) -> Top:
    """The units of tops of one degree. Several are joined with one term for each monomial."""
    if len(tops) == 1:
        return tops[0]
    denominator = _common([top.denominator for top in tops])
    factors = [repeat(denominator // top.denominator) for top in tops]
    parts = []
    for part, classes in enumerate(CLASSES_IN_PART):
        pieces = list(map(tidied, (top.parts[part] for top in tops), factors))
        joined, sums = [], list(zip(map(by_monomial, pieces), tops, strict=True))
        for monomial in dict.fromkeys(term.monomial for terms in pieces for term in terms):
            rows = (found.get(monomial) or _zeros(classes * top.units) for found, top in sums)
            joined.append(Term(monomial, across(lambda *rows: tuple(chain(*rows)), *rows)))
        parts.append(joined)
    return Top(tops[0].degree, sum(top.units for top in tops), denominator, parts)


def multiply(matrix: Matrix, top: Top) -> Top:
    """One product, with a column for each distinct value that a class has in some case."""
    common = _common(list(map(int, matrix.denominators)))
    to_common = [common // int(denominator) for denominator in matrix.denominators]
    columns = dict.fromkeys(
        row[start::classes]
        for classes, terms in zip(CLASSES_IN_PART, top.parts, strict=True)
        for term in terms
        for row in term.rows.values.values()
        for start in range(classes)
    )
    image: dict[Row, Row] = {}
    if columns:
        product = matrix.numerators * fmpz_mat(list(columns)).transpose()
        for column, result in zip(columns, product.transpose().tolist(), strict=True):
            image[column] = tuple(map(mul, map(int, result), to_common))
            check_digits([min(image[column]), max(image[column])])

    def times(classes: int, row: Row) -> Row:
        return _woven([image[row[start::classes]] for start in range(classes)])

    parts = [
        [Term(monomial, across(partial(times, classes), rows)) for monomial, rows in terms]
        for classes, terms in zip(CLASSES_IN_PART, top.parts, strict=True)
    ]
    return Top(top.degree, len(to_common), _common([top.denominator * common]), parts)


def _common(denominators: list[int]) -> int:
    return int(common_multiple(set(denominators)))


def _raised(degree: int) -> int:
    limits.within(degree + 1, limits.DEGREE, "for the degree in N")
    return degree + 1


def _times(first: Monomial, second: Monomial) -> Monomial:
    return tuple(map(add, first, second))


def _row_sum(*rows: Row) -> Row:
    return reduce(lambda a, b: tuple(map(add, a, b)), rows)


def _row_combination(factors: Row, *rows: Row) -> Row:
    if len(rows) > len(rows[0]):  # A long sum of single units.
        return tuple([sum(map(mul, factors, column)) for column in zip(*rows, strict=True)])
    return _row_sum(*map(_row_times, factors, rows))


def _row_times(factor: int, row: Row) -> Row:
    return row if factor == 1 else tuple([factor * x for x in row])


def _woven(classes: Sequence[Row]) -> Row:
    """A part's row, from the row of each of its classes."""
    row = [0] * (len(classes) * len(classes[0]))
    for start, values in enumerate(classes):
        row[start :: len(classes)] = values
    return tuple(row)


def _even(track: Row) -> Row:
    """W+ + W−, on both classes."""
    sums = tuple(map(add, track[::2], track[1::2]))
    return _woven([sums, sums])


def _odd(track: Row) -> Row:
    """W+ − W− on W+, and its opposite on W−."""
    differences = tuple(map(sub, track[::2], track[1::2]))
    return _woven([differences, tuple(map(neg, differences))])


def leading_signs(terms: Sequence[Term], size: int, signs: Signs) -> Cases[Row]:
    """The sign of each of a part's entries on each cell. It is 0 where the terms add up to 0."""
    if not (sums := by_monomial(terms)):
        return _zeros(size)
    questions = across(partial(_question, tuple(sums), signs), *sums.values())
    return signs.answered(lambda _, row: tuple(row), questions).merged()


@cache
def _ranges(monomials: tuple[Monomial, ...]) -> list[tuple[int, int]]:
    """Each one's least and greatest value on Θ, up to a factor that all of them share."""
    exact = [TERMWISE.range_of(*monomial) for monomial in monomials]
    common = lcm(*(int(end.q) for ends in exact for end in ends))
    return [(int((low * common).p), int((high * common).p)) for low, high in exact]


def _question(monomials: tuple[Monomial, ...], signs: Signs, *rows: Row) -> Question[None]:
    """Of one case, with a row of coefficients for each monomial."""
    least = greatest = [0] * len(rows[0])
    for (low, high), row in zip(_ranges(monomials), rows, strict=True):
        least = [s + c * (low if c > 0 else high) for s, c in zip(least, row, strict=True)]
        greatest = [s + c * (high if c > 0 else low) for s, c in zip(greatest, row, strict=True)]
    # Both bounds are 0 for the zero polynomial alone.
    plain = [(low >= 0) - (high <= 0) for low, high in zip(least, greatest, strict=True)]
    consulted = []
    for place in [place for place, sign in enumerate(plain) if not sign]:
        if least[place]:
            top = RING.from_dict({m: row[place] for m, row in zip(monomials, rows, strict=True)})
            consulted.append((place, signs.consult(top)))
    return Question(None, plain, consulted)
