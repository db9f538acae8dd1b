"""The type to which torch casts a call's constants, by its rules of promotion."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from certify.pt2.curves import COMPARISONS
from certify.pt2.program import Meta
from certify.pt2.site import Site
from certify.pt2.tensors import Operand, Tensor

_DOUBLE = np.dtype("float64")
_TESTS = (*COMPARISONS, "logical_not", "argmax", "argmin")


class Casting(NamedTuple):
    dtype: np.dtype[Any] = _DOUBLE

    @property
    def precision(self) -> np.dtype[Any]:
        """The floats in which we hold the constants."""
        return self.dtype if self.dtype.kind == "f" else _DOUBLE

    @property
    def largest(self) -> float:
        """Torch wraps a greater number around, or a double would round it."""
        return min(2**53 - 1, np.iinfo(self.dtype).max) if self.dtype.kind == "i" else np.inf


def casting(operator: str, result: Meta, arguments: Iterable[Any]) -> Casting:
    """A call computes in the type of its result, unless it tests its operands."""
    if operator not in _TESTS:
        return Casting(result.dtype)
    operands = list(arguments)
    metas = [operand.meta for operand in operands if isinstance(operand, Tensor)]
    for kind in "fi":
        # Tensors with an axis come before the others.
        if ranked := [
            (bool(m.shape), m.dtype.itemsize, m.dtype) for m in metas if m.dtype.kind == kind
        ]:
            return Casting(max(ranked)[2])
        if any(isinstance(operand, float) for operand in operands):
            break  # The type is torch's default, on which nothing may depend.
    return Casting()


def require_one_reading(call: Site, input: Operand, other: Operand) -> None:
    """Torch compares integers with a float in its default type, which an export does not state."""
    if isinstance(other, float) and isinstance(input, Tensor) and input.meta.dtype.kind != "f":
        single = np.float32(other)
        if (np.floor(single), np.ceil(single)) != (np.floor(other), np.ceil(other)):
            call.refuse(
                f"it compares integers with {other!r}, which is {float(single)!r} in float32, so "
                "the result depends on torch's default type; compare with an integer"
            )
