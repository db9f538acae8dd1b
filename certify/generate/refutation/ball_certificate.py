"""Refutations by balls: `refute` for an expression that has no exact values."""

from collections.abc import Mapping

from flint import fmpq
from msgspec import Struct

from certify.families.family import Family
from certify.generate.certificate import Certificate
from certify.generate.refutation.by_balls import BallSearch, Decided, SmallBallSearch
from certify.generate.refutation.search import NotFound
from certify.generate.separation.wall import SeparatingWall, is_bounded
from certify.language.expression import Expression
from certify.language.to_json import statement
from certify.support.progress import Progress

_KIND = "ball-refutation"


class _Body(Struct, frozen=True):
    target: object
    precision: int
    graph: dict[str, object]
    pair: None = None


def refute_by_balls(
    family: Family,
    expression: Expression,
    target: Expression,
    wall: SeparatingWall | None,
    progress: Progress,
) -> Certificate:
    """On the judged class of the family, or else at a node of a small graph."""
    search = BallSearch(family, expression, target, wall, progress)
    graph = search.exhaust()
    if graph is None:
        search.climb()
        graph = search.descend()
    if graph is None or (found := search.decided[graph]) is None:
        failure = search.failure()
        if not isinstance(failure, NotFound):
            raise failure
        return _on_small_graphs(expression, target, failure, progress)
    expression.thresholds.require_clear(found.low, found.high)
    place = {"n": str(graph.n), "theta": list(map(str, graph.theta))}
    remarks: dict[str, object] = {}
    if is_bounded(family):
        open_ones = any(g.n < graph.n for g, decided in search.decided.items() if decided is None)
        least = graph.n <= search.exhausted + 1 and not open_ones
        remarks = {"least": least, "exhausted": str(search.exhausted)}
    body = _body(target, place, found, search.targets[graph])
    return Certificate.about(_KIND, expression, body, remarks, family=family, version=2)


def _on_small_graphs(
    expression: Expression, target: Expression, on_family: NotFound, progress: Progress
) -> Certificate:
    search = SmallBallSearch(expression, target, progress)
    error = search.run()
    if error is None or (found := search.decided([error.graph])[error.node]) is None:
        raise search.failure(on_family)
    expression.thresholds.require_clear(found.low, found.high)
    body = _body(target, error.graph._asdict() | {"node": error.node}, found, error.target)
    return Certificate.about(_KIND, expression, body, version=2)


def _body(target: Expression, place: Mapping[str, object], found: Decided, due: fmpq) -> _Body:
    values = {"low": str(found.low), "high": str(found.high), "target": str(due)}
    return _Body(statement(target), found.precision, {**place, **values})
