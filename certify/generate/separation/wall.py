"""What the search for a separation finds."""

from typing import NamedTuple

from flint import fmpq

from certify.algebra.polynomials import Box, Poly
from certify.families import paper


class SeparatingWall(NamedTuple):
    """In `box`, a query's eventual verdict on the judged class is that of `polynomial` > 0.

    The wall crosses the box's line in the direction of u1 that lies at `u2` and `alpha`.
    """

    polynomial: Poly
    box: Box
    u2: fmpq
    alpha: fmpq


class Flip(NamedTuple):
    """A wall, and the judged class's value for large N on its positive and its negative side."""

    wall: SeparatingWall
    positive: Poly
    negative: Poly


def _middle(ends: tuple[fmpq, fmpq]) -> fmpq:
    return (ends[0] + ends[1]) / 2


ESTAR_WALL = SeparatingWall(
    paper.CRITICAL_PLANE, paper.BOX, _middle(paper.U_RANGE), _middle(paper.ALPHA_RANGE)
)
"""Proposition 5.2. The plane passes through the centre of Θ."""
