"""What models are screened against: a query or a pattern, with two graphs on which it flips."""

import os
from functools import cache
from itertools import product
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from certify.algebra.numbers import abridged
from certify.checking.check import check
from certify.checking.claims import IndistinguishableClaim
from certify.evaluate.on_graph import node_values
from certify.families.paper import estar
from certify.generate.indistinguishable.patterns import (
    is_pattern_name,
    pattern_certificate,
    read_pattern,
)
from certify.generate.refutation.refute import as_target
from certify.graphs.build import regular_gadget
from certify.graphs.simple import Graph, feature_name
from certify.inputs import Source
from certify.language.expression import Expression
from certify.language.printing import as_read
from certify.support.errors import InputError, NoClaim
from certify.target import Target, find_target, separated

if TYPE_CHECKING:
    from certify.bridge.model import TorchModel

_ESTAR = "E⋆ = ◇ReLU(2◇P − ◇1 + 1) − ◇1 + 4"
_HEAD = ("format", "version", "kind", "remarks")

_EDGES_SHOWN = 40

_SIZES = (6, 12, 24, 48, 96)
"""The node counts of the regular graphs that are tried."""

_MOST_FEATURES = 6
"""With more, only the first ones are ever set to 1."""


class Side(NamedTuple):
    name: str
    graph: Graph
    node: int
    target: str
    """The target's value at that node."""

    @property
    def features(self) -> dict[str, int]:
        return {feature_name(k): int(row[0]) for k, row in self.graph.features.items()}

    def record(self) -> dict[str, Any]:
        graph = {"nodes": len(self.graph.names), "edges": self.graph.edges.T.tolist()}
        values = {"features": self.features, "node": self.node, "target": self.target}
        return {"name": self.name, **graph, **values}

    def __str__(self) -> str:
        features = ", ".join(f"{name} = {value}" for name, value in self.features.items())
        edges = self.graph.edges.T.tolist()
        shown = " ".join(f"{a}-{b}" for a, b in edges[:_EDGES_SHOWN])
        return (
            f"{self.name}, with {features} everywhere: the target is {abridged(self.target)} "
            f"at node {self.node}; edges {shown}{' ...' if len(edges) > _EDGES_SHOWN else ''}"
        )


class Pair(NamedTuple):
    """The graphs have equally many nodes, and all nodes of both have the same features."""

    accepted: Side
    rejected: Side

    @property
    def names(self) -> frozenset[str]:
        return frozenset(side.name for side in self)


class QueryGoal(NamedTuple):
    name: str
    query: Expression
    pair: Pair | None
    """Two regular graphs on which it flips, if there are small ones."""
    target: Target | None = None
    """Its wall, if it is found to need ReLU."""
    separation: dict[str, Any] | None = None
    """What shows that, as a part of a certificate."""


class PatternGoal(NamedTuple):
    name: str
    pair: Pair
    certificate: bytes


Goal = QueryGoal | PatternGoal


def goal_of(target: Source | None, pattern: Any = None) -> Goal:
    """`pattern` is a name, a graph file or a graph. A name may stand as the target too."""
    if target is None:
        return estar_goal() if pattern is None else _pattern_goal(pattern)
    if pattern is not None:
        raise InputError("give a target or a pattern, not both")
    return _pattern_goal(target) if is_pattern_name(target) else _query_goal(as_target(target))


@cache
def estar_goal() -> QueryGoal:
    return _query_goal(estar())._replace(name=_ESTAR, target=separated(None))


def _query_goal(query: Expression) -> QueryGoal:
    try:
        target, certificate = find_target(query)
    except (NoClaim, InputError):  # Such as a tail of degree 2.
        return QueryGoal(as_read(query), query, regular_pair(query))
    separation = {key: part for key, part in certificate.data.items() if key not in _HEAD}
    return QueryGoal(as_read(query), query, regular_pair(query), target, separation)


def _pattern_goal(pattern: Any) -> PatternGoal:
    certificate = bytes(pattern_certificate(read_pattern(pattern)))
    claim = check(certificate).claim
    assert isinstance(claim, IndistinguishableClaim)
    assert claim.nodes
    first, second = (
        Graph(range(graph.nodes), {1: np.zeros(graph.nodes, int)}, np.array(graph.edges).T)
        for graph in claim.graphs
    )
    pair = Pair(
        Side("the graph with a copy", first, claim.nodes[0], "1"),
        Side("the graph without one", second, claim.nodes[1], "0"),
    )
    what = os.fspath(pattern) if isinstance(pattern, str | os.PathLike) else "the given graph"
    return PatternGoal(f"the node lies in a copy of {what}", pair, certificate)


def regular_pair(target: Expression) -> Pair | None:
    """Two regular graphs that a query tells apart. For E⋆ they are the 6-cycle and the 6-clique."""
    count = max(target.features, default=1)
    rows = list(product((0, 1), repeat=min(count, _MOST_FEATURES)))
    for nodes, row in product(_SIZES, rows):
        features = {
            k: np.full(nodes, row[k - 1] if k <= len(row) else 0) for k in range(1, count + 1)
        }
        sides: dict[bool, Side] = {}
        for degree in dict.fromkeys(
            [2, nodes - 1, *range(1, nodes if count < 3 else min(nodes, 12))]
        ):
            graph = Graph(range(nodes), features, regular_gadget(nodes, degree))
            value = node_values(target, graph)[0]
            sides.setdefault(value > 0, Side(_name(nodes, degree), graph, 0, str(value)))
            if len(sides) == 2:
                return Pair(sides[True], sides[False])
    return None


def _name(nodes: int, degree: int) -> str:
    if degree in (2, nodes - 1):
        return f"the {nodes}-{'cycle' if degree == 2 else 'clique'}"
    return f"a {degree}-regular graph on {nodes} nodes"


def is_blind(model: "TorchModel", pair: Pair) -> bool:
    """Whether its program, with unknowns for its weights, gives the two nodes the same terms."""
    if model.program is None or model.rewired:
        return False
    from certify.pt2.symbolic import results_on

    nodes = len(pair.accepted.graph.names)
    try:
        results = results_on(model.program, nodes, [side.graph.edge_index() for side in pair])
    except InputError:  # An operator that is in no table, or a limit.
        return False
    if model.interface.per_node:
        results = [result[side.node] for result, side in zip(results, pair, strict=True)]
    if not np.array_equal(results[0], results[1]):
        return False
    require_alike(model, pair)
    return True


def require_alike(model: "TorchModel", pair: Pair, even_a_file: bool = False) -> None:
    """A live module is the judge of what was concluded from its export."""
    if model.original or even_a_file:
        from certify.bridge.comparison import require_one_result

        require_one_result(model, [(side.graph, side.node) for side in pair])
