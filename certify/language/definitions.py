"""Users' own activations: `ramp(x) = 0 if x < 0, x^2 if x < 1, 1 otherwise`."""

from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise

from flint import fmpq, fmpq_poly

from certify.algebra.numbers import check_size
from certify.algebra.reals import OPERATORS, Constant, Real, sign
from certify.language.activations import Piecewise, X, piecewise
from certify.language.formula import COMPARISONS, Meaning
from certify.language.tokens import Misread, Token
from certify.support import limits

_EXAMPLE = "write it like f(x) = 0 if x < 0, x^2 if x < 1, 1 otherwise"

Test = tuple[fmpq, list[int]]
"""A constant c, and the signs of x − c at which the test holds."""


class _Polynomials(Meaning[fmpq_poly]):
    def named(self, token: Token) -> fmpq_poly | Constant:
        if token.text not in self.names:
            raise _out_of_place(token)
        return self.names[token.text]

    def apply(self, token: Token, arguments: list[fmpq_poly | Constant]) -> fmpq_poly | Constant:
        if token.kind == "(":
            return arguments[0]
        if token.kind not in ("+", "-", "*", "^"):
            raise _out_of_place(token)
        left, right = X * 0 + _rational(token, arguments[0]), _rational(token, arguments[1])
        if token.kind == "^":
            if not isinstance(right, fmpq) or right.q != 1 or right < 0:
                raise Misread(token, "this is no polynomial", "use an exponent 0, 1, 2, ...")
            limits.within(int(right.p) * max(left.degree(), 1), limits.PIECE_DEGREE, _DEGREE)
            value = left ** int(right.p)
        else:
            value = OPERATORS[token.kind](left, right)
        limits.within(value.degree(), limits.PIECE_DEGREE, _DEGREE)
        check_size(value.coeffs())
        return value


def _out_of_place(token: Token) -> Misread:
    hint = "a piece is a polynomial in the variable; write products with *"
    return Misread(token, f"{token.text} cannot stand in an activation's definition", hint)


def _rational(token: Token, value: fmpq_poly | Constant) -> fmpq_poly | fmpq:
    if isinstance(value, Real):
        hint = "scale or shift the argument and the result where the activation is used"
        raise Misread(token, "a piece has rational coefficients", hint)
    return value


_DEGREE = "for the degree of a piece"


def _split(tokens: Sequence[Token], marks: Collection[str]) -> list[tuple[list[Token], Token]]:
    """The formulas between the marks outside brackets, each with the mark that follows it."""
    parts, start, depth = [], 0, 0
    for position, token in enumerate(tokens):
        depth += (token.kind == "(") - (token.kind == ")")
        word = token.text if token.kind == "name" else token.kind
        if token.kind == "end" or (depth == 0 and word in marks):
            parts.append(([*tokens[start:position], token.taken_as("end")], token))
            start = position + 1
    return parts


def _tests(tokens: Sequence[Token], meaning: _Polynomials) -> list[Test]:
    """A condition such as `0 < x <= 1`, as comparisons of the variable with constants."""
    sides = [(meaning.read(side), mark) for side, mark in _split(tokens, COMPARISONS)]
    tests = []
    for (left, mark), (right, _) in pairwise(sides):
        variable, constant, side = (right, left, -1) if isinstance(left, fmpq) else (left, right, 1)
        if not isinstance(constant, fmpq) or variable != X:
            raise Misread(mark, "a condition compares the variable with a constant", _EXAMPLE)
        tests.append((constant, [side * s for s in COMPARISONS[mark.kind]]))
    if not tests:
        raise Misread(tokens[0], "a comparison is missing", _EXAMPLE)
    return tests


def define(tokens: Sequence[Token], text: str, constants: Mapping[str, Constant]) -> Piecewise:
    """The activation of a statement `name(x) = ...`. The first clause that applies counts."""
    name, meaning = tokens[0], _Polynomials(text, {**constants, tokens[2].text: X})
    clauses: list[tuple[Token, fmpq_poly, list[Test]]] = []
    for clause, _ in _split(tokens[5:], ","):
        (formula, mark), *rest = _split(clause, ("if", "otherwise"))
        if len(rest) > 1 or (mark.text == "otherwise" and len(rest[0][0]) > 1):
            raise Misread(rest[0][0][0], "a comma is missing between two clauses", _EXAMPLE)
        conditions = _split(rest[0][0], ("and",)) if mark.text == "if" else []
        tests = [test for condition, _ in conditions for test in _tests(condition, meaning)]
        clauses.append((clause[0], X * 0 + _rational(clause[0], meaning.read(formula)), tests))
        limits.within(len(clauses), limits.PIECES, "clauses in an activation")
    points = sorted({constant for *_, tests in clauses for constant, _ in tests})
    ends = [points[0] - 1, *points, points[-1] + 1] if points else [fmpq(0), fmpq(0)]
    unused = {start for start, *_ in clauses}

    def piece_at(x: fmpq) -> fmpq_poly:
        for start, piece, tests in clauses:
            if all(sign(x - c) in signs for c, signs in tests):
                unused.discard(start)
                return piece
        hint = "end with a clause such as `0 otherwise`"
        raise Misread(name, f"{name.text} has no value at {x}", hint)

    # No test changes between two breakpoints, so one point stands for the whole interval.
    pieces = [piece_at((low + high) / 2) for low, high in pairwise(ends)]
    values = [piece_at(point)(point) for point in points]
    check_size(values)
    if unused:
        first = min(unused, key=lambda token: token.offset)
        raise Misread(first, "this clause never applies", "the first clause that applies counts")
    return piecewise(name.text, points, pieces, values)
