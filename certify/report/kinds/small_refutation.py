"""A refutation at one node of a graph that is listed edge by edge."""

from collections.abc import Iterator
from typing import Any

from flint import fmpq, fmpq_mat

from certify.checking.view import ListedGraph, SmallRefutationClaim
from certify.evaluate.quotient import Exact
from certify.language.expression import Expression, One
from certify.report.definitions import Definitions
from certify.report.detail import SUMMARY, Selection
from certify.report.document import Block, Figure, Heading, Listing, Paragraph, Table, Tables
from certify.report.figures.graph import featured_graph
from certify.report.figures.scene import Scene, arranged
from certify.report.kinds.graphs import RINGED_NODE, graph_data, graph_rows
from certify.report.kinds.report import Report
from certify.report.kinds.rivals import Rivals, are_large, verdict
from certify.report.math import Formula, Sentence
from certify.report.notation import number, say
from certify.report.typeset.text import plain

_DIFFER = "At node {node} of this graph, {name} {ours} and {target} {theirs}. The values are exact."
_BY_HAND = (
    "To follow it by hand, here are the values at every node. They were evaluated, exactly, for "
    "this explanation; the certificate holds only the two above."
)
_TABLED_NODES, _TABLED_STEPS, _LABEL, _NUMBERS = 10, 40, 28, 40
"""The table is for a small case: at most so many nodes and steps, and characters in a row."""


class _AtNodes(Exact):
    def __init__(self, graph: ListedGraph) -> None:
        super().__init__(graph.nodes, lambda index: graph.features[index - 1])
        self.adjacency = fmpq_mat(graph.nodes, graph.nodes)
        for a, b in graph.edges:
            self.adjacency[a, b] = self.adjacency[b, a] = 1

    def aggregate(self, value: fmpq_mat) -> fmpq_mat:
        return value * self.adjacency

    def total(self, value: fmpq_mat) -> fmpq_mat:
        return value * fmpq_mat([[1] * self.columns] * self.columns)


class SmallRefutationReport(Report):
    title = "Refutation"

    def __init__(self, claim: SmallRefutationClaim) -> None:
        self.claim = claim
        self.large = are_large(claim.expression, claim.target)

    def blocks(self, selection: Selection) -> Iterator[Block]:
        claim, detail = self.claim, selection.overview
        rivals = Rivals(claim, len(claim.graph.features), detail)
        yield from rivals.claim()
        yield Heading("Proof: a graph on which they differ")
        verdicts = {"ours": verdict(claim.value), "theirs": verdict(claim.target_value)}
        names = {"name": rivals.name, "target": rivals.target_name}
        yield Paragraph(say(_DIFFER, node=str(claim.node), **names, **verdicts))
        values = rivals.values(f"at node {claim.node}", claim.value, claim.target_value)
        yield Listing([*graph_rows(claim.graph, detail), *values])
        yield Figure(lambda: [self._scene(rivals)], RINGED_NODE)
        sides = (
            (claim.expression, rivals.ours, rivals.name),
            (claim.target, rivals.theirs, rivals.target_name),
        )
        if tables := list(filter(None, (self._table(*side) for side in sides))):
            yield Paragraph(_BY_HAND)
            yield Tables(tables)

    def _table(self, query: Expression, definitions: Definitions, name: Formula) -> Table | None:
        """Each step of one unit that has a label or a short formula, if its values are short."""
        graph = self.claim.graph
        if graph.nodes > _TABLED_NODES or len(query.steps) > _TABLED_STEPS:
            return None
        rows: list[list[Sentence]] = [["node", *map(str, range(graph.nodes))]]
        for step, value in enumerate(_AtNodes(graph).walk(query)):
            label = name if step == definitions.last else definitions.whole(step)
            if (
                value.nrows() > 1
                or isinstance(query.steps[step], One)
                or len(plain(label)) > _LABEL
            ):
                continue
            rows.append([label, *(number(x, SUMMARY) for x in value.entries())])
        widths = [max(len(plain(x)) for x in column) for column in zip(*rows, strict=True)]
        return Table(rows, words=0) if len(rows) > 1 and sum(widths[1:]) <= _NUMBERS else None

    def _scene(self, rivals: Rivals) -> Scene:
        claim = self.claim
        verdicts = verdict(claim.value), verdict(claim.target_value)
        results = rivals.results(f"at node {claim.node}", *verdicts)
        return featured_graph(claim.graph, claim.node, results)

    def picture(self, alpha: fmpq | None) -> Scene:
        scene = self._scene(Rivals(self.claim, len(self.claim.graph.features), SUMMARY))
        return arranged(scene.title, [[scene]])

    def to_sympy(self) -> dict[str, Any]:
        from certify.report.formats import symbolic

        claim = self.claim
        value, target = symbolic.point((claim.value, claim.target_value))
        witness = {"node": claim.node, "value": value, "target": target}
        return {"graph": graph_data(claim.graph) | witness, "pair": None}
