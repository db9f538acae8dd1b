"""`certify explain`."""

from argparse import ArgumentParser, Namespace

from certify.cli.arguments import read_option
from certify.cli.output import Result, Results, one_line
from certify.cli.usage import add_usage
from certify.report.explanation import explain


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("certificate", metavar="CERT")
    files = (
        "a page (.html), an appendix (.tex) and what it cites (.bib), the trace (.txt), "
        "a picture (.svg, .pdf) or a theorem (.lean)"
    )
    parser.add_argument(
        "-o",
        "--output",
        action="append",
        default=[],
        metavar="FILE",
        help=f"{files}; may be repeated",
    )
    parser.add_argument("--against", metavar="INPUT", help="require it to be about this expression")
    parser.add_argument("--target", metavar="INPUT", help="require this query on the other side")
    parser.add_argument("--full", action="store_true", help="leave nothing out, however large")
    parser.add_argument("--step", metavar="K", help="show one step or lemma whole")
    parser.add_argument("--cell", type=int, metavar="K", help="show the vectors on one cell whole")
    parser.add_argument("--alpha", metavar="α", help="where the map is cut, such as 3/5")
    signs = "which sign claims z3 is asked too, as for check"
    parser.add_argument("--signs", choices=("auto", "z3", "exact"), default="auto", help=signs)
    add_usage(parser)


def run(args: Namespace) -> Results:
    options = {key: getattr(args, key) for key in ("full", "step", "cell", "alpha", "signs")}
    options |= {
        "against": read_option(args.against, args),
        "target": read_option(args.target, args),
    }
    shown = explain(args.certificate, *args.output, **options, progress=args.progress)
    record = {"file": args.certificate, "kind": shown.kind, "digest": shown.digest}
    record |= {"verdict": "verified", "outputs": args.output}
    if args.output:
        written = ", ".join(map(one_line, args.output))
        yield Result(record, f"verified {shown.kind} certificate; wrote {written}")
    else:
        text = shown.text().rstrip("\n")
        yield Result(record | {"text": text}, text)
