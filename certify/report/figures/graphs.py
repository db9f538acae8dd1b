"""Graphs as pictures: a listed graph, and a family's classes as in Figure 2 of the paper.

A node or a class has a colour for each Boolean feature that it has.
"""

import math
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import chain, combinations, islice
from typing import Any

from flint import fmpq

from certify.algebra.polynomials import Poly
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
from certify.report.notation import class_symbol, feature_symbol, indexed, number, polynomial

_COLOURS = (BLUE, AMBER, RED, "#1a9f5b", "#9b59d0", "#8a8f99")
_MOST_FEATURES = len(_COLOURS)
"""Further features are not drawn."""
_MOST_NODES = 36
_NEAR = 0.08
"""Of a node to an edge, in a layout that reaches from −1 to 1."""
RADIUS = 13
_TOP, _MARGIN, _APART = 28, 24, 62
"""The nearest two nodes are so far apart, where there is room."""
_MIDDLE = WIDTH / 2
_TRACK_PLACES = [(_MIDDLE, 150.0)]
_TRACK_PLACES += [(_MIDDLE + side, y) for side in (-104, 104) for y in (85.0, 215.0)]
_CLASS_RADIUS, _LOOP, _GENERATION = 21, 15, 78
_STROKE = Style(stroke=INK, width=1.2)
_SHORT = SUMMARY._replace(digits=16)


def _feature_discs(centre: Point, radius: float, values: Sequence[int]) -> list[Mark]:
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


def _feature_keys(features: int) -> list[Key]:
    opacity = 0.35 if features == 1 else 1
    keys: list[Key] = [
        (Style(colour, opacity=opacity), relation(feature_symbol(index, features), "=", "1"))
        for index, colour in enumerate(_COLOURS[:features], 1)
    ]
    return keys + [(Style(), "others are not drawn")] * (features > len(keys))


def _framed(
    title: Sentence,
    marks: Sequence[Mark],
    end: Point,
    below: Sequence[Sentence],
    keys: Sequence[Key],
) -> Scene:
    """A graph whose marks reach to `end`, with its title, lines of text and a key to colours."""
    width, bottom = end
    lines = [Label((width / 2, bottom + 10 + 21 * i), text) for i, text in enumerate(below)]
    bottom += 21 * len(below)
    legend = legend_marks(keys, width / 2 - 40, bottom + 10)
    marks = [Label((width / 2, 12), title, size=15), *marks, *lines, *legend]
    return Scene(width, bottom + 21 * len(keys), title, {"graph": marks})


