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
    keys = ("wall", "low", "high", "positive", "negative", "solved", "zero", "family")
    restricted = {} if family_from_json(data.get("family")).total else {"total": False}
    return {key: data[key] for key in keys if key in data} | restricted


def separation_lines(data: dict[str, Any]) -> list[str]:
    family = family_from_json(data.get("family"))
    sides = zip(data["low"], ("u1", "u2", "α"), data["high"], strict=True)
    first, second = "it accepts, with the value", "g < 0 it rejects"
    if "zero" in data:
        first, second = "its value is", "g = 0 it has the other verdict"
    return [
        *family_lines(family),
        *["this family says nothing of expressions with `total`"] * (not family.total),
        f"wall: g = {_short(data['wall'])}",
        f"box: {_short(', '.join(map(' ≤ '.join, sides)))}",
        f"on {family.classes[family.judged]}, for large N:",
        f"  where g > 0 {first} {_short(data['positive'])}",
        f"  where {second}, with the value {_short(data.get('zero') or data['negative'])}",
    ]


def _short(text: str) -> str:
    return text if len(text) < 500 else f"{text[:200]} ... (the rest is in the certificate)"
