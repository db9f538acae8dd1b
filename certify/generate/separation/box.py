"""The box of a separation: the wall crosses it, and no other sign that matters changes on it."""

from collections.abc import Sequence
from itertools import product

from flint import fmpq

from certify.algebra.numbers import check_size, simplest_between
from certify.algebra.polynomials import Box, Poly, bounds, value_at
from certify.algebra.roots import Blurred
from certify.families.theta import Theta

_WIDEST = fmpq(1, 16)
"""The farthest that a box reaches from its centre."""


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
