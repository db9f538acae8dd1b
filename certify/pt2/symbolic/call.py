"""What every operator on terms may do. A tensor's `data` is an array of terms, at its full size."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np

from certify.circuit.gates import Array
from certify.pt2.program import Program
from certify.pt2.site import Casting, Site
from certify.pt2.symbolic.terms import ZERO, Terms
from certify.pt2.tensors import Tensor


class TermCall(Site):
    def __init__(self, program: Program, terms: Terms, nodes: int) -> None:
        super().__init__()
        self.program, self.terms, self.nodes = program, terms, nodes
        self.casting = Casting()

    def numbers(self, values: Array) -> Array:
        return entrywise(self.terms.number, values)

    def read(self, operand: Any) -> Array:
        """A tensor's terms, or a number of the code as torch casts it."""
        if isinstance(operand, Tensor):
            return operand.data
        if not isinstance(operand, int | float) or abs(operand) > self.casting.largest:
            self.refuse_operands(operand)
        return self.numbers(np.asarray(operand).astype(self.casting.dtype))

    def factor(self, operand: Any, of: Array) -> Array:
        """As `read`, but a number of the code is an unknown, since it may have been a weight.

        It keeps its value where it only scales other numbers, as in `A + 2 * eye`.
        """
        entries = self.read(operand)
        if isinstance(operand, Tensor) or (entries != ZERO and self.all_numbers(of)):
            return entries
        return np.asarray(self.terms.atom("factor", self.node.outputs[0], operand))

    def all_numbers(self, entries: Array) -> bool:
        return all(self.terms.rank(term) is not None for term in entries.ravel().tolist())

    def indices(self, tensor: Tensor) -> Array:
        """Positions or a mask, which must be the same for all weights and features."""
        if not self.all_numbers(tensor.data):
            self.refuse("it selects entries by a feature or a weight")
        return entrywise(self.terms.rational, tensor.data).astype(tensor.meta.dtype)


def entrywise(rule: Callable[..., Any], *arrays: Array) -> Array:
    """The rule is applied once to each distinct choice of entries."""
    return np.asarray(np.frompyfunc(cache(rule), len(arrays), 1)(*arrays)).astype(np.int64)


def fibrewise(rule: Callable[[tuple[int, ...]], Any], entries: Array, axes: Sequence[int]) -> Array:
    """The rule takes all the entries along these axes. What it gives lies along the last axis."""
    moved = np.moveaxis(entries, axes, range(-len(axes), 0))
    outer = moved.shape[: moved.ndim - len(axes)]
    fibres = map(tuple, moved.reshape(int(np.prod(outer)), -1).tolist())
    return np.array(list(map(cache(rule), fibres)), np.int64).reshape(*outer, -1)


def key_of(argument: Any) -> Any:
    """All that an operator can see of an argument."""
    if isinstance(argument, Tensor):
        return argument.data.shape, argument.data.tobytes()
    return tuple(map(key_of, argument)) if isinstance(argument, list) else repr(argument)
