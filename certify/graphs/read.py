"""A user's graph, from a file, a folder or a Python object, as a graph of the paper."""

import os
from collections.abc import Collection, Mapping
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from certify.graphs import tudataset
from certify.graphs.features import choose_features, origins
from certify.graphs.formats import reader_of
from certify.graphs.objects import from_object
from certify.graphs.raw import RawGraph
from certify.graphs.simple import Graph
from certify.graphs.simplify import simple_edges
from certify.support import limits
from certify.support.errors import InputError, about


def read_graph(
    source: Any,
    needed: Collection[int] = (),
    features: Mapping[str, str] | None = None,
    simplify: bool = False,
) -> Graph:
    """Only the `needed` features are asked for. `features` says where they come from."""
    if isinstance(source, Graph):
        return source
    given = origins(features or {})
    with naming(source):
        raw, values = choose_features(read_raw(source), needed, given)
        edges, changes = simple_edges(raw, simplify)
    return Graph(raw.names, values, edges, parts=raw.parts, notes=(*raw.notes, *changes))


def read_raw(source: Any) -> RawGraph:
    if isinstance(source, str | os.PathLike):
        raw = tudataset.read(source) if os.path.isdir(source) else reader_of(source)(source)
    else:
        raw = from_object(source)
    limits.within(len(raw.names), limits.NODES, "nodes")
    if not raw.names:
        raise InputError("the graph has no nodes")
    return raw


def naming(source: Any) -> AbstractContextManager[None]:
    """Errors in its block name the source, if that is a file."""
    return about(source) if isinstance(source, str | os.PathLike) else nullcontext()
