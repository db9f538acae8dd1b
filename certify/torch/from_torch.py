"""`certify.from_torch`: the expression that a PyTorch model computes."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

from certify.language.expression import Expression
from certify.pt2.archive import load_program
from certify.pt2.fusion import fuse
from certify.support.files import StrPath
from certify.torch.encodings import circuit_of

if TYPE_CHECKING:
    import torch


def from_torch(
    model: "torch.nn.Module | StrPath", inputs: Sequence[str] | None = None
) -> Expression:
    """Translate `model(x, edge_index)` exactly, and compare the result with a live model.

    `model` is a module or a `.pt2` file. `inputs` are the columns of x as functions of P, such as
    `["P", "1 - P"]`. Without them x is P or its one-hot code [1 − P, P], whichever the model
    takes. What has no translation raises an InputError with the attributes `layer` and `reason`.
    """
    if isinstance(model, str | os.PathLike):
        return fuse(circuit_of(load_program(model), inputs)).expression
    from certify.torch.comparison import compare
    from certify.torch.capture import capture

    captured = capture(model, inputs)
    return compare(*captured, fuse(captured.circuit).expression)
