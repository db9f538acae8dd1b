"""A refutation on a family: the graph, a pair as in Section 7, and the values as N grows."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from flint import fmpq, fmpz

from certify.checking.view import RefutationClaim, Witness
from certify.evaluate.quotient import class_values
from certify.families.theta import admissible
from certify.report.detail import FULL, Selection
from certify.report.document import (
    Block,
    Figure,
    Heading,
    Listing,
    Map,
    Paragraph,
    Table,
    Tables,
)
from certify.report.figures.growth import Sample, growth
from certify.report.figures.overlays import PointMap
from certify.report.figures.panels import Window
from certify.report.figures.quotient import quotient_graph
from certify.report.figures.scene import Scene
from certify.report.kinds.graphs import (
    family_data,
    family_section,
    instance_rows,
    quotient_caption,
    with_family,
)
from certify.report.kinds.report import Report
from certify.report.kinds.rivals import Rivals, are_large, verdict
from certify.report.math import Formula, Sentence, Symbol
from certify.report.notation import THETA, N, class_symbol, number, rounded, say
from certify.support.errors import InputError

_BELOW, _ABOVE = 4, (2, 4, 10, 100)
"""How many N below the witness's are tabled, and which multiples of it."""
_DIFFER = (
    "At every node of class {judged} of this graph of {family}, {name} {ours} and {target} "
    "{theirs}. The values are exact, and computed on the classes ({lemma})."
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

Named = Sequence[tuple[Formula, Witness]]


def _sizes(witness: Witness) -> list[fmpz]:
    """Admissible N from the least, evenly on a logarithmic scale, then its own and multiples."""
    n, period = witness.n, witness.theta.period
    last = n // period - 1
    below = {(last**k).root(_BELOW - 1) for k in range(_BELOW)} if last else set()
    return [*(k * period for k in sorted(below)), n, *(k * n for k in _ABOVE)]


class RefutationReport(Report):
    title = "Refutation"

    def __init__(self, claim: RefutationClaim) -> None:
        self.claim, self.family = claim, claim.family
        self.judged = class_symbol(claim.family.classes[claim.family.judged])
        self.large = are_large(claim.expression, claim.target)
        self.graph: Named = [(THETA, claim.graph)]
        signs = Symbol("θ", above="−"), Symbol("θ", above="+")
        self.pair: Named = list(zip(signs, claim.pair, strict=True)) if claim.pair else []

    @cached_property
    def map(self) -> PointMap:
        return PointMap(self.family, [(name, w.theta) for name, w in (*self.graph, *self.pair)])

    @property
    def window(self) -> Window:
        return self.map.window

    def picture(self, alpha: fmpq | None) -> Scene:
        return with_family(self.family, self.map.scene(alpha or self.map.marked[0]))

    def blocks(self, selection: Selection) -> Iterator[Block]:
        claim = self.claim
        rivals = Rivals(claim, len(self.family.features), selection.overview)
        words = {"judged": self.judged, "name": rivals.name, "target": rivals.target_name}
        yield from rivals.claim()
        yield from family_section(self.family)
        yield Heading("Proof: a graph on which they differ")
        lemma, source = "Lemma 5.1", "Section 4"
        if self.family.branches is not None:
            lemma, source = "as in Lemma 5.1", "the family"
        elif rivals.uses_total:
            lemma += ", whose proof extends to sums over all nodes"
        verdicts = {"ours": verdict(claim.graph.value), "theirs": verdict(claim.graph.target)}
        yield Paragraph(say(_DIFFER, family=source, lemma=lemma, **verdicts, **words))
        yield from self._graphs(self.graph, rivals)
        if self.pair:
            yield Heading("A pair as in Section 7")
            yield Paragraph(say(_PAIR, **words))
            yield from self._graphs(self.pair, rivals)
        yield Map(self.map, "Where the witnesses lie", say(_MAP))
        yield Heading(say("The values as {N} grows"))
        yield Paragraph(say(_GROWTH, **words))
        for named in filter(None, (self.graph, self.pair)):
            yield from self._growth(named, rivals)

    def _graphs(self, named: Named, rivals: Rivals) -> Iterator[Block]:
        scenes, on_judged = [], ("on ", self.judged)
        for symbol, witness in named:
            instance = admissible(witness.theta, witness.n)
            rows = instance_rows(symbol, self.family, instance, rivals.detail)
            yield Listing(rows + rivals.values(on_judged, witness.value, witness.target))
            results = rivals.results(on_judged, verdict(witness.value), verdict(witness.target))
            title = say("The graph at {θ}", θ=symbol)
            scenes.append(quotient_graph(title, self.family, instance, results))
        yield Figure(lambda: scenes, quotient_caption(self.family))

    def _growth(self, named: Named, rivals: Rivals) -> Iterator[Block]:
        def shown(x: fmpq | fmpz) -> Sentence:
            return number(x) if rivals.detail == FULL else rounded(x) or number(x)

        tables, scenes = [], []
        for symbol, witness in named:
            samples = list(self._samples(witness))
            table: list[list[Sentence]] = [
                [N, (rivals.name, " at ", symbol), rivals.target_name, "verdicts"]
            ]
            for n, value, target in samples:
                verdicts = "agree" if verdict(value) == verdict(target) else "differ"
                mark = " (witness)" if n == witness.n else ""
                table.append([shown(n), shown(value), shown(target), verdicts + mark])
            tables.append(Table(table, words=3))
            where = "on ", self.judged, " at ", symbol
            scenes.append(growth(where, samples, witness.n, rivals.spoken))
        yield Figure(lambda: scenes, "Above the line a query accepts. Both scales are logarithmic.")
        yield Tables(tables)

    def _samples(self, witness: Witness) -> Iterator[Sample]:
        for n in _sizes(witness):
            if n == witness.n:
                yield Sample(n, witness.value, witness.target)
                continue
            instance = admissible(witness.theta, n)
            try:
                value, target = (
                    class_values(query, self.family, instance)[self.family.judged]
                    for query in (self.claim.expression, self.claim.target)
                )
            except InputError:  # A value past the size limit costs its row, not the proof.
                continue
            yield Sample(n, value, target)

    def to_sympy(self) -> dict[str, Any]:
        from certify.report.formats import symbolic

        def converted(witness: Witness) -> dict[str, Any]:
            n, value, target = symbolic.point((witness.n, witness.value, witness.target))
            return {
                "n": n,
                "value": value,
                "target": target,
                "theta": symbolic.point(witness.theta),
            }

        pair = self.claim.pair
        sides = pair and {"minus": converted(pair[0]), "plus": converted(pair[1])}
        return {"graph": converted(self.claim.graph), "pair": sides, **family_data(self.family)}
