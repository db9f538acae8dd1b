"""Partitions of the cells, held as strings so that C does the work for each cell.

A cell's label is the code of its character. The tests compare each function with plain lists.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import count

from msgspec import Struct

from ..core.budget import spend


class Partition(Struct, frozen=True, eq=False):
    characters: str
    examples: dict[int, int]
    """One cell for each label in use."""
    refinements: dict[tuple["Partition", ...], "Partition"] = {}
    """What `common_refinement` has given for this one and others. msgspec copies the default."""

    def label_of(self, cell: int) -> int:
        return ord(self.characters[cell])

    def labels_of(self, cells: Iterable[int]) -> Iterable[int]:
        return map(ord, map(self.characters.__getitem__, cells))

    def first_cell(self, label: int) -> int:
        return self.characters.index(chr(label))


def from_runs(runs: Iterable[tuple[int, int, int]]) -> Partition:
    """From consecutive runs of cells: each is its first cell, the one after it, and its label."""
    characters, examples = [], {}
    for start, end, label in runs:
        characters.append(chr(label) * (end - start))
        examples[label] = start
    return Partition("".join(characters), examples)


NEITHER, FIRST, SECOND = map(ord, "012")


def from_bits(first: int, second: int, cells: int) -> Partition:
    """Labels the cells of one set of bits FIRST, the rest of another SECOND, and others NEITHER."""
    labels = bytearray([NEITHER]) * cells
    for label, members in ((SECOND, second), (FIRST, first)):
        digit_of_cell = f"{members:b}"[::-1]
        for run in re.finditer("1+", digit_of_cell):
            labels[run.start() : run.end()] = bytes([label]) * len(run[0])
        spend(digit_of_cell.count("10"))
    characters = labels.decode()
    found = {label: characters.find(chr(label)) for label in (NEITHER, FIRST, SECOND)}
    return Partition(characters, {label: cell for label, cell in found.items() if cell >= 0})


def common_refinement(partitions: tuple[Partition, ...]) -> Partition:
    """The coarsest partition on whose parts each of these has one label."""
    if len(partitions) == 1:
        return partitions[0]
    known = partitions[0].refinements
    if partitions not in known:
        known[partitions] = _refine(partitions)
    return known[partitions]


def _refine(partitions: tuple[Partition, ...]) -> Partition:
    columns = [partition.characters for partition in partitions]
    spend(len(columns) * len(columns[0]) // 4)
    finest = max(partitions, key=lambda partition: len(partition.examples))
    if all(_determines(finest, column) for column in columns):
        return finest
    fresh = defaultdict[tuple[str, ...], str](map(chr, count()).__next__)
    characters = "".join(map(fresh.__getitem__, zip(*columns, strict=True)))
    return Partition(characters, dict(zip(map(ord, characters), count())))


def _determines(partition: Partition, column: str) -> bool:
    table = {label: column[cell] for label, cell in partition.examples.items()}
    return partition.characters.translate(table) == column
