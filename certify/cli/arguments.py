"""Arguments that several commands share."""

import os
from argparse import ArgumentParser, Namespace

from certify.inputs import SUFFIXES, load, parse
from certify.language.expression import Expression
from certify.support.errors import InputError, UnreadableFile


def add_input(parser: ArgumentParser) -> None:
    files = "a .mpl file, a network (.json), a torch export (.pt2), or - for standard input"
    parser.add_argument("input", nargs="?", metavar="INPUT", help=files)
    parser.add_argument("-e", dest="text", metavar="EXPRESSION", help="an expression, as INPUT")


def read_input(args: Namespace) -> Expression:
    """The expression that `add_input` asked for."""
    if (args.input is None) == (args.text is None):
        raise InputError("give one INPUT file, or -e 'EXPRESSION'")
    if args.input is None:
        return parse(args.text)
    return _load(args.input)


def read_option(word: str | None) -> Expression | None:
    """The INPUT after `--against` or `--target`, if there is one."""
    if word is None:
        return None
    return parse(word[3:]) if word.startswith("-e=") else _load(word)


def spare(source: str, output: str | None) -> None:
    """Refuse to write over a file that is being read."""
    if output and all(map(os.path.exists, (source, output))) and os.path.samefile(source, output):
        raise InputError(f"{output} is an input; write the result to another file")


def _load(word: str) -> Expression:
    try:
        return load(word)
    except UnreadableFile as error:
        if word == "-" or os.path.exists(word) or word.lower().endswith(SUFFIXES):
            raise
        raise UnreadableFile(f"{error}; if that is an expression, put -e before it") from None
