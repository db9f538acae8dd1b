"""The graphs of a certificate in words: a family, or a graph that is listed edge by edge."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from certify.checking.claims import ListedGraph
from certify.families.family import Family, Instance
from certify.families.paper import PAPER
from certify.report import notation
from certify.report.detail import FULL, Detail
from certify.report.document import Block, Figure, Heading, Listing, Paragraph, Row, left_out
from certify.report.figures.graphs import family_graph
from certify.report.math import Formula, Sentence, Verbatim, joined, relation
from certify.report.notation import (
    class_symbol,
    combination,
    feature_symbol,
    number,
    point,
    polynomial,
    say,
)

_FAMILY = (
    "This family is not that of Section 4. It has a graph {Gₙ(θ)} for each rational "
    "{θ = (u1, u2, α)} in its own set {Θ}, with {box}, and each admissible {N}: one that is "
    "admissible as in Section 4, and for which the counts below are whole and fit into their "
    "classes. Inside a class, Lemma 4.1 gives the edges. Two classes count as many edges to each "
    "other, so each node of one may take the next nodes of the other, in a circle. (In Lean this "
    "is {theorem}.) Features are 0 where none is noted. The classes are:"
)
MEETING = "Edges between classes are drawn, not those inside one. The ringed class is judged."
RINGED_NODE = "The verdicts are those at the ringed node."
_LISTED_FOR_A_ROW = 8
"""So many edges or nodes take the room of one row."""
_DEGREES = {"r₁": (1, 1), "b₁": (1, 2), "r₂": (3, 3), "b₂": (3, 4), "t": (0, 0)}
"""The names of equation (3), with their places in the paper's quotient."""


def instance_rows(name: Formula, family: Family, instance: Instance, detail: Detail) -> list[Row]:
    """One graph of a family, whose θ has that name."""
    nodes, _ = family.graph_size(instance)
    n = relation(notation.N, "=", number(instance.n, detail))
    size = say("with {n}, so {nodes} nodes", n=n, nodes=number(nodes, detail))
    rows = [Row("graph", relation(name, "=", point(instance.theta, detail)), size)]
    if family != PAPER:
        return rows
    counts = instance.counts(PAPER.quotient[place] for place in _DEGREES.values())
    named = zip(_DEGREES, counts, strict=True)
    return [*rows, Row("degrees", joined(relation(x, "=", number(d, detail)) for x, d in named))]


def family_section(family: Family) -> Iterator[Block]:
    """Nothing, for the paper's family."""
    if family == PAPER:
        return
    box = joined(
        relation(x, f"> {low}") if high is None else relation(f"{low} <", x, f"< {high}")
        for x, (low, high) in zip(notation.PARAMETERS, family.box, strict=True)
    )
    yield Heading("The family")
    yield Paragraph(say(_FAMILY, box=box, theorem=Verbatim("members_exist")))
    classes, counts = list(map(class_symbol, family.classes)), sorted(family.quotient.items())
    rows = []
    for x, size in enumerate(family.class_sizes):
        neighbours = (
            (polynomial(degree), " in ", classes[y]) for (own, y), degree in counts if own == x
        )
        text = polynomial(size), " nodes, each with neighbours: ", joined(neighbours) or "none"
        features = [row[x] for row in family.features]
        rows.append(Row(classes[x], text, any(features) * ("with ", feature_values(features))))
    yield Listing(rows)
    yield Figure(lambda: [family_graph("The family", family)], MEETING)


def roles(family: Family) -> Listing:
    """The classes of each side, and each group of the tracks as its weighted sum."""
    tracks, groups = defaultdict(list), defaultdict(list)
    for name, role in zip(map(class_symbol, family.classes), family.roles, strict=True):
        tracks[role.track].append(name)
        if role.track:
            groups[role.group].append((role.weight, name))
    rows = [Row(f"track {i}" if i else "hub side", joined(tracks[i])) for i in sorted(tracks)]
    sums = joined(combination(group, len(group), FULL) for group in groups.values())
    return Listing([*rows, Row("groups", sums or "none")])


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
