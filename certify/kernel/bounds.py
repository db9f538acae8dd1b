"""Exact bounds on polynomials over boxes. These alone settle signs."""

from math import prod

from flint import fmpq, fmpq_poly

from .budget import height, poly_height, spend, spend_on
from .family import HIGH, LOW, RING, Point, Poly

_ONE_PLUS_T = fmpq_poly([1, 1])


def termwise(p: Poly, low: Point, high: Point) -> tuple[fmpq, fmpq]:
    """Bounds on a box with no negative coordinate, where every monomial is monotone."""
    rising = RING.from_dict({monomial: c for monomial, c in p.terms() if c > 0})
    falling = p - rising
    return rising(*low) + falling(*high), rising(*high) + falling(*low)


def plain_sign(p: Poly) -> int:
    """The sign that a nonzero p has on all of Θ by its termwise bounds, or else 0.

    A bound of 0 is enough: on the open box no monomial but 1 reaches its value at a corner.
    """
    spend_on(p, 2 * p.total_degree())
    least, greatest = termwise(p, LOW, HIGH)
    return 1 if least >= 0 else -1 if greatest <= 0 else 0


def enclosure(p: Poly, low: Point, high: Point) -> tuple[fmpq, fmpq]:
    """Bounds on a closed box, which tighten as it shrinks: p is expanded at its low corner."""
    bits = height(p.coeffs()) + (p.total_degree() + 1) * height((*low, *high))
    spend(16 * prod(d + 1 for d in p.degrees()), bits)
    moved = p.compose(*(v + x for v, x in zip(RING.gens(), low, strict=True)))
    sides = tuple(b - a for a, b in zip(low, high, strict=True))
    return termwise(moved, (fmpq(0),) * 4, sides)


def nowhere_positive(f: fmpq_poly, a: fmpq, b: fmpq) -> bool:
    """If so, f ≤ 0 on [a, b]: as t runs through [0, ∞], (b + a·t)/(1 + t) runs through it."""
    spend(4 * len(f), poly_height(f) + len(f) * (a.height_bits() + b.height_bits()))
    on_unit_interval = f(fmpq_poly([a, b - a])).numer().coeffs()
    transformed = fmpq_poly(on_unit_interval[::-1])(_ONE_PLUS_T)
    return max(transformed.numer().coeffs(), default=0) <= 0
