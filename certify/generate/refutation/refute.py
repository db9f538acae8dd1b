"""`certify.refute`: a graph on which an expression misses its target."""

from msgspec import Struct

from certify.families.family import Family
from certify.families.paper import PAPER, estar
from certify.families.theta import Instance
from certify.generate.certificate import Certificate
from certify.generate.refutation.search import NotFound, Search
from certify.generate.separation.wall import ESTAR_WALL, SeparatingWall, is_bounded
from certify.inputs import Source, as_expression
from certify.language.expression import Expression
from certify.language.to_json import statement
from certify.support.errors import InputError, NoClaim
from certify.support.progress import Progress, silent


class _Witness(Struct, frozen=True):
    n: str
    theta: list[str]
    value: str
    target: str


class _NodeWitness(Struct, frozen=True):
    nodes: int
    edges: list[tuple[int, int]]
    features: list[list[int]]
    node: int
    value: str
    target: str


class _Pair(Struct, frozen=True):
    minus: _Witness
    plus: _Witness


class _Body(Struct, frozen=True):
    target: object
    graph: _Witness | _NodeWitness
    pair: _Pair | None


def refute(
    source: Source, *, target: Source | None = None, progress: Progress = silent
) -> Certificate:
    """Find a node at which the expression and the target, by default E⋆, give different verdicts.

    It raises NoClaim only if an activation is not eventually constant, or if `separate` does not
    certify the target.
    """
    expression = as_expression(source)
    query = estar() if target is None else as_expression(target)
    query.thresholds.require_one()
    if not query.exact:
        raise InputError(
            "the target must have exact values: no smooth activation, no real constant"
        )
    features = max([1, *expression.features, *query.features])
    wall: SeparatingWall | None
    if target is None and features == 1:
        family, wall = PAPER, ESTAR_WALL
    else:
        family, wall = family_of(query, features, progress)
    return refute_near(family, expression, query, wall, progress)


def refute_near(
    family: Family,
    expression: Expression,
    query: Expression,
    wall: SeparatingWall | None,
    progress: Progress = silent,
) -> Certificate:
    """The same, once the target's family and wall are known."""
    if not expression.exact:
        from certify.generate.refutation.ball_certificate import refute_by_balls

        return refute_by_balls(family, expression, query, wall, progress)
    try:
        return refute_on(family, expression, query, wall, progress)
    except NotFound as failure:
        return _refute_on_small_graphs(expression, query, failure, progress)


def family_of(
    target: Expression, features: int, progress: Progress
) -> tuple[Family, SeparatingWall | None]:
    """A family with that many features, and the target's wall there if `separate` finds one."""
    from certify.generate.separation.hub_search import hub_families  # E⋆ needs no search.
    from certify.generate.separation.separate import find_separation

    try:
        family, flip = find_separation(target, progress, features)
    except (NoClaim, InputError):
        used = target.features or [1]
        return PAPER if features == 1 else next(hub_families(used, features)), None
    return family, flip.wall


def _refute_on_small_graphs(
    expression: Expression, target: Expression, on_family: NotFound, progress: Progress
) -> Certificate:
    from certify.generate.refutation.small_graphs import SmallSearch

    search = SmallSearch(expression, target, progress)
    found = search.run()
    if found is None:
        raise search.failure(on_family)
    witness = _NodeWitness(*found.graph, found.node, str(found.value), str(found.target))
    body = _Body(statement(target), witness, None)
    return Certificate.about("refutation", expression, body, version=2)


def refute_on(
    family: Family,
    expression: Expression,
    target: Expression,
    wall: SeparatingWall | None,
    progress: Progress = silent,
) -> Certificate:
    """On the judged class of a family. `wall` is the target's there, if one is known."""
    search = Search(family, expression, target, wall, progress)
    least = search.exhaust()
    search.climb()
    pair = search.smaller_pair()
    graph = least or search.descend()
    if graph is None:
        raise search.failure()
    # A pair with equal values refutes the model at every threshold.
    if not pair:
        expression.thresholds.require_clear(search.values[graph], search.values[graph])

    def witness(graph: Instance) -> _Witness:
        value, due = search.values[graph], search.targets[graph]
        return _Witness(str(graph.n), list(map(str, graph.theta)), str(value), str(due))

    body = _Body(statement(target), witness(graph), _Pair(*map(witness, pair)) if pair else None)
    remarks: dict[str, object] = {}
    if is_bounded(family):  # Otherwise no N has all its graphs tried.
        remarks = {"least": graph.n <= search.exhausted + 1, "exhausted": str(search.exhausted)}
    return Certificate.about("refutation", expression, body, remarks, family=family)
