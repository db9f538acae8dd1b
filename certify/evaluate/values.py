"""`certify.eval`: values on the family's quotient or on a user's graph."""

from collections.abc import Hashable, Mapping, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any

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
    from certify.evaluate.on_graph import colour_values, graph_classes, graph_for

    graph = graph_for(expression, source, reading)
    if expression.exact:
        values, colours = colour_values(expression, graph)
        results: Sequence[Fraction | Enclosure] = list(map(fraction, values))
    else:
        classes, colours = graph_classes(expression, graph)
        results = enclosures(expression, classes)
    return dict(zip(graph.names, map(results.__getitem__, colours), strict=True))
