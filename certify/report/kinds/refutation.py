"""A refutation: the place, the two values there, and what helps a reader to believe them."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from flint import fmpq, fmpz

from certify.checking.claims import (
    AnyWitness,
    AtNode,
    Enclosure,
    ExactWitness,
    ListedGraph,
    OnClass,
    RefutationClaim,
    Witness,
)
from certify.evaluate.quotient import Exact, OnInstances, single_nodes
from certify.families.family import admissible
from certify.families.paper import PAPER, estar
from certify.language.expression import Expression, One, has_total
from certify.report.definitions import SECOND, Definitions
from certify.report.detail import FULL, SMALL, SUMMARY, Detail, Selection
from certify.report.document import (
    CLAIM,
    Block,
    Figure,
    Heading,
    Listing,
    Map,
    Paragraph,
    Row,
    Table,
)
from certify.report.figures.graphs import family_graph, featured_graph
from certify.report.figures.maps import PointMap
from certify.report.figures.scene import Scene, arranged
from certify.report.kinds.graphs import (
    MEETING,
    RINGED_NODE,
    family_section,
    graph_rows,
    instance_rows,
)
from certify.report.kinds.report import Report
from certify.report.math import Formula, Sentence, plain, relation
from certify.report.notation import ESTAR, THETA, N, class_symbol, decimal, number, rounded, say
from certify.support.errors import InputError

_BELOW, _ABOVE = 4, (2, 4, 10, 100)
"""How many N below the witness's are tabled, and which multiples of it."""
_TABLED_NODES, _TABLED_STEPS, _LABEL, _NUMBERS = 10, 40, 28, 40
"""The table is for a small case: at most so many nodes and steps, and characters in a row."""

_CLAIM = "Then {name} is not Boolean equivalent to {target} (Definition 2.1)."
_ON_CLASS = (
    "At every node of class {judged} of this graph of {family}, {name} {ours} and {target} "
    "{theirs}. The values are exact, and computed on the classes ({lemma})."
)
_AT_NODE = (
    "At node {node} of this graph, {name} {ours} and {target} {theirs}. The values are exact."
)
_ENCLOSED = (
    "In this graph, {where}, {name} {ours} and {target} {theirs}. The value of {target} is exact. "
    "That of {name} need not be rational, so the checker enclosed each step in a ball, with {bits} "
    "bits of precision. The last ball lies between the bounds below, and all of it has one sign."
)
_PAIR = (
    "Two graphs with the same {N} and {α}. On class {judged}, {name} takes one value on both, "
    "while {target} rejects the first and accepts the second. So no threshold on the value of "
    "{name} would help."
)
_MAP = "The parameters of each graph above, in {Θ} at one {α}. The picture is approximate."
_GROWTH = (
    "The values on class {judged} at each witness point. Only the rows marked “witness” are part "
    "of the certificate; the others were evaluated, exactly, for this explanation."
)
_BY_HAND = (
    "To follow it by hand, here are the values at every node. They were evaluated, exactly, for "
    "this explanation; the certificate holds only the two above."
)


def _verdict(accepts: bool) -> str:
    return "accepts" if accepts else "rejects"


def _where(place: OnClass | AtNode) -> Sentence:
    if isinstance(place, AtNode):
        return f"at node {place.node}"
    return "on ", class_symbol(place.family.classes[place.family.judged])


