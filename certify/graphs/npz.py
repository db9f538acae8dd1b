"""NumPy archives with `edge_index`, as PyTorch Geometric takes it."""

import zipfile
import zlib
from tokenize import TokenError
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from certify.graphs.objects import from_arrays
from certify.graphs.raw import RawGraph
from certify.graphs.simple import Graph, feature_name
from certify.support import limits
from certify.support.errors import InputError, UnreadableFile
from certify.support.files import StrPath

_MOST_BYTES = 32 * limits.EDGES + 64 * limits.NODES
"""Two directions, two ends and eight bytes to an edge, and some attributes to a node."""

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
            unpacked = sum(member.file_size for member in archive.infolist())
            limits.within(unpacked, _MOST_BYTES, "bytes in the arrays")
            for member in archive.infolist():
                name = member.filename.removesuffix(".npy")
                try:
                    with archive.open(member) as file:
                        arrays[name] = np.lib.format.read_array(file, allow_pickle=False)
                except ValueError:  # It holds Python objects, or is no array.
                    if name in ("edge_index", "P", "x"):
                        raise
    except OSError as error:
        raise UnreadableFile(f"cannot read {path}: {error.strerror or error}") from None
    except (*_DAMAGED, MemoryError, OverflowError) as error:
        raise InputError(f"not an .npz archive of plain arrays: {error}") from None
    return arrays


def read(path: StrPath) -> RawGraph:
    return from_arrays(_arrays(path))
