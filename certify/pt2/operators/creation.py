"""Operators that make a tensor from numbers of the code."""

from typing import Any

import numpy as np
from flint import fmpq
from msgspec.structs import replace

from certify.circuit.refusals import BY_NUMBER, TRAINING
from certify.pt2.call import Call
from certify.pt2.program import NODES
from certify.pt2.site import Table
from certify.pt2.tensors import Adjacency, Constant, Index, Operand, Tensor

_PAIRS = (NODES, NODES)


def _filled(call: Call, value: Operand) -> Tensor:
    if call.result.shape == _PAIRS and value == 0:
        return Adjacency(data=np.zeros((1, 1)), edges=fmpq(0), loops=fmpq(0))
    numbers = call.floats(value).astype(call.result.dtype)
    learned = isinstance(value, Constant) and value.learned
    return Constant(data=np.broadcast_to(numbers, call.result.row), learned=learned)


def zeros(call: Call, **_: Any) -> Tensor:
    return _filled(call, 0)


def ones(call: Call, **_: Any) -> Tensor:
    return _filled(call, 1)


def full(call: Call, fill_value: Operand, **_: Any) -> Tensor:
    return _filled(call, fill_value)


def fill(call: Call, input: Tensor, value: Operand) -> Tensor:
    return _filled(call, value)


def scalar_tensor(call: Call, s: Operand, **_: Any) -> Tensor:
    return _filled(call, s)


def eye(call: Call, **_: Any) -> Tensor:
    if call.result.shape == _PAIRS:
        return Adjacency(data=np.zeros((1, 1)), edges=fmpq(0), loops=fmpq(1))
    if call.result.growing:
        call.beyond(BY_NUMBER)
    rows, columns = call.result.row
    return Constant(data=np.eye(rows, columns, dtype=call.result.dtype))


def arange(call: Call, start: Any = 0, step: Any = 1, **_: Any) -> Tensor:
    whole = call.result.dtype.kind == "i"
    if call.result.shape == (NODES,) and (start, step) == (0, 1) and whole:
        return Index(data=np.array(["v"], dtype=object))
    if call.result.growing:
        call.refuse("of ranges that grow with the graph, only arange(x.size(0)) has a translation")
    if not (isinstance(start, int) and isinstance(step, int)):
        call.refuse_operands(start, step)
    return Constant(data=(start + step * np.arange(call.result.row[0])).astype(call.result.dtype))


def literal(call: Call, input: Tensor) -> Tensor:
    """Numbers that the code writes out, as in `h[:, [1, 0]]`, are part of the architecture."""
    return replace(call.expect(Constant, input), learned=False)


def random(call: Call, **_: Any) -> Tensor:
    call.beyond(TRAINING)


TABLE: Table = {
    zeros: ("zeros", "new_zeros", "zeros_like", "zero"),
    ones: ("ones", "new_ones", "ones_like"),
    full: ("full", "new_full", "full_like"),
    fill: ("fill",),
    scalar_tensor: ("scalar_tensor",),
    eye: ("eye",),
    arange: ("arange",),
    literal: ("lift_fresh_copy",),
    random: ("native_dropout", "bernoulli", "rand_like", "randn_like"),
}
