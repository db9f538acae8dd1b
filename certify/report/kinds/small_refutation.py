"""A refutation at one node of a graph that is listed edge by edge."""

from collections.abc import Iterator
from typing import Any

from flint import fmpq

from certify.checking.view import SmallRefutationClaim
from certify.report.detail import Selection
from certify.report.document import Block, Heading, Listing, Row
from certify.report.figures.scene import Scene
from certify.report.kinds.report import Report
from certify.report.kinds.rivals import Rivals, are_large
from certify.support.errors import InputError


class SmallRefutationReport(Report):
    title = "Refutation"

    def __init__(self, claim: SmallRefutationClaim) -> None:
        self.claim = claim
        self.large = are_large(claim.expression, claim.target)

    def blocks(self, selection: Selection) -> Iterator[Block]:
        claim, graph = self.claim, self.claim.graph
        rivals = Rivals(claim.expression, claim.target, claim.target_is_estar, selection.overview)
        yield from rivals.claim()
        yield Heading("Proof: a graph on which they differ")
        yield Listing(
            [
                Row("nodes", f"0 to {graph.nodes - 1}"),
                Row("edges", ", ".join(f"{a}-{b}" for a, b in graph.edges) or "none"),
                *(Row(f"P{index}", str(list(row))) for index, row in enumerate(graph.features, 1)),
                *rivals.values(f"at node {claim.node}", claim.value, claim.target_value),
            ]
        )

    def picture(self, alpha: fmpq | None) -> Scene:
        raise InputError("this certificate has no map")

    def to_sympy(self) -> dict[str, Any]:
        from certify.report.formats import symbolic

        value, target = symbolic.point((self.claim.value, self.claim.target_value))
        return {"graph": {"node": self.claim.node, "value": value, "target": target}, "pair": None}
