"""HTML with MathML. Browsers do not break a <math> element, so a long formula is several."""

from collections.abc import Iterator
from functools import lru_cache
from typing import assert_never

from markupsafe import Markup

from certify.report.math import (
    Formula,
    Fraction,
    Function,
    Leaf,
    Name,
    Numeral,
    Omitted,
    Operator,
    Sentence,
    Symbol,
)
from certify.report.typeset.leaves import leaves, parts
from certify.report.typeset.markup import element
from certify.report.typeset.text import leaf_text

_UNBROKEN = 20
"""So many characters fit on any screen. A line may end inside anything longer."""
_BREAK = Markup("<wbr/>")


def as_html(sentence: Sentence) -> Markup:
    return Markup().join(x if isinstance(x, str) else _formula(x) for x in parts(sentence))


def _formula(formula: Formula) -> Markup:
    pieces: list[list[str]] = [[]]
    length, after_comma = 0, False
    for leaf in leaves(formula):
        form = leaf.form if isinstance(leaf, Operator) else None
        if after_comma or (form in ("sum", "relation") and pieces[-1]):
            pieces.append([])
        after_comma = form == "comma"
        size, (first, *others) = _elements(leaf)
        length += size
        pieces[-1].append(first)
        pieces += ([other] for other in others)
    if length <= _UNBROKEN:
        pieces = [[each for piece in pieces for each in piece]]
    return _BREAK.join(element("math", *piece) for piece in pieces)


@lru_cache(maxsize=4096)
def _elements(leaf: Leaf) -> tuple[int, list[Markup]]:
    """Its length, and its elements. A line may end between them."""
    return len(leaf_text(leaf)), list(_leaf(leaf))


def _leaf(leaf: Leaf) -> Iterator[Markup]:
    match leaf:
        case Symbol():
            yield _symbol(leaf)
        case Name(text):
            yield element("mtext", text, class_="name")
        case Function(name):
            yield element("mi", name)
        case Numeral():
            yield from _numeral(leaf)
        case Fraction():
            yield from _fraction(leaf)
        case Operator():
            yield _operator(leaf)
        case Omitted():
            yield element("mtext", leaf_text(leaf), class_="omitted")
        case _:
            assert_never(leaf)


def _symbol(symbol: Symbol) -> Markup:
    base = element("mi", symbol.letter, mathvariant="normal" if symbol.letter == "Θ" else None)
    scripts = [element("mn", script) for script in (symbol.below, symbol.above) if script]
    if not scripts:
        return base
    tag = "msubsup" if len(scripts) == 2 else "msub" if symbol.below else "msup"
    return element(tag, base, *scripts)


def _numeral(numeral: Numeral) -> list[Markup]:
    text = leaf_text(numeral)
    if numeral.skipped or len(text) <= _UNBROKEN:
        return [element("mn", text)]
    return [element("mn", text[i : i + 10]) for i in range(0, len(text), 10)]


def _fraction(fraction: Fraction) -> list[Markup]:
    top, bottom = _numeral(fraction.top), _numeral(fraction.bottom)
    if len(top) == len(bottom) == 1:
        return [element("mfrac", *top, *bottom)]
    on_one_line = [*top, _operator(Operator("/")), *bottom]
    if fraction.factor:
        return [_operator(Operator("(")), *on_one_line, _operator(Operator(")"))]
    return on_one_line


def _operator(operator: Operator) -> Markup:
    if operator.form in ("sum", "relation"):
        return element("mo", operator.sign, form="infix")
    if operator.sign in "()[]/":
        return element("mo", operator.sign, stretchy="false")
    return element("mo", operator.sign, form="prefix" if operator.sign == "−" else None)
