"""A refutation by balls: an enclosure of the expression, against the target's exact value."""

from collections.abc import Iterator
from typing import Any, assert_never

from flint import fmpq

from certify.checking.view import AtNode, BallRefutationClaim, OnClass
from certify.families.theta import admissible
from certify.report.detail import SUMMARY, Detail, Selection
from certify.report.document import Block, Figure, Heading, Listing, Paragraph, Row
from certify.report.figures.graph import featured_graph
from certify.report.figures.quotient import quotient_graph
from certify.report.figures.scene import Scene, arranged
from certify.report.kinds.graphs import (
    RINGED_NODE,
    family_data,
    family_section,
    graph_data,
    graph_rows,
    instance_rows,
    quotient_caption,
)
from certify.report.kinds.report import Report
from certify.report.kinds.rivals import Rivals, are_large, verdict
from certify.report.math import Sentence, relation
from certify.report.notation import THETA, class_symbol, decimal, say

_DIFFER = (
    "In this graph, {where}, {name} {ours} and {target} {theirs}. The value of {target} is exact. "
    "That of {name} need not be rational, so the checker enclosed each step in a ball, with {bits} "
    "bits of precision. The last ball lies between the bounds below, and all of it has one sign."
)


class BallRefutationReport(Report):
    title = "Refutation by balls"
    arithmetic = "in exact arithmetic and with the balls of the Arb library"

    def __init__(self, claim: BallRefutationClaim) -> None:
        self.claim = claim
        self.large = are_large(claim.expression, claim.target)
        self.verdicts = (
            "rejects" if claim.target_value > 0 else "accepts",
            verdict(claim.target_value),
        )
        self.where: Sentence
        match place := claim.place:
            case OnClass(family):
                self.where = "on ", class_symbol(family.classes[family.judged])
                self.features = len(family.features)
            case AtNode(graph, node):
                self.where, self.features = f"at node {node}", len(graph.features)
            case _:
                assert_never(place)

    def blocks(self, selection: Selection) -> Iterator[Block]:
        claim, place, detail = self.claim, self.claim.place, selection.overview
        rivals = Rivals(claim, self.features, detail)
        yield from rivals.claim()
        if isinstance(place, OnClass):
            yield from family_section(place.family)
        yield Heading("Proof: a graph on which they differ")
        ours, theirs = self.verdicts
        words = {"where": self.where, "name": rivals.name, "target": rivals.target_name}
        yield Paragraph(
            say(_DIFFER, ours=ours, theirs=theirs, bits=f"{claim.precision:,}", **words)
        )
        rows, caption = self._graph(detail)
        bounds = relation(
            decimal(claim.low, detail), "≤", rivals.name, "≤", decimal(claim.high, detail)
        )
        rows += [
            Row(self.where, bounds, ours),
            rivals.value("", rivals.target_name, claim.target_value),
        ]
        yield Listing(rows)
        yield Figure(lambda: [self._scene(rivals)], caption)

    def _graph(self, detail: Detail) -> tuple[list[Row], Sentence]:
        """Its description, and its picture's caption."""
        match place := self.claim.place:
            case OnClass(family, n, theta):
                rows = instance_rows(THETA, family, admissible(theta, n), detail)
                return rows, quotient_caption(family)
            case AtNode(graph):
                return graph_rows(graph, detail), RINGED_NODE
            case _:
                assert_never(place)

    def _scene(self, rivals: Rivals) -> Scene:
        results = rivals.results(self.where, *self.verdicts)
        match place := self.claim.place:
            case OnClass(family, n, theta):
                return quotient_graph(
                    say("The graph at {θ}"), family, admissible(theta, n), results
                )
            case AtNode(graph, node):
                return featured_graph(graph, node, results)
            case _:
                assert_never(place)

    def picture(self, alpha: fmpq | None) -> Scene:
        scene = self._scene(Rivals(self.claim, self.features, SUMMARY))
        return arranged(scene.title, [[scene]])

    def to_sympy(self) -> dict[str, Any]:
        from certify.report.formats import symbolic

        claim = self.claim
        low, high, target = symbolic.point((claim.low, claim.high, claim.target_value))
        match place := claim.place:
            case OnClass(_, n, theta):
                where = {"n": symbolic.rational(fmpq(n)), "theta": symbolic.point(theta)}
            case AtNode(graph, node):
                where = graph_data(graph) | {"node": node}
            case _:
                assert_never(place)
        witness = where | {"low": low, "high": high, "target": target}
        family = family_data(place.family) if isinstance(place, OnClass) else {}
        return {"graph": witness, "pair": None, **family}
