"""One formula: its grammar, by an explicit stack so that depth costs nothing, and its value."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Generic, NamedTuple, TypeVar

from flint import fmpq

from certify.algebra.numbers import check_power, check_size, decimal
from certify.algebra.reals import OPERATORS, Constant, Real, operate
from certify.language.tokens import NAME, Misread, Token
from certify.support import limits
from certify.support.errors import InputError

_BRACKET, _OR, _AND, _NOT, _CHAIN, _COMPARE, _SUM, _PRODUCT, _PREFIX, _POWER = range(10)

COMPARISONS = ("<", "<=", "==", "!=", ">=", ">")
ARITHMETIC = {"+": _SUM, "-": _SUM, "*": _PRODUCT, "/": _PRODUCT, "^": _POWER}
_BINARY = ARITHMETIC | dict.fromkeys(COMPARISONS, _COMPARE) | {"and": _AND, "or": _OR}
_STARTS = ("name", "(", "◇", "√")
"""What may follow a factor with no sign between them."""


class Operation(NamedTuple):
    """It takes `arity` values from the stack, and leaves its result."""

    token: Token
    arity: int
    shares_last: bool = False
    """In a < b < c the first comparison leaves b too, above its result."""


def postfix(tokens: Sequence[Token]) -> Iterator[Operation]:
    """Operands and operators in the order of evaluation. The last token is an `end`.

    A product without a sign has the kind `/*` after a division, `name*` after a name or a call,
    and else `*`.
    """
    return _Postfix(tokens).read()


class _Postfix:
    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens = tokens
        self.waiting: list[tuple[int, Operation]] = []
        self.operand_is_due = True
        self.outermost = _BRACKET
        """How tightly the operator binds that made the latest value, if it is a binary one."""
        self.after_name = False

    def read(self) -> Iterator[Operation]:
        for position, token in enumerate(self.tokens):
            if not self.operand_is_due and token.kind in _STARTS:
                yield from self._binary(Token(self._product_kind(), "", token.offset), _PRODUCT)
            if not self.operand_is_due:
                yield from self._after_operand(token, self.tokens[position - 1])
            elif token.kind == "number" or (
                token.kind == "name" and self.tokens[position + 1].kind != "("
            ):
                self.operand_is_due = False
                yield self._operand(Operation(token, 0))
            elif token.kind != "name":
                self._before_operand(token, self.tokens[position - 1])

    def _operand(self, operation: Operation) -> Operation:
        self.outermost, self.after_name = _BRACKET, operation.token.kind == "name"
        return operation

    def _product_kind(self) -> str:
        if self.waiting and self.waiting[-1][1].token.kind == "/":
            return "/*"
        return "name*" if self.after_name else "*"

    def _before_operand(self, token: Token, previous: Token) -> None:
        if token.kind == "(":
            opener = previous if previous.kind == "name" else token
            self.waiting.append((_BRACKET, Operation(opener, 1)))
        elif token.kind in ("+", "-", "◇", "√", "not"):
            # At the start of a condition `not` takes all of it; in ◇¬P it takes one term.
            loose = token.kind == "not" and (not self.waiting or self.waiting[-1][0] <= _NOT)
            self.waiting.append((_NOT if loose else _PREFIX, Operation(token, 1)))
            limits.within(len(self.waiting), 3 * limits.NESTING, "nested operators")
        else:
            raise Misread(token, "a term is missing", "write a number, a name, P or a bracket here")

    def _after_operand(self, token: Token, previous: Token) -> Iterator[Operation]:
        kind = token.kind
        if kind in COMPARISONS:
            yield from self._comparison(token)
        elif kind in _BINARY:
            yield from self._binary(token, _BINARY[kind])
        elif kind == "terms":
            yield from self._release(_SUM)
            yield Operation(token, 1)
        elif kind in (",", ")", "end"):
            yield from self._release(_OR)
            if kind == ",":
                self._comma(token)
            elif kind == ")":
                yield self._operand(self.waiting.pop()[1])
        elif kind == "number" and previous.kind == "number":
            raise Misread(token, "two numbers in a row", "join the digits, or add an operator")
        elif kind == "=":
            hint = "a line is `name = formula` or a formula; to compare, write =="
            raise Misread(token, f"unexpected {token.text!r}", hint)
        else:
            raise operator_missing(token)

    def _binary(self, token: Token, binding: int) -> Iterator[Operation]:
        yield from self._release(binding + 1 if binding == _POWER else binding)
        self.waiting.append((binding, Operation(token, 2)))
        self.operand_is_due = True

    def _comparison(self, token: Token) -> Iterator[Operation]:
        yield from self._release(_SUM)
        if self.waiting and self.waiting[-1][0] == _COMPARE:
            first = self.waiting.pop()[1]
            if {first.token.kind[0], token.kind[0]} not in ({"<"}, {">"}):
                hint = "join them with `and`, or add brackets; a < b <= c needs neither"
                raise Misread(token, "these two comparisons could be read in two ways", hint)
            yield first._replace(shares_last=True)
            self.waiting.append((_CHAIN, Operation(Token("and", "", token.offset), 2)))
        yield from self._binary(token, _COMPARE)

    def _comma(self, token: Token) -> None:
        if not self.waiting or self.waiting[-1][1].token.kind != "name":
            hint = "write numbers like 1000 or 0.5, without commas"
            raise Misread(token, "a comma outside a function's arguments", hint)
        call = self.waiting.pop()[1]
        self.waiting.append((_BRACKET, call._replace(arity=call.arity + 1)))
        self.operand_is_due = True

    def _release(self, least: int) -> Iterator[Operation]:
        while self.waiting and self.waiting[-1][0] >= least:
            binding, operation = self.waiting.pop()
            if binding == _NOT:
                _require_one_scope(operation.token, self.outermost)
            self.outermost = binding if operation.arity == 2 else _BRACKET
            yield operation


def _require_one_scope(negation: Token, outermost: int) -> None:
    """`not a > b` is read as in Python. `¬a > b` and `not a + b` have no such convention."""
    is_word = negation.text.lower() == "not"
    if outermost >= (_SUM if is_word else _CHAIN):
        hint = (
            f"write {negation.text}(...) around all of it, or ({negation.text} ...) around a term"
        )
        raise Misread(negation, f"{negation.text} could apply to one term or to all", hint)


def operator_missing(token: Token) -> Misread:
    hint = "add +, - or *; a function's argument goes in brackets"
    return Misread(token, "an operator is missing", hint)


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
