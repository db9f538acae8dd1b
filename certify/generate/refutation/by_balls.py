"""The two searches of `refute`, for an expression with smooth activations or real constants.

Where a ball holds 0, or is too wide to state, there is no finding.
"""

from collections.abc import Iterable, Sequence

from flint import arb, fmpq, fmpz

from certify.algebra.reals import precision, sign
from certify.algebra.results import outward
from certify.evaluate.balls import InBalls, Value, is_sharp
from certify.evaluate.quotient import Classes, classes_of, single_nodes
from certify.families.family import Family, Instance
from certify.generate.refutation.findings import Enclosed, Finding, OnClass, SmallGraph
from certify.generate.refutation.search import Search, Values
from certify.generate.refutation.small_graphs import SmallSearch
from certify.generate.separation.wall import SeparatingWall
from certify.language.expression import Expression
from certify.support.progress import Progress

_DIGITS = 8
"""Of a stated enclosure."""
_WORK = 400_000
"""In the units of `InBalls.work`: a higher precision is not tried if it would take more."""


def _decide(algebra: InBalls, classes: Classes, wanted: Sequence[int]) -> list[Enclosed | None]:
    def enough(values: list[Value]) -> bool:
        return all(is_sharp(values[x], _DIGITS) for x in wanted)

    values = algebra.refined(classes, enough, _WORK)
    return [_stated(values[x], algebra.bits) for x in wanted]


def _stated(x: Value, bits: int) -> Enclosed | None:
    """With room to spare in both the ends and the precision, as a checker rounds in its own way."""
    with precision(bits):
        if sign(x) is None or not is_sharp(x, _DIGITS):
            return None
        widened = x * arb(1, fmpq(1, 10**_DIGITS))
        if sign(widened) is None:
            return None
        return Enclosed(*outward(widened, _DIGITS), precision=2 * bits)


class _EnclosedValues(Values):
    """The middles of the enclosures, by which the clearest error is chosen."""

    def __init__(self, expression: Expression, family: Family) -> None:
        super().__init__(expression, family)
        self.algebra = InBalls(expression)
        self.decided: dict[Instance, Enclosed | None] = {}

    def evaluate(self, graphs: Iterable[Instance]) -> None:
        for graph in graphs:
            if graph in self:
                continue
            try:
                (found,) = _decide(
                    self.algebra, classes_of(self.family, graph), [self.family.judged]
                )
            finally:
                self.price, self.work = self.algebra.work - self.work + 1, self.algebra.work
            self.decided[graph] = found
            self[graph] = (found.low + found.high) / 2 if found else fmpq(0)


class BallSearch(Search):
    """Balls cannot show that two values are equal, so it looks for no pair."""

    def __init__(
        self,
        family: Family,
        expression: Expression,
        target: Expression,
        wall: SeparatingWall | None,
        progress: Progress,
    ) -> None:
        super().__init__(family, expression, target, wall, progress)
        enclosed = _EnclosedValues(expression, family)
        self.values, self.decided = enclosed, enclosed.decided

    def finding(self, graph: Instance) -> Finding | None:
        found = self.decided[graph]
        return found and Finding(OnClass(self.family, graph), found, self.targets[graph])

    def is_least(self, graph: Instance) -> bool:
        unclear = any(g.n < graph.n for g, found in self.decided.items() if found is None)
        return super().is_least(graph) and not unclear

    def _pair_at(self, n: fmpz) -> bool:
        return False

    def _level(self, digits: int) -> bool:
        return bool(self.wrong) or super()._level(digits)


class SmallBallSearch(SmallSearch):
    def __init__(self, expression: Expression, target: Expression, progress: Progress) -> None:
        super().__init__(expression, target, progress)
        self.algebra = InBalls(expression)

    def _values(self, graphs: list[SmallGraph]) -> list[Enclosed | None]:
        classes = single_nodes(graphs)
        return _decide(self.algebra, classes, range(len(classes.sizes)))
