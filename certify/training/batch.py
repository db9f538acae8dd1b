"""Labelled graphs in floating point, with a gradient for each label, and the work of fitting."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from certify.graphs.simple import Integers
from certify.support import limits
from certify.support.progress import Progress, silent


@dataclass
class Work:
    """In estimated microseconds. Once it is used up, every search ends with what it has."""

    limit: float = inf
    progress: Progress = silent
    what: str = ""
    spent: float = 0

    @property
    def is_used_up(self) -> bool:
        return self.spent >= self.limit

    def spend(self, amount: float) -> None:
        self.spent += amount
        self.progress(self.what, int(100 * min(self.spent / self.limit, 1)), 100)


Floats = NDArray[np.floating[Any]]

_REACHED = 20_000_000


class Quotients(NamedTuple):
    """The classes of many graphs side by side (Lemma 5.1). An item is a class with a label."""

    features: Floats
    """A row for each class."""
    counts: sparse.csr_array
    """How many neighbours a node of each class has in each other."""
    items: Integers
    labels: Floats
    """1 or −1 for each item."""
    growing: Integers
    """Rows of unlabelled classes: each is one class of G_N(θ), at evenly spaced N."""
    of_graphs: bool = False
    """Whether an item stands for a whole graph, and has all of its nodes as neighbours."""

    def beside(self, other: "Quotients") -> "Quotients":
        size = len(self.features)
        return Quotients(
            np.vstack([self.features, other.features]),
            sparse.csr_array(sparse.block_diag([self.counts, other.counts])),
            np.append(self.items, other.items + size),
            np.append(self.labels, other.labels),
            np.vstack([self.growing, other.growing + size]),
        )


class Level(NamedTuple):
    """What one layer computes: a row for each item and each class on which its output depends."""

    gather: sparse.csr_array
    """For each row in turn, picks its own value in the level below, and sums its neighbours'."""
    by_item: sparse.csr_array
    """Sums the rows of each item."""

    def inputs(self, below: Floats) -> Floats:
        """For each row: its own values, the sums of its neighbours', and 1."""
        gathered = (self.gather @ below).reshape(-1, 2 * below.shape[1])
        return np.concatenate([gathered, np.ones((len(gathered), 1))], axis=1)


class Batch(NamedTuple):
    """The labelled items come first, and then those that grow."""

    first_inputs: Floats
    """Each distinct row once, since few differ."""
    levels: Sequence[Level]
    """Those of the layers after the first."""
    labels: Floats
    growing: int
    """The number of rows in `Quotients.growing`."""
    degree: float
    """The mean number of neighbours, by which a neighbour weight outweighs another."""
    of_graphs: bool
    work: Work


def unfold(quotients: Quotients, depth: int, work: Work | None = None) -> Batch:
    """Each item gets its own copy of the classes within `depth` steps of it."""
    classes = np.concatenate([quotients.items, quotients.growing.T.ravel()]).astype(np.int64)
    items, size = len(classes), len(quotients.features)
    owners = np.arange(items)
    levels: list[Level] = []
    for _ in range(depth):
        rows = np.arange(len(classes))
        reached = int(np.diff(quotients.counts.indptr)[classes].sum())
        limits.within(reached, _REACHED, "neighbours that the labels depend on")
        edges = quotients.counts[classes].tocoo()
        own = rows[:0] if quotients.of_graphs and not levels else rows
        keys = np.concatenate(
            [(owners * size + classes)[own], owners[edges.row] * size + edges.col]
        )
        below, columns = np.unique(keys, return_inverse=True)
        weights = np.concatenate([np.ones(len(own)), edges.data])
        gather = sparse.csr_array(
            (weights, (np.concatenate([2 * own, 2 * edges.row + 1]), columns)),
            shape=(2 * len(rows), len(below)),
        )
        by_item = sparse.csr_array((np.ones(len(rows)), (owners, rows)), shape=(items, len(rows)))
        levels.insert(0, Level(gather, by_item))
        owners, classes = np.divmod(below, size)
    first, *levels = levels
    inputs = first.inputs(np.column_stack([quotients.features[classes], np.ones(len(classes))]))
    labelled = first.by_item.indptr[len(quotients.items)]
    degree = max(float(inputs[:labelled, -2].mean()), 1)
    if levels:
        inputs, kinds = np.unique(inputs, axis=0, return_inverse=True)
        merge = sparse.csr_array((np.ones(len(kinds)), (np.arange(len(kinds)), kinds.ravel())))
        levels[0] = levels[0]._replace(gather=levels[0].gather @ merge)
    growing = len(quotients.growing)
    return Batch(
        inputs, levels, quotients.labels, growing, degree, quotients.of_graphs, work or Work()
    )
