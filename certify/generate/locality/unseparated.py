"""Sign lemmas for walls that are not separated, as ReLU-like activations give.

ReLU networks give many in u alone, which cut Θ into boxes. Their real roots settle those. The
others go to a search by subdivision. Unlike the elimination of u it may end without an answer.
"""

from collections import deque
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

from flint import fmpq

from certify.algebra.numbers import simple_middle
from certify.algebra.polynomials import (
    RING,
    Box,
    Poly,
    bounds,
    is_cylindrical,
    univariate,
    value_at,
)
from certify.algebra.roots import Intervals, Line, meet
from certify.families.family import Theta
from certify.families.paper import BOX
from certify.generate.locality.lemmas import Factor, Lemma, Rule, Split, Sum, covering
from certify.generate.locality.walls import Walls

_MOST_PIECES = 100
"""For one sign in a lemma."""
BOXES_A_QUESTION = 300
BOXES_IN_ALL = 20_000
_ONE = RING.constant(1)
Conditions = dict[int, Poly]
"""Signs, each with the polynomial that it calls positive."""
_Path = tuple[bool, ...]
"""For each split on the way to a box, whether the upper half was taken."""


class Side(NamedTuple):
    """Where a sign holds, on the axis of its one variable."""

    axis: int
    intervals: Intervals


class Extent(NamedTuple):
    """On each axis, where those of a cell's signs hold that have no other variable."""

    axes: Sequence[Intervals]
    exact: bool
    """Whether the cell has no other signs, so that it is the product of the three."""


class OneVariable:
    def __init__(self, walls: Walls, bits: int) -> None:
        self.walls = walls
        self.lines = [Line(ends, bits) for ends in BOX]
        self.side, self.extent = cache(self._side), cache(self._extent)

    def _side(self, sign: int) -> Side | None:
        """None if the sign's polynomial has several variables."""
        p = self.walls.oriented[sign]
        axis = only_axis(p)
        return None if axis is None else Side(axis, self.lines[axis].positive(univariate(p)))

    def _extent(self, path: tuple[int, ...]) -> Extent:
        axes, sides = [line.whole for line in self.lines], list(map(self.side, path))
        for axis, intervals in filter(None, sides):
            axes[axis] = meet(axes[axis], intervals)
        return Extent(axes, all(sides))

    def leaves_room(self, path: tuple[int, ...], sign: int) -> bool:
        """False if the signs in the same one variable cannot hold together with this one."""
        side = self.side(sign)
        return side is None or bool(meet(self.extent(path).axes[side.axis], side.intervals))

    def is_cut(self, path: tuple[int, ...], wall: int) -> bool:
        """Whether the roots show that both sides of the wall meet the cell."""
        known = self.side(wall) is not None and self.extent(path).exact
        return known and self.leaves_room(path, wall) and self.leaves_room(path, -wall)

    def lemma(self, path: Sequence[int], sign: int) -> Lemma:
        """Against a sign for which the path leaves no room. It may take `TooManyPieces`."""
        sides = {s: side for s in (sign, *path) if (side := self.side(s))}
        axis = sides[sign].axis
        line = self.lines[axis]

        def close(factors: Sequence[Factor], a: fmpq, b: fmpq) -> Sum | None:
            (first,), box = factors[0], (*BOX[:axis], (a, b), *BOX[axis + 1 :])
            return Sum([(first, _ONE)]) if _fails(self.walls.oriented[first], box, True) else None

        gaps: dict[Factor, Intervals] = {
            (s,): line.gaps(side.intervals) for s, side in sides.items() if side.axis == axis
        }
        return covering(line, Theta._fields[axis], gaps, close, _MOST_PIECES)


def only_axis(p: Poly) -> int | None:
    axes = [axis for axis, degree in enumerate(p.degrees()[1:]) if degree > 0]
    return axes[0] if len(axes) == 1 else None


class Subdivision:
    def __init__(self) -> None:
        self.boxes_left = BOXES_IN_ALL

    def decide(
        self, conditions: Conditions, usable: Callable[[Theta], bool] = lambda theta: True
    ) -> Theta | Lemma | None:
        """A usable point where all the polynomials are positive, or a lemma against their signs."""
        self.boxes_left -= len(conditions)
        if closing := _sum_that_closes_theta(conditions):
            return _lemma([closing])
        varying = [v for v in range(3) if any(p.degrees()[v + 1] > 0 for p in conditions.values())]
        queue: deque[tuple[_Path, Box]] = deque([((), BOX)])
        rules: dict[_Path, Rule] = {}
        while queue and len(rules) < BOXES_A_QUESTION and self.boxes_left > 0:
            self.boxes_left -= 1
            path, box = queue.popleft()
            failing = (s for s, p in conditions.items() if _fails(p, box, is_cylindrical(p)))
            if sign := next(failing, 0):
                rules[path] = Sum([(sign, _ONE)])
                continue
            theta = Theta(*(simple_middle(*side) for side in box))
            holds = all(value_at(p, theta) > 0 for p in conditions.values())
            if holds and usable(theta):
                return theta
            # An unusable point may be on a wall in any variable, also one that is not varying.
            v = len(path) % 3 if holds else varying[len(path) % len(varying)]
            rules[path] = Split(Theta._fields[v], theta[v])
            for upper, side in ((False, (box[v][0], theta[v])), (True, (theta[v], box[v][1]))):
                queue.append(((*path, upper), (*box[:v], side, *box[v + 1 :])))
        return None if queue else _lemma([rules[path] for path in sorted(rules)])


def _fails(p: Poly, box: Box, strict: bool) -> bool:
    """Whether p > 0, or if it is not strict p ≥ 0, is false on all of the box."""
    _, greatest = bounds(p, box)
    return greatest < 0 or (greatest == 0 and strict)


def _sum_that_closes_theta(conditions: Conditions) -> Sum | None:
    """Looked for by dividing one condition by the others."""
    for first, rest in conditions.items():
        terms, strict = [(first, _ONE)], is_cylindrical(rest)
        for sign, p in conditions.items():
            multiplier = -(rest // p)
            if sign == first or not multiplier:
                continue
            least, _ = bounds(multiplier, BOX)
            if least >= 0:
                rest += multiplier * p
                terms.append((sign, multiplier))
                strict = strict or (least > 0 and is_cylindrical(p))
                if _fails(rest, BOX, strict):
                    return Sum(terms)
    return None


def _lemma(evidence: list[Rule]) -> Lemma:
    cited = {sign for rule in evidence if isinstance(rule, Sum) for sign, _ in rule.terms}
    return Lemma(sorted(cited, key=abs), evidence)
