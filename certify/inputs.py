"""From what users hand over to an expression."""

import os
from os import PathLike

from certify.language.expression import Expression
from certify.language.parser import parse_expression
from certify.support.errors import InputError
from certify.support.files import StrPath, decode, read_bytes

Source = Expression | str | PathLike[str]
"""An expression, the text of one as a `str`, or a file as a `Path`."""

SUFFIXES = (".pt2", ".json", ".mpl")
"""Of the files that hold an expression."""


def parse(text: str, origin: str = "expression") -> Expression:
    """The expression in the text of an expression file or of a network file."""
    if origin.lower().endswith(".json") or text.lstrip().startswith("{"):
        from certify.language.network import parse_network

        return parse_network(text, origin)
    return parse_expression(text, origin)


def load(path: StrPath) -> Expression:
    """The expression in a `.mpl`, `.json` or `.pt2` file, or on standard input for `-`."""
    origin = "standard input" if path == "-" else os.fspath(path)
    if origin.lower().endswith(".pt2"):
        from certify.pt2.archive import read_pt2

        return read_pt2(path)
    return parse(decode(read_bytes(path), origin), origin)


def as_expression(source: Source) -> Expression:
    """The one gate before all that needs values: it refuses unknown weights and activations."""
    expression = with_unknowns(source)
    if unknowns := expression.unknowns:
        raise unknowns[0].refusal()
    return expression


def with_unknowns(source: Source) -> Expression:
    if isinstance(source, Expression):
        return source
    if not isinstance(source, str):
        return load(source)
    try:
        return parse(source)
    except InputError:
        if "\n" not in source and source.lower().endswith(SUFFIXES):
            raise InputError(
                f"{source!r:.200} is a str, and so the text of an expression;"
                " pass a file as a pathlib.Path"
            ) from None
        raise
