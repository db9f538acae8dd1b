"""Noticing that a model reads a tensor of its own as a Python number.

Unless the tensor is registered, torch.export writes that number into the code without a trace.
"""

from typing import Any

import torch
from torch.utils._python_dispatch import TorchDispatchMode


class _Watch(TorchDispatchMode):
    def __init__(self, given: list[torch.Tensor]) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.plain = {id(tensor): tensor for tensor in given}
        """The tensors that owe nothing to the model's own. Holding them keeps their ids apart."""
        self.peeked = False

    def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        result = func(*args, **(kwargs or {}))
        plain = func is torch.ops.aten.lift_fresh.default or all(
            id(tensor) in self.plain for tensor in _tensors(*args, *(kwargs or {}).values())
        )
        self.peeked |= not plain and isinstance(result, int | float)
        for tensor in _tensors(result):
            if plain:
                self.plain[id(tensor)] = tensor
            else:
                self.plain.pop(id(tensor), None)
        return result


def _tensors(*values: Any) -> list[torch.Tensor]:
    lists = (value if isinstance(value, list | tuple) else [value] for value in values)
    return [item for items in lists for item in items if isinstance(item, torch.Tensor)]


def reads_a_weight(model: torch.nn.Module, *example: torch.Tensor) -> bool:
    """Whether, on this input, a Python number comes out of a tensor that the model holds."""
    given = [tensor.clone() for tensor in example]
    with _Watch(given) as watch:
        model(*given)
    return bool(watch.peeked)
