"""A labelled data set: graphs side by side, with discrete features and a label on each item."""

import os
from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import numpy as np
from msgspec import Struct

from certify.graphs.objects import side_by_side
from certify.graphs.raw import Column, RawGraph
from certify.graphs.read import naming, read_raw
from certify.graphs.simple import Graph, Integers
from certify.graphs.simplify import simple_edges
from certify.support.errors import InputError

_LABELS = ("graph_labels", "y", "label", "node_labels")
"""The attributes that hold labels, unless the user names another."""


class DataSet(Struct, frozen=True, eq=False):
    """Its items are its graphs or its nodes, whichever have the labels."""

    graph: Graph
    parts: Integers
    """The number of each node's graph."""
    colours: Integers
    """Two nodes have one colour exactly if all their features are equal."""
    feature_names: tuple[str, ...]
    of_graphs: bool
    label_name: str
    labels: Sequence[Hashable]
    first_number: int
    """What the source calls its first graph."""

    def describe(self, item: int) -> str:
        if self.of_graphs:
            return f"graph {item + self.first_number}"
        return f"node {self.graph.names[item]!r:.60}"


def read_data_set(
    source: Any, labels: str | None, features: Sequence[str] | None, simplify: bool
) -> DataSet:
    """From a folder, a file, one graph or many. By default all other attributes are features."""
    with naming(source):
        raw = read_graphs(source)
        edges, changes = simple_edges(raw, simplify)
        label_name, of_graphs = find_labels(raw, labels)
        column = (raw.graph_attributes if of_graphs else raw.attributes)[label_name]
        if features is None:
            features = [name for name in raw.attributes if not name.endswith("_mask")]
            features = [name for name in features if of_graphs or name != label_name]
        size = len(raw.names)
        return DataSet(
            graph=Graph(raw.names, {}, edges, notes=(*raw.notes, *changes)),
            parts=np.zeros(size, np.int64) if raw.parts is None else raw.parts,
            colours=_colours(raw, features),
            feature_names=tuple(features),
            of_graphs=of_graphs,
            label_name=label_name,
            labels=discrete(label_name, column, "graph" if of_graphs else "node"),
            first_number=int(isinstance(source, str | os.PathLike)),
        )


def read_graphs(source: Any) -> RawGraph:
    is_one = isinstance(source, str | os.PathLike) or hasattr(source, "is_directed")
    if is_one or not (isinstance(source, Iterable) or hasattr(source, "__getitem__")):
        return read_raw(source)
    return side_by_side([read_raw(graph) for graph in source])


def find_labels(raw: RawGraph, given: str | None) -> tuple[str, bool]:
    """The attribute's name, and whether it is the graphs' rather than the nodes'."""
    for of_graphs, attributes in ((True, raw.graph_attributes), (False, raw.attributes)):
        for name in _LABELS if given is None else (given,):
            if name in attributes:
                return name, of_graphs
    known = ", ".join(dict.fromkeys([*raw.graph_attributes, *raw.attributes])) or "none"
    raise InputError(
        f"no graph or node has the attribute {given or ' or '.join(_LABELS)}: name the labels with"
        f" --labels (in Python, labels=). The attributes are: {known:.300}"
    )


def _colours(raw: RawGraph, features: Sequence[str]) -> Integers:
    for name in features:
        if name not in raw.attributes:
            known = ", ".join(raw.attributes) or "none"
            raise InputError(f"no node has the attribute {name:.60}; they have: {known:.300}")
    if not features:
        return np.zeros(len(raw.names), np.int64)
    rows = zip(*(discrete(name, raw.attributes[name], "node") for name in features), strict=True)
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(row, len(numbers)) for row in rows])


def discrete(name: str, column: Column, owner: str) -> list[Hashable]:
    """Values that are equal exactly if the attribute's are."""
    if isinstance(column, np.ndarray) and column.dtype != object and (column == column).all():
        matrix = column.reshape(len(column), -1)
        return list(matrix[:, 0].tolist() if matrix.shape[1] == 1 else map(tuple, matrix.tolist()))
    try:
        return list(map(_hashable, column))
    except ValueError:
        raise InputError(f"some {owner} has no value of {name:.60}, or NaN") from None


def _hashable(value: Any) -> Hashable:
    if hasattr(value, "tolist"):  # An array, a tensor or one of their scalars.
        value = value.tolist()
    if isinstance(value, dict):
        value = sorted(value.items())
    if isinstance(value, list | tuple):
        return _hashable(value[0]) if len(value) == 1 else tuple(map(_hashable, value))
    if value is None or value != value:
        raise ValueError
    return value if isinstance(value, Hashable) else repr(value)
