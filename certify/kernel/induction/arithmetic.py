"""Plain sums, products and substitutions, each of which pays the budget first.

The files that hold the mathematics call these, so that they need not count costs.
"""

from collections.abc import Collection, Iterable, Sequence
from functools import partial, reduce
from itertools import chain
from math import prod
from operator import add

from flint import fmpq, fmpq_mat, fmpq_poly, fmpz

from ..core.budget import height, poly_height, spend
from ..core.family import ONE, RING, ZERO, Point, Poly
from ..core.steps import Matrix, integer_product
from .by_cell import Entry, Units, distinct, on_each_cell


def weighted_sums(rows: Sequence[Sequence[Poly]], entries: Sequence[Entry]) -> list[Entry]:
    """For each row of weights, Σ weight·entry."""
    terms, bits = size(distinct(entries))
    spend(len(rows) * len(entries) // 4)
    weight_terms, weight_bits = size(filter(None, chain(*rows)))
    cost = 4 + terms + weight_terms + terms * weight_terms // 16
    sums = []
    for row in rows:
        # An entry of weight 0 would split the cases for nothing. Some entry must give the width.
        kept = [place for place, weight in enumerate(row) if weight] or [0]
        weighted = partial(_weighted, [row[place] for place in kept], cost, bits + weight_bits)
        sums.append(on_each_cell(weighted, *[entries[place] for place in kept]))
    return sums


def weighted_sum(weights: Sequence[Poly], entries: Sequence[Entry]) -> Entry:
    return weighted_sums([weights], entries)[0]


def _weighted(weights: Sequence[Poly], cost: int, bits: int, *values: Units) -> Units:
    spend(len(values) * len(values[0]) * cost, bits)
    return [_dot(weights, unit) for unit in zip(*values, strict=True)]


def _dot(weights: Sequence[Poly], polynomials: Sequence[Poly]) -> Poly:
    pairs = zip(weights, polynomials, strict=True)
    products = [p if weight is ONE else weight * p for weight, p in pairs if p]
    return reduce(add, products) if products else ZERO


def join(entries: Sequence[Entry]) -> Entry:
    """The units of several entries, one after another."""
    return on_each_cell(_joined, *entries)


def _joined(*parts: Units) -> Units:
    spend(sum(map(len, parts)))
    return list(chain(*parts))


def matrix_product(matrix: Matrix, entry: Entry) -> Entry:
    """The matrix times the column of an entry's units."""
    _, bits = size(distinct([entry]))
    return on_each_cell(partial(_times_polynomials, matrix, bits), entry)


def _times_polynomials(matrix: Matrix, bits: int, units: Units) -> Units:
    """Each monomial gets a column of coefficients, so that one product does for all."""
    spend(4 * sum(map(len, units)) + 16 * len(matrix.denominators), bits)
    terms = [p.to_dict() for p in units]
    monomials = list({monomial for p in terms for monomial in p})
    spend(len(units) * len(monomials))
    coefficients = [p.get(monomial, 0) for p in terms for monomial in monomials]
    columns = fmpq_mat(len(units), len(monomials), coefficients)
    integers, common = integer_product(matrix, columns, bits)
    return [
        RING.from_dict(dict(zip(monomials, row, strict=True))) / (denominator * common)
        for row, denominator in zip(integers.tolist(), matrix.denominators, strict=True)
    ]


def line_at(line: fmpq_poly, p: Poly) -> Poly:
    """A polynomial of degree at most 1, at p."""
    if line.degree() < 1:
        spend(1, poly_height(line))
        return RING.constant(line[0])
    spend_on(p, poly_height(line))
    return p * line[1] + line[0]


def add_product(total: Poly, p: Poly, q: Poly) -> Poly:
    """total + p·q."""
    terms, bits = size((total, p, q))
    spend(terms * (len(p) + 1), 2 * bits)
    return total + p * q


def substituted(p: Poly, variable: int, value: Poly) -> Poly:
    """p with the value in place of one variable, by Horner's rule."""
    result, x = ZERO, RING.gen(variable)
    for k in range(p.degrees()[variable], -1, -1):
        result = add_product(p // x**k % x, result, value)
    return result


def power(f: fmpq_poly, k: int) -> fmpq_poly:
    spend(f.degree() * k + 1, poly_height(f) * k)
    return f**k


def times_square(f: fmpq_poly, root: fmpq_poly) -> fmpq_poly:
    """f·root²."""
    spend(len(root) + len(f), poly_height(root) + poly_height(f))
    return f * root * root


def split_by_sign(p: Poly) -> tuple[Poly, Poly]:
    """The sum of p's positive terms, and that of its negative ones. It pays for their values."""
    spend_on(p, 2 * max(p.total_degree(), 0))
    positive = RING.from_dict({monomial: c for monomial, c in p.terms() if c > 0})
    return positive, p - positive


def shifted(p: Poly, low: Point, high: Point) -> Poly:
    """p(low + t), as a polynomial in t. It pays for values up to t = high − low."""
    bits = height(p.coeffs()) + (p.total_degree() + 1) * height((*low, *high))
    spend(16 * prod(degree + 1 for degree in p.degrees()), bits)
    return p.compose(*(t + x for t, x in zip(RING.gens(), low, strict=True)))


def on_half_line(f: fmpq_poly, a: fmpq, b: fmpq) -> list[fmpz]:
    """The coefficients of (1 + t)^d·f((b + a·t)/(1 + t)), up to a positive factor; d = deg f."""
    spend(4 * len(f), poly_height(f) + len(f) * (a.height_bits() + b.height_bits()))
    on_unit_interval = f(fmpq_poly([a, b - a])).numer().coeffs()
    return fmpq_poly(on_unit_interval[::-1])(fmpq_poly([1, 1])).numer().coeffs()


def values_at(p: Poly, points: Sequence[Point]) -> list[fmpq]:
    coordinates = list(dict.fromkeys(chain(*points)))
    spend(len(points) * len(p), height(p.coeffs()) + max(p.total_degree(), 0) * height(coordinates))
    return [p(*point) for point in points]


def divides(g: Poly, h: Poly) -> bool:
    """By the gcd: a division that fails could take any amount of memory to say so."""
    dense_terms = sum(prod(degree + 1 for degree in p.degrees()) for p in (g, h))
    spend(dense_terms, height(g.coeffs() + h.coeffs()))
    return h.gcd(g).total_degree() == g.total_degree()


def up_to_scale(p: Poly) -> str:
    """A text that nonzero polynomials share exactly if they are multiples of each other."""
    spend_on(p)
    return str(p / p.leading_coefficient())


def size(polynomials: Iterable[Poly]) -> tuple[int, int]:
    """The most terms that one of them has, and the height of all their coefficients."""
    lists = list(map(Poly.coeffs, polynomials))
    return max(map(len, lists), default=0), height(list(chain.from_iterable(lists)))


def spend_on(p: Poly, more_bits: int | fmpz = 0) -> None:
    """Pay for one pass over p, in which its coefficients grow by that many bits."""
    spend(len(p) + 4, height(p.coeffs()) + more_bits)


def pay_for_deduction(signs: int, lemmas: Collection[Collection[int]], cells: int) -> None:
    """Pay for applying each lemma once, to sets of that many cells."""
    spend(signs + sum(len(lemma) ** 2 for lemma in lemmas), cells // 32)
