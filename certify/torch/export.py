"""torch.export on a live module, for graphs of every size, with the result as plain data."""

import io
import logging
import threading
import traceback
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr
from functools import partial
from typing import Any

from certify.pt2.archive import read_program
from certify.pt2.program import Node, Program, place_of
from certify.pt2.refusals import Unsupported
from certify.torch.calling import Called
from certify.torch.readings import failing_layer
from certify.torch.run import Arguments, torch

_EXPORTING = threading.Lock()
"""torch.export keeps global state."""

_FIXES_A_SIZE = (
    "torch.export cannot capture it for every node count and edge count: it branches on one, or "
    "an operation fixes one. Write x.size(0) for len(x), and A + torch.eye(x.size(0)) for "
    "A.fill_diagonal_(1)"
)
_PYG_SIZES = {
    "utils._to_dense_adj": (
        "to_dense_adj does so even with max_num_nodes, so write A = x.new_zeros(n, n) and "
        "A[edge_index[0], edge_index[1]] = 1, with n = x.size(0)"
    ),
    "nn.aggr.base": "pass dim_size, as in SumAggregation()(x, dim_size=1)",
    "nn.pool.glob": "pass the number of graphs, as in global_add_pool(x, batch, size=1)",
    "utils._scatter": "pass dim_size, as in scatter(messages, index, 0, dim_size=x.size(0))",
    "utils.num_nodes": "pass it, as in add_self_loops(edge_index, num_nodes=x.size(0))",
}
"""What to write instead, by the module of PyG in which an export stops."""


@contextmanager
def exporting() -> Iterator[None]:
    """One export at a time, and in silence: a failing one would print its whole graph."""
    with _EXPORTING, warnings.catch_warnings(action="ignore"), redirect_stderr(io.StringIO()):
        level = logging.root.manager.disable
        logging.disable(logging.ERROR)
        try:
            with torch.no_grad():
                yield
        finally:
            logging.disable(level)


def export(called: Called, example: Arguments) -> torch.export.ExportedProgram:
    # Named sizes make a branch on one an error; Dim.DYNAMIC would take the branch in silence.
    from torch._dynamo.exc import UserError, UserErrorType
    from torch.fx.experimental import symbolic_shapes

    sizes = ({0: torch.export.Dim("nodes")}, {1: torch.export.Dim("edges")})
    curious: list[str] = []
    try:
        with _watching_sizes(called, curious):
            return torch.export.export(called, example, dynamic_shapes=sizes)
    except Exception as error:
        layer = failing_layer(called.model, error)
        if isinstance(error, UserError) and error.error_type == UserErrorType.CONSTRAINT_VIOLATION:
            raise Unsupported(curious[0] if curious else layer, _FIXES_A_SIZE) from error
        if isinstance(error, symbolic_shapes.GuardOnDataDependentSymNode):
            raise Unsupported(layer, _reads_values(error)) from error
        raise Unsupported(layer, f"torch.export cannot capture it ({error!s:.200})") from error


def _reads_values(error: Exception) -> str:
    """Why an export stopped at a tensor's values, by the PyG function that asked for them."""
    for frame, _ in traceback.walk_tb(error.__traceback__):
        module = frame.f_globals.get("__name__", "").removeprefix("torch_geometric.")
        if advice := _PYG_SIZES.get(module):
            return f"PyG reads a size from the values in a tensor; {advice}"
    return "its code depends on the values in a tensor, which torch.export cannot follow"


@contextmanager
def _watching_sizes(called: Called, curious: list[str]) -> Iterator[None]:
    """List the layers in which torch comes to assume something of a size, innermost first."""
    guards: list[Any] = []
    before: dict[str, int] = {}
    outermost = "", type(called.model).__name__

    def start(_: torch.nn.Module, arguments: tuple[Any, ...]) -> None:
        nonlocal guards
        guards = arguments[0].fake_mode.shape_env.guards

    def enter(name: str, *_: Any) -> None:
        before[name] = len(guards)

    def leave(name: str, module: torch.nn.Module, *_: Any) -> None:
        if len(guards) > before[name]:
            curious.append(place_of([outermost, (name, type(module).__name__)]))

    hooks = [called.register_forward_pre_hook(start)]
    for name, module in called.model.named_modules():
        hooks.append(module.register_forward_pre_hook(partial(enter, name)))
        hooks.append(module.register_forward_hook(partial(leave, name)))
    try:
        yield
    finally:
        for hook in hooks:
            hook.remove()


def as_data(exported: torch.export.ExportedProgram) -> Program:
    """By way of a `.pt2` file, so that models and files have one reader."""
    file = io.BytesIO()
    torch.export.save(exported, file)
    program = read_program(file.getvalue(), "the export")
    return program._replace(nodes=tuple(map(_as_written, program.nodes)))


def _as_written(node: Node) -> Node:
    """With its layers named from the user's model, and not from the `Called` around it."""
    inner = [(path.partition(".")[2], kind) for path, kind in node.layers if path]
    return node._replace(layers=tuple(inner))
