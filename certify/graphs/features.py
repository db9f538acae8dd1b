"""The Boolean features of a graph, from its attributes or from the label files that are named."""

import re
from collections.abc import Collection, Container, Hashable, Iterable, Mapping, Sequence
from decimal import Decimal
from functools import lru_cache
from itertools import dropwhile
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from certify.graphs.raw import Column, RawGraph, content, is_mask
from certify.graphs.simple import Integers, feature_name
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
    loosely,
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


def with_label_file(
    graph: RawGraph, path: str, wanted: str | None, role: str, attribute: str
) -> RawGraph:
    """The graph with one of the file's columns as that `attribute`, and with the file's masks.

    `wanted` is COLUMN or NODES,COLUMN. Without it, the column is the only one, or is called `role`.
    """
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


_NAME = re.compile(r"P([1-9][0-9]{0,8})?")
_FILE_AND_COLUMN = re.compile(r"@(.+?)(?::([^:/\\]+))?")
_ENTRY = re.compile(r"(.+)\[([0-9]{1,9})\]")
_TRUTH = {"false": Decimal(0), "true": Decimal(1)}


class Origin(NamedTuple):
    """Where a feature comes from. With `value`, it is 1 where the attribute has that value."""

    file: str | None = None
    attribute: str | None = None
    value: str | None = None

    def __str__(self) -> str:
        return str(self.attribute) if self.value is None else f"{self.attribute}={self.value}"


def origins(features: object) -> dict[int, Origin]:
    """From texts such as `club`, `club=Officer`, `@labels.txt=3` and `@nodes.csv:club=Officer`."""
    found = {}
    for name, text in features.items() if isinstance(features, Mapping) else ():
        named = _NAME.fullmatch(str(name).strip())
        if named is None:
            raise InputError(f"a feature is called P, P1, P2, ..., not {name!r:.60}")
        index = int(named[1] or 1)
        if index in found:
            raise InputError(f"{feature_name(index)} is given twice")
        if not isinstance(text, str) or not text.strip():
            raise InputError(f"{name} needs a text: ATTRIBUTE or @FILE, and perhaps =VALUE")
        found[index] = origin_of(text)
    return found


def origin_of(text: str) -> Origin:
    place, equals, value = map(str.strip, text.partition("="))
    in_file = _FILE_AND_COLUMN.fullmatch(place)
    file, attribute = in_file.groups() if in_file else (None, place)
    return Origin(file, attribute, value if equals else None)


def with_label_files(
    graph: RawGraph, given: Mapping[int, Origin]
) -> tuple[RawGraph, dict[int, Origin]]:
    """Each column of a label file becomes an attribute, and the origins say which."""
    attached = {}
    for index, origin in given.items():
        graph, attached[index] = with_file_of(graph, origin, feature_name(index))
    return graph, attached


def with_file_of(graph: RawGraph, origin: Origin, role: str) -> tuple[RawGraph, Origin]:
    if origin.file is None:
        return graph, origin
    name = f"@{origin.file}:{origin.attribute or role}"
    with about(origin.file):
        graph = with_label_file(graph, origin.file, origin.attribute, role, name)
    return graph, origin._replace(attribute=name)


def usual_origins(
    graph: RawGraph, needed: Collection[int], given: Mapping[int, Origin]
) -> dict[int, Origin]:
    """Where a feature is not `given`, it is the attribute of its own name, or else is in `x`.

    P is an `x` of one column, or the one-hot code [1 − P, P]. Where a later feature is needed, P1,
    P2, ... are the columns of any other `x`.
    """
    found = {}
    has_x = isinstance(graph.attributes.get("x"), np.ndarray)
    in_x = boolean_columns(graph, "x") if has_x else []
    if len(in_x) > 1 and (max(needed, default=1) == 1 or given or named_features(graph)):
        in_x = []
    for index in sorted(needed):
        names = [name for name in {feature_name(index), f"P{index}"} if name in graph.attributes]
        if len(names) > 1 and index not in given:
            raise InputError("the graph has both P and P1; choose one with --feature P=ATTRIBUTE")
        usual = names or in_x[index - 1 : index] or [feature_name(index)]
        found[index] = given.get(index) or Origin(attribute=usual[0])
    return found


def named_features(graph: RawGraph) -> dict[str, int]:
    """The attributes P, P1, P2, ..., with their numbers."""
    matches = filter(None, map(_NAME.fullmatch, graph.attributes))
    return {match[0]: int(match[1] or 1) for match in matches}


def boolean_columns(graph: RawGraph, name: str) -> list[str]:
    """How to name each feature in an attribute. The one-hot code [1 − P, P] holds just one."""
    matrix = _as_matrix(graph.attributes[name])
    if matrix is None or matrix.shape[1] == 1 or (matrix.shape[1] == 2 and _is_one_hot(matrix)):
        return [name]
    return [f"{name}[{place}]" for place in range(matrix.shape[1])]


