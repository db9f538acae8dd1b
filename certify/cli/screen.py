"""`certify screen`."""

import json
import os
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from certify.bridge.interface import Usage
from certify.cli.arguments import read_option
from certify.cli.output import Result, Results, one_line
from certify.cli.usage import add_usage
from certify.generate.indistinguishable.patterns import is_pattern_name
from certify.screening.architecture import architecture
from certify.screening.goals import goal_of
from certify.screening.screen import Options, screenings
from certify.support.errors import InputError
from certify.support.outputs import atomic, empty_folder
from certify.support.workers import Workers

_CERTIFICATES = ("architecture_certificate", "certificate")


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
    parser.add_argument(
        "--pattern",
        metavar="PATTERN",
        help="as the target: lying in a copy of triangle, a file, ...",
    )
    add_usage(parser)
    parser.add_argument("--no-weights", action="store_true", help="test the architecture only")
    parser.add_argument("--no-replay", action="store_true", help="do not run models in torch")
    parser.add_argument(
        "--observe", action="store_true", help="count torch models' errors on the hard pairs too"
    )
    parser.add_argument("-o", "--output", metavar="FOLDER", help="a new one, for the certificates")
    parser.add_argument("--jobs", type=int, default=1, metavar="J", help="models to screen at once")


def run(args: Namespace) -> Results:
    models: list[Any] = [
        *map(Path, args.inputs),
        *args.texts,
        *map(architecture, args.architecture),
    ]
    if not models:
        raise InputError("give INPUT files or folders, -e 'EXPRESSION' or -a LAYERS")
    by_name = is_pattern_name(args.target) and not os.path.exists(args.target)
    options = Options(
        goal_of(args.target if by_name else read_option(args.target, args), args.pattern),
        Usage(args.columns, args.part, args.threshold),
        weights=not args.no_weights,
        replay=not args.no_replay,
        observe=args.observe,
    )
    results = screenings(models, options, Workers(args.jobs))
    if args.output:
        empty_folder(args.output)
    for number, result in enumerate(results, 1):
        text, stem = str(result), f"{number}-{Path(result.name).stem[:100]}"
        certificates = {key: getattr(result, key) for key in _CERTIFICATES}
        paths: dict[bytes, str] = {}
        for data in dict.fromkeys(filter(None, certificates.values())) if args.output else ():
            kind = json.loads(data)["kind"].removeprefix("ball-")
            paths[data] = os.path.join(args.output, f"{stem}.{kind}.json")
            with atomic(paths[data]) as file:
                file.write(data)
            text += f"\n  wrote {one_line(paths[data])}"
        written = {key: paths.get(data) for key, data in certificates.items()}
        yield Result(result.record() | written, text, result.status)
