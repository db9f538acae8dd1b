"""Timing a whole process, by its CPU time, which other work on the machine disturbs least."""

import os
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent


class Run(NamedTuple):
    seconds: float
    megabytes: float
    output: str
    stopped: bool


def python(*arguments: object, limit: float = 3600) -> Run:
    """CPU time and peak memory of a new interpreter. It must succeed, or reach the limit."""
    start = time.perf_counter()
    command = [sys.executable, *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        timer = threading.Timer(limit, process.kill)
        timer.start()
        try:
            output = "".join(process.stdout or ())
            _, status, usage = os.wait4(process.pid, 0)
        finally:
            timer.cancel()
    if status and time.perf_counter() - start < limit:
        sys.exit(f"{' '.join(command)} failed:\n{output}")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Run(usage.ru_utime + usage.ru_stime, megabytes, output, stopped=bool(status))


def certify(*arguments: object) -> Run:
    return python("-m", "certify", *arguments)


def write_workload(name: str, seed: int, folder: Path) -> Path:
    """An input of workloads.py."""
    path = folder / f"{name}.{'json' if name.startswith('dense') else 'mpl'}"
    path.write_text(python(HERE / "workloads.py", name, "--seed", seed).output)
    return path


def write_shape(name: str, seed: int, folder: Path) -> Path:
    """An input of shapes.py."""
    suffixes = {"res": "mpl", "jk": "mpl", "graph": "edges"}
    path = folder / f"{name}.{suffixes.get(name.partition('-')[0], 'json')}"
    path.write_text(python(HERE / "shapes.py", name, "--seed", seed).output)
    return path


def markdown(columns: list[object]) -> str:
    return f"| {' | '.join(map(str, columns))} |"
