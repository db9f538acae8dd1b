"""Estimates that decide whether a certificate states its vectors or leaves them to be derived."""

from collections.abc import Sequence
from math import prod

from certify.generate.locality.leading_terms import Top
from certify.generate.locality.vectors import CLASSES_IN_PART
from certify.language.expression import Layer, Linear, Step

ROOM = 750_000
"""Characters that the vectors of any certificate may take."""
ROOM_FOR_A_WEIGHT = 3
"""No network file has fewer characters for each weight."""

_FOR_A_TERM, _FOR_A_CELL = 12, 5
"""Characters beside the digits: a term's sign and variables, and a cell's place in a list."""


def room_for_vectors(steps: Sequence[Step]) -> int:
    return ROOM + ROOM_FOR_A_WEIGHT * sum(map(_weights, steps))


def _weights(step: Step) -> int:
    if isinstance(step, Layer):
        matrices = filter(None, (step.own, step.neigh, step.total))
        return sum(m.numerators.nrows() * m.numerators.ncols() for m in matrices)
    return len(step.terms) if isinstance(step, Linear) else 0


def characters(top: Top, cells: int) -> int:
    """About the length of a whole vector's text, from its leading term alone."""
    rows = [row for terms in top.parts for term in terms for row in term.rows.values.values()]
    largest = max((max(max(row), -min(row)) for row in rows), default=0)
    digits = (largest.bit_length() + top.denominator.bit_length()) * 3 // 10
    cases = [min(cells, prod(len(term.rows.values) for term in terms)) for terms in top.parts]
    if top.degree == 0:
        each = digits + 5
    else:
        # Lower powers of N bring one track's cases to O, and from there to the other track.
        cases = [cells] * 3 if top.degree > 1 else [cells, *cases[1:]]
        each = (top.degree + 1) * (top.degree + 2) // 2 * (digits + _FOR_A_TERM)
    return sum(
        classes * (count * top.units * each + _FOR_A_CELL * cells * (count > 1))
        for classes, count in zip(CLASSES_IN_PART, cases, strict=True)
    )
