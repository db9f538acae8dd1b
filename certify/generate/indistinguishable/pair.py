"""The certificate for two graphs, with the partitions that colour refinement gives them."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from certify.generate.certificate import Certificate
from certify.graphs.refinement import Refinement, feature_colours
from certify.graphs.simple import Graph, Integers


def pair_certificate(
    graphs: tuple[Graph, Graph],
    nodes: tuple[int, int] | None,
    *,
    layers: int | None = None,
    pattern: dict[str, Any] | None = None,
    notes: Sequence[str] = (),
) -> Certificate:
    """The nodes, or else the graphs, look alike for `layers` rounds, or for ever if that is None.

    If more rounds do not tell them apart either, the certificate says so.
    """
    first, second = graphs
    size = len(first.names)
    both = Graph(
        range(size + len(second.names)),
        {k: np.concatenate([row, second.features[k]]) for k, row in first.features.items()},
        np.hstack([first.edges, second.edges + size]),
    )
    refinement = Refinement(both, feature_colours(both))
    last = refinement.run(None)
    partitions = [np.split(refinement.colours, [size])]
    if layers is None or _alike(partitions[0], nodes):
        layers = None
    else:
        rounds = range(min(layers, last) + 1)
        partitions = [np.split(refinement.colours_after(round), [size]) for round in rounds]
    body = {
        "graphs": [_as_json(graph) for graph in graphs],
        "nodes": None if nodes is None else list(nodes),
        "layers": layers,
        "total": _alike(partitions[-1], None),
        "partitions": [[classes.tolist() for classes in partition] for partition in partitions],
        "pattern": pattern,
    }
    head = {"format": "certify", "version": 2, "kind": "indistinguishable"}
    return Certificate(head | body | {"remarks": {"notes": list(notes)}})


def _alike(partition: Sequence[Integers], nodes: tuple[int, int] | None) -> bool:
    first, second = partition
    if nodes is None:
        return np.array_equal(np.sort(first), np.sort(second))
    return bool(first[nodes[0]] == second[nodes[1]])


def _as_json(graph: Graph) -> dict[str, Any]:
    return {
        "nodes": len(graph.names),
        "edges": sorted(np.sort(graph.edges, axis=0).T.tolist()),
        "features": [row.tolist() for row in graph.features.values()],
    }
