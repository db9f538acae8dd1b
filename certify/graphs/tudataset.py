"""TUDataset folders: many graphs side by side, in the files NAME_A.txt, NAME_graph_labels.txt, ...

PyG's reader needs torch, and drops loops and repeated edges in silence.
"""

from io import StringIO
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from certify.graphs.raw import RawGraph
from certify.support.errors import InputError, about
from certify.support.files import StrPath, decode, read_bytes
from certify.support.outputs import spare_folder

_EDGES = "_A.txt"


def read(folder: StrPath) -> RawGraph:
    """Nodes are numbered from 1 through all the graphs, as in the files."""
    spare_folder(folder, (".txt",))
    prefix = _prefix(Path(folder))
    indicator = _table(f"{prefix}_graph_indicator.txt", np.int64, width=1).ravel()
    size = len(indicator)
    numbers, parts = np.unique(indicator, return_inverse=True)
    if not np.array_equal(numbers, np.arange(1, len(numbers) + 1)):
        raise InputError("the graph indicator must number the graphs 1, 2, ..., and skip none")
    pairs = _table(prefix + _EDGES, np.int64, width=2).T - 1
    if len(outside := pairs[(pairs < 0) | (pairs >= size)]):
        raise InputError(
            f"an edge ends at {outside[0] + 1}, but there are {size} nodes, numbered from 1"
        )
    if (crossing := pairs[:, parts[pairs[0]] != parts[pairs[1]]] + 1).size:
        raise InputError(f"the edge {crossing[0, 0]}, {crossing[1, 0]} joins two graphs")
    on_edges = [name for name in ("edge_labels", "edge_attributes") if _has(prefix, name)]
    return RawGraph(
        range(1, size + 1),
        pairs,
        "either",
        _attributes(prefix, "node", size),
        parts=parts,
        graph_attributes=_attributes(prefix, "graph", len(numbers)),
        notes=tuple(f"{name} are ignored" for name in on_edges),
    )


def _prefix(folder: Path) -> str:
    """The files are in the folder, or one below it, as an archive or PyG leaves them."""
    for pattern in (f"[!.]*{_EDGES}", f"*/[!.]*{_EDGES}"):
        found = sorted(folder.glob(pattern))
        if len(found) > 1:
            raise InputError(f"it holds several data sets: {found[0].name} and {found[1].name}")
        if found:
            return str(found[0]).removesuffix(_EDGES)
    raise InputError(f"not a TUDataset folder: it holds no file NAME{_EDGES}")


def _has(prefix: str, name: str) -> bool:
    return Path(f"{prefix}_{name}.txt").exists()


def _attributes(prefix: str, owner: str, count: int) -> dict[str, NDArray[Any]]:
    attributes = {}
    for name in (f"{owner}_labels", f"{owner}_attributes"):
        if _has(prefix, name):
            table = _table(f"{prefix}_{name}.txt", np.float64)
            if len(table) != count:
                raise InputError(f"{name} has {len(table):,} lines, for {count:,} {owner}s")
            is_whole = (np.abs(table) < 2**53).all() and (table % 1 == 0).all()
            attributes[name] = table.astype(np.int64) if is_whole else table
    return attributes


def _table(path: str, kind: type, width: int | None = None) -> NDArray[Any]:
    text = decode(read_bytes(path), path).replace(",", " ")
    if not text.strip():
        return np.zeros((0, width or 1), kind)
    lines = StringIO(text, newline=None)
    with about(Path(path).name):
        try:
            table: NDArray[Any] = np.loadtxt(lines, kind, comments=None, ndmin=2)
        except ValueError as error:
            raise InputError(f"not a table of numbers: {error!s:.200}") from None
        if width not in (None, table.shape[1]):
            raise InputError(f"it has {table.shape[1]} numbers on a line, not {width}")
    return table
