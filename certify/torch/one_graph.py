"""Letting torch.export see that a batch vector of zeros stands for one graph.

PyG counts the graphs as `int(batch.max()) + 1`, and an export cannot read a tensor's values.
"""

from typing import Any

from certify.torch.run import torch

_ZEROS = (torch.zeros, torch.zeros_like, torch.Tensor.new_zeros)
_MAXIMA = (torch.max, torch.Tensor.max)
_CASTS = (torch.Tensor.long, torch.Tensor.to)


class OneGraph(torch.overrides.TorchFunctionMode):
    """The maximum of integers that were made as zeros, and never written to, is a plain 0."""

    def __init__(self) -> None:
        super().__init__()
        self.zeros: dict[int, torch.Tensor] = {}
        """By id. Holding them keeps their ids apart."""

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        of_zeros = bool(args) and id(args[0]) in self.zeros and args[0]._version == 0
        of_all = len(args) == 1 and not kwargs
        if func in _MAXIMA and of_zeros and of_all and not args[0].is_floating_point():
            return torch.tensor(0, dtype=args[0].dtype)
        result = func(*args, **(kwargs or {}))
        if func in _ZEROS or (func in _CASTS and of_zeros):
            self.zeros[id(result)] = result
        return result
