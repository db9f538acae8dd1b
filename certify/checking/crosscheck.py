"""Opinions from outside the kernel: the checker in Lean, and files for any SMT solver."""

import os
import subprocess
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from certify.kernel.solver import SignClaim, smt2
from certify.support.errors import InputError
from certify.support.files import StrPath, atomic
from certify.support.lake import find_project, run_lake

VERDICTS = ("verified", "rejected", "malformed", "undecided")


class LeanVerdict(NamedTuple):
    verdict: str
    reason: str

    def claims_the_same(self, kind: str | None, target_is_estar: bool) -> bool:
        """A verified file's line is its kind, then `; ` and what else is known of the claim."""
        its_kind, *details = self.reason.split("; ")
        return (its_kind, "the target is E⋆" in details) == (kind, target_is_estar)


def build_checker(proofs: StrPath | None = None) -> str:
    """The path of the Lean checker, up to date. Building it checks its soundness proofs."""
    project = find_project(proofs, option="--proofs")
    built = run_lake(project, "build", "--wfail", "check")
    if built.returncode:
        output = (built.stdout + built.stderr).strip()[-2000:]
        raise InputError(f"the Lean checker in {project} does not build:\n{output}")
    return str(project / ".lake" / "build" / "bin" / "check")


def ask_lean(checker: str, certificates: list[bytes]) -> list[LeanVerdict]:
    """It reads copies of the bytes, so a file that changes meanwhile cannot be judged instead."""
    names = [f"{number}.json" for number in range(len(certificates))]
    try:
        with TemporaryDirectory(prefix="certify-") as folder:
            for name, data in zip(names, certificates, strict=True):
                Path(folder, name).write_bytes(data)
            run = subprocess.run([checker, *names], cwd=folder, capture_output=True)
    except OSError as error:
        raise InputError(f"cannot run the Lean checker {checker}: {error.strerror}") from None
    rows = (line.split("\t") for line in run.stdout.decode(errors="replace").split("\n"))
    found = {r[1]: LeanVerdict(r[0], r[2]) for r in rows if len(r) == 3 and r[0] in VERDICTS}
    lost = LeanVerdict("undecided", f"it stopped with status {run.returncode}")
    return [found.get(name, lost) if 0 <= run.returncode <= 3 else lost for name in names]


class ClaimFiles:
    """Writes one certificate's sign claims. The names hold its hash, so no two share one."""

    def __init__(self, folder: str, file: str | None, data: bytes) -> None:
        stem = "certificate" if file in (None, "-") else Path(str(file)).stem[:50]
        self.folder, self.count = folder, 0
        self.prefix = os.path.join(folder, f"{stem}-{sha256(data).hexdigest()[:12]}")
        try:
            os.makedirs(folder, exist_ok=True)
        except OSError as error:
            raise InputError(f"cannot make the folder {folder}: {error.strerror}") from None

    def write(self, claim: SignClaim) -> None:
        self.count += 1
        path = Path(f"{self.prefix}-{self.count:05}.smt2")
        text = (
            "; The sign claim holds exactly if this is unsatisfiable.\n"
            "(set-info :smt-lib-version 2.6)\n(set-logic QF_NRA)\n"
            f"{smt2(claim.conditions)}\n(check-sat)\n(exit)\n"
        ).encode()
        if not os.path.lexists(path):
            with atomic(path) as file:
                file.write(text)
        elif not (path.is_file() and os.access(path, os.R_OK) and path.read_bytes() == text):
            raise InputError(f"{path} exists and holds something else; choose another folder")
