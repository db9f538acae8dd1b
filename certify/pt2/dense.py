"""Operators that mix the features of one node: linear maps, normalisation and softmax."""

from functools import reduce
from typing import Any

import numpy as np
from flint import fmpq
from msgspec.structs import replace

from certify.pt2.circuit import Array, rationals
from certify.pt2.elementwise import (
    COMPARISONS,
    NOT_PIECEWISE,
    computed,
    extreme,
    linear_pair,
    opaque,
)
from certify.pt2.messages import over_pairs, take, total
from certify.pt2.tensors import (
    ATTENTION,
    LAYER_NORM,
    MAX,
    MEAN,
    TRAINING,
    Adjacency,
    Call,
    Constant,
    Features,
    Operand,
    Tensor,
    operator,
)


def _product(call: Call, input: Operand, matrix: Array, axis: int = -1) -> Features:
    """A matrix, with a row for each output, applied along one axis."""
    if not isinstance(input, Constant | Features):
        call.refuse_operands(input)
    wires = np.moveaxis(call.wires(input), call.fixed_axis(input, axis), -1)
    rows = [
        call.gate("mix", matrix.shape[:1], [(matrix, row)])
        for row in wires.reshape(-1, matrix.shape[1])
    ]
    result = np.moveaxis(np.reshape(rows, (*wires.shape[:-1], -1)), -1, axis)
    return Features(data=result, at=call.common_nodes([input]))


@operator("linear")
def linear(call: Call, input: Operand, weight: Operand, bias: Operand | None = None) -> Tensor:
    product = _product(call, input, np.atleast_2d(call.floats(weight)))
    product = replace(product, data=product.data.reshape(call.result.row))
    return product if bias is None else call.weighted_sum([(1, product), (1, bias)])


@operator("matmul", "mm", "mv")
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
        product = _product(call, input, np.atleast_2d(call.floats(other).T))
    elif isinstance(input, Constant) and input.data.ndim <= 2 and not input.meta.growing:
        axis = max(other.data.ndim - 2, 0)
        product = _product(call, other, np.atleast_2d(call.floats(input)), axis)
    else:
        reason = "it multiplies two tensors that depend on the graph, as attention does"
        call.beyond(f"{reason}, while MPLang multiplies only by constants", input, other)
    return replace(product, data=product.data.reshape(call.result.row))


@operator("addmm")
def addmm(
    call: Call, input: Operand, mat1: Tensor, mat2: Tensor, beta: Operand = 1, alpha: Operand = 1
) -> Tensor:
    product = matmul(call, mat1, other=mat2)
    return call.weighted_sum([(call.scalar(beta), input), (call.scalar(alpha), product)])


@operator("embedding")
def embedding(call: Call, weight: Operand, indices: Operand, **_: Any) -> Tensor:
    if isinstance(indices, Constant) and isinstance(weight, Constant) and not weight.meta.growing:
        return take(call, weight, indices, 0)
    return _look_up(call, call.exact(weight), indices)


@operator("one_hot")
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
    one = Constant(data=np.ones(1))
    column = replace(index, data=index.data[..., np.newaxis])
    return call.weighted_sum([(table[0], one), (table[1] - table[0], column)])


@operator("batch_norm", "_native_batch_norm_legit_no_training")
@operator("_native_batch_norm_legit", "_native_batch_norm_legit_functional")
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
    one = Constant(data=np.ones(1))
    return call.weighted_sum([(scale.reshape(shape), input), (shift.reshape(shape), one)])


@operator("layer_norm", "native_layer_norm", "rms_norm")
def layer_norm(
    call: Call,
    input: Tensor,
    normalized_shape: list[Any],
    weight: Operand | None = None,
    bias: Operand | None = None,
    **_: Any,
) -> Tensor:
    across = range(input.data.ndim - len(normalized_shape), input.data.ndim)
    plain = all(x is None or isinstance(x, Constant) for x in (weight, bias))
    if set(across) & set(input.meta.growing) or not plain:
        call.beyond(LAYER_NORM)
    return opaque(call, input, LAYER_NORM)


