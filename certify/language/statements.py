"""An expression file's tokens, grouped into statements.

Bars, braces and LaTeX's fractions leave here as round brackets, so the grammar knows only those.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from certify.language.activations import BUILT_IN_NAMES
from certify.language.formula import COMPARISONS
from certify.language.long_sums import run_of_terms
from certify.language.tokens import (
    CLOSERS,
    CONNECTIVES,
    FEATURE,
    NAME,
    OPERAND_ENDS,
    Misread,
    Token,
    token_at,
)
from certify.support import limits

_SUMS = ("agg", "total")
_OPERAND_START = re.compile(r"#+[\w(\[{¬!~◇◊⋄□⊤|\\^]")
_COMPARED_NAME = re.compile(r"#+\w+ *[<>≤≥≠]")
_LATEX_COMMAND = re.compile(r"\\[A-Za-z]+")


class Comments:
    """It learns the file's names as they are defined."""

    def __init__(self) -> None:
        self.varying = {"P", *_SUMS}
        """The names that are not constants."""
        self.known = {*CONNECTIVES, *BUILT_IN_NAMES, "min", "max"}

    def learn(self, name: str, formula: Sequence[Token]) -> None:
        self.known.add(name.lower())
        if any(map(self._varies, formula)):
            self.varying.add(name)

    def require_comment(self, comment: Token, before: Sequence[Token], begins_line: bool) -> None:
        """`before` are the statement's tokens so far."""
        touches = _OPERAND_START.match(comment.text)
        if not before:
            could_count: object = touches and (
                self._is_formula(comment) or _COMPARED_NAME.match(comment.text)
            )
        elif not self._may_precede_a_count(before):
            could_count = False
        else:
            could_count = touches or (not begins_line and self._is_formula(comment))
        if could_count:
            hint = "to count neighbours write ◇ or agg(e); a comment may begin with ## and a space"
            raise Misread(comment, "this # could be a counting sign, or open a comment", hint)

    def _varies(self, token: Token) -> bool:
        is_named = token.kind == "name" and self._is_varying(token.text)
        return is_named or token.kind in ("◇", "terms")

    def _is_varying(self, word: str) -> bool:
        return word in self.varying or word.lower() in _SUMS or bool(FEATURE.fullmatch(word))

    def _may_precede_a_count(self, before: Sequence[Token]) -> bool:
        """An operator may, and so may a constant factor."""
        if before[-1].kind not in OPERAND_ENDS:
            return True
        start, depth = len(before), 0
        while depth or start == len(before):
            start -= 1
            depth += (before[start].kind == ")") - (before[start].kind == "(")
        if start and before[start - 1].kind in ("name", "◇"):
            start -= 1
        return not any(map(self._varies, before[start:]))

    def _is_formula(self, comment: Token) -> bool:
        """Whether it speaks of nodes, and has no word of prose."""
        if comment.text.startswith("## "):
            return False
        text = re.split(r"\s#\s", comment.text[1:])[0]
        words = NAME.findall(_LATEX_COMMAND.sub(" ", text))
        varying = [word for word in words if self._is_varying(word)]
        others = {word.lower() for word in words if word not in varying}
        return bool(varying or re.search(r"[⊤◇]|\\top", text)) and others <= self.known


_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_EXPONENT = re.compile(
    rf"(?P<raised>[{_SUPERSCRIPTS}]+)|\^\{{ *(?P<braced>[0-9]+) *\}}|\^(?P<bare>[0-9]+)"
    r"|[_^](?:\+|\{\+\})"
)
_GRADE = re.compile(r"(?:[_^]\{?)? *(?:[≥⩾≤⩽>=]|<(?!>)|\\[gl](?:t|e|eq|eqslant)(?![A-Za-z]))")
_FACTOR = re.compile(r"[\w(◇]|\\Diamond")
_TWO_DIGITS = re.compile(r" *([0-9]|\{[0-9]+\}) *([0-9]|\{[0-9]+\})")

Defines = Literal["value", "activation"] | None
"""A statement is `name = formula`, `name(x) = clauses`, or a bare formula."""


class Statement(NamedTuple):
    defines: Defines
    tokens: list[Token]
    """The last is an `end`."""


