"""From a model's output to the expression's sign: which outputs mean that a node is accepted."""

import numpy as np
from flint import fmpq

from certify.circuit.gates import UNIT_BITS, Decision, scaled
from certify.circuit.refusals import Unsupported
from certify.pt2.call import Call
from certify.pt2.program import NODES
from certify.pt2.tensors import Constant, Features, Operand

_HALF = fmpq(1, 2)
_SECOND = Decision(
    "shift", "its second output is greater than its first", reads="second output less first"
)
_OPEN = Decision(
    "shift", "its output is above a threshold that its code does not fix; 0 stands in", is_open=True
)


def decide(call: Call, result: Operand, threshold: fmpq | None) -> Decision:
    """Add the last gate, which is positive where the model accepts. `threshold` is the user's."""
    if not isinstance(result, Features | Constant):
        call.refuse_operands(result)
    meta, wires = result.meta, call.wires(result).ravel().tolist()
    if meta.growing and (meta.shape[0] != NODES or getattr(result, "at", "") not in ("v", "")):
        call.refuse("its result must have a row for each node")
    if not meta.growing:
        call.circuit.notes.append("it gives one result for the graph, which each node takes")
    if len(wires) > 2:
        reason = f"it gives {len(wires)} numbers a node, while a query needs one logit or two"
        call.circuit.add("opaque", "the output", 1, [scaled(1, np.array(wires))], reason=reason)
        return Decision("shift", "any rule on its outputs says so")
    logits, decision = _by_the_code(call, wires)
    if threshold is not None and (decision.is_open or threshold != decision.threshold):
        if len(wires) == 2:
            raise Unsupported("the output", "a threshold is for one number a node, and it has two")
        logits, decision = wires, Decision("shift", f"its output is above {threshold}", threshold)
    signs = (-1, 1)[-len(logits) :]
    terms = [scaled(sign, np.array([wire])) for sign, wire in zip(signs, logits, strict=True)]
    call.gate(
        "mix", (1,), terms, np.array(-decision.threshold) if decision.link == "shift" else None
    )
    return decision


def _by_the_code(call: Call, wires: list[int]) -> tuple[list[int], Decision]:
    """The wire that is z, or the two whose difference is, and the rule."""
    match [call.logits.get(wire) for wire in wires]:
        case [("sigmoid", logit, None)]:
            return [logit], _probability("sigmoid")._replace(link="sigmoid")
        case [("softmax", own, int(other))]:
            return [other, own], _probability("softmax")._replace(link="sigmoid")
        case [(name, first, a), (twin, second, b)] if name == twin and (a, b) == (second, first):
            return [first, second], _SECOND._replace(
                link="softmax" if name == "softmax" else "shift"
            )
        case [_, _]:
            return wires, _SECOND
    curve = call.circuit.gates[wires[0] >> UNIT_BITS].activation
    if curve and curve.key in call.hardsigmoids:
        return wires, _probability("hardsigmoid")
    return wires, Decision("shift", "its output is 1") if wires[0] in call.binary else _OPEN


def _probability(operator: str) -> Decision:
    return Decision("shift", f"its {operator} output is above 1/2", _HALF, reads="probability")
