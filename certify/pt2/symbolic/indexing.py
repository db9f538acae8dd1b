"""Operators on terms that move entries by their positions."""

from collections import defaultdict
from functools import cache
from typing import Any

import numpy as np

from certify.circuit.gates import Array
from certify.pt2.site import Table, namesakes
from certify.pt2.symbolic.dense import reducer
from certify.pt2.symbolic.pointwise import scaled, where
from certify.pt2.symbolic.terms import ZERO, TermCall
from certify.pt2.tensors import Tensor


def diagonal_matrix(call: TermCall, input: Tensor) -> Tensor:
    (size,) = input.data.shape
    return Tensor(data=np.where(np.eye(size), input.data, ZERO))


def index_select(call: TermCall, input: Tensor, dim: int, index: Tensor) -> Tensor:
    return Tensor(data=np.take(input.data, call.indices(index).ravel(), dim))


def gather(call: TermCall, input: Tensor, dim: int, index: Tensor) -> Tensor:
    """The index may be shorter than the tensor along the other axes."""
    coordinates = np.indices(index.data.shape)
    coordinates[dim] = call.indices(index)
    return Tensor(data=np.asarray(input.data[tuple(coordinates)]))


def index(call: TermCall, input: Tensor, indices: list[Tensor | None]) -> Tensor:
    subscript = tuple(slice(None) if index is None else call.indices(index) for index in indices)
    return Tensor(data=np.asarray(input.data[subscript]))


def _positions(tensor: Tensor) -> Tensor:
    """An operator writes to those of them that its counterpart would read."""
    return Tensor(data=np.arange(tensor.data.size).reshape(tensor.data.shape))


def _deliver(
    call: TermCall,
    input: Tensor,
    places: Array,
    sent: Array,
    reduce: str = "sum",
    include_self: bool = True,
) -> Tensor:
    """Each entry that is sent goes to its place. Without a reduction it overwrites that."""
    entries = input.data.flatten()
    arrivals: dict[int, list[int]] = defaultdict(list)
    pairs = zip(
        places.ravel().tolist(), np.broadcast_to(sent, places.shape).ravel().tolist(), strict=True
    )
    for place, term in pairs:
        arrivals[place].append(term)
    combined = cache(reducer(call, reduce or "amax"))
    for place, terms in arrivals.items():
        if not reduce and len(set(terms)) > 1:
            call.refuse("it overwrites an entry with several values, in no fixed order")
        own = [int(entries[place])] if reduce and include_self else []
        entries[place] = combined((*own, *terms))
    return Tensor(data=entries.reshape(input.data.shape))


def index_add(
    call: TermCall, input: Tensor, dim: int, index: Tensor, source: Tensor, **how: Any
) -> Tensor:
    places = index_select(call, _positions(input), dim, index).data
    return _deliver(call, input, places, scaled(call, source.data, how.pop("alpha", None)), **how)


def scatter(
    call: TermCall, input: Tensor, dim: int, index: Tensor, src: Tensor, **how: Any
) -> Tensor:
    places = gather(call, _positions(input), dim, index).data
    sent = src.data[tuple(map(slice, places.shape))]
    how.setdefault("reduce", "sum" if call.name == "scatter_add" else "")
    return _deliver(call, input, places, sent, **how)


def index_put(
    call: TermCall,
    input: Tensor,
    indices: list[Tensor | None],
    values: Tensor,
    accumulate: bool = False,
) -> Tensor:
    match indices:
        case [Tensor(meta=meta) as mask] if meta.dtype.kind == "b" and not accumulate:
            if meta.shape == input.meta.shape and values.data.size == 1:
                return where(call, mask, values, input)
    places = index(call, _positions(input), indices).data
    return _deliver(call, input, places, values.data, "sum" if accumulate else "")


TABLE: Table = {
    **namesakes(index_select, gather, index, index_put),
    diagonal_matrix: ("diag", "diag_embed"),
    index_add: ("index_add", "index_reduce"),
    scatter: ("scatter", "scatter_add", "scatter_reduce"),
}
