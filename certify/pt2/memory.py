"""Which tensors share memory, so that a write in place reaches every view of it."""

from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from certify.pt2.circuit import Array, Unsupported
from certify.pt2.program import Meta, Name, Program
from certify.pt2.shapes import alike
from certify.pt2.tensors import VIEWS, Call, Tensor

FUNCTIONAL = "save program.run_decompositions({}) in its place"


class NotFunctional(Unsupported):
    """The program may have a translation once torch has rewritten it without side effects."""


class View(NamedTuple):
    base: str
    """The tensor that owns the memory."""
    positions: Array
    """For each entry of a row, its number among the entries of the base's row."""
    meta: Meta


class Memory:
    """The value of each tensor. Writes go to the base, and views are read from there."""

    def __init__(self, call: Call) -> None:
        self.call = call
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
            raise NotFunctional(self.call.node.place, reason)
        if base == name:
            return contents
        entries = contents.data.ravel()[positions.ravel()].reshape(positions.shape)
        return replace(contents, data=entries, meta=meta)

    def write(self, name: str, value: Tensor) -> None:
        base, positions, meta = self.views[name]
        whole, chosen = self.read(base), positions.ravel()
        if len(np.unique(chosen)) < len(chosen) or len(meta.growing) != len(whole.meta.growing):
            self.call.refuse("it writes to an expanded tensor, whose entries share memory")
        if len(chosen) == whole.data.size:
            model, entries = value, value.data.ravel()[np.argsort(chosen)]
        else:
            model, (old, new) = alike(self.call, [whole, value])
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


def require_aliasing_kept(program: Program) -> None:
    """In evaluation mode dropout returns its input, but torch decomposes it into a copy.

    That changes the result if one of the two is then written in place, and the other is read.
    """
    copies = [k for k, node in enumerate(program.nodes) if node.is_dropout_s_copy]
    if not copies:
        return
    owner = _owners(program)
    last_read = {owner.get(name, name): len(program.nodes) for name in program.weights}
    last_written: dict[str, int] = {}
    anywhere = -1  # The tensor of an out= argument leaves no trace.
    for number, node in enumerate(program.nodes):
        for memory in (owner.get(name, name) for name in node.reads):
            last_read[memory] = max(number, last_read.get(memory, 0))
            if node.was_in_place:
                last_written[memory] = number
        if any(origin.endswith("out") and "dropout" not in origin for origin in node.origins):
            anywhere = number
    last_read[owner.get(program.output, program.output)] = len(program.nodes)
    shared: dict[str, dict[str, int]] = {}
    """Memories that are one in the model, each with the step at which it was copied."""
    for number in copies:
        node = program.nodes[number]
        source = owner.get(node.reads[0], node.reads[0])
        group = shared.setdefault(source, {source: -1})
        group[node.outputs[0]] = number
        shared[node.outputs[0]] = group
    for number in copies:
        node = program.nodes[number]
        copy = node.outputs[0]
        for other, made in shared[copy].items():
            if made >= number:
                continue
            for written, read in ((copy, other), (other, copy)):
                write = max(last_written.get(written, -1), anywhere)
                if min(write, last_read.get(read, -1)) > number:
                    raise Unsupported(
                        node.place,
                        "dropout returns its input, which is then changed in place, while "
                        "run_decompositions has made it a copy; save the export without that",
                    )


def _owners(program: Program) -> dict[str, Name]:
    """For the views and the results of former writes, the tensor that owned their memory."""
    owner: dict[str, Name] = {}
    for node in program.nodes:
        keeps = node.operator in VIEWS or node.operator in ("select_scatter", "slice_scatter")
        if node.reads and keeps:
            owner |= dict.fromkeys(node.outputs, owner.get(node.reads[0], node.reads[0]))
    return owner
