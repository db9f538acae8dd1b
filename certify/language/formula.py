"""The value of one formula: arithmetic on constants here, and the rest by a subclass."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Generic, TypeVar

from flint import fmpq

from certify.algebra.numbers import check_power, check_size, decimal
from certify.algebra.reals import OPERATORS, Constant, Real, operate
from certify.language.postfix import ARITHMETIC, operator_missing, postfix
from certify.language.tokens import NAME, Misread, Token
from certify.support.errors import InputError

V = TypeVar("V")


class Meaning(ABC, Generic[V]):
    """What a formula stands for: a constant, or a V that a subclass defines."""

    def __init__(self, text: str) -> None:
        self.text = text

    @abstractmethod
    def is_name(self, word: str) -> bool: ...

    @abstractmethod
    def apply(self, token: Token, arguments: list[V | Constant]) -> V | Constant:
        """Any operation but arithmetic on constants."""

    def read(self, tokens: Sequence[Token]) -> V | Constant:
        """The value of a formula whose last token is an `end`."""
        stack: list[V | Constant] = []
        for token, arity, shares_last in postfix(tokens):
            arguments = stack[len(stack) - arity :]
            del stack[len(stack) - arity :]
            try:
                stack.append(self._operate(token, arguments))
            except InputError as error:
                raise Misread(token, str(error), "see docs/language.md") from None
            if shares_last:
                stack.append(arguments[-1])
        return stack[0]

    def _operate(self, token: Token, arguments: list[V | Constant]) -> V | Constant:
        kind = token.kind
        if kind == "number":
            return self._number(token)
        if kind in ("+", "-") and len(arguments) == 1:
            arguments.insert(0, fmpq(0))
        elif kind == "/*":
            if isinstance(arguments[1], Constant):
                raise Misread(token, "a/b c could be (a/b)·c or a/(b·c)", "add brackets")
            token = token._replace(kind="*")
        elif kind == "name*":
            if not isinstance(arguments[0], Constant):
                raise operator_missing(token)
            token = token._replace(kind="*")
        elif kind == "/":
            divisor = arguments[1]
            if not isinstance(divisor, Constant):
                raise Misread(token, "division by a non-constant", "only a constant may divide")
            if divisor == 0:
                raise Misread(token, "division by zero", "divide by a nonzero constant")
            if not isinstance(arguments[0], Constant):
                token, arguments[1] = token._replace(kind="*"), _arithmetic(token, fmpq(1), divisor)
        constants = [x for x in arguments if isinstance(x, Constant)]
        if token.kind in ARITHMETIC and len(constants) == 2:
            return _arithmetic(token, *constants)
        return self.apply(token, arguments)

    def _number(self, token: Token) -> fmpq:
        exponent = token.text.lower().find("e")
        word = NAME.match(self.text, token.offset + exponent) if exponent > 0 else None
        if word and self.is_name(word.group()):
            name = word.group()
            hint = f"write {token.text[:exponent]}*{name}, or give {name} another name"
            raise Misread(token, f"{token.text} is ambiguous, as {name} is a name", hint)
        return decimal(token.text)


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
