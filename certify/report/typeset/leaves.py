"""The walks that every way of typesetting shares."""

from collections.abc import Iterator

from certify.report.math import Formula, Group, Leaf, Polynomial, Sentence
from certify.report.notation import as_sum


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
