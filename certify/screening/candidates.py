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
from certify.torch.interface import Usage
from certify.torch.model import TorchModel
from certify.torch.read import is_export, read_models

Candidate = Expression | TorchModel


def name_of(model: Any) -> str:
    if isinstance(model, File | os.PathLike):
        return model.path if isinstance(model, File) else str(os.fspath(model))
    if isinstance(model, str | Expression):
        return "expression"
    inner = getattr(model, "_orig_mod", None)  # That of torch.compile.
    if type(model).__name__.endswith("DataParallel"):
        inner = getattr(model, "module", None)
    return type(model).__name__ if inner is None else name_of(inner)


def candidates(model: Any, usage: Usage) -> Sequence[Candidate]:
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
    return read_models(model, usage, evaluate=True)


def _parse(text: str, origin: str) -> Expression:
    """A file that names a mean is not malformed: it is outside the theory."""
    try:
        return parse(text, origin)
    except Refused as error:
        raise Outside(f"{error.word} in {error.place or origin}", error.reason) from None
