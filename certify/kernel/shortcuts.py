"""Faster ways to the vectors that rules.py gives. The tests hold each one equal to its rule."""

from collections.abc import Sequence

from . import rules
from .arithmetic import weighted_sums
from .budget import spend
from .by_cell import Vector, distinct
from .family import Family
from .layer_shortcut import RecordingSigns, saturated_layer
from .paper_family import PAPER, quotient_power
from .ring import Poly
from .steps import Aggregate, Layer, Step


def derive(step: Step, cited: Sequence[Vector], family: Family, signs: RecordingSigns) -> Vector:
    """The same as `rules.derive`. Each shortcut rests on the paper's D."""
    if family is PAPER and isinstance(step, Aggregate) and step.times > 1:
        spend(step.times**3 // 64, step.times)
        return weighted_sums(quotient_power(step.times), cited[0])
    if family is PAPER and isinstance(step, Layer):
        return saturated_layer(step, cited, signs) or rules.layer(family, step, cited, signs)
    return rules.derive(step, cited, family, signs)


def is_constant(q: Vector) -> bool:
    """If so, the vector is local, and its pair sums need not be formed."""
    return all(map(Poly.is_constant, distinct(q)))
