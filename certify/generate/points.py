"""A simple rational point in each cell, off every wall."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice

from flint import fmpq

from certify.generate.boxes import Subdivision
from certify.generate.cells import Cells, Node
from certify.generate.polynomials import Poly, value_at
from certify.generate.walls import CEILING, FLOOR
from certify.language.family import Theta
from certify.language.numbers import simplest_between


def _simple(low: fmpq, high: fmpq) -> Iterator[fmpq]:
    """Distinct rationals between the two, the simplest first."""
    while True:
        high = simplest_between(low, high)
        yield high


def _root(x: fmpq, k: int, bits: int, up: bool) -> fmpq:
    """The k-th root of a positive x, rounded up or down."""
    return x if k == 1 else fmpq(((x.p << k * bits) // x.q).root(k) + up, 1 << bits)


class Points:
    def __init__(self, cells: Cells, members: Iterable[Poly]) -> None:
        self.walls, self.line = cells.walls, cells.shadows.line
        self._members: dict[int, list[Poly]] = {1: [], 2: []}
        for p in members:
            self._members[2 if p.degrees()[2] > 0 else 1].append(p)
        self._zeros = sum(int(p.total_degree()) for track in self._members.values() for p in track)
        self._subdivision = Subdivision()
        self._alpha = cache(self._choose_alpha)
        self._u = cache(self._choose_u)

    def point(self, leaf: Node) -> list[str] | None:
        """As the format writes it, or None if the cell is not known to be non-empty."""
        if not leaf.separated:
            conditions = {s: self.walls.oriented[s] for s in leaf.path}
            answer = self._subdivision.decide(conditions, self._off_walls)
            return list(map(str, answer)) if isinstance(answer, Theta) else None
        track = self.walls.track
        first = tuple([s for s in leaf.path if track[s] == 1])
        second = tuple([s for s in leaf.path if track[s] == 2])
        attempt = 0
        while True:  # A shadow is right up to finitely many α, so this ends.
            alpha = self._alpha(leaf.shadow[0], attempt)
            if (u1 := self._u(1, first, alpha)) and (u2 := self._u(2, second, alpha)):
                return [u1, u2, alpha]
            attempt += 1

    def _off_walls(self, theta: Theta, tracks: tuple[int, ...] = (1, 2)) -> bool:
        return all(value_at(p, theta) for track in tracks for p in self._members[track])

    def _choose_alpha(self, interval: tuple[int, int], attempt: int) -> str:
        choices = _simple(self.line.above(interval[0]), self.line.below(interval[1]))
        return str(next(islice(choices, attempt, None)))

    def _choose_u(self, track: int, signs: tuple[int, ...], alpha_text: str) -> str | None:
        alpha = fmpq(alpha_text)
        lowers: dict[int, fmpq] = {}
        uppers: dict[int, fmpq] = {}
        for bound in (FLOOR, CEILING, *map(self.walls.bound.__getitem__, signs)):
            k, x = bound.power, bound.limit(alpha)
            if not bound.lower:
                uppers[k] = min(x, uppers.get(k, x))
            elif x > lowers.get(k, 0):
                lowers[k] = x
        if any(q <= 0 or p**k >= q**j for j, p in lowers.items() for k, q in uppers.items()):
            return None
        bits = 32
        while (low := max(_root(p, j, bits, True) for j, p in lowers.items())) >= (
            high := min(_root(q, k, bits, False) for k, q in uppers.items())
        ):
            bits *= 2
        # More failures than the walls have zeros mean that a wall holds this whole α.
        for u in islice(_simple(low, high), self._zeros + 1):
            if self._off_walls(Theta(u, u, alpha), (track,)):
                return str(u)
        return None