def boolean_features(graph: RawGraph, sources: Mapping[int, Origin]) -> dict[int, Integers]:
    features = {}
    for index, origin in sources.items():
        feature = feature_name(index)
        if attribute_in(str(origin.attribute), graph.attributes) is None:
            others = ", ".join(graph.attributes)
            raise InputError(
                f"missing feature: {feature} is needed, but the nodes have no attribute"
                f" {origin.attribute:.60}{f' (they have {others:.300})' if others else ''}."
                f" {_how_to_give(feature)}"
            )
        column = column_in(str(origin.attribute), graph.attributes)
        if isinstance(column, np.ndarray) and column.ndim > 1:
            raise InputError(
                f"{feature} must be one number to a node, but {origin.attribute} has"
                f" {column.shape[1]} columns: choose one, as in --feature"
                f" '{feature}={origin.attribute}[0]'"
            )
        features[index] = _bits(feature, graph, column, origin)
    return features


def attribute_in(text: str, attributes: Container[str]) -> str | None:
    """The attribute that `NAME` or `NAME[k]` speaks of, if there is one."""
    entry = _ENTRY.fullmatch(text)
    return next((name for name in (text, entry and entry[1]) if name and name in attributes), None)


def column_in(text: str, attributes: Mapping[str, Column]) -> Column:
    """Of a matrix `x`, a column `x[k]`, or the place of each row's 1, or else all its rows."""
    name = str(attribute_in(text, attributes))
    matrix = _as_matrix(attributes[name])
    if name != text:
        place = int(text[len(name) + 1 : -1])
        if matrix is None or place >= matrix.shape[1]:
            raise InputError(f"{name:.60} has no column {place}; the first is {name:.60}[0]")
        return matrix[:, place]
    if matrix is None:
        return attributes[name]
    if matrix.shape[1] == 1:
        return matrix[:, 0]
    return np.asarray(matrix.argmax(axis=1)) if _is_one_hot(matrix) else matrix


def _as_matrix(column: Column) -> NDArray[Any] | None:
    if isinstance(column, np.ndarray) and column.dtype != object:
        return column.reshape(len(column), -1)
    return None


def _is_one_hot(matrix: NDArray[Any]) -> bool:
    return bool(np.isin(matrix, (0, 1)).all() and ((matrix == 1).sum(axis=1) == 1).all())


def _how_to_give(feature: str) -> str:
    return (
        f"Say where it comes from: --feature {feature}=ATTRIBUTE, {feature}=MATRIX[COLUMN] or"
        f" {feature}=@LABEL_FILE, with =VALUE after it unless the values are 0 and 1 (in Python,"
        f' features={{"{feature}": ...}})'
    )


def _bits(feature: str, graph: RawGraph, column: Column, origin: Origin) -> Integers:
    source = f"label in {origin.file}" if origin.file else f"attribute {origin.attribute}"
    entries = column.tolist() if isinstance(column, np.ndarray) else list(column)
    texts = ["nan" if entry is None else str(entry) for entry in entries]
    meanings = {}
    for text in dict.fromkeys(texts):
        meanings[text] = meaning(text)
        if meanings[text] is None:
            node = graph.names[texts.index(text)]
            raise InputError(f"missing feature: node {node!r:.60} has no {source}")
        if origin.value is None and meanings[text] not in (0, 1):
            at = texts.index(text)
            raise _not_boolean(feature, graph.names[at], entries[at], f". {_how_to_give(feature)}")
    wanted = 1 if origin.value is None else meaning(origin.value)
    ones = {text for text, meant in meanings.items() if meant == wanted}
    if origin.value is not None and not ones:
        seen = ", ".join(meanings)
        raise InputError(
            f"no node has {origin.value!r:.60} as its {source}; the values are {seen:.300}"
        )
    require_one_spelling(meanings.values(), wanted)
    return np.fromiter(map(ones.__contains__, texts), np.uint8)


def require_one_spelling(values: Iterable[object], wanted: object = None) -> None:
    """Refuse two texts that may be one value: any two, or two like the `wanted` one."""
    spellings: dict[str, str] = {}
    for text in (value for value in dict.fromkeys(values) if isinstance(value, str)):
        other = spellings.setdefault(loosely(text), text)
        if other != text and wanted in (None, other, text):
            raise InputError(f"{other!r:.60} and {text!r:.60} could be one value or two")


@lru_cache(64)
def meaning(text: str) -> Decimal | str | None:
    """`1`, `1.000000` and `True` mean the same, and `nan` nothing. Other text means itself."""
    text = tidy(text).strip()
    if text in ("nan", "NaN"):
        return None
    if NUMBER.fullmatch(text) and "," not in text:
        return Decimal(text)
    return _TRUTH.get(text.lower(), text)


def boolean(feature: str, node: Hashable, text: str) -> int:
    if (meant := meaning(text)) not in (0, 1):
        raise _not_boolean(feature, node, text)
    return int(meant == 1)


def _not_boolean(feature: str, node: Hashable, entry: object, hint: str = "") -> InputError:
    return InputError(
        f"the feature {feature} must be 0 or 1, but is {entry!r:.60} at node {node!r:.60}{hint}"
    )
