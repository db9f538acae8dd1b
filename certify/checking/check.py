"""`certify.check`: the kernel's verdict on a certificate, bound to what the user means."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from certify.checking.expected import Expected
from certify.checking.verdict import (
    KINDS_WITH_SIGNS,
    Mode,
    Settled,
    Verdict,
    acceptance,
    refusal,
    with_line,
)
from certify.kernel.core import errors as kernel
from certify.kernel.core.budget import budget
from certify.kernel.verdict import Verified, verify
from certify.support.errors import CertifyError, InputError, NoClaim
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


class Means:
    """How to check, and who else is asked: z3, the Lean checker, any solver through a folder."""

    def __init__(
        self,
        plain: bool,
        signs: Mode,
        lean: "bool | StrPath",
        smt2: StrPath | None,
        progress: Progress,
    ) -> None:
        if signs not in ("auto", "z3", "exact"):
            raise InputError("signs is one of auto, z3 and exact")
        self.plain, self.signs = plain, signs
        self.smt2 = None if smt2 is None else os.fspath(smt2)
        self.lean = None
        if lean is not False:
            from certify.checking.lean_checker import build_checker

            self.lean = build_checker(None if lean is True else lean, progress)


def _judge(
    certificate: "CertificateLike",
    file: str | None,
    expected: Expected,
    means: Means,
    progress: Progress,
) -> tuple[Verdict, Verified | None]:
    try:
        data = content(certificate)
    except InputError as error:
        return refusal(kernel.Malformed("file", str(error)), file), None
    files = result = None
    if means.smt2 is not None:
        from certify.checking.sign_claims import ClaimFiles, every_claim

        files = ClaimFiles(means.smt2, file, data)
    try:
        result = verify(data, "plain" if means.plain else None, progress)
        if files:
            files.write(every_claim(result.proof))
        signs = _settled(result, means.signs, len(data), progress)
    except kernel.KernelError as error:
        verdict = refusal(error, file)
    else:
        try:
            expected.enforce(result, data)
        except kernel.Rejected as error:
            return replace(refusal(error, file), kind=result.kind, digest=result.digest), None
        verdict = acceptance(result, signs, file, list(expected.digests))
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

        proof = result.proof if result else None
        is_estar = proof is not None and proof.kind == "refutation" and proof.target_is_estar
        verdict = with_lean(verdict, means.lean, data, is_estar)
    return verdict, result


def _settled(result: Verified, mode: Mode, file_bytes: int, progress: Progress) -> Settled:
    if result.kind not in KINDS_WITH_SIGNS:
        return Settled(mode, lemmas=0, complete=mode != "exact", claims=0)
    if mode == "exact":
        return Settled(mode, result.proof.sign_lemmas)
    from certify.checking.solver import second_opinion

    return second_opinion(result.proof, mode, file_bytes, progress)


def check(
    certificate: "CertificateLike",
    *,
    against: "Source | None" = None,
    kind: str | None = None,
    target: "Source | None" = None,
    plain: bool = False,
    signs: Mode = "auto",
    lean: "bool | StrPath" = False,
    smt2: StrPath | None = None,
    progress: Progress = silent,
) -> Verdict:
    """Verify a certificate, given as a file, as bytes or as the generator made it.

    The verdict's `claim` is what was verified. With `plain` the rules alone are applied, however
    large the certificate is. With `lean`, which is true or the path of proofs/, the Lean checker
    must verify it too. `smt2` is a folder that gets each sign claim as a file.
    """
    file = os.fspath(certificate) if isinstance(certificate, str | os.PathLike) else None
    expected = Expected(against, kind, target)
    means = Means(plain, signs, lean, smt2, progress)
    verdict, result = _judge(certificate, file, expected, means, progress)
    if verdict:  # FLINT's numbers do not pickle, so what was verified is kept beside the fields.
        vars(verdict)["verified"] = result
    return verdict


def check_own(
    certificate: "Certificate",
    against: "Source | None",
    target: "Source | None",
    progress: Progress,
) -> Verdict:
    """Of a certificate that we have just made, so that a rejection is a bug."""
    verdict = check(certificate, against=against, target=target, progress=progress)
    if not verdict:
        error = NoClaim if verdict.code in ("budget", "limit") else CertifyError
        raise error(f"the kernel does not verify the certificate: {verdict}")
    return verdict


def rules_need_at_most(work: int, document: dict[str, Any]) -> bool:
    """Whether the rules alone verify this locality certificate with so much of the budget."""
    from certify.kernel.locality.records import LocalityRecord
    from certify.kernel.locality.verify import verify_locality

    fields = {key: document[key] for key in LocalityRecord.__struct_fields__}
    with suppress(kernel.Undecided), budget(work):
        verify_locality(fields, "plain", silent)
        return True
    return False


def check_all(
    paths: Iterable[StrPath],
    *,
    against: "Source | None" = None,
    kind: str | None = None,
    target: "Source | None" = None,
    plain: bool = False,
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
    expected = Expected(against, kind, target)
    means = Means(plain, signs, lean, smt2, progress)
    job = partial(_judge_file, expected, means, progress if workers.here else silent)
    for done, verdict in enumerate(workers.map(job, map(File, files), _unfinished), 1):
        progress("files", done, len(files))
        yield verdict


def _judge_file(expected: Expected, means: Means, progress: Progress, file: File) -> Verdict:
    certificate = file.path if file.data is None else file.data
    verdict, _ = _judge(certificate, file.path, expected, means, progress)
    return verdict


def _unfinished(file: File, failure: Failure) -> Verdict:
    facts = {"code": "unfinished", "message": failure.reason}
    report = (f"[unfinished] {failure.reason}",)
    return Verdict(
        "undecided", failure.status, file.path, report=report, facts=facts, code="unfinished"
    )
