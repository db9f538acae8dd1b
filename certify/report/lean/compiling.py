"""`certify.lean`: compile written theorems against the proofs."""

from pathlib import Path
from typing import NamedTuple

from certify.support.files import StrPath, read_bytes
from certify.support.lake import build, find_project, run_lean
from certify.support.progress import Progress, silent


class Compiled(NamedTuple):
    """It is true only if Lean accepted the file without a warning."""

    compiles: bool
    output: str
    """What Lean printed: the axioms, or its objections."""

    def __bool__(self) -> bool:
        return self.compiles


def built_proofs(proofs: StrPath | None = None, progress: Progress = silent) -> Path:
    """The folder of the proofs, once all that written files import is built."""
    project = find_project(proofs, option="--proofs")
    build(project, "Checker.Written", progress=progress)
    return project


def lean(file: StrPath, *, proofs: StrPath | None = None, progress: Progress = silent) -> Compiled:
    """Compile a file from `explain`. To Lean an unfinished proof is a warning, so warnings fail."""
    text = read_bytes(file).decode("utf-8-sig", errors="replace")
    project = built_proofs(proofs, progress)
    return Compiled(*run_lean(project, text, "-DwarningAsError=true"))
