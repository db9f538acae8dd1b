"""`certify.load_split`: a split of a data set, as PyTorch Geometric's `Data` objects."""

import zipfile
import zlib
from typing import TYPE_CHECKING, Any

import numpy as np

from certify.algebra.numbers import abridged
from certify.datasets.read import Example, damaged, read_split
from certify.families.family import Family
from certify.support.errors import InputError
from certify.support.files import StrPath

if TYPE_CHECKING:
    import torch

_DAMAGE = (OSError, EOFError, LookupError, TypeError, ValueError, zipfile.BadZipFile, zlib.error)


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
    family, examples = read_split(folder, split)
    try:
        tensors = [_quotient(family, e, dtype) if quotient else _graph(e, dtype) for e in examples]
    except _DAMAGE as error:
        raise damaged(folder, error) from None
    return [Data(n=int(e.instance.n), **each) for e, each in zip(examples, tensors, strict=True)]


def _graph(example: Example, dtype: "torch.dtype") -> dict[str, Any]:
    import torch

    if example.file is None:
        raise InputError(
            f"an instance with N = {abridged(example.instance.n)} was not built as a graph; "
            "load it with quotient=True"
        )
    with np.load(example.file, allow_pickle=False) as arrays:
        tensors = {key: torch.from_numpy(arrays[key]) for key in ("x", "edge_index", "y", "mask")}
    return tensors | {"x": tensors["x"].to(dtype)}


def _quotient(family: Family, example: Example, dtype: "torch.dtype") -> dict[str, Any]:
    import torch

    graph = example.instance
    if int(max(2 * graph.n, graph.t)) > 2 / torch.finfo(dtype).eps:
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
