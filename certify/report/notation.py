"""The paper's symbols, and numbers, sums and polynomials as formulas; and sentences as plain text.

In plain text, polynomials and their variables are spelled as in certificates.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from string import Formatter
from typing import assert_never

from flint import fmpq, fmpq_mpoly, fmpq_poly, fmpz
from msgspec.structs import replace

from certify.algebra.numbers import abridged
from certify.algebra.polynomials import polynomial_terms, with_names
from certify.report.detail import FULL, Detail
from certify.report.math import (
    BREAK,
    COMMA,
    DOT,
    MINUS,
    NEGATIVE,
    PLUS,
    Formula,
    Fraction,
    Group,
    Leaf,
    Numeral,
    Operator,
    Polynomial,
    Sentence,
    Symbol,
    Word,
    bracketed,
    commas,
    group,
)

ZERO, ONE = Numeral("0"), Numeral("1")
N, X, THETA, ESTAR = Symbol("N"), Symbol("x"), Symbol("θ"), Symbol("E", "⋆")
PARAMETERS = U1, U2, ALPHA = (
    Symbol("u", "1", spelling="u1"),
    Symbol("u", "2", spelling="u2"),
    Symbol("α", spelling="alpha"),
)
_VARIABLES = {symbol.spelling or symbol.letter: symbol for symbol in (N, X, *PARAMETERS)}
_BELOW = str.maketrans("0123456789N", "₀₁₂₃₄₅₆₇₈₉ₙ")
_ABOVE = str.maketrans("0123456789+−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻")
_UNSCRIPTED = {script: level for level, script in (*_BELOW.items(), *_ABOVE.items())}
_KNOWN: dict[str, Formula] = {"u1": U1, "u2": U2, "α": ALPHA, "pi": Symbol("π"), ", ": COMMA}
_KNOWN |= {" + ": PLUS, " − ": MINUS, " - ": MINUS, "-": NEGATIVE, "*": DOT}
_TOKEN = re.compile(r" [^\w ] |, |[0-9.]+|[A-Za-z][A-Za-z_]+|u[12]|(\S)([₀-₉ₙ⋆]*)([⁰¹²³⁴-⁹⁺⁻]*)")
GLUE = "\N{NO-BREAK SPACE}"
_PLACES, _UNBROKEN = 18, 20
_KEPT_DIGITS = 5
"""At each end of a numeral that is cut short."""

Summand = tuple[fmpq, Formula | None]
"""A coefficient and what it multiplies; None stands for 1."""


def written(text: str, detail: Detail = FULL, **values: Sentence) -> Formula:
    """Our own formula, typed as it reads: "g(u1, α) ≥ 2·x₁³". A word may stand for a value."""

    def leaf(token: re.Match[str]) -> Formula:
        word, (letter, below, above) = token[0], token.groups()
        if isinstance(known := values.get(word, _KNOWN.get(word)), Formula):
            return known
        if word[0].isdigit():
            return numeral(word, detail.digits)
        if not letter:
            return Word(word) if word[0].isalpha() else Operator(word.strip(), "relation")
        if letter.isalpha() or letter in "◇∂":
            return Symbol(letter, below.translate(_UNSCRIPTED), above.translate(_UNSCRIPTED))
        return Operator(letter)

    return Group(list(map(leaf, _TOKEN.finditer(text))))


def say(template: str, **values: Sentence) -> Sentence:
    """Prose with `values` in its fields. Any other field, such as {N ≥ 1}, is a formula."""
    parts: list[Sentence] = []
    for prose, field, _, _ in Formatter().parse(template):
        parts.append(prose)
        if field is not None:
            parts.append(values[field] if field in values else written(field, FULL, **values))
    return tuple(parts)


def count(amount: int, noun: str, plural: str | None = None) -> str:
    return f"{amount:,} {noun if amount == 1 else plural or noun + 's'}"


def indexed(letter: str, index: int) -> Symbol:
    return Symbol(letter, str(index))


def feature_symbol(index: int, features: int) -> Symbol:
    """P if it is the only one of so many, and else P₁, P₂, ..."""
    return Symbol("P") if features == 1 else indexed("P", index)


def class_symbol(name: str) -> Symbol:
    """For a class such as O, W1+ or T2."""
    stem = name.rstrip("+-")
    return Symbol(stem[0], stem[1:], name[len(stem) :].replace("-", "−"))


def power(base: Symbol, exponent: int) -> Symbol:
    return base if exponent == 1 else replace(base, above=str(exponent))


def _cut(digits: str, most: int) -> str:
    if len(digits) <= most:
        return digits
    skipped = len(digits) - 2 * _KEPT_DIGITS
    return f"{digits[:_KEPT_DIGITS]}[{skipped}{GLUE}digits]{digits[-_KEPT_DIGITS:]}"


def numeral(digits: str, most: int) -> Formula:
    """A long one comes in stretches, so that no line is too short for it."""
    if len(digits) > most:
        return Word(_cut(digits, most), "remark")
    if len(digits) <= _UNBROKEN:
        return Numeral(digits)
    stretches = map(Numeral, re.findall(".{1,10}", digits))
    return Group([part for stretch in stretches for part in (BREAK, stretch)][1:])


def _size(x: fmpq, digits: int, factor: bool = False) -> Formula:
    top, bottom = str(abs(x.p)), str(x.q)
    if x.q == 1:
        return numeral(top, digits)
    if max(len(top), len(bottom)) <= min(digits, _UNBROKEN):
        return Fraction(top, bottom, factor)
    quotient = group(numeral(top, digits), Operator("/"), BREAK, numeral(bottom, digits))
    return bracketed(quotient) if factor else quotient


def number(x: fmpq | fmpz | int, detail: Detail = FULL) -> Formula:
    size = _size(fmpq(x), detail.digits)
    return group(NEGATIVE, size) if x < 0 else size


def decimal(x: fmpq, detail: Detail = FULL) -> Formula:
    """With a point, if a few places hold it exactly; and else as a fraction."""
    places = next((k for k in range(1, _PLACES + 1) if (x * 10**k).q == 1), None)
    if x.q == 1 or places is None or abs(x) >= 10**_PLACES:
        return number(x, detail)
    digits = str(abs(x * 10**places)).zfill(places + 1)
    size = Numeral(f"{digits[:-places]}.{digits[-places:]}")
    return group(NEGATIVE, size) if x < 0 else size


def rounded(x: fmpq | fmpz) -> Sentence:
    """Six digits of a number that is too long to take in, and nothing for any other."""
    size = abs(fmpq(x))
    short = abridged(size)
    if short == str(size):
        return ""
    sign = [NEGATIVE] if x < 0 else []
    return group(Operator("≈", "relation"), *sign, Word(short.removeprefix("≈")))


def point(numbers: Iterable[fmpq], detail: Detail = FULL) -> Formula:
    return bracketed(commas(number(x, detail) for x in numbers))


def _starts_with_word(formula: Formula) -> bool:
    while isinstance(formula, Group):
        formula = formula.parts[0]
    return isinstance(formula, Word) and formula.font != "remark"


def _sum(summands: Iterable[Summand], digits: int) -> Formula:
    parts: list[Formula] = []
    for coefficient, factor in summands:
        if parts:
            parts.append(MINUS if coefficient < 0 else PLUS)
        elif coefficient < 0:
            parts.append(NEGATIVE)
        if factor is None:
            parts.append(_size(coefficient, digits))
            continue
        if abs(coefficient) != 1:
            parts.append(_size(coefficient, digits, factor=True))
            # Without the dot, 2 times a step called e1 would read as a number.
            if _starts_with_word(factor):
                parts.append(DOT)
        parts.append(factor)
    return Group(parts) if parts else ZERO


def _omitted(amount: int, noun: str) -> Word:
    return Word(f"⟨{count(amount, f'more {noun}')}⟩".replace(" ", GLUE), "remark")


def _cut_short(shown: Formula, size: int, detail: Detail) -> Formula:
    if size <= detail.terms:
        return shown
    return group(shown, PLUS, _omitted(size - detail.terms, "term"))


def combination(summands: Iterable[Summand], size: int, detail: Detail) -> Formula:
    """The sum of `size` summands, of which only those that are shown are read."""
    return _cut_short(_sum(islice(summands, detail.terms), detail.digits), size, detail)


def polynomial(p: fmpq_mpoly, detail: Detail = FULL) -> Formula:
    shown = p
    if len(p) > detail.terms:
        shown = p.context().from_dict(
            {p.monomial(i): p.coefficient(i) for i in range(detail.terms)}
        )
    return _cut_short(Polynomial(shown, detail.digits), len(p), detail)


def univariate(p: fmpq_poly, variable: Symbol, detail: Detail = FULL) -> Formula:
    return polynomial(with_names(p, variable.letter), detail)


def as_sum(p: Polynomial) -> Formula:
    """The polynomial as it is typeset: the printer's terms, in the printer's order."""
    summands = (
        (coefficient, Group([power(_VARIABLES[name], k) for name, k in powers]) if powers else None)
        for coefficient, powers in polynomial_terms(p.value)
    )
    return _sum(summands, p.digits)


def listed(items: Iterable[Formula], size: int, limit: int, noun: str) -> Formula:
    """The first of `size` items, with commas between them."""
    shown = list(islice(items, limit))
    if size > limit:
        shown.append(_omitted(size - limit, noun))
    return commas(shown)


def units(values: Sequence[fmpq_mpoly], detail: Detail = FULL) -> Formula:
    """One class's value: a polynomial, or one for each unit of a layer."""
    if len(values) == 1:
        return polynomial(values[0], detail)
    shown = listed((polynomial(p, detail) for p in values), len(values), detail.units, "unit")
    return bracketed(shown, "[]")


