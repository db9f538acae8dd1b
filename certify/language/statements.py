"""An expression file's tokens, grouped into statements.

Bars, braces and LaTeX's fractions leave here as round brackets, so the grammar knows only those.
"""

import re
from collections.abc import Container
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from certify.language.comments import Comments
from certify.language.formula import COMPARISONS
from certify.language.long_sums import run_of_terms
from certify.language.tokens import (
    CLOSERS,
    NAME,
    OPERAND_ENDS,
    OPERATOR_WORDS,
    SYMBOLS,
    WORD,
    Misread,
    Token,
    token_at,
)
from certify.support import limits

_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_EXPONENT = re.compile(
    rf"(?P<raised>[{_SUPERSCRIPTS}]+)|\^\{{ *(?P<braced>[0-9]+) *\}}|\^(?P<bare>[0-9]+)"
    r"|[_^](?:\+|\{\+\})"
)
_RELATION = r"[≥⩾≤⩽≠]|[<>=!]=|[>=]|<(?!>)|\\(?:[gl](?:t|e|eq|eqslant)|neq?)(?![A-Za-z])"
_GRADE_START = re.compile(rf"(?:[_^](?P<brace>\{{)?)? *(?P<relation>{_RELATION})")
_GRADE = re.compile(
    rf"{_GRADE_START.pattern} *(?:(?P<number>[0-9]+(?![0-9.]))|(?P<name>{NAME.pattern}\b))"
    r"(?(brace) *\})(?! *[-+−*/])"
)
_DEFINING = re.compile(r" *(?:=|:=|≔|\\coloneqq)")
_FACTOR = re.compile(r"[\w(◇]|\\Diamond")
_TWO_DIGITS = re.compile(r" *([0-9]|\{[0-9]+\}) *([0-9]|\{[0-9]+\})")
_KEYWORDS = {
    "weight": "(?:real +)?weights?|reals?",
    "activation": "activations?|eventually +constant(?: +activations?)?",
    "feature": "features?",
    "colour": "colou?rs?",
}
"""What opens a declaration, for each role that its names may have."""
_DECLARATION = re.compile(
    rf"(?i:(?P<keyword>{'|'.join(_KEYWORDS.values())}|let|for +all) +)?"
    rf"(?P<names>{WORD.pattern}(?: *,\s*{WORD.pattern})*)"
    r"(?: *(?P<in>∈|\\in|\bin\b) *(?:ℝ|R|\\mathbb\{R\}))?"
)

Defines = Literal["value", "activation"] | None
"""A statement is `name = formula`, `name(x) = clauses`, or a bare formula."""


class Statement(Struct):
    defines: Defines
    tokens: list[Token]
    """The last is an `end`."""


class Declaration(Struct):
    """Such as `real a, b`."""

    role: str
    names: list[Token]


class _Bracket(Struct):
    opener: Token
    closer: str
    role: Literal["group", "bars", "numerator", "denominator", "one symbol"] = "group"


