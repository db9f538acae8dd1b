"""Expression files: what their names, calls and operators stand for, read into a builder."""

from collections.abc import Callable, Sequence
from functools import partial, reduce
from unicodedata import digit

from flint import fmpq

from certify.algebra.reals import CONSTANT_FUNCTIONS, PI, Constant, Real, operate
from certify.language.activations import (
    BUILT_IN_NAMES,
    REFUSED,
    SMOOTH_NAMES,
    Piecewise,
    Unknown,
    activation_named,
)
from certify.language.aggregations import aggregation_named, refusal
from certify.language.builder import ONE, Builder, P
from certify.language.definitions import define
from certify.language.expression import Expression, Feature, Provenance
from certify.language.formula import Meaning
from certify.language.long_sums import terms_of
from certify.language.statements import Declaration, Statement, Statements
from certify.language.sums import Sum, Sums, Value, only
from certify.language.tokens import FEATURE, HINTS, Misread, Token
from certify.support import limits

RESERVED = ("agg", "total", *BUILT_IN_NAMES)
"""A file may give its own meaning to any other word but P."""

_FUNCTIONS = (*RESERVED, "id", "min", "max", *SMOOTH_NAMES, *CONSTANT_FUNCTIONS, "ln")
_CONSTANTS: dict[str, Constant] = {"pi": PI, "π": PI, "e": Real(("1", "exp"))}
_CONSTANTS |= {"true": fmpq(1), "false": fmpq(0)}


_OPERATORS: dict[str, Callable[..., Value]] = {
    "+": Sums.add,
    "-": partial(Sums.add, factor=-1),
    "(": Sums.bracket,
    "not": Sums.negation,
    "and": Sums.conjunction,
    "or": Sums.disjunction,
    "→": lambda sums, a, b: sums.disjunction(sums.negation(a), b),
    "↔": lambda sums, a, b: sums.compare("==", sums.truth(a), sums.truth(b)),
    "♯": Sums.count,
    "□": lambda sums, a: sums.negation(sums.aggregate(sums.negation(a))),
}
_STRUCTURAL = {"agg": Sums.aggregate, "total": Sums.total, "id": Sums.bracket}


