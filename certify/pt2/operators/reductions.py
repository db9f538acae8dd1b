"""Sums, means and extremes along axes."""

from functools import reduce
from typing import Any

import numpy as np
from flint import fmpq
from msgspec.structs import replace

from certify.circuit.piecewise import COMPARISONS
from certify.circuit.refusals import MAX, MEAN
from certify.pt2.call import Call
from certify.pt2.operators.activations import extreme
from certify.pt2.operators.arithmetic import linear_pair, over_node_count
from certify.pt2.operators.messages import over_pairs, total
from certify.pt2.program import NODES
from certify.pt2.site import Table
from certify.pt2.tensors import Adjacency, Constant, Features, Operand, Tensor


def axes_of(input: Tensor, dim: int | list[int] | None) -> list[int]:
    dims = [dim] if isinstance(dim, int) else dim or range(input.data.ndim)
    return [d % input.data.ndim for d in dims]


def _slices(call: Call, input: Tensor, axes: list[int]) -> list[Features]:
    """What a reduction combines, each in the shape of its result and with one more axis."""
    wires = np.moveaxis(call.wires(input), axes, range(len(axes)))
    at = call.common_nodes([input])
    return [Features(data=part, at=at) for part in wires.reshape(-1, *call.result.row, 1)]


def add_up(
    call: Call,
    input: Tensor,
    dim: list[int] | None = None,
    keepdim: bool = False,
    dtype: Any = None,
) -> Tensor:
    axes, mean = axes_of(input, dim), call.name == "mean"
    across = set(axes) & set(input.meta.growing)
    if across and mean and (len(across) > 1 or input.meta.shape[min(across)] != NODES):
        call.beyond(f"it takes a mean over edges; {MEAN}")
    if dtype is not None and call.result.dtype.kind != "f":
        call.refuse_operands()
    if isinstance(input, Adjacency) and len(axes) == len(across) == 1:
        degree = call.weighted_sum([(1, Constant(data=np.ones(call.result.row)))])
        return over_pairs(call, input, degree, None)
    parts = _slices(call, total(call, input) if across else input, axes)
    share = fmpq(1, len(parts) if mean else 1)
    result = call.weighted_sum([(share, part) for part in parts])
    result = replace(result, data=result.data[..., 0])
    if across and mean:
        return over_node_count(call, result, f"it takes a mean over nodes; {MEAN}")
    return result


def greatest(
    call: Call,
    input: Tensor,
    dim: int | list[int] | None = None,
    keepdim: bool = False,
    other: Operand | None = None,
) -> Tensor | list[Tensor]:
    sign = 1 if call.name.endswith("max") else -1
    if other is not None:
        return extreme(call, input, other, sign)
    axes = axes_of(input, dim)
    if isinstance(input, Constant) and len(call.node.outputs) == 1:
        best = (np.max if sign > 0 else np.min)(input.data, tuple(axes))
        return replace(input, data=best.reshape(call.result.row))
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


def argmax(call: Call, input: Tensor, dim: int, keepdim: bool = False) -> Tensor:
    axis = call.fixed_axis(input, dim)
    if input.data.shape[axis] != 2:
        call.refuse("it chooses among other than two classes, while a query is Boolean")
    first, second = _slices(call, input, [axis])
    return _second_wins(call, first, second, 1 if call.name == "argmax" else -1)


TABLE: Table = {
    add_up: ("sum", "mean"),
    greatest: ("amax", "amin", "max", "min"),
    argmax: ("argmax", "argmin"),
}
