"""The search for a wall that mentions both u1 and u2, and across which the verdict on O flips.

Such a wall is crossed by lines in the direction of u1. One line is swept exactly, cell by cell,
however thin. Resultants then tell for which u2, and for which α, a sweep would meet the same
cells, and the next line is taken outside that range: a cylindrical covering of Θ's open cells.
"""

from heapq import heappop, heappush
from itertools import product
from typing import NamedTuple

from flint import fmpq, fmpz

from certify.algebra.numbers import check_size, simplest_between
from certify.algebra.polynomials import Box, Poly, bounds, is_cylindrical, value_at
from certify.algebra.roots import Blurred
from certify.evaluate.instances import judged_values
from certify.families.paper import BOX, PAPER
from certify.families.theta import Instance, Theta
from certify.generate.locality.induction import require_affine_tails
from certify.generate.refutation.candidates import Wall
from certify.generate.separation.at_point import Trace, Tracer
from certify.generate.separation.projection import Axis, Factors, along
from certify.language.expression import Expression
from certify.support import limits
from certify.support.errors import InputError, NoClaim
from certify.support.progress import Progress

WORK, HINTED_CELLS = 10_000_000, 12
"""The budget in estimated microseconds, and the cells beside a hint that are walked regardless."""

_NO_CLAIM = "the test is sound but not complete, so this shows nothing about the query"


class Flip(NamedTuple):
    """A wall, and the value on O for large N on its positive and its negative side."""

    wall: Wall
    positive: Poly
    negative: Poly


class _Found(Exception):
    def __init__(self, flip: Flip) -> None:
        self.flip = flip


class _Sample(NamedTuple):
    theta: Theta
    trace: Trace


def find_flip(expression: Expression, progress: Progress) -> Flip:
    """Raises NoClaim, with what was searched, if it finds none."""
    require_affine_tails(expression)
    search, hint = _Search(expression, progress), _hint(expression)
    while True:
        try:
            if hint:
                search.sweep((hint.u2, hint.alpha), hint.u1)
            search.sweep(())
            break
        except _Found as found:
            return found.flip
        except Blurred:
            search.bits *= 4
            limits.within(search.bits, 4 * limits.BITS, "bits to tell two walls apart")
    raise search.failure("" if search.factors.complete else "some walls are of too high a degree")


