"""Operators on weights alone, such as a weight norm. They are computed in float64, and rounded."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from certify.circuit.gates import Array
from certify.pt2.call import Call
from certify.pt2.operators.arithmetic import computed
from certify.pt2.sizes import Count
from certify.pt2.tensors import Constant, Tensor


def _axes(dim: int | list[int] | None) -> tuple[int, ...] | int | None:
    return tuple(dim) or None if isinstance(dim, list) else dim


def _reduction(rule: Callable[..., Any]) -> Callable[..., Any]:
    return lambda input, dim=None, keepdim=False: rule(input, _axes(dim), keepdims=keepdim)


def _spread(rule: Callable[..., Any]) -> Callable[..., Any]:
    def spread(
        input: Array,
        dim: Any = None,
        unbiased: bool = True,
        correction: Any = None,
        keepdim: bool = False,
    ) -> Any:
        lost = int(unbiased) if correction is None else correction
        return rule(input, _axes(dim), ddof=lost, keepdims=keepdim)

    return spread


def _norm(
    input: Array, ord: float = 2, dim: Any = None, keepdim: bool = False, p: Any = None
) -> Any:
    order = ord if p is None else p
    if not 0 < order < math.inf:
        raise ValueError(f"a norm of order {order}")
    return np.sum(np.abs(input) ** order, _axes(dim), keepdims=keepdim) ** (1 / order)


def _weight_norm(v: Array, g: Array, dim: int = 0) -> Any:
    others = [axis for axis in range(v.ndim) if axis != dim]  # For −1 that is all of them.
    return g * v / (_norm(v, dim=others, keepdim=True) if others else np.abs(v))


def _log_softmax(input: Array, dim: int, half_to_float: bool = False) -> Any:
    return input - np.logaddexp.reduce(input, dim, keepdims=True)


def _softmax(input: Array, dim: int, half_to_float: bool = False) -> Any:
    return np.exp(_log_softmax(input, dim))


def _softplus(input: Array, beta: float = 1, threshold: float = 20) -> Any:
    return np.where(beta * input > threshold, input, np.logaddexp(0, beta * input) / beta)


_erf = np.vectorize(math.erf)

_ENTRYWISE: dict[str, Callable[..., Any]] = {
    "sigmoid": lambda input: 1 / (1 + np.exp(-input)),
    "silu": lambda input: input / (1 + np.exp(-input)),
    "gelu": lambda input: input * (1 + _erf(input / math.sqrt(2))) / 2,
    "elu": lambda input, alpha=1: np.where(input > 0, input, alpha * np.expm1(input)),
    "erf": lambda input: _erf(input),
    "rsqrt": lambda input: 1 / np.sqrt(input),
    "pow": lambda input, exponent: np.power(input, exponent),
    "softplus": _softplus,
    **{
        name: lambda input, name=name: getattr(np, name)(input)
        for name in ("tanh", "exp", "expm1", "log", "log1p", "sqrt", "reciprocal", "sin", "cos")
    },
}
_ALONG_AXES: dict[str, Callable[..., Any]] = {
    "sum": _reduction(np.sum),
    "mean": _reduction(np.mean),
    "std": _spread(np.std),
    "var": _spread(np.var),
    "norm": _norm,
    "linalg_vector_norm": _norm,
    "_weight_norm": _weight_norm,
    "_weight_norm_interface": _weight_norm,
    "log_softmax": _log_softmax,
    "_log_softmax": _log_softmax,
    "softmax": _softmax,
    "_softmax": _softmax,
    "dot": lambda input, tensor: input @ tensor,
    "vdot": lambda input, other: input @ other,
    "bmm": lambda input, mat2: input @ mat2,
    "outer": lambda input, vec2: np.outer(input, vec2),
    "cumsum": lambda input, dim: np.cumsum(input, dim),
    "diag": lambda input, diagonal=0: np.diag(input, diagonal),
    "tril": lambda input, diagonal=0: np.tril(input, diagonal),
    "triu": lambda input, diagonal=0: np.triu(input, diagonal),
}
ON_WEIGHTS = _ENTRYWISE | _ALONG_AXES


def is_on_weights(call: Call, arguments: dict[str, Any]) -> bool:
    operands = [x for x in arguments.values() if isinstance(x, Tensor | Count)]
    if call.name not in ON_WEIGHTS or call.result.dtype.kind != "f":
        return False
    # One row stands for all along a growing axis, so nothing may be summed there.
    return all(
        isinstance(x, Constant) and (call.name in _ENTRYWISE or not x.meta.growing)
        for x in operands
    )


def on_weights(call: Call, **arguments: Any) -> Tensor:
    if not is_on_weights(call, arguments):
        call.refuse(f"the operator {call.node.operator} has a translation only on weights")
    tensors = {name: x for name, x in arguments.items() if isinstance(x, Constant)}
    numbers = {name: call.floats(x).astype(float) for name, x in tensors.items()}
    given = {name: x for name, x in (arguments | numbers).items() if x is not None}
    return computed(call, ON_WEIGHTS[call.name](**given), None, *tensors.values())
