"""The inputs on which a live module runs. A module does not declare the width of x."""

import traceback
from typing import NamedTuple

import numpy as np

from certify.pt2.interpreter import DEFAULT_ENCODINGS, Encoding
from certify.pt2.program import Array, place_of
from certify.torch.comparison import random_graph
from certify.torch.encodings import NAME_THE_INPUTS, NotRun, unnamed_features
from certify.torch.run import features, table_of, torch

_NODES = (7, 11)
"""Two sizes, so that no width of the model can pass for the node count."""


class Reading(NamedTuple):
    """One way to feed a model, with an example."""

    encoding: Encoding
    x: torch.Tensor
    edge_index: torch.Tensor


def readings(model: torch.nn.Module, encoding: Encoding | None) -> list[Reading]:
    """The named input, or else each of P and its one-hot code that the model takes."""
    trial = _Trial(model)
    found = []
    for candidate in [encoding] if encoding else DEFAULT_ENCODINGS.values():
        if example := trial.example(table_of(candidate)):
            found.append(Reading(candidate, *example))
    errors = list(trial.errors)
    # One column broadcasts to any width, so that a model may run on P and be meant for more.
    if not encoding and (width := trial.greater_width(only_pinned=bool(found))):
        raise unnamed_features(width)
    if found:
        return found
    if trial.misshapen:  # The translation says best what is wrong with such a result.
        return [Reading(encoding or DEFAULT_ENCODINGS[trial.misshapen[0]], *trial.misshapen[1])]
    # The attempt that got furthest is the likeliest to have had the right input.
    error = max(errors, key=lambda error: _progress(model, error))
    tried = "the given inputs" if encoding else "x = P and x = [1 - P, P]"
    raise NotRun(
        failing_layer(model, error),
        f"model(x, edge_index) fails on {tried} ({type(error).__name__}: {error!s:.200}); "
        f"{NAME_THE_INPUTS}, or supply other arguments in a wrapper",
    ) from error


Example = tuple[torch.Tensor, torch.Tensor]


class _Trial:
    def __init__(self, model: torch.nn.Module) -> None:
        self.model = model
        self.held = [*model.parameters(), *model.buffers()]
        floats = (tensor.dtype for tensor in self.held if tensor.is_floating_point())
        self.dtype = next(floats, torch.get_default_dtype())
        self.errors: list[Exception] = []
        self.misshapen: tuple[int, Example] | None = None
        """The first width, and input, on which it ran without giving a row for each node."""

    def example(self, table: Array) -> Example | None:
        """x in the first layout in which the model takes these columns."""
        layouts = [(False, self.dtype)]
        if table.shape[1] == 1:
            layouts.append((True, self.dtype))
            if (table == table.round()).all():
                layouts += [(True, torch.int64), (False, torch.int64)]
        for flat, dtype in layouts:
            examples = [self._input(nodes, table, flat, dtype) for nodes in _NODES]
            shapes = [self._shape_of_result(example) for example in examples]
            if _has_rows(*shapes):
                return examples[0]
            if shapes[0] is not None and table.shape[1] in DEFAULT_ENCODINGS:
                self.misshapen = self.misshapen or (table.shape[1], examples[0])
        return None

    def greater_width(self, only_pinned: bool) -> int | None:
        """A width above two that it takes; if `only_pinned`, one that it is built for."""
        keys = ("in_channels", "in_features")
        stated = (getattr(module, key, 0) for module in self.model.modules() for key in keys)
        sizes = (size for tensor in self.held for size in tensor.shape)
        for width in dict.fromkeys([*stated, *sizes, *range(3, 9)]):
            if not isinstance(width, int) or width < 3 or not self._takes(width):
                continue
            if not (only_pinned and self._takes(width + 1) and self._takes(2)):
                return width
        return None

    def _takes(self, width: int) -> bool:
        return self.example(np.zeros((2, width))) is not None

    def _input(self, nodes: int, table: Array, flat: bool, dtype: torch.dtype) -> Example:
        graph = random_graph(nodes, 0.5, 0)
        return features(graph, table, flat, dtype), torch.from_numpy(graph.edge_index())

    def _shape_of_result(self, example: Example) -> tuple[int, ...] | None:
        """None if it fails."""
        try:
            result = self.model(*(tensor.clone() for tensor in example))
        except Exception as error:
            self.errors.append(error)
            return None
        return tuple(getattr(result, "shape", ()))


def _has_rows(small: tuple[int, ...] | None, large: tuple[int, ...] | None) -> bool:
    """Whether results of these shapes have a row for each node, or one for the graph."""
    if small is None or large is None:
        return False
    return small == large or ((*small[:1], *large[:1]) == _NODES and small[1:] == large[1:])


def _progress(model: torch.nn.Module, error: Exception) -> int:
    """How late, among the model's layers, the one that failed is."""
    layers = list(model.modules())
    return max(map(layers.index, _active_layers(model, error)), default=0)


def _active_layers(model: torch.nn.Module, error: Exception) -> list[torch.nn.Module]:
    known = set(map(id, model.modules()))
    owners = (frame.f_locals.get("self") for frame, _ in traceback.walk_tb(error.__traceback__))
    return [owner for owner in owners if id(owner) in known and owner is not None]


def failing_layer(model: torch.nn.Module, error: Exception) -> str:
    names = {id(module): name for name, module in model.named_modules()}
    layers = [(names[id(layer)], type(layer).__name__) for layer in _active_layers(model, error)]
    return place_of([("", type(model).__name__), *layers])
