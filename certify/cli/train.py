"""`certify train`."""

from argparse import ArgumentParser, Namespace
from typing import Any

from certify.cli.arguments import read_option, saved
from certify.cli.graph_options import add_label_options, graph_options
from certify.cli.output import Result, Results, one_line
from certify.cli.usage import add_usage
from certify.support.errors import InputError
from certify.support.outputs import all_or_nothing, atomic
from certify.training.data import Accuracy
from certify.training.train import Trained, target_of, train

_NUMBERS = {
    "seed": "the same seed gives the same network on one machine",
    "width": "units in a hidden layer at the start",
    "restarts": "the most attempts, of which the best on the training graphs is kept",
}


def configure(parser: ArgumentParser) -> None:
    defaults = train.__kwdefaults__ or {}
    data = "a folder of `certify dataset`, a TUDataset folder, or graph files with labels"
    parser.add_argument("data", nargs="+", metavar="DATA", help=data)
    layers = "an activation for each layer, or auto (default: relu,id)"
    parser.add_argument("-a", dest="layers", default="relu,id", metavar="LAYERS", help=layers)
    parser.add_argument("-o", "--output", required=True, metavar="NET", help="the file to write")
    for name, text in _NUMBERS.items():
        default = "6, or up to 12 quick ones" if name == "restarts" else defaults[name]
        text += f" (default: {default})"
        parser.add_argument(f"--{name}", type=int, default=defaults[name], metavar="K", help=text)
    no_skip = "let auto try architectures that cannot compute the target too"
    parser.add_argument("--no-skip", action="store_true", help=no_skip)
    test = "larger graphs (default: a fifth of DATA is held out); may be repeated"
    parser.add_argument("--test", action="append", default=[], metavar="DATA", help=test)
    add_label_options(parser)
    target = "the query behind your labels, to compare the network with; no fit sees it"
    parser.add_argument("--target", metavar="INPUT", help=target)
    proof = "save the proof that the network equals its target, or that it does not"
    parser.add_argument("--certificate", metavar="CERT", help=proof)
    add_usage(parser)


def run(args: Namespace) -> Results:
    data, target = _one_or_many(args.data), read_option(args.target, args)
    if args.certificate and target_of(data, target) is None:
        raise InputError("--certificate needs a target to compare with; name it with --target")
    announced = all_or_nothing(filter(None, [args.certificate]))
    with announced, atomic(args.output) as file:  # Bad paths show before the training.
        result = train(
            data,
            args.layers,
            test=_one_or_many(args.test),
            target=target,
            skip=not args.no_skip,
            progress=args.progress,
            **graph_options(args),
            **{name: getattr(args, name) for name in _NUMBERS},
        )
        file.write(result.text.encode())
    certificate = result.comparison.certificate if result.comparison else None
    record = {"file": args.output, "certificate": certificate and args.certificate}
    lines = _lines(args.output, result) + saved(certificate, args.certificate, "--certificate")
    lines += [f"note: {one_line(note)}" for note in result.notes]
    yield Result(record | _record(result), "\n  ".join(lines))


def _one_or_many(paths: list[str]) -> str | list[str] | None:
    return paths[0] if len(paths) == 1 else paths or None


def _record(result: Trained) -> dict[str, Any]:
    record = {
        "layers": result.layers,
        "units": result.units,
        "accuracy": {name: accuracy._asdict() for name, accuracy in result.accuracy.items()},
        "noise": result.noise,
        "comparison": result.comparison and result.comparison.verdict,
        "notes": result.notes,
    }
    if result.reason is None:
        return record
    candidates = [
        {"layers": layers, "accuracy": accuracy and accuracy._asdict()}
        for layers, accuracy in result.candidates
    ]
    return record | {"candidates": candidates, "reason": result.reason}


def _lines(output: str, result: Trained) -> list[str]:
    units = ", ".join(map(str, result.units))
    lines = [f"wrote {one_line(output)} (layers: {result.layers}; units: {units})"]
    lines += [f"{name}: {_described(accuracy)}" for name, accuracy in result.accuracy.items()]
    for layers, accuracy in result.candidates:
        if accuracy is None:
            lines.append(f"skipped {layers}: no weights can compute the target")
        else:
            lines.append(f"tried {layers}: {accuracy} on the split test")
    if result.reason is not None:
        lines.append(f"chose {result.layers}: {result.reason}")
    if result.noise is None and all(a.share == 1 for a in result.accuracy.values()):
        lines.append("the labels are too few for this fit to show that the rule is right")
    elif result.noise is None:
        lines.append("no short rule was found to fit these labels, even if some are flipped")
    elif result.noise:
        cause = "they may be flipped, or follow a rule that was not found"
        lines.append(f"a short rule fits all but {result.noise:.1%} of the labels; {cause}")
    if found := result.comparison:
        lines.append(f"compared with the target, {found.verdict}: {found.reason}")
    return lines


def _described(accuracy: Accuracy) -> str:
    text = f"{accuracy} ({accuracy.what})"
    if 2 * accuracy.majority > accuracy.total:
        text += f"; the more common label gets {accuracy.majority:,}"
    return text
