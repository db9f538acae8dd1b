"""Functions of one node's values: piecewise polynomials of one entry, and then the smooth ones."""

from math import inf
from typing import Any

import numpy as np
from flint import fmpq
from msgspec.structs import replace

from certify.circuit.piecewise import COMPARISONS, FIXED, IDENTITY
from certify.circuit.refusals import ATTENTION, LAYER_NORM
from certify.language.activations import Piecewise, Smooth, X, built_in, leaky_relu, piecewise
from certify.pt2.call import Call
from certify.pt2.operators.arithmetic import fold, is_a_test, linear_pair, root
from certify.pt2.operators.views import axes_read
from certify.pt2.site import Table, namesakes, require_one_reading
from certify.pt2.sizes import Count
from certify.pt2.tensors import (
    Constant,
    Features,
    Index,
    Mask,
    Operand,
    Tensor,
    is_plain_number,
    varies,
)
from certify.support import limits

_RELU = built_in("relu")
_LAYER_NORMS = ("layer_norm", "native_layer_norm", "rms_norm")
NORMS = (*_LAYER_NORMS, "group_norm", "std", "var", "linalg_vector_norm", "norm")
CONNECTIVES = {
    **dict.fromkeys(("__and__", "bitwise_and", "logical_and"), -1),
    **dict.fromkeys(("__or__", "bitwise_or", "logical_or"), 1),
}
"""Each as the least (−1) or the greatest (1) of two truth values."""


def activate(call: Call, activation: Piecewise, input: Operand) -> Tensor:
    if isinstance(input, Features):
        return call.bend(activation, input)
    return fold(call, activation, input)


def _with_a_free_tail(call: Call, activation: Piecewise, input: Operand) -> Tensor:
    """An activation whose tails depend on a number of the code."""
    if isinstance(input, Features) and not input.flat:
        return call.kink(call.bend(activation, input))
    return activate(call, activation, input)


def fixed(call: Call, input: Operand) -> Tensor:
    return activate(call, FIXED[call.name], input)


def leaky(call: Call, input: Operand, negative_slope: Operand = 0.01) -> Tensor:
    return _with_a_free_tail(call, leaky_relu(call.scalar(negative_slope)), input)


def power(call: Call, input: Operand, exponent: Operand) -> Tensor:
    if not is_plain_number(exponent):
        call.refuse_operands(exponent)
    k = call.scalar(exponent)
    if k.q != 1 or k < 0:
        return root(call, input)
    limits.within(int(k.p), limits.PIECE_DEGREE, "for the degree of a piece")
    return _with_a_free_tail(call, piecewise("power", [], [X ** int(k.p)]), input)


def prelu(call: Call, input: Features, weight: Constant) -> Tensor:
    slopes = call.exact(weight)
    if call.name == "prelu":  # The slopes run along the second axis.
        slopes = slopes.reshape(-1, *[1] * (input.data.ndim - 2))
    below = call.bend(piecewise("min", [0], [X, 0]), call.expect(Features, input))
    return call.weighted_sum([(1, call.bend(_RELU, input)), (slopes, below)])


def threshold(call: Call, input: Operand, threshold: Operand, value: Operand) -> Tensor:
    curve = piecewise("threshold", [call.scalar(threshold)], [call.scalar(value), X])
    return activate(call, curve, input)


def shrink(call: Call, input: Operand, lambd: Operand = 0.5) -> Tensor:
    edge = call.scalar(lambd)
    if edge <= 0:
        call.refuse_operands()
    shift = edge if call.name == "softshrink" else 0
    curve = piecewise("shrink", [-edge, edge], [X + shift, 0, X - shift], [0, 0])
    return activate(call, curve, input)


def extreme(call: Call, first: Operand, second: Operand, sign: int) -> Tensor:
    """The greater of two for sign 1, the less for −1: second + the excess of first over it."""
    if not varies(first, second):
        return fold(call, max if sign > 0 else min, first, second)
    excess = piecewise("excess", [0], [0, X] if sign > 0 else [X, 0])
    difference = linear_pair(call, first, fmpq(-1), second)
    return linear_pair(call, activate(call, excess, difference), fmpq(1), second)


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


