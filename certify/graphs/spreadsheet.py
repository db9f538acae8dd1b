"""Edges as CSV, from a spreadsheet, pandas or Gephi."""

from itertools import dropwhile

import numpy as np

from certify.graphs.raw import RawGraph, content
from certify.graphs.tables import Row, delimited_rows, edge_table, heading
from certify.support.errors import InputError
from certify.support.files import StrPath, decode


def _is_preamble(row: Row) -> bool:
    """A title, Excel's `sep=;` or a comment, unless the comment is the header."""
    first, *others = row[1]
    return not others or (first.startswith("# ") and heading(first) != "source")


def read(path: StrPath) -> RawGraph:
    rows = dropwhile(_is_preamble, delimited_rows(decode(content(path), str(path))))
    table = edge_table(rows, (), may_have_header=True)
    names, pairs = dict.fromkeys(table.names), table.pairs
    if not names:
        raise InputError("no edge was found: cells are separated by commas, semicolons or tabs")
    for name in names:
        if name.endswith(".0") and name[:-2] in names:
            raise InputError(f"{name[:-2]!r:.60} and {name!r:.60} could be one node or two")
    if table.directed is None:
        return RawGraph(list(names), pairs, "either", lists_nodes=False, notes=table.notes)
    both_ways = np.hstack([pairs, pairs[::-1, ~np.array(table.directed)]])
    return RawGraph(list(names), both_ways, "both ways", lists_nodes=False, notes=table.notes)
