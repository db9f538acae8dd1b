"""Operators that make a tensor: from numbers of the code, or from the entries of others."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from flint import fmpq
from msgspec.structs import replace

from certify.circuit.gates import Array
from certify.circuit.piecewise import COMPARISONS
from certify.circuit.refusals import BY_NUMBER, TRAINING
from certify.pt2.call import Call
from certify.pt2.operators.views import expand, part_of
from certify.pt2.program import NODES
from certify.pt2.site import Table, namesakes
from certify.pt2.tensors import Adjacency, Constant, Features, Index, Operand, Tensor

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


def convert(call: Call, input: Tensor, **_: Any) -> Tensor:
    before, after = input.meta.dtype, call.result.dtype
    if isinstance(input, Constant):
        kept = before.kind == after.kind == "i" and before.itemsize <= after.itemsize
        return replace(input, data=(input.data if kept else call.floats(input)).astype(after))
    if before.kind == after.kind:
        return input
    if isinstance(input, Adjacency) and after.kind == "f":
        return input
    features = call.expect(Features, input)
    if after.kind == "b":
        return call.bend(COMPARISONS["ne"], features)
    truncates = (before.kind, after.kind) == ("f", "i")
    if truncates and not call.binary.issuperset(call.wires(features).ravel().tolist()):
        call.refuse("it rounds a feature to an integer, which is no piecewise polynomial")
    return features


def copy(call: Call, input: Tensor, src: Tensor, non_blocking: bool = False) -> Tensor:
    return expand(call, convert(call, src))


def alike(call: Call, tensors: Sequence[Tensor]) -> tuple[Tensor, list[Array]]:
    """A model for the tensor that joins these, and their entries in its terms."""
    if all(isinstance(tensor, Index) for tensor in tensors):
        return tensors[0], [tensor.data for tensor in tensors]
    constants = [tensor for tensor in tensors if isinstance(tensor, Constant)]
    if len(constants) == len(tensors):
        model = replace(constants[0], learned=any(c.learned for c in constants))
        return model, [c.data.astype(call.result.dtype) for c in constants]
    entries = list(map(call.wires, tensors))
    return Features(data=entries[0], at=call.common_nodes(tensors)), entries


def cat(call: Call, tensors: list[Tensor], dim: int = 0) -> Tensor:
    axis = (1 if call.name == "hstack" else dim) % len(call.result.shape)
    if axis not in call.result.growing:
        model, entries = alike(call, tensors)
        return replace(model, data=np.concatenate(entries, axis))
    if any(axis not in tensor.meta.growing for tensor in tensors):
        call.beyond("it adds nodes or edges by their number, as a cached or built-in graph does")
    first, *rest = tensors
    if all(isinstance(tensor, Index) for tensor in tensors):
        return replace(first, data=sum((tensor.data for tensor in rest), first.data))
    if all(isinstance(x, Constant) and not x.learned for x in tensors):
        if all(np.array_equal(first.data, tensor.data) for tensor in rest):
            return first
    elif all(isinstance(x, Features) and x.at for x in tensors):
        runs = [call.settled(call.expect(Features, tensor)) for tensor in tensors]
        if all(np.array_equal(runs[0].data, run.data) for run in runs):
            return replace(runs[0], at="".join(run.at for run in runs))
    call.refuse("it joins different tensors along the nodes or edges")


def stack(call: Call, tensors: list[Tensor], dim: int = 0) -> Tensor:
    model, entries = alike(call, tensors)
    return replace(model, data=np.stack(entries, dim))


def select_scatter(call: Call, input: Tensor, src: Tensor, dim: int, index: Any) -> Tensor:
    model, (whole, part) = alike(call, [input, convert(call, src)])
    entries = whole.copy()
    entries[part_of(call, input, dim, index)] = part
    return replace(model, data=entries)


def slice_scatter(
    call: Call,
    input: Tensor,
    src: Tensor,
    dim: int = 0,
    start: Any = None,
    end: Any = None,
    step: int = 1,
) -> Tensor:
    if [input.meta.shape[k] for k in input.meta.growing] != [
        src.meta.shape[k] for k in src.meta.growing
    ]:
        call.beyond(BY_NUMBER)
    return select_scatter(call, input, src, dim, slice(start, end, step))


def padded(entries: Array, pad: list[int], filler: Any) -> Array:
    """`pad` has two widths for each axis, from the last one back. A negative width cuts."""
    widths = np.reshape([*pad, *[0] * (2 * entries.ndim - len(pad))], (-1, 2))[::-1]
    wider = np.pad(entries, np.maximum(widths, 0), constant_values=filler)
    cuts = zip(np.maximum(-widths, 0).tolist(), wider.shape, strict=True)
    return wider[tuple(slice(before, size - after) for (before, after), size in cuts)]


def pad(
    call: Call, input: Tensor, pad: list[int], mode: str = "constant", value: Operand | None = None
) -> Tensor:
    if mode != "constant":
        call.refuse("only padding with a constant has a translation")
    for place, width in enumerate(pad):
        if width != 0:
            call.fixed_axis(input, -1 - place // 2)
    filler = Constant(data=call.floats(value or 0).astype(call.result.dtype))
    model, (entries, entry) = alike(call, [input, filler])
    return replace(model, data=padded(entries, pad, entry.item()))


TABLE: Table = {
    **namesakes(fill, scalar_tensor, eye, arange, copy, stack, select_scatter, slice_scatter),
    zeros: ("zeros", "new_zeros", "zeros_like", "zero"),
    ones: ("ones", "new_ones", "ones_like"),
    full: ("full", "new_full", "full_like"),
    literal: ("lift_fresh_copy",),
    random: ("native_dropout", "bernoulli", "rand_like", "randn_like"),
    pad: ("pad", "constant_pad_nd"),
    convert: ("to", "type_as", "_to_copy"),
    cat: ("cat", "concat", "concatenate", "hstack"),
}
