"""`certify.lean`: compile a file of theorems against the proofs, and judge what it leaves.

A file controls its own options and messages, so those can only count against it. It is accepted
by proofs/Judge.lean, which reads the compiled declarations in a process of its own.
"""

import json
import os
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import msgspec

from certify.support import lake
from certify.support.files import StrPath, decode, read_bytes
from certify.support.progress import Progress, silent

_PREAMBLE = "import Judge.Examples\n"
_OPTIONS = ("--json", "-Dlinter.defProp=false")
"""That import makes definitions of examples, which must not earn the file a warning."""


class Compiled(NamedTuple):
    """It is true only if the file has theorems, and all of it is proved on the standard axioms."""

    compiles: bool
    output: str
    """Lean's messages, and the reasons for a refusal."""
    theorems: tuple[str, ...] = ()
    """The full names of those that were accepted."""

    def __bool__(self) -> bool:
        return self.compiles


class _Position(msgspec.Struct):
    line: int
    column: int


class _Message(msgspec.Struct):
    """A line of `lean --json`."""

    severity: str
    pos: _Position
    data: str

    def about(self, file: str) -> str:
        """Further lines are indented, so that none can pass for one of ours."""
        line = max(self.pos.line - _PREAMBLE.count("\n"), 1)
        text = "\n  ".join(self.data.splitlines())
        return f"{file}:{line}:{self.pos.column}: {self.severity}: {text}"


def built_proofs(proofs: StrPath | None = None, progress: Progress = silent) -> Path:
    """The folder of the proofs, once all that written files and their judge import is built."""
    project = lake.find_project(proofs, option="--proofs")
    lake.build(project, "Checker.Written", "Judge.Examples", "judge", progress=progress)
    return project


def lean(file: StrPath, *, proofs: StrPath | None = None, progress: Progress = silent) -> Compiled:
    """Check a file from `explain`, with any theorems that were added to it.

    It is refused for an error or a warning, for `sorry`, for any axiom but `propext`,
    `Classical.choice` and `Quot.sound`, and if it has no theorem. If Lean runs out of memory,
    this raises `NoClaim`.
    """
    name = os.fspath(file)
    text = decode(read_bytes(file), name)
    project = built_proofs(proofs, progress)
    with TemporaryDirectory(prefix="certify-") as folder:
        source = Path(folder, "Judged.lean")
        source.write_bytes((_PREAMBLE + text).encode())
        # The kernel's work is most of the cost, and the judge does all of it again.
        result, kernel_objects = _judge(project, source, name, "-Ddebug.skipKernelTC=true")
        if kernel_objects:  # With its kernel on, Lean names the line.
            result, _ = _judge(project, source, name)
    return result


def _judge(project: Path, source: Path, name: str, *options: str) -> tuple[Compiled, bool]:
    """The verdict, and whether it is a refusal by the judge's kernel."""
    clean, lines = _compile(project, source, name, *options)
    if not clean:
        return Compiled(False, "\n".join(lines)), False
    judge, compiled = project / ".lake/build/bin/judge", source.with_suffix(".olean")
    answered, answer = lake.run(project, "env", str(judge), str(compiled))
    if not answered:
        return Compiled(False, f"{name}: what Lean compiled cannot be read: {answer}"), False
    report = json.loads(answer)
    faults = [_assumption(*pair) for pair in report["assumed"]]
    if objection := report["objection"]:
        faults.append("\n  ".join(objection.splitlines()))
    if not report["theorems"]:
        faults.append("it has no theorem")
    output = "\n".join([*lines, *(f"{name}: {fault}" for fault in faults)])
    accepted = () if faults else tuple(report["theorems"])
    return Compiled(not faults, output, accepted), bool(objection)


def _compile(project: Path, source: Path, name: str, *options: str) -> tuple[bool, list[str]]:
    """Whether Lean compiled it without an error or a warning, and its messages."""
    compiled = source.with_suffix(".olean")
    compiled.unlink(missing_ok=True)
    places = (f"--root={source.parent}", f"--o={compiled}", str(source))
    clean, output = lake.run(project, "env", "lean", *_OPTIONS, *options, *places)
    lines = []
    for line in filter(None, output.split("\n")):
        try:
            message = msgspec.json.decode(line, type=_Message)
        except msgspec.DecodeError:
            lines.append(f"{name}: output: {line}")
        else:
            clean &= message.severity == "information"
            lines.append(message.about(name))
    if clean and not compiled.exists():
        return False, [*lines, f"{name}: it stopped Lean before its end"]
    return clean, lines


def _assumption(declaration: str, axiom: str) -> str:
    if axiom == "sorryAx":
        return f"{declaration} has an unfinished proof (sorry)"
    if declaration == axiom:
        return f"it declares the axiom {axiom}"
    return f"{declaration} rests on the axiom {axiom}, which is none of the standard three"
