"""The edges of a simple undirected graph, from a list that may have loops, repeats and arcs."""

from typing import NamedTuple

import numpy as np

from certify.graphs.raw import RawGraph
from certify.graphs.simple import Integers
from certify.support import limits
from certify.support.errors import InputError


class _Flaws(NamedTuple):
    """Each holds a key for each edge: the number of its source times the size, plus its target."""

    loops: Integers
    repeats: Integers
    one_way: Integers


def simple_edges(graph: RawGraph, simplify: bool) -> tuple[Integers, tuple[str, ...]]:
    """A column for each edge, and a note on what `simplify` has changed, if anything."""
    size = len(graph.names)
    keys, flaws = _sorted_out(graph)
    limits.within(len(keys), limits.EDGES, "edges")
    edges = np.array(np.divmod(keys, size), dtype=np.int32)
    if not any(map(len, flaws)):
        return edges, ()
    if not simplify:
        raise InputError(
            f"{_first(flaws, graph)}: the graph must be simple and undirected."
            f" With --simplify (in Python, simplify=True) it is made so: {_changes(flaws)}"
        )
    return edges, (f"made simple: {_changes(flaws)}",)


def _sorted_out(graph: RawGraph) -> tuple[Integers, _Flaws]:
    size = len(graph.names)
    source, target = graph.pairs.astype(np.int64, copy=False)
    rising, falling = source < target, source > target
    loops = source[source == target] * (size + 1)
    up, repeats_up = _distinct(source[rising] * size + target[rising])
    down, repeats_down = _distinct(target[falling] * size + source[falling])
    repeats, nothing = np.concatenate([repeats_up, repeats_down]), up[:0]
    if graph.listing != "once" and np.array_equal(up, down):
        return up, _Flaws(loops, repeats, nothing)
    keys, in_both = _distinct(np.concatenate([up, down]))
    if graph.listing != "both ways":
        return keys, _Flaws(loops, np.concatenate([repeats, in_both]), nothing)
    low, high = np.divmod(np.setdiff1d(down, in_both, assume_unique=True), size)
    one_way = np.concatenate([np.setdiff1d(up, in_both, assume_unique=True), high * size + low])
    return keys, _Flaws(loops, repeats, one_way)


def _distinct(keys: Integers) -> tuple[Integers, Integers]:
    """The keys once each, in order, and those that are left over."""
    keys = np.sort(keys)
    is_new = np.diff(keys, prepend=-1) != 0
    return keys[is_new], keys[~is_new]


def _first(flaws: _Flaws, graph: RawGraph) -> str:
    wordings = (
        "loop at node {}",
        "multiple edges between {} and {}",
        "directed edge from {} to {}, with none back",
    )
    keys, wording = next(pair for pair in zip(flaws, wordings, strict=True) if len(pair[0]))
    ends = divmod(int(keys[0]), len(graph.names))
    return wording.format(*(f"{graph.names[end]!r:.60}" for end in ends))


def _changes(flaws: _Flaws) -> str:
    wordings = ("loop{} dropped", "repeated edge{} dropped", "one-way edge{} made undirected")
    return ", ".join(
        f"{len(keys):,} {wording.format('' if len(keys) == 1 else 's')}"
        for keys, wording in zip(flaws, wordings, strict=True)
        if len(keys)
    )
