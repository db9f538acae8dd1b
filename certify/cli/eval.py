"""`certify eval`."""

from argparse import ArgumentParser, Namespace

from certify.algebra.results import Enclosure
from certify.cli.arguments import add_family, add_input, read_family, read_input
from certify.cli.graph_options import add_graph_options, graph_options
from certify.cli.output import Result, Results, one_line, tell
from certify.evaluate.values import eval


def configure(parser: ArgumentParser) -> None:
    add_input(parser)
    parser.add_argument("--theta", metavar="θ", help="u1,u2,alpha, such as 2/7,3/10,3/5")
    parser.add_argument("--n", metavar="N", help="a θ-admissible N")
    add_family(parser)
    formats = "an edge list, CSV, GraphML, GML, graph6, Matrix Market, .npz or a TUDataset folder"
    graph = f"a graph in place of θ and N: {formats}"
    parser.add_argument("--graph", metavar="FILE", help=graph)
    add_graph_options(parser)


def run(args: Namespace) -> Results:
    expression, graph, options = read_input(args), args.graph, graph_options(args)
    notes: tuple[str, ...] = ()
    if graph is not None:
        from certify.evaluate.on_graph import graph_for
        from certify.graphs.raw import Reading

        graph = graph_for(expression, graph, Reading(**options))
        notes = graph.notes
    values = eval(expression, args.theta, args.n, family=read_family(args), graph=graph, **options)
    texts = {str(k): x.ends() if isinstance(x, Enclosure) else str(x) for k, x in values.items()}
    lines = (f"{one_line(where):4} {value}" for where, value in values.items())
    for note in notes:
        tell(f"note: {note}")
    yield Result({"values": texts} | ({"notes": notes} if notes else {}), "\n".join(lines))