class Drawing:
    """A listed graph, or the part of a large one that is nearest to a node, with its places."""

    def __init__(self, graph: ListedGraph, centre: int | None) -> None:
        import networkx

        whole = networkx.empty_graph(graph.nodes)
        whole.add_edges_from(graph.edges)
        self.centre, self.nodes = centre, graph.nodes
        layers = networkx.bfs_layers(whole, centre or 0)
        self.nearest_first = list(islice(chain.from_iterable(layers), _MOST_NODES))
        kept = set(whole if graph.nodes <= _MOST_NODES else self.nearest_first)
        self.edges = [(a, b) for a, b in graph.edges if a in kept and b in kept]
        part = networkx.empty_graph(sorted(kept))
        part.add_edges_from(self.edges)
        components = sorted(map(sorted, networkx.connected_components(part)))
        self.places: dict[int, Point] = {}
        self.bottom = self._arrange([_layout(part, nodes) for nodes in components])

    def _arrange(self, layouts: Sequence[dict[int, complex]]) -> float:
        """Components stand in centred rows, as many to a row as fit. Gives the lower end."""
        rows: list[list[dict[int, complex]]] = [[]]
        for layout in layouts:
            if rows[-1] and sum(_extent(each).real for each in (*rows[-1], layout)) > WIDTH:
                rows.append([])
            rows[-1].append(layout)
        top = float(_TOP)
        for row in rows:
            left = (WIDTH - sum(_extent(layout).real for layout in row)) / 2
            height = max(_extent(layout).imag for layout in row)
            for layout in row:
                size = _extent(layout)
                x, y = left + _MARGIN, top + _MARGIN + (height - size.imag) / 2
                self.places |= {node: (x + z.real, y + z.imag) for node, z in layout.items()}
                left += size.real
            top += height
        return top

    def _line(self, a: int, b: int) -> Line:
        start, end = complex(*self.places[a]), complex(*self.places[b])
        step = (end - start) / abs(end - start) * RADIUS
        return [(z.real, z.imag) for z in (start + step, end - step)]

    def scene(
        self,
        title: Sentence,
        paint: Callable[[int, Point], list[Mark]],
        keys: Sequence[Key],
        below: Sequence[Sentence] = (),
        stressed: Collection[int] = (),
    ) -> Scene:
        """`paint` colours a node. The centre is ringed; edges among `stressed` nodes are red."""
        strong = [(a, b) for a, b in self.edges if a in stressed and b in stressed]
        weak = [edge for edge in self.edges if edge not in strong]
        marks: list[Mark] = [
            Shape([self._line(*edge) for edge in weak], Style(stroke=INK, width=1.2, opacity=0.7)),
            Shape([self._line(*edge) for edge in strong], Style(stroke=RED, width=2.6)),
        ]
        for node, place in sorted(self.places.items()):
            marks += [Disc(place, RADIUS, _STROKE), *paint(node, place), Label(place, str(node))]
            if node == self.centre:
                marks.append(Disc(place, RADIUS + 4, _STROKE))
        if len(self.places) < self.nodes:
            part = (
                f"only {len(self.places)} of its {self.nodes:,} nodes, near node {self.centre or 0}"
            )
            below = [part, *below]
        return _framed(title, marks, (WIDTH, self.bottom), below, keys)


def featured_graph(graph: ListedGraph, node: int, results: Sequence[Sentence]) -> Scene:
    """With its features in colour, that node ringed, and `results` below it."""

    def paint(node: int, place: Point) -> list[Mark]:
        return _feature_discs(place, RADIUS, [row[node] for row in graph.features])

    return Drawing(graph, node).scene(
        "The graph", paint, _feature_keys(len(graph.features)), results
    )


def _runs_over(start: complex, end: complex, nodes: Iterable[complex]) -> bool:
    """An edge that does would pass for two."""
    seen = ((z - start) / (end - start) for z in nodes if z not in (start, end))
    return any(0 < z.real < 1 and abs(z.imag * (end - start)) < _NEAR for z in seen)


def _layout(graph: Any, nodes: Sequence[int]) -> dict[int, complex]:
    """Of one component, lying flat, in pixels from the corner (0, 0)."""
    import networkx

    if len(nodes) == 1:
        return {nodes[0]: 0j}
    # In this order most edges are short on the circle, which is the last resort.
    component = networkx.empty_graph(networkx.dfs_preorder_nodes(graph, nodes[0]))
    component.add_edges_from(graph.edges(nodes))
    circle, spectral = networkx.circular_layout(component), networkx.spectral_layout(component)
    start = {node: spectral[node] + circle[node] / 10 for node in nodes}  # No two may coincide.
    found = networkx.spring_layout(component, pos=start, iterations=200)
    places = {node: complex(*at) for node, at in found.items()}
    if any(_runs_over(places[a], places[b], places.values()) for a, b in component.edges):
        places = {node: complex(*at) for node, at in circle.items()}
    gaps = [places[a] - places[b] for a, b in combinations(nodes, 2)]
    widest, nearest = max(gaps, key=abs), min(map(abs, gaps))
    scale = min(_APART / nearest, (WIDTH - 2 * _MARGIN) / abs(widest))
    turned = {node: z * scale * abs(widest) / widest for node, z in places.items()}
    corner = complex(min(z.real for z in turned.values()), min(z.imag for z in turned.values()))
    return {node: z - corner for node, z in turned.items()}


def _extent(layout: dict[int, complex]) -> complex:
    """Its width and height, with the margins."""
    width, height = max(z.real for z in layout.values()), max(z.imag for z in layout.values())
    return complex(width + 2 * _MARGIN, height + 2 * _MARGIN)


