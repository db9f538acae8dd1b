"""The tokens of an expression file in ASCII, Unicode and LaTeX, and errors that point at one."""

import re

from msgspec import Struct

from certify.algebra.numbers import DECIMAL
from certify.language.activations import Refused
from certify.support.errors import InputError

_SPELLINGS = {
    "◇": r"<> ◊ ⋄ ♢ \Diamond \diamond \lozenge",
    "□": r"[] ◻ ☐ \Box \square",
    "♯": r"\# \sharp",
    "⊤": r"\top",
    "⊥": r"\bot",
    "→": r"-> --> ==> ⇒ ⟹ ⟶ \to \rightarrow \Rightarrow \implies \longrightarrow",
    "↔": r"<-> <=> ⇔ ⟺ ⟷ \leftrightarrow \Leftrightarrow \iff \longleftrightarrow",
    "√": r"\sqrt",
    ";": "",
    "+": "",
    "-": "− –",
    "*": r"· ⋅ × ∗ \cdot \times \ast",
    "/": "",
    "^": "**",
    ",": "",
    "=": r":= ≔ \coloneqq",
    "==": "",
    "!=": r"≠ \ne \neq",
    "<": r"\lt",
    ">": r"\gt",
    "<=": r"≤ ⩽ \le \leq \leqslant",
    ">=": r"≥ ⩾ \ge \geq \geqslant",
}
SYMBOLS = {text: kind for kind, texts in _SPELLINGS.items() for text in (kind, *texts.split())}
"""Each spelling's kind of token."""
SYMBOLS |= dict.fromkeys(("∧", "&", "&&", r"\land", r"\wedge"), "and")
SYMBOLS |= dict.fromkeys(("∨", r"\lor", r"\vee"), "or")
SYMBOLS |= dict.fromkeys(("¬", "!", r"\neg", r"\lnot"), "not")
SYMBOLS |= dict.fromkeys(("|", r"\vert"), "|")
SYMBOLS |= dict.fromkeys((r"\frac", r"\tfrac", r"\dfrac"), "fraction")

CLOSERS = {"(": ")", "[": "]", "{": "}", r"\{": r"\}", r"\lvert": r"\rvert"}
SYMBOLS |= dict.fromkeys(CLOSERS, "(") | dict.fromkeys(CLOSERS.values(), ")")

OPERATOR_WORDS = {"and": "and", "or": "or", "not": "not", "implies": "→", "iff": "↔"}
"""The kind of each word that is an operator, unless the file defines it as a name."""
OPERATOR_WORDS |= {"diamond": "◇", "box": "□"}

LATEX_NAMES = (r"\min", r"\max", r"\tanh", r"\pi", r"\exp", r"\log", r"\ln", r"\sin", r"\cos")
LATEX_FONTS = "mathrm|mathsf|mathit|mathtt|mathbf|operatorname|text|textrm|textsf|texttt|textit"
LATEX_LAYOUT = (
    r"\$|\{\}|\\[][(),;:! ]|\\(?:begin|end)\{(?:equation|displaymath)\*?\}"
    r"|\\(?:left|right|[bB]igg?[lr]?|q?quad|displaystyle|textstyle)(?![A-Za-z])"
)
"""A pattern for the LaTeX that changes only how a formula looks."""

_OTHER_NOTATION = {
    "=>": "for ≥ write >=; for `implies` write -> or →",
    r"⊕ ⊻ \oplus xor": "for `a xor b` write bool(a) != bool(b)",
    r"∑ \sum sum": "write agg(e) for the sum over neighbours, and total(e) for that over all nodes",
    r"\deg deg degree": "a node's degree is agg(1)",
    r"\mathbb \mathbbm if": "a condition in brackets, such as (agg(P) > 2), is 1 or 0 already",
    "count": r"to count the neighbours that satisfy a, write \#a or ◇bool(a)",
    "p0 p_0": "the features count from 1: P1, P2, ...",
    "~": r"for `not` write ¬ or not; for a space write \,",
    r"\ \\": "a formula may wrap inside brackets or after an operator",
    "\0": "this looks like UTF-16; save the file as UTF-8",
}
HINTS = {text: hint for texts, hint in _OTHER_NOTATION.items() for text in texts.split()}
"""What to write in place of a symbol or a word, in lower case, that the language lacks."""


NAME = re.compile(r"[^\W\d]\w*")
FEATURE = re.compile("P_?([1-9][0-9]{0,8}|[₁-₉][₀-₉]{0,8})")
OPERAND_ENDS = ("number", "name", ")")
_BREAK = r"\r\n?|[\n\x85\u2028\u2029]"
_SIGNS = sorted(
    (text for text in (*SYMBOLS, *HINTS) if text[1:] and not re.match(r"[\\\w]", text)),
    key=len,
    reverse=True,
)
"""Those of several characters."""
WORD = re.compile(rf"{NAME.pattern}(?:(?<=_)\{{\w+\}})?")
"""A name, whose subscript may be in LaTeX's braces."""
_TOKEN = re.compile(
    rf" ?(?:(?P<newline>{_BREAK})"
    rf"|(?P<number>{DECIMAL})"
    rf"|(?P<name>{WORD.pattern})"
    r"|(?P<blank>[^\S\r\n\x85\u2028\u2029]+|[\u200b\u2060\ufeff]"
    rf"|{LATEX_LAYOUT})"
    r"|(?P<comment>#[^\r\n\x85\u2028\u2029]*)"
    rf"|(?P<font>\\(?:{LATEX_FONTS}) *\{{ *(?P<word>{NAME.pattern}) *\}})"
    rf"|(?P<symbol>{'|'.join(map(re.escape, _SIGNS))}|\\[A-Za-z]+|\\[\\{{}}#]|.))"
)


class Token(Struct, frozen=True, gc=False):
    """`kind` is `number`, `name`, `newline`, `blank`, `comment`, `end`, or a plain symbol."""

    kind: str
    text: str
    offset: int
    times: int = 1
    """For ◇, its exponent."""
    grade: tuple[str, "Token"] | None = None
    """For the kind `graded`, as in ◇≥2: the comparison, and the number or name after it."""

    def taken_as(self, kind: str) -> "Token":
        return Token(kind, self.text, self.offset)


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
    if match is None or (kind := match.lastgroup) is None:
        return Token("end", "", position), position
    word, offset = match[kind], match.start(kind)
    if kind == "symbol":
        if word in SYMBOLS:
            kind = SYMBOLS[word]
        elif word in LATEX_NAMES:
            kind, word = "name", word[1:]
        else:
            raise _stray(Token(kind, word, offset))
    elif kind == "font":
        kind, word = "name", match["word"]
    elif kind == "name" and word[-1] == "}":
        word = word.replace("{", "").removesuffix("}")
    return Token(kind, word, offset), match.end()


def _stray(token: Token) -> Misread:
    word = token.text[:60]
    if word[1:].isalpha():
        hint = HINTS.get(word, "docs/language.md shows the LaTeX that is read")
        return Misread(token, f"the LaTeX command {word} cannot be read here", hint)
    hint = HINTS.get(word, "remove it, or start a comment with #")
    what = "character" if len(word) == 1 else "symbol"
    return Misread(token, f"unexpected {what} {word!r}", hint)
