"""The search for a counterexample among small graphs, at all their nodes, and then among trees."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations, count, islice, product
from random import Random

from flint import fmpq

from certify.evaluate.balls import InBalls
from certify.evaluate.quotient import Exact, single_nodes
from certify.generate.refutation.findings import (
    AtNode,
    Enclosed,
    Errors,
    Finding,
    NotFound,
    SmallGraph,
    enclose,
)
from certify.language.expression import Expression, Layer, Step, cited, width
from certify.support.errors import InputError
from certify.support.progress import Progress

WORK = 1_500_000
"""The budget, in estimated microseconds."""
MOST_NODES = 24
MOST_WEIGHTS = 600
"""Of two expressions that z3 is asked about."""
FEW_WEIGHTS = 100
"""Of two small formulas."""
_BATCH_NODES = 96
_MOST_COLOURINGS = 64
"""Of one graph that has at most three nodes."""


class SmallSearch:
    def __init__(
        self, expression: Expression, target: Expression, progress: Progress, thorough: bool = True
    ) -> None:
        self.expression, self.target, self.progress = expression, target, progress
        self.features = max([1, *expression.features, *target.features])
        self.needs_an_edge = expression.needs_an_edge or target.needs_an_edge
        self.batch_work = _batch_work(expression) + _batch_work(target)
        weights = sum(_inputs(e, s) * width(s) for e in (expression, target) for s in e.steps)
        self.quick = not thorough and weights <= FEW_WEIGHTS
        """Whether all searches together should give up within a second."""
        self._asks_z3 = expression.exact and weights <= MOST_WEIGHTS
        self._balls = InBalls(expression)
        self.errors = Errors(expression.provenance.open_threshold)
        self.tried = self._batches = 0
        self._graphs = _graphs(self.features)

    def run(self, share: int = 1) -> Finding | None:
        """It goes on where it stopped, until 1/share of the budget is spent."""
        share = max(share, 3 if self.quick and self._asks_z3 else 1)  # The trees take the rest.
        batches = max(WORK // share // self.batch_work, 1)
        for done in range(self._batches, batches):
            self._batches += 1
            self.progress("small graphs of any shape", done, batches)
            batch: list[SmallGraph] = []
            while sum(graph.nodes for graph in batch) < _BATCH_NODES:
                batch.append(next(self._graphs))
            self.tried += len(batch)
            if found := self._first_error(batch):
                return self._shrunk(found)
        return None

    @cached_property
    def tree(self) -> Finding | None:
        """An error on a tree of any size."""
        from certify.generate.refutation.trees import find_tree, is_of_low_degree

        self._asks_z3 &= is_of_low_degree(self.expression) and is_of_low_degree(self.target)
        if not self._asks_z3:
            return None
        found = find_tree(self.expression, self.target, self.features, self.quick)
        return found if found and self.errors.among([found]) else None

    def failure(self, on_family: NotFound) -> NotFound:
        """What both searches have tried."""
        small = f"searched at every node: {self.tried:,} graphs of up to {MOST_NODES} nodes"
        small += "; and by z3, trees of depth up to 4" if self._asks_z3 else ""
        return NotFound(f"{on_family}\n  {small}", f"{on_family.searched}; {small}")

    def _values(self, graphs: list[SmallGraph]) -> Sequence[fmpq | Enclosed | None]:
        nodes = single_nodes(graphs)
        if self.expression.exact:
            return Exact(nodes).value(self.expression)[0]
        return enclose(self._balls, nodes, range(len(nodes.sizes)))

    def _shrunk(self, found: Finding) -> Finding:
        """Take away nodes for as long as some node is misclassified."""
        while isinstance(found.place, AtNode) and (graph := found.place.graph).nodes > 1:
            smaller = self._first_error([_without(graph, node) for node in range(graph.nodes)])
            if smaller is None:
                break
            found = smaller
        return found

    def _first_error(self, graphs: list[SmallGraph]) -> Finding | None:
        graphs = [graph for graph in graphs if graph.edges or not self.needs_an_edge]
        if not graphs:
            return None
        try:
            targets = Exact(single_nodes(graphs)).value(self.target)[0]
            values = self._values(graphs)
        except InputError:  # A value is past the limit on digits.
            return None
        places = (AtNode(graph, node) for graph in graphs for node in range(graph.nodes))
        rows = zip(places, values, targets, strict=True)
        findings = [Finding(place, value, due) for place, value, due in rows if value is not None]
        return next(iter(self.errors.among(findings)), None)


def _without(graph: SmallGraph, gone: int) -> SmallGraph:
    kept = [node for node in range(graph.nodes) if node != gone]
    edges = [(kept.index(a), kept.index(b)) for a, b in graph.edges if gone not in (a, b)]
    return SmallGraph(len(kept), edges, [[row[v] for v in kept] for row in graph.features])


def _inputs(expression: Expression, step: Step) -> int:
    return sum(width(expression.steps[arg]) for arg in cited(step))


def _batch_work(expression: Expression) -> int:
    work = 1000
    for step in expression.steps:
        inputs = _inputs(expression, step)
        work += 300 * width(step) + (
            inputs * width(step) if isinstance(step, Layer) else 20 * inputs
        )
    return work


def _graphs(features: int) -> Iterator[SmallGraph]:
    """Those of up to three nodes; then random ones without end, dense and tree-like in turn."""
    for nodes in (1, 2, 3):
        pairs = list(combinations(range(nodes), 2))
        for size in range(len(pairs) + 1):
            rows = [list(row) for row in product((0, 1), repeat=nodes)]
            for colouring in islice(product(rows, repeat=features), _MOST_COLOURINGS):
                yield SmallGraph(nodes, pairs[:size], list(colouring))
    rng = Random(0)
    for number in count():
        nodes = rng.randint(4, min(5 + number // 8, MOST_NODES))
        if number % 2:
            density = rng.random()
            edges = [pair for pair in combinations(range(nodes), 2) if rng.random() < density]
        else:  # Early nodes get many children, so that degrees are lopsided.
            edges = [(int(node * rng.random() ** 3), node) for node in range(1, nodes)]
        shares = [rng.choice((0, 0.2, 0.5, 0.8, 1)) for _ in range(features)]
        colouring = tuple([int(rng.random() < share) for _ in range(nodes)] for share in shares)
        yield SmallGraph(nodes, edges, list(colouring))
