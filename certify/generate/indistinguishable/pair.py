"""The certificate for two graphs, with the partitions that colour refinement gives them."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from certify.generate.certificate import Certificate
from certify.graphs.simple import Graph, Integers, numbered

Pair = tuple[Graph, Graph]


def pair_certificate(
    graphs: Pair,
    nodes: tuple[int, int] | None,
    colourings: Sequence[Integers],
    *,
    layers: int | None = None,
    pattern: dict[str, Any] | None = None,
    notes: Sequence[str] = (),
) -> Certificate:
    """The nodes, or else the graphs, look alike for `layers` rounds, or for ever if that is None.

    `colourings` are those of their union: before and after each round, or the one that is stable.
    """
    size = len(graphs[0].names)
    partitions = [np.split(numbered(colours.tolist()), [size]) for colours in colourings]
    body = {
        "graphs": [_as_json(graph) for graph in graphs],
        "nodes": None if nodes is None else list(nodes),
        "layers": layers,
        "total": are_alike(colourings[-1], size, None),
        "partitions": [[classes.tolist() for classes in partition] for partition in partitions],
        "pattern": pattern,
    }
    head = {"format": "certify", "version": 2, "kind": "indistinguishable"}
    return Certificate(head | body | {"remarks": {"notes": list(notes)}})


def are_alike(colours: Integers, size: int, nodes: tuple[int, int] | None) -> bool:
    """`colours` are those of the union, in which the first graph has `size` nodes."""
    if nodes is None:
        return np.array_equal(np.sort(colours[:size]), np.sort(colours[size:]))
    return bool(colours[nodes[0]] == colours[size + nodes[1]])


def _as_json(graph: Graph) -> dict[str, Any]:
    edges = np.sort(graph.edges, axis=0)
    return {
        "nodes": len(graph.names),
        "edges": edges[:, np.lexsort(edges[::-1])].T.tolist(),
        "features": [row.tolist() for row in graph.features.values()],
    }
