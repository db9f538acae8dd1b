"""The files of a data set. docs/datasets.md describes them."""

import json
import os
import zipfile
from collections.abc import Mapping
from typing import Any

import numpy as np

from certify.datasets.read import MANIFEST
from certify.datasets.target import Target
from certify.evaluate.quotient import class_values
from certify.families.family import Family, Instance
from certify.families.hub import family_to_json
from certify.graphs.build import family_graph
from certify.language.printing import as_text
from certify.support import limits
from certify.support.outputs import atomic, empty_folder
from certify.support.progress import Progress

EDGES_IN_ALL = 2_000_000_000

Split = Mapping[Instance, Mapping[str, Any]]
"""Each graph, with the keys that its record has in this split alone."""


def manifest_of(target: Target, seed: int) -> dict[str, Any]:
    """Version 2 names a hub family. A data set of the paper's family keeps version 1."""
    family, described = target.family, family_to_json(target.family)
    return {
        "format": "certify dataset",
        "version": 2 if described else 1,
        "seed": seed,
        "target": as_text(target.query),
        "classes": family.classes,
        "P": family.feature(1),
        **({"family": described} if described else {}),
    }


def write_dataset(
    folder: str,
    manifest: dict[str, Any],
    target: Target,
    splits: Mapping[str, Split],
    graphs_up_to: int,
    progress: Progress,
) -> None:
    built = [graph for split in splits.values() for graph in split if graph.n <= graphs_up_to]
    require_buildable(target.family, built, "; lower the N up to which graphs are built")
    for name, split in splits.items():
        if any(graph.n <= graphs_up_to for graph in split):
            empty_folder(os.path.join(folder, name))
        with atomic(os.path.join(folder, f"{name}.jsonl")) as file:
            for number, (graph, more) in enumerate(split.items()):
                progress(name, number, len(split))
                record = {**_record(target, graph), **more}
                if graph.n <= graphs_up_to:
                    record["graph"] = f"{name}/{number}.npz"
                    path = os.path.join(folder, record["graph"])
                    _write_graph(path, target.family, graph, record["labels"])
                file.write(json.dumps(record).encode() + b"\n")
    with atomic(os.path.join(folder, MANIFEST)) as file:  # Last, so that it marks a whole set.
        file.write(json.dumps(manifest, indent=1).encode() + b"\n")


def require_buildable(family: Family, graphs: list[Instance], hint: str) -> None:
    sizes = [family.graph_size(graph) for graph in graphs]
    nodes, edges = [int(n) for n, _ in sizes], [int(m) for _, m in sizes]
    limits.within(max(nodes, default=0), limits.NODES, f"nodes in a graph{hint}")
    limits.within(max(edges, default=0), limits.EDGES, f"edges in a graph{hint}")
    limits.within(sum(edges), EDGES_IN_ALL, f"edges in a data set{hint}")


def _record(target: Target, graph: Instance) -> dict[str, Any]:
    family = target.family
    values = class_values(target.query, family, graph)
    sizes = {} if family.branches is None else {"sizes": list(map(str, family.sizes(graph)))}
    return {
        "n": str(graph.n),
        "theta": list(map(str, graph.theta)),
        "label": int(values[family.judged] > 0),
        "value": str(values[family.judged]),
        "labels": [int(value > 0) for value in values],
        "neighbours": [list(map(str, row)) for row in family.neighbours(graph)],
        **sizes,
        "graph": None,
    }


def _write_graph(path: str, family: Family, graph: Instance, labels: list[int]) -> None:
    sizes = list(map(int, family.sizes(graph)))
    arrays = {
        "x": np.repeat(np.array(family.features, np.float32).T, sizes, axis=0),
        "edge_index": family_graph(graph.theta, int(graph.n), family=family).edge_index(),
        "y": np.repeat(np.array(labels, np.int64), sizes),
        "mask": np.repeat(np.arange(len(sizes)) == family.judged, sizes),
    }
    # np.savez_compressed has no choice of level, and its own is several times slower.
    with atomic(path) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, True, 1) as archive:
        for key, array in arrays.items():
            with archive.open(f"{key}.npy", "w", force_zip64=True) as member:
                np.lib.format.write_array(member, array, allow_pickle=False)
