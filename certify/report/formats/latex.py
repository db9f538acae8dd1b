"""Sentences and documents as LaTeX, in ASCII. It needs amsmath and amssymb."""

import re
import textwrap
import unicodedata
from collections.abc import Iterator
from itertools import pairwise
from typing import assert_never

from certify.report.document import (
    Document,
    Figure,
    Heading,
    Listing,
    Map,
    Paragraph,
    Row,
    Steps,
    Table,
)
from certify.report.math import (
    ACCENTS,
    GREEK,
    Formula,
    Link,
    Sentence,
    Verbatim,
    parts,
    plain,
    relation,
    scripts,
    stretches,
    tokens,
)

_COMMANDS = GREEK | {"Θ": r"\Theta", "𝒫": r"\mathcal{P}", "ℝ": r"\mathbb{R}", "⋆": r"\star"}
_COMMANDS |= {"◇": r"\Diamond", "∂": r"\partial", "·": r"\cdot", "^": r"{}^{\wedge}"}
_COMMANDS |= {"≤": r"\le", "≥": r"\ge", "≠": r"\ne", "≈": r"\approx", "∈": r"\in", "↦": r"\mapsto"}
_IN_MATH = str.maketrans({sign: f"{command} " for sign, command in _COMMANDS.items()} | {"−": "-"})
_IN_PROSE = {character: "\\" + character for character in "#%&_{}"}
_IN_PROSE |= {"–": "--", "…": r"\dots{}", "“": "``", "”": "''", '"': "''"}
_IN_PROSE |= {"<": "$<$", ">": "$>$", "|": "$|$", "↦": r"$\mapsto$", "^": r"\textasciicircum{}"}
_UNBROKEN = 32
"""In a longer formula a line may end after a comma."""
_WIDEST_NUMERAL, _WIDEST_DISPLAY, _DISPLAYED_ROWS = 40, 56, 16

_KEY = "boolean-power-of-relu"
BIBTEX = f"""\
@misc{{{_KEY},
  title = {{The {{B}}oolean Power of {{ReLU}}}},
  key = {{Boolean Power of ReLU}},
  howpublished = {{arXiv:2608.12617}},
}}
"""
_OF_THE_PAPER = re.compile(
    r"(\()?\b(Definition|Fact|Lemma|Section|Theorem) ([0-9]+(?:\.[0-9]+)?)(?(1)\))"
)


def as_latex(sentence: Sentence, lemma: str = "") -> str:
    """`lemma` is the label of the document's own."""

    def part(x: str) -> str:
        if isinstance(x, Formula):
            return f"${latex_formula(x, breaks=True)}$"
        if isinstance(x, Verbatim):
            return rf"\texttt{{{_prose(x)}}}"
        if isinstance(x, Link) and x.anchor == "lemma":
            return rf"Lemma~\ref{{{lemma}}}"
        cited = _OF_THE_PAPER.sub(rf"\\cite[\2~\3]{{{_KEY}}}", _prose(x))
        return cited.replace("(arXiv 2608.12617)", rf"\cite{{{_KEY}}}")

    return "".join(map(part, parts(sentence)))


def as_notebook_latex(sentence: Sentence) -> str:
    """All in math mode. Notebooks read no command inside \\text, so prose keeps to plain words."""

    def part(x: str) -> str:
        if isinstance(x, Formula):
            return latex_formula(x)
        pieces = re.sub(r"[^\w ,;.“”…]", "?", x).split("_")
        return r"\_".join(rf"\text{{{piece}}}" for piece in pieces)

    return "".join(map(part, parts(sentence)))


def _prose(text: str) -> str:
    def character(c: str) -> str:
        if c in _IN_PROSE:
            return _IN_PROSE[c]
        safe = c.isascii() and (c.isalnum() or c in " .,:;()[]-+*/='")
        return c if safe else rf"\texttt{{<U+{ord(c):04X}>}}"

    # The two hyphens of an option are not a dash.
    return "-{}-".join("".join(map(character, part)) for part in text.split("--"))


def latex_formula(formula: Formula, breaks: bool = False) -> str:
    """Without `breaks` it keeps to what notebooks and matplotlib understand."""
    row = list(tokens(formula))
    space = r"\allowbreak " if breaks and sum(len(text) for _, text in row) > _UNBROKEN else ""
    text = "".join(_token(kind, text, space) for kind, text in row)
    return re.sub(r" (?![A-Za-z0-9])", "", text)


def _token(kind: str, text: str, space: str) -> str:
    """With `space` wherever a line may end."""
    match kind:
        case "symbol":
            letter, below, above = (part.translate(_IN_MATH) for part in scripts(text))
            return letter + (below and f"_{{{below}}}") + (above and f"^{{{above}}}")
        case "remark":
            return rf"\text{{{text}}}".replace("⟨", "[").replace("⟩", "]")
        case "name" | "word":
            return rf"\math{'sf' if kind == 'name' else 'rm'}{{{''.join(map(_letter, text))}}}"
        case "numeral":
            return space.join(stretches(text, _WIDEST_NUMERAL))
        case "fraction":
            return r"\frac{{{}}}{{{}}}".format(*text.strip("()").split("/"))
    return text.strip().translate(_IN_MATH) + (space if text in (", ", "/") else "")


