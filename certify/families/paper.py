"""The family of Section 4 and E⋆, with all that holds of this family alone.

Locality certificates rest on these facts, so they exist for no other family.
"""

from collections.abc import Iterator, Sequence
from functools import cache

from flint import fmpq

from certify.algebra.polynomials import ALPHA, U1, U2, N, Poly, Termwise
from certify.families.family import ONE, TRACK_CLASSES, TRACK_GADGETS, Count, Family, Gadget, R
from certify.language.expression import Expression
from certify.language.parser import parse_expression

U_RANGE = (fmpq(1, 4), fmpq(1, 3))
ALPHA_RANGE = (fmpq(1, 2), fmpq(2, 3))
BOX = (U_RANGE, U_RANGE, ALPHA_RANGE)
TERMWISE = Termwise(BOX)

PAPER = Family(
    classes=TRACK_CLASSES,
    shares=(ONE,) * 5,
    gadgets=(Gadget("regular", 0, 0, Count(t=1)), *TRACK_GADGETS),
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


def quotient_matrix(n: R, u1: R, u2: R, alpha: R) -> list[list[R]]:
    """D of Lemma 5.1, over numbers or polynomials."""
    return PAPER.neighbours((n, n * u1, n * u2, 2 * n * alpha))


def plain_sign(p: Poly) -> int:
    """The sign of a nonzero p on all of Θ, if its termwise bounds show one; else 0."""
    return TERMWISE.sign(p)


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
    names = TRACK_CLASSES[2 * track - 1 : 2 * track + 1] if track else TRACK_CLASSES[:1]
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
