"""Graph files, told apart by their suffix."""

import os
from collections.abc import Callable
from typing import BinaryIO, NamedTuple

from certify.graphs import edgelist, gml, graphml, matrix_market, npz, spreadsheet
from certify.graphs.raw import RawGraph
from certify.graphs.simple import Graph
from certify.support import limits
from certify.support.errors import InputError
from certify.support.files import StrPath


class Format(NamedTuple):
    """One that can be written too."""

    name: str
    read: Callable[[StrPath], RawGraph]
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
_READERS = {
    **{suffix: form.read for suffix, form in _FORMATS.items()},
    **dict.fromkeys((".el", ".cites"), edgelist.read),
    **dict.fromkeys((".csv", ".tsv"), spreadsheet.read),
    ".gml": gml.read,
    ".mtx": matrix_market.read,
}


def format_of(path: StrPath) -> Format:
    """For a file that is to be written."""
    suffix = os.path.splitext(path)[1].lower()
    if suffix not in _FORMATS:
        raise InputError(f"{path}: a graph file's name ends in one of {', '.join(_FORMATS)}")
    return _FORMATS[suffix]


def reader_of(path: StrPath) -> Callable[[StrPath], RawGraph]:
    suffix = os.path.splitext(os.fspath(path).lower().removesuffix(".gz"))[1]
    if suffix not in _READERS:
        raise InputError(
            f"a graph is a TUDataset folder, or a file whose name ends in one of"
            f" {', '.join(_READERS)}"
        )
    return _READERS[suffix]
