"""`certify.eval`: exact values, on the family's quotient or on a user's graph."""

from collections.abc import Hashable, Mapping
from fractions import Fraction
from typing import Any

from flint import fmpq

from certify.algebra.numbers import Number
from certify.algebra.results import fraction
from certify.evaluate.quotient import class_values
from certify.families.paper import PAPER
from certify.families.theta import ThetaLike
from certify.inputs import Source, as_expression
from certify.support.errors import InputError


def eval(
    source: Source,
    theta: ThetaLike | None = None,
    n: Number | None = None,
    *,
    graph: Any = None,
    features: Mapping[str, str] | None = None,
    simplify: bool = False,
) -> dict[Hashable, Fraction]:
    """The value on each class of G_N(θ), or on each node of a graph (docs/graphs.md).

    `features` says where the graph has each feature, as in {"P": "club=Officer"}. `simplify` drops
    its loops and repeated edges, and makes its one-way edges undirected.
    """
    if graph is not None and theta is None and n is None:
        from certify.evaluate.on_graph import graph_for, node_values

        expression = as_expression(source)
        return _converted(node_values(expression, graph_for(expression, graph, features, simplify)))
    if graph is None and (features or simplify):
        raise InputError("--feature and --simplify are for a graph that is given with --graph")
    if graph is not None or theta is None or n is None:
        raise InputError("give either θ and N, or a graph")
    values = class_values(as_expression(source), PAPER, PAPER.instance(theta, n))
    return dict(zip(PAPER.classes, map(fraction, values), strict=True))


def _converted(values: dict[Hashable, fmpq]) -> dict[Hashable, Fraction]:
    """Each object once: many nodes share a value, and hashing one costs more than converting it."""
    distinct = {id(value): value for value in values.values()}
    results = {key: fraction(value) for key, value in distinct.items()}
    return {where: results[id(value)] for where, value in values.items()}
