"""Running a program, whatever its tensors hold: sizes, assertions, views and writes."""

from abc import ABC, abstractmethod
from itertools import permutations
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from certify.circuit.gates import Array
from certify.circuit.refusals import ATTENTION, FUNCTIONAL, NotFunctional, Outside, Unsupported
from certify.pt2.operators.views import CASTS, MAY_COPY, VIEWS
from certify.pt2.program import Meta, Name, Node, Program, Unread, spliced
from certify.pt2.site import Site, casting
from certify.pt2.sizes import Count, Size, always_holds, evaluate
from certify.pt2.tensors import Operand, Tensor

_READS = ("item", "_local_scalar_dense")
_ON_SIZES = ("_operator.", "math.", "torch.sym_", "sym_size", "sym_numel", *_READS)
_KEEP_THEIR_MEMORY = {*VIEWS, *MAY_COPY, "select_scatter", "slice_scatter"}
"""The two scatters are what is left of a write to a view."""
_IDLE = ("keepdim", "sparse_grad", "path")
"""Options that change no entry of a result: at most its shape, which the export records."""


class View(NamedTuple):
    base: str
    """The tensor that owns the memory."""
    positions: Array
    """For each entry of a row, its number among the entries of the base's row."""
    meta: Meta


class Memory:
    """The value of each tensor. Writes go to the base, and views are read from there."""

    def __init__(self, site: Site) -> None:
        self.site = site
        self.views: dict[str, View] = {}
        self._contents: dict[str, Tensor | None] = {}
        """By base. None if a write may or may not have reached it."""
        self._kin: dict[str, list[str]] = {}
        """The bases that may be one, since a reshape copies or not as the strides dictate."""

    def allocate(self, name: str, value: Tensor, maybe_in: str | None = None) -> None:
        positions = np.arange(value.data.size).reshape(value.data.shape)
        self.views[name], self._contents[name] = View(name, positions, value.meta), value
        self._kin[name] = [] if maybe_in is None else self._kin[self.views[maybe_in].base]
        self._kin[name].append(name)

    def kin(self, name: str) -> list[str]:
        return self._kin[self.views[name].base]

    def read(self, name: str) -> Tensor:
        base, positions, meta = self.views[name]
        contents = self._contents[base]
        if contents is None:
            reason = (
                "it reads a tensor that may have been changed in place under another shape; "
                f"clone it first, or {FUNCTIONAL}"
            )
            raise NotFunctional(self.site.node.place, reason)
        if base == name:
            return contents
        entries = contents.data.ravel()[positions.ravel()].reshape(positions.shape)
        return replace(contents, data=entries, meta=meta)

    def write(self, name: str, value: Tensor) -> None:
        base, positions, meta = self.views[name]
        whole, chosen = self.read(base), positions.ravel()
        if len(np.unique(chosen)) < len(chosen) or len(meta.growing) != len(whole.meta.growing):
            self.site.refuse("it writes to an expanded tensor, whose entries share memory")
        if len(chosen) == whole.data.size:
            model, entries = value, value.data.ravel()[np.argsort(chosen)]
        else:
            model, (old, new) = self.site.alike([whole, value])
            entries = old.flatten()
            entries[chosen] = new.ravel()
        self.forget(name)
        data = entries.reshape(whole.data.shape)
        self._contents[base] = replace(model, data=data, meta=whole.meta)

    def forget(self, name: str) -> None:
        self._contents |= dict.fromkeys(self.kin(name))

    def overlap(self, written: str, operand: str) -> bool:
        """Whether torch may read an entry of the operand after overwriting it."""
        a, b = self.views[written], self.views[operand]
        if a.base != b.base:
            return b.base in self._kin[a.base]
        same = a.meta.shape == b.meta.shape and np.array_equal(a.positions, b.positions)
        return not same and bool(np.isin(b.positions, a.positions).any())


