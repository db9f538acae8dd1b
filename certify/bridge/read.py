"""`certify.from_torch` and `certify.to_torch`, and reading a model without guessing at its use."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, TypeAlias

from certify.bridge.interface import Part, Threshold, Usage, interface_of
from certify.bridge.model import TorchModel, translated
from certify.circuit.fusion import Fused, fuse
from certify.circuit.refusals import (
    ADJACENCIES,
    NAME_THE_INPUTS,
    NAME_THE_MATRIX,
    NAME_THE_OUTPUT,
    NotRun,
)
from certify.inputs import Source, as_expression
from certify.language.expression import Expression
from certify.pt2.archive import read_program
from certify.support.errors import InputError
from certify.support.files import StrPath
from certify.support.workers import File

if TYPE_CHECKING:
    import torch

ModelLike: TypeAlias = "torch.nn.Module | StrPath | File"


def from_torch(
    model: ModelLike,
    inputs: Sequence[str] | None = None,
    output: Part | None = None,
    threshold: Threshold | None = None,
    adjacency: str | None = None,
) -> Expression:
    """Translate a model exactly, and compare the result with a live model.

    `model` is a module or a `.pt2` file. `inputs` are the columns of x as functions of P, such as
    `["P", "1 - P"]`; they are needed unless x has one column, P. `output` is the position or the
    key of the part that decides, in a result of several. `threshold` is the output above which the
    model accepts; the expression is then the output less that. `adjacency` says what the matrix
    of `forward(x, adj)` is: "plain", "loops", "gcn" or "mean".
    What has no translation raises an InputError with the attributes `layer` and `reason`.
    """
    return fused(read_model(model, Usage(inputs, output, threshold, adjacency))).expression


def to_torch(source: Source, dtype: "torch.dtype | None" = None) -> "torch.nn.Module":
    """A module whose `forward(x, edge_index)` gives the expression's values, as [nodes, 1].

    x is P, with the shape [nodes] or [nodes, 1], or its one-hot code; for several features it has
    a column for each. The coefficients become parameters, rounded to `dtype`.
    """
    from certify.bridge.network import Network

    return Network(as_expression(source), dtype).eval()


def is_export(path: StrPath) -> bool:
    return os.fspath(path).lower().endswith(".pt2")


def read_models(model: ModelLike, usage: Usage, evaluate: bool = False) -> list[TorchModel]:
    """One for each way in which it runs. With `evaluate`, a module is as after eval()."""
    if usage.adjacency not in (None, *ADJACENCIES):
        raise InputError(f"adjacency is one of {', '.join(ADJACENCIES)}")
    if isinstance(model, str | os.PathLike):
        model = File(os.fspath(model))
    if isinstance(model, File):
        if isinstance(usage.output, str):
            raise NotRun("the output", "the parts of a .pt2 file's result go by their position")
        program = read_program(model.read(), model.path, usage.output)
        return [translated(program, interface_of(program, usage), usage.exact_threshold)]
    from certify.bridge.capture import capture

    return capture(model, usage, evaluate)


def read_model(model: ModelLike, usage: Usage, evaluate: bool = False) -> TorchModel:
    """The same, for a claim about its weights."""
    return the_one_meant(read_models(model, usage, evaluate))


def the_one_meant(readings: Sequence[TorchModel]) -> TorchModel:
    """Nothing is said of a model's weights until it is clear how it is fed and read."""
    questions = []
    if not all(each.interface.named for each in readings):
        width = max(len(each.interface.encoding) for each in readings)
        what = f"x has {width} features" if width > 1 else "the target has several features"
        questions.append(f"{what}, and nothing says what they are; {NAME_THE_INPUTS}")
    if len({each.interface.adjacency for each in readings}) > 1:
        questions.insert(0, NAME_THE_MATRIX)
    if len({each.interface.part for each in readings}) > 1:
        questions.append(f"its result has several parts; {NAME_THE_OUTPUT}")
    if questions:
        raise NotRun(
            "the model" if readings[0].interface.named else "the input", ". Also, ".join(questions)
        )
    (meant,) = readings
    return meant


def fused(model: TorchModel) -> Fused:
    """The expression with its weights. A live module is compared with it first."""
    result = fuse(model.circuit)
    if model.original is None:
        return result
    from certify.bridge.comparison import compare

    return result._replace(expression=compare(model, result.expression))
