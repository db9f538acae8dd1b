"""Running an exported program on a symbolic graph, which yields its circuit.

A list of allowed operators would be unsound: the same ones sum a neighbour's value or the
node's own. So every tensor is tracked, and checked against the shape that torch recorded.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from flint import fmpq
from msgspec.structs import replace

from certify.gnn import dense, shapes  # noqa: F401  # Importing them registers the operators.
from certify.gnn.circuit import Circuit, Decision, Outside, Unsupported, scaled
from certify.gnn.integers import Magnitudes
from certify.gnn.program import NODES, Meta, Name, Node, Program
from certify.gnn.tensors import (
    ATTENTION,
    OPERATORS,
    VIEWS,
    Adjacency,
    Call,
    Constant,
    Count,
    Features,
    Index,
    Tensor,
)

Encoding = Sequence[tuple[fmpq, fmpq]]
"""Each input feature where P is 0 and where it is 1."""

_0, _1 = fmpq(0), fmpq(1)
DEFAULT_ENCODINGS: dict[int, Encoding] = {1: [(_0, _1)], 2: [(_1, _0), (_0, _1)]}

_READS = ("item", "_local_scalar_dense")
_ON_SIZES = ("_operator.", "math.", "torch.sym_", "sym_", *_READS)
_FUNCTIONAL = "save program.run_decompositions({}) in its place"


class NotFunctional(Unsupported):
    """The program may have a translation once torch has rewritten it without side effects."""


def interpret(program: Program, encoding: Encoding | None = None) -> Circuit:
    machine = _Machine(program)
    call = machine.call
    with np.errstate(all="ignore"):  # What is not finite is refused where it is used.
        try:
            machine.start(encoding)
            for node in program.nodes:
                machine.run(node)
            call.node = Node("the result", {}, (program.output,), ())
            # This comes last, so that BatchNorm's counter does not hide its training mode.
            if place := machine.stateful or (program.stateful and "forward"):
                raise Outside(place, "it changes its own weights or buffers as it runs")
            call.circuit.decision = _decide(call, machine.look_up(program.output))
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
            # Arguments come from a file, in forms that no operator has to foresee.
            reason = f"this use of {call.node.operator:.100} has no translation ({error!s:.100})"
            raise Unsupported(call.node.place, reason) from error
    call.circuit.notes.append(f"a node is accepted where {call.circuit.decision.text}")
    for what, places in call.rounded.items():
        more = f" and {len(places) - 3} more" if len(places) > 3 else ""
        call.circuit.notes.append(f"rounded: {what}, in {', '.join(places[:3])}{more}")
    return call.circuit


class _Machine:
    def __init__(self, program: Program) -> None:
        self.program, self.call = program, Call(Circuit())
        self.magnitudes = Magnitudes(self.call)
        self.values: dict[str, Tensor | Count | None] = {}
        """None for a tensor that was overwritten through another view of its memory."""
        self.sharing: dict[str, list[str]] = {}
        self.stateful = ""
        """The first layer that changes a weight."""

    def start(self, encoding: Encoding | None) -> None:
        program = self.program
        for name, numbers in program.weights.items():
            self._store(name, Constant(data=numbers, learned=True))
        self._store(program.edge_index, Index(data=np.array([["s"], ["t"]], dtype=object)))
        self._store(program.x, _features(self.call, program.tensors[program.x], encoding))

    def look_up(self, name: Name) -> Tensor | Count:
        if name not in self.values:
            maker = next((node for node in self.program.nodes if name in node.outputs), None)
            if maker is None or name == maker.outputs[0]:
                raise KeyError(name)
            reason = f"only the first result of {maker.operator:.100} has a translation here"
            raise Unsupported(maker.place, reason)
        value = self.values[name]
        if value is None:
            reason = f"it reads a tensor that was changed in place through a view; {_FUNCTIONAL}"
            raise NotFunctional(self.call.node.place, reason)
        return value

    def run(self, node: Node) -> None:
        call, name = self.call, node.operator
        call.node = node
        if name.startswith("_assert"):  # These can stop a run, but change no value.
            return
        if name.startswith(_ON_SIZES) and self.program.tensors.keys().isdisjoint(node.outputs):
            read = name in _READS or any(
                getattr(self.values.get(source), "read", False) for source in node.reads
            )
            self.values |= dict.fromkeys(node.outputs, Count(read))
            return
        in_place = name not in OPERATORS and name.endswith("_")
        handler = OPERATORS.get(name[:-1] if in_place else name)
        if handler is None:
            if "wrap_with_set_grad_enabled" in name:
                call.refuse("it switches gradients on or off; export it under torch.no_grad()")
            if "attention" in name:
                call.beyond(ATTENTION)
            call.refuse(f"the operator {name:.100} has no translation")
        arguments = {"input" if k == "self" else k: v for k, v in node.bound(self.look_up).items()}
        call.result = self.program.tensors[node.outputs[0]]
        call.precision = _precision(call.result, arguments)
        call.largest = _largest(call.result, arguments)
        if "out" in arguments:
            raise NotFunctional(node.place, f"it writes to an out= argument; {_FUNCTIONAL}")
        results = handler(call, **arguments)
        source = node.arguments.get("self", node.arguments.get("input"))
        shared = self.sharing[source] if source and (in_place or name in VIEWS) else None
        if shared and in_place:
            if not self.program.weights.keys().isdisjoint(shared):
                self.stateful = self.stateful or node.place
            self.values |= dict.fromkeys(shared)
        # A result that no handler gives, such as the positions of a maximum, stays unknown.
        given = results if isinstance(results, list) else [results]
        for output, value in zip(node.outputs, given, strict=False):
            self._store(output, value, shared)
        if in_place and source:
            self.values[source] = self.values[node.outputs[0]]

    def _store(self, name: str, value: Tensor, shared: list[str] | None = None) -> None:
        meta = self.program.tensors[name]
        if isinstance(value, Adjacency):
            fits = meta.shape == (NODES, NODES) and meta.dtype.kind != "b"
        else:
            per_row = isinstance(value, Index) or bool(getattr(value, "at", ""))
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
        self.values[name] = value = replace(value, data=data, meta=meta)
        self.magnitudes.require_fit(value)
        self.sharing[name] = shared or []
        self.sharing[name].append(name)


def _precision(result: Meta, arguments: dict[str, Any]) -> np.dtype[Any]:
    if result.dtype.kind == "f":
        return result.dtype
    # A comparison is made in the type of its floats; those with an axis come before the others.
    metas = [x.meta for x in arguments.values() if isinstance(x, Tensor)]
    floats = [(bool(m.shape), m.dtype.itemsize, m.dtype) for m in metas if m.dtype.kind == "f"]
    return max(floats)[2] if floats else np.dtype("float64")


def _largest(result: Meta, arguments: dict[str, Any]) -> float:
    """Torch wraps a number into the type of the tensor beside it, and we read it as a double."""
    dtypes = [result.dtype, *(x.meta.dtype for x in arguments.values() if isinstance(x, Tensor))]
    if any(dtype.kind == "f" for dtype in dtypes):
        return np.inf
    return min([2**53 - 1, *(np.iinfo(dtype).max for dtype in dtypes if dtype.kind == "i")])


def _features(call: Call, meta: Meta, encoding: Encoding | None) -> Features:
    if meta.growing != [0] or len(meta.shape) > 2:
        call.refuse("x must have the shape [nodes] or [nodes, features]")
    circuit, units = call.circuit, meta.row[-1]
    feature = np.zeros(units, dtype=np.int64)
    encoding = encoding or DEFAULT_ENCODINGS.get(units)
    if encoding is None:
        reason = (
            f"x has {units} features, and only one (P) or two (1 - P, P) are understood by "
            "themselves; give from_torch the inputs, or wrap the model so that it takes P"
        )
        wires = circuit.add("opaque", "the input", units, [scaled(1, feature)], reason=reason)
        return Features(data=wires.reshape(meta.row), at="v")
    off, on = np.array(encoding, dtype=object).T
    wires = call.gate("mix", (units,), [scaled(on - off, feature)], off)
    pairs = zip(wires.tolist(), encoding, strict=True)
    call.binary.update(wire for wire, values in pairs if {_0, _1}.issuperset(values))
    circuit.encoding = encoding
    words = {(_0, _1): "P", (_1, _0): "1 - P"}
    texts = [words.get((a, b), str(a) if a == b else f"{b} if P else {a}") for a, b in encoding]
    circuit.notes.append(f"the model's input is x = [{', '.join(texts)}]")
    return Features(data=wires.reshape(meta.row), at="v")


def _decide(call: Call, result: Tensor | Count) -> Decision:
    """Add the last gate, which is positive where the model accepts."""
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
        return Decision("identity", "any rule on its outputs says so")
    links = [call.logits.get(wire) for wire in wires]
    decision = Decision("identity", "its output is positive")
    if len(wires) == 2:
        decision = Decision("identity", "its second output is greater than its first")
    match links:
        case [("sigmoid", logit, None)]:
            wires, decision = [logit], Decision("sigmoid", "its sigmoid output is above 1/2")
        case [("softmax", own, int(other))]:
            wires, decision = [other, own], Decision("sigmoid", "its softmax output is above 1/2")
        case [(name, first, a), (twin, second, b)] if name == twin and (a, b) == (second, first):
            link: Any = "softmax" if name == "softmax" else "identity"
            wires, decision = [first, second], decision._replace(link=link)
    signs = (-1, 1)[-len(wires) :]
    call.gate("mix", (1,), [scaled(s, np.array([w])) for s, w in zip(signs, wires, strict=True)])
    return decision
