"""Drawing graphs of the family, two at a time: one that the target accepts on O and one not."""

from collections.abc import Iterator
from random import Random

from flint import fmpq, fmpz

from certify.evaluate.instances import judged_values
from certify.families.paper import PAPER
from certify.families.theta import Instance
from certify.generate.refutation.candidates import crossings, scattered
from certify.generate.separation.wall import SeparatingWall
from certify.language.expression import Expression
from certify.support.errors import InputError

Sizes = tuple[int, int]
"""The least and the greatest N."""

_PATIENCE = 2_000
"""Draws in a row without a new pair, after which the range of N counts as used up."""


class Sampler:
    """No graph is given twice, also not with u1 and u2 exchanged, which is the same graph."""

    def __init__(self, target: Expression, wall: SeparatingWall) -> None:
        self.target, self.wall = target, wall
        self.seen: set[tuple[fmpz, ...]] = set()

    def values(self, graphs: list[Instance]) -> list[fmpq]:
        return judged_values(self.target, PAPER, graphs) if graphs else []

    def pairs(self, rng: Random, sizes: Sizes, hard: bool) -> Iterator[tuple[Instance, Instance]]:
        """A rejected and an accepted graph of the same N, so that N says nothing of the label."""
        misses = 0
        while misses < _PATIENCE:
            n = _draw_size(rng, sizes)
            pair = self._next_to_wall(rng, n) if hard else self._anywhere(rng, n)
            misses = 0 if pair else misses + 1
            if pair:
                self.seen.update(map(_key, pair))
                yield pair

    def _anywhere(self, rng: Random, n: fmpz) -> tuple[Instance, Instance] | None:
        graphs = [graph for graph in scattered(PAPER, n, 8, rng) if _key(graph) not in self.seen]
        by_label = dict(zip((value > 0 for value in self.values(graphs)), graphs, strict=True))
        return (by_label[False], by_label[True]) if len(by_label) == 2 else None

    def _next_to_wall(self, rng: Random, n: fmpz) -> tuple[Instance, Instance] | None:
        """The nearest two graphs about the wall that differ in u1 alone, and in their label."""
        for line in crossings(PAPER, self.wall, n, 1, rng):
            for ends in line.straddles():
                low, high = (value > 0 for value in self.values(list(ends)))
                if low != high:
                    new = self.seen.isdisjoint(map(_key, ends))
                    return (ends if high else ends[::-1]) if new else None
        return None


def _key(graph: Instance) -> tuple[fmpz, ...]:
    return graph.n, graph.t, *sorted((graph.a1, graph.a2))


def _draw_size(rng: Random, sizes: Sizes) -> fmpz:
    """Each doubling of N is about as likely as any other."""
    low, high = sizes
    doublings = max((high // low).bit_length() - 1, 1)
    k = rng.randrange(doublings)
    return fmpz(rng.randint(low << k, high if k == doublings - 1 else (low << k + 1) - 1))


def take(
    pairs: Iterator[tuple[Instance, Instance]], count: int, split: str, sizes: Sizes
) -> list[Instance]:
    graphs = [graph for _, pair in zip(range(count), pairs, strict=False) for graph in pair]
    if len(graphs) < 2 * count:
        raise InputError(
            f"found only {len(graphs)} of {2 * count} graphs for the split {split}, with balanced "
            f"labels and N from {sizes[0]} to {sizes[1]}; ask for fewer, or widen the range of N"
        )
    return graphs
