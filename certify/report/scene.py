"""Pictures as lists of shapes, written as SVG or PDF. Coordinates are pixels, y downwards."""

import html
import io
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from msgspec import Struct

from certify.report.typeset import as_svg, latex_formula, plain

Point = tuple[float, float]
Line = Sequence[Point]

INK = "currentColor"
"""The colour of the text around the picture, so that it suits light and dark pages."""
DARK, LIGHT = "#1f2430", "#e6e9ef"
RED, BLUE, AMBER = "#e0364f", "#3d84e6", "#d98a00"
_FONTS = "'STIX Two Text', Cambria, 'DejaVu Serif', Georgia, serif"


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
    centre: Point
    radius: float
    style: Style


class Label(Struct, frozen=True):
    """A sentence whose anchor is half-way up its letters."""

    at: Point
    text: str
    anchor: Literal["start", "middle", "end"] = "middle"
    size: float = 13
    colour: str = INK


Mark = Shape | Disc | Label


def rectangle(left: float, top: float, right: float, bottom: float) -> Line:
    return [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]


def _paint(style: Style) -> str:
    paint = f'fill="{style.fill}"'
    if style.stroke != "none":
        paint += f' stroke="{style.stroke}" stroke-width="{style.width:.3g}"'
    paint += f' opacity="{style.opacity:.3g}"' * (style.opacity != 1)
    return paint + ' stroke-dasharray="7 4"' * style.dashed


def element(mark: Mark) -> str:
    """One mark as SVG."""
    if isinstance(mark, Shape):
        lines = (" ".join(f"{x:.1f},{y:.1f}" for x, y in line) for line in mark.lines)
        return f'<path d="{"".join("M" + line for line in lines)}" {_paint(mark.style)}/>'
    if isinstance(mark, Disc):
        x, y = mark.centre
        return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{mark.radius:g}" {_paint(mark.style)}/>'
    place = f'x="{mark.at[0]:.1f}" y="{mark.at[1] + mark.size / 3:.1f}" text-anchor="{mark.anchor}"'
    return (
        f'<text {place} font-size="{mark.size:g}" fill="{mark.colour}">{as_svg(mark.text)}</text>'
    )


class Scene(Struct, frozen=True):
    """`layers` are drawn in order. A page's script finds them by name."""

    width: int
    height: int
    title: str
    layers: dict[str, Sequence[Mark]]

    def inline(self, backdrop: str = "") -> str:
        """SVG that takes its ink from the page around it."""
        size = (
            f'width="{self.width}" height="{self.height}" viewBox="0 0 {self.width} {self.height}"'
        )
        lines = [
            f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="{_FONTS}" '
            f'stroke-linejoin="round" role="img" aria-label="{html.escape(plain(self.title))}">',
            backdrop,
        ]
        for name, marks in self.layers.items():
            lines += [f'<g class="{name}">', *map(element, marks), "</g>"]
        return "\n".join([*filter(None, lines), "</svg>\n"])

    def svg(self) -> str:
        """A file of its own, on a card, so that it is legible on any background."""
        dark = f"svg {{color: {LIGHT}}} .card {{fill: #14171f}}"
        return self.inline(
            f"<style>svg {{color: {DARK}}} @media (prefers-color-scheme: dark) {{{dark}}}</style>\n"
            f'<rect class="card" width="{self.width}" height="{self.height}" rx="10" fill="#fff"/>'
        )

    def pdf(self) -> bytes:
        """With its fonts embedded, and the same bytes on every run."""
        from matplotlib import rc_context
        from matplotlib.figure import Figure

        file = io.BytesIO()
        fonts: Any = {"font.family": "STIXGeneral", "mathtext.fontset": "stix", "pdf.fonttype": 42}
        with rc_context(fonts | {"text.usetex": False}):
            figure = Figure(figsize=(self.width / 72, self.height / 72))
            axes = figure.add_axes((0, 0, 1, 1), xlim=(0, self.width), ylim=(self.height, 0))
            axes.set_axis_off()
            for order, mark in enumerate(m for marks in self.layers.values() for m in marks):
                _draw(axes, mark, order)
            figure.savefig(file, format="pdf", metadata={"CreationDate": None})
        return file.getvalue()


def _draw(axes: Any, mark: Mark, order: int) -> None:
    from matplotlib.patches import Circle, PathPatch
    from matplotlib.path import Path

    def colour(paint: str) -> str:
        return DARK if paint == INK else paint

    if isinstance(mark, Label):
        parts = enumerate(mark.text.split("$"))
        text = "$".join(latex_formula(part) if i % 2 else part for i, part in parts)
        side = {"start": "left", "middle": "center", "end": "right"}[mark.anchor]
        x, y = mark.at[0], mark.at[1] + mark.size / 3
        axes.text(
            x, y, text, ha=side, size=mark.size * 1.1, color=colour(mark.colour), zorder=order
        )
        return
    style = mark.style
    paint: Any = {"fc": colour(style.fill), "ec": colour(style.stroke), "alpha": style.opacity}
    paint |= {"lw": style.width, "ls": "--" if style.dashed else "-", "zorder": order}
    if isinstance(mark, Disc):
        axes.add_artist(Circle(mark.centre, mark.radius, **paint))
    elif mark.lines:
        codes = [Path.LINETO if i else Path.MOVETO for line in mark.lines for i in range(len(line))]
        axes.add_artist(PathPatch(Path([p for line in mark.lines for p in line], codes), **paint))