class _Rivals:
    """`name` and `target_name` stand for them in formulas, and `spoken` for the target in prose."""

    def __init__(self, claim: RefutationClaim, detail: Detail) -> None:
        place = claim.witness.place
        features = len((place.graph if isinstance(place, AtNode) else place.family).features)
        self.ours = Definitions(claim.expression, detail, features=features)
        self.theirs = Definitions(claim.target, detail, SECOND, features)
        self.is_estar, self.detail = claim.target_is_estar, detail
        self.name = self.ours.result
        self.target_name = ESTAR if self.is_estar else self.theirs.result
        self.spoken: Sentence = ESTAR if self.is_estar else "the target"

    def say(self, template: str, **words: Sentence) -> Paragraph:
        return Paragraph(say(template, name=self.name, target=self.target_name, **words))

    def claim(self) -> Iterator[Block]:
        yield CLAIM
        yield from self.ours.given("expression")
        if self.is_estar:
            # Without its names, equation (1) is written in one piece.
            unnamed = Definitions(Expression(estar().steps, {}), SMALL, features=self.ours.features)
            yield self.say("The target is {E⋆ = rest}, of Section 3.", rest=unnamed.formula(-1))
        else:
            yield Paragraph(say("The target is not {E⋆} as Section 3 writes it."))
            yield from self.theirs.given("target", but=[self.ours.activations])
        yield self.say(_CLAIM)

    def rows(self, symbol: Formula, witness: AnyWitness) -> list[Row]:
        """The graph, whose θ is `symbol`, and the two values with their verdicts."""
        place, value, detail = witness.place, witness.value, self.detail
        if isinstance(place, AtNode):
            rows = graph_rows(place.graph, detail)
        else:
            rows = instance_rows(symbol, place.family, admissible(place.theta, place.n), detail)
        if isinstance(value, Enclosure):
            low, high = decimal(value.low, detail), decimal(value.high, detail)
            bounds = relation(low, "≤", self.name, "≤", high)
            rows.append(Row(_where(place), bounds, _verdict(witness.accepts)))
        else:
            rows.append(self._exact(_where(place), self.name, value))
        return [*rows, self._exact("", self.target_name, witness.target)]

    def _exact(self, label: Sentence, name: Formula, x: fmpq) -> Row:
        about, verdict = rounded(x), _verdict(x > 0)
        note = (about, ", ", verdict) if about else verdict
        return Row(label, relation(name, "=", number(x, self.detail)), note)

    def scene(self, symbol: Formula, witness: AnyWitness) -> Scene:
        place, where = witness.place, _where(witness.place)
        results: list[Sentence] = [
            (where, ", the expression ", _verdict(witness.accepts)),
            (where, ", ", self.spoken, " ", _verdict(witness.target > 0)),
        ]
        if isinstance(place, AtNode):
            return featured_graph("The graph", place.graph, place.node, results)
        return family_graph(say("The graph at {θ}", θ=symbol), place.family, results)

    def graphs(self, named: Sequence[tuple[Formula, AnyWitness]]) -> Iterator[Block]:
        yield from (Listing(self.rows(*each)) for each in named)
        caption = MEETING if isinstance(named[0][1].place, OnClass) else RINGED_NODE
        yield Figure(lambda: [self.scene(*each) for each in named], caption)


