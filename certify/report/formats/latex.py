"""A document as a LaTeX fragment. It defines no macro and needs only amsmath and amssymb."""

import textwrap
from collections.abc import Iterator
from typing import assert_never

from certify.report.document import (
    Block,
    CellExplorer,
    Document,
    Figure,
    Have,
    Heading,
    Listing,
    Map,
    Paragraph,
    Steps,
    Table,
    Tables,
)
from certify.report.math import joined, relation
from certify.report.typeset.tex import as_latex
from certify.report.typeset.text import as_typeset

_LIST = (
    r"\begin{list}{}{\setlength{\labelwidth}{%.1fem}\setlength{\labelsep}{%.1fem}"
    r"\setlength{\leftmargin}{%.1fem}\setlength{\topsep}{3pt}\setlength{\partopsep}{0pt}"
    r"\setlength{\itemsep}{2pt}\setlength{\parsep}{0pt}\raggedright}"
)
_SHOWS = {True: "is local", False: "has a vector that is not local", None: "has this vector"}


def _listing(listing: Listing) -> Iterator[str]:
    width = max(3.2, 0.55 * max(len(as_typeset(row.label)) for row in listing.rows))
    gap = 0.3 if listing.equations else 0.8
    yield _LIST % (width, gap, width + gap + 0.5)
    for label, text, note in listing.rows:
        remark = rf"\hspace{{1em}}{{\small {as_latex(note)}}}" if note else ""
        yield rf"\item[{{{as_latex(label)}}}] {as_latex(text)}{remark}"
    yield r"\end{list}"


def _table(table: Table) -> Iterator[str]:
    head, *rows = (" & ".join(map(as_latex, row)) + r" \\" for row in table.rows)
    columns = ("l" if i == table.words else "r" for i in range(len(table.rows[0])))
    yield r"\begin{center}\small\renewcommand{\arraystretch}{1.2}"
    yield rf"\begin{{tabular}}{{{''.join(columns)}}}"
    yield from (head + r" \hline", *rows)
    yield r"\end{tabular}\end{center}"


def _have(have: Have) -> Iterator[str]:
    aside = f" ({have.aside})" if have.aside else ""
    equation = as_latex((relation(have.label, "=", have.formula), aside))
    cites = (", from ", joined(label for _, label in have.cites)) if have.cites else ""
    yield rf"\par\smallskip{{\raggedright\noindent\textbf{{Step {have.step}.}} {equation}"
    yield rf"{_SHOWS[have.local]} ({as_latex((have.case, cites))}).\par}}\nopagebreak"
    yield from _listing(Listing(have.rows))


def _lines(block: Block) -> Iterator[str]:
    match block:
        case Heading(text):
            yield from ("", rf"\subsubsection*{{{as_latex(text)}}}")
        case Paragraph(text):
            yield from ("", rf"\noindent {as_latex(text)}")
        case Listing():
            yield from _listing(block)
        case Tables(tables):
            yield from (line for table in tables for line in _table(table))
        case Steps(haves, _, conclusion):
            yield from (line for have in haves for line in _have(have))
            end = as_latex(("The last step, ", conclusion, ", is the expression."))
            yield from ("", rf"\noindent {end}\hfill$\square$")
        case Figure() | CellExplorer() | Map():
            pass
        case _:
            assert_never(block)


def as_fragment(document: Document) -> str:
    lines = [rf"\subsection*{{{as_latex(document.title)}}}"]
    lines += (line for block in document.blocks for line in _lines(block))
    lines += ["", r"\smallskip\noindent Digest of the verified certificate:\par\nopagebreak"]
    lines.append(rf"\noindent{{\scriptsize\texttt{{{document.digest}}}}}\par")
    # TeX refuses very long lines.
    folded = (textwrap.fill(s, 100, break_long_words=False, break_on_hyphens=False) for s in lines)
    return "\n".join(
        [r"% Written by certify explain. Needs \usepackage{amsmath,amssymb}.", *folded, ""]
    )