class _Bracket(NamedTuple):
    opener: Token
    closer: str
    role: Literal["group", "bars", "numerator", "denominator", "one symbol"] = "group"


def statements(text: str) -> Iterator[Statement]:
    reader = _Statements(text)
    while statement := reader.read():
        yield statement


class _Statements:
    def __init__(self, text: str) -> None:
        self.text, self.position = text, 0
        self.own_names: set[str] = set()
        self.tokens: list[Token] = []
        self.opened: list[_Bracket] = []
        self.defines: Defines = None
        self.comments, self.begins_line = Comments(), True

    def read(self) -> Statement | None:
        self.tokens, self.defines = [], None
        while (token := self._next()).kind != "end":
            if token.kind != "newline":
                self._take(token)
            elif self._after_operand() and not self.opened:
                break
        if self.opened:
            opener, closer, role = self.opened[-1]
            hint = "add a |; for `or`, write or" if role == "bars" else f"add a {closer}"
            raise Misread(opener, "this bracket is never closed", hint)
        if not self.tokens:
            return None
        if self.defines:
            self.comments.learn(self.tokens[0].text, self.tokens)
        last = self.tokens[-1]
        self.tokens.append(Token("end", "", last.offset + len(last.text)))
        return Statement(self.defines, self.tokens)

    def _next(self) -> Token:
        while True:
            token, self.position = token_at(self.text, self.position)
            if token.kind == "comment" and self.defines != "activation":
                self.comments.require_comment(token, self.tokens, self.begins_line)
            if token.kind not in ("blank", "comment"):
                self.begins_line = token.kind == "newline"
                return token

    def _after_operand(self) -> bool:
        return bool(self.tokens) and self.tokens[-1].kind in OPERAND_ENDS

    def _emit(self, at: Token, *kinds: str) -> None:
        self.tokens += (Token(kind, kind, at.offset) for kind in kinds)

    def _take(self, token: Token) -> None:
        match token.kind:
            case "name":
                self.tokens.append(self._word(token))
            case "+" | "-":
                self.tokens.append(self._sign(token))
            case "(":
                self._open_written(token)
            case ")":
                self._close(token)
            case "◇":
                self.tokens.append(token._replace(times=self._exponent(token)))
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
        if word in CONNECTIVES and word not in self.own_names and self.defines != "activation":
            return token._replace(kind=word)
        return token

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
            head = [t._replace(kind="name") if NAME.fullmatch(t.text) else t for t in self.tokens]
            if [t.kind for t in head] in (["name"], ["name", "(", "name", ")"]):
                self.tokens = [*head, token]
                self.defines = "value" if len(head) == 1 else "activation"
                self.own_names.add(head[0].text.lower())
                return
        compares = token.text == "=" and (self.opened or self.defines != "value")
        self.tokens.append(token._replace(kind="==") if compares else token)

    def _exponent(self, diamond: Token) -> int:
        """The k of ◇², ◇^2 or ◇^{2}. ◇^+ is ◇, as the sum is sometimes marked."""
        word = NAME.match(self.text, self.position)
        if word and word[0].lower() in self.own_names:
            return 1
        if _GRADE.match(self.text, self.position):
            hint = "◇ counts, so for `at least 2 neighbours satisfy a` write (◇bool(a) >= 2)"
            raise Misread(diamond, "◇ takes no grade", hint)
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
        self.tokens.append(bracket.opener._replace(kind="("))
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
        opener, closer, role = self.opened.pop()
        if token.text != closer:
            raise Misread(token, f"{token.text} cannot close {opener.text}", f"write {closer}")
        if role == "one symbol" and self.tokens[-2].offset != opener.offset:
            # LaTeX does not show them: ◇{P + 1} looks like ◇P + 1.
            raise Misread(opener, "these braces could group or not", "use round brackets")
        self.tokens.append(token._replace(kind=")"))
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
            self._close(token)
        elif self._after_operand() and self.text.startswith("||", token.offset):
            self.position += 1
            self.tokens.append(Token("or", "||", token.offset))
        else:
            self._open_bars(token, token.text)

    def _open_bars(self, token: Token, closer: str) -> None:
        self.tokens.append(Token("name", "abs", token.offset))
        self._open(_Bracket(token, closer, "bars"))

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
