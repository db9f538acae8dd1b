"""Small graphs of any shape, each with a judged node that lies next to the target's threshold.

A family shows only a few kinds of node, so a network can be right on all of it and wrong on a star.
"""

from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq

from certify.evaluate.on_graph import node_values
from certify.graphs.simple import Graph
from certify.language.expression import Expression

SMALL_SPLITS = ("small_train", "small_test")
MOST_NODES = 30

_BATCH = 200
_RIVALS = 3
"""A judged node is the nearest to the threshold among the nodes of this many graphs."""
_PATIENCE = 20
"""Graphs to draw for each one that is asked for, since a label may be rare."""


class Judged(NamedTuple):
    graph: Graph
    values: list[fmpq]
    """The target's, at each node."""
    node: int


def small_splits(query: Expression, seed: int, count: int) -> dict[str, list[Judged]]:
    """Each has at most `count` graphs, rejected and accepted in turn. They share no graph."""
    rng = np.random.default_rng([abs(seed), seed < 0])
    drawn = islice(_labelled(query, rng), 2 * count * _PATIENCE)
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
        graphs = [_random_graph(features, rng) for _ in range(_BATCH)]
        values = iter(node_values(query, joined(graphs)).values())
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


def joined(graphs: list[Graph]) -> Graph:
    firsts = np.cumsum([0, *(len(graph.names) for graph in graphs)])
    return Graph(
        range(firsts[-1]),
        {k: np.concatenate([graph.features[k] for graph in graphs]) for k in graphs[0].features},
        np.hstack([graph.edges + first for graph, first in zip(graphs, firsts, strict=False)]),
        parts=np.repeat(np.arange(len(graphs)), np.diff(firsts)),
    )


def arrays_of(split: list[Judged]) -> dict[str, Any]:
    """All its graphs side by side, as in a batch of PyG."""
    graph = joined([each.graph for each in split])
    return {
        "x": np.stack(list(graph.features.values()), axis=1, dtype=np.float32),
        "edge_index": graph.edge_index(),
        "y": np.array([value > 0 for each in split for value in each.values], np.int64),
        "mask": np.array([node == each.node for each in split for node in each.graph.names]),
        "batch": graph.parts,
    }
