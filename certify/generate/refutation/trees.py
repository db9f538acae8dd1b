"""The search for a counterexample among trees, whose numbers of children z3 chooses.

A tree that is too large to be listed hangs from a hub family, which takes only the numbers.
"""

from collections.abc import Sequence
from functools import reduce
from typing import Any

import z3
from flint import fmpq, fmpz

from certify.evaluate.quotient import Classes, OnClasses, Units
from certify.families.family import Instance
from certify.families.stated import MOST_COPIES, Branch, hub_family
from certify.generate.refutation.findings import AtNode, Finding, OnClass, SmallGraph
from certify.language.activations import Piecewise
from certify.language.expression import (
    Expression,
    activation_of,
    cited,
    sums,
)

SHAPES = ((0, 0), (0, 0, 0, 0), (0, 0, 1, 1, 2, 2), (0, 0, 1, 1, 3, 3, 5, 5))
"""The parents of the classes 1, 2, ... of a tree's nodes. Class 0 is the root."""
EFFORT = 200_000
"""For one question, in z3's own units of work."""
MOST_LISTED = 1_200
_HUB, _LEAST_TRACKS = hub_family((), ()), Instance(fmpz(2), fmpz(1), fmpz(1), t=fmpz(0))


def find_tree(
    expression: Expression, target: Expression, features: int, quick: bool
) -> Finding | None:
    """The smallest that is found. A quick search spends most on the stars."""
    best, most = None, MOST_LISTED
    for shape in SHAPES:
        tree = _Tree(shape, features, EFFORT // 5 if quick and any(shape) else EFFORT, on_hub=False)
        if found := tree.smallest(expression, target, most):
            best, most = found, int(found.size) - 1
    shapes, effort = (SHAPES[:1], EFFORT // 5) if quick else (SHAPES, EFFORT)
    hung = (_Tree(shape, features, effort, on_hub=True) for shape in shapes)
    return best or next(filter(None, (t.smallest(expression, target, 10**30) for t in hung)), None)


def is_of_low_degree(expression: Expression) -> bool:
    """As a polynomial in the counts. Otherwise z3 does work that its limit does not count."""
    degrees: list[int] = []
    for step in expression.steps:
        pieces = sigma.pieces if isinstance(sigma := activation_of(step), Piecewise) else ()
        power = max([1, *(piece.degree() for piece in pieces)])
        degrees.append((max((degrees[i] for i in cited(step)), default=0) + sums(step)) * power)
    return degrees[-1] <= 4


class _Tree(OnClasses[Any]):
    """Values are terms of z3. Off a hub, a last class has isolated nodes, which a total sees."""

    def __init__(self, shape: Sequence[int], features: int, effort: int, on_hub: bool) -> None:
        self.shape, self.on_hub, context = shape, on_hub, z3.Context()
        self.solver = z3.SimpleSolver(context)
        self.solver.set(rlimit=effort, ctrl_c=False)
        self.copies = z3.IntVector("copies", len(shape) + 1, context)
        sizes: list[Any] = [1]
        rows: list[list[tuple[Any, int]]] = [[]]
        parents: list[int | None] = [*shape, None]
        if on_hub:  # O and the tracks come first, and the roots T1 hang from O.
            sizes = list(map(int, _HUB.sizes(_LEAST_TRACKS)[:-1]))
            counts = _HUB.neighbours(_LEAST_TRACKS)[:-1]
            rows = [[(int(d), y) for y, d in enumerate(row) if d] for row in counts]
            parents = [0, *(parent + len(sizes) for parent in shape)]
        for parent, copies in zip(parents, self.copies, strict=True):
            self.solver.add(copies >= int(on_hub), *([copies <= MOST_COPIES] if parent else []))
            if parent is not None:
                rows[parent].append((copies, len(rows)))
            rows.append([] if parent is None else [(1, parent)])
            sizes.append(copies if parent is None else copies * sizes[parent])
        self.bits = [z3.IntVector(f"P{index}", len(sizes), context) for index in range(features)]
        self.solver.add(*(z3.And(bit >= 0, bit <= 1) for row in self.bits for bit in row))
        classes = Classes(sizes, rows, lambda index: self.bits[index - 1], [0] * len(sizes))
        super().__init__(classes, z3.RealVal(0, context))

    def activate(self, activation: Piecewise, value: Units[Any]) -> Units[Any]:
        def at(x: Any) -> Any:
            pieces = [
                reduce(lambda y, c: y * x + c, p.coeffs()[::-1], self._zero)
                for p in activation.pieces
            ]
            result = pieces.pop()
            for end, y in zip(activation.breakpoints[::-1], activation.values[::-1], strict=True):
                result = z3.If(x < end, pieces.pop(), z3.If(x == end, self._zero + y, result))
            return result

        return [list(map(at, unit)) for unit in value]

    def smallest(self, expression: Expression, target: Expression, most: int) -> Finding | None:
        """Bisection on the number of nodes. Where z3 gives up, it is taken to have said no."""
        (ours,), (theirs,) = self.value(expression), self.value(target)
        judged = (0, _HUB.classes.index("T1")) if self.on_hub else (0,)
        self.solver.add(z3.Or([(ours[x] > 0) != (theirs[x] > 0) for x in judged]))
        if expression.needs_an_edge or target.needs_an_edge:
            self.solver.add(z3.Sum(self.classes.sizes[:-1]) > 1)
        nodes, model, low, limit = z3.Sum(self.classes.sizes), None, 1, most
        while low <= limit:
            if self.solver.check(nodes <= limit) == z3.sat:
                model = self.solver.model()
                most = int(_read(model, nodes)) - 1
            else:
                low = limit + 1
            limit = (low + most) // 2
        for x in judged if model is not None else ():
            value, due = _read(model, ours[x]), _read(model, theirs[x])
            if (value > 0) != (due > 0):
                return Finding(self._place(model, x), value, due)
        return None

    def _place(self, model: Any, judged: int) -> OnClass | AtNode:
        copies = [int(_read(model, term)) for term in self.copies]
        rows = [[int(_read(model, bit)) for bit in row] for row in self.bits]
        if self.on_hub:
            branches = [Branch(x + 1, k) for x, k in zip(self.shape, copies[1:], strict=True)]
            family = hub_family(branches, rows, _HUB.classes[judged])
            return OnClass(family, _LEAST_TRACKS._replace(t=fmpz(copies[0])))
        classes, edges = [0], []
        for child, (parent, count) in enumerate(zip(self.shape, copies, strict=False), 1):
            for node in [node for node, x in enumerate(classes) if x == parent] * count:
                edges.append((node, len(classes)))
                classes.append(child)
        classes += [len(copies)] * copies[-1]
        return AtNode(
            SmallGraph(len(classes), edges, [[row[x] for x in classes] for row in rows]), 0
        )


def _read(model: Any, term: Any) -> fmpq:
    return fmpq(model.eval(term, model_completion=True).as_string())
