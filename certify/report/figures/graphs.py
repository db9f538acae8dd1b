"""Graphs as pictures: a listed graph, and a family's classes as in Figure 2 of the paper.

A node or a class has a colour for each Boolean feature that it has. Places are complex numbers.
"""

import cmath
import math
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import chain, combinations, islice
from typing import Any

from flint import fmpq

from certify.algebra.polynomials import Poly
from certify.checking.claims import ListedGraph
from certify.families.family import Family, Instance
from certify.families.hub import branches_of
from certify.families.paper import PAPER
from certify.report.detail import SUMMARY
from certify.report.figures.scene import (
    AMBER,
    BLUE,
    INK,
    RED,
    WIDTH,
    Anchor,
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
_TRACK_PLACES = [150j, -104 + 85j, -104 + 215j, 104 + 85j, 104 + 215j]
_CLASS_RADIUS, _LOOP, _GENERATION = 21, 15, 78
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

    def __init__(
        self, graph: ListedGraph, centre: int | None, names: Sequence[Sentence] = ()
    ) -> None:
        import networkx

        whole = networkx.empty_graph(graph.nodes)
        whole.add_edges_from(graph.edges)
        self.centre, self.nodes, self.names = centre, graph.nodes, names
        layers = networkx.bfs_layers(whole, centre or 0)
        self.nearest_first = list(islice(chain.from_iterable(layers), _MOST_NODES))
        kept = set(whole if graph.nodes <= _MOST_NODES else self.nearest_first)
        self.edges = [(a, b) for a, b in graph.edges if a in kept and b in kept]
        part = networkx.empty_graph(sorted(kept))
        part.add_edges_from(self.edges)
        components = sorted(map(sorted, networkx.connected_components(part)))
        self.places = _packed([_layout(part, nodes) for nodes in components])
        self.bottom = max(z.imag for z in self.places.values()) + _MARGIN

    def scene(
        self,
        title: Sentence,
        paint: Callable[[int, Point], list[Mark]],
        keys: Sequence[Key],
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
        return _framed(title, marks, (WIDTH, self.bottom), below, keys)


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


def _packed(layouts: Iterable[dict[int, complex]]) -> dict[int, complex]:
    """The components in rows, as many to a row as fit, in the middle of the picture."""
    places: dict[int, complex] = {}
    corner = _TOP * 1j
    for layout in layouts:
        width = max(z.real for z in layout.values()) + 2 * _MARGIN
        if places and corner.real + width > WIDTH:
            corner = (max(z.imag for z in places.values()) + 2 * _MARGIN) * 1j
        places |= {node: corner + z for node, z in layout.items()}
        corner += width
    shift = complex((WIDTH - max(z.real for z in places.values())) / 2, _MARGIN)
    return {node: z + shift for node, z in places.items()}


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


def is_like_figure_2(family: Family) -> bool:
    """Then its picture has the counts. That of another family shows only which classes meet."""
    return family == PAPER or branches_of(family) is not None


def _places(family: Family) -> list[complex]:
    """Left and right of O. A tree hangs below it, with each generation in a centred row."""
    lineage: dict[int, list[int]] = {0: []}
    for parent, child in joins(family):
        if child >= len(PAPER.classes):
            lineage[child] = [*lineage[parent], child]
    places = list(_TRACK_PLACES)
    for x in range(len(places), len(family.classes)):
        row = sorted(line for line in lineage.values() if len(line) == len(lineage[x]))
        gap = max(2.2 * _CLASS_RADIUS, min(96, (WIDTH - 60) / max(len(row) - 1, 1)))
        across = row.index(lineage[x]) - (len(row) - 1) / 2
        places.append(complex(gap * across, 190 + _GENERATION * len(lineage[x])))
    return places


def _gadget(first: int, second: int, places: Sequence[complex], degree: Formula) -> list[Mark]:
    start, end = places[first], places[second]
    if first == second:
        outwards = 1j if start.imag > places[0].imag else -1j
        # The part of a small circle that lies outside the class's disc.
        arc = (cmath.rect(_LOOP, math.radians(angle)) for angle in range(-138, 139, 12))
        loop = [_point(start + outwards * (_CLASS_RADIUS + 8 + z)) for z in arc]
        return [Shape([loop], _STROKE), Label(_point(start + 55 * outwards), degree)]
    lines = [_edge(start, end, _CLASS_RADIUS)]
    along, middle = (end - start) / abs(end - start), (start + end) / 2
    if second >= len(PAPER.classes):
        tip, side = end - _CLASS_RADIUS * along, -9 if along.real < 0 else 9
        lines.append([_point(tip - along * barb) for barb in (9 + 4j, 0, 9 - 4j)])
        at = tip - 16 * along + side - 5j * abs(along.real)
    elif along.real == 0:
        side = -7 if start.real < places[0].real else 7
        at = middle + side
    else:
        at, side = middle + 1j * math.copysign(13, along.imag), 0
    anchor: Anchor = "end" if side < 0 else "start" if side else "middle"
    return [Shape(lines, _STROKE), Label(_point(at), degree, anchor)]


def quotient_graph(
    title: Sentence, family: Family, instance: Instance | None, results: Sequence[Sentence] = ()
) -> Scene:
    """With the degrees of one graph, or else with their names, and with `results` below it."""
    if not is_like_figure_2(family):
        edges = [(x, y) for x, y in joins(family) if x != y]
        graph = ListedGraph(len(family.classes), edges, list(map(list, family.features)))
        names = list(map(class_symbol, family.classes))
        return featured_graph(title, graph, family.judged, results, names)
    places = _places(family)
    # Only a tree with very many branches needs more than the usual width.
    middle = max(WIDTH / 2, *(abs(z.real) + _CLASS_RADIUS + 4 for z in places))
    places = [middle + z for z in places]
    marks: list[Mark] = []
    for pair in joins(family):
        count = family.quotient[pair]
        if instance:
            degree = number(fmpq(*instance.counts([count])), _SHORT)
        else:
            degree = degree_symbol(count) or polynomial(count)
        marks += _gadget(*pair, places, degree)
    for x, (name, centre) in enumerate(zip(family.classes, map(_point, places), strict=True)):
        marks += [Disc(centre, _CLASS_RADIUS, _STROKE), Label(centre, class_symbol(name), size=14)]
        if x == family.judged:
            marks.append(Disc(centre, _CLASS_RADIUS - 3, _STROKE))
        marks += _feature_discs(centre, _CLASS_RADIUS, [row[x] for row in family.features])
    bottom = max(284, max(z.imag for z in places) + _CLASS_RADIUS + 8)
    return _framed(title, marks, (2 * middle, bottom), results, _feature_keys(len(family.features)))
