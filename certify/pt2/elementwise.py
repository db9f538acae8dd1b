"""Operators that act entry by entry: arithmetic, activations and comparisons."""

from collections.abc import Callable
from math import inf
from operator import mul, sub, truediv
from typing import Any

import numpy as np
from flint import fmpq
from msgspec.structs import replace

from certify.language.activations import Activation, X, built_in, leaky_relu, piecewise
from certify.language.expression import common_slope
from certify.pt2 import curves
from certify.pt2.circuit import Array, rationals, scaled
from certify.pt2.sizes import Count
from certify.pt2.tensors import (
    GCN,
    MEAN,
    WRAPS,
    Adjacency,
    Call,
    Constant,
    Features,
    Index,
    Mask,
    Operand,
    Tensor,
    is_plain_number,
    operator,
)
from certify.support import limits

COMPARISONS = {
    name: piecewise(name, [0], [below, above], [at])
    for name, (below, at, above) in {
        "gt": (0, 0, 1),
        "ge": (0, 1, 1),
        "lt": (1, 0, 0),
        "le": (1, 1, 0),
        "eq": (0, 1, 0),
        "ne": (1, 0, 1),
    }.items()
}
"""Each as a function of the difference of its two sides."""

_RELU = built_in("relu")
FIXED = {
    **{name: built_in(name) for name in ("relu", "relu6", "hardsigmoid", "abs", "sgn")},
    "sign": built_in("sgn"),
    "hardswish": piecewise("hardswish", [-3, 3], [0, X * (X + 3) / 6, X]),
    "neg": piecewise("neg", [], [-X]),
    "square": piecewise("square", [], [X * X]),
    "logical_not": COMPARISONS["eq"],
}
_ON_WEIGHTS: dict[str, Callable[[Array], Array]] = {
    "sigmoid": lambda x: 1 / (1 + np.exp(-x)),
    "tanh": np.tanh,
    "exp": np.exp,
}
SMOOTH = (*_ON_WEIGHTS, "gelu", "elu", "selu", "celu", "silu", "mish", "softplus", "log_sigmoid")
NOT_PIECEWISE = (
    "is not piecewise polynomial and not eventually constant; whether such activations can "
    "define E⋆ is open"
)
_PRODUCT = "it multiplies two features, while MPLang multiplies only by constants"


def _varies(*operands: Operand) -> bool:
    return any(isinstance(x, Tensor) and not isinstance(x, Constant) for x in operands)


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


def _fold(call: Call, rule: Callable[[Any, Any], Any], a: Operand, b: Operand) -> Constant:
    exact = rule(call.exact(a), call.exact(b))
    return computed(call, rule(call.floats(a), call.floats(b)), exact, a, b)


def _no_truth_values(call: Call) -> None:
    if call.result.dtype.kind == "b":
        call.refuse("it does arithmetic on truth values; convert them with .float() first")


def linear_pair(call: Call, first: Operand, factor: fmpq, second: Operand) -> Tensor:
    """first + factor · second."""
    if isinstance(first, Adjacency) and isinstance(second, Adjacency):
        edges, loops = first.edges + factor * second.edges, first.loops + factor * second.loops
        return replace(first, edges=edges, loops=loops)
    if not _varies(first, second):
        return _fold(call, lambda a, b: a + b * _like(b, factor), first, second)
    joined = call.along_one_curve(lambda a, b: a + b * factor, first, second)
    return joined or call.weighted_sum([(1, first), (factor, second)])


def _like(numbers: Array, factor: fmpq) -> Any:
    return factor if numbers.dtype == object else float(factor)


@operator("add", "sub", "rsub")
def plus(call: Call, input: Operand, other: Operand, alpha: Operand = 1) -> Tensor:
    _no_truth_values(call)
    name, factor = call.node.operator.rstrip("_"), call.scalar(alpha)
    if name == "rsub":
        input, other = other, input
    if "alpha" in call.node.arguments and isinstance(other, Features):
        other, factor = _scale(call, other, alpha), fmpq(1)
    return linear_pair(call, input, factor if name == "add" else -factor, other)


def _scale(call: Call, tensor: Operand, by: Operand, invert: bool = False) -> Tensor:
    factors = call.exact(by)
    if invert:
        if not factors.all():
            call.refuse("it divides by zero")
        factors = np.asarray(1 / factors, dtype=object)
    if isinstance(tensor, Adjacency) and factors.size == 1:
        factor = factors.item()
        return replace(tensor, edges=tensor.edges * factor, loops=tensor.loops * factor)
    features = call.expect(Features, tensor)
    if is_plain_number(by):
        curve = curves.combine(lambda y: y * factors.item(), features.curve)
        result = replace(features, curve=curve, scaled_by=call.label)
        # The factor's sign decides which tail a later clamp cuts off, and 0 hides both.
        stays_a_line = common_slope(features.curve) is not None and factors.item() != 0
        return result if features.flat or stays_a_line else call.kink(result)
    return call.weighted_sum([(factors, features)])


