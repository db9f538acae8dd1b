"""One formula: its grammar, by an explicit stack so that depth costs nothing, and its value."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Generic, TypeVar

from flint import fmpq

from certify.algebra.numbers import check_power, check_size, decimal
from certify.algebra.reals import OPERATORS, Constant, Real, operate
from certify.language.tokens import NAME, Misread, Token
from certify.support import limits
from certify.support.errors import InputError

_BRACKET, _IFF, _IMPLIES, _OR, _AND, _NOT, _CHAIN, _COMPARE = range(8)
_SUM, _PRODUCT, _PREFIX, _POWER = range(8, 12)

COMPARISONS = {"<": [-1], "<=": [-1, 0], "==": [0], "!=": [-1, 1], ">=": [0, 1], ">": [1]}
"""The signs of a − b at which each holds between a and b."""
_ARITHMETIC = {"+": _SUM, "-": _SUM, "*": _PRODUCT, "/": _PRODUCT, "^": _POWER}
_ON_CONSTANTS = {*_ARITHMETIC, "/*", "name*"}
_BINARY = _ARITHMETIC | {"and": _AND, "or": _OR, "→": _IMPLIES, "↔": _IFF}
_LIKE_NOT = ("not", "□", "graded")
_STARTS = ("name", "(", "◇", "♯", "√")
"""What may follow a factor with no sign between them."""

V = TypeVar("V")


class Meaning(ABC, Generic[V]):
    """What a formula stands for: a constant, or a V that a subclass defines."""

    def __init__(self, text: str, names: dict[str, V | Constant]) -> None:
        self.text, self.names = text, names

    @abstractmethod
    def named(self, token: Token) -> V | Constant: ...

    @abstractmethod
    def apply(self, token: Token, arguments: list[V | Constant]) -> V | Constant:
        """Any call or operation but arithmetic on constants."""

    def is_scalar(self, value: V | Constant) -> bool:
        """Whether it may be a factor."""
        return isinstance(value, Constant)

    def read(self, tokens: Sequence[Token]) -> V | Constant:
        """The value of a formula whose last token is an `end`."""
        self._values: list[V | Constant] = []
        self._waiting = [(_BRACKET, tokens[-1], 0)]
        """Operators and open brackets, each between its binding and its number of arguments."""
        self._operand_is_due, self._after_name = True, False
        self._outermost = _BRACKET
        """How tightly the operator binds that made the latest value, if it is a binary one."""
        for position, token in enumerate(tokens):
            kind = token.kind
            if not self._operand_is_due and kind in _STARTS:
                self._binary(Token(self._product_kind(), "", token.offset), _PRODUCT)
            if not self._operand_is_due:
                self._after_operand(token, tokens[position - 1])
            elif kind == "number" or (kind == "name" and tokens[position + 1].kind != "("):
                self._apply(token, 0)
                self._operand_is_due, self._outermost = False, _BRACKET
                self._after_name = kind == "name"
            elif kind != "name":
                self._before_operand(token, tokens[position - 1])
        return self._values[0]

    def _apply(self, token: Token, arity: int) -> None:
        try:
            if arity:
                self._values[-arity:] = [self.operate(token, self._values[-arity:])]
            else:
                self._values.append(self.operand(token))
        except InputError as error:
            raise Misread(token, str(error), "see docs/language.md") from None

    def _product_kind(self) -> str:
        """Of a product without a sign: `/*` after a division, `name*` after a name or a call."""
        return "/*" if self._waiting[-1][1].kind == "/" else "name*" if self._after_name else "*"

    def _before_operand(self, token: Token, previous: Token) -> None:
        if token.kind == "(":
            self._waiting.append((_BRACKET, previous if previous.kind == "name" else token, 1))
        elif token.kind in ("+", "-", "◇", "♯", "√", *_LIKE_NOT):
            # At the start of a condition `not` takes all of it; in ◇¬P it takes one term.
            loose = token.kind in _LIKE_NOT and self._waiting[-1][0] <= _NOT
            limits.within(len(self._waiting), 3 * limits.NESTING, "nested operators")
            self._waiting.append((_NOT if loose else _PREFIX, token, 1))
        else:
            raise Misread(token, "a term is missing", "write a number, a name, P or a bracket here")

    def _after_operand(self, token: Token, previous: Token) -> None:
        kind = token.kind
        if kind in _BINARY:
            self._binary(token, _BINARY[kind])
        elif kind == ")":
            self._release(_BRACKET + 1)
            _, opener, arity = self._waiting.pop()
            self._apply(opener, arity)
            self._outermost, self._after_name = _BRACKET, opener.kind == "name"
        elif kind in COMPARISONS:
            self._comparison(token)
        elif kind == "terms":
            self._release(_SUM)
            self._apply(token, 1)
        elif kind == ",":
            self._comma(token)
        elif kind == "end":
            self._release(_BRACKET + 1)
        elif kind == "number" and previous.kind == "number":
            raise Misread(token, "two numbers in a row", "join the digits, or add an operator")
        elif kind in ("=", ";"):
            hint = "a statement is `name = formula` or a formula; to compare, write =="
            raise Misread(token, f"unexpected {token.text!r}", hint)
        else:
            raise _operator_missing(token)

    def _binary(self, token: Token, binding: int) -> None:
        self._release(binding + 1 if binding in (_POWER, _IMPLIES, _IFF) else binding)
        if binding == _IFF == self._waiting[-1][0]:
            raise Misread(token, "a ↔ b ↔ c could be read in two ways", "add brackets")
        self._waiting.append((binding, token, 2))
        self._operand_is_due = True

    def _comparison(self, token: Token) -> None:
        self._release(_SUM)
        if self._waiting[-1][0] == _COMPARE:
            first, middle = self._waiting.pop()[1], self._values[-1]
            if {first.kind[0], token.kind[0]} not in ({"<"}, {">"}):
                hint = "join them with `and`, or add brackets; a < b <= c needs neither"
                raise Misread(token, "these two comparisons could be read in two ways", hint)
            self._apply(first, 2)
            self._values.append(middle)
            self._waiting.append((_CHAIN, token.taken_as("and"), 2))
        self._binary(token, _COMPARE)

    def _comma(self, token: Token) -> None:
        self._release(_BRACKET + 1)
        _, call, arity = self._waiting.pop()
        if call.kind != "name":
            hint = "write numbers like 1000 or 0.5, without commas"
            raise Misread(token, "a comma outside a function's arguments", hint)
        self._waiting.append((_BRACKET, call, arity + 1))
        self._operand_is_due = True

    def _release(self, least: int) -> None:
        while self._waiting[-1][0] >= least:
            binding, token, arity = self._waiting.pop()
            if binding == _NOT:
                _require_one_scope(token, self._outermost)
            self._outermost = binding if arity == 2 else _BRACKET
            self._apply(token, arity)

    def operand(self, token: Token) -> V | Constant:
        if token.kind == "name":
            return self.named(token)
        exponent = token.text.lower().find("e")
        word = NAME.match(self.text, token.offset + exponent) if exponent > 0 else None
        if word and (name := word[0]) in self.names:
            hint = f"write {token.text[:exponent]}*{name}, or give {name} another name"
            raise Misread(token, f"{token.text} is ambiguous, as {name} is a name", hint)
        return decimal(token.text)

    def operate(self, token: Token, arguments: list[V | Constant]) -> V | Constant:
        kind = token.kind
        if kind not in _ON_CONSTANTS:
            return self.apply(token, arguments)
        a, b = arguments if len(arguments) == 2 else (fmpq(0), arguments[0])
        if kind == "/*" and self.is_scalar(b):
            raise Misread(token, "a/b c could be (a/b)·c or a/(b·c)", "add brackets")
        if kind == "name*" and not self.is_scalar(a):
            raise _operator_missing(token)
        if kind == "/":
            if not isinstance(b, Constant):
                raise Misread(token, "division by a non-constant", "only a constant may divide")
            if b == 0:
                raise Misread(token, "division by zero", "divide by a nonzero constant")
            if not isinstance(a, Constant):
                token, b = token.taken_as("*"), _arithmetic(token, fmpq(1), b)
        elif kind not in _ARITHMETIC:
            token = token.taken_as("*")
        if isinstance(a, Constant) and isinstance(b, Constant):
            return _arithmetic(token, a, b)
        return self.apply(token, [a, b])


def _require_one_scope(negation: Token, outermost: int) -> None:
    """`not a > b` is read as in Python. `¬a > b`, `□a > b` and `not a + b` have no convention."""
    is_word = negation.text.lower() == "not"
    if outermost >= (_SUM if is_word else _CHAIN):
        hint = (
            f"write {negation.text}(...) around all of it, or ({negation.text} ...) around a term"
        )
        raise Misread(negation, f"{negation.text} could apply to one term or to all", hint)


def _operator_missing(token: Token) -> Misread:
    hint = "add +, - or *; a function's argument goes in brackets"
    return Misread(token, "an operator is missing", hint)


def _arithmetic(token: Token, left: Constant, right: Constant) -> Constant:
    if isinstance(left, Real) or isinstance(right, Real) or (token.kind == "^" and right.q != 1):
        return operate(token.kind, left, right)
    if token.kind == "^":
        if left == 0 and right < 0:
            raise Misread(token, "division by zero", "0 has no negative power")
        check_power(max(left.height_bits(), 2), int(abs(right.p)))
        value = left ** int(right.p)
    else:
        value = OPERATORS[token.kind](left, right)
    check_size([value])
    return value
