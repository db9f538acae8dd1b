"""`certify.dataset`: seeded, balanced and exactly labelled splits, as files (docs/datasets.md)."""

import json
import os
import zipfile
from collections.abc import Mapping, Sequence
from random import Random
from typing import Any

import numpy as np
from flint import fmpz

from certify.bridge.interface import Part, Threshold, Usage
from certify.datasets.failures import Exact, Failures, Observed, judge_of
from certify.datasets.read import MANIFEST
from certify.datasets.sample import Sampler, Sizes
from certify.evaluate.quotient import class_values
from certify.families.family import Family, Instance
from certify.families.hub import family_to_json
from certify.graphs.build import family_graph
from certify.inputs import Source
from certify.language.printing import as_text
from certify.support import limits
from certify.support.errors import InputError
from certify.support.files import StrPath
from certify.support.outputs import all_or_nothing, atomic, empty_folder
from certify.support.progress import Progress, silent
from certify.target import Target, separated

INSTANCES = 1_000_000
N_DIGITS = 1_000
"""The limits on one data set."""

_TRAIN_N = (10, 40)

EDGES_IN_ALL = 2_000_000_000

Split = Mapping[Instance, Mapping[str, Any]]
"""Each graph, with the keys that its record has in this split alone."""


@all_or_nothing()
def dataset(
    folder: StrPath,
    *,
    seed: int = 0,
    train: int = 200,
    test: int = 40,
    pairs: int = 20,
    train_n: Sizes = _TRAIN_N,
    test_n: Sizes = (60, 120),
    graphs_up_to: int = 200,
    target: Source | None = None,
    model: Any = None,
    inputs: Sequence[str] | None = None,
    output: Part | None = None,
    threshold: Threshold | None = None,
    progress: Progress = silent,
) -> dict[str, Any]:
    """Write the splits `train`, `test` and `hard` to a new folder, and give its manifest.

    Every instance is written in quotient form, and as a graph if N ≤ `graphs_up_to`. A `model`
    (a module, an expression or a `Path`) adds the split `failures` and changes no other.
    """
    _check_options(train, test, pairs, train_n, test_n)
    empty_folder(folder)
    labelling = separated(target, progress)
    usage = Usage(inputs, output, threshold, len(labelling.family.features))
    judge = None if model is None else judge_of(model, usage, labelling, progress)
    # A target may accept few of the small graphs, and the default range is cut to fit E⋆.
    widens = target is not None and train_n == _TRAIN_N
    sampler, training = _training(labelling, seed, train // 2, train_n, 3 if widens else 0)
    splits: dict[str, Split] = {
        "train": {graph: {} for graph in training},
        "test": {graph: {} for graph in sampler.split("test", seed, test // 2, test_n)},
        "hard": {
            graph: {"pair": k // 2}
            for k, graph in enumerate(sampler.split("hard", seed, pairs, test_n))
        },
    }
    manifest = manifest_of(labelling, seed)
    if judge:
        graphs = {name: list(split) for name, split in splits.items()}
        graphs["failures"] = [
            *sampler.at_most(test // 2, Random(f"{seed} failures"), test_n, hard=False),
            *sampler.at_most(pairs, Random(f"{seed} failures"), test_n, hard=True),
        ]
        manifest["model"], failures = _errors(judge, graphs, graphs_up_to)
        splits["failures"] = failures.graphs
    manifest["splits"] = {name: len(split) for name, split in splits.items()}
    write_dataset(os.fspath(folder), manifest, labelling, splits, graphs_up_to, progress)
    return manifest


def _training(
    target: Target, seed: int, pairs: int, sizes: Sizes, doublings: int
) -> tuple[Sampler, list[Instance]]:
    """If the range of N has too few graphs, its upper end is doubled, at most so often."""
    sampler = Sampler(target)
    try:
        return sampler, sampler.split("train", seed, pairs, sizes)
    except InputError:
        if not doublings:
            raise
    return _training(target, seed, pairs, (sizes[0], 2 * sizes[1]), doublings - 1)


def _errors(
    judge: Exact | Observed, graphs: dict[str, list[Instance]], graphs_up_to: int
) -> tuple[dict[str, Any], Failures]:
    """What the manifest says of the model, and its failures among the fresh graphs."""
    summary: dict[str, Any] = {}
    if isinstance(judge, Exact):
        graphs["failures"][:0] = judge.witnesses()
    else:
        every = [graph for split in graphs.values() for graph in split]
        if any(graph.n > graphs_up_to for graph in every):
            raise InputError(
                "this model has no exact translation, so it must be run on real graphs; "
                "raise the N up to which graphs are built, or lower the range of N"
            )
        require_buildable(judge.target.family, every, "; lower the range of N")
        summary = {"observed": True}
    if judge.threshold is None:
        summary["open_threshold"] = True
    failures = {name: judge.failures(split) for name, split in graphs.items()}
    fresh = failures.pop("failures")
    wrong = {name: found.wrong for name, found in failures.items()}
    return {"wrong": wrong, "notes": judge.notes, **summary}, fresh


def _check_options(train: int, test: int, pairs: int, *ranges: Sizes) -> None:
    if min(train, test, pairs) < 0 or train % 2 or test % 2:
        raise InputError("no count is negative, and a balanced split has an even number of graphs")
    limits.within(train + test + 2 * pairs, INSTANCES, "graphs in a data set")
    for low, high in ranges:
        if not 1 <= low <= high:
            raise InputError("a range of N is its least and its greatest value, such as 10:40")
        limits.within(len(str(fmpz(high))), N_DIGITS, "digits of N in a data set")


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
