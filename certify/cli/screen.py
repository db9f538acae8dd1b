"""`certify screen`."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from msgspec.structs import asdict

from certify.cli.arguments import read_option
from certify.cli.columns import add_inputs
from certify.cli.output import one_line, report
from certify.datasets.folders import empty_folder
from certify.screening.architecture import architecture
from certify.screening.screen import screenings
from certify.support.errors import InputError, Status, worst
from certify.support.files import atomic


def configure(parser: ArgumentParser) -> None:
    files = "a .pt2, .json or .mpl file, a folder of them, or - for standard input"
    parser.add_argument("inputs", nargs="*", metavar="INPUT", help=files)
    parser.add_argument(
        "-e", dest="texts", action="append", default=[], metavar="EXPRESSION", help="as an INPUT"
    )
    parser.add_argument(
        "-a",
        "--architecture",
        action="append",
        default=[],
        metavar="LAYERS",
        help="an activation for each layer, such as hardtanh,relu,id; may be repeated",
    )
    parser.add_argument("--target", metavar="INPUT", help="the query to compute (default: E⋆)")
    add_inputs(parser)
    parser.add_argument("--no-weights", action="store_true", help="test the architecture only")
    parser.add_argument("--no-replay", action="store_true", help="do not run models in torch")
    parser.add_argument("-o", "--output", metavar="FOLDER", help="a new one, for the refutations")
    parser.add_argument("--jobs", type=int, default=1, metavar="J", help="models to screen at once")


def run(args: Namespace) -> Status:
    models: list[Any] = [
        *map(Path, args.inputs),
        *args.texts,
        *map(architecture, args.architecture),
    ]
    if not models:
        raise InputError("give INPUT files or folders, -e 'EXPRESSION' or -a LAYERS")
    results = screenings(
        models,
        read_option(args.target),
        inputs=args.columns,
        weights=not args.no_weights,
        replay=not args.no_replay,
        jobs=args.jobs,
    )
    if args.output:
        empty_folder(args.output)
    statuses = []
    for number, result in enumerate(results, 1):
        text, written = str(result), None
        if args.output and result.certificate:
            stem = Path(result.name).stem[:100]
            written = os.path.join(args.output, f"{number}-{stem}.refutation.json")
            with atomic(written) as file:
                file.write(result.certificate)
            text += f"\n  wrote {one_line(written)}"
        replays = [replay.record() for replay in result.replays]
        report(args, asdict(result) | {"certificate": written, "replays": replays}, text)
        statuses.append(result.status)
    return worst(statuses)
