"""All that can be screened, as an expression or a torch model."""

import os
from collections.abc import Sequence
from typing import Any

from certify.inputs import parse
from certify.language.activations import Refused
from certify.language.expression import Expression
from certify.pt2.refusals import Outside
from certify.support.files import decode
from certify.support.workers import File
from certify.torch.model import TorchModel, is_export, read_models

Candidate = Expression | TorchModel


def name_of(model: Any) -> str:
    if isinstance(model, File | os.PathLike):
        return model.path if isinstance(model, File) else str(os.fspath(model))
    if isinstance(model, str | Expression):
        return "expression"
    return type(model).__name__


def candidates(model: Any, inputs: Sequence[str] | None) -> Sequence[Candidate]:
    """Each function that the model may be. A module is taken as after eval()."""
    if isinstance(model, os.PathLike):
        model = File(name_of(model))
    if isinstance(model, File) and not is_export(model.path):
        origin = "standard input" if model.path == "-" else model.path
        return [_parse(decode(model.read(), origin), origin)]
    if isinstance(model, str):
        return [_parse(model, "expression")]
    if isinstance(model, Expression):
        return [model]
    return read_models(model, inputs, evaluate=True)


def _parse(text: str, origin: str) -> Expression:
    """A file that names tanh or mean is not malformed: it is outside the theory."""
    try:
        return parse(text, origin)
    except Refused as error:
        raise Outside(f"{error.word} in {error.place or origin}", error.reason) from None
