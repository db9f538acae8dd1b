"""Where a polynomial is zero, as lines to draw, in positions from 0 to 1 along a window's sides."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from flint import fmpq, fmpq_mpoly

from certify.report.figures.panels import Window
from certify.report.figures.scene import Line, Point

_GRID = 96


def zero_set(p: fmpq_mpoly, window: Window, first: int, second: int) -> list[Line]:
    """The curves p = 0, for a polynomial that mentions only these two of the window's variables."""
    if p.total_degree() < 1:
        return []
    # Only an irreducible factor is sure to change its sign across its curve.
    factors = [p] if p.total_degree() == 1 else [factor for factor, _ in p.factor()[1]]
    lines = []
    for factor in factors:
        trace = _segment if factor.total_degree() == 1 else _contours
        lines += trace(factor, window, first, second)
    return lines


def _contours(p: fmpq_mpoly, window: Window, first: int, second: int) -> list[Line]:
    import numpy
    from contourpy import contour_generator

    # With each variable divided by its greatest value, neither powers nor coefficients overflow.
    (low_x, high_x), (low_y, high_y) = window.ranges[first], window.ranges[second]
    powers = [(int(m[first + 1]), int(m[second + 1])) for m in p.monoms()]
    scaled = [c * high_x**i * high_y**j for (i, j), c in zip(powers, p.coeffs(), strict=True)]
    largest = max(map(abs, scaled))
    xs = numpy.linspace(float(low_x / high_x), 1, _GRID + 1)[:, None]
    ys = numpy.linspace(float(low_y / high_y), 1, _GRID + 1)[:, None]
    across, up = xs ** [i for i, _ in powers], ys ** [j for _, j in powers]
    values = (up * [float(c / largest) for c in scaled]) @ across.T
    grid = numpy.linspace(0, 1, _GRID + 1)
    lines: Any = contour_generator(grid, grid, values).lines(0)
    return [_thinned([(x, y) for x, y in line.tolist()]) for line in lines]


def _segment(p: fmpq_mpoly, window: Window, first: int, second: int) -> list[Line]:
    """A straight wall, from its exact values at the corners."""

    def value(x: int, y: int) -> fmpq:
        point = [fmpq(0)] * 4
        point[first + 1], point[second + 1] = window.ranges[first][x], window.ranges[second][y]
        return p(*point)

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
