"""Negative controls: the audit's own checks on broken variants. Each must be refuted."""

from typing import Any

from certify.families.paper import quotient_matrix
from certify.paper import arithmetic, generic, instances, solver
from certify.paper.claims import Claim, compare

_CHANGED = "with D[W1+, W1−] changed from b1 to r1"


def _changed(*parameters: Any) -> list[list[Any]]:
    d = quotient_matrix(*parameters)
    d[1][2] = d[1][1]
    return d


def _wide_box() -> None:
    u1, u2, alpha = solver.U1, solver.U2, solver.ALPHA
    arithmetic.equation_4([solver.in_theta(u1, u2, 2 * alpha), solver.N >= 1])


CONTROLS = (
    Claim(
        "Control: a changed quotient entry",
        f"Dq is local if q is, {_CHANGED}.",
        "refuted",
        "as for Lemma 8.1, aggregation",
        lambda: generic.aggregation(_changed),
    ),
    Claim(
        "Control: a changed quotient entry, degrees",
        f"Equation (5) holds {_CHANGED}.",
        "refuted",
        "as for Equation (5)",
        lambda: arithmetic.equation_5(_changed),
    ),
    Claim(
        "Control: a changed quotient entry, E⋆",
        f"Proposition 5.2 holds {_CHANGED}.",
        "refuted",
        "as for Proposition 5.2",
        lambda: arithmetic.proposition_5_2(_changed),
    ),
    Claim(
        "Control: a changed quotient entry, graphs",
        f"Built graphs agree with the quotient, {_CHANGED}.",
        "refuted",
        "as for Lemma 5.1",
        lambda: compare(instances.lemma_5_1(_changed)),
    ),
    Claim(
        "Control: locality without the pair sums",
        "Dq is local if q is, when w1 and w2 need not lie in A0.",
        "refuted",
        "as for Lemma 8.1, aggregation",
        lambda: generic.aggregation(pair_sums=False),
    ),
    Claim(
        "Control: ReLU as the activation",
        "ReLU of a local vector is local.",
        "refuted",
        "as for Lemma 8.1, activation",
        lambda: generic.activation(slopes=(0, 1)),
    ),
    Claim(
        "Control: E⋆ against itself",
        "E⋆ has one value on O at both points of the pair.",
        "refuted",
        "as for Theorem 3.2",
        lambda: compare(instances.theorem_3_2([instances.ESTAR])),
    ),
    Claim(
        "Control: a non-cylindrical polynomial",
        "u1 + u2 − α stays nonzero when α is replaced by u1 + u2.",
        "refuted",
        "as for Section 7, restriction",
        lambda: generic.restriction([generic.U1 + generic.U2 - generic.ALPHA]),
    ),
    Claim(
        "Control: another box",
        "Equation (4) holds for α between 1/4 and 1/3.",
        "refuted",
        "as for Equation (4)",
        _wide_box,
    ),
)
