"""Arguments that several commands share."""

import os
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING, Any

from certify.cli.output import one_line
from certify.cli.usage import add_usage, usage_of
from certify.inputs import SUFFIXES, load, parse
from certify.language.expression import Expression
from certify.support.errors import InputError, UnreadableFile

if TYPE_CHECKING:
    from certify.families.family import Family
    from certify.generate.certificate import Certificate


def add_input(parser: ArgumentParser) -> None:
    files = "a .mpl file, a network (.json), a torch export (.pt2), or - for standard input"
    parser.add_argument("input", nargs="?", metavar="INPUT", help=files)
    parser.add_argument("-e", dest="text", metavar="EXPRESSION", help="an expression, as INPUT")
    add_usage(parser)


def read_input(args: Namespace) -> Expression:
    """The expression that `add_input` asked for."""
    if (args.input is None) == (args.text is None):
        raise InputError("give one INPUT file, or -e 'EXPRESSION'")
    usage = usage_of(args)
    return parse(args.text) if args.input is None else _load(args.input, usage)


def read_option(word: str | None, args: Namespace) -> Expression | None:
    """The INPUT after `--against` or `--target`, if there is one."""
    usage = usage_of(args)
    if word is None:
        return None
    return parse(word[3:]) if word.startswith("-e=") else _load(word, usage)


def _load(word: str, usage: dict[str, Any]) -> Expression:
    if usage and word.lower().endswith(".pt2"):
        from certify.bridge.read import from_torch

        return from_torch(word, **usage)
    try:
        return load(word)
    except UnreadableFile as error:
        if word == "-" or os.path.exists(word) or word.lower().endswith(SUFFIXES):
            raise
        raise UnreadableFile(f"{error}; if that is an expression, put -e before it") from None


def saved(certificate: "Certificate | None", path: str | None, option: str) -> list[str]:
    """Write a verified certificate if the option has named a file, and give the line on it."""
    if certificate is None:
        return []
    if path is not None:
        certificate.write(path)
    where = f"{option} saves it" if path is None else f"wrote {one_line(path)}"
    return [f"the kernel has verified the certificate; {where}"]


def add_family(parser: ArgumentParser) -> None:
    where = "take the family from this separation or refutation (default: the paper's)"
    parser.add_argument("--family", metavar="CERT", help=where)


def read_family(args: Namespace) -> "Family":
    from certify.families.paper import PAPER

    if args.family is None:
        return PAPER
    from certify.checking.read_off import family_of

    return family_of(args.family)
