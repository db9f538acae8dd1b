"""NumPy archives with `edge_index`, as PyTorch Geometric takes it."""

import zipfile
import zlib
from tokenize import TokenError
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from certify.graphs.simple import Graph, Integers, boolean, feature_name, simple_graph
from certify.support import limits
from certify.support.errors import InputError, UnreadableFile
from certify.support.files import StrPath

_MOST_BYTES = 32 * limits.EDGES + 2**16
"""Two directions, two ends and eight bytes to an edge, and a header."""

_DAMAGED = (ValueError, EOFError, RuntimeError, TokenError, zipfile.BadZipFile, zlib.error)


def write(graph: Graph, file: BinaryIO) -> None:
    arrays: dict[str, Any] = {
        "edge_index": graph.edge_index(),
        "x": np.stack(list(graph.features.values()), axis=1, dtype=np.float32),
        **{feature_name(index): row.astype(np.int64) for index, row in graph.features.items()},
    }
    if graph.classes:
        arrays["class"] = np.array(graph.classes)
    np.savez(file, **arrays)


def _arrays(path: StrPath) -> dict[str, NDArray[Any]]:
    arrays = {}
    try:
        with zipfile.ZipFile(path) as archive:
            for member in archive.infolist():
                name = member.filename.removesuffix(".npy")
                if name in ("edge_index", "P", "x"):
                    limits.within(member.file_size, _MOST_BYTES, "bytes in an array")
                    with archive.open(member) as file:
                        arrays[name] = np.lib.format.read_array(file, allow_pickle=False)
    except OSError as error:
        raise UnreadableFile(f"cannot read {path}: {error.strerror or error}") from None
    except (*_DAMAGED, MemoryError, OverflowError) as error:
        raise InputError(f"not an .npz archive of plain arrays: {error}") from None
    return arrays


def _feature(arrays: dict[str, NDArray[Any]]) -> Integers:
    name = "P" if "P" in arrays else "x"
    if name not in arrays:
        raise InputError("missing feature: there is no array P or x")
    values = arrays[name]
    if values.dtype.kind not in "biuf" or values.ndim == 0 or values.shape[1:] not in ((), (1,)):
        raise InputError(
            f"the feature P must be one number to a node, but {name} holds {values.dtype}"
            f" in the shape {values.shape}"
        )
    values = values.ravel()
    for node in np.flatnonzero((values != 0) & (values != 1))[:1].tolist():
        boolean(node, values[node].item())
    x = arrays.get("x", values)
    if x.size == values.size and not np.array_equal(x.ravel(), values):
        raise InputError("the arrays P and x give different features; keep the one that you mean")
    return values.astype(np.uint8)


def read(path: StrPath) -> Graph:
    arrays = _arrays(path)
    if "edge_index" not in arrays:
        raise InputError("there is no array edge_index")
    pairs, feature = arrays["edge_index"], _feature(arrays)
    if pairs.ndim != 2 or len(pairs) != 2 or (pairs.size and pairs.dtype.kind not in "iu"):
        raise InputError(
            f"edge_index must hold integers in two rows, but holds {pairs.dtype}"
            f" in the shape {pairs.shape}"
        )
    if len(outside := pairs[(pairs < 0) | (pairs >= len(feature))]):
        raise InputError(
            f"missing feature: an edge ends at {outside[0]}, but there are {len(feature)} values"
            " of P, for nodes numbered from 0"
        )
    return simple_graph(range(len(feature)), feature, pairs, "both ways")
