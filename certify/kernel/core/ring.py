"""The polynomials in N, u1, u2 and α, with rational coefficients."""

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

Poly = fmpq_mpoly
Point = tuple[fmpq, ...]
"""Values of (N, u1, u2, α). Where N plays no part it is 0."""

RING = fmpq_mpoly_ctx.get(("N", "u1", "u2", "alpha"), "lex")
N, U1, U2, ALPHA = RING.gens()
ZERO, ONE = RING.constant(0), RING.constant(1)

PARAMETERS = (1, 2, 3)
"""The places of u1, u2 and α in a point or a monomial."""


def mentions_n(p: Poly) -> bool:
    return p.degrees()[0] > 0


def leading(p: Poly) -> Poly:
    """The coefficient of the highest power of N in a nonzero polynomial."""
    return p // N ** p.degrees()[0]
