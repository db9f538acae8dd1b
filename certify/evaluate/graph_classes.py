"""The nodes of any graph, in classes that an expression cannot tell apart."""

from itertools import pairwise

import numpy as np

from certify.evaluate.balls import Classes
from certify.graphs.refinement import Refinement, feature_colours
from certify.graphs.simple import Graph
from certify.language.expression import Aggregate, Expression, Layer, cited, width
from certify.support import limits

_BYTES_IN_A_BALL = 100


def graph_classes(expression: Expression, graph: Graph) -> tuple[Classes, list[int]]:
    """The colours after as many rounds as the expression nests ◇, and each node's colour."""
    colours = feature_colours(graph)
    parts = np.zeros_like(colours) if graph.parts is None else graph.parts
    refinement = Refinement(graph, parts * (colours.max() + 1) + colours)
    last = refinement.rounds[refinement.run(_depth(expression))]
    _, examples = np.unique(refinement.colours, return_index=True)
    size = max(map(width, expression.steps)) * len(examples) * _BYTES_IN_A_BALL
    limits.within(size, limits.NODE_VALUE_BYTES, "bytes in one step's values on a graph")

    # Neighbours are counted by their colours of the round before. What is summed depends on no
    # more than that, so any class within such a colour stands for it.
    _, first_child = np.unique(last.parents, return_index=True)
    entries = list(zip(last.counts.tolist(), first_child[last.neighbours].tolist(), strict=True))
    classes = Classes(
        sizes=last.sizes.tolist(),
        neighbours=[entries[start:end] for start, end in pairwise(last.starts.tolist())],
        feature=lambda index: graph.features[index][examples].tolist(),
        graphs=parts[examples].tolist(),
    )
    return classes, refinement.colours.tolist()


def _depth(expression: Expression) -> int:
    depths: list[int] = []
    for step in expression.steps:
        own = step.times if isinstance(step, Aggregate) else 0
        own += isinstance(step, Layer) and step.neigh is not None
        depths.append(own + max((depths[i] for i in cited(step)), default=0))
    return depths[-1]
