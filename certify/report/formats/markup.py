"""Sentences as HTML with MathML, and scenes as SVG.

Browsers do not break a <math> element, so a long formula is several.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import assert_never

from markupsafe import Markup, escape

from certify.report.figures.scene import DARK, LIGHT, Disc, Label, Mark, Scene, Shape, Style
from certify.report.math import (
    Formula,
    Fraction,
    Leaf,
    Link,
    Numeral,
    Operator,
    Sentence,
    Symbol,
    Verbatim,
    Word,
)
from certify.report.notation import leaf_text, leaves, parts, plain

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
    return Markup(
        "".join(_prose(x) if isinstance(x, str) else _formula(x) for x in parts(sentence))
    )


def _prose(text: str) -> str:
    if isinstance(text, Link):
        return element("a", text, href=f"#{text.anchor}")
    return element("code", text) if isinstance(text, Verbatim) else escape(text)


def _formula(formula: Formula) -> str:
    row = list(map(_elements, leaves(formula)))
    inside = "".join(markup for markup, _ in row)
    if sum(length for _, length in row) <= _UNBROKEN:
        inside = inside.replace(_BREAK, "")
    return f"<math>{inside.removeprefix(_BREAK)}</math>"


@lru_cache(maxsize=4096)
def _elements(leaf: Leaf) -> tuple[str, int]:
    """Its markup, with the places where a line may end, and its length in characters."""
    match leaf:
        case Symbol():
            markup = str(_symbol(leaf))
        case Word(text, "function"):
            markup = f"{_BREAK}{element('mi', text)}"
        case Word(text, font):
            markup = element("mtext", text, class_=font)
        case Numeral(digits):
            markup = element("mn", digits)
        case Fraction(top, bottom):
            markup = element("mfrac", element("mn", top), element("mn", bottom))
        case Operator():
            markup = _operator(leaf)
        case _:
            assert_never(leaf)
    return markup, len(leaf_text(leaf))


def _symbol(symbol: Symbol) -> Markup:
    base = element("mi", symbol.letter, mathvariant="normal" if symbol.letter == "Θ" else None)
    scripts = [element("mn", script) for script in (symbol.below, symbol.above) if script]
    if not scripts:
        return base
    tag = "msubsup" if len(scripts) == 2 else "msub" if symbol.below else "msup"
    return element(tag, base, *scripts)


def _operator(operator: Operator) -> str:
    sign, form = operator.sign, operator.form
    if form in ("sum", "relation"):
        return f"{_BREAK}{element('mo', sign, form='infix')}"
    if form != "tight":
        return f"{sign and element('mo', sign)}{_BREAK}"
    stretchy = "false" if sign in "()[]/" else None
    return element("mo", sign, stretchy=stretchy, form="prefix" if sign == "−" else None)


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
        if isinstance(part, str):
            yield part
            continue
        for leaf in leaves(part):
            text = leaf_text(leaf)
            if isinstance(leaf, Symbol) and leaf.letter.isalpha():
                yield element("tspan", text[0], font_style="italic")
                text = text[1:]
            yield text
