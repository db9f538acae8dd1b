"""`certify refute`."""

from argparse import ArgumentParser, Namespace
from importlib.util import find_spec
from typing import TYPE_CHECKING

from certify.algebra.numbers import abridged
from certify.algebra.results import Enclosure, fraction
from certify.cli.arguments import add_input, read_input, read_option
from certify.cli.output import Result, Results, failure, one_line
from certify.cli.usage import usage_of
from certify.families.stated import family_lines
from certify.generate.certificate import Certificate
from certify.generate.refutation.findings import Enclosed, Finding, OnClass
from certify.generate.refutation.refute import Refutation, refute
from certify.language.printing import as_read
from certify.support.errors import InputError, NoClaim, UnwritableFile
from certify.support.outputs import all_or_nothing, atomic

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


def run(args: Namespace) -> Results:
    files = {"graph": args.write_graph} if args.write_graph else {}
    files |= dict(zip(("minus", "plus"), args.write_pair or (), strict=False))
    if args.input == args.target == "-":
        raise InputError("standard input can hold the expression or the target, not both")
    for file in files.values():  # A name that gives no format is refused before the search.
        from certify.graphs.build import format_of

        format_of(file)
    with all_or_nothing(files.values()):
        expression, target = read_input(args), read_option(args.target, args)
    certificate = refute(expression, target=target, progress=args.progress)
    replays = _replays(args, certificate)  # One that contradicts it raises an error.
    certificate.write(args.output)
    lacking = None
    for name, file in files.items():
        try:
            _write_graph(certificate.findings.get(name), file)
        except UnwritableFile:
            raise
        except (InputError, NoClaim) as error:  # The certificate stands without that graph.
            lacking = error.status, f"the certificate is written, but {file} is not: {error}"
    read = {"query": as_read(expression)} | ({"target": as_read(target)} if target else {})
    yield _result(args, read, certificate, replays)
    if lacking:
        yield failure(*lacking)


def _write_graph(finding: Finding | None, file: str) -> None:
    from certify.graphs.build import format_of

    if finding is None:
        raise NoClaim("no pair was found")
    form = format_of(file)
    built, _ = finding.place.build(form.most_edges, form.name)
    with atomic(file) as output:
        form.write(built, output)


def _replays(args: Namespace, certificate: Certificate) -> "list[Replay]":
    """The graphs run through the user's own model, if there is one and torch is installed."""
    if args.no_replay or not str(args.input).lower().endswith(".pt2") or not find_spec("torch"):
        return []
    from certify.bridge.replay import replay

    return replay(args.input, certificate, **usage_of(args))


def _result(
    args: Namespace, read: dict[str, str], certificate: Refutation, replays: "list[Replay]"
) -> Result:
    data = certificate.data
    remarks, pair = data["remarks"], data["pair"]
    notes = remarks.get("notes", [])
    lines = [
        f"wrote {one_line(args.output)}, not yet checked",
        *(f"{key}: {text}" for key, text in read.items()),
        *refutation_lines(certificate, "E⋆" if args.target is None else "the target"),
        *(f"replay of {result}" for result in replays),
        *(f"note: {one_line(note)}" for note in notes),
    ]
    if pair:
        shared = {key: pair["plus"][key] for key in ("n", "value")}
        pair = shared | {end: witness["theta"] for end, witness in pair.items()}
    graph = data["graph"] | {"least": remarks.get("least", False)}
    record = {"file": args.output, **read, "graph": graph, "pair": pair}
    optional = {"family": data.get("family"), "rival": remarks.get("rival")}
    record |= {key: value for key, value in optional.items() if value}
    record |= {"notes": notes, "replays": [result.record() for result in replays]}
    return Result(record, "\n".join(lines))


def refutation_lines(certificate: Refutation, target: str) -> list[str]:
    """`target` is what to call the target."""
    told = {name: _told(finding, target) for name, finding in certificate.findings.items()}
    rival = told.get("rival", [])
    if rival:
        rival.insert(0, "rival, such that no threshold is right on both:")
    place, value, _ = certificate.findings["graph"]
    if not isinstance(place, OnClass):
        return [*told["graph"], *rival]
    judged, remarks = place.family.classes[place.family.judged], certificate.data["remarks"]
    lines = [*family_lines(place.family), f"graph, misclassified on {judged}:", *told["graph"]]
    if remarks.get("least"):
        lines.append(f"  every smaller graph of the family is classified correctly on {judged}")
    elif tried := remarks.get("exhausted"):
        lines.append(f"  it may not be the least: all graphs were tried up to N = {tried}")
    if isinstance(value, Enclosed):  # Balls cannot show that two values are equal.
        return [*lines, *rival]
    if "plus" not in told:
        return [*lines, *rival, "pair: none found"]
    heading = f"pair, with one value on {judged} while {target} flips:"
    return [*lines, *rival, heading, *told["minus"], *told["plus"]]


def _told(finding: Finding, target: str) -> list[str]:
    place, value, due = finding
    if isinstance(value, Enclosed):
        values = f"it is in {Enclosure(fraction(value.low), fraction(value.high))}"
    else:
        values = f"it is {abridged(value)}"
    values += f" and {target} is {abridged(due)}"
    if isinstance(place, OnClass):
        theta = ", ".join(map(abridged, place.graph.theta))
        return [f"  at N = {abridged(place.graph.n)}, θ = ({theta}) {values}"]
    edges = ", ".join(f"{a}-{b}" for a, b in place.graph.edges) or "none"
    return [
        f"graph, with nodes: {place.graph.nodes}; edges: {edges}",
        *(f"  P{index}: {row}" for index, row in enumerate(place.graph.features, 1)),
        f"  at node {place.node} {values}",
    ]
