"""A document as plain text, with the induction as a trace in the style of Lean."""

import re
import textwrap
from collections.abc import Iterator, Sequence

from certify.report.document import Document, Heading, Listing, Row, Steps, Table, Tables, Text
from certify.report.typeset import plain

WIDTH = 100
_ONE_PIECE = re.compile(r" digits]|⟨[^⟩]*⟩| [<>≤=] |(?:Lemma|Section|Definition|step) (?=[0-9])")


def _wrapped(text: str, first: str, later: int) -> list[str]:
    lines = textwrap.wrap(
        _ONE_PIECE.sub(lambda piece: piece[0].replace(" ", "\xa0"), text),
        WIDTH,
        initial_indent=first,
        subsequent_indent=" " * later,
        break_long_words=False,
        break_on_hyphens=False,
    )
    return [line.replace("\xa0", " ") for line in lines]


def _listing(rows: Sequence[Row], indent: int) -> Iterator[str]:
    texts = [Row(*map(plain, row)) for row in rows]
    labels = max(len(row.label) for row in texts)
    column = max((len(r.text) for r in texts if r.note and len(r.text) <= WIDTH // 2), default=0)
    for label, text, note in texts:
        start = " " * indent + label.ljust(labels) + " " * (1 if text[0] == "=" else 2)
        line = f"{text.ljust(column)}   {note}" if note else text
        if len(start + line) <= WIDTH:
            yield start + line
        else:
            yield from _wrapped(text, start, len(start) + 2)
            yield from _wrapped(note, " " * (len(start) + 2), len(start) + 2)


def _table(table: Table) -> Iterator[str]:
    rows = [list(map(plain, row)) for row in table]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for *numbers, last in rows:
        yield "  " + "   ".join([*map(str.rjust, numbers, widths), last])


def _trace(steps: Steps) -> Iterator[str]:
    goal = plain(steps.conclusion)
    yield f"theorem : {steps.goal} {goal} := by"
    for have in steps.haves:
        kind = {True: "Local", False: "NonLocalVector", None: "Vector"}[have.local]
        yield from _wrapped(plain(f"have {have.label} : {kind} ({have.formula}) := by"), "  ", 6)
        cites = ", from " + ", ".join(label for _, label in have.cites) if have.cites else ""
        place = ", ".join(filter(None, (f"step {have.step}", have.aside)))
        yield from _wrapped(plain(f"{have.case}{cites}   -- {place}"), "    ", 6)
        yield from _listing(have.rows, 4)
    yield f"  exact {goal}"


def as_text(document: Document) -> str:
    parts = [[f"{document.title}: verified"]]
    for block in document.blocks:
        match block:
            case Heading(text):
                parts.append([plain(text), "─" * len(plain(text))])
            case Text(text):
                parts.append(_wrapped(plain(text), "", 0))
            case Listing(rows):
                parts.append(list(_listing(rows, 2)))
            case Tables(tables):
                parts += (list(_table(table)) for table in tables)
            case Steps():
                parts.append(list(_trace(block)))
    parts.append([f"digest: {document.digest}"])
    return "\n\n".join(map("\n".join, parts)) + "\n"
