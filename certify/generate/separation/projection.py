"""Walls on lines parallel to an axis: where they cut a line, and where the cuts change order."""

from collections.abc import Iterable, Sequence

from flint import fmpq, fmpq_poly

from certify.algebra.numbers import simplest_between
from certify.algebra.polynomials import RING, Poly, bounds, primitive
from certify.algebra.roots import Line
from certify.families.paper import ALPHA_RANGE, BOX, plain_sign
from certify.families.theta import Theta
from certify.language.activations import X

MOST_WORK = 2_000_000
"""A dearer resultant is left out."""
_BOUNDED_DEGREE = 16
"""Above it, the finer bounds cost more than the polynomials that they would rule out."""


def along(p: Poly, rest: Sequence[fmpq]) -> fmpq_poly:
    """With the last coordinates of θ fixed at `rest`, p as a polynomial in the one before them."""
    axis = 2 - len(rest)
    result = fmpq_poly([])
    for powers, c in p.subs(dict(zip(Theta._fields[axis + 1 :], rest, strict=True))).terms():
        result[int(powers[axis + 1])] = c
    return result


class Factors:
    """The irreducible polynomials that may have a zero in Θ, numbered as they are met."""

    def __init__(self) -> None:
        self.polys: list[Poly] = []
        self.work, self.complete = 0, True
        self._numbers: dict[str, int] = {}
        self._of: dict[str, frozenset[int]] = {}
        self._meetings: dict[tuple[int, int, int], frozenset[int]] = {}
        self.edges = [[self._number(RING.gen(v + 1) - x) for x in BOX[v]] for v in range(3)]

    def _number(self, p: Poly) -> int:
        p = primitive(p)
        number = self._numbers.setdefault(str(p), len(self.polys))
        if number == len(self.polys):
            self.polys.append(p)
        return number

    def of(self, p: Poly) -> frozenset[int]:
        if (text := str(p)) not in self._of:
            self.work += 50 + 4 * len(text)
            factors = [f for f, _ in p.factor()[1]] if _may_vanish(p) else []
            self._of[text] = frozenset(map(self._number, filter(_may_vanish, factors)))
        return self._of[text]

    def project(self, axis: int, ends: Iterable[int], walls: Iterable[int]) -> set[int]:
        """Polynomials free of the axis. Until one is zero, no wall comes in between the ends."""
        found = set()
        for wall in walls:
            if self.polys[wall].degrees()[axis + 1] == 0:
                found.add(wall)
                continue
            for other in {wall, *ends}:
                key = (axis, min(wall, other), max(wall, other))
                if key not in self._meetings:
                    p = self.polys[wall]
                    q = p.derivative(axis + 1) if other == wall else self.polys[other]
                    self._meetings[key] = self.meeting(axis, p, q)
                found |= self._meetings[key]
                self.work += 1
        return found

    def meeting(self, axis: int, p: Poly, q: Poly) -> frozenset[int]:
        """Where two coprime polynomials have a common root along the axis."""
        if q.degrees()[axis + 1] < 1:
            return self.of(q)
        d, e = int(p.total_degree()), int(q.total_degree())
        varying = sum(max(p.degrees()[v], q.degrees()[v]) > 0 for v in range(axis + 2, 4))
        height = max(c.height_bits() for c in (*p.coeffs(), *q.coeffs()))
        work = 20 + (d * e) ** varying * d * e * (64 + (d + e) * height) // 512
        if work > MOST_WORK:
            self.complete = False
            return frozenset()
        self.work += work
        return self.of(p.resultant(q, axis + 1))


def _may_vanish(p: Poly) -> bool:
    if p.is_constant() or plain_sign(p):
        return False
    if p.total_degree() > _BOUNDED_DEGREE:
        return True
    least, greatest = bounds(p, BOX)
    return bool(least <= 0 <= greatest)


class Axis:
    """One line through Θ. Its points are named by the keys of `Line`, which compare exactly.

    `Line` is the α-axis; the range of each u is half of it.
    """

    def __init__(self, rest: Sequence[fmpq], factors: Factors, bits: int) -> None:
        self.rest, self.factors, self.line = rest, factors, Line(ALPHA_RANGE, bits)
        self.number = 2 - len(rest)
        self.stretch = ALPHA_RANGE[0] / BOX[self.number][0]
        self.owners: dict[int, set[int]] = {
            key: {edge}
            for key, edge in zip(self.line.whole[0], factors.edges[self.number], strict=True)
        }
        """For each root, the walls seen so far that have it."""
        self._cuts: dict[int, list[int]] = {}

    def roots(self, f: fmpq_poly) -> list[int]:
        if f.degree() < 1:
            return []
        self.factors.work += 20 + 10 * f.degree() ** 2
        simple = (f // f.gcd(f.derivative()))(X / self.stretch)
        keys = {key for interval in self.line.positive(simple) for key in interval}
        return sorted(keys.difference(self.line.whole[0]))

    def cuts(self, wall: int) -> list[int]:
        if wall not in self._cuts:
            p = self.factors.polys[wall]
            self._cuts[wall] = self.roots(along(p, self.rest))
            for key in self._cuts[wall]:
                self.owners.setdefault(key, set()).add(wall)
        return self._cuts[wall]

    def key(self, x: fmpq) -> int:
        (key,) = self.roots(X - x)
        return key

    def near(self, key: int) -> fmpq:
        return self.line.below(key) / self.stretch

    def between(self, low: int, high: int) -> fmpq:
        """A simple rational well away from both."""
        a, b = self.line.above(low) / self.stretch, self.near(high)
        return simplest_between((2 * a + b) / 3, (a + 2 * b) / 3)
