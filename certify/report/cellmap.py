"""The map of Θ: the (u1, u2) square at one α, with each track's walls against α beside it."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

from flint import fmpq, fmpq_mpoly

from certify.families.paper import ALPHA_RANGE
from certify.families.theta import Theta
from certify.report import geometry
from certify.report.geometry import crossings, position, track
from certify.report.notation import SUMMARY, count, number
from certify.report.scene import (
    AMBER,
    BLUE,
    DARK,
    INK,
    RED,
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
from certify.report.typeset import plain

LEFT, TOP, SIDE, GAP, WIDE, DEEP = 62, 34, 360, 20, 250, 190
"""The square's corner and side, and the length of α beside it and below it."""
RIGHT, BOTTOM = LEFT + SIDE, TOP + SIDE
NUMBERED = (24, 15)
"""The least width and height of a tile that shows its cell's number."""
STOPS = [ALPHA_RANGE[0] + fmpq(k, 600) for k in range(1, 100)]
"""The values of α on a page's slider."""
_RAMP = ((125, 150, 224), (112, 200, 214), (168, 222, 165), (247, 230, 150), (246, 178, 140))
_LEGEND_ROWS, _LEGEND_CHARACTERS = 5, 26

CRITICAL, CURSOR = Style(stroke=RED, width=2, dashed=True), Style(stroke=AMBER, width=1.6)


class Cells(NamedTuple):
    """`shades` gives each cell's place in `values`: what it has on O, in rising order."""

    members: Sequence[fmpq_mpoly]
    paths: Sequence[Sequence[int]]
    shades: Sequence[int]
    values: Sequence[str]


Overlay = Callable[[fmpq], list[Mark]]
Key = tuple[Style, str]
"""A line of the legend."""


def in_square(x: float, y: float) -> Point:
    return LEFT + SIDE * x, BOTTOM - SIDE * y


def _in_side(i: int, u: float, alpha: float) -> Point:
    """Track 0 is below the square and track 1 beside it, so that each shares its axis."""
    if i == 0:
        return LEFT + SIDE * u, BOTTOM + GAP + DEEP * (1 - alpha)
    return RIGHT + GAP + WIDE * alpha, BOTTOM - SIDE * u


def _colour(fraction: float) -> str:
    i = min(int(fraction * (len(_RAMP) - 1)), len(_RAMP) - 2)
    t = fraction * (len(_RAMP) - 1) - i
    mixed = (round(a + t * (b - a)) for a, b in zip(_RAMP[i], _RAMP[i + 1], strict=True))
    return "#" + bytes(mixed).hex()


def witnesses(points: dict[str, Theta]) -> Overlay:
    """Named points: solid at their own α, hollow elsewhere."""

    def marks(alpha: fmpq) -> list[Mark]:
        result: list[Mark] = []
        # The pair may be too close to tell apart, so each name has a side of its own.
        for (name, theta), (dx, dy) in zip(
            points.items(), ((-13, -13), (-13, 14), (14, -13)), strict=False
        ):
            x, y = in_square(position(0, theta.u1), position(1, theta.u2))
            style = Style(BLUE if theta.alpha == alpha else "none", BLUE, 1.5)
            result += [Disc((x, y), 4.5, style), Label((x + dx, y + dy), f"${name}$", size=15)]
        return result

    return marks


