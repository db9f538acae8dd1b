"""Exact values at the nodes of any graph, in integers of unbounded size."""

from collections.abc import Hashable, Sequence
from math import gcd, lcm
from os import PathLike
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq, fmpz_mat
from numpy.typing import NDArray

from certify.algebra.matrix import Matrix
from certify.algebra.numbers import check_size
from certify.evaluate.scaled import activate_scaled
from certify.graphs.formats import read_graph
from certify.graphs.refinement import Refinement
from certify.graphs.simple import Graph, from_networkx
from certify.language.activations import Piecewise
from certify.language.expression import Expression
from certify.language.walk import Algebra
from certify.support import limits
from certify.support.errors import InputError

Table = NDArray[np.object_]
"""Python integers, which cannot overflow."""

_BATCH = 4096


class Values(NamedTuple):
    """A row for each unit and a column for each colour of a round, over one denominator."""

    numerators: Table
    denominator: int
    round: int
    bits: int
    """The length of the longest numerator."""


def _reduced(numerators: Table, denominator: int, round: int) -> Values:
    entries = numerators.ravel().tolist()
    common = gcd(denominator, *entries)
    if common > 1:
        numerators, denominator = numerators // common, denominator // common
    largest = max(max(entries), -min(entries)) // common
    check_size([fmpq(largest), fmpq(denominator)])
    return Values(numerators, denominator, round, largest.bit_length())


class OnGraph(Algebra[Values]):
    def __init__(self, graph: Graph) -> None:
        self.refinement = Refinement(graph)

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
        return _reduced(column.repeat(len(self.refinement.rounds[0].sizes), 1), denominator, 0)

    def feature(self, index: int) -> Values:
        if index > 1:
            raise InputError(f"the expression uses P{index}, but only P is read from a graph")
        return Values(np.array([range(len(self.refinement.rounds[0].sizes))], object), 1, 0, 1)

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
        return _reduced(total, denominator, round)

    def aggregate(self, value: Values) -> Values:
        number = self.refinement.after(value.round)
        self.reserve(len(value.numerators), number, value.bits)
        round = self.refinement.rounds[number]
        repeated = np.flatnonzero(round.counts > 1)
        counts = round.counts[repeated].astype(object)
        joined = np.flatnonzero(np.diff(round.starts))
        sums = np.zeros((len(value.numerators), len(round.sizes)), object)
        for row, unit in zip(sums, value.numerators, strict=True):
            terms = unit[round.neighbours]
            terms[repeated] *= counts
            row[joined] = np.add.reduceat(terms, round.starts[joined])
        return _reduced(sums, value.denominator, number)

    def total(self, value: Values) -> Values:
        sums = value.numerators @ self.refinement.rounds[value.round].sizes.astype(object)
        return self.constant([fmpq(x, value.denominator) for x in sums])

    def activate(self, activation: Piecewise, value: Values) -> Values:
        def reserve(bits: int) -> None:
            self.reserve(len(value.numerators), value.round, value.bits + bits)

        entries = value.numerators.ravel().tolist()
        results, denominator = activate_scaled(activation, entries, value.denominator, reserve)
        table = np.array(results, object).reshape(value.numerators.shape)
        return _reduced(table, denominator, value.round)

    def join(self, values: Sequence[Values]) -> Values:
        if len(values) == 1:
            return values[0]
        denominator = lcm(*(x.denominator for x in values))
        round = max(x.round for x in values)
        tables = [
            self.lifted(x.numerators * (denominator // x.denominator), x.round, round)
            for x in values
        ]
        return _reduced(np.concatenate(tables), denominator, round)

    def multiply(self, matrix: Matrix, value: Values) -> Values:
        denominator = lcm(*map(int, matrix.denominators))
        rows = zip(matrix.numerators.tolist(), matrix.denominators, strict=True)
        weights = fmpz_mat([[w * (denominator // d) for w in row] for row, d in rows])
        bits = value.bits + max(w.bit_length() for w in weights.entries())
        self.reserve(weights.nrows(), value.round, bits)
        blocks = []
        for start in range(0, value.numerators.shape[1], _BATCH):
            block = weights * fmpz_mat(value.numerators[:, start : start + _BATCH].tolist())
            entries = np.array(list(map(int, block.entries())), object)
            blocks.append(entries.reshape(block.nrows(), -1))
        return _reduced(np.hstack(blocks), denominator * value.denominator, value.round)


def graph_for(expression: Expression, graph: Any) -> Graph:
    """A graph file, a networkx graph or a `Graph`, if the expression has values on it."""
    if isinstance(graph, str | PathLike):
        graph = read_graph(graph)
    elif not isinstance(graph, Graph):
        graph = from_networkx(graph)
    if expression.needs_an_edge and graph.edges.size == 0:
        raise InputError("the graph has no edge, and an export says nothing of such a graph")
    checked: Graph = graph
    return checked


def node_values(expression: Expression, graph: Any) -> dict[Hashable, fmpq]:
    """The value at each node. Nodes of one colour share one object."""
    graph = graph_for(expression, graph)
    algebra = OnGraph(graph)
    result, refinement = algebra.value(expression), algebra.refinement
    numbers = np.array([[fmpq(x, result.denominator) for x in result.numerators[0]]], object)
    by_colour = algebra.lifted(numbers, result.round, len(refinement.rounds) - 1)[0]
    return dict(zip(graph.names, by_colour[refinement.colours].tolist(), strict=True))
