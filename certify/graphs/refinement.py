"""Colour refinement, one round at a time and without hashing.

A value under k nested aggregations depends only on a node's colour after k rounds. That is the
argument of Lemma 5.1, and it lets one node stand for all of its colour.
"""

from collections import defaultdict
from itertools import pairwise

import numpy as np
from msgspec import Struct

from certify.graphs.simple import Graph, Integers, numbered
from certify.support.progress import Progress, silent

_WHOLE_ROUNDS = 6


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
        return min(number + 1, self.run(number + 1))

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
        around = (table[a:b] for a, b in pairwise([0, *(8 * np.cumsum(lengths)).tolist()]))
        # Colours are numbered by first occurrence, so a round that splits none renumbers none.
        colours = numbered(zip(self.colours.tolist(), around, strict=True))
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


def colours_after(
    graph: Graph, colours: Integers, rounds: int | None, progress: Progress = silent
) -> Integers:
    """The colours after so many rounds, or once nothing splits, in near linear time.

    A path takes as many rounds as it is long, so only the first few pass over the whole graph.
    """
    refinement = Refinement(graph, colours)
    done = refinement.run(_WHOLE_ROUNDS if rounds is None else min(rounds, _WHOLE_ROUNDS), progress)
    if refinement.stable or done == rounds:
        return refinement.colours
    splitting = _Splitting(refinement)
    while splitting.moved and done != rounds:
        if done % 1024 == 0:
            progress("colours", len(splitting.members), len(colours))
        splitting.round()
        done += 1
    return np.array(splitting.colours)


class _Splitting:
    """Further rounds, which look only at the neighbours of nodes that have just changed colour.

    When a colour splits, its largest part keeps it. Nodes of one colour had equally many neighbours
    in the whole, so those in the other parts settle how many they have in that one. A node changes
    only into a part of at most half the size, and so at most log₂ n times (Hopcroft's argument).
    """

    def __init__(self, refinement: Refinement) -> None:
        colours, last = refinement.colours, refinement.rounds[-1]
        degrees = np.bincount(refinement.sources, minlength=len(colours))
        self.starts: list[int] = [0, *np.cumsum(degrees).tolist()]
        self.targets: list[int] = refinement.targets[np.argsort(refinement.sources)].tolist()
        self.colours: list[int] = colours.tolist()
        self.members: list[set[int]] = [set() for _ in last.sizes]
        for node, colour in enumerate(self.colours):
            self.members[colour].add(node)
        by_size = np.argsort(last.sizes).tolist()
        largest = set(dict(zip(last.parents[by_size].tolist(), by_size, strict=True)).values())
        self.moved = [colour for colour in by_size if colour not in largest]
        """The colours that the last round made."""

    def round(self) -> None:
        seen: defaultdict[int, list[int]] = defaultdict(list)
        for colour in self.moved:
            for node in self.members[colour]:
                for neighbour in self.targets[self.starts[node] : self.starts[node + 1]]:
                    seen[neighbour].append(colour)
        parts: defaultdict[int, dict[tuple[int, ...], set[int]]] = defaultdict(dict)
        for node, around in seen.items():
            parts[self.colours[node]].setdefault(tuple(around), set()).add(node)
        self.moved = []
        for colour, touched in parts.items():
            untouched = self.members[colour]
            for part in touched.values():
                untouched -= part
            *smaller, self.members[colour] = sorted([untouched, *touched.values()], key=len)
            for part in filter(None, smaller):
                self.moved.append(len(self.members))
                self.members.append(set(part))  # A set that has shrunk is slow to walk.
                for node in self.members[-1]:
                    self.colours[node] = self.moved[-1]
