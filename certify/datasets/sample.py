"""Drawing graphs of a target's family in pairs: one that it rejects and one that it accepts."""

from collections.abc import Iterator, Sequence
from itertools import islice
from random import Random
from typing import Any

from flint import fmpq, fmpz
from msgspec.structs import replace

from certify.evaluate.balls import enclosures
from certify.evaluate.instances import judged_values
from certify.evaluate.quotient import classes_of
from certify.families.family import Family, Instance
from certify.generate.refutation.candidates import crossings, scattered
from certify.language.expression import Expression
from certify.support.errors import InputError
from certify.target import Target

Sizes = tuple[int, int]
"""The least and the greatest N."""

Pair = tuple[Instance, Instance]

_PATIENCE = 2_000
"""Draws in a row without a new pair, after which the range of N counts as used up."""

_BATCH = 64


class Sampler:
    """No graph is given twice, also not with u1 and u2 exchanged."""

    def __init__(self, target: Target) -> None:
        self.target = target
        self.region = _near_the_wall(target)
        self.seen: set[tuple[fmpz, ...]] = set()

    def split(self, name: str, seed: int, pairs: int, sizes: Sizes) -> list[Instance]:
        """The graphs of that many pairs. Those of the split `hard` lie next to the wall."""
        graphs = self.at_most(pairs, Random(f"{seed} {name}"), sizes, hard=name == "hard")
        if len(graphs) < 2 * pairs:
            raise InputError(
                f"found only {len(graphs)} of {2 * pairs} graphs for the split {name}, with "
                f"balanced labels and N from {sizes[0]} to {sizes[1]}; ask for fewer, or widen "
                "the range of N"
            )
        return graphs

    def at_most(self, pairs: int, rng: Random, sizes: Sizes, hard: bool) -> list[Instance]:
        return [graph for pair in islice(self._pairs(rng, sizes, hard), pairs) for graph in pair]

    def labels(self, graphs: Sequence[Instance]) -> list[bool]:
        return [value > 0 for value in values_on(self.target.query, self.target.family, graphs)]

    def _pairs(self, rng: Random, sizes: Sizes, hard: bool) -> Iterator[Pair]:
        """Both have the same N, so that N says nothing of the label."""
        misses = 0
        while misses < _PATIENCE:
            n = _draw_size(rng, sizes)
            pair = self._next_to_wall(rng, n) if hard else self._anywhere(rng, n)
            misses = 0 if pair else misses + 1
            if pair:
                self.seen.update(map(_key, pair))
                yield pair

    def _anywhere(self, rng: Random, n: fmpz) -> Pair | None:
        drawn = scattered(self.region, n, 8, rng)
        graphs = [graph for graph in drawn if _key(graph) not in self.seen]
        by_label = dict(zip(self.labels(graphs), graphs, strict=True))
        return (by_label[False], by_label[True]) if len(by_label) == 2 else None

    def _next_to_wall(self, rng: Random, n: fmpz) -> Pair | None:
        """The nearest two graphs about the wall that differ in u1 alone, and in their label."""
        for line in crossings(self.region, self.target.wall, n, 1, rng):
            for ends in line.straddles():
                low, high = self.labels(ends)
                if low != high:
                    new = self.seen.isdisjoint(map(_key, ends))
                    return (ends if high else ends[::-1]) if new else None
        return None


def _near_the_wall(target: Target) -> Family:
    """A hub family's α has no upper end. Graphs are drawn up to twice the α of the wall."""
    *tracks, (low, high) = target.family.box
    return replace(target.family, box=(*tracks, (low, high or 2 * target.wall.alpha)))


def values_on(expression: Expression, family: Family, graphs: Sequence[Instance]) -> list[fmpq]:
    """The values on the judged class, a batch at a time."""
    batches = (graphs[start : start + _BATCH] for start in range(0, len(graphs), _BATCH))
    return [value for batch in batches for value in judged_values(expression, family, batch)]


def values_or_enclosures(family: Family, graphs: list[Instance], model: Expression) -> list[Any]:
    if model.exact:
        return values_on(model, family, graphs)
    return [enclosures(model, classes_of(family, graph))[family.judged] for graph in graphs]


def _key(graph: Instance) -> tuple[fmpz, ...]:
    return graph.n, graph.t, *sorted((graph.a1, graph.a2))


def _draw_size(rng: Random, sizes: Sizes) -> fmpz:
    """Each doubling of N is about as likely as any other."""
    low, high = sizes
    doublings = max((high // low).bit_length() - 1, 1)
    k = rng.randrange(doublings)
    return fmpz(rng.randint(low << k, high if k == doublings - 1 else (low << k + 1) - 1))