class CellMap:
    """`marked` are the α at which `overlay` has most to show. The map opens at the first."""

    def __init__(
        self,
        cells: Cells | None = None,
        overlay: Overlay | None = None,
        keys: Sequence[Key] = (),
        marked: Sequence[fmpq] = (),
    ) -> None:
        self.cells, self.overlay, self.keys, self.marked = cells, overlay, keys, marked
        self.members = cells.members if cells else []
        self.tree = geometry.tree(cells.paths if cells else [[]])
        self.tracks = list(map(track, self.members))
        self.splitting = {node.member for node in self.tree[0]}
        """The members of 𝒫 that part cells. The others only take their zeros out of the claim."""
        size = len(cells.values) if cells else 0
        self.colours = [_colour(i / (size - 1) if size > 1 else 0.25) for i in range(size)]

    @cached_property
    def curves(self) -> list[list[Line]]:
        """Each member's zero set, in its u and α."""
        pairs = zip(self.members, self.tracks, strict=True)
        return [geometry.zero_set(p, i or 0, 2) for p, i in pairs]

    def flat_wall(self, alpha: fmpq) -> int | None:
        """The number of a member of 𝒫 that is zero on the whole square at this α."""
        return next(
            (k for k, p in enumerate(self.members, 1) if not p.subs({"alpha": alpha})), None
        )

    def opening(self) -> fmpq:
        """The α to show first."""
        central = sorted(STOPS, key=lambda alpha: abs(alpha - STOPS[len(STOPS) // 2]))
        return next((a for a in (*self.marked, *central) if not self.flat_wall(a)), central[0])

    def wall_style(self, splits: bool, colour: str) -> Style:
        """Thinner and fainter as there are more, so that the cells stay visible."""
        if splits:
            return Style(stroke=colour, width=max(0.3, min(1.2, 30 / max(len(self.splitting), 1))))
        others = max(len(self.members) - len(self.splitting), 1)
        return Style(stroke=colour, width=0.6, opacity=max(0.1, min(0.5, 20 / others)))

    def scene(self, alpha: fmpq) -> Scene:
        sides = bool(self.members)
        layers: dict[str, Sequence[Mark]] = {
            "cells": self._slice(alpha),
            "frame": [*self._frame(sides), *self._side_walls(), *self._legend(sides)],
            "level": self._level(alpha, sides),
            "overlay": self.overlay(alpha) if self.overlay else [],
        }
        height = BOTTOM + 46 + (GAP + DEEP) * sides
        title = f"Map of the parameters at $α = {number(alpha, SUMMARY)}$"
        return Scene(RIGHT + GAP + WIDE + 28, height, title, layers)

    def _slice(self, alpha: fmpq) -> list[Mark]:
        if self.cells is None:
            return []
        if self.flat_wall(alpha):
            return [Label(in_square(0.5, 0.5), "This whole square lies in a wall.", size=15)]
        cuts: dict[bool, list[list[float]]] = {False: [[], []], True: [[], []]}
        for k, (i, lines) in enumerate(zip(self.tracks, self.curves, strict=True), 1):
            if i is not None:
                cuts[k in self.splitting][i] += crossings(lines, position(2, alpha))
        fills: dict[str, list[Line]] = defaultdict(list)
        numbers = []
        tiles = geometry.tiles(self.members, self.tree, cuts[True], alpha)
        for cell, (left, right), (low, high) in tiles:
            outline = rectangle(*in_square(left, high), *in_square(right, low))
            fills[self.colours[self.cells.shades[cell]]].append(outline[:-1])
            if (right - left) * SIDE >= NUMBERED[0] and (high - low) * SIDE >= NUMBERED[1]:
                centre = in_square((left + right) / 2, (low + high) / 2)
                numbers.append(Label(centre, str(cell), size=10, colour=DARK))
        marks: list[Mark] = [Shape(fills[colour], Style(colour)) for colour in sorted(fills)]
        for splits, (across, up) in cuts.items():
            lines = [[in_square(x, 0), in_square(x, 1)] for x in across]
            lines += [[in_square(0, y), in_square(1, y)] for y in up]
            marks += [Shape(lines, self.wall_style(splits, DARK))] if lines else []
        return [*marks, *numbers]

    def _side_walls(self) -> list[Mark]:
        lines: dict[bool, list[Line]] = defaultdict(list)
        for k, (own, curves) in enumerate(zip(self.tracks, self.curves, strict=True), 1):
            for i in (0, 1) if own is None else (own,):
                lines[k in self.splitting] += [[_in_side(i, *p) for p in line] for line in curves]
        return [Shape(lines[splits], self.wall_style(splits, INK)) for splits in sorted(lines)]

    def _level(self, alpha: fmpq, sides: bool) -> list[Mark]:
        """What moves with α. A page's script takes these marks by their order."""
        level = position(2, alpha)
        low, high = max(0.0, 2 * level - 1), min(1.0, 2 * level)
        cursors = [[_in_side(i, 0, level), _in_side(i, 1, level)] for i in (0, 1) if sides]
        return [
            Shape([[in_square(low, high), in_square(high, low)]], CRITICAL),
            Shape(cursors, CURSOR),
            Label((LEFT + SIDE / 2, TOP - 15), f"$α = {number(alpha, SUMMARY)}$", size=14),
        ]

    def _frame(self, sides: bool) -> list[Mark]:
        boxes = [rectangle(LEFT, TOP, RIGHT, BOTTOM)]
        floor = BOTTOM + (GAP + DEEP) * sides
        marks = _axis("u₁", ("1/4", "1/3"), (LEFT, floor), (RIGHT, floor))
        marks += _axis("u₂", ("1/4", "1/3"), (LEFT, BOTTOM), (LEFT, TOP))
        if sides:
            boxes += [rectangle(*_in_side(i, 0, 0), *_in_side(i, 1, 1)) for i in (0, 1)]
            marks.append(Shape(boxes[1:], Style(INK, opacity=0.045)))
            for i in (0, 1):
                marks += _axis("α", ("1/2", "2/3"), _in_side(i, 0, 0), _in_side(i, 0, 1))
            marks.append(Label((RIGHT + GAP + WIDE / 2, TOP - 15), "the walls as $α$ varies"))
        return [*marks, Shape(boxes, Style(stroke=INK, opacity=0.7))]

    def _has_idle_wall(self) -> bool:
        """Whether some wall parts no cells. A multiple of a member that does has the same wall."""
        shapes = [str(p / p.leading_coefficient()) for p in self.members]
        parting = {shapes[k - 1] for k in self.splitting}
        pairs = zip(shapes, self.curves, strict=True)
        return any(lines and shape not in parting for shape, lines in pairs)

    def _legend(self, sides: bool) -> list[Mark]:
        x, y = RIGHT + GAP + 6, BOTTOM + GAP + 32 if sides else TOP + 12
        keys = [(CRITICAL, "critical plane $u₁ + u₂ = α$"), *self.keys]
        keys += [(CURSOR, "the $α$ of the square")] * sides
        if self._has_idle_wall():
            keys.append((Style(stroke=INK, width=0.6, opacity=0.5), "a wall that parts no cells"))
        marks: list[Mark] = []
        for style, text in keys:
            line = Shape([[(x, y), (x + 26, y)]], style)
            marks.append(line if style.fill == "none" else Disc((x + 13, y), 4.5, style))
            marks.append(Label((x + 36, y), text, "start"))
            y += 21
        if self.cells is None:
            return marks
        values = self.cells.values
        marks.append(Label((x, y + 6), "value on $O$, for large $N$", "start"))
        y += 28
        if len(values) <= _LEGEND_ROWS and max(len(plain(v)) for v in values) <= _LEGEND_CHARACTERS:
            for colour, value in zip(self.colours[::-1], values[::-1], strict=True):
                marks.append(Shape([rectangle(x, y - 7, x + 26, y + 7)], Style(colour)))
                marks.append(Label((x + 36, y), f"${value}$", "start"))
                y += 20
            return marks
        swatches, length = min(len(values), 40), WIDE - 12
        for i in range(swatches):
            box = rectangle(x + length * i / swatches, y - 7, x + length, y + 7)
            colour = self.colours[i * (len(values) - 1) // max(swatches - 1, 1)]
            marks.append(Shape([box], Style(colour)))
        ends = (values[0], values[-1])
        if max(len(plain(value)) for value in ends) <= _LEGEND_CHARACTERS // 2:
            marks.append(Label((x, y + 20), f"${ends[0]}$", "start"))
            return [*marks, Label((x + length, y + 20), f"${ends[1]}$", "end")]
        order = f"{count(len(values), 'value')}, rising at $α = 7/12$"
        return [*marks, Label((x, y + 20), order, "start")]


def _axis(name: str, ends: tuple[str, str], start: Point, end: Point) -> list[Mark]:
    middle = ((start[0] + end[0]) / 2, (start[1] + end[1]) / 2)
    if start[1] == end[1]:
        return [
            Label((start[0], start[1] + 13), ends[0], "start", 11),
            Label((end[0], end[1] + 13), ends[1], "end", 11),
            Label((middle[0], middle[1] + 17), f"${name}$", size=16),
        ]
    return [
        Label((start[0] - 7, start[1] - 5), ends[0], "end", 11),
        Label((end[0] - 7, end[1] + 5), ends[1], "end", 11),
        Label((middle[0] - 12, middle[1]), f"${name}$", "end", 16),
    ]
