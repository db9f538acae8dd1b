"""Matrix Market files, through SciPy. The matrix is the adjacency matrix."""

from io import BytesIO

import numpy as np

from certify.graphs.raw import WEIGHTS_IGNORED, RawGraph, content
from certify.support import limits
from certify.support.errors import InputError
from certify.support.files import StrPath, decode


def read(path: StrPath) -> RawGraph:
    """Nodes are numbered from 1, as in the file. An entry that is 0 is no edge."""
    from scipy.io import mminfo, mmread
    from scipy.sparse import coo_array

    lines = decode(content(path), str(path)).strip().splitlines()
    data = "\n".join([*map(str.strip, lines), ""]).encode()
    try:
        rows, columns, entries, *_ = mminfo(BytesIO(data))
        if rows != columns:
            raise InputError(f"an adjacency matrix is square, but this is {rows} by {columns}")
        limits.within(rows, limits.NODES, "nodes")
        if entries > len(data):  # SciPy would make room for them all.
            raise InputError(f"it announces {entries:,} entries, and is too short for them")
        matrix = coo_array(mmread(BytesIO(data)))
    except (ValueError, OverflowError) as error:
        raise InputError(f"not Matrix Market: {error!s:.200}") from None
    is_edge = matrix.data != 0
    pairs = np.stack([matrix.row[is_edge], matrix.col[is_edge]])
    notes = (WEIGHTS_IGNORED,) if (matrix.data[is_edge] != 1).any() else ()
    return RawGraph(range(1, rows + 1), pairs, "both ways", notes=notes)
