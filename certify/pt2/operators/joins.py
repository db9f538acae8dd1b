"""Operators that put entries of several tensors, or of another type, into one."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from msgspec.structs import replace

from certify.circuit.gates import Array
from certify.circuit.piecewise import COMPARISONS
from certify.circuit.refusals import (
    BY_NUMBER,
)
from certify.pt2.call import Call
from certify.pt2.operators.views import expand, part_of
from certify.pt2.site import Table
from certify.pt2.tensors import Adjacency, Constant, Features, Index, Operand, Tensor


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
    pad: ("pad", "constant_pad_nd"),
    convert: ("to", "type_as", "_to_copy"),
    copy: ("copy",),
    cat: ("cat", "concat", "concatenate", "hstack"),
    stack: ("stack",),
    select_scatter: ("select_scatter",),
    slice_scatter: ("slice_scatter",),
}
