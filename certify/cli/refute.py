"""`certify refute`."""

import os
from argparse import ArgumentParser, Namespace
from importlib.util import find_spec
from itertools import product
from typing import TYPE_CHECKING, Any

from certify.algebra.numbers import abridged
from certify.cli.arguments import add_input, read_input, read_option, spare
from certify.cli.output import one_line, progress_bar, report
from certify.generate.certificate import Certificate
from certify.generate.refutation.refute import refute
from certify.support.errors import InputError, NoClaim, Status

if TYPE_CHECKING:
    from certify.torch.replay import Replay


def configure(parser: ArgumentParser) -> None:
    add_input(parser)
    parser.add_argument("-o", "--output", required=True, metavar="CERT", help="the file to write")
    parser.add_argument("--target", metavar="INPUT", help="the query to compare with (default: E⋆)")
    formats = "as GraphML, an edge list or .npz, by suffix"
    parser.add_argument("--write-graph", metavar="FILE", help=f"build the graph too, {formats}")
    parser.add_argument("--write-pair", nargs=2, metavar=("MINUS", "PLUS"), help="and the pair")
    parser.add_argument("--no-replay", action="store_true", help="do not run a .pt2 model on them")


def run(args: Namespace) -> Status:
    files = {"graph": args.write_graph} if args.write_graph else {}
    files |= dict(zip(("minus", "plus"), args.write_pair or (), strict=False))
    _check_files(args, list(files.values()))
    expression = read_input(args)
    target = read_option(args.target)
    with progress_bar() as progress:
        certificate = refute(expression, target=target, progress=progress)
    certificate.write(args.output)
    _report(args, certificate.data, _replays(args, certificate))
    witnesses = {"graph": certificate.data["graph"], **(certificate.data["pair"] or {})}
    for name, file in files.items():
        from certify.graphs.build import graph

        if name not in witnesses:
            raise NoClaim(f"no pair was found, so {file} is not written")
        try:
            graph(witnesses[name]["theta"], witnesses[name]["n"], output=file)
        except InputError as error:
            raise InputError(f"the certificate is written, but {file} is not: {error}") from None
    return Status.OK


def _check_files(args: Namespace, graphs: list[str]) -> None:
    """Refuse before the search what would go wrong after it."""
    outputs = [args.output, *graphs]
    if len(set(map(os.path.realpath, outputs))) < len(outputs):
        raise InputError("the certificate and each graph need a file of their own")
    if args.input == args.target == "-":
        raise InputError("standard input can hold the expression or the target, not both")
    for source, output in product(filter(None, (args.input, args.target)), outputs):
        spare(source, output)
    for file in graphs:
        from certify.graphs.formats import format_of

        format_of(file)


def _replays(args: Namespace, certificate: Certificate) -> "list[Replay]":
    """The graphs run through the user's own model, if there is one and torch is installed."""
    if args.no_replay or not str(args.input).lower().endswith(".pt2") or not find_spec("torch"):
        return []
    from certify.torch.replay import replay

    return replay(args.input, certificate)


def _report(args: Namespace, data: dict[str, Any], replays: "list[Replay]") -> None:
    graph, pair, remarks = data["graph"], data["pair"], data["remarks"]
    name = "E⋆" if args.target is None else "the target"
    lines = [
        f"wrote {one_line(args.output)}, not yet checked",
        "graph, misclassified on O:",
        f"  {_described(graph, name)}",
        "  every smaller graph of the family is classified correctly on O"
        if remarks["least"]
        else f"  it may not be the least: all graphs were tried up to N = {remarks['exhausted']}",
        f"pair, with one value on O while {name} flips:" if pair else "pair: none found",
        *(f"  {_described(witness, name)}" for witness in (pair or {}).values()),
        *(f"replay of {result}" for result in replays),
        *(f"note: {one_line(note)}" for note in remarks.get("notes", [])),
    ]
    if pair:
        shared = {key: pair["plus"][key] for key in ("n", "value")}
        pair = shared | {end: witness["theta"] for end, witness in pair.items()}
    record = {"file": args.output, "graph": graph | {"least": remarks["least"]}, "pair": pair}
    record |= {"notes": remarks.get("notes", []), "replays": [r.record() for r in replays]}
    report(args, record, "\n".join(lines))


def _described(witness: dict[str, Any], target: str) -> str:
    n, value, truth = (abridged(witness[key]) for key in ("n", "value", "target"))
    theta = ", ".join(map(abridged, witness["theta"]))
    return f"at N = {n}, θ = ({theta}) it is {value} and {target} is {truth}"
