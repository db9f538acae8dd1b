"""Two nodes, or two graphs, that no message passing tells apart."""

from collections.abc import Iterator
from typing import Any

from flint import fmpq

from certify.checking.view import IndistinguishableClaim
from certify.report.detail import Selection
from certify.report.document import Block, Heading, Listing, Row
from certify.report.figures.scene import Scene
from certify.report.kinds.report import Report
from certify.support.errors import InputError


class IndistinguishableReport(Report):
    title = "Indistinguishable pair"

    def __init__(self, claim: IndistinguishableClaim) -> None:
        self.claim = claim
        self.large = False

    def blocks(self, selection: Selection) -> Iterator[Block]:
        for side, graph in enumerate(self.claim.graphs):
            yield Heading(f"The {('first', 'second')[side]} graph")
            rows = [
                Row("edges", ", ".join(f"{a}-{b}" for a, b in graph.edges) or "none"),
                Row("classes", str(list(self.claim.partitions[-1][side]))),
            ]
            if self.claim.nodes:
                rows.append(Row("node", str(self.claim.nodes[side])))
            yield Listing(rows)

    def picture(self, alpha: fmpq | None) -> Scene:
        raise InputError("this certificate has no map")

    def to_sympy(self) -> dict[str, Any]:
        return {"nodes": self.claim.nodes, "layers": self.claim.layers}
