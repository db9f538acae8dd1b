"""Exact bounds on polynomials over boxes. These alone settle signs."""

from flint import fmpq, fmpq_poly

from ..core.family import HIGH, LOW, Point, Poly
from .arithmetic import on_half_line, shifted, split_by_sign


def termwise(p: Poly, low: Point, high: Point) -> tuple[fmpq, fmpq]:
    """Bounds on a box with no negative coordinate, where every monomial is monotone."""
    rising, falling = split_by_sign(p)
    return rising(*low) + falling(*high), rising(*high) + falling(*low)


def plain_sign(p: Poly) -> int:
    """The sign that a nonzero p has on all of the paper's Θ by its termwise bounds, or else 0.

    A bound of 0 is enough: on the open box no monomial but 1 reaches its value at a corner.
    """
    least, greatest = termwise(p, LOW, HIGH)
    if least >= 0:
        return 1
    return -1 if greatest <= 0 else 0


def enclosure(p: Poly, low: Point, high: Point) -> tuple[fmpq, fmpq]:
    """Bounds on a closed box, which tighten as it shrinks: p is expanded at its low corner."""
    sides = tuple(b - a for a, b in zip(low, high, strict=True))
    return termwise(shifted(p, low, high), (fmpq(0),) * 4, sides)


def nowhere_positive(f: fmpq_poly, a: fmpq, b: fmpq) -> bool:
    """If so, f ≤ 0 on [a, b]: as t runs through [0, ∞], (b + a·t)/(1 + t) runs through it."""
    return max(on_half_line(f, a, b), default=0) <= 0
