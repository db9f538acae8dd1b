"""`certify graph`."""

from argparse import ArgumentParser, Namespace

from certify.cli.arguments import add_family, read_family
from certify.cli.output import Result, Results, one_line
from certify.graphs.build import graph


def configure(parser: ArgumentParser) -> None:
    point = "u1,u2,alpha, such as 2/7,3/10,3/5"
    parser.add_argument("--theta", required=True, metavar="θ", help=point)
    parser.add_argument("--n", required=True, metavar="N", help="a θ-admissible N")
    add_family(parser)
    formats = "the file to write: .graphml, .edgelist or .npz"
    parser.add_argument("-o", "--output", required=True, metavar="FILE", help=formats)


def run(args: Namespace) -> Results:
    family = read_family(args)
    graph(args.theta, args.n, args.output, family=family)
    nodes, edges = map(int, family.graph_size(family.instance(args.theta, args.n)))
    text = f"wrote {one_line(args.output)} ({nodes:,} nodes, {edges:,} edges)"
    yield Result({"file": args.output, "nodes": nodes, "edges": edges}, text)
