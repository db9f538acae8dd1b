"""A step's vector as rows, and working out those that a large certificate leaves to be derived."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import groupby, islice
from typing import TypeVar

from flint import fmpq_mpoly

from certify.checking.claims import Entry, LocalityClaim, Vector
from certify.language.expression import Aggregate, Layer, Step, Total, activation_of, cited, width
from certify.report.detail import FULL, Detail, Selection
from certify.report.document import Row, left_out
from certify.report.math import Formula, Sentence, bracketed, commas
from certify.report.notation import units
from certify.report.typeset.text import plain

_QUICK_DEGREE = 6
"""With a higher degree in N, even one cell's vectors can take many times as long as the check."""
_QUICK_PRODUCTS, _PRODUCTS_ON_ONE_CELL = 1_000_000, 4_000_000
"""Of a weight and a value: over all cells, and on one."""

_TUPLES, _TUPLE_CHARACTERS = 9, 80
"""So few vectors, this short, are written whole."""
_LARGE_TERMS = 20_000

Label = TypeVar("Label", bound=Hashable)
Place = Callable[[list[range], Detail], Sentence]
"""Says where a case holds, given its stretches of cells."""


def runs(labels: Sequence[Label]) -> Iterator[tuple[Label, range]]:
    """Each stretch of cells with one label."""
    start = 0
    for label, same in groupby(labels):
        stop = start + len(list(same))
        yield label, range(start, stop)
        start = stop


def _by_label(labels: Sequence[Label]) -> dict[Label, list[range]]:
    cells = defaultdict(list)
    for label, run in runs(labels):
        cells[label].append(run)
    return cells


def has_many_terms(vectors: Sequence[Vector]) -> bool:
    values = (case for vector in vectors for entry in vector for case in entry.cases.values())
    return sum(len(p) for case in values for p in case) > _LARGE_TERMS


class VectorRows:
    """Writes vectors that have these `classes`, on so many `cells`."""

    def __init__(self, classes: Sequence[Formula], cells: int, place: Place) -> None:
        self.classes, self.cells, self.place = classes, cells, place

    def rows(self, vector: Vector, detail: Detail, cell: int | None = None) -> list[Row]:
        """On every cell, or on one."""
        groups = self._tuples(vector, cell)
        if 0 < len(groups) <= _TUPLES:
            entries = [
                [units(q.cases[label], detail) for q, label in zip(vector, labels, strict=True)]
                for labels in groups
            ]
            places = [self.place(cells, detail) for cells in groups.values()]
            tuples = [bracketed(commas(each)) for each in entries]
            if all(len(plain(each)) <= _TUPLE_CHARACTERS for each in tuples):
                pairs = enumerate(zip(tuples, places, strict=True))
                return [Row("" if i else "vector", each, place) for i, (each, place) in pairs]
            if len(groups) == 1:
                named = zip(self.classes, entries[0], strict=True)
                return [Row(("on ", name), value, places[0]) for name, value in named]
        return [row for x, entry in enumerate(vector) for row in self.on_class(x, entry, detail)]

    def on_class(self, x: int, entry: Entry, detail: Detail) -> list[Row]:
        cases = _by_label(entry.labels) if entry.labels else {0: [range(self.cells)]}
        rows = []
        for i, (label, cells) in enumerate(islice(cases.items(), detail.rows)):
            value, place = units(entry.cases[label], detail), self.place(cells, detail)
            rows.append(Row("" if i else ("on ", self.classes[x]), value, place))
        return rows + left_out(len(cases), detail.rows, "case")

    def _tuples(self, vector: Vector, cell: int | None) -> dict[tuple[int, ...], list[range]]:
        """The cells of each combination of cases; nothing, if there are plainly too many."""
        if cell is not None:
            return {tuple(q.label(cell) for q in vector): [range(cell, cell + 1)]}
        if not any(q.labels for q in vector):
            return {(0,) * len(vector): [range(self.cells)]}
        if max(len(q.cases) for q in vector) > _TUPLES:
            return {}
        return _by_label(list(zip(*(q.labels or [0] * self.cells for q in vector), strict=True)))


def _greatest_degree(steps: Sequence[Step]) -> int:
    """A bound on the degree in N of any value, or of any activation's argument."""
    degrees: list[int] = []
    greatest = 0
    for step in steps:
        degree = max((degrees[i] for i in cited(step)), default=0)
        if isinstance(step, Aggregate):
            degree += step.times
        elif isinstance(step, Total) or (isinstance(step, Layer) and (step.neigh or step.total)):
            degree += 1
        greatest = max(greatest, degree)
        sigma = activation_of(step)
        degrees.append(0 if sigma and sigma.eventually_constant else degree)
    return greatest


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
        quick = self.count > 0 and _greatest_degree(steps) <= _QUICK_DEGREE
        products = sum(width(step) * width(steps[i]) for step in steps for i in cited(step))
        self._quick_everywhere = quick and products * len(claim.cells) <= _QUICK_PRODUCTS
        self._example = next((i for i, cell in enumerate(claim.cells) if cell.point), 0)
        self._quick_on_one_cell = quick and products <= _PRODUCTS_ON_ONE_CELL
        self._selected: dict[Selection, list[Vector | None]] = {}

    def cell(self, selection: Selection) -> int | None:
        """The cell on which to show a vector that is not at hand for all of them."""
        if selection.cell is not None:
            return selection.cell
        return self._example if self._quick_on_one_cell or selection.step is not None else None

    @cached_property
    def vectors(self) -> list[Vector | None]:
        """The stated ones, and if possible the last."""
        stated = [step.vector for step in self.claim.steps]
        return self._with(stated, [len(stated) - 1] if self._quick_everywhere else [])

    def vectors_for(self, selection: Selection) -> list[Vector | None]:
        """Also those that the reader has asked to see on every cell."""
        if selection not in self._selected:
            wanted: Sequence[int] = []
            if selection.cell is None and selection.step is not None:
                if self._quick_everywhere or selection.detail == FULL:
                    wanted = [selection.step]
            elif selection.cell is None and selection.detail == FULL:
                wanted = range(len(self.vectors))
            self._selected[selection] = self._with(self.vectors, wanted)
        return self._selected[selection]

    def _with(self, vectors: Sequence[Vector | None], wanted: Sequence[int]) -> list[Vector | None]:
        missing = [step for step in wanted if vectors[step] is None]
        cells = range(len(self.claim.cells) if missing else 0)
        # Cell by cell, since a cell's steps are worked out together.
        found = [[self.claim.vector(step, cell) for step in missing] for cell in cells]
        filled = list(vectors)
        for step, on_cells in zip(missing, zip(*found, strict=True), strict=True):
            filled[step] = list(map(_entry, zip(*on_cells, strict=True)))
        return filled
