"""`certify.load_split`: a split of a data set, as PyTorch Geometric's `Data` objects."""

import json
import os
import zipfile
import zlib
from typing import TYPE_CHECKING, Any

import numpy as np

from certify.datasets.folders import MANIFEST
from certify.families.paper import PAPER
from certify.support.errors import InputError
from certify.support.files import StrPath, read_bytes

if TYPE_CHECKING:
    import torch

_DAMAGE = (OSError, EOFError, LookupError, TypeError, ValueError, zipfile.BadZipFile, zlib.error)


def load_split(
    folder: StrPath, split: str, *, quotient: bool = False, dtype: "torch.dtype | None" = None
) -> list[Any]:
    """Each instance with `x`, `edge_index`, the labels `y`, the `mask` of class O, and `n`.

    A quotient has a node for each class, and its `edge_weight` counts neighbours, so that a
    network which sums weighted messages gives on it what it gives on the graph.
    """
    from certify.torch.run import torch  # isort: skip  # It says what to install.
    from torch_geometric.data import Data

    dtype = dtype or torch.get_default_dtype()
    try:
        splits = json.loads(read_bytes(os.path.join(folder, MANIFEST)))["splits"]
        if split not in splits:
            raise InputError(f"there is no split {split!r:.60}; there are {', '.join(splits)}")
        with open(os.path.join(folder, f"{split}.jsonl"), "rb") as file:
            records = [json.loads(line) for line in file if line.strip()]
        return [
            Data(n=int(r["n"]), **(_quotient(r, dtype) if quotient else _graph(folder, r, dtype)))
            for r in records
        ]
    except _DAMAGE as error:
        raise InputError(f"the data set in {folder} is damaged: {error!s:.200}") from None


def _graph(folder: StrPath, record: dict[str, Any], dtype: "torch.dtype") -> dict[str, Any]:
    import torch

    if record["graph"] is None:
        raise InputError(
            f"an instance with N = {record['n']:.40} was not built as a graph; "
            "load it with quotient=True"
        )
    with np.load(os.path.join(folder, record["graph"]), allow_pickle=False) as arrays:
        tensors = {key: torch.from_numpy(arrays[key]) for key in ("x", "edge_index", "y", "mask")}
    return tensors | {"x": tensors["x"].to(dtype)}


def _quotient(record: dict[str, Any], dtype: "torch.dtype") -> dict[str, Any]:
    import torch

    if 2 * int(record["n"]) > 2 / torch.finfo(dtype).eps:
        raise InputError(
            f"{dtype} cannot hold the neighbour counts at N = {record['n']:.40} exactly; "
            "choose torch.float64, or read the exact numbers from the .jsonl file"
        )
    counts = torch.tensor([list(map(int, row)) for row in record["neighbours"]], dtype=dtype)
    target, source = counts.nonzero().T
    return {
        "x": torch.tensor(PAPER.feature(1), dtype=dtype)[:, None],
        "edge_index": torch.stack([source, target]),
        "edge_weight": counts[target, source],
        "y": torch.tensor(record["labels"]),
        "mask": torch.arange(len(PAPER.feature(1))) == 0,
    }
