"""A locality certificate in words: the claim, 𝒫 and its cells, then Lemma 8.1 step by step."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property

from flint import fmpq, fmpq_mpoly

from certify.checking.claims import Entry, LocalityClaim, Vector
from certify.families.paper import PAPER
from certify.language.expression import activation_of, cited, degrees, has_total, width
from certify.report.definitions import Definitions
from certify.report.detail import FULL, SMALL, Detail, Selection
from certify.report.document import (
    CLAIM,
    PROOF,
    Block,
    Heading,
    Listing,
    Map,
    Paragraph,
    Row,
    left_out,
)
from certify.report.figures.cell_map import CellMap
from certify.report.kinds.induction import InductionReport, has_many_terms, runs, under
from certify.report.math import Formula, Link, Sentence, bracketed, commas, joined, relation
from certify.report.notation import count, indexed, point, polynomial, say
from certify.support.errors import InputError

_ANY_SIGN = (
    "a leading coefficient that is not a multiple of a member of {𝒫} has its sign by bounds on "
    "all of {Θ}, or as an auxiliary polynomial whose sign is proved on the cell"
)

_QUICK_DEGREE = 6
"""With a higher degree in N, even one cell's vectors can take many times as long as the check."""
_QUICK_PRODUCTS, _PRODUCTS_ON_ONE_CELL = 1_000_000, 4_000_000
"""Of a weight and a value: over all cells, and on one."""

_ROWS_IN_CLAIM = 10
_CLAIM = (
    "The expression {name = formula} (see {link}) is asymptotically local (Definition 6.3). The "
    "set {𝒫} has {members}, and {Θ} has {cells}."
)
_CAPTION = (
    "The cells of {Θ} at one {α}, coloured by the value on {O}. The picture is approximate; "
    "signs and vectors are exact."
)
_PLAIN_CAPTION = "The cells of {Θ} at one {α}. The picture is approximate; signs are exact."
_DERIVED = (
    "For {steps} the certificate states no vector: the checker's rules determine it. What is shown "
    "of such a vector was worked out by those rules, for this explanation. To see it on cell K, "
    "run certify explain with --cell K."
)
_VALUES = (
    "For every rational {θ = (u1, u2, α)} in {Θ}{off_walls}, and all large {θ}-admissible {N}, "
    "the values of {name} on the classes {classes} are given by the local vector of the cell "
    "of {θ}:"
)
_TO_THE_LETTER = "The certificate follows the construction of Lemma 8.1 to the letter."
_EVERY_COEFFICIENT = (
    "Every nonzero coefficient of a positive power of {N} in an activation's argument is in {𝒫}, "
    "and each member has a sign on each cell. Lemma 8.1 does not cover this expression."
)
_WALLS = (
    "The walls are the zeros of the members of {𝒫}; nothing is claimed on them. A cell is the "
    "part of {Θ}, off the walls, where its signs hold. It may join several of the sets of "
    "Definition 6.1, which then share its vectors."
)
_NO_WALLS = "{𝒫} is empty, so there is no wall, and the one cell is all of {Θ}."
_AUXILIARY = (
    "These auxiliary polynomials are not cylindrical, and so not in {𝒫}. Each is proved to have "
    "no zero on the cells where a step consults it."
)


def _stretches(numbers: Sequence[int]) -> Iterator[Sentence]:
    """Rising numbers of polynomials, as p₁–p₄ and p₇."""
    for _, run in runs([k - i for i, k in enumerate(numbers)]):
        ends = dict.fromkeys((numbers[run[0]], numbers[run[-1]]))
        yield joined((indexed("p", k) for k in ends), "–")


def _sign(sign: int) -> Formula:
    return relation(indexed("p", abs(sign)), ">" if sign > 0 else "<", "0")


def _entry(on_cells: Iterable[Sequence[fmpq_mpoly]]) -> Entry:
    numbers: dict[str, int] = {}
    cases, labels = {}, []
    for case in on_cells:
        labels.append(numbers.setdefault(str(list(case)), len(numbers)))
        cases[labels[-1]] = case
    return Entry(cases, labels if len(cases) > 1 else None)


