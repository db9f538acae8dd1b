"""Values that depend on the cell. Work is done once for each case, not once for each cell."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from itertools import count
from typing import Any, Generic, TypeVar

from msgspec import Struct

from .errors import Malformed, Rejected

T = TypeVar("T", covariant=True)
V = TypeVar("V")

_NATURAL = "(?:0|[1-9][0-9]{0,8})"
_CELL_LIST = re.compile(f"{_NATURAL}(?:-{_NATURAL})?(?:,{_NATURAL}(?:-{_NATURAL})?)*+")


class Partition(Struct, frozen=True, eq=False):
    """A label for each cell. `size` counts the distinct labels."""

    labels: Sequence[int]
    size: int


class Piecewise(Struct, Generic[T], frozen=True):
    """`values` has one entry for each label in use. With no partition, the one label is 0."""

    partition: Partition | None
    values: Mapping[int, T]

    def on(self, cell: int) -> T:
        return self.values[self.partition.labels[cell] if self.partition else 0]

    def first_cell(self, label: int) -> int:
        return self.partition.labels.index(label) if self.partition else 0


def everywhere(value: V) -> Piecewise[V]:
    return Piecewise(None, {0: value})


@lru_cache(maxsize=64)
def _refinement(partitions: tuple[Partition, ...]) -> tuple[Partition, dict[int, int]]:
    """The common refinement, and one cell for each of its labels."""
    first: dict[tuple[int, ...], int] = {}
    labels = list(map(first.setdefault, zip(*(p.labels for p in partitions), strict=True), count()))
    # A partition that its refinement does not outnumber is that refinement.
    finest = next((p for p in partitions if p.size == len(first)), Partition(labels, len(first)))
    return finest, {finest.labels[cell]: cell for cell in first.values()}


def combine(rule: Callable[..., T], *operands: Piecewise[Any]) -> Piecewise[T]:
    """On each cell, the rule applied to the operands' values there."""
    partitions = tuple(dict.fromkeys(x.partition for x in operands if x.partition))
    if not partitions:
        return everywhere(rule(*[x.values[0] for x in operands]))
    partition, cells = _refinement(partitions)
    columns = [list(map(x.on, cells.values())) for x in operands]
    return Piecewise(partition, dict(zip(cells, map(rule, *columns), strict=True)))


def from_bits(positive: int, negative: int, cells: int) -> Piecewise[int]:
    """1 on the cells of the first set of bits, −1 on the rest of the second, 0 elsewhere."""
    # Read in base 16, each binary digit gets a place of its own.
    digits = int(f"{positive:b}", 16) + 2 * int(f"{negative & ~positive:b}", 16)
    labels = f"{digits:0{cells}x}".encode()[::-1]
    values = {
        digit: sign for digit, sign in zip(b"012", (0, 1, -1), strict=True) if digit in labels
    }
    return Piecewise(Partition(labels, len(values)), values)


@lru_cache(maxsize=64)
def read_partition(lists: tuple[str, ...], cells: int) -> Partition | None:
    """The partition that gives label i to cell list i. They must name each cell exactly once."""
    runs = []
    for label, text in enumerate(lists):
        if not _CELL_LIST.fullmatch(text):
            raise Malformed("cell-list", "not a list of cells", found=ascii(text))
        for run in text.split(","):
            first, dash, last = run.partition("-")
            if dash and int(first) >= int(last):
                raise Malformed("cell-list", "a range must increase", found=run)
            runs.append((int(first), int(last or first) + 1, label))
    labels: list[int] = []
    for start, end, label in sorted(runs):
        if start != len(labels) or end > cells:
            cell = min(start, len(labels)) if start != len(labels) else cells
            raise Rejected("cases", "a cell is missing, named twice or unknown", cell=cell)
        labels += [label] * (end - start)
    if len(labels) != cells:
        raise Rejected("cases", "a cell has no vector", cell=len(labels))
    return Partition(labels, len(lists)) if len(lists) > 1 else None
