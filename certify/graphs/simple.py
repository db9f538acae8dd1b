"""The graphs of Section 2, as arrays: finite, simple, undirected, with Boolean features."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

Integers = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]


def feature_name(index: int) -> str:
    return "P" if index == 1 else f"P{index}"


def numbered(values: Iterable[Hashable]) -> Integers:
    """A number for each value, by first occurrence. Equal values get the same."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(value, len(numbers)) for value in values], np.int64)


class Graph(Struct, frozen=True, eq=False):
    """Nodes are numbered from 0 in the order of `names`; `edges` has one column to an edge."""

    names: Sequence[Hashable]
    features: Mapping[int, Integers]
    """The value of P`k` at each node, by k."""
    edges: Integers
    classes: Sequence[str] | None = None
    """The class of each node, for a graph of the family."""
    parts: Integers | None = None
    """For several graphs side by side, the number of each node's graph."""
    notes: tuple[str, ...] = ()
    """What was ignored or changed when it was read."""

    @property
    def feature(self) -> Integers:
        """P."""
        return self.features[1]

    def degrees(self) -> Integers:
        return np.bincount(self.edges.ravel(), minlength=len(self.names))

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


def united(graphs: Sequence[Graph]) -> Graph:
    """Their disjoint union, with the nodes numbered in turn."""
    firsts = np.cumsum([0, *(len(graph.names) for graph in graphs)])
    return Graph(
        range(firsts[-1]),
        {k: np.concatenate([graph.features[k] for graph in graphs]) for k in graphs[0].features},
        np.hstack([graph.edges + first for graph, first in zip(graphs, firsts, strict=False)]),
        parts=np.repeat(np.arange(len(graphs)), np.diff(firsts)),
    )
