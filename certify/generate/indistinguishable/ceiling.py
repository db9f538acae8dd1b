"""The best accuracy that message passing can reach on a labelled data set.

After L layers a node's value depends only on its colour after L rounds of refinement, and a
graph's only on the multiset of those colours. A network can tell all the colours apart, so the
best that it can do is to give each its most common label.

A layer such as GCN's also reads the degree of each neighbour. So the rounds start from each node's
features together with its degree.
"""

from collections import Counter
from fractions import Fraction
from itertools import compress
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from certify.generate.certificate import Certificate
from certify.generate.indistinguishable.pair import Pair, are_alike, pair_certificate
from certify.graphs.labelled import NO_LABELS, DataSet
from certify.graphs.refinement import Refinement, colours_after
from certify.graphs.simple import Graph, Integers, numbered, united
from certify.support import limits
from certify.support.errors import NoClaim
from certify.support.progress import Progress


class Ceiling(NamedTuple):
    right: int
    """How many of the items that count the best network labels rightly."""
    without_degrees: int
    """The same for layers that read only their neighbours' values, as GIN's do."""
    total: int
    twins: tuple[int, int] | None
    """Two items that differ in their labels only, if there are any."""
    colours: Integers

    @property
    def accuracy(self) -> Fraction:
        return Fraction(self.right, self.total)


def ceiling(data: DataSet, layers: int | None, progress: Progress) -> Ceiling:
    colours = colours_after(data.graph, data.colours, layers, progress)
    groups = _groups(data, colours)
    right = without_degrees = _most_right(data, groups)
    if layers:  # No layer reads a degree at depth 0, and at any depth one more can count it.
        colours = colours_after(
            data.graph, _with_degrees(data.colours, data.graph), layers, progress
        )
        groups = _groups(data, colours)
        right = _most_right(data, groups)
    total = int(data.counted.sum())
    twins = _twins(data, groups) if right < total else None
    return Ceiling(right, without_degrees, total, twins, colours)


def _with_degrees(colours: Integers, graph: Graph) -> Integers:
    return colours * len(graph.names) + graph.degrees()


def _groups(data: DataSet, colours: Integers) -> list[int]:
    """A number for each item: a node's colour, or one for a graph's multiset of colours."""
    if not data.of_graphs:
        return list(colours.tolist())
    ends = np.cumsum(np.bincount(data.parts))[:-1]
    multisets = np.split(colours[np.lexsort((colours, data.parts))], ends)
    return list(numbered(multiset.tobytes() for multiset in multisets).tolist())


def _most_right(data: DataSet, groups: list[int]) -> int:
    counts = Counter(compress(zip(groups, data.labels, strict=True), data.counted.tolist()))
    most_common: dict[int, int] = {}
    for (group, _), count in counts.items():
        most_common[group] = max(count, most_common.get(group, 0))
    return sum(most_common.values())


def _twins(data: DataSet, groups: list[int]) -> tuple[int, int] | None:
    sizes = np.bincount(data.parts)
    small_first = np.argsort(sizes if data.of_graphs else sizes[data.parts], kind="stable")
    first_of: dict[int, int] = {}
    for item in small_first[data.counted[small_first]].tolist():
        twin = first_of.setdefault(groups[item], item)
        if data.labels[twin] != data.labels[item]:
            return twin, item
    return None


def twins_certificate(
    data: DataSet, twins: tuple[int, int], colours: Integers, layers: int | None
) -> Certificate:
    """If no depth tells the twins apart, it says so. Otherwise degrees are among its features.

    Raises NoClaim if it would be too large.
    """
    first, second = (_surroundings(data, item, layers) for item in twins)
    members = np.concatenate([first, second])
    graphs = _extracted(data.graph, first), _extracted(data.graph, second)
    nodes = None
    if not data.of_graphs:
        nodes = int(np.searchsorted(first, twins[0])), int(np.searchsorted(second, twins[1]))
    notes = [
        f"the {which} is {data.describe(item)}, with the label {data.labels[item]!s:.60}"
        for which, item in zip(("first", "second"), twins, strict=True)
        if data.label_name != NO_LABELS
    ]
    both, start, names = united(graphs), data.colours[members], list(data.feature_names)
    is_whole = np.array_equal(both.degrees(), data.graph.degrees()[members])
    stable = colours[members] if layers is None else None
    if layers is not None and is_whole:
        stable = colours_after(both, start, None)
    if stable is not None and are_alike(stable, len(first), nodes):
        colourings, layers = [stable], None
    else:
        assert layers is not None
        if not is_whole:
            notes.append(f"each graph is cut off beyond the distance {layers + 1} from its node")
        if layers:
            start, names = _with_degrees(start, both), [*names, "the degree"]
        colourings = _rounds(both, start, layers)
    palette, places = np.unique(start, return_inverse=True)
    if len(palette) > 1:
        notes.append(
            f"P1, P2, ... are the binary digits of a number for each value of {', '.join(names)}"
        )
    graphs = _with_digits(graphs, places, (len(palette) - 1).bit_length())
    return pair_certificate(graphs, nodes, colourings, layers=layers, notes=notes)


def _surroundings(data: DataSet, item: int, layers: int | None) -> Integers:
    """The nodes on which an item's value may depend. The farthest only lend their degrees."""
    if data.of_graphs:
        return np.flatnonzero(data.parts == item)
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import dijkstra

    size = len(data.parts)
    adjacency = csr_array((np.ones(data.graph.edges.shape[1]), data.graph.edges), (size, size))
    reach = size if layers is None else min(layers + 1, size)
    distances = dijkstra(adjacency, directed=False, indices=item, limit=reach)
    return np.flatnonzero(np.isfinite(distances))


def _extracted(graph: Graph, nodes: Integers) -> Graph:
    edges = graph.edges[:, np.isin(graph.edges, nodes).all(axis=0)]
    return Graph(range(len(nodes)), {}, np.searchsorted(nodes, edges))


def _rounds(graph: Graph, colours: Integers, layers: int) -> list[Integers]:
    if (layers + 1) * len(colours) > limits.PARTITION_ENTRIES:
        raise NoClaim(
            f"a certificate would pass the limit of {limits.PARTITION_ENTRIES:,} nodes times layers"
        )
    refinement, colourings = Refinement(graph, colours), [colours]
    for number in range(layers):
        refinement.run(number + 1)
        colourings.append(refinement.colours)
    return colourings


def _with_digits(graphs: Pair, numbers: Integers, digits: int) -> Pair:
    first, second = (
        replace(graph, features={k + 1: (own >> k) & 1 for k in range(digits)})
        for graph, own in zip(graphs, np.split(numbers, [len(graphs[0].names)]), strict=True)
    )
    return first, second