def hardtanh(call: Call, input: Tensor, min_val: Operand = -1, max_val: Operand = 1) -> Tensor:
    return clamp(call, input, min_val, max_val)


def compare(call: Call, input: Operand, other: Operand) -> Tensor:
    name = call.name
    if isinstance(input, Index) and isinstance(other, Index) and name == "ne":
        # Graphs are simple, so the two ends of an edge differ.
        runs = list(zip(input.data.item(), other.data.item(), strict=True))
        if all((a == "v") == (b == "v") for a, b in runs):
            return Mask(data=input.data, keep=tuple(a != b for a, b in runs))
    require_one_reading(call, input, other)
    if not varies(input, other):
        return fold(call, lambda a, b: COMPARISONS[name](a - b), input, other)
    if is_plain_number(other) and call.scalar(other) == fmpq(1, 2):
        odds = _log_odds(call, call.expect(Features, input))
        input, other = (input, other) if odds is None else (odds, 0)
    return activate(call, COMPARISONS[name], linear_pair(call, input, fmpq(-1), other))


def _log_odds(call: Call, features: Features) -> Features | None:
    """For outputs p of a sigmoid, or of a softmax over two logits: what has the sign of p − 1/2."""
    found = [call.logits.get(wire, ("", 0, None)) for wire in features.data.ravel().tolist()]
    names, *columns = zip(*found, strict=True)
    if set(names) not in ({"sigmoid"}, {"softmax"}) or features.curve is not IDENTITY:
        return None
    own, other = (replace(features, data=np.reshape(c, features.data.shape)) for c in columns)
    return own if names[0] == "sigmoid" else call.weighted_sum([(1, own), (-1, other)])


def logic(call: Call, input: Tensor, other: Operand | None = None) -> Tensor:
    if any(x.meta.dtype.kind != "b" for x in (input, other) if isinstance(x, Tensor)):
        call.refuse("it takes numbers for truth values; compare them with 0 first")
    if call.result.dtype.kind != "b":
        call.refuse_operands()
    if other is None:
        return activate(call, COMPARISONS["eq"], input)
    if not varies(input, other):
        return extreme(call, input, other, CONNECTIVES[call.name])
    holds = piecewise("at_least", [1 if CONNECTIVES[call.name] > 0 else 2], [0, 1], [1])
    return activate(call, holds, linear_pair(call, input, fmpq(1), other))


def where(call: Call, condition: Operand, input: Operand, other: Operand) -> Tensor:
    chosen = call.along_one_curve(lambda c, a, b: c * a + (1 - c) * b, condition, input, other)
    if chosen is None:
        call.refuse(
            "a choice has a translation only among numbers and elementwise functions of one tensor"
        )
    flat = all(x.flat for x in (input, other) if isinstance(x, Features))
    return chosen if flat or is_a_test(condition) else call.kink(chosen)


_1 = fmpq(1)

_SELU = 1.6732632423543772, 1.0507009873554805
"""Its alpha and its scale."""

_SOFTPLUS_THRESHOLD = 20
"""Torch's default. Above it torch returns the argument, which is off by less than 3·10⁻⁹."""


def _applied(
    call: Call, function: Smooth, input: Operand, inner: fmpq = _1, outer: fmpq = _1
) -> Features:
    """outer · function(inner · input)."""
    wires = call.wires(input)
    made = call.activated(call.label, inner, wires, smooth=call.name, exact_smooth=function)
    result = Features(data=made, at=call.common_nodes([input]))
    return result if outer == 1 else call.weighted_sum([(outer, result)])


def plain(call: Call, input: Tensor) -> Tensor:
    return _applied(call, Smooth(call.name), input)


def sigmoid(call: Call, input: Tensor) -> Tensor:
    result = _applied(call, Smooth("sigmoid"), input)
    pairs = zip(result.data.ravel().tolist(), call.wires(input).ravel().tolist(), strict=True)
    call.logits |= {wire: ("sigmoid", logit, None) for wire, logit in pairs}
    return result


