"""What an explanation says, apart from how it is set. All text is in the notation of `typeset`."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec import Struct

from certify.report.formulas import Formulas
from certify.report.notation import count
from certify.report.scene import Scene

PAPER = "“The Boolean Power of ReLU” (arXiv 2608.12617)"


class Heading(Struct, frozen=True):
    text: str


class Text(Struct, frozen=True):
    text: str


class Row(NamedTuple):
    label: str
    text: str
    note: str = ""


class Listing(Struct, frozen=True):
    """Rows whose text may be of any length. Pages fold it away under its `title`, if it has one."""

    rows: Sequence[Row]
    title: str = ""


Table = Sequence[Sequence[str]]
"""A head, then a few rows of short entries."""


class Tables(Struct, frozen=True):
    """Side by side, where there is room."""

    tables: Sequence[Table]


class Figure(Struct, frozen=True):
    """Pictures side by side. Only pages show them, so the text must not depend on them."""

    scenes: Sequence[Scene]
    caption: str


class Map(Struct, frozen=True):
    """The place of the cell map, on pages."""


class Have(Struct, frozen=True):
    """One step of the induction."""

    step: int
    label: str
    formula: str
    local: bool | None
    """None where the certificate does not say."""
    case: str
    cites: Sequence[tuple[int, str]]
    """The numbers and labels of the cited steps."""
    aside: str
    rows: Sequence[Row]


class Steps(Struct, frozen=True):
    haves: Sequence[Have]
    goal: str
    """What the steps show of the last, as Lean would name it."""
    conclusion: str
    """The label of the last step, which is the expression."""


Block = Heading | Text | Listing | Tables | Figure | Map | Steps


class Document(Struct, frozen=True):
    title: str
    blocks: Sequence[Block]
    digest: str


def left_out(total: int, shown: int, noun: str) -> list[Row]:
    """The row that ends a list which is cut short."""
    return [Row("…", f"and {count(total - shown, 'more ' + noun)}")] if total > shown else []


def definitions(formulas: Formulas, weights: bool = False) -> Iterator[Listing]:
    """The expression: its last step first, then what that mentions, then the activations."""
    detail, steps = formulas.detail, formulas.defined()[::-1]
    rows = []
    for step in steps[: detail.steps]:
        label, formula = formulas.label(step), formulas.formula(step)
        rows.append(Row(f"${label}$", f"$= {formula}$", formulas.aside(step)))
        rows += [Row("", line) for line in (formulas.weights(step) if weights else ())]
    yield Listing(rows + left_out(len(steps), detail.steps, "definition"))
    rows = []
    for sigma in formulas.activations[: detail.rows]:
        name, clauses = formulas.activation(sigma)
        for i, (value, where) in enumerate(clauses[: 2 * detail.rows]):
            rows.append(Row("" if i else f"${name}$", f"$= {value}$", f"if ${where}$"))
        rows += left_out(len(clauses), 2 * detail.rows, "piece")
    if rows:
        yield Listing(rows + left_out(len(formulas.activations), detail.rows, "activation"))
