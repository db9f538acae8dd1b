"""`certify separate`."""

from argparse import ArgumentParser, Namespace
from typing import Any

from certify.cli.arguments import add_input, read_input
from certify.cli.output import Result, Results, one_line
from certify.families.stated import family_from_json, family_lines
from certify.generate.separation.separate import separate
from certify.language.printing import as_read


def configure(parser: ArgumentParser) -> None:
    add_input(parser)
    parser.add_argument("-o", "--output", required=True, metavar="CERT", help="the file to write")


def run(args: Namespace) -> Results:
    query = read_input(args)
    certificate = separate(query, progress=args.progress)
    certificate.write(args.output)
    record = {"file": args.output, "query": as_read(query), **separation_record(certificate.data)}
    lines = [f"wrote {one_line(args.output)}, not yet checked", f"query: {record['query']}"]
    yield Result(record, "\n".join([*lines, *separation_lines(certificate.data)]))


def separation_record(data: dict[str, Any]) -> dict[str, Any]:
    keys = ("wall", "low", "high", "positive", "negative", "family")
    return {key: data[key] for key in keys if key in data}


def separation_lines(data: dict[str, Any]) -> list[str]:
    family = family_from_json(data.get("family"))
    sides = zip(data["low"], ("u1", "u2", "α"), data["high"], strict=True)
    return [
        *family_lines(family),
        f"wall: g = {_short(data['wall'])}",
        f"box: {_short(', '.join(map(' ≤ '.join, sides)))}",
        f"on {family.classes[family.judged]}, for large N:",
        f"  where g > 0 it accepts, with the value {_short(data['positive'])}",
        f"  where g < 0 it rejects, with the value {_short(data['negative'])}",
    ]


def _short(text: str) -> str:
    return text if len(text) < 500 else f"{text[:200]} ... (the rest is in the certificate)"
