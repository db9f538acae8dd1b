"""Affine maps of one node's features."""

from typing import Any

import numpy as np
from msgspec.structs import replace

from certify.circuit.gates import Array, rationals
from certify.circuit.refusals import TRAINING
from certify.pt2.call import Call
from certify.pt2.operators.arithmetic import computed
from certify.pt2.operators.messages import over_pairs, take
from certify.pt2.site import Table, namesakes
from certify.pt2.tensors import Adjacency, Constant, Features, Operand, Tensor


def _product(call: Call, input: Operand, matrix: Array, axis: int = -1) -> Features:
    """A matrix with a row for each output, or one such row, applied along one axis."""
    if not isinstance(input, Constant | Features):
        call.refuse_operands(input)
    matrix = np.atleast_2d(matrix)
    wires = np.moveaxis(call.wires(input), call.fixed_axis(input, axis), -1)
    rows = [
        call.gate("mix", matrix.shape[:1], [(matrix, row)])
        for row in wires.reshape(-1, matrix.shape[1])
    ]
    result = np.moveaxis(np.reshape(rows, (*wires.shape[:-1], -1)), -1, axis)
    return Features(data=result.reshape(call.result.row), at=call.common_nodes([input]))


def linear(call: Call, input: Operand, weight: Operand, bias: Operand | None = None) -> Tensor:
    product = _product(call, input, call.floats(weight))
    return product if bias is None else call.weighted_sum([(1, product), (1, bias)])


def matmul(call: Call, input: Tensor, **second: Tensor) -> Tensor:
    (other,) = second.values()
    if isinstance(input, Adjacency):
        return over_pairs(call, input, other, max(other.data.ndim - 2, 0))
    if isinstance(other, Adjacency):
        return over_pairs(call, other, input, input.data.ndim - 1)
    if (
        isinstance(input, Constant)
        and isinstance(other, Constant)
        and call.result.dtype.kind == "f"
        and not (input.meta.growing or other.meta.growing)
    ):
        numbers = call.floats(input).astype(float) @ call.floats(other).astype(float)
        return computed(call, numbers, None, input, other)
    if isinstance(other, Constant) and other.data.ndim <= 2 and not other.meta.growing:
        return _product(call, input, call.floats(other).T)
    if isinstance(input, Constant) and input.data.ndim <= 2 and not input.meta.growing:
        return _product(call, other, call.floats(input), max(other.data.ndim - 2, 0))
    reason = "it multiplies two tensors that depend on the graph, as attention does"
    call.beyond(f"{reason}, while MPLang multiplies only by constants", input, other)


def addmm(
    call: Call, input: Operand, mat1: Tensor, mat2: Tensor, beta: Operand = 1, alpha: Operand = 1
) -> Tensor:
    product = matmul(call, mat1, other=mat2)
    return call.weighted_sum([(call.scalar(beta), input), (call.scalar(alpha), product)])


def embedding(call: Call, weight: Operand, indices: Operand, **_: Any) -> Tensor:
    if isinstance(indices, Constant) and isinstance(weight, Constant) and not weight.meta.growing:
        return take(call, weight, indices, 0)
    return _look_up(call, call.exact(weight), indices)


def one_hot(call: Call, input: Operand, num_classes: int = -1) -> Tensor:
    if num_classes < 2:
        call.refuse("the width of its one-hot code depends on the data; give num_classes")
    result = _look_up(call, rationals(np.eye(2, num_classes)), input)
    call.binary.update(result.data.ravel().tolist())
    return result


def _look_up(call: Call, table: Array, indices: Operand) -> Features:
    """Row 0 or row 1 of a table is affine in the index."""
    index = call.settled(call.expect(Features, indices))
    if not call.binary.issuperset(index.data.ravel().tolist()):
        call.refuse("it looks up a table by a number that is not known to be 0 or 1")
    column = replace(index, data=index.data[..., np.newaxis])
    return call.weighted_sum([(table[0], 1), (table[1] - table[0], column)])


def batch_norm(
    call: Call,
    input: Tensor,
    weight: Constant | None,
    bias: Constant | None,
    eps: float,
    running_mean: Constant | None = None,
    running_var: Constant | None = None,
    training: bool = False,
    **_: Any,
) -> Tensor:
    if training or running_mean is None or running_var is None:
        call.beyond(TRAINING)
    call.fixed_axis(input, 1)
    variance = call.floats(running_var).astype(float)
    if not (variance + eps > 0).all():
        call.refuse("a running variance is not positive")
    gain = np.ones_like(variance) if weight is None else call.floats(weight).astype(float)
    scale = rationals(gain / np.sqrt(variance + eps))
    exact_variance = rationals(variance) + rationals(np.array(eps))
    if (scale * scale * exact_variance != rationals(gain) ** 2).any():
        call.note_rounding("BatchNorm's scale weight/√(var + eps) to float64")
    shift = (0 if bias is None else call.exact(bias)) - scale * call.exact(running_mean)
    shape = (-1, *[1] * (input.data.ndim - 2))
    return call.weighted_sum([(scale.reshape(shape), input), (shift.reshape(shape), 1)])


TABLE: Table = {
    **namesakes(linear, addmm, embedding, one_hot),
    matmul: ("matmul", "mm", "mv", "bmm"),
    batch_norm: (
        "batch_norm",
        "_native_batch_norm_legit_no_training",
        "_native_batch_norm_legit",
        "_native_batch_norm_legit_functional",
    ),
}
