"""A graph that a certificate lists edge by edge: finite, simple and undirected."""

from typing import NamedTuple

from .budget import spend
from .errors import Malformed
from .reader import Record, within

NODES = 10_000_000


class GraphRecord(Record, frozen=True):
    nodes: int
    edges: list[tuple[int, int]]
    features: list[list[int]]


class Graph(NamedTuple):
    neighbours: list[list[int]]
    features: list[list[int]]
    """For each feature, its value at each node."""


def read_graph(record: GraphRecord) -> Graph:
    _require(record.nodes >= 1, "a graph has a node")
    within(record.nodes, NODES, "nodes in a graph")
    spend(4 * record.nodes)
    _require(len(set(record.edges)) == len(record.edges), "an edge is listed twice")
    neighbours: list[list[int]] = [[] for _ in range(record.nodes)]
    for a, b in record.edges:
        _require(0 <= a < b and b < record.nodes, "an edge is two nodes, the smaller first")
        neighbours[a].append(b)
        neighbours[b].append(a)
    for row in record.features:
        _require(len(row) == record.nodes, "a feature has a value at each node")
        _require(set(row) <= {0, 1}, "a feature is 0 or 1")
    return Graph(neighbours, record.features)


def _require(condition: object, rule: str) -> None:
    if not condition:
        raise Malformed("graph", f"ill-formed graph: {rule}")
