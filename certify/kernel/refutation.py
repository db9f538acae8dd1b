"""Refutation certificates: exact evaluation on a family's classes, and nothing else."""

from collections.abc import Callable
from typing import Any, NamedTuple

from .errors import Rejected, at
from .evaluate import class_values, quotient_at
from .expression import read_expression
from .family import Family
from .paper_family import PAPER
from .reader import Record, number, shaped
from .steps import Expression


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


class Refutation(NamedTuple):
    expression: Expression
    target: Expression
    family: Family
    graph: Witness
    pair: Pair | None


def verify(fields: Any, tick: Callable[[str, int, int], None]) -> Refutation:
    body = shaped(fields, RefutationRecord)
    expression = read_expression(body.expression)
    with at(rule="target"):
        target = read_expression(body.target)
    proof = Refutation(expression, target, PAPER, body.graph, body.pair)
    witnesses = {"graph": body.graph}
    if body.pair:
        witnesses |= {"minus": body.pair.minus, "plus": body.pair.plus}
    for done, (name, witness) in enumerate(witnesses.items()):
        tick("graphs", done, len(witnesses))
        with at(rule=name):
            _check_values(witness, proof)
    if (number(body.graph.value) > 0) == (number(body.graph.target) > 0):
        raise Rejected("agree", "the two verdicts agree on the graph", rule="graph")
    if body.pair:
        _check_pair(body.pair.minus, body.pair.plus)
    return proof


def _check_values(witness: Witness, proof: Refutation) -> None:
    point = tuple(map(number, (witness.n, *witness.theta)))
    if not proof.family.has_graph(point):
        raise Rejected("admissible", "θ is outside Θ, or N is not θ-admissible")
    quotient = quotient_at(proof.family, point)
    for key, query, text in (
        ("value", proof.expression, witness.value),
        ("target", proof.target, witness.target),
    ):
        stated, value = number(text), class_values(query, quotient)[proof.family.judged]
        if stated != value:
            raise Rejected(key, f"`{key}` is wrong", expected=value, found=stated)


def _check_pair(minus: Witness, plus: Witness) -> None:
    """A number has one spelling, so texts can be compared."""
    if (minus.n, minus.theta[2], minus.value) != (plus.n, plus.theta[2], plus.value):
        raise Rejected("pair", "the pair does not share N, α and the value", rule="pair")
    if not number(minus.target) <= 0 < number(plus.target):
        raise Rejected("flip", "the target does not flip from minus to plus", rule="pair")
