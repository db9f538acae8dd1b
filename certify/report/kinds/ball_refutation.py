"""A refutation by balls: an enclosure of the expression, against the target's exact value."""

from collections.abc import Iterator
from typing import Any, assert_never

from flint import fmpq

from certify.checking.view import AtNode, BallRefutationClaim, OnClass
from certify.report.detail import Detail, Selection
from certify.report.document import Block, Heading, Listing, Paragraph, Row
from certify.report.figures.scene import Scene
from certify.report.kinds.graphs import family_section, graph_data, graph_rows
from certify.report.kinds.report import Report
from certify.report.kinds.rivals import Rivals, are_large, verdict
from certify.report.math import relation
from certify.report.notation import number
from certify.support.errors import InputError

_BALLS = (
    "The target's value is exact. The expression's is not: the checker has enclosed it in a ball, "
    "at a precision of {bits:,} bits. That ball lies between the bounds below, and has one sign."
)


class BallRefutationReport(Report):
    title = "Refutation by balls"

    def __init__(self, claim: BallRefutationClaim) -> None:
        self.claim = claim
        self.large = are_large(claim.expression, claim.target)

    def blocks(self, selection: Selection) -> Iterator[Block]:
        claim, place, detail = self.claim, self.claim.place, selection.overview
        features = place.family.features if isinstance(place, OnClass) else place.graph.features
        rivals = Rivals(claim, len(features), detail)
        yield from rivals.claim()
        if isinstance(place, OnClass):
            yield from family_section(place.family)
        yield Heading("Proof: a graph on which they differ")
        yield Paragraph(_BALLS.format(bits=claim.precision))
        low, high, due = (number(x, detail) for x in (claim.low, claim.high, claim.target_value))
        ours = "rejects" if claim.target_value > 0 else "accepts"
        yield Listing(
            [
                *_where(place, detail),
                Row("", relation(low, "≤", rivals.name, "≤", high), ours),
                Row("", relation(rivals.target_name, "=", due), verdict(claim.target_value)),
            ]
        )

    def picture(self, alpha: fmpq | None) -> Scene:
        raise InputError("this certificate has no map")

    def to_sympy(self) -> dict[str, Any]:
        from certify.report.formats import symbolic

        claim, place = self.claim, self.claim.place
        low, high, target = symbolic.point((claim.low, claim.high, claim.target_value))
        if isinstance(place, OnClass):
            where = {"n": int(place.n), "theta": symbolic.point(place.theta)}
        else:
            where = graph_data(place.graph) | {"node": place.node}
        return {"graph": where | {"low": low, "high": high, "target": target}, "pair": None}


def _where(place: OnClass | AtNode, detail: Detail) -> list[Row]:
    match place:
        case OnClass(family, n, theta):
            values = zip(("N", "u₁", "u₂", "α"), (fmpq(n), *theta), strict=True)
            rows = [Row(name, number(x, detail)) for name, x in values]
            return [*rows, Row("class", family.classes[family.judged])]
        case AtNode(graph, node):
            return [*graph_rows(graph, detail), Row("node", str(node))]
        case _:
            assert_never(place)
