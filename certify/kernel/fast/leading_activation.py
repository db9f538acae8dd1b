"""A shortcut: `rules.activate` on the leading term of its argument.

Where that term is not zero, it is the one that the rule consults, and a tail needs no other. A
unit is *flat* if its term is zero on some class and cell. Flat units go by the rule.
"""

from collections.abc import Callable, Sequence
from functools import partial

from flint import fmpq

from ..core.errors import at
from ..core.family import PAPER
from ..core.ring import ZERO
from ..core.steps import PiecewisePolynomial, tail_degree
from ..induction import rules
from ..induction.arithmetic import common_denominator, line_at
from ..induction.by_cell import ByCell, Units, Vector, on_each_cell
from .leading_signs import RecordingSigns, leading_signs, patched
from .leading_terms import Row, Term, Top, coefficient, monomials_in, pay_for_row, tidied, vector_of


def activate(
    sigma: PiecewisePolynomial,
    top: Top,
    whole: Callable[[list[int]], Vector],
    signs: RecordingSigns,
) -> Vector | Top:
    """The result, or its top if it grows with N. `whole` gives the argument of some units."""
    if top.degree == 0:
        return rules.activate(PAPER, sigma, vector_of(top), signs)
    rules.require_affine_tails(sigma)
    sides = []
    for name, terms in zip(PAPER.classes, top.classes, strict=True):
        with at(**{"class": name}):
            sides.append(leading_signs(terms, top.units, top.bits, signs))
    flat = _flat_units(sides)
    by_rule = rules.activate(PAPER, sigma, whole(flat), signs) if flat else None
    if by_rule and len(flat) == top.units:
        return by_rule
    if tail_degree(sigma) > 0:
        # Where an argument's term is zero, so is the result's. The rule has checked its signs.
        return _along_the_tails(sigma, top, sides)
    tails = {-1: line_at(sigma.pieces[0], ZERO), 0: ZERO, 1: line_at(sigma.pieces[-1], ZERO)}

    def saturated(row: Row) -> Units:
        pay_for_row(row, 0)
        return list(map(tails.__getitem__, row))

    def with_flat_units(units: Units, patches: Units) -> Units:
        return list(patched(units, flat, patches))

    vector = [on_each_cell(saturated, rows) for rows in sides]
    if by_rule is None:
        return vector
    return [on_each_cell(with_flat_units, *pair) for pair in zip(vector, by_rule, strict=True)]


def _flat_units(sides: Sequence[ByCell[Row]]) -> list[int]:
    rows = (row for entry in sides for row in entry.values.values() if 0 in row)
    return sorted({unit for row in rows for unit, sign in enumerate(row) if not sign})


def _along_the_tails(sigma: PiecewisePolynomial, top: Top, sides: Sequence[ByCell[Row]]) -> Top:
    """Each entry of the top, times the slope of the tail that it ends in."""
    exact = {-1: sigma.pieces[0][1], 0: fmpq(0), 1: sigma.pieces[-1][1]}
    common = common_denominator(exact.values())
    slopes = {sign: int((slope * common).p) for sign, slope in exact.items()}
    bits = top.bits + max(slope.bit_length() for slope in slopes.values())
    classes = []
    for terms, signs in zip(top.classes, sides, strict=True):
        sums = {m: coefficient(terms, m, top.units, top.bits) for m in monomials_in(terms)}
        sloped = partial(_sloped, slopes, bits)
        classes.append(tidied((Term(m, on_each_cell(sloped, sums[m], signs)) for m in sums), bits))
    return Top(top.degree, top.units, classes, top.denominator * common, bits)


def _sloped(slopes: dict[int, int], bits: int, row: Row, signs: Row) -> Row:
    pay_for_row(row, bits)
    return tuple([x * slopes[sign] for x, sign in zip(row, signs, strict=True)])
