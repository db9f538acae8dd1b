"""Which graphs a refutation tries at one N: all of them, or those on lines across a wall."""

from collections.abc import Iterator
from itertools import combinations_with_replacement, product
from random import Random
from typing import NamedTuple

from flint import fmpq, fmpz, fmpz_poly

from certify.algebra.polynomials import Box, Poly
from certify.families.paper import BOX
from certify.families.theta import Instance
from certify.generate.separation.projection import along

Span = tuple[fmpz, fmpz]
"""The least and the greatest of a run of integers."""


class Wall(NamedTuple):
    """In `box` a query's eventual verdict on O is that of `polynomial` > 0.

    The wall crosses the box's line in the direction of u1 that lies at `u2` and `alpha`.
    """

    polynomial: Poly
    box: Box
    u2: fmpq
    alpha: fmpq


class Crossing(NamedTuple):
    """The graphs that differ in a1 alone. The wall is strictly between `below` and `above`."""

    n: fmpz
    below: fmpz
    above: fmpz
    a2: fmpz
    t: fmpz

    def straddles(self) -> Iterator[tuple[Instance, Instance]]:
        """Two graphs at equal distances from the wall, the nearest first.

        A target may flip at a distance like N^(2/3) from its wall, so there are distances that
        are small powers of 2, and distances that are such fractions of N.
        """
        powers = [1 << k for k in range(self.n.bit_length().bit_length())]
        distances = {fmpz(0), *(fmpz(1) << k - 1 for k in powers), *(self.n >> k for k in powers)}
        least, greatest = _spans(self.n, BOX)[0]
        for distance in sorted(distances):
            if least <= self.below - distance and self.above + distance <= greatest:
                yield self.at(self.below - distance), self.at(self.above + distance)

    def at(self, a1: fmpz) -> Instance:
        return Instance(self.n, a1, self.a2, self.t)


def _spans(n: fmpz, box: Box) -> list[Span]:
    """The a1, a2 and t of the graphs strictly inside the box."""
    sides = zip((n, n, 2 * n), box, strict=True)
    return [((low * m).floor() + 1, (high * m).ceil() - 1) for m, (low, high) in sides]


def _draw(rng: Random, span: Span) -> fmpz:
    return span[0] + rng.randrange(int(span[1] - span[0]) + 1)


def all_graphs(n: fmpz) -> list[Instance]:
    """Every G_N, but for those that exchanging u1 and u2 shows to be isomorphic to one listed."""
    a, _, t = (list(map(fmpz, range(low, high + 1))) for low, high in _spans(n, BOX))
    return [Instance(n, *both, t) for both, t in product(combinations_with_replacement(a, 2), t)]


def scattered(n: fmpz, count: int, rng: Random) -> list[Instance]:
    """Graphs from all over Θ."""
    spans = _spans(n, BOX)
    if any(low > high for low, high in spans):
        return []
    return [Instance(n, *(_draw(rng, span) for span in spans)) for _ in range(count)]


def crossings(wall: Wall, n: fmpz, count: int, rng: Random) -> list[Crossing]:
    """Random lines across the wall: `count` within its box, if N has them, and some elsewhere.

    As N grows, ever fewer of them meet the wall near one of the candidate's own walls.
    """
    found = [_crossing_near(wall, n, rng) for _ in range(count)]
    if wall.box != BOX:
        found += [_crossing(wall.polynomial, n, BOX, rng) for _ in range(count)]
    return list(dict.fromkeys(filter(None, found)))


def _crossing_near(wall: Wall, n: fmpz, rng: Random) -> Crossing | None:
    """A steep wall meets few lines of its box, so this closes in on the line that it does meet."""
    for halvings in (0, 0, 0, *(1 << k for k in range(n.bit_length().bit_length()))):
        sides = zip((wall.u2, wall.alpha), wall.box[1:], strict=True)
        shrink = fmpz(1) << halvings
        near = [(x + (low - x) / shrink, x + (high - x) / shrink) for x, (low, high) in sides]
        if found := _crossing(wall.polynomial, n, [wall.box[0], *near], rng):
            return found
    return None


def _crossing(wall: Poly, n: fmpz, box: Box, rng: Random) -> Crossing | None:
    (low, high), *others = spans = _spans(n, box)
    if any(least > greatest for least, greatest in spans):
        return None
    a2, t = (_draw(rng, span) for span in others)
    in_u1 = along(wall, [fmpq(a2, n), fmpq(t, 2 * n)]).numer().coeffs()
    p = fmpz_poly([c * n**k for k, c in enumerate(in_u1[::-1])][::-1])
    if p(low) * p(high) >= 0:
        return None
    last = _last_before_rise(p if p(high) > 0 else -p, low, high)
    return Crossing(n, last - 1 if p(last) == 0 else last, last + 1, a2, t)


def _last_before_rise(p: fmpz_poly, low: fmpz, high: fmpz) -> fmpz:
    """An x with p(x) ≤ 0 < p(x + 1). N may have thousands of digits, hence Newton's method."""
    derivative, x = p.derivative(), (low + high) // 2
    while high - low > 1:
        value, slope = p(x), derivative(x)
        low, high = (low, x) if value > 0 else (x, high)
        guess = x - value // slope if slope > 0 else low - 1
        x = min(max(guess, low + 1), high - 1) if low <= guess <= high else (low + high) // 2
    return low
