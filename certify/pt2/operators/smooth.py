"""Functions of one node's values that are not piecewise polynomial."""

from typing import Any

import numpy as np

from certify.pt2.call import Call
from certify.pt2.operators.reductions import axes_of
from certify.pt2.operators.table import Table
from certify.pt2.refusals import ATTENTION, LAYER_NORM
from certify.pt2.sizes import Count
from certify.pt2.tensors import Constant, Operand, Tensor, varies

SMOOTH = (
    *("sigmoid", "tanh", "erf", "exp", "log_sigmoid"),
    *("gelu", "elu", "selu", "celu", "silu", "mish", "softplus"),
)

NOT_PIECEWISE = (
    "is not piecewise polynomial and not eventually constant; whether such activations can "
    "define E⋆ is open"
)


def smooth(call: Call, input: Tensor, **options: Any) -> Tensor:
    name = call.name
    if counts := [option for option in options.values() if isinstance(option, Count)]:
        call.refuse_operands(*counts)
    final = " (as the last operator it is a decision rule)" if name == "sigmoid" else ""
    result = call.opaque([input], f"{name} {NOT_PIECEWISE}{final}", smooth=name)
    if name == "sigmoid":
        pairs = zip(result.data.ravel().tolist(), call.wires(input).ravel().tolist(), strict=True)
        call.logits |= {wire: (name, logit, None) for wire, logit in pairs}
    return result


def softmax(call: Call, input: Tensor, dim: int, **_: Any) -> Tensor:
    axis, name = dim % input.data.ndim, call.name.lstrip("_")
    if axis in input.meta.growing:
        call.beyond(f"it takes a softmax over nodes or edges; {ATTENTION}")
    reason = f"{name} {NOT_PIECEWISE} (last, over two logits, it is a decision rule)"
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


def gru_cell(call: Call, input: Tensor, hx: Tensor, **weights: Any) -> Tensor:
    if varies(*weights.values()):
        call.refuse_operands()
    return call.opaque([input, hx], "a GRU multiplies features by gates, which MPLang cannot do")


TABLE: Table = {
    smooth: (*SMOOTH,),
    softmax: ("softmax", "_softmax", "log_softmax", "_log_softmax"),
    layer_norm: ("layer_norm", "native_layer_norm", "rms_norm"),
    deviation: ("std", "var", "linalg_vector_norm", "norm"),
    normalised: ("var_mean", "group_norm", "instance_norm"),
    gru_cell: ("gru_cell",),
}
