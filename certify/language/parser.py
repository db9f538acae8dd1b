"""Expression files: names, activations and linear arithmetic, read into a builder."""

from flint import fmpq

from certify.algebra.numbers import check_size
from certify.language.activations import BUILT_IN_NAMES, REFUSED, Activation, built_in
from certify.language.builder import ONE, Builder, P
from certify.language.definitions import define
from certify.language.expression import Aggregate, Expression, Total
from certify.language.formula import Meaning
from certify.language.tokens import Misread, Token, statements
from certify.support import limits

Sum = dict[int, fmpq]
"""A linear combination that is not a step yet: nonzero coefficients by step."""

_FUNCTIONS = ("agg", "total", *BUILT_IN_NAMES)
_WIDEST_BRACKET = 32
"""A longer sum in brackets becomes a step, so that nested scaling stays linear in the text."""


class _Reader(Meaning[Sum]):
    def __init__(self, text: str, builder: Builder) -> None:
        super().__init__(text)
        self.builder = builder
        self.steps = {"P": P}
        self.constants: dict[str, fmpq] = {}
        self.activations: dict[str, Activation] = {}

    def is_name(self, word: str) -> bool:
        return word in self.steps or word in self.constants

    def step(self, value: Sum | fmpq) -> int:
        return self.builder.linear((c, step) for step, c in _as_sum(value).items())

    def apply(self, token: Token, arguments: list[Sum | fmpq]) -> Sum | fmpq:
        if token.kind == "name":
            return self._call(token, arguments) if arguments else self._name(token)
        first = arguments[0]
        if token.kind == "◇":
            return {self.builder.add(Aggregate(self.step(first))): fmpq(1)}
        if token.kind == "(":
            wide = isinstance(first, dict) and len(first) > _WIDEST_BRACKET
            return {self.step(first): fmpq(1)} if wide else first
        second = arguments[1]
        if token.kind in ("+", "-"):
            return self._add(_as_sum(first), fmpq(1 if token.kind == "+" else -1), _as_sum(second))
        factor, scaled = (first, second) if isinstance(first, fmpq) else (second, first)
        if token.kind == "^" or not isinstance(factor, fmpq):
            what = "a power of a non-constant" if token.kind == "^" else _PRODUCT
            hint = "MPLang is linear between activations: one factor must be a constant"
            raise Misread(token, f"{what} is refused", hint)
        return self._add({}, factor, _as_sum(scaled))

    def _add(self, total: Sum, factor: fmpq, more: Sum) -> Sum | fmpq:
        """total + factor·more, in place, so that a long sum takes linear time."""
        for step, c in more.items():
            total[step] = value = total.get(step, 0) + factor * c
            check_size([value])
            if not value:
                del total[step]
                self.builder.dropped |= step > P
        return total if len(total) > (ONE in total) else total.get(ONE, fmpq(0))

    def _name(self, token: Token) -> Sum | fmpq:
        word = token.text
        if word in self.steps:
            return {self.steps[word]: fmpq(1)}
        if word in self.constants:
            return self.constants[word]
        if word.lower() in _FUNCTIONS or word.lower() in self.activations:
            raise Misread(token, f"{word} needs an argument", f"write {word}(e)")
        raise _unknown(token, "name", [*self.steps, *self.constants])

    def _call(self, token: Token, arguments: list[Sum | fmpq]) -> Sum | fmpq:
        word, (first, *rest) = token.text.lower(), arguments
        if word in BUILT_IN_NAMES:
            constants = [x for x in rest if isinstance(x, fmpq)]
            if len(constants) < len(rest):
                problem = f"the further arguments of {word} must be constants"
                raise Misread(token, problem, "write it like clamp(e, 0, 6)")
            activation = built_in(word, constants)
        elif word not in _FUNCTIONS and word not in self.activations:
            if self.is_name(token.text):
                raise Misread(token, f"{token.text} is not a function", "to multiply, write *")
            raise _unknown(token, "function", [*_FUNCTIONS, *self.activations])
        elif rest:
            raise Misread(token, f"{token.text} takes one argument", f"write {token.text}(e)")
        elif word in self.activations:
            activation = self.activations[word]
        else:
            operator = Aggregate if word == "agg" else Total
            return {self.builder.add(operator(self.step(first))): fmpq(1)}
        if isinstance(first, fmpq):
            self.builder.applied.setdefault(activation.key, activation)
            value = activation(first)
            check_size([value])
            return value
        return {self.builder.activate(activation, self.step(first)): fmpq(1)}

    def define(self, tokens: list[Token]) -> None:
        """Take in a statement `name = formula` or `name(x) = clauses`."""
        name = tokens[0].text
        if self.is_name(name) or name.lower() in (*_FUNCTIONS, *self.activations):
            raise Misread(tokens[0], f"{name} is defined already", "choose another name")
        if tokens[1].kind == "(":
            self.activations[name.lower()] = define(tokens, self.text, self.constants)
        elif isinstance(value := self.read(tokens[2:]), fmpq):
            self.constants[name] = value
        else:
            self.steps[name] = self.step(value)
            self.builder.name(self.steps[name], name)


_PRODUCT = "a product of two non-constants"


def _as_sum(value: Sum | fmpq) -> Sum:
    if isinstance(value, fmpq):
        return {ONE: value} if value else {}
    return value


def _unknown(token: Token, what: str, known: list[str]) -> Misread:
    from difflib import get_close_matches

    word = token.text[:60]
    if word.lower() in REFUSED:
        hint = f"the built-in functions are {', '.join(_FUNCTIONS)}"
        reason = REFUSED[word.lower()]
        return Misread(token, f"{word} is refused: {reason}", hint, reason)
    spelling = {name.lower(): name for name in known[:1000]}
    close = get_close_matches(word.lower(), spelling, 1)
    hint = f"did you mean {spelling[close[0]]}?" if close else "define it on an earlier line"
    return Misread(token, f"unknown {what} {word!r}", hint)


def _is_definition(tokens: list[Token]) -> bool:
    kinds = [token.kind for token in tokens[:5]]
    return kinds[:2] == ["name", "="] or kinds == ["name", "(", "name", ")", "="]


def _read_file(text: str, builder: Builder) -> int:
    reader = _Reader(text, builder)
    defined: Token | None = None
    last: list[Token] = []
    for tokens in statements(text):
        if last:
            hint = "name it, as in x = ...; to wrap a formula, end the line with its operator"
            raise Misread(last[0], "a bare expression before the last line", hint)
        if _is_definition(tokens):
            reader.define(tokens)
            defined = tokens[0]
        else:
            last, value = tokens, reader.read(tokens)
    if not last:
        hint = f"end with a line such as `{defined.text if defined else 'agg(P)'}`"
        raise Misread(defined or Token("end", "", 0), "the file has no final expression", hint)
    if defined and last[0].kind in "+-" and all(token.text != defined.text for token in last):
        hint = "to continue that line, end it with the operator; or else put this one in brackets"
        raise Misread(last[0], f"this may continue {defined.text}, which it does not use", hint)
    return reader.step(value)


def read_expression(text: str, builder: Builder, origin: str) -> int:
    """Add the expression of a file's text to a builder; `origin` names the file in errors."""
    limits.within(len(text), limits.TEXT_BYTES, "characters in an expression")
    try:
        return _read_file(text, builder)
    except Misread as error:
        raise error.located(text, origin) from None


def parse_expression(text: str, origin: str = "expression") -> Expression:
    builder = Builder()
    return builder.finish(read_expression(text, builder, origin))
