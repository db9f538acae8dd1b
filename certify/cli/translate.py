"""`certify translate`."""

from argparse import ArgumentParser, Namespace

from certify.cli.arguments import add_input, read_input
from certify.cli.output import Result, Results, one_line
from certify.language.printing import as_text
from certify.support import limits
from certify.support.outputs import atomic
from certify.translation import translate


def configure(parser: ArgumentParser) -> None:
    add_input(parser)
    where = "the expression file to write (default: standard output)"
    parser.add_argument("-o", "--output", metavar="FILE", help=where)


def run(args: Namespace) -> Results:
    text = as_text(translate(read_input(args)))
    limits.within(len(text), limits.TEXT_BYTES, "characters in an expression: the result is longer")
    if args.output is None:
        yield Result({"expression": text}, text.rstrip())
    else:
        with atomic(args.output) as file:
            file.write(text.encode())
        yield Result({"file": args.output}, f"wrote {one_line(args.output)}")
