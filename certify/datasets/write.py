"""`certify.dataset`: seeded, balanced and exactly labelled splits of the family."""

import json
import os
import zipfile
from collections.abc import Sequence
from itertools import islice
from random import Random
from typing import Any

import numpy as np
from flint import fmpq, fmpz

from certify.checking.check import check
from certify.datasets.folders import MANIFEST, empty_folder, require_empty
from certify.datasets.sample import Sampler, Sizes, take
from certify.evaluate.instances import judged_values
from certify.evaluate.quotient import class_values
from certify.families.paper import PAPER, estar
from certify.families.theta import Instance
from certify.generate.refutation.refute import refute
from certify.generate.separation.sweep import find_flip
from certify.generate.separation.wall import ESTAR_WALL
from certify.graphs.build import family_graph
from certify.inputs import Source, as_expression
from certify.language.expression import Expression
from certify.language.to_text import as_text
from certify.support import limits
from certify.support.errors import CertifyError, InputError, NoClaim
from certify.support.files import StrPath, atomic
from certify.support.progress import Progress, silent
from certify.torch.model import is_export, read_model

INSTANCES = 1_000_000
N_DIGITS = 1_000
EDGES_IN_ALL = 2_000_000_000
"""The limits on one data set."""

_BATCH = 64


def dataset(
    folder: StrPath,
    *,
    seed: int = 0,
    train: int = 200,
    test: int = 40,
    pairs: int = 20,
    train_n: Sizes = (10, 40),
    test_n: Sizes = (60, 120),
    graphs_up_to: int = 200,
    target: Source | None = None,
    model: Any = None,
    inputs: Sequence[str] | None = None,
    progress: Progress = silent,
) -> dict[str, Any]:
    """Write the splits `train`, `test` and `hard` to a new folder, and give its manifest.

    Every instance is written in quotient form, and as a graph if N ≤ `graphs_up_to`. A `model`
    (a module, an expression or a `Path`) adds the split `failures` and changes no other.
    """
    _check_options(train, test, pairs, train_n, test_n)
    require_empty(folder)
    query = estar() if target is None else as_expression(target)
    wall = ESTAR_WALL if target is None else find_flip(query, PAPER, progress).wall
    candidate = None if model is None else _expression_of(model, inputs)
    sampler = Sampler(query, wall)
    plan = {"train": (train // 2, train_n), "test": (test // 2, test_n), "hard": (pairs, test_n)}
    splits = {}
    for name, (count, sizes) in plan.items():
        drawn = sampler.pairs(Random(f"{seed} {name}"), sizes, name == "hard")
        splits[name] = take(drawn, count, name, sizes)
    manifest: dict[str, Any] = {"format": "certify dataset", "version": 1, "seed": seed}
    manifest |= {"target": as_text(query), "classes": PAPER.classes, "P": PAPER.feature(1)}
    if candidate:
        wrong = {name: len(_failing(candidate, sampler, graphs)) for name, graphs in splits.items()}
        manifest["model"] = {"wrong": wrong, "notes": candidate.notes}
        fresh = [
            graph
            for hard, count in ((False, test // 2), (True, pairs))
            for pair in islice(sampler.pairs(Random(f"{seed} failures"), test_n, hard), count)
            for graph in pair
        ]
        found = [*_witnesses(candidate, query, target is None), *fresh]
        splits["failures"] = _failing(candidate, sampler, list(dict.fromkeys(found)))
    manifest["splits"] = {name: len(graphs) for name, graphs in splits.items()}
    _write(os.fspath(folder), splits, query, candidate, graphs_up_to, progress)
    with atomic(os.path.join(folder, MANIFEST)) as file:  # Last, so that it marks a whole set.
        file.write(json.dumps(manifest, indent=1).encode() + b"\n")
    return manifest


def _expression_of(model: Any, inputs: Sequence[str] | None) -> Expression:
    is_text_file = isinstance(model, os.PathLike) and not is_export(model)
    if is_text_file or isinstance(model, str | Expression):
        return as_expression(model)
    return read_model(model, inputs, evaluate=True).fused().expression


def _check_options(train: int, test: int, pairs: int, *ranges: Sizes) -> None:
    if min(train, test, pairs) < 0 or train % 2 or test % 2:
        raise InputError("no count is negative, and a balanced split has an even number of graphs")
    limits.within(train + test + 2 * pairs, INSTANCES, "graphs in a data set")
    for low, high in ranges:
        if not 1 <= low <= high:
            raise InputError("a range of N is its least and its greatest value, such as 10:40")
        limits.within(len(str(fmpz(high))), N_DIGITS, "digits of N in a data set")


def _values(expression: Expression, graphs: list[Instance]) -> list[fmpq]:
    batches = (graphs[start : start + _BATCH] for start in range(0, len(graphs), _BATCH))
    return [value for batch in batches for value in judged_values(expression, PAPER, batch)]


def _failing(candidate: Expression, sampler: Sampler, graphs: list[Instance]) -> list[Instance]:
    rows = zip(graphs, _values(candidate, graphs), _values(sampler.target, graphs), strict=True)
    return [graph for graph, value, truth in rows if (value > 0) != (truth > 0)]


def _witnesses(candidate: Expression, query: Expression, is_estar: bool) -> list[Instance]:
    """The graphs of a refutation, which may lie far beyond the N of any split."""
    try:
        verdict = check(refute(candidate, target=None if is_estar else query))
    except NoClaim:
        return []
    if not verdict:
        raise CertifyError(f"a bug in certify: the kernel does not accept a refutation: {verdict}")
    graphs = []
    for witness in (verdict.facts["graph"], *(verdict.facts["pair"] or {}).values()):
        n, (u1, u2, alpha) = fmpz(witness["n"]), PAPER.theta(witness["theta"])
        graphs.append(Instance(n, (n * u1).p, (n * u2).p, (2 * n * alpha).p))
    return graphs


def _write(
    folder: str,
    splits: dict[str, list[Instance]],
    query: Expression,
    candidate: Expression | None,
    graphs_up_to: int,
    progress: Progress,
) -> None:
    built = [graph for graphs in splits.values() for graph in graphs if graph.n <= graphs_up_to]
    edges = [int(PAPER.graph_size(graph)[1]) for graph in built]
    hint = "; lower the N up to which graphs are built"
    limits.within(max(edges, default=0), limits.EDGES, f"edges in a graph{hint}")
    limits.within(sum(edges), EDGES_IN_ALL, f"edges in a data set{hint}")
    empty_folder(folder)
    for name, graphs in splits.items():
        if any(graph.n <= graphs_up_to for graph in graphs):
            empty_folder(os.path.join(folder, name))
        outputs = _values(candidate, graphs) if candidate and name == "failures" else None
        with atomic(os.path.join(folder, f"{name}.jsonl")) as file:
            for number, graph in enumerate(graphs):
                progress(name, number, len(graphs))
                record = _record(graph, query)
                if name == "hard":
                    record["pair"] = number // 2
                if outputs:
                    record["model"] = str(outputs[number])
                if graph.n <= graphs_up_to:
                    record["graph"] = f"{name}/{number}.npz"
                    _write_graph(os.path.join(folder, record["graph"]), graph, record["labels"])
                file.write(json.dumps(record).encode() + b"\n")


def _record(graph: Instance, query: Expression) -> dict[str, Any]:
    theta = graph.theta
    values = class_values(query, PAPER, graph)
    return {
        "n": str(graph.n),
        "theta": list(map(str, theta)),
        "label": int(values[0] > 0),
        "value": str(values[0]),
        "labels": [int(value > 0) for value in values],
        "neighbours": [list(map(str, row)) for row in PAPER.neighbours(graph)],
        "graph": None,
    }


def _write_graph(path: str, graph: Instance, labels: list[int]) -> None:
    built, size = family_graph(graph.theta, int(graph.n)), 2 * int(graph.n)
    arrays = {
        "x": built.feature.astype(np.float32)[:, np.newaxis],
        "edge_index": built.edge_index(),
        "y": np.repeat(np.array(labels, np.int64), size),
        "mask": np.arange(5 * size) < size,
    }
    # np.savez_compressed has no choice of level, and its own is several times slower.
    with atomic(path) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, True, 1) as archive:
        for key, array in arrays.items():
            with archive.open(f"{key}.npy", "w", force_zip64=True) as member:
                np.lib.format.write_array(member, array, allow_pickle=False)
