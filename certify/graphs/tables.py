"""Text as rows of cells, and the edges in such rows. Edge lists and spreadsheets share this."""

import csv
import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from io import StringIO
from itertools import chain, count
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from certify.graphs.raw import WEIGHTS_IGNORED
from certify.graphs.simple import Integers
from certify.support.errors import InputError

Row = tuple[int, list[str]]
"""A line's number, and its cells."""

NUMBER = re.compile(r"[-+]?(?:[0-9]+[.,]?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]{1,9})?")

_SOURCES = ("source", "from", "src", "fromnodeid", "sourceid", "node1", "id1")
_TARGETS = ("target", "to", "dst", "tonodeid", "targetid", "node2", "id2")
_WEIGHTS = ("weight", "value", "count", "rating")
_NAME_THE_COLUMNS = "start the file with a header that has the columns Source and Target"
_MOST_UNNAMED_COLUMNS = 4
"""Two ends, a weight and a time."""


class EdgeTable(NamedTuple):
    names: list[str]
    pairs: Integers
    """A column for each edge, with the places of its ends in `names`."""
    directed: list[bool] | None = None
    """For each edge, what Gephi's column Type says."""
    notes: tuple[str, ...] = ()


class _Edges:
    """Numbers the nodes as they come."""

    def __init__(self) -> None:
        self.numbers: defaultdict[str, int] = defaultdict(count().__next__)
        self.ends: list[int] = []

    def table(self, directed: list[bool] | None = None, notes: tuple[str, ...] = ()) -> EdgeTable:
        pairs = np.array(self.ends, np.int64).reshape(-1, 2).T
        return EdgeTable(list(self.numbers), pairs, directed, notes)


def heading(cell: str) -> str:
    """A column's name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", cell.lower())


def delimited_rows(text: str, delimiters: str = "\t;,") -> Iterator[Row]:
    """The rows that are not empty. The delimiter is the one that splits most of the first lines."""
    # Quoted names may hold any of them.
    sample = re.sub(r'"[^"]*"', "x", text[:10_000]).splitlines()[:50]
    delimiter = max(delimiters, key=lambda mark: sum(mark in line.strip() for line in sample))
    lines = StringIO(normalize("NFC", text), newline=None)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield reader.line_num, cells
    except csv.Error as error:
        raise InputError(f"line {reader.line_num}: not CSV: {error}") from None


def edge_table(rows: Iterator[Row], nodes: Container[str], may_have_header: bool) -> EdgeTable:
    """`nodes` are known to be names. With `may_have_header`, a first row of words is in doubt."""
    first = next(rows, None)
    if first is None:
        return _Edges().table()
    headings = [heading(cell) for cell in first[1] if first[1][0] not in nodes]
    ends = [_column(headings, names) for names in (_SOURCES, _TARGETS)]
    if ends[0] is not None and ends[1] is not None:
        return _with_header(first, rows, ends[0], ends[1])
    is_weighted = len(headings) == 3 and headings[2] in _WEIGHTS
    if is_weighted and {"", "id", "type", "label"}.isdisjoint(headings):
        return _with_header(first, rows, 0, 1)
    table = _without_header(chain([first], rows), len(first[1]), nodes)
    line, cells = first
    recurs = np.count_nonzero(table.pairs < 2) > 2 or cells[0] == cells[1]
    if recurs or any(cell in nodes or NUMBER.fullmatch(cell) for cell in cells[:2]):
        return table
    others = table.names[2:]
    if others and all(map(NUMBER.fullmatch, others)):
        notes = (*table.notes, f"line {line} is read as a header")
        return EdgeTable(others, table.pairs[:, 1:] - 2, notes=notes)
    if may_have_header:
        raise InputError(f"{_shown(first)} could be a header or an edge; {_NAME_THE_COLUMNS}")
    return table


def _column(headings: list[str], names: Iterable[str]) -> int | None:
    return next((headings.index(name) for name in names if name in headings), None)


def _shown(row: Row) -> str:
    return f"line {row[0]}: {' '.join(row[1]).strip()!r:.60}"


def _with_header(header: Row, rows: Iterator[Row], source: int, target: int) -> EdgeTable:
    headings = list(map(heading, header[1]))
    for column in (source, target):
        if headings.count(headings[column]) > 1:
            raise InputError(f"line {header[0]}: two columns are called {header[1][column]!r:.60}")
    kind = _column(headings, ["type"])
    edges = _Edges()
    directed = []
    for row in rows:
        cells = row[1]
        if cells == header[1]:  # Two files were joined.
            continue
        if len(cells) > len(headings):
            raise InputError(f"{_shown(row)} has more cells than the header")
        cells += [""] * (len(headings) - len(cells))
        if not (cells[source] and cells[target]):
            raise InputError(f"{_shown(row)} lacks a source or a target")
        edges.ends += edges.numbers[cells[source]], edges.numbers[cells[target]]
        directed.append(kind is not None and cells[kind].lower() == "directed")
    notes = () if _column(headings, _WEIGHTS) is None else (WEIGHTS_IGNORED,)
    return edges.table(directed if any(directed) else None, notes)


def _without_header(rows: Iterator[Row], width: int, nodes: Container[str]) -> EdgeTable:
    """Each row is two nodes, and perhaps numbers. It must not be a list of neighbours."""
    edges = _Edges()
    numbers, could_be_neighbours = edges.numbers, True
    for row in rows:
        cells = row[1]
        if not (len(cells) == width == 2 and cells[0]) and not _is_weighted_edge(cells, width):
            raise InputError(
                f"{_shown(row)} is no edge: an edge is two nodes, with a weight on every line"
                f" or on none. For other columns, {_NAME_THE_COLUMNS}"
            )
        edges.ends += numbers[cells[0]], numbers[cells[1]]
        if width > 2 and not (cells[2] in nodes or (cells[2] + cells[1]).isdigit()):
            could_be_neighbours = False
    if width == 2:
        return edges.table()
    table = edges.table(notes=(WEIGHTS_IGNORED,))
    sources = table.pairs[0].tolist()
    if len(sources) == width and all(map(NUMBER.fullmatch, table.names)):
        raise InputError(f"this could be a matrix or weighted edges; {_NAME_THE_COLUMNS}")
    if could_be_neighbours and len(set(sources)) == len(sources):
        raise InputError(f"the third column could hold neighbours or weights; {_NAME_THE_COLUMNS}")
    return table


def _is_weighted_edge(cells: list[str], width: int) -> bool:
    fits = 2 < len(cells) == width <= _MOST_UNNAMED_COLUMNS
    return fits and all(cells[:2]) and all(map(NUMBER.fullmatch, cells[2:]))