class Machine(ABC):
    """A subclass says what a tensor holds, and its site has the operators on that."""

    def __init__(self, site: Site, sizes: dict[str, Size]) -> None:
        self.program, self.site, self.operators = site.program, site, site.operators
        self.sizes = sizes
        """The values of the symbols in torch's formulas, as far as they are known."""
        self.memory = Memory(site)
        self._counts: dict[str, Count] = {}
        self._stateful = "forward" if self.program.stateful else ""
        """The first layer that changes a weight."""

    @abstractmethod
    def inputs(self) -> dict[str, Tensor]:
        """x, edge_index and the weights."""

    @abstractmethod
    def apply(self, operator: str, arguments: dict[str, Any]) -> Tensor | list[Tensor]:
        """The results of the call under way."""

    @abstractmethod
    def checked(self, name: str, value: Tensor) -> Tensor:
        """The value with the shape and the type that torch recorded, if it fits them."""

    def run(self) -> Operand:
        """The model's result."""
        program, site = self.program, self.site
        _require_aliasing_kept(program)
        with site.refusing_surprises():
            for name, value in self.inputs().items():
                self.memory.allocate(name, self.checked(name, value))
            for site.node in program.nodes:
                self._step(site.node)
            site.node = Node("the result", {}, (program.output,), ())
            # This comes last, so that BatchNorm's counter does not hide its training mode.
            if self._stateful:
                raise Outside(self._stateful, "it changes its own weights or buffers as it runs")
            return self.look_up(program.output)

    def meta(self, name: str) -> Meta:
        """As recorded, but with a number for each length that is known to be fixed."""
        shape, dtype = self.program.tensors[name]
        sizes = ((length, evaluate(length, self.sizes)) for length in shape)
        return Meta(tuple(size if isinstance(size, int) else text for text, size in sizes), dtype)

    def look_up(self, name: Name) -> Operand:
        if name in self._counts:
            size = self._counts[name].size
            return size if isinstance(size, int) else self._counts[name]
        if name not in self.memory.views:
            maker = next((node for node in self.program.nodes if name in node.outputs), None)
            if maker is None or name == maker.outputs[0]:
                raise KeyError(name)
            reason = f"only the first result of {maker.operator:.100} has a translation here"
            raise Unsupported(maker.place, reason)
        return self.memory.read(name)

    def _step(self, node: Node) -> None:
        name = node.operator
        if name == "_assert_tensor_metadata":  # It repeats what the export records of a tensor.
            return
        if name.startswith("_assert"):
            self._require_true(node)
        elif name.startswith(_ON_SIZES) and self.program.tensors.keys().isdisjoint(node.outputs):
            self._counts |= dict.fromkeys(node.outputs, self._count(node))
        else:
            self._compute(node)

    def _require_true(self, node: Node) -> None:
        arguments = node.bound(self.look_up)
        match arguments.get("self"):
            case True | Count(holds=True):
                return
            case Tensor() as tensor if self.site.number_in(tensor):
                return
        message = str(arguments.get("assert_msg", "")).removeprefix("Runtime assertion failed for ")
        self.site.refuse(
            f"the export holds only where an assertion does ({message:.100}), "
            "so it depends on the node count, the edge count or the values in a tensor"
        )

    def _count(self, node: Node) -> Count:
        operands = [
            self._counts.get(x, x) if isinstance(x, Name) else x for x in node.arguments.values()
        ]
        read = node.operator in _READS or any(isinstance(x, Count) and x.read for x in operands)
        formula = self.program.numbers.get(node.outputs[0])
        if node.operator in _READS and isinstance(formula, str):  # Such as batch.max().item().
            number = self.site.number_in(self.memory.read(node.reads[0]))
            if number is not None:
                self.sizes.setdefault(formula, int(number))
        size = None if formula is None else evaluate(formula, self.sizes)
        return Count(read, size, always_holds(node.operator, operands))

    def _compute(self, node: Node) -> None:
        in_place = node.operator not in self.operators and node.operator.endswith("_")
        operator = node.operator[:-1] if in_place else node.operator
        arguments = self._arguments(node, operator)
        self.site.name, self.site.result = operator, self.meta(node.outputs[0])
        self.site.dtype = casting(operator, self.site.result, arguments.values())
        # A result that no handler gives, such as the positions of a maximum, stays unknown.
        given = zip(node.outputs, spliced([self.apply(operator, arguments)]), strict=False)
        results = {output: self.checked(output, value) for output, value in given}
        output, result = node.outputs[0], results[node.outputs[0]]
        source: Any = node.arguments.get("self", node.arguments.get("input"))
        if in_place or (node.was_in_place and node.origins[0].startswith(operator)):
            self._require_no_overlap(node, source)
        # A cast that changes no type returns its input, unless an option makes it copy.
        is_idle = operator in CASTS and result.meta.dtype == self.meta(source).dtype
        is_idle &= not arguments.get("copy")
        if in_place and operator in VIEWS and "dropout" not in operator:
            # Such as t_(): an alias changes its shape too, if it is the same Python object.
            self.memory.forget(source)
            self.memory.allocate(output, result, maybe_in=source)
        elif in_place:
            self._write(source, output, result)
        elif operator in VIEWS:
            self._view(source, operator, arguments)
        elif operator in MAY_COPY or (is_idle and arguments.keys() & {"memory_format", "device"}):
            self.memory.allocate(output, result, maybe_in=source)
        elif is_idle:
            self.memory.views[output] = self.memory.views[source]
        else:
            for output, result in results.items():
                self.memory.allocate(output, result)

    def _arguments(self, node: Node, operator: str) -> dict[str, Any]:
        """By their names in torch's schema, with `self` as `input`."""
        if operator not in self.operators:
            if "wrap_with_set_grad_enabled" in operator:
                self.site.refuse("it switches gradients on or off; export it under torch.no_grad()")
            if "attention" in operator:
                self.site.beyond(ATTENTION)
            self.site.refuse(f"the operator {node.operator:.100} has no translation")
        arguments = node.bound(self.look_up)
        if any(isinstance(value, Unread) for value in arguments.values()):
            self.site.refuse_operands()
        if "out" in arguments:
            raise NotFunctional(node.place, f"it writes to an out= argument; {FUNCTIONAL}")
        needed = (key for key in arguments if key not in _IDLE)
        return {"input" if key == "self" else key: arguments[key] for key in needed}

    def _require_no_overlap(self, node: Node, written: Name) -> None:
        for name in node.reads:
            if name in self.memory.views and self.memory.overlap(written, name):
                self.site.refuse(
                    "it changes a tensor in place while it reads other entries of it, so that "
                    "the result depends on their order; clone the right-hand side first"
                )

    def _write(self, target: Name, output: Name, value: Tensor) -> None:
        if not self.program.weights.keys().isdisjoint(self.memory.kin(target)):
            self._stateful = self._stateful or self.site.node.place
        self.memory.write(target, value)
        self.memory.views[output] = self.memory.views[target]

    def _view(self, source: Name, operator: str, arguments: dict[str, Any]) -> None:
        """The operator, applied to the positions of its input, says where its results lie."""
        base, positions, meta = self.memory.views[source]
        moved = VIEWS[operator](
            self.site, **arguments | {"input": Tensor(data=positions, meta=meta)}
        )
        for output, part in zip(self.site.node.outputs, spliced([moved]), strict=True):
            meta = self.meta(output)
            self.memory.views[output] = View(base, part.data.reshape(meta.row), meta)


