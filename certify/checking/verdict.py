"""The outcome of a check: plain data that can cross to another process, and the typed claim."""

from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from certify.kernel.core.errors import KernelError, Outcome
from certify.kernel.verdict import Verified
from certify.support.errors import (
    CertifyError,
    InputError,
    NoClaim,
    Rejected,
    Status,
    UnreadableFile,
)

if TYPE_CHECKING:
    from certify.checking.claims import Claim

Mode = Literal["auto", "z3", "exact"]
"""Which sign claims z3 is asked: all up to a limit, all without one, or none."""

KINDS_WITH_SIGNS = ("locality", "separation", "architecture")

_LINES = 80
_NOTES, _NOTE_LENGTH = 10, 400


class Settled(NamedTuple):
    """How many sign lemmas there are, and how many sign claims z3 was asked and confirmed."""

    mode: Mode
    lemmas: int
    asked: int = 0
    confirmed: int = 0
    without_u: int = 0
    complete: bool = False
    """Whether z3 was asked every sign claim."""
    claims: int | None = None
    """How many distinct ones the verdict rests on. None if they were not counted."""

    def __str__(self) -> str:
        exact = f"signs: proved by exact bounds (sign lemmas: {self.lemmas})"
        return f"{exact}; {self.opinion}"

    @property
    def opinion(self) -> str:
        if not self.asked:
            return "z3 not asked"
        among = "sign claims that are too many to count"
        if self.claims is not None:
            among = f"the {self.claims:,} sign claims there are"
        text = f"z3 confirmed {self.confirmed:,} of {among}"
        text += f", {self.without_u:,} of them with u removed" if self.without_u else ""
        return text if self.complete else f"{text}; it was asked {self.asked:,}"


class Verdict(Struct, frozen=True, dict=True):
    """The outcome for one certificate. It is true only if the claim is verified."""

    verdict: Literal["verified"] | Outcome
    status: int
    file: str | None = None
    kind: str | None = None
    digest: str | None = None
    report: tuple[str, ...] = ()
    """The expression and the claim as the kernel read them, or else what is wrong."""
    facts: dict[str, Any] = {}  # msgspec copies an empty default.
    """The other keys of `check --json`. Code reads `claim` and the fields below instead."""
    code: str | None = None
    """The error's code (docs/format.md), unless the claim is verified."""
    signs: Settled | None = None
    notes: tuple[str, ...] = ()
    """From the file's remarks, which nobody has checked: a few, cut short and in quotes."""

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

    def require(self) -> "Verdict":
        """This verdict, if the claim is verified. Otherwise the error with the same status."""
        if self:
            return self
        if self.code == "file":
            raise UnreadableFile(self.report[0].removeprefix("[file] "))
        kinds = {kind.status: kind for kind in (Rejected, InputError, NoClaim, CertifyError)}
        raise kinds[Status(self.status)](f"{self.verdict}: {self.report[0]}")

    @cached_property
    def claim(self) -> "Claim":
        """What has been verified, decoded. It raises as `require` does."""
        from certify.checking.claims import decoded

        if "verified" not in vars(self.require()):
            raise InputError("only a verdict that `check` has just returned holds its claim")
        return decoded(vars(self)["verified"])


def acceptance(result: Verified, signs: Settled, file: str | None, bound: list[str]) -> Verdict:
    """`bound` names what the user gave, and the certificate was seen to be about."""
    proof, notes = result.proof, _quoted_notes(result.remarks)
    expression = proof.subjects.get("expression")
    facts: dict[str, Any] = {
        "expression_digest": expression.digest if expression else None,
        "way": proof.way,
        "signs": signs._asdict(),
        "claim": proof.claim_lines(),
        **proof.facts(),
    }
    if notes:
        facts["unchecked_remarks"] = list(notes)
    report = (
        *result.report(),
        *([str(signs)] if result.kind in KINDS_WITH_SIGNS else []),
        f"digest: {result.digest}",
        *(f"its {what} is the one that you gave" for what in bound),
        *(f"unchecked remark: {note}" for note in notes),
    )
    return Verdict(
        "verified", 0, file, result.kind, result.digest, report, facts, None, signs, notes
    )


def refusal(error: KernelError, file: str | None) -> Verdict:
    facts = {"code": error.code, "message": error.message, **error.details}
    return Verdict(error.verdict, error.status, file, None, None, (str(error),), facts, error.code)


def with_line(verdict: Verdict, line: str, **facts: object) -> Verdict:
    return replace(verdict, report=(*verdict.report, line), facts=verdict.facts | facts)


def _quoted_notes(remarks: dict[str, Any]) -> tuple[str, ...]:
    """The file's notes on its model. They are a stranger's text."""
    notes = remarks.get("notes")
    texts = [note for note in notes if isinstance(note, str)] if isinstance(notes, list) else []
    return tuple(repr(text[:_NOTE_LENGTH]) for text in texts[:_NOTES])
