"""Two nodes, or two graphs, that no message passing tells apart.

This is Lemma 5.1 for any equitable partition. If a value is the same on all nodes of each class,
then so is any function of it and of the multiset of the neighbours' values. So is its sum over all
nodes, if each class has as many nodes in one graph as in the other.
"""

from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import pairwise
from typing import Any, ClassVar, Literal, assert_never

from .core.budget import spend
from .core.errors import Malformed, Rejected, at
from .core.graphs import Graph, GraphRecord, read_graph
from .core.proof import Proof, Tick
from .core.reader import Record, shaped

Partition = tuple[list[int], list[int]]
"""The class of each node of the first graph, and of the second."""


class OddCycle(Record, frozen=True, tag_field="rule", tag="odd"):
    """The second graph is bipartite, and the pattern is not."""

    sides: list[int]
    cycle: list[int]


class SmallPart(Record, frozen=True, tag_field="rule", tag="small"):
    """The second node's component has fewer nodes than the pattern."""

    part: list[int]


class Pattern(Record, frozen=True):
    """The first node lies in the induced copy `copy` of this graph, and the second in no copy."""

    nodes: int
    edges: list[tuple[int, int]]
    copy: list[int]
    absence: OddCycle | SmallPart

    @property
    def graph(self) -> GraphRecord:
        return GraphRecord(self.nodes, self.edges, [])


class PairRecord(Record, frozen=True):
    """No network of that many layers, or of any if None, tells the nodes apart, or the graphs."""

    graphs: tuple[GraphRecord, GraphRecord]
    nodes: tuple[int, int] | None
    layers: int | None
    total: bool
    """Whether that holds with sums over all nodes too."""
    partitions: list[Partition]
    """Before the first layer and after each; or one for all."""
    pattern: Pattern | None


class Indistinguishable(Proof, frozen=True):
    kind: ClassVar[Literal["indistinguishable"]] = "indistinguishable"
    body: PairRecord

    def claim_lines(self) -> list[str]:
        pair = self.body
        depth = "of any depth" if pair.layers is None else f"of depth at most {pair.layers}"
        sums = f"{'even with' if pair.total else 'without'} sums over all nodes"
        twins = "the two graphs"
        if pair.nodes:
            first, second = pair.nodes
            twins = f"node {first} of the first graph and node {second} of the second"
        lines = [f"claim: no message-passing network {depth}, {sums}, tells apart {twins}"]
        if pair.pattern:
            edges = ", ".join(f"{a}-{b}" for a, b in pair.pattern.edges)
            lines.append(f"the first lies in a copy of the pattern {edges}, and the second in none")
        sizes = (f"{graph.nodes} nodes and {len(graph.edges)} edges" for graph in pair.graphs)
        return [*lines, f"graphs: {'; '.join(sizes)}"]

    def facts(self) -> dict[str, Any]:
        pair = self.body
        pattern = pair.pattern and {"nodes": pair.pattern.nodes, "edges": pair.pattern.edges}
        return {"layers": pair.layers, "total": pair.total, "pattern": pattern}


def verify_pair(fields: Any, tick: Tick) -> Indistinguishable:
    body = shaped(fields, PairRecord)
    graphs = [read_graph(record) for record in body.graphs]
    _check_shape(body)
    with at(rule="features"):
        _check_features(body.partitions[0], graphs)
    # A partition that follows from itself serves for any number of layers.
    chain = body.partitions * 2 if body.layers is None else body.partitions
    for layer, (before, after) in enumerate(pairwise(chain), 1):
        tick("layers", layer - 1, len(chain) - 1)
        with at(rule="neighbours", step=layer):
            _check_layer(before, after, graphs)
    first, second = body.partitions[-1]
    if body.total and Counter(first) != Counter(second):
        raise Rejected("sizes", "a class has more nodes in one graph than in the other")
    if body.nodes and first[body.nodes[0]] != second[body.nodes[1]]:
        raise Rejected("apart", "the two nodes are in different classes")
    if body.nodes and body.pattern:
        with at(rule="pattern"):
            _check_pattern(body.pattern, graphs, body.nodes)
    return Indistinguishable(subjects={}, version=2, way="plain", body=body)


