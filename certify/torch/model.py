"""A live module or a `.pt2` file, once it has been read. A file needs torch only to be run."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from certify.pt2.archive import read_program
from certify.pt2.circuit import Circuit
from certify.pt2.fusion import Fused, fuse
from certify.pt2.program import Program
from certify.support.files import StrPath
from certify.support.workers import File
from certify.torch.encodings import circuit_of, two_readings

if TYPE_CHECKING:
    import torch

    from certify.torch.run import Forward

ModelLike: TypeAlias = "torch.nn.Module | StrPath | File"


class TorchModel(NamedTuple):
    program: Program
    circuit: Circuit
    module: "torch.nn.Module | None" = None
    """A copy of the live module, so that the user's own is left as it was."""

    def fused(self) -> Fused:
        """The expression with these weights. A live module is compared with it first."""
        fused = fuse(self.circuit)
        if self.module is None:
            return fused
        from certify.torch.comparison import compare

        compared = compare(self.module, self.program, self.circuit, fused.expression)
        return fused._replace(expression=compared)

    def forward(self) -> "Forward":
        from certify.torch.run import interpreted

        return interpreted(self.program) if self.module is None else self.module


def is_export(path: StrPath) -> bool:
    return os.fspath(path).lower().endswith(".pt2")


def read_models(
    model: ModelLike, inputs: Sequence[str] | None, evaluate: bool = False
) -> list[TorchModel]:
    """One for each function that it may be. With `evaluate`, a module is as after eval()."""
    if isinstance(model, str | os.PathLike):
        model = File(os.fspath(model))
    if isinstance(model, File):
        program = read_program(model.read(), model.path)
        return [TorchModel(program, circuit_of(program, inputs))]
    from certify.torch.capture import capture

    return [TorchModel(*parts) for parts in capture(model, inputs, evaluate)]


def read_model(
    model: ModelLike, inputs: Sequence[str] | None, evaluate: bool = False
) -> TorchModel:
    """The same, if it is clear what its input is."""
    first, *others = read_models(model, inputs, evaluate)
    if others:
        raise two_readings()
    return first
