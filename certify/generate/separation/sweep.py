"""The search for a wall that mentions both u1 and u2, and across which the verdict flips.

Such a wall is crossed by lines in the direction of u1. One line is swept exactly, cell by cell,
however thin. Resultants then tell for which u2, and for which α, a sweep would meet the same
cells, and the next line is taken outside that range: a cylindrical covering of the open cells.

Axes 0, 1 and 2 are those of u1, u2 and α. Among a polynomial's variables, N comes before them.
"""

from collections.abc import Iterable, Sequence
from heapq import heappop, heappush
from itertools import product
from typing import NamedTuple

from flint import fmpq, fmpq_poly, fmpz

from certify.algebra.numbers import simple_middle, simplest_between
from certify.algebra.polynomials import (
    RING,
    Box,
    Poly,
    Termwise,
    along,
    bounds,
    is_cylindrical,
    primitive,
    value_at,
)
from certify.algebra.roots import Line, on_a_fine_enough_grid
from certify.evaluate.quotient import OnInstances
from certify.families.family import Family, Instance, Theta
from certify.families.paper import PAPER
from certify.generate.entries import require_affine_tails
from certify.generate.separation.at_point import CellFinder, OnCell
from certify.generate.separation.wall import (
    SeparatingWall,
    box_about,
    region_of,
    restriction,
    without,
)
from certify.language.expression import Expression
from certify.support.errors import InputError, NoClaim
from certify.support.progress import Progress

_RESULTANT_WORK = 2_000_000
"""A dearer resultant is left out."""
_BOUNDED_DEGREE = 16
"""Above it, the finer bounds cost more than the polynomials that they would rule out."""
WORK = 10_000_000
"""The budget, in estimated microseconds."""
HINTED_CELLS = 12
"""So many cells beside a hint are walked, whatever they cost."""
_HINTED_REACH = fmpq(1, 4096)
_N = fmpz(3 << 96)
_HALVINGS = 20
_PRECISION = fmpq(1, 1 << 24)
# As shares of each range. Odd fractions keep clear of the round numbers at which users put walls.
_CENTRE = (fmpq(53, 101), fmpq(47, 103), fmpq(59, 107))
_CORNERS = tuple(product((fmpq(1, 109), fmpq(112, 113)), repeat=3))
_ALONG_ALPHA = ((*_CENTRE[:2], fmpq(1, 1 << 20)), (*_CENTRE[:2], fmpq(112, 113)))
"""In a hub family these come first: a wall is then met far from the edges of the tracks' ranges."""

Walls = frozenset[int]
"""Polynomials, by their numbers in `Factors`."""


class NoFlip(NoClaim):
    """Its message says in one line what was searched. `work` is what that cost."""

    def __init__(self, searched: str, work: int) -> None:
        super().__init__(searched)
        self.work = work


class _Found(Exception):
    """Ends the nested sweeps."""

    def __init__(self, wall: SeparatingWall) -> None:
        self.wall = wall


class _Sample(NamedTuple):
    theta: Theta
    cell: OnCell


class _Stretch(NamedTuple):
    """Between two keys of a section, none of these walls is met."""

    low: int
    high: int
    walls: Walls


def find_flip(
    expression: Expression,
    family: Family,
    progress: Progress,
    work: int | None = None,
    hint: Theta | None = None,
) -> SeparatingWall:
    """Raises NoFlip if it finds none within that budget, which is WORK by default.

    Before the sweep it looks beside a hint of its own, and beside the caller's.
    """
    require_affine_tails(expression)
    return on_a_fine_enough_grid(_Search(expression, family, progress, work or WORK, hint).run)