@operator("std", "var", "var_mean", "group_norm", "instance_norm", "linalg_vector_norm")
def deviation(call: Call, input: Tensor, **_: Any) -> Tensor:
    call.beyond(LAYER_NORM, input)


@operator("softmax", "_softmax", "log_softmax", "_log_softmax")
def softmax(call: Call, input: Tensor, dim: int, **_: Any) -> Tensor:
    axis, name = dim % input.data.ndim, call.node.operator.lstrip("_")
    if axis in input.meta.growing:
        call.beyond(f"it takes a softmax over nodes or edges; {ATTENTION}")
    reason = f"{name} {NOT_PIECEWISE} (last, over two logits, it is a decision rule)"
    result = opaque(call, input, reason)
    if input.data.shape[axis] == 2:
        logits = call.wires(input)
        columns = (a.ravel().tolist() for a in (result.data, logits, np.flip(logits, axis)))
        call.logits |= {wire: (name, own, other) for wire, own, other in zip(*columns, strict=True)}
    return result


def _axes(input: Tensor, dim: int | list[int] | None) -> list[int]:
    dims = [dim] if isinstance(dim, int) else dim or range(input.data.ndim)
    return [d % input.data.ndim for d in dims]


def _slices(call: Call, input: Tensor, axes: list[int]) -> list[Features]:
    """What a reduction combines, each in the shape of its result and with one more axis."""
    wires = np.moveaxis(call.wires(input), axes, range(len(axes)))
    at = call.common_nodes([input])
    return [Features(data=part, at=at) for part in wires.reshape(-1, *call.result.row, 1)]


@operator("sum", "mean")
def add_up(
    call: Call,
    input: Tensor,
    dim: list[int] | None = None,
    keepdim: bool = False,
    dtype: Any = None,
) -> Tensor:
    axes, mean = _axes(input, dim), call.node.operator == "mean"
    across = set(axes) & set(input.meta.growing)
    if across and mean:
        call.beyond(f"it takes a mean over nodes or edges; {MEAN}")
    if dtype is not None and call.result.dtype.kind != "f":
        call.refuse_operands()
    if isinstance(input, Adjacency) and len(axes) == 1:
        degree = call.weighted_sum([(1, Constant(data=np.ones(call.result.row)))])
        return over_pairs(call, input, degree, None)
    parts = _slices(call, total(call, input) if across else input, axes)
    share = fmpq(1, len(parts) if mean else 1)
    result = call.weighted_sum([(share, part) for part in parts])
    return replace(result, data=result.data[..., 0])


@operator("amax", "amin", "max", "min")
def greatest(
    call: Call,
    input: Tensor,
    dim: int | list[int] | None = None,
    keepdim: bool = False,
    other: Operand | None = None,
) -> Tensor | list[Tensor]:
    sign = 1 if call.node.operator.endswith("max") else -1
    if other is not None:
        return extreme(call, input, other, sign)
    axes = _axes(input, dim)
    if set(axes) & set(input.meta.growing):
        call.beyond(MAX)
    parts: list[Tensor] = list(_slices(call, input, axes))
    result = reduce(lambda a, b: extreme(call, a, b, sign), parts)
    values = replace(result, data=result.data[..., 0])
    if len(call.node.outputs) == 2 and len(parts) == 2:
        return [values, _second_wins(call, parts[0], parts[1], sign)]
    return values


def _second_wins(call: Call, first: Tensor, second: Tensor, sign: int) -> Tensor:
    """The position of the greater (sign 1) or the less (−1) of two slices. A tie gives 0."""
    margin = call.expect(Features, linear_pair(call, second, fmpq(-1), first))
    wins = COMPARISONS["gt" if sign > 0 else "lt"]
    return call.bend(wins, replace(margin, data=margin.data[..., 0]))


@operator("argmax", "argmin")
def argmax(call: Call, input: Tensor, dim: int, keepdim: bool = False) -> Tensor:
    axis = call.fixed_axis(input, dim)
    if input.data.shape[axis] != 2:
        call.refuse("it chooses among other than two classes, while a query is Boolean")
    first, second = _slices(call, input, [axis])
    return _second_wins(call, first, second, 1 if call.node.operator == "argmax" else -1)
