"""The edges in the rows of an edge list or a spreadsheet."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import chain, count, permutations

import numpy as np
from msgspec.structs import replace

from certify.graphs.raw import WEIGHTS_IGNORED, RawGraph, Reading, with_arcs
from certify.graphs.simple import Integers, numbered
from certify.graphs.tables import (
    NUMBER,
    ROW_NUMBERS,
    Row,
    are_alike,
    column_of,
    heading,
    is_header,
    is_numbered_header,
    loosely,
    names_an_id,
    shown,
    whole_number,
)
from certify.support.errors import InputError

_PAIRS = (
    *((f"source{word}", f"target{word}") for word in ("", "id", "node")),
    *((f"from{word}", f"to{word}") for word in ("", "id", "node", "nodeid")),
    *((f"{word}1", f"{word}2") for word in ("node", "id", "user", "vertex", "protein", "gene")),
    ("src", "dst"),
)
_BESIDE_ENDS = ("weight", "value", "count", "rating")
_MOST_UNNAMED_COLUMNS = 4
"""Two ends, a weight and a time."""
_SAY_HEADER = "say whether it is a header, with --header yes or no (in Python, header=)"
_SAY_ENDS = "name the columns of the ends, as in --ends 1,2 (in Python, ends=)"


def edge_table(
    rows: Iterator[Row], reading: Reading, nodes: Container[str] = (), is_csv: bool = False
) -> RawGraph:
    """`nodes` are known to be names."""
    first, rows = _below_titles(rows, reading)
    if first is None:
        return _joined([], np.zeros((2, 0), np.int64))
    cells = first[1]
    if reading.header and not reading.ends and (len(cells) == 1 or _are_numbers(cells)):
        return edge_table(rows, reading._replace(header=False), nodes)  # It names no column.
    header = reading.header
    if header is None and not _are_numbers(reading.ends or ()):
        header = True
    if header is None and all(cell in nodes for cell in cells[:2]):
        header = False
    known = header is not False and _are_edge_headings(cells)
    edges = _Edges(first, reading, headed=bool(header or known), nodes=nodes)
    edges.read(rows)
    if header is None:
        if edges.could_be_counted_by_first_row():
            raise InputError(f"{shown(first)} could count the nodes and edges; {_SAY_HEADER}")
        own, others = [cells[end] for end in edges.ends], edges.numbers
        is_weighted = len(cells) > 2 and _are_numbers(cells[2:]) and not _are_numbers(own)
        header = is_header(
            first,
            known=known or (is_csv and bool(others) and is_numbered_header(cells)),
            recurs=any(name in others for name in own),
            alike=is_weighted or (are_alike(own, others) and (bool(others) or not known)),
            remedy=_SAY_HEADER,
        )
    return _one_name_each(edges.under_header() if header else edges.with_first_row())


def _are_numbers(cells: Iterable[str]) -> bool:
    return all(map(NUMBER.fullmatch, cells))


def _below_titles(rows: Iterator[Row], reading: Reading) -> tuple[Row | None, Iterator[Row]]:
    """The first row, and the others. Rows of one cell are titles only above a plain header."""
    top = []
    for row in rows:
        if _are_edge_headings(row[1]) or set(reading.ends or ["0"]) <= _words(row[1]):
            return row, rows
        top.append(row)
        if len(row[1]) > 1:
            break
    return (top[0] if top else None), chain(top[1:], rows)


def _words(cells: Iterable[str]) -> set[str]:
    return {cell for cell in cells if not NUMBER.fullmatch(cell)}


def _are_edge_headings(cells: Sequence[str]) -> bool:
    if len(cells) > 2 and cells[0] == "":  # The rows are numbered.
        if is_numbered_header(cells[1:]):
            return True
        cells = cells[1:]
    if len(cells) > 2 and heading(cells[2]) in _BESIDE_ENDS:
        return True
    of_ends = [names_an_id(cell) or heading(cell) in chain(*_PAIRS) for cell in cells[:2]]
    return of_ends == [True, True] or bool(_pairs_in(cells))


def _pairs_in(cells: Sequence[str]) -> list[tuple[str, str]]:
    headings = set(map(heading, cells))
    return [pair for pair in _PAIRS if headings.issuperset(pair)]


def _ends_under(header: Row) -> Sequence[int]:
    """The one pair of known headings, or else the only two columns that could be meant."""
    cells, headings = header[1], list(map(heading, header[1]))
    pairs = _pairs_in(cells)
    if len(pairs) == 1:
        return [column_of(name, cells, len(cells)) for name in pairs[0]]
    others = (*ROW_NUMBERS, *_BESIDE_ENDS, "type", "id", "label") if len(cells) > 2 else ()
    places = [place for place, name in enumerate(headings) if name not in others]
    if len(places) != 2:
        raise InputError(f"{shown(header)} does not say which columns are the ends; {_SAY_ENDS}")
    return places


class _Edges:
    """The rows below the first, which may yet prove a header or an edge."""

    def __init__(self, first: Row, reading: Reading, headed: bool, nodes: Container[str]) -> None:
        self.first, self.nodes, self.is_told = first, nodes, bool(reading.ends)
        cells = first[1]
        self.header = cells if headed else []
        self.ends: Sequence[int] = (0, 1)
        if reading.ends:
            self.ends = [column_of(end, self.header, len(cells)) for end in reading.ends]
            if self.ends[0] == self.ends[1]:
                raise InputError("--ends names one column twice")
        elif headed:
            self.ends = _ends_under(first)
        else:
            self._require_plain(first)
        self.numbers: defaultdict[str, int] = defaultdict(count().__next__)
        self.listed: list[int] = []
        self.directed: list[bool] = []
        """For each edge, what Gephi's column Type says."""
        self.copies_of_first = 1
        """Files that were joined repeat their header."""
        self.could_be_neighbours = True

    def read(self, rows: Iterable[Row]) -> None:
        first, numbers, (source, target) = self.first[1], self.numbers, self.ends
        headings = list(map(heading, self.header))
        kind = headings.index("type") if "type" in headings else None
        for row in rows:
            cells = row[1]
            if cells == first:
                self.copies_of_first += 1
                continue
            if headings or self.is_told:
                if len(cells) > len(headings) > 0:
                    raise InputError(f"{shown(row)} has more cells than the header")
                cells += [""] * (len(first) - len(cells))
                if not (cells[source] and cells[target]):
                    raise InputError(f"{shown(row)} lacks a source or a target")
            elif not (len(cells) == len(first) == 2 and cells[0]):
                self._require_plain(row)
                if not (cells[2] in self.nodes or (cells[2] + cells[1]).isdigit()):
                    self.could_be_neighbours = False
            self.listed += numbers[cells[source]], numbers[cells[target]]
            if kind is not None:
                self.directed.append(cells[kind].lower() == "directed")

    def _require_plain(self, row: Row) -> None:
        """Without a header, a row is two nodes and perhaps numbers."""
        cells = row[1]
        if len(cells) == 1 and " " in cells[0]:
            raise InputError(f"{shown(row)} is one cell: commas, semicolons or tabs part the cells")
        fits = 2 <= len(cells) == len(self.first[1]) <= _MOST_UNNAMED_COLUMNS
        if not (fits and all(cells[:2]) and _are_numbers(cells[2:])):
            raise InputError(
                f"{shown(row)} is no edge: an edge is two nodes, with a weight on every line or on"
                " none, and a name with spaces is quoted. If the first row is a header, say"
                f" --header yes (in Python, header=True); for other columns, {_SAY_ENDS}"
            )

    def could_be_counted_by_first_row(self) -> bool:
        """Many collections start a file with its numbers of nodes and edges, in either order."""
        cells, rows = self.first[1], len(self.listed) // 2
        if (
            not rows
            or len(cells) > 3
            or not all(re.fullmatch("[0-9]{1,12}", cell) for cell in cells)
        ):
            return False
        counts, names = list(map(int, cells)), self.numbers
        if [counts[0], counts[-1]] == [len(names), rows] and names.keys().isdisjoint(cells):
            return True
        return any(
            rows in (edges, 2 * edges)
            and len(names) <= nodes
            and all(name.isdecimal() and Decimal(name) <= nodes for name in names)
            for nodes, edges in permutations(counts, 2)
        )

    def under_header(self) -> RawGraph:
        pairs = np.array(self.listed, np.int64).reshape(-1, 2).T
        is_weighted = not set(map(heading, self.header)).isdisjoint(_BESIDE_ENDS)
        notes = (WEIGHTS_IGNORED,) * is_weighted
        table = RawGraph(list(self.numbers), pairs, "either", lists_nodes=False, notes=notes)
        return with_arcs(table, self.directed)

    def with_first_row(self) -> RawGraph:
        cells = self.first[1]
        own = [cells[end] for end in self.ends]
        if not (self.is_told and all(own)):
            self._require_plain(self.first)
        table = _joined(
            [*own, *self.numbers],
            np.array([-2, -1] * self.copies_of_first + self.listed, np.int64).reshape(-1, 2).T + 2,
        )
        for name in table.names:
            if name[0] in "([{" and not name.endswith((")", "]", "}")):
                raise InputError(f"{name!r:.60} opens a bracket; write one edge on each line")
        if len(cells) == 2 or self.is_told:
            return table
        sources = table.pairs[0].tolist()
        if len(sources) == len(cells) and _are_numbers(table.names):
            raise InputError(f"this could be a matrix or weighted edges; for edges, {_SAY_ENDS}")
        could_be_neighbour = cells[2] in self.nodes or (cells[2] + cells[1]).isdigit()
        if could_be_neighbour and self.could_be_neighbours and len(set(sources)) == len(sources):
            raise InputError(
                f"the third column could hold neighbours or weights; for weights, {_SAY_ENDS}"
            )
        return replace(table, notes=(WEIGHTS_IGNORED,))


