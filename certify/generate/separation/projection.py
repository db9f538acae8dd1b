"""Walls on lines parallel to an axis: where they cut a line, and where the cuts change order.

Axes 0, 1 and 2 are those of u1, u2 and α. Among a polynomial's variables, N comes before them.
"""

from collections.abc import Iterable, Sequence

from flint import fmpq, fmpq_poly

from certify.algebra.numbers import simple_middle
from certify.algebra.polynomials import RING, Box, Poly, Termwise, bounds, primitive
from certify.algebra.roots import Line
from certify.families.family import Theta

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
    """The irreducible polynomials that may have a zero in a region, numbered as they are met."""

    def __init__(self, region: Box) -> None:
        self.region = region
        self._termwise = Termwise(region)
        self.polynomials: list[Poly] = []
        self.work = 0
        self.complete = True
        """Whether no resultant has been left out."""
        self._numbers: dict[str, int] = {}
        self._factors_of: dict[str, frozenset[int]] = {}
        self._meetings: dict[tuple[int, int, int], frozenset[int]] = {}
        self.edges = [
            [self._number(RING.gen(axis + 1) - end) for end in ends]
            for axis, ends in enumerate(region)
        ]
        """For each axis, the two faces of the region."""

    def of(self, p: Poly) -> frozenset[int]:
        if (text := str(p)) not in self._factors_of:
            self.work += 50 + 4 * len(text)
            factors = [f for f, _ in p.factor()[1]] if self._may_vanish(p) else []
            self._factors_of[text] = frozenset(map(self._number, filter(self._may_vanish, factors)))
        return self._factors_of[text]

    def project(self, axis: int, ends: Iterable[int], walls: Iterable[int]) -> set[int]:
        """Polynomials free of the axis. Until one is zero, no wall comes in between the ends."""
        found = set()
        for wall in walls:
            p = self.polynomials[wall]
            if p.degrees()[axis + 1] == 0:
                found.add(wall)
                continue
            for other in {wall, *ends}:
                key = (axis, min(wall, other), max(wall, other))
                if key not in self._meetings:
                    q = p.derivative(axis + 1) if other == wall else self.polynomials[other]
                    self._meetings[key] = self.meeting(axis, p, q)
                found |= self._meetings[key]
                self.work += 1
        return found

    def meeting(self, axis: int, p: Poly, q: Poly) -> frozenset[int]:
        """Where two coprime polynomials have a common root along the axis."""
        if q.degrees()[axis + 1] < 1:
            return self.of(q)
        work = _resultant_work(axis, p, q)
        if work > MOST_WORK:
            self.complete = False
            return frozenset()
        self.work += work
        return self.of(p.resultant(q, axis + 1))

    def _number(self, p: Poly) -> int:
        p = primitive(p)
        number = self._numbers.setdefault(str(p), len(self.polynomials))
        if number == len(self.polynomials):
            self.polynomials.append(p)
        return number

    def _may_vanish(self, p: Poly) -> bool:
        if p.is_constant() or self._termwise.sign(p):
            return False
        if p.total_degree() > _BOUNDED_DEGREE:
            return True
        least, greatest = bounds(p, self.region)
        return bool(least <= 0 <= greatest)


def _resultant_work(axis: int, p: Poly, q: Poly) -> int:
    d, e = int(p.total_degree()), int(q.total_degree())
    variables_left = sum(max(p.degrees()[v], q.degrees()[v]) > 0 for v in range(axis + 2, 4))
    height = max(c.height_bits() for c in (*p.coeffs(), *q.coeffs()))
    return int(20 + (d * e) ** variables_left * d * e * (64 + (d + e) * height) // 512)


class Section:
    """The line through the region on which the last coordinates of θ are `rest`.

    It runs along the axis before them. Its points are named by keys, which compare exactly.
    """

    def __init__(self, rest: Sequence[fmpq], factors: Factors, bits: int) -> None:
        self.rest, self.factors, self.bits = rest, factors, bits
        self.axis = 2 - len(rest)
        self.line = Line(factors.region[self.axis], bits)
        self.ends = (self.line.low, self.line.high)
        self.owners = {
            key: {edge} for key, edge in zip(self.ends, factors.edges[self.axis], strict=True)
        }
        """For each root, the walls seen so far that have it."""
        self._cuts: dict[int, list[int]] = {}

    def roots(self, f: fmpq_poly) -> list[int]:
        if f.degree() < 1:
            return []
        self.factors.work += 20 + 10 * f.degree() ** 2
        squarefree = f // f.gcd(f.derivative())
        keys = {key for interval in self.line.positive(squarefree) for key in interval}
        return sorted(keys.difference(self.ends))

    def cuts(self, wall: int) -> list[int]:
        if wall not in self._cuts:
            self._cuts[wall] = self.roots(along(self.factors.polynomials[wall], self.rest))
            for key in self._cuts[wall]:
                self.owners.setdefault(key, set()).add(wall)
        return self._cuts[wall]

    def key(self, x: fmpq) -> int:
        (key,) = self.roots(fmpq_poly([-x, 1]))
        return key

    def between(self, low: int, high: int) -> fmpq:
        """A simple rational well away from both."""
        return simple_middle(self.line.above(low), self.line.below(high))
