"""Formulas as small trees, and sentences as prose with formulas in it.

Prose is never read as markup, and a formula holds no text of a user's but a name.
"""

import unicodedata
from collections.abc import Iterable, Sequence
from typing import Literal

from flint import fmpq_mpoly
from msgspec import Struct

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


class Symbol(Struct, frozen=True):
    """One letter with its scripts. `spelling` is how certificates write it, if they differ."""

    letter: str
    below: str = ""
    above: str = ""
    spelling: str = ""


class Word(Struct, frozen=True):
    """Upright letters: a function's, a name that `definitions` has let through, or a remark."""

    text: str
    font: Literal["function", "name", "remark"] = "function"


class Numeral(Struct, frozen=True):
    """A number without a sign, or a stretch of a long one."""

    digits: str


class Fraction(Struct, frozen=True):
    """A short one. A `factor` needs brackets wherever it is set on one line."""

    top: str
    bottom: str
    factor: bool = False


class Operator(Struct, frozen=True):
    """A `tight` one, such as a bracket or a minus sign in front, has no space around it."""

    sign: str
    form: Literal["tight", "sum", "relation", "comma", "break"] = "tight"


class Polynomial(Struct, frozen=True):
    """Spelled by `polynomial_text`. Numerals of more than so many `digits` are cut short."""

    value: fmpq_mpoly
    digits: int


class Group(Struct, frozen=True):
    parts: Sequence["Formula"]


class Verbatim(str):
    """Prose that is quoted, such as a name in Lean or a remark of the file's."""


class Link(str):
    """Words such as "step 3". They lead to the heading or the row that has them as its label."""

    @property
    def anchor(self) -> str:
        return self.lower().removeprefix("the ").replace(" ", "-")


Leaf = Symbol | Word | Numeral | Fraction | Operator
Formula = Leaf | Polynomial | Group
Sentence = str | Formula | tuple["Sentence", ...]

PLUS, MINUS, NEGATIVE = Operator("+", "sum"), Operator("−", "sum"), Operator("−")
COMMA, DOT = Operator(",", "comma"), Operator("·")
BREAK = Operator("", "break")
"""A line may end here."""


def group(*parts: Formula) -> Group:
    return Group(parts)


def bracketed(inner: Formula, brackets: str = "()") -> Group:
    return group(Operator(brackets[0]), inner, Operator(brackets[1]))


def commas(items: Iterable[Formula]) -> Group:
    return Group([part for item in items for part in (COMMA, item)][1:])


def applied(function: Formula, *arguments: Formula) -> Group:
    return group(function, bracketed(commas(arguments)))


def relation(*chain: Formula | str) -> Group:
    """Formulas with the signs between them, as in `relation(low, "≤", x, "≤", high)`."""
    return Group([Operator(x, "relation") if isinstance(x, str) else x for x in chain])


def joined(items: Iterable[Sentence], separator: str = ", ") -> Sentence:
    return tuple(part for item in items for part in (separator, item))[1:]
