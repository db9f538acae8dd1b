"""The graphs that a file can describe: a hub family, or one graph that is listed edge by edge.

A hub family has the paper's two tracks, with trees in place of the graph inside O. A file gives
only the tree, the features and the judged class. D and the sizes are built here, so the graphs
exist: for θ in this Θ and admissible N, 0 < bᵢ < rᵢ < 2N, which is all that Lemma 4.1 needs for
the tracks, and each node of O or of a tree gets children of its own.
"""

from typing import Any, NamedTuple

from flint import fmpq
from msgspec import UnsetType, to_builtins

from .budget import spend
from .errors import Malformed
from .family import ALPHA, ONE, PAPER, RING, ZERO, Family, N
from .reader import Record, within

BRANCHES, COPIES = 15, 10**6

_RANGES = ((fmpq(0), fmpq(1)), (fmpq(0), fmpq(1)), (fmpq(0), None))


class Branch(Record, frozen=True):
    """One more class: each node of T`parent` has `copies` children in it."""

    parent: int
    copies: int


class HubRecord(Record, frozen=True):
    branches: list[Branch]
    features: list[list[int]]
    judged: str


def read_family(record: HubRecord | UnsetType) -> Family:
    """Without a description, the family is the paper's."""
    if isinstance(record, UnsetType):
        return PAPER
    within(len(record.branches), BRANCHES, "branches in a family's tree")
    tree = [f"T{number}" for number in range(1, len(record.branches) + 2)]
    classes = [*PAPER.classes, *tree]

    # For each class of the tree: its parent's place, and how many children a parent has in it.
    parents = [(0, 2 * N * ALPHA)]
    for branch in record.branches:
        _of_family(1 <= branch.parent <= len(parents), "a branch hangs from an earlier class")
        _of_family(branch.copies >= 1, "a branch has at least one copy")
        within(branch.copies, COPIES, "copies of a branch")
        parents.append((classes.index(f"T{branch.parent}"), RING.constant(branch.copies)))

    quotient = [[*row, *[ZERO] * len(tree)] for row in PAPER.quotient]
    quotient += [[ZERO] * len(classes) for _ in tree]
    quotient[0][0] = ZERO
    sizes = list(PAPER.sizes)
    for child, (parent, children) in enumerate(parents, len(PAPER.classes)):
        quotient[parent][child], quotient[child][parent] = children, ONE
        sizes.append(sizes[parent] * children)

    _of_family(record.features, "a family has at least one feature")
    for row in record.features:
        _of_family(len(row) == len(classes), "a feature has a value on each class")
        _of_family(set(row) <= {0, 1}, "a feature is 0 or 1")
    # On a track, an eventually constant expression may depend on u, so the criterion fails there.
    _of_family(record.judged in ("O", *tree), "the judged class is O or a class of the tree")
    return Family(classes, sizes, record.features, quotient, classes.index(record.judged), _RANGES)


def _of_family(condition: object, rule: str) -> None:
    if not condition:
        raise Malformed("family", f"ill-formed family: {rule}")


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


def family_lines(family: Family) -> list[str]:
    if family is PAPER:
        return []
    trees = [
        f"{count} in {family.classes[child]} for each node of {family.classes[parent]}"
        for child in range(len(PAPER.classes), len(family.classes))
        for parent in range(child)
        if (count := family.quotient[parent][child])
    ]
    features = []
    for index, row in enumerate(family.features, 1):
        where = [name for name, value in zip(family.classes, row, strict=True) if value]
        features.append(f"P{index} is 1 on {', '.join(where) or 'no class'}")
    shape = f"family: the paper's tracks, no edges inside O, and children: {'; '.join(trees)}"
    return [shape, *_on_one_line(features)]


def graph_lines(graph: GraphRecord) -> list[str]:
    edges = ", ".join(f"{a}-{b}" for a, b in graph.edges) or "none"
    features = [f"P{index}: {row}" for index, row in enumerate(graph.features, 1)]
    return [f"graph: nodes: {graph.nodes}; edges: {edges}", *_on_one_line(features)]


def _on_one_line(features: list[str]) -> list[str]:
    """A long report is shown by its two ends, so no file may put many lines after its claim."""
    return [f"  {'; '.join(features)}"] if features else []


def family_facts(record: HubRecord | UnsetType) -> dict[str, Any]:
    return {} if isinstance(record, UnsetType) else {"family": to_builtins(record)}
