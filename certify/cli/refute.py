"""`certify refute`."""

from argparse import ArgumentParser, Namespace
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from certify.cli.arguments import add_input, read_input, read_option
from certify.cli.claims import refutation_lines
from certify.cli.output import fail, one_line, progress_bar, report
from certify.cli.usage import usage_of
from certify.generate.certificate import Certificate
from certify.generate.refutation.refute import refute
from certify.language.printing import as_read
from certify.support.errors import InputError, NoClaim, Status, UnwritableFile
from certify.support.outputs import all_or_nothing

if TYPE_CHECKING:
    from certify.bridge.replay import Replay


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
    with all_or_nothing(files.values()):
        expression, target = read_input(args), read_option(args.target, args)
    with progress_bar() as progress:
        certificate = refute(expression, target=target, progress=progress)
    replays = _replays(args, certificate)  # One that contradicts it raises an error.
    certificate.write(args.output)
    lacking = None
    for name, file in files.items():
        try:
            _write_graph(certificate, name, file)
        except UnwritableFile:
            raise
        except (InputError, NoClaim) as error:  # The certificate stands without that graph.
            lacking = error.status, f"the certificate is written, but {file} is not: {error}"
    read = {"query": as_read(expression)} | ({"target": as_read(target)} if target else {})
    _report(args, read, certificate.data, replays)
    return fail(*lacking, args.json) if lacking else Status.OK


def _write_graph(certificate: Certificate, name: str, file: str) -> None:
    from certify.graphs.witnesses import witnesses, write_witness

    witness = witnesses(certificate.data).get(name)
    if witness is None:
        raise NoClaim("no pair was found")
    write_witness(witness, file)


def _check_files(args: Namespace, graphs: list[str]) -> None:
    """Refuse before the search what would go wrong after it."""
    if args.input == args.target == "-":
        raise InputError("standard input can hold the expression or the target, not both")
    for file in graphs:
        from certify.graphs.build import format_of

        format_of(file)


def _replays(args: Namespace, certificate: Certificate) -> "list[Replay]":
    """The graphs run through the user's own model, if there is one and torch is installed."""
    if args.no_replay or not str(args.input).lower().endswith(".pt2") or not find_spec("torch"):
        return []
    from certify.bridge.replay import replay

    return replay(args.input, certificate, **usage_of(args))


def _report(
    args: Namespace, read: dict[str, str], data: dict[str, Any], replays: "list[Replay]"
) -> None:
    graph, pair, remarks = data["graph"], data["pair"], data["remarks"]
    lines = [
        f"wrote {one_line(args.output)}, not yet checked",
        *(f"{key}: {text}" for key, text in read.items()),
        *refutation_lines(data, "E⋆" if args.target is None else "the target"),
        *(f"replay of {result}" for result in replays),
        *(f"note: {one_line(note)}" for note in remarks.get("notes", [])),
    ]
    if pair:
        shared = {key: pair["plus"][key] for key in ("n", "value")}
        pair = shared | {end: witness["theta"] for end, witness in pair.items()}
    least = remarks.get("least", False)
    record = {"file": args.output, **read, "graph": graph | {"least": least}, "pair": pair}
    record |= {
        key: where[key] for key, where in (("family", data), ("rival", remarks)) if key in where
    }
    record |= {"notes": remarks.get("notes", []), "replays": [r.record() for r in replays]}
    report(args, record, "\n".join(lines))
