"""Maps of Θ without cells: a refutation's points, or a separation's wall and box."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import product

from flint import fmpq, fmpq_mpoly

from certify.algebra.numbers import simplest_between
from certify.algebra.polynomials import ALPHA, U1, U2, N
from certify.families.family import Family, Theta
from certify.families.paper import CRITICAL_PLANE, PAPER
from certify.report.figures.panels import (
    CRITICAL,
    CRITICAL_KEY,
    LEGEND_WIDTH,
    SQUARE,
    Key,
    Window,
    legend_marks,
    level,
    map_title,
    zero_set,
)
from certify.report.figures.scene import (
    BLUE,
    INK,
    WIDTH,
    Disc,
    Label,
    Mark,
    Point,
    Scene,
    Shape,
    Style,
    arranged,
    rectangle,
)
from certify.report.math import Formula, Symbol, relation
from certify.report.notation import ZERO, say

_WALL, _BOX = Style(stroke=BLUE, width=6, opacity=0.45), Style(stroke=INK, width=1.6)
_UNIT = Window([(fmpq(0), fmpq(1))] * 3)
_VISIBLE = 14
"""A box with a shorter side, in pixels, gets a ring around it."""


class OverlayMap(ABC):
    """`marked` are the α at which there is most to show. The map opens at the first."""

    def __init__(self, family: Family, marked: Sequence[fmpq], keys: Sequence[Key]) -> None:
        self.marked, self._has_plane = marked, family == PAPER
        self._keys = [CRITICAL_KEY, *keys] if self._has_plane else keys
        far = fmpq((2 * max(marked)).ceil())
        self.window = Window([(low, far if high is None else high) for low, high in family.box])

    @abstractmethod
    def _marks(self, alpha: fmpq) -> list[Mark]: ...

    def _place(self, theta: Theta) -> Point:
        return SQUARE.at(self.window.position(0, theta.u1), self.window.position(1, theta.u2))

    def _trace(self, p: fmpq_mpoly, window: Window, alpha: fmpq, style: Style) -> Shape:
        curves = zero_set(p.subs({"alpha": alpha}), window, 0, 1)
        return Shape(list(map(SQUARE.line, curves)), style)

    def overlays(self, alpha: fmpq) -> dict[str, list[Mark]]:
        """For each panel, what moves with α."""
        marks = [*self._marks(alpha), SQUARE.heading(level(alpha))]
        if self._has_plane:
            marks.insert(0, self._trace(CRITICAL_PLANE, self.window, alpha, CRITICAL))
        return {"square": marks}

    def panels(self, alpha: fmpq) -> dict[str, Scene]:
        panels = {}
        for name, marks in self.overlays(alpha).items():
            whole = name == "square"
            title = "The parameters at one value of α" if whole else "The box, enlarged"
            frame = SQUARE.frame(self.window if whole else None)
            panels[name] = SQUARE.scene(title, {"frame": frame, "overlay": marks})
        keys = legend_marks(self._keys, SQUARE.left, 14)
        panels["legend"] = Scene(LEGEND_WIDTH, 14 + 21 * len(self._keys), "Legend", {"frame": keys})
        return panels

    def scene(self, alpha: fmpq) -> Scene:
        *squares, legend = self.panels(alpha).values()
        return arranged(map_title(alpha), [squares, [legend]])


class PointMap(OverlayMap):
    """Up to three named points: solid at their own α, and hollow elsewhere."""

    def __init__(self, family: Family, points: Sequence[tuple[Formula, Theta]]) -> None:
        key = Style(BLUE, BLUE), say("a witness; hollow at other {α}")
        super().__init__(family, [theta.alpha for _, theta in reversed(points)], [key])
        self._points = points

    def _marks(self, alpha: fmpq) -> list[Mark]:
        marks: list[Mark] = []
        # The pair may be too close to tell apart, so each name has a side of its own.
        sides = (-13, -13), (-13, 14), (14, -13)
        for (name, theta), (dx, dy) in zip(self._points, sides, strict=False):
            x, y = self._place(theta)
            style = Style(BLUE if theta.alpha == alpha else "none", BLUE, 1.5)
            beside = min(x + dx, WIDTH - 12), y + dy
            marks += [Disc((x, y), 4.5, style), Label(beside, name, size=15)]
        return marks


class WallMap(OverlayMap):
    """The box in Θ, and beside it the box alone, however small it is."""

    def __init__(self, family: Family, wall: fmpq_mpoly, low: Theta, high: Theta) -> None:
        self._wall, self._low, self._high = wall, low, high
        box = Window(list(zip(low, high, strict=True)))
        # A short number in each seventh of the box's range of α, the middle one first.
        edges = [box.value(2, fmpq(k, 7)) for k in range(8)]
        marked = [simplest_between(edges[k], edges[k + 1]) for k in (3, 0, 1, 2, 4, 5, 6)]
        on_wall = relation(Symbol("g"), "=", ZERO)
        keys = [(_WALL, ("the wall ", on_wall)), (_BOX, say("the box; faint at other {α}"))]
        super().__init__(family, marked, keys)
        # Moved exactly to the unit square, since floats cannot tell a small box's points apart.
        u1, u2 = (a + (b - a) * u for u, (a, b) in zip((U1, U2), box.ranges, strict=False))
        self._enlarged = wall.compose(N, u1, u2, ALPHA)

    def _meets_box(self, alpha: fmpq) -> bool:
        return bool(self._low.alpha <= alpha <= self._high.alpha)

    def _marks(self, alpha: fmpq) -> list[Mark]:
        (left, bottom), (right, top) = self._place(self._low), self._place(self._high)
        style = _BOX if self._meets_box(alpha) else _BOX._replace(opacity=0.25)
        marks: list[Mark] = [self._trace(self._wall, self.window, alpha, _WALL)]
        marks.append(Shape([rectangle(left, top, right, bottom)], style))
        if min(right - left, bottom - top) < _VISIBLE:
            x, y = (left + right) / 2, (top + bottom) / 2
            side = 1 if x < SQUARE.at(0.5, 0)[0] else -1
            marks.append(Disc((x, y), _VISIBLE, style))
            marks.append(Label((x + 20 * side, y - 16), "the box", "start" if side > 0 else "end"))
        return marks

    def overlays(self, alpha: fmpq) -> dict[str, list[Mark]]:
        marks: list[Mark] = [SQUARE.heading("the box, enlarged")]
        if not self._meets_box(alpha):
            marks.append(Label(SQUARE.at(0.5, 0.5), say("This {α} is outside the box."), size=15))
            return super().overlays(alpha) | {"enlarged": marks}
        marks.append(self._trace(self._enlarged, _UNIT, alpha, _WALL))
        # g is monotone in u1 and in u2, so it is least and greatest at corners.
        spots = product((fmpq(1, 8), fmpq(7, 8)), (fmpq(1, 20), fmpq(19, 20)))
        values = sorted((self._enlarged(fmpq(0), x, y, alpha), x, y) for x, y in spots)
        for (value, x, y), sign, verdict in (
            (values[0], -1, "rejects"),
            (values[-1], 1, "accepts"),
        ):
            if value * sign > 0:
                marks.append(Label(SQUARE.at(float(x), float(y)), verdict, size=15))
        return super().overlays(alpha) | {"enlarged": marks}
