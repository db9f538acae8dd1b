"""Sums, products and quotients, entry by entry; and operators on weights alone.

The latter, such as a weight norm, are computed in float64, and rounded.
"""

import math
from collections.abc import Callable
from functools import partial
from operator import mul, truediv
from typing import Any

import numpy as np
from flint import fmpq
from msgspec.structs import replace

from certify.circuit.gates import Array, rationals, scaled
from certify.circuit.piecewise import combine
from certify.circuit.refusals import GCN, MEAN, NODE_COUNT, WRAPS
from certify.language.activations import X
from certify.language.expression import common_slope
from certify.pt2.call import Call
from certify.pt2.site import Table
from certify.pt2.sizes import NODE_ROWS, Count
from certify.pt2.tensors import (
    Adjacency,
    Constant,
    Features,
    Operand,
    Tensor,
    is_plain_number,
    varies,
)

_PRODUCT = "it multiplies two features, while MPLang multiplies only by constants"


def computed(call: Call, numbers: Array, exact: Array | None, *operands: Operand) -> Constant:
    """What torch computes from constants alone, with a note unless that is the exact result."""
    result = np.asarray(numbers).astype(call.result.dtype)
    if not np.isfinite(result).all():
        call.refuse("a constant that it computes is infinite or not a number")
    if exact is None or (rationals(result) != exact).any():
        if result.dtype.kind == "i":
            call.refuse(WRAPS)
        call.note_rounding(f"constants computed from others, such as 1 + eps, to {result.dtype}")
    return Constant(data=result, learned=any(getattr(x, "learned", False) for x in operands))


def fold(call: Call, rule: Callable[..., fmpq], *operands: Operand) -> Constant:
    """A rule on the entries of constants, whose exact result torch rounds."""
    entries = np.frompyfunc(rule, len(operands), 1)(*map(call.exact, operands))
    exact = np.asarray(entries, dtype=object)
    return computed(call, exact.astype(float), exact, *operands)


def linear_pair(call: Call, first: Operand, factor: fmpq, second: Operand) -> Tensor:
    """first + factor · second."""
    if isinstance(first, Adjacency) and isinstance(second, Adjacency):
        edges, loops = first.edges + factor * second.edges, first.loops + factor * second.loops
        return replace(first, edges=edges, loops=loops)
    if not varies(first, second):
        return fold(call, lambda a, b: a + b * factor, first, second)
    joined = call.along_one_curve(lambda a, b: a + b * factor, first, second)
    return joined or call.weighted_sum([(1, first), (factor, second)])


def plus(call: Call, input: Operand, other: Operand, alpha: Operand = 1) -> Tensor:
    if call.result.dtype.kind == "b":
        call.refuse("it does arithmetic on truth values; convert them with .float() first")
    name, factor = call.name, call.scalar(alpha)
    if name == "rsub":
        input, other = other, input
    if "alpha" in call.node.arguments and (isinstance(other, Features) or not varies(input, other)):
        other, factor = times(call, other, alpha), fmpq(1)
    return linear_pair(call, input, factor if name == "add" else -factor, other)


def _scale(call: Call, tensor: Operand, by: Operand, invert: bool = False) -> Tensor:
    factors = np.asarray(1 / call.exact(by), dtype=object) if invert else call.exact(by)
    if isinstance(tensor, Adjacency) and factors.size == 1:
        factor = factors.item()
        return replace(tensor, edges=tensor.edges * factor, loops=tensor.loops * factor)
    features = call.expect(Features, tensor)
    if is_plain_number(by):
        curve = combine(lambda y: y * factors.item(), features.curve)
        result = replace(features, curve=curve, scaled_by=call.label)
        # The factor's sign decides which tail a later clamp cuts off, and 0 hides both.
        stays_a_line = common_slope(features.curve) is not None and factors.item() != 0
        return result if features.flat or stays_a_line else call.kink(result)
    return call.weighted_sum([(factors, features)])


def times(call: Call, input: Operand, other: Operand) -> Tensor:
    if not varies(input, other):
        return fold(call, mul, input, other)
    if not (varies(input) and varies(other)):
        return _scale(call, input, other) if varies(input) else _scale(call, other, input)
    factors = [call.expect(Features, input), call.expect(Features, other)]
    call.common_nodes(factors)
    product = call.along_one_curve(mul, input, other)
    if product is None:
        if any(map(call.is_fixed, factors)):
            call.beyond(_PRODUCT, *factors)
        return call.opaque([input, other], _PRODUCT)
    if all(factor.flat for factor in factors) or any(map(is_a_test, factors)):
        return product
    return call.kink(product)


def is_a_test(operand: Operand) -> bool:
    """Whether it is a truth value that can go either way."""
    if not isinstance(operand, Features):
        return False
    return operand.meta.dtype.kind == "b" and bool(operand.curve.breakpoints)


