"""Label files: tables with a row for each node, whose columns become attributes of a graph."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import dropwhile

from msgspec.structs import replace

from certify.graphs.features import Origin
from certify.graphs.raw import Column, RawGraph, content, is_mask
from certify.graphs.tables import (
    NUMBER,
    ROW_NUMBERS,
    Row,
    are_alike,
    column_of,
    delimited_rows,
    heading,
    is_header,
    is_numbered_header,
    names_an_id,
    tidy,
    whole_number,
)
from certify.support.errors import InputError, about
from certify.support.files import decode

_NODE_HEADINGS = ("id", "node", "nodeid", "name", "vertex")
_WORDS_AMONG_NUMBERS = ("true", "false", "", "na", "nan", "none", "null", "unknown")
_SAY_HEADER = (
    "name the column by its heading, as in @FILE:smoker, or without a header give the numbers of"
    " the nodes' column and of that one, as in @FILE:1,2"
)


def with_label_files(graph: RawGraph, origins: Iterable[Origin]) -> RawGraph:
    """The graph with the attribute of each origin that names a file, and with that file's masks."""
    for role, attribute, _, path, column in origins:
        if path is not None:
            with about(path):
                graph = _with_column(graph, path, column, role, attribute)
    return graph


def _with_column(
    graph: RawGraph, path: str, wanted: str | None, role: str, attribute: str
) -> RawGraph:
    """`wanted` is COLUMN or NODES,COLUMN. By default it is the only one, or is called `role`."""
    text = decode(content(path), path)
    rows = list(dropwhile(_is_comment, delimited_rows(text, or_spaces=True)))
    if all(len(cells) == 1 for _, cells in rows):
        column = _in_order([cells[0] for _, cells in rows], graph)
        return replace(graph, attributes={**graph.attributes, attribute: column})
    nodes = _Nodes(graph)
    rows = list(dropwhile(lambda row: len(row[1]) == 1 and nodes.find(row[1][0]) is None, rows))
    first = rows[0][1]
    chosen = [] if wanted is None else [wanted] if wanted in first else wanted.split(",", 1)
    chosen = [name.strip() for name in chosen]
    header = first if _has_header(rows, nodes, chosen, role, "," in text) else []
    rows = [row for row in rows if row[1] != header]
    width = len(header) or max(len(cells) for _, cells in rows)
    for line, cells in rows:
        if len(cells) > width:
            raise InputError(f"line {line} has more cells than the header")
        cells += [""] * (width - len(cells))
    places = [column_of(name, header, width) for name in chosen]
    if not places and role.lower() in map(heading, header):
        places = [column_of(role, header, width)]
    key = places[0] if len(places) == 2 else _node_column(rows, header, width, places, nodes)
    columns = {name: place for place, name in enumerate(header) if is_mask(name)}
    columns[attribute] = places[-1] if places else _only_other(header, width, key)
    return _attached(graph, nodes, rows, key, columns)


class _Nodes:
    """Finds a node by its name in a file, which may spell an accent or a number in another way."""

    def __init__(self, graph: RawGraph) -> None:
        self.size, self.are_all = len(graph.names), graph.lists_nodes
        exact = {str(name): number for number, name in enumerate(graph.names)}
        odd = ((name, at) for name, at in exact.items() if not name.isdigit())
        loose = {whole_number(" ".join(tidy(name).split())): at for name, at in odd}
        self.numbers = loose | exact

    def find(self, name: str) -> int | None:
        return self.numbers.get(name if name in self.numbers else whole_number(name))

    def could_be(self, names: Sequence[str]) -> bool:
        """Whether a column names no node twice, and holds all the nodes or nothing else."""
        found = [number for number in map(self.find, names) if number is not None]
        return len(set(found)) == len(found) and len(found) in (self.size, len(names))


def _is_comment(row: Row) -> bool:
    mark, _, rest = row[1][0].partition(" ")
    return (mark in ("#", "%") and heading(rest) not in _NODE_HEADINGS) or mark.startswith("sep=")


def _in_order(values: list[str], graph: RawGraph) -> Column:
    if not graph.lists_nodes:
        raise InputError(
            "a list of edges gives its nodes no order: write `NODE LABEL` on each line"
        )
    if len(values) == len(graph.names) + 1 and _is_word_above_numbers(values[0], values[1:]):
        del values[0]
    if len(values) != len(graph.names):
        raise InputError(f"it has {len(values):,} labels, for {len(graph.names):,} nodes")
    return values


