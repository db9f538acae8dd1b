"""From a model's output to the expression's sign: which outputs mean that a node is accepted."""

from itertools import pairwise
from math import inf
from typing import Any

import numpy as np
from flint import fmpq

from certify.language.activations import Piecewise
from certify.language.thresholds import Thresholds
from certify.pt2.call import Call
from certify.pt2.circuit import UNIT_BITS, Decision, Gate, scaled
from certify.pt2.program import NODES
from certify.pt2.tensors import Constant, Features, Operand

_SMOOTH_RANGES = {
    "sigmoid": (0, 1),
    "tanh": (-1, 1),
    "erf": (-1, 1),
    "softsign": (-1, 1),
    "softplus": (0, inf),
}

_DEPTH = 4
"""How far averages and complements of probabilities are followed back."""


def decide(call: Call, result: Operand) -> Decision:
    """Add the last gate, which is positive where the model accepts."""
    if not isinstance(result, Features | Constant):
        call.refuse_operands(result)
    meta, wires = result.meta, call.wires(result).ravel().tolist()
    if meta.growing and (meta.shape[0] != NODES or getattr(result, "at", "") not in ("v", "")):
        call.refuse("its result must have a row for each node")
    call.circuit.output = meta
    if not meta.growing:
        call.circuit.notes.append("it gives one result for the graph, which each node takes")
    if len(wires) > 2:
        reason = f"it gives {len(wires)} numbers a node, while a query needs one logit or two"
        call.circuit.add("opaque", "the output", 1, [scaled(1, np.array(wires))], reason=reason)
        return Decision("identity", "any rule on its outputs says so")
    match [call.logits.get(wire) for wire in wires]:
        case [("sigmoid", logit, None)]:
            wires, decision = [logit], Decision("sigmoid", "its sigmoid output is above 1/2")
        case [("softmax", own, int(other))]:
            wires, decision = [other, own], Decision("sigmoid", "its softmax output is above 1/2")
        case [(name, first, a), (twin, second, b)] if name == twin and (a, b) == (second, first):
            link: Any = "softmax" if name == "softmax" else "identity"
            wires, decision = [first, second], _SECOND._replace(link=link)
        case [_, _]:
            decision = _SECOND
        case _:
            decision = _of_one_output(call, wires[0])
    signs = (-1, 1)[-len(wires) :]
    terms = [scaled(sign, np.array([wire])) for sign, wire in zip(signs, wires, strict=True)]
    call.gate("mix", (1,), terms, np.array(fmpq(-1, 2)) if decision.link == "centred" else None)
    return decision


_SECOND = Decision("identity", "its second output is greater than its first")


def _of_one_output(call: Call, wire: int) -> Decision:
    gates = call.circuit.gates
    curve = gates[wire >> UNIT_BITS].activation
    if curve and curve.key in call.hardsigmoids:
        return Decision("centred", "its hardsigmoid output is above 1/2")
    low, high = _range(gates, wire, _DEPTH)
    if wire in call.binary or low < 0 < high or low == high:
        return Decision("identity", "its output is positive")
    text = f"its output is positive, though it lies between {low:g} and {high:g}"
    return Decision("identity", text, _likely_thresholds(low, high))


def _likely_thresholds(low: float, high: float) -> Thresholds:
    """For an output on one side of 0: from 0 to the middle of its range, or of [0, 1]."""
    if low >= 0 and high <= 1:
        return Thresholds(0.0, max(0.5, (low + high) / 2))
    middle = (low + high) / 2
    return Thresholds(min(0.0, middle), max(0.0, middle))


def _range(gates: list[Gate], wire: int, depth: int) -> tuple[float, float]:
    """Rough bounds on a wire that does not pass through a matrix after its last activation."""
    gate, unit = gates[wire >> UNIT_BITS], wire % (1 << UNIT_BITS)
    if gate.activation:
        return _heights(gate.activation)
    if gate.smooth in _SMOOTH_RANGES:
        return _SMOOTH_RANGES[gate.smooth]
    if (smooth := gate.exact_smooth) and smooth.name == "elu" and smooth.arguments[0] >= 0:
        return -float(smooth.arguments[0]), inf
    if gate.kind != "mix" or not depth or any(weights.ndim == 2 for weights, _ in gate.terms):
        return -inf, inf
    low = high = 0.0 if gate.bias is None else float(gate.bias[unit])
    for weights, wires in gate.terms:
        if weights[unit]:
            ends = [float(weights[unit]) * end for end in _range(gates, wires[unit], depth - 1)]
            low, high = low + min(ends), high + max(ends)
    return round(low, 6), round(high, 6)


def _heights(curve: Piecewise) -> tuple[float, float]:
    """The least and the greatest value about the breakpoints, unless a tail is unbounded."""
    if not curve.eventually_constant:
        return -inf, inf
    heights = [curve.tail(1)[0], *curve.values]
    for point, sides in zip(curve.breakpoints, pairwise(curve.pieces), strict=True):
        heights += [piece(point) for piece in sides]
    return round(float(min(heights)), 6), round(float(max(heights)), 6)