class Derived:
    """What is quick depends on the expression alone, so that a report is the same on every run."""

    def __init__(self, claim: LocalityClaim) -> None:
        self.claim, steps = claim, claim.expression.steps
        self.count = sum(step.vector is None for step in claim.steps)
        quick = self.count > 0 and max(degrees(steps)) <= _QUICK_DEGREE
        products = sum(width(step) * width(steps[i]) for step in steps for i in cited(step))
        self._quick_everywhere = quick and products * len(claim.cells) <= _QUICK_PRODUCTS
        self._example = next((i for i, cell in enumerate(claim.cells) if cell.point), 0)
        self._quick_on_one_cell = quick and products <= _PRODUCTS_ON_ONE_CELL
        self.vectors = cache(self._vectors)

    def cell(self, selection: Selection) -> int | None:
        """The cell on which to show a vector that is not at hand for all of them."""
        if selection.cell is not None:
            return selection.cell
        return self._example if self._quick_on_one_cell or selection.step is not None else None

    def _vectors(self, selection: Selection | None = None) -> list[Vector | None]:
        """The stated ones; the last, if that is quick; and those that a reader has asked for."""
        filled = list(self.vectors() if selection else (step.vector for step in self.claim.steps))
        wanted = [len(filled) - 1] if self._quick_everywhere else []
        if selection and selection.cell is None:
            if selection.step is not None and (self._quick_everywhere or selection.detail == FULL):
                wanted = [selection.step]
            elif selection.detail == FULL:
                wanted = list(range(len(filled)))
        missing = [step for step in wanted if filled[step] is None]
        cells = range(len(self.claim.cells) if missing else 0)
        # Cell by cell, since a cell's steps are worked out together.
        found = [[self.claim.vector(step, cell) for step in missing] for cell in cells]
        for step, on_cells in zip(missing, zip(*found, strict=True), strict=True):
            filled[step] = list(map(_entry, zip(*on_cells, strict=True)))
        return filled


