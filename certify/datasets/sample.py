"""Drawing labelled graphs: pairs from a target's family, and small graphs of any shape.

A family shows only a few kinds of node, so a network can be right on all of it and wrong on a star.
"""

from collections.abc import Iterator, Sequence
from itertools import islice
from random import Random
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq, fmpz
from msgspec.structs import replace

from certify.evaluate.balls import enclosures
from certify.evaluate.on_graph import node_values
from certify.evaluate.quotient import OnInstances, classes_of
from certify.families.family import Family, Instance
from certify.generate.refutation.search import crossings, scattered
from certify.graphs.simple import Graph, united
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
        """Both graphs of a pair have the same N, so that N says nothing of the label."""
        graphs: list[Instance] = []
        misses = 0
        while len(graphs) < 2 * pairs and misses < _PATIENCE:
            n = _draw_size(rng, sizes)
            pair = self._next_to_wall(rng, n) if hard else self._anywhere(rng, n)
            misses += 1
            if pair and pair[0].n >= sizes[0]:
                misses = 0
                self.seen.update(map(_key, pair))
                graphs += pair
        return graphs

    def labels(self, graphs: Sequence[Instance]) -> list[bool]:
        return [value > 0 for value in values_on(self.target.query, self.target.family, graphs)]

    def _anywhere(self, rng: Random, n: fmpz) -> Pair | None:
        drawn, wall = [], self.target.wall
        if wall.solved is not None:  # One label may occur only on the wall.
            for line in crossings(self.region, wall, n, 1, rng)[-1:]:
                drawn, n = [line.at(line.below)], line.n
        drawn += scattered(self.region, n, 8, rng)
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
    """Only the paper's α has an upper end. Graphs are drawn up to twice the α of the wall."""
    *tracks, (low, high) = target.family.box
    return replace(target.family, box=(*tracks, (low, high or 2 * target.wall.alpha)))


def values_on(expression: Expression, family: Family, graphs: Sequence[Instance]) -> list[Any]:
    """On the judged class: exact values, a batch at a time, or enclosures for a smooth network."""
    if not expression.exact:
        return [enclosures(expression, classes_of(family, g))[family.judged] for g in graphs]
    batches = (graphs[start : start + _BATCH] for start in range(0, len(graphs), _BATCH))
    return [value for batch in batches for value in OnInstances(family, batch).judged(expression)]


def _key(graph: Instance) -> tuple[fmpz, ...]:
    return graph.n, graph.t, *sorted((graph.a1, graph.a2))


def _draw_size(rng: Random, sizes: Sizes) -> fmpz:
    """Each doubling of N is about as likely as any other."""
    low, high = sizes
    doublings = max((high // low).bit_length() - 1, 1)
    k = rng.randrange(doublings)
    return fmpz(rng.randint(low << k, high if k == doublings - 1 else (low << k + 1) - 1))


SMALL_SPLITS = ("small_train", "small_test")
MOST_NODES = 30

_SMALL_BATCH = 200
_RIVALS = 3
"""A judged node is the nearest to the threshold among the nodes of this many graphs."""
_SMALL_PATIENCE = 20
"""Graphs to draw for each one that is asked for, since a label may be rare."""


class Judged(NamedTuple):
    graph: Graph
    values: list[fmpq]
    """The target's, at each node."""
    node: int


def small_splits(query: Expression, seed: int, count: int) -> dict[str, list[Judged]]:
    """Each has at most `count` graphs, rejected and accepted in turn. They share no graph."""
    rng = np.random.default_rng([abs(seed), seed < 0])
    drawn = islice(_labelled(query, rng), 2 * count * _SMALL_PATIENCE)
    found: tuple[list[Judged], list[Judged]] = [], []
    for graph, values in drawn:
        # A graph serves one label: of those that it shows, the one that has fewer graphs so far.
        label = min({value > 0 for value in values}, key=lambda each: len(found[each]))
        nodes = [node for node in rng.permutation(len(values)) if (values[node] > 0) == label]
        found[label].append(Judged(graph, values, min(nodes, key=lambda v: abs(values[v]))))
        if min(map(len, found)) >= count * _RIVALS:
            break
    pairs = list(zip(*(_nearest(each, count) for each in found), strict=False))
    return {
        name: [each for pair in pairs[start::2] for each in pair]
        for start, name in enumerate(SMALL_SPLITS)
    }


def _nearest(found: list[Judged], count: int) -> list[Judged]:
    groups = (found[start::count][:_RIVALS] for start in range(min(count, len(found))))
    return [min(group, key=lambda each: abs(each.values[each.node])) for group in groups]


def _labelled(query: Expression, rng: np.random.Generator) -> Iterator[tuple[Graph, list[fmpq]]]:
    """Distinct graphs without end, with the target's values."""
    features, seen = max(query.features, default=1), set()
    while True:
        graphs = [_random_graph(features, rng) for _ in range(_SMALL_BATCH)]
        values = iter(node_values(query, united(graphs)).values())
        for graph in graphs:
            own = list(islice(values, len(graph.names)))
            key = graph.edges.tobytes(), np.array(list(graph.features.values())).tobytes()
            if key not in seen:
                seen.add(key)
                yield graph, own


def _random_graph(features: int, rng: np.random.Generator) -> Graph:
    """A tree with lopsided degrees, and further edges. Now and then its last node is isolated."""
    size = int(rng.integers(2, MOST_NODES + 1))
    adjacent = np.triu(rng.random((size, size)) < rng.random() ** 4, 1)
    children = np.arange(1, size)
    adjacent[(children * rng.random(size - 1) ** rng.uniform(1, 6)).astype(int), children] = True
    if size > 2 and rng.random() < 0.03:
        adjacent[:, -1] = False
    columns = rng.random((features, size)) < rng.random((features, 1))
    return Graph(range(size), dict(enumerate(columns.astype(int), 1)), np.argwhere(adjacent).T)


def arrays_of(split: list[Judged]) -> dict[str, Any]:
    """All its graphs side by side, as in a batch of PyG."""
    graph = united([each.graph for each in split])
    return {
        "x": np.stack(list(graph.features.values()), axis=1, dtype=np.float32),
        "edge_index": graph.edge_index(),
        "y": np.array([value > 0 for each in split for value in each.values], np.int64),
        "mask": np.array([node == each.node for each in split for node in each.graph.names]),
        "batch": graph.parts,
    }
