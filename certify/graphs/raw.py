"""A graph as its source gives it, with no feature chosen, and the check that it is simple."""

import gzip
import os
import re
import zlib
from collections.abc import Hashable, Iterable, Mapping, Sequence
from io import BytesIO
from itertools import chain
from typing import Any, Literal, NamedTuple

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from certify.graphs.simple import Integers
from certify.support import limits
from certify.support.errors import InputError
from certify.support.files import StrPath, read_bytes

Listing = Literal["once", "both ways", "either"]
"""How a source lists an edge. `either` is once throughout, or both ways throughout."""

Column = Sequence[Any] | NDArray[Any]
"""An attribute's value at each node or graph, or None where it has none. A value may be a row."""

Record = Mapping[Any, Any]
"""The attributes of one node or graph."""

WEIGHTS_IGNORED = "edge weights are ignored"
EDGE_ATTRIBUTES_IGNORED = "attributes of edges are ignored"


class Reading(NamedTuple):
    """The options that say how to read a user's graphs. Each means the same to every command."""

    features: Mapping[str, str] | Sequence[str] | None = None
    """Where P, P2, ... come from, or for a data set the attributes that a network reads."""
    simplify: bool = False
    header: bool | None = None
    ends: Sequence[str] | None = None
    labels: str | None = None
    unlabelled: object = None
    split: int | None = None


AS_IT_IS = Reading()


class RawGraph(Struct, frozen=True, eq=False):
    """`pairs` has a column for each edge that is listed, with the numbers of its ends."""

    names: Sequence[Any]
    pairs: Integers
    listing: Listing
    attributes: Mapping[str, Column] = {}
    lists_nodes: bool = True
    """If not, the source has only edges, and a label file may add isolated nodes."""
    parts: Integers | None = None
    """For several graphs side by side, the number of each node's graph."""
    graph_attributes: Mapping[str, Column] = {}
    notes: tuple[str, ...] = ()
    naming: tuple[str, ...] = ()
    """The attributes that only name the nodes."""
    misfits: tuple[str, ...] = ()
    """Arrays that have a row neither for each node nor for each graph."""
    titles: Sequence[str] = ()
    """What messages call each graph, if they came one by one. A name is then (graph, own name)."""

    def describe(self, *nodes: int, words: str = "node {}") -> str:
        """The words, filled in with nodes of one graph as the user wrote them."""
        names = [self.names[node] for node in nodes]
        where = f" in {self.titles[names[0][0]]}" if self.titles else ""
        own = (name[1] if self.titles else name for name in names)
        return words.format(*(f"{name!r:.60}" for name in own)) + where


def with_arcs(graph: RawGraph, is_arc: Sequence[bool]) -> RawGraph:
    """If some edges are marked as one-way it is directed input, and the others go both ways."""
    if not any(is_arc):
        return graph
    pairs = np.hstack([graph.pairs, graph.pairs[::-1, ~np.array(is_arc)]])
    return replace(graph, pairs=pairs, listing="both ways")


def is_mask(attribute: str) -> bool:
    """Masks say which nodes count: `mask`, and PyG's `train_mask`, `test_mask`, ..."""
    return bool(re.fullmatch(r"(?i)(.*[\W_]|train|test|val|valid)?masks?", attribute))


def content(path: StrPath) -> bytes:
    """A file's bytes, unpacked if its name ends in .gz."""
    data = read_bytes(path)
    if os.fspath(path).lower().endswith(".gz"):
        try:
            data = gzip.GzipFile(fileobj=BytesIO(data)).read(limits.FILE_BYTES + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(f"not a whole gzip file: {error}") from None
        limits.within(len(data), limits.FILE_BYTES, "bytes in an unpacked file")
    return data


def from_records(
    nodes: Mapping[Any, Record], ends: list[Any], is_arc: list[bool], own: Record, on_edges: bool
) -> RawGraph:
    """From each node's attributes by its name, the edges' ends in turn, and the graph's `own`."""
    pairs, attributes = places(nodes, ends).reshape(-1, 2).T, columns(list(nodes.values()))
    notes = (EDGE_ATTRIBUTES_IGNORED,) if on_edges else ()
    graph = RawGraph(list(nodes), pairs, "once", attributes, notes=notes)
    return with_arcs(replace(graph, graph_attributes=columns([own])), is_arc)


def places(names: Iterable[Hashable], ends: Sequence[Hashable], hint: str = "") -> Integers:
    """Where each end of an edge stands among the names of the nodes."""
    numbers = {name: number for number, name in enumerate(names)}
    try:
        return np.fromiter(map(numbers.__getitem__, ends), np.int64, len(ends))
    except KeyError as error:
        raise InputError(
            f"an edge ends at {error.args[0]!r:.60}, which is not declared as a node{hint}"
        ) from None


def columns(records: Sequence[Record]) -> dict[str, Column]:
    """Attributes by name, from the attributes of each node."""
    keys = dict.fromkeys(chain.from_iterable(records))
    return {str(key): [record.get(key) for record in records] for key in keys}


_FLAWS = (
    ("loop at node {}", "loop{} dropped"),
    ("multiple edges between {} and {}", "repeated edge{} dropped"),
    ("directed edge from {} to {}, with none back", "one-way edge{} made undirected"),
)
"""How to name an example of each, and what `simplify` does about it."""


def simple_edges(graph: RawGraph, simplify: bool) -> tuple[Integers, tuple[str, ...]]:
    """A column for each edge, and a note on what `simplify` has changed, if anything."""
    size = len(graph.names)
    keys, *flawed = _sorted_out(graph)
    limits.within(len(keys), limits.EDGES, "edges")
    edges = np.array(np.divmod(keys, size), dtype=np.int32)
    examples, changes = [], []
    for found, (example, change) in zip(flawed, _FLAWS, strict=True):
        if len(found):
            examples.append(graph.describe(*divmod(int(found[0]), size), words=example))
            changes.append(f"{len(found):,} {change.format('' if len(found) == 1 else 's')}")
    if examples and not simplify:
        raise InputError(
            f"{examples[0]}: the graph must be simple and undirected."
            f" With --simplify (in Python, simplify=True) it is made so: {', '.join(changes)}"
        )
    return edges, (f"made simple: {', '.join(changes)}",) if changes else ()


def _sorted_out(graph: RawGraph) -> tuple[Integers, Integers, Integers, Integers]:
    """The edges, and those with each of the `_FLAWS`, as keys: source times size, plus target."""
    size = len(graph.names)
    source, target = graph.pairs.astype(np.int64, copy=False)
    rising, falling = source < target, source > target
    loops = source[source == target] * (size + 1)
    up, repeats_up = _distinct(source[rising] * size + target[rising])
    down, repeats_down = _distinct(target[falling] * size + source[falling])
    repeats, nothing = np.concatenate([repeats_up, repeats_down]), up[:0]
    if graph.listing != "once" and np.array_equal(up, down):
        return up, loops, repeats, nothing
    keys, in_both = _distinct(np.concatenate([up, down]))
    if graph.listing != "both ways":
        return keys, loops, np.concatenate([repeats, in_both]), nothing
    low, high = np.divmod(np.setdiff1d(down, in_both, assume_unique=True), size)
    one_way = np.concatenate([np.setdiff1d(up, in_both, assume_unique=True), high * size + low])
    return keys, loops, repeats, one_way


def _distinct(keys: Integers) -> tuple[Integers, Integers]:
    """The keys once each, in order, and those that are left over."""
    keys = np.sort(keys)
    is_new = np.diff(keys, prepend=-1) != 0
    return keys[is_new], keys[~is_new]
