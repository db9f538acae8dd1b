"""How pictures show Boolean features: a node or a class has a colour for those that it has."""

from collections.abc import Sequence

from certify.report.figures.scene import AMBER, BLUE, INK, RED, Disc, Label, Mark, Point, Style
from certify.report.math import Formula, Symbol, relation
from certify.report.notation import ONE, indexed

_COLOURS = (BLUE, AMBER, RED, "#1a9f5b", "#9b59d0", "#8a8f99")
_KEYS_IN_A_ROW = 3
MOST_FEATURES = len(_COLOURS)
"""Further features are not drawn."""


def feature_symbol(index: int, features: int) -> Formula:
    return Symbol("P") if features == 1 else indexed("P", index)


def feature_discs(centre: Point, radius: float, values: Sequence[int]) -> list[Mark]:
    """With one feature, the disc is shaded. With several, each has a dot of its own on the rim."""
    if len(values) == 1:
        return [Disc(centre, radius, Style(BLUE, opacity=0.35))] if values[0] else []
    dots: list[Mark] = []
    for i, (value, colour) in enumerate(zip(values, _COLOURS, strict=False)):
        if value:
            offset = radius * 1j ** (2.5 + i * 4 / MOST_FEATURES)
            at = centre[0] + offset.real, centre[1] + offset.imag
            dots.append(Disc(at, max(3, radius / 3.2), Style(colour, INK, 0.5)))
    return dots


def feature_keys(features: int, middle: float, top: float) -> tuple[list[Mark], float]:
    """The legend, centred, and the height that it takes."""
    shown = min(features, MOST_FEATURES)
    marks: list[Mark] = []
    for i in range(shown):
        row, column = divmod(i, _KEYS_IN_A_ROW)
        x = middle + 90 * (column - min(shown, _KEYS_IN_A_ROW) / 2) + 18
        y = top + 10 + 21 * row
        style = Style(_COLOURS[i], opacity=0.35 if features == 1 else 1)
        marks.append(Disc((x, y), 6, style))
        text = relation(feature_symbol(i + 1, features), "=", ONE)
        marks.append(Label((x + 11, y), text, "start"))
    return marks, 21 * -(-shown // _KEYS_IN_A_ROW)
