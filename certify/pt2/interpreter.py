"""Running an exported program on a symbolic graph, which yields its circuit.

A list of allowed operators would be unsound: the same ones sum a neighbour's value or the
node's own. So every tensor is tracked, and checked against the shape that torch recorded.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from flint import fmpq
from msgspec.structs import replace

from certify.pt2 import dense, shapes  # noqa: F401  # Importing them registers the operators.
from certify.pt2.circuit import Circuit, Outside, Unsupported, scaled
from certify.pt2.decision import decide
from certify.pt2.elementwise import COMPARISONS
from certify.pt2.integers import Magnitudes
from certify.pt2.memory import FUNCTIONAL, Memory, View, require_aliasing_kept
from certify.pt2.memory import NotFunctional as NotFunctional
from certify.pt2.program import NODES, Meta, Name, Node, Program
from certify.pt2.sizes import Count, Size, calculate, product
from certify.pt2.tensors import (
    ATTENTION,
    MAY_COPY,
    OPERATORS,
    VIEWS,
    Adjacency,
    Call,
    Constant,
    Features,
    Handler,
    Index,
    Mask,
    Tensor,
)

Encoding = Sequence[tuple[fmpq, fmpq]]
"""Each input feature where P is 0 and where it is 1."""

_0, _1 = fmpq(0), fmpq(1)
DEFAULT_ENCODINGS: dict[int, Encoding] = {1: [(_0, _1)], 2: [(_1, _0), (_0, _1)]}

_READS = ("item", "_local_scalar_dense")
_ON_SIZES = ("_operator.", "math.", "torch.sym_", "sym_size", "sym_numel", *_READS)
_CASTS = ("to", "type_as")


def interpret(program: Program, encoding: Encoding | None = None) -> Circuit:
    require_aliasing_kept(program)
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
            call.circuit.decision = decide(call, machine.look_up(program.output))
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
        self.memory = Memory(self.call)
        self.counts: dict[str, Count] = {}
        self.sizes: dict[int | str, Size] = {NODES: Size(nodes=1)}
        """The lengths of growing axes, by torch's formula for them."""
        self.stateful = ""
        """The first layer that changes a weight."""

    def start(self, encoding: Encoding | None) -> None:
        program = self.program
        edges = Index(data=np.array([["s"], ["t"]], dtype=object))
        given: dict[str, Tensor] = {
            **{name: Constant(data=data, learned=True) for name, data in program.weights.items()},
            program.edge_index: edges,
            program.x: _features(self.call, program.tensors[program.x], encoding),
        }
        for name, value in given.items():
            self.memory.allocate(name, self._checked(name, value))

    def look_up(self, name: Name) -> Tensor | Count:
        if name in self.counts:
            return self.counts[name]
        if name not in self.memory.views:
            maker = next((node for node in self.program.nodes if name in node.outputs), None)
            if maker is None or name == maker.outputs[0]:
                raise KeyError(name)
            reason = f"only the first result of {maker.operator:.100} has a translation here"
            raise Unsupported(maker.place, reason)
        return self.memory.read(name)

    def run(self, node: Node) -> None:
        self.call.node, name = node, node.operator
        if name == "_assert_tensor_metadata":  # It repeats what the export records of a tensor.
            return
        if name.startswith("_assert"):
            self._require_true(node)
        elif name.startswith(_ON_SIZES) and self.program.tensors.keys().isdisjoint(node.outputs):
            self.counts |= dict.fromkeys(node.outputs, self._count(node))
        else:
            self._compute(node)

    def _require_true(self, node: Node) -> None:
        arguments = node.bound(self.look_up)
        match arguments.get("self"):
            case True | Count(holds=True):
                return
            case Constant(learned=False, data=data) if data.all():
                return
        message = str(arguments.get("assert_msg", "")).removeprefix("Runtime assertion failed for ")
        condition = message.partition(" on node")[0]
        self.call.refuse(
            f"the export holds only where an assertion does ({condition:.100}), "
            "so it depends on the node count, the edge count or the values in a tensor"
        )

    def _count(self, node: Node) -> Count:
        if node.operator in _READS:
            return Count(read=True)
        if node.operator not in ("sym_size", "sym_numel"):
            return calculate(node.operator, list(node.bound(self.look_up).values()))
        shape = self.program.tensors[node.arguments["self"]].shape
        size: Size | None = Size(1)
        for length in [shape[node.arguments["dim"]]] if node.operator == "sym_size" else shape:
            factor = Size(length) if isinstance(length, int) else self.sizes.get(length)
            size = size and factor and product(size, factor)
        return Count(size=size)

    def _compute(self, node: Node) -> None:
        call, name = self.call, node.operator
        in_place = name not in OPERATORS and name.endswith("_")
        name = name[:-1] if in_place else name
        handler = OPERATORS.get(name)
        if handler is None:
            if "wrap_with_set_grad_enabled" in name:
                call.refuse("it switches gradients on or off; export it under torch.no_grad()")
            if "attention" in name:
                call.beyond(ATTENTION)
            call.refuse(f"the operator {node.operator:.100} has no translation")
        arguments = {"input" if k == "self" else k: v for k, v in node.bound(self.look_up).items()}
        call.result = self.program.tensors[node.outputs[0]]
        self._set_types(name, arguments)
        if "out" in arguments:
            raise NotFunctional(node.place, f"it writes to an out= argument; {FUNCTIONAL}")
        # A result that no handler gives, such as the positions of a maximum, stays unknown.
        given = zip(node.outputs, _listed(handler(call, **arguments)), strict=False)
        results = {output: self._checked(output, value) for output, value in given}
        self._note_hardsigmoid(node, results[node.outputs[0]])
        source: Any = node.arguments.get("self", node.arguments.get("input"))
        if in_place or (node.was_in_place and node.origins[0].startswith(name)):
            self._require_no_overlap(node, source)
        if in_place and (name not in VIEWS or "dropout" in name):
            self._write(source, node.outputs[0], results[node.outputs[0]])
        elif in_place:  # Such as t_(): an alias changes its shape too if it is the same object.
            self.memory.forget(source)
            self.memory.allocate(node.outputs[0], results[node.outputs[0]], maybe_in=source)
        elif name in VIEWS and not (name in _CASTS and _copies(call, arguments)):
            moved = "memory_format" in arguments or "device" in arguments
            if name in MAY_COPY or (name in _CASTS and moved):
                self.memory.allocate(node.outputs[0], results[node.outputs[0]], maybe_in=source)
            else:
                self._view(source, shapes.same if name in _CASTS else handler, arguments)
        else:
            for output, value in results.items():
                self.memory.allocate(output, value)

    def _set_types(self, name: str, arguments: dict[str, Any]) -> None:
        """Torch casts a number of the code to the type in which it computes the call."""
        call = self.call
        tensors = [x for x in arguments.values() if isinstance(x, Tensor)]
        call.precision = _precision(call.result, arguments)
        call.whole, call.largest = None, np.inf
        if call.result.dtype.kind == "f" and name not in COMPARISONS:
            return
        dtypes = [tensor.meta.dtype for tensor in tensors]
        if name not in COMPARISONS and name != "logical_not":
            call.whole, dtypes = call.result.dtype, [call.result.dtype]
        elif any(isinstance(x, float) for x in arguments.values()):
            return
        integers = [dtype for dtype in dtypes if dtype.kind == "i"]
        if any(dtype.kind == "f" for dtype in dtypes) or call.whole == np.dtype(bool):
            return
        call.largest = min([2**53 - 1, *(np.iinfo(dtype).max for dtype in integers)])
        if name in COMPARISONS and integers:  # A tensor without axes takes the other's type.
            narrowest = min(integers, key=lambda dtype: dtype.itemsize)
            for tensor in tensors:
                if not tensor.meta.shape:
                    self.magnitudes.require_fit(replace(tensor, meta=Meta((), narrowest)))

    def _note_hardsigmoid(self, node: Node, result: Tensor) -> None:
        names = (node.operator, *node.origins)
        if isinstance(result, Features) and any(name.startswith("hardsigmoid") for name in names):
            self.call.hardsigmoids.add(result.curve.key)

    def _require_no_overlap(self, node: Node, written: Name) -> None:
        for name in node.reads:
            if name in self.memory.views and self.memory.overlap(written, name):
                self.call.refuse(
                    "it changes a tensor in place while it reads other entries of it, so that "
                    "the result depends on their order; clone the right-hand side first"
                )

    def _write(self, target: Name, output: Name, value: Tensor) -> None:
        if not self.program.weights.keys().isdisjoint(self.memory.kin(target)):
            self.stateful = self.stateful or self.call.node.place
        self.memory.write(target, value)
        self.memory.views[output] = self.memory.views[target]

    def _view(self, source: Name, handler: Handler, arguments: dict[str, Any]) -> None:
        """The operator, applied to the positions of its input, says where its results lie."""
        base, positions, meta = self.memory.views[source]
        moved = handler(self.call, **arguments | {"input": Tensor(data=positions, meta=meta)})
        for output, part in zip(self.call.node.outputs, _listed(moved), strict=True):
            meta = self.program.tensors[output]
            self.memory.views[output] = View(base, part.data.reshape(meta.row), meta)

    def _checked(self, name: str, value: Tensor) -> Tensor:
        """The value with the shape and the type that torch recorded, if it fits them."""
        meta = self.program.tensors[name]
        if isinstance(value, Adjacency):
            fits = meta.shape == (NODES, NODES) and meta.dtype.kind != "b"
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
        if isinstance(value, Index):
            word = data.flat[0]
            size = Size(nodes=word.count("v"), edges=len(word) - word.count("v"))
            self.sizes.setdefault(meta.shape[meta.growing[0]], size)
        return value


