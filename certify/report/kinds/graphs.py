"""The graphs of a certificate in words: a family, or a graph that is listed edge by edge."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from certify.algebra.polynomials import Poly
from certify.checking.claims import ListedGraph
from certify.families.family import Family, Instance
from certify.families.hub import branches_of
from certify.families.paper import PAPER
from certify.report import notation
from certify.report.detail import FULL, Detail
from certify.report.document import Block, Figure, Heading, Listing, Paragraph, Row, left_out
from certify.report.figures.graphs import family_graph
from certify.report.math import Formula, Sentence, joined, relation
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
    "This family is not that of Section 4. {hub}It has a graph {Gₙ(θ)} for each rational "
    "{θ = (u1, u2, α)} in the set {Θ} with {box}, and each admissible {N}: one that is admissible "
    "as in Section 4, and for which the counts below are whole and fit into their classes, so that "
    "Lemma 4.1 gives the edges. {degrees}Features are 0 where none is noted. The classes are:"
)
_HUB = (
    "It keeps the two tracks and their matchings with {O}, but has no edge inside {O}: each node "
    "of {O} carries {t} copies of one rooted tree. "
)
MEETING = "Classes that meet are joined, without loops. Verdicts are read on the ringed class."
QUOTIENT = (
    "A loop or an edge gives the number of neighbours that a node has in that class, as in "
    "Figure 2 of the paper. Verdicts are read on the ringed class."
)
RINGED_NODE = "The verdicts are those at the ringed node."
_LISTED_FOR_A_ROW = 8
"""So many edges or nodes take the room of one row."""
_DEGREES = {"r₁": (1, 1), "b₁": (1, 2), "r₂": (3, 3), "b₂": (3, 4), "t": (0, 0)}
"""The names of equation (3), with their places in the paper's quotient."""


def _named_degrees(family: Family) -> dict[str, Poly]:
    """Those that this family has too."""
    degrees = ((name, PAPER.quotient[place]) for name, place in _DEGREES.items())
    return {name: degree for name, degree in degrees if degree in family.quotient.values()}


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
    names = {str(degree): Formula(name) for name, degree in _named_degrees(family).items()}
    degrees = joined(relation(name, "=", degree) for degree, name in names.items())
    box = joined(
        relation(x, f"> {low}") if high is None else relation(f"{low} <", x, f"< {high}")
        for x, (low, high) in zip(notation.PARAMETERS, family.box, strict=True)
    )
    hub = "" if branches_of(family) is None else say(_HUB)
    yield Heading("The family")
    yield Paragraph(say(_FAMILY, hub=hub, box=box, degrees=degrees and ("Let ", degrees, ". ")))
    classes, counts = list(map(class_symbol, family.classes)), sorted(family.quotient.items())
    rows = []
    for x, size in enumerate(family.class_sizes):
        neighbours = (
            (names.get(str(degree), polynomial(degree)), " in ", classes[y])
            for (own, y), degree in counts
            if own == x
        )
        text = polynomial(size), " nodes, each with neighbours: ", joined(neighbours) or "none"
        features = [row[x] for row in family.features]
        rows.append(Row(classes[x], text, feature_values(features) if any(features) else ""))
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
