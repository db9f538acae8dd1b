"""Operators that create, move or convert entries, and compute nothing."""

from collections.abc import Sequence
from math import prod
from typing import Any

import numpy as np
from flint import fmpq
from msgspec.structs import replace

from certify.pt2.circuit import Array
from certify.pt2.elementwise import COMPARISONS
from certify.pt2.program import NODES
from certify.pt2.sizes import Count
from certify.pt2.tensors import (
    NODE_COUNT,
    TRAINING,
    Adjacency,
    Call,
    Constant,
    Features,
    Index,
    Operand,
    Tensor,
    operator,
)

_PAIRS = (NODES, NODES)
_BY_NUMBER = "it picks nodes or edges by their number, on which no query may depend"


def _filled(call: Call, value: Operand) -> Tensor:
    if call.result.shape == _PAIRS and value == 0:
        return Adjacency(data=np.zeros((1, 1)), edges=fmpq(0), loops=fmpq(0))
    numbers = call.floats(value).astype(call.result.dtype)
    learned = isinstance(value, Constant) and value.learned
    return Constant(data=np.broadcast_to(numbers, call.result.row), learned=learned)


@operator("zeros", "new_zeros", "zeros_like", "zero")
def zeros(call: Call, **_: Any) -> Tensor:
    return _filled(call, 0)


@operator("ones", "new_ones", "ones_like")
def ones(call: Call, **_: Any) -> Tensor:
    return _filled(call, 1)


@operator("full", "new_full", "full_like")
def full(call: Call, fill_value: Operand, **_: Any) -> Tensor:
    return _filled(call, fill_value)


@operator("fill")
def fill(call: Call, input: Tensor, value: Operand) -> Tensor:
    return _filled(call, value)


@operator("scalar_tensor")
def scalar_tensor(call: Call, s: Operand, **_: Any) -> Tensor:
    return _filled(call, s)


@operator("eye")
def eye(call: Call, **_: Any) -> Tensor:
    if call.result.shape == _PAIRS:
        return Adjacency(data=np.zeros((1, 1)), edges=fmpq(0), loops=fmpq(1))
    if call.result.growing:
        call.beyond(_BY_NUMBER)
    rows, columns = call.result.row
    return Constant(data=np.eye(rows, columns, dtype=call.result.dtype))


@operator("arange")
def arange(call: Call, start: Any = 0, step: Any = 1, **_: Any) -> Tensor:
    whole = call.result.dtype.kind == "i"
    if call.result.shape == (NODES,) and (start, step) == (0, 1) and whole:
        return Index(data=np.array(["v"], dtype=object))
    if call.result.growing:
        call.refuse("of ranges that grow with the graph, only arange(x.size(0)) has a translation")
    if not (isinstance(start, int) and isinstance(step, int)):
        call.refuse_operands(start, step)
    return Constant(data=(start + step * np.arange(call.result.row[0])).astype(call.result.dtype))


@operator("alias", "detach", "detach_", "contiguous", "lift_fresh", view=True)
@operator("clone")
def same(call: Call, input: Tensor, **_: Any) -> Tensor:
    return input


@operator("lift_fresh_copy")
def literal(call: Call, input: Tensor) -> Tensor:
    """Numbers that the code writes out, as in `h[:, [1, 0]]`, are part of the architecture."""
    return replace(call.expect(Constant, input), learned=False)


@operator("dropout", "feature_dropout", "alpha_dropout", "feature_alpha_dropout", view=True)
def dropout(call: Call, input: Tensor, p: float, train: bool | None) -> Tensor:
    if train is not False and p != 0:
        call.beyond(TRAINING)
    return input


@operator("native_dropout", "bernoulli", "rand_like", "randn_like")
def random(call: Call, **_: Any) -> Tensor:
    call.beyond(TRAINING)


@operator("to", "type_as", view=True)
@operator("_to_copy")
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


@operator("copy")
def copy(call: Call, input: Tensor, src: Tensor, non_blocking: bool = False) -> Tensor:
    return expand(call, convert(call, src))


@operator("view", "reshape", "view_as", "reshape_as", "_unsafe_view", view=True)
@operator("squeeze", "unsqueeze", "flatten", "unflatten", view=True)
def reshape(call: Call, input: Tensor, **_: Any) -> Tensor:
    def outline(shape: Sequence[int | str], growing: list[int]) -> list[tuple[int | str, int]]:
        """Rows stay whole if the growing axis keeps its size and the entries before it."""
        return [(shape[k], prod(s for s in shape[:k] if isinstance(s, int))) for k in growing]

    before, after = input.meta, call.result
    if before.dtype != after.dtype:
        call.refuse("it reads the bits of a number as another type")
    if outline(before.shape, before.growing) != outline(after.shape, after.growing):
        call.refuse("it reshapes a tensor so that the rows of different nodes or edges mix")
    return replace(input, data=input.data.reshape(after.row))