def _require_aliasing_kept(program: Program) -> None:
    """In evaluation mode dropout returns its input, but run_decompositions makes it a copy.

    That changes the result if one of the two is then written in place, and the other is read.
    """
    copies = {number: node for number, node in enumerate(program.nodes) if _was_dropout(node)}
    if not copies:
        return
    owners = _owners(program)
    last_read, last_written = _last_uses(program, owners)
    one_in_the_model: dict[str, list[str]] = {}
    for number, node in copies.items():
        source, copy = owners[node.reads[0]], node.outputs[0]
        others = one_in_the_model.setdefault(source, [source])
        for other in others:
            for written, read in permutations((copy, other)):
                if min(last_written[written], last_read[read]) > number:
                    raise Unsupported(
                        node.place,
                        "dropout returns its input, which is then changed in place, while "
                        "run_decompositions has made it a copy; save the export without that",
                    )
        others.append(copy)
        one_in_the_model[copy] = others


def _was_dropout(node: Node) -> bool:
    from_dropout = any("dropout" in origin for origin in node.origins)
    return from_dropout and node.operator == "clone" and len(node.reads) == len(node.outputs) == 1


def _owners(program: Program) -> dict[str, str]:
    """For each name, the tensor that owned its memory before the decomposition."""
    owners: dict[str, str] = {program.output: program.output}
    for node in program.nodes:
        owners |= {name: owners.get(name, name) for name in (*node.reads, *node.outputs)}
        if node.reads and node.operator in _KEEP_THEIR_MEMORY:
            owners |= dict.fromkeys(node.outputs, owners[node.reads[0]])
    return owners


def _last_uses(program: Program, owners: dict[str, str]) -> tuple[dict[str, int], dict[str, int]]:
    """For each owner, the last call that reads it, and the last that may have written to it."""
    read, written = dict.fromkeys(owners, -1), dict.fromkeys(owners, -1)
    for number, node in enumerate(program.nodes):
        operands = dict.fromkeys((owners[name] for name in node.reads), number)
        read |= operands
        if node.was_in_place:  # Its target need no longer be its first operand.
            written |= operands
        if any(origin.endswith("out") for origin in node.origins):  # It leaves no trace at all.
            written = dict.fromkeys(owners, number)
    outliving = (owners[program.output], *program.weights)
    return read | dict.fromkeys(outliving, len(program.nodes)), written
