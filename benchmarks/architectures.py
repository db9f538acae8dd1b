"""Time `prove` plus `check` on other architectures, each beside the plain one of its size.

    python benchmarks/architectures.py
    python benchmarks/architectures.py gin-128x4+int idmid-96x7 --seeds 4

The names are those of shapes.py, or of exports.py with `.pt2` at the end. Times are totals over the
seeds; memory and sizes are the worst of them.
"""

import argparse
import importlib.util
import tempfile
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from timing import HERE, certify, markdown, python, write_shape

SHAPES = [
    *("idmid-384x5", "idmid-512x3", "idalt-256x6", "readout-256x3", "total-256x4"),
    *("linear-64x20", "linear-16x40", "gin-256x3", "dense-128x4+relu+bool"),
]
WITH_TORCH = ["skips-64x50.pt2", "res-128x4"]


class Figures(NamedTuple):
    seconds: float
    megabytes: float
    input_bytes: int
    certificate_bytes: int


def yardstick(name: str) -> str:
    """What a shape is compared with."""
    family, _, rest = name.partition("-")
    size = rest.removesuffix(".pt2").partition("+")[0]
    if name.endswith(".pt2"):
        return f"plain-{size}.pt2"
    if family == "res" and importlib.util.find_spec("torch"):
        return f"skips-{size}.pt2"
    return f"dense-{size}"


def write_input(name: str, seed: int, folder: Path) -> Path:
    if not name.endswith(".pt2"):
        return write_shape(name, seed, folder)
    python(HERE / "exports.py", name.removesuffix(".pt2"), "--seed", seed, "-o", folder / name)
    return folder / name


def measure(name: str, seeds: list[int], folder: Path) -> Figures:
    certificate, each = folder / "certificate.json", []
    for seed in seeds:
        source = write_input(name, seed, folder)
        runs = certify("prove", source, "-o", certificate), certify("check", certificate)
        seconds, megabytes = sum(run.seconds for run in runs), max(run.megabytes for run in runs)
        each.append(Figures(seconds, megabytes, source.stat().st_size, certificate.stat().st_size))
    times, *others = zip(*each, strict=True)
    return Figures(sum(times), *map(max, others))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    default = SHAPES + WITH_TORCH if importlib.util.find_spec("torch") else SHAPES
    parser.add_argument("shapes", nargs="*", default=default)
    parser.add_argument("--seeds", nargs="+", type=int, default=[1, 2, 3])
    args = parser.parse_args()
    head = ["input", "s", "beside", "s", "ratio", "peak MB", "input MB", "certificate MB"]
    print(markdown([*head]), "|---" * len(head) + "|", sep="\n")
    with tempfile.TemporaryDirectory() as folder:
        measured = cache(partial(measure, seeds=args.seeds, folder=Path(folder)))
        for name in args.shapes:
            own, plain = measured(name), measured(yardstick(name))
            row = [name, f"{own.seconds:.1f}", yardstick(name), f"{plain.seconds:.1f}"]
            row += [f"{own.seconds / plain.seconds:.1f}×", f"{own.megabytes:.0f}"]
            row += [f"{size / 1e6:.1f}" for size in (own.input_bytes, own.certificate_bytes)]
            print(markdown([*row]), flush=True)


if __name__ == "__main__":
    main()
