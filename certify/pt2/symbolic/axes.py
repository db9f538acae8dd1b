"""Operators on terms that combine or move the entries along an axis."""

from collections import defaultdict
from collections.abc import Callable
from fractions import Fraction
from functools import cache
from math import prod
from typing import Any

import numpy as np

from certify.circuit.gates import Array
from certify.pt2.operators.activations import NORMS
from certify.pt2.operators.views import axes_of, axes_read
from certify.pt2.site import Table, namesakes
from certify.pt2.symbolic.pointwise import added, extreme, scaled, where
from certify.pt2.symbolic.terms import (
    INFINITY,
    MINUS_INFINITY,
    ONE,
    ZERO,
    TermCall,
    entrywise,
    fibrewise,
    key_of,
)
from certify.pt2.tensors import Tensor

Fibre = tuple[int, ...]


def _product(call: TermCall, left: Array, right: Array) -> Array:
    """A matrix product. It is written out only where it may run over the nodes."""
    terms = call.terms
    if right.ndim == 1:
        return _product(call, left, right[:, np.newaxis])[..., 0]
    if left.ndim == 1:
        return _product(call, left[np.newaxis], right)[..., 0, :]
    if left.shape[-1] == call.nodes or call.all_numbers(left) or call.all_numbers(right):
        products = entrywise(terms.product, left[..., np.newaxis], right[..., np.newaxis, :, :])
        return fibrewise(terms.sum, products, [-2])[..., 0]

    def size_and_direction(fibre: Fibre) -> tuple[int, int]:
        size, _ = terms.split(next((term for term in fibre if term != ZERO), ONE))
        if size != ONE:
            fibre = tuple(terms.product(terms.inverse(size), term) for term in fibre)
        return size, terms.atom("vector", fibre)

    def dot(size: int, row: int, other_size: int, column: int) -> int:
        return terms.product(terms.product(size, other_size), terms.atom("dot", row, column))

    rows = np.moveaxis(fibrewise(size_and_direction, left, [-1]), -1, 0)
    columns = np.moveaxis(fibrewise(size_and_direction, right, [-2]), -1, 0)
    return entrywise(dot, *rows[..., np.newaxis], *columns[..., np.newaxis, :])


def matmul(call: TermCall, input: Tensor, **second: Tensor) -> Tensor:
    (other,) = second.values()
    return Tensor(data=_product(call, input.data, other.data))


def linear(call: TermCall, input: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    product = _product(call, input.data, weight.data.T)
    return Tensor(data=product if bias is None else added(call, product, bias.data))


def addmm(
    call: TermCall, input: Tensor, mat1: Tensor, mat2: Tensor, beta: Any = None, alpha: Any = None
) -> Tensor:
    product = _product(call, mat1.data, mat2.data)
    return Tensor(data=added(call, scaled(call, input.data, beta), scaled(call, product, alpha)))


def reducer(call: TermCall, name: str) -> Callable[[Any], int]:
    """A sum, a mean or an extreme of terms, by any of torch's names for it."""
    terms = call.terms
    rules: dict[str, Callable[[Any], int]] = {
        **dict.fromkeys(("sum", "add"), terms.sum),
        "mean": terms.mean,
        **dict.fromkeys(("amax", "max"), lambda fibre: terms.extreme(fibre, 1)),
        **dict.fromkeys(("amin", "min"), lambda fibre: terms.extreme(fibre, -1)),
    }
    return rules[name]


def reduce(
    call: TermCall, input: Tensor, dim: Any = None, other: Any = None, dtype: Any = None
) -> Tensor | list[Tensor]:
    if dtype is not None and call.result.dtype.kind != "f":
        call.refuse_operands()
    if other is not None:
        return extreme(call, input, other, 1 if "max" in call.name else -1)
    values = fibrewise(reducer(call, call.name), input.data, axes_of(input, dim))
    result = Tensor(data=values.reshape(call.result.row))
    return [result, statistic(call, input, dim=dim)] if len(call.node.outputs) == 2 else result


def _unknowns(call: TermCall, entries: Array, axes: list[int], options: dict[str, Any]) -> Tensor:
    """Each fibre along the axes gives its share of the result: functions of it and the options."""
    key = call.name, *((name, key_of(option)) for name, option in options.items())
    fibres = prod(size for axis, size in enumerate(entries.shape) if axis not in axes)
    share = prod(call.result.row) // fibres
    values = fibrewise(lambda fibre: call.terms.atoms((key, fibre), share), entries, axes)
    return Tensor(data=values.reshape(call.result.row))


def statistic(call: TermCall, input: Tensor, **options: Any) -> Tensor:
    """One number for each fibre, or a normalisation along the last axes."""
    return _unknowns(call, input.data, axes_read(call, input, options), options)


def gru_cell(call: TermCall, input: Tensor, hx: Tensor, **weights: Any) -> Tensor:
    return _unknowns(call, np.concatenate([input.data, hx.data], -1), [hx.data.ndim - 1], weights)


def look_up(call: TermCall, **arguments: Any) -> Tensor:
    """A row of an embedding, or a one-hot code."""
    index = arguments.pop("indices" if "indices" in arguments else "input")
    return _unknowns(call, index.data, [], arguments)


def softmax(call: TermCall, input: Tensor, dim: int, **_: Any) -> Tensor:
    terms = call.terms

    def rule(fibre: Fibre) -> list[int]:
        live = sorted(term for term in fibre if term != MINUS_INFINITY)
        if "log" in call.name or not live:
            return [terms.atom(call.name, fibre, term) for term in fibre]
        if len(set(live)) == 1 and live[0] != INFINITY:
            shares = {live[0]: terms.number(Fraction(1, len(live)))}
        else:
            everyone = terms.atom("vector", tuple(live))
            shares = {term: terms.atom("softmax", everyone, term) for term in live}
        return [shares.get(term, ZERO) for term in fibre]

    return Tensor(data=np.moveaxis(fibrewise(rule, input.data, [dim]), -1, dim))


def whole(call: TermCall, **arguments: Any) -> Tensor:
    """Some function of all the entries at once, which is all that is needed of one on weights."""
    return _unknowns(call, np.asarray(ZERO), [], arguments)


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
    **namesakes(linear, addmm, gru_cell, index_select, gather, index, index_put),
    matmul: ("matmul", "mm", "mv", "bmm", "dot", "vdot"),
    reduce: ("sum", "mean", "amax", "amin", "max", "min", "maximum", "minimum"),
    statistic: (*NORMS, "logsumexp", "argmax", "argmin"),
    look_up: ("embedding", "one_hot"),
    softmax: ("softmax", "_softmax", "log_softmax", "_log_softmax"),
    whole: ("_weight_norm", "_weight_norm_interface", "cumsum", "tril", "triu", "outer"),
    diagonal_matrix: ("diag", "diag_embed"),
    index_add: ("index_add", "index_reduce"),
    scatter: ("scatter", "scatter_add", "scatter_reduce"),
}
