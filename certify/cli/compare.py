"""`certify compare`."""

from argparse import ArgumentParser, Namespace

from certify.cli.arguments import read_option, saved
from certify.cli.output import Result, Results, one_line
from certify.cli.refute import refutation_lines
from certify.cli.usage import add_usage
from certify.comparing import compare
from certify.generate.refutation.refute import Refutation
from certify.support.errors import InputError, Status


def configure(parser: ArgumentParser) -> None:
    either = "a .mpl file, a network (.json), a torch export (.pt2), - or -e EXPRESSION"
    parser.add_argument("input", metavar="A", help=f"the query: {either}")
    parser.add_argument("target", metavar="B", help="the target, likewise")
    parser.add_argument("-o", "--output", metavar="CERT", help="the certificate to write")
    parser.add_argument("--thorough", action="store_true", help="search small formulas for longer")
    add_usage(parser)


def run(args: Namespace) -> Results:
    if args.input == args.target == "-":
        raise InputError("standard input can hold the query or the target, not both")
    query, target = (read_option(word, args) for word in (args.input, args.target))
    assert query and target
    result = compare(query, target, thorough=args.thorough, progress=args.progress)
    record = {key: getattr(result, key) for key in result.__struct_fields__}
    certificate = record.pop("certificate")
    lines = [f"{result.verdict}: {result.reason}", f"query: {result.query}"]
    lines += [f"target: {result.target}", *result.searched]
    if isinstance(certificate, Refutation):
        lines += refutation_lines(certificate, "the target")
        record |= {key: certificate.data.get(key) for key in ("graph", "family")}
    lines += [f"note: {one_line(note)}" for note in result.notes]
    lines += saved(certificate, args.output, "-o CERT")
    status = Status.NO_CLAIM if certificate is None else Status.OK
    yield Result(record | {"file": certificate and args.output}, "\n  ".join(lines), status)
