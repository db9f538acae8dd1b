"""What an explanation says, apart from how it is set."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from msgspec import Struct

from certify.checking.claims import Vector
from certify.report.figures.cell_map import CellMap
from certify.report.figures.maps import OverlayMap
from certify.report.figures.scene import Scene
from certify.report.math import Formula, Sentence, joined, plain
from certify.report.notation import count


class Heading(Struct, frozen=True):
    """Up to the next, the blocks may state or prove the theorem, proposition or lemma."""

    text: Sentence
    states: str = ""
    proves: str = ""


CLAIM, PROOF = Heading("Claim", states="theorem"), Heading("Proof", proves="theorem")


class Paragraph(Struct, frozen=True):
    text: Sentence


class Row(NamedTuple):
    label: Sentence
    text: Sentence
    note: Sentence = ""


class Listing(Struct, frozen=True):
    """Rows whose text may be of any length. Pages fold it away under its `title`, if it has one."""

    rows: Sequence[Row]
    title: Sentence = ""
    equations: bool = False
    """Whether each text goes on from its label, as in h = ◇P."""
    folded: bool = False
    """Whether it starts so, however short it is."""


class Table(Struct, frozen=True):
    """A head, then a few rows of short entries. All columns but that of `words` hold numbers."""

    rows: Sequence[Sequence[Sentence]]
    words: int

    @property
    def widths(self) -> list[int]:
        return [max(len(plain(x)) for x in column) for column in zip(*self.rows, strict=True)]


class Figure(Struct, frozen=True):
    """Pictures side by side. Only pages draw them, so the text must not depend on them."""

    scenes: Callable[[], Sequence[Scene]]
    caption: Sentence


class Map(Struct, frozen=True):
    """A page's map of Θ, on which the reader moves α, and chooses a cell if it has cells."""

    map: Callable[[], CellMap | OverlayMap]
    caption: Sentence
    heading: Sentence = ""
    vectors: Sequence[Vector | None] = ()
    """Each step's, to show on that cell; None for one that the certificate leaves to be derived."""


class Have(Struct, frozen=True):
    """One step of the induction."""

    step: int
    label: Formula
    formula: Formula
    local: bool | None
    """None where the certificate does not say."""
    case: str
    cites: Sequence[tuple[int, Formula]]
    """The numbers and labels of the cited steps."""
    aside: str
    rows: Sequence[Row]

    @property
    def reason(self) -> Sentence:
        return self.case, ", from " if self.cites else "", joined(label for _, label in self.cites)


class Steps(Struct, frozen=True):
    haves: Sequence[Have]
    goal: str
    """What the steps show of the last, in one word."""
    conclusion: Formula
    """The label of the last step, which is the expression."""


Block = Heading | Paragraph | Listing | Table | Figure | Map | Steps


class Document(Struct, frozen=True):
    title: str
    blocks: Sequence[Block]
    digest: str


def left_out(total: int, shown: int, noun: str, plural: str | None = None) -> list[Row]:
    """The row that ends a list which is cut short."""
    if total <= shown:
        return []
    return [Row("…", "and " + count(total - shown, f"more {noun}", plural and f"more {plural}"))]


def first(rows: Sequence[Row], limit: int, noun: str) -> list[Row]:
    return [*rows[:limit], *left_out(len(rows), limit, noun)]
