"""The graphs of a certificate in words: a family, or a graph that is listed edge by edge."""

from collections.abc import Iterator, Sequence

from certify.algebra.polynomials import Poly
from certify.checking.claims import ListedGraph
from certify.families.family import Family, Instance
from certify.families.paper import PAPER
from certify.report import notation
from certify.report.detail import Detail
from certify.report.document import Block, Figure, Heading, Listing, Paragraph, Row, left_out
from certify.report.figures.graphs import degree_symbol, is_like_figure_2, joins, quotient_graph
from certify.report.math import Formula, Sentence, joined, relation
from certify.report.notation import class_symbol, feature_symbol, number, point, polynomial, say

_HUB = (
    "This family is not that of Section 4. It keeps the two tracks and their matchings "
    "with {O}, but has no edge inside {O}: each node of {O} carries {t} copies of one rooted tree. "
    "The trees and {O} are the hub side, and each track is one group with equal weights. "
    "Here {Θ} is {box}, and {N} is admissible as in Section 4. With {degrees}, the classes are:"
)
_STATED = (
    "This family is not that of Section 4. Each class lies on the hub side or in a track, and "
    "a track's classes form groups with weights. Here {Θ} is {box}, and {N} is admissible if it is "
    "so in Section 4 and the counts below are whole and fit into their classes. The classes are:"
)
_MEETING = "An edge joins two classes that have neighbours in each other. The judged one is ringed."
_QUOTIENT = (
    "A loop or an edge gives the number of neighbours that a node has in that class, as in "
    "Figure 2 of the paper. {arrows}Verdicts are read on the ringed class."
)
_ARROWS = "An arrow gives a node's number of children; each child has one parent. "
RINGED_NODE = "The verdicts are those at the ringed node."
_LISTED_FOR_A_ROW = 8
"""So many edges or nodes take the room of one row."""


def quotient_caption(family: Family) -> Sentence:
    arrows = "" if family == PAPER else _ARROWS
    return say(_QUOTIENT, arrows=arrows) if is_like_figure_2(family) else _MEETING


def _named_degrees(family: Family) -> dict[Formula, Poly]:
    """t, rᵢ and bᵢ."""
    degrees = (family.quotient[pair] for pair in joins(family) if is_like_figure_2(family))
    return {name: degree for degree in degrees if (name := degree_symbol(degree))}


def instance_rows(name: Formula, family: Family, instance: Instance, detail: Detail) -> list[Row]:
    """One graph of a family, whose θ has that name."""
    nodes, _ = family.graph_size(instance)
    n = relation(notation.N, "=", number(instance.n, detail))
    size = say("with {n}, so {nodes} nodes", n=n, nodes=number(nodes, detail))
    degrees = [
        relation(symbol, "=", number(instance.counts([degree])[0], detail))
        for symbol, degree in _named_degrees(family).items()
    ]
    theta = relation(name, "=", point(instance.theta, detail))
    return [Row("graph", theta, size), *([Row("degrees", joined(degrees))] if degrees else [])]


def family_section(family: Family) -> Iterator[Block]:
    """Nothing, for the paper's family."""
    if family == PAPER:
        return
    named = _named_degrees(family).items()
    degrees = [relation(name, "=", polynomial(degree)) for name, degree in named]
    box = [
        relation(x, ">", number(low))
        if high is None
        else relation(number(low), "<", x, "<", number(high))
        for x, (low, high) in zip(notation.PARAMETERS, family.box, strict=True)
    ]
    yield Heading("The family")
    yield Paragraph(say(_HUB if named else _STATED, box=joined(box), degrees=joined(degrees)))
    classes, counts = list(map(class_symbol, family.classes)), sorted(family.quotient.items())
    rows = []
    for x, size in enumerate(family.class_sizes):
        neighbours = (
            ((named and degree_symbol(degree)) or polynomial(degree), " in ", classes[y])
            for (own, y), degree in counts
            if own == x
        )
        text = polynomial(size), " nodes, each with neighbours: ", joined(neighbours) or "none"
        track, group, weight = family.roles[x]
        role = (
            (f"; track {track}, group {group}, weight ", number(weight)) if track else "; hub side"
        )
        features = feature_values([row[x] for row in family.features])
        rows.append(Row(classes[x], text if named else (text, role), features))
    yield Listing(rows)
    yield Figure(lambda: [quotient_graph("The family", family, None)], quotient_caption(family))


def feature_values(values: Sequence[int]) -> Sentence:
    """One node's features. Of many, only those that are 1 are named."""
    equations = [
        relation(feature_symbol(index, len(values)), "=", number(value))
        for index, value in enumerate(values, 1)
        if value or len(values) <= 3
    ]
    if len(equations) < len(values):
        return joined([*equations, "other features 0" if equations else "all features 0"])
    return joined(equations)


def some(items: Sequence[object], detail: Detail) -> str:
    """Nodes or edges with commas between them, and a count of those that are left out."""
    limit = _LISTED_FOR_A_ROW * detail.rows
    text = ", ".join(map(str, items[:limit])) or "none"
    return f"{text} and {len(items) - limit:,} more" if len(items) > limit else text


def graph_rows(graph: ListedGraph, detail: Detail) -> list[Row]:
    nodes = f"0 to {graph.nodes - 1}" if graph.nodes > 1 else "0"
    rows = [Row("nodes", nodes), Row("edges", some([f"{a}–{b}" for a, b in graph.edges], detail))]
    for index, values in enumerate(graph.features[: detail.rows], 1):
        ones = [node for node, value in enumerate(values) if value]
        label = relation(feature_symbol(index, len(graph.features)), "=", "1")
        rows.append(Row(label, f"at {some(ones, detail)}" if ones else "at no node"))
    return rows + left_out(len(graph.features), detail.rows, "feature")
