"""The paper's symbols, and numbers, sums and polynomials as formulas; and prose around them."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice
from string import Formatter

from flint import fmpq, fmpq_mpoly, fmpq_poly, fmpz

from certify.algebra.numbers import abridged
from certify.algebra.polynomials import with_names
from certify.report.detail import FULL, Detail
from certify.report.math import ABOVE, BELOW, Formula, Sentence, bracketed, commas

N, X, THETA, ESTAR = map(Formula, ("N", "x", "θ", "E⋆"))
PARAMETERS = U1, U2, ALPHA = Formula("u1"), Formula("u2"), Formula("alpha")
_PLACES = 18
_KEPT_DIGITS = 5
"""At each end of a numeral that is cut short."""

Summand = tuple[fmpq, str | None]
"""A coefficient and the formula that it multiplies; None stands for 1."""


def say(template: str, **values: Sentence) -> Sentence:
    """Prose with `values` in its fields. Any other field, such as {N ≥ least}, is a formula.

    In that, too, a word may stand for a value.
    """
    formulas = {"α": ALPHA} | {word: x for word, x in values.items() if isinstance(x, Formula)}
    parts: list[Sentence] = []
    for prose, field, _, _ in Formatter().parse(template):
        parts.append(prose)
        if field in values:
            parts.append(values[field])
        elif field:
            words = re.split(r"\b", field)
            parts.append(Formula("".join(formulas.get(word, word) for word in words)))
    return tuple(parts)


def count(amount: int, noun: str, plural: str | None = None) -> str:
    return f"{amount:,} {noun if amount == 1 else plural or noun + 's'}"


def indexed(letter: str, index: int) -> Formula:
    return Formula(letter + str(index).translate(BELOW))


def feature_symbol(index: int, features: int) -> Formula:
    """P if it is the only one of so many, and else P₁, P₂, ..."""
    return Formula("P") if features == 1 else indexed("P", index)


def class_symbol(name: str) -> Formula:
    """For a class such as O, W1+ or T2."""
    return Formula(name[0] + name[1:].translate(BELOW).translate(ABOVE))


def cut(text: str, detail: Detail) -> Formula:
    """The formula without the middle of each numeral that is too long."""

    def numeral(match: re.Match[str]) -> str:
        digits = match[0]
        if len(digits) <= detail.digits:
            return digits
        skipped = len(digits) - 2 * _KEPT_DIGITS
        return f"{digits[:_KEPT_DIGITS]}[{skipped} digits]{digits[-_KEPT_DIGITS:]}"

    return Formula(re.sub("[0-9]+", numeral, text) if len(text) > detail.digits else text)


def number(x: fmpq | fmpz | int, detail: Detail = FULL) -> Formula:
    return cut(str(fmpq(x)).replace("-", "−"), detail)


def decimal(x: fmpq, detail: Detail = FULL) -> Formula:
    """With a point, if a few places hold it exactly; and else as a fraction."""
    places = next((k for k in range(1, _PLACES + 1) if (x * 10**k).q == 1), None)
    if x.q == 1 or places is None or abs(x) >= 10**_PLACES:
        return number(x, detail)
    digits = str(abs(x * 10**places)).zfill(places + 1)
    return Formula(f"{'−' if x < 0 else ''}{digits[:-places]}.{digits[-places:]}")


def rounded(x: fmpq | fmpz) -> Formula:
    """Six digits of a number that is too long to take in, and nothing for any other."""
    _, about, size = abridged(abs(fmpq(x))).partition("≈")
    return Formula(about and f"≈ {'−' if x < 0 else ''}{size}")


def point(numbers: Iterable[fmpq], detail: Detail = FULL) -> Formula:
    return bracketed(commas(number(x, detail) for x in numbers))


def _omitted(amount: int, noun: str) -> str:
    return f"⟨{count(amount, f'more {noun}')}⟩"


def _cut_short(shown: str, size: int, detail: Detail) -> Formula:
    if size > detail.terms:
        shown += f" + {_omitted(size - detail.terms, 'term')}"
    return Formula(shown)


def _product(size: fmpq, factor: str | None, detail: Detail) -> str:
    shown = number(size, detail)
    if factor is None or size == 1:
        return factor or shown
    # Without the dot, 2 times a step called e1 would read as a number.
    dot = "·" if re.match("`|[A-Za-z]{2}", factor) else ""
    return (shown if size.q == 1 else bracketed(shown)) + dot + factor


def combination(summands: Iterable[Summand], size: int, detail: Detail) -> Formula:
    """The sum of `size` summands, of which only those that are shown are read."""
    text = ""
    for coefficient, factor in islice(summands, detail.terms):
        plus, minus = (" + ", " − ") if text else ("", "−")
        text += (minus if coefficient < 0 else plus) + _product(abs(coefficient), factor, detail)
    return _cut_short(text or "0", size, detail)


def polynomial(p: fmpq_mpoly, detail: Detail = FULL) -> Formula:
    shown = p
    if len(p) > detail.terms:
        shown = p.context().from_dict(
            {p.monomial(i): p.coefficient(i) for i in range(detail.terms)}
        )
    return _cut_short(cut(str(shown), detail), len(p), detail)


def univariate(p: fmpq_poly, variable: str, detail: Detail = FULL) -> Formula:
    return polynomial(with_names(p, variable), detail)


def listed(items: Iterable[Formula], size: int, limit: int, noun: str) -> Formula:
    """The first of `size` items, with commas between them."""
    rest = [_omitted(size - limit, noun)] if size > limit else []
    return commas([*islice(items, limit), *rest])


def units(values: Sequence[fmpq_mpoly], detail: Detail = FULL) -> Formula:
    """One class's value: a polynomial, or one for each unit of a layer."""
    shown = listed((polynomial(p, detail) for p in values), len(values), detail.units, "unit")
    return shown if len(values) == 1 else bracketed(shown, "[]")
