"""Values at the nodes of any graph: exact, in unbounded integers, or classes for balls."""

from collections.abc import Hashable, Sequence
from itertools import pairwise
from math import lcm
from typing import Any

import numpy as np
from flint import fmpq, fmpz_mat

from certify.algebra.matrix import Matrix
from certify.evaluate.instances import activate_scaled
from certify.evaluate.limbs import LimbValues, Table, Values, as_table, joined, reduced
from certify.evaluate.quotient import Classes
from certify.evaluate.wide_layers import over_one_denominator, wide_layer
from certify.graphs.raw import AS_IT_IS, Reading
from certify.graphs.read import read_graph
from certify.graphs.refinement import Refinement, feature_colours
from certify.graphs.simple import Graph
from certify.language.activations import Piecewise
from certify.language.expression import (
    Aggregate,
    Expression,
    Layer,
    Step,
    cited,
    has_total,
    width,
)
from certify.language.walk import Algebra
from certify.support import limits
from certify.support.errors import InputError

_BATCH = 4096
_BYTES_IN_A_BALL = 100


class OnGraph(Algebra[Values]):
    """The plain rules. With `has_total`, graphs side by side get colours of their own."""

    def __init__(self, graph: Graph, has_total: bool) -> None:
        colours = feature_colours(graph)
        parts = graph.parts if has_total and graph.parts is not None else np.zeros_like(colours)
        self.graph = graph
        self.refinement = Refinement(graph, parts * (colours.max() + 1) + colours)
        self.parts = parts[self.refinement.examples]
        """The graph that each colour of round 0 belongs to."""

    def reserve(self, units: int, round: int, bits: int) -> None:
        """Refuse a table that would not fit, before it is computed."""
        entries = units * len(self.refinement.rounds[round].sizes)
        what = "bytes in one step's values on a graph"
        limits.within(entries * (40 + bits // 7), limits.NODE_VALUE_BYTES, what)

    def lifted(self, table: Table, early: int, late: int) -> Table:
        return table if early == late else table[:, self.refinement.ancestors(early, late)]

    def constant(self, units: Sequence[fmpq]) -> Values:
        denominator = lcm(*(int(c.q) for c in units))
        column = np.array([[int((c * denominator).p)] for c in units], object)
        return reduced(column.repeat(len(self.refinement.rounds[0].sizes), 1), denominator, 0)

    def feature(self, index: int) -> Values:
        values = self.graph.features[index][self.refinement.examples]
        return Values(np.array([values.tolist()], object), 1, 0, 1)

    def linear(self, terms: Sequence[tuple[fmpq, Values]]) -> Values:
        denominator = lcm(*(int(c.q) * x.denominator for c, x in terms))
        # Summing the coarse tables first keeps most of the work off the fine ones.
        ordered = sorted(terms, key=lambda term: term[1].round)
        total, round = np.zeros_like(ordered[0][1].numerators), ordered[0][1].round
        for c, x in ordered:
            factor = int((c * denominator / x.denominator).p)
            self.reserve(len(total), x.round, x.bits + factor.bit_length())
            part = x.numerators if factor == 1 else x.numerators * factor
            total, round = self.lifted(total, round, x.round) + part, x.round
        return reduced(total, denominator, round)

    def aggregate(self, value: Values) -> Values:
        number = self.refinement.after(value.round)
        self.reserve(len(value.numerators), number, value.bits)
        round = self.refinement.rounds[number]
        repeated = np.flatnonzero(round.counts > 1)
        counts = round.counts[repeated].astype(object)
        connected = np.flatnonzero(np.diff(round.starts))
        sums = np.zeros((len(value.numerators), len(round.sizes)), object)
        for row, unit in zip(sums, value.numerators, strict=True):
            terms = unit[round.neighbours]
            terms[repeated] *= counts
            row[connected] = np.add.reduceat(terms, round.starts[connected])
        return reduced(sums, value.denominator, number)

    def total(self, value: Values) -> Values:
        sizes = self.refinement.rounds[value.round].sizes.astype(object)
        owners = self.parts[self.refinement.ancestors(0, value.round)]
        sums = np.zeros((self.parts.max() + 1, len(value.numerators)), object)
        np.add.at(sums, owners, (value.numerators * sizes).T)
        return reduced(sums[self.parts].T, value.denominator, 0)

    def activate(self, activation: Piecewise, value: Values) -> Values:
        def reserve(bits: int) -> None:
            self.reserve(len(value.numerators), value.round, value.bits + bits)

        entries = value.numerators.ravel().tolist()
        results, denominator = activate_scaled(activation, entries, value.denominator, reserve)
        table = np.array(results, object).reshape(value.numerators.shape)
        return reduced(table, denominator, value.round)

    def join(self, values: Sequence[Values]) -> Values:
        if len(values) == 1:
            return values[0]
        denominator = lcm(*(x.denominator for x in values))
        round = max(x.round for x in values)
        tables = [
            self.lifted(x.numerators * (denominator // x.denominator), x.round, round)
            for x in values
        ]
        return reduced(np.concatenate(tables), denominator, round)

    def multiply(self, matrix: Matrix, value: Values) -> Values:
        integers, denominator = over_one_denominator(matrix)
        weights = fmpz_mat(integers.tolist())
        bits = value.bits + max(w.bit_length() for w in weights.entries())
        self.reserve(weights.nrows(), value.round, bits)
        blocks = []
        for start in range(0, value.numerators.shape[1], _BATCH):
            block = weights * fmpz_mat(value.numerators[:, start : start + _BATCH].tolist())
            entries = np.array(list(map(int, block.entries())), object)
            blocks.append(entries.reshape(block.nrows(), -1))
        return reduced(np.hstack(blocks), denominator * value.denominator, value.round)


class WithWideLayers(OnGraph):
    """The same values, by the shortcut wherever that pays."""

    def step(self, step: Step, operands: Sequence[Any]) -> Any:
        if isinstance(step, Layer) and not (step.total and self.parts.any()):
            values = wide_layer(step, operands, self._bias(step, operands), self.refinement)
            if values is not None:
                return values
        return super().step(step, list(map(as_table, operands)))

    def _bias(self, layer: Layer, inputs: Sequence[Values | LimbValues]) -> Sequence[fmpq]:
        """On one graph, the term with `total` is a constant too."""
        if not layer.total:
            return layer.bias
        sums = self.multiply(layer.total, self.join(list(map(self._total, inputs))))
        column = zip(layer.bias, sums.numerators[:, 0], strict=True)
        return [bias + fmpq(x, sums.denominator) for bias, x in column]

    def _total(self, x: Values | LimbValues) -> Values:
        if isinstance(x, Values):
            return self.total(x)
        sums = np.tensordot(self.refinement.rounds[x.round].sizes, x.numerators, 1)
        return self.constant([fmpq(unit, x.denominator) for unit in joined(sums[None])[0]])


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
    """The value at each node. Nodes of one colour share one object."""
    graph = graph_for(expression, graph)
    algebra = WithWideLayers(graph, any(map(has_total, expression.steps)))
    result = as_table(algebra.value(expression))
    numbers = np.array([fmpq(x, result.denominator) for x in result.numerators[0]], object)
    colours = algebra.refinement.colours_after(result.round)
    return dict(zip(graph.names, numbers[colours].tolist(), strict=True))


def graph_classes(expression: Expression, graph: Graph) -> tuple[Classes, list[int]]:
    """Classes of nodes that the expression cannot tell apart, and each node's class.

    They are the colours after as many rounds as the expression nests ◇.
    """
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