def _joined(names: Sequence[str], pairs: Integers) -> RawGraph:
    """The table in which equal names are one node."""
    return RawGraph(list(dict.fromkeys(names)), numbered(names)[pairs], "either", lists_nodes=False)


def _one_name_each(table: RawGraph) -> RawGraph:
    """Where all names are whole numbers, their spelling means nothing. Elsewhere it may."""
    if all(map(str.isdigit, table.names)):
        return table
    plain = list(map(whole_number, table.names))
    words = [name for name in plain if not name.removeprefix("-").isdigit()]
    if not words:
        return replace(_joined(plain, table.pairs), listing=table.listing, notes=table.notes)
    if len(words) == 1 < len(plain) and heading(words[0]) in ("", "na", "nan", "none", "null"):
        raise InputError(f"{words[0]!r:.60} could be a node or stand for none; drop or rename it")
    names = set(table.names)
    for name, number in zip(table.names, plain, strict=True):
        for other in (number, name.rstrip(":")):
            if other != name and other in names:
                raise InputError(f"{other!r:.60} and {name!r:.60} could be one node or two")
    spellings: dict[str, str] = {}
    for name in table.names:
        if (other := spellings.setdefault(loosely(name), name)) != name:
            note = f"names count as they are spelt, so {other!r:.60} and {name!r:.60} are two nodes"
            return replace(table, notes=(*table.notes, note))
    return table
