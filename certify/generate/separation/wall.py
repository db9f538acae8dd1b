"""A separating wall: the region in which it is looked for, and the box about it.

The wall crosses that box, and no other sign that matters changes on it.
"""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from flint import fmpq

from certify.algebra.numbers import check_size, simplest_between
from certify.algebra.polynomials import U1, U2, Box, N, Poly, bounds, value_at
from certify.algebra.roots import Blurred
from certify.families import paper
from certify.families.family import Family, Theta

FARTHEST = fmpq(64)
"""Where a range without an upper end is cut off."""
_WIDEST = fmpq(1, 16)
"""The farthest that a box reaches from its centre."""


class SeparatingWall(NamedTuple):
    """In `box`, a query's eventual verdict on the judged class is that of `polynomial` > 0.

    The wall crosses the box's line in the direction of u1 that lies at `u2` and `alpha`.
    """

    polynomial: Poly
    box: Box
    u2: fmpq
    alpha: fmpq
    values: tuple[Poly, Poly]
    """The judged class's for large N, on the positive side and on the negative."""
    solved: Poly | None = None
    """If there is one, the verdict and the second value are instead those on the wall α = it."""


ESTAR_WALL = SeparatingWall(
    paper.CRITICAL_PLANE,
    paper.BOX,
    u2=fmpq(7, 24),
    alpha=fmpq(7, 12),
    values=(2 * N * paper.CRITICAL_PLANE,) * 2,
)
"""Proposition 5.2. The plane passes through the centre of Θ."""


def region_of(family: Family) -> Box:
    return tuple((low, FARTHEST if high is None else high) for low, high in family.box)


def reaching(alpha: fmpq) -> Box:
    """A region of a plan's family, well beyond that α."""
    return (fmpq(0), fmpq(1)), (fmpq(0), fmpq(1)), (fmpq(0), max(FARTHEST, fmpq(2 * alpha.ceil())))


def put(p: Poly, alpha: Poly) -> Poly:
    return p.compose(N, U1, U2, alpha)


def without(wall: Poly, top: Poly) -> Poly:
    """What is left of a coefficient when all factors of the wall are divided out."""
    while not (common := top.gcd(wall)).is_constant():
        top /= common
    return top


def is_bounded(family: Family) -> bool:
    """Whether the region is all of Θ."""
    return all(high is not None for _, high in family.box)


def restriction(family: Family) -> str:
    """For a message that says what was searched: words that follow "Θ" or "the family"."""
    return "" if is_bounded(family) else f" below α = {FARTHEST}"


def box_about(centre: Theta, wall: Poly, nonzero: Sequence[Poly], region: Box, bits: int) -> Box:
    """A wide box with simple corners, about a point that is within 2^-bits of the wall."""

    def fits(halvings: int) -> bool:
        box = _box(centre, region, halvings)
        corners = [value_at(wall, corner) for corner in product(*box)]
        clear = (least * greatest > 0 for least, greatest in (bounds(p, box) for p in nonzero))
        return min(corners) < 0 < max(corners) and all(clear)

    too_wide, enough = -1, 0
    while not fits(enough):
        if enough > bits:
            raise Blurred
        too_wide, enough = enough, 2 * enough + 1
    while enough - too_wide > 1:
        middle = (too_wide + enough) // 2
        too_wide, enough = (too_wide, middle) if fits(middle) else (middle, enough)
    box = _box(centre, region, enough)
    check_size(end for side in box for end in side)
    return box


def _box(centre: Theta, region: Box, halvings: int) -> Box:
    reach, box = _WIDEST / (1 << halvings), []
    for x, (low, high) in zip(centre, region, strict=True):
        down, up = min(x - low, reach), min(high - x, reach)
        box.append((simplest_between(x - down, x - down / 2), simplest_between(x + up / 2, x + up)))
    return box
