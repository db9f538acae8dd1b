"""The cells of Θ: the (u1, u2) square at one α, with each track's walls against α beside it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, cached_property, partial
from itertools import groupby
from typing import NamedTuple

from flint import fmpq, fmpq_mpoly

from certify.checking.claims import Cell
from certify.report.detail import SUMMARY
from certify.report.figures.maps import (
    LEGEND_WIDTH,
    SQUARE,
    THETA,
    Panel,
    ParameterMap,
    crossings,
    zero_set,
)
from certify.report.figures.scene import (
    AMBER,
    DARK,
    INK,
    LIGHT,
    Key,
    Label,
    Line,
    Mark,
    Point,
    Scene,
    Shape,
    Style,
    rectangle,
)
from certify.report.notation import PARAMETERS, polynomial, say

BELOW = Panel(0, 2, SQUARE.width, 160, top=8)
BESIDE = Panel(2, 1, LEGEND_WIDTH - 48, SQUARE.height)
"""Track 1's walls are below the square and track 2's beside it, so that each shares its axis."""
NUMBERED = (9, 16)
"""A tile shows its cell's number if it is this wide for each digit and one more, and this high."""
IN_A_WALL = "This whole square lies in a wall."
_MIDDLE = THETA.value(2, fmpq(1, 2))
_RAMP = ((125, 150, 224), (112, 200, 214), (168, 222, 165), (247, 230, 150), (246, 178, 140))
_CURSOR = Style(stroke=AMBER, width=1.6)
_LEGEND_ROWS, _LEGEND_CHARACTERS = 5, 26
FINEST = 2**14
"""Walls that are closer than one part in this many are drawn as one."""


def _colour(fraction: float) -> str:
    i = min(int(fraction * (len(_RAMP) - 1)), len(_RAMP) - 2)
    t = fraction * (len(_RAMP) - 1) - i
    mixed = (round(a + t * (b - a)) for a, b in zip(_RAMP[i], _RAMP[i + 1], strict=True))
    return "#" + bytes(mixed).hex()


def _growth(p: fmpq_mpoly) -> list[tuple[int, fmpq]]:
    """Sorts polynomials in N and α as their values do for large N, at the middle α."""
    terms = p.subs({"alpha": _MIDDLE}).terms()
    signed = [((int(powers[0]) + 1) * (1 if c > 0 else -1), c) for powers, c in terms]
    return [*signed, (0, fmpq(0))]


