"""`certify dataset`."""

from argparse import ArgumentParser, Namespace
from inspect import signature
from pathlib import Path

from certify.algebra.numbers import exact
from certify.bridge.read import is_export
from certify.cli.arguments import read_option
from certify.cli.output import Result, Results, one_line
from certify.cli.usage import add_usage, usage_of
from certify.datasets.dataset import dataset
from certify.support.errors import InputError

_COUNTS = {
    "seed": "the same seed gives the same files",
    "train": "graphs for training",
    "test": "graphs for testing",
    "pairs": "hard pairs next to the wall, with the N of the test split",
    "small": "small graphs of any shape next to the threshold, for training and as many for tests",
    "graphs_up_to": "the greatest N to build; every instance is written in quotient form",
}
_RANGES = {"train_n": "the range of N for training", "test_n": "the same for testing"}


def configure(parser: ArgumentParser) -> None:
    defaults = {name: given.default for name, given in signature(dataset).parameters.items()}
    parser.add_argument("-o", "--output", required=True, metavar="FOLDER", help="a new folder")
    for name, text in (_COUNTS | _RANGES).items():
        default = defaults[name] if name in _COUNTS else ":".join(map(str, defaults[name]))
        parser.add_argument(
            f"--{name.replace('_', '-')}",
            type=type(default),
            default=default,
            metavar="K" if name in _COUNTS else "LOW:HIGH",
            help=f"{text} (default: {default})",
        )
    parser.add_argument("--target", metavar="INPUT", help="the query that labels (default: E⋆)")
    parser.add_argument("--model", metavar="INPUT", help="add instances on which this one fails")
    add_usage(parser)


def _range(text: str) -> tuple[int, int]:
    ends = [exact(end) for end in text.split(":")]
    if len(ends) > 2 or any(end.q != 1 for end in ends):
        raise InputError(f"{text!r:.60} is not a range of whole numbers, such as 10:40 or 1e3:1e9")
    return int(ends[0].p), int(ends[-1].p)


def run(args: Namespace) -> Results:
    exported = args.model and is_export(args.model)
    manifest = dataset(
        args.output,
        train_n=_range(args.train_n),
        test_n=_range(args.test_n),
        target=read_option(args.target, args),
        model=Path(args.model) if exported else read_option(args.model, args),
        progress=args.progress,
        **usage_of(args),
        **{name: getattr(args, name) for name in _COUNTS},
    )
    model = manifest.get("model", {"wrong": {}, "notes": ()})
    how = " in floating point" if model.get("observed") else ""
    how += " at the best threshold" if model.get("open_threshold") else ""
    lines = [f"wrote {one_line(args.output)}"]
    for name, count in (manifest["splits"] | manifest["small"]).items():
        lines.append(f"  {name}: {count} instances")
        if name in model["wrong"]:
            lines[-1] += f", {model['wrong'][name]} of them misclassified{how}"
    if not manifest["splits"]:
        lines.append("  note: `separate` certifies no family for this target, so it gets no others")
    lines += [f"  note: {one_line(note)}" for note in model["notes"]]
    yield Result({"folder": args.output, **manifest}, "\n".join(lines))
