"""Refutations by balls: the expression is enclosed on one graph, and the target is exact there."""

from collections.abc import Callable
from typing import Any, NamedTuple

from msgspec import UNSET, UnsetType

from ..core.errors import Malformed, Rejected, at
from ..core.expression import read_expression
from ..core.family import Family
from ..core.graphs import GraphRecord, HubRecord, read_family, read_graph
from ..core.reader import Record, number, shaped, within
from ..core.steps import Expression
from .balls import enclosed_sign
from .evaluate import Quotient, class_values, node_by_node, quotient_at

LEAST_PRECISION, PRECISION = 64, 65_536


class ClassEnclosure(Record, frozen=True):
    n: str
    theta: tuple[str, str, str]
    low: str
    high: str
    target: str


class NodeEnclosure(GraphRecord, frozen=True):
    node: int
    low: str
    high: str
    target: str


class BallRefutationRecord(Record, frozen=True):
    expression: Any
    target: Any
    precision: int
    graph: dict[str, Any]
    pair: None
    family: HubRecord | UnsetType = UNSET


class BallRefutation(NamedTuple):
    """`family` plays no part if the graph is listed edge by edge."""

    expression: Expression
    target: Expression
    family: Family
    graph: ClassEnclosure | NodeEnclosure
    body: BallRefutationRecord


def verify(fields: Any, tick: Callable[[str, int, int], None]) -> BallRefutation:
    body = shaped(fields, BallRefutationRecord)
    within(body.precision, PRECISION, "bits of precision")
    if body.precision < LEAST_PRECISION:
        raise Malformed("schema", f"the precision is at least {LEAST_PRECISION} bits")
    expression = read_expression(body.expression, inexact=True)
    with at(rule="target"):
        target = read_expression(body.target)
    family = read_family(body.family)
    with at(rule="graph"):
        graph, quotient, judged = _place(body, family)
        stated, due = number(graph.target), class_values(target, quotient)[judged]
        if stated != due:
            raise Rejected("target", "`target` is wrong", expected=due, found=stated)
        low, high = number(graph.low), number(graph.high)
        sign = enclosed_sign(expression, quotient, judged, body.precision, low, high)
        if (sign > 0) == (due > 0):
            raise Rejected("agree", "the two verdicts agree on the graph")
    return BallRefutation(expression, target, family, graph, body)


def _place(
    body: BallRefutationRecord, family: Family
) -> tuple[ClassEnclosure | NodeEnclosure, Quotient, int]:
    """The witness, its graph's classes, and the one that is judged."""
    if "edges" in body.graph and body.family is UNSET:
        at_node = shaped(body.graph, NodeEnclosure)
        quotient = node_by_node(read_graph(at_node))
        if not 0 <= at_node.node < at_node.nodes:
            raise Rejected("node", "the graph has no such node", found=at_node.node)
        return at_node, quotient, at_node.node
    on_class = shaped(body.graph, ClassEnclosure)
    point = tuple(map(number, (on_class.n, *on_class.theta)))
    if not family.has_graph(point):
        raise Rejected("admissible", "θ is outside Θ, or N is not θ-admissible")
    return on_class, quotient_at(family, point), family.judged