@operator("expand", "expand_as", "broadcast_to", view=True)
def expand(call: Call, input: Tensor, **_: Any) -> Tensor:
    return replace(input, data=np.broadcast_to(input.data, call.result.row))


@operator("repeat")
def repeat(call: Call, input: Tensor, repeats: list[Any]) -> Tensor:
    for axis in input.meta.growing:
        if repeats[axis - input.data.ndim] != 1:
            call.refuse("it repeats a tensor along the nodes or edges; use torch.cat")
    sizes = (1,) * (len(repeats) - input.data.ndim) + input.data.shape
    # A count may repeat an axis of one entry, which gives every node the same row.
    if any(isinstance(k, Count) and size != 1 for k, size in zip(repeats, sizes, strict=True)):
        call.beyond(NODE_COUNT)
    times = [row // size for row, size in zip(call.result.row, sizes, strict=True)]
    return replace(input, data=np.tile(input.data, times))


@operator("t", "numpy_T", "permute", view=True)
def permute(call: Call, input: Tensor, dims: list[int] | None = None) -> Tensor:
    return replace(input, data=input.data.transpose(dims))


@operator("transpose", "mT", view=True)
def transpose(call: Call, input: Tensor, dim0: int = -2, dim1: int = -1) -> Tensor:
    return replace(input, data=input.data.swapaxes(dim0, dim1))


@operator("flip")
def flip(call: Call, input: Tensor, dims: list[int]) -> Tensor:
    return replace(input, data=np.flip(input.data, tuple(call.fixed_axis(input, d) for d in dims)))


def _part(call: Call, input: Tensor, dim: int, part: Any) -> tuple[Any, ...]:
    """The numpy index for an entry or a slice of one axis."""
    axis = dim % input.data.ndim
    ends = (part.start, part.stop) if isinstance(part, slice) else (part,)
    if axis in input.meta.growing:
        same_size = call.result.shape[axis : axis + 1] == input.meta.shape[axis : axis + 1]
        if not (isinstance(part, slice) and not part.start and part.step == 1 and same_size):
            call.beyond(_BY_NUMBER)
        part = slice(None)
    elif any(isinstance(end, Count) for end in ends):
        call.refuse_operands(*ends)
    return (*[slice(None)] * axis, part, ...)


@operator("select", view=True)
def select(call: Call, input: Tensor, dim: int, index: Any) -> Tensor:
    return replace(input, data=input.data[_part(call, input, dim, index)])


@operator("slice", view=True)
def cut(
    call: Call, input: Tensor, dim: int = 0, start: Any = None, end: Any = None, step: int = 1
) -> Tensor:
    return select(call, input, dim, slice(start, end, step))


@operator("narrow", view=True)
def narrow(call: Call, input: Tensor, dim: int, start: int, length: int) -> Tensor:
    start %= input.data.shape[call.fixed_axis(input, dim)]
    return cut(call, input, dim, start, start + length)


@operator("unbind", view=True)
def unbind(call: Call, input: Tensor, dim: int = 0) -> list[Tensor]:
    size = input.data.shape[call.fixed_axis(input, dim)]
    return [select(call, input, dim, index) for index in range(size)]


@operator("split", "split_with_sizes", "chunk", view=True)
def split(
    call: Call,
    input: Tensor,
    dim: int = 0,
    split_size: int = 0,
    split_sizes: Sequence[int] = (),
    chunks: int = 1,
) -> list[Tensor]:
    axis = call.fixed_axis(input, dim)
    size = input.data.shape[axis]
    each = split_size or -(-size // chunks)
    cuts = np.cumsum(split_sizes[:-1], dtype=int) if split_sizes else np.arange(each, size, each)
    return [replace(input, data=part) for part in np.split(input.data, cuts, axis)]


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


@operator("cat", "concat", "concatenate")
def cat(call: Call, tensors: list[Tensor], dim: int = 0) -> Tensor:
    axis = dim % len(call.result.shape)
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


@operator("stack")
def stack(call: Call, tensors: list[Tensor], dim: int = 0) -> Tensor:
    model, entries = alike(call, tensors)
    return replace(model, data=np.stack(entries, dim))


@operator("select_scatter")
def select_scatter(call: Call, input: Tensor, src: Tensor, dim: int, index: Any) -> Tensor:
    model, (whole, part) = alike(call, [input, convert(call, src)])
    entries = whole.copy()
    entries[_part(call, input, dim, index)] = part
    return replace(model, data=entries)


@operator("slice_scatter")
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
        call.beyond(_BY_NUMBER)
    return select_scatter(call, input, src, dim, slice(start, end, step))
