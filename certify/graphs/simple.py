"""The graphs of Section 2, as arrays: finite, simple, undirected, with Boolean features."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import Any, Literal

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from certify.support import limits
from certify.support.errors import InputError

Integers = NDArray[np.integer[Any]]

Listing = Literal["once", "both ways", "either"]
"""How a source lists an edge. `either` is once throughout, or both ways throughout."""

_WORDS = {"0": 0, "1": 1, "0.0": 0, "1.0": 1, "false": 0, "true": 1}


def feature_name(index: int) -> str:
    return "P" if index == 1 else f"P{index}"


class Graph(Struct, frozen=True, eq=False):
    """Nodes are numbered from 0 in the order of `names`; `edges` has one column to an edge."""

    names: Sequence[Hashable]
    features: Mapping[int, Integers]
    """The value of P`k` at each node, by k."""
    edges: Integers
    classes: Sequence[str] | None = None
    """The class of each node, for a graph of the family."""

    @property
    def feature(self) -> Integers:
        """P."""
        return self.features[1]

    def node_attributes(self) -> Iterator[dict[str, int | str]]:
        """Each node's features by name, and its class if it has one."""
        table: dict[str, Sequence[int | str]] = {
            feature_name(index): values.tolist() for index, values in self.features.items()
        }
        if self.classes:
            table["class"] = self.classes
        for node in range(len(self.names)):
            yield {name: column[node] for name, column in table.items()}

    def edge_index(self) -> Integers:
        """Each edge in both directions, as PyTorch Geometric has it."""
        return np.concatenate([self.edges, self.edges[::-1]], axis=1, dtype=np.int64)

    def to_networkx(self) -> Any:
        import networkx

        result = networkx.Graph()
        result.add_nodes_from(zip(self.names, self.node_attributes(), strict=True))
        names = list(self.names)
        result.add_edges_from(
            zip(*(map(names.__getitem__, end) for end in self.edges), strict=True)
        )
        return result


def boolean(name: Hashable, value: object) -> int:
    """The feature of a node, from a number, a truth value or the text of one."""
    if value is None:
        raise InputError(f"missing feature: node {name!r:.60} has no attribute P")
    bit = _WORDS.get(str(value).strip().lower())
    if bit is None:
        raise InputError(f"the feature P must be 0 or 1, but is {value!r:.60} at node {name!r:.60}")
    return bit


def simple_graph(
    names: Sequence[Hashable], feature: Integers, pairs: Integers, listing: Listing
) -> Graph:
    """The graph of the columns of `pairs`, unless it has a loop, a multiple or a one-way edge."""
    size = len(names)
    limits.within(size, limits.NODES, "nodes")
    if size == 0:
        raise InputError("the graph has no nodes")
    source, target = pairs.astype(np.int64, copy=False)
    if len(loops := source[source == target]):
        raise InputError(f"loop at node {names[loops[0]]!r:.60}: the graph must be simple")

    def ends(key: int) -> list[str]:
        return [f"{names[end]!r:.60}" for end in divmod(key, size)]

    # One integer to an edge, so that sorting finds repeats.
    rising = source < target
    up = np.sort(source[rising] * size + target[rising])
    down = np.sort(target[~rising] * size + source[~rising])
    if listing != "once" and np.array_equal(up, down):
        keys = up
    else:
        keys = np.sort(np.concatenate([up, down]))
    for side in (up, down) if listing == "both ways" else (keys,):
        if len(repeats := side[1:][side[1:] == side[:-1]]):
            v, w = ends(repeats[0])
            raise InputError(f"multiple edges between {v} and {w}: the graph must be simple")
    if listing == "both ways" and keys is not up:
        key = np.setxor1d(up, down, assume_unique=True)[0]
        v, w = ends(key)[:: 1 if key in up else -1]
        raise InputError(
            f"directed edge from {v} to {w}, with none back: the graph must be undirected,"
            " so directed input has to list each edge in both directions"
        )
    limits.within(len(keys), limits.EDGES, "edges")
    return Graph(names, {1: feature}, np.array(np.divmod(keys, size), dtype=np.int32))


def named_graph(
    features: Mapping[Any, object], ends: Sequence[Hashable], listing: Listing, hint: str = ""
) -> Graph:
    """The same from each node's P by name, and from the edges' ends, one after another."""
    numbers = {name: number for number, name in enumerate(features)}
    try:
        pairs = np.fromiter(map(numbers.__getitem__, ends), np.int64, len(ends))
    except KeyError as error:
        raise InputError(
            f"missing feature: an edge ends at {error.args[0]!r:.60}, which has no P{hint}"
        ) from None
    feature = np.fromiter(map(boolean, features, features.values()), np.uint8)
    return simple_graph(list(features), feature, pairs.reshape(-1, 2).T, listing)


def from_networkx(graph: Any) -> Graph:
    import networkx

    if not isinstance(graph, networkx.Graph):
        kind = type(graph).__name__
        raise InputError(f"a graph is a file's path or a networkx graph, not a {kind}")
    ends = [end for edge in graph.edges() for end in edge]
    listing: Listing = "both ways" if graph.is_directed() else "once"
    return named_graph(dict(graph.nodes(data="P")), ends, listing)
