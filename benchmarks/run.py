"""Time every feature, through the command and through Python, and print the table of README.md.

    python benchmarks/run.py
    python benchmarks/run.py 'prove, check' explain --seeds 1 2 3

Times are CPU seconds of new processes with their children, as a mean over the seeds. rows.py lists
the jobs, and inputs.py makes their inputs.
"""

import argparse
import os
import re
import subprocess
import sys
from functools import cache
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory, mkdtemp
from typing import NamedTuple

from rows import JOBS, Job

HERE = Path(__file__).resolve().parent
LEAN_CHECKER = HERE.parent / "proofs" / ".lake" / "build" / "bin" / "check"
SHORT = 0.4
"""A run of fewer seconds is the median of three."""

CALL = """\
import contextlib, pathlib, resource, certify
from pathlib import PosixPath
{names} = (getattr(certify, name) for name in {names!r}.split(", "))
A, OUT, ESTAR = {a!r}, {out!r}, {estar!r}
def seconds():
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)
{setup}
start = seconds()
with contextlib.suppress({expected}):
    {python}
print(seconds() - start)
"""


class Run(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def timed(*words: object, status: int = 0) -> Run:
    command = list(map(str, words))
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        output = b"".join(process.stdout or ()).decode()
        _, ending, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(ending) != status:
        sys.exit(f"{' '.join(command)} failed:\n{output[-2000:]}")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Run(usage.ru_utime + usage.ru_stime, megabytes, output)


class Bench:
    """For one seed. It makes inputs in other processes: a child's peak memory starts at ours."""

    def __init__(self, seed: int, folder: str) -> None:
        self.seed, self.folder = seed, folder
        self.input, self.baseline = cache(self._input), cache(self._baseline)

    def _input(self, name: str) -> Path | int:
        if name.isdigit() or not name:
            return int(name or 0)
        folder = mkdtemp(dir=self.folder)
        made = timed(sys.executable, HERE / "inputs.py", name, folder, "--seed", self.seed)
        return Path(made.output.splitlines()[-1])

    def _baseline(self, name: str) -> float:
        """It must count the same cells."""
        run = timed(sys.executable, HERE / "baseline.py", name, "--seed", self.seed)
        (cells,) = re.findall(r"cells: (\d+)", self._once(["prove A -o OUT"], name, 0).output)
        if f" {cells} cells" not in run.output:
            sys.exit(f"certify found {cells} cells, but the baseline says {run.output}")
        return run.seconds

    def _once(self, commands: list[str], name: str, status: int) -> Run:
        runs = []
        with TemporaryDirectory(dir=self.folder) as folder:
            for command in commands:
                first, *words = (self._word(word, name, folder) for word in command.split())
                certify = [sys.executable, "-m", "certify", first]
                program = [LEAN_CHECKER] if first == "lean-checker" else certify
                runs.append(timed(*program, *words, status=status))
        seconds, megabytes, outputs = zip(*runs, strict=True)
        return Run(sum(seconds), max(megabytes), outputs[-1])

    def _word(self, word: str, name: str, folder: str) -> object:
        if word.startswith("OUT"):
            return Path(folder, word)
        if word.startswith("{"):
            return self.input(word.strip("{}"))
        return (
            self.input({"A": name, "ESTAR": "estar.mpl"}[word]) if word in ("A", "ESTAR") else word
        )

    def commands(self, commands: list[str], name: str, status: int = 0) -> Run:
        runs = [self._once(commands, name, status)]
        if runs[0].seconds < SHORT * len(commands):
            runs += [self._once(commands, name, status) for _ in range(2)]
        return runs[0]._replace(seconds=median(run.seconds for run in runs))

    def call(self, job: Job, name: str) -> Run:
        """The function is imported beforehand; what it imports when it is called counts."""
        python = re.sub(r"\{([a-z].*?)\}", lambda m: repr(self.input(m[1])), job.python or "")
        names = set(re.findall(r"(\w+)\(", f"{job.setup} {job.python}")) - {"str"}
        with TemporaryDirectory(dir=self.folder) as folder:
            script = CALL.format(
                names=", ".join(["Verdict", *names]),
                a=self.input(name),
                out=Path(folder, "OUT"),
                estar=self.input("estar.mpl"),
                setup=job.setup,
                expected="certify.NoClaim" if job.status else "",
                python=python,
            )
            run = timed(sys.executable, "-c", script)
        return run._replace(seconds=float(run.output.splitlines()[-1]))

    def yardstick(self, job: Job, name: str) -> float:
        if job.beside == "baseline":
            return self.baseline(name)
        if job.beside == "kernel":
            return self.commands(["check A --signs exact"], name).seconds
        return self.commands(job.commands, plain_network(name)).seconds


def plain_network(name: str) -> str:
    size = name.partition("-")[2].partition("+")[0]
    return f"plain-{size}" if name.endswith(".pt2") else f"dense-{size}"


def print_rows(job: Job, benches: list[Bench]) -> None:
    previous = None
    for name in job.inputs:
        runs = [bench.commands(job.commands, name, job.status) for bench in benches if job.commands]
        calls = [bench.call(job, name) for bench in benches if job.python]
        seconds = mean(run.seconds for run in runs or calls)
        ratio = ""
        if job.beside == "previous" and previous:
            ratio = f"{seconds / previous:.1f} × the row above"
        elif job.beside not in ("previous", None):
            other = mean(bench.yardstick(job, name) for bench in benches)
            ratio = {
                "baseline": f"the baseline takes {other / seconds:.0f} ×",
                "kernel": f"{seconds / other:.1f} × `check --signs exact`",
                "plain": f"{seconds / other:.1f} × {plain_network(name)}",
            }[job.beside]
        times = (
            f"{mean(run.seconds for run in some):.2f}" if some else "" for some in (runs, calls)
        )
        memory = f"{max(run.megabytes for run in runs or calls):.0f}"
        cells = (job.name, name.removesuffix(".locality"), *times, memory, ratio)
        print(f"| {' | '.join(cells)} |", flush=True)
        previous = seconds


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    jobs = {job.name: job for job in JOBS}
    parser.add_argument("jobs", nargs="*", default=list(jobs), help="; ".join(jobs))
    parser.add_argument("--seeds", nargs="+", type=int, default=[1])
    args = parser.parse_args()
    if unknown := set(args.jobs) - set(jobs):
        parser.error(f"no such job: {'; '.join(unknown)}")
    print("| Job | Input | Command, s | Python, s | Peak MB | Ratio |\n" + "|---" * 6 + "|")
    with TemporaryDirectory() as folder:
        # As after an installation, Python reads compiled modules.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        benches = [Bench(seed, folder) for seed in args.seeds]
        for name in args.jobs:
            print_rows(jobs[name], benches)


if __name__ == "__main__":
    main()
