"""A step's vector as rows: whole where it has few cases, and otherwise class by class."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import groupby, islice
from typing import TypeVar

from certify.checking.view import Entry, Vector
from certify.report.detail import Detail
from certify.report.document import Row, left_out
from certify.report.math import Formula, Sentence, bracketed, commas
from certify.report.notation import units
from certify.report.typeset.text import plain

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
