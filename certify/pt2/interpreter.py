"""Running an exported program on a symbolic graph, which yields its circuit.

A list of allowed operators would be unsound: the same ones sum a neighbour's value or the
node's own. So every tensor is tracked, and checked against the shape that torch recorded.
"""

from collections.abc import Sequence
from itertools import pairwise
from math import inf, isnan
from typing import Any, assert_never

import numpy as np
from flint import fmpq
from msgspec.structs import replace

from certify.circuit.gates import UNIT_BITS, Array, Circuit, Decision, Gate, scaled
from certify.circuit.refusals import NAME_THE_INPUTS, WRAPS, NotRun, Unsupported
from certify.language.activations import Piecewise
from certify.pt2.call import Call
from certify.pt2.machine import Machine
from certify.pt2.operators import OPERATORS
from certify.pt2.operators.arithmetic import is_on_weights, on_weights
from certify.pt2.program import EDGES, NODES, Meta, Program
from certify.pt2.sizes import EDGE_ROWS, NODE_ROWS
from certify.pt2.tensors import (
    Adjacency,
    Constant,
    Features,
    Index,
    Mask,
    Operand,
    Tensor,
)

Encoding = Sequence[tuple[fmpq, ...]]
"""Each column of x, which is affine in P1, P2, ...: where all are 0, and where each alone is 1."""

_0, _1 = fmpq(0), fmpq(1)
P_ALONE: Encoding = [(_0, _1)]

_HALF = fmpq(1, 2)
_SECOND = Decision(
    "shift", "its second output is greater than its first", reads="second output less first"
)
_OPEN = Decision(
    "shift", "its output is above a threshold that its code does not fix; 0 stands in", is_open=True
)


def interpret(
    program: Program, encoding: Encoding = P_ALONE, threshold: fmpq | None = None
) -> Circuit:
    call = Call(program, OPERATORS)
    circuit = call.circuit
    result = _Interpreter(call, encoding).run()
    with call.refusing_surprises():
        circuit.decision = _decide(call, result, threshold)
    circuit.notes.append(f"a node is accepted where {circuit.decision.text}")
    for what, places in call.rounded.items():
        more = f" and {len(places) - 3} more" if len(places) > 3 else ""
        circuit.notes.append(f"rounded: {what}, in {', '.join(places[:3])}{more}")
    return circuit


class _Interpreter(Machine):
    def __init__(self, call: Call, encoding: Encoding) -> None:
        super().__init__(call, {NODES: NODE_ROWS, EDGES: EDGE_ROWS})
        self.call, self.encoding, self.magnitudes = call, encoding, Magnitudes(call)

    def inputs(self) -> dict[str, Tensor]:
        program = self.program
        return {
            **{name: Constant(data=data, learned=True) for name, data in program.weights.items()},
            program.edge_index: Index(data=np.array([["s"], ["t"]], dtype=object)),
            program.x: _features(self.call, self.meta(program.x), self.encoding),
        }

    def apply(self, operator: str, arguments: dict[str, Any]) -> Tensor | list[Tensor]:
        call = self.call
        for operand in arguments.values():
            # A tensor without axes is cast to the type of the other, however narrow.
            if isinstance(operand, Features) and not operand.meta.shape:
                self.magnitudes.require_fit(replace(operand, meta=Meta((), call.dtype)))
        handler = on_weights if is_on_weights(call, arguments) else self.operators[operator]
        result = handler(call, **arguments)
        names = (operator, *call.node.origins)
        if isinstance(result, Features) and any(name.startswith("hardsigmoid") for name in names):
            call.hardsigmoids.add(result.curve.key)
        return result

    def checked(self, name: str, value: Tensor) -> Tensor:
        meta = self.meta(name)
        if isinstance(value, Adjacency):
            batch = (1,) * (len(meta.shape) - 2)
            fits = meta.shape == (*batch, NODES, NODES) and meta.dtype.kind != "b"
        else:
            per_row = isinstance(value, Index | Mask) or bool(getattr(value, "at", ""))
            fits = len(meta.growing) == 1 or not (meta.growing or per_row)
        if not fits:
            self.call.refuse(
                "it builds a tensor over pairs of nodes or edges, and of those only a "
                "[nodes, nodes] matrix of numbers, filled from edge_index, has a translation"
            )
        # Only leading axes of length 1 may be missing, as a plain number's broadcast adds them.
        data = value.data[(np.newaxis,) * (len(meta.shape) - value.data.ndim) + (...,)]
        if data.shape != meta.row or data.size == 0:
            self.call.refuse_operands()
        value = replace(value, data=data, meta=meta)
        self.magnitudes.require_fit(value)
        if isinstance(value, Index):  # Its runs give the length of a masked edge list.
            size = sum(NODE_ROWS if run == "v" else EDGE_ROWS for run in data.flat[0])
            self.sizes.setdefault(str(meta.shape[meta.growing[0]]), size)
        return value


