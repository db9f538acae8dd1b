"""The ways in which a live module runs. A module does not declare the width of x."""

import traceback

from certify.pt2.interpreter import DEFAULT_ENCODINGS, Encoding
from certify.pt2.program import place_of
from certify.torch.calling import Called, tensors_of
from certify.torch.interface import (
    NAME_THE_INPUTS,
    Interface,
    NotRun,
    Part,
    Usage,
    read_encoding,
    unnamed_features,
)
from certify.torch.run import Arguments, example, torch

_NODES = (7, 11)
"""Two sizes, so that no width of the model can pass for the node count."""

_Shape = tuple[int, ...]


def readings(model: torch.nn.Module, usage: Usage) -> list[Interface]:
    """Each input that the model takes, of P and its one-hot code, with each part of its result.

    What the user has named is the only one tried.
    """
    trial = _Trial(model)
    named = usage.inputs is not None
    encodings = {"x = P": DEFAULT_ENCODINGS[1], "x = [1 - P, P]": DEFAULT_ENCODINGS[2]}
    if usage.inputs is not None:
        encodings = {"the given inputs": read_encoding(usage.inputs)}
    found: list[Interface] = []
    errors: dict[str, Exception] = {}
    for tried, encoding in encodings.items():
        trial.errors = []
        found += trial.interfaces(encoding)
        if trial.errors:  # The attempt that got furthest is the likeliest to have x's layout right.
            errors[tried] = max(trial.errors, key=lambda error: _progress(model, error))
    misshapen = list(trial.misshapen)
    # One column broadcasts to any width, so that a model may run on P and be meant for more.
    if not named and (width := trial.greater_width(only_pinned=bool(found))):
        raise unnamed_features(width)
    if found or misshapen:  # The translation says best what is wrong with a result's shape.
        return _of_part(found or misshapen, usage.output)
    if not errors:
        raise NotRun(trial.called.place, "its result holds no tensor")
    furthest = max(errors.values(), key=lambda error: _progress(model, error))
    layer = failing_layer(model, furthest)
    # A wrong width fails too, so one error alone could hide the model's real fault.
    failures = " and ".join(
        f"on {tried} ({_failure(model, error, layer)})" for tried, error in errors.items()
    )
    remedy = f"{NAME_THE_INPUTS}, or supply other arguments in a wrapper"
    raise NotRun(layer, f"it fails {failures}; {remedy}") from furthest


def _failure(model: torch.nn.Module, error: Exception, named_layer: str) -> str:
    layer = failing_layer(model, error)
    place = "" if layer == named_layer else f" in {layer}"
    return f"{type(error).__name__}{place}: {error!s:.200}"


def _of_part(interfaces: list[Interface], part: Part | None) -> list[Interface]:
    parts = dict.fromkeys(interface.part for interface in interfaces)
    if part is None or None in parts:  # One tensor needs no choice.
        return interfaces
    if part not in parts:
        there = ", ".join(map(repr, parts))
        raise NotRun("the output", f"it has no tensor {part!r:.60}; there are {there:.200}")
    return [interface for interface in interfaces if interface.part == part]


class _Trial:
    def __init__(self, model: torch.nn.Module) -> None:
        self.called = Called(model)
        self.held = [*model.parameters(), *model.buffers()]
        floats = (tensor.dtype for tensor in self.held if tensor.is_floating_point())
        self.dtype = str(next(floats, torch.get_default_dtype())).removeprefix("torch.")
        self.errors: list[Exception] = []
        self.misshapen: list[Interface] = []
        """The first input on which it ran without giving a row for each node."""

    def interfaces(self, encoding: Encoding) -> list[Interface]:
        """One for each part of the result, with the first layout of x that the model takes."""
        layouts = [(False, self.dtype)]
        if len(encoding) == 1:
            layouts.append((True, self.dtype))
            if all(value.q == 1 for value in encoding[0]):
                layouts += [(True, "int64"), (False, "int64")]
        for flat, dtype in layouts:
            fed = Interface(encoding, flat, dtype, None, True)
            small = self._shapes(example(fed, _NODES[0]))
            large = self._shapes(example(fed, _NODES[1])) if small else {}
            parts = [part for part in small if part in large]
            found = [fed._replace(part=part, per_node=small[part] != large[part]) for part in parts]
            if any(_has_rows(small[part], large[part]) for part in parts):
                return found
            self.misshapen = self.misshapen or found
        return []

    def greater_width(self, only_pinned: bool) -> int | None:
        """A width above two that it takes; if `only_pinned`, one that it is built for."""
        keys = ("in_channels", "in_features")
        stated = (getattr(module, key, 0) for module in self.called.modules() for key in keys)
        sizes = (size for tensor in self.held for size in tensor.shape)
        for width in dict.fromkeys([*stated, *sizes, *range(3, 9)]):
            if not isinstance(width, int) or width < 3 or not self._takes(width):
                continue
            if not (only_pinned and self._takes(width + 1) and self._takes(2)):
                return width
        return None

    def _takes(self, width: int) -> bool:
        return bool(self.interfaces(list(DEFAULT_ENCODINGS[1]) * width))

    def _shapes(self, given: Arguments) -> dict[Part | None, _Shape]:
        """Those of the result's parts; none if the model fails."""
        try:
            result = self.called(*given)
        except Exception as error:
            self.errors.append(error)
            return {}
        return {part: tuple(tensor.shape) for part, tensor in tensors_of(result).items()}


def _has_rows(small: _Shape, large: _Shape) -> bool:
    """Whether results of these shapes have a row for each node, or one for the graph."""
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
