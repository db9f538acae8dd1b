"""A locality certificate in words: the claim, 𝒫 and its cells, then Lemma 8.1 step by step."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from flint import fmpq, fmpq_mpoly

from certify.families.paper import PAPER
from certify.kernel.bounds import plain_sign
from certify.kernel.by_cell import distinct
from certify.kernel.locality import Locality
from certify.kernel.paper_family import is_cylindrical
from certify.kernel.ring import leading
from certify.language.expression import Activate, Expression
from certify.report import notation
from certify.report.cellmap import CellMap, Cells
from certify.report.document import (
    Block,
    Heading,
    Listing,
    Map,
    Row,
    Steps,
    Text,
    definitions,
    left_out,
)
from certify.report.formulas import Formulas
from certify.report.notation import CLASSES, SMALL, SUMMARY, Detail, count, indexed, polynomial
from certify.report.trace import Trace, runs, uses_total
from certify.report.view import View

_MIDDLE = fmpq(7, 12)
_ROWS_IN_CLAIM = 10
_TO_THE_LETTER = "The certificate follows the construction of Lemma 8.1 to the letter."
_EVERY_COEFFICIENT = (
    "Every nonzero coefficient of a positive power of $N$ in an activation's argument is in $𝒫$, "
    "and each member has a sign on each cell. Lemma 8.1 does not cover this expression."
)
_ANY_SIGN = (
    "a leading coefficient that is not a multiple of a member of $𝒫$ has its sign by bounds on "
    "all of $Θ$, or as an auxiliary polynomial whose sign is proved on the cell"
)


def _stretches(numbers: Sequence[int]) -> Iterator[str]:
    """Rising numbers of polynomials, as p₁–p₄ and p₇."""
    for _, run in runs([k - i for i, k in enumerate(numbers)]):
        ends = dict.fromkeys((numbers[run[0]], numbers[run[-1]]))
        yield "–".join(f"${indexed('p', k)}$" for k in ends)


class LocalityReport:
    title = "Asymptotic locality"

    def __init__(self, proof: Locality, expression: Expression) -> None:
        self.proof, self.expression = proof, expression
        self.cells, self.members = proof.body.cells, proof.walls.members
        local = [claim.local for claim in proof.body.steps]
        self.trace = Trace(expression, proof.vectors, local, len(self.cells))
        self.large = max(len(self.cells), len(self.members)) > SMALL.rows or self.trace.large

    @cached_property
    def map(self) -> CellMap:
        on_o = self.proof.vectors[-1][0]

        def size(p: fmpq_mpoly) -> list[tuple[Any, ...]]:
            """Sorts as the values do for large N, at the middle α."""
            terms = p.subs({"alpha": _MIDDLE}).terms()
            return [*((m[0] + 1 if c > 0 else -m[0] - 1, c) for m, c in terms), (0,)]

        texts = {label: str(units[0]) for label, units in on_o.values.items()}
        by_text = {texts[label]: units[0] for label, units in on_o.values.items()}
        rank = {text: i for i, text in enumerate(sorted(by_text, key=lambda t: size(by_text[t])))}
        shades = [rank[texts[label]] for label in self.trace.labels(on_o)]
        values = [polynomial(by_text[text], SUMMARY) for text in rank]
        return CellMap(Cells(self.members, [cell.signs for cell in self.cells], shades, values))

    def blocks(self, view: View) -> Iterator[Block]:
        formulas = Formulas(self.expression, view.overview)
        yield from self._claim(formulas, view)
        yield Heading("Polynomials and cells")
        yield Map()
        yield from self._polynomials(view.overview)
        yield from self._cells(view)
        yield from self._auxiliary(view.overview)
        yield Heading("Proof")
        yield from self._steps(view)

    def _claim(self, formulas: Formulas, view: View) -> Iterator[Block]:
        name = formulas.label(formulas.last)
        yield Heading("Claim")
        yield Text(f"The expression ${name}$ is asymptotically local (Definition 6.3).")
        yield from definitions(formulas)
        unsure = sum(cell.point is None for cell in self.cells)
        cells = count(len(self.cells), "cell") + f" ({unsure:,} possibly empty)" * (unsure > 0)
        off_walls = " at which no member of $𝒫$ is zero" * bool(self.members)
        yield Text(
            f"The set $𝒫$ has {count(len(self.members), 'cylindrical polynomial')}, and $Θ$ has "
            f"{cells}. For every rational $θ = (u₁, u₂, α)$ in $Θ$"
            f"{off_walls}, and all large $θ$-admissible $N$, the values of ${name}$ on the classes "
            f"$({', '.join(CLASSES)})$ are given by the local vector of the cell of $θ$:"
        )
        rows = self.trace.vector(formulas.last, view.overview, view.cell)
        if len(rows) > _ROWS_IN_CLAIM:
            rows = self.trace.vector(formulas.last, view.overview, view.cell, classes=1)
            rows.append(Row("elsewhere", f"see step {formulas.last}, the last of the proof"))
        yield Listing(rows)
        if self.proof.body.literal:
            in_paper = self.expression.eventually_constant and not uses_total(self.expression)
            yield Text(_TO_THE_LETTER if in_paper else _EVERY_COEFFICIENT)

    def _polynomials(self, detail: Detail) -> Iterator[Block]:
        size = len(self.members)
        if not size:
            yield Text("$𝒫$ is empty, so there is no wall, and the one cell is all of $Θ$.")
        else:
            yield Text(
                "The walls are the zeros of the members of $𝒫$; nothing is claimed on them. A cell "
                "is the part of $Θ$, off the walls, where its signs hold. It may join several of "
                "the sets of Definition 6.1, which then share its vectors."
            )
            members = self._equations(range(1, size + 1), detail._replace(rows=detail.members))
            yield Listing(members, "The members of $𝒫$")

    def _auxiliary(self, detail: Detail) -> Iterator[Block]:
        size, total = len(self.members), len(self.proof.walls.oriented) // 2
        if total > size:
            yield Text(
                "These auxiliary polynomials are not cylindrical, and so not in $𝒫$. Each is "
                "proved to have no zero on the cells where a step consults it."
            )
            yield Listing(self._equations(range(size + 1, total + 1), detail))

    def _equations(self, numbers: Sequence[int], detail: Detail) -> list[Row]:
        rows = [
            Row(f"${indexed('p', k)}$", f"$= {polynomial(self.proof.walls.oriented[k], detail)}$")
            for k in numbers[: detail.rows]
        ]
        rest = numbers[detail.rows :]
        if rest:
            rows.append(Row("…", f"and {len(rest):,} more", ", ".join(_stretches(rest))))
        return rows

    def _cells(self, view: View) -> Iterator[Block]:
        if not self.members:
            return
        detail = view.overview if view.cell is None else view.detail
        numbers = range(len(self.cells)) if view.cell is None else [view.cell]
        rows = []
        for number in numbers[: detail.rows]:
            cell = self.cells[number]
            signs = ", ".join(
                f"{indexed('p', abs(k))} {'>' if k > 0 else '<'} 0" for k in cell.signs
            )
            inside = cell.point and f"contains ${notation.point(PAPER.theta(cell.point), detail)}$"
            text = f"${signs}$" if signs else "all of $Θ$ off the walls"
            rows.append(Row(f"cell {number}", text, inside or "not known to be non-empty"))
        yield Listing(rows + left_out(len(numbers), detail.rows, "cell"), "The cells")
        if view.cell is not None and (signs_here := self.cells[view.cell].signs):
            yield Listing(self._equations(sorted(set(map(abs, signs_here))), detail))

    def _signs(self, step: int, view: View) -> list[str]:
        """Why each leading coefficient of a non-local argument has one sign on a cell."""
        made_of = self.expression.steps[step]
        if not isinstance(made_of, Activate) or self.trace.from_local(step):
            return [_ANY_SIGN]
        arguments = (p for p in distinct(self.proof.vectors[made_of.arg]) if not p.is_constant())
        tops = {str(top): top for top in map(leading, arguments) if not is_cylindrical(top)}
        texts = []
        for top in list(tops.values())[: view.detail.rows]:
            shown = polynomial(top, view.detail)
            if sign := plain_sign(top):
                why = f"termwise bounds make it {'positive' if sign > 0 else 'negative'} on $Θ$"
            else:
                name = indexed("p", abs(self.proof.walls.sign_for(top)))
                why = f"it is a multiple of the auxiliary ${name}$, whose sign is proved"
            texts.append(f"the leading coefficient ${shown}$ is not cylindrical; {why}")
        if len(tops) > len(texts):
            texts.append(f"and so for {len(tops) - len(texts):,} more")
        return texts or [
            "each leading coefficient is cylindrical, so $𝒫$ or a bound on $Θ$ fixes its sign"
        ]

    def _steps(self, view: View) -> Iterator[Block]:
        formulas, haves = Formulas(self.expression, view.detail), []
        for step in self.trace.shown(view):
            claim = self.proof.body.steps[step]
            rows = self._equations(claim.adds, view.detail)
            adds = [f"{label} {text}{': ' * bool(note)}{note}" for label, text, note in rows]
            adds = [text.replace("$ $=", " =") for text in adds] or ["no polynomial"]
            haves.append(self.trace.have(step, formulas, view, adds, self._signs(step, view)))
        yield from self.trace.preface(view)
        yield Steps(haves, "AsymptoticallyLocal", formulas.label(formulas.last))
