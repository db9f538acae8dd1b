"""How pictures show Boolean features: a node or a class has a colour for those that it has."""

from collections.abc import Sequence

from certify.report.figures.scene import (
    AMBER,
    BLUE,
    INK,
    RED,
    Disc,
    Label,
    Mark,
    Point,
    Scene,
    Style,
)
from certify.report.math import relation
from certify.report.notation import ONE, feature_symbol

_COLOURS = (BLUE, AMBER, RED, "#1a9f5b", "#9b59d0", "#8a8f99")
_KEYS_IN_A_ROW = 3
_MOST_FEATURES = len(_COLOURS)
"""Further features are not drawn."""


def feature_discs(centre: Point, radius: float, values: Sequence[int]) -> list[Mark]:
    """With one feature, the disc is shaded. With several, each has a dot of its own on the rim."""
    if len(values) == 1:
        return [Disc(centre, radius, Style(BLUE, opacity=0.35))] if values[0] else []
    dots: list[Mark] = []
    for i, (value, colour) in enumerate(zip(values, _COLOURS, strict=False)):
        if value:
            offset = radius * 1j ** (2.5 + i * 4 / _MOST_FEATURES)
            at = centre[0] + offset.real, centre[1] + offset.imag
            dots.append(Disc(at, max(3, radius / 3.2), Style(colour, INK, 0.5)))
    return dots


def with_feature_keys(scene: Scene, features: int) -> Scene:
    """With a legend of the colours below it."""
    shown, middle = min(features, _MOST_FEATURES), scene.width / 2
    marks: list[Mark] = []
    bottom = scene.height
    for i in range(shown):
        row, column = divmod(i, _KEYS_IN_A_ROW)
        x = middle + 90 * (column - min(shown, _KEYS_IN_A_ROW) / 2) + 20
        bottom = scene.height + 21 * (row + 1)
        style = Style(_COLOURS[i], opacity=0.35 if features == 1 else 1)
        text = relation(feature_symbol(i + 1, features), "=", ONE)
        marks += [Disc((x, bottom - 11), 6, style), Label((x + 11, bottom - 11), text, "start")]
    if shown < features:
        marks.append(Label((middle, bottom + 10), "further features are not drawn"))
        bottom += 21
    return Scene(scene.width, bottom, scene.title, scene.layers | {"keys": marks})