def degree_symbol(degree: Poly) -> Formula | None:
    """Its name in equation (3), if it has one."""
    names: dict[tuple[int, int], Formula] = {(0, 0): Formula("t")}
    for i, plus in (1, 1), (2, 3):
        names |= {(plus, plus): indexed("r", i), (plus, plus + 1): indexed("b", i)}
    return next((name for pair, name in names.items() if PAPER.quotient[pair] == degree), None)


def joins(family: Family) -> list[tuple[int, int]]:
    """Each pair of classes with edges once: those of the tracks, and then the others."""
    pairs = (pair for pair in family.quotient if pair[0] <= pair[1])
    return sorted(pairs, key=lambda pair: (max(pair[1], len(PAPER.classes) - 1), pair))


def _places(family: Family) -> list[Point]:
    """A tree hangs below O, with each generation in a centred row."""
    lineage: dict[int, list[int]] = {0: []}
    for parent, child in joins(family):
        if child >= len(PAPER.classes):
            lineage[child] = [*lineage[parent], child]
    places = list(_TRACK_PLACES)
    for x in range(len(places), len(family.classes)):
        row = sorted(line for line in lineage.values() if len(line) == len(lineage[x]))
        gap = max(2.2 * _CLASS_RADIUS, min(96, (WIDTH - 60) / max(len(row) - 1, 1)))
        across = row.index(lineage[x]) - (len(row) - 1) / 2
        places.append((_MIDDLE + gap * across, 190 + _GENERATION * len(lineage[x])))
    return places


def _loop(x: float, y: float, outwards: int) -> Line:
    """The part of a small circle that lies outside the class's disc."""
    centre = y + outwards * (_CLASS_RADIUS + 8)
    angles = (math.radians(degrees) for degrees in range(-138, 139, 12))
    return [(x + _LOOP * math.sin(a), centre + outwards * _LOOP * math.cos(a)) for a in angles]


def _gadget(first: int, second: int, places: Sequence[Point], degree: Formula) -> list[Mark]:
    (x, y), (far_x, far_y) = places[first], places[second]
    if first == second:
        outwards = 1 if y > places[0][1] else -1
        return [Shape([_loop(x, y, outwards)], _STROKE), Label((x, y + outwards * 55), degree)]
    length = math.hypot(far_x - x, far_y - y)
    dx, dy = (far_x - x) / length, (far_y - y) / length
    end_x, end_y = far_x - _CLASS_RADIUS * dx, far_y - _CLASS_RADIUS * dy
    lines: list[Line] = [[(x + _CLASS_RADIUS * dx, y + _CLASS_RADIUS * dy), (end_x, end_y)]]
    middle_x, middle_y = (x + far_x) / 2, (y + far_y) / 2
    if second >= len(PAPER.classes):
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
    shift = max(0.0, *(abs(x - _MIDDLE) + _CLASS_RADIUS + 4 - _MIDDLE for x, _ in places))
    places, middle = [(x + shift, y) for x, y in places], _MIDDLE + shift
    marks: list[Mark] = []
    for pair in joins(family):
        count = family.quotient[pair]
        if instance:
            degree = number(fmpq(*instance.counts([count])), _SHORT)
        else:
            degree = degree_symbol(count) or polynomial(count)
        marks += _gadget(*pair, places, degree)
    for x, (name, centre) in enumerate(zip(family.classes, places, strict=True)):
        marks += [Disc(centre, _CLASS_RADIUS, _STROKE), Label(centre, class_symbol(name), size=14)]
        if x == family.judged:
            marks.append(Disc(centre, _CLASS_RADIUS - 3, _STROKE))
        marks += _feature_discs(centre, _CLASS_RADIUS, [row[x] for row in family.features])
    bottom = max(284, max(y for _, y in places) + _CLASS_RADIUS + 8)
    return _framed(title, marks, (2 * middle, bottom), results, _feature_keys(len(family.features)))
