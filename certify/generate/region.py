"""The part of a family's Θ in which separations and refutations are looked for."""

from flint import fmpq

from certify.algebra.polynomials import Box
from certify.families.family import Family

FARTHEST = fmpq(64)
"""Where a range without an upper end is cut off."""


def region_of(family: Family) -> Box:
    return tuple((low, FARTHEST if high is None else high) for low, high in family.box)


def is_bounded(family: Family) -> bool:
    """Whether the region is all of Θ."""
    return all(high is not None for _, high in family.box)


def restriction(family: Family) -> str:
    """For a message that says what was searched: words that follow "Θ" or "the family"."""
    return "" if is_bounded(family) else f" below α = {FARTHEST}"
