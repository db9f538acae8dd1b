"""Maps of Θ: what all share, and those of a refutation's points and of a separation's wall.

A wall is drawn as lines, in positions from 0 to 1 along a window's sides.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from itertools import pairwise, product
from typing import Any, NamedTuple

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from certify.algebra.numbers import simplest_between
from certify.families.family import Family, Theta
from certify.families.paper import BOX, CRITICAL_PLANE, PAPER
from certify.report.detail import SUMMARY
from certify.report.figures.graphs import family_graph
from certify.report.figures.scene import (
    BLUE,
    INK,
    RED,
    WIDTH,
    Disc,
    Key,
    Label,
    Line,
    Mark,
    Point,
    Scene,
    Shape,
    Style,
    arranged,
    legend_marks,
    rectangle,
)
from certify.report.math import Formula, Sentence, relation
from certify.report.notation import ALPHA, PARAMETERS, number, say

_GRID = 96
_STOPS = 100
_ORDER = ("square", "beside", "enlarged", "below", "legend")
LEGEND_WIDTH = 290

_CRITICAL = Style(stroke=RED, width=2, dashed=True)
_POSITIONS = fmpq_mpoly_ctx.get(("x", "y"), "lex")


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

    def scene(self, title: Sentence, layers: Mapping[str, Sequence[Mark]]) -> Scene:
        return Scene(self.left + self.width + 8, self.top + self.height + 32, title, layers)


SQUARE = Panel(0, 1, WIDTH - 48, WIDTH - 48)


def zero_set(p: fmpq_mpoly, window: Window, first: int, second: int) -> list[Line]:
    """The curves p = 0, for a polynomial that mentions only these two of the window's variables."""
    # Moved exactly to the unit square, since floats cannot tell a small window's points apart.
    point = [_POSITIONS.constant(0)] * 4
    for variable, position in zip((first, second), _POSITIONS.gens(), strict=True):
        low, high = window.ranges[variable]
        point[variable + 1] = low + (high - low) * position
    lines = []
    # Only an irreducible factor is sure to change its sign across its curve.
    for factor, _ in p.factor()[1]:
        moved = factor.compose(*point, ctx=_POSITIONS)
        trace = _segment if factor.total_degree() == 1 else _contours
        lines += trace(moved / max(map(abs, moved.coeffs())))
    return lines


def _contours(p: fmpq_mpoly) -> list[Line]:
    import numpy
    from contourpy import contour_generator

    grid = numpy.linspace(0, 1, _GRID + 1)
    across, up = (grid[:, None] ** powers for powers in numpy.array(p.monoms(), int).T)
    values = (up * list(map(float, p.coeffs()))) @ across.T
    lines: Any = contour_generator(grid, grid, values).lines(0)
    # More than every third point would make no visible difference.
    return [[*line[:-1:3].tolist(), line[-1].tolist()] for line in lines]


def _segment(p: fmpq_mpoly) -> list[Line]:
    """A straight wall, from its exact values at the corners."""
    ends = []
    for (x, y), (next_x, next_y) in pairwise([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)]):
        a, b = p(x, y), p(next_x, next_y)
        if (a > 0) != (b > 0):
            t = float(a / (a - b))
            ends.append((x + t * (next_x - x), y + t * (next_y - y)))
    return [ends] if ends else []


def crossings(lines: Sequence[Line], height: float) -> list[float]:
    """Where the lines reach that value of their second coordinate."""
    return [
        x + (height - y) / (next_y - y) * (next_x - x)
        for line in lines
        for (x, y), (next_x, next_y) in pairwise(line)
        if (y <= height) != (next_y <= height)
    ]


def _trace(p: fmpq_mpoly, window: Window, alpha: fmpq, style: Style) -> Shape:
    curves = zero_set(p.subs({"alpha": alpha}), window, 0, 1)
    return Shape(list(map(SQUARE.line, curves)), style)


class ParameterMap(ABC):
    family, window = PAPER, THETA
    opening: fmpq
    """The α to show first."""
    marked: Sequence[fmpq] = ()
    """Those at which there is most to show, and so the slider must stop."""

    @abstractmethod
    def panels(self, alpha: fmpq) -> dict[str, Scene]:
        """The parts of the map, which a page arranges to suit its width."""

    def level(self, alpha: fmpq) -> list[Mark]:
        """What every map's square shows of α: the paper's critical plane, and a heading."""
        plane = [_trace(CRITICAL_PLANE, self.window, alpha, _CRITICAL)] * (self.family == PAPER)
        return [*plane, SQUARE.heading(relation(ALPHA, "=", number(alpha, SUMMARY)))]

    def legend(self, keys: Sequence[Key], top: float = 14) -> Scene:
        if self.family == PAPER:
            keys = [(_CRITICAL, say("critical plane {u1 + u2 = α}")), *keys]
        marks = legend_marks(keys, SQUARE.left, top)
        return Scene(LEGEND_WIDTH, top + 21 * len(keys), "Legend", {"frame": marks})

    def scene(self, alpha: fmpq) -> Scene:
        """The panels, two in a row. A family that is not the paper's is drawn above them."""
        panels = self.panels(alpha)
        shown = [panels[name] for name in _ORDER if name in panels]
        family = [] if self.family == PAPER else [family_graph("The family", self.family)]
        title = say("Map of the parameters at {α = level}", level=number(alpha, SUMMARY))
        return arranged(title, [family, shown[:2], shown[2:]])


_WALL, _BOX = Style(stroke=BLUE, width=6, opacity=0.45), Style(stroke=INK, width=1.6)
_VISIBLE = 14
"""A box with a shorter side, in pixels, gets a ring around it."""
_BESIDE = sorted(product((-32, -16, 0, 16, 32), repeat=2), key=lambda offset: math.hypot(*offset))


