"""Functions of one node's values that are not piecewise polynomial."""

from collections.abc import Callable
from typing import Any

import numpy as np

from certify.pt2.call import Call
from certify.pt2.circuit import scaled
from certify.pt2.operators.arithmetic import computed
from certify.pt2.operators.table import Table
from certify.pt2.program import Array
from certify.pt2.refusals import ATTENTION, LAYER_NORM
from certify.pt2.sizes import Count
from certify.pt2.tensors import Constant, Features, Operand, Tensor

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


def opaque(call: Call, input: Operand, reason: str) -> Features:
    """Some function of one node's values. Only the architecture test can go on from here."""
    features = call.expect(Features, input)
    wires = call.wires(features)
    made = call.circuit.add("opaque", call.label, wires.size, [scaled(1, wires)], reason=reason)
    return Features(data=made.reshape(wires.shape), at=features.at)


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


def softmax(call: Call, input: Tensor, dim: int, **_: Any) -> Tensor:
    axis, name = dim % input.data.ndim, call.node.operator.lstrip("_")
    if axis in input.meta.growing:
        call.beyond(f"it takes a softmax over nodes or edges; {ATTENTION}")
    reason = f"{name} {NOT_PIECEWISE} (last, over two logits, it is a decision rule)"
    result = opaque(call, input, reason)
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
    **_: Any,
) -> Tensor:
    across = range(input.data.ndim - len(normalized_shape), input.data.ndim)
    plain = all(x is None or isinstance(x, Constant) for x in (weight, bias))
    if set(across) & set(input.meta.growing) or not plain:
        call.beyond(LAYER_NORM)
    return opaque(call, input, LAYER_NORM)


def deviation(call: Call, input: Tensor, **_: Any) -> Tensor:
    call.beyond(LAYER_NORM, input)


TABLE: Table = {
    smooth: (*SMOOTH,),
    softmax: ("softmax", "_softmax", "log_softmax", "_log_softmax"),
    layer_norm: ("layer_norm", "native_layer_norm", "rms_norm"),
    deviation: ("std", "var", "var_mean", "group_norm", "instance_norm", "linalg_vector_norm"),
}
