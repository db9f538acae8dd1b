"""The graph files that can be written, told apart by their suffix."""

import os
from collections.abc import Callable
from typing import BinaryIO, NamedTuple

from certify.graphs import edgelist, graphml, objects
from certify.graphs.simple import Graph
from certify.support import limits
from certify.support.errors import InputError
from certify.support.files import StrPath


class Format(NamedTuple):
    """How to write a graph."""

    name: str
    write: Callable[[Graph, BinaryIO], None]
    most_edges: int


_GRAPHML = Format("GraphML", graphml.write, limits.GRAPHML_EDGES)
_EDGE_LIST = Format("an edge list", edgelist.write, limits.EDGE_LIST_EDGES)
_FORMATS = {
    **dict.fromkeys((".graphml", ".xml"), _GRAPHML),
    **dict.fromkeys((".edgelist", ".edges", ".txt"), _EDGE_LIST),
    ".npz": Format("an .npz file", objects.write_npz, limits.EDGES),
}


def format_of(path: StrPath) -> Format:
    """For a file that is to be written."""
    suffix = os.path.splitext(path)[1].lower()
    if suffix not in _FORMATS:
        raise InputError(f"{path}: a graph file's name ends in one of {', '.join(_FORMATS)}")
    return _FORMATS[suffix]
