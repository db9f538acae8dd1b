"""Expression files: what their names, calls and operators stand for, read into a builder."""

import re
from collections.abc import Iterable
from functools import partial, reduce
from unicodedata import digit

from flint import fmpq

from certify.algebra.numbers import check_size
from certify.algebra.reals import CONSTANT_FUNCTIONS, PI, Constant, Real, operate
from certify.language.activations import (
    BUILT_IN_NAMES,
    REFUSED,
    SMOOTH_NAMES,
    Piecewise,
    RealFactor,
    Smooth,
    activation_named,
    built_in,
)
from certify.language.builder import ONE, Builder, P
from certify.language.definitions import define
from certify.language.expression import Aggregate, Expression, Feature, Total, activation_of
from certify.language.formula import COMPARISONS, Meaning
from certify.language.long_sums import terms_of
from certify.language.statements import Statement, statements
from certify.language.tokens import FEATURE, HINTS, Misread, Token
from certify.support import limits

Sum = dict[int, fmpq]
"""A linear combination that is not a step yet: nonzero coefficients by step."""

Value = Sum | Constant

_BOOL, _RELU = built_in("bool"), built_in("relu")
_ZERO, _ONE = fmpq(0), fmpq(1)
_WIDEST_BRACKET = 32
"""A longer sum in brackets becomes a step, so that nested scaling stays linear in the text."""


def only(step: int) -> Sum:
    return {step: fmpq(1)}


class Sums:
    """The operations of MPLang on values, and comparisons, connectives, min and max as spellings.

    A condition is 1 or 0. An operand of a connective is true where it is positive (Definition 2.1).
    """

    def __init__(self, builder: Builder) -> None:
        self.builder = builder

    def as_sum(self, value: Value) -> Sum:
        if isinstance(value, fmpq):
            return {ONE: value} if value else {}
        if isinstance(value, Real):
            return only(self.builder.activate(RealFactor(value), ONE))
        return value

    def scale(self, factor: Constant, value: Value) -> Value:
        if isinstance(factor, Real):
            return only(self.builder.activate(RealFactor(factor), self.step(value)))
        return self.combine((factor, value))

    def step(self, value: Value) -> int:
        return self.builder.linear((c, step) for step, c in self.as_sum(value).items())

    def bracket(self, value: Value) -> Value:
        wide = isinstance(value, dict) and len(value) > _WIDEST_BRACKET
        return only(self.step(value)) if wide else value

    def add_to(self, value: Value, terms: Iterable[tuple[fmpq | int, Value]]) -> Value:
        """value + Σ factor·term. A sum is changed in place, so a long one takes linear time."""
        total = self.as_sum(value)
        for factor, term in terms:
            for step, c in self.as_sum(term).items():
                total[step] = coefficient = total.get(step, 0) + factor * c
                check_size([coefficient])
                if not coefficient:
                    del total[step]
                    self.builder.drop(step)
        return total if len(total) > (ONE in total) else total.get(ONE, fmpq(0))

    def combine(self, *terms: tuple[fmpq | int, Value]) -> Value:
        """Σ factor·term, as a new value."""
        return self.add_to({}, terms)

    def aggregate(self, value: Value) -> Value:
        return only(self.builder.add(Aggregate(self.step(value))))

    def total(self, value: Value) -> Value:
        return only(self.builder.add(Total(self.step(value))))

    def activate(self, activation: Piecewise | Smooth, value: Value) -> Value:
        if (
            isinstance(activation, Smooth)
            and not activation.arguments
            and isinstance(value, Constant)
        ):
            return operate(activation.name, value)
        if isinstance(activation, Piecewise) and isinstance(value, fmpq):
            self.builder.applied.setdefault(activation.key, activation)
            result = activation(value)
            check_size([result])
            return result
        return only(self.builder.activate(activation, self.step(value)))

    def compare(self, relation: str, a: Value, b: Value) -> Value:
        """Each is a sum of a > b and b > a, or 1 less such a sum. Neither operand is changed."""
        sides = {">": [1], "<=": [1], "<": [-1], ">=": [-1], "!=": [1, -1], "==": [1, -1]}[relation]
        tests = [self.activate(_BOOL, self.combine((side, a), (-side, b))) for side in sides]
        if relation in ("<=", ">=", "=="):
            return self.combine((1, _ONE), *((-1, test) for test in tests))
        return self.combine(*((1, test) for test in tests))

    def negation(self, a: Value) -> Value:
        return self.combine((1, _ONE), (-1, self._truth(a)))

    def conjunction(self, a: Value, b: Value) -> Value:
        return self.activate(
            _BOOL, self.combine((1, self._truth(a)), (1, self._truth(b)), (-1, _ONE))
        )

    def disjunction(self, a: Value, b: Value) -> Value:
        return self.activate(_BOOL, self.combine((1, self._truth(a)), (1, self._truth(b))))

    def extreme(self, sign: int, a: Value, b: Value) -> Value:
        """max(a, b) = a + ReLU(b − a) for the sign 1, and min(a, b) = a − ReLU(a − b) for −1."""
        if isinstance(b, fmpq):  # So that max(e, 0) is ReLU(e), as max(0, e) is.
            a, b = b, a
        excess = self.activate(_RELU, self.combine((sign, b), (-sign, a)))
        return self.bracket(self.combine((1, a), (sign, excess)))

    def _truth(self, value: Value) -> Value:
        """bool(value), with no further step if it is a feature or a test, or 1 less one."""
        terms = dict(self.as_sum(value))
        constant = terms.pop(ONE, _ZERO)
        if len(terms) == 1:
            ((number, factor),) = terms.items()
            step = self.builder.steps[number]
            activation = activation_of(step)
            is_bit = isinstance(step, Feature) or (activation and activation.key == _BOOL.key)
            if is_bit and (constant, factor) in ((_ZERO, _ONE), (_ONE, -_ONE)):
                return value
        return self.activate(_BOOL, value)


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