class RefutationReport(Report):
    title = "Refutation"

    def __init__(self, claim: RefutationClaim) -> None:
        self.claim, witness = claim, claim.witness
        self.large = max(len(claim.expression.steps), len(claim.target.steps)) > SMALL.steps
        if isinstance(witness.value, Enclosure):
            self.title = "Refutation by balls"
            self.arithmetic = "in exact arithmetic and with the balls of the Arb library"
        self.exact: list[tuple[Formula, ExactWitness]] = []
        """The witnesses with exact values on a family, which can be mapped and followed in N."""
        if isinstance(witness.place, OnClass) and isinstance(witness.value, fmpq):
            self.exact.append((THETA, Witness(witness.place, witness.value, witness.target)))
        if claim.pair:
            self.exact += zip((Formula("θ⁻"), Formula("θ⁺")), claim.pair, strict=True)

    @cached_property
    def map(self) -> PointMap | None:
        points = [(symbol, witness.place.theta) for symbol, witness in self.exact]
        return PointMap(self.exact[0][1].place.family, points) if points else None

    def picture(self, alpha: fmpq | None) -> Scene:
        if self.map:
            return super().picture(alpha)
        scene = _Rivals(self.claim, SUMMARY).scene(THETA, self.claim.witness)
        return arranged(scene.title, [[scene]])

    def blocks(self, selection: Selection) -> Iterator[Block]:
        witness, rivals = self.claim.witness, _Rivals(self.claim, selection.overview)
        yield from rivals.claim()
        if isinstance(witness.place, OnClass):
            yield from family_section(witness.place.family)
        yield Heading("Proof: a graph on which they differ", proves="theorem")
        yield self._difference(rivals)
        yield from rivals.graphs([(THETA, witness)])
        if self.map:
            yield from self._on_the_family(self.map, rivals)
        elif isinstance(witness.place, AtNode) and isinstance(witness.value, fmpq):
            graph, claim = witness.place.graph, self.claim
            ours = _table(graph, claim.expression, rivals.ours, rivals.name)
            theirs = _table(graph, claim.target, rivals.theirs, rivals.target_name)
            if tables := [table for table in (ours, theirs) if table]:
                yield Paragraph(_BY_HAND)
                yield from tables

    def _difference(self, rivals: _Rivals) -> Paragraph:
        witness = self.claim.witness
        place, value = witness.place, witness.value
        verdicts = {"ours": _verdict(witness.accepts), "theirs": _verdict(witness.target > 0)}
        if isinstance(value, Enclosure):
            bits = f"{value.precision:,}"
            return rivals.say(_ENCLOSED, where=_where(place), bits=bits, **verdicts)
        if isinstance(place, AtNode):
            return rivals.say(_AT_NODE, node=str(place.node), **verdicts)
        lemma, source = "Lemma 5.1", "Section 4"
        if place.family != PAPER:
            lemma, source = "as in Lemma 5.1", "the family"
        elif any(map(has_total, self.claim.expression.steps + self.claim.target.steps)):
            lemma += ", whose proof extends to sums over all nodes"
        judged = class_symbol(place.family.classes[place.family.judged])
        return rivals.say(_ON_CLASS, judged=judged, family=source, lemma=lemma, **verdicts)

    def _on_the_family(self, points: PointMap, rivals: _Rivals) -> Iterator[Block]:
        pair, family = self.exact[1:], points.family
        judged = class_symbol(family.classes[family.judged])
        if pair:
            yield Heading("A pair as in Section 7")
            yield rivals.say(_PAIR, judged=judged)
            yield from rivals.graphs(pair)
        yield Map(lambda: points, say(_MAP), "Where the witnesses lie")
        yield Heading(say("The values as {N} grows"))
        yield rivals.say(_GROWTH, judged=judged)
        yield from (self._growth(symbol, witness, rivals) for symbol, witness in self.exact)

    def _growth(self, symbol: Formula, witness: ExactWitness, rivals: _Rivals) -> Table:
        def shown(x: fmpq | fmpz) -> Sentence:
            return number(x) if rivals.detail == FULL else rounded(x) or number(x)

        place, queries = witness.place, (self.claim.expression, self.claim.target)
        rows: list[list[Sentence]] = [
            [N, (rivals.name, " at ", symbol), rivals.target_name, "verdicts"]
        ]
        for n in _sizes(place):
            value, target = witness.value, witness.target
            try:
                if n != place.n:
                    graph = OnInstances(place.family, [place.family.instance(place.theta, n)])
                    (value,), (target,) = map(graph.judged, queries)
            except InputError:  # No graph at this N, or a value past the size limit: no row.
                continue
            verdicts = "agree" if (value > 0) == (target > 0) else "differ"
            mark = " (witness)" if n == place.n else ""
            rows.append([shown(n), shown(value), shown(target), verdicts + mark])
        return Table(rows, words=3)


def _sizes(place: OnClass) -> list[fmpz]:
    """Admissible N from the least, evenly on a logarithmic scale, then its own and multiples."""
    n, period = place.n, place.theta.period
    last = n // period - 1
    below = {(last**k).root(_BELOW - 1) for k in range(_BELOW)} if last else set()
    return [*(k * period for k in sorted(below)), n, *(k * n for k in _ABOVE)]


def _table(
    graph: ListedGraph, query: Expression, definitions: Definitions, name: Formula
) -> Table | None:
    """Each step of one unit that has a label or a short formula, if its values are short."""
    if graph.nodes > _TABLED_NODES or len(query.steps) > _TABLED_STEPS:
        return None
    rows: list[list[Sentence]] = [["node", *map(str, range(graph.nodes))]]
    nodes = single_nodes([(graph.nodes, graph.edges, graph.features)])
    for step, value in enumerate(Exact(nodes).walk(query)):
        label = name if step == definitions.last else definitions.whole(step)
        if len(value) > 1 or isinstance(query.steps[step], One) or len(plain(label)) > _LABEL:
            continue
        rows.append([label, *(number(x, SUMMARY) for x in value[0])])
    table = Table(rows, words=0)
    return table if len(rows) > 1 and sum(table.widths[1:]) <= _NUMBERS else None
