"""How much a certificate asks of Lean's kernel, which keeps every term that it has reduced.

The prices are fitted to measured memory. They are an estimate, not a bound.
"""

from typing import Any, assert_never

from certify.algebra.polynomials import leading
from certify.checking import claims
from certify.checking.check import rules_need_at_most
from certify.families.paper import PAPER
from certify.language.expression import (
    Activate,
    Aggregate,
    Expression,
    Layer,
    Step,
    cited,
    degrees,
    weight_count,
)

LIMIT = 130_000
"""A unit is about 25 kB of Lean's memory."""
_TERM, _WEIGHTED_TERM, _SUMMED_TERM, _PAIR_OF_CLASSES = 13, 18, 5, 15
_LEMMA, _WALL, _CITATION, _ENTRY, _WEIGHT = 1_200, 400, 100, 12, 4
_STATED_WORK, _DERIVED_WORK, _WORK_ON_CONSTANTS = 380, 120, 2_500
"""So much of our kernel's work on a locality certificate is one unit. Lean's kernel must find a
derived vector, sort it into cases and then check it. On constants it pays mostly by the entry."""
_WHOLE_DEGREE = 4
"""`Rough.wholeDegree`: past it, Lean first tries a separation by its leading terms alone."""


def fits(claim: claims.Claim, document: dict[str, Any], file_bytes: int) -> bool:
    room = LIMIT - _size(claim, file_bytes)
    if not isinstance(claim, claims.LocalityClaim):
        return room >= 0
    vectors = [step.vector for step in claim.steps if step.vector]
    rate = _STATED_WORK if len(vectors) == len(claim.steps) else _DERIVED_WORK
    if rate == _STATED_WORK and _is_on_constants(claim.expression):
        entries = sum(len(units) for v in vectors for entry in v for units in entry.cases.values())
        rate, room = _WORK_ON_CONSTANTS, room - _ENTRY * entries
    statement = max(file_bytes, _WEIGHT * _operations(claim.expression))  # A theorem of its own.
    return statement <= LIMIT and rules_need_at_most(room * rate, document)


def _is_on_constants(expression: Expression) -> bool:
    """Whether it sums only in layers that go the short way of Checker/Constants.lean."""
    return expression.eventually_constant and all(
        degree == 1 and step.neigh and not step.total if isinstance(step, Layer) else degree == 0
        for step, degree in zip(expression.steps, degrees(expression.steps), strict=True)
    )


def _size(claim: claims.Claim, file_bytes: int) -> int:
    match claim:
        case claims.LocalityClaim():
            return _LEMMA * claim.lemmas + _WALL * len(claim.members) + _on_steps(claim.expression)
        case claims.SymbolicClaim():
            return 3 * file_bytes
        case claims.RefutationClaim():
            if isinstance(claim.witness.value, claims.Enclosure):
                return 0  # It is refused for its kind.
            if isinstance(place := claim.witness.place, claims.AtNode):
                fixed, each = _listed(place.graph), 3 * place.graph.nodes
            else:
                classes = len(place.family.classes)
                fixed, each = _PAIR_OF_CLASSES * classes**2, 2 * classes * (3 if claim.pair else 1)
            fixed += (3 if claim.pair else 1) * _on_steps(claim.expression, claim.target)
            return file_bytes + fixed + each * _operations(claim.expression, claim.target)
        case claims.SeparationClaim():
            return file_bytes + _PAIR_OF_CLASSES * len(claim.family.classes) ** 2 + _on_terms(claim)
        case claims.ArchitectureClaim():
            return _size(claim.separation, file_bytes) + len(claim.steps) ** 2 // 8
        case claims.EquivalenceClaim():
            sides = claim.expression, claim.equivalent
            return 2 * file_bytes + len(claim.atoms) * _operations(*sides) + _on_steps(*sides) // 2
        case claims.IndistinguishableClaim():
            return file_bytes + len(claim.partitions) * sum(map(_listed, claim.graphs))
        case _:
            assert_never(claim)


def _on_steps(*expressions: Expression, per_citation: int = _CITATION) -> int:
    """Lean's kernel walks an array to find a step."""
    citations = sum(len(cited(step)) for each in expressions for step in each.steps)
    return per_citation * citations + 2 * sum(len(each.steps) ** 2 for each in expressions)


def _listed(graph: claims.ListedGraph) -> int:
    return graph.nodes * (graph.nodes + len(graph.edges)) // 2


def _operations(*expressions: Expression) -> int:
    steps = (step for expression in expressions for step in expression.steps)
    return sum(s.times if isinstance(s, Aggregate) else weight_count(s) or 1 for s in steps)


def _on_terms(claim: claims.SeparationClaim) -> int:
    """Each step works on each term that it reads or gives, on both sides of the wall."""
    steps, due = claim.expression.steps, degrees(claim.expression.steps)
    trims = claim.family == PAPER and not any(map(_falls_short, claim.vectors, due, steps))
    terms: list[int] = []
    count = _on_steps(claim.expression, per_citation=0)  # The terms pay for the citations.
    for step, vector, degree in zip(steps, claim.vectors, due, strict=True):
        entries = [p for entry in vector for side in (0, 1) for p in entry.on(side) if p]
        kept = map(leading, entries) if trims and degree > _WHOLE_DEGREE else entries
        terms.append(sum(map(len, kept)))
        read = sum(terms[i] for i in cited(step))
        count += read * (_WEIGHTED_TERM * len(step.bias) if isinstance(step, Layer) else _TERM)
        count += terms[-1] * (_SUMMED_TERM * step.times if isinstance(step, Aggregate) else 0)
    return count


def _falls_short(vector: claims.Vector, due: int, step: Step) -> bool:
    """Whether leading terms of a high degree may have cancelled. On O, P starts one lower."""
    if due <= _WHOLE_DEGREE or isinstance(step, Activate):
        return False
    hub, *tracks = (min(p.degrees()[0] for i in (0, 1) for p in entry.on(i)) for entry in vector)
    return min(hub + 1, *tracks) < due
