"""Numbers and polynomials in the paper's notation, as the Unicode that `typeset` reads."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby, islice
from typing import Any, NamedTuple

from flint import fmpq, fmpq_mpoly, fmpq_poly, fmpz

CLASSES = ("O", "W₁⁺", "W₁⁻", "W₂⁺", "W₂⁻")
SUBSCRIPTS, SUPERSCRIPTS = "₀₁₂₃₄₅₆₇₈₉", "⁰¹²³⁴⁵⁶⁷⁸⁹"
_BELOW, _ABOVE = (str.maketrans("0123456789", digits) for digits in (SUBSCRIPTS, SUPERSCRIPTS))
_VARIABLES = ("N", "u₁", "u₂", "α")
_WORD = re.compile("`|[A-Za-z]{3}")
_ALL = 10**12

Term = tuple[fmpq, str]
"""A coefficient and what it multiplies; the empty text stands for 1."""


class Detail(NamedTuple):
    """How much is shown before the rest is counted. Whatever is left out is marked as such."""

    digits: int = _ALL
    characters: int = _ALL
    """Of one sum."""
    rows: int = _ALL
    """Of one list, such as the cells or the cases of one class."""
    members: int = _ALL
    """Of 𝒫, where it is listed as a whole."""
    units: int = _ALL
    steps: int = _ALL
    weights: int = _ALL
    """The most rows or columns of a layer's matrices that are still written out."""


FULL = Detail()
CHOSEN = Detail(weights=16)
SMALL = Detail(digits=40, characters=400, rows=128, members=128, units=16, steps=100, weights=4)
SUMMARY = Detail(digits=24, characters=120, rows=4, members=8, units=8, steps=12, weights=2)


def indexed(letter: str, index: int) -> str:
    return letter + str(index).translate(_BELOW)


def power(base: str, exponent: int) -> str:
    return base + str(exponent).translate(_ABOVE) if exponent > 1 else base * exponent


def count(amount: int, noun: str, plural: str | None = None) -> str:
    return f"{amount:,} {noun if amount == 1 else plural or noun + 's'}"


def more(amount: int, noun: str) -> str:
    """The mark, inside a formula, for what is left out."""
    return f"⟨{count(amount, 'more ' + noun)}⟩"


def _natural(n: fmpz, detail: Detail) -> str:
    text = str(n)
    if len(text) <= detail.digits:
        return text
    return f"{text[:5]}[{len(text) - 10} digits]{text[-5:]}"


def number(x: fmpq | fmpz, detail: Detail = FULL) -> str:
    x = fmpq(x)
    text = ("−" if x < 0 else "") + _natural(abs(x.p), detail)
    return text if x.q == 1 else f"{text}/{_natural(x.q, detail)}"


def point(theta: Iterable[fmpq], detail: Detail = FULL) -> str:
    return f"({', '.join(number(x, detail) for x in theta)})"


def _scaled(size: fmpq, symbol: str, detail: Detail) -> str:
    if size == 1 or not symbol:
        return symbol or number(size, detail)
    factor = number(size, detail) if size.q == 1 else f"⟮{number(size, detail)}⟯"
    # Without the dot, 2 times a step called e1 would read as a number.
    return factor + "·" * bool(_WORD.match(symbol)) + symbol


def combination(terms: Iterable[Term], size: int, detail: Detail = FULL) -> str:
    """The sum of `size` terms, of which only those that are shown are read."""
    parts: list[str] = []
    length = 0
    for c, symbol in terms:
        if length > detail.characters:
            parts.append(f" + {more(size - len(parts), 'term')}")
            break
        sign = (" − " if c < 0 else " + ") if parts else "−" * (c < 0)
        parts.append(sign + _scaled(abs(c), symbol, detail))
        length += len(parts[-1])
    return "".join(parts) or "0"


def _short_sum(terms: Sequence[Term], detail: Detail) -> str:
    """As `combination`, but 1 − u rather than −u + 1."""
    turned = len(terms) == 2 and terms[0][0] < 0 < terms[1][0]
    return combination(terms[::-1] if turned else terms, len(terms), detail)


def _monomial(powers: Iterable[Any], variables: Sequence[str] = _VARIABLES) -> str:
    return "".join(power(v, int(k)) for v, k in zip(variables, powers, strict=True))


def polynomial(p: fmpq_mpoly, detail: Detail = FULL) -> str:
    """By falling powers of N, as in 2N(u₁ + u₂ − α) + 4."""
    if p.is_constant():
        return number(p.leading_coefficient(), detail)
    if len(p) <= detail.characters // 3:
        whole = _by_powers(p, detail._replace(characters=_ALL))
        if len(whole) <= detail.characters:
            return whole
    terms = ((p.coefficient(i), _monomial(p.monomial(i))) for i in range(len(p)))
    return combination(terms, len(p), detail)


def _by_powers(p: fmpq_mpoly, detail: Detail) -> str:
    terms: list[Term] = []
    for k, group in groupby(p.terms(), key=lambda term: int(term[0][0])):
        inner = [(c, _monomial(powers[1:], _VARIABLES[1:])) for powers, c in group]
        if k == 0 or len(inner) == 1:
            terms += [(c, power("N", k) + symbol) for c, symbol in inner]
            continue
        common = abs(inner[0][0]) if all(abs(c) == abs(inner[0][0]) for c, _ in inner) else fmpq(1)
        common *= -1 if all(c < 0 for c, _ in inner) else 1
        bracket = _short_sum([(c / common, symbol) for c, symbol in inner], detail)
        terms.append((common, f"{power('N', k)}({bracket})"))
    return _short_sum(terms, detail)


def univariate(p: fmpq_poly, variable: str, detail: Detail = FULL) -> str:
    terms = [(c, power(variable, k)) for k, c in enumerate(p.coeffs()) if c]
    return _short_sum(terms[::-1], detail)


def listed(items: Iterable[str], size: int, limit: int, noun: str) -> str:
    """The first of `size` items of a formula, joined by commas."""
    return ", ".join([*islice(items, limit), *([more(size - limit, noun)] if size > limit else [])])


def entry(units: Sequence[fmpq_mpoly], detail: Detail = FULL) -> str:
    """One class's value: a polynomial, or one for each unit of a layer."""
    text = listed((polynomial(p, detail) for p in units), len(units), detail.units, "unit")
    return text if len(units) == 1 else f"[{text}]"