def divide(call: Call, input: Operand, other: Operand, rounding_mode: str | None = None) -> Tensor:
    if rounding_mode is not None:
        call.refuse("it rounds a quotient, which is no piecewise polynomial")
    if isinstance(other, Count) and other.size == NODE_ROWS:
        return over_node_count(call, input, NODE_COUNT)
    if varies(other):
        reason = f"it divides by a feature, as a mean does; {MEAN}"
        divisor = call.expect(Features, other)
        if call.is_fixed(divisor):
            call.beyond(reason, divisor)
        counts = call.node_count.issuperset(divisor.data.ravel().tolist())
        # PyG clamps the count at 1, which changes nothing.
        curve = divisor.curve
        keeps = (
            curve.tail(1) == X and curve(fmpq(1)) == 1 and all(x <= 1 for x in curve.breakpoints)
        )
        per_node = counts and keeps and varies(input) and not divisor.kinked
        return call.opaque([input, divisor], reason, per_node=per_node)
    if not call.floats(other).all():
        call.refuse("it divides by zero")
    if varies(input):
        return _scale(call, input, other, invert=True)
    return fold(call, truediv, input, other)


def over_node_count(call: Call, input: Operand, reason: str) -> Features:
    """A quotient by the number of nodes, which is the sum of 1 over them."""
    one = call.gate("mix", (1,), [], np.array(fmpq(1)))
    count = Features(data=call.gate("total", (1,), [scaled(1, one)]), at="")
    return call.opaque([input, count], reason, per_node=varies(input))


def root(call: Call, input: Operand) -> Tensor:
    call.beyond(f"it takes a root or a reciprocal; {GCN} (normalize=False is supported)", input)


def _norm(input: Array, ord: float = 2, **along: Any) -> Any:
    if not 0 < ord < math.inf:
        raise ValueError(f"a norm of order {ord}")
    return np.sum(np.abs(input) ** ord, **along) ** (1 / ord)


def _weight_norm(v: Array, g: Array, axis: int = 0) -> Any:
    others = tuple(other for other in range(v.ndim) if other != axis)  # For −1 that is all of them.
    return g * v / (_norm(v, axis=others, keepdims=True) if others else np.abs(v))


def _log_softmax(input: Array, axis: int, half_to_float: bool = False) -> Any:
    return input - np.logaddexp.reduce(input, axis, keepdims=True)


def _softmax(input: Array, **along: Any) -> Any:
    return np.exp(_log_softmax(input, **along))


def _softplus(input: Array, beta: float = 1, threshold: float = 20) -> Any:
    return np.where(beta * input > threshold, input, np.logaddexp(0, beta * input) / beta)


_erf = np.vectorize(math.erf)

_ENTRYWISE: dict[str, Callable[..., Any]] = {
    "sigmoid": lambda input: 1 / (1 + np.exp(-input)),
    "silu": lambda input: input / (1 + np.exp(-input)),
    "gelu": lambda input: input * (1 + _erf(input / math.sqrt(2))) / 2,
    "elu": lambda input, alpha=1: np.where(input > 0, input, alpha * np.expm1(input)),
    "erf": _erf,
    "rsqrt": lambda input: 1 / np.sqrt(input),
    "pow": np.power,
    "softplus": _softplus,
    **{f.__name__: f for f in (np.tanh, np.exp, np.expm1, np.log, np.log1p, np.sin, np.cos)},
    **{f.__name__: f for f in (np.sqrt, np.reciprocal)},
}
_ALONG_AXES: dict[str, Callable[..., Any]] = {
    **{f.__name__: f for f in (np.sum, np.mean, np.cumsum, np.outer, np.diag, np.tril, np.triu)},
    **dict.fromkeys(("dot", "vdot", "bmm"), np.matmul),
    "std": partial(np.std, ddof=1),
    "var": partial(np.var, ddof=1),
    "norm": _norm,
    "linalg_vector_norm": _norm,
    "_weight_norm": _weight_norm,
    "_weight_norm_interface": _weight_norm,
    "log_softmax": _log_softmax,
    "_log_softmax": _log_softmax,
    "softmax": _softmax,
    "_softmax": _softmax,
}
ON_WEIGHTS = _ENTRYWISE | _ALONG_AXES
"""Each takes its operands by position, and torch's options by numpy's names for them."""

_IN_NUMPY = {
    "dim": "axis",
    "unbiased": "ddof",
    "correction": "ddof",
    "diagonal": "k",
    "p": "ord",
}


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
    operands = []
    options: dict[str, Any] = {"keepdims": True} if call.node.arguments.get("keepdim") else {}
    for name, x in arguments.items():
        if isinstance(x, Constant) or name in ("input", "exponent"):
            operands.append(call.floats(x).astype(float) if isinstance(x, Constant) else x)
        elif x not in (None, []):
            options[_IN_NUMPY.get(name, name)] = tuple(x) if isinstance(x, list) else x
    return computed(call, ON_WEIGHTS[call.name](*operands, **options), None, *arguments.values())


TABLE: Table = {
    plus: ("add", "sub", "rsub"),
    times: ("mul",),
    divide: ("div", "true_divide"),
    root: ("sqrt", "rsqrt", "reciprocal"),
}
