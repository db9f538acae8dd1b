"""The tokens of an expression file, and errors that point at one."""

import re
from typing import NamedTuple

from certify.algebra.numbers import DECIMAL
from certify.language.activations import Refused
from certify.language.spellings import HINTS, LATEX_FONTS, LATEX_LAYOUT, LATEX_NAMES, SYMBOLS
from certify.support.errors import InputError

NAME = re.compile(r"[^\W\d]\w*")
FEATURE = re.compile("P_?([1-9][0-9]{0,8}|[₁-₉][₀-₉]{0,8})")
OPERAND_ENDS = ("number", "name", ")")
_BREAK = r"\r\n?|[\n\x85\u2028\u2029]"
_SIGNS = sorted(
    (text for text in (*SYMBOLS, *HINTS) if text[0] != "\\" and not NAME.match(text)),
    key=len,
    reverse=True,
)
_TOKEN = re.compile(
    rf" ?(?:(?P<newline>{_BREAK})"
    rf"|(?P<number>{DECIMAL})"
    rf"|(?P<name>{NAME.pattern}(?:(?<=_)\{{\w+\}})?)"
    r"|(?P<blank>[^\S\r\n\x85\u2028\u2029]+|[\u200b\u2060\ufeff]"
    rf"|{LATEX_LAYOUT})"
    r"|(?P<comment>#[^\r\n\x85\u2028\u2029]*)"
    rf"|(?P<font>\\(?:{LATEX_FONTS}) *\{{ *(?P<word>{NAME.pattern}) *\}})"
    rf"|(?P<symbol>{'|'.join(map(re.escape, _SIGNS))}|\\[A-Za-z]+|\\[\\{{}}#]|.))"
)


class Token(NamedTuple):
    """`kind` is `number`, `name`, `newline`, `blank`, `comment`, `end`, or a plain symbol."""

    kind: str
    text: str
    offset: int
    times: int = 1
    """For ◇, its exponent."""


class Misread(Exception):
    """A fault at a token; `located` turns it into the error that users see."""

    def __init__(self, token: Token, problem: str, hint: str, reason: str = "") -> None:
        """`reason` is given for a word that is refused."""
        super().__init__(problem)
        self.token, self.hint, self.reason = token, hint, reason

    def located(self, text: str, origin: str) -> InputError:
        lines = re.split(_BREAK, text[: self.token.offset])
        before = lines[-1][-60:]
        after = re.split(_BREAK, text[self.token.offset : self.token.offset + 40])[0]
        shown = "".join(c if c.isprintable() else " " for c in before + after)
        message = (
            f"{origin}: line {len(lines)}, column {len(lines[-1]) + 1}: {self}\n"
            f"  {shown}\n  {' ' * len(before)}^\n  hint: {self.hint}"
        )
        if self.reason:
            return Refused(message, self.token.text.lower(), self.reason, f"line {len(lines)}")
        return InputError(message)


def token_at(text: str, position: int) -> tuple[Token, int]:
    """The next token, and where it ends."""
    match = _TOKEN.match(text, position)
    if match is None or match.lastgroup is None:
        return Token("end", "", position), position
    kind = match.lastgroup
    word, offset = match[kind], match.start(kind)
    if kind == "font":
        kind, word = "name", match["word"]
    elif kind == "name" and word[-1] == "}":
        word = word.replace("{", "").removesuffix("}")
    elif kind == "symbol" and word in SYMBOLS:
        kind = SYMBOLS[word]
    elif kind == "symbol" and word in LATEX_NAMES:
        kind, word = "name", word[1:]
    elif kind == "symbol":
        raise _stray(Token(kind, word, offset))
    return Token(kind, word, offset), match.end()


def _stray(token: Token) -> Misread:
    word = token.text[:60]
    if word[1:].isalpha():
        hint = HINTS.get(word, "docs/language.md lists the LaTeX that is read")
        return Misread(token, f"the LaTeX command {word} cannot be read here", hint)
    hint = HINTS.get(word, "remove it, or start a comment with #")
    what = "character" if len(word) == 1 else "symbol"
    return Misread(token, f"unexpected {what} {word!r}", hint)
