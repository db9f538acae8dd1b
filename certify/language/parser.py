"""Expression files: what their names, calls and operators stand for, read into a builder."""

import re
from functools import partial, reduce
from unicodedata import digit

from flint import fmpq

from certify.algebra.reals import CONSTANT_FUNCTIONS, PI, Constant, Real, operate
from certify.language.activations import (
    BUILT_IN_NAMES,
    REFUSED,
    SMOOTH_NAMES,
    Piecewise,
    activation_named,
)
from certify.language.builder import Builder, P
from certify.language.definitions import define
from certify.language.expression import Expression, Feature
from certify.language.formula import COMPARISONS, Meaning
from certify.language.long_sums import terms_of
from certify.language.statements import Statement, statements
from certify.language.sums import Sum, Sums, Value, only
from certify.language.tokens import FEATURE, HINTS, Misread, Token
from certify.support import limits

RESERVED = ("agg", "total", *BUILT_IN_NAMES)
"""A file may give its own meaning to any other word but P."""

_FUNCTIONS = (*RESERVED, "id", "min", "max", *SMOOTH_NAMES, *CONSTANT_FUNCTIONS, "ln")
_CONSTANTS = {"pi": PI, "π": PI, "e": Real(("1", "exp"))}


class _Reader(Meaning[Sum]):
    def __init__(self, text: str, builder: Builder) -> None:
        super().__init__(text)
        self.builder, self.sums = builder, Sums(builder)
        self.steps = {"P": P}
        self.constants: dict[str, Constant] = {}
        self.activations: dict[str, Piecewise] = {}
        self.borrowed: set[str] = set()
        """The words that were used in their built-in meaning; functions in lower case."""

    def is_name(self, word: str) -> bool:
        return word in self.steps or word in self.constants

    def apply(self, token: Token, arguments: list[Value]) -> Value:
        sums = self.sums
        match token.kind, arguments:
            case "name", []:
                return self._name(token)
            case "name", _:
                return self._call(token, arguments)
            case "+" | "-", [a, b]:
                return sums.add_to(a, [(1 if token.kind == "+" else -1, b)])
            case "*", [a, b]:
                return self._product(token, a, b)
            case "(", [a]:
                return sums.bracket(a)
            case "◇", [a]:
                for _ in range(token.times):
                    a = sums.aggregate(a)
                return a
            case "√", [a]:
                return _of_constant(token, "sqrt", a)
            case "terms", [a]:
                return sums.add_to(a, ((c, self._name(name)) for c, name in terms_of(token)))
            case relation, [a, b] if relation in COMPARISONS:
                return sums.compare(relation, a, b)
            case "not", [a]:
                return sums.negation(a)
            case "and", [a, b]:
                return sums.conjunction(a, b)
            case "or", [a, b]:
                return sums.disjunction(a, b)
            case "^", _:
                raise Misread(token, "a power of a non-constant is refused", _LINEAR)
        raise Misread(token, f"unexpected {token.text!r}", "see docs/language.md")

    def _product(self, token: Token, a: Value, b: Value) -> Value:
        factor, scaled = (a, b) if isinstance(a, Constant) else (b, a)
        if not isinstance(factor, Constant):
            raise Misread(token, "a product of two non-constants is refused", _LINEAR)
        return self.sums.scale(factor, scaled)

    def _name(self, token: Token) -> Value:
        word = token.text
        if word in self.steps:
            return only(self.steps[word])
        if word in self.constants:
            return self.constants[word]
        if word.lower() in _FUNCTIONS or word.lower() in self.activations:
            raise Misread(token, f"{word} needs an argument", f"write {word}(e)")
        if word in _CONSTANTS:
            self.borrowed.add(word)
            return _CONSTANTS[word]
        if feature := FEATURE.fullmatch(word):
            index = int("".join(str(digit(character)) for character in feature[1]))
            limits.within(index, limits.FEATURES, "features")
            self.borrowed.add(word)
            return only(self.builder.add(Feature(index)))
        raise _unknown(token, "name", [*self.steps, *self.constants])

    def _call(self, token: Token, arguments: list[Value]) -> Value:
        word, (first, *rest) = token.text.lower(), arguments
        if word in self.activations:
            return self.sums.activate(self.activations[word], _only_argument(token, arguments))
        if self.is_name(token.text) or token.text in _CONSTANTS or FEATURE.fullmatch(token.text):
            raise Misread(token, f"{token.text} is not a function", "to multiply, write *")
        if word not in _FUNCTIONS or (word in REFUSED and not rest):
            raise _unknown(token, "function", [*_FUNCTIONS, *self.activations])
        self.borrowed.add(word)
        match word:
            case "agg":
                return self.sums.aggregate(_only_argument(token, arguments))
            case "total":
                return self.sums.total(_only_argument(token, arguments))
            case "id":
                return self.sums.bracket(_only_argument(token, arguments))
            case "min" | "max":
                sign = 1 if word == "max" else -1
                return reduce(partial(self.sums.extreme, sign), arguments)
            case _ if word == "ln" or word in CONSTANT_FUNCTIONS:
                function = "log" if word == "ln" else word
                return _of_constant(token, function, _only_argument(token, arguments))
        constants = [x for x in rest if isinstance(x, fmpq)]
        if len(constants) < len(rest):
            problem = f"the further arguments of {word} must be constants, and rational"
            raise Misread(token, problem, "write it like clamp(e, 0, 6)")
        return self.sums.activate(activation_named(word, constants), first)

    def define(self, statement: Statement) -> None:
        tokens, name = statement.tokens, statement.tokens[0].text
        if self.is_name(name) or name.lower() in (*RESERVED, *self.activations):
            hint = "choose another name; to compare, write =="
            raise Misread(tokens[0], f"{name} is defined already", hint)
        if statement.defines == "activation":
            self.activations[name.lower()] = define(tokens, self.text, self.constants)
        elif isinstance(value := self.read(tokens[2:]), Constant):
            self.constants[name] = value
        else:
            self.steps[name] = self.sums.step(value)
            self.builder.name(self.steps[name], name)
        if (name.lower() if statement.defines == "activation" else name) in self.borrowed:
            hint = "choose another name, or define it before its first use"
            raise Misread(tokens[0], f"{name} is used in its built-in meaning before this", hint)


