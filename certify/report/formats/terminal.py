"""A document as plain text."""

import re
import textwrap
from collections.abc import Iterable, Iterator
from typing import assert_never

from certify.report.document import (
    Block,
    Document,
    Figure,
    Heading,
    Listing,
    Map,
    Paragraph,
    Steps,
    Table,
)
from certify.report.math import Sentence, plain

WIDTH = 100
_UNBROKEN = re.compile(r"([Ll]emma|Section|Definition|step) [0-9]|(^| )[=<>≤≥≠≈∈↦] |⟨.*?⟩| digits]")
_GLUE = "\N{NO-BREAK SPACE}"
_SHOWS = {True: "Local", False: "NonLocalVector", None: "Vector"}


def _wrapped(sentence: Sentence, first: str, later: int) -> list[str]:
    lines = textwrap.wrap(
        _UNBROKEN.sub(lambda words: words[0].replace(" ", _GLUE), plain(sentence)),
        WIDTH,
        initial_indent=first,
        subsequent_indent=" " * later,
        break_long_words=False,
        break_on_hyphens=False,
    )
    return [line.replace(_GLUE, " ") for line in lines]


def _listing(listing: Listing, indent: int) -> Iterator[str]:
    rows = [list(map(plain, row)) for row in listing.rows]
    labels = max(len(label) for label, _, _ in rows) + (1 if listing.equations else 2)
    column = max(
        (len(text) for _, text, note in rows if note and len(text) <= WIDTH // 2), default=0
    )
    for label, text, note in rows:
        start = " " * indent + label.ljust(labels)
        line = start + (f"{text.ljust(column)}   {note}" if note else text)
        if len(line) <= WIDTH:
            yield line
        else:
            yield from _wrapped(text, start, len(start) + 2)
            yield from _wrapped(note, " " * (len(start) + 2), len(start) + 2)


def _table(table: Table) -> Iterator[str]:
    widths = table.widths
    for row in (list(map(plain, row)) for row in table.rows):
        entries = list(map(str.rjust, row, widths))
        entries[table.words] = row[table.words].ljust(widths[table.words])
        yield ("  " + "   ".join(entries)).rstrip()


def _trace(steps: Steps) -> Iterator[str]:
    conclusion = plain(steps.conclusion)
    yield f"theorem : {steps.goal} {conclusion} := by"
    for have in steps.haves:
        statement = "have ", have.label, f" : {_SHOWS[have.local]} (", have.formula, ") := by"
        yield from _wrapped(statement, "  ", 6)
        place = ", ".join(filter(None, (f"step {have.step}", have.aside)))
        yield from _wrapped((have.reason, f"   -- {place}"), "    ", 6)
        yield from _listing(Listing(have.rows), 4)
    yield f"  exact {conclusion}"


def _lines(block: Block) -> Iterable[str]:
    match block:
        case Heading(text):
            return plain(text), "─" * len(plain(text))
        case Paragraph(text):
            return _wrapped(text, "", 0)
        case Listing():
            return _listing(block, 2)
        case Table():
            return _table(block)
        case Steps():
            return _trace(block)
        case Figure() | Map():
            return ()
        case _:
            assert_never(block)


def as_text(document: Document) -> str:
    paragraphs = filter(None, ("\n".join(_lines(block)) for block in document.blocks))
    return "\n\n".join([f"{document.title}: verified", *paragraphs, f"digest: {document.digest}\n"])
