"""LaTeX, in ASCII. It needs only amsmath and amssymb."""

import re
import unicodedata
from typing import assert_never

from certify.report.math import (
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
)
from certify.report.typeset.text import leaf_text, leaves, parts

GREEK = {
    letter: "\\" + unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")
    for letter in "αβγδεζηθλμξπστφψω"
}
ACCENTS = {
    "\u0300": "grave",
    "\u0301": "acute",
    "\u0302": "hat",
    "\u0303": "tilde",
    "\u0308": "ddot",
    "\u030c": "check",
}
_COMMANDS = GREEK | {"Θ": r"\Theta", "𝒫": r"\mathcal{P}", "ℝ": r"\mathbb{R}", "⋆": r"\star"}
_COMMANDS |= {"◇": r"\Diamond", "∂": r"\partial", "·": r"\cdot", "±": r"\pm", "↦": r"\mapsto"}
_COMMANDS |= {"≤": r"\le", "≥": r"\ge", "∈": r"\in", "≈": r"\approx"}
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
            scripts = (f"_{{{below}}}" if below else "") + (f"^{{{above}}}" if above else "")
            return (letter + scripts).translate(_IN_MATH)
        case Name(text):
            return rf"\mathsf{{{''.join(map(_letter, text))}}}"
        case Function(name):
            return rf"\mathrm{{{name}}}"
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