_AGGREGATION_WORDS = re.compile(r"agg(regat(e|ion)|r)?|neigh(bou?rs?)?|nbrs?|pool|over|_")
_AGGREGATIONS = {"avg": "mean", "average": "mean", "maximum": "max", "minimum": "min"}
_LINEAR = "MPLang is linear between activations: one factor must be a constant"


def _only_argument(call: Token, arguments: list[Value]) -> Value:
    if len(arguments) > 1:
        raise Misread(call, f"{call.text} takes one argument", f"write {call.text}(e)")
    return arguments[0]


def _of_constant(call: Token, function: str, argument: Value) -> Constant:
    if not isinstance(argument, Constant):
        hint = f"the smooth activations are {', '.join(SMOOTH_NAMES)}"
        raise Misread(call, f"{function} applies to constants only", hint)
    return operate(function, argument)


def _why_refused(word: str) -> str | None:
    """For the name of an aggregation that is no sum, however it is spelt: max_agg, aggMean, avg."""
    stem = _AGGREGATION_WORDS.sub("", word.lower())
    return REFUSED.get(_AGGREGATIONS.get(stem, stem))


def _unknown(token: Token, what: str, known: list[str]) -> Misread:
    from difflib import get_close_matches

    word = token.text[:60]
    if reason := _why_refused(word):
        hint = f"the built-in functions are {', '.join(_FUNCTIONS)}"
        return Misread(token, f"{word} is refused: {reason}", hint, reason)
    spelling = {name.lower(): name for name in known[:1000]}
    close = get_close_matches(word.lower(), spelling, 1)
    if close:
        hint = f"did you mean {spelling[close[0]]}?"
    elif what == "name":
        hint = "define it on an earlier line; the features are P1, P2, ..."
    else:
        hint = "define it on an earlier line"
    return Misread(token, f"unknown {what} {word!r}", HINTS.get(word.lower(), hint))


def _read_file(text: str, builder: Builder) -> int:
    reader = _Reader(text, builder)
    defined: Token | None = None
    last: list[Token] = []
    for statement in statements(text):
        tokens = statement.tokens
        if last:
            hint = "name it, as in x = ...; to wrap a formula, end the line with its operator"
            raise Misread(last[0], "a bare expression before the last line", hint)
        if statement.defines:
            reader.define(statement)
            defined = tokens[0]
        else:
            last, value = tokens, reader.read(tokens)
    if not last:
        hint = f"end with a line such as `{defined.text if defined else 'agg(P)'}`"
        raise Misread(defined or Token("end", "", 0), "the file has no final expression", hint)
    if defined and last[0].kind in "+-" and all(token.text != defined.text for token in last):
        hint = "to continue that line, end it with the operator; or else put this one in brackets"
        raise Misread(last[0], f"this may continue {defined.text}, which it does not use", hint)
    return reader.sums.step(value)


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
