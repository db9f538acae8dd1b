"""`certify.eval`: values on the family's quotient or on a user's graph."""

from collections.abc import Hashable, Mapping, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from flint import fmpq

from certify.algebra.numbers import Number
from certify.algebra.results import Enclosure, fraction
from certify.evaluate.balls import enclosures
from certify.evaluate.quotient import class_values, classes_of
from certify.families.family import Family, ThetaLike
from certify.families.paper import PAPER
from certify.inputs import Source, as_expression
from certify.language.expression import Expression
from certify.support.errors import InputError

if TYPE_CHECKING:
    from certify.graphs.raw import Reading

Values = dict[Hashable, Fraction | Enclosure]


def eval(
    source: Source,
    theta: ThetaLike | None = None,
    n: Number | None = None,
    *,
    family: Family = PAPER,
    graph: Any = None,
    features: Mapping[str, str] | None = None,
    simplify: bool = False,
    header: bool | None = None,
    ends: Sequence[str] | None = None,
) -> Values:
    """The value on each class of G_N(θ), or on each node of a graph (docs/graphs.md).

    It is exact, or with smooth activations or real constants an `Enclosure`.
    `features` says where the graph has each feature, as in {"P": "club=Officer"}. `simplify` drops
    its loops and repeated edges, and makes its one-way edges undirected. `header` and `ends` say
    whether a table of edges has a header, and which two columns hold the ends.
    """
    if graph is None and (features or simplify or ends or header is not None):
        raise InputError("--feature, --simplify, --header and --ends go with --graph")
    if graph is not None and theta is None and n is None and family == PAPER:
        from certify.graphs.raw import Reading

        return _on_graph(as_expression(source), graph, Reading(features, simplify, header, ends))
    if graph is not None or theta is None or n is None:
        raise InputError("give either θ and N in a family, or a graph")
    expression, instance = as_expression(source), family.instance(theta, n)
    if expression.exact:
        values = class_values(expression, family, instance)
        return dict(zip(family.classes, map(fraction, values), strict=True))
    enclosed = enclosures(expression, classes_of(family, instance))
    return dict(zip(family.classes, enclosed, strict=True))


def _on_graph(expression: Expression, source: Any, reading: "Reading") -> Values:
    from certify.evaluate.on_graph import graph_classes, graph_for, node_values

    graph = graph_for(expression, source, reading)
    if expression.exact:
        return _converted(node_values(expression, graph))
    classes, class_of_node = graph_classes(expression, graph)
    enclosed = enclosures(expression, classes)
    return {name: enclosed[x] for name, x in zip(graph.names, class_of_node, strict=True)}


def _converted(values: dict[Hashable, fmpq]) -> Values:
    """Each object once: many nodes share a value, and hashing one costs more than converting it."""
    distinct = {id(value): value for value in values.values()}
    results = {key: fraction(value) for key, value in distinct.items()}
    return {where: results[id(value)] for where, value in values.items()}
