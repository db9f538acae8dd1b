"""Two small graphs on which a target flips, and whether a model is blind to the difference."""

from functools import cache
from itertools import product
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from certify.algebra.numbers import abridged
from certify.evaluate.on_graph import node_values
from certify.families.paper import estar
from certify.graphs.build import regular_gadget
from certify.graphs.simple import Graph, feature_name
from certify.language.expression import Expression
from certify.support.errors import InputError

if TYPE_CHECKING:
    from certify.bridge.model import TorchModel
    from certify.bridge.replay import PairReplay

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


def regular_pair(target: Expression) -> Pair | None:
    """Two regular graphs that a query tells apart. For E⋆ they are the 6-cycle and the 6-clique."""
    count = max(target.features, default=1)
    rows = list(product((0, 1), repeat=min(count, _MOST_FEATURES)))
    for nodes, row in product(_SIZES, rows):
        features = {
            k: np.full(nodes, row[k - 1] if k <= len(row) else 0) for k in range(1, count + 1)
        }
        sides: dict[bool, Side] = {}
        for degree in dict.fromkeys([2, nodes - 1, *range(1, min(nodes, 12))]):
            graph = Graph(range(nodes), features, regular_gadget(nodes, degree))
            value = node_values(target, graph)[0]
            sides.setdefault(value > 0, Side(_name(nodes, degree), graph, 0, str(value)))
            if len(sides) == 2:
                return Pair(sides[True], sides[False])
    return None


@cache
def estar_pair() -> Pair | None:
    return regular_pair(estar())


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


def require_alike(model: "TorchModel", pair: Pair) -> None:
    """A live module is the judge of what was concluded from its export."""
    if model.original:
        from certify.bridge.comparison import require_one_result

        require_one_result(model, [(side.graph, side.node) for side in pair])


def replay_pair(model: "TorchModel", pair: Pair) -> tuple["PairReplay", ...]:
    from certify.bridge.comparison import SINGLE, require_one_result
    from certify.bridge.replay import PairReplay

    if not model.original:  # A module has passed this already.
        require_one_result(model, [(side.graph, side.node) for side in pair])
    first, second = found = [model.rows(side.graph)[side.node] for side in pair]
    alike = np.allclose(first, second, SINGLE, SINGLE * np.abs(first).max(), equal_nan=True)
    return tuple(
        PairReplay(side.name, side.target, model.precision, tuple(row.tolist()), alike)
        for side, row in zip(pair, found, strict=True)
    )
