"""`certify.from_torch`: the expression that a PyTorch model computes."""

from collections.abc import Sequence

from certify.language.expression import Expression
from certify.torch.model import ModelLike, read_model


def from_torch(model: ModelLike, inputs: Sequence[str] | None = None) -> Expression:
    """Translate `model(x, edge_index)` exactly, and compare the result with a live model.

    `model` is a module or a `.pt2` file. `inputs` are the columns of x as functions of P, such as
    `["P", "1 - P"]`. Without them x is P or its one-hot code [1 − P, P], whichever the model
    takes. What has no translation raises an InputError with the attributes `layer` and `reason`.
    """
    return read_model(model, inputs).fused().expression
