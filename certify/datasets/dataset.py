"""`certify.dataset`: seeded, balanced and exactly labelled splits, as files (docs/format.md)."""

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
from certify.datasets.sample import Judged, Sampler, Sizes, arrays_of, small_splits
from certify.evaluate.quotient import class_values
from certify.families.family import Family, Instance
from certify.families.paper import PAPER
from certify.families.stated import family_to_json, version_of
from certify.graphs.build import family_graph
from certify.inputs import Source, as_expression
from certify.language.expression import Expression
from certify.language.printing import as_text
from certify.support import limits
from certify.support.errors import InputError, NoClaim
from certify.support.files import StrPath
from certify.support.outputs import all_or_nothing, atomic, empty_folder
from certify.support.progress import Progress, silent
from certify.target import Target, separated

INSTANCES = 1_000_000
N_DIGITS = 1_000
SMALL_GRAPHS = 10_000
"""The limits on one data set."""

_TRAIN_N, _BUILT_N = (10, 40), 200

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
    small: int = 400,
    train_n: Sizes = _TRAIN_N,
    test_n: Sizes = (60, 120),
    graphs_up_to: int = _BUILT_N,
    target: Source | None = None,
    model: Any = None,
    inputs: Sequence[str] | None = None,
    output: Part | None = None,
    threshold: Threshold | None = None,
    progress: Progress = silent,
) -> dict[str, Any]:
    """Write a target's splits to a new folder, and give its manifest.

    `train`, `test` and `hard` are graphs of the target's family, in quotient form, and built if
    N ≤ `graphs_up_to`. `small_train` and `small_test` have `small` graphs of any shape each, and
    are all that a target without a family gets. A `model` (a module, an expression or a `Path`)
    adds the split `failures` and changes no other.
    """
    _check_options(train, test, pairs, small, train_n, test_n)
    empty_folder(folder)
    query = None if target is None else as_expression(target)
    try:
        labelling = separated(query, progress)
    except NoClaim:
        if query is None or not query.exact or model is not None:
            raise
        if not all((drawn := small_splits(query, seed, small)).values()):
            raise
        return _finish(os.fspath(folder), _head(query, seed, None) | {"splits": {}}, drawn)
    drawn = small_splits(labelling.query, seed, small)
    usage = Usage(inputs, output, threshold, features=len(labelling.family.features))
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
    manifest = _head(labelling.query, seed, labelling.family)
    if graphs_up_to == _BUILT_N and manifest["version"] == 3:  # Its graphs may grow as N⁴ or more.
        edges = {g: labelling.family.graph_size(g)[1] for split in splits.values() for g in split}
        graphs_up_to = min(
            [_BUILT_N, *(int(g.n) - 1 for g in edges if edges[g] > 10 * _BUILT_N**2)]
        )
    if judge:
        graphs = {name: list(split) for name, split in splits.items()}
        graphs["failures"] = [
            *sampler.at_most(test // 2, Random(f"{seed} failures"), test_n, hard=False),
            *sampler.at_most(pairs, Random(f"{seed} failures"), test_n, hard=True),
        ]
        manifest["model"], failures = _errors(judge, graphs, graphs_up_to)
        splits["failures"] = failures.graphs
        if isinstance(judge, Exact):
            manifest["model"]["wrong"] |= {k: judge.wrong_on(v) for k, v in drawn.items() if v}
    manifest["splits"] = {name: len(split) for name, split in splits.items()}
    _write_family(os.fspath(folder), labelling, splits, graphs_up_to, progress)
    return _finish(os.fspath(folder), manifest, drawn)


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


def _check_options(train: int, test: int, pairs: int, small: int, *ranges: Sizes) -> None:
    if min(train, test, pairs, small) < 0 or train % 2 or test % 2 or small % 2:
        raise InputError("no count is negative, and a balanced split has an even number of graphs")
    limits.within(train + test + 2 * pairs, INSTANCES, "graphs in a data set")
    limits.within(small, SMALL_GRAPHS, "small graphs in a split")
    for low, high in ranges:
        if not 1 <= low <= high:
            raise InputError("a range of N is its least and its greatest value, such as 10:40")
        limits.within(len(str(fmpz(high))), N_DIGITS, "digits of N in a data set")


def _head(query: Expression, seed: int, family: Family | None) -> dict[str, Any]:
    """Version 1 has the paper's family, version 2 a hub family, and version 3 another or none."""
    head = {"format": "certify dataset", "version": 3, "seed": seed, "target": as_text(query)}
    if family is not None:
        head |= {"version": version_of(family), "classes": family.classes, "P": family.feature(1)}
        if described := family_to_json(family):
            head["family"] = described
    return head


def _write_family(
    folder: str,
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


def _finish(
    folder: str, manifest: dict[str, Any], small: dict[str, list[Judged]]
) -> dict[str, Any]:
    manifest["small"] = {name: len(split) for name, split in small.items() if split}
    for name in manifest["small"]:
        _write_arrays(os.path.join(folder, f"{name}.npz"), arrays_of(small[name]))
    with atomic(os.path.join(folder, MANIFEST)) as file:  # Last, so that it marks a whole set.
        file.write(json.dumps(manifest, indent=1).encode() + b"\n")
    return manifest


def require_buildable(family: Family, graphs: list[Instance], hint: str) -> None:
    sizes = [family.graph_size(graph) for graph in graphs]
    nodes, edges = [int(n) for n, _ in sizes], [int(m) for _, m in sizes]
    limits.within(max(nodes, default=0), limits.NODES, f"nodes in a graph{hint}")
    limits.within(max(edges, default=0), limits.EDGES, f"edges in a graph{hint}")
    limits.within(sum(edges), EDGES_IN_ALL, f"edges in a data set{hint}")


def _record(target: Target, graph: Instance) -> dict[str, Any]:
    family = target.family
    values = class_values(target.query, family, graph)
    sizes = {} if family == PAPER else {"sizes": list(map(str, family.sizes(graph)))}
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
    _write_arrays(path, arrays)


def _write_arrays(path: str, arrays: Mapping[str, Any]) -> None:
    # np.savez_compressed has no choice of level, and its own is several times slower.
    with atomic(path) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, True, 1) as archive:
        for key, array in arrays.items():
            with archive.open(f"{key}.npy", "w", force_zip64=True) as member:
                np.lib.format.write_array(member, array, allow_pickle=False)
