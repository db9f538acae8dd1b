"""A shortcut: a few units of a layer, without the wide layers that have no activation below it.

A matrix times such a layer is a layer again, on that one's inputs.
"""

from collections.abc import Sequence
from typing import Protocol

from flint import fmpq, fmpq_mat, fmpz_mat
from msgspec.structs import replace

from ..core.budget import spend
from ..core.family import PAPER
from ..core.steps import Layer, Matrix, integer_product
from ..induction import rules
from ..induction.arithmetic import matrix_of
from ..induction.by_cell import Vector


class Earlier(Protocol):
    def whole(self, number: int) -> Vector: ...

    def foldable(self, inputs: Sequence[int]) -> Layer | None:
        """The one input, if it is a layer without an activation whose vector would be dear."""


def argument(layer: Layer, units: list[int], earlier: Earlier, signs: rules.Signs) -> Vector:
    """What these units of a layer hand to its activation. No sign is consulted."""
    own, neigh, total = (m and _rows(m, units) for m in (layer.own, layer.neigh, layer.total))
    bias = [layer.bias[unit] for unit in units]
    few = replace(layer, own=own, neigh=neigh, total=total, bias=bias, activation=None)
    return _vector(few, len(units), earlier, signs)


def _vector(layer: Layer, rows: int, earlier: Earlier, signs: rules.Signs) -> Vector:
    """Each fold may treble the `rows` that are computed, so it stops at a layer's width."""
    below = earlier.foldable(layer.inputs)
    if below is None or 3 * rows >= len(below.bias):
        return rules.layer(PAPER, layer, list(map(earlier.whole, layer.inputs)), signs)

    def product(matrix: Matrix) -> Vector:
        return _vector(_folded(matrix, below), 3 * rows, earlier, signs)

    parts = [rules.constant(PAPER, layer.bias)]
    if layer.own:
        parts.append(product(layer.own))
    if layer.neigh:
        parts.append(rules.aggregate(PAPER, product(layer.neigh)))
    if layer.total:
        parts.append(rules.total(PAPER, product(layer.total)))
    return rules.linear([fmpq(1)] * len(parts), parts)


def _folded(matrix: Matrix, layer: Layer) -> Layer:
    own, neigh, total = (m and _times(matrix, m) for m in (layer.own, layer.neigh, layer.total))
    column = _times(matrix, matrix_of([[b] for b in layer.bias]))
    bias = list(map(fmpq, column.numerators.entries(), column.denominators))
    return Layer(layer.inputs, own, neigh, total, bias, None)


def _times(left: Matrix, right: Matrix) -> Matrix:
    """The right one's denominators are taken into the left one's few rows."""
    spend(4 * len(left.denominators) * len(right.denominators), left.bits + right.bits)
    rows = zip(left.numerators.tolist(), left.denominators, strict=True)
    scaled = matrix_of(
        [[fmpq(x, d * e) for x, e in zip(row, right.denominators, strict=True)] for row, d in rows]
    )
    product, _ = integer_product(scaled, fmpq_mat(right.numerators), right.bits)
    return Matrix(product, scaled.denominators, scaled.bits + right.bits)


def _rows(matrix: Matrix, chosen: list[int]) -> Matrix:
    columns = range(matrix.numerators.ncols())
    numerators = fmpz_mat([[matrix.numerators[i, j] for j in columns] for i in chosen])
    return Matrix(numerators, [matrix.denominators[i] for i in chosen], matrix.bits)
