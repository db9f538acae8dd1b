"""Calling a module as it is written, and finding the ways in which it runs.

A module declares neither the width of x nor the form of the graph, so each is tried.
"""

import inspect
import traceback
from collections import OrderedDict
from collections.abc import Callable, Mapping
from contextlib import nullcontext
from itertools import product
from typing import Any, NamedTuple

from certify.bridge.interface import Edges, Interface, Part, Usage, read_encoding, stand_in
from certify.bridge.isolation import Original, unwrapped
from certify.bridge.network import Network
from certify.bridge.run import example, torch
from certify.circuit.refusals import NAME_THE_INPUTS, NAME_THE_MATRIX, NotRun
from certify.pt2.interpreter import Encoding
from certify.pt2.program import place_of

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

    def __init__(self, model: torch.nn.Module, interface: Interface) -> None:
        super().__init__()
        self.model, self.interface = model, interface
        self.positional, self.named, _ = arguments_of(model)

    def forward(self, x: Tensor, edge_index: Tensor) -> Any:
        fed, exporting = self.interface, torch.compiler.is_exporting()
        graph, entries = edge_index, edge_index
        if fed.edges != "list":
            graph, entries = _matrix(x, edge_index, str(fed.adjacency))
        if fed.edges == "sparse" and not exporting:
            graph = graph.to_sparse()
        with _ForExport(graph, entries) if exporting else nullcontext():
            result = self.model(
                *(supply(x, graph) for supply in self.positional),
                **{name: supply(x, graph) for name, supply in self.named.items()},
            )
        result = result if fed.part is None else result[fed.part]
        is_batch = fed.edges != "list" and isinstance(result, Tensor) and result.dim() == 3
        return result.squeeze(0) if is_batch else result  # PyG's dense layers add that axis.


def _matrix(x: Tensor, edge_index: Tensor, adjacency: str) -> tuple[Tensor, Tensor]:
    """One of ADJACENCIES as a dense matrix, and the places of its entries."""
    nodes, dtype = x.size(0), x.dtype if x.is_floating_point() else None
    if adjacency != "plain":
        edge_index = torch.cat([edge_index, torch.arange(nodes).expand(2, -1)], 1)
    matrix = torch.zeros(nodes, nodes, dtype=dtype)
    matrix[edge_index[0], edge_index[1]] = 1
    if adjacency == "gcn":
        roots = matrix.sum(1).sqrt()
        matrix = matrix / roots[:, None] / roots
    elif adjacency == "mean":
        matrix = matrix / matrix.sum(1, keepdim=True)
    return matrix, edge_index


