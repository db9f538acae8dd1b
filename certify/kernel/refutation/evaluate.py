"""Exact values on the classes of an equitable partition of one graph (Lemma 5.1)."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple, assert_never

from flint import fmpq, fmpq_mat

from ..core.budget import height, spend
from ..core.family import Family, Point, feature_values
from ..core.graphs import Graph
from ..core.steps import (
    Activate,
    Activation,
    Aggregate,
    Expression,
    Feature,
    Layer,
    Linear,
    Matrix,
    One,
    Step,
    Total,
    activate_number,
    cited,
    integer_product,
    piecewise,
    width,
)


class Quotient(NamedTuple):
    """A value has a row for each unit and a column for each class, so these act from the right."""

    neighbour_sum: fmpq_mat
    total_sum: fmpq_mat
    features: Sequence[Sequence[int]]
    bits: int
    """Of a count of nodes, for the budget."""


def quotient_at(family: Family, point: Point) -> Quotient:
    counts = [[count(*point) for count in row] for row in family.quotient]
    sizes = [size(*point) for size in family.sizes]
    total_sum = fmpq_mat([[size] * len(sizes) for size in sizes])
    return Quotient(fmpq_mat(counts).transpose(), total_sum, family.features, height(sizes))


def node_by_node(graph: Graph) -> Quotient:
    """Each node is a class of its own."""
    nodes = len(graph.neighbours)
    spend(2 * nodes * nodes)
    adjacency = fmpq_mat(nodes, nodes)
    for node, neighbours in enumerate(graph.neighbours):
        for neighbour in neighbours:
            adjacency[node, neighbour] = 1
    everyone = fmpq_mat(nodes, nodes, [1] * (nodes * nodes))
    return Quotient(adjacency, everyone, graph.features, nodes.bit_length())


def class_values(expression: Expression, quotient: Quotient) -> list[fmpq]:
    values: list[list[list[fmpq]]] = []
    for step in expression.steps:
        x = [unit for arg in cited(step) for unit in values[arg]]
        values.append(_value(step, x, quotient).tolist())
    return values[-1][0]


def _value(step: Step, x: list[list[fmpq]], quotient: Quotient) -> fmpq_mat:
    """`x` has the units of the cited steps."""
    classes, bits = quotient.neighbour_sum.nrows(), height(list(chain(*x)))
    spend(classes * (len(x) + width(step)) // 2 + 1, bits)
    match step:
        case One():
            return fmpq_mat([[1] * classes])
        case Feature():
            return fmpq_mat([list(feature_values(quotient.features, step.index))])
        case Linear():
            spend(classes * len(x) // 2, bits + height(step.coefficients))
            return fmpq_mat([list(step.coefficients)]) * fmpq_mat(x)
        case Aggregate():
            spend(classes**2 * step.times // 8 + 1, bits + step.times * quotient.bits)
            value = fmpq_mat(x)
            for _ in range(step.times):
                value *= quotient.neighbour_sum
            return value
        case Total():
            spend(classes**2 // 8, bits + quotient.bits)
            return fmpq_mat(x) * quotient.total_sum
        case Activate():
            return _activate(step.activation, fmpq_mat(x))
        case Layer():
            return _layer(step, fmpq_mat(x), quotient, bits + quotient.bits + height(step.bias))
        case _:
            assert_never(step)


def _activate(sigma: Activation, value: fmpq_mat) -> fmpq_mat:
    results = [activate_number(piecewise(sigma), x) for x in value.entries()]
    return fmpq_mat(value.nrows(), value.ncols(), results)


def _layer(layer: Layer, x: fmpq_mat, quotient: Quotient, bits: int) -> fmpq_mat:
    spend(x.nrows() * x.ncols() ** 2 // 8 + len(layer.bias) * x.ncols() // 2, bits)
    value = fmpq_mat([[bias] * x.ncols() for bias in layer.bias])
    if layer.own:
        value += exact_product(layer.own, x, bits)
    if layer.neigh:
        value += exact_product(layer.neigh, x * quotient.neighbour_sum, bits)
    if layer.total:
        value += exact_product(layer.total, x * quotient.total_sum, bits)
    return _activate(layer.activation, value) if layer.activation else value


def exact_product(matrix: Matrix, x: fmpq_mat, bits: int) -> fmpq_mat:
    integers, common = integer_product(matrix, x, bits)
    rows = zip(integers.tolist(), matrix.denominators, strict=True)
    return fmpq_mat([[fmpq(y, denominator * common) for y in row] for row, denominator in rows])
