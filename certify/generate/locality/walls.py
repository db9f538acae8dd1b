"""The polynomials whose signs the induction consults, and the elimination of u from them.

Each sign of a separated polynomial is a bound on u. Lower and upper bounds leave room exactly where
each lower bound leaves room under each upper one. So a set of signs casts on the α-axis a *shadow*:
the meet of those of its pairs. Where it casts none, a lemma says why.
"""

from collections.abc import Sequence
from functools import cache
from itertools import product
from math import gcd
from typing import NamedTuple

from flint import fmpq, fmpq_poly
from msgspec import Struct

from certify.algebra.polynomials import RING, Poly, primitive
from certify.algebra.roots import Intervals, Line, descartes, meet
from certify.families.paper import ALPHA_RANGE, U_RANGE, mirror
from certify.generate.locality.lemmas import Factor, Lemma, Product, covering
from certify.support import limits


class Bound(Struct, frozen=True, eq=False):
    """u^power > limit(α), or < it, on either track. With power 0 it says limit(α) > 0."""

    lower: bool
    power: int
    limit: fmpq_poly


FLOOR = Bound(True, 1, fmpq_poly([U_RANGE[0]]))
CEILING = Bound(False, 1, fmpq_poly([U_RANGE[1]]))

_BELOW_THE_FLOOR = U_RANGE[0] * 4 / 5
"""Any positive number below the range of u would do."""
_ONE = fmpq_poly([1])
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
        self.known: dict[str, int] = {}
        """By its text, the sign that calls a wall positive, or a multiple that was asked for."""

    def sign_for(self, p: Poly) -> int:
        """The sign that says p > 0."""
        wall = primitive(p)
        number = self.known.get(str(wall)) or self._enter(wall)
        return self.known.setdefault(str(p), number if p.leading_coefficient() > 0 else -number)

    def _enter(self, wall: Poly) -> int:
        number = self._number(wall)
        image = mirror(wall)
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
        number = self.known.setdefault(str(wall), len(self.oriented) // 2 + 1)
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


class Room(NamedTuple):
    """Where `factor` is positive. Elsewhere there is no room, given that `guard` is not."""

    shadow: Intervals
    gaps: Intervals
    factor: fmpq_poly
    guard: fmpq_poly | None = None


class Elimination:
    def __init__(self, walls: Walls, bits: int) -> None:
        self.walls, self.line = walls, Line(ALPHA_RANGE, bits)
        self.room = cache(self._room)

    def _room(self, lower: Bound, upper: Bound | None) -> Room:
        """The room between two bounds on u, or for one sign in α alone."""
        factor, guard = lower.limit, None
        if upper:
            common = gcd(lower.power, upper.power)
            j, k = lower.power // common, upper.power // common
            factor = _power(upper.limit, j) - _power(lower.limit, k)
            guard = -lower.limit if k % 2 == 0 else None
        shadow = self.line.positive(factor)
        gaps = self.line.gaps(shadow)
        if gaps and guard is not None:
            # An even power forgets the bound's sign. Well below the floor it says nothing anyway.
            gaps = meet(gaps, self.line.positive(lower.limit - _BELOW_THE_FLOOR**lower.power))
            shadow = self.line.gaps(gaps)
        return Room(shadow, gaps, factor, guard)

    def _room_of(self, factor: Factor) -> Room:
        lower, *upper = map(self.walls.bound.get, factor)
        return self.room(lower or FLOOR, (upper[0] or CEILING) if upper else None)

    def alone(self, sign: int) -> Intervals:
        """Where a sign can hold in Θ; everywhere, for all we know, if it is not separated."""
        bound = self.walls.bound.get(sign)
        if bound is None:
            return self.line.whole
        if bound.power == 0:
            return self.room(bound, None).shadow
        return (self.room(bound, CEILING) if bound.lower else self.room(FLOOR, bound)).shadow

    def lemma(self, signs: Sequence[int]) -> Lemma:
        """Of signs that cast no shadow, a few that cast none, and the evidence for that."""
        # By track, where track 0 has the signs in α alone.
        lowers, uppers = [[], [0], [0]], [[], [0], [0]]
        for sign in signs:
            if bound := self.walls.bound.get(sign):
                (lowers if bound.lower else uppers)[self.walls.track[sign]].append(sign)
        pairs = (pair for track in (1, 2) for pair in product(lowers[track], uppers[track]))
        gaps = {factor: self._room_of(factor).gaps for factor in (*zip(lowers[0]), *pairs)}
        return covering(self.line, "alpha", gaps, self._product)

    def _product(self, factors: Sequence[Factor], a: fmpq, b: fmpq) -> Product | None:
        """Where two gaps meet, both factors change sign, so their product is a square times
        something negative. Every point thus has an interval around it that some product closes.
        """
        whole = _ONE
        for room in map(self._room_of, factors):
            if room.guard is not None and any(descartes(room.guard, a, b)):
                return None
            whole *= room.factor
        if not any(descartes(whole, a, b)):
            return Product(factors)
        root = _ONE
        for factor, power in whole.factor_squarefree()[1]:
            root *= factor ** (power // 2)
        rest = whole // (root * root)
        if root.degree() == 0 or any(descartes(rest, a, b)):
            return None
        return Product(factors, (_in_alpha(root), _in_alpha(rest)))


def _power(base: fmpq_poly, n: int) -> fmpq_poly:
    height = base.numer().height_bits() + base.denom().bit_length()
    limits.within((base.degree() * n + 1) * height * n, limits.VALUE_BITS, "bits in a polynomial")
    return base**n


def _in_alpha(f: fmpq_poly) -> Poly:
    return RING.from_dict({(0, 0, 0, k): c for k, c in enumerate(f.coeffs())})
