"""The rules of `induction/rules.py`, for the highest power of N alone.

Call (d, t) a *top* of the vector q if, on every cell, q = Nᵈ·t + terms of lower degree in N, where
t is free of N. Entries of t may be 0. In the paper's family the quotient is D = N·D₁ + D₀ and the
sizes of the classes are N·s, where D₁, D₀ and s are free of N.

Lemma. Let (d, t) be a top of q.

  (1) If d = 0, then q = t. For every e > d, (e, 0) is a top of q too.
  (2) If (d, t′) is a top of q′, then (d, A·t + B·t′) is one of A·q + B·q′, for any rational
      matrices A and B that act on the units.
  (3) (d + 1, D₁·t) is a top of D·q, and (d + 1, s·t) is one of the sum over all nodes.
  (4) Let d ≥ 1, and let σ have the tails a₋x + b₋ and a₊x + b₊. Where an entry of t is not 0, the
      rule for σ consults just its sign, ±, and gives a±·q + b±. So (d, a±·t) is a top of σ(q),
      with 0 wherever t is 0.

Proof. For (1) to (3), multiply out and compare the highest coefficients. In (4), an entry of t that
is not 0 is the leading coefficient of q's entry, which is then not constant. Any other entry of q
has a degree below d. The rule makes it a constant, or puts it into a line; either way its degree
stays below d. ∎
"""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from math import lcm
from typing import TYPE_CHECKING, NamedTuple

from flint import fmpq, fmpz_mat
from msgspec import Struct

from ..core.budget import spend
from ..core.errors import at
from ..core.family import HIGH, LOW, PAPER, RING, ZERO, N, Poly
from ..core.steps import Layer, Matrix, PiecewisePolynomial, tail_degree
from ..induction import rules
from ..induction.arithmetic import line_at
from ..induction.by_cell import ByCell, Units, Vector, everywhere, on_each_cell
from . import tables
from .tables import Monomial, Row, Table, Term, collected, merged, pay_for_row

if TYPE_CHECKING:
    from ..locality.signs import CellSigns

