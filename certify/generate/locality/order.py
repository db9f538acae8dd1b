"""The order in which steps are walked. It shapes the tree of cells, but not the cells."""

from collections.abc import Sequence

from certify.language.builder import renumbered
from certify.language.expression import Activate, Expression, cited

_FEW_ACTIVATIONS = 48
_GOLDEN, _WHOLE = 2654435769, 2**32
"""Their ratio is the golden one, whose multiples modulo 1 are spread evenly."""


def walking_order(expression: Expression) -> Sequence[int]:
    """Independent steps in a scattered order: sorted thresholds would make the tree a path.

    Where a step may break locality the order stays, so that the first to do so is found first.
    """
    steps = expression.steps
    activations = sum(isinstance(step, Activate) for step in steps)
    if activations <= _FEW_ACTIVATIONS or not expression.eventually_constant:
        return range(len(steps))
    depths: list[int] = []
    for step in steps:
        depths.append(max((depths[i] + 1 for i in cited(step)), default=0))
    return sorted(range(len(steps)), key=lambda i: (depths[i], i * _GOLDEN % _WHOLE))


def reordered(expression: Expression, order: Sequence[int]) -> Expression:
    if isinstance(order, range):
        return expression
    new = {old: number for number, old in enumerate(order)}
    return Expression(tuple(renumbered(expression.steps[old], new) for old in order), {})
