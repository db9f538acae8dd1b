"""Colour refinement, one round at a time and without hashing.

A value under k nested aggregations depends only on a node's colour after k rounds. That is the
argument of Lemma 5.1, and it lets one node stand for all of its colour.
"""

from itertools import pairwise

import numpy as np
from msgspec import Struct

from certify.graphs.simple import Graph, Integers
from certify.support.progress import Progress, silent


class Round(Struct, frozen=True, eq=False):
    """The colours of one round, in terms of the colours of the round before."""

    sizes: Integers
    parents: Integers
    starts: Integers
    """Colour c has the entries of the next two arrays from `starts[c]` to `starts[c + 1]`."""
    neighbours: Integers
    counts: Integers


def feature_colours(graph: Graph) -> Integers:
    """A number for each node, equal exactly where all the features are."""
    colours: Integers = np.zeros(len(graph.names), np.int64)
    for values in graph.features.values():
        colours = np.unique(2 * colours + values, return_inverse=True)[1]
    return colours


class Refinement:
    """It starts from the given colours. `colours` are those of the last round so far."""

    def __init__(self, graph: Graph, colours: Integers) -> None:
        self.sources, self.targets = graph.edge_index()
        _, examples, numbers = np.unique(colours, return_index=True, return_inverse=True)
        self.colours: Integers = numbers
        self.examples: Integers = examples
        """For each colour of round 0, one of its nodes."""
        nothing = np.zeros(0, np.int64)
        self.rounds = [Round(np.bincount(self.colours), nothing, nothing, nothing, nothing)]
        self.stable = False

    def after(self, number: int) -> int:
        """The round that follows. The last is its own successor once it splits no colour."""
        if number + 1 == len(self.rounds) and not self.stable:
            self._refine()
        return min(number + 1, len(self.rounds) - 1)

    def run(self, rounds: int | None, progress: Progress = silent) -> int:
        """Refine for so many rounds, or until nothing splits. Gives the last round's number."""
        while not self.stable and (rounds is None or len(self.rounds) <= rounds):
            progress("colours", len(self.rounds[-1].sizes), len(self.colours))
            self._refine()
        return len(self.rounds) - 1

    def colours_after(self, number: int) -> Integers:
        """Each node's colour in that round."""
        return self.ancestors(number, len(self.rounds) - 1)[self.colours]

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
