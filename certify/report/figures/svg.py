"""A scene as SVG."""

from collections.abc import Iterable, Iterator
from typing import assert_never

from markupsafe import Markup

from certify.report.figures.scene import DARK, LIGHT, Disc, Label, Mark, Scene, Shape, Style
from certify.report.math import Sentence, Symbol
from certify.report.typeset.mathml import element
from certify.report.typeset.text import as_typeset, leaf_text, leaves, parts

_FONTS = "'STIX Two Text', Cambria, 'DejaVu Serif', Georgia, serif"
_COLOURS = (
    f"svg {{color: {DARK}}} "
    f"@media (prefers-color-scheme: dark) {{svg {{color: {LIGHT}}} .card {{fill: #14171f}}}}"
)


def inline(scene: Scene, *backdrop: Markup) -> Markup:
    """SVG that takes its ink from the page around it."""
    layers = (element("g", drawn(marks), class_=name) for name, marks in scene.layers.items())
    width, height = round(scene.width), round(scene.height)
    return element(
        "svg",
        *backdrop,
        *layers,
        xmlns="http://www.w3.org/2000/svg",
        width=width,
        height=height,
        viewBox=f"0 0 {width} {height}",
        font_family=_FONTS,
        stroke_linejoin="round",
        role="img",
        aria_label=as_typeset(scene.title),
    )


def as_svg(scene: Scene) -> str:
    """A file of its own, on a card, so that it is legible on any background."""
    card = element("rect", class_="card", width="100%", height="100%", rx=10, fill="#fff")
    return f"{inline(scene, element('style', _COLOURS), card)}\n"


def drawn(marks: Iterable[Mark]) -> Markup:
    return Markup("\n").join(map(_mark, marks))


def _mark(mark: Mark) -> Markup:
    match mark:
        case Shape(lines, style):
            path = "".join("M" + " ".join(f"{x:.1f},{y:.1f}" for x, y in line) for line in lines)
            return element("path", d=path, **_paint(style))
        case Disc((x, y), radius, style):
            return element("circle", cx=f"{x:.1f}", cy=f"{y:.1f}", r=f"{radius:g}", **_paint(style))
        case Label((x, _), text, anchor, size, colour):
            place = {"x": f"{x:.1f}", "y": f"{mark.baseline:.1f}", "text_anchor": anchor}
            return element("text", *_spans(text), **place, font_size=f"{size:g}", fill=colour)
        case _:
            assert_never(mark)


def _paint(style: Style) -> dict[str, str]:
    paint = {"fill": style.fill}
    if style.stroke != "none":
        paint |= {"stroke": style.stroke, "stroke_width": f"{style.width:.3g}"}
    if style.opacity != 1:
        paint["opacity"] = f"{style.opacity:.3g}"
    if style.dashed:
        paint["stroke_dasharray"] = "7 4"
    return paint


def _spans(sentence: Sentence) -> Iterator[str]:
    """Its text, with the letters of formulas slanted."""
    for part in parts(sentence):
        if isinstance(part, str):
            yield part
            continue
        for leaf in leaves(part):
            text = leaf_text(leaf)
            if isinstance(leaf, Symbol) and leaf.letter.isalpha():
                yield element("tspan", text[0], font_style="italic")
                text = text[1:]
            yield text
