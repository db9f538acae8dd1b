"""From a live module to its circuit, by way of torch.export."""

import copy
import io
import logging
import threading
import traceback
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stderr
from functools import partial
from typing import Any, NamedTuple

from certify.language.expression import Expression, Layer, width
from certify.pt2.archive import read_program
from certify.pt2.circuit import Circuit, Unsupported, obstacle
from certify.pt2.fusion import fuse
from certify.pt2.interpreter import NotFunctional, interpret
from certify.pt2.program import Program, place_of
from certify.pt2.tensors import TRAINING
from certify.support.errors import InputError
from certify.torch.encodings import NotRun, read_encoding, two_readings
from certify.torch.readings import Example, Reading, failing_layer, readings
from certify.torch.run import torch
from certify.torch.weight_reads import peeks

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


class Captured(NamedTuple):
    model: torch.nn.Module
    """A copy, so that the user's own is left as it was."""
    program: Program
    circuit: Circuit


def capture(model: torch.nn.Module, inputs: Sequence[str] | None) -> Captured:
    """The model's circuit, if it is clear what its input is."""
    first, *others = capture_all(model, inputs)
    if others:
        raise two_readings()
    return first


def capture_all(
    model: torch.nn.Module, inputs: Sequence[str] | None, evaluate: bool = False
) -> list[Captured]:
    """A circuit for each function that the model may be. With `evaluate`, as after eval()."""
    if not isinstance(model, torch.nn.Module):
        raise InputError(f"expected a torch.nn.Module, not a {type(model).__name__}")
    encoding = None if inputs is None else read_encoding(inputs)
    for name, weight in model.named_parameters():
        if torch.nn.parameter.is_lazy(weight):
            raise NotRun(name, "it has no shape yet; run the model once")
    captured, refusals = [], []
    with _EXPORTING, _quietly(), torch.no_grad():
        try:
            model = copy.deepcopy(model).cpu()
        except (RuntimeError, TypeError) as error:
            raise InputError(f"the model cannot be copied to the CPU: {error!s:.200}") from error
        if evaluate:
            model.eval()
        _require_evaluation_mode(model)
        for reading in readings(model, encoding):
            try:
                captured.append(_translate(model, reading))
            except Unsupported as error:
                refusals.append(error)
    if refusals:
        alike = len({type(error) for error in refusals}) == 1
        raise refusals[0] if alike and not captured else two_readings()
    return captured[:1] if _one_function(captured) else captured


def _one_function(captured: list[Captured]) -> bool:
    """Whether all readings give the same expression, as they do for x[:, -1:]."""
    circuits = [each.circuit for each in captured]
    if len(circuits) == 1 or any(obstacle(circuit.gates) for circuit in circuits):
        return False
    first, second = (_nonzero_parts(fuse(circuit).expression) for circuit in circuits)
    return first == second


def _nonzero_parts(expression: Expression) -> list[object]:
    """The layers without their zero columns, which 1 − P leaves behind where it is not used."""
    names: dict[int, object] = {}
    layers: list[object] = []
    for number, step in enumerate(expression.steps):
        if not isinstance(step, Layer):
            names[number] = step
            continue
        units = [
            (names[i], unit) for i in step.inputs for unit in range(width(expression.steps[i]))
        ]
        columns = {
            (part, unit): column
            for part, matrix in enumerate((step.own, step.neigh, step.total))
            if matrix
            for unit, column in zip(units, zip(*matrix.rows(), strict=True), strict=True)
            if any(column)
        }
        names[number] = len(layers)
        layers.append((columns, step.bias, step.activation and step.activation.key))
    return layers


def _require_evaluation_mode(model: torch.nn.Module) -> None:
    for name, module in model.named_modules():
        if module.training:
            layers = [("", type(model).__name__), (name, type(module).__name__)]
            raise Unsupported(place_of(layers), f"{TRAINING}; call model.eval()")


def _translate(model: torch.nn.Module, reading: Reading) -> Captured:
    example = reading.x, reading.edge_index
    exported = _export(model, example)
    try:
        circuit = interpret(program := _as_data(exported), reading.encoding)
    except NotFunctional:
        circuit = interpret(program := _as_data(exported.run_decompositions({})), reading.encoding)
    if peeks(model, *example):
        reason = "it reads a weight as a Python number, so other values give other code"
        circuit.rewired = Unsupported(place_of([("", type(model).__name__)]), reason)
    return Captured(model, program, circuit)


@contextmanager
def _quietly() -> Iterator[None]:
    """A failing export prints the whole graph; the refusal says what matters."""
    level = logging.root.manager.disable
    logging.disable(logging.ERROR)
    try:
        with warnings.catch_warnings(action="ignore"), redirect_stderr(io.StringIO()):
            yield
    finally:
        logging.disable(level)


def _export(model: torch.nn.Module, example: Example) -> torch.export.ExportedProgram:
    # Named sizes make a branch on one an error; Dim.DYNAMIC would take the branch in silence.
    sizes = ({0: torch.export.Dim("nodes")}, {1: torch.export.Dim("edges")})
    try:
        with _watching_sizes(model) as curious:
            return torch.export.export(model, example, dynamic_shapes=sizes)
    except Exception as error:
        text = str(error)
        if "Constraints violated" in text or ("marked" in text and "dynamic" in text):
            layer = curious[0] if curious else failing_layer(model, error)
            raise Unsupported(layer, _FIXES_A_SIZE) from error
        reason = f"torch.export cannot capture it ({text.partition(chr(10))[0]:.200})"
        if "data-dependent" in text:
            reason = _reads_values(error)
        raise Unsupported(failing_layer(model, error), reason) from error


def _reads_values(error: Exception) -> str:
    """Why an export stopped at a tensor's values, by the PyG function that asked for them."""
    for frame, _ in traceback.walk_tb(error.__traceback__):
        module = frame.f_globals.get("__name__", "").removeprefix("torch_geometric.")
        if advice := _PYG_SIZES.get(module):
            return f"PyG reads a size from the values in a tensor; {advice}"
    return "its code depends on the values in a tensor, which torch.export cannot follow"


@contextmanager
def _watching_sizes(model: torch.nn.Module) -> Iterator[list[str]]:
    """The layers in which torch came to assume something of a size, innermost first."""
    curious: list[str] = []
    guards: list[Any] = []
    before: dict[str, int] = {}

    def enter(name: str, _: torch.nn.Module, arguments: tuple[Any, ...]) -> None:
        nonlocal guards
        if not name:
            guards = arguments[0].fake_mode.shape_env.guards
        before[name] = len(guards)

    def leave(name: str, module: torch.nn.Module, *_: Any) -> None:
        if len(guards) > before[name]:
            curious.append(place_of([("", type(model).__name__), (name, type(module).__name__)]))

    hooks = []
    for name, module in model.named_modules():
        hooks.append(module.register_forward_pre_hook(partial(enter, name)))
        hooks.append(module.register_forward_hook(partial(leave, name)))
    try:
        yield curious
    finally:
        for hook in hooks:
            hook.remove()


def _as_data(exported: torch.export.ExportedProgram) -> Program:
    """By way of a `.pt2` file, so that models and files have one reader."""
    file = io.BytesIO()
    torch.export.save(exported, file)
    return read_program(file.getvalue(), "the export")
