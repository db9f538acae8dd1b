"""The polynomials whose signs the induction consults, and what each sign says about u.

Lemmas on those signs are as in docs/format.md, but with the generator's own numbers for them.
"""

from typing import NamedTuple

from flint import fmpq, fmpq_poly
from msgspec import Struct

from certify.algebra.polynomials import Poly, primitive
from certify.families import paper


class Bound(Struct, frozen=True, eq=False):
    """u^power > limit(α), or < it, on either track. With power 0 it says limit(α) > 0."""

    lower: bool
    power: int
    limit: fmpq_poly


FLOOR = Bound(True, 1, fmpq_poly([paper.U_RANGE[0]]))
CEILING = Bound(False, 1, fmpq_poly([paper.U_RANGE[1]]))

_OTHER_TRACK = {0: 0, 1: 2, 2: 1}


class Walls:
    """Signs are ±k for polynomial k. Each polynomial enters with its mirror image."""

    def __init__(self) -> None:
        self.oriented: dict[int, Poly] = {}
        """The polynomial that a sign calls positive."""
        self.mirror: dict[int, int] = {}
        """The sign that says the same with u1 and u2 exchanged."""
        self.bound: dict[int, Bound] = {}
        """Only for the separated signs, those of a polynomial p(α) + c·u^k."""
        self.track: dict[int, int] = {}
        """For a separated sign, the i of its u_i, or 0 if it has none."""
        self._numbers: dict[str, int] = {}

    def sign_for(self, p: Poly) -> int:
        """The sign that says p > 0."""
        wall = primitive(p)
        number = self._numbers.get(str(wall)) or self._enter(wall)
        return number if p.leading_coefficient() > 0 else -number

    def _enter(self, wall: Poly) -> int:
        number = self._number(wall)
        image = paper.mirror(wall)
        flip = 1 if image.leading_coefficient() > 0 else -1
        twin = flip * self._number(image * flip)
        self.mirror |= {number: twin, -number: -twin, twin: number, -twin: -number}
        if separated := _separate(wall):
            track, positive, negative = separated
            for k, i in ((number, track), (twin, _OTHER_TRACK[track])):
                self.bound |= {k: positive, -k: negative}
                self.track |= {k: i, -k: i}
        return number

    def _number(self, wall: Poly) -> int:
        number = self._numbers.setdefault(str(wall), len(self._numbers) + 1)
        self.oriented |= {number: wall, -number: -wall}
        return number


def _separate(wall: Poly) -> tuple[int, Bound, Bound] | None:
    """The track of a separated polynomial, and what its two signs say."""
    free, bound = fmpq_poly([]), []
    for (_, u1, u2, alpha), c in wall.terms():
        if u1 or u2:
            bound.append((int(u1), int(u2), alpha, c))
        else:
            free[int(alpha)] = c
    if not bound:
        return 0, Bound(True, 0, free), Bound(True, 0, -free)
    u1, u2, alpha, c = bound[0]
    if len(bound) > 1 or alpha or (u1 and u2):
        return None
    limit = -free / c
    return 1 if u1 else 2, Bound(c > 0, u1 + u2, limit), Bound(c < 0, u1 + u2, limit)


class Split(NamedTuple):
    variable: str
    at: fmpq


class Product(NamedTuple):
    """A factor cites a sign in α alone, or a lower and an upper bound on u; None is Θ's edge."""

    factors: list[list[int | None]]
    identity: tuple[Poly, Poly] | None = None
    """h and r, where the product is h²·r."""


class Sum(NamedTuple):
    terms: list[tuple[int, Poly]]
    """Signs, each with its multiplier."""


Rule = Split | Product | Sum


class Lemma(NamedTuple):
    """The signs hold together nowhere in Θ. The evidence is a tree in prefix order."""

    signs: list[int]
    evidence: list[Rule]
