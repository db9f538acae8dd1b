"""The outcome of a check, as plain data that can cross to another process."""

from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from certify.checking.solver import Settled
from certify.kernel import claims
from certify.kernel.core.errors import KernelError, Outcome
from certify.kernel.verdict import Verified

_LINES = 80
_NOTES, _NOTE_LENGTH = 10, 400


class Verdict(Struct, frozen=True):
    """The outcome for one certificate. It is true only if the claim is verified."""

    verdict: Literal["verified"] | Outcome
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


def acceptance(result: Verified, settled: Settled, file: str | None, bound: list[str]) -> Verdict:
    """`bound` names what the user gave, and the certificate was seen to be about."""
    expression = claims.subjects(result.proof).get("expression")
    facts: dict[str, Any] = {
        "expression_digest": expression.digest if expression else None,
        "signs": settled._asdict(),
        "claim": claims.claim_lines(result.proof),
        **claims.facts(result.proof),
    }
    notes = [f"its {what} is the one that you gave" for what in bound]
    if remarks := quoted_notes(result.remarks):
        notes += [f"unchecked remark: {remark}" for remark in remarks]
        facts["unchecked_remarks"] = remarks
    signs = [str(settled)] if result.kind in ("locality", "separation") else []
    report = (*result.report(), *signs, f"digest: {result.digest}", *notes)
    return Verdict("verified", 0, file, result.kind, result.digest, report, facts)


def refusal(error: KernelError, file: str | None) -> Verdict:
    facts = {"code": error.code, "message": error.message, **error.details}
    return Verdict(error.verdict, error.status, file, report=(str(error),), facts=facts)


def with_line(verdict: Verdict, line: str, **facts: object) -> Verdict:
    return replace(verdict, report=(*verdict.report, line), facts=verdict.facts | facts)


def quoted_notes(remarks: dict[str, Any]) -> list[str]:
    """The file's notes on its model. They are a stranger's text: few, short and quoted."""
    notes = remarks.get("notes")
    texts = [note for note in notes if isinstance(note, str)] if isinstance(notes, list) else []
    return [repr(text[:_NOTE_LENGTH]) for text in texts[:_NOTES]]
