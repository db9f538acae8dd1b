"""A locality certificate as it is written (docs/format.md), and the vectors that it states."""

import re
from functools import cache, lru_cache, partial
from typing import Any, Literal

from msgspec import UNSET, UnsetType, field

from ..core.budget import spend
from ..core.errors import Malformed, Rejected, at, require_equal
from ..core.family import PAPER
from ..core.reader import Record
from ..induction import partitions
from ..induction.by_cell import ByCell, Entry, Units, Vector, on_each_cell
from ..induction.partitions import Partition
from ..induction.polynomials import polynomial, term

_NATURAL = "(?:0|[1-9][0-9]{0,8})"
_CELL_LIST = re.compile(f"{_NATURAL}(?:-{_NATURAL})?(?:,{_NATURAL}(?:-{_NATURAL})?)*+")


class Cell(Record, frozen=True):
    signs: list[int]
    point: tuple[str, str, str] | None


class Split(Record, frozen=True, tag_field="rule", tag="split"):
    variable: Literal["u1", "u2", "alpha"]
    at: str


class Product(Record, frozen=True, tag_field="rule", tag="product"):
    factors: list[tuple[int | None, ...]]
    identity: tuple[str, str] | None = None


class Sum(Record, frozen=True, tag_field="rule", tag="sum"):
    terms: list[tuple[int, str]]


class Lemma(Record, frozen=True):
    signs: list[int]
    evidence: list[Split | Product | Sum]


Cases = list[list[str]]
"""Each case is a cell list, and then a polynomial for each unit."""


class StepClaim(Record, frozen=True):
    """In version 2 it may have none of the five classes: its vector is then left to be derived."""

    step: int
    adds: list[int]
    local: bool
    o: Cases | UnsetType = field(default=UNSET, name="O")
    plus1: Cases | UnsetType = field(default=UNSET, name="W1+")
    minus1: Cases | UnsetType = field(default=UNSET, name="W1-")
    plus2: Cases | UnsetType = field(default=UNSET, name="W2+")
    minus2: Cases | UnsetType = field(default=UNSET, name="W2-")

    def __post_init__(self) -> None:
        if len(self.classes) not in (0, 5):
            raise ValueError("a step has all five classes or none")

    @property
    def classes(self) -> list[Cases]:
        each = (self.o, self.plus1, self.minus1, self.plus2, self.minus2)
        return [cases for cases in each if cases is not UNSET]

    @property
    def is_stated(self) -> bool:
        return self.o is not UNSET


class LocalityRecord(Record, frozen=True):
    expression: Any
    literal: bool
    polynomials: list[str]
    auxiliary: list[str]
    cells: list[Cell]
    lemmas: list[Lemma]
    steps: list[StepClaim]


class StatedVectors:
    """A text that occurs again is read only once."""

    def __init__(self, cells: int) -> None:
        self.polynomial = cache(partial(polynomial, term=lru_cache(2**16)(term)))
        self.partition = cache(partial(read_partition, cells=cells))

    def equal_to(self, derived: Vector, claim: StepClaim) -> Vector:
        """The stated vector, once it is seen to equal the derived one. It has fewer cases."""
        vector = []
        for name, cases, entry in zip(PAPER.classes, claim.classes, derived, strict=True):
            with at(**{"class": name}):
                vector.append(self._entry(cases))
                _require_same_entry(entry, vector[-1])
        return vector

    def _entry(self, cases: Cases) -> Entry:
        if not all(cases):
            raise Rejected("cases", "a case is empty")
        values = {label: list(map(self.polynomial, case[1:])) for label, case in enumerate(cases)}
        return ByCell(self.partition(tuple(case[0] for case in cases)), values)


def _require_same_entry(derived: Entry, stated: Entry) -> None:
    pairs = on_each_cell(_pair, derived, stated)
    for label, (expected, found) in pairs.values.items():
        if expected != found:
            with at(cell=pairs.first_cell(label)):
                require_equal("cases", "the number of units", len(expected), len(found))
                for unit, (p, q) in enumerate(zip(expected, found, strict=True)):
                    with at(unit=unit):
                        require_equal("vector", "the vector", p, q)


def _pair(first: Units, second: Units) -> tuple[Units, Units]:
    return first, second


def read_partition(lists: tuple[str, ...], cells: int) -> Partition | None:
    """The partition that gives label i to cell list i. They must name each cell exactly once."""
    spend(cells // 4)
    runs = []
    for label, text in enumerate(lists):
        if not _CELL_LIST.fullmatch(text):
            raise Malformed("cell-list", "not a list of cells", found=ascii(text))
        for run in text.split(","):
            first, dash, last = run.partition("-")
            start, end = int(first), int(last or first) + 1
            if dash and start + 1 >= end:
                raise Malformed("cell-list", "a range must increase", found=run)
            runs.append((start, end, label))
    runs.sort()
    reached = 0
    for start, end, _ in runs:
        if start != reached or end > cells:
            cell = min(start, reached) if start != reached else cells
            raise Rejected("cases", "a cell is missing, named twice or unknown", cell=cell)
        reached = end
    if reached != cells:
        raise Rejected("cases", "a cell has no vector", cell=reached)
    return partitions.from_runs(runs) if len(lists) > 1 else None
