"""Two nodes, or two graphs, that no message passing tells apart."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import assert_never

from flint import fmpq

from certify.checking.claims import IndistinguishableClaim, OddCycle, PatternClaim, SmallPart
from certify.report.detail import SMALL, Detail, Selection
from certify.report.document import CLAIM, Block, Figure, Heading, Listing, Paragraph, Row, left_out
from certify.report.figures.graphs import RADIUS, Drawing
from certify.report.figures.scene import Disc, Key, Mark, Point, Scene, Style, arranged
from certify.report.kinds.graphs import feature_values, graph_rows, some
from certify.report.kinds.report import Report
from certify.report.math import Formula, Sentence, joined
from certify.report.notation import count, say

_NAMES = Formula("G"), Formula("H")
_COLOURS = ("#3d84e6", "#d98a00", "#1a9f5b", "#9b59d0", "#e0364f", "#12b5c9", "#8c6d46", "#e377c2")
_NETWORK = (
    "Every message-passing network{depth}, with any weights, any activations and any aggregation "
    "of the multiset of a node's neighbours' values, {result}. {total}"
)
_PATTERN = (
    "Yet the first node lies in a copy of the pattern below, and the second in none. So no such "
    "network computes whether a node lies in a copy, induced or not."
)
_EQUITABLE = (
    "The nodes of the two graphs fall into {classes}. Nodes of one class have the same features, "
    "and equally many neighbours in each class. So, by induction on the network, as in Lemma 5.1, "
    "each value that it computes is the same on all nodes of a class, in both graphs."
)
_REFINED = (
    "There is one partition of the nodes of the two graphs for the input, and one for each layer; "
    "they have {sizes} classes. In the first, nodes of one class have the same features. In each "
    "later one, they share a class of the one before, and have equally many neighbours in each of "
    "its classes. So, by induction as in Lemma 5.1, the values after a layer are the same on all "
    "nodes of a class of its partition. The last partition is listed; the certificate has them all."
)
_EQUAL_SIZES = "Each class has as many nodes in {G} as in {H}, so sums over all nodes agree too."
_ODD = (
    "The graph {H} is bipartite: each edge joins one of the nodes {side} to one of the others. So "
    "it has no closed walk of odd length, but the pattern has {walk}. Hence {H} holds no copy."
)
_SMALL = (
    "No edge of {H} leaves the nodes {part}, among which is node {node}. The pattern is connected "
    "and has more nodes than these, so no copy holds that node."
)


class IndistinguishableReport(Report):
    title = "Indistinguishable pair"
    has_steps = False

    def __init__(self, claim: IndistinguishableClaim) -> None:
        self.claim = claim
        self.members: dict[int, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        """For each class of the last partition, its nodes in each graph."""
        for side, classes in enumerate(claim.partitions[-1]):
            for node, own in enumerate(classes):
                self.members[own][side].append(node)
        self.large = max(len(self.members), *(graph.nodes for graph in claim.graphs)) > SMALL.rows

    def blocks(self, selection: Selection) -> Iterator[Block]:
        claim, detail = self.claim, selection.overview
        yield CLAIM
        yield Paragraph(self._statement())
        if claim.pattern:
            yield Paragraph(_PATTERN)
        rings = " The two nodes are ringed." if claim.nodes else ""
        copy = " The copy of the pattern is red." if claim.pattern else ""
        yield Figure(self._scenes, f"Up to {len(_COLOURS)} classes have a colour.{rings}{copy}")
        for name, graph in zip(_NAMES, claim.graphs, strict=True):
            yield Paragraph(("The graph ", name, ":"))
            yield Listing(graph_rows(graph, detail))
        yield Heading("Proof: no layer parts the nodes of a class", proves="theorem")
        yield Paragraph(self._induction())
        yield Listing(self._classes(detail), "The classes")
        if claim.pattern and claim.nodes:
            yield Paragraph("The pattern is this graph:")
            yield from self._pattern(claim.pattern, claim.nodes, detail)

    def _statement(self) -> Sentence:
        claim = self.claim
        result = say("gives the graphs {G} and {H} the same multiset of values")
        if claim.nodes:
            first, second = map(str, claim.nodes)
            template = "gives node {first} of {G} and node {second} of {H} the same value"
            result = say(template, first=first, second=second)
        return say(
            _NETWORK,
            depth="" if claim.layers is None else f" of at most {count(claim.layers, 'layer')}",
            result=result,
            total="It may also sum over all nodes."
            if claim.total
            else "Networks that sum over all nodes are not covered.",
        )

    def _induction(self) -> Sentence:
        claim = self.claim
        if claim.layers is None:
            sentences = [say(_EQUITABLE, classes=count(len(self.members), "class", "classes"))]
        else:
            sizes = [len({*first, *second}) for first, second in claim.partitions]
            sentences = [say(_REFINED, sizes=some(sizes, SMALL))]
        if claim.total:
            sentences.append(say(_EQUAL_SIZES))
        if claim.nodes:
            sentences.append(f"The two nodes are in class {self._shared_class()}.")
        return joined(sentences, " ")

    def _shared_class(self) -> int | None:
        return self.claim.partitions[-1][0][self.claim.nodes[0]] if self.claim.nodes else None

    def _classes(self, detail: Detail) -> list[Row]:
        """That of the two nodes comes first."""
        shared, rows = self._shared_class(), []
        for own in sorted(self.members, key=lambda own: (own != shared, own))[: detail.rows]:
            sides = zip(_NAMES, self.members[own], strict=True)
            nodes = (("in ", name, f": {some(nodes, detail)}") for name, nodes in sides)
            rows.append(Row(f"class {own}", joined(nodes, "; "), self._likeness(own, detail)))
        return rows + left_out(len(self.members), detail.rows, "class", "classes")

    def _likeness(self, own: int, detail: Detail) -> Sentence:
        """What the nodes of a class have in common, read off one of them."""
        side = 0 if self.members[own][0] else 1
        graph, node = self.claim.graphs[side], self.members[own][side][0]
        facts = [feature_values([row[node] for row in graph.features])] if graph.features else []
        if self.claim.layers is None:
            classes = self.claim.partitions[-1][side]
            around = Counter(classes[a + b - node] for a, b in graph.edges if node in (a, b))
            counts = [f"{size} in class {other}" for other, size in sorted(around.items())]
            facts.append(f"neighbours: {some(counts, detail)}")
        return joined(facts, "; ")

    def _pattern(
        self, pattern: PatternClaim, nodes: Sequence[int], detail: Detail
    ) -> Iterator[Block]:
        yield Listing(graph_rows(pattern.graph, detail))
        template = (
            "In that order, the nodes {copy} of {G} are an induced copy. It holds node {node}."
        )
        yield Paragraph(say(template, copy=some(pattern.copy, detail), node=str(nodes[0])))
        match absence := pattern.absence:
            case OddCycle(sides, cycle):
                side = some([node for node, own in enumerate(sides) if own == 0], detail)
                yield Paragraph(say(_ODD, side=side, walk="–".join(map(str, [*cycle, cycle[0]]))))
            case SmallPart(part):
                yield Paragraph(say(_SMALL, part=some(sorted(part), detail), node=str(nodes[1])))
            case _:
                assert_never(absence)

    def _scenes(self) -> list[Scene]:
        claim = self.claim
        centres = claim.nodes or (None, None)
        drawings = [Drawing(*each) for each in zip(claim.graphs, centres, strict=True)]
        shown = [
            claim.partitions[-1][i][node] for i in (0, 1) for node in drawings[i].nearest_first
        ]
        colours = dict(zip(dict.fromkeys([*shown, *self.members]), _COLOURS, strict=False))
        keys: list[Key] = [(Style(c, opacity=0.35), f"class {k}") for k, c in colours.items()]

        def scene(side: int) -> Scene:
            def paint(node: int, place: Point) -> list[Mark]:
                colour = colours.get(claim.partitions[-1][side][node])
                return [Disc(place, RADIUS, Style(colour, opacity=0.35))] if colour else []

            copy = set(claim.pattern.copy) if claim.pattern and side == 0 else set()
            return drawings[side].scene(("The graph ", _NAMES[side]), paint, keys, stressed=copy)

        return [scene(0), scene(1)]

    def picture(self, alpha: fmpq | None) -> Scene:
        return arranged("The two graphs", [self._scenes()])
