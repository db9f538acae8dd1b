"""A listed graph as a picture, or the part of a large one that is nearest to a node."""

from collections.abc import Callable, Collection, Sequence
from itertools import chain, combinations, islice
from typing import Any

from certify.checking.claims import ListedGraph
from certify.report.figures.features import feature_discs, with_feature_keys
from certify.report.figures.scene import (
    INK,
    RED,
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
from certify.report.math import Sentence

_MOST_NODES = 36
_TRIES, _UNTANGLED_EDGES = 8, 60
_NEAR = 0.12
"""Of a node to an edge, in a layout that reaches from −1 to 1."""
RADIUS = 13
_TOP, _MARGIN, _APART = 28, 24, 62
"""The nearest two nodes are so far apart, where there is room."""


class Drawing:
    """The nodes that are shown, and their places."""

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
        below: Sequence[Sentence] = (),
        stressed: Collection[int] = (),
    ) -> Scene:
        """`paint` colours a node. The centre is ringed; edges among `stressed` nodes are red."""
        strong = [(a, b) for a, b in self.edges if a in stressed and b in stressed]
        weak = [edge for edge in self.edges if edge not in strong]
        marks: list[Mark] = [
            Label((WIDTH / 2, 12), title, size=15),
            Shape([self._line(*edge) for edge in weak], Style(stroke=INK, width=1.2, opacity=0.7)),
            Shape([self._line(*edge) for edge in strong], Style(stroke=RED, width=2.6)),
        ]
        outline = Style(stroke=INK, width=1.2)
        for node, place in sorted(self.places.items()):
            marks += [Disc(place, RADIUS, outline), *paint(node, place), Label(place, str(node))]
            if node == self.centre:
                marks.append(Disc(place, RADIUS + 4, outline))
        if len(self.places) < self.nodes:
            part = (
                f"only {len(self.places)} of its {self.nodes:,} nodes, near node {self.centre or 0}"
            )
            below = [part, *below]
        marks += [Label((WIDTH / 2, self.bottom + 8 + 21 * i), x) for i, x in enumerate(below)]
        return Scene(WIDTH, self.bottom + 21 * len(below), title, {"graph": marks})


def featured_graph(graph: ListedGraph, node: int, results: Sequence[Sentence]) -> Scene:
    """With its features in colour, that node ringed, and `results` below it."""

    def paint(node: int, place: Point) -> list[Mark]:
        return feature_discs(place, RADIUS, [row[node] for row in graph.features])

    scene = Drawing(graph, node).scene("The graph", paint, results)
    return with_feature_keys(scene, len(graph.features))


def _tangles(places: dict[int, complex], edges: Sequence[tuple[int, int]]) -> int:
    """Crossings, and edges that run over a node, which mislead far more."""

    def seen_from(a: int, b: int, node: int) -> complex:
        """Where the node is, if a is at 0 and b at 1."""
        return (places[node] - places[a]) / (places[b] - places[a])

    def parts(a: int, b: int, c: int, d: int) -> bool:
        return seen_from(a, b, c).imag * seen_from(a, b, d).imag < 0

    def runs_over(a: int, b: int, node: int) -> bool:
        z = seen_from(a, b, node)
        return 0 < z.real < 1 and abs(z.imag * (places[b] - places[a])) < _NEAR

    pairs = (pair for pair in combinations(edges, 2) if len({*pair[0], *pair[1]}) == 4)
    crossings = sum(parts(*first, *second) and parts(*second, *first) for first, second in pairs)
    over = sum(runs_over(*edge, node) for edge in edges for node in places if node not in edge)
    return crossings + 10 * over


def _untangled(component: Any) -> dict[int, complex]:
    """Springs pull the nodes from several starts, and the least tangled result wins."""
    import networkx

    edges, layouts = list(component.edges), []
    for seed in range(_TRIES):
        start = None if seed else networkx.circular_layout(component)
        found = networkx.spring_layout(component, pos=start, iterations=200, seed=seed)
        layouts.append({node: complex(*found[node]) for node in component})
        if len(edges) > _UNTANGLED_EDGES or _tangles(layouts[-1], edges) == 0:
            return layouts[-1]
    return min(layouts, key=lambda places: _tangles(places, edges))


def _layout(graph: Any, nodes: Sequence[int]) -> dict[int, complex]:
    """Of one component, lying flat, in pixels from the corner (0, 0)."""
    import networkx

    if len(nodes) == 1:
        return {nodes[0]: 0j}
    # On a circle in this order, trees and cycles start without crossings.
    order = list(networkx.dfs_preorder_nodes(graph, nodes[0]))
    component = networkx.empty_graph(order)
    component.add_edges_from(graph.edges(order))
    places = _untangled(component)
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
