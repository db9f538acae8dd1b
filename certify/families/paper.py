"""The family of Section 4 and E⋆, with all that holds of this family alone.

Locality certificates rest on these facts, so they exist for no other family.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from flint import fmpq

from certify.algebra.polynomials import ALPHA, U1, U2, N, Poly, Termwise
from certify.families.family import Family, Role
from certify.language.expression import Expression
from certify.language.parser import parse_expression

U_RANGE = (fmpq(1, 4), fmpq(1, 3))
ALPHA_RANGE = (fmpq(1, 2), fmpq(2, 3))
BOX = (U_RANGE, U_RANGE, ALPHA_RANGE)
TERMWISE = Termwise(BOX)
"""A sign is *plain* if these bounds show it on all of Θ."""


def quotient_matrix(n: Any, u1: Any, u2: Any, alpha: Any) -> list[list[Any]]:
    """D of Lemma 5.1, over numbers or polynomials."""
    r1, b1, r2, b2, t = n + n * u1, n - n * u1, n + n * u2, n - n * u2, 2 * n * alpha
    rows = (
        [t, 1, 1, 1, 1],
        [1, r1, b1, 0, 0],
        [1, b1, r1, 0, 0],
        [1, 0, 0, r2, b2],
        [1, 0, 0, b2, r2],
    )
    return [[n * 0 + count for count in row] for row in rows]


PAPER = Family(
    classes=("O", "W1+", "W1-", "W2+", "W2-"),
    class_sizes=(2 * N,) * 5,
    quotient={
        (x, y): count
        for x, row in enumerate(quotient_matrix(N, U1, U2, ALPHA))
        for y, count in enumerate(row)
        if count
    },
    roles=tuple(Role(track, track) for track in (0, 1, 1, 2, 2)),
    features=((0, 1, 0, 1, 0),),
    judged=0,
    box=BOX,
)

ESTAR_TEXT = "z = 2*agg(P) - agg(1) + 1\nagg(relu(z)) - agg(1) + 4"
CRITICAL_PLANE = U1 + U2 - ALPHA
"""Proposition 5.2: on O, E⋆ is 2N times this."""


@cache
def estar() -> Expression:
    """Equation (1)."""
    return parse_expression(ESTAR_TEXT)


def mirror(p: Poly) -> Poly:
    """With u1 and u2 exchanged. Θ and D are symmetric under that, with the tracks exchanged."""
    return p.compose(N, U2, U1, ALPHA)


def in_a(q: Poly, track: int) -> bool:
    """Whether q is in A₀ = ℝ + Nℝ[N, α], or for track i in Aᵢ = ℝ + Nℝ[N, uᵢ, α]."""
    if q.is_constant():
        return True
    _, in_u1, in_u2, _ = q.degrees()
    if (in_u1 > 0 and track != 1) or (in_u2 > 0 and track != 2):
        return False
    return (q % N).is_constant()


def track_violations(track: int, entries: Sequence[Poly]) -> Iterator[tuple[str, Poly]]:
    """Definition 6.2 for one part of a vector: what in it is not local, each with its name.

    For track 0 the entries are values on O. For track i they are those on Wi+ and Wi- in turn.
    """
    names = PAPER.classes[2 * track - 1 : 2 * track + 1] if track else PAPER.classes[:1]
    for place, q in enumerate(entries):
        if not in_a(q, track):
            yield f"value on {names[place % len(names)]}", q
    if track:
        for plus, minus in zip(entries[::2], entries[1::2], strict=True):
            if not in_a(plus + minus, 0):
                yield f"pair sum w{track}", plus + minus


def is_local(vector: Sequence[Poly]) -> bool:
    """Definition 6.2, for a class-vector."""
    parts = (vector[:1], vector[1:3], vector[3:])
    return not any(any(track_violations(track, part)) for track, part in enumerate(parts))
