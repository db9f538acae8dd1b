"""The values of one step on a graph: integers over one denominator, for each colour of a round."""

from math import gcd
from typing import NamedTuple

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from certify.algebra.numbers import check_size
from certify.evaluate.limbs import Limbs, joined

Table = NDArray[np.object_]
"""Python integers, which cannot overflow."""


class Values(NamedTuple):
    """A row for each unit and a column for each colour."""

    numerators: Table
    denominator: int
    round: int
    bits: int
    """The length of the longest numerator."""


class LimbValues(NamedTuple):
    """A wide layer's values, in the shape (colours, limbs, units)."""

    numerators: Limbs
    denominator: int
    round: int
    bits: int
    """A bound on the length of the numerators."""


def reduced(numerators: Table, denominator: int, round: int) -> Values:
    entries = numerators.ravel().tolist()
    common = gcd(denominator, *entries)
    if common > 1:
        numerators, denominator = numerators // common, denominator // common
    largest = max(max(entries), -min(entries)) // common
    check_size([fmpq(largest), fmpq(denominator)])
    return Values(numerators, denominator, round, largest.bit_length())


def as_table(values: Values | LimbValues) -> Values:
    if isinstance(values, Values):
        return values
    return reduced(joined(values.numerators).T, values.denominator, values.round)