def gelu(call: Call, input: Tensor, approximate: str = "none") -> Tensor:
    return _applied(call, Smooth({"none": "gelu", "tanh": "gelu_tanh"}[approximate]), input)


def elu(
    call: Call, input: Tensor, alpha: Operand = 1, scale: Operand = 1, input_scale: Operand = 1
) -> Tensor:
    """scale · x for x > 0, and scale · alpha · (exp(input_scale · x) − 1) otherwise."""
    depth, outer = map(call.scalar, _SELU if call.name == "selu" else (alpha, scale))
    rate = 1 / depth if call.name == "celu" else call.scalar(input_scale)
    if rate <= 0:
        call.refuse_operands()
    return _applied(call, Smooth("elu", (depth * rate,)), input, rate, outer / rate)


def softplus(
    call: Call, input: Tensor, beta: Operand = 1, threshold: Operand = _SOFTPLUS_THRESHOLD
) -> Tensor:
    sharpness = call.scalar(beta)
    if call.scalar(threshold) < _SOFTPLUS_THRESHOLD:
        return call.opaque([input], "softplus jumps at a threshold below torch's default")
    call.note_rounding("softplus to the smooth function, also above torch's threshold")
    return _applied(call, Smooth("softplus"), input, sharpness, 1 / sharpness)


def unnamed(call: Call, input: Tensor) -> Tensor:
    return call.opaque([input], f"{call.name} is no activation of the language", smooth=call.name)


def softmax(call: Call, input: Tensor, dim: int, **_: Any) -> Tensor:
    axis, name = dim % input.data.ndim, call.name.lstrip("_")
    if axis in input.meta.growing:
        call.beyond(f"it takes a softmax over nodes or edges; {ATTENTION}")
    reason = f"{name} is no activation (last, over two logits, it is a decision rule)"
    result = call.opaque([input], reason, lipschitz=True)
    if input.data.shape[axis] == 2:
        logits = call.wires(input)
        columns = (a.ravel().tolist() for a in (result.data, logits, np.flip(logits, axis)))
        call.logits |= {wire: (name, own, other) for wire, own, other in zip(*columns, strict=True)}
    return result


def normalising(call: Call, input: Tensor, **options: Any) -> Tensor:
    """A norm or a deviation, or a quotient by one."""
    if set(axes_read(call, input, options)) & set(input.meta.growing) or varies(*options.values()):
        call.beyond(LAYER_NORM, input)
    counts, eps = [x for x in options.values() if isinstance(x, Count)], options.get("eps")
    lipschitz = call.name in _LAYER_NORMS and (eps is None or eps > 0)
    return call.opaque([input, *counts], LAYER_NORM, lipschitz=lipschitz)


def normalised(call: Call, input: Tensor, **_: Any) -> Tensor:
    call.beyond(LAYER_NORM, input)


def gru_cell(call: Call, input: Tensor, hx: Tensor, **weights: Any) -> Tensor:
    if varies(*weights.values()):
        call.refuse_operands()
    return call.opaque([input, hx], "a GRU multiplies features by gates, which MPLang cannot do")


TABLE: Table = {
    **namesakes(threshold, hardtanh, where, sigmoid, gelu, softplus, gru_cell),
    elu: ("elu", "selu", "celu"),
    fixed: (*FIXED,),
    leaky: ("leaky_relu",),
    power: ("pow",),
    prelu: ("prelu", "_prelu_kernel"),
    shrink: ("softshrink", "hardshrink"),
    clamp: ("clamp", "clip", "clamp_min", "clamp_max"),
    compare: (*COMPARISONS,),
    logic: (*CONNECTIVES, "bitwise_not"),
    plain: ("tanh", "erf", "silu", "mish"),
    unnamed: ("exp", "log_sigmoid"),
    softmax: ("softmax", "_softmax", "log_softmax", "_log_softmax"),
    normalising: NORMS,
    normalised: ("var_mean", "instance_norm"),
}
