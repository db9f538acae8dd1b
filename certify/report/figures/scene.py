"""Pictures as lists of marks. Coordinates are pixels, y downwards."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from certify.report.math import Sentence

Point = tuple[float, float]
Line = Sequence[Point]
Anchor = Literal["start", "middle", "end"]

INK = "currentColor"
"""The colour of the text around the picture, so that it suits light and dark pages."""
DARK, LIGHT = "#1f2430", "#e6e9ef"
RED, BLUE, AMBER = "#e0364f", "#3d84e6", "#d98a00"
WIDTH, LETTERS = 408, 13
"""No scene of a page is wider and no label is smaller, so that a phone shows them legibly."""


class Style(NamedTuple):
    fill: str = "none"
    stroke: str = "none"
    width: float = 1
    opacity: float = 1
    dashed: bool = False


class Shape(Struct, frozen=True):
    """Polylines, or polygons if the style has a fill."""

    lines: Sequence[Line]
    style: Style


class Disc(Struct, frozen=True):
    at: Point
    radius: float
    style: Style


class Label(Struct, frozen=True):
    """A sentence whose anchor is half-way up its letters."""

    at: Point
    text: Sentence
    anchor: Anchor = "middle"
    size: float = LETTERS
    colour: str = INK

    @property
    def baseline(self) -> float:
        return self.at[1] + self.size / 3


Mark = Shape | Disc | Label
Key = tuple[Style, Sentence]
"""A line of a legend."""


class Scene(Struct, frozen=True):
    """`layers` are drawn in order. A page's script finds them by name."""

    width: float
    height: float
    title: Sentence
    layers: Mapping[str, Sequence[Mark]]


def rectangle(left: float, top: float, right: float, bottom: float) -> Line:
    return [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]


def legend_marks(keys: Sequence[Key], left: float, top: float) -> list[Mark]:
    """One key to a line: a dot for a style that has a fill, and else a stroke."""
    marks: list[Mark] = []
    for i, (style, text) in enumerate(keys):
        y = top + 21 * i
        if style.fill == "none":
            marks.append(Shape([[(left, y), (left + 26, y)]], style))
        else:
            marks.append(Disc((left + 13, y), 6, style))
        marks.append(Label((left + 34, y), text, "start"))
    return marks


def _moved(mark: Mark, dx: float, dy: float) -> Mark:
    if isinstance(mark, Shape):
        return replace(mark, lines=[[(x + dx, y + dy) for x, y in line] for line in mark.lines])
    return replace(mark, at=(mark.at[0] + dx, mark.at[1] + dy))


def arranged(title: Sentence, rows: Sequence[Sequence[Scene]]) -> Scene:
    """Several scenes as one, row by row, with a margin."""
    margin = 12.0
    layers: dict[str, list[Mark]] = defaultdict(list)
    top, right = margin, margin
    for row in filter(None, rows):
        left = margin
        for scene in row:
            for name, marks in scene.layers.items():
                layers[name] += [_moved(mark, left, top) for mark in marks]
            left += scene.width
        right = max(right, left)
        top += max(scene.height for scene in row)
    return Scene(right + margin, top + margin, title, dict(layers))
