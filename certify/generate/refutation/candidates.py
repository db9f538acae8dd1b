"""Which graphs a refutation tries at one N: all of them, or those on lines across a wall."""

from collections.abc import Iterator
from itertools import product
from random import Random
from typing import NamedTuple

from flint import fmpq, fmpz, fmpz_poly

from certify.algebra.polynomials import Box, Poly, along
from certify.families.family import Family, Instance
from certify.generate.separation.wall import SeparatingWall, region_of

Span = tuple[fmpz, fmpz]
"""The least and the greatest of a run of integers."""


class Crossing(NamedTuple):
    """The graphs that differ in a1 alone. The wall is strictly between `below` and `above`."""

    n: fmpz
    below: fmpz
    above: fmpz
    a2: fmpz
    t: fmpz
    a1_span: Span
    """The a1 that the family allows."""

    def straddles(self) -> Iterator[tuple[Instance, Instance]]:
        """Two graphs at equal distances from the wall, the nearest first.

        A target may flip at a distance like N^(2/3) from its wall, so there are distances that
        are small powers of 2, and distances that are such fractions of N.
        """
        powers = [1 << k for k in range(self.n.bit_length().bit_length())]
        distances = {fmpz(0), *(fmpz(1) << k - 1 for k in powers), *(self.n >> k for k in powers)}
        least, greatest = self.a1_span
        for distance in sorted(distances):
            if least <= self.below - distance and self.above + distance <= greatest:
                yield self.at(self.below - distance), self.at(self.above + distance)

    def at(self, a1: fmpz) -> Instance:
        return Instance(self.n, a1, self.a2, self.t)


def all_graphs(family: Family, n: fmpz) -> list[Instance]:
    """Every G_N of the region, but for those that exchanging the tracks turns into one listed."""
    runs = (map(fmpz, range(low, high + 1)) for low, high in _spans(n, region_of(family)))
    graphs = [Instance(n, a1, a2, t) for a1, a2, t in product(*runs)]
    return [g for g in graphs if g.a1 <= g.a2] if _tracks_are_alike(family) else graphs


def has_graphs(family: Family, n: fmpz) -> bool:
    return all(low <= high for low, high in _spans(n, region_of(family)))


def scattered(family: Family, n: fmpz, count: int, rng: Random) -> list[Instance]:
    """Graphs from all over the region."""
    if not has_graphs(family, n):
        return []
    spans = _spans(n, region_of(family))
    return [Instance(n, *(_draw(rng, span) for span in spans)) for _ in range(count)]


def crossings(
    family: Family, wall: SeparatingWall, n: fmpz, count: int, rng: Random
) -> list[Crossing]:
    """Random lines across the wall: `count` within its box, if N has them, and some elsewhere.

    As N grows, ever fewer of them meet the wall near one of the candidate's own walls.
    """
    region = region_of(family)
    found = [_crossing_near(wall, n, region, rng) for _ in range(count)]
    if wall.box != region:
        found += [_crossing(wall.polynomial, n, region, region, rng) for _ in range(count)]
    return list(dict.fromkeys(filter(None, found)))


def _tracks_are_alike(family: Family) -> bool:
    """Whether exchanging u1 and u2 gives an isomorphic graph, with the same judged class."""
    tracks = [family.classes.index(name) for name in ("W1+", "W1-", "W2+", "W2-")]
    first, second = tracks[:2], tracks[2:]
    same_features = all(
        [feature[x] for x in first] == [feature[x] for x in second] for feature in family.features
    )
    return same_features and family.box[0] == family.box[1] and family.judged not in tracks


def _spans(n: fmpz, box: Box) -> list[Span]:
    """The a1 = N·u1, a2 = N·u2 and t = 2Nα of the graphs strictly inside the box."""
    sides = zip((n, n, 2 * n), box, strict=True)
    return [((low * m).floor() + 1, (high * m).ceil() - 1) for m, (low, high) in sides]


def _draw(rng: Random, span: Span) -> fmpz:
    return span[0] + rng.randrange(int(span[1] - span[0]) + 1)


def _crossing_near(wall: SeparatingWall, n: fmpz, region: Box, rng: Random) -> Crossing | None:
    """A steep wall meets few lines of its box, so this closes in on the line that it does meet."""
    for halvings in (0, 0, 0, *(1 << k for k in range(n.bit_length().bit_length()))):
        sides = zip((wall.u2, wall.alpha), wall.box[1:], strict=True)
        shrink = fmpz(1) << halvings
        near = [(x + (low - x) / shrink, x + (high - x) / shrink) for x, (low, high) in sides]
        if found := _crossing(wall.polynomial, n, [wall.box[0], *near], region, rng):
            return found
    return None


def _crossing(wall: Poly, n: fmpz, box: Box, region: Box, rng: Random) -> Crossing | None:
    """Where a random line of the box meets the wall, if it does."""
    (low, high), *others = spans = _spans(n, box)
    if any(least > greatest for least, greatest in spans):
        return None
    a2, t = (_draw(rng, span) for span in others)
    in_u1 = along(wall, [fmpq(a2, n), fmpq(t, 2 * n)]).numer().coeffs()
    in_a1 = fmpz_poly([c * n ** (len(in_u1) - 1 - k) for k, c in enumerate(in_u1)])
    if in_a1(low) * in_a1(high) >= 0:
        return None
    last = _last_before_rise(in_a1 if in_a1(high) > 0 else -in_a1, low, high)
    below = last - 1 if in_a1(last) == 0 else last
    return Crossing(n, below, last + 1, a2, t, _spans(n, region)[0])


def _last_before_rise(p: fmpz_poly, low: fmpz, high: fmpz) -> fmpz:
    """An x with p(x) ≤ 0 < p(x + 1). N may have thousands of digits, hence Newton's method."""
    derivative, x = p.derivative(), (low + high) // 2
    while high - low > 1:
        value, slope = p(x), derivative(x)
        low, high = (low, x) if value > 0 else (x, high)
        guess = x - value // slope if slope > 0 else low - 1
        x = min(max(guess, low + 1), high - 1) if low <= guess <= high else (low + high) // 2
    return low
