"""Comparisons, connectives and choices."""

from operator import mul, sub

import numpy as np
from flint import fmpq
from msgspec.structs import replace

from certify.circuit.gates import rationals
from certify.circuit.piecewise import COMPARISONS, IDENTITY
from certify.language.activations import piecewise
from certify.pt2.call import Call
from certify.pt2.operators.activations import activate
from certify.pt2.operators.arithmetic import computed, fold, is_a_test, linear_pair
from certify.pt2.site import Table, require_one_reading
from certify.pt2.tensors import Features, Index, Mask, Operand, Tensor, is_plain_number, varies


def compare(call: Call, input: Operand, other: Operand) -> Tensor:
    name = call.name
    if isinstance(input, Index) and isinstance(other, Index) and name == "ne":
        # Graphs are simple, so the two ends of an edge differ.
        runs = list(zip(input.data.item(), other.data.item(), strict=True))
        if all((a == "v") == (b == "v") for a, b in runs):
            return Mask(data=input.data, keep=tuple(a != b for a, b in runs))
    require_one_reading(call, input, other)
    if not varies(input, other):
        difference = np.sign(sub(call.floats(input), call.floats(other)))
        truth = np.vectorize(lambda sign: bool(COMPARISONS[name](fmpq(int(sign)))))(difference)
        return computed(call, truth, rationals(truth), input, other)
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
        return fold(call, mul if "and" in call.name else np.maximum, input, other)
    least = 2 if "and" in call.name else 1
    holds = piecewise("at_least", [least], [0, 1], [1])
    return activate(call, holds, linear_pair(call, input, fmpq(1), other))


def where(call: Call, condition: Operand, input: Operand, other: Operand) -> Tensor:
    chosen = call.along_one_curve(lambda c, a, b: c * a + (1 - c) * b, condition, input, other)
    if chosen is None:
        call.refuse(
            "a choice has a translation only among numbers and elementwise functions of one tensor"
        )
    flat = all(x.flat for x in (input, other) if isinstance(x, Features))
    return chosen if flat or is_a_test(condition) else call.kink(chosen)


def masked_fill(call: Call, input: Operand, mask: Operand, value: Operand) -> Tensor:
    return where(call, mask, value, input)


TABLE: Table = {
    compare: (*COMPARISONS,),
    logic: (
        "__and__",
        "bitwise_and",
        "__or__",
        "bitwise_or",
        "bitwise_not",
        "logical_and",
        "logical_or",
    ),
    where: ("where",),
    masked_fill: ("masked_fill",),
}
