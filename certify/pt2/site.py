"""The operator call under way: where it is, what it must give, and how it is refused."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn, TypeVar

import numpy as np

from certify.pt2.program import Node
from certify.pt2.refusals import KNOWN_LAYERS, NODE_COUNT, TRAINING, Outside, Unsupported
from certify.pt2.sizes import Count
from certify.pt2.tensors import UNSET, Index, Mask, Operand, Tensor

T = TypeVar("T", bound=Tensor)


class Site:
    def __init__(self) -> None:
        self.node = Node("", {}, (), ())
        self.name = ""
        """The operator, without the `_` of a write in place."""
        self.result = UNSET
        """The shape and the type of the call's first result."""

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
        raise error(self.node.place, reason, self.node.operator)

    @contextmanager
    def refusing_surprises(self) -> Iterator[None]:
        """Arguments come from a file, in forms that no operator has to foresee."""
        try:
            with np.errstate(all="ignore"):  # What is not finite is refused where it is used.
                yield
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
            reason = f"this use of {self.node.operator:.100} has no translation ({error!s:.100})"
            raise Unsupported(self.node.place, reason, self.node.operator) from error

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
