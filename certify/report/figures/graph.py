"""A listed graph as a picture, or the part of a large one that is nearest to a node."""

from collections.abc import Callable, Collection, Sequence
from itertools import combinations, islice
from typing import Any

from certify.checking.view import ListedGraph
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

MOST_NODES = 36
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
        shown = list(whole)
        if graph.nodes > MOST_NODES:
            layers = networkx.bfs_layers(whole, centre or 0)
            shown = list(islice((node for layer in layers for node in layer), MOST_NODES))
        kept = set(shown)
        self.edges = [(a, b) for a, b in graph.edges if a in kept and b in kept]
        part = networkx.empty_graph(sorted(shown))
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


def _layout(graph: Any, nodes: Sequence[int]) -> dict[int, complex]:
    """Of one component, lying flat, in pixels from the corner (0, 0)."""
    import networkx

    if len(nodes) == 1:
        return {nodes[0]: 0j}
    # On a circle in this order, trees and cycles start without crossings.
    order = list(networkx.dfs_preorder_nodes(graph, nodes[0]))
    component = networkx.empty_graph(order)
    component.add_edges_from(graph.edges(order))
    start = networkx.circular_layout(component)
    found = networkx.spring_layout(component, pos=start, iterations=200, seed=0)
    places = {node: complex(*found[node]) for node in nodes}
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