@operator("mul")
def times(call: Call, input: Operand, other: Operand) -> Tensor:
    if not _varies(input, other):
        return _fold(call, mul, input, other)
    if not (_varies(input) and _varies(other)):
        return _scale(call, input, other) if _varies(input) else _scale(call, other, input)
    factors = [call.expect(Features, input), call.expect(Features, other)]
    call.common_nodes(factors)
    product = call.along_one_curve(mul, input, other) or call.beyond(_PRODUCT, input, other)
    if all(factor.flat for factor in factors) or any(map(_is_a_test, factors)):
        return product
    return call.kink(product)


def _is_a_test(operand: Operand) -> bool:
    """Whether it is a truth value that can go either way."""
    if not isinstance(operand, Features):
        return False
    return operand.meta.dtype.kind == "b" and bool(operand.curve.breakpoints)


@operator("div", "true_divide")
def divide(call: Call, input: Operand, other: Operand, rounding_mode: str | None = None) -> Tensor:
    if rounding_mode is not None:
        call.refuse("it rounds a quotient, which is no piecewise polynomial")
    if _varies(other):
        call.beyond(f"it divides by a feature, as a mean does; {MEAN}", other)
    if _varies(input):
        return _scale(call, input, other, invert=True)
    if not call.floats(other).all():
        call.refuse("it divides by zero")
    return _fold(call, truediv, input, other)


@operator("pow")
def power(call: Call, input: Operand, exponent: Operand) -> Tensor:
    if not is_plain_number(exponent):
        call.refuse_operands(exponent)
    k = call.scalar(exponent)
    if k.q != 1 or k < 0:
        return root(call, input)
    limits.within(int(k.p), limits.PIECE_DEGREE, "for the degree of a piece")
    return _with_a_free_tail(call, piecewise("power", [], [X ** int(k.p)]), input)


@operator("sqrt", "rsqrt", "reciprocal")
def root(call: Call, input: Operand) -> Tensor:
    call.beyond(f"it takes a root or a reciprocal; {GCN} (normalize=False is supported)", input)


def activate(call: Call, activation: Activation, input: Operand) -> Tensor:
    if isinstance(input, Features):
        return call.bend(activation, input)
    exact = np.asarray(np.frompyfunc(activation, 1, 1)(call.exact(input)), dtype=object)
    return computed(call, exact.astype(float), exact, input)


def _with_a_free_tail(call: Call, activation: Activation, input: Operand) -> Tensor:
    """An activation whose tails depend on a number of the code."""
    if isinstance(input, Features) and not input.flat:
        return call.kink(call.bend(activation, input))
    return activate(call, activation, input)


@operator(*FIXED)
def fixed(call: Call, input: Operand) -> Tensor:
    return activate(call, FIXED[call.node.operator.rstrip("_")], input)


@operator("leaky_relu")
def leaky(call: Call, input: Operand, negative_slope: Operand = 0.01) -> Tensor:
    return _with_a_free_tail(call, leaky_relu(call.scalar(negative_slope)), input)


@operator("prelu", "_prelu_kernel")
def prelu(call: Call, input: Features, weight: Constant) -> Tensor:
    slopes = call.exact(weight)
    if call.node.operator == "prelu":  # The slopes run along the second axis.
        slopes = slopes.reshape(-1, *[1] * (input.data.ndim - 2))
    below = call.bend(piecewise("min", [0], [X, 0]), call.expect(Features, input))
    return call.weighted_sum([(1, call.bend(_RELU, input)), (slopes, below)])


@operator("threshold")
def threshold(call: Call, input: Operand, threshold: Operand, value: Operand) -> Tensor:
    curve = piecewise("threshold", [call.scalar(threshold)], [call.scalar(value), X])
    return activate(call, curve, input)


@operator("softshrink", "hardshrink")
def shrink(call: Call, input: Operand, lambd: Operand = 0.5) -> Tensor:
    edge = call.scalar(lambd)
    if edge <= 0:
        call.refuse_operands()
    shift = edge if call.node.operator == "softshrink" else 0
    curve = piecewise("shrink", [-edge, edge], [X + shift, 0, X - shift], [0, 0])
    return activate(call, curve, input)


def extreme(call: Call, first: Operand, second: Operand, sign: int) -> Tensor:
    """The greater of two for sign 1, the less for −1: second + the excess of first over it."""
    if not _varies(first, second):
        return _fold(call, np.maximum if sign > 0 else np.minimum, first, second)
    excess = piecewise("excess", [0], [0, X] if sign > 0 else [X, 0])
    difference = linear_pair(call, first, fmpq(-1), second)
    return linear_pair(call, activate(call, excess, difference), fmpq(1), second)


@operator("maximum", "minimum")
def maximum(call: Call, input: Operand, other: Operand) -> Tensor:
    return extreme(call, input, other, 1 if call.node.operator == "maximum" else -1)


@operator("clamp", "clip", "clamp_min", "clamp_max")
def clamp(
    call: Call, input: Tensor, min: Operand | None = None, max: Operand | None = None
) -> Tensor:
    result = input
    if min is not None and min != -inf:
        result = extreme(call, result, min, 1)
    if max is not None and max != inf:
        result = extreme(call, result, max, -1)
    if not isinstance(result, Features):
        return result
    bounds = [end for end in (min, max) if is_plain_number(end) and end not in (inf, -inf)]
    if len(bounds) == 2:
        return replace(result, kinked=False)
    return call.kink(result) if min == -inf or max == inf else result


