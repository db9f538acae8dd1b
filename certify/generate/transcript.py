"""The steps' vectors as a certificate lists them, and whether each is local (Definition 6.2)."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import compress, count
from operator import ne
from typing import Any

from certify import limits
from certify.generate.cases import Cases, Labels
from certify.generate.induction import Vector, pair_sums
from certify.generate.polynomials import N, Poly
from certify.language.family import CLASSES
from certify.language.numbers import check_size

Texts = Cases[tuple[str, ...]]


def transcribe(vector: Vector) -> list[Texts]:
    """The vector's text. Its equal cases are merged in place, which keeps later steps small."""
    parts = []
    for index, part in enumerate(vector):
        texts = {label: tuple(map(str, entries)) for label, entries in part.values.items()}
        for label, entries in part.values.items():
            for q, text in zip(entries, texts[label], strict=True):
                if "^" in text:
                    limits.within(int(q.degrees()[0]), limits.DEGREE, "for the degree in N")
                if len(text) > limits.DIGITS and max(map(len, text.split(" "))) > limits.DIGITS:
                    check_size(q.coeffs())
        vector[index] = merged = part.merged(list(texts.values()))
        if merged.labels is None:
            texts = {0: next(iter(texts.values()))}
        parts.append(Cases({label: texts[label] for label in merged.values}, merged.labels))
    return parts


def _outside(q: Poly, allowed: int) -> bool:
    """Whether q is not in A_allowed. Its constant term in N is free of θ in every vector."""
    if q.is_constant():
        return False
    degrees = q.degrees()
    return any(degrees[i] > 0 for i in (1, 2) if i != allowed) or not (q % N).is_constant()


def violations(vector: Vector) -> Iterator[tuple[str, Poly]]:
    """The entries and pair sums that keep the vector from being local."""
    for track, part in enumerate(vector):
        for entries in part.values.values():
            for place, q in enumerate(entries):
                if _outside(q, track):
                    yield f"value on {CLASSES[track and 2 * track - 1 + place % 2]}", q
            for q in pair_sums(entries) if track else ():
                if _outside(q, 0):
                    yield f"pair sum w{track}", q


class Lister:
    """Writes cases for the final cells, given their numbers from left to right."""

    def __init__(self, order: Sequence[int]) -> None:
        self.order = order
        self._all = _cell_list([(0, len(order))])
        self._runs = cache(self._find_runs)

    def _find_runs(self, labels: Labels) -> dict[int, list[tuple[int, int]]]:
        row = list(map(labels.current().__getitem__, self.order))
        starts = [0, *compress(count(1), map(ne, row, row[1:]))]
        runs: dict[int, list[tuple[int, int]]] = {}
        for run in zip(starts, [*starts[1:], len(row)], strict=True):
            runs.setdefault(row[run[0]], []).append(run)
        return runs

    def classes(self, parts: list[Texts]) -> dict[str, Any]:
        centre, first, second = parts
        halves = [(part, slice(i, None, 2)) for part in (first, second) for i in (0, 1)]
        cases = [self._cases(part, units) for part, units in [(centre, slice(None)), *halves]]
        return dict(zip(CLASSES, cases, strict=True))

    def _cases(self, part: Texts, units: slice) -> list[list[str]]:
        distinct = {texts[units] for texts in part.values.values()}
        if part.labels is None or len(distinct) == 1:
            return [[self._all, *distinct.pop()]]
        cells: dict[tuple[str, ...], list[tuple[int, int]]] = {}
        for label, runs in self._runs(part.labels).items():
            cells.setdefault(part.values[label][units], []).extend(runs)
        return [[_cell_list(sorted(runs)), *texts] for texts, runs in cells.items()]


def _cell_list(runs: list[tuple[int, int]]) -> str:
    return ",".join([f"{a}-{b - 1}" if b - a > 1 else str(a) for a, b in runs])
