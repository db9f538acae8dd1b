"""`certify audit`."""

from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Sequence
from textwrap import fill

from msgspec.structs import asdict

from certify.auditing.audit import Row, audit
from certify.cli.output import printable, progress_bar, report
from certify.support.errors import Status, worst

_HEADINGS = {
    "statements": 'The statements of "The Boolean Power of ReLU" (arXiv 2608.12617)',
    "findings": "Findings, none of which affects a numbered result",
    "beyond": "Our own results, which are not the paper's",
    "controls": "Negative controls: the same checks must refute these",
}
_STATUSES = {
    "proved": "proved for all cases",
    "in Lean": "proved for all cases by Lean",
    "has Lean": "has a Lean proof for all cases, not run now",
    "tested": "tested",
    "argued": "argued in prose only",
    "definition": "definition",
    "refuted": "refuted as it should be",
    "failed": "FAILED",
    "undecided": "UNDECIDED",
}
_HOW_TO_RUN = (
    "Each row with a line `Lean`, such as Theorem 3.2, has a machine-checked proof for all cases.\n"
    "To run those proofs, put Lean on the PATH and run `certify audit --lean`."
)
_WIDTH = 100


def configure(parser: ArgumentParser) -> None:
    lean = "also build the Lean proofs and read their axioms; PATH is their folder"
    parser.add_argument("--lean", nargs="?", const=True, default=False, metavar="PATH", help=lean)


def run(args: Namespace) -> Status:
    with progress_bar() as progress:
        rows = audit(args.lean, progress=progress)
    if not args.json and any(row.lean_status == "not run" for row in rows):
        print(f"{_HOW_TO_RUN}\n")
    part = None
    for row in rows:
        heading = "" if row.part == part else f"== {_HEADINGS[row.part]}\n\n"
        report(args, asdict(row), f"{heading}{_text(row)}\n")
        part = row.part
    if not args.json:
        print(printable(_summary(rows)))
    return worst(row.exit_status for row in rows)


def _standing(row: Row) -> str:
    """What has a Lean proof is not merely tested, nor argued in prose only."""
    if row.status not in ("argued", "tested") or row.lean_status in (None, "failed"):
        return row.status
    return "in Lean" if row.lean_status == "proved" else "has Lean"


def _text(row: Row) -> str:
    result = _STATUSES[_standing(row)]
    if row.instances:
        lead = "" if _standing(row) == "tested" else "; also tested"
        result += f"{lead} on {row.instances:,} instances"
    fields = {
        "says": row.says,
        "how": None if row.status == "definition" else row.method,
        "found": row.detail,
        "Lean": row.lean and f"{', '.join(row.lean)}: {_lean(row)}",
    }
    lines = (
        fill(text, _WIDTH, initial_indent=f"  {label:7}", subsequent_indent=" " * 9)
        for label, text in fields.items()
        if text
    )
    return "\n".join([f"{row.statement}: {result}", *lines])


def _lean(row: Row) -> str:
    if row.lean_status == "not run":
        return "not run"
    if row.axioms is None:
        return "FAILED, as Lean did not find it"
    verdict = "proved for all cases" if row.lean_status == "proved" else "FAILED"
    return f"{verdict}, from {', '.join(row.axioms) or 'no axioms'}"


def _summary(rows: Sequence[Row]) -> str:
    counts = Counter(map(_standing, rows))
    own = "; ".join(f"{words}: {counts[key]}" for key, words in _STATUSES.items() if counts[key])
    lean = Counter(row.lean_status for row in rows)
    if lean["not run"]:
        last = (
            f"Lean was not run. `certify audit --lean` runs the proofs of {lean['not run']} rows."
        )
    else:
        last = (
            f"Lean ran just now. Rows that it proved: {lean['proved']}, failed: {lean['failed']}."
        )
    return f"{fill(f'== Summary: {own}.', _WIDTH, subsequent_indent='   ')}\n   {last}"
