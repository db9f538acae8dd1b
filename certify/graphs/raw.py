"""A graph as its source gives it: not yet known to be simple, and with no feature chosen."""

import gzip
import os
import zlib
from collections.abc import Hashable, Iterable, Mapping, Sequence
from io import BytesIO
from itertools import chain
from typing import Any, Literal

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from certify.graphs.simple import Integers
from certify.support import limits
from certify.support.errors import InputError
from certify.support.files import StrPath, read_bytes

Listing = Literal["once", "both ways", "either"]
"""How a source lists an edge. `either` is once throughout, or both ways throughout."""

Column = Sequence[Any] | NDArray[Any]
"""An attribute's value at each node or graph, or None where it has none. A value may be a row."""

WEIGHTS_IGNORED = "edge weights are ignored"
EDGE_ATTRIBUTES_IGNORED = "attributes of edges are ignored"


class RawGraph(Struct, frozen=True, eq=False):
    """`pairs` has a column for each edge that is listed, with the numbers of its ends."""

    names: Sequence[Hashable]
    pairs: Integers
    listing: Listing
    attributes: Mapping[str, Column] = {}
    lists_nodes: bool = True
    """If not, the source has only edges, and a label file may add isolated nodes."""
    parts: Integers | None = None
    """For several graphs side by side, the number of each node's graph."""
    graph_attributes: Mapping[str, Column] = {}
    notes: tuple[str, ...] = ()


def content(path: StrPath) -> bytes:
    """A file's bytes, unpacked if its name ends in .gz."""
    data = read_bytes(path)
    if os.fspath(path).lower().endswith(".gz"):
        try:
            data = gzip.GzipFile(fileobj=BytesIO(data)).read(limits.FILE_BYTES + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(f"not a whole gzip file: {error}") from None
        limits.within(len(data), limits.FILE_BYTES, "bytes in an unpacked file")
    return data


def numbered(names: Iterable[Hashable], ends: Sequence[Hashable]) -> Integers:
    """`pairs`, from the names of the edges' ends, one after another."""
    return places(names, ends).reshape(-1, 2).T


def places(names: Iterable[Hashable], ends: Sequence[Hashable], hint: str = "") -> Integers:
    """Where each end of an edge stands among the names of the nodes."""
    numbers = {name: number for number, name in enumerate(names)}
    try:
        return np.fromiter(map(numbers.__getitem__, ends), np.int64, len(ends))
    except KeyError as error:
        raise InputError(
            f"an edge ends at {error.args[0]!r:.60}, which is not declared as a node{hint}"
        ) from None


def columns(records: Sequence[Mapping[Any, Any]]) -> dict[str, Column]:
    """Attributes by name, from the attributes of each node."""
    keys = dict.fromkeys(chain.from_iterable(records))
    return {str(key): [record.get(key) for record in records] for key in keys}
