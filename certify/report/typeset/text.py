"""The walks that every way of typesetting shares, and plain text.

In plain text, polynomials and their variables are spelled as in certificates.
"""

import re
from collections.abc import Iterator
from typing import assert_never

from certify.algebra.polynomials import polynomial_text
from certify.report.math import (
    Formula,
    Fraction,
    Function,
    Group,
    Leaf,
    Name,
    Numeral,
    Omitted,
    Operator,
    Polynomial,
    Sentence,
    Symbol,
)
from certify.report.notation import as_sum, numeral

GLUE = "\N{NO-BREAK SPACE}"
_BELOW = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_ABOVE = str.maketrans("0123456789+−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻")
_SPACING = {"tight": "{}", "sum": " {} ", "relation": f"{GLUE}{{}}{GLUE}", "comma": "{} "}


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
        case Name(text) | Function(text):
            return text
        case Numeral(digits, skipped, ending):
            return f"{digits}[{skipped}{GLUE}digits]{ending}" if skipped else digits
        case Fraction(top, bottom, factor):
            text = f"{leaf_text(top)}/{leaf_text(bottom)}"
            return f"({text})" if factor else text
        case Operator(sign, form):
            return _SPACING[form].format(sign)
        case Omitted(words):
            return f"⟨{words.replace(' ', GLUE)}⟩"
        case _:
            assert_never(leaf)


def _polynomial(p: Polynomial) -> str:
    text = polynomial_text(p.value, p.variable)
    if len(text) <= p.digits:
        return text
    return re.sub("[0-9]+", lambda digits: leaf_text(numeral(digits[0], p.digits)), text)


def _formula(formula: Formula) -> str:
    if isinstance(formula, Group):
        return "".join(map(_formula, formula.parts))
    if isinstance(formula, Polynomial):
        return _polynomial(formula)
    if isinstance(formula, Symbol) and formula.spelling:
        return formula.spelling
    return leaf_text(formula)


def glued(sentence: Sentence) -> str:
    """For a terminal, which is still to break it into lines."""
    return "".join(x if isinstance(x, str) else _formula(x).strip() for x in parts(sentence))


def plain(sentence: Sentence) -> str:
    return glued(sentence).replace(GLUE, " ")


def as_typeset(sentence: Sentence) -> str:
    """The letters that a page shows, for a picture's title or a measure of width."""
    texts = (
        x if isinstance(x, str) else "".join(map(leaf_text, leaves(x))) for x in parts(sentence)
    )
    return "".join(texts).replace(GLUE, " ")
