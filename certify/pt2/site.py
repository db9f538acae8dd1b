"""The operator call under way: where it is, in which type it computes, and how it is refused."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NoReturn, TypeVar

import numpy as np

from certify.circuit.gates import Array
from certify.circuit.piecewise import COMPARISONS
from certify.circuit.refusals import KNOWN_LAYERS, NODE_COUNT, TRAINING, Outside, Unsupported
from certify.pt2.program import Meta, Node, Program
from certify.pt2.sizes import Count
from certify.pt2.tensors import UNSET, Index, Mask, Operand, Tensor

T = TypeVar("T", bound=Tensor)


class Site(ABC):
    """A subclass says what the entries of a tensor are: wires, or terms."""

    def __init__(self, program: Program, operators: Mapping[str, "Handler"]) -> None:
        self.program, self.operators, self.node = program, operators, Node("", {}, (), ())
        self.name = ""
        """The operator, without the `_` of a write in place."""
        self.result = UNSET
        """The shape and the type of the call's first result."""
        self.dtype = UNSET.dtype
        """The type to which torch casts the call's constants."""

    @abstractmethod
    def converted(self, operand: Operand) -> Tensor:
        """A tensor or a number of the code, in the type of the call's result."""

    @abstractmethod
    def alike(self, tensors: Sequence[Tensor]) -> tuple[Tensor, list[Array]]:
        """A model for a tensor that joins these, and their entries in its terms."""

    @abstractmethod
    def number_in(self, tensor: Tensor) -> float | None:
        """The one entry of a tensor, if neither the weights nor the features change it."""

    @property
    def largest(self) -> float:
        """Torch wraps a greater constant around, or a double would round it."""
        return min(2**53 - 1, np.iinfo(self.dtype).max) if self.dtype.kind == "i" else np.inf

    @property
    def label(self) -> str:
        """Names this call among the several that one layer or one forward may hold."""
        # Torch names each result of a call with several, such as `max`, `getitem` and a number.
        return f"{self.node.outputs[0].replace('getitem', self.name)} in {self.node.place}"

    @property
    def known_layer(self) -> str | None:
        """What puts the layer outside the theory, if it is a well-known one."""
        reasons = (KNOWN_LAYERS.get(kind) for _, kind in reversed(self.node.layers))
        return next(filter(None, reasons), None)

    def refuse(self, reason: str, error: type[Unsupported] = Unsupported) -> NoReturn:
        """There is no translation. Unless the layer is known, that says nothing of the theory."""
        if self.known_layer and reason != TRAINING:
            reason, error = self.known_layer, Outside
        raise error(self.node.place, reason)

    @contextmanager
    def refusing_surprises(self) -> Iterator[None]:
        """Arguments come from a file, in forms that no operator has to foresee."""
        try:
            with np.errstate(all="ignore"):  # What is not finite is refused where it is used.
                yield
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
            reason = f"this use of {self.node.operator:.100} has no translation ({error!s:.100})"
            raise Unsupported(self.node.place, reason) from error

    def beyond(self, reason: str) -> NoReturn:
        """The call is outside the theory."""
        self.refuse(reason, Outside)

    def refuse_operands(self, *operands: Operand) -> NoReturn:
        if any(isinstance(operand, Count) and operand.read for operand in operands):
            self.refuse("it uses a number read with .item(); use the tensor itself")
        if any(isinstance(operand, Count) for operand in operands):
            self.beyond(NODE_COUNT)
        if any(isinstance(operand, Index | Mask) for operand in operands):
            self.refuse("it computes with node numbers, which are translated only as indices")
        self.refuse(f"this use of {self.node.operator} has no translation")

    def expect(self, kind: type[T], operand: Operand) -> T:
        if not isinstance(operand, kind):
            self.refuse_operands(operand)
        return operand

    def fixed_axis(self, tensor: Tensor, dim: int) -> int:
        """An axis of features, as opposed to one of nodes or edges."""
        axis = dim % max(tensor.data.ndim, 1)
        if axis in tensor.meta.growing:
            self.beyond(f"{self.node.operator} runs along the nodes or edges, in their order")
        return axis


_TESTS = (*COMPARISONS, "logical_not", "argmax", "argmin")


def casting(operator: str, result: Meta, arguments: Iterable[Any]) -> np.dtype[Any]:
    """A call computes in the type of its result, unless it tests its operands."""
    if operator not in _TESTS:
        return result.dtype
    operands = list(arguments)
    metas = [operand.meta for operand in operands if isinstance(operand, Tensor)]
    for kind in "fi":
        # Tensors with an axis come before the others.
        if ranked := [
            (bool(m.shape), m.dtype.itemsize, m.dtype) for m in metas if m.dtype.kind == kind
        ]:
            return max(ranked)[2]
        if any(isinstance(operand, float) for operand in operands):
            break  # The type is torch's default, on which nothing may depend.
    return np.dtype("float64")


def require_one_reading(call: Site, input: Operand, other: Operand) -> None:
    """Torch compares integers with a float in its default type, which an export does not state."""
    if isinstance(other, float) and isinstance(input, Tensor) and input.meta.dtype.kind != "f":
        single = np.float32(other)
        if (np.floor(single), np.ceil(single)) != (np.floor(other), np.ceil(other)):
            call.refuse(
                f"it compares integers with {other!r}, which is {float(single)!r} in float32, so "
                "the result depends on torch's default type; compare with an integer"
            )


Handler = Callable[..., Tensor | list[Tensor]]
"""It takes the call, and then the arguments of torch's schema by name."""

Table = Mapping[Handler, tuple[str, ...]]
"""Each handler with torch's names of the operators that it stands for."""


def namesakes(*handlers: Handler) -> Table:
    """Handlers that each stand for the one operator of their own name."""
    return {handler: (handler.__name__,) for handler in handlers}


def by_name(*tables: Table) -> dict[str, Handler]:
    rows = (row for table in tables for row in table.items())
    return {name: handler for handler, names in rows for name in names}
