"""Sentences as HTML with MathML, and scenes as SVG.

Browsers do not break a <math> element, so a long formula is several.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import starmap
from typing import assert_never

from markupsafe import Markup, escape

from certify.report.figures.scene import DARK, LIGHT, Disc, Label, Mark, Scene, Shape, Style
from certify.report.math import (
    Formula,
    Link,
    Sentence,
    Verbatim,
    parts,
    plain,
    scripts,
    stretches,
    tokens,
)

_UNBROKEN = 20
"""So many characters fit on any screen. A line may end inside anything longer."""
_BREAK = "</math><wbr/><math>"


def element(tag: str, *children: str, **attributes: object) -> Markup:
    """An element of MathML or SVG. As in the templates, text is escaped unless it is Markup.

    An attribute such as stroke-width is given as `stroke_width`, and class as `class_`.
    """
    start = tag
    for name, value in attributes.items():
        if value is not None:
            start += f' {name.rstrip("_").replace("_", "-")}="{escape(value)}"'
    if not children:
        return Markup(f"<{start}/>")
    return Markup(f"<{start}>{''.join(map(escape, children))}</{tag}>")


def as_html(sentence: Sentence) -> Markup:
    return Markup("".join(map(_part, parts(sentence))))


def _part(text: str) -> str:
    if isinstance(text, Formula):
        row = list(tokens(text))
        inside = "".join(starmap(_token, row))
        if sum(len(token) for _, token in row) <= _UNBROKEN:
            inside = inside.replace(_BREAK, "")
        return f"<math>{inside.removeprefix(_BREAK)}</math>"
    if isinstance(text, Link):
        return element("a", text, href=f"#{text.anchor}")
    return element("code", text) if isinstance(text, Verbatim) else escape(text)


@lru_cache(maxsize=4096)
def _token(kind: str, text: str) -> str:
    """Its markup, with the places where a line may end."""
    match kind:
        case "symbol":
            return _symbol(*scripts(text))
        case "word":
            return f"{_BREAK}{element('mi', text)}"
        case "name" | "remark":
            return element("mtext", text, class_=kind)
        case "numeral":
            return _BREAK.join(element("mn", digits) for digits in stretches(text, _UNBROKEN))
        case "fraction":
            return element("mfrac", *(element("mn", x) for x in text.strip("()").split("/")))
        case "infix":
            return f"{_BREAK}{element('mo', text.strip(), form='infix')}"
    stretchy = "false" if text in "()[]/" else None
    sign = element("mo", text.strip(), stretchy=stretchy, form="prefix" if text == "−" else None)
    return f"{sign}{_BREAK}" if text in (", ", "/") else sign


def _symbol(letter: str, below: str, above: str) -> Markup:
    base = element("mi", letter, mathvariant="normal" if letter == "Θ" else None)
    small = [element("mn", script) for script in (below, above) if script]
    tag = "msubsup" if below and above else "msub" if below else "msup"
    return element(tag, base, *small) if small else base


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
        aria_label=plain(scene.title),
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
        for kind, text in tokens(part) if isinstance(part, Formula) else [("prose", part)]:
            if kind == "symbol" and text[0].isalpha():
                yield element("tspan", text[0], font_style="italic")
                text = text[1:]
            yield text
