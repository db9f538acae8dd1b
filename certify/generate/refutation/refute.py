"""`certify.refute`: a graph on whose judged class an expression misses its target."""

from flint import fmpq
from msgspec import Struct

from certify.families.family import Family
from certify.families.paper import PAPER, estar
from certify.families.theta import Instance
from certify.generate.certificate import Certificate
from certify.generate.refutation.search import Search
from certify.generate.region import is_bounded
from certify.generate.separation.wall import ESTAR_WALL, SeparatingWall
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


class _Pair(Struct, frozen=True):
    minus: _Witness
    plus: _Witness


class _Body(Struct, frozen=True):
    target: object
    graph: _Witness
    pair: _Pair | None


def refute(
    source: Source, *, target: Source | None = None, progress: Progress = silent
) -> Certificate:
    """Find where the expression and the target, by default E⋆, give different verdicts on O.

    It raises NoClaim only if an activation is not eventually constant, or if `separate` does not
    certify the target.
    """
    expression = as_expression(source)
    if target is None:
        return refute_on(PAPER, expression, estar(), ESTAR_WALL, progress)
    query = as_expression(target)
    return refute_on(PAPER, expression, query, wall_of(query, PAPER, progress), progress)


def wall_of(target: Expression, family: Family, progress: Progress) -> SeparatingWall | None:
    """The wall that `separate` finds for a target, if it finds one."""
    if target.eventually_constant:
        return None
    from certify.generate.separation.sweep import find_flip  # E⋆ needs no search.

    try:
        return find_flip(target, family, progress).wall
    except (NoClaim, InputError):
        return None


def refute_on(
    family: Family,
    expression: Expression,
    target: Expression,
    wall: SeparatingWall | None,
    progress: Progress = silent,
) -> Certificate:
    """The same, on a given family. `wall` is the target's in that family, if one is known."""
    search = Search(family, expression, target, wall, progress)
    least = search.exhaust()
    search.climb()
    pair = search.smaller_pair()
    graph = least or search.descend()
    if graph is None:
        raise search.failure()
    # A pair with equal values refutes the model at every threshold.
    if expression.may_be_probability and not pair and 0 < search.values[graph] <= fmpq(1, 2):
        raise InputError(
            "the model's output lies in [0, 1], and whether it is wrong depends on its threshold; "
            "end the model with `> 0` or `> 0.5`"
        )

    def witness(graph: Instance) -> _Witness:
        value, due = search.values[graph], search.targets[graph]
        return _Witness(str(graph.n), list(map(str, graph.theta)), str(value), str(due))

    body = _Body(statement(target), witness(graph), _Pair(*map(witness, pair)) if pair else None)
    remarks: dict[str, object] = {}
    if is_bounded(family):  # Otherwise no N has all its graphs tried.
        remarks = {"least": graph.n <= search.exhausted + 1, "exhausted": str(search.exhausted)}
    return Certificate.about("refutation", expression, body, remarks, family=family)
