"""A separation certificate in words: the wall, the box, and why Section 7 then applies."""

from collections.abc import Iterator
from functools import cached_property

from flint import fmpq

from certify.families.paper import PAPER
from certify.kernel.separation import Separation
from certify.language.expression import Expression
from certify.report.cellmap import STOPS, CellMap, in_square
from certify.report.document import Block, Heading, Listing, Map, Row, Steps, Text, definitions
from certify.report.formulas import Formulas
from certify.report.geometry import position, zero_set
from certify.report.notation import Detail, number, polynomial
from certify.report.scene import BLUE, INK, Mark, Shape, Style, rectangle
from certify.report.trace import Trace, is_local
from certify.report.view import View

_WALL, _BOX = Style(stroke=BLUE, width=6, opacity=0.45), Style(stroke=INK, width=1.6)
_SIDES = ("where $g > 0$", "where $g < 0$")
_SIGNS = (
    "each leading coefficient is proved to have one sign in the box, on each side of the wall",
)


class SeparationReport:
    title = "Separation"

    def __init__(self, proof: Separation, expression: Expression) -> None:
        self.proof, self.expression = proof, expression
        self.low, self.high = PAPER.theta(proof.body.low), PAPER.theta(proof.body.high)
        local = [is_local(q, 0) and is_local(q, 1) for q in proof.vectors]
        self.trace = Trace(expression, proof.vectors, local, 2, _SIDES)
        self.large = self.trace.large

    @cached_property
    def map(self) -> CellMap:
        middle = (self.low.alpha + self.high.alpha) / 2
        near = min(STOPS, key=lambda stop: abs(stop - middle))
        keys = [(_WALL, "the wall $g = 0$"), (_BOX, "the box; faint at other $α$")]
        return CellMap(None, self._overlay, keys, [near if self._in_box(near) else middle])

    def _in_box(self, alpha: fmpq) -> bool:
        return bool(self.low.alpha <= alpha <= self.high.alpha)

    def _overlay(self, alpha: fmpq) -> list[Mark]:
        low, high = (in_square(position(0, p.u1), position(1, p.u2)) for p in (self.low, self.high))
        box = [rectangle(*low, *high)]
        curves = zero_set(self.proof.signs.wall.subs({"alpha": alpha}), 0, 1)
        wall = Shape([[in_square(*point) for point in line] for line in curves], _WALL)
        if not self._in_box(alpha):
            return [Shape(box, _BOX._replace(opacity=0.25)), wall]
        return [Shape(box, Style(INK, opacity=0.07)), Shape(box, _BOX), wall]

    def blocks(self, view: View) -> Iterator[Block]:
        formulas = Formulas(self.expression, view.overview)
        name = formulas.label(formulas.last)
        yield Heading("Claim")
        yield Text(
            "No expression whose activations are eventually constant (Definition 2.2), with any "
            f"real coefficients, is Boolean equivalent to ${name}$."
        )
        yield from definitions(formulas)
        yield Heading("The wall")
        yield from self._conditions(name, view.overview)
        yield Map()
        yield Heading("Why that is enough")
        yield Text(
            "This argument is the same for every separation; the checker does not repeat it. By "
            "Lemma 8.1 a candidate is asymptotically local. By (1) and (2) the box holds a piece "
            "of the wall that is a graph over $(u₁, α)$ and over $(u₂, α)$, so no nonzero "
            "cylindrical polynomial vanishes on an open part of it. Some cell of the candidate "
            "thus holds two rational points of the box, with the same $α$, on opposite sides of "
            "the wall. For a large common $N$ the candidate takes one value on $O$ in both graphs, "
            f"as in Section 7, while by (3) and (4) the verdicts of ${name}$ differ."
        )
        yield Heading("The values in the box")
        yield from self.trace.preface(view)
        formulas = Formulas(self.expression, view.detail)
        haves = [
            self.trace.have(step, formulas, view, (), _SIGNS) for step in self.trace.shown(view)
        ]
        yield Steps(haves, "Vector", name)

    def _conditions(self, name: str, detail: Detail) -> Iterator[Block]:
        wall = self.proof.signs.wall
        sides = zip(self.low, ("u₁", "u₂", "α"), self.high, strict=True)
        box = ", ".join(f"${number(a, detail)} ≤ {x} ≤ {number(b, detail)}$" for a, x, b in sides)
        yield Text(f"Let $g = {polynomial(wall, detail)}$. In the box {box}, the checker found:")
        first, second = (polynomial(wall.derivative(u), detail) for u in ("u1", "u2"))
        values = [polynomial(self.proof.vectors[-1][0].on(cell)[0], detail) for cell in (0, 1)]
        facts = [
            "$g$ takes both signs.",
            f"$∂g/∂u₁ = {first}$ and $∂g/∂u₂ = {second}$ have no zero.",
            *(
                f"At each rational $θ$ {side}, for all large admissible $N$, ${name}$ {verdict} "
                f"the nodes of $O$, with the value ${value}$."
                for side, verdict, value in zip(_SIDES, ("accepts", "rejects"), values, strict=True)
            ),
        ]
        yield Listing([Row(f"({i})", text) for i, text in enumerate(facts, 1)])