def _letter(character: str) -> str:
    decomposed = unicodedata.normalize("NFD", character)
    letter, accent = decomposed[0], decomposed[1:]
    if accent:
        return rf"\{ACCENTS[accent]}{{{letter}}}"
    return r"\_" if letter == "_" else letter.translate(_IN_MATH)


_SHOWS = {True: " is local", False: " has a vector that is not local", None: ""}
_PREAMBLE = r"""
% Written by certify explain. It needs \usepackage{{amsmath,amssymb}}, and this BibTeX entry,
% which certify explain -o FILE.bib writes. Add its authors from arXiv.
{entry}
% Your own environments are used if you have them, and then these lines can go.
{theorems}\ifdefined\proof\else
  \newenvironment{{proof}}[1][Proof]{{\par\noindent\emph{{#1.}} }}{{\hfill$\square$\par\medskip}}
\fi
\begingroup\sloppy % Formulas in running text need room.
"""


def _listing(listing: Listing) -> Iterator[str]:
    """A display if it is a few short equations, and else a list, in which lines can be broken."""
    rows, widest = listing.rows, max(len(plain(tuple(row))) for row in listing.rows)
    are_equations = listing.equations and all(isinstance(row.text, Formula) for row in rows)
    if are_equations and widest <= _WIDEST_DISPLAY and len(rows) <= _DISPLAYED_ROWS:
        yield r"\begin{align*}"
        for i, (label, text, note) in enumerate(rows, 1):
            remark = rf" \quad \text{{{as_latex(note)}}}" if note else ""
            sides = (as_latex(side).strip("$") for side in (label, text))
            yield f"  {' &'.join(sides)}{remark}" + r" \\" * (i < len(rows))
        yield r"\end{align*}"
        return
    yield r"\begin{description}\raggedright"
    for i, row in enumerate(rows):
        entry = as_latex(row.text) + (rf" \quad {as_latex(row.note)}" if row.note else "")
        label = as_latex(row.label) + ":" * bool(row.label and not listing.equations)
        yield (rf"\item[{{{label}}}] " if label or not i else r"  \newline ") + entry
    yield r"\end{description}"


def _table(table: Table) -> Iterator[str]:
    head, *rows = (" & ".join(map(as_latex, row)) + r" \\" for row in table.rows)
    columns = ("l" if i == table.words else "r" for i in range(len(table.rows[0])))
    yield r"\begin{center}\small\renewcommand{\arraystretch}{1.2}"
    yield rf"\begin{{tabular}}{{{''.join(columns)}}}"
    yield from (head + r" \hline", *rows)
    yield r"\end{tabular}\end{center}"


def _steps(steps: Steps) -> Iterator[str]:
    rows = []
    for have in steps.haves:
        aside = f" ({have.aside})" if have.aside else ""
        shows = relation(have.label, "=", have.formula), aside, _SHOWS[have.local]
        rows.append(Row(f"Step {have.step}", (shows, " (", have.reason, ")")))
        rows += (Row("", (label, label and ": ", text), note) for label, text, note in have.rows)
    yield from _listing(Listing(rows))
    yield as_latex(("The last step is ", steps.conclusion, "."))


def _lines(block: Heading | Paragraph | Listing | Table | Steps, stem: str) -> Iterator[str]:
    """Each label ends in the `stem`, so that one paper can hold several proofs."""
    match block:
        case Heading(text, states, proves):
            if states:
                yield rf"\begin{{{states}}}\label{{{states}:{stem}}}"
            elif proves:
                yield rf"\begin{{proof}}[Proof of {proves.title()}~\ref{{{proves}:{stem}}}]"
            else:
                yield rf"\paragraph{{{as_latex(text)}.}}"
        case Paragraph(text):
            yield as_latex(text, lemma=f"lemma:{stem}")
        case Listing():
            yield from _listing(block)
        case Table():
            yield from _table(block)
        case Steps():
            yield from _steps(block)
        case _:
            assert_never(block)


def as_fragment(document: Document) -> str:
    stem, end = document.digest[:8], list[str]()
    lines = [rf"\subsection{{{as_latex(document.title)}}}\label{{section:{stem}}}"]
    blocks = [block for block in document.blocks if not isinstance(block, Figure | Map)]
    for before, block in pairwise([Heading(""), *blocks]):
        if isinstance(block, Heading):
            lines += [*end, ""]
            name = "proof" if block.proves else block.states
            end = [rf"\end{{{name}}}"] if name else []
        elif isinstance(block, Paragraph) and isinstance(before, Paragraph):
            lines.append("")
        lines += _lines(block, stem)
    lines += [
        "",
        "The certificate has the digest",
        rf"\[\texttt{{\scriptsize {document.digest}}}\]",
    ]
    stated = (block.states for block in blocks if isinstance(block, Heading) and block.states)
    theorems = (rf"\ifdefined\{s}\else\newtheorem{{{s}}}{{{s.title()}}}\fi" + "\n" for s in stated)
    head = _PREAMBLE.format(entry=textwrap.indent(BIBTEX, "%   "), theorems="".join(theorems))
    # TeX refuses very long lines.
    folded = (textwrap.fill(s, 100, break_long_words=False, break_on_hyphens=False) for s in lines)
    text = "\n".join([head.lstrip(), *folded, r"\par\endgroup", ""])
    return text.replace(
        "\n\\end{align*}\n\\begin{align*}", r" \\[1ex]"
    )  # Displays in a row are one.
