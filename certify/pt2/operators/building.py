"""Operators that make a tensor from numbers, from the entries of others, or by another operator.

They serve the run on given graphs too, in which no axis grows.
"""

from typing import Any

import numpy as np
from flint import fmpq
from msgspec.structs import replace

from certify.circuit.refusals import BY_NUMBER, TRAINING
from certify.pt2.operators.views import expand, part_of
from certify.pt2.program import NODES, Meta
from certify.pt2.site import Site, Table, namesakes
from certify.pt2.tensors import Adjacency, Constant, Features, Index, Operand, Tensor

_PAIRS = (NODES, NODES)


def filled(call: Site, **arguments: Any) -> Tensor:
    """With a number, or with the entries of another tensor."""
    given = (arguments[key] for key in ("fill_value", "value", "s", "src") if key in arguments)
    value = next(given, int("ones" in call.name))
    if call.result.shape == _PAIRS and value == 0:
        return Adjacency(data=np.zeros((1, 1)), edges=fmpq(0), loops=fmpq(0))
    return expand(call, call.converted(value))


def eye(call: Site, **_: Any) -> Tensor:
    if call.result.shape == _PAIRS:
        return Adjacency(data=np.zeros((1, 1)), edges=fmpq(0), loops=fmpq(1))
    if call.result.growing:
        call.beyond(BY_NUMBER)
    rows, columns = call.result.row
    return Constant(data=np.eye(rows, columns, dtype=call.result.dtype))


def arange(call: Site, start: Any = 0, step: Any = 1, **_: Any) -> Tensor:
    whole = call.result.dtype.kind == "i"
    if call.result.shape == (NODES,) and (start, step) == (0, 1) and whole:
        return Index(data=np.array(["v"], dtype=object))
    if call.result.growing:
        call.refuse("of ranges that grow with the graph, only arange(x.size(0)) has a translation")
    if not (isinstance(start, int) and isinstance(step, int)):
        call.refuse_operands(start, step)
    return Constant(data=(start + step * np.arange(call.result.row[0])).astype(call.result.dtype))


def literal(call: Site, input: Tensor) -> Tensor:
    """Numbers that the code writes out, as in `h[:, [1, 0]]`, are part of the architecture."""
    return Constant(data=call.program.weights[call.node.arguments["self"]])


def random(call: Site, **_: Any) -> Tensor:
    call.beyond(TRAINING)


def convert(call: Site, input: Tensor, **_: Any) -> Tensor:
    return call.converted(input)


def cat(call: Site, tensors: list[Tensor], dim: int = 0) -> Tensor:
    axis = (1 if call.name == "hstack" else dim) % len(call.result.shape)
    if axis not in call.result.growing:
        model, entries = call.alike(tensors)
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
        runs = [call.alike([tensor])[0] for tensor in tensors]
        if all(np.array_equal(runs[0].data, run.data) for run in runs):
            return replace(runs[0], at="".join(call.expect(Features, run).at for run in runs))
    call.refuse("it joins different tensors along the nodes or edges")


def stack(call: Site, tensors: list[Tensor], dim: int = 0) -> Tensor:
    model, entries = call.alike(tensors)
    return replace(model, data=np.stack(entries, dim))


def with_part(call: Site, input: Tensor, src: Tensor, **part: Any) -> Tensor:
    """The input, with `src` in place of an entry or a slice of one axis."""
    before, given = ([x.meta.shape[k] for k in x.meta.growing] for x in (input, src))
    if before != given:
        call.beyond(BY_NUMBER)
    model, (whole, new) = call.alike([input, call.converted(src)])
    entries = whole.copy()
    entries[part_of(call, input, **part)] = new
    return replace(model, data=entries)


def pad(
    call: Site, input: Tensor, pad: list[int], mode: str = "constant", value: Operand | None = None
) -> Tensor:
    """`pad` has two widths for each axis, from the last one back. A negative width cuts."""
    if mode != "constant":
        call.refuse("only padding with a constant has a translation")
    for place, width in enumerate(pad):
        if width != 0:
            call.fixed_axis(input, -1 - place // 2)
    model, (entries, filler) = call.alike([input, call.converted(value or 0)])
    widths = np.reshape([*pad, *[0] * (2 * entries.ndim - len(pad))], (-1, 2))[::-1]
    wider = np.pad(entries, np.maximum(widths, 0), constant_values=filler.item())
    cuts = zip(np.maximum(-widths, 0).tolist(), wider.shape, strict=True)
    kept = tuple(slice(before, size - after) for (before, after), size in cuts)
    return replace(model, data=wider[kept])


def masked_fill(call: Site, input: Tensor, mask: Tensor, value: Operand) -> Tensor | list[Tensor]:
    return call.operators["where"](call, mask, value, input)


def einsum(call: Site, equation: str, tensors: list[Tensor]) -> Tensor | list[Tensor]:
    """Only a product of two matrices, which are transposed as needed."""
    given, _, result = equation.replace(" ", "").partition("->")
    factors = dict(zip(given.split(","), tensors, strict=True))
    inner = "".join(set(given) - set(result) - {","})
    wanted = [result[:1] + inner, inner + result[1:]]
    three_letters = len(inner) == 1 and len(result) == len(set(result)) == 2
    same_axes = sorted(map(sorted, given.split(","))) == sorted(map(sorted, wanted))
    if not (three_letters and same_axes):
        call.refuse("of einsum, only a product of two matrices has a translation")
    left, right = (factors.get(axes) or _transposed(factors[axes[::-1]]) for axes in wanted)
    if left.meta.shape[1] != right.meta.shape[0]:  # It would broadcast an axis of length 1.
        call.refuse_operands()
    return call.operators["matmul"](call, left, other=right)


def _transposed(matrix: Tensor) -> Tensor:
    return replace(
        matrix, data=matrix.data.T, meta=Meta(matrix.meta.shape[::-1], matrix.meta.dtype)
    )


TABLE: Table = {
    **namesakes(eye, arange, stack, einsum, masked_fill),
    with_part: ("select_scatter", "slice_scatter"),
    filled: (
        *("zeros", "new_zeros", "zeros_like", "zero", "ones", "new_ones", "ones_like"),
        *("full", "new_full", "full_like", "fill", "scalar_tensor", "copy"),
    ),
    literal: ("lift_fresh_copy",),
    random: ("native_dropout", "bernoulli", "rand_like", "randn_like"),
    pad: ("pad", "constant_pad_nd"),
    convert: ("to", "type_as", "_to_copy"),
    cat: ("cat", "concat", "concatenate", "hstack"),
}
