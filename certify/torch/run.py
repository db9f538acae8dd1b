"""Running a model in torch, in floating point, and reading its outputs as decisions."""

import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from flint import fmpq

from certify.graphs.simple import Graph
from certify.pt2.circuit import Circuit
from certify.pt2.program import Array, Program, ScalarType
from certify.support.errors import InputError

try:
    import torch as torch  # The other modules take it from here, with this message.
except ModuleNotFoundError:
    raise InputError(
        "this needs PyTorch: run pip install '.[torch]' in certify's source folder"
    ) from None

Forward = Callable[[torch.Tensor, torch.Tensor], Any]

_SIZE_ARITHMETIC = {
    f"_operator.{f.__name__}": f for f in (operator.add, operator.sub, operator.mul)
}


def to_float(value: fmpq) -> float:
    """The nearest double, or an infinity."""
    try:
        return int(value.p) / int(value.q)
    except OverflowError:
        return np.inf if value > 0 else -np.inf


def features(graph: Graph, table: Array, flat: bool, dtype: torch.dtype) -> torch.Tensor:
    """x, from a table with the features of a node without P and of one with it."""
    x = torch.from_numpy(table[graph.feature]).to(dtype)
    return x[:, 0] if flat else x


def table_of(encoding: Sequence[tuple[fmpq, fmpq]]) -> Array:
    return np.array([list(map(float, values)) for values in encoding]).T


def outputs(
    forward: Forward, program: Program, circuit: Circuit, graph: Graph, double: bool = False
) -> Array:
    """For each node the model's output, or the second less the first of two."""
    meta = program.tensors[program.x]
    dtype = torch.float64 if double and meta.dtype.kind == "f" else getattr(torch, meta.dtype.name)
    x = features(graph, table_of(circuit.encoding), len(meta.shape) == 1, dtype)
    with torch.no_grad():
        result = forward(x, torch.from_numpy(graph.edge_index()))
    nodes, returned = len(graph.feature), program.tensors[program.output]
    (tensor,) = result if isinstance(result, tuple | list) else (result,)
    rows = tensor.double().numpy().reshape(nodes if returned.growing else 1, -1)
    return np.broadcast_to(rows[:, 1] - rows[:, 0] if rows.shape[1] == 2 else rows[:, 0], nodes)


def interpreted(program: Program) -> Forward:
    """The exported model, run from its data. Call it only on a program that has a translation.

    torch.export.load would unpickle. This runs nothing but the operators that were translated.
    """
    last_use = {name: k for k, node in enumerate(program.nodes) for name in node.reads}
    last_use[program.output] = len(program.nodes)

    def forward(x: torch.Tensor, edge_index: torch.Tensor) -> Any:
        values: dict[str, Any] = {k: torch.tensor(w.copy()) for k, w in program.weights.items()}
        values |= {program.x: x, program.edge_index: edge_index}
        for number, node in enumerate(program.nodes):
            arguments = {
                key: getattr(torch, value) if isinstance(value, ScalarType) else value
                for key, value in node.bound(values.get).items()
            }
            if node.target in _SIZE_ARITHMETIC:
                result = _SIZE_ARITHMETIC[node.target](*arguments.values())
            elif node.operator == "sym_size" or program.tensors.keys() & set(node.outputs):
                overloads = getattr(torch.ops.aten, node.operator)
                result = getattr(overloads, node.target.rpartition(".")[2])(**arguments)
            else:
                continue
            results = result if isinstance(result, tuple | list) else [result]
            values.update(zip(node.outputs, results, strict=False))
            for name in node.reads:
                if last_use[name] == number:
                    values.pop(name, None)
        return values[program.output]

    return forward
