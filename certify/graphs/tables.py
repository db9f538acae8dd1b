"""Text as rows of cells, and the edges in such rows. Edge lists and spreadsheets share this."""

import csv
import re
from collections.abc import Container, Iterable, Iterator
from io import StringIO
from itertools import chain
from sys import intern
from typing import NamedTuple
from unicodedata import normalize

from certify.graphs.raw import WEIGHTS_IGNORED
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
    ends: list[str]
    """The names of each edge's ends, one after another."""
    directed: list[bool] | None = None
    """For each edge, what Gephi's column Type says."""
    notes: tuple[str, ...] = ()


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
        return EdgeTable([])
    headings = [heading(cell) for cell in first[1] if first[1][0] not in nodes]
    ends = [_column(headings, names) for names in (_SOURCES, _TARGETS)]
    if ends[0] is not None and ends[1] is not None:
        return _with_header(first, rows, ends[0], ends[1])
    is_weighted = len(headings) == 3 and headings[2] in _WEIGHTS
    if is_weighted and {"", "id", "type", "label"}.isdisjoint(headings):
        return _with_header(first, rows, 0, 1)
    table = _without_header(chain([first], rows), len(first[1]), nodes)
    line, cells = first
    others = table.ends[2:]
    if any(cell in nodes or NUMBER.fullmatch(cell) or cell in others for cell in cells[:2]):
        return table
    if others and all(map(NUMBER.fullmatch, others)):
        return EdgeTable(others, notes=(*table.notes, f"line {line} is read as a header"))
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
    ends: list[str] = []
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
        ends += intern(cells[source]), intern(cells[target])  # It keeps one copy of each name.
        directed.append(kind is not None and cells[kind].lower() == "directed")
    notes = () if _column(headings, _WEIGHTS) is None else (WEIGHTS_IGNORED,)
    return EdgeTable(ends, directed if any(directed) else None, notes)


def _without_header(rows: Iterator[Row], width: int, nodes: Container[str]) -> EdgeTable:
    """Each row is two nodes, and perhaps numbers. It must not be a list of neighbours."""
    ends: list[str] = []
    could_be_neighbours = True
    for row in rows:
        cells = row[1]
        fits = 2 <= len(cells) == width <= _MOST_UNNAMED_COLUMNS and cells[0] and cells[1]
        if not fits or (width > 2 and not all(map(NUMBER.fullmatch, cells[2:]))):
            raise InputError(
                f"{_shown(row)} is no edge: an edge is two nodes, with a weight on every line"
                f" or on none. For other columns, {_NAME_THE_COLUMNS}"
            )
        ends += intern(cells[0]), intern(cells[1])
        if width > 2 and not (cells[2] in nodes or (cells[2] + cells[1]).isdigit()):
            could_be_neighbours = False
    if width == 2:
        return EdgeTable(ends)
    sources = ends[::2]
    if len(sources) == width and all(map(NUMBER.fullmatch, ends)):
        raise InputError(f"this could be a matrix or weighted edges; {_NAME_THE_COLUMNS}")
    if could_be_neighbours and len(set(sources)) == len(sources):
        raise InputError(f"the third column could hold neighbours or weights; {_NAME_THE_COLUMNS}")
    return EdgeTable(ends, notes=(WEIGHTS_IGNORED,))
