"""Graphs as pictures: a listed graph, or a family's classes.

A node or a class has a colour for each Boolean feature that it has. Places are complex numbers.
"""

from collections.abc import Callable, Collection, Sequence
from itertools import combinations

from certify.checking.claims import ListedGraph
from certify.families.family import Family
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
from certify.report.math import Sentence, relation
from certify.report.notation import class_symbol, feature_symbol

Edges = Sequence[tuple[int, int]]
Places = dict[int, complex]

_COLOURS = (BLUE, AMBER, RED, "#1a9f5b", "#9b59d0", "#8a8f99")
_MOST_FEATURES = len(_COLOURS)
"""Further features are not drawn."""
_MOST_NODES = 36
RADIUS = 13
_TOP, _MARGIN, _APART = 28, 24, 62
"""The nearest two nodes are so far apart, where there is room."""
_CURLING = 0.7
"""Distances follow this power of those in the graph, so that a long one curls up and fits."""
_STROKE = Style(stroke=INK, width=1.2)
_FAINT = _STROKE._replace(opacity=0.7)


def _point(z: complex) -> Point:
    return z.real, z.imag


def _edge(start: complex, end: complex) -> Line:
    """From rim to rim of two discs."""
    step = (end - start) / abs(end - start) * RADIUS
    return [_point(start + step), _point(end - step)]


def _feature_discs(centre: Point, values: Sequence[int]) -> list[Mark]:
    """With one feature, the disc is shaded. With several, each has a dot of its own on the rim."""
    if len(values) == 1:
        return [Disc(centre, RADIUS, Style(BLUE, opacity=0.35))] if values[0] else []
    dots: list[Mark] = []
    for i, (value, colour) in enumerate(zip(values, _COLOURS, strict=False)):
        if value:
            at = _point(complex(*centre) + RADIUS * 1j ** (2.5 + i * 4 / _MOST_FEATURES))
            dots.append(Disc(at, RADIUS / 3.2, Style(colour, INK, 0.5)))
    return dots


def _feature_keys(features: int) -> list[Key]:
    opacity = 0.35 if features == 1 else 1
    keys: list[Key] = [
        (Style(colour, opacity=opacity), relation(feature_symbol(index, features), "=", "1"))
        for index, colour in enumerate(_COLOURS[:features], 1)
    ]
    return keys + [(Style(), "others are not drawn")] * (features > len(keys))


class Drawing:
    """A listed graph, or the part of a large one that is nearest to a node, with its places."""

    def __init__(
        self, graph: ListedGraph, centre: int | None, names: Sequence[Sentence] = ()
    ) -> None:
        import networkx  # Text needs none.

        self.centre, self.nodes, self.names = centre, graph.nodes, names
        whole = networkx.empty_graph(graph.nodes)
        whole.add_edges_from(graph.edges)
        self.nearest_first = list(networkx.bfs_tree(whole, centre or 0))[:_MOST_NODES]
        part = whole if graph.nodes <= _MOST_NODES else whole.subgraph(self.nearest_first)
        self.edges = list(part.edges)
        hops = dict(networkx.shortest_path_length(part))
        far = 1 + max(max(row.values()) for row in hops.values())
        apart = {a: {b: hops[a].get(b, far) ** _CURLING for b in part} for a in part}
        self.places = _fitted(networkx.kamada_kawai_layout(part, apart))
        if not _is_legible(self.places, self.edges):
            self.places = _fitted(networkx.circular_layout(part))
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
            lines.append(_edge(self.places[a], self.places[b]))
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
        marks.append(Label((WIDTH / 2, 12), title, size=15))
        marks += (Label((WIDTH / 2, self.bottom + 10 + 21 * i), x) for i, x in enumerate(below))
        bottom = self.bottom + 21 * len(below)
        marks += legend_marks(keys, WIDTH / 2 - 40, bottom + 10)
        return Scene(WIDTH, bottom + 21 * len(keys), title, {"graph": marks})


def featured_graph(
    title: Sentence,
    graph: ListedGraph,
    node: int,
    results: Sequence[Sentence],
    names: Sequence[Sentence] = (),
) -> Scene:
    """With its features in colour, that node ringed, and `results` below it."""

    def paint(node: int, place: Point) -> list[Mark]:
        return _feature_discs(place, [row[node] for row in graph.features])

    keys = _feature_keys(len(graph.features))
    return Drawing(graph, node, names).scene(title, paint, keys, results)


def _is_legible(places: Places, edges: Edges) -> bool:
    """No two nodes touch, and no edge runs over a node, where it would pass for two."""
    for a, b in edges:
        along = places[b] - places[a]
        seen = ((z - places[a]) / along for node, z in places.items() if node not in (a, b))
        if any(0 < z.real < 1 and abs(z.imag * along) < RADIUS for z in seen):
            return False
    return all(abs(y - z) > 2.2 * RADIUS for y, z in combinations(places.values(), 2))


def _fitted(layout: dict[int, Point]) -> Places:
    """In pixels, lying flat, in the middle of the picture."""
    places = {node: complex(*at) for node, at in layout.items()}
    gaps = [y - z for y, z in combinations(places.values(), 2)] or [1]
    widest, nearest = max(gaps, key=abs), min(map(abs, gaps))
    scale = min(_APART / nearest, (WIDTH - 2 * _MARGIN) / abs(widest)) * abs(widest) / widest
    across, down = zip(*(_point(z * scale) for z in places.values()), strict=True)
    shift = complex((WIDTH - min(across) - max(across)) / 2, _TOP + _MARGIN - min(down))
    return {node: z * scale + shift for node, z in places.items()}


def family_graph(title: Sentence, family: Family, results: Sequence[Sentence] = ()) -> Scene:
    """Which of its classes meet, with `results` below it."""
    edges = [(x, y) for x, y in family.quotient if x < y]
    graph = ListedGraph(len(family.classes), edges, list(map(list, family.features)))
    names = list(map(class_symbol, family.classes))
    return featured_graph(title, graph, family.judged, results, names)
