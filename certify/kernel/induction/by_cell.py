"""Values that depend on the cell. Work is done once for each case, not once for each cell."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, Generic, TypeVar

from msgspec import Struct

from ..core.budget import spend
from ..core.family import Poly
from . import partitions
from .partitions import Partition, common_refinement

T = TypeVar("T", covariant=True)
V = TypeVar("V")


class ByCell(Struct, Generic[T], frozen=True):
    """`values` has one entry for each label in use. With no partition, the one label is 0."""

    partition: Partition | None
    values: Mapping[int, T]

    def on(self, cell: int) -> T:
        return self.values[self.partition.label_of(cell) if self.partition else 0]

    def first_cell(self, label: int) -> int:
        return self.partition.first_cell(label) if self.partition else 0


Units = Sequence[Poly]
"""One polynomial for each unit of a step. Only a layer has more than one unit."""
Entry = ByCell[Units]
Vector = Sequence[Entry]
"""A class-vector on each cell: one entry for each class."""


def everywhere(value: V) -> ByCell[V]:
    return ByCell(None, {0: value})


def on_each_cell(function: Callable[..., V], *operands: ByCell[Any]) -> ByCell[V]:
    """On each cell, the function of the operands' values there."""
    used = tuple({operand.partition: None for operand in operands if operand.partition})
    if not used:
        return everywhere(function(*[operand.values[0] for operand in operands]))
    common = common_refinement(used)
    spend(len(common.examples) * (len(operands) + 4))
    cells = common.examples.values()
    columns = [_on_cells(operand, cells) for operand in operands]
    return ByCell(common, dict(zip(common.examples, map(function, *columns), strict=True)))


def _on_cells(operand: ByCell[V], cells: Iterable[int]) -> list[V]:
    if operand.partition is None:
        return [operand.values[0] for _ in cells]
    return [operand.values[label] for label in operand.partition.labels_of(cells)]


def look_up(keys: ByCell[Sequence[int]], table: Callable[[int], ByCell[V]]) -> ByCell[list[V]]:
    """On each cell, for each of its keys, the value of `table(key)` on that cell."""
    used = sorted({key for some in keys.values.values() for key in some})
    return on_each_cell(partial(_pick, used), keys, *map(table, used))


def _pick(used: list[int], keys: Sequence[int], *values: V) -> list[V]:
    spend(len(keys))
    value_of = dict(zip(used, values, strict=True))
    return [value_of[key] for key in keys]


def known_sign(known: Mapping[int, int], cells: int, sign: int) -> ByCell[int]:
    """1 on the cells where the sign is known, −1 where only its opposite is, and 0 elsewhere."""
    partition = partitions.from_bits(known.get(sign, 0), known.get(-sign, 0), cells)
    signs = {partitions.FIRST: 1, partitions.SECOND: -1, partitions.NEITHER: 0}
    if len(partition.examples) == 1:
        return everywhere(signs[partition.label_of(0)])
    return ByCell(partition, {label: signs[label] for label in partition.examples})


def distinct(entries: Iterable[ByCell[Sequence[V]]]) -> list[V]:
    """The objects in the values' lists. One that is shared comes once."""
    lists = (items for entry in entries for items in entry.values.values())
    return list({id(item): item for items in lists for item in items}.values())
