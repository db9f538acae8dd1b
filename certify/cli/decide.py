"""`certify decide`."""

from argparse import ArgumentParser, Namespace
from typing import Any

from certify.cli.arguments import add_input, read_input, saved
from certify.cli.graph_options import add_label_options, graph_options
from certify.cli.output import Result, Results, one_line
from certify.cli.separate import separation_lines, separation_record
from certify.deciding import decide
from certify.support.errors import Status

_SPOKEN = {
    "needs-relu": "needs ReLU",
    "expressible": "expressible",
    "beyond-message-passing": "beyond message passing",
    "unknown": "unknown",
}
_LONGEST_SHOWN = 4000


def configure(parser: ArgumentParser) -> None:
    add_input(parser)
    parser.add_argument("-o", "--output", metavar="CERT", help="the certificate to write")
    parser.add_argument(
        "--pattern",
        metavar="NAME_OR_FILE",
        help="the query is that a node lies in a copy of this graph: a graph file, or triangle,"
        " square, paw, diamond, house, cycleN, cliqueN, pathN or starN, with N nodes",
    )
    data = "a labelled data set: a TUDataset folder, or a graph file whose nodes have labels"
    parser.add_argument("--data", metavar="FOLDER", help=data)
    pair = "ask whether any network tells two graphs apart: two files, or one with both"
    parser.add_argument("--pair", nargs="+", metavar="FILE", help=pair)
    parser.add_argument("--layers", type=int, metavar="L", help="the depth (default: any)")
    add_label_options(parser)


def run(args: Namespace) -> Results:
    query = None if args.input is None and args.text is None else read_input(args)
    pair = args.pair[0] if args.pair and len(args.pair) == 1 else args.pair
    given = {"pattern": args.pattern, "data": args.data, "pair": pair, "layers": args.layers}
    decision = decide(query, **given, **graph_options(args), progress=args.progress)
    record: dict[str, Any] = {"verdict": decision.verdict, "reason": decision.reason}
    spoken = "no obstacle" if decision.ceiling == 1 else _SPOKEN[decision.verdict]
    lines = [f"{spoken}: {decision.reason}"]
    if decision.query is not None:
        record["query"] = decision.query
        lines.append(f"query: {decision.query}")
    if decision.expression is not None:
        record["expression"] = decision.expression
        lines += _shown(decision.expression)
    if decision.verdict == "needs-relu" and decision.certificate is not None:
        record |= separation_record(decision.certificate.data)
        lines += separation_lines(decision.certificate.data)
    if decision.searched:
        record["searched"] = decision.searched
        lines += decision.searched
    if decision.ceiling is not None:
        record["ceiling"] = decision.ceiling
        lines.append(f"ceiling: {decision.ceiling} (computed exactly, but not certified)")
    lines += [f"note: {one_line(note)}" for note in decision.notes]
    if decision.signs and decision.signs.asked:
        lines.append(str(decision.signs))
    lines += saved(decision.certificate, args.output, "-o CERT")
    record |= {"file": decision.certificate and args.output, "notes": decision.notes}
    status = Status.NO_CLAIM if decision.verdict == "unknown" else Status.OK
    yield Result(record, "\n  ".join(lines), status)


def _shown(expression: str) -> list[str]:
    if len(expression) > _LONGEST_SHOWN:
        return [f"  (it has {len(expression):,} characters; --json prints it)"]
    return [f"  {line}" for line in expression.splitlines()]