class _Reader(Meaning[Sum]):
    def __init__(self, text: str, builder: Builder) -> None:
        super().__init__(text, {"P": only(P)})
        self.builder, self.sums = builder, Sums(builder)
        self.activations: dict[str, Piecewise | Unknown] = {}
        self.borrowed: set[str] = set()
        """The words that were used in their built-in meaning; functions in lower case."""
        self.own_names: set[str] = set()
        self.varying = {"P"}
        self.statements = Statements(text, self.own_names, self.varying)

    def is_scalar(self, value: Value) -> bool:
        return self.sums.is_scalar(value)

    def apply(self, token: Token, arguments: list[Value]) -> Value:
        sums, a, b = self.sums, arguments[0], arguments[-1]
        if token.kind in _OPERATORS:
            return _OPERATORS[token.kind](sums, *arguments)
        match token.kind:
            case "name":
                return self._call(token, arguments)
            case "*":
                if not sums.is_scalar(a) or isinstance(b, Constant):
                    a, b = b, a
                if not sums.is_scalar(a):
                    raise Misread(token, "a product of two non-constants is refused", _LINEAR)
                return sums.scale(a, b)
            case "◇":
                for _ in range(token.times):
                    a = sums.aggregate(a)
                return a
            case "graded" if token.grade:
                relation, amount = token.grade
                if not sums.is_scalar(grade := self.operand(amount)):
                    raise Misread(amount, "a grade is a constant", r"compare counts like \#a > \#b")
                return sums.compare(relation, sums.count(a), grade)
            case "√":
                return _of_constant(token, "sqrt", a)
            case "terms":
                for c, name in terms_of(token):
                    a = sums.add(a, self.named(name), c)
                return a
            case "^":
                if not (sums.is_scalar(a) and isinstance(b, fmpq) and b.q == 1 and b > 0):
                    raise Misread(token, "a power of a non-constant is refused", _LINEAR)
                limits.within(int(b.p), limits.PIECE_DEGREE, "factors in a product")
                return reduce(sums.scale, [a] * int(b.p))
        return sums.compare(token.kind, a, b)

    def named(self, token: Token) -> Value:
        word = token.text
        if (value := self.names.get(word)) is not None:
            return value.copy() if isinstance(value, dict) else value
        if word.lower() in _FUNCTIONS or word.lower() in self.activations:
            raise Misread(token, f"{word} needs an argument", f"write {word}(e)")
        self.borrowed.add(word)
        if word in _CONSTANTS:
            return _CONSTANTS[word]
        if feature := FEATURE.fullmatch(word):
            index = int("".join(str(digit(character)) for character in feature[1]))
            limits.within(index, limits.FEATURES, "features")
            return only(self.builder.add(Feature(index)))
        raise self._unknown(token, "name", list(self.names))

    def _call(self, token: Token, arguments: list[Value]) -> Value:
        text, word, rest = token.text, token.text.lower(), arguments[1:]
        if word in self.activations:
            return self.sums.activate(self.activations[word], _only_argument(token, arguments))
        if text in self.names or text in _CONSTANTS or FEATURE.fullmatch(text):
            raise Misread(token, f"{text} is not a function", "to multiply, write *")
        if word not in _FUNCTIONS or (word in REFUSED and not rest):
            raise self._unknown(token, "function", [*_FUNCTIONS, *self.activations])
        self.borrowed.add(word)
        if word in _STRUCTURAL:
            return _STRUCTURAL[word](self.sums, _only_argument(token, arguments))
        if word in ("min", "max"):
            return reduce(partial(self.sums.extreme, 1 if word == "max" else -1), arguments)
        if word == "ln" or word in CONSTANT_FUNCTIONS:
            function = "log" if word == "ln" else word
            return _of_constant(token, function, _only_argument(token, arguments))
        constants = [x for x in rest if isinstance(x, fmpq)]
        if len(constants) < len(rest):
            problem = f"the further arguments of {word} must be constants, and rational"
            raise Misread(token, problem, "write it like clamp(e, 0, 6)")
        return self.sums.activate(activation_named(word, constants), arguments[0])

    def bind(self, name: Token, meaning: Value | Piecewise | Unknown) -> None:
        word, lower = name.text, name.text.lower()
        if word in self.names or lower in RESERVED or lower in self.activations:
            hint = "choose another name; to compare, write =="
            raise Misread(name, f"{word} is defined already", hint)
        if (lower if isinstance(meaning, Piecewise | Unknown) else word) in self.borrowed:
            hint = "choose another name, or define it before its first use"
            raise Misread(name, f"{word} is used in its built-in meaning before this", hint)
        self.own_names.add(lower)
        if isinstance(meaning, Piecewise | Unknown):
            self.activations[lower] = meaning
        elif self.is_scalar(meaning):
            self.names[word] = meaning
        else:
            self.names[word] = only(step := self.sums.step(meaning))
            self.builder.name(step, word)
            self.varying.add(word)

    def define(self, statement: Statement) -> None:
        tokens = statement.tokens
        if statement.defines == "value":
            self.bind(tokens[0], self.read(tokens[2:]))
        else:
            words = {token.text for token in tokens} & self.names.keys()
            constants = {w: value for w in words if isinstance(value := self.names[w], Constant)}
            self.bind(tokens[0], define(tokens, self.text, constants))

    def declare(self, declaration: Declaration) -> None:
        role, names = declaration.role, declaration.names
        if role in ("feature", "colour"):
            return self._declare_features(names, role == "colour")
        for name in names:
            if role == "weight":
                self.bind(name, self.sums.times([self.builder.unknown("weight", name.text)], ONE))
            else:
                self.bind(name, self.builder.unknown("activation", name.text))

    def _declare_features(self, names: list[Token], are_colours: bool) -> None:
        """As P1, P2, ...; a node has the first colour whose feature is 1, or else the last."""
        if self.builder.provenance.naming or (are_colours and len(names) < 2):
            hint = "write `colours Red, Blue` if each node has just one, else `features Red, Blue`"
            raise Misread(names[0], "declare all features, or two or more colours, once", hint)
        limits.within(len(names), limits.FEATURES, "features")
        naming = ", ".join(f"P{index} is {name.text}" for index, name in enumerate(names, 1))
        if are_colours:
            cases = (f"{name.text} if P{index}, else " for index, name in enumerate(names[:-1], 1))
            naming = f"a node is {''.join(cases)}{names[-1].text}"
        self.builder.provenance = Provenance((naming,), naming=naming)
        uncoloured: Value = fmpq(1)
        for index, name in enumerate(names, 1):
            if FEATURE.fullmatch(name.text):
                raise Misread(name, f"{name.text} has a built-in meaning", "choose another name")
            value: Value = only(self.builder.add(Feature(index)))
            if are_colours:
                if index > 1:
                    is_last = index == len(names)
                    value = uncoloured if is_last else self.sums.conjunction(uncoloured, value)
                uncoloured = self.sums.combine((1, uncoloured), (-1, value))
            self.bind(name, value)

    def _unknown(self, token: Token, what: str, known: list[str]) -> Misread:
        from difflib import get_close_matches

        word = token.text[:60]
        if aggregation_named(word):
            return refusal(token, self.statements.tokens, self.text, self._is_constant)
        spelling = {name.lower(): name for name in known[:1000]}
        close = get_close_matches(word.lower(), spelling, 1)
        hint = f"did you mean {spelling[close[0]]}? If not, " if close else ""
        hint += _UNKNOWN[what].format(word)
        return Misread(token, f"unknown {what} {word!r}", HINTS.get(word.lower(), hint))

    def _is_constant(self, tokens: Sequence[Token]) -> bool:
        if not tokens or any(aggregation_named(token.text) for token in tokens):
            return False
        try:
            return self.is_scalar(self.read([*tokens, Token("end", "", 0)]))
        except Misread:
            return False


_UNKNOWN = {
    "name": "define or declare it earlier in this same expression: `features {0}, ...` names P1, "
    "P2, ... in order, and `real {0}` declares an unknown weight",
    "function": "define it on an earlier line; `activation {0}` declares an unknown one",
}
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


def _read_file(text: str, builder: Builder) -> int:
    reader = _Reader(text, builder)
    defined: Token | None = None
    last: list[Token] = []
    while statement := reader.statements.read():
        if last:
            hint = "name it, as in x = ...; to wrap a formula, end the line with its operator"
            raise Misread(last[0], "a bare expression before the last line", hint)
        if isinstance(statement, Declaration):
            reader.declare(statement)
        elif statement.defines:
            reader.define(statement)
            defined = statement.tokens[0]
        else:
            last, value = statement.tokens, reader.read(statement.tokens)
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
