"""`check --lean`: the opinion of the checker that is proved sound in Lean."""

from pathlib import Path
from subprocess import TimeoutExpired
from tempfile import TemporaryDirectory
from typing import NamedTuple

from msgspec.structs import replace

from certify.checking.verdict import Verdict, refusal, with_line
from certify.kernel.core import errors as kernel
from certify.support.errors import InputError
from certify.support.files import StrPath
from certify.support.lake import build, find_project, started
from certify.support.progress import Progress, silent

VERDICTS = ("verified", "rejected", "malformed", "undecided")
_SECONDS, _SECONDS_A_MEGABYTE = 120, 30
"""A last resort. The checker bounds its work on derived steps, and otherwise each operation."""


class LeanVerdict(NamedTuple):
    verdict: str
    reason: str


def build_checker(proofs: StrPath | None = None, progress: Progress = silent) -> str:
    """The path of the Lean checker, up to date. Building it checks its soundness proofs."""
    project = find_project(proofs, option="--proofs")
    build(project, "check", progress=progress)
    return str(project / ".lake" / "build" / "bin" / "check")


def ask_lean(checker: str, certificates: list[bytes]) -> list[LeanVerdict]:
    """It reads copies of the bytes, so a file that changes meanwhile cannot be judged instead."""
    names = [f"{number}.json" for number in range(len(certificates))]
    seconds = _SECONDS + _SECONDS_A_MEGABYTE * sum(map(len, certificates)) // 10**6
    try:
        with TemporaryDirectory(prefix="certify-") as folder:
            for name, data in zip(names, certificates, strict=True):
                Path(folder, name).write_bytes(data)
            with started([checker, *names], folder) as run:
                output, _ = run.communicate(timeout=seconds)
    except TimeoutExpired:
        return [LeanVerdict("undecided", f"it gave no answer in {seconds} s")] * len(names)
    except OSError as error:
        raise InputError(f"cannot run the Lean checker {checker}: {error.strerror}") from None
    rows = (line.split("\t") for line in output.split("\n"))
    found = {r[1]: LeanVerdict(r[0], r[2]) for r in rows if len(r) == 3 and r[0] in VERDICTS}
    lost = LeanVerdict("undecided", f"it stopped with status {run.returncode}")
    return [found.get(name, lost) if 0 <= run.returncode <= 3 else lost for name in names]


def with_lean(verdict: Verdict, checker: str, data: bytes, is_estar: bool) -> Verdict:
    """A claim is verified only if both checkers verify it. If they clash, one of them has a bug."""
    (lean,) = ask_lean(checker, [data])
    refused = verdict.status in (1, 2) and verdict.code != "limit"
    # A verified file's line is its kind, then `; ` and what else is known of the claim.
    its_kind, *details = lean.reason.split("; ")
    error: kernel.KernelError | None = None
    if (verdict and lean.verdict == "rejected") or (refused and lean.verdict == "verified"):
        problem = "the kernel and the Lean checker disagree; this is a bug in certify"
        said = verdict.verdict if verdict else f"{verdict.verdict} [{verdict.code}]"
        error = kernel.KernelError("disagreement", problem, kernel=said)
    elif verdict and lean.verdict != "verified":
        error = kernel.Undecided("lean", "the kernel verifies it, but the Lean checker does not")
    elif verdict and (its_kind, "the target is E⋆" in details) != (verdict.kind, is_estar):
        problem = "the kernel and the Lean checker verify other claims; this is a bug in certify"
        said = f"{verdict.kind}, of E⋆" if is_estar else f"{verdict.kind}, not of E⋆"
        error = kernel.KernelError("disagreement", problem, kernel=said)
    if error:
        verdict = replace(refusal(error, verdict.file), kind=verdict.kind, digest=verdict.digest)
    return with_line(verdict, f"Lean checker: {lean.verdict} ({lean.reason})", lean=lean._asdict())
