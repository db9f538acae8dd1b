"""Formulas, which are typed as they read, and sentences: prose with formulas in it.

A formula is the text that a terminal shows, such as "(3/10)◇ReLU(h₄ − 1) ≥ 2*N*u1^2", with
polynomials spelled as in certificates. The other formats typeset its `tokens`. Prose is never read
as markup, and a formula holds no text of a user's but a name.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator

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
"""Those that a name may hold, beside ASCII, with the names that LaTeX has for them."""
BELOW = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
ABOVE = str.maketrans("0123456789+-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻")


class Formula(str):
    """A user's name stands in backquotes, so that it is never taken for a symbol of ours."""


class Verbatim(str):
    """Prose that is quoted, such as a name in Lean or a remark of the file's."""


class Link(str):
    """Words such as "step 3". They lead to the heading or the row that has them as its label."""

    @property
    def anchor(self) -> str:
        return self.lower().removeprefix("the ").replace(" ", "-")


Sentence = str | tuple["Sentence", ...]


def commas(items: Iterable[str]) -> Formula:
    return Formula(", ".join(items))


def bracketed(inner: str, brackets: str = "()") -> Formula:
    return Formula(brackets[0] + inner + brackets[1])


def applied(function: str, *arguments: str) -> Formula:
    return Formula(f"{function}({commas(arguments)})")


def relation(*chain: str) -> Formula:
    """Formulas with the signs between them, as in `relation(low, "≤", x, "≤", high)`."""
    return Formula(" ".join(chain))


def joined(items: Iterable[Sentence], separator: str = ", ") -> Sentence:
    return tuple(part for item in items for part in (separator, item))[1:]


def parts(sentence: Sentence) -> Iterator[str]:
    """Its stretches of prose and its formulas, in order."""
    if isinstance(sentence, tuple):
        for part in sentence:
            yield from parts(part)
    elif sentence:
        yield sentence


def plain(sentence: Sentence) -> str:
    return "".join(x.replace("`", "") if isinstance(x, Formula) else x for x in parts(sentence))


_CUT = r"[0-9]+\[[0-9]+\ digits\][0-9]+"
_SHORT_FRACTION = r"[0-9]{1,20}/[0-9]{1,20}(?![0-9\[])"
_COEFFICIENT = re.compile(rf"\b((?:{_CUT}|[0-9]+)/(?:{_CUT}|[0-9]+))\*")
_SYMBOL = re.compile(r"(u[12]|alpha|[A-Za-z]+|[^\W\d]|[◇∂])([₀-₉ₙ⋆]*)(\^[0-9]+|[⁰¹²³⁴-⁹⁺⁻]*)")
_TOKEN = re.compile(
    rf"""  `(?P<name>[^`]+)`
    | (?P<remark>⟨.*?⟩|{_CUT})
    # A factor's brackets are part of the fraction, and a function's are not.
    | (?P<fraction>(?<![\w)^])\({_SHORT_FRACTION}\)(?!\^)|{_SHORT_FRACTION})
    | (?P<word>(?!alpha\b)[A-Za-z][A-Za-z_]+[0-9]*(?![\w⁺⁻])|[0-9.]+e[-+][0-9]+)
    | (?P<numeral>[0-9.]+)
    | (?P<symbol>{_SYMBOL.pattern})
    | (?P<infix>\ ?[-−+=<>≤≥≠≈∈↦]\ )
    | (?P<sign>,\ |[^*])""",
    re.VERBOSE,
)
_SPELLED = {"u1": "u₁", "u2": "u₂", "alpha": "α"}
_LEVEL = str.maketrans("₀₁₂₃₄₅₆₇₈₉ₙ⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻", "0123456789N0123456789+−")


def tokens(formula: Formula) -> Iterator[tuple[str, str]]:
    """Each one's kind, which is a group of `_TOKEN`, and its text in the paper's letters."""
    for token in _TOKEN.finditer(_COEFFICIENT.sub(r"(\1)", formula)):
        kind = str(token.lastgroup)
        text = token[kind].replace("-", "−")
        if kind == "symbol":
            letter, _, exponent = text.partition("^")
            text = _SPELLED.get(letter, letter) + exponent.translate(ABOVE)
        yield kind, text


def scripts(symbol: str) -> list[str]:
    """Of a token: its letter, what stands below that, and what stands above."""
    return [part.translate(_LEVEL) for part in _SYMBOL.findall(symbol)[0]]


def stretches(numeral: str, unbroken: int) -> list[str]:
    """A long one comes in pieces, so that no line is too short for it."""
    return [numeral] if len(numeral) <= unbroken else re.findall(".{1,10}", numeral)
