"""A program on given graphs, with unknowns for its weights and for the one row of x.

Each entry of each tensor is a term. Equal terms have equal values for all weights, so equal results
on two graphs prove that no weights tell them apart. On regular graphs that is so for every network
that never counts. No aggregation is recognised by its name or shape: in a mean the degree cancels.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from certify.circuit.gates import Array
from certify.circuit.refusals import NODE_COUNT
from certify.pt2.machine import Machine
from certify.pt2.operators import building, views
from certify.pt2.program import EDGES, NODES, Name, Program, spliced
from certify.pt2.site import by_name
from certify.pt2.symbolic import axes, pointwise
from certify.pt2.symbolic.terms import TermCall, Terms, entrywise
from certify.pt2.tensors import Constant, Tensor
from certify.support import limits

OPERATORS = by_name(views.TABLE, building.TABLE, pointwise.TABLE, axes.TABLE)

TERMS = 2**24
"""The most entries in one tensor."""

_MOVING = by_name(views.TABLE)
_TAKE_SIZES = (*_MOVING, "arange", "eye", "slice_scatter")


def results_on(program: Program, nodes: int, edge_lists: Sequence[Array]) -> list[Array]:
    """The model's result on each graph, as terms. Equal ones are equal for all weights.

    All nodes have one row of x, whatever it is. An operator that is in no table is `Unsupported`.
    """
    terms = Terms()
    machines = (_OnGraph(TermCall(program, OPERATORS, terms, nodes), edges) for edges in edge_lists)
    return [machine.call.expect(Tensor, machine.run()).data for machine in machines]


class _OnGraph(Machine):
    def __init__(self, call: TermCall, edge_index: Array) -> None:
        if edge_index.size == 0:
            call.refuse("an export says nothing of a graph without an edge")
        super().__init__(call, {NODES: call.nodes, EDGES: edge_index.shape[1]})
        self.call, self.edge_index = call, edge_index

    def inputs(self) -> dict[str, Tensor]:
        program, x = self.program, self.meta(self.program.x)
        given = {name: self._unknowns(name, array.shape) for name, array in program.weights.items()}
        given[program.x] = np.broadcast_to(self._unknowns(program.x, x.row[1:]), x.row)
        given[program.edge_index] = self.call.numbers(self.edge_index)
        return {name: Tensor(data=entries) for name, entries in given.items()}

    def _unknowns(self, name: str, shape: tuple[int, ...]) -> Array:
        atoms = self.call.terms.atoms(("input", name), int(np.prod(shape)))
        return np.arange(atoms.start, atoms.stop).reshape(shape)

    def apply(self, operator: str, arguments: dict[str, Any]) -> Tensor | list[Tensor]:
        call = self.call
        limits.within(int(np.prod(call.result.row, dtype=object)), TERMS, "terms in a tensor")
        given = call.node.arguments.values()
        counts = any(isinstance(x, Name) and x in self.program.numbers for x in given)
        if counts and operator not in _TAKE_SIZES:
            call.beyond(NODE_COUNT)
        for item in spliced(arguments.values()):
            # Anything else, such as a float from the graph's size, may differ on two graphs
            # while it looks the same here.
            if not isinstance(item, Tensor | int | float | str | None):
                call.refuse_operands(item)
        result = self.operators[operator](call, **arguments)
        if isinstance(result, Constant):
            return Tensor(data=call.numbers(result.data))
        dtype = call.result.dtype
        if dtype.kind == "f" or operator in _MOVING or isinstance(result, list):
            return result
        cast = partial(call.terms.cast, kind=dtype.kind, bits=8 * dtype.itemsize)
        return Tensor(data=entrywise(cast, result.data))

    def checked(self, name: str, value: Tensor) -> Tensor:
        recorded = self.program.tensors[name].shape
        for length, actual in zip(recorded, value.data.shape, strict=True):
            if isinstance(length, str) and length.isidentifier():  # Such as that of a masked list.
                self.sizes.setdefault(length, actual)
        meta = self.meta(name)
        if meta.shape != value.data.shape:
            self.call.refuse_operands()
        return Tensor(data=value.data, meta=meta)