def _is_word_above_numbers(cell: str, below: Sequence[str]) -> bool:
    def is_value(text: str) -> bool:
        return bool(NUMBER.fullmatch(text)) or heading(text) in _WORDS_AMONG_NUMBERS

    return not is_value(cell) and all(map(is_value, below))


def _has_header(
    rows: list[Row], nodes: _Nodes, chosen: Sequence[str], role: str, is_csv: bool
) -> bool:
    if not all(map(NUMBER.fullmatch, chosen)):
        return True
    first, below = rows[0][1], [cells for _, cells in rows if cells != rows[0][1]]
    recurs = nodes.find(first[0]) is not None
    headings = set(map(heading, first))
    known = names_an_id(first[0]) or heading(first[0]) in (*ROW_NUMBERS, *_NODE_HEADINGS)
    if not recurs:
        # Such a row could be data only for an isolated node, with a value like no other.
        known |= not headings.isdisjoint((*_NODE_HEADINGS, role.lower()))
        known |= _is_word_above_numbers(first[-1], [cells[-1] for cells in below])
    values = {cells[-1] for cells in below}
    alike = not known and (first[-1] in values or bool(NUMBER.fullmatch(first[-1])))
    alike |= bool(below) and are_alike(first[:1], (cells[0] for cells in below))
    if len(chosen) == 2 and not known:
        return False
    known |= (is_csv and is_numbered_header(first)) or (nodes.are_all and not alike and not recurs)
    return is_header(rows[0], known=known, recurs=recurs, alike=alike, remedy=_SAY_HEADER)


def _node_column(
    rows: list[Row], header: list[str], width: int, taken: list[int], nodes: _Nodes
) -> int:
    """The one column that holds the graph's nodes, or failing any, the one that claims to."""
    free = [place for place in range(width) if place not in taken]
    if width == 2 and not taken and heading("".join(header[1:])) not in _NODE_HEADINGS:
        return 0
    distinct = list({tuple(cells): None for _, cells in rows})
    contents = {tuple(cells[place] for cells in distinct): place for place in reversed(free)}
    found = sorted(place for names, place in contents.items() if nodes.could_be(names))
    if not found:
        found = [place for place in free if header and heading(header[place]) in _NODE_HEADINGS]
        found = found or (free if header else free[:1])
    if len(found) != 1:
        listed = [header[p] if header and header[p] else str(p + 1) for p in found or free]
        raise InputError(
            f"the nodes could be in the column {' or '.join(listed):.200}; name it before that of"
            f" the values, as in @FILE:{listed[-1]:.60},COLUMN"
        )
    return found[0]


def _only_other(header: list[str], width: int, key: int) -> int:
    names = header or [str(place + 1) for place in range(width)]
    others = [p for p, name in enumerate(names) if p != key and name and not is_mask(name)]
    if len(others) != 1:
        listed = ", ".join(names[place] for place in others)
        raise InputError(f"name one of its columns, as in @FILE:COLUMN: {listed:.300}")
    return others[0]


def _attached(
    graph: RawGraph, nodes: _Nodes, rows: list[Row], key: int, columns: Mapping[str, int]
) -> RawGraph:
    """A node that is in no edge is isolated, unless the graph lists its nodes."""
    new: dict[str, int] = {}
    entries: dict[int, list[str]] = {}
    for line, cells in rows:
        name, values = cells[key], [cells[place] for place in columns.values()]
        if (number := nodes.find(name)) is None:
            if nodes.are_all or not name:
                raise InputError(f"line {line}: {name!r:.60} is no node of the graph")
            number = new.setdefault(whole_number(name), nodes.size + len(new))
        if entries.setdefault(number, values) != values:
            raise InputError(f"line {line}: node {name!r:.60} has two labels")
    if new and len(entries) < nodes.size + len(new):
        lacking = next(name for at, name in enumerate(graph.names) if at not in entries)
        raise InputError(
            f"it has {next(iter(new))!r:.60}, which is in no edge, and lacks the node"
            f" {lacking!r:.60}; do the two files spell the nodes alike? If so, list every node"
        )
    attributes = dict(graph.attributes)
    if new:
        attributes = {name: [*column, *[None] * len(new)] for name, column in attributes.items()}
        note = f"isolated nodes that only a label file names: {len(new):,}"
        graph = replace(graph, names=[*graph.names, *new], notes=(*graph.notes, note))
    records = [entries.get(number) for number in range(len(graph.names))]
    for place, name in enumerate(columns):
        attributes[name] = [(record and record[place]) or None for record in records]
    return replace(graph, attributes=attributes)
