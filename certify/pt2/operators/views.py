"""Operators that move the entries of one tensor, whatever they are, and compute nothing."""

from collections.abc import Sequence
from math import prod
from typing import Any

import numpy as np
from msgspec.structs import replace

from certify.circuit.refusals import BY_NUMBER, NODE_COUNT, TRAINING
from certify.pt2.site import Site, Table, by_name, namesakes
from certify.pt2.sizes import Count
from certify.pt2.tensors import Tensor


def same(call: Site, input: Tensor, **_: Any) -> Tensor:
    return input


def dropout(call: Site, input: Tensor, p: float, train: bool | None) -> Tensor:
    if train is not False and p != 0:
        call.beyond(TRAINING)
    return input


def reshape(call: Site, input: Tensor, **_: Any) -> Tensor:
    def outline(shape: Sequence[int | str], growing: list[int]) -> list[tuple[int | str, int]]:
        """Rows stay whole if the growing axis keeps its size and the entries before it."""
        return [(shape[k], prod(s for s in shape[:k] if isinstance(s, int))) for k in growing]

    before, after = input.meta, call.result
    if before.dtype != after.dtype:
        call.refuse("it reads the bits of a number as another type")
    if outline(before.shape, before.growing) != outline(after.shape, after.growing):
        call.refuse("it reshapes a tensor so that the rows of different nodes or edges mix")
    return replace(input, data=input.data.reshape(after.row))


def expand(call: Site, input: Tensor, **_: Any) -> Tensor:
    return replace(input, data=np.broadcast_to(input.data, call.result.row))


def repeat(call: Site, input: Tensor, repeats: list[Any]) -> Tensor:
    for axis in input.meta.growing:
        if repeats[axis - input.data.ndim] != 1:
            call.refuse("it repeats a tensor along the nodes or edges; use torch.cat")
    sizes = (1,) * (len(repeats) - input.data.ndim) + input.data.shape
    # A count may repeat an axis of one entry, which gives every node the same row.
    if any(isinstance(k, Count) and size != 1 for k, size in zip(repeats, sizes, strict=True)):
        call.beyond(NODE_COUNT)
    times = [row // size for row, size in zip(call.result.row, sizes, strict=True)]
    return replace(input, data=np.tile(input.data, times))


def permute(call: Site, input: Tensor, dims: list[int] | None = None) -> Tensor:
    return replace(input, data=input.data.transpose(dims))


def transpose(call: Site, input: Tensor, dim0: int = -2, dim1: int = -1) -> Tensor:
    return replace(input, data=input.data.swapaxes(dim0, dim1))


def movedim(call: Site, input: Tensor, source: Any, destination: Any) -> Tensor:
    return replace(input, data=np.moveaxis(input.data, source, destination))


def repeat_each(call: Site, input: Tensor, repeats: Any, dim: int, **_: Any) -> Tensor:
    axis = call.fixed_axis(input, dim)
    if isinstance(repeats, Count) and input.data.shape[axis] == 1:  # One row for all nodes.
        return input
    if not isinstance(repeats, int):
        call.refuse_operands(repeats)
    return replace(input, data=np.repeat(input.data, repeats, axis))


def flip(call: Site, input: Tensor, dims: list[int]) -> Tensor:
    return replace(input, data=np.flip(input.data, tuple(call.fixed_axis(input, d) for d in dims)))


def axes_of(input: Tensor, dim: int | list[int] | None) -> list[int]:
    dims = [dim] if isinstance(dim, int) else dim or range(input.data.ndim)
    return [d % input.data.ndim for d in dims]


def axes_read(call: Site, input: Tensor, options: dict[str, Any]) -> list[int]:
    """Those along which a statistic or a normalisation combines entries."""
    if "normalized_shape" in options:
        return axes_of(input, list(range(-len(options["normalized_shape"]), 0)))
    if call.name == "group_norm":
        return list(range(1, input.data.ndim))
    return axes_of(input, options.get("dim"))


def part_of(
    call: Site,
    input: Tensor,
    dim: int = 0,
    index: Any = None,
    start: Any = None,
    end: Any = None,
    step: int = 1,
) -> tuple[Any, ...]:
    """The numpy index for the entry `index` of one axis, or else for a slice of it."""
    axis = dim % input.data.ndim
    if axis in input.meta.growing:
        same_size = call.result.shape[axis : axis + 1] == input.meta.shape[axis : axis + 1]
        if index is not None or start or step != 1 or not same_size:
            call.beyond(BY_NUMBER)
        return (...,)
    if any(isinstance(place, Count) for place in (index, start, end)):
        call.refuse_operands(index, start, end)
    return (*[slice(None)] * axis, slice(start, end, step) if index is None else index, ...)


def select(call: Site, input: Tensor, **part: Any) -> Tensor:
    return replace(input, data=input.data[part_of(call, input, **part)])


def narrow(call: Site, input: Tensor, dim: int, start: int, length: int) -> Tensor:
    start %= input.data.shape[call.fixed_axis(input, dim)]
    return select(call, input, dim=dim, start=start, end=start + length)


def unbind(call: Site, input: Tensor, dim: int = 0) -> list[Tensor]:
    size = input.data.shape[call.fixed_axis(input, dim)]
    return [select(call, input, dim=dim, index=index) for index in range(size)]


def split(
    call: Site,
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


TABLE: Table = {
    **namesakes(repeat, flip, narrow, unbind),
    same: ("alias", "detach", "detach_", "contiguous", "lift_fresh", "clone"),
    dropout: ("dropout", "feature_dropout", "alpha_dropout", "feature_alpha_dropout"),
    reshape: (
        "view",
        "reshape",
        "view_as",
        "reshape_as",
        "_unsafe_view",
        "squeeze",
        "unsqueeze",
        "flatten",
        "unflatten",
    ),
    expand: ("expand", "expand_as", "broadcast_to"),
    permute: ("t", "numpy_T", "permute"),
    transpose: ("transpose", "mT"),
    movedim: ("movedim", "moveaxis"),
    repeat_each: ("repeat_interleave",),
    select: ("select", "slice"),
    split: ("split", "split_with_sizes", "chunk"),
}

CASTS = ("to", "type_as")
"""These return their input if it has the type already."""

MAY_COPY = ("reshape", "reshape_as", "flatten", "contiguous")
"""These copy or not, as the strides of their input dictate."""

VIEWS = {
    name: handler
    for name, handler in by_name(TABLE).items()
    if name not in ("clone", "flip", "repeat", "repeat_interleave", *MAY_COPY)
}
"""The operators whose results share memory with their input."""
