"""`certify separate`."""

from argparse import ArgumentParser, Namespace

from certify.cli.arguments import add_input, read_input
from certify.cli.output import one_line, progress_bar, report
from certify.generate.separation.separate import separate
from certify.support.errors import Status


def configure(parser: ArgumentParser) -> None:
    add_input(parser)
    parser.add_argument("-o", "--output", required=True, metavar="CERT", help="the file to write")


def run(args: Namespace) -> Status:
    with progress_bar() as progress:
        certificate = separate(read_input(args), progress=progress)
    certificate.write(args.output)
    found = {key: certificate.data[key] for key in ("wall", "low", "high", "positive", "negative")}
    sides = zip(found["low"], ("u1", "u2", "α"), found["high"], strict=True)
    lines = [
        f"wrote {one_line(args.output)}, not yet checked",
        f"wall: g = {_short(found['wall'])}",
        f"box: {_short(', '.join(map(' ≤ '.join, sides)))}",
        "on O, for large N:",
        f"  where g > 0 it accepts, with the value {_short(found['positive'])}",
        f"  where g < 0 it rejects, with the value {_short(found['negative'])}",
    ]
    report(args, {"file": args.output, **found}, "\n".join(lines))
    return Status.OK


def _short(text: str) -> str:
    return text if len(text) < 500 else f"{text[:200]} ... (the rest is in the certificate)"
