"""`certify audit`."""

from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from textwrap import fill

from msgspec.structs import asdict

from certify.auditing.audit import Row, audit
from certify.cli.output import Result, Results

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


def run(args: Namespace) -> Results:
    rows = audit(args.lean, progress=args.progress)
    if any(row.lean_status == "not run" for row in rows):
        yield Result({}, f"{_HOW_TO_RUN}\n")
    for part, own in groupby(rows, lambda row: row.part):
        yield Result({}, f"== {_HEADINGS[part]}\n")
        yield from (Result(asdict(row), f"{_text(row)}\n", row.exit_status) for row in own)
    yield Result({}, _summary(rows))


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
