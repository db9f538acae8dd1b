"""A shortcut: of a vector, only the coefficient of the highest power of N that it can have.

The linear cases of rules.py act on that coefficient by themselves, since no entry of D has a
degree above 1 in N. It is kept as a sum of terms, each a monomial in θ times a row of integers
for each case. A term has only the partition that it depends on, so a matrix is one product of
integers, and nothing is computed for each pair of cases of the two tracks.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, partial
from itertools import chain
from operator import add, mul
from typing import NamedTuple

from flint import fmpq, fmpq_mat, fmpz, fmpz_mat

from ..core.budget import size, spend
from ..core.family import PAPER
from ..core.ring import RING, N, Poly
from ..core.steps import Matrix, integer_product
from ..induction.arithmetic import common_denominator
from ..induction.by_cell import ByCell, Units, Vector, distinct, everywhere, on_each_cell
from ..induction.partitions import Partition

Row = tuple[int, ...]
"""One integer for each unit."""
Monomial = tuple[int, ...]
"""The exponents of N, u1, u2 and α. That of N is 0."""
CONSTANT: Monomial = (0, 0, 0, 0)


class Term(NamedTuple):
    monomial: Monomial
    rows: ByCell[Row]


class Top(NamedTuple):
    """No entry has a degree in N above `degree`. With degree 0 this is the whole vector."""

    degree: int
    units: int
    classes: Sequence[Sequence[Term]]
    """For each class, the terms that add up to `denominator` times the coefficient."""
    denominator: fmpz
    bits: int
    """About those of the largest integer in a row, for the budget."""


def top_of(q: Vector) -> Top:
    polynomials = distinct(q)
    terms, bits = size(polynomials)
    spend(4 * len(polynomials) * (terms + 4), bits)
    degree = max(0, *(int(p.degrees()[0]) for p in polynomials))
    coefficients = {id(p): (p // N**degree).to_dict() for p in polynomials}
    denominator = common_denominator(c for p in coefficients.values() for c in p.values())
    classes: list[list[Term]] = [[] for _ in q]
    for monomial in dict.fromkeys(chain.from_iterable(coefficients.values())):
        spend(4 * len(coefficients), bits)
        numerators = {
            key: int((p.get(monomial, fmpq(0)) * denominator).p) for key, p in coefficients.items()
        }
        for summands, entry in zip(classes, q, strict=True):
            rows = on_each_cell(partial(_looked_up, numerators), entry)
            summands.append(Term(tuple(map(int, monomial)), rows))
    return Top(degree, len(q[0].on(0)), [tidied(each, bits) for each in classes], denominator, bits)


def _looked_up(numerators: dict[int, int], units: Units) -> Row:
    pay_for_row(units, 0)
    return tuple(map(numerators.__getitem__, map(id, units)))


def vector_of(top: Top) -> Vector:
    """The vector of a top of degree 0."""

    @cache
    def constant(numerator: int) -> Poly:
        spend(4, top.bits + top.denominator.bit_length())
        return RING.constant(fmpq(numerator, top.denominator))

    def constants(row: Row) -> Units:
        pay_for_row(row, top.bits)
        return list(map(constant, row))

    sums = (coefficient(terms, CONSTANT, top.units, top.bits) for terms in top.classes)
    return [on_each_cell(constants, rows) for rows in sums]


def linear(coefficients: Sequence[fmpq], tops: Sequence[Top]) -> Top:
    """Those of a lower degree add nothing."""
    degree = max(top.degree for top in tops)
    highest = [(c, top) for c, top in zip(coefficients, tops, strict=True) if top.degree == degree]
    denominator, factors, bits = _over_one_denominator(highest)
    classes = [
        _weighted_sum([{CONSTANT: factor} for factor in factors], summands, bits)
        for summands in zip(*(top.classes for _, top in highest), strict=True)
    ]
    return Top(degree, tops[0].units, classes, denominator, bits + len(highest).bit_length())


def _slopes(counts: Sequence[Poly]) -> list[dict[Monomial, int]]:
    """The terms of each count's coefficient of N. In the paper's family they are whole."""
    return [{tuple(map(int, m)): int(c.p) for m, c in (count // N).terms()} for count in counts]


_SLOPES_OF_D = [_slopes(row) for row in PAPER.quotient]
_SLOPES_OF_SIZES = _slopes(PAPER.sizes)


def aggregate(top: Top) -> Top:
    classes = [_weighted_sum(row, top.classes, top.bits) for row in _SLOPES_OF_D]
    return Top(top.degree + 1, top.units, classes, top.denominator, top.bits + 2)


def total(top: Top) -> Top:
    classes = [_weighted_sum(_SLOPES_OF_SIZES, top.classes, top.bits)] * len(top.classes)
    return Top(top.degree + 1, top.units, classes, top.denominator, top.bits + 4)


def join(tops: Sequence[Top]) -> Top:
    """The units of several tops of one degree, with one term for each monomial."""
    weighted = [(fmpq(1), top) for top in tops]
    denominator, factors, bits = _over_one_denominator(weighted)
    classes = []
    for pieces in zip(*(top.classes for top in tops), strict=True):
        scaled = [
            _weighted_sum([{CONSTANT: factor}], [terms], bits)
            for factor, terms in zip(factors, pieces, strict=True)
        ]
        joined = []
        for monomial in monomials_in(chain(*scaled)):
            rows = (
                coefficient(terms, monomial, top.units, bits)
                for terms, top in zip(scaled, tops, strict=True)
            )
            joined.append(Term(monomial, on_each_cell(_joined, *rows)))
        classes.append(joined)
    return Top(tops[0].degree, sum(top.units for top in tops), classes, denominator, bits)


def multiply(matrix: Matrix, top: Top) -> Top:
    """One product, with a column for each distinct row."""
    square = len(matrix.denominators) == top.units
    if square and matrix.numerators.is_one() and all(d == 1 for d in matrix.denominators):
        return top
    reciprocals = [fmpq(1, denominator) for denominator in matrix.denominators]
    common = common_denominator(reciprocals)
    spend(len(reciprocals), common.bit_length())
    to_common = [int(common // denominator) for denominator in matrix.denominators]
    rows = [row for terms in top.classes for term in terms for row in term.rows.values.values()]
    spend(len(rows) * top.units // 4, top.bits)
    image: dict[Row, Row] = dict.fromkeys(rows, ())
    bits = 0
    if image:
        columns = fmpq_mat(fmpz_mat(list(image)).transpose())
        product, _ = integer_product(matrix, columns, top.bits + common.bit_length())
        for row, result in zip(image, product.transpose().tolist(), strict=True):
            image[row] = tuple(map(mul, map(int, result), to_common))
            bits = max(bits, min(image[row]).bit_length(), max(image[row]).bit_length())
    classes = [
        [Term(monomial, on_each_cell(image.__getitem__, each)) for monomial, each in terms]
        for terms in top.classes
    ]
    spend(1, top.denominator.bit_length() + common.bit_length())
    return Top(top.degree, len(to_common), classes, top.denominator * common, bits)


def unit_of(top: Top, unit: int) -> Top:
    classes = [at_units(terms, [unit]) for terms in top.classes]
    return Top(top.degree, 1, classes, top.denominator, top.bits)


def at_units(terms: Sequence[Term], units: Sequence[int]) -> list[Term]:
    """The terms, with just these of their units."""

    def chosen(row: Row) -> Row:
        pay_for_row(units, 0)
        return tuple(map(row.__getitem__, units))

    return [Term(monomial, on_each_cell(chosen, rows)) for monomial, rows in terms]


def monomials_in(terms: Iterable[Term]) -> tuple[Monomial, ...]:
    return tuple(dict.fromkeys(term.monomial for term in terms))


def coefficient(terms: Sequence[Term], monomial: Monomial, units: int, bits: int) -> ByCell[Row]:
    """The sum of the terms that have this monomial."""
    spend(len(terms) + units // 4)
    summands = [term.rows for term in terms if term.monomial == monomial]
    return _sum(summands, bits) if summands else everywhere((0,) * units)


def tidied(terms: Iterable[Term], bits: int) -> list[Term]:
    """The same sum, with like terms added up and zeros left out."""
    alike: dict[tuple[Monomial, Partition | None], list[ByCell[Row]]] = defaultdict(list)
    for monomial, rows in terms:
        spend(24)
        alike[monomial, rows.partition].append(rows)
    sums = (Term(monomial, _sum(summands, bits)) for (monomial, _), summands in alike.items())
    return [term for term in sums if any(map(any, term.rows.values.values()))]


def pay_for_row(row: Sequence[object], bits: int) -> None:
    spend(4 + len(row) // 3, 3 * bits)


def _over_one_denominator(weighted: Sequence[tuple[fmpq, Top]]) -> tuple[fmpz, list[int], int]:
    """A denominator for all the weight·top, the factors for their rows, and the bits then."""
    spend(4 * len(weighted), max(top.denominator.bit_length() for _, top in weighted))
    ratios = [weight / top.denominator for weight, top in weighted]
    denominator = common_denominator(ratios)
    spend(len(ratios), denominator.bit_length() + max(map(fmpq.height_bits, ratios)))
    factors = [int((ratio * denominator).p) for ratio in ratios]
    bits = max(f.bit_length() + top.bits for f, (_, top) in zip(factors, weighted, strict=True))
    return denominator, factors, bits


def _weighted_sum(
    weights: Sequence[dict[Monomial, int]], summands: Sequence[Sequence[Term]], bits: int
) -> list[Term]:
    """Σ weight·summand, where a weight is a polynomial in θ."""
    products = (
        Term(tuple(map(add, monomial, term.monomial)), _scaled(factor, term.rows, bits))
        for weight, terms in zip(weights, summands, strict=True)
        for monomial, factor in weight.items()
        for term in terms
        if factor
    )
    return tidied(products, bits)


def _scaled(factor: int, rows: ByCell[Row], bits: int) -> ByCell[Row]:
    def scaled(row: Row) -> Row:
        pay_for_row(row, bits)
        return tuple([factor * x for x in row])

    return rows if factor == 1 else on_each_cell(scaled, rows)


def _sum(summands: Sequence[ByCell[Row]], bits: int) -> ByCell[Row]:
    def added(result: Row, *others: Row) -> Row:
        for row in others:
            pay_for_row(row, bits)
            result = tuple(map(add, result, row))
        return result

    return summands[0] if len(summands) == 1 else on_each_cell(added, *summands)


def _joined(*rows: Row) -> Row:
    spend(sum(map(len, rows)) // 4)
    return tuple(chain(*rows))
