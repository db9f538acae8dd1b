"""One graph, that a file lists edge by edge."""

from typing import NamedTuple

from .budget import spend
from .errors import Malformed
from .reader import Record, within

NODES = 10_000_000


class GraphRecord(Record, frozen=True):
    """Finite, simple and undirected. Its nodes are 0, 1, ...; an edge has its smaller end first."""

    nodes: int
    edges: list[tuple[int, int]]
    features: list[list[int]]


class Graph(NamedTuple):
    neighbours: list[list[int]]
    features: list[list[int]]
    """For each feature, its value at each node."""


def read_graph(record: GraphRecord) -> Graph:
    _of_graph(record.nodes >= 1, "a graph has a node")
    within(record.nodes, NODES, "nodes in a graph")
    spend(4 * record.nodes)
    _of_graph(len(set(record.edges)) == len(record.edges), "an edge is listed twice")
    neighbours: list[list[int]] = [[] for _ in range(record.nodes)]
    for a, b in record.edges:
        _of_graph(0 <= a < b and b < record.nodes, "an edge is two nodes, the smaller first")
        neighbours[a].append(b)
        neighbours[b].append(a)
    for row in record.features:
        _of_graph(len(row) == record.nodes, "a feature has a value at each node")
        _of_graph(set(row) <= {0, 1}, "a feature is 0 or 1")
    return Graph(neighbours, record.features)


def _of_graph(condition: object, rule: str) -> None:
    if not condition:
        raise Malformed("graph", f"ill-formed graph: {rule}")


def graph_lines(graph: GraphRecord) -> list[str]:
    edges = ", ".join(f"{a}-{b}" for a, b in graph.edges) or "none"
    features = feature_line([f": {row}" for row in graph.features])
    return [f"graph: nodes: {graph.nodes}; edges: {edges}", *features]


def feature_line(values: list[str]) -> list[str]:
    """A long report is shown by its two ends, so no file may put many lines after its claim."""
    features = [f"P{index}{text}" for index, text in enumerate(values, 1)]
    return [f"  {'; '.join(features)}"] if features else []