def _listed(results: Tensor | list[Tensor]) -> list[Tensor]:
    return results if isinstance(results, list) else [results]


def _copies(call: Call, arguments: dict[str, Any]) -> bool:
    """Whether a cast is sure to copy."""
    return bool(arguments.get("copy")) or arguments["input"].meta.dtype != call.result.dtype


def _precision(result: Meta, arguments: dict[str, Any]) -> np.dtype[Any]:
    if result.dtype.kind == "f":
        return result.dtype
    # A comparison is made in the type of its floats; those with an axis come before the others.
    metas = [x.meta for x in arguments.values() if isinstance(x, Tensor)]
    floats = [(bool(m.shape), m.dtype.itemsize, m.dtype) for m in metas if m.dtype.kind == "f"]
    return max(floats)[2] if floats else np.dtype("float64")


def _features(call: Call, meta: Meta, encoding: Encoding | None) -> Features:
    if meta.growing != [0] or len(meta.shape) > 2:
        call.refuse("x must have the shape [nodes] or [nodes, features]")
    circuit, units = call.circuit, meta.row[-1]
    feature = np.zeros(units, dtype=np.int64)
    encoding = encoding or DEFAULT_ENCODINGS.get(units)
    if encoding is None:
        raise Unsupported(
            "the input",
            f"x has {units} features, and only one (P) or two (1 - P, P) are understood by "
            "themselves; say with `inputs` what they are, or wrap the model so that it takes P",
        )
    off, on = np.array(encoding, dtype=object).T
    wires = call.gate("mix", (units,), [scaled(on - off, feature)], off)
    pairs = zip(wires.tolist(), encoding, strict=True)
    call.binary.update(wire for wire, values in pairs if {_0, _1}.issuperset(values))
    circuit.encoding = encoding
    words = {(_0, _1): "P", (_1, _0): "1 - P"}
    texts = [words.get((a, b), str(a) if a == b else f"{b} if P else {a}") for a, b in encoding]
    circuit.notes.append(f"the model's input is x = [{', '.join(texts)}]")
    return Features(data=wires.reshape(meta.row), at="v")
