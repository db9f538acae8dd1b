"""`certify prove`."""

from argparse import ArgumentParser, Namespace

from certify.cli.arguments import add_input, read_input
from certify.cli.output import Result, Results, one_line
from certify.generate.locality.prove import prove


def configure(parser: ArgumentParser) -> None:
    add_input(parser)
    parser.add_argument("-o", "--output", required=True, metavar="CERT", help="the file to write")
    literal = "list every nonzero coefficient, as Lemma 8.1 does, not only those that are needed"
    parser.add_argument("--literal", action="store_true", help=literal)


def run(args: Namespace) -> Results:
    certificate = prove(read_input(args), literal=args.literal, progress=args.progress)
    certificate.write(args.output)
    data = certificate.data | {"steps": certificate.data["expression"]["steps"]}
    keys = ("steps", "polynomials", "cells", "lemmas")
    counts = {key: len(data[key]) for key in keys if key in data}
    summary = ", ".join(f"{key}: {count}" for key, count in counts.items())
    text = f"wrote {one_line(args.output)}, not yet checked ({summary})"
    notes = certificate.data["remarks"].get("notes", [])
    lines = [text, *(f"  note: {one_line(note)}" for note in notes)]
    yield Result({"file": args.output, **counts, "notes": notes}, "\n".join(lines))