class OverlayMap(ParameterMap):
    def __init__(self, family: Family, marked: Sequence[Theta], keys: Sequence[Key]) -> None:
        self.family, self.opening = family, marked[0].alpha
        self.marked = [theta.alpha for theta in marked]
        self._keys = keys
        ends = zip(family.box, (max(x) for x in zip(*marked, strict=True)), strict=True)
        self.window = Window([(low, high or fmpq((2 * x).ceil())) for (low, high), x in ends])

    @abstractmethod
    def overlays(self, alpha: fmpq) -> dict[str, list[Mark]]:
        """For each panel, what moves with α."""

    def _place(self, theta: Theta) -> Point:
        return SQUARE.at(self.window.position(0, theta.u1), self.window.position(1, theta.u2))

    def panels(self, alpha: fmpq) -> dict[str, Scene]:
        panels = {}
        for name, marks in self.overlays(alpha).items():
            whole = name == "square"
            title = "The parameters at one value of α" if whole else "The box, enlarged"
            frame = SQUARE.frame(self.window if whole else None)
            panels[name] = SQUARE.scene(title, {"frame": frame, "overlay": marks})
        return panels | {"legend": self.legend(self._keys)}


class PointMap(OverlayMap):
    """Up to three named points: solid at their own α, and hollow elsewhere."""

    def __init__(self, family: Family, points: Sequence[tuple[Formula, Theta]]) -> None:
        key = Style(BLUE, BLUE), say("a witness; hollow at other {α}")
        super().__init__(family, [theta for _, theta in reversed(points)], [key])
        self._points = points

    def overlays(self, alpha: fmpq) -> dict[str, list[Mark]]:
        marks = self.level(alpha)
        taken = [self._place(theta) for _, theta in self._points]
        for name, theta in self._points:
            x, y = self._place(theta)
            spots = ((x + dx, y + dy) for dx, dy in _BESIDE)
            taken.append(max(spots, key=lambda spot: self._room(spot, alpha, taken)))
            style = Style(BLUE if theta.alpha == alpha else "none", BLUE, 1.5)
            marks += [Disc((x, y), 4.5, style), Label(taken[-1], name, size=15)]
        return {"square": marks}

    def _room(self, spot: Point, alpha: fmpq, taken: Sequence[Point]) -> float:
        """For a name: how far it is from the frame, the plane and other marks, up to enough."""
        (x, y), (left, top), (right, bottom) = spot, SQUARE.at(0, 1), SQUARE.at(1, 0)
        room = [x - left, right - x, y - top, bottom - y, *(math.dist(spot, z) - 4 for z in taken)]
        if self.family == PAPER:
            across, up = self._place(Theta(alpha / 2, alpha / 2, alpha))
            room.append(abs((x - across) - (y - up)) / 2)
        return min(*room, 12)


class WallMap(OverlayMap):
    """The box in Θ, and beside it the box alone, however small it is."""

    def __init__(
        self, family: Family, wall: fmpq_mpoly, low: Theta, high: Theta, verdicts: Sequence[str]
    ) -> None:
        """`verdicts` are those where g < 0, which may be empty, and where g > 0."""
        self._wall, self._low, self._high, self._verdicts = wall, low, high, verdicts
        self._box = box = Window(list(zip(low, high, strict=True)))
        # A short number in each seventh of the box's range of α, the middle one first.
        edges = [box.value(2, fmpq(k, 7)) for k in range(8)]
        marked = [simplest_between(edges[k], edges[k + 1]) for k in (3, 0, 1, 2, 4, 5, 6)]
        keys = [(_WALL, say("the wall {g = 0}")), (_BOX, say("the box or a ring around it"))]
        super().__init__(family, [high._replace(alpha=alpha) for alpha in marked], keys)

    def overlays(self, alpha: fmpq) -> dict[str, list[Mark]]:
        (left, bottom), (right, top) = self._place(self._low), self._place(self._high)
        if self._low.alpha <= alpha <= self._high.alpha:
            style, inside = _BOX, self._inside(alpha)
        else:
            style = _BOX._replace(opacity=0.25)
            inside = [Label(SQUARE.at(0.5, 0.5), say("This {α} is outside the box."), size=15)]
        marks = [*self.level(alpha), _trace(self._wall, self.window, alpha, _WALL)]
        marks.append(Shape([rectangle(left, top, right, bottom)], style))
        if min(right - left, bottom - top) < _VISIBLE:
            marks.append(Disc(((left + right) / 2, (top + bottom) / 2), _VISIBLE, style))
        return {"square": marks, "enlarged": [SQUARE.heading("the box, enlarged"), *inside]}

    def _inside(self, alpha: fmpq) -> list[Mark]:
        # g is monotone in u1 and in u2, so the wall misses a label whose corners have one sign.
        spots = {}
        for x, y in product((0, 78), (1, 93)):
            across = (self._box.value(0, fmpq(x + k, 100)) for k in (1, 21))
            up = (self._box.value(1, fmpq(y + k, 100)) for k in (0, 6))
            signs = {self._wall(fmpq(0), *corner, alpha) > 0 for corner in product(across, up)}
            if len(signs) == 1 and (verdict := self._verdicts[any(signs)]):
                spots[verdict] = SQUARE.at((x + 11) / 100, (y + 3) / 100)
        labels = (Label(spot, verdict, size=15) for verdict, spot in spots.items())
        return [_trace(self._wall, self._box, alpha, _WALL), *labels]
