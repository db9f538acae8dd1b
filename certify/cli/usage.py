"""The options that say how a `.pt2` model is fed and read. They hold for each in the command."""

from argparse import ArgumentParser, Namespace
from typing import Any

from certify.support.errors import InputError


def add_usage(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("for a .pt2 file")
    columns = "the columns of x, as functions of P: 'P, 1 - P, 1'; needed if there are several"
    group.add_argument("--inputs", dest="columns", type=_columns, metavar="COLUMNS", help=columns)
    part = "the position of the result that decides, from 0"
    group.add_argument("--part", type=int, metavar="K", help=part)
    group.add_argument("--threshold", metavar="T", help="the output above which it accepts")


def _columns(text: str) -> list[str]:
    from certify.circuit.layers import split_at_commas

    return split_at_commas(text)


def usage_of(args: Namespace) -> dict[str, Any]:
    """Those that were given, as keywords of `from_torch`."""
    options = {"inputs": args.columns, "output": args.part, "threshold": args.threshold}
    given = {name: value for name, value in options.items() if value is not None}
    files = [getattr(args, name, None) for name in ("input", "against", "target", "model")]
    has_export = any(str(file).lower().endswith(".pt2") for file in files)
    if given and not has_export and not getattr(args, "inputs", None):
        raise InputError("--inputs, --part and --threshold are for a .pt2 file, and there is none")
    return given
