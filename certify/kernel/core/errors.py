"""The ways in which a check can end without a verified claim."""

from typing import Literal

Outcome = Literal["rejected", "malformed", "undecided"]


class KernelError(Exception):
    """`details` may hold step, rule, class, cell, lemma, expected and found."""

    verdict: Outcome = "undecided"
    status = 70

    def __init__(self, code: str, message: str, **details: object) -> None:
        super().__init__(code, message)
        self.code, self.message = code, message
        self.details = {k: v if isinstance(v, int) else str(v) for k, v in details.items()}

    def __str__(self) -> str:
        lines = [f"\n  {k}: {_shortened(str(v))}" for k, v in self.details.items()]
        return f"[{self.code}] {_shortened(self.message)}{''.join(lines)}"


class Rejected(KernelError):
    verdict, status = "rejected", 1


class Malformed(KernelError):
    verdict, status = "malformed", 2


class Undecided(KernelError):
    verdict, status = "undecided", 3


def require_equal(code: str, what: str, expected: object, found: object) -> None:
    if expected != found:
        raise Rejected(code, f"mismatch in {what}", expected=expected, found=found)


def _shortened(text: str) -> str:
    return text if len(text) < 400 else f"{text[:200]} ... {text[-100:]} ({len(text)} characters)"


class at:
    """Adds the place to whatever goes wrong inside its `with` block."""

    def __init__(self, **place: int | str) -> None:
        self.place = place

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        if isinstance(error, KernelError):
            error.details = self.place | error.details
