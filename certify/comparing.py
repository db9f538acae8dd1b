"""`certify.compare`: whether two expressions accept the same nodes of every graph."""

from typing import Literal

from msgspec import Struct

from certify.checking.check import check_own
from certify.generate.certificate import Certificate
from certify.generate.equivalence.agree import agree
from certify.generate.refutation.findings import NotFound
from certify.generate.refutation.refute import (
    as_target,
    family_of,
    refutation_at,
    refute_near,
)
from certify.generate.refutation.small_graphs import SmallSearch
from certify.inputs import Source, as_expression
from certify.language.activations import Inexact
from certify.language.expression import Expression, Linear, One
from certify.language.printing import as_read
from certify.support.errors import NoClaim
from certify.support.progress import Progress, silent

Outcome = Literal["equivalent", "different", "unknown"]

_REASONS = {
    "equivalent": "the two accept the same nodes of every undirected graph",
    "different": "one accepts a node that the other rejects",
    "unknown": "no search found a certificate, which shows nothing about the two",
}
_BESIDE_A_CONSTANT = {
    ("equivalent", False): "unsatisfiable: it accepts no node of any undirected graph",
    ("different", False): "satisfiable: it accepts a node",
    ("equivalent", True): "valid: it accepts every node of every undirected graph",
    ("different", True): "not valid: it rejects a node",
}


class Comparison(Struct, frozen=True):
    """Each verdict but `unknown` has a certificate, which the kernel has verified."""

    verdict: Outcome
    reason: str
    query: str
    """The first side as it was read."""
    target: str
    certificate: Certificate | None
    """An agreement, or a refutation with its `findings`."""
    searched: tuple[str, ...]
    """If the verdict is unknown, a line on each search."""
    notes: tuple[str, ...]


def compare(
    query: Source, target: Source, *, thorough: bool = False, progress: Progress = silent
) -> Comparison:
    """Prove that the two are equivalent, or find a graph and a node at which they differ.

    On small formulas the searches give up within a second, unless they are to be `thorough`.
    """
    first, second = as_expression(query), as_target(target)
    first.provenance.require_threshold()
    first.provenance.require_same_features(second.provenance)
    certificate, searched = _search(SmallSearch(first, second, progress, thorough))
    verdict: Outcome = "unknown"
    if certificate is not None:
        check_own(certificate, first, second, progress)
        verdict = "equivalent" if certificate.data["kind"] == "agreement" else "different"
    reason = _REASONS[verdict]
    for side, other in ("target", first), ("query", second):
        if verdict != "unknown" and (accepts := _constant_verdict(other)) is not None:
            reason = f"the {side} is {_BESIDE_A_CONSTANT[verdict, accepts]}"
    notes = tuple(dict.fromkeys((*first.provenance.caveats, *second.provenance.caveats)))
    return Comparison(
        verdict, reason, as_read(first), as_read(second), certificate, searched, notes
    )


def _search(small: SmallSearch) -> tuple[Certificate | None, tuple[str, ...]]:
    """The cheap searches come first, and the family, whose graphs are the largest, last."""
    first, second, progress = small.expression, small.target, small.progress
    if found := small.run(share=48):
        return refutation_at(found, small), ()
    try:
        return agree(first, second, small.quick), ()
    except (NoClaim, Inexact) as error:
        unproved = str(error).partition(";")[0]
    if found := small.run(share=12) or small.tree or small.run():
        return refutation_at(found, small), ()
    family, wall = family_of(second, small.features, progress, thorough=not small.quick)
    try:
        return refute_near(family, first, second, wall, progress, small), ()
    except NotFound as error:
        longer = ["--thorough searches for some seconds more"] if small.quick else []
        return None, (f"searched for a proof: {unproved}", error.searched, *longer)


def _constant_verdict(expression: Expression) -> bool | None:
    match expression.steps:
        case [One()]:
            return True
        case [One(), Linear(terms)]:
            return bool(sum(c for c, _ in terms) > 0)
    return None
