"""Reading a split of a data set: as exact numbers, or with torch as PyG's `Data` objects."""

import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import msgspec
import numpy as np

from certify.algebra.numbers import abridged
from certify.families.family import Family, Instance
from certify.families.stated import family_from_json
from certify.support.errors import InputError
from certify.support.files import StrPath, read_bytes
from certify.support.outputs import spare_folder

if TYPE_CHECKING:
    import torch

MANIFEST = "dataset.json"
_DAMAGE = (OSError, EOFError, LookupError, TypeError, ValueError, zipfile.BadZipFile, zlib.error)


class Example(NamedTuple):
    instance: Instance
    labels: list[int]
    """The target's verdict on each class. That on the family's judged class is the label."""
    file: str | None
    """The path of the real graph, if it was built."""


class Manifest(msgspec.Struct):
    version: Literal[1, 2, 3]
    splits: dict[str, int]
    """Those of the family."""
    small: dict[Literal["small_train", "small_test"], int] = {}
    family: dict[str, Any] | None = None
    target: str | None = None


class _Record(msgspec.Struct):
    n: str
    theta: tuple[str, str, str]
    labels: list[int]
    graph: str | None


def read_manifest(folder: StrPath) -> Manifest:
    spare_folder(folder, (os.sep + MANIFEST, ".jsonl", ".npz"))
    with _reading(folder):
        return msgspec.json.decode(read_bytes(os.path.join(folder, MANIFEST)), type=Manifest)


def read_split(folder: StrPath, split: str) -> tuple[Family, list[Example]]:
    """One of the family."""
    manifest = read_manifest(folder)
    if split not in manifest.splits:
        there = ", ".join([*manifest.splits, *manifest.small])
        raise InputError(f"there is no split {split!r:.60}; there are {there}")
    with _reading(folder):
        family = family_from_json(manifest.family)
        with open(os.path.join(folder, f"{split}.jsonl"), "rb") as file:
            records = [msgspec.json.decode(line, type=_Record) for line in file if line.strip()]
        return family, [_example(folder, family, record) for record in records]


def _example(folder: StrPath, family: Family, record: _Record) -> Example:
    if len(record.labels) != len(family.classes):
        raise ValueError("a record needs one label for each class")
    file = record.graph and os.path.join(folder, record.graph)
    return Example(family.instance(record.theta, record.n), record.labels, file)


@contextmanager
def _reading(folder: StrPath) -> Iterator[None]:
    try:
        yield
    except (*_DAMAGE, msgspec.DecodeError) as error:
        raise InputError(f"the data set in {folder} is damaged: {error!s:.200}") from None


def load_split(
    folder: StrPath, split: str, *, quotient: bool = False, dtype: "torch.dtype | None" = None
) -> list[Any]:
    """Each instance with `x`, `edge_index`, the labels `y`, the judged class's `mask`, and `n`.

    A quotient has a node for each class. Its `edge_weight` counts neighbours and its `class_size`
    nodes, so that a network which sums weighted messages gives on it what it gives on the graph.
    """
    from certify.bridge.run import torch  # isort: skip  # It says what to install.
    from torch_geometric.data import Data

    dtype = dtype or torch.get_default_dtype()
    if split in read_manifest(folder).small:
        with _reading(folder):
            arrays = _tensors(os.path.join(folder, f"{split}.npz"), dtype)
            parts = arrays.pop("batch")
        graphs = [Data(**arrays).subgraph(parts == part) for part in parts.unique()]
        for graph in graphs if quotient else ():  # Each node is a class of its own.
            graph.edge_weight = torch.ones(graph.num_edges, dtype=dtype)
            graph.class_size = torch.ones(graph.num_nodes, dtype=dtype)
        return graphs
    family, examples = read_split(folder, split)
    with _reading(folder):
        tensors = [_quotient(family, e, dtype) if quotient else _graph(e, dtype) for e in examples]
    return [Data(n=int(e.instance.n), **each) for e, each in zip(examples, tensors, strict=True)]


def _graph(example: Example, dtype: "torch.dtype") -> dict[str, Any]:
    if example.file is None:
        raise InputError(
            f"an instance with N = {abridged(example.instance.n)} was not built as a graph; "
            "load it with quotient=True"
        )
    return _tensors(example.file, dtype)


def _tensors(file: str, dtype: "torch.dtype") -> dict[str, Any]:
    import torch

    with np.load(file, allow_pickle=False) as arrays:
        tensors = {key: torch.from_numpy(array) for key, array in arrays.items()}
    return tensors | {"x": tensors["x"].to(dtype)}


def _quotient(family: Family, example: Example, dtype: "torch.dtype") -> dict[str, Any]:
    import torch

    graph = example.instance
    if int(max(2 * graph.n, *graph.counts(family.quotient.values()))) > 2 / torch.finfo(dtype).eps:
        raise InputError(
            f"{dtype} cannot hold the neighbour counts at N = {abridged(graph.n)} exactly; "
            "choose torch.float64, or read the exact numbers from the .jsonl file"
        )
    counts = torch.tensor([list(map(int, row)) for row in family.neighbours(graph)], dtype=dtype)
    target, source = counts.nonzero().T
    return {
        "x": torch.tensor(family.features, dtype=dtype).T.contiguous(),
        "edge_index": torch.stack([source, target]),
        "edge_weight": counts[target, source],
        "class_size": torch.tensor([float(int(size)) for size in family.sizes(graph)], dtype=dtype),
        "y": torch.tensor(example.labels),
        "mask": torch.arange(len(family.classes)) == family.judged,
    }