class LocalityReport(InductionReport):
    title = "Asymptotic locality"
    options = "--step K, --cell K or --full"

    def __init__(self, claim: LocalityClaim) -> None:
        super().__init__(claim.expression, PAPER)
        self.claim, self.cells, self.members = claim, claim.cells, claim.members
        self.polynomials = dict(enumerate([*claim.members, *claim.auxiliary], 1))
        self.derived = Derived(claim)
        self.parts = range(len(self.cells))
        self.large = (
            max(len(self.cells), len(self.members)) > SMALL.rows
            or len(claim.steps) > SMALL.steps
            or self.derived.count > 0
            or has_many_terms([step.vector for step in claim.steps if step.vector])
        )
        self.signs = "Signs rest on exact bounds."
        if claim.lemmas:
            self.signs = (
                f"Signs rest on exact bounds, and on {count(claim.lemmas, 'sign lemma')} whose "
                "evidence is in the certificate and is not shown here."
            )

    @cached_property
    def map(self) -> CellMap:
        last = self.derived.vectors()[-1]
        on_o = [last[0].on(cell)[0] for cell in range(len(self.cells))] if last else None
        return CellMap(self.members, self.cells, on_o)

    def check_cell(self, cell: int) -> None:
        if cell not in range(len(self.cells)):
            raise InputError(f"there is no such cell; they are 0 to {len(self.cells) - 1}")

    def blocks(self, selection: Selection) -> Iterator[Block]:
        definitions = self.definitions(selection.overview)
        yield CLAIM
        yield self._statement(definitions)
        caption = say(_CAPTION if self.derived.vectors()[-1] else _PLAIN_CAPTION)
        vectors = self.derived.vectors(selection)
        yield Map(lambda: self.map, caption, vectors=vectors)
        yield Heading(Link("The definitions"))
        yield from definitions.given("expression", weights=False)
        yield Heading("The values")
        yield from self._values(definitions, selection)
        yield Heading("Polynomials and cells")
        if self.members:
            yield from self._members(selection.overview)
            yield from self._cells(selection)
        else:
            yield Paragraph(say(_NO_WALLS))
        yield from self._auxiliary(selection.overview)
        yield PROOF
        if self.derived.count:
            yield Paragraph(_DERIVED.format(steps=count(self.derived.count, "step")))
        yield from self.induction(selection, "cell", "AsymptoticallyLocal")

    def _statement(self, definitions: Definitions) -> Paragraph:
        cells = count(len(self.cells), "cell")
        if unsure := sum(cell.point is None for cell in self.cells):
            cells += f" ({unsure:,} possibly empty)"
        members = count(len(self.members), "cylindrical polynomial")
        words = {"name": definitions.result, "formula": definitions.formula(definitions.last)}
        link = Link("the definitions")
        return Paragraph(say(_CLAIM, link=link, members=members, cells=cells, **words))

    def _values(self, definitions: Definitions, selection: Selection) -> Iterator[Block]:
        off_walls = say(" at which no member of {𝒫} is zero") if self.members else ""
        name, classes = definitions.result, bracketed(commas(self.classes))
        yield Paragraph(say(_VALUES, off_walls=off_walls, name=name, classes=classes))
        rows = self._vector(definitions.last, selection, selection.overview)
        if len(rows) > _ROWS_IN_CLAIM and (last := self.derived.vectors(selection)[-1]):
            rows = self.on_class(0, last[0], self.parts, selection.overview)
            rows.append(Row("other classes", ("see ", Link(f"step {definitions.last}"))))
        yield Listing(rows)
        if self.claim.literal:
            in_paper = self.expression.eventually_constant and not any(
                map(has_total, self.expression.steps)
            )
            yield Paragraph(say(_TO_THE_LETTER if in_paper else _EVERY_COEFFICIENT))

    def _members(self, detail: Detail) -> Iterator[Block]:
        yield Paragraph(say(_WALLS))
        rows = self._equations(
            range(1, len(self.members) + 1), detail._replace(rows=detail.members)
        )
        yield Listing(rows, say("The members of {𝒫}"), equations=True)

    def _auxiliary(self, detail: Detail) -> Iterator[Block]:
        if self.claim.auxiliary:
            yield Paragraph(say(_AUXILIARY))
            numbers = range(len(self.members) + 1, len(self.polynomials) + 1)
            yield Listing(self._equations(numbers, detail), equations=True)

    def _equations(self, numbers: Sequence[int], detail: Detail) -> list[Row]:
        rows = [
            Row(indexed("p", k), relation("=", polynomial(self.polynomials[k], detail)))
            for k in numbers[: detail.rows]
        ]
        if rest := numbers[detail.rows :]:
            rows.append(Row("…", f"and {len(rest):,} more", joined(_stretches(rest))))
        return rows

    def _cells(self, selection: Selection) -> Iterator[Block]:
        chosen = selection.cell
        detail = selection.overview if chosen is None else selection.detail
        numbers = range(len(self.cells)) if chosen is None else [chosen]
        rows = []
        for number in numbers[: detail.rows]:
            cell = self.cells[number]
            signs, theta = cell.signs, list(map(fmpq, cell.point or ()))
            text = commas(map(_sign, signs)) if signs else say("all of {Θ} off the walls")
            note = ("contains ", point(theta, detail)) if theta else "not known to be non-empty"
            rows.append(Row(f"cell {number}", text, note))
        yield Listing(rows + left_out(len(numbers), detail.rows, "cell"), "The cells")
        if chosen is not None and (signs := self.cells[chosen].signs):
            yield Listing(self._equations(sorted(set(map(abs, signs))), detail), equations=True)

    def place(self, parts: list[range], detail: Detail) -> str:
        size = sum(map(len, parts))
        if size == len(self.cells):
            return "on every cell" if size > 1 else ""
        shown = parts[: detail.rows]
        texts = [f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in shown]
        place = f"on {'cells' if size > 1 else 'cell'} {', '.join(texts)}"
        rest = size - sum(map(len, shown))
        return f"{place} and {rest:,} more" if rest else place

    def is_local(self, step: int) -> bool | None:
        return self.claim.steps[step].local

    def reasons(self, step: int, selection: Selection) -> list[Row]:
        detail = selection.detail
        added = self._equations(self.claim.steps[step].adds, detail)
        texts = [(label, " ", text, note and (": ", note)) for label, text, note in added]
        rows = under("adds", texts or ["no polynomial"])
        if activation_of(self.expression.steps[step]) and not self.in_the_lemma(step):
            rows.append(Row("signs", say(_ANY_SIGN)))
        return rows + self._vector(step, selection, detail)

    def _vector(self, step: int, selection: Selection, detail: Detail) -> list[Row]:
        if selection.cell is None and (vector := self.derived.vectors(selection)[step]):
            return self.vector_rows(vector, self.parts, detail)
        cell = self.derived.cell(selection)
        if cell is None:
            return [Row("vector", f"not worked out here; --step {step} shows it")]
        on_cell = [Entry({0: units}, None) for units in self.claim.vector(step, cell)]
        return self.vector_rows(on_cell, range(cell, cell + 1), detail)
