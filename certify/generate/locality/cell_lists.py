"""A vector's cases as a certificate lists them: `["0-3,7", polynomial, ...]` for each class."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import chain, compress, count
from operator import itemgetter, ne

from certify.generate.locality.cases import Labels
from certify.generate.locality.vectors import CLASSES_IN_PART, Texts

Case = list[str]
Run = tuple[int, int]
"""The first of some consecutive cells, and the one after the last."""


class CellLists:
    """`order` has the final cells from left to right, by the numbers under which they arose."""

    def __init__(self, order: Sequence[int]) -> None:
        self._in_order = itemgetter(*order)
        self._numerals = list(map(str, range(len(order))))
        self._all = self._text([(0, len(order))])
        # Many steps share their labels.
        self._runs = cache(self._find_runs)
        self._cells = cache(self._cells_with)

    def cases_by_class(self, parts: Sequence[Texts]) -> list[list[Case]]:
        return [
            self._cases(part, slice(start, None, classes))
            for classes, part in zip(CLASSES_IN_PART, parts, strict=True)
            for start in range(classes)
        ]

    def _cases(self, part: Texts, units: slice) -> list[Case]:
        distinct = {texts[units] for texts in part.values.values()}
        if part.labels is None or len(distinct) == 1:
            return [[self._all, *distinct.pop()]]
        labels: dict[tuple[str, ...], list[int]] = defaultdict(list)
        for label in self._runs(part.labels):
            labels[part.values[label][units]].append(label)
        return [[self._cells(part.labels, *chosen), *texts] for texts, chosen in labels.items()]

    def _find_runs(self, labels: Labels) -> dict[int, list[Run]]:
        row = self._in_order(labels.current())
        changes = compress(count(1), map(ne, row, row[1:]))
        starts = [0, *changes]
        runs: dict[int, list[Run]] = defaultdict(list)
        for start, end in zip(starts, [*starts[1:], len(row)], strict=True):
            runs[row[start]].append((start, end))
        return runs

    def _cells_with(self, labels: Labels, *chosen: int) -> str:
        return self._text(sorted(chain(*map(self._runs(labels).__getitem__, chosen))))

    def _text(self, runs: list[Run]) -> str:
        name = self._numerals
        return ",".join([f"{name[a]}-{name[b - 1]}" if b - a > 1 else name[a] for a, b in runs])
