"""A scene as PDF, with its fonts embedded and the same bytes on every run."""

import io
from typing import Any, assert_never

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle, PathPatch
from matplotlib.path import Path

from certify.report.figures.scene import DARK, INK, Disc, Label, Mark, Scene, Shape, Style
from certify.report.formats.latex import latex_formula
from certify.report.math import Formula, parts

_SETTINGS: Any = {
    "font.family": "STIXGeneral",
    "mathtext.fontset": "stix",
    "pdf.fonttype": 42,
    "text.usetex": False,
}
_ALIGNMENT = {"start": "left", "middle": "center", "end": "right"}


def as_pdf(scene: Scene) -> bytes:
    file = io.BytesIO()
    with rc_context(_SETTINGS):
        figure = Figure(figsize=(scene.width / 72, scene.height / 72))
        axes = figure.add_axes((0, 0, 1, 1), xlim=(0, scene.width), ylim=(scene.height, 0))
        axes.set_axis_off()
        for order, mark in enumerate(mark for marks in scene.layers.values() for mark in marks):
            _draw(axes, mark, order)
        figure.savefig(file, format="pdf", metadata={"CreationDate": None})
    return file.getvalue()


def _colour(paint: str) -> str:
    return DARK if paint == INK else paint


def _paint(style: Style, order: int) -> dict[str, Any]:
    return {
        "facecolor": _colour(style.fill),
        "edgecolor": _colour(style.stroke),
        "alpha": style.opacity,
        "linewidth": style.width,
        "linestyle": "--" if style.dashed else "-",
        "zorder": order,
    }


def _draw(axes: Axes, mark: Mark, order: int) -> None:
    match mark:
        case Label((x, _), sentence, anchor, size, colour):
            text = "".join(
                f"${latex_formula(part)}$" if isinstance(part, Formula) else part
                for part in parts(sentence)
            )
            font: dict[str, Any] = {"size": size * 1.1, "color": _colour(colour)}
            axes.text(x, mark.baseline, text, ha=_ALIGNMENT[anchor], zorder=order, **font)
        case Disc(centre, radius, style):
            axes.add_artist(Circle(centre, radius, **_paint(style, order)))
        case Shape(lines, style):
            points = [point for line in lines for point in line]
            codes = [Path.LINETO if i else Path.MOVETO for line in lines for i in range(len(line))]
            if points:
                axes.add_artist(PathPatch(Path(points, codes), **_paint(style, order)))
        case _:
            assert_never(mark)
