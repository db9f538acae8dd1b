"""Graphs as tables of numbers: Matrix Market files and TUDataset folders.

SciPy's reader of the first takes `0,5` for 0 and fills a cut file with zeros. PyG's reader of the
second needs torch, and drops loops and repeated edges in silence.
"""

import re
from contextlib import suppress
from io import StringIO
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from certify.graphs.raw import WEIGHTS_IGNORED, Listing, RawGraph, content
from certify.graphs.simple import Integers
from certify.graphs.tables import NUMBER, tidy
from certify.support import limits
from certify.support.errors import InputError, about
from certify.support.files import StrPath, decode
from certify.support.outputs import spare_folder

_BANNER = re.compile(
    r"\s*%%?matrixmarket +matrix +(coordinate|array) +(real|double|integer|complex|pattern)"
    r" +(general|symmetric|skew-symmetric|hermitian)\b"
)
_EDGES = "_A.txt"


def read_matrix_market(path: StrPath) -> RawGraph:
    """The adjacency matrix. Nodes are numbered from 1, and an entry that is 0 is no edge."""
    text = _text(path).lower().replace("\t", " ")
    banner = _BANNER.match(text)
    if banner is None:
        raise InputError("not Matrix Market: it must start with %%MatrixMarket matrix, and a kind")
    layout, field, symmetry = banner.groups()
    text = re.sub("%.*", "", text)
    sizes = re.match(r"\s*([0-9]{1,18}) +([0-9]{1,18})(?: +([0-9]{1,18}))? *(?=\n|$)", text)
    if sizes is None or (sizes[3] is None) != (layout == "array"):
        raise InputError("not Matrix Market: the line with its sizes is missing or wrong")
    size = int(sizes[1])
    if size != int(sizes[2]):
        raise InputError(f"an adjacency matrix is square, but this is {size} by {sizes[2]}")
    limits.within(size, limits.NODES, "nodes")
    # Spaces separate the numbers, so a comma is a decimal comma. Fortran's exponent is D.
    entries = "\n" * sizes[0].count("\n") + text[sizes.end() :].replace(",", ".")
    width = {"pattern": 0, "complex": 2}.get(field, 1) + (2 if sizes[3] else 0)
    table = _numbers(entries.replace("d", "e"), width)
    lowest = 1 if symmetry == "skew-symmetric" else 0
    in_array = size**2 if symmetry == "general" else (size - lowest) * (size - lowest + 1) // 2
    if len(table) != (due := int(sizes[3] or in_array)):
        raise InputError(f"it announces {due:,} entries, and has {len(table):,}")
    if sizes[3]:
        pairs, values = _node_numbers(table[:, :2], size), table[:, 2:]
    elif symmetry == "general":
        pairs, values = np.stack(np.divmod(np.arange(due), size))[::-1], table
    else:
        pairs, values = np.stack(np.triu_indices(size, lowest))[::-1], table
    is_edge = np.full(due, field == "pattern") | values.any(axis=1)
    notes = (WEIGHTS_IGNORED,) if (values[is_edge] != 1).any() else ()
    listing: Listing = "both ways" if symmetry == "general" else "once"
    return RawGraph(range(1, size + 1), pairs[:, is_edge], listing, notes=notes)


def read_tudataset(folder: StrPath) -> RawGraph:
    """Nodes are numbered from 1 through all the graphs, as in the files."""
    spare_folder(folder, (".txt",))
    prefix = _prefix(Path(folder))
    indicator = _table(f"{prefix}_graph_indicator.txt", width=1).ravel()
    size = len(indicator)
    numbers, parts = np.unique(indicator, return_inverse=True)
    if not np.array_equal(numbers, np.arange(1, len(numbers) + 1)):
        raise InputError("the graph indicator must number the graphs 1, 2, ..., and skip none")
    pairs = _node_numbers(_table(prefix + _EDGES, width=2), size)
    if (crossing := pairs[:, parts[pairs[0]] != parts[pairs[1]]] + 1).size:
        raise InputError(f"the edge {crossing[0, 0]}, {crossing[1, 0]} joins two graphs")
    return RawGraph(
        range(1, size + 1),
        pairs,
        "either",
        _attributes(prefix, "node", size),
        parts=parts,
        graph_attributes=_attributes(prefix, "graph", len(numbers)),
        notes=tuple(f"{name} are ignored" for name in _present(prefix, "edge")),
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


def _present(prefix: str, owner: str) -> list[str]:
    names = f"{owner}_labels", f"{owner}_attributes"
    return [name for name in names if Path(f"{prefix}_{name}.txt").exists()]


def _attributes(prefix: str, owner: str, count: int) -> dict[str, NDArray[Any]]:
    attributes = {}
    for name in _present(prefix, owner):
        table = _table(f"{prefix}_{name}.txt")
        if len(table) != count:
            raise InputError(f"{name} has {len(table):,} lines, for {count:,} {owner}s")
        is_whole = (np.abs(table) < 2**53).all() and (table % 1 == 0).all()
        attributes[name] = table.astype(np.int64) if is_whole else table
    return attributes


def _table(path: str, width: int | None = None) -> NDArray[Any]:
    text = _text(path).translate(str.maketrans(',;"', "   "))
    with about(Path(path).name):
        return _numbers(text, width)


def _text(path: StrPath) -> str:
    return StringIO(tidy(decode(content(path), str(path))), newline=None).read()


def _numbers(text: str, width: int | None) -> NDArray[Any]:
    """A row for each line that is not empty. All have `width` numbers, or as many as the first."""
    if not text.strip():
        return np.zeros((0, width or 1))
    with suppress(ValueError):
        table: NDArray[Any] = np.loadtxt(StringIO(text), comments=None, ndmin=2)
        if width in (None, table.shape[1]):
            return table
    for line, words in enumerate(map(str.split, text.split("\n")), 1):
        for word in words:
            if not NUMBER.fullmatch(word) and word.lower() not in ("nan", "inf", "-inf"):
                raise InputError(f"line {line}: {word!r:.60} is not a number")
        width = width or len(words)
        if words and len(words) != width:
            raise InputError(f"line {line} has {len(words)} numbers, not {width}")
    raise InputError("it is not a table of numbers")


def _node_numbers(table: NDArray[Any], size: int) -> Integers:
    """`pairs`, from a row for each edge in which the nodes are numbered from 1."""
    if len(outside := table[~((table >= 1) & (table <= size) & (table == table.round()))]):
        raise InputError(
            f"an edge ends at {outside[0]:.15g}, but there are {size} nodes, numbered from 1"
        )
    return table.astype(np.int64).T - 1
