"""Functions of one node's values that are not piecewise polynomial."""

from typing import Any

import numpy as np
from flint import fmpq

from certify.circuit.gates import scaled
from certify.circuit.refusals import ATTENTION, LAYER_NORM
from certify.language.smooth import Smooth
from certify.pt2.call import Call
from certify.pt2.operators.reductions import axes_of
from certify.pt2.site import Table
from certify.pt2.sizes import Count
from certify.pt2.tensors import Constant, Features, Operand, Tensor, varies

_1 = fmpq(1)

_SELU = {"alpha": 1.6732632423543772, "scale": 1.0507009873554805}

_SOFTPLUS_THRESHOLD = 20
"""Torch's default. Above it torch returns the argument, which is off by less than 3·10⁻⁹."""


def _applied(
    call: Call, function: Smooth, input: Operand, inner: fmpq = _1, outer: fmpq = _1
) -> Features:
    """outer · function(inner · input)."""
    wires = call.wires(input)
    terms = [scaled(inner, wires)]
    made = call.circuit.add(
        "act", call.label, wires.size, terms, smooth=call.name, exact_smooth=function
    )
    result = Features(data=made.reshape(wires.shape), at=call.common_nodes([input]))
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
    return _elu(call, input, call.scalar(alpha), call.scalar(scale), call.scalar(input_scale))


def _elu(call: Call, input: Tensor, alpha: fmpq, scale: fmpq, rate: fmpq) -> Tensor:
    if rate <= 0:
        call.refuse_operands()
    return _applied(call, Smooth("elu", (alpha * rate,)), input, rate, scale / rate)


def selu(call: Call, input: Tensor) -> Tensor:
    return elu(call, input, **_SELU)


def celu(call: Call, input: Tensor, alpha: Operand = 1) -> Tensor:
    return _elu(call, input, call.scalar(alpha), _1, 1 / call.scalar(alpha))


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


def layer_norm(
    call: Call,
    input: Tensor,
    normalized_shape: list[Any],
    weight: Operand | None = None,
    bias: Operand | None = None,
    eps: float | None = None,
    **_: Any,
) -> Tensor:
    across = range(input.data.ndim - len(normalized_shape), input.data.ndim)
    plain = all(x is None or isinstance(x, Constant) for x in (weight, bias))
    if set(across) & set(input.meta.growing) or not plain:
        call.beyond(LAYER_NORM)
    return call.opaque([input], LAYER_NORM, lipschitz=eps is None or eps > 0)


def deviation(call: Call, input: Tensor, dim: Any = None, **options: Any) -> Tensor:
    if set(axes_of(input, dim)) & set(input.meta.growing):
        call.beyond(LAYER_NORM, input)
    return call.opaque([input, *(x for x in options.values() if isinstance(x, Count))], LAYER_NORM)


def normalised(call: Call, input: Tensor, **_: Any) -> Tensor:
    call.beyond(LAYER_NORM, input)


def group_norm(call: Call, input: Tensor, **options: Any) -> Tensor:
    if any(input.meta.growing) or varies(*options.values()):  # Its first axis is left alone.
        call.beyond(LAYER_NORM, input)
    return call.opaque([input], LAYER_NORM)


def gru_cell(call: Call, input: Tensor, hx: Tensor, **weights: Any) -> Tensor:
    if varies(*weights.values()):
        call.refuse_operands()
    return call.opaque([input, hx], "a GRU multiplies features by gates, which MPLang cannot do")


TABLE: Table = {
    plain: ("tanh", "erf", "silu", "mish"),
    sigmoid: ("sigmoid",),
    gelu: ("gelu",),
    elu: ("elu",),
    selu: ("selu",),
    celu: ("celu",),
    softplus: ("softplus",),
    unnamed: ("exp", "log_sigmoid"),
    softmax: ("softmax", "_softmax", "log_softmax", "_log_softmax"),
    layer_norm: ("layer_norm", "native_layer_norm", "rms_norm"),
    deviation: ("std", "var", "linalg_vector_norm", "norm"),
    normalised: ("var_mean", "instance_norm"),
    group_norm: ("group_norm",),
    gru_cell: ("gru_cell",),
}
