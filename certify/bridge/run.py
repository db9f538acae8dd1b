"""Running a model in torch, in floating point."""

import operator
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

import numpy as np

from certify.bridge.interface import Interface
from certify.circuit.gates import Array
from certify.circuit.refusals import Unsupported
from certify.graphs.simple import Graph
from certify.pt2 import operators, symbolic
from certify.pt2.program import Node, Program, ScalarType
from certify.support.errors import InputError

try:
    import torch as torch  # The other modules take it from here, with this message.
    from torch.utils._python_dispatch import TorchDispatchMode
except ModuleNotFoundError:
    raise InputError(
        "this needs PyTorch: run pip install '.[torch]' in certify's source folder"
    ) from None

Arguments = tuple[torch.Tensor, torch.Tensor]
Forward = Callable[[torch.Tensor, torch.Tensor], torch.Tensor]

RUNNING = threading.RLock()
"""Exports, copies and runs in float64 each change something global for a while."""


def to_float(value: Any) -> float:
    """The double nearest to an exact number, or an infinity."""
    try:
        return float(value)
    except OverflowError:
        return np.inf if value > 0 else -np.inf


def arguments(interface: Interface, graph: Graph, double: bool = False) -> Arguments:
    """x and edge_index. A feature that the graph lacks is 0. `double` widens floats."""
    off, *alone = np.array([list(map(float, column)) for column in interface.encoding]).T
    columns = np.tile(off, (len(graph.names), 1))
    for index, on in enumerate(alone, 1):
        if index in graph.features:
            columns += np.outer(graph.features[index], on - off)
    dtype = getattr(torch, interface.dtype)
    x = torch.from_numpy(columns)
    x = x if double and dtype.is_floating_point else x.to(dtype)
    return x[:, 0] if interface.flat else x, torch.from_numpy(graph.edge_index())


def rows(forward: Forward, interface: Interface, graph: Graph, double: bool = False) -> Array:
    """For each node, all of the model's outputs. A result for the graph is each node's."""
    given = arguments(interface, graph, double)
    with undisturbed(), _in_double() if double else nullcontext():
        result = forward(*given).double().numpy()
    nodes = len(graph.names)
    found = result.reshape(nodes if interface.per_node else 1, -1)
    return np.broadcast_to(found, (nodes, found.shape[1]))


@contextmanager
def undisturbed() -> Iterator[None]:
    """One run at a time, without gradients, and leaving the user's random numbers as they were."""
    with RUNNING, torch.no_grad(), torch.random.fork_rng(devices=[]):
        yield


@contextmanager
def _in_double() -> Iterator[None]:
    default = torch.get_default_dtype()
    torch.set_default_dtype(torch.float64)
    try:
        with _Widening():  # type: ignore[no-untyped-call]
            yield
    finally:
        torch.set_default_dtype(default)


class _Widening(TorchDispatchMode):  # type: ignore[no-untyped-call]
    """Code that asks for float32, as `.float()` does, gets float64."""

    def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        named = dict(kwargs or {})
        if named.get("dtype") is torch.float32:
            named["dtype"] = torch.float64
        result = func(*args, **named)
        is_literal = func is torch.ops.aten.lift_fresh.default
        return result.double() if is_literal and result.dtype is torch.float32 else result


class Watch(TorchDispatchMode):
    """It lists the operators that run, each with its arguments and its result."""

    def __init__(self) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.calls: list[tuple[Any, list[Any], Any]] = []
        """Holding the tensors keeps their ids and their addresses apart."""

    def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        result = func(*args, **(kwargs or {}))
        self.calls.append((func, [*args, kwargs], result))
        return result


def random_graph(nodes: int, density: float, seed: int) -> Graph:
    rng = np.random.default_rng([seed, nodes])
    edges = np.array(np.nonzero(np.triu(rng.random((nodes, nodes)) < density, 1)))
    return Graph(range(nodes), {1: rng.permutation(np.arange(1, nodes + 1) % 2)}, edges)


def example(interface: Interface, nodes: int = 7) -> Arguments:
    return arguments(interface, random_graph(nodes, 0.5, 0))


_ON_NUMBERS: dict[str, Callable[..., Any]] = {
    **{
        f"_operator.{name}": getattr(operator, name)
        for name in ("add", "sub", "mul", "floordiv", "truediv", "mod", "neg")
    },
    "torch.sym_float": float,
    "torch.sym_max": max,
    "torch.sym_min": min,
}
_READ_A_NUMBER = ("item", "_local_scalar_dense", "sym_size", "sym_numel")
_KNOWN = {
    *operators.OPERATORS,
    *symbolic.OPERATORS,
    *_READ_A_NUMBER,
    "scaled_dot_product_attention",
    "_native_multi_head_attention",
    "_transformer_encoder_layer_fwd",
    "lstm_cell",
    "bincount",
}
"""Beside these, the operators that torch tags as core or as pointwise are run."""


def forward_of(program: Program, double: bool = False) -> Forward:
    """An export, run from its data, since torch.export.load would unpickle a stranger's file.

    It calls only operators that compute on tensors: none of them opens a file or runs code.
    """
    weights = {
        name: array.astype(float) if double and array.dtype.kind == "f" else array
        for name, array in program.weights.items()
    }
    last_use = {name: k for k, node in enumerate(program.nodes) for name in node.reads}
    last_use[program.output] = len(program.nodes)
    functions = [_function(program, node) for node in program.nodes]

    def forward(x: torch.Tensor, edge_index: torch.Tensor) -> Any:
        values: dict[str, Any] = {k: torch.tensor(w.copy()) for k, w in weights.items()}
        values |= {program.x: x, program.edge_index: edge_index}
        for number, (node, function) in enumerate(zip(program.nodes, functions, strict=True)):
            if function is None:
                continue
            named = {
                key: getattr(torch, value) if isinstance(value, ScalarType) else value
                for key, value in node.bound(values.get).items()
            }
            result = function(*named.values()) if node.target in _ON_NUMBERS else function(**named)
            results = result if isinstance(result, tuple | list) else [result]
            values.update(zip(node.outputs, results, strict=False))
            for name in node.reads:
                if last_use[name] == number:
                    values.pop(name, None)
        return values[program.output]

    return forward


def _function(program: Program, node: Node) -> Callable[..., Any] | None:
    """None for an assertion, and for a comparison of sizes that only an assertion reads."""
    if node.target in _ON_NUMBERS:
        return _ON_NUMBERS[node.target]
    name = node.operator
    used = any(output in program.tensors or output in program.numbers for output in node.outputs)
    if not used and name not in _READ_A_NUMBER:
        return None
    overloads = getattr(torch.ops.aten, name, None)
    function: Any = getattr(overloads, node.target.rpartition(".")[2], None)
    tagged = {torch.Tag.core, torch.Tag.pointwise} & set(getattr(function, "tags", ()))
    listed = name in _KNOWN or name.removesuffix("_") in _KNOWN
    if function is None or not (tagged or listed):
        reason = f"the operator {name:.100} is not run from a file; pass the live module"
        raise Unsupported(node.place, reason)
    return function  # type: ignore[no-any-return]
