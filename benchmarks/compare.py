"""Time certify beside the baseline, as whole processes. Each figure is a total over the seeds.

python benchmarks/compare.py --seeds 1 2 3
python benchmarks/compare.py stairs-32 fan-6 --seeds 7
"""

import argparse
import json
import statistics
import sys
import tempfile
from pathlib import Path

from timing import HERE, Run, certify, markdown, python, write_workload

COMPARED = ["stairs-32", "tower-10", "fan-12", "dense-128x4"]
TOO_LARGE_FOR_THE_BASELINE = [
    *("dense-256x6", "stairs-100", "fan-16", "tower-20", "chain-100"),
    *("dense-512x6", "fan-32"),
]


def total(runs: list[Run]) -> float:
    return sum(run.seconds for run in runs)


def row(name: str, seeds: list[int], limit: float, folder: Path) -> str:
    runs: dict[str, list[Run]] = {key: [] for key in ("prove", "exact", "auto", "refute", "base")}
    certificate, cells = folder / "certificate.json", []
    for seed in seeds:
        source = write_workload(name, seed, folder)
        runs["prove"].append(certify("prove", source, "-o", certificate, "--json"))
        runs["exact"].append(certify("check", certificate, "--signs", "exact"))
        runs["auto"].append(certify("check", certificate))
        runs["refute"].append(certify("refute", source, "-o", certificate))
        cells.append(json.loads(runs["prove"][-1].output)["cells"])
        if name not in TOO_LARGE_FOR_THE_BASELINE:
            runs["base"].append(
                base := python(HERE / "baseline.py", name, "--seed", seed, limit=limit)
            )
            if not base.stopped and f" {cells[-1]} cells" not in base.output:
                sys.exit(f"certify found {cells[-1]} cells, but the baseline says {base.output}")
    ours = ("prove", "exact", "auto", "refute")
    memory = max(run.megabytes for key in ours for run in runs[key])
    columns = [name, sum(cells), *(f"{total(runs[key]):.2f}" for key in ours), f"{memory:.0f}"]
    if not runs["base"]:
        return markdown([*columns, "", "", ""])
    more, base_time = ">" * any(run.stopped for run in runs["base"]), total(runs["base"])
    ratios = (base_time / total(runs["prove"] + runs[key]) for key in ("exact", "auto"))
    return markdown([*columns, f"{more}{base_time:.1f}", *(f"{more}{r:.0f}×" for r in ratios)])


def start_up(folder: Path) -> str:
    source, certificate = HERE.parent / "certificates" / "estar-truncated.mpl", folder / "c.json"
    commands = {
        "import flint, z3": lambda: python("-c", "import flint, z3"),
        "prove": lambda: certify("prove", source, "-o", certificate),
        "check": lambda: certify("check", certificate),
    }
    times = {k: statistics.median(run().seconds for _ in range(11)) for k, run in commands.items()}
    listed = ", ".join(f"{name} {1000 * seconds:.0f} ms" for name, seconds in times.items())
    return f"{source.name}, median of 11: {listed}"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("workloads", nargs="*", default=COMPARED + TOO_LARGE_FOR_THE_BASELINE)
    parser.add_argument("--seeds", nargs="+", type=int, default=[0, 1, 2])
    parser.add_argument("--limit", type=float, default=150, help="seconds for one baseline run")
    args = parser.parse_args()
    head = ["workload", "cells", "prove s", "check exact s", "check s", "refute s", "peak MB"]
    head += ["baseline s", "ratio, exact", "ratio, default"]
    with tempfile.TemporaryDirectory() as folder:
        print(start_up(Path(folder)), end="\n\n")
        print(markdown([*head]), "|---" * len(head) + "|", sep="\n")
        for name in args.workloads:
            print(row(name, args.seeds, args.limit, Path(folder)), flush=True)


if __name__ == "__main__":
    main()
