"""What an induction does to the entries of a vector, which are polynomials in N and θ."""

from collections.abc import Iterable
from itertools import chain

from flint import fmpq, fmpq_mat

from certify.algebra.matrix import Matrix
from certify.algebra.polynomials import RING, Poly
from certify.language.activations import Piecewise
from certify.language.expression import Expression, require_piecewise
from certify.support import limits
from certify.support.errors import InputError

Entries = list[Poly]


def require_affine_tails(expression: Expression) -> None:
    for activation in require_piecewise(expression):
        if activation.tail_degree > 1:
            raise InputError(
                f"{activation.name} has a tail of degree {activation.tail_degree}; "
                "a certificate needs constant or affine tails"
            )


def at_constant(activation: Piecewise, q: Poly) -> Poly:
    """σ(q), for a constant q."""
    return RING.constant(activation(q.leading_coefficient()))


def in_tail(activation: Piecewise, sign: int, q: Poly) -> Poly:
    """σ(q) for large N, if q runs to infinity on the side of that sign."""
    tail = activation.tail(sign)
    return q * tail[1] + tail[0]


def matrix_product(matrix: Matrix, classes: int, entries: Entries) -> Entries:
    """Unit after unit, the entries are values on that many classes; so are those of the result.

    The units share few monomials, and a column for each makes this one product of numbers.
    """
    terms = [q.to_dict() for q in entries]
    monomials = list(dict.fromkeys(chain.from_iterable(terms))) or [(0, 0, 0, 0)]
    size = len(monomials)
    numbers = [q.get(monomial, 0) for q in terms for monomial in monomials]
    rows = matrix.times(fmpq_mat(len(entries) // classes, size * classes, numbers))
    return [
        RING.from_dict(dict(zip(monomials, row[start : start + size], strict=True)))
        for row in rows
        for start in range(0, len(row), size)
    ]


def check_room_to_aggregate(entries: Iterable[Poly], times: int) -> None:
    """Refuse a run of ◇ before it is computed, if its result would be past a limit."""
    for q in filter(None, entries):
        limits.within(int(q.degrees()[0]) + times, limits.DEGREE, "for the degree in N")
        terms = len(q) * times**2 // 4
        height = times + max(map(fmpq.height_bits, q.coeffs()))
        limits.within(terms * height, limits.VALUE_BITS, "bits in a polynomial")
