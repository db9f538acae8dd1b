"""`certify.graph`: G_N(θ) itself, from the gadgets of Lemma 4.1."""

from typing import Any

import numpy as np

from certify.algebra.numbers import Number, abridged
from certify.families.paper import PAPER
from certify.families.theta import ThetaLike
from certify.graphs.formats import format_of
from certify.graphs.simple import Graph, Integers
from certify.support import limits
from certify.support.errors import InputError
from certify.support.files import StrPath, atomic


def graph(theta: ThetaLike, n: Number, output: StrPath | None = None) -> Any:
    """G_N(θ) as a networkx graph with the node attributes `P` and `class`.

    With `output` it is written to that file instead, in the format of its suffix.
    """
    if output is None:
        return family_graph(theta, n, limits.NETWORKX_EDGES, "a networkx graph").to_networkx()
    form = format_of(output)
    built = family_graph(theta, n, form.most_edges, form.name)
    with atomic(output) as file:
        form.write(built, file)
    return None


def family_graph(
    theta: ThetaLike, n: Number, most_edges: int = limits.EDGES, purpose: str = "a graph"
) -> Graph:
    """G_N(θ) as arrays. Class number k holds the nodes from 2Nk to 2N(k + 1) − 1."""
    instance = PAPER.instance(theta, n)
    nodes, edges = PAPER.graph_size(instance)
    if edges > most_edges:
        raise InputError(
            f"G_N(θ) has {abridged(nodes)} nodes and {abridged(edges)} edges, past the limit of "
            f"{most_edges:,} edges for {purpose}; `certify eval --theta θ --n N` needs no graph"
        )
    size = int(2 * instance.n)
    parts = []
    for x, row in enumerate(PAPER.neighbours(instance)):
        for y in range(x, len(row)):
            gadget = regular_gadget if x == y else bipartite_gadget
            parts.append(gadget(size, int(row[y])) + np.array([[x], [y]], np.int32) * size)
    return Graph(
        range(int(nodes)),
        np.repeat(np.array(PAPER.feature(1), np.uint8), size),
        np.concatenate(parts, axis=1),
        [name for name in PAPER.classes for _ in range(size)],
    )


def _shifts(n: int, first: int, count: int) -> Integers:
    """The pairs (j, j + s) in ℤₙ, for `count` shifts s from `first` on."""
    start = np.arange(n, dtype=np.int32)[:, None]
    end = (start + np.arange(first, first + count, dtype=np.int32)) % n
    return np.stack([np.repeat(start, count), end.ravel()])


def bipartite_gadget(n: int, d: int) -> Integers:
    """Lemma 4.1 (1), for 0 ≤ d ≤ n: row 0 holds the ends in A, and row 1 those in B."""
    return _shifts(n, 0, d)


def regular_gadget(n: int, d: int) -> Integers:
    """Lemma 4.1 (2), for even n and 0 ≤ d < n."""
    antipodal = _shifts(n, n // 2, d % 2)[:, : n // 2]
    return np.concatenate([_shifts(n, 1, d // 2), antipodal], axis=1)
