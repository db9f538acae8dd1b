"""Values at the nodes of any graph. Nodes that colour refinement does not part share theirs."""

from collections.abc import Hashable
from contextlib import suppress
from itertools import pairwise
from typing import Any

import numpy as np
from flint import fmpq

from certify.evaluate.limbs import InLimbs, TooLong, joined
from certify.evaluate.quotient import Classes, Exact, Units
from certify.graphs.raw import AS_IT_IS, Reading
from certify.graphs.read import read_graph
from certify.graphs.refinement import Refinement, feature_colours
from certify.graphs.simple import Graph, Integers
from certify.language.activations import Piecewise
from certify.language.expression import Aggregate, Expression, Layer, cited, has_total, width
from certify.support import limits
from certify.support.errors import InputError

LEAST_FOR_LIMBS = 200
"""With fewer nodes, times the units of the widest step, the plain rules are as quick."""
_BYTES_IN_A_VALUE = 100


class _WithinMemory(Exact):
    """A power makes long numbers at once, so what it would take is weighed beforehand."""

    def activate(self, activation: Piecewise, value: Units[fmpq]) -> Units[fmpq]:
        _require_room(value, max(piece.degree() for piece in activation.pieces))
        return super().activate(activation, value)

    def guard(self, value: Units[fmpq]) -> Units[fmpq]:
        _require_room(super().guard(value), 1)
        return value


def _require_room(value: Units[fmpq], power: int) -> None:
    size = power * sum(x.height_bits() for unit in value for x in unit) // 8
    limits.within(size, limits.NODE_VALUE_BYTES, "bytes in one step's values on a graph")


def graph_for(expression: Expression, source: Any, reading: Reading = AS_IT_IS) -> Graph:
    """A user's graph with the features that the expression uses, if it has values there."""
    graph = read_graph(source, expression.features, reading)
    if expression.needs_an_edge and not _each_has_an_edge(graph):
        raise InputError("the graph has no edge, and an export says nothing of such a graph")
    return graph


def _each_has_an_edge(graph: Graph) -> bool:
    if graph.parts is None:
        return graph.edges.size > 0
    return bool(np.isin(graph.parts, graph.parts[graph.edges[0]]).all())


def node_values(expression: Expression, graph: Any) -> dict[Hashable, fmpq]:
    """The value at each node."""
    graph = graph_for(expression, graph)
    values, colours = colour_values(expression, graph)
    return dict(zip(graph.names, map(values.__getitem__, colours), strict=True))


def colour_values(expression: Expression, graph: Graph) -> tuple[list[fmpq], list[int]]:
    """The value of each colour, and each node's colour."""
    if len(graph.names) * max(map(width, expression.steps)) >= LEAST_FOR_LIMBS:
        with suppress(TooLong):
            return _in_limbs(expression, graph)
    classes, colours = graph_classes(expression, graph)
    return _WithinMemory(classes).value(expression)[0], colours


def _in_limbs(expression: Expression, graph: Graph) -> tuple[list[fmpq], list[int]]:
    refinement, parts = _first_round(expression, graph)
    numerators, denominator, round = InLimbs(graph, refinement, parts).value(expression)
    values = [fmpq(x, denominator) for x in joined(numerators)[:, 0]]
    return values, refinement.colours_after(round).tolist()


def _first_round(expression: Expression, graph: Graph) -> tuple[Refinement, Integers]:
    """Its colours, and each node's graph. Only `total` tells graphs side by side apart."""
    colours = feature_colours(graph)
    are_apart = any(map(has_total, expression.steps))
    parts = graph.parts if are_apart and graph.parts is not None else np.zeros_like(colours)
    return Refinement(graph, parts * (colours.max() + 1) + colours), parts


def graph_classes(expression: Expression, graph: Graph) -> tuple[Classes, list[int]]:
    """Classes of nodes that the expression cannot tell apart, and each node's class.

    They are the colours after as many rounds as the expression nests ◇.
    """
    refinement, parts = _first_round(expression, graph)
    last = refinement.rounds[refinement.run(_depth(expression))]
    _, examples = np.unique(refinement.colours, return_index=True)
    size = max(map(width, expression.steps)) * len(examples) * _BYTES_IN_A_VALUE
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