class Statements:
    def __init__(self, text: str, own_names: Container[str], varying: Container[str]) -> None:
        """The caller adds to the two sets of names, which are as for `Comments`."""
        self.text, self.position, self.own_names = text, 0, own_names
        self.tokens: list[Token] = []
        self.opened: list[_Bracket] = []
        self.defines: Defines = None
        self.comments, self.begins_line = Comments(own_names, varying), True

    def read(self) -> Statement | Declaration | None:
        self.tokens, self.defines = [], None
        while (token := self._next()).kind in ("newline", ";"):
            pass
        if token.kind == "end":
            return None
        if declaration := self._declaration(token):
            return declaration
        while token.kind != "end" and (token.kind != ";" or self.opened):
            if token.kind != "newline":
                self._take(token)
            elif self._after_operand() and not self.opened:
                break
            token = self._next()
        if self.opened:
            last = self.opened[-1]
            hint = "add a |; for `or`, write or" if last.role == "bars" else f"add a {last.closer}"
            raise Misread(last.opener, "this bracket is never closed", hint)
        self.tokens.append(Token("end", "", self.tokens[-1].offset + len(self.tokens[-1].text)))
        return Statement(self.defines, self.tokens)

    def _declaration(self, first: Token) -> Declaration | None:
        match = _DECLARATION.match(self.text, first.offset)
        if match is None or match["in"] in self.own_names:
            return None
        keyword = (match["keyword"] or "").lower()
        role = next((role for role, form in _KEYWORDS.items() if re.fullmatch(form, keyword)), None)
        if keyword in self.own_names or not (role or match["in"]):
            return None
        words = WORD.finditer(self.text, *match.span("names"))
        self.tokens = [token_at(self.text, word.start())[0] for word in words]
        self.position = match.end()
        is_mixed = match["in"] and role not in (None, "weight")
        if is_mixed or self._next().kind not in ("newline", ";", "end"):
            hint = "write it like `features A, B`, `real a, b` or `a, b ∈ ℝ`, on a line of its own"
            raise Misread(first, "a declaration is a list of names", hint)
        return Declaration(role or "weight", self.tokens)

    def _next(self) -> Token:
        while True:
            token, self.position = token_at(self.text, self.position)
            if token.kind not in ("blank", "comment"):
                self.begins_line = token.kind == "newline"
                return token
            if token.kind == "comment" and self.defines != "activation":
                self.comments.require_comment(token, self.tokens, self.begins_line)

    def _after_operand(self) -> bool:
        return bool(self.tokens) and self.tokens[-1].kind in OPERAND_ENDS

    def _emit(self, at: Token, *kinds: str) -> None:
        self.tokens += (Token(kind, kind, at.offset) for kind in kinds)

    def _take(self, token: Token) -> None:
        match token.kind:
            case "number" | "*":
                self.tokens.append(token)
            case "name":
                self.tokens.append(self._word(token))
            case "+" | "-":
                self.tokens.append(self._sign(token))
            case "(":
                self._open_written(token)
            case ")":
                self._close(token)
            case "◇":
                self.tokens.append(self._diamond(token))
            case "⊤" | "⊥":
                self.tokens.append(Token("number", "1" if token.kind == "⊤" else "0", token.offset))
            case "|":
                self._bar(token)
            case "fraction":
                self._fraction(token)
            case "=":
                self._equals(token)
            case kind if kind in COMPARISONS and self.opened and self.opened[-1].role == "bars":
                raise Misread(token, "a comparison between bars", "for `or`, write or")
            case _:
                self.tokens.append(token)

    def _word(self, token: Token) -> Token:
        word = token.text.lower()
        if word not in OPERATOR_WORDS or word in self.own_names or self.defines == "activation":
            return token
        if not self.tokens and _DEFINING.match(self.text, self.position):
            return token
        operator = token.taken_as(OPERATOR_WORDS[word])
        return self._diamond(operator) if operator.kind == "◇" else operator

    def _sign(self, token: Token) -> Token:
        if self._after_operand() and self.defines != "activation":
            run = run_of_terms(self.text, token.offset)
            if run:
                self.position = run.offset + len(run.text)
                return run
        return token

    def _equals(self, token: Token) -> None:
        """`=` defines after `name` or `name(x)` at the start. Elsewhere it can only compare."""
        if not self.defines and len(self.tokens) in (1, 4):
            head = [t.taken_as("name") if NAME.fullmatch(t.text) else t for t in self.tokens]
            if [t.kind for t in head] in (["name"], ["name", "(", "name", ")"]):
                self.tokens = [*head, token]
                self.defines = "value" if len(head) == 1 else "activation"
                return
        compares = token.text == "=" and (self.opened or self.defines != "value")
        self.tokens.append(token.taken_as("==") if compares else token)

    def _diamond(self, diamond: Token) -> Token:
        """With its grade, as in ◇≥2, or else with its exponent."""
        if not _GRADE_START.match(self.text, self.position):
            return replace(diamond, times=self._exponent(diamond))
        match = _GRADE.match(self.text, self.position)
        if match is None or (kind := match.lastgroup) is None:
            hint = "for `at least 2 neighbours satisfy a` write ◇≥2 a or ◇^{≥2} a"
            raise Misread(diamond, "a grade is a whole number or a name, before a term", hint)
        self.position = match.end()
        relation = "==" if match["relation"] == "=" else SYMBOLS[match["relation"]]
        amount = Token(kind, match[kind], match.start(kind))
        return replace(diamond, kind="graded", grade=(relation, amount))

    def _exponent(self, diamond: Token) -> int:
        """The k of ◇², ◇^2 or ◇^{2}. ◇^+ is ◇, as the sum is sometimes marked."""
        word = NAME.match(self.text, self.position)
        if word and word[0].lower() in self.own_names:
            return 1
        match = _EXPONENT.match(self.text, self.position)
        if match is None:
            return 1
        self.position = match.end()
        if len(match["bare"] or "") > 1:
            hint = f"write ◇^{{{match['bare'][:9]}}}, or put a space after the exponent"
            raise Misread(diamond, "this exponent could end after one digit", hint)
        digits = match[match.lastgroup] if match.lastgroup else "1"
        times = int(digits.translate(str.maketrans(_SUPERSCRIPTS, "0123456789"))[:9])
        limits.within(times, limits.DEGREE, "aggregations in a row (the degree in N)")
        return times

    def _open(self, bracket: _Bracket) -> None:
        self.tokens.append(bracket.opener)
        self.opened.append(bracket)
        limits.within(len(self.opened), limits.NESTING, "nested brackets")

    def _open_written(self, token: Token) -> None:
        closer, before = CLOSERS[token.text], self.tokens[-1].kind if self.tokens else ""
        if (before, token.text) == ("√", "["):
            raise Misread(token, "this could be the degree of the root", "write it like 2^(1/3)")
        if token.text == r"\lvert":
            self._open_bars(token, closer)
        elif token.text == "{" and before not in ("name", "^", "√"):
            self._open(_Bracket(token, closer, "one symbol"))
        else:
            self._open(_Bracket(token, closer))

    def _close(self, token: Token) -> None:
        if not self.opened:
            raise Misread(token, "this bracket closes nothing", "remove it, or open one before it")
        bracket = self.opened.pop()
        opener, closer, role = bracket.opener, bracket.closer, bracket.role
        if token.text != closer:
            raise Misread(token, f"{token.text} cannot close {opener.text}", f"write {closer}")
        if role == "one symbol" and self.tokens[-2].offset != opener.offset:
            # LaTeX does not show them: ◇{P + 1} looks like ◇P + 1.
            raise Misread(opener, "these braces could group or not", "use round brackets")
        self.tokens.append(token)
        if role == "numerator":
            self._emit(token, "/")
            self._open(_Bracket(self._brace(), "}", "denominator"))
        elif role == "denominator":
            self._emit(token, ")")

    def _bar(self, token: Token) -> None:
        """After an operand a bar closes one that is open; two in a row are `or`; else it opens."""
        if self._after_operand() and self.opened and self.opened[-1].closer == token.text:
            if self.tokens[-1].kind == "number" and _FACTOR.match(self.text, self.position):
                raise Misread(token, "this bar could open or close", "write 2*|x|, or use abs(e)")
            self._close(token.taken_as(")"))
        elif self._after_operand() and self.text.startswith("||", token.offset):
            self.position += 1
            self.tokens.append(Token("or", "||", token.offset))
        else:
            self._open_bars(token, token.text)

    def _open_bars(self, token: Token, closer: str) -> None:
        self.tokens.append(Token("name", "abs", token.offset))
        self._open(_Bracket(token.taken_as("("), closer, "bars"))

    def _fraction(self, token: Token) -> None:
        if self.tokens and self.tokens[-1].kind == "number":
            hint = r"write + or \cdot between them"
            raise Misread(token, "a number before a fraction could be a sum or a product", hint)
        self._emit(token, "(")
        if short := _TWO_DIGITS.match(self.text, self.position):
            self.position = short.end()
            top, bottom = (
                Token("number", part.strip("{}"), token.offset) for part in short.groups()
            )
            self.tokens += top, Token("/", "/", token.offset), bottom
            self._emit(token, ")")
        else:
            self._open(_Bracket(self._brace(), "}", "numerator"))

    def _brace(self) -> Token:
        while (token := self._next()).kind == "newline":
            pass
        if token.text != "{":
            raise Misread(token, "a fraction's part is missing", r"write it like \frac{a}{b}")
        return token
