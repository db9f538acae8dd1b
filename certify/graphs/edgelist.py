"""Edges as lines of text: edge lists, and CSV from a spreadsheet, pandas or Gephi.

In an edge list, features stand in comments, which other readers skip: `# P=1: a b`.
"""

import re
from collections.abc import Iterator
from io import StringIO
from itertools import dropwhile, groupby
from typing import BinaryIO

from msgspec.structs import replace

from certify.graphs.edge_tables import edge_table
from certify.graphs.features import meaning
from certify.graphs.raw import RawGraph, Reading, columns, content, places
from certify.graphs.simple import Graph, feature_name
from certify.graphs.tables import NUMBER, Row, delimited_rows, heading, tidy, whole_number
from certify.support.errors import InputError
from certify.support.files import StrPath, decode

_FEATURE = re.compile(r"#\s*P([1-9][0-9]{0,8})?\s*=\s*([^\s:]*)\s*:(.*)", re.IGNORECASE)
_HASH_IN_EDGE = re.compile(r"\s*(?:[^\s#]+\s+)?([^\s#]+#\S*)")
_HASH_IN_LIST = re.compile(r"(?:[^\s#]*\s)*([^\s#]+#\S*|#+[^\s#]+)")
"""A name with a # in it, before any comment. In a list of nodes, `#ai` may be a name too."""
_DIRECTED = re.compile(r"#\s*Directed graph\b|%\s*asym\b")
"""How SNAP and KONECT begin a directed graph."""
_TWO_NUMBERINGS = re.compile(r"%\s*bip\b")
_IN_BRACKETS = re.compile(r"(?m)^[ \t]*[(\[]([^()\[\]\r\n]*)[)\]],?(?=[ \t]*\r?$)")
"""A line that is a tuple or a list, as Python prints an edge."""
_WORD = re.compile(r""""([^"]+)"(?![^\s,;])|'([^']+)'(?![^\s,;])|([^\s,;]+)""")
_HINT = "; list every node on a line `# P=1: NODE NODE ...` or `# P=0: NODE NODE ...`"
_BATCH = 100_000


def write_edges(graph: Graph, template: bytes, file: BinaryIO) -> None:
    """A line for each edge, from a template that takes the numbers of its ends."""
    for start in range(0, graph.edges.shape[1], _BATCH):
        batch = graph.edges[:, start : start + _BATCH].T
        file.write(template * len(batch) % tuple(batch.ravel().tolist()))


def write(graph: Graph, file: BinaryIO) -> None:
    for attributes, run in groupby(enumerate(graph.node_attributes()), lambda node: node[1]):
        nodes = " ".join(str(number) for number, _ in run)
        if "class" in attributes:
            file.write(f"# class {attributes['class']}\n".encode())
        for name in map(feature_name, graph.features):
            file.write(f"# {name}={attributes[name]}: {nodes}\n".encode())
    write_edges(graph, b"%d %d\n", file)


class _Lines:
    """Gives the lines that are edges, and keeps what the comments say."""

    def __init__(self) -> None:
        self.features: dict[str, dict[str, int]] = {}
        self.is_directed = False
        self.nodes: set[str] = set()
        """Words that are sure to be names."""

    def rows(self, text: str) -> Iterator[Row]:
        in_preamble = True
        is_plain = not any(mark in text for mark in ",;\t\"'")
        for number, line in enumerate(StringIO(text, newline=None), 1):
            if "#" in line and (declaration := _FEATURE.match(line.lstrip())):
                self._read_features(number, *declaration.groups())
                continue
            if in_preamble and self._is_banner(line.lstrip()):
                continue
            if "#" in line:
                _refuse_hash(_HASH_IN_EDGE.match(" ".join(_words(line))), number)
                line = line.partition("#")[0]
            words = line.split() if is_plain else _words(line)
            # networkx writes an edge's attributes after it, in braces.
            if len(words) > 2 and words[2].startswith("{"):
                del words[2:]
                self.nodes.update(words if in_preamble else ())
            if words:
                in_preamble = False
                yield number, words

    def _is_banner(self, line: str) -> bool:
        if _TWO_NUMBERINGS.match(line):
            raise InputError("`% bip` numbers each side from 1; give the nodes distinct names")
        self.is_directed |= bool(_DIRECTED.match(line))
        return line.startswith("%") and _words(line)[0] not in self.features

    def _read_features(self, number: int, index: str | None, value: str, nodes: str) -> None:
        if "#" in nodes:
            _refuse_hash(_HASH_IN_LIST.match(" ".join(_words(nodes))), number)
        name, bit = feature_name(int(index or 1)), meaning(value)
        for node in _words(nodes.partition("#")[0].replace("\t", " ")):
            self.nodes.add(node)
            if bit not in (0, 1):
                raise InputError(
                    f"the feature {name} must be 0 or 1, but is {value!r:.60} at node {node!r:.60}"
                )
            if self.features.setdefault(node, {}).setdefault(name, int(bit == 1)) != bit:
                raise InputError(f"line {number}: node {node!r:.60} has both {name}=0 and {name}=1")


def _refuse_hash(found: re.Match[str] | None, number: int) -> None:
    if found:
        raise InputError(
            f"line {number}: the # in {found[1]!r:.60} could be part of a name or start a comment;"
            " put spaces around a comment's #, and rename such a node or use CSV or GraphML"
        )


def _words(line: str) -> list[str]:
    """A name may hold spaces if it is quoted, or if a tab parts it from another name."""
    if '"' in line or "'" in line:
        return ["".join(groups) for groups in _WORD.findall(line)]
    words = line.replace(",", " ").replace(";", " ").split()
    if len(words) > 2 and "\t" in line and not (NUMBER.fullmatch(words[2]) or words[2][0] == "{"):
        cells = [" ".join(cell.split()) for cell in line.strip().split("\t")]
        return cells if len(cells) > 1 and all(cells) else words
    return words


def _text(path: StrPath) -> str:
    text = tidy(decode(content(path), str(path)))
    return _IN_BRACKETS.sub(r"\1", text) if "(" in text or "[" in text else text


def read(path: StrPath, reading: Reading) -> RawGraph:
    lines = _Lines()
    table = edge_table(lines.rows(_text(path)), reading, lines.nodes)
    if lines.is_directed:
        table = replace(table, listing="both ways")
    if not lines.features:
        return table
    names = list(lines.features)
    spelt = names if lines.nodes.issuperset(table.names) else map(whole_number, names)
    pairs = places(spelt, table.names, _HINT)[table.pairs]
    attributes = columns(list(lines.features.values()))
    return RawGraph(names, pairs, table.listing, attributes, notes=table.notes)


def _is_preamble(row: Row) -> bool:
    """Excel's `sep=;` or a comment, unless the comment is the header."""
    first = row[1][0]
    is_comment = first.startswith("# ") or (first.startswith(("#", "%")) and len(row[1]) == 1)
    return first.startswith("sep=") or (is_comment and heading(first) != "source")


def read_csv(path: StrPath, reading: Reading) -> RawGraph:
    rows = dropwhile(_is_preamble, delimited_rows(_text(path)))
    table = edge_table(rows, reading, is_csv=True)
    for name in table.names:
        if name.startswith("# "):
            raise InputError(f"{name!r:.60} could be a node or a comment; comments go at the top")
    return table
