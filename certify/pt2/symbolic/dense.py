"""Operators on terms that combine the entries along an axis."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np

from certify.circuit.gates import Array
from certify.pt2.operators.linear import as_matrix_product
from certify.pt2.operators.views import axes_of
from certify.pt2.site import Table, namesakes
from certify.pt2.symbolic.pointwise import added, extreme, scaled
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


def einsum(call: TermCall, equation: str, tensors: list[Tensor], path: Any = None) -> Tensor:
    left, right = as_matrix_product(call, equation, tensors)
    return matmul(call, left, other=right)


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
    call: TermCall,
    input: Tensor,
    dim: Any = None,
    keepdim: bool = False,
    other: Any = None,
    dtype: Any = None,
) -> Tensor | list[Tensor]:
    if dtype is not None and call.result.dtype.kind != "f":
        call.refuse_operands()
    if other is not None:
        return extreme(call, input, other, 1 if "max" in call.name else -1)
    values = fibrewise(reducer(call, call.name), input.data, axes_of(input, dim))
    result = Tensor(data=values.reshape(call.result.row))
    return [result, statistic(call, input, dim)] if len(call.node.outputs) == 2 else result


def _unknowns(call: TermCall, input: Tensor, axes: list[int], count: int, **options: Any) -> Array:
    """For each fibre along the axes, so many functions of it and of the options."""
    key = call.name, *((name, key_of(option)) for name, option in options.items())
    return fibrewise(lambda fibre: call.terms.atoms((key, fibre), count), input.data, axes)


def statistic(call: TermCall, input: Tensor, dim: Any = None, **options: Any) -> Tensor:
    values = _unknowns(call, input, axes_of(input, dim), 1, **options)
    return Tensor(data=values.reshape(call.result.row))


def layer_norm(
    call: TermCall, input: Tensor, normalized_shape: list[int], **options: Any
) -> Tensor:
    axes, count = list(range(-len(normalized_shape), 0)), int(np.prod(normalized_shape))
    return Tensor(data=_unknowns(call, input, axes, count, **options).reshape(input.data.shape))


def group_norm(call: TermCall, input: Tensor, **options: Any) -> Tensor:
    return layer_norm(call, input, list(input.data.shape[1:]), **options)


def gru_cell(call: TermCall, input: Tensor, hx: Tensor, **weights: Any) -> Tensor:
    both = Tensor(data=np.concatenate([input.data, hx.data], -1))
    return Tensor(data=_unknowns(call, both, [-1], hx.data.shape[-1], **weights))


def look_up(call: TermCall, **arguments: Any) -> Tensor:
    """A row of an embedding, or a one-hot code."""
    index = arguments.pop("indices" if "indices" in arguments else "input")
    fibres = Tensor(data=index.data[..., np.newaxis])
    return Tensor(data=_unknowns(call, fibres, [-1], call.result.row[-1], **arguments))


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
    key = call.name, *((name, key_of(argument)) for name, argument in arguments.items())
    atoms = call.terms.atoms(key, int(np.prod(call.result.row)))
    return Tensor(data=np.arange(atoms.start, atoms.stop).reshape(call.result.row))


TABLE: Table = {
    **namesakes(linear, addmm, einsum, group_norm, gru_cell),
    matmul: ("matmul", "mm", "mv", "bmm", "dot", "vdot"),
    reduce: ("sum", "mean", "amax", "amin", "max", "min", "maximum", "minimum"),
    statistic: ("linalg_vector_norm", "norm", "var", "std", "logsumexp", "argmax", "argmin"),
    layer_norm: ("layer_norm", "native_layer_norm", "rms_norm"),
    look_up: ("embedding", "one_hot"),
    softmax: ("softmax", "_softmax", "log_softmax", "_log_softmax"),
    whole: ("_weight_norm", "_weight_norm_interface", "cumsum", "tril", "triu", "outer"),
}
