"""Refutation certificates: exact evaluation on one graph, and nothing else."""

from collections.abc import Callable
from typing import Any, NamedTuple

from msgspec import UNSET, UnsetType

from ..core.errors import Rejected, at
from ..core.expression import read_expression
from ..core.family import Family
from ..core.graphs import GraphRecord, HubRecord, read_family, read_graph
from ..core.reader import Record, number, shaped
from ..core.steps import Expression
from .evaluate import Quotient, class_values, node_by_node, quotient_at


class Witness(Record, frozen=True):
    n: str
    theta: tuple[str, str, str]
    value: str
    target: str


class Pair(Record, frozen=True):
    minus: Witness
    plus: Witness


class RefutationRecord(Record, frozen=True):
    expression: Any
    target: Any
    graph: Witness
    pair: Pair | None
    family: HubRecord | UnsetType = UNSET


class Refutation(NamedTuple):
    """On the judged class of a family's graph."""

    expression: Expression
    target: Expression
    family: Family
    body: RefutationRecord


class NodeWitness(GraphRecord, frozen=True):
    node: int
    value: str
    target: str


class SmallRefutationRecord(Record, frozen=True):
    expression: Any
    target: Any
    graph: NodeWitness
    pair: None


class SmallRefutation(NamedTuple):
    """At a node of a graph that is listed edge by edge."""

    expression: Expression
    target: Expression
    graph: NodeWitness


def verify(fields: Any, tick: Callable[[str, int, int], None]) -> Refutation | SmallRefutation:
    if isinstance(fields.get("graph"), dict) and "edges" in fields["graph"]:
        return _verify_small(shaped(fields, SmallRefutationRecord))
    body = shaped(fields, RefutationRecord)
    expression, target = _expressions(body)
    family = read_family(body.family)
    witnesses = {"graph": body.graph}
    if body.pair:
        witnesses |= {"minus": body.pair.minus, "plus": body.pair.plus}
    for done, (name, witness) in enumerate(witnesses.items()):
        tick("graphs", done, len(witnesses))
        with at(rule=name):
            point = tuple(map(number, (witness.n, *witness.theta)))
            if not family.has_graph(point):
                raise Rejected("admissible", "θ is outside Θ, or N is not θ-admissible")
            _check_values(witness, expression, target, quotient_at(family, point), family.judged)
    _check_verdicts_differ(body.graph)
    if body.pair:
        _check_pair(body.pair.minus, body.pair.plus)
    return Refutation(expression, target, family, body)


def _verify_small(body: SmallRefutationRecord) -> SmallRefutation:
    expression, target = _expressions(body)
    with at(rule="graph"):
        quotient = node_by_node(read_graph(body.graph))
        if not 0 <= body.graph.node < body.graph.nodes:
            raise Rejected("node", "the graph has no such node", found=body.graph.node)
        _check_values(body.graph, expression, target, quotient, body.graph.node)
    _check_verdicts_differ(body.graph)
    return SmallRefutation(expression, target, body.graph)


def _expressions(body: RefutationRecord | SmallRefutationRecord) -> tuple[Expression, Expression]:
    expression = read_expression(body.expression)
    with at(rule="target"):
        return expression, read_expression(body.target)


def _check_values(
    witness: Witness | NodeWitness,
    expression: Expression,
    target: Expression,
    quotient: Quotient,
    judged: int,
) -> None:
    for key, query, text in (
        ("value", expression, witness.value),
        ("target", target, witness.target),
    ):
        stated, value = number(text), class_values(query, quotient)[judged]
        if stated != value:
            raise Rejected(key, f"`{key}` is wrong", expected=value, found=stated)


def _check_verdicts_differ(witness: Witness | NodeWitness) -> None:
    if (number(witness.value) > 0) == (number(witness.target) > 0):
        raise Rejected("agree", "the two verdicts agree on the graph", rule="graph")


def _check_pair(minus: Witness, plus: Witness) -> None:
    """A number has one spelling, so texts can be compared."""
    if (minus.n, minus.theta[2], minus.value) != (plus.n, plus.theta[2], plus.value):
        raise Rejected("pair", "the pair does not share N, α and the value", rule="pair")
    if not number(minus.target) <= 0 < number(plus.target):
        raise Rejected("flip", "the target does not flip from minus to plus", rule="pair")