@operator("hardtanh")
def hardtanh(call: Call, input: Tensor, min_val: Operand = -1, max_val: Operand = 1) -> Tensor:
    return clamp(call, input, min_val, max_val)


@operator(*COMPARISONS)
def compare(call: Call, input: Operand, other: Operand) -> Tensor:
    name = call.node.operator.rstrip("_")
    if isinstance(input, Index) and isinstance(other, Index) and name == "ne":
        # Graphs are simple, so the two ends of an edge differ.
        runs = list(zip(input.data.item(), other.data.item(), strict=True))
        if all((a == "v") == (b == "v") for a, b in runs):
            return Mask(data=input.data, keep=tuple(a != b for a, b in runs))
    if isinstance(other, float) and isinstance(input, Tensor) and input.meta.dtype.kind != "f":
        _require_one_reading(call, other)
    if not _varies(input, other):
        difference = np.sign(sub(call.floats(input), call.floats(other)))
        truth = np.vectorize(lambda sign: bool(COMPARISONS[name](fmpq(int(sign)))))(difference)
        return computed(call, truth, rationals(truth), input, other)
    if is_plain_number(other) and call.scalar(other) == fmpq(1, 2):
        odds = _log_odds(call, call.expect(Features, input))
        input, other = (input, other) if odds is None else (odds, 0)
    return activate(call, COMPARISONS[name], linear_pair(call, input, fmpq(-1), other))


def _require_one_reading(call: Call, number: float) -> None:
    """Torch compares integers with a float in its default type, which an export does not state."""
    single = np.float32(number)
    if (np.floor(single), np.ceil(single)) != (np.floor(number), np.ceil(number)):
        call.refuse(
            f"it compares integers with {number!r}, which is {float(single)!r} in float32, so "
            "the result depends on torch's default type; compare with an integer"
        )


def _log_odds(call: Call, features: Features) -> Features | None:
    """For outputs p of a sigmoid, or of a softmax over two logits: what has the sign of p − 1/2."""
    found = [call.logits.get(wire, ("", 0, None)) for wire in features.data.ravel().tolist()]
    names, *columns = zip(*found, strict=True)
    if set(names) not in ({"sigmoid"}, {"softmax"}) or features.curve is not curves.IDENTITY:
        return None
    own, other = (replace(features, data=np.reshape(c, features.data.shape)) for c in columns)
    return own if names[0] == "sigmoid" else call.weighted_sum([(1, own), (-1, other)])


@operator("__and__", "bitwise_and", "__or__", "bitwise_or", "bitwise_not")
def logic(call: Call, input: Tensor, other: Operand | None = None) -> Tensor:
    if call.result.dtype.kind != "b":
        call.refuse_operands()
    if other is None:
        return activate(call, COMPARISONS["eq"], input)
    if not _varies(input, other):
        return _fold(call, mul if "and" in call.node.operator else np.maximum, input, other)
    least = 2 if "and" in call.node.operator else 1
    holds = piecewise("at_least", [least], [0, 1], [1])
    return activate(call, holds, linear_pair(call, input, fmpq(1), other))


@operator("where")
def where(call: Call, condition: Operand, input: Operand, other: Operand) -> Tensor:
    chosen = call.along_one_curve(lambda c, a, b: c * a + (1 - c) * b, condition, input, other)
    if chosen is None:
        call.refuse(
            "a choice has a translation only among numbers and elementwise functions of one tensor"
        )
    flat = all(x.flat for x in (input, other) if isinstance(x, Features))
    return chosen if flat or _is_a_test(condition) else call.kink(chosen)


@operator("masked_fill")
def masked_fill(call: Call, input: Operand, mask: Operand, value: Operand) -> Tensor:
    return where(call, mask, value, input)


def opaque(call: Call, input: Operand, reason: str) -> Features:
    """Some function of one node's values. Only the architecture test can go on from here."""
    features = call.expect(Features, input)
    wires = call.wires(features)
    made = call.circuit.add("opaque", call.label, wires.size, [scaled(1, wires)], reason=reason)
    return Features(data=made.reshape(wires.shape), at=features.at)


@operator(*SMOOTH)
def smooth(call: Call, input: Tensor, **options: Any) -> Tensor:
    name = call.node.operator.rstrip("_")
    if counts := [option for option in options.values() if isinstance(option, Count)]:
        call.refuse_operands(*counts)
    if isinstance(input, Constant) and name in _ON_WEIGHTS:
        return computed(call, _ON_WEIGHTS[name](call.floats(input).astype(float)), None, input)
    final = " (as the last operator it is a decision rule)" if name == "sigmoid" else ""
    result = opaque(call, input, f"{name} {NOT_PIECEWISE}{final}")
    if name == "sigmoid":
        pairs = zip(result.data.ravel().tolist(), call.wires(input).ravel().tolist(), strict=True)
        call.logits |= {wire: (name, logit, None) for wire, logit in pairs}
    return result
