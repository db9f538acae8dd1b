"""A private copy of a user's module, on the CPU and without the wrappers that only speed it up."""

import copy
from typing import Any

from certify.torch.interface import NotRun
from certify.torch.run import torch


def private_copy(model: torch.nn.Module) -> torch.nn.Module:
    model = unwrapped(model)
    for name, weight in model.named_parameters():
        if torch.nn.parameter.is_lazy(weight):
            raise NotRun(name, "it has no shape yet; run the model once")
    try:
        with _Detaching():
            model = copy.deepcopy(model)
        _unwrap_layers(model)
        return model.cpu()
    except (RuntimeError, TypeError, NotImplementedError) as error:
        raise NotRun(type(model).__name__, f"it cannot be copied ({error!s:.200})") from error


def unwrapped(model: torch.nn.Module) -> torch.nn.Module:
    """The module inside `torch.compile`, `DataParallel` and `DistributedDataParallel`."""
    if isinstance(model, torch.nn.DataParallel | torch.nn.parallel.DistributedDataParallel):
        return unwrapped(model.module)
    compiled = dict(model.named_children()).get("_orig_mod")
    return model if compiled is None else unwrapped(compiled)


def _unwrap_layers(model: torch.nn.Module) -> None:
    for name, layer in list(model.named_children()):
        setattr(model, name, inner := unwrapped(layer))
        _unwrap_layers(inner)


class _Detaching(torch.overrides.TorchFunctionMode):
    """Torch will not copy a result of earlier work, such as a pruned weight or a hidden state."""

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if func is torch.Tensor.__deepcopy__ and not args[0].is_leaf:
            return args[0].detach().clone()
        return func(*args, **(kwargs or {}))
