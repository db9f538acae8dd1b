"""Values that depend on the cell. Work is done once for each case, not once for each cell."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import count
from typing import Any, Generic, TypeVar

from msgspec import Struct

from .budget import spend
from .errors import Malformed, Rejected

T = TypeVar("T", covariant=True)
V = TypeVar("V")

_NATURAL = "(?:0|[1-9][0-9]{0,8})"
_CELL_LIST = re.compile(f"{_NATURAL}(?:-{_NATURAL})?(?:,{_NATURAL}(?:-{_NATURAL})?)*+")


class Partition(Struct, frozen=True, eq=False):
    """A label for each cell, as the code of a character, and one cell for each label."""

    labels: str
    cells: dict[int, int]
    refinements: dict[tuple["Partition", ...], "Partition"] = {}
    """What `_refinement` has given for this partition and others. msgspec copies the default."""


class Piecewise(Struct, Generic[T], frozen=True):
    """`values` has one entry for each label in use. With no partition, the one label is 0."""

    partition: Partition | None
    values: Mapping[int, T]

    def on(self, cell: int) -> T:
        return self.values[ord(self.partition.labels[cell]) if self.partition else 0]

    def first_cell(self, label: int) -> int:
        return self.partition.labels.index(chr(label)) if self.partition else 0


def everywhere(value: V) -> Piecewise[V]:
    return Piecewise(None, {0: value})


def distinct(entries: Iterable[Piecewise[Sequence[V]]]) -> list[V]:
    """The objects in the values' lists. One that is shared comes once."""
    lists = (items for entry in entries for items in entry.values.values())
    return list({id(x): x for items in lists for x in items}.values())


def _refinement(partitions: tuple[Partition, ...]) -> Partition:
    """The coarsest partition on whose parts each of these has one label."""
    columns = [p.labels for p in partitions]
    spend(len(columns) * len(columns[0]) // 4)
    finest = max(partitions, key=lambda p: len(p.cells))
    if all(
        finest.labels.translate({label: column[i] for label, i in finest.cells.items()}) == column
        for column in columns
    ):
        return finest
    fresh = defaultdict[tuple[str, ...], str](map(chr, count()).__next__)
    labels = "".join(map(fresh.__getitem__, zip(*columns, strict=True)))
    return Partition(labels, dict(zip(map(ord, labels), count())))


def combine(rule: Callable[..., T], *operands: Piecewise[Any]) -> Piecewise[T]:
    """On each cell, the rule applied to the operands' values there."""
    partitions = tuple({x.partition: None for x in operands if x.partition})
    if not partitions:
        return everywhere(rule(*[x.values[0] for x in operands]))
    common = partitions[0]
    if len(partitions) > 1:
        if partitions not in common.refinements:
            common.refinements[partitions] = _refinement(partitions)
        common = common.refinements[partitions]
    spend(len(common.cells) * (len(operands) + 4))
    columns = [list(map(x.on, common.cells.values())) for x in operands]
    return Piecewise(common, dict(zip(common.cells, map(rule, *columns), strict=True)))


def from_bits(positive: int, negative: int, cells: int) -> Piecewise[int]:
    """1 on the cells of the first set of bits, −1 on the rest of the second, 0 elsewhere."""
    # Read in base 16, each binary digit gets a place of its own.
    digits = int(f"{positive:b}", 16) + 2 * int(f"{negative & ~positive:b}", 16)
    labels = f"{digits:0{cells}x}"[::-1]
    first = {ord(digit): labels.index(digit) for digit in "012" if digit in labels}
    signs = {ord("0"): 0, ord("1"): 1, ord("2"): -1}
    return Piecewise(Partition(labels, first), {label: signs[label] for label in first})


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
    labels = "".join([chr(label) * (end - start) for start, end, label in runs])
    return Partition(labels, {label: start for start, _, label in runs}) if len(lists) > 1 else None
