"""Tables of integers of any length, as digits in base 2²⁰, so that numpy computes with them.

A table is a list of *limbs*: arrays of its entries' digits, the least significant first. A digit is
at most 2¹⁹ in size, and of either sign. Digits are held as doubles, for the sake of BLAS. Every
integer below 2⁵³ is a double, and no sum here passes that, so nothing is ever rounded.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import reduce
from itertools import chain, repeat, zip_longest
from typing import Any

import numpy as np
from numpy.typing import NDArray

Limb = NDArray[np.float64]
Limbs = list[Limb]

BITS = 20
_BASE = 2**BITS
_MOST_TERMS = 2**14
"""A sum of so many products of two digits is at most 2⁵², which leaves room for a carry."""
_MOST_PAIRS = 2**12
"""With more pairs of limbs in a product, FLINT's long multiplication is quicker."""


class TooLong(Exception):
    """The numbers do not suit limbs."""


def split(integers: Any) -> Limbs:
    """From an array of Python integers, or from nested lists of them."""
    table = np.array(integers, object)
    count = int(abs(table).max()).bit_length() // BITS + 1
    lower = ((table >> (BITS * k)) % _BASE for k in range(count - 1))
    return carried(part.astype(float) for part in chain(lower, [table >> (BITS * (count - 1))]))


def joined(limbs: Limbs) -> NDArray[np.object_]:
    """As an array of Python integers."""
    integers = limbs[-1].astype(np.int64).astype(object)
    for limb in reversed(limbs[:-1]):
        integers = (integers << BITS) + limb.astype(np.int64).astype(object)
    return integers


def carried(parts: Iterable[NDArray[Any]]) -> Limbs:
    """The table Σ parts[k]·2²⁰ᵏ, without leading zeros. The first part has its whole shape."""
    limbs: Limbs = []
    carry = np.zeros(())
    for part in chain(parts, repeat(None)):
        if part is None and not carry.any():
            break
        digits = carry if part is None else part + carry
        carry = np.rint(digits / _BASE)
        digits -= carry * _BASE
        limbs.append(digits)
    while len(limbs) > 1 and not limbs[-1].any():
        limbs.pop()
    return limbs


def added(tables: Iterable[Limbs]) -> Limbs:
    return carried(reduce(np.add, limbs) for limbs in zip_longest(*tables, fillvalue=np.zeros(())))


def product(a: Limbs, b: Limbs, times: Callable[[Limb, Limb], Limb] = np.multiply) -> Limbs:
    """Entry by entry, or with `np.matmul` as matrices."""
    terms = min(len(a), len(b)) * (len(b[0]) if times is np.matmul else 1)
    if terms > _MOST_TERMS or (len(a) * len(b) > _MOST_PAIRS and min(len(a), len(b)) > 8):
        raise TooLong

    def parts() -> Iterator[Limb]:
        for place in range(len(a) + len(b) - 1):
            first, *others = range(max(place - len(b) + 1, 0), min(place + 1, len(a)))
            part = times(a[first], b[place - first])
            for k in others:
                part += times(a[k], b[place - k])
            yield part

    return carried(parts())


def at_least(x: Limbs, bounds: Limbs) -> NDArray[np.bool_]:
    """The highest digit in which two numbers differ by more than the rest can make up decides."""
    difference = 0.0
    for digit, bound in reversed(list(zip_longest(x, bounds, fillvalue=0.0))):
        difference = np.clip(difference, -2, 2) * _BASE + (digit - bound)
    return np.asarray(difference >= 0)
