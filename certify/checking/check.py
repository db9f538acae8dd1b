"""`certify.check`: the kernel's verdict on a certificate, bound to what the user means."""

import os
from collections.abc import Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from certify.checking.expected import Expected
from certify.checking.sign_claims import sign_claims
from certify.checking.solver import Mode, Settled, second_opinion
from certify.checking.verdict import Verdict, acceptance, refusal, with_line
from certify.kernel.core import errors as kernel
from certify.kernel.core.budget import budget
from certify.kernel.verdict import Verified, verify
from certify.support.errors import CertifyError, InputError, NoClaim, Rejected, Status
from certify.support.files import StrPath, files_in, read_bytes
from certify.support.progress import Progress, silent
from certify.support.workers import Failure, File, Workers

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from certify.generate.certificate import Certificate
    from certify.inputs import Source

    CertificateLike = Certificate | bytes | StrPath


def content(certificate: "CertificateLike") -> bytes:
    if isinstance(certificate, str | os.PathLike):
        return read_bytes(certificate)
    return bytes(certificate)


class Means(Struct, frozen=True):
    """Who else is asked: z3, the Lean checker at this path, any solver through this folder."""

    signs: Mode
    lean: str | None
    smt2: str | None

    @classmethod
    def of(
        cls, signs: Mode, lean: "bool | StrPath", smt2: StrPath | None, progress: Progress
    ) -> "Means":
        if signs not in ("auto", "z3", "exact"):
            raise InputError("signs is one of auto, z3 and exact")
        checker = None
        if lean is not False:
            from certify.checking.lean_checker import build_checker

            checker = build_checker(None if lean is True else lean, progress)
        return cls(signs, checker, None if smt2 is None else os.fspath(smt2))


def _judge(
    certificate: "CertificateLike",
    file: str | None,
    expected: Expected,
    means: Means,
    progress: Progress,
) -> Verdict:
    try:
        data = content(certificate)
    except InputError as error:
        return refusal(kernel.Malformed("file", str(error)), file)
    files = None
    if means.smt2 is not None:
        from certify.checking.smt_files import ClaimFiles

        files = ClaimFiles(means.smt2, file, data)
    try:
        result = verify(data, progress)
        if files:
            every = sign_claims(result.proof)
            claims = [*every.lemmas, *every.plain]
            with budget(len(data)):
                files.write(claims)
        settled = second_opinion(sign_claims(result.proof), means.signs, progress)
    except kernel.KernelError as error:
        verdict = refusal(error, file)
    else:
        try:
            expected.enforce(result)
        except kernel.Rejected as error:
            return replace(refusal(error, file), kind=result.kind, digest=result.digest)
        verdict = acceptance(result, settled, file, list(expected.digests))
        if expected.covers_less(result):
            line = "for the export, the claim covers only graphs with an edge"
            verdict = with_line(verdict, line, needs_an_edge=True)
    if files and (verdict or files.count):
        line = f"sign claims written as SMT-LIB: {files.claims}"
        line += f", in {files.prefix}-*.smt2".replace("\n", "\\n") if files.count else ""
        written = {"files": files.count, "claims": files.claims, "prefix": files.prefix}
        verdict = with_line(verdict, line, smt2=written)
    if means.lean:
        from certify.checking.lean_checker import with_lean

        return with_lean(verdict, means.lean, data)
    return verdict


def check(
    certificate: "CertificateLike",
    *,
    against: "Source | None" = None,
    kind: str | None = None,
    target: "Source | None" = None,
    signs: Mode = "auto",
    lean: "bool | StrPath" = False,
    smt2: StrPath | None = None,
    progress: Progress = silent,
) -> Verdict:
    """Verify a certificate, given as a file, as bytes or as the generator made it.

    With `lean`, which is true or the path of proofs/, the Lean checker must verify it too.
    `smt2` is a folder that gets each sign claim as a file.
    """
    file = os.fspath(certificate) if isinstance(certificate, str | os.PathLike) else None
    expected = Expected.of(against, kind, target)
    return _judge(certificate, file, expected, Means.of(signs, lean, smt2, progress), progress)


def check_all(
    paths: Iterable[StrPath],
    *,
    against: "Source | None" = None,
    kind: str | None = None,
    target: "Source | None" = None,
    signs: Mode = "auto",
    lean: "bool | StrPath" = False,
    smt2: StrPath | None = None,
    jobs: int = 1,
    executor: "Executor | None" = None,
    progress: Progress = silent,
) -> Iterator[Verdict]:
    """The verdicts on files and folders, in order. A file whose worker dies is undecided."""
    files = files_in(paths, [".json"])
    workers = Workers(jobs, executor)
    expected, means = Expected.of(against, kind, target), Means.of(signs, lean, smt2, progress)
    job = partial(_judge_file, expected, means, progress if workers.here else silent)
    for done, verdict in enumerate(workers.map(job, map(File, files), _unfinished), 1):
        progress("files", done, len(files))
        yield verdict


def _judge_file(expected: Expected, means: Means, progress: Progress, file: File) -> Verdict:
    certificate = file.path if file.data is None else file.data
    return _judge(certificate, file.path, expected, means, progress)


def _unfinished(file: File, failure: Failure) -> Verdict:
    facts = {"code": "unfinished", "message": failure.reason}
    report = (f"[unfinished] {failure.reason}",)
    return Verdict("undecided", failure.status, file.path, report=report, facts=facts)


def verified(
    certificate: "CertificateLike", signs: Mode = "auto", progress: Progress = silent
) -> tuple[Verified, Settled]:
    """All that the kernel has verified, for commands that go on from there; or else an error."""
    try:
        result = verify(content(certificate), progress)
        return result, second_opinion(sign_claims(result.proof), signs, progress)
    except kernel.KernelError as error:
        kinds = {kind.status: kind for kind in (Rejected, InputError, NoClaim, CertifyError)}
        raise kinds[Status(error.status)](f"{error.verdict}: {error}") from error
