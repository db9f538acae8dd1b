"""Calling a module as it is written: its arguments from one graph, and one part of its result."""

import inspect
from collections.abc import Callable, Mapping
from contextlib import nullcontext
from typing import Any

from certify.bridge.interface import Part
from certify.bridge.isolation import unwrapped
from certify.bridge.run import torch
from certify.circuit.refusals import NotRun

Tensor = torch.Tensor
Supplier = Callable[[Tensor, Tensor], Any]
"""One argument, from x and edge_index."""


def _x(x: Tensor, edge_index: Tensor) -> Tensor:
    return x


def _edge_index(x: Tensor, edge_index: Tensor) -> Tensor:
    return edge_index


def _batch(x: Tensor, edge_index: Tensor) -> Tensor:
    return torch.zeros(x.size(0), dtype=torch.long)


def _data(x: Tensor, edge_index: Tensor) -> Any:
    """What PyG's loader gives for a batch of one graph."""
    from torch_geometric.data import Data

    batch = _batch(x, edge_index)
    return Data(x=x, edge_index=edge_index, batch=batch, num_graphs=1, batch_size=1)


_BY_NAME: dict[str, Supplier] = {
    "x": _x,
    "edge_index": _edge_index,
    **dict.fromkeys(("batch", "batch_index", "batch_idx", "batch_vec"), _batch),
    **dict.fromkeys(("edge_weight", "edge_attr"), lambda x, edge_index: None),
    **dict.fromkeys(("batch_size", "num_graphs"), lambda x, edge_index: 1),
    "num_nodes": lambda x, edge_index: x.size(0),
}
"""The graphs have no weights or features on their edges."""


class Called(torch.nn.Module):
    """`forward(x, edge_index)` for any module whose arguments are known."""

    def __init__(self, model: torch.nn.Module, part: Part | None = None) -> None:
        super().__init__()
        self.model, self.part = model, part
        self.positional, self.named = _arguments(unwrapped(model))

    def forward(self, x: Tensor, edge_index: Tensor) -> Any:
        with _OneGraph() if torch.compiler.is_exporting() else nullcontext():
            result = self.model(
                *(supply(x, edge_index) for supply in self.positional),
                **{name: supply(x, edge_index) for name, supply in self.named.items()},
            )
        return result if self.part is None else result[self.part]


def _arguments(model: torch.nn.Module) -> tuple[list[Supplier], dict[str, Supplier]]:
    """Optional arguments are left out, unless they are x or edge_index."""
    parameters = list(inspect.signature(model.forward).parameters.values())
    single = [p for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    needed = [p for p in single if p.default is p.empty or p.name in ("x", "edge_index")]
    if len(needed) == 1 and needed[0].name != "x":
        return [_data], {}
    if len(needed) < 2:
        takes_two = len(single) > 1 or any(p.kind is p.VAR_POSITIONAL for p in parameters)
        return [_x, _edge_index] if takes_two else [_data], {}
    names = {p.name for p in needed}
    unnamed = [_BY_NAME[name] for name in ("x", "edge_index") if name not in names]
    positional: list[Supplier] = []
    named: dict[str, Supplier] = {}
    for parameter in needed:
        if parameter.name not in _BY_NAME and not unnamed:
            raise NotRun(
                f"{type(model).__name__}.forward",
                f"nothing says what its argument `{parameter.name}` is; give that a default, "
                "or wrap the model in one that takes (x, edge_index)",
            )
        supply = _BY_NAME.get(parameter.name) or unnamed.pop(0)
        if parameter is single[len(positional)] and parameter.kind is not parameter.KEYWORD_ONLY:
            positional.append(supply)
        else:
            named[parameter.name] = supply
    return positional, named


def tensors_of(result: Any) -> dict[Part | None, Tensor]:
    """The parts of a result that are tensors, by what selects each."""
    parts: Mapping[Any, Any] = {None: result}
    if isinstance(result, tuple | list):
        parts = dict(enumerate(result))
    elif isinstance(result, Mapping):
        parts = result
    return {part: value for part, value in parts.items() if isinstance(value, Tensor)}


_ZEROS = (torch.zeros, torch.zeros_like, torch.Tensor.new_zeros)
_MAXIMA = (torch.max, torch.Tensor.max)
_CASTS = (torch.Tensor.long, torch.Tensor.to)


class _OneGraph(torch.overrides.TorchFunctionMode):
    """It lets torch.export see that a batch vector of zeros stands for one graph.

    PyG counts the graphs as `int(batch.max()) + 1`, and an export cannot read a tensor's values.
    So the maximum of integers that were made as zeros, and never written to, is a plain 0.
    """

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
