"""Vectors of polynomials in θ as rows of integers, and plain arithmetic that pays the budget first.

An entry is a sum of terms, each a monomial times a row of integers for each case. A term has only
the partition that it depends on. So a matrix is one product of integers, and nothing is computed
for each pair of cases of the two tracks.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import chain
from operator import add, mul
from typing import NamedTuple

from flint import fmpq, fmpq_mat, fmpz, fmpz_mat

from ..core.budget import height, spend
from ..core.family import RING, N, Poly
from ..core.steps import Matrix, integer_product
from ..induction.arithmetic import size
from ..induction.by_cell import ByCell, Units, Vector, distinct, everywhere, on_each_cell
from ..induction.partitions import Partition

Row = tuple[int, ...]
"""One integer for each unit."""
Monomial = tuple[int, ...]
"""The exponents of N, u1, u2 and α. That of N is 0."""
_CONSTANT: Monomial = (0, 0, 0, 0)


class Term(NamedTuple):
    monomial: Monomial
    rows: ByCell[Row]


class Table(NamedTuple):
    classes: list[list[Term]]
    """For each class, the terms that add up to `denominator` times its entry."""
    denominator: fmpz
    """It is positive."""
    units: int
    bits: int
    """About those of the largest integer in a row, for the budget."""


def highest_coefficients(q: Vector) -> tuple[int, Table]:
    """The highest power of N in a vector, and its coefficient in each entry."""
    polynomials = distinct(q)
    most_terms, bits = size(polynomials)
    spend(4 * len(polynomials) * (most_terms + 4), bits)
    degree = max(0, *(int(p.degrees()[0]) for p in polynomials))
    # A layer's many entries are a few objects. Polynomials do not hash, so they go by their `id`.
    coefficients = {id(p): (p // N**degree).to_dict() for p in polynomials}
    denominator = _common_denominator(c for p in coefficients.values() for c in p.values())
    numerators: dict[int, int] = {}

    def row_of(units: Units) -> Row:
        pay_for_row(units)
        return tuple(map(numerators.__getitem__, map(id, units)))

    classes: list[list[Term]] = [[] for _ in q]
    for monomial in dict.fromkeys(chain.from_iterable(coefficients.values())):
        spend(4 * len(coefficients), bits)
        for key, p in coefficients.items():
            numerators[key] = int((p.get(monomial, fmpq(0)) * denominator).p)
        for terms, entry in zip(classes, q, strict=True):
            terms.append(Term(tuple(map(int, monomial)), on_each_cell(row_of, entry)))
    tidy = [_tidied(terms, bits) for terms in classes]
    return degree, Table(tidy, denominator, len(q[0].on(0)), bits)


def numbers(table: Table) -> Vector:
    """The vector of a table that has no monomial but 1."""

    @cache
    def number(numerator: int) -> Poly:
        spend(4, table.bits + table.denominator.bit_length())
        return RING.constant(fmpq(numerator, table.denominator))

    def units_of(row: Row) -> Units:
        pay_for_row(row, table.bits)
        return list(map(number, row))

    zeros = everywhere((0,) * table.units)
    sums = [collected(terms, table.bits).get(_CONSTANT, zeros) for terms in table.classes]
    return [on_each_cell(units_of, rows) for rows in sums]


def weighted_sum(summands: Sequence[tuple[fmpq, Table]]) -> Table:
    """Σ weight·table."""
    tables = _over_one_denominator(summands)
    bits = max(table.bits for table in tables)
    by_class = zip(*(table.classes for table in tables), strict=True)
    classes = [_tidied(chain(*entries), bits) for entries in by_class]
    return Table(classes, tables[0].denominator, tables[0].units, bits + len(tables).bit_length())


def join(parts: Sequence[Table]) -> Table:
    """The units of several tables, one after another."""
    if len(parts) == 1:
        return parts[0]
    tables = _over_one_denominator([(fmpq(1), table) for table in parts])
    bits = max(table.bits for table in tables)
    zeros = [everywhere((0,) * table.units) for table in tables]
    classes = []
    for entries in zip(*(table.classes for table in tables), strict=True):
        sums = [collected(terms, bits) for terms in entries]
        joined = []
        for monomial in dict.fromkeys(chain(*sums)):
            spend(len(sums))
            pieces = [own.get(monomial, none) for own, none in zip(sums, zeros, strict=True)]
            joined.append(Term(monomial, on_each_cell(_joined, *pieces)))
        classes.append(joined)
    return Table(classes, tables[0].denominator, sum(table.units for table in tables), bits)


def matrix_product(matrix: Matrix, table: Table) -> Table:
    """The matrix acts on the units. It is one product, with a column for each distinct row."""
    square = len(matrix.denominators) == table.units
    if square and matrix.numerators.is_one() and all(d == 1 for d in matrix.denominators):
        return table
    common = _common_denominator(fmpq(1, denominator) for denominator in matrix.denominators)
    spend(len(matrix.denominators), common.bit_length())
    to_common = [int(common // denominator) for denominator in matrix.denominators]

    rows = [row for term in chain(*table.classes) for row in term.rows.values.values()]
    spend(len(rows) * table.units // 4, table.bits)
    image: dict[Row, Row] = dict.fromkeys(rows, ())
    bits = 0
    if image:
        columns = fmpq_mat(fmpz_mat(list(image)).transpose())
        product, _ = integer_product(matrix, columns, table.bits + common.bit_length())
        for row, result in zip(image, product.transpose().tolist(), strict=True):
            image[row] = tuple(map(mul, map(int, result), to_common))
            bits = max(bits, min(image[row]).bit_length(), max(image[row]).bit_length())

    classes = []
    for terms in table.classes:
        classes.append([Term(m, on_each_cell(image.__getitem__, cases)) for m, cases in terms])
    spend(1, table.denominator.bit_length() + common.bit_length())
    return Table(classes, table.denominator * common, len(to_common), bits)


def integer_terms(p: Poly) -> dict[Monomial, int]:
    """Of a polynomial whose coefficients are whole."""
    return {tuple(map(int, monomial)): int(c.p) for monomial, c in p.terms()}


def across_classes(matrix: Sequence[Sequence[Mapping[Monomial, int]]], table: Table) -> Table:
    """The matrix acts on the classes. Its entries are polynomials in θ, as `integer_terms`."""
    classes, growth = [], 1
    for weights in matrix:
        products = []
        for weight, terms in zip(weights, table.classes, strict=True):
            for monomial, factor in weight.items():
                for own, rows in _scaled(factor, terms, table.bits):
                    products.append(Term(tuple(map(add, monomial, own)), rows))
        classes.append(_tidied(products, table.bits))
        growth = max(growth, sum(abs(factor) for weight in weights for factor in weight.values()))
    return Table(classes, table.denominator, table.units, table.bits + (growth - 1).bit_length())


def scaled_by_signs(table: Table, signs: Sequence[ByCell[Row]], factors: dict[int, fmpq]) -> Table:
    """Each entry times the factor for its sign. `signs` has those of each class."""
    common = _common_denominator(factors.values())
    whole = {sign: int((factor * common).p) for sign, factor in factors.items()}
    bits = table.bits + max(factor.bit_length() for factor in whole.values())

    def scaled(row: Row, its_signs: Row) -> Row:
        pay_for_row(row, bits)
        return tuple([x * whole[sign] for x, sign in zip(row, its_signs, strict=True)])

    classes = []
    for terms, of_class in zip(table.classes, signs, strict=True):
        sums = collected(terms, table.bits)
        classes.append(
            _tidied([Term(m, on_each_cell(scaled, sums[m], of_class)) for m in sums], bits)
        )
    return Table(classes, table.denominator * common, table.units, bits)


def one_unit(table: Table, unit: int) -> Table:
    def chosen(row: Row) -> Row:
        spend(4)
        return (row[unit],)

    classes = [[Term(m, on_each_cell(chosen, rows)) for m, rows in own] for own in table.classes]
    return table._replace(classes=classes, units=1)


def collected(terms: Sequence[Term], bits: int) -> dict[Monomial, ByCell[Row]]:
    """For each monomial, the sum of the terms that have it."""
    spend(len(terms))
    alike: dict[Monomial, list[ByCell[Row]]] = defaultdict(list)
    for monomial, rows in terms:
        alike[monomial].append(rows)
    return {monomial: _sum(summands, bits) for monomial, summands in alike.items()}


def merged(rows: ByCell[Row]) -> ByCell[Row]:
    """The same rows, with one case for each distinct one."""
    first: dict[Row, int] = {}
    new_label = {label: first.setdefault(row, label) for label, row in rows.values.items()}
    if rows.partition is None or len(first) == 1:
        return everywhere(rows.on(0))
    if len(first) == len(new_label):
        return rows
    spend(len(rows.partition.characters) // 4)
    examples = {label: rows.partition.examples[label] for label in first.values()}
    partition = Partition(rows.partition.characters.translate(new_label), examples)
    return ByCell(partition, {label: row for row, label in first.items()})


def matrix_of(rows: Sequence[Sequence[fmpq]]) -> Matrix:
    entries = list(chain(*rows))
    bits = height(entries)
    spend(len(entries), bits)
    numerators, common = fmpq_mat(len(rows), len(rows[0]), entries).numer_denom()
    return Matrix(numerators, [common] * len(rows), bits)


def pay_for_row(row: Sequence[object], bits: int = 0) -> None:
    spend(4 + len(row) // 3, 3 * bits)


def _common_denominator(fractions: Iterable[fmpq]) -> fmpz:
    common = fmpz(1)
    for denominator in dict.fromkeys(map(fmpq.denom, fractions)):
        spend(1, common.bit_length() + denominator.bit_length())
        common = common.lcm(denominator)
    return common


def _over_one_denominator(weighted: Sequence[tuple[fmpq, Table]]) -> list[Table]:
    """Each weight·table."""
    spend(4 * len(weighted), max(table.denominator.bit_length() for _, table in weighted))
    ratios = [weight / table.denominator for weight, table in weighted]
    common = _common_denominator(ratios)
    spend(len(ratios), common.bit_length() + max(map(fmpq.height_bits, ratios)))
    results = []
    for ratio, (_, table) in zip(ratios, weighted, strict=True):
        factor = int((ratio * common).p)
        bits = table.bits + factor.bit_length()
        classes = [_scaled(factor, terms, bits) for terms in table.classes]
        results.append(Table(classes, common, table.units, bits))
    return results


def _scaled(factor: int, terms: list[Term], bits: int) -> list[Term]:
    def scaled(row: Row) -> Row:
        pay_for_row(row, bits)
        return tuple([factor * x for x in row])

    if factor in (0, 1):
        return terms if factor else []
    return [Term(monomial, on_each_cell(scaled, rows)) for monomial, rows in terms]


def _tidied(terms: Iterable[Term], bits: int) -> list[Term]:
    """The same sum, with zeros left out and like terms added up if they have one partition."""
    alike: dict[tuple[Monomial, Partition | None], list[ByCell[Row]]] = defaultdict(list)
    for monomial, rows in terms:
        spend(24)
        alike[monomial, rows.partition].append(rows)
    sums = [Term(monomial, _sum(summands, bits)) for (monomial, _), summands in alike.items()]
    return [term for term in sums if any(map(any, term.rows.values.values()))]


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
