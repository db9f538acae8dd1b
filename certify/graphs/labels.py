"""Label files: tables that give each node of a graph one or more attributes."""

from itertools import dropwhile

from msgspec.structs import replace

from certify.graphs.raw import Column, RawGraph, content
from certify.graphs.tables import NUMBER, Row, delimited_rows, heading
from certify.support.errors import InputError
from certify.support.files import decode

_NODE_HEADINGS = ("id", "node", "nodeid", "index", "name", "vertex")


def read_labels(path: str, graph: RawGraph, wanted: str | None, feature: str) -> dict[str, str]:
    """Each node's entry, by its name as text, in the column `wanted` or else the evident one."""
    rows = list(delimited_rows(decode(content(path), path), "\t;, "))
    rows = list(dropwhile(lambda row: _is_comment(row[1]), rows))
    if all(len(cells) == 1 for _, cells in rows):
        return _in_order([cells[0] for _, cells in rows], graph)
    rows = list(dropwhile(lambda row: len(row[1]) == 1, rows))  # A title.
    header = _header(rows[0], set(map(str, graph.names)), wanted)
    if header is None:
        width = max(len(cells) for _, cells in rows)
        header = ["id", *(str(number) for number in range(2, width + 1))]
    else:
        rows = [row for row in rows if row[1] != header]
    headings = list(map(heading, header))
    key = next((headings.index(name) for name in _NODE_HEADINGS if name in headings), 0)
    column = _chosen(header, key, wanted, feature)
    labels: dict[str, str] = {}
    for line, cells in rows:
        if not max(key, column) < len(cells) <= len(header) or not (cells[key] and cells[column]):
            raise InputError(f"line {line}: it must give a node and its label, in their columns")
        if labels.setdefault(cells[key], cells[column]) != cells[column]:
            raise InputError(f"line {line}: node {cells[key]!r:.60} has two labels")
    return labels


def _is_comment(cells: list[str]) -> bool:
    mark, _, rest = cells[0].partition(" ")
    return mark in ("#", "%") and heading(rest) not in _NODE_HEADINGS


def _in_order(values: list[str], graph: RawGraph) -> dict[str, str]:
    if not graph.lists_nodes:
        raise InputError(
            "a list of edges gives its nodes no order: write `NODE LABEL` on each line"
        )
    if len(values) != len(graph.names):
        raise InputError(f"it has {len(values):,} labels, for {len(graph.names):,} nodes")
    return dict(zip(map(str, graph.names), values, strict=True))


def _header(first: Row, nodes: set[str], wanted: str | None) -> list[str] | None:
    line, cells = first
    if cells[0] in nodes or NUMBER.fullmatch(cells[0]):
        return None
    is_named = wanted in cells[1:] or not set(map(heading, cells)).isdisjoint(_NODE_HEADINGS)
    if is_named or all(map(NUMBER.fullmatch, nodes)):
        return cells
    raise InputError(
        f"line {line}: {cells[0]!r:.60} is no node of the graph, and could be a heading;"
        " start the file with a header that calls the nodes' column Id"
    )


def _chosen(header: list[str], key: int, wanted: str | None, feature: str) -> int:
    others = [number for number, name in enumerate(header) if number != key and name]
    name = wanted or feature
    named = [number for number in others if header[number] == name]
    named = named or [number for number in others if heading(header[number]) == heading(name)]
    if len(named) == 1 or (len(others) == 1 and wanted is None):
        return (named or others)[0]
    listed = ", ".join(header[number] for number in others)
    raise InputError(f"name one of its columns, as in {feature}=@FILE:COLUMN: {listed:.300}")


def with_labelled_nodes(graph: RawGraph, labels: dict[str, str]) -> RawGraph:
    """A node that has a label and is in no edge is isolated, unless the graph lists its nodes."""
    known = set(map(str, graph.names))
    new = [name for name in labels if name not in known]
    if not new:
        return graph
    if graph.lists_nodes:
        raise InputError(f"{new[0]!r:.60} is no node of the graph")
    note = f"isolated nodes that only a label file names: {len(new):,}"
    return replace(graph, names=[*graph.names, *new], notes=(*graph.notes, note))


def as_column(labels: dict[str, str], graph: RawGraph) -> Column:
    return [labels.get(str(name)) for name in graph.names]
