"""An architecture that no weights make compute a target: its steps, then the target's wall."""

from collections.abc import Iterator

from certify.checking.claims import ArchitectureClaim
from certify.report.detail import SMALL, Selection
from certify.report.document import CLAIM, Block, Heading, Listing, Paragraph, Row, first
from certify.report.kinds.separation import SeparationReport

_STEPS = (
    "A step stands for a whole tensor, and may first take any affine combinations of the units "
    "that it cites. Beside each is its kind, which the checker has confirmed."
)
_KINDS = (
    "Fix any weights, and follow the induction of Lemma 8.1. On each cell of finitely many "
    "cylindrical polynomials, and for large N, bounded values are constant on each class, linear "
    "ones have local vectors, piecewise ones are local but for their pair sums, and final ones are "
    "functions of those. Sums over nodes read only bounded and linear values. So the last step has "
    "one value on the two graphs of Section 7, while the target's verdicts differ."
)
_NEAR = (
    "A near kind holds up to errors that vanish faster than any power of N, so the two values "
    "differ by no more, and leave no margin. A smooth activation is taken to be Lipschitz and to "
    "near its tails that fast: that is proved in Lean for tanh and sigmoid, and argued for others."
)


class ArchitectureReport(SeparationReport):
    title = "No weights can compute it"
    heading = Heading("The target", states="proposition")

    def __init__(self, claim: ArchitectureClaim) -> None:
        super().__init__(claim.separation)
        self.architecture = claim
        self.title += " with a margin" if claim.margin else ""
        self.large = self.large or len(claim.steps) > SMALL.steps

    def blocks(self, selection: Selection) -> Iterator[Block]:
        claim = self.architecture
        rows = [
            Row(f"t{number}", words, f"{step.kind}, near {step.near}" if step.near else step.kind)
            for number, (step, words) in enumerate(zip(claim.steps, claim.operations, strict=True))
        ]
        yield CLAIM
        yield Paragraph(f"On finite simple undirected graphs, {claim.sentence}. {_STEPS}")
        yield Listing(first(rows, selection.overview.steps, "step"))
        yield Heading("Why no weights can", proves="theorem")
        yield Paragraph(f"{_KINDS} {_NEAR}" if claim.margin else _KINDS)
        yield from super().blocks(selection)
