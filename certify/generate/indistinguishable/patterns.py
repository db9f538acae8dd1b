"""A node in a copy of a pattern, and a node in none, that no message passing tells apart.

A pattern of greatest degree d is completed to a d-regular graph, and set against cliques of d + 1
nodes. These are too small to hold it, unless one of its nodes is adjacent to all others. Then it
has a triangle, and is set against its bipartite double cover; or else it is a star, and message
passing does find stars.
"""

import re
from collections.abc import Callable, Iterable
from itertools import combinations, count, pairwise
from typing import Any, NamedTuple

import numpy as np

from certify.generate.certificate import Certificate
from certify.generate.indistinguishable.pair import pair_certificate
from certify.graphs.raw import AS_IT_IS, Reading
from certify.graphs.read import read_graph
from certify.graphs.refinement import colours_after
from certify.graphs.simple import Graph, united
from certify.support import limits
from certify.support.errors import InputError, NoClaim

Edge = tuple[int, int]


def _cycle(size: int) -> list[Edge]:
    return [*pairwise(range(size)), (0, size - 1)]


def _clique(size: int) -> list[Edge]:
    return list(combinations(range(size), 2))


_SHAPES: dict[str, Callable[[int], list[Edge]]] = {
    "cycle": _cycle,
    "clique": _clique,
    "path": lambda size: _cycle(size)[:-1],
    "star": lambda size: [(node, size - 1) for node in range(size - 1)],
}
"""A name ends in the number of nodes."""
_NAMED = {
    "triangle": _cycle(3),
    "square": _cycle(4),
    "paw": [*_cycle(3), (2, 3)],
    "diamond": [*_cycle(4), (0, 2)],
    "house": [*_cycle(5), (0, 2)],
}


class Pattern(NamedTuple):
    """A connected graph, numbered by a breadth-first search."""

    size: int
    edges: list[Edge]

    @property
    def degrees(self) -> list[int]:
        return [sum(node in edge for edge in self.edges) for node in range(self.size)]

    @property
    def star_query(self) -> str | None:
        """For a star, an expression that accepts its centres and their neighbours."""
        leaves = len(self.edges)
        if max(self.degrees) < leaves:
            return None
        return f"centre = bool(agg(1) - {leaves - 1})\ncentre + agg(centre)"


def read_pattern(source: Any, reading: Reading = AS_IT_IS) -> Pattern:
    """From a name, a graph file or a graph. Its nodes' attributes play no part."""
    if isinstance(source, str) and not re.search(r"[./\\]", source):
        edges = _by_name(source.strip().lower())
        return _searched(max(map(max, edges)) + 1, edges)
    graph = read_graph(source, (), reading)
    limits.within(len(graph.names), limits.PATTERN_NODES, "nodes in a pattern")
    return _searched(len(graph.names), graph.edges.T.tolist())


def is_pattern_name(name: object) -> bool:
    word = name.strip().lower() if isinstance(name, str) else ""
    return word in _NAMED or word.rstrip("0123456789").rstrip("-_") in _SHAPES


def _by_name(name: str) -> list[Edge]:
    if name in _NAMED:
        return _NAMED[name]
    sized = re.fullmatch(r"([a-z]+)[-_]?([0-9]{1,9})", name)
    if sized is None or sized[1] not in _SHAPES or int(sized[2]) < 3:
        names = ", ".join([*_NAMED, *(f"{shape}N" for shape in _SHAPES)])
        raise InputError(
            f"no pattern is called {name!r:.60}: give a graph file, or one of {names},"
            " where N ≥ 3 is the number of nodes"
        )
    limits.within(int(sized[2]), limits.PATTERN_NODES, "nodes in a pattern")
    return _SHAPES[sized[1]](int(sized[2]))


def _searched(size: int, edges: Iterable[Edge]) -> Pattern:
    arcs = {arc for a, b in edges for arc in ((a, b), (b, a))}
    order = [0]
    for node in order:
        order += [other for other in range(size) if (node, other) in arcs and other not in order]
    if len(order) < size:
        raise InputError("a pattern must be connected")
    return Pattern(size, [(a, b) for a, b in _clique(size) if (order[a], order[b]) in arcs])


def pattern_certificate(pattern: Pattern) -> Certificate:
    """Raises NoClaim for a star."""
    size, degree = pattern.size, max(pattern.degrees)
    absence: dict[str, Any]
    centre = pattern.degrees.index(degree)
    if size > degree + 1:
        with_copy = _regular_completion(pattern, degree)
        without = _copies(_clique(degree + 1), degree + 1, len(with_copy.names) // (degree + 1))
        absence = {"rule": "small", "part": list(range(degree + 1))}
    elif base := next((edge for edge in pattern.edges if centre not in edge), None):
        with_copy = _copies(pattern.edges, size, 2)
        crossed = [edge for a, b in pattern.edges for edge in ((a, b + size), (b, a + size))]
        without = _graph(2 * size, crossed)
        absence = {"rule": "odd", "sides": [0] * size + [1] * size, "cycle": [centre, *base]}
    else:
        raise NoClaim("the pattern is a star, which message passing finds; see `certify decide`")
    edges = list(map(list, pattern.edges))
    claim = {"nodes": size, "edges": edges, "copy": list(range(size)), "absence": absence}
    both = united((with_copy, without))
    stable = colours_after(both, np.zeros(len(both.names), np.int64), None)
    return pair_certificate((with_copy, without), (0, 0), [stable], pattern=claim)


def _regular_completion(pattern: Pattern, degree: int) -> Graph:
    """A regular graph with an induced copy on its first nodes, and a multiple of d + 1 nodes."""
    sizes = (size for size in count(degree + 1, degree + 1) if size >= pattern.size)
    return next(filter(None, (_completed(pattern, degree, size) for size in sizes)))


def _completed(pattern: Pattern, degree: int, size: int) -> Graph | None:
    """Havel and Hakimi's way: join each node in turn to the new nodes that lack the most edges.

    It succeeds for each large size for which size·degree is even, since the pattern's nodes leave
    the new ones with needs that differ by at most 1.
    """
    lacking = [degree - own for own in pattern.degrees] + [degree] * (size - pattern.size)
    edges = list(pattern.edges)
    waiting = list(range(size))
    while waiting:
        node = waiting[0] if waiting[0] < pattern.size else max(waiting, key=lacking.__getitem__)
        waiting.remove(node)
        new = [other for other in waiting if other >= pattern.size and lacking[other]]
        if len(new) < lacking[node]:
            return None
        for other in sorted(new, key=lacking.__getitem__, reverse=True)[: lacking[node]]:
            edges.append((node, other))
            lacking[other] -= 1
    return _graph(size, edges)


def _copies(edges: list[Edge], size: int, copies: int) -> Graph:
    starts = range(0, copies * size, size)
    return _graph(copies * size, [(a + start, b + start) for start in starts for a, b in edges])


def _graph(size: int, edges: list[Edge]) -> Graph:
    return Graph(range(size), {}, np.array(edges).T)
