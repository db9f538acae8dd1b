"""A user's graph, from a file, a folder or a Python object. A file's suffix tells its format."""

import os
from collections.abc import Collection, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from certify.graphs import edgelist, gml, graphml, numeric, objects
from certify.graphs.features import boolean_feature, origins, usual_origins
from certify.graphs.label_files import with_label_files
from certify.graphs.raw import AS_IT_IS, RawGraph, Reading, simple_edges
from certify.graphs.simple import Graph
from certify.support import limits
from certify.support.errors import InputError, UnreadableFile, about

_TABLES = {
    **dict.fromkeys((".edgelist", ".edges", ".txt", ".el", ".cites"), edgelist.read),
    **dict.fromkeys((".csv", ".tsv"), edgelist.read_csv),
}
_READERS = {
    **dict.fromkeys((".graphml", ".xml"), graphml.read),
    ".gml": gml.read,
    **dict.fromkeys((".g6", ".graph6"), objects.read_graph6),
    ".mtx": numeric.read_matrix_market,
    ".npz": objects.read_npz,
}


def read_graph(source: Any, needed: Collection[int] = (), reading: Reading = AS_IT_IS) -> Graph:
    """A graph of the paper. Only the `needed` features are asked for."""
    if isinstance(source, Graph):
        return source
    if not isinstance(reading.features or {}, Mapping):
        raise InputError('say where each feature comes from, as in features={"P": "smoker"}')
    given = origins(reading.features)
    with naming(source):
        raw = with_label_files(read_raw(source, reading), given.values())
        sources = usual_origins(raw, needed, given)
        values = {index: boolean_feature(raw, origin) for index, origin in sources.items()}
        edges, changes = simple_edges(raw, reading.simplify)
    return Graph(raw.names, values, edges, parts=raw.parts, notes=(*raw.notes, *changes))


def read_raw(source: Any, reading: Reading) -> RawGraph:
    is_path = isinstance(source, str | os.PathLike)
    if is_path and not os.path.exists(source):
        raise UnreadableFile(f"cannot read {source}: there is no such file or folder")
    is_file = is_path and not os.path.isdir(source)
    suffix = os.path.splitext(os.fspath(source).lower().removesuffix(".gz"))[1] if is_file else None
    if suffix in _TABLES:
        raw = _TABLES[suffix](source, _checked(reading))
    elif reading.header is not None or reading.ends is not None:
        raise InputError("--header and --ends are for edge lists and CSV files")
    elif suffix in _READERS:
        raw = _READERS[suffix](source)
    elif is_file:
        raise InputError(
            f"a graph is a TUDataset folder, or a file whose name ends in one of"
            f" {', '.join([*_TABLES, *_READERS])}"
        )
    else:
        raw = numeric.read_tudataset(source) if is_path else objects.from_object(source)
    limits.within(len(raw.names), limits.NODES, "nodes")
    if not raw.names:
        raise InputError("the graph has no nodes")
    return raw


def _checked(reading: Reading) -> Reading:
    if reading.header not in (None, True, False):
        raise InputError("header is True or False")
    if reading.ends is None:
        return reading
    ends = reading.ends.split(",") if isinstance(reading.ends, str) else reading.ends
    if not isinstance(ends, Sequence) or len(ends) != 2:
        raise InputError("--ends names two columns, as in --ends from,to or --ends 1,2")
    return reading._replace(ends=[str(end).strip() for end in ends])


def naming(source: Any) -> AbstractContextManager[None]:
    """Errors in its block name the source, if that is a file."""
    return about(source) if isinstance(source, str | os.PathLike) else nullcontext()
