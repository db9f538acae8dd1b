"""What a search has seen at a node, and whether that is an error.

If a model's threshold is open, no value is an error by itself. Two nodes are, if the target
accepts the first and rejects the second, while the model's value at the first is no greater.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from flint import arb, fmpq, fmpz

from certify.algebra.reals import precision, sign
from certify.algebra.results import outward
from certify.evaluate.balls import InBalls, Value, is_sharp
from certify.evaluate.quotient import Classes
from certify.families.family import Family, Instance
from certify.support import limits
from certify.support.errors import NoClaim

if TYPE_CHECKING:  # The search itself builds no graph, and does without NumPy.
    from certify.graphs.simple import Graph

_DIGITS = 8
"""Of a stated enclosure."""
_WORK = 400_000
"""In the units of `InBalls.work`: a higher precision is not tried if it would take more."""


class SmallGraph(NamedTuple):
    nodes: int
    edges: list[tuple[int, int]]
    features: list[list[int]]


class OnClass(NamedTuple):
    """The judged class of one graph of a family."""

    family: Family
    graph: Instance

    @property
    def where(self) -> str:
        return f"on class {self.family.classes[self.family.judged]}"

    def nodes_and_edges(self) -> tuple[fmpz, fmpz]:
        return self.family.graph_size(self.graph)

    def build(self, most_edges: int, purpose: str) -> tuple["Graph", range]:
        """The real graph, and its judged nodes."""
        from certify.graphs.build import class_nodes, family_graph

        family, graph = self
        built = family_graph(graph.theta, graph.n, most_edges, purpose, family=family)
        return built, class_nodes(family, graph)[family.judged]

    def stated(self) -> dict[str, Any]:
        return {"n": str(self.graph.n), "theta": list(map(str, self.graph.theta))}


class AtNode(NamedTuple):
    graph: SmallGraph
    node: int

    @property
    def where(self) -> str:
        return f"at node {self.node}"

    def nodes_and_edges(self) -> tuple[fmpz, fmpz]:
        return fmpz(self.graph.nodes), fmpz(len(self.graph.edges))

    def build(self, most_edges: int, purpose: str) -> tuple["Graph", range]:
        import numpy as np

        from certify.graphs.simple import Graph

        nodes, edges, rows = self.graph
        limits.within(len(edges), most_edges, f"edges for {purpose}")
        features = {k: np.array(row, np.uint8) for k, row in enumerate(rows or [[0] * nodes], 1)}
        built = Graph(range(nodes), features, np.array(edges, np.int32).reshape(-1, 2).T)
        return built, range(self.node, self.node + 1)

    def stated(self) -> dict[str, Any]:
        return self.graph._asdict() | {"node": self.node}


class Enclosed(NamedTuple):
    """The value lies in [low, high], and a checker finds that and its sign at `precision` bits."""

    low: fmpq
    high: fmpq
    precision: int


def enclose(algebra: InBalls, classes: Classes, wanted: Sequence[int]) -> list[Enclosed | None]:
    """Where a ball holds 0, or is too wide to state, there is no finding."""

    def enough(values: list[Value]) -> bool:
        return all(is_sharp(values[x], _DIGITS) for x in wanted)

    values = algebra.refined(classes, enough, _WORK)
    return [_stated(values[x], algebra.bits) for x in wanted]


def _stated(x: Value, bits: int) -> Enclosed | None:
    """With room to spare in both the ends and the precision, as a checker rounds in its own way."""
    with precision(bits):
        if sign(x) is None or not is_sharp(x, _DIGITS):
            return None
        widened = x * arb(1, fmpq(1, 10**_DIGITS))
        if sign(widened) is None:
            return None
        return Enclosed(*outward(widened, _DIGITS), precision=2 * bits)


class Finding(NamedTuple):
    place: OnClass | AtNode
    value: fmpq | Enclosed
    target: fmpq

    @property
    def size(self) -> fmpz | int:
        return self.place.graph.n if isinstance(self.place, OnClass) else self.place.graph.nodes

    @property
    def best(self) -> fmpq:
        """The value, or the end of its enclosure that is kinder to the expression."""
        if not isinstance(self.value, Enclosed):
            return self.value
        return self.value.high if self.target > 0 else self.value.low

    @property
    def is_wrong_at_zero(self) -> bool:
        return bool((self.best > 0) != (self.target > 0))

    def stated(self) -> dict[str, Any]:
        """As a certificate has it."""
        if isinstance(self.value, Enclosed):
            value = {"low": str(self.value.low), "high": str(self.value.high)}
        else:
            value = {"value": str(self.value)}
        return self.place.stated() | value | {"target": str(self.target)}


class NotFound(NoClaim):
    """No counterexample was found. `searched` says in one line which graphs were tried."""

    def __init__(self, message: str, searched: str) -> None:
        super().__init__(message)
        self.searched = searched


class Errors:
    """It tells the errors among a search's findings: at the threshold 0, or at every one."""

    def __init__(self, at_every_threshold: bool) -> None:
        self.at_every_threshold = at_every_threshold
        self.any_at_zero = False
        self._extremes: dict[bool, dict[fmpz | int, Finding]] = {True: {}, False: {}}
        """By the target's verdict and the size: the finding furthest on the wrong side."""

    def among(self, findings: Sequence[Finding]) -> list[Finding]:
        at_zero = [finding for finding in findings if finding.is_wrong_at_zero]
        self.any_at_zero |= bool(at_zero)
        if not self.at_every_threshold:
            return at_zero
        for finding in findings:
            by_size = self._extremes[finding.target > 0]
            by_size[finding.size] = max(by_size.get(finding.size, finding), finding, key=_badness)
        groups = [(finding.target > 0, finding.size) for finding in findings]
        rivals = {group: self._rival(*group) for group in set(groups)}
        return [
            finding
            for finding, group in zip(findings, groups, strict=True)
            if (rival := rivals[group]) and _badness(finding) + _badness(rival) >= 0
        ]

    def evidence(self, error: Finding) -> dict[str, Finding]:
        """The `graph` is wrong at 0, and with its `rival` it defeats every threshold."""
        rival = self._rival(error.target > 0, error.size)
        if rival is None:
            return {"graph": error}
        graph, rival = (error, rival) if error.is_wrong_at_zero else (rival, error)
        return {"graph": graph, "rival": rival}

    def _rival(self, accepted: bool, size: fmpz | int) -> Finding | None:
        """It is no larger, so that a search for a small error gives two small graphs."""
        others = self._extremes[not accepted].values()
        return max((other for other in others if other.size <= size), key=_badness, default=None)


def _badness(finding: Finding) -> fmpq:
    return -finding.best if finding.target > 0 else finding.best
