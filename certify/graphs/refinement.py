"""Colour refinement, one round at a time and without hashing.

A value under k nested aggregations depends only on a node's colour after k rounds. That is the
argument of Lemma 5.1, and it lets one node stand for all of its colour.
"""

from itertools import pairwise

import numpy as np
from msgspec import Struct

from certify.graphs.simple import Graph, Integers


class Round(Struct, frozen=True, eq=False):
    """The colours of one round, in terms of the colours of the round before."""

    sizes: Integers
    parents: Integers
    starts: Integers
    """Colour c has the entries of the next two arrays from `starts[c]` to `starts[c + 1]`."""
    neighbours: Integers
    counts: Integers


class Refinement:
    """In round 0 a node's colour is its feature. `colours` are those of the last round so far."""

    def __init__(self, graph: Graph) -> None:
        self.sources, self.targets = graph.edge_index()
        self.colours: Integers = graph.feature.astype(np.int64)
        nothing = np.zeros(0, np.int64)
        self.rounds = [Round(np.bincount(self.colours), nothing, nothing, nothing, nothing)]
        self.stable = False

    def after(self, number: int) -> int:
        """The round that follows. The last is its own successor once it splits no colour."""
        if number + 1 == len(self.rounds) and not self.stable:
            self._refine()
        return min(number + 1, len(self.rounds) - 1)

    def _refine(self) -> None:
        size, palette = len(self.colours), len(self.rounds[-1].sizes)
        keys, counts = np.unique(
            self.sources * palette + self.colours[self.targets], return_counts=True
        )
        owners, neighbours = np.divmod(keys, palette)
        lengths = np.bincount(owners, minlength=size)
        table = np.stack([neighbours, counts], axis=1, dtype=np.int32).tobytes()
        spans = pairwise([0, *(8 * np.cumsum(lengths)).tolist()])
        # Colours are numbered by first occurrence, so a round that splits none renumbers none.
        seen: dict[tuple[int, bytes], int] = {}
        colours = np.array(
            [
                seen.setdefault((colour, table[start:end]), len(seen))
                for colour, (start, end) in zip(self.colours.tolist(), spans, strict=True)
            ]
        )
        _, first, sizes = np.unique(colours, return_index=True, return_counts=True)
        kept = first[colours[owners]] == owners
        starts = np.concatenate([[0], np.cumsum(lengths[first])])
        self.rounds.append(
            Round(sizes, self.colours[first], starts, neighbours[kept], counts[kept])
        )
        self.stable = np.array_equal(colours, self.colours)
        self.colours = colours

    def ancestors(self, early: int, late: int) -> Integers:
        """For each colour of a round, the colour of its nodes in an earlier round."""
        colours: Integers = np.arange(len(self.rounds[late].sizes))
        for number in range(late, early, -1):
            colours = self.rounds[number].parents[colours]
        return colours
