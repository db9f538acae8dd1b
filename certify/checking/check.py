"""`certify.check`: the kernel's verdict on a certificate, bound to what the user means."""

import os
from collections.abc import Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, get_args

from msgspec import Struct
from msgspec.structs import replace

from certify.kernel import errors as kernel
from certify.kernel.expression import read_expression
from certify.kernel.solver import Mode
from certify.kernel.verdict import Verified, verify
from certify.support.errors import CertifyError, InputError, NoClaim, Rejected
from certify.support.files import StrPath, read_bytes
from certify.support.progress import Progress, silent
from certify.support.workers import each, files_in

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from certify.generate.certificate import Certificate
    from certify.inputs import Source

    CertificateLike = Certificate | bytes | StrPath

Kind = Literal["locality", "refutation", "separation"]
_LINES = 80
_NOTES, _NOTE_LENGTH = 10, 400


class Verdict(Struct, frozen=True):
    """The outcome for one certificate, as plain data. It is true only if the claim is verified."""

    verdict: str
    """`verified`, `rejected`, `malformed` or `undecided`."""
    status: int
    file: str | None = None
    kind: str | None = None
    digest: str | None = None
    report: tuple[str, ...] = ()
    """The expression and the claim as the kernel read them, or else what is wrong."""
    facts: dict[str, Any] = {}  # msgspec copies an empty default.
    """How signs were settled and what was bound; or the error's code and place."""

    def __bool__(self) -> bool:
        return self.verdict == "verified"

    def __str__(self) -> str:
        file = "" if self.file is None else self.file.replace("\n", "\\n") + ": "
        kind = f" {self.kind} certificate" if self.kind else ""
        lines = list(self.report)
        if len(lines) > _LINES:
            left_out = f"... {len(lines) - _LINES} more steps; `certify explain` shows them"
            lines[_LINES // 2 : -_LINES // 2] = [left_out]
        return "\n  ".join([f"{file}{self.verdict}{kind}", *lines])


class Expected(Struct, frozen=True):
    """What the user asked the certificate to be about. Expressions are held as their digests."""

    against: str | None = None
    kind: Kind | None = None
    target: str | None = None

    @classmethod
    def of(cls, against: "Source | None", kind: Kind | None, target: "Source | None") -> "Expected":
        if kind not in (None, *get_args(Kind)):
            raise InputError(f"kind is one of {', '.join(get_args(Kind))}")
        return cls(_digest(against), kind, _digest(target))

    def enforce(self, result: Verified) -> None:
        target = getattr(result.proof, "target", None)
        for what, expected, found in (
            ("kind", self.kind, result.kind),
            ("expression", self.against, result.expression.digest),
            ("target", self.target, target.digest if target else f"none, in a {result.kind}"),
        ):
            if expected is not None and expected != found:
                problem = f"the certificate holds, but its {what} is not the one that you asked for"
                raise kernel.Rejected(f"other-{what}", problem, expected=expected, found=found)


def _digest(source: "Source | None") -> str | None:
    if source is None:
        return None
    from certify.inputs import as_expression
    from certify.language.to_json import statement

    try:
        return read_expression(statement(as_expression(source))).digest
    except kernel.Malformed as error:
        raise InputError(str(error)) from None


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
    def of(cls, signs: Mode, lean: "bool | StrPath", smt2: StrPath | None) -> "Means":
        if signs not in ("auto", "z3", "exact"):
            raise InputError("signs is one of auto, z3 and exact")
        checker = None
        if lean is not False:
            from certify.checking.crosscheck import build_checker

            checker = build_checker(None if lean is True else lean)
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
        return _refusal(kernel.Malformed("file", str(error)), file)
    files = None
    if means.smt2 is not None:
        from certify.checking.crosscheck import ClaimFiles

        files = ClaimFiles(means.smt2, file, data)
    try:
        result = verify(data, means.signs, progress, files.write if files else None)
    except kernel.KernelError as error:
        verdict = _refusal(error, file)
    else:
        try:
            expected.enforce(result)
        except kernel.Rejected as error:
            return replace(_refusal(error, file), kind=result.kind, digest=result.digest)
        verdict = _acceptance(result, file, expected)
    if files and (verdict or files.count):
        line = f"sign claims written as SMT-LIB: {files.count}"
        line += f", in {files.prefix}-*.smt2".replace("\n", "\\n") if files.count else ""
        verdict = _added(verdict, line, smt2={"files": files.count, "prefix": files.prefix})
    return _with_lean(verdict, means.lean, data) if means.lean else verdict


def _refusal(error: kernel.KernelError, file: str | None) -> Verdict:
    facts = {"code": error.code, "message": error.message, **error.details}
    return Verdict(error.verdict, error.status, file, report=(str(error),), facts=facts)


def _acceptance(result: Verified, file: str | None, expected: Expected) -> Verdict:
    bound = {"expression": expected.against, "target": expected.target}
    notes = [f"its {what} is the one that you gave" for what, given in bound.items() if given]
    facts: dict[str, Any] = {"expression_digest": result.expression.digest}
    facts |= {"signs": result.signs._asdict(), "claim": result.proof.claim()}
    facts |= getattr(result.proof, "facts", {})
    if remarks := _notes(result.remarks):
        notes += [f"unchecked remark: {remark}" for remark in remarks]
        facts["unchecked_remarks"] = remarks
    report = (*result.report(), *notes)
    return Verdict("verified", 0, file, result.kind, result.digest, report, facts)


def _added(verdict: Verdict, line: str, **facts: object) -> Verdict:
    return replace(verdict, report=(*verdict.report, line), facts=verdict.facts | facts)


def _with_lean(verdict: Verdict, checker: str, data: bytes) -> Verdict:
    """A claim is verified only if both checkers verify it. If they clash, one of them has a bug."""
    from certify.checking.crosscheck import ask_lean

    (lean,) = ask_lean(checker, [data])
    refused = verdict.status in (1, 2) and verdict.facts["code"] != "limit"
    is_estar = verdict.facts.get("target_is_estar", False)
    error: kernel.KernelError | None = None
    if (verdict and lean.verdict == "rejected") or (refused and lean.verdict == "verified"):
        problem = "the kernel and the Lean checker disagree; this is a bug in certify"
        said = verdict.verdict if verdict else f"{verdict.verdict} [{verdict.facts['code']}]"
        error = kernel.KernelError("disagreement", problem, kernel=said)
    elif verdict and lean.verdict != "verified":
        error = kernel.Undecided("lean", "the kernel verifies it, but the Lean checker does not")
    elif verdict and not lean.claims_the_same(verdict.kind, is_estar):
        problem = "the kernel and the Lean checker verify other claims; this is a bug in certify"
        said = f"{verdict.kind}, of E⋆" if is_estar else f"{verdict.kind}, not of E⋆"
        error = kernel.KernelError("disagreement", problem, kernel=said)
    if error:
        verdict = replace(_refusal(error, verdict.file), kind=verdict.kind, digest=verdict.digest)
    return _added(verdict, f"Lean checker: {lean.verdict} ({lean.reason})", lean=lean._asdict())


def _notes(remarks: dict[str, Any]) -> list[str]:
    """The file's notes on its model. They are a stranger's text: few, short and quoted."""
    notes = remarks.get("notes")
    texts = [note for note in notes if isinstance(note, str)] if isinstance(notes, list) else []
    return [repr(text[:_NOTE_LENGTH]) for text in texts[:_NOTES]]


def check(
    certificate: "CertificateLike",
    *,
    against: "Source | None" = None,
    kind: Kind | None = None,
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
    return _judge(certificate, file, expected, Means.of(signs, lean, smt2), progress)


def check_all(
    paths: Iterable[StrPath],
    *,
    against: "Source | None" = None,
    kind: Kind | None = None,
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
    here = executor is None and jobs == 1
    expected, means = Expected.of(against, kind, target), Means.of(signs, lean, smt2)
    job = partial(_judge_file, expected, means, progress if here else silent)
    # An executor's workers may be on other machines, and no worker has our standard input.
    items = ((file, _sent(file) if executor or file == "-" else None) for file in files)
    for done, verdict in enumerate(each(job, items, lost=_lost, jobs=jobs, executor=executor), 1):
        progress("files", done, len(files))
        yield verdict


def _sent(file: str) -> bytes | None:
    try:
        return read_bytes(file)
    except InputError:
        return None  # The worker meets the same error, and reports it.


def _judge_file(
    expected: Expected, means: Means, progress: Progress, item: tuple[str, bytes | None]
) -> Verdict:
    file, data = item
    try:
        return _judge(file if data is None else data, file, expected, means, progress)
    except CertifyError:
        raise
    except MemoryError:
        return _lost(item, "out of memory")
    except Exception:  # One file's bug must not hide the other files' verdicts.
        from traceback import format_exc

        return replace(_lost(item, f"a bug in certify\n{format_exc()}"), status=70)


def _lost(item: tuple[str, bytes | None], reason: str) -> Verdict:
    facts = {"code": "unfinished", "message": reason}
    return Verdict("undecided", 3, item[0], report=(f"[unfinished] {reason}",), facts=facts)


def verified(
    certificate: "CertificateLike", signs: Mode = "auto", progress: Progress = silent
) -> Verified:
    """All that the kernel has verified, for commands that go on from there; or else an error."""
    try:
        return verify(content(certificate), signs, progress)
    except kernel.KernelError as error:
        kinds = {kind.status: kind for kind in (Rejected, InputError, NoClaim, CertifyError)}
        raise kinds[error.status](f"{error.verdict}: {error}") from error
