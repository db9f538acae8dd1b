"""`certify.from_torch`: the expression that a PyTorch model computes."""

from collections.abc import Sequence

from certify.language.expression import Expression
from certify.torch.interface import Part, Usage
from certify.torch.read import ModelLike, read_model


def from_torch(
    model: ModelLike, inputs: Sequence[str] | None = None, output: Part | None = None
) -> Expression:
    """Translate a model exactly, and compare the result with a live model.

    `model` is a module or a `.pt2` file. `inputs` are the columns of x as functions of P, such as
    `["P", "1 - P"]`. Without them x is P or its one-hot code [1 − P, P], whichever the model
    takes. `output` is the position or the key of the part that decides, in a result of several.
    What has no translation raises an InputError with the attributes `layer` and `reason`.
    """
    return read_model(model, Usage(inputs, output)).fused().expression