def _features(call: Call, meta: Meta, encoding: Encoding) -> Features:
    if meta.growing != [0] or len(meta.shape) > 2:
        call.refuse("x must have the shape [nodes] or [nodes, features]")
    circuit, units = call.circuit, meta.row[-1]
    if len(encoding) != units:
        reason = f"x has {units} features, and nothing says what they are; {NAME_THE_INPUTS}"
        raise NotRun("the input", reason)
    off, *alone = np.array(encoding, dtype=object).T
    circuit.gates[0] = circuit.gates[0]._replace(units=len(alone))
    terms = [scaled(on - off, np.full(units, unit, np.int64)) for unit, on in enumerate(alone)]
    wires = call.gate("mix", (units,), terms, off)
    pairs = zip(wires.tolist(), encoding, strict=True)
    call.binary.update(wire for wire, column in pairs if _is_binary(*column))
    texts = [_column_text(*column) for column in encoding]
    circuit.notes.append(f"the model's input is x = [{', '.join(texts)}]")
    return Features(data=wires.reshape(meta.row), at="v")


def _is_binary(off: fmpq, *alone: fmpq) -> bool:
    return {_0, _1}.issuperset([off, *alone]) and sum(on != off for on in alone) <= 1


def _column_text(off: fmpq, *alone: fmpq) -> str:
    names = ["P"] if len(alone) == 1 else [f"P{k}" for k in range(1, len(alone) + 1)]
    used = [(name, on) for name, on in zip(names, alone, strict=True) if on != off]
    if len(used) != 1:
        return " + ".join([str(off), *(f"{on - off}*{name}" for name, on in used)])
    ((name, on),) = used
    return {(_0, _1): name, (_1, _0): f"1 - {name}"}.get((off, on), f"{on} if {name} else {off}")


def _decide(call: Call, result: Operand, threshold: fmpq | None) -> Decision:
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
        terms = [scaled(1, np.array(wires))]
        call.circuit.add("opaque", "the output", 1, terms, reason=reason, lipschitz=True)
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


TERMS = 2.0**48
"""No sum has more terms: the edge list of such a graph would take petabytes."""

_NOTE = "its integer sums cannot wrap around on a graph with fewer than 2^48 nodes and edges"


class Magnitudes:
    """Integers wrap around, so a tensor of them is translated only if a bound shows that it fits.

    The bounds on the gates' absolute values are worked out when they are needed.
    """

    def __init__(self, call: Call) -> None:
        self.call, self.bounds = call, [1.0]

    def require_fit(self, tensor: Tensor) -> None:
        dtype, circuit = tensor.meta.dtype, self.call.circuit
        if dtype.kind != "i":
            return
        bound = 0.0
        if isinstance(tensor, Adjacency):
            bound = float(max(abs(tensor.edges), abs(tensor.loops)))
        elif isinstance(tensor, Features):
            for gate in circuit.gates[len(self.bounds) :]:
                self.bounds.append(self._of_gate(gate))
            bound = _under(tensor.curve, self._of_wires(tensor.data))
        # One bit is spare, for the rounding of the bounds themselves.
        if bound > np.iinfo(dtype).max / 2:
            self.call.refuse(WRAPS)
        if bound >= TERMS and _NOTE not in circuit.notes:
            circuit.notes.append(_NOTE)

    def _of_wires(self, wires: Array) -> float:
        if self.call.binary.issuperset(wires.ravel().tolist()):
            return 1.0
        return max(self.bounds[int(gate)] for gate in np.unique(wires >> UNIT_BITS))

    def _of_gate(self, gate: Gate) -> float:
        bound = 0.0 if gate.bias is None else float(np.abs(gate.bias).max())
        for weights, wires in gate.terms:
            rows = np.abs(weights).reshape(len(weights), -1).sum(1)
            bound += float(rows.max()) * self._of_wires(wires)
        bound = inf if isnan(bound) else bound
        match gate.kind:
            case "P" | "mix":
                return bound
            case "agg" | "total":
                return bound * TERMS
            case "act":
                return _under(gate.activation, bound) if gate.activation else inf
            case "opaque":
                return gate.largest
            case _:
                assert_never(gate.kind)


def _under(curve: Piecewise, bound: float) -> float:
    """A bound on the curve where its argument is within this one."""
    ends = pairwise([-inf, *map(float, curve.breakpoints), inf])
    heights = [abs(float(value)) for value in curve.values]
    for piece, (low, high) in zip(curve.pieces, ends, strict=True):
        reach = np.float64(min(bound, max(-low, high)))
        terms = [abs(float(c)) * float(reach**k) for k, c in enumerate(piece.coeffs()) if c]
        heights.append(sum(terms))
    return max(heights)
