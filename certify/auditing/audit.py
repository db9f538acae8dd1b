"""`certify.audit`: run every check now, and say of each what it shows."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from threading import Lock
from typing import Literal

from msgspec import Struct

from certify.auditing.claims import Claim, Counterexample, Inconclusive, Kind, compare
from certify.auditing.findings import BEYOND, FINDINGS
from certify.auditing.statements import CONTROLS, STATEMENTS
from certify.support.errors import Rejected, Status
from certify.support.files import StrPath
from certify.support.lake import BuildFailed, build, find_project, run_lean
from certify.support.progress import Progress, silent

STANDARD_AXIOMS = frozenset({"propext", "Classical.choice", "Quot.sound"})

LIBRARIES = PAPER, OURS = "Paper", "Beyond"
"""Each is a folder of proofs/, and the namespace of its theorems."""

_ANSWER = re.compile(
    r"'(\S+)' (?:depends on axioms: \[([^\]]*)\]|does not depend on any axioms)",
)

Outcome = Kind | Literal["failed", "undecided"]
LeanStatus = Literal["not run", "proved", "failed"]
Axioms = Mapping[str, tuple[str, ...]]

PARTS = {"statements": STATEMENTS, "findings": FINDINGS, "beyond": BEYOND, "controls": CONTROLS}

_ONE_AT_A_TIME = Lock()
"""Audits share a z3 context and the folder that Lean builds in. Neither takes two threads."""


class Row(Struct, frozen=True):
    """`status` is what this run's own check shows; what Lean said stands apart from it."""

    part: str
    statement: str
    says: str
    status: Outcome
    method: str
    instances: int | None
    detail: str | None
    """The counterexample, or why there is no result."""
    lean: tuple[str, ...]
    lean_status: LeanStatus | None
    """None if the row names no theorem."""
    axioms: tuple[str, ...] | None
    """Those of its theorems, if Lean ran and found them all."""

    @property
    def exit_status(self) -> Status:
        if "failed" in (self.status, self.lean_status):
            return Status.REJECTED
        return Status.NO_CLAIM if self.status == "undecided" else Status.OK


def audit(lean: bool | StrPath = False, *, progress: Progress = silent) -> list[Row]:
    """A row for each statement of the paper, finding, result of ours and negative control.

    With `lean`, which is true or the path of the proofs, they are built and their axioms read.
    """
    claims = [(part, claim) for part, listed in PARTS.items() for claim in listed]
    known = None
    if lean:
        project = find_project(None if lean is True else lean)
        names = dict.fromkeys(name for part, claim in claims for name in _theorems(part, claim))
        with _ONE_AT_A_TIME:
            known = axioms(project, names, progress)
    rows = []
    for done, (part, claim) in enumerate(claims):
        progress("checks", done, len(claims))
        with _ONE_AT_A_TIME:
            status, instances, detail = _run(claim)
        theorems = _theorems(part, claim)
        outcome = status, claim.method, instances, detail, theorems
        rows.append(Row(part, claim.statement, claim.says, *outcome, *_in_lean(theorems, known)))
    return rows


def _theorems(part: str, claim: Claim) -> tuple[str, ...]:
    library = PAPER if part == "statements" else OURS
    return tuple(f"{library}.{name}" for name in claim.lean)


def _run(claim: Claim) -> tuple[Outcome, int | None, str | None]:
    if claim.kind in ("argued", "definition"):
        return claim.kind, None, None
    if claim.check is None:
        return "undecided", None, "there is no check"
    try:
        found = claim.check()
        instances = None if found is None else compare(found)
    except Counterexample as error:
        return "refuted" if claim.kind == "refuted" else "failed", None, str(error)
    except Inconclusive as error:
        return "undecided", None, str(error)
    if claim.kind == "refuted":
        return "failed", None, "the check passed a broken variant"
    return "proved" if instances is None else "tested", instances, None


def _in_lean(
    theorems: tuple[str, ...], known: Axioms | None
) -> tuple[LeanStatus | None, tuple[str, ...] | None]:
    if not theorems:
        return None, None
    if known is None:
        return "not run", None
    if not known.keys() >= set(theorems):
        return "failed", None
    used = {axiom for name in theorems for axiom in known[name]}
    return "proved" if used <= STANDARD_AXIOMS else "failed", tuple(sorted(used))


def axioms(
    project: Path, theorems: Iterable[str], progress: Progress = silent
) -> dict[str, tuple[str, ...]]:
    """The axioms of each of these theorems that exists, after a build without a warning."""
    try:
        build(project, *LIBRARIES, progress=progress)
    except BuildFailed as error:
        raise Rejected(str(error)) from None
    imports = "".join(f"import {library}.Axioms\n" for library in LIBRARIES)
    queries = "".join(f"#print axioms {name}\n" for name in theorems)
    _, answers = run_lean(project, imports + queries)
    return {
        name: tuple(listed.replace(",", " ").split()) for name, listed in _ANSWER.findall(answers)
    }
