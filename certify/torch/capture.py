"""From a live module to its circuit, by way of torch.export."""

import copy
from collections.abc import Sequence
from typing import NamedTuple

from certify.language.expression import Expression, Layer, width
from certify.pt2.circuit import Circuit, obstacle
from certify.pt2.fusion import fuse
from certify.pt2.interpreter import interpret
from certify.pt2.program import Program, place_of
from certify.pt2.refusals import TRAINING, NotFunctional, Unsupported
from certify.support.errors import InputError
from certify.torch.encodings import NotRun, read_encoding, two_readings
from certify.torch.export import as_data, export, exporting
from certify.torch.readings import Reading, readings
from certify.torch.run import torch
from certify.torch.weight_reads import reads_a_weight


class Captured(NamedTuple):
    program: Program
    circuit: Circuit
    module: torch.nn.Module


def capture(model: torch.nn.Module, inputs: Sequence[str] | None, evaluate: bool) -> list[Captured]:
    """A circuit for each function that the model may be. With `evaluate`, as after eval()."""
    if not isinstance(model, torch.nn.Module):
        raise InputError(f"expected a torch.nn.Module, not a {type(model).__name__}")
    encoding = None if inputs is None else read_encoding(inputs)
    for name, weight in model.named_parameters():
        if torch.nn.parameter.is_lazy(weight):
            raise NotRun(name, "it has no shape yet; run the model once")
    captured, refusals = [], []
    with exporting():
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
    exported = export(model, example)
    try:
        circuit = interpret(program := as_data(exported), reading.encoding)
    except NotFunctional:
        circuit = interpret(program := as_data(exported.run_decompositions({})), reading.encoding)
    if reads_a_weight(model, *example):
        reason = "it reads a weight as a Python number, so other values give other code"
        circuit.rewired = Unsupported(place_of([("", type(model).__name__)]), reason)
    return Captured(program, circuit, model)
