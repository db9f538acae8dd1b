"""`certify.graph`: G_N(θ) itself, from the gadgets of Lemma 4.1, and the files that can hold it."""

import os
from collections.abc import Callable
from itertools import accumulate, pairwise
from math import gcd
from typing import Any, BinaryIO, NamedTuple

import numpy as np

from certify.algebra.numbers import Number, abridged
from certify.families.family import Family, Instance, ThetaLike
from certify.families.paper import PAPER
from certify.graphs import edgelist, graphml, objects
from certify.graphs.simple import Graph, Integers
from certify.support import limits
from certify.support.errors import InputError
from certify.support.files import StrPath
from certify.support.outputs import atomic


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


def graph(
    theta: ThetaLike, n: Number, output: StrPath | None = None, *, family: Family = PAPER
) -> Any:
    """G_N(θ) as a networkx graph with the node attributes `P` and `class`.

    With `output` it is written to that file instead, in the format of its suffix.
    """
    if output is None:
        built = family_graph(theta, n, limits.NETWORKX_EDGES, "a networkx graph", family=family)
        return built.to_networkx()
    form = format_of(output)
    built = family_graph(theta, n, form.most_edges, form.name, family=family)
    with atomic(output) as file:
        form.write(built, file)
    return None


def family_graph(
    theta: ThetaLike,
    n: Number,
    most_edges: int = limits.EDGES,
    purpose: str = "a graph",
    *,
    family: Family = PAPER,
) -> Graph:
    """G_N(θ) as arrays. Its nodes are numbered class by class, as `class_nodes` says."""
    instance = family.instance(theta, n)
    nodes, edges = family.graph_size(instance)
    if edges > most_edges:
        raise InputError(
            f"G_N(θ) has {abridged(nodes)} nodes and {abridged(edges)} edges, past the limit of "
            f"{most_edges:,} edges for {purpose}; `certify eval --theta θ --n N` needs no graph"
        )
    limits.within(int(nodes), limits.NODES, "nodes")
    members = class_nodes(family, instance)
    sizes = list(map(len, members))
    parts: list[Integers] = [np.zeros((2, 0), np.int32)]
    for x, y in sorted(pair for pair in family.quotient if pair[0] <= pair[1]):
        d = int(*instance.counts([family.quotient[x, y]]))
        ends = regular_gadget(sizes[x], d) if x == y else bipartite_gadget(sizes[y], d, sizes[x])
        parts.append(ends + np.array([[members[x].start], [members[y].start]], np.int32))
    return Graph(
        range(int(nodes)),
        {k: np.repeat(np.array(row, np.uint8), sizes) for k, row in enumerate(family.features, 1)},
        np.concatenate(parts, axis=1),
        [name for name, size in zip(family.classes, sizes, strict=True) for _ in range(size)],
    )


def class_nodes(family: Family, instance: Instance) -> list[range]:
    """The numbers of the nodes in each class."""
    starts = accumulate(map(int, family.sizes(instance)), initial=0)
    return [range(start, end) for start, end in pairwise(starts)]


def bipartite_gadget(n: int, d: int, m: int | None = None) -> Integers:
    """Each of the m nodes of A gets d of the n nodes of B, and all of those get one degree.

    For m = n, the default, it is Lemma 4.1 (1); else it is that on gcd(m, n) blocks of either side.
    Row 0 holds the ends in A, and row 1 those in B.
    """
    m = m or n
    blocks, nodes = gcd(m, n), np.arange(m, dtype=np.int32)
    first = nodes // (m // blocks) * (n // blocks)
    ends = (first[:, None] + np.arange(d, dtype=np.int32)) % n
    return np.stack([np.repeat(nodes, d), ends.ravel()])


def regular_gadget(n: int, d: int) -> Integers:
    """Lemma 4.1 (2), for even n and 0 ≤ d < n: the next ⌊d/2⌋ nodes, and for odd d the antipode."""
    start, end = bipartite_gadget(n, d // 2)
    half = np.arange(n // 2 if d % 2 else 0, dtype=np.int32)
    return np.hstack([(start, (end + 1) % n), (half, half + n // 2)])
