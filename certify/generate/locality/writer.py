"""The steps' vectors as a certificate lists them, and whether each is local (Definition 6.2)."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, compress, count
from operator import itemgetter, ne
from typing import Any

from certify.algebra.numbers import check_size
from certify.algebra.polynomials import Poly
from certify.families.paper import PAPER
from certify.generate.locality.cases import Cases, Labels
from certify.generate.locality.induction import pair_sums
from certify.generate.locality.shortcuts import Entries, Vector
from certify.support import limits

Texts = Cases[tuple[str, ...]]


def _distinct(part: Cases[Entries]) -> dict[int, Poly]:
    """By identity: a layer's many entries are a few objects."""
    entries = list(chain.from_iterable(part.values.values()))
    return dict(zip(map(id, entries), entries, strict=True))


def _spell(q: Poly) -> str:
    text = str(q)
    if "^" in text:
        limits.within(int(q.degrees()[0]), limits.DEGREE, "for the degree in N")
    if len(text) > limits.DIGITS and max(map(len, text.split(" "))) > limits.DIGITS:
        check_size(q.coeffs())
    return text


def transcribe(vector: Vector) -> list[Texts]:
    """The vector's text. Its equal cases are merged in place, which keeps later steps small."""
    parts = []
    for index, part in enumerate(vector):
        spelled = {key: _spell(q) for key, q in _distinct(part).items()}
        texts = {
            label: tuple(map(spelled.__getitem__, map(id, entries)))
            for label, entries in part.values.items()
        }
        vector[index] = merged = part.merged(list(texts.values()))
        if merged.labels is None:
            texts = {0: next(iter(texts.values()))}
        parts.append(Cases({label: texts[label] for label in merged.values}, merged.labels))
    return parts


def _outside(q: Poly, allowed: int) -> bool:
    """Whether q is not in A_allowed. Its constant term in N is free of θ in every vector."""
    _, u1, u2, _ = q.degrees()
    return bool(u1 > 0 and allowed != 1) or bool(u2 > 0 and allowed != 2)


def violations(vector: Vector) -> Iterator[tuple[str, Poly]]:
    """The entries and pair sums that keep the vector from being local."""
    for track, part in enumerate(vector):
        if all(map(Poly.is_constant, _distinct(part).values())):
            continue
        for entries in part.values.values():
            for place, q in enumerate(entries):
                if _outside(q, track):
                    yield f"value on {PAPER.classes[track and 2 * track - 1 + place % 2]}", q
            for q in pair_sums(entries) if track else ():
                if _outside(q, 0):
                    yield f"pair sum w{track}", q


class Lister:
    """Writes cases for the final cells, given their numbers from left to right."""

    def __init__(self, order: Sequence[int]) -> None:
        self._in_order, self._numbers = itemgetter(*order), list(map(str, range(len(order))))
        self._all = self._cell_list([(0, len(order))])
        self._runs = cache(self._find_runs)
        self._cells = cache(self._cells_with)

    def _find_runs(self, labels: Labels) -> dict[int, list[tuple[int, int]]]:
        row = self._in_order(labels.current())
        starts = [0, *compress(count(1), map(ne, row, row[1:]))]
        runs: dict[int, list[tuple[int, int]]] = defaultdict(list)
        for run in zip(starts, [*starts[1:], len(row)], strict=True):
            runs[row[run[0]]].append(run)
        return runs

    def _cells_with(self, labels: Labels, *chosen: int) -> str:
        return self._cell_list(sorted(chain(*map(self._runs(labels).__getitem__, chosen))))

    def _cell_list(self, runs: list[tuple[int, int]]) -> str:
        name = self._numbers
        return ",".join([f"{name[a]}-{name[b - 1]}" if b - a > 1 else name[a] for a, b in runs])

    def classes(self, parts: list[Texts]) -> dict[str, Any]:
        centre, first, second = parts
        halves = [(part, slice(i, None, 2)) for part in (first, second) for i in (0, 1)]
        cases = [self._cases(part, units) for part, units in [(centre, slice(None)), *halves]]
        return dict(zip(PAPER.classes, cases, strict=True))

    def _cases(self, part: Texts, units: slice) -> list[list[str]]:
        distinct = {texts[units] for texts in part.values.values()}
        if part.labels is None or len(distinct) == 1:
            return [[self._all, *distinct.pop()]]
        labels: dict[tuple[str, ...], list[int]] = defaultdict(list)
        for label in self._runs(part.labels):
            labels[part.values[label][units]].append(label)
        return [[self._cells(part.labels, *chosen), *texts] for texts, chosen in labels.items()]
