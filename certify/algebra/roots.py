"""Exact real roots in a range, and the open sets that they bound.

A root is named by an integer key, its place on a fine grid. Equal roots share their minimal
polynomial and so their key. If two different roots come close on the grid, the search starts
again on a finer one. So keys compare exactly as their roots do.
"""

from collections.abc import Callable
from itertools import pairwise
from typing import TypeVar

from flint import fmpq, fmpq_poly, fmpz_poly

from certify.support import limits

Intervals = tuple[tuple[int, int], ...]
"""An open set, up to finitely many points: increasing intervals between keys."""

T = TypeVar("T")

_FIRST_BITS = 64
_SHIFT = fmpz_poly([1, 1])


class Blurred(Exception):
    """The grid is too coarse to tell two roots apart."""


def on_a_fine_enough_grid(search: Callable[[int], T]) -> T:
    """The result of `search(bits)`, with the first number of bits at which nothing is blurred."""
    bits = _FIRST_BITS
    while True:
        try:
            return search(bits)
        except Blurred:
            bits *= 4
            limits.within(bits, 4 * limits.BITS, "bits to tell two walls apart")


def meet(first: Intervals, second: Intervals) -> Intervals:
    """The intersection."""
    if first is second:
        return first
    if not (first and second):
        return ()
    return tuple(
        [
            (a if a > c else c, b if b < d else d)
            for a, b in first
            for c, d in second
            if a < d and c < b
        ]
    )


def descartes(f: fmpq_poly, a: fmpq | int, b: fmpq | int) -> list[bool]:
    """Whether each nonzero Bernstein coefficient of f on [a, b] is positive, from b down to a."""
    stretched = f(fmpq_poly([a, b - a])).numer().coeffs()
    return [c > 0 for c in fmpz_poly(stretched[::-1])(_SHIFT).coeffs() if c]


class Line:
    """The range of one variable, with a grid that holds both its ends."""

    def __init__(self, ends: tuple[fmpq, fmpq], bits: int) -> None:
        self.ends = ends
        self.scale = int(ends[0].q.lcm(ends[1].q)) << bits
        self.low, self.high = (int((end * self.scale).p) for end in ends)
        self.whole: Intervals = ((self.low, self.high),)
        self.rational = {self.low: ends[0], self.high: ends[1]}
        """The roots that are rational, by their keys."""
        self._keys = {self.low, self.high}
        self._roots: dict[str, list[int]] = {}

    def above(self, key: int) -> fmpq:
        """A rational that is at or just above the root, and below the next."""
        return self.rational.get(key, fmpq(key + 1, self.scale))

    def below(self, key: int) -> fmpq:
        return self.rational.get(key, fmpq(key, self.scale))

    def gaps(self, intervals: Intervals) -> Intervals:
        """The complement."""
        ends = [self.low, *(key for interval in intervals for key in interval), self.high]
        return tuple((a, b) for a, b in zip(ends[::2], ends[1::2], strict=True) if a < b)

    def positive(self, f: fmpq_poly) -> Intervals:
        """Where f is positive."""
        if f.degree() < 1:
            return self.whole if f[0] > 0 else ()
        signs = descartes(f, *self.ends)
        if all(signs) or not any(signs):
            return self.whole if signs[0] else ()
        crossings = [key for g, power in f.factor()[1] if power % 2 for key in self._roots_of(g)]
        intervals = list(pairwise([self.low, *sorted(crossings), self.high]))
        return tuple(intervals[0 if signs[-1] else 1 :: 2])

    def _roots_of(self, irreducible: fmpq_poly) -> list[int]:
        name = str(irreducible / irreducible.leading_coefficient())
        if name not in self._roots:
            self._roots[name] = keys = self._isolate(irreducible)
            for key in keys:
                if not self._keys.isdisjoint(range(key - 2, key + 3)):
                    raise Blurred
                self._keys.add(key)
        return self._roots[name]

    def _isolate(self, f: fmpq_poly) -> list[int]:
        if f.degree() == 1:
            root = -f[0] / f[1]
            if not self.ends[0] < root < self.ends[1]:
                return []
            key = int((root * self.scale).floor())
            self.rational[key] = root
            return [key]
        # An irreducible f of higher degree has no rational root, so none lies on the grid.
        on_grid = f(fmpq_poly([0, 1], self.scale)).numer()
        keys, stack = [], [(self.low, self.high)]
        while stack:
            a, b = stack.pop()
            signs = descartes(f, fmpq(a, self.scale), fmpq(b, self.scale))
            changes = sum(s != t for s, t in pairwise(signs))
            if changes == 1:
                while b - a > 1:
                    middle = (a + b) // 2
                    a, b = (middle, b) if (on_grid(middle) > 0) == signs[-1] else (a, middle)
                keys.append(a)
            elif changes:
                if b - a == 1:
                    raise Blurred
                stack += [(a, (a + b) // 2), ((a + b) // 2, b)]
        return keys
