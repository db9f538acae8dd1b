"""Graphs as libraries hold them: networkx's, also from graph6, and PyG's, also from .npz files."""

import re
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from itertools import chain
from tokenize import TokenError
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from certify.graphs.raw import EDGE_ATTRIBUTES_IGNORED, Column, RawGraph, content, from_records
from certify.graphs.simple import Graph, feature_name
from certify.support import limits
from certify.support.errors import InputError
from certify.support.files import StrPath, decode, opened

_OF_NODES = ("P", "P1", "x", "feat", "pos", "batch", "n_id")
"""Arrays that have a row for each node, as have those whose names start with `node_`."""

_MOST_BYTES = 32 * limits.EDGES + 64 * limits.NODES
"""Two directions, two ends and eight bytes to an edge, and some attributes to a node."""

_DAMAGED = (ValueError, EOFError, RuntimeError, TokenError, zipfile.BadZipFile, zlib.error)


def from_object(graph: Any) -> RawGraph:
    if hasattr(graph, "edge_index") and hasattr(graph, "to_dict"):
        return _from_pyg(graph)
    import networkx

    if not isinstance(graph, networkx.Graph):
        raise InputError(
            "a graph is a file's path, a networkx graph or PyG's Data,"
            f" not a {type(graph).__name__}"
        )
    ends = list(chain.from_iterable(graph.edges()))
    is_arc = [graph.is_directed()] * (len(ends) // 2)
    on_edges = any(attributes for _, _, attributes in graph.edges(data=True))
    return from_records(dict(graph.nodes(data=True)), ends, is_arc, graph.graph, on_edges)


def read_graph6(path: StrPath) -> RawGraph:
    """A graph on each line. networkx reads a character below `?` as some other one."""
    import networkx

    text = decode(content(path), str(path))
    limits.within(len(text), limits.GRAPH6_BYTES, "characters in a graph6 file")
    graphs = []
    for number, code in enumerate(text.replace(">>graph6<<", "").split(), 1):
        if not re.fullmatch("[?-~]+", code):
            raise InputError(f"graph {number} is not graph6; sparse6 and digraph6 are not read")
        try:
            graphs.append(from_object(networkx.from_graph6_bytes(code.encode())))
        except (networkx.NetworkXError, IndexError):
            raise InputError(f"graph {number} has the wrong length for its nodes") from None
    titles = [f"graph {number + 1}" for number in range(len(graphs))]
    return graphs[0] if len(graphs) == 1 else side_by_side(graphs, titles)


def _from_pyg(data: Any) -> RawGraph:
    """By its methods alone, so that torch is not imported here."""
    arrays = {}
    for name, value in data.to_dict().items():
        if hasattr(value, "detach"):
            tensor = value.detach().cpu().to_dense()
            arrays[name] = (tensor.double() if tensor.is_floating_point() else tensor).numpy()
        elif isinstance(value, int | float | str | np.ndarray | np.number):
            arrays[name] = np.asarray(value)
        elif isinstance(value, list | tuple):
            arrays[name] = np.fromiter(value, object, len(value))
    if "adj_t" in data or "adj" in data:
        raise InputError("give the edges as edge_index, not as an adjacency matrix")
    arrays.setdefault("edge_index", np.zeros((2, 0), np.int64))
    return _from_arrays(arrays)


def _from_arrays(arrays: Mapping[str, NDArray[Any]]) -> RawGraph:
    """From arrays as PyG names them. Those with a row for each node are its attributes."""
    if "edge_index" not in arrays:
        raise InputError("there is no array edge_index")
    pairs = arrays["edge_index"]
    if pairs.ndim != 2 or len(pairs) != 2 or (pairs.size and pairs.dtype.kind not in "iu"):
        raise InputError(
            f"edge_index must hold integers in two rows, but holds {pairs.dtype}"
            f" in the shape {pairs.shape}"
        )
    rows = {
        name: np.atleast_1d(array)
        for name, array in arrays.items()
        if not name.startswith("edge_") and name not in ("batch", "ptr", "num_nodes")
    }
    size = _node_count(arrays, pairs)
    limits.within(size, limits.NODES, "nodes")
    if len(outside := pairs[(pairs < 0) | (pairs >= size)]):
        raise InputError(
            f"an edge ends at {outside[0]}, but there are {size} nodes, numbered from 0"
        )
    attributes = {name: array for name, array in rows.items() if len(array) == size}
    if "P" in attributes and "x" in attributes:
        p, x = attributes["P"].ravel(), attributes["x"].ravel()
        if x.size == p.size and not np.array_equal(x, p):
            raise InputError("the arrays P and x give different features; keep the one you mean")
    parts = arrays.get("batch")
    if parts is not None:
        if parts.shape != (size,):
            raise InputError("batch must give the number of each node's graph")
        parts = np.unique(parts, return_inverse=True)[1]
    on_edges = any(name.startswith("edge_") and name != "edge_index" for name in arrays)
    graphs = 1 if parts is None else int(parts.max(initial=0)) + 1
    return RawGraph(
        range(size),
        pairs.astype(np.int64, copy=False),
        "both ways",
        attributes,
        parts=parts,
        graph_attributes={name: array for name, array in rows.items() if len(array) == graphs},
        notes=(EDGE_ATTRIBUTES_IGNORED,) if on_edges else (),
        misfits=tuple(name for name, array in rows.items() if len(array) not in (size, graphs)),
    )


def _node_count(arrays: Mapping[str, NDArray[Any]], pairs: NDArray[Any]) -> int:
    """The edges alone do not show isolated nodes."""
    if (stated := arrays.get("num_nodes")) is not None:
        if stated.size != 1 or stated.dtype.kind not in "iu":
            raise InputError("num_nodes must be one integer")
        return int(stated.item())
    lengths = {name: len(array) for name, array in arrays.items() if array.ndim}
    for name in (*_OF_NODES, *(name for name in lengths if name.startswith("node_"))):
        if name in lengths:
            return lengths[name]
    reached = int(pairs.max()) + 1 if pairs.size else 0
    for name, length in lengths.items():
        if length > reached and not name.startswith("edge_") and name not in ("weight", "time"):
            raise InputError(
                f"the edges reach {reached:,} nodes, but {name:.60} has {length:,} rows;"
                " say how many nodes there are, with num_nodes"
            )
    return reached


def side_by_side(graphs: Sequence[RawGraph], titles: Sequence[str]) -> RawGraph:
    """Their disjoint union. A node's name is the number of its graph, with its name there."""
    if not graphs:
        raise InputError("there is no graph")
    pairs, start = [], 0
    for graph, title in zip(graphs, titles, strict=True):
        if graph.parts is not None:
            raise InputError(f"{title}: give one batch, or a list of single graphs")
        pairs.append(graph.pairs + start)
        keys = (ends[0] * len(graph.names) + ends[1] for ends in (graph.pairs, graph.pairs[::-1]))
        if graph.listing == "once" or (graph.listing == "either" and np.setxor1d(*keys).size):
            pairs.append(graph.pairs[::-1, graph.pairs[0] != graph.pairs[1]] + start)
        start += len(graph.names)
    sizes = [len(graph.names) for graph in graphs]
    on_nodes = _joined([graph.attributes for graph in graphs], sizes)
    on_graphs = _joined([graph.graph_attributes for graph in graphs], [1] * len(graphs))
    # In a graph of one node an array could be either's. The other graphs show whose it is.
    for name in on_nodes.keys() & on_graphs.keys():
        if isinstance(on_graphs[name], np.ndarray) and name != "x":
            del on_nodes[name]
        elif isinstance(on_nodes[name], np.ndarray):
            del on_graphs[name]
    return RawGraph(
        [(number, name) for number, graph in enumerate(graphs) for name in graph.names],
        np.hstack(pairs),
        "both ways",
        on_nodes,
        parts=np.repeat(np.arange(len(graphs)), sizes),
        graph_attributes=on_graphs,
        notes=tuple(dict.fromkeys(note for graph in graphs for note in graph.notes)),
        naming=tuple(name for name in graphs[0].naming if all(name in g.naming for g in graphs)),
        misfits=tuple(dict.fromkeys(name for graph in graphs for name in graph.misfits)),
        titles=titles,
    )


def _joined(tables: Sequence[Mapping[str, Column]], sizes: Sequence[int]) -> dict[str, Column]:
    joined: dict[str, Column] = {}
    for name in dict.fromkeys(chain.from_iterable(tables)):
        pieces = [table.get(name, [None] * n) for table, n in zip(tables, sizes, strict=True)]
        shapes = {piece.shape[1:] if isinstance(piece, np.ndarray) else None for piece in pieces}
        stackable = len(shapes) == 1 and None not in shapes
        joined[name] = np.concatenate(pieces) if stackable else list(chain.from_iterable(pieces))
    return joined


def write_npz(graph: Graph, file: BinaryIO) -> None:
    arrays: dict[str, Any] = {
        "edge_index": graph.edge_index(),
        "x": np.stack(list(graph.features.values()), axis=1, dtype=np.float32),
        **{feature_name(index): row.astype(np.int64) for index, row in graph.features.items()},
    }
    if graph.classes:
        arrays["class"] = np.array(graph.classes)
    np.savez(file, **arrays)


def read_npz(path: StrPath) -> RawGraph:
    arrays = {}
    try:
        with opened(path) as packed, zipfile.ZipFile(packed) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
            limits.within(unpacked, _MOST_BYTES, "bytes in the arrays")
            for member in archive.infolist():
                name = member.filename.removesuffix(".npy")
                try:
                    with archive.open(member) as file:
                        arrays[name] = np.lib.format.read_array(file, allow_pickle=False)
                except ValueError:  # It holds Python objects, or is no array.
                    if name in ("edge_index", "P", "x") or name.endswith("mask"):
                        raise
    except (*_DAMAGED, MemoryError, OverflowError) as error:
        raise InputError(f"not an .npz archive of plain arrays: {error}") from None
    return _from_arrays(arrays)