class CellMap(ParameterMap):
    """The cells' colours rise with their values `on_o`, if known."""

    def __init__(
        self,
        members: Sequence[fmpq_mpoly],
        cells: Sequence[Cell],
        on_o: Sequence[fmpq_mpoly] | None,
    ) -> None:
        self.members, self.cells = members, cells
        self.nodes, self.root = _tree([cell.signs for cell in cells])
        self.tracks = list(map(_track, members))
        self.splitting = {node.member for node in self.nodes}
        """The members of 𝒫 that part cells. The others only take their zeros out of the claim."""
        self.values: list[fmpq_mpoly] = []
        self.shades, self.colours = [0] * len(cells), [_colour(0.25)]
        if on_o:
            self._shade(on_o)
        central = sorted(THETA.stops(), key=lambda alpha: abs(alpha - _MIDDLE))
        self.opening = next((alpha for alpha in central if not self._in_a_wall(alpha)), _MIDDLE)

    def _shade(self, on_o: Sequence[fmpq_mpoly]) -> None:
        spelled = {key: str(p) for key, p in {id(p): p for p in on_o}.items()}
        texts = [spelled[id(p)] for p in on_o]
        self.values = sorted(dict(zip(texts, on_o, strict=True)).values(), key=_growth)
        rank = {str(value): i for i, value in enumerate(self.values)}
        self.shades = [rank[text] for text in texts]
        if (size := len(self.values)) > 1:
            self.colours = [_colour(i / (size - 1)) for i in range(size)]

    @cached_property
    def curves(self) -> list[list[Line]]:
        """Each member's zero set, in its u and α."""
        pairs = zip(self.members, self.tracks, strict=True)
        return [zero_set(p, THETA, track or 0, 2) for p, track in pairs]

    def _in_a_wall(self, alpha: fmpq) -> bool:
        return any(p.subs({"alpha": alpha}).is_zero() for p in self.members)

    def wall_style(self, splits: bool, colour: str) -> Style:
        """Thinner and fainter as there are more, so that the cells stay visible."""
        if splits:
            return Style(stroke=colour, width=max(0.3, min(1.2, 30 / max(len(self.splitting), 1))))
        others = max(len(self.members) - len(self.splitting), 1)
        return Style(stroke=colour, width=0.6, opacity=max(0.1, min(0.5, 20 / others)))

    def panels(self, alpha: fmpq) -> dict[str, Scene]:
        (cells, numbers), frame, level = self._cells(alpha), SQUARE.frame(THETA), self.level(alpha)
        layers = {"cells": cells, "frame": frame, "level": level, "numbers": numbers}
        square = SQUARE.scene("The cells at one value of α", layers)
        if not self.members:
            return {"square": square, "legend": self.legend(self._keys(), SQUARE.top + 8)}
        sides = {"below": self._side(BELOW, 0, alpha), "beside": self._side(BESIDE, 1, alpha)}
        return {"square": square, "legend": self.legend(self._keys())} | sides

    def _cells(self, alpha: fmpq) -> tuple[list[Mark], list[Mark]]:
        """The cells with their walls, and their numbers, which are drawn over every line."""
        if self._in_a_wall(alpha):
            return [], _plated(SQUARE.at(0.5, 0.5), IN_A_WALL, LIGHT)
        cuts: dict[bool, list[list[float]]] = {False: [[], []], True: [[], []]}
        for k, (track, lines) in enumerate(zip(self.tracks, self.curves, strict=True), 1):
            if track is not None:
                cuts[k in self.splitting][track] += crossings(lines, THETA.position(2, alpha))
        fills: dict[str, list[Line]] = defaultdict(list)
        numbers: list[Mark] = []
        for cell, (left, right), (low, high) in self._tiles(cuts[True], alpha):
            colour = self.colours[self.shades[cell]]
            fills[colour].append(rectangle(*SQUARE.at(left, high), *SQUARE.at(right, low))[:-1])
            wide = (right - left) * SQUARE.width >= NUMBERED[0] * (len(str(cell)) + 1)
            if wide and (high - low) * SQUARE.height >= NUMBERED[1]:
                centre = SQUARE.at((left + right) / 2, (low + high) / 2)
                numbers += _plated(centre, str(cell), colour)
        marks: list[Mark] = [Shape(fills[colour], Style(colour)) for colour in sorted(fills)]
        for splits, (across, up) in cuts.items():
            lines = [SQUARE.line([(x, 0), (x, 1)]) for x in across]
            lines += [SQUARE.line([(0, y), (1, y)]) for y in up]
            if lines:
                marks.append(Shape(lines, self.wall_style(splits, DARK)))
        return marks, numbers

    def _tiles(self, cuts: list[list[float]], alpha: fmpq) -> Iterator[tuple[int, Point, Point]]:
        """The cells at one α. No wall mentions both u1 and u2, so they are made of rectangles.

        Each rectangle is its cell, which exact signs decide, and its ranges across and up.
        """
        edges = [sorted({0, FINEST, *(round(x * FINEST) for x in side)}) for side in cuts]

        @cache
        def positive(member: int, track: int, strip: int) -> bool:
            u = THETA.value(track, fmpq(edges[track][strip] + edges[track][strip + 1], 2 * FINEST))
            return bool(self.members[member - 1](fmpq(0), u, u, alpha) > 0)

        stack = [(self.root, [range(len(side) - 1) for side in edges])]
        while stack:
            node, strips = stack.pop()
            if node < 0:
                across, up = (
                    (side[run.start] / FINEST, side[run.stop] / FINEST)
                    for side, run in zip(edges, strips, strict=True)
                )
                yield ~node, across, up
                continue
            member, above, below = self.nodes[node]
            i = self.tracks[member - 1] or 0
            for sign, group in groupby(strips[i], key=partial(positive, member, i)):
                run = list(group)
                part = [*strips[:i], range(run[0], run[-1] + 1), *strips[i + 1 :]]
                stack.append((above if sign else below, part))

    def _side(self, panel: Panel, track: int, alpha: fmpq) -> Scene:
        def placed(line: Line) -> Line:
            """From positions in u and α."""
            return panel.line(line if panel.up == 2 else [(y, x) for x, y in line])

        walls: dict[bool, list[Line]] = defaultdict(list)
        for k, (own, curves) in enumerate(zip(self.tracks, self.curves, strict=True), 1):
            if own in (None, track):
                walls[k in self.splitting] += map(placed, curves)
        marks: list[Mark] = [Shape([panel.outline], Style(INK, opacity=0.045))]
        marks += [Shape(walls[splits], self.wall_style(splits, INK)) for splits in sorted(walls)]
        if panel is BESIDE:
            marks.append(panel.heading(say("the walls as {α} varies")))
        height = THETA.position(2, alpha)
        cursor = Shape([placed([(0, height), (1, height)])], _CURSOR)
        title = say("The walls in {u} and {α}", u=PARAMETERS[track])
        return panel.scene(title, {"frame": [*marks, *panel.frame(THETA)], "level": [cursor]})

    def _has_idle_wall(self) -> bool:
        """Whether some wall parts no cells. A multiple of a member that does has the same wall."""
        shapes = [str(p / p.leading_coefficient()) for p in self.members]
        parting = {shapes[k - 1] for k in self.splitting}
        pairs = zip(shapes, self.curves, strict=True)
        return any(lines and shape not in parting for shape, lines in pairs)

    def _keys(self) -> list[Key]:
        keys = [(_CURSOR, say("the {α} of the square"))] if self.members else []
        if self._has_idle_wall():
            keys.append((Style(stroke=INK, width=0.6, opacity=0.5), "a wall that parts no cells"))
        if self.values:
            keys += [(Style(), say("value on {O}, for large {N}:")), *self._scale()]
        return keys

    def _scale(self) -> Iterator[Key]:
        """What the colours mean, from the greatest down. Of many, a few that are evenly spread."""
        size = len(self.values)
        ranks = {i * (size - 1) // (_LEGEND_ROWS - 1) for i in range(_LEGEND_ROWS)}
        for rank in sorted(ranks, reverse=True):
            value = polynomial(self.values[rank], SUMMARY)
            fits = len(value) <= _LEGEND_CHARACTERS
            yield Style(self.colours[rank]), value if fits else f"number {rank + 1:,} from below"
        if size > len(ranks):
            yield Style(), f"and {size - len(ranks):,} more between these"


def _plated(centre: Point, text: str, colour: str) -> list[Mark]:
    """On a plate of that colour, so that no line runs through the text."""
    (x, y), across, down = centre, NUMBERED[0] * len(text) / 2 + 2, NUMBERED[1] / 2 - 1
    plate = rectangle(x - across, y - down, x + across, y + down)
    return [Shape([plate], Style(colour)), Label(centre, text, colour=DARK)]


def _track(p: fmpq_mpoly) -> int | None:
    """0 or 1 if a cylindrical polynomial mentions u1 or u2."""
    return next((i for i in (0, 1) if p.degrees()[i + 1] > 0), None)


class Split(NamedTuple):
    """A node of the cells' tree. A child is a node's index, or else ~cell."""

    member: int
    positive: int
    negative: int


def _tree(paths: Sequence[Sequence[int]]) -> tuple[list[Split], int]:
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
