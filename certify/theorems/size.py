"""How much work a certificate is for Lean's kernel, which is far slower than compiled code."""

from typing import assert_never

from certify.checking import claims
from certify.language.expression import Aggregate, Expression, Layer, Step, weight_count

LIMIT = 130_000
"""A unit is about a byte of a locality certificate (docs/lean-checker.md)."""


def size_of(claim: claims.Claim, file_bytes: int) -> int:
    """Its bytes, and more for what few bytes ask: weights, runs of sums and listed graphs."""
    match claim:
        case claims.LocalityClaim():
            passes = 2 if any(step.vector is None for step in claim.steps) else 1
            cells = min(len(claim.cells), 25)
            return passes * (file_bytes + _work(claim.expression, 4 + 2 * cells, symbolic=True))
        case claims.RefutationClaim():
            if isinstance(claim.witness.value, claims.Enclosure):
                return 0  # It is refused for its kind.
            if isinstance(place := claim.witness.place, claims.AtNode):
                fixed, each = _listed(place.graph), 3 * place.graph.nodes
            else:
                fixed, each = 0, 2 * len(place.family.classes) * (3 if claim.pair else 1)
            return (
                file_bytes + fixed + sum(_work(e, each) for e in (claim.expression, claim.target))
            )
        case claims.SeparationClaim():
            return file_bytes + _work(claim.expression, 16 * len(claim.family.classes), True)
        case claims.ArchitectureClaim():
            return size_of(claim.separation, file_bytes) + len(claim.steps) ** 2 // 8
        case claims.EquivalenceClaim():
            atoms = len(claim.atoms)
            return 2 * file_bytes + sum(
                _work(e, atoms) for e in (claim.expression, claim.equivalent)
            )
        case claims.IndistinguishableClaim():
            return file_bytes + len(claim.partitions) * sum(map(_listed, claim.graphs))
        case _:
            assert_never(claim)


def _work(expression: Expression, per_operation: int, symbolic: bool = False) -> int:
    return per_operation * sum(_operations(step, symbolic) for step in expression.steps)


def _operations(step: Step, symbolic: bool) -> int:
    """k sums of polynomials make about k² terms, in k rounds."""
    if isinstance(step, Aggregate):
        return step.times + (step.times**3 if symbolic else 0)
    return weight_count(step) if isinstance(step, Layer) else 1


def _listed(graph: claims.ListedGraph) -> int:
    return graph.nodes * (graph.nodes + len(graph.edges)) // 2
