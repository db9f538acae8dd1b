"""What all maps of Θ share: the part that is shown, framed panels, the legend, and walls.

A wall is drawn as lines, in positions from 0 to 1 along a window's sides.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from flint import fmpq, fmpq_mpoly

from certify.families.paper import BOX
from certify.report.detail import SUMMARY
from certify.report.figures.scene import (
    INK,
    RED,
    WIDTH,
    Disc,
    Label,
    Line,
    Mark,
    Point,
    Scene,
    Shape,
    Style,
    rectangle,
)
from certify.report.math import Sentence, relation
from certify.report.notation import ALPHA, PARAMETERS, U1, U2, combination, number, say

_GRID = 96
_STOPS = 100
LEGEND_WIDTH = 290
Key = tuple[Style, Sentence]
"""A line of a legend."""

CRITICAL = Style(stroke=RED, width=2, dashed=True)
_PLANE = relation(combination([(fmpq(1), U1), (fmpq(1), U2)], 2, SUMMARY), "=", ALPHA)
CRITICAL_KEY = CRITICAL, say("critical plane {plane}", plane=_PLANE)


class Window(NamedTuple):
    """The ranges of u1, u2 and α, which are numbered from 0. Positions in each run from 0 to 1."""

    ranges: Sequence[tuple[fmpq, fmpq]]

    def position(self, variable: int, x: fmpq) -> float:
        low, high = self.ranges[variable]
        return float((x - low) / (high - low))

    def value(self, variable: int, position: fmpq) -> fmpq:
        low, high = self.ranges[variable]
        return low + (high - low) * position

    def stops(self) -> list[fmpq]:
        """The values of α on a page's slider."""
        return [self.value(2, fmpq(k, _STOPS)) for k in range(1, _STOPS)]


THETA = Window(BOX)
"""All of the paper's Θ."""


class Panel(NamedTuple):
    """A rectangle that shows one variable `across` and one `up`, with room for its axes."""

    across: int
    up: int
    width: int
    height: int
    top: int = 30
    left: int = 40

    def at(self, x: float, y: float) -> Point:
        return self.left + self.width * x, self.top + self.height * (1 - y)

    def line(self, positions: Line) -> Line:
        return [self.at(x, y) for x, y in positions]

    @property
    def outline(self) -> Line:
        return rectangle(*self.at(0, 1), *self.at(1, 0))

    def heading(self, text: Sentence) -> Label:
        return Label((self.left + self.width / 2, self.top - 15), text, size=14)

    def frame(self, window: Window | None) -> list[Mark]:
        """The outline and the axes, with their ends if there is a window."""
        (left, top), (right, bottom) = self.at(0, 1), self.at(1, 0)
        marks: list[Mark] = [
            Shape([self.outline], Style(stroke=INK, opacity=0.7)),
            Label(((left + right) / 2, bottom + 16), PARAMETERS[self.across], size=16),
            Label((left - 10, (top + bottom) / 2), PARAMETERS[self.up], "end", 16),
        ]
        if window:
            first, last = map(number, window.ranges[self.across])
            lowest, highest = map(number, window.ranges[self.up])
            marks.append(Label((left, bottom + 14), first, "start"))
            marks.append(Label((right, bottom + 14), last, "end"))
            marks.append(Label((left - 6, bottom - 6), lowest, "end"))
            marks.append(Label((left - 6, top + 6), highest, "end"))
        return marks

    def scene(self, title: Sentence, layers: dict[str, Sequence[Mark]]) -> Scene:
        return Scene(self.left + self.width + 8, self.top + self.height + 32, title, layers)


SQUARE = Panel(0, 1, WIDTH - 48, WIDTH - 48)


def level(alpha: fmpq) -> Sentence:
    return relation(ALPHA, "=", number(alpha, SUMMARY))


def map_title(alpha: fmpq) -> Sentence:
    return "Map of the parameters at ", level(alpha)


def legend_marks(keys: Sequence[Key], left: float, top: float) -> list[Mark]:
    """One key to a line: a dot for a style that has a fill, and else a stroke."""
    marks: list[Mark] = []
    for i, (style, text) in enumerate(keys):
        y = top + 21 * i
        if style.fill == "none":
            marks.append(Shape([[(left, y), (left + 26, y)]], style))
        else:
            marks.append(Disc((left + 13, y), 5, style))
        marks.append(Label((left + 34, y), text, "start"))
    return marks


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