class _Search:
    """The cells and the factors that it has met outlast a change to a finer grid."""

    def __init__(
        self,
        expression: Expression,
        family: Family,
        progress: Progress,
        budget: int,
        hint: Theta | None,
    ) -> None:
        self.family, self.progress, self.budget = family, progress, budget
        self.finder = CellFinder(expression, family)
        self.factors = Factors(region_of(family))
        self.hints = [point for point in (_find_hint(expression, family), hint) if point]
        self.lines = 0
        self._walls: dict[int, Walls] = {}

    def run(self, bits: int) -> SeparatingWall:
        try:
            for hint in self.hints:
                self._sweep_beside(hint, bits)
            self._sweep((), bits)
        except _Found as found:
            return found.wall
        raise self._failure("" if self.factors.complete else "some walls are of too high a degree")

    def _sweep_beside(self, hint: Theta, bits: int) -> None:
        section = Section((hint.u2, hint.alpha), self.factors, bits)
        reach = min(_HINTED_REACH, *(abs(hint.u1 - end) / 2 for end in self.factors.region[0]))
        low, high = section.key(hint.u1 - reach), section.key(hint.u1 + reach)
        self._cover(section, low, high, hinted=True)

    def _sweep(self, rest: tuple[fmpq, ...], bits: int) -> Walls:
        """Cover the section at `rest`, and all the sections that start on it.

        Until one of the polynomials returned is zero, moving `rest` shows nothing new.
        """
        section = Section(rest, self.factors, bits)
        stretches, found = self._cover(section, *section.ends, hinted=False)
        if rest:
            for low, high, walls in stretches:
                ends = section.owners[low] | section.owners[high]
                found |= self.factors.project(section.axis, ends, {*ends, *walls})
                self._spend(hinted=False)
        return frozenset(found)

    def _cover(
        self, section: "Section", start: int, end: int, hinted: bool
    ) -> tuple[list[_Stretch], set[int]]:
        """The stretches that cover a part of the section, and what makes this section special."""
        self.lines += section.axis == 0
        stretches: list[_Stretch] = []
        special: set[int] = set()
        neighbours: dict[int, _Sample] = {}
        gaps = [(0, start, end)]
        while gaps:
            _, low, high = heappop(gaps)
            x = section.between(low, high)
            self._spend(hinted)
            if section.axis == 0:
                theta = Theta(x, *section.rest)
                sample = _Sample(theta, self.finder.at(theta))
                walls = self._walls_of(sample.cell)
            else:
                sample, walls = None, self._sweep((x, *section.rest), section.bits)
            stretch = self._stretch_about(section, x, walls)
            for a, b in ((low, stretch.low), (stretch.high, high)):
                if a < b:  # The widest gap comes first, in case the budget ends.
                    heappush(gaps, (a - b, a, b))
            if stretch.low == stretch.high:  # x is on a wall.
                continue
            stretches.append(stretch)
            if sample:
                for key in (stretch.low, stretch.high):
                    neighbour = neighbours.setdefault(key, sample)
                    special |= self._examine(section, key, neighbour, sample)
        return stretches, special

    def _stretch_about(self, section: "Section", x: fmpq, walls: Walls) -> _Stretch:
        here = section.key(x)
        cuts = [*section.ends, *(key for wall in walls for key in section.cuts(wall))]
        self.factors.work += 20 + len(cuts)
        low = max(key for key in cuts if key <= here)
        high = min(key for key in cuts if key >= here)
        return _Stretch(low, high, walls)

    def _walls_of(self, cell: OnCell) -> Walls:
        if cell.number not in self._walls:
            self._walls[cell.number] = frozenset().union(*map(self.factors.of, cell.consulted))
        return self._walls[cell.number]

    def _examine(self, section: "Section", key: int, *samples: _Sample) -> Walls:
        """Raise _Found if the wall between two cells will do.

        If it fails only because this line is special, give polynomials that are zero there.
        """
        rejected, accepted = sorted(samples, key=lambda sample: sample.cell.accepts)
        if rejected.cell.accepts == accepted.cell.accepts:
            return frozenset()
        walls = self._walls_of(accepted.cell) | self._walls_of(rejected.cell)
        polynomials = self.factors.polynomials
        owners = section.owners[key] & walls
        wall = polynomials[min(owners)]
        if len(owners) > 1 or is_cylindrical(wall):
            return frozenset()

        slopes = [wall.derivative("u1"), wall.derivative("u2")]
        on_line = [along(p, section.rest) for p in (*slopes, *(polynomials[k] for k in walls))]
        if not all(on_line) or any(key in section.roots(slope) for slope in on_line[:2]):
            return self.factors.meeting(0, wall, slopes[1])

        if value_at(wall, accepted.theta) < 0:
            wall = -wall
        others = [without(wall, top) for sample in samples for top in sample.cell.consulted]
        crossing = Theta(section.line.below(key), *section.rest)
        box = box_about(crossing, wall, slopes + others, self.factors.region, section.bits)
        values = accepted.cell.value, rejected.cell.value
        raise _Found(SeparatingWall(wall, box, crossing.u2, crossing.alpha, values))

    def _spend(self, hinted: bool) -> None:
        work = self.factors.work + self.finder.work
        self.progress("budget", min(work, self.budget), self.budget)
        if work > self.budget and not (hinted and self.finder.cells < HINTED_CELLS):
            raise self._failure("the budget is spent")

    def _failure(self, shortfall: str) -> NoFlip:
        region = f"Θ{restriction(self.family)}"
        extent = f"part of {region} ({shortfall})" if shortfall else f"all of {region}"
        counts = f"cells met: {self.finder.cells:,}; lines swept: {self.lines:,}"
        return NoFlip(f"searched {extent}; {counts}", self.factors.work + self.finder.work)


def _find_hint(expression: Expression, family: Family) -> Theta | None:
    """A point beside which the verdict flips at one huge N. It only says where to look first.

    It is found by bisection between the centre of the region and a corner with the other verdict.
    """

    def verdicts(graphs: list[Instance]) -> list[bool]:
        return [value > 0 for value in OnInstances(family, graphs).judged(expression)]

    ends = _CORNERS if family == PAPER else (*_ALONG_ALPHA, *_CORNERS)
    near, *corners = (_graph_at(family, shares) for shares in (_CENTRE, *ends))
    try:
        here, *there = verdicts([near, *corners])
        if (not here) not in there:
            return None
        far = corners[there.index(not here)]
        for _ in range(_HALVINGS):
            middle = Instance(*((x + y) // 2 for x, y in zip(near, far, strict=True)))
            near, far = (middle, far) if verdicts([middle]) == [here] else (near, middle)
    except InputError:  # Values at this N may be past a limit when the vectors are not.
        return None
    return Theta(*(simplest_between(x - _PRECISION, x + _PRECISION) for x in near.theta))


def _graph_at(family: Family, shares: tuple[fmpq, ...]) -> Instance:
    sides = zip(region_of(family), shares, strict=True)
    u1, u2, alpha = (low + (high - low) * share for (low, high), share in sides)
    return Instance(_N, (_N * u1).floor(), (_N * u2).floor(), (2 * _N * alpha).floor())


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
        if work > _RESULTANT_WORK:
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
