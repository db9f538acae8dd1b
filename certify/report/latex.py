"""A document as a LaTeX fragment. It defines no macro and needs only amsmath and amssymb."""

import textwrap
from collections.abc import Iterator, Sequence

from certify.report.document import (
    Document,
    Have,
    Heading,
    Listing,
    Row,
    Steps,
    Table,
    Tables,
    Text,
)
from certify.report.typeset import as_latex, plain

_LIST = (
    r"\begin{list}{}{\setlength{\labelwidth}{%.1fem}\setlength{\labelsep}{%.1fem}"
    r"\setlength{\leftmargin}{%.1fem}\setlength{\topsep}{3pt}\setlength{\partopsep}{0pt}"
    r"\setlength{\itemsep}{2pt}\setlength{\parsep}{0pt}\raggedright}"
)


def _listing(rows: Sequence[Row]) -> Iterator[str]:
    width = max(3.2, 0.55 * max(len(plain(row.label)) for row in rows))
    gap = 0.3 if rows[0].text.startswith("$=") else 0.8
    yield _LIST % (width, gap, width + gap + 0.5)
    for label, text, note in rows:
        remark = rf"\hspace{{1em}}{{\small {as_latex(note)}}}" if note else ""
        yield rf"\item[{{{as_latex(label)}}}] {as_latex(text)}{remark}"
    yield r"\end{list}"


def _table(table: Table) -> Iterator[str]:
    head, *rows = (" & ".join(map(as_latex, row)) + r" \\" for row in table)
    yield r"\begin{center}\small\renewcommand{\arraystretch}{1.2}"
    yield rf"\begin{{tabular}}{{{'r' * (len(table[0]) - 1)}l}}"
    yield from (head + r" \hline", *rows)
    yield r"\end{tabular}\end{center}"


def _have(have: Have) -> Iterator[str]:
    equation = as_latex(f"${have.label} = {have.formula}$")
    aside = f" ({as_latex(have.aside)})" if have.aside else ""
    verdict = {True: "is local", False: "has a vector that is not local", None: "has this vector"}
    cites = ", from " + ", ".join(f"${label}$" for _, label in have.cites) if have.cites else ""
    yield rf"\par\smallskip{{\raggedright\noindent\textbf{{Step {have.step}.}} {equation}{aside}"
    yield rf"{verdict[have.local]} ({as_latex(have.case + cites)}).\par}}\nopagebreak"
    yield from _listing(have.rows)


def as_fragment(document: Document) -> str:
    lines = [rf"\subsection*{{{as_latex(document.title)}}}"]
    for block in document.blocks:
        match block:
            case Heading(text):
                lines += ["", rf"\subsubsection*{{{as_latex(text)}}}"]
            case Text(text):
                lines += ["", rf"\noindent {as_latex(text)}"]
            case Listing(rows):
                lines += _listing(rows)
            case Tables(tables):
                lines += (line for table in tables for line in _table(table))
            case Steps(haves, _, conclusion):
                lines += (line for have in haves for line in _have(have))
                end = f"The last step, ${conclusion}$, is the expression."
                lines += ["", rf"\noindent {as_latex(end)}\hfill$\square$"]
    lines += ["", r"\smallskip\noindent Digest of the verified certificate:\par\nopagebreak"]
    lines.append(rf"\noindent{{\scriptsize\texttt{{{document.digest}}}}}\par")
    # TeX refuses very long lines.
    folded = (textwrap.fill(s, 100, break_long_words=False, break_on_hyphens=False) for s in lines)
    return "\n".join(
        [r"% Written by certify explain. Needs \usepackage{amsmath,amssymb}.", *folded, ""]
    )
