"""Graphs as pictures: a listed graph, a family's classes, and Figure 2 of the paper.

A node or a class has a colour for each Boolean feature that it has. Places are complex numbers.
"""

import cmath
import math
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from itertools import combinations
from random import Random

from certify.checking.claims import ListedGraph
from certify.families.family import Family, Instance
from certify.families.paper import PAPER
from certify.report.detail import SUMMARY
from certify.report.figures.scene import (
    AMBER,
    BLUE,
    INK,
    RED,
    WIDTH,
    Disc,
    Key,
    Label,
    Line,
    Mark,
    Point,
    Scene,
    Shape,
    Style,
    legend_marks,
)
from certify.report.math import Formula, Sentence, relation
from certify.report.notation import class_symbol, feature_symbol, number

Edges = Sequence[tuple[int, int]]
Places = dict[int, complex]

_COLOURS = (BLUE, AMBER, RED, "#1a9f5b", "#9b59d0", "#8a8f99")
_MOST_FEATURES = len(_COLOURS)
"""Further features are not drawn."""
_MOST_NODES, _TRIES, _ROUNDS = 36, 4, 50
RADIUS = 13
_TOP, _MARGIN, _APART = 28, 24, 62
"""The nearest two nodes are so far apart, where there is room."""
_FIGURE_2 = [WIDTH / 2 + z for z in (150j, -104 + 85j, -104 + 215j, 104 + 85j, 104 + 215j)]
_CLASS_RADIUS, _LOOP = 21, 15
_STROKE = Style(stroke=INK, width=1.2)
_FAINT = _STROKE._replace(opacity=0.7)
_SHORT = SUMMARY._replace(digits=16)


def _point(z: complex) -> Point:
    return z.real, z.imag


def _edge(start: complex, end: complex, radius: float) -> Line:
    """From rim to rim of two discs."""
    step = (end - start) / abs(end - start) * radius
    return [_point(start + step), _point(end - step)]


def _feature_discs(centre: Point, radius: float, values: Sequence[int]) -> list[Mark]:
    """With one feature, the disc is shaded. With several, each has a dot of its own on the rim."""
    if len(values) == 1:
        return [Disc(centre, radius, Style(BLUE, opacity=0.35))] if values[0] else []
    dots: list[Mark] = []
    for i, (value, colour) in enumerate(zip(values, _COLOURS, strict=False)):
        if value:
            at = _point(complex(*centre) + radius * 1j ** (2.5 + i * 4 / _MOST_FEATURES))
            dots.append(Disc(at, max(3, radius / 3.2), Style(colour, INK, 0.5)))
    return dots


def _feature_keys(features: int) -> list[Key]:
    opacity = 0.35 if features == 1 else 1
    keys: list[Key] = [
        (Style(colour, opacity=opacity), relation(feature_symbol(index, features), "=", "1"))
        for index, colour in enumerate(_COLOURS[:features], 1)
    ]
    return keys + [(Style(), "others are not drawn")] * (features > len(keys))


def _framed(
    title: Sentence, marks: list[Mark], bottom: float, below: Sequence[Sentence], keys: list[Key]
) -> Scene:
    """A graph whose marks reach to `bottom`, with its title, lines of text and a key to colours."""
    lines = [Label((WIDTH / 2, bottom + 10 + 21 * i), text) for i, text in enumerate(below)]
    bottom += 21 * len(below)
    legend = legend_marks(keys, WIDTH / 2 - 40, bottom + 10)
    marks = [Label((WIDTH / 2, 12), title, size=15), *marks, *lines, *legend]
    return Scene(WIDTH, bottom + 21 * len(keys), title, {"graph": marks})


class Drawing:
    """A listed graph, or the part of a large one that is nearest to a node, with its places."""

    def __init__(
        self, graph: ListedGraph, centre: int | None, names: Sequence[Sentence] = ()
    ) -> None:
        self.centre, self.nodes, self.names = centre, graph.nodes, names
        self.nearest_first = list(_distances(graph.edges, centre or 0))[:_MOST_NODES]
        kept = set(range(graph.nodes) if graph.nodes <= _MOST_NODES else self.nearest_first)
        self.edges = [(a, b) for a, b in graph.edges if a in kept and b in kept]
        self.places = _layout(sorted(kept), self.edges)
        self.bottom = max(z.imag for z in self.places.values()) + _MARGIN

    def scene(
        self,
        title: Sentence,
        paint: Callable[[int, Point], list[Mark]],
        keys: list[Key],
        below: Sequence[Sentence] = (),
        stressed: Collection[int] = (),
    ) -> Scene:
        """`paint` colours a node. The centre is ringed; edges among `stressed` nodes are red."""
        weak, strong = list[Line](), list[Line]()
        for a, b in self.edges:
            lines = strong if a in stressed and b in stressed else weak
            lines.append(_edge(self.places[a], self.places[b], RADIUS))
        marks: list[Mark] = [Shape(weak, _FAINT), Shape(strong, Style(stroke=RED, width=2.6))]
        for node in sorted(self.places):
            place = _point(self.places[node])
            name = self.names[node] if self.names else str(node)
            marks += [Disc(place, RADIUS, _STROKE), *paint(node, place), Label(place, name)]
            if node == self.centre:
                marks.append(Disc(place, RADIUS + 4, _STROKE))
        if len(self.places) < self.nodes:
            part = (
                f"only {len(self.places)} of its {self.nodes:,} nodes, near node {self.centre or 0}"
            )
            below = [part, *below]
        return _framed(title, marks, self.bottom, below, keys)