def arguments_of(model: torch.nn.Module) -> tuple[list[Supplier], dict[str, Supplier], str]:
    """Those by position, those by name, and what it calls the graph.

    Optional arguments are left out, unless they are x or edge_index.
    """
    model = unwrapped(model)
    signature = inspect.signature(model.forward)
    parameters = signature.parameters.values()
    single = [p for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    needed = [p.name for p in single if p.default is p.empty or p.name in ("x", "edge_index")]
    if len(needed) == 1 and needed != ["x"]:
        return [_data], {}, "edge_index"
    if len(needed) < 2:
        takes_two = len(single) > 1 or any(p.kind is p.VAR_POSITIONAL for p in parameters)
        graph = single[1].name if len(single) > 1 else "edge_index"
        return [_x, _edge_index] if takes_two else [_data], {}, graph
    matrix = next((name for name in needed if name.lower().startswith("adj")), "edge_index")
    known = _BY_NAME if "edge_index" in needed else _BY_NAME | {matrix: _edge_index}
    supplied = {name: known[name] for name in needed if name in known}
    unnamed = [supply for supply in (_x, _edge_index) if supply not in supplied.values()]
    for name in (name for name in needed if name not in known):
        if not unnamed:
            raise NotRun(
                f"{type(model).__name__}.forward",
                f"nothing says what its argument `{name}` is; give that a default, "
                "or wrap the model in one that takes (x, edge_index)",
            )
        supplied[name] = unnamed.pop(0)
    bound = inspect.BoundArguments(signature, OrderedDict(supplied))
    graph = next((name for name in supplied if supplied[name] is _edge_index), "edge_index")
    return list(bound.args), bound.kwargs, graph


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


class _ForExport(torch.overrides.TorchFunctionMode):
    """It answers for what torch.export cannot follow: a sparse matrix, and the number of graphs.

    The dense `graph` stands in for a sparse matrix with these `entries`.
    PyG counts the graphs as `int(batch.max()) + 1`, and an export cannot read a tensor's values.
    So the maximum of integers that were made as zeros, and never written to, is a plain 0.
    """

    def __init__(self, graph: Tensor, entries: Tensor) -> None:
        super().__init__()
        self.graph, self.entries = graph, entries
        self.zeros: dict[int, torch.Tensor] = {}
        """By id. Holding them keeps their ids apart."""

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        name = getattr(func, "__name__", "").removeprefix("_")
        if name in ("sparse_mm", "spmm") and len(args) == 2 and not kwargs:
            return torch.mm(*args)
        if args and args[0] is self.graph and self.graph is not self.entries:
            if name in ("coalesce", "to_dense", "to_sparse"):
                return self.graph
            if name in ("indices", "values"):
                return self.entries if name == "indices" else self.graph[tuple(self.entries)]
        of_zeros = bool(args) and id(args[0]) in self.zeros and args[0]._version == 0
        of_all = len(args) == 1 and not kwargs
        if func in _MAXIMA and of_zeros and of_all and not args[0].is_floating_point():
            return torch.tensor(0, dtype=args[0].dtype)
        result = func(*args, **(kwargs or {}))
        if func in _ZEROS or (func in _CASTS and of_zeros):
            self.zeros[id(result)] = result
        return result


_NODES = (7, 11)
"""Two sizes, so that no width of the model can pass for the node count."""

_Results = dict[Part | None, torch.Tensor]


class _Failure(NamedTuple):
    progress: int
    """How late, among the model's layers, the one that failed is."""
    layer: str
    error: Exception


def readings(original: Original, usage: Usage) -> list[Interface]:
    """Each width of x that the model takes, with each part of its result and each matrix.

    What the user has named is the only one tried.
    """
    trial = _Trial(original, usage.adjacency)
    encodings = {"one column": stand_in(1), "two columns": stand_in(2)}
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
            runs = found + trial.interfaces(stand_in(width))
        runs = trial.without_repeats(runs)
        named = usage.features == 1 and all(len(run.encoding) == 1 for run in runs)
        runs = [run._replace(named=named) for run in runs]
    if usage.adjacency is None:
        runs += [run._replace(adjacency="gcn") for run in runs if run.edges != "list"]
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


def _graphs(original: Original, adjacency: str | None) -> list[tuple[Edges, str | None]]:
    """The forms in which the model may take the graph. Only a matrix can be normalised."""
    name, matrix = arguments_of(original.model)[2], adjacency or "plain"
    if name == "edge_index":
        return [("list", None)]
    if matrix != "plain":
        return [("dense", matrix), ("sparse", matrix)]
    is_matrix = name.lower().startswith("adj")
    for layer in original.model.modules() if is_matrix and adjacency is None else ():
        # Such a layer of PyG runs on a list of edges too, but is meant for a normalised matrix.
        if hasattr(layer, "cached") and getattr(layer, "normalize", None) is False:
            raise NotRun(f"{original.name}.forward", NAME_THE_MATRIX)
    return [("list", matrix if is_matrix else None), ("dense", matrix), ("sparse", matrix)]


class _Trial:
    def __init__(self, original: Original, adjacency: str | None) -> None:
        self.original, self.layers = original, list(original.model.modules())
        self.held = [*original.model.parameters(), *original.model.buffers()]
        floats = (tensor.dtype for tensor in self.held if tensor.is_floating_point())
        self.dtype = str(next(floats, torch.get_default_dtype())).removeprefix("torch.")
        self.graphs = _graphs(original, adjacency)
        self.failures: list[_Failure] = []
        self.misshapen: list[Interface] = []
        """The first input on which it ran without giving a row for each node."""

    def interfaces(self, encoding: Encoding) -> list[Interface]:
        """One for each part of the result, with the first layout of x that the model takes."""
        shapes = (False, True) if len(encoding) == 1 else (False,)
        layouts = [(flat, self.dtype) for flat in shapes]
        if all(value.q == 1 for column in encoding for value in column):
            layouts += [(flat, "int64") for flat in reversed(shapes)]
        for (flat, dtype), graph in product(layouts, self.graphs):
            fed = Interface(encoding, flat, dtype, None, True, True, *graph)
            small = self._results(fed, _NODES[0])
            large = self._results(fed, _NODES[1]) if small else {}
            sizes = {
                part: (small[part].shape, large[part].shape) for part in small if part in large
            }
            found = [fed._replace(part=part, per_node=a != b) for part, (a, b) in sizes.items()]
            if any(_has_rows(*pair) for pair in sizes.values()):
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
        return bool(self.interfaces(stand_in(width)))

    def _results(self, interface: Interface, nodes: int) -> _Results:
        """There are none if the model fails."""
        with self.original.copy() as model:
            called = Called(model, interface._replace(part=None))
            try:
                return tensors_of(called(*example(interface, nodes)))
            except NotRun:
                raise
            except Exception as error:
                if interface.dtype != self.dtype and len(interface.encoding) > 1:
                    return {}  # Few models take integers, so the failure on floats says more.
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
