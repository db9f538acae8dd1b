"""Reading a live module or a `.pt2` file, without guessing which function is meant."""

import os
from typing import TYPE_CHECKING, TypeAlias

from certify.language.expression import Expression, Layer, width
from certify.pt2.archive import read_program
from certify.pt2.circuit import Circuit, obstacle
from certify.pt2.fusion import fuse
from certify.support.files import StrPath
from certify.support.workers import File
from certify.torch.interface import NAME_THE_INPUTS, NotRun, Usage, ambiguous, interface_of
from certify.torch.model import TorchModel, translated

if TYPE_CHECKING:
    import torch

ModelLike: TypeAlias = "torch.nn.Module | StrPath | File"


def is_export(path: StrPath) -> bool:
    return os.fspath(path).lower().endswith(".pt2")


def read_models(model: ModelLike, usage: Usage, evaluate: bool = False) -> list[TorchModel]:
    """One for each function that it may be. With `evaluate`, a module is as after eval()."""
    if usage.features > 1 and usage.inputs is None:
        raise NotRun("the input", f"the target has {usage.features} features; {NAME_THE_INPUTS}")
    if isinstance(model, str | os.PathLike):
        model = File(os.fspath(model))
    if isinstance(model, File):
        if isinstance(usage.output, str):
            raise NotRun("the output", "the parts of a .pt2 file's result go by their position")
        program = read_program(model.read(), model.path, usage.output)
        return [translated(program, interface_of(program, usage))]
    from certify.torch.capture import capture

    models = capture(model, usage, evaluate)
    return models[:1] if len(models) > 1 and _one_function(models) else models


def read_model(model: ModelLike, usage: Usage, evaluate: bool = False) -> TorchModel:
    """The same, if it is clear which is meant."""
    first, *others = models = read_models(model, usage, evaluate)
    if others:
        raise ambiguous([each.interface for each in models])
    return first


def _one_function(models: list[TorchModel]) -> bool:
    """Whether all give the same expression, as P and its one-hot code do for x[:, -1:]."""
    circuits = [each.translation for each in models if isinstance(each.translation, Circuit)]
    if len(circuits) < len(models) or any(obstacle(circuit.gates) for circuit in circuits):
        return False
    first, *others = (_nonzero_parts(fuse(circuit).expression) for circuit in circuits)
    return all(other == first for other in others)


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