def featured_graph(
    title: Sentence,
    graph: ListedGraph,
    node: int,
    results: Sequence[Sentence],
    names: Sequence[Sentence] = (),
) -> Scene:
    """With its features in colour, that node ringed, and `results` below it."""

    def paint(node: int, place: Point) -> list[Mark]:
        return _feature_discs(place, RADIUS, [row[node] for row in graph.features])

    keys = _feature_keys(len(graph.features))
    return Drawing(graph, node, names).scene(title, paint, keys, results)


def _distances(edges: Edges, start: int) -> dict[int, int]:
    """Of the nodes that can be reached, from the nearest. networkx takes longer to import."""
    neighbours = defaultdict(list)
    for a, b in edges:
        neighbours[a].append(b)
        neighbours[b].append(a)
    found, queue = {start: 0}, [start]
    for node in queue:
        further = {other: found[node] + 1 for other in neighbours[node] if other not in found}
        found |= further
        queue += further
    return found


def _is_legible(places: Places, edges: Edges) -> bool:
    """No two nodes touch, and no edge runs over a node, where it would pass for two."""
    for a, b in edges:
        along = places[b] - places[a]
        seen = ((z - places[a]) / along for node, z in places.items() if node not in (a, b))
        if any(0 < z.real < 1 and abs(z.imag * along) < RADIUS for z in seen):
            return False
    return all(abs(y - z) > 2.2 * RADIUS for y, z in combinations(places.values(), 2))


def _fitted(places: Places) -> Places:
    """In pixels, lying flat, in the middle of the picture."""
    gaps = [y - z for y, z in combinations(places.values(), 2)] or [1]
    widest, nearest = max(gaps, key=abs), min(map(abs, gaps))
    scale = min(_APART / nearest, (WIDTH - 2 * _MARGIN) / abs(widest)) * abs(widest) / widest
    across, down = zip(*(_point(z * scale) for z in places.values()), strict=True)
    shift = complex((WIDTH - min(across) - max(across)) / 2, _TOP + _MARGIN - min(down))
    return {node: z * scale + shift for node, z in places.items()}


def _layout(nodes: Sequence[int], edges: Edges) -> Places:
    """Pair by pair, in shrinking moves, distances come to follow those in the graph."""
    distances = {node: _distances(edges, node) for node in nodes}
    unreached = 1 + max(max(row.values()) for row in distances.values())
    pairs = [(a, b, distances[a].get(b, unreached)) for a, b in combinations(nodes, 2)]
    circle = {node: 1j ** (4 * i / len(nodes)) for i, node in enumerate(nodes)}
    for rng in map(Random, range(_TRIES)):
        places = dict(circle)
        for k in range(_ROUNDS):
            for a, b, due in rng.sample(pairs, len(pairs)):
                gap, rate = places[a] - places[b], min(1, 0.85**k * (unreached / due) ** 2)
                move = rate * (gap - cmath.rect(due, cmath.phase(gap))) / 2
                places[a], places[b] = places[a] - move, places[b] + move
        if _is_legible(places := _fitted(places), edges):
            return places
    return _fitted(circle)


def family_graph(title: Sentence, family: Family, results: Sequence[Sentence] = ()) -> Scene:
    """Which of its classes meet, with `results` below it."""
    edges = [(x, y) for x, y in family.quotient if x < y]
    graph = ListedGraph(len(family.classes), edges, list(map(list, family.features)))
    names = list(map(class_symbol, family.classes))
    return featured_graph(title, graph, family.judged, results, names)


def _gadget(start: complex, end: complex, degree: Formula) -> list[Mark]:
    """The loop or the edge between two places of Figure 2."""
    hub, middle = _FIGURE_2[0], (start + end) / 2
    if start == end:
        outwards = 1j if start.imag > hub.imag else -1j
        # The part of a small circle that lies outside the class's disc.
        arc = (cmath.rect(_LOOP, math.radians(angle)) for angle in range(-138, 139, 12))
        loop = [_point(start + outwards * (_CLASS_RADIUS + 8 + z)) for z in arc]
        return [Shape([loop], _STROKE), Label(_point(start + 55 * outwards), degree)]
    if start == hub:
        label = Label(_point(middle + 1j * math.copysign(13, (end - start).imag)), degree)
    elif start.real < hub.real:
        label = Label(_point(middle - 7), degree, "end")
    else:
        label = Label(_point(middle + 7), degree, "start")
    return [Shape([_edge(start, end, _CLASS_RADIUS)], _STROKE), label]


def figure_2(title: Sentence, instance: Instance, results: Sequence[Sentence]) -> Scene:
    """One graph of the paper's family, with its degrees, and with `results` below it."""
    marks: list[Mark] = [Disc(_point(_FIGURE_2[PAPER.judged]), _CLASS_RADIUS - 3, _STROKE)]
    for (x, y), count in zip(PAPER.quotient, instance.counts(PAPER.quotient.values()), strict=True):
        if x <= y:
            marks += _gadget(_FIGURE_2[x], _FIGURE_2[y], number(count, _SHORT))
    for x, (name, centre) in enumerate(zip(PAPER.classes, map(_point, _FIGURE_2), strict=True)):
        marks += [Disc(centre, _CLASS_RADIUS, _STROKE), Label(centre, class_symbol(name), size=14)]
        marks += _feature_discs(centre, _CLASS_RADIUS, [PAPER.feature(1)[x]])
    return _framed(title, marks, 284, results, _feature_keys(1))
