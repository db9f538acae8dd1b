"""Graph files, told apart by their suffix."""

import os
from collections.abc import Callable
from typing import BinaryIO, NamedTuple

from certify.graphs import edgelist, graphml, npz
from certify.graphs.simple import Graph
from certify.support import limits
from certify.support.errors import InputError, UnreadableFile
from certify.support.files import StrPath


class Format(NamedTuple):
    name: str
    read: Callable[[StrPath], Graph]
    write: Callable[[Graph, BinaryIO], None]
    most_edges: int
    """For writing."""


_GRAPHML = Format("GraphML", graphml.read, graphml.write, limits.GRAPHML_EDGES)
_EDGE_LIST = Format("an edge list", edgelist.read, edgelist.write, limits.EDGE_LIST_EDGES)
_FORMATS = {
    **dict.fromkeys((".graphml", ".xml"), _GRAPHML),
    **dict.fromkeys((".edgelist", ".edges", ".txt"), _EDGE_LIST),
    ".npz": Format("an .npz file", npz.read, npz.write, limits.EDGES),
}


def format_of(path: StrPath) -> Format:
    suffix = os.path.splitext(path)[1].lower()
    if suffix not in _FORMATS:
        raise InputError(f"{path}: a graph file's name ends in one of {', '.join(_FORMATS)}")
    return _FORMATS[suffix]


def read_graph(path: StrPath) -> Graph:
    form = format_of(path)
    try:
        return form.read(path)
    except UnreadableFile:
        raise
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
