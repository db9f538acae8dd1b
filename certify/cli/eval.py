"""`certify eval`."""

from argparse import ArgumentParser, Namespace

from certify.cli.arguments import add_input, read_input
from certify.cli.output import one_line, report
from certify.evaluate.values import eval
from certify.support.errors import Status


def configure(parser: ArgumentParser) -> None:
    add_input(parser)
    parser.add_argument("--theta", metavar="θ", help="u1,u2,alpha, such as 2/7,3/10,3/5")
    parser.add_argument("--n", metavar="N", help="a θ-admissible N")
    parser.add_argument("--graph", metavar="FILE", help="a graph, in place of θ and N")


def run(args: Namespace) -> Status:
    values = eval(read_input(args), args.theta, args.n, graph=args.graph)
    texts = {str(where): str(value) for where, value in values.items()}
    lines = (f"{one_line(where):4} {value}" for where, value in texts.items())
    report(args, {"values": texts}, "\n".join(lines))
    return Status.OK