def _hint(expression: Expression) -> Theta | None:
    """A point beside which the verdict flips at one huge N. It only says where to look first."""
    n = fmpz(3 << 96)
    sides = list(zip((n, n, 2 * n), BOX, strict=True))
    # Odd fractions keep clear of the round numbers at which users put walls.
    places = (
        (fmpq(53, 101), fmpq(47, 103), fmpq(59, 107)),
        *product(*[(fmpq(1, 109), fmpq(112, 113))] * 3),
    )
    graphs = [
        Instance(
            n,
            *((m * (a + (b - a) * x)).floor() for (m, (a, b)), x in zip(sides, place, strict=True)),
        )
        for place in places
    ]

    def verdicts(graphs: list[Instance]) -> list[bool]:
        return [value > 0 for value in judged_values(expression, PAPER, graphs)]

    try:
        first, *others = verdicts(graphs)
        if (not first) not in others:
            return None
        near, far = graphs[0], graphs[1 + others.index(not first)]
        for _ in range(20):
            middle = Instance(*((x + y) // 2 for x, y in zip(near, far, strict=True)))
            near, far = (middle, far) if verdicts([middle]) == [first] else (near, middle)
    except InputError:  # Values at this N may be past a limit when the vectors are not.
        return None
    step = fmpq(1, 1 << 24)
    return Theta(*(simplest_between(x - step, x + step) for x in near.theta))


class _Search:
    def __init__(self, expression: Expression, progress: Progress) -> None:
        self.tracer, self.factors, self.progress = Tracer(expression), Factors(), progress
        self.bits, self.lines = 64, 0
        self._walls: dict[int, frozenset[int]] = {}

    def failure(self, shortfall: str) -> NoClaim:
        extent = f"part of Θ ({shortfall})" if shortfall else "all of Θ"
        return NoClaim(
            f"no certificate found\n  searched {extent}; cells met: {self.tracer.cells:,}; lines "
            f"swept: {self.lines:,}\n  no flip of the verdict on O was found across a wall that "
            f"mentions both u1 and u2\n  {_NO_CLAIM}"
        )

    def sweep(self, rest: tuple[fmpq, ...], around: fmpq | None = None) -> frozenset[int]:
        """Cover the line at `rest`, or its part `around` a point, and all lines that start there.

        Until one of the polynomials returned is zero, moving `rest` shows nothing new.
        """
        axis = Axis(rest, self.factors, self.bits)
        first, last = axis.line.whole[0]
        start = (first, last)
        if around:
            start = (axis.key(around - fmpq(1, 4096)), axis.key(around + fmpq(1, 4096)))
        self.lines += axis.number == 0
        gaps = [(0, *start)]
        neighbours: dict[int, _Sample] = {}
        covered: list[tuple[int, int, frozenset[int]]] = []
        found: set[int] = set()
        while gaps:
            _, low, high = heappop(gaps)
            x = axis.between(low, high)
            self._spend(hinted=bool(around))
            sample = None if axis.number else self._sample(Theta(x, *rest))
            walls = self._walls_of(sample.trace) if sample else self.sweep((x, *rest))
            here = axis.key(x)
            cuts = [first, last, *(key for wall in walls for key in axis.cuts(wall))]
            below, above = max(k for k in cuts if k <= here), min(k for k in cuts if k >= here)
            self.factors.work += 20 + len(cuts)
            for a, b in ((low, below), (above, high)):
                if a < b:  # The widest gap comes first, in case the budget ends.
                    heappush(gaps, (a - b, a, b))
            if below < above:
                covered.append((below, above, walls))
                if sample:
                    for key in (below, above):
                        other = neighbours.setdefault(key, sample)
                        found |= self._examine(axis, key, other, sample)
        if rest and not around:
            for below, above, walls in covered:
                ends = axis.owners[below] | axis.owners[above]
                found |= self.factors.project(axis.number, ends, {*ends, *walls})
                self._spend()
        return frozenset(found)

    def _spend(self, hinted: bool = False) -> None:
        work = self.factors.work + self.tracer.work
        self.progress("budget", min(work, WORK), WORK)
        if work > WORK and not (hinted and self.tracer.cells < HINTED_CELLS):
            raise self.failure("the budget is spent")

    def _sample(self, theta: Theta) -> _Sample:
        return _Sample(theta, self.tracer.at(theta))

    def _walls_of(self, trace: Trace) -> frozenset[int]:
        if trace.number not in self._walls:
            self._walls[trace.number] = frozenset().union(*map(self.factors.of, trace.consulted))
        return self._walls[trace.number]

    def _examine(self, axis: Axis, key: int, *samples: _Sample) -> frozenset[int]:
        """Raise _Found if the wall between two cells will do.

        If it fails only because this line is special, give polynomials that are zero there.
        """
        rejected, accepted = sorted(samples, key=lambda sample: sample.trace.accepts)
        if rejected.trace.accepts == accepted.trace.accepts:
            return frozenset()
        walls = self._walls_of(accepted.trace) | self._walls_of(rejected.trace)
        polys = self.factors.polys
        owners = axis.owners[key] & walls
        wall = polys[min(owners)]
        if len(owners) > 1 or is_cylindrical(wall):
            return frozenset()
        slopes = [wall.derivative("u1"), wall.derivative("u2")]
        sections = [along(p, axis.rest) for p in (*slopes, *(polys[k] for k in walls))]
        if not all(sections) or any(key in axis.roots(f) for f in sections[:2]):
            return self.factors.meeting(0, wall, slopes[1])
        wall *= 1 if value_at(wall, accepted.theta) > 0 else -1
        others = [_without(wall, top) for _, trace in samples for top in trace.consulted]
        box = _box(wall, slopes + others, Theta(axis.near(key), *axis.rest), self.bits)
        raise _Found(Flip(Wall(wall, box, *axis.rest), accepted.trace.value, rejected.trace.value))


def _without(wall: Poly, top: Poly) -> Poly:
    while not (common := top.gcd(wall)).is_constant():
        top /= common
    return top


def _box(wall: Poly, nonzero: list[Poly], centre: Theta, bits: int) -> Box:
    """A wide box with simple corners, about a point that is within 2^-bits of the wall."""

    def about(halvings: int) -> Box:
        box = []
        for x, (low, high) in zip(centre, BOX, strict=True):
            down, up = (min(room, fmpq(1, 16 << halvings)) for room in (x - low, high - x))
            box.append(
                (simplest_between(x - down, x - down / 2), simplest_between(x + up / 2, x + up))
            )
        return box

    def fits(box: Box) -> bool:
        corners = [value_at(wall, corner) for corner in product(*box)]
        clear = (least * greatest > 0 for least, greatest in (bounds(p, box) for p in nonzero))
        return min(corners) < 0 < max(corners) and all(clear)

    too_wide, enough = -1, 0
    while not fits(about(enough)):
        if enough > bits:
            raise Blurred
        too_wide, enough = enough, 2 * enough + 1
    while enough - too_wide > 1:
        middle = (too_wide + enough) // 2
        too_wide, enough = (too_wide, middle) if fits(about(middle)) else (middle, enough)
    check_size(x for side in about(enough) for x in side)
    return about(enough)
