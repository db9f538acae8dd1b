"""`certify check`."""

from argparse import ArgumentParser, Namespace

from certify.checking.check import check_all
from certify.checking.expected import KINDS
from certify.cli.output import Result, Results
from certify.cli.usage import add_usage, usage_of


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("certificates", nargs="+", metavar="CERT", help="a file, a folder or -")
    parser.add_argument("--against", metavar="INPUT", help="require it to be about this expression")
    parser.add_argument("--kind", choices=KINDS, help="require this kind")
    parser.add_argument("--target", metavar="INPUT", help="require this query on the other side")
    add_usage(parser)
    plain = "apply the rules alone, without the shortcuts for large certificates"
    parser.add_argument("--plain", action="store_true", help=plain)
    signs = "which sign claims z3 is asked too: up to 20,000 (the default), all, or none"
    parser.add_argument("--signs", choices=("auto", "z3", "exact"), default="auto", help=signs)
    lean = "require the checker that is proved sound in Lean to verify it too"
    parser.add_argument("--lean", action="store_true", help=lean)
    proofs = "--lean, with the proofs/ folder of certify's source at this path"
    parser.add_argument("--proofs", metavar="PATH", help=proofs)
    smt2 = "write the sign claims as SMT-LIB in QF_NRA, in at most 1,000 files"
    parser.add_argument("--smt2", metavar="DIR", help=smt2)
    parser.add_argument("--jobs", type=int, default=1, metavar="J", help="files to check at once")


def run(args: Namespace) -> Results:
    against = target = None
    if args.against is not None or args.target is not None or usage_of(args):
        from certify.cli.arguments import read_option

        against, target = read_option(args.against, args), read_option(args.target, args)
    for verdict in check_all(
        args.certificates,
        against=against,
        kind=args.kind,
        target=target,
        plain=args.plain,
        signs=args.signs,
        lean=args.lean if args.proofs is None else args.proofs,
        smt2=args.smt2,
        jobs=args.jobs,
        progress=args.progress,
    ):
        record = {key: getattr(verdict, key) for key in ("file", "kind", "digest", "verdict")}
        yield Result(record | verdict.facts, str(verdict), verdict.status)
