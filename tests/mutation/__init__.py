"""Attempts to break the checkers: changed certificates, changed kernels, and fuzzed input."""

import sys
from pathlib import Path

# The workloads' folder is on the path under pytest, but not under `python -m`.
sys.path.append(str(Path(__file__).parents[2] / "benchmarks"))
