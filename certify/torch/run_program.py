"""An exported model, run from its data. torch.export.load would unpickle a stranger's file."""

import operator
from collections.abc import Callable
from typing import Any

from certify.pt2 import operators
from certify.pt2.program import Node, Program, ScalarType
from certify.pt2.refusals import Unsupported
from certify.pt2.symbolic import run as symbolic
from certify.torch.run import Forward, torch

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
    "einsum",
    "scaled_dot_product_attention",
    "_native_multi_head_attention",
    "_transformer_encoder_layer_fwd",
    "lstm_cell",
    "bincount",
}
"""Beside these, the operators that torch tags as core or as pointwise are run."""


def forward_of(program: Program) -> Forward:
    """It calls only operators that compute on tensors: none of them opens a file or runs code."""
    last_use = {name: k for k, node in enumerate(program.nodes) for name in node.reads}
    last_use[program.output] = len(program.nodes)
    functions = [_function(program, node) for node in program.nodes]

    def forward(x: torch.Tensor, edge_index: torch.Tensor) -> Any:
        values: dict[str, Any] = {k: torch.tensor(w.copy()) for k, w in program.weights.items()}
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
        raise Unsupported(node.place, reason, name)
    return function  # type: ignore[no-any-return]
