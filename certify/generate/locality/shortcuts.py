"""Vectors of several units, and a layer's leading coefficients as one integer product."""

from functools import partial

from flint import fmpq_mat

from certify.algebra.matrix import Matrix
from certify.algebra.polynomials import Poly
from certify.generate.locality.cases import Cases, across

Entries = list[Poly]
Vector = list[Cases[Entries]]
"""Three parts, each with only the splits that it depends on: O, W1± and W2±.

On O the entries are the units; on a track they are each unit's W+ and then its W−.
"""
STRIDES = (1, 2, 2)

Lines = list[tuple[int, int]]
"""For each entry, (s, d) such that its coefficient of N is a positive multiple of s + d·u."""


def leading_lines(neigh: Matrix, x: Vector) -> list[Cases[Lines]] | None:
    """Of neigh·◇x, if x is constant: 2α·(neigh·O) on O, and neigh·(s ± u·d) on a track."""
    columns: dict[tuple[int, ...], Entries] = {}

    def enter(stride: int, entries: Entries) -> list[tuple[int, ...]]:
        """The classes take the same values again and again, made of the same few objects."""
        classes = [entries[start::stride] for start in range(stride)]
        keys = [tuple(map(id, units)) for units in classes]
        columns.update(zip(keys, classes, strict=True))
        return keys

    keys = [across(partial(enter, n), part) for n, part in zip(STRIDES, x, strict=True)]
    if not all(all(map(Poly.is_constant, units)) for units in columns.values()):
        return None
    numbers = fmpq_mat([list(map(Poly.leading_coefficient, units)) for units in columns.values()])
    product = (neigh.numerators * numbers.transpose().numer_denom()[0]).transpose()
    image = {key: list(map(int, row)) for key, row in zip(columns, product.tolist(), strict=True)}

    def lines(classes: list[tuple[int, ...]]) -> Lines:
        if len(classes) == 1:
            return [(o, 0) for o in image[classes[0]]]
        pairs = zip(image[classes[0]], image[classes[1]], strict=True)
        return [line for p, m in pairs for line in ((p + m, p - m), (p + m, m - p))]

    return [across(lines, part) for part in keys]


def flat_units(tops: list[Cases[Lines]]) -> list[int]:
    """The units that somewhere do not grow with N."""
    flat: set[int] = set()
    for stride, part in zip(STRIDES, tops, strict=True):
        for lines in part.values.values():
            if (0, 0) in lines:
                flat.update(place // stride for place, line in enumerate(lines) if line == (0, 0))
    return sorted(flat)


def patched(vector: Vector, units: list[int], patches: Vector) -> Vector:
    """The vector with these units replaced by those of another."""

    def patch(stride: int, entries: Entries, new: Entries) -> Entries:
        result = list(entries)
        for i, unit in enumerate(units):
            result[unit * stride : (unit + 1) * stride] = new[i * stride : (i + 1) * stride]
        return result

    parts = zip(STRIDES, vector, patches, strict=True)
    return [across(partial(patch, stride), *pair) for stride, *pair in parts]
