"""A family's classes as a picture, as in Figure 2 of the paper. A tree hangs below O."""

import math
from collections.abc import Sequence

from flint import fmpq

from certify.families.family import Count, Family, Gadget
from certify.families.theta import Instance
from certify.report.detail import SUMMARY
from certify.report.figures.features import feature_discs, with_feature_keys
from certify.report.figures.scene import (
    INK,
    WIDTH,
    Disc,
    Label,
    Line,
    Mark,
    Point,
    Scene,
    Shape,
    Style,
)
from certify.report.math import Formula, Sentence, Symbol
from certify.report.notation import class_symbol, indexed, number

_MIDDLE = WIDTH / 2
_TRACK_PLACES = [(_MIDDLE, 150.0)]
_TRACK_PLACES += [(_MIDDLE + side, y) for side in (-104, 104) for y in (85.0, 215.0)]
_RADIUS, _LOOP, _GENERATION = 21, 15, 78
_STROKE = Style(stroke=INK, width=1.2)
_SHORT = SUMMARY._replace(digits=16)


def degree_symbol(degree: Count) -> Formula | None:
    """Its name in equation (3), if it depends on N."""
    if degree.t:
        return Symbol("t")
    if degree.n:
        return indexed("r" if degree.a1 + degree.a2 > 0 else "b", 1 if degree.a1 else 2)
    return None


def _places(family: Family) -> list[Point]:
    """The tree's leaves are spread evenly, and each other class stands over its children."""
    children: dict[int, list[int]] = {}
    depths = {0: 0}
    for shape, parent, child, _ in family.gadgets:
        if shape == "stars":
            children.setdefault(parent, []).append(child)
            depths[child] = depths[parent] + 1
    across: dict[int, float] = {}
    leaves = 0

    def spread(x: int) -> float:
        nonlocal leaves
        if x in children:
            columns = list(map(spread, children[x]))
            across[x] = (columns[0] + columns[-1]) / 2
        else:
            across[x], leaves = leaves, leaves + 1
        return across[x]

    root = spread(0)
    gap = max(2.2 * _RADIUS, min(96, (_MIDDLE - 30) / max(root, leaves - 1 - root, 1)))
    return _TRACK_PLACES + [
        (_MIDDLE + gap * (across[x] - root), 190 + _GENERATION * depths[x])
        for x in range(len(_TRACK_PLACES), len(family.classes))
    ]


def _loop(x: float, y: float, outwards: int) -> Line:
    """The part of a small circle that lies outside the class's disc."""
    centre = y + outwards * (_RADIUS + 8)
    angles = (math.radians(degrees) for degrees in range(-138, 139, 12))
    return [(x + _LOOP * math.sin(a), centre + outwards * _LOOP * math.cos(a)) for a in angles]


def _gadget(gadget: Gadget, places: Sequence[Point], degree: Formula) -> list[Mark]:
    (x, y), (far_x, far_y) = places[gadget.first], places[gadget.second]
    if gadget.shape == "regular":
        outwards = 1 if y > places[0][1] else -1
        return [Shape([_loop(x, y, outwards)], _STROKE), Label((x, y + outwards * 55), degree)]
    length = math.hypot(far_x - x, far_y - y)
    dx, dy = (far_x - x) / length, (far_y - y) / length
    end_x, end_y = far_x - _RADIUS * dx, far_y - _RADIUS * dy
    lines: list[Line] = [[(x + _RADIUS * dx, y + _RADIUS * dy), (end_x, end_y)]]
    middle_x, middle_y = (x + far_x) / 2, (y + far_y) / 2
    if gadget.shape == "stars":
        barbs = [(end_x - 9 * dx + s * dy, end_y - 9 * dy - s * dx) for s in (-4, 4)]
        lines.append([barbs[0], (end_x, end_y), barbs[1]])
        at = end_x - 16 * dx + (-9 if dx < 0 else 9), end_y - 16 * dy - 5 * abs(dx)
        label = Label(at, degree, "end" if dx < 0 else "start")
    elif dx == 0:
        left = x < places[0][0]
        label = Label((x - 7 if left else x + 7, middle_y), degree, "end" if left else "start")
    else:
        label = Label((middle_x, middle_y + math.copysign(13, dy)), degree)
    return [Shape(lines, _STROKE), label]


def quotient_graph(
    title: Sentence, family: Family, instance: Instance | None, results: Sequence[Sentence] = ()
) -> Scene:
    """With the degrees of one graph, or else with their names, and with `results` below it."""
    places = _places(family)
    # Only a tree with very many branches needs more than the usual width.
    shift = max(0.0, *(abs(x - _MIDDLE) + _RADIUS + 4 - _MIDDLE for x, _ in places))
    places, middle = [(x + shift, y) for x, y in places], _MIDDLE + shift
    marks: list[Mark] = [Label((middle, 12), title, size=15)]
    for gadget in family.gadgets:
        if instance:
            degree = number(fmpq(gadget.degree.at(instance)), _SHORT)
        else:
            degree = degree_symbol(gadget.degree) or number(gadget.degree.one)
        marks += _gadget(gadget, places, degree)
    for x, (name, centre) in enumerate(zip(family.classes, places, strict=True)):
        marks += [Disc(centre, _RADIUS, _STROKE), Label(centre, class_symbol(name), size=14)]
        if x == family.judged:
            marks.append(Disc(centre, _RADIUS - 3, _STROKE))
        marks += feature_discs(centre, _RADIUS, [row[x] for row in family.features])
    top = max(284, max(y for _, y in places) + _RADIUS + 8)
    marks += [Label((middle, top + 12 + 21 * i), text) for i, text in enumerate(results)]
    scene = Scene(2 * middle, top + 4 + 21 * len(results), title, {"graph": marks})
    return with_feature_keys(scene, len(family.features))