def _check_shape(body: PairRecord) -> None:
    sizes = [graph.nodes for graph in body.graphs]
    first, second = body.graphs
    _well_formed(len(first.features) == len(second.features), "the graphs have the same features")
    _well_formed(body.layers is None or body.layers >= 0, "`layers` is not negative")
    due = 1 if body.layers is None else body.layers + 1
    _well_formed(len(body.partitions) == due, "there is one partition, and one for each layer")
    for partition in body.partitions:
        _well_formed(list(map(len, partition)) == sizes, "a partition gives each node a class")
        _well_formed(min(map(min, partition)) >= 0, "a class is not negative")
    if body.nodes is None:
        _well_formed(body.total and not body.pattern, "whole graphs have `total`, and no pattern")
    else:
        for node, size in zip(body.nodes, sizes, strict=True):
            _well_formed(0 <= node < size, "`nodes` has a node of each graph")


def _well_formed(condition: object, rule: str) -> None:
    if not condition:
        raise Malformed("schema", f"ill-formed pair: {rule}")


def _check_features(partition: Partition, graphs: Sequence[Graph]) -> None:
    seen: dict[int, Hashable] = {}
    for graph, classes in zip(graphs, partition, strict=True):
        for node, own in enumerate(classes):
            _same_in_class(seen, own, tuple(row[node] for row in graph.features))


def _check_layer(before: Partition, after: Partition, graphs: Sequence[Graph]) -> None:
    seen: dict[int, Hashable] = {}
    for graph, old, new in zip(graphs, before, after, strict=True):
        spend(4 * len(old) + sum(map(len, graph.neighbours)))
        for node, neighbours in enumerate(graph.neighbours):
            around = tuple(sorted(old[neighbour] for neighbour in neighbours))
            _same_in_class(seen, new[node], (old[node], around))


def _same_in_class(seen: dict[int, Hashable], own: int, found: Hashable) -> None:
    if seen.setdefault(own, found) != found:
        problem = f"two nodes of class {own} differ"
        raise Rejected("equitable", problem, expected=seen[own], found=found)


def _check_pattern(record: Pattern, graphs: Sequence[Graph], nodes: tuple[int, int]) -> None:
    pattern = read_graph(record.graph)
    has_smaller_neighbour = {b for _, b in record.edges}
    _well_formed(
        len(has_smaller_neighbour) == record.nodes - 1,
        "each node of the pattern but 0 has a smaller neighbour, so that it is connected",
    )
    _check_copy(pattern, record.copy, graphs[0], nodes[0])
    match record.absence:
        case OddCycle():
            _check_odd_cycle(pattern, record.absence, graphs[1])
        case SmallPart():
            _check_small_part(pattern, record.absence, graphs[1], nodes[1])
        case _:
            assert_never(record.absence)


def _check_copy(pattern: Graph, copy: list[int], graph: Graph, node: int) -> None:
    image = set(copy)
    if len(image) != len(pattern.neighbours) or len(copy) != len(image) or node not in image:
        raise Rejected("copy", "the copy needs the first node, and a node for each of the pattern")
    _well_formed(image <= set(range(len(graph.neighbours))), "the copy is in the first graph")
    for own, neighbours in zip(copy, pattern.neighbours, strict=True):
        if image.intersection(graph.neighbours[own]) != {copy[other] for other in neighbours}:
            raise Rejected("copy", f"at node {own}, the copy's edges are not the pattern's")


def _check_odd_cycle(pattern: Graph, evidence: OddCycle, graph: Graph) -> None:
    sides, cycle = evidence.sides, evidence.cycle
    _well_formed(len(sides) == len(graph.neighbours) and set(sides) <= {0, 1}, "a node has a side")
    for node, neighbours in enumerate(graph.neighbours):
        if any(sides[node] == sides[other] for other in neighbours):
            raise Rejected("absence", f"node {node} has a neighbour on its own side")
    arcs = {(a, b) for a, neighbours in enumerate(pattern.neighbours) for b in neighbours}
    if len(cycle) % 2 == 0 or not arcs.issuperset(pairwise(cycle + cycle[:1])):
        raise Rejected("absence", "the cycle is no odd closed walk in the pattern")


def _check_small_part(pattern: Graph, evidence: SmallPart, graph: Graph, node: int) -> None:
    part = set(evidence.part)
    _well_formed(len(part) == len(evidence.part), "the part lists a node once")
    _well_formed(part <= set(range(len(graph.neighbours))), "the part is in the second graph")
    if node not in part or len(part) >= len(pattern.neighbours):
        raise Rejected("absence", "the part needs the second node, and fewer than the pattern has")
    if not all(part.issuperset(graph.neighbours[inside]) for inside in part):
        raise Rejected("absence", "an edge leaves the part")
