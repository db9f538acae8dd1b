"""The grammar of one formula: operator precedence by an explicit stack, so depth costs nothing."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from certify.language.tokens import Misread, Token
from certify.support import limits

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
