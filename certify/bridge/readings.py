"""The ways in which a live module runs. A module does not declare the width of x."""

import traceback
from typing import NamedTuple

from certify.bridge.calling import Called, tensors_of
from certify.bridge.interface import STAND_INS, Interface, Part, Usage, read_encoding
from certify.bridge.isolation import Original, unwrapped
from certify.bridge.network import Network
from certify.bridge.run import example, torch
from certify.circuit.refusals import NAME_THE_INPUTS, NotRun, unnamed_columns
from certify.pt2.interpreter import P_ALONE, Encoding
from certify.pt2.program import place_of

_NODES = (7, 11)
"""Two sizes, so that no width of the model can pass for the node count."""

_Results = dict[Part | None, torch.Tensor]


class _Failure(NamedTuple):
    progress: int
    """How late, among the model's layers, the one that failed is."""
    layer: str
    error: Exception


def readings(original: Original, usage: Usage) -> list[Interface]:
    """Each width of x that the model takes, of one and two, with each part of its result.

    What the user has named is the only one tried.
    """
    trial = _Trial(original)
    encodings = {"one column": STAND_INS[1], "two columns": STAND_INS[2]}
    if usage.inputs is not None:
        encodings = {"the given inputs": read_encoding(usage.inputs)}
    found: list[Interface] = []
    failures: dict[str, _Failure] = {}
    for tried, encoding in encodings.items():
        trial.failures = []
        found += trial.interfaces(encoding)
        if trial.failures:  # That which got furthest is the likeliest to have x's layout right.
            failures[tried] = max(trial.failures, key=lambda failure: failure.progress)
    runs = found or list(trial.misshapen)  # The translation says best what is wrong with a shape.
    if usage.inputs is None:
        # One column broadcasts to any width, so that a model may run on it and be meant for more.
        if width := trial.greater_width(only_pinned=bool(found)):
            raise unnamed_columns(width)
        runs = trial.without_repeats(runs)
        runs = [run._replace(named=all(len(each.encoding) == 1 for each in runs)) for run in runs]
    if runs:
        return _of_part(runs, usage.output)
    if not failures:
        raise NotRun(f"{original.name}.forward", "its result holds no tensor")
    furthest = max(failures.values(), key=lambda failure: failure.progress)
    # A wrong width fails too, so one error alone could hide the model's real fault.
    told = " and ".join(f"on {x} ({_told(each, furthest.layer)})" for x, each in failures.items())
    remedy = f"{NAME_THE_INPUTS}, or supply other arguments in a wrapper"
    raise NotRun(furthest.layer, f"it fails {told}; {remedy}") from furthest.error


def _told(failure: _Failure, named_layer: str) -> str:
    place = "" if failure.layer == named_layer else f" in {failure.layer}"
    return f"{type(failure.error).__name__}{place}: {failure.error!s:.200}"


def _of_part(interfaces: list[Interface], part: Part | None) -> list[Interface]:
    parts = dict.fromkeys(interface.part for interface in interfaces)
    if part is None or None in parts:  # One tensor needs no choice.
        return interfaces
    if part not in parts:
        there = ", ".join(map(repr, parts))
        raise NotRun("the output", f"it has no tensor {part!r:.60}; there are {there:.200}")
    return [interface for interface in interfaces if interface.part == part]


class _Trial:
    def __init__(self, original: Original) -> None:
        self.original, self.layers = original, list(original.model.modules())
        self.held = [*original.model.parameters(), *original.model.buffers()]
        floats = (tensor.dtype for tensor in self.held if tensor.is_floating_point())
        self.dtype = str(next(floats, torch.get_default_dtype())).removeprefix("torch.")
        self.failures: list[_Failure] = []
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
            small = self._results(fed, _NODES[0])
            large = self._results(fed, _NODES[1]) if small else {}
            shapes = {
                part: (small[part].shape, large[part].shape) for part in small if part in large
            }
            found = [fed._replace(part=part, per_node=a != b) for part, (a, b) in shapes.items()]
            if any(_has_rows(*pair) for pair in shapes.values()):
                return found
            self.misshapen = self.misshapen or found
        return []

    def greater_width(self, only_pinned: bool) -> int | None:
        """A width above two that it takes; if `only_pinned`, one that it is built for."""
        keys = ("in_channels", "in_features")
        stated = (getattr(layer, key, 0) for layer in self.layers for key in keys)
        sizes = (size for tensor in self.held for size in tensor.shape)
        for width in dict.fromkeys([*stated, *sizes, *range(3, 9)]):
            if not isinstance(width, int) or width < 3 or not self._takes(width):
                continue
            if not (only_pinned and self._takes(width + 1) and self._takes(2)):
                return width
        return None

    def without_repeats(self, runs: list[Interface]) -> list[Interface]:
        """What `to_torch` makes says itself that two columns are the one-hot code of its P."""
        narrow = [run for run in runs if len(run.encoding) == 1]
        if not narrow or not any(isinstance(layer, Network) for layer in self.layers):
            return runs
        on_p, on_code = (self._results(run, _NODES[1]) for run in (runs[0], runs[-1]))
        alike = on_p.keys() == on_code.keys() and all(on_p[k].equal(on_code[k]) for k in on_p)
        return narrow if alike else runs

    def _takes(self, width: int) -> bool:
        return bool(self.interfaces(list(P_ALONE) * width))

    def _results(self, interface: Interface, nodes: int) -> _Results:
        """There are none if the model fails."""
        with self.original.copy() as model:
            called = Called(model)
            try:
                return tensors_of(called(*example(interface, nodes)))
            except NotRun:
                raise
            except Exception as error:
                layers = list(model.modules())
                progress = max(map(layers.index, _active_layers(model, error)), default=0)
                self.failures.append(_Failure(progress, failing_layer(model, error), error))
                return {}


def _has_rows(small: torch.Size, large: torch.Size) -> bool:
    """Whether results of these shapes have a row for each node, or one for the graph."""
    return small == large or ((*small[:1], *large[:1]) == _NODES and small[1:] == large[1:])


def _active_layers(model: torch.nn.Module, error: Exception) -> list[torch.nn.Module]:
    known = set(map(id, model.modules()))
    owners = (frame.f_locals.get("self") for frame, _ in traceback.walk_tb(error.__traceback__))
    return [owner for owner in owners if id(owner) in known and owner is not None]


def failing_layer(model: torch.nn.Module, error: Exception) -> str:
    names = {id(module): name for name, module in model.named_modules()}
    layers = [(names[id(layer)], type(layer).__name__) for layer in _active_layers(model, error)]
    return place_of([("", type(unwrapped(model)).__name__), *layers])
