"""A simple rational point in each cell, off every wall."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice

from flint import fmpq

from certify.algebra.numbers import simplest_between
from certify.algebra.polynomials import Poly, value_at
from certify.families.family import Theta
from certify.generate.locality.cells import Cells, Node
from certify.generate.locality.unseparated import Subdivision, only_axis
from certify.generate.locality.walls import CEILING, FLOOR, Bound


def _simple(low: fmpq, high: fmpq) -> Iterator[fmpq]:
    """Distinct rationals between the two, the simplest first."""
    while True:
        high = simplest_between(low, high)
        yield high


def _root(x: fmpq, k: int, bits: int, up: bool) -> fmpq:
    """The k-th root of a positive x, rounded up or down."""
    return x if k == 1 else fmpq(((x.p << k * bits) // x.q).root(k) + up, 1 << bits)


def _between_roots(lowers: dict[int, fmpq], uppers: dict[int, fmpq]) -> tuple[fmpq, fmpq]:
    """Rationals between which u meets these bounds on each u^k. There must be room for it."""
    bits = 32
    while True:
        low = max(_root(p, j, bits, up=True) for j, p in lowers.items())
        high = min(_root(q, k, bits, up=False) for k, q in uppers.items())
        if low < high:
            return low, high
        bits *= 2


class Points:
    def __init__(self, cells: Cells, members: Iterable[Poly]) -> None:
        self.walls, self.line = cells.walls, cells.elimination.line
        self._members = list(members)
        self._zeros = sum(int(p.total_degree()) for p in self._members)
        # A separated wall and its mirror image have the same bound, which is quick to evaluate.
        signs = [abs(self.walls.sign_for(p)) for p in self._members]
        self._bounds = dict.fromkeys(filter(None, map(self.walls.bound.get, signs)))
        self._others = [self.walls.oriented[s] for s in signs if s not in self.walls.bound]
        self._limits = cache(self._limits_at)
        self._subdivision, self._one_variable = Subdivision(), cells.one_variable
        self._by_axis: dict[int | None, list[Poly]] = defaultdict(list)
        for p in self._members:
            self._by_axis[only_axis(p)].append(p)
        self._on_axis = cache(self._choose_on_axis)
        self._alpha = cache(self._choose_alpha)
        self._u = cache(self._choose_u)

    def point(self, leaf: Node) -> list[str] | None:
        """As the format writes it, or None if the cell is not known to be non-empty."""
        if not leaf.separated:
            if theta := self._in_a_box(leaf):
                return list(map(str, theta))
            conditions = {s: self.walls.oriented[s] for s in leaf.path}
            answer = self._subdivision.decide(conditions, self._off_walls)
            return list(map(str, answer)) if isinstance(answer, Theta) else None
        track, bound = self.walls.track, self.walls.bound
        first = frozenset([bound[s] for s in leaf.path if track[s] == 1])
        second = frozenset([bound[s] for s in leaf.path if track[s] == 2])
        attempt = 0
        while True:  # A shadow is right up to finitely many α, so this ends.
            alpha = self._alpha(leaf.shadow[0], attempt)
            if (u1 := self._u(first, alpha)) and (u2 := self._u(second, alpha)):
                return [u1, u2, alpha]
            attempt += 1

    def _in_a_box(self, leaf: Node) -> Theta | None:
        """A point of a cell whose signs each have one variable."""
        axes, exact = self._one_variable.extent(leaf.path)
        if not (exact and all(axes)):
            return None
        theta = Theta(*(self._on_axis(axis, intervals[0]) for axis, intervals in enumerate(axes)))
        return theta if all(value_at(p, theta) for p in self._by_axis[None]) else None

    def _choose_on_axis(self, axis: int, interval: tuple[int, int]) -> fmpq:
        line, walls = self._one_variable.lines[axis], self._by_axis[axis]
        choices = _simple(line.above(interval[0]), line.below(interval[1]))
        return next(x for x in choices if all(value_at(p, (x, x, x)) for p in walls))

    def _off_walls(self, theta: Theta) -> bool:
        return all(value_at(p, theta) for p in self._members)

    def _limits_at(self, alpha: str) -> dict[int, list[fmpq]]:
        """For each k, the values of u^k on separated walls. A wall in α alone is u⁰ = 1 + p(α)."""
        x, limits = fmpq(alpha), defaultdict(list)
        for bound in self._bounds:
            limits[bound.power].append(bound.limit(x) if bound.power else bound.limit(x) + 1)
        return limits

    def _choose_alpha(self, interval: tuple[int, int], attempt: int) -> str:
        choices = _simple(self.line.above(interval[0]), self.line.below(interval[1]))
        return str(next(islice(choices, attempt, None)))

    def _choose_u(self, bounds: frozenset[Bound], alpha_text: str) -> str | None:
        """A u within the bounds and on no wall, or None if this α leaves none."""
        alpha = fmpq(alpha_text)
        lowers: dict[int, fmpq] = {}
        uppers: dict[int, fmpq] = {}
        for bound in (FLOOR, CEILING, *bounds):
            k, x = bound.power, bound.limit(alpha)
            if not bound.lower:
                uppers[k] = min(x, uppers.get(k, x))
            elif x > lowers.get(k, 0):
                lowers[k] = x
        if any(q <= 0 or p**k >= q**j for j, p in lowers.items() for k, q in uppers.items()):
            return None
        low, high = _between_roots(lowers, uppers)
        # More failures than the walls have zeros mean that a wall holds this whole α.
        for u in islice(_simple(low, high), self._zeros + 1):
            on_wall = any(u**k in limits for k, limits in self._limits(alpha_text).items())
            if not on_wall and all(value_at(p, (u, u, alpha)) for p in self._others):
                return str(u)
        return None