_D1 = [[tables.integer_terms(count // N) for count in row] for row in PAPER.quotient]
_S = [tables.integer_terms(size // N) for size in PAPER.sizes]


class Top(NamedTuple):
    degree: int
    t: Table


def top_of(q: Vector) -> Top:
    return Top(*tables.highest_coefficients(q))


def vector_of(top: Top) -> Vector:
    """(1), for a top of degree 0. Every rule keeps entries in ℚ + Nℚ[N, θ], so t holds numbers."""
    return tables.numbers(top.t)


def linear(coefficients: Sequence[fmpq], tops: Sequence[Top]) -> Top:
    """(2). By (1), a summand of lower degree adds nothing."""
    degree = max(top.degree for top in tops)
    summands = zip(coefficients, tops, strict=True)
    highest = [(c, top.t) for c, top in summands if top.degree == degree]
    return Top(degree, tables.weighted_sum(highest))


def multiply(matrix: Matrix, tops: Sequence[Top]) -> Top:
    """(2): a matrix times the units of some tops of one degree, one after another."""
    joined = tables.join([top.t for top in tops])
    return Top(tops[0].degree, tables.matrix_product(matrix, joined))


def aggregate(top: Top) -> Top:
    """(3)."""
    return Top(top.degree + 1, tables.across_classes(_D1, top.t))


def total(top: Top) -> Top:
    """(3). The sum is the same on every class."""
    one = tables.across_classes([_S], top.t)
    return Top(top.degree + 1, one._replace(classes=one.classes * len(PAPER.classes)))


def activate(
    sigma: PiecewisePolynomial, top: Top, whole: Callable[[list[int]], Vector], signs: "CellSigns"
) -> Vector | Top:
    """(4): the vector σ(q), or its top if a tail has a slope. `whole` gives some units of q.

    A unit is *flat* if it has a 0 in t. There the rule consults a lower coefficient, so flat units
    go by the rule.
    """
    if top.degree == 0:
        return rules.activate(PAPER, sigma, vector_of(top), signs)
    rules.require_affine_tails(sigma)
    sides = []
    for name, terms in zip(PAPER.classes, top.t.classes, strict=True):
        with at(**{"class": name}):
            sides.append(signs_of(terms, top.t.units, top.t.bits, signs))

    flat = _flat_units(sides)
    by_rule: Vector = [everywhere([])] * len(sides)
    if flat:
        by_rule = rules.activate(PAPER, sigma, whole(flat), signs)
    if len(flat) == top.t.units:
        return by_rule

    below, above = sigma.pieces[0], sigma.pieces[-1]
    if tail_degree(sigma) > 0:
        slopes = {-1: below[1], 0: fmpq(0), 1: above[1]}
        return Top(top.degree, tables.scaled_by_signs(top.t, sides, slopes))

    constants = {-1: line_at(below, ZERO), 0: ZERO, 1: line_at(above, ZERO)}

    def saturated(side: Row, of_flat_units: Units) -> Units:
        tables.pay_for_row(side)
        units = [constants[sign] for sign in side]
        for unit, value in zip(flat, of_flat_units, strict=True):
            units[unit] = value
        return units

    return [on_each_cell(saturated, *entries) for entries in zip(sides, by_rule, strict=True)]


def _flat_units(sides: Sequence[ByCell[Row]]) -> list[int]:
    flat: set[int] = set()
    for entry in sides:
        for side in entry.values.values():
            if 0 in side:
                flat.update(unit for unit, sign in enumerate(side) if sign == 0)
    return sorted(flat)


def argument(layer: Layer, inputs: Sequence[Top]) -> Top:
    """What `rules.layer` hands to the activation. Summands of lower degree are not computed."""
    own, neigh, everyone = (_highest_part(m, inputs) for m in (layer.own, layer.neigh, layer.total))
    degree = max(
        own.degree if own else 0,
        neigh.degree + 1 if neigh else 0,
        everyone.degree + 1 if everyone else 0,
    )
    summands = []
    if degree == 0:
        summands.append(top_of(rules.constant(PAPER, layer.bias)))
    if own and own.degree == degree:
        summands.append(multiply(own.matrix, own.inputs))
    if neigh and neigh.degree + 1 == degree:
        summands.append(aggregate(multiply(neigh.matrix, neigh.inputs)))
    if everyone and everyone.degree + 1 == degree:
        summands.append(total(multiply(everyone.matrix, everyone.inputs)))
    return summands[0] if len(summands) == 1 else linear([fmpq(1)] * len(summands), summands)


class _Part(NamedTuple):
    """Some inputs of a layer, all of one degree, and the columns of a matrix that read them."""

    degree: int
    inputs: Sequence[Top]
    matrix: Matrix


def _highest_part(matrix: Matrix | None, inputs: Sequence[Top]) -> _Part | None:
    """Of the inputs for which the matrix has a weight, those of the highest degree, if any.

    By (1), the others add nothing to the product's top.
    """
    if matrix is None or matrix.numerators.is_zero():
        return None
    if len(inputs) == 1:
        return _Part(inputs[0].degree, inputs, matrix)
    columns, start = matrix.numerators.transpose().tolist(), 0
    read = []
    for top in inputs:
        its_columns = columns[start : start + top.t.units]
        start += top.t.units
        if any(any(column) for column in its_columns):
            read.append((top, its_columns))
    degree = max(top.degree for top, _ in read)
    highest, kept = [], []
    for top, its_columns in read:
        if top.degree == degree:
            highest.append(top)
            kept += its_columns
    numerators = fmpz_mat(kept).transpose()
    return _Part(degree, highest, Matrix(numerators, matrix.denominators, matrix.bits))


Coefficients = dict[Monomial, Row]
"""One polynomial for each unit, in one case."""
SomeSigns = Sequence[int | None]
"""For each unit its sign, or None if that is still to be found."""


def signs_of(terms: Sequence[Term], units: int, bits: int, signs: "CellSigns") -> ByCell[Row]:
    """On each cell, the sign of each unit's sum of terms. It is 0 for the zero polynomial alone.

    `CellSigns.leading` would take each from `bounds.plain_sign` if it can, and else from the cell.
    Here the same bounds are computed on rows of integers, for all units at once.
    """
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
