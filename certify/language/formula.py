"""The syntax of one formula: operator precedence by an explicit stack, so depth costs nothing."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Generic, TypeVar

from flint import fmpq

from certify.algebra.numbers import check_power, check_size, decimal
from certify.language.tokens import NAME, Misread, Token
from certify.support import limits
from certify.support.errors import InputError

V = TypeVar("V")

_BINARY = {"+": 1, "-": 1, "*": 2, "/": 2, "^": 4}
_PREFIX = 3
_BRACKET = 0
_COMPARISON_HINTS = {
    ">": "for a > b, write bool(a - b)",
    "<": "for a < b, write bool(b - a)",
    ">=": "for a >= b, write 1 - bool(b - a)",
    "<=": "for a <= b, write 1 - bool(a - b)",
    "==": "for a == b, write 1 - bool(a - b) - bool(b - a)",
}


def _postfix(tokens: Sequence[Token]) -> Iterator[tuple[Token, int]]:
    """Operands and operators in the order of evaluation, each with its number of arguments."""
    waiting: list[tuple[int, Token, int]] = []
    operand_is_due, may_scale = True, False

    def release(least: int) -> Iterator[tuple[Token, int]]:
        while waiting and waiting[-1][0] >= least:
            yield waiting.pop()[1:]

    for position, token in enumerate(tokens):
        kind, previous = token.kind, tokens[position - 1]
        if not operand_is_due and may_scale and kind in ("name", "(", "◇"):
            divided = bool(waiting) and waiting[-1][1].kind == "/"
            yield from release(2)
            waiting.append((2, Token("/*" if divided else "*", "", token.offset), 2))
            operand_is_due = True
        if operand_is_due:
            if kind in ("+", "-", "◇"):
                waiting.append((_PREFIX, token, 1))
                limits.within(len(waiting), 3 * limits.NESTING, "nested operators")
            elif kind == "(":
                waiting.append((_BRACKET, previous if previous.kind == "name" else token, 1))
            elif kind not in ("number", "name"):
                hint = "write a number, a name, P or a bracket here"
                raise Misread(token, "a term is missing", hint)
            elif kind == "number" or tokens[position + 1].kind != "(":
                yield token, 0
                operand_is_due, may_scale = False, kind == "number"
        elif kind in _BINARY:
            yield from release(_BINARY[kind] + (kind == "^"))
            waiting.append((_BINARY[kind], token, 2))
            operand_is_due = True
        elif kind in (",", ")", "end"):
            yield from release(1)
            if kind == "end":
                return
            _, opener, count = waiting.pop() if waiting else (0, token, 0)
            if kind == ",":
                if opener.kind != "name":
                    hint = "write numbers like 1000 or 0.5, without commas"
                    raise Misread(token, "a comma outside a function's arguments", hint)
                waiting.append((_BRACKET, opener, count + 1))
                operand_is_due = True
            else:
                yield opener, count
                may_scale = opener.kind == "("
        elif kind == "number" and previous.kind == "number":
            raise Misread(token, "two numbers in a row", "join the digits, or add an operator")
        elif kind in ("number", "name", "(", "◇"):
            hint = "add +, - or *; a function's argument goes in brackets"
            raise Misread(token, "an operator is missing", hint)
        else:
            hint = _COMPARISON_HINTS.get(kind, "a line is `name = formula` or a formula")
            raise Misread(token, f"unexpected {token.text!r}", hint)


class Meaning(ABC, Generic[V]):
    """What a formula stands for: a rational constant, or a V that a subclass defines."""

    def __init__(self, text: str) -> None:
        self.text = text

    @abstractmethod
    def is_name(self, word: str) -> bool: ...

    @abstractmethod
    def apply(self, token: Token, arguments: list[V | fmpq]) -> V | fmpq:
        """A name, a call or ◇; or an arithmetic operator with a non-constant argument."""

    def read(self, tokens: Sequence[Token]) -> V | fmpq:
        """The value of a formula whose last token is an `end`."""
        stack: list[V | fmpq] = []
        for token, count in _postfix(tokens):
            arguments = stack[len(stack) - count :]
            del stack[len(stack) - count :]
            try:
                stack.append(self._operate(token, arguments))
            except InputError as error:
                raise Misread(token, str(error), "see docs/language.md") from None
        return stack[0]

    def _operate(self, token: Token, arguments: list[V | fmpq]) -> V | fmpq:
        kind = token.kind
        if kind == "number":
            return self._number(token)
        if kind in ("+", "-") and len(arguments) == 1:
            arguments.insert(0, fmpq(0))
        elif kind == "/*":
            if isinstance(arguments[1], fmpq):
                raise Misread(token, "a/b c could be (a/b)·c or a/(b·c)", "add brackets")
            token = token._replace(kind="*")
        elif kind == "/":
            divisor = arguments[1]
            if not isinstance(divisor, fmpq):
                raise Misread(token, "division by a non-constant", "only a constant may divide")
            if divisor == 0:
                raise Misread(token, "division by zero", "divide by a nonzero constant")
            token, arguments[1] = token._replace(kind="*"), 1 / divisor
        constants = [x for x in arguments if isinstance(x, fmpq)]
        if token.kind in _BINARY and len(constants) == 2:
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


def _arithmetic(token: Token, left: fmpq, right: fmpq) -> fmpq:
    if token.kind == "^":
        if right.q != 1:
            hint = "it may be irrational, and certificates hold exact rationals"
            raise Misread(token, "a power with a fractional exponent is refused", hint)
        if left == 0 and right < 0:
            raise Misread(token, "division by zero", "0 has no negative power")
        check_power(max(left.height_bits(), 2), int(abs(right.p)))
        value = left ** int(right.p)
    elif token.kind == "*":
        value = left * right
    else:
        value = left + right if token.kind == "+" else left - right
    check_size([value])
    return value
