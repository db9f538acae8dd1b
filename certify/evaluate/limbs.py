"""Arrays of integers of any length, as digits in base 2²², so that numpy computes with them.

An array has the shape (rows, limbs, columns), with the least significant limb first. It is
*carried* if each limb is in [0, 2²²), except that the last is in [−2²¹, 2²¹) and has the sign.
Arithmetic on n limbs is modulo 2²²ⁿ, so the caller must give the result enough of them.

One step's values on a graph are integers over one denominator: in limbs, or as Python's own.
"""

from math import gcd
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from certify.algebra.numbers import check_size

Limbs = NDArray[np.int64]

BITS = 22
_MASK, _HALF = 2**BITS - 1, 2 ** (BITS - 1)
_TERMS = 2 ** (53 - 2 * BITS)
"""A sum of so many products of two limbs is below 2⁵³, and so is each part of it. Every such
integer is a double, so a matrix product of doubles is exact, in whatever order it adds."""


def limbs_for(bits: int) -> int:
    """How many hold every integer below 2 to that power in size."""
    return bits // BITS + 1


def split(integers: NDArray[Any], count: int) -> Limbs:
    """From a matrix of Python integers."""
    digits = [(integers >> (BITS * k)) & _MASK for k in range(count)]
    return carry(np.stack(digits, axis=1).astype(np.int64))


def joined(limbs: Limbs) -> NDArray[np.object_]:
    """As a matrix of Python integers. They need not be carried."""
    integers = limbs[:, 0].astype(object)
    for k in range(1, limbs.shape[1]):
        integers += limbs[:, k].astype(object) << (BITS * k)
    return integers


def carry(limbs: Limbs) -> Limbs:
    """In place."""
    for k in range(limbs.shape[1] - 1):
        limbs[:, k + 1] += limbs[:, k] >> BITS
        limbs[:, k] &= _MASK
    limbs[:, -1] = ((limbs[:, -1] + _HALF) & _MASK) - _HALF
    return limbs


def widened(limbs: Limbs, count: int) -> Limbs:
    """The same integers, carried, in at least as many limbs."""
    rows, present, columns = limbs.shape
    zeros = np.zeros((rows, count - present, columns), np.int64)
    return carry(np.concatenate([limbs, zeros], axis=1))


def add_product(total: Limbs, x: Limbs, weights: NDArray[np.float64]) -> None:
    """Add x times a matrix, which has the shape (limbs, inputs, outputs). All are carried."""
    rows, count, inputs = x.shape
    for start in range(0, inputs, _TERMS):
        doubles = x[:, :, start : start + _TERMS].astype(np.float64).reshape(rows * count, -1)
        for k, limb in enumerate(weights[: total.shape[1]]):
            product = (doubles @ limb[start : start + _TERMS]).reshape(rows, count, -1)
            total[:, k : k + count] += product[:, : total.shape[1] - k].astype(np.int64)
        carry(total)


def at_least(x: Limbs, bound: int) -> NDArray[np.bool_]:
    """Where a carried array is at least the bound."""
    count = x.shape[1]
    so_far = np.ones(x[:, 0].shape, bool)
    for k in range(count - 1):
        so_far = x[:, k] + so_far > (bound >> (BITS * k)) & _MASK
    top = min(max(bound >> (BITS * (count - 1)), -_MASK), _MASK)
    result: NDArray[np.bool_] = x[:, -1] + so_far > top
    return result


def on_lines(x: Limbs, which: NDArray[Any], slopes: Limbs, offsets: Limbs) -> Limbs:
    """slope·x + offset, with the line that `which` gives for each entry.

    The lines' limbs have the shape (limbs, lines). The result has as many limbs as the offsets.
    """
    count = len(offsets)
    result = np.stack([limb[which] for limb in offsets], axis=1)
    for k, limb in enumerate(slopes[:count]):
        if limb.any():
            kept = x[:, : count - k]
            result[:, k : k + kept.shape[1]] += kept * limb[which][:, None]
    return carry(result)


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