_SPACING = {"sum": " {} ", "relation": f"{GLUE}{{}}{GLUE}", "comma": "{} "}


def parts(sentence: Sentence) -> Iterator[str | Formula]:
    """Its stretches of prose and its formulas, in order."""
    if isinstance(sentence, tuple):
        for part in sentence:
            yield from parts(part)
    elif sentence != "":
        yield sentence


def leaves(formula: Formula) -> Iterator[Leaf]:
    """From left to right, with each polynomial set as a sum."""
    stack = [formula]
    while stack:
        top = stack.pop()
        if isinstance(top, Group):
            stack += reversed(top.parts)
        elif isinstance(top, Polynomial):
            stack.append(as_sum(top))
        else:
            yield top


def leaf_text(leaf: Leaf) -> str:
    """In the paper's letters, with `GLUE` for a space at which no line should end."""
    match leaf:
        case Symbol(letter, below, above):
            return letter + below.translate(_BELOW) + above.translate(_ABOVE)
        case Word(text) | Numeral(text):
            return text
        case Fraction(top, bottom, factor):
            text = f"{top}/{bottom}"
            return f"({text})" if factor else text
        case Operator(sign, form):
            return _SPACING.get(form, "{}").format(sign)
        case _:
            assert_never(leaf)


def _formula(formula: Formula) -> str:
    if isinstance(formula, Group):
        return "".join(map(_formula, formula.parts))
    if isinstance(formula, Polynomial):
        too_long = f"[0-9]{{{min(formula.digits, 10**9) + 1},}}"
        return re.sub(too_long, lambda digits: _cut(digits[0], 0), str(formula.value))
    if isinstance(formula, Symbol) and formula.spelling:
        return formula.spelling
    return leaf_text(formula)


def glued(sentence: Sentence) -> str:
    """For a terminal, which is still to break it into lines."""
    return "".join(x if isinstance(x, str) else _formula(x).strip() for x in parts(sentence))


def plain(sentence: Sentence) -> str:
    return glued(sentence).replace(GLUE, " ")
