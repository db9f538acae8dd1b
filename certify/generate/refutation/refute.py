"""`certify.refute`: a graph on which an expression misses its target."""

from typing import Any

from certify.families.family import Family
from certify.families.paper import PAPER, estar
from certify.generate.certificate import Certificate
from certify.generate.refutation.findings import Enclosed, Finding, OnClass
from certify.generate.refutation.search import Search
from certify.generate.refutation.small_graphs import SmallSearch
from certify.generate.separation.wall import ESTAR_WALL, SeparatingWall, is_bounded
from certify.inputs import Source, as_expression
from certify.language.expression import NAME_THE_THRESHOLD, Expression
from certify.language.to_json import statement
from certify.support.errors import InputError, NoClaim
from certify.support.progress import Progress, silent


class Refutation(Certificate):
    """`findings` are its `graph`, then a `rival` and the pair's `minus` and `plus`, if any."""

    def __init__(self, data: dict[str, Any], findings: dict[str, Finding]) -> None:
        super().__init__(data)
        self.findings = findings


def refute(
    source: Source, *, target: Source | None = None, progress: Progress = silent
) -> Refutation:
    """Find a node at which the expression and the target, by default E⋆, give different verdicts.

    It raises NoClaim only if an activation is not eventually constant, or if `separate` does not
    certify the target. A model whose threshold is open must be wrong at every threshold.
    """
    expression = as_expression(source)
    query = estar() if target is None else as_target(target)
    features = max([1, *expression.features, *query.features])
    if target is None and features == 1:
        return refute_near(PAPER, expression, query, ESTAR_WALL, progress)
    family, wall = family_of(query, features, progress)
    return refute_near(family, expression, query, wall, progress)


def as_target(source: Source) -> Expression:
    target = as_expression(source)
    target.provenance.require_threshold()
    if not target.exact:
        raise InputError(
            "the target must have exact values: no smooth activation, no real constant"
        )
    return target


def family_of(
    target: Expression, features: int, progress: Progress, thorough: bool = True
) -> tuple[Family, SeparatingWall | None]:
    """A family with that many features, and the target's wall there if `separate` finds one."""
    # E⋆ needs no search.
    from certify.generate.separation import plans
    from certify.generate.separation.separate import find_separation

    try:
        return find_separation(target, progress, features, thorough=thorough)
    except (NoClaim, InputError):
        stars = plans.Planner(target.features or [1], features, total=True).stars()
        return PAPER if features == 1 else plans.family_of(next(stars)), None


def refute_near(
    family: Family,
    expression: Expression,
    target: Expression,
    wall: SeparatingWall | None,
    progress: Progress = silent,
    small: SmallSearch | None = None,
) -> Refutation:
    """On the judged class of a family, or else at a node of a small graph or a tree.

    `wall` is the target's on that family, if one is known. `small` is a search that has begun.
    """
    expression.provenance.require_same_features(target.provenance)
    small = small or SmallSearch(expression, target, progress)
    on_family = Search(family, expression, target, wall, progress, 50 if small.quick else 1)
    if certificate := _on_family(on_family, expression, target):
        return certificate
    failure = on_family.failure()
    if error := small.run() or small.tree:
        return refutation_at(error, small)
    if on_family.errors.any_at_zero or small.errors.any_at_zero:
        raise InputError(
            "the model errs if it accepts above 0, but its code does not fix that threshold, and "
            f"no two nodes were found that defeat every one; {NAME_THE_THRESHOLD}"
        )
    raise small.failure(failure)


def refutation_at(error: Finding, small: SmallSearch) -> Refutation:
    return _certificate(small.expression, small.target, small.errors.evidence(error), {})


def _on_family(search: Search, expression: Expression, target: Expression) -> Refutation | None:
    least = search.exhaust()
    if expression.exact or not least:
        search.climb()
    pair = search.smaller_pair()
    graph = least or search.descend()
    if graph is None:
        return None
    remarks: dict[str, object] = {}
    # On an unbounded family no N has all its graphs tried.
    if is_bounded(search.family) and not search.errors.at_every_threshold:
        remarks = {"least": search.is_least(graph), "exhausted": str(search.exhausted)}
    findings = search.errors.evidence(search.wrong[graph])
    findings |= zip(("minus", "plus"), pair, strict=False)
    return _certificate(expression, target, findings, remarks)


def _certificate(
    expression: Expression,
    target: Expression,
    found: dict[str, Finding],
    remarks: dict[str, object],
) -> Refutation:
    """The format has one misclassified graph, so a rival is a remark."""
    stated = {name: finding.stated() for name, finding in found.items()}
    graph, place = stated.pop("graph"), found["graph"].place
    if "rival" in stated:
        remarks = remarks | {"rival": stated.pop("rival")}
    family, version = (place.family, 1) if isinstance(place, OnClass) else (PAPER, 2)
    kind, precision = "refutation", {}
    if bits := [f.value.precision for f in found.values() if isinstance(f.value, Enclosed)]:
        kind, precision, version = "ball-refutation", {"precision": max(bits)}, 2
    body = {"target": statement(target), **precision, "graph": graph, "pair": stated or None}
    made = Certificate.about(kind, expression, body, remarks, family, version)
    return Refutation(made.data, found)
