"""The best accuracy that message passing can reach on a labelled data set.

After L layers a node's value depends only on its colour after L rounds of refinement, and a
graph's only on the multiset of those colours. A network can tell all the colours apart, so the
best that it can do is to give each its most common label.
"""

from collections import Counter
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from certify.generate.certificate import Certificate
from certify.generate.indistinguishable.pair import pair_certificate
from certify.graphs.labelled import DataSet
from certify.graphs.refinement import Refinement
from certify.graphs.simple import Graph, Integers
from certify.support.progress import Progress


class Ceiling(NamedTuple):
    accuracy: Fraction
    certificate: Certificate | None
    """For two items that differ in their labels only, if the accuracy is below 1."""


def ceiling(data: DataSet, layers: int | None, progress: Progress) -> Ceiling:
    refinement = Refinement(data.graph, data.colours)
    refinement.run(layers, progress)
    sizes = np.bincount(data.parts)
    if data.of_graphs:
        colours, item_sizes = _graph_colours(refinement.colours, data.parts, sizes), sizes
    else:
        colours, item_sizes = refinement.colours.tolist(), sizes[data.parts]
    most_common: dict[int, int] = {}
    for (colour, _), count in Counter(zip(colours, data.labels, strict=True)).items():
        most_common[colour] = max(count, most_common.get(colour, 0))
    accuracy = Fraction(sum(most_common.values()), len(colours))
    first_of: dict[int, int] = {}
    for item in np.argsort(item_sizes, kind="stable").tolist():  # Small graphs first.
        twin = first_of.setdefault(colours[item], item)
        if data.labels[twin] != data.labels[item]:
            return Ceiling(accuracy, _certificate(data, (twin, item), layers))
    return Ceiling(accuracy, None)


def _graph_colours(colours: Integers, parts: Integers, sizes: Integers) -> list[int]:
    """A number for each graph's multiset of colours."""
    multisets = np.split(colours[np.lexsort((colours, parts))], np.cumsum(sizes)[:-1])
    numbers: dict[bytes, int] = {}
    return [numbers.setdefault(multiset.tobytes(), len(numbers)) for multiset in multisets]


def _certificate(data: DataSet, items: tuple[int, int], layers: int | None) -> Certificate:
    parts = items if data.of_graphs else data.parts[list(items)]
    first, second = (np.flatnonzero(data.parts == part) for part in parts)
    palette = np.unique(data.colours[np.concatenate([first, second])])
    graphs = _extracted(data, first, palette), _extracted(data, second, palette)
    nodes = None
    if not data.of_graphs:
        nodes = int(np.searchsorted(first, items[0])), int(np.searchsorted(second, items[1]))
    notes = [
        f"the {which} is {data.describe(item)}, with the label {data.labels[item]!s:.60}"
        for which, item in zip(("first", "second"), items, strict=True)
    ]
    if len(palette) > 1:
        notes.append(
            f"P1, P2, ... are the binary digits of a number for each value of"
            f" {', '.join(data.feature_names)}"
        )
    return pair_certificate(graphs, nodes, layers=layers, notes=notes)


def _extracted(data: DataSet, nodes: Integers, palette: Integers) -> Graph:
    """One graph of the data set, with its nodes' places in the palette as Boolean features."""
    edges = data.graph.edges
    own_edges = np.searchsorted(nodes, edges[:, np.isin(edges[0], nodes)])
    places = np.searchsorted(palette, data.colours[nodes])
    digits = range((len(palette) - 1).bit_length())
    return Graph(range(len(nodes)), {k + 1: (places >> k) & 1 for k in digits}, own_edges)
