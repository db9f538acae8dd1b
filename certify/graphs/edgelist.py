"""Edge lists. The feature stands in comments, which other readers skip: `# P=1: a b`."""

import re
from io import StringIO
from itertools import groupby
from sys import intern
from typing import BinaryIO

from certify.graphs.simple import Graph, boolean, feature_name, named_graph
from certify.support.errors import InputError
from certify.support.files import StrPath, decode, read_bytes

_FEATURE = re.compile(r"#\s*P\s*=\s*([^\s:]*)\s*:(.*)", re.IGNORECASE)
_HASH_IN_EDGE = re.compile(r"\s*(?:[^\s#]+\s+)?([^\s#]+#\S*)")
_HASH_IN_LIST = re.compile(r"(?:[^\s#]*\s)*([^\s#]+#\S*|#+[^\s#]+)")
"""A name with a # in it, before any comment. In a list of nodes, `#ai` may be a name too."""
_SEPARATORS = str.maketrans(",;", "  ")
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


def _refuse_hash(found: re.Match[str] | None, number: int) -> None:
    if found:
        raise InputError(
            f"line {number}: the # in {found[1]!r:.60} could be part of a name or start a comment;"
            " put spaces around a comment's #, and rename such a node or use GraphML"
        )


def read(path: StrPath) -> Graph:
    text = decode(read_bytes(path), str(path)).translate(_SEPARATORS)
    features: dict[str, int] = {}
    ends: list[str] = []
    for number, line in enumerate(StringIO(text, newline=None), 1):
        if "#" in line:
            if match := _FEATURE.match(line.lstrip()):
                _refuse_hash(_HASH_IN_LIST.match(match[2]), number)
                for name in match[2].partition("#")[0].split():
                    p = boolean(name, match[1])
                    if features.setdefault(name, p) != p:
                        raise InputError(f"line {number}: node {name!r:.60} has both P=0 and P=1")
            _refuse_hash(_HASH_IN_EDGE.match(line), number)
            line = line.partition("#")[0]
        words = line.split()
        # networkx writes an edge's attributes after it, in braces.
        if len(words) == 2 or (len(words) > 2 and words[2].startswith("{")):
            ends += intern(words[0]), intern(words[1])  # It keeps one copy of each name.
        elif words:
            raise InputError(
                f"line {number}: an edge is two nodes, without a weight, but this is"
                f" {' '.join(words)!r:.60}; start any other line with #"
            )
    hint = f"{_HINT}, and start a header with #"
    return named_graph(features, ends, "either", hint)
