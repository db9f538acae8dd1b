"""Timing a whole process."""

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
    """Wall time and peak memory of a new interpreter. It must succeed, or reach the limit."""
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
    seconds = time.perf_counter() - start
    if status and seconds < limit:
        sys.exit(f"{' '.join(command)} failed:\n{output}")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Run(min(seconds, limit), megabytes, output, stopped=bool(status))


def certify(*arguments: object) -> Run:
    return python("-m", "certify", *arguments)


def write_workload(name: str, seed: int, folder: Path) -> Path:
    path = folder / f"{name}.{'json' if name.startswith('dense') else 'mpl'}"
    with path.open("w") as file:
        command = [sys.executable, str(HERE / "workloads.py"), name, "--seed", str(seed)]
        subprocess.run(command, stdout=file, check=True)
    return path


def markdown(columns: list[object]) -> str:
    return f"| {' | '.join(map(str, columns))} |"
