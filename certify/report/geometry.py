"""Where walls and cells lie, for drawing. Positions run from 0 to 1 along each side of Θ.

Floats place the lines. Which cell a spot of the picture is in is still decided by exact signs.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from flint import fmpq, fmpq_mpoly

from certify.families.paper import BOX, U_RANGE
from certify.report.scene import Line, Point

_GRID = 96
_FINEST = 2**14
"""Walls that are closer than one part in this many are drawn as one."""


def position(variable: int, x: fmpq) -> float:
    """Of a value of u1, u2 or α, which are numbered from 0."""
    low, high = BOX[variable]
    return float((x - low) / (high - low))


def zero_set(p: fmpq_mpoly, first: int, second: int) -> list[Line]:
    """The curves p = 0, for a polynomial that mentions only these two variables."""
    if p.total_degree() < 1:
        return []
    # Only an irreducible factor is sure to change its sign across its curve.
    factors = [p] if p.total_degree() == 1 else [factor for factor, _ in p.factor()[1]]
    return [line for factor in factors for line in _curves(factor, first, second)]


def _curves(p: fmpq_mpoly, first: int, second: int) -> list[Line]:
    if p.total_degree() == 1:
        return _segment(p, first, second)
    import numpy
    from contourpy import contour_generator

    # With each variable divided by its greatest value, neither powers nor coefficients overflow.
    highs = BOX[first][1], BOX[second][1]
    powers = [(int(m[first + 1]), int(m[second + 1])) for m in p.monoms()]
    scaled = [
        c * highs[0] ** i * highs[1] ** j for (i, j), c in zip(powers, p.coeffs(), strict=True)
    ]
    largest = max(map(abs, scaled))
    grid = numpy.linspace(0, 1, _GRID + 1)
    base = (3 + grid) / 4  # Each side of Θ starts at 3/4 of its greatest value.
    across, up = (base[:, None] ** numpy.array(column) for column in zip(*powers, strict=True))
    values = (up * [float(c / largest) for c in scaled]) @ across.T
    lines: Any = contour_generator(grid, grid, values).lines(0)
    return [_thinned([(x, y) for x, y in line.tolist()]) for line in lines]


def _segment(p: fmpq_mpoly, first: int, second: int) -> list[Line]:
    """A straight wall, from its exact values at the corners."""

    def value(x: int, y: int) -> fmpq:
        theta = [fmpq(0)] * 4
        theta[first + 1], theta[second + 1] = BOX[first][x], BOX[second][y]
        return p(*theta)

    ends = []
    for (x, y), (next_x, next_y) in pairwise([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)]):
        a, b = value(x, y), value(next_x, next_y)
        if (a > 0) != (b > 0):
            t = float(a / (a - b))
            ends.append((x + t * (next_x - x), y + t * (next_y - y)))
    return [ends] if ends else []


def _thinned(line: list[Point]) -> Line:
    """Without the points that make no visible difference."""
    kept = line[:1]
    for point in line[1:-1]:
        if abs(point[0] - kept[-1][0]) + abs(point[1] - kept[-1][1]) > 2.5 / _GRID:
            kept.append(point)
    return kept + line[-1:]


def crossings(lines: Sequence[Line], height: float) -> list[float]:
    """Where the lines reach that value of their second coordinate."""
    return [
        x + (height - y) / (next_y - y) * (next_x - x)
        for line in lines
        for (x, y), (next_x, next_y) in pairwise(line)
        if (y <= height) != (next_y <= height)
    ]


def track(p: fmpq_mpoly) -> int | None:
    """0 or 1 if a cylindrical polynomial mentions u1 or u2."""
    return next((i for i in (0, 1) if p.degrees()[i + 1] > 0), None)


class Split(NamedTuple):
    """A node of the cells' tree. A child is a node's index, or else ~cell."""

    member: int
    positive: int
    negative: int


def tree(paths: Sequence[Sequence[int]]) -> tuple[list[Split], int]:
    """The nodes and the root of the tree whose leaves have these signs (docs/format.md)."""
    nodes: list[Split] = []
    stack: list[int] = []
    for cell, path in enumerate(paths):
        node = ~cell
        for sign in reversed(path):
            if sign > 0:
                break
            nodes.append(Split(-sign, stack.pop(), node))
            node = len(nodes) - 1
        stack.append(node)
    return nodes, stack[0]


class Tile(NamedTuple):
    cell: int
    across: Point
    up: Point


def tiles(
    members: Sequence[fmpq_mpoly],
    cells: tuple[list[Split], int],
    cuts: Sequence[Sequence[float]],
    alpha: fmpq,
) -> Iterator[Tile]:
    """The cells at one α. No wall mentions both u1 and u2, so they are made of rectangles."""
    edges = [sorted({0, _FINEST, *(round(x * _FINEST) for x in side)}) for side in cuts]
    tracks = [track(p) or 0 for p in members]
    low, high = U_RANGE

    @cache
    def positive(member: int, strip: int) -> bool:
        side = edges[tracks[member - 1]]
        u = low + (high - low) * fmpq(side[strip] + side[strip + 1], 2 * _FINEST)
        return bool(members[member - 1](fmpq(0), u, u, alpha) > 0)

    nodes, root = cells
    stack = [(root, [range(len(side) - 1) for side in edges])]
    while stack:
        node, strips = stack.pop()
        if node < 0:
            across, up = (
                (side[run.start] / _FINEST, side[run.stop] / _FINEST)
                for side, run in zip(edges, strips, strict=True)
            )
            yield Tile(~node, across, up)
            continue
        member, above, below = nodes[node]
        i = tracks[member - 1]
        for sign, group in groupby(strips[i], key=lambda strip: positive(member, strip)):
            run = list(group)
            part = [*strips[:i], range(run[0], run[-1] + 1), *strips[i + 1 :]]
            stack.append((above if sign else below, part))
