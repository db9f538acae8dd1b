"""The tokens of an expression file, grouped into statements."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from certify.algebra.numbers import DECIMAL
from certify.language.activations import Refused
from certify.support import limits
from certify.support.errors import InputError

NAME = re.compile(r"[^\W\d]\w*")
_SPELLINGS = {
    "◇": ["<>", "◊", "⋄", "♢"],
    "-": ["−", "–"],
    "*": ["·", "⋅", "×", "∗"],
    "^": ["**"],
    "=": [":=", "≔"],
    "<=": ["≤"],
    ">=": ["≥"],
    **{symbol: list[str]() for symbol in ("+", "/", "(", ")", ",", "<", ">", "==")},
}
_SYMBOLS = {text: kind for kind, others in _SPELLINGS.items() for text in (kind, *others)}
_BREAK = r"\r\n?|[\n\x85\u2028\u2029]"
_TOKEN = re.compile(
    rf"(?P<newline>{_BREAK})|(?P<blank>[^\S\r\n\x85\u2028\u2029]+|[\u200b\u2060\ufeff]"
    r"|#[^\r\n\x85\u2028\u2029]*)"
    rf"|(?P<number>{DECIMAL})|(?P<name>{NAME.pattern})"
    rf"|(?P<symbol>{'|'.join(map(re.escape, sorted(_SYMBOLS, key=len, reverse=True)))})"
    r"|(?P<stray>.)"
)
_STRAY_HINTS = {
    **dict.fromkeys("[]{}", "use round brackets"),
    ";": "put each definition on a line of its own",
    "√": "irrational constants are refused: certificates hold exact rationals",
    "\\": "a formula may wrap inside brackets or after an operator; write ◇ as agg(e)",
    "\0": "this looks like UTF-16; save the file as UTF-8",
}


class Token(NamedTuple):
    """`kind` is `number`, `name`, `end`, or a symbol in its plain spelling."""

    kind: str
    text: str
    offset: int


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


def statements(text: str) -> Iterator[list[Token]]:
    """The tokens of each statement, closed by an `end` token."""
    tokens: list[Token] = []
    opened: list[Token] = []
    for match in _TOKEN.finditer(text):
        kind, word = match.lastgroup or "", match.group()
        if kind == "newline":
            if tokens and not opened and tokens[-1].kind in ("number", "name", ")"):
                yield _closed(tokens)
                tokens = []
        elif kind != "blank":
            token = Token(_SYMBOLS[word] if kind == "symbol" else kind, word, match.start())
            tokens.append(token)
            if kind == "stray":
                hint = _STRAY_HINTS.get(word, "remove it, or start a comment with #")
                raise Misread(token, f"unexpected character {word!r}", hint)
            if word == "(":
                opened.append(token)
                limits.within(len(opened), limits.NESTING, "nested brackets")
            elif word == ")":
                if not opened:
                    raise Misread(token, "this bracket closes nothing", "remove it, or add a (")
                opened.pop()
    if opened:
        raise Misread(opened[-1], "this bracket is never closed", "add a )")
    if tokens:
        yield _closed(tokens)


def _closed(tokens: list[Token]) -> list[Token]:
    return [*tokens, Token("end", "", tokens[-1].offset + len(tokens[-1].text))]
