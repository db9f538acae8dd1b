"""Sentences and documents as LaTeX, in ASCII. It defines no macro and needs amsmath and amssymb."""

import re
import textwrap
import unicodedata
from collections.abc import Iterator
from typing import assert_never

from certify.report.document import (
    Block,
    Document,
    Figure,
    Have,
    Heading,
    Listing,
    Map,
    Paragraph,
    Steps,
    Table,
)
from certify.report.math import (
    ACCENTS,
    GREEK,
    Formula,
    Fraction,
    Function,
    Leaf,
    Name,
    Numeral,
    Omitted,
    Operator,
    Sentence,
    Symbol,
    joined,
    relation,
)
from certify.report.notation import as_typeset, leaf_text, leaves, parts

_COMMANDS = GREEK | {"Θ": r"\Theta", "𝒫": r"\mathcal{P}", "ℝ": r"\mathbb{R}", "⋆": r"\star"}
_COMMANDS |= {"◇": r"\Diamond", "∂": r"\partial", "·": r"\cdot", "±": r"\pm", "↦": r"\mapsto"}
_COMMANDS |= {"≤": r"\le", "≥": r"\ge", "∈": r"\in", "≈": r"\approx", "^": r"{}^{\wedge}"}
_IN_MATH = str.maketrans({sign: f"{command} " for sign, command in _COMMANDS.items()} | {"−": "-"})
_IN_PROSE = {character: "\\" + character for character in "#%&_{}"}
_IN_PROSE |= {"–": "--", "…": r"\dots{}", "“": "``", "”": "''"}
_UNBROKEN = 32
"""In a longer formula a line may end after a comma."""
_WIDEST_NUMERAL = 44


def as_latex(sentence: Sentence) -> str:
    return "".join(
        _prose(x) if isinstance(x, str) else f"${latex_formula(x, breaks=True)}$"
        for x in parts(sentence)
    )


def as_notebook_latex(sentence: Sentence) -> str:
    """All in math mode. Notebooks read no command inside \\text, so prose keeps to plain words."""

    def words(prose: str) -> str:
        pieces = re.sub(r"[^\w ,;.“”…]", "?", prose).split("_")
        return r"\_".join(rf"\text{{{piece}}}" for piece in pieces)

    return "".join(words(x) if isinstance(x, str) else latex_formula(x) for x in parts(sentence))


def _prose(text: str) -> str:
    def character(c: str) -> str:
        if c in _IN_PROSE:
            return _IN_PROSE[c]
        safe = c.isascii() and (c.isalnum() or c in " .,:;()[]-+/='")
        return c if safe else rf"\texttt{{<U+{ord(c):04X}>}}"

    # The two hyphens of an option are not a dash.
    return "-{}-".join("".join(map(character, part)) for part in text.split("--"))


def latex_formula(formula: Formula, breaks: bool = False) -> str:
    """Without `breaks` it keeps to what notebooks and matplotlib understand."""
    row = list(leaves(formula))
    breaks = breaks and sum(len(leaf_text(leaf)) for leaf in row) > _UNBROKEN
    text = "".join(_leaf(leaf, breaks) for leaf in row)
    return re.sub(r" (?![A-Za-z0-9])", "", text)


def _leaf(leaf: Leaf, breaks: bool) -> str:
    match leaf:
        case Symbol(letter, below, above):
            letter, below, above = (part.translate(_IN_MATH) for part in (letter, below, above))
            return letter + (f"_{{{below}}}" if below else "") + (f"^{{{above}}}" if above else "")
        case Name(text):
            return rf"\mathsf{{{''.join(map(_letter, text))}}}"
        case Function(name):
            return rf"\mathrm{{{''.join(map(_letter, name))}}}"
        case Numeral():
            return _numeral(leaf, breaks)
        case Fraction(top, bottom, factor):
            above, below = _numeral(top, breaks), _numeral(bottom, breaks)
            if breaks and max(len(top.digits), len(bottom.digits)) > _WIDEST_NUMERAL:
                return f"({above}/{below})" if factor else f"{above}/{below}"
            return rf"\frac{{{above}}}{{{below}}}"
        case Operator(sign, form):
            return r",\allowbreak " if breaks and form == "comma" else sign.translate(_IN_MATH)
        case Omitted(words):
            return rf"\langle\text{{{words}}}\rangle "
        case _:
            assert_never(leaf)


def _numeral(numeral: Numeral, breaks: bool) -> str:
    digits = numeral.digits
    if numeral.skipped:
        return rf"{digits}\text{{[{numeral.skipped} digits]}}{numeral.ending}"
    if breaks and len(digits) > _WIDEST_NUMERAL:
        return r"\allowbreak ".join(digits[i : i + 10] for i in range(0, len(digits), 10))
    return digits


def _letter(character: str) -> str:
    decomposed = unicodedata.normalize("NFD", character)
    letter, accent = decomposed[0], decomposed[1:]
    if accent:
        return rf"\{ACCENTS[accent]}{{{letter}}}"
    return r"\_" if letter == "_" else letter.translate(_IN_MATH)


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
        case Table():
            yield from _table(block)
        case Steps(haves, _, conclusion):
            yield from (line for have in haves for line in _have(have))
            end = as_latex(("The last step, ", conclusion, ", is the expression."))
            yield from ("", rf"\noindent {end}\hfill$\square$")
        case Figure() | Map():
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
