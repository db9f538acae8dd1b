"""`certify check`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from certify.checking import Expected, judge
from certify.cli.output import progress_bar, report, worst


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("certificates", nargs="+", metavar="CERT")
    parser.add_argument("--against", metavar="INPUT", help="require it to be about this expression")
    parser.add_argument("--kind", choices=("locality", "refutation", "separation"))
    parser.add_argument("--target", metavar="INPUT", help="require a refutation of this query")
    parser.add_argument("--signs", choices=("auto", "z3", "exact"), default="auto")


def run(args: Namespace) -> int:
    expected = Expected.of(
        args.against and Path(args.against), args.kind, args.target and Path(args.target)
    )
    statuses = []
    for file in args.certificates:
        with progress_bar() as progress:
            verdict = judge(file, expected, args.signs, progress)
        record = {key: getattr(verdict, key) for key in ("file", "kind", "digest", "verdict")}
        report(args, record | verdict.facts, str(verdict))
        statuses.append(verdict.status)
    return worst(statuses)
