"""`certify.from_torch`: the expression that a PyTorch model computes."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from certify.gnn.fusion import fuse
from certify.language.expression import Expression

if TYPE_CHECKING:
    import torch


def from_torch(model: "torch.nn.Module", inputs: Sequence[str] | None = None) -> Expression:
    """Translate `model(x, edge_index)` exactly, and compare the result with the model.

    `inputs` are the columns of x as functions of P, such as `["P", "1 - P"]`. By default x is
    P, or else its one-hot code [1 − P, P]. What has no translation raises an InputError
    with the attributes `layer` and `reason`.
    """
    from certify.gnn.comparison import compare
    from certify.gnn.tracing import capture

    captured = capture(model, inputs)
    expression = fuse(captured.circuit).expression
    compare(*captured, expression)
    return expression
