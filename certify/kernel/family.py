"""The graph family of Sections 4 and 5, and Definition 6.2. None of it comes from the file."""

from collections.abc import Sequence

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from .budget import spend

Poly = fmpq_mpoly
Point = tuple[fmpq, ...]
"""Values of (N, u1, u2, α). Where N plays no part it is 0."""

RING = fmpq_mpoly_ctx.get(("N", "u1", "u2", "alpha"), "lex")
N, U1, U2, ALPHA = RING.gens()
ZERO, ONE = RING.constant(0), RING.constant(1)

LOW: Point = (fmpq(0), fmpq(1, 4), fmpq(1, 4), fmpq(1, 2))
HIGH: Point = (fmpq(0), fmpq(1, 3), fmpq(1, 3), fmpq(2, 3))
"""The corners of the open box Θ."""

CLASSES = ("O", "W1+", "W1-", "W2+", "W2-")
FEATURE = (ZERO, ONE, ZERO, ONE, ZERO)
CLASS_SIZE = 2 * N
QUOTIENT = (
    (2 * N * ALPHA, ONE, ONE, ONE, ONE),
    (ONE, N * (1 + U1), N * (1 - U1), ZERO, ZERO),
    (ONE, N * (1 - U1), N * (1 + U1), ZERO, ZERO),
    (ONE, ZERO, ZERO, N * (1 + U2), N * (1 - U2)),
    (ONE, ZERO, ZERO, N * (1 - U2), N * (1 + U2)),
)


def quotient_power(k: int) -> Sequence[Sequence[Poly]]:
    """D^k. It keeps the shape below: multiply that by D to see the recurrences."""
    if k == 1:
        return QUOTIENT
    spend(k**3 // 64, k)
    a, b, c = ONE, ZERO, ONE / 4
    for _ in range(k):
        a, b, c = 2 * N * ALPHA * a + 4 * b, a + 2 * N * b, b + 2 * N * c
    own, far = c + (2 * N) ** k / 4, c - (2 * N) ** k / 4
    d1, d2 = (2 * N * U1) ** k / 2, (2 * N * U2) ** k / 2
    return (
        (a, b, b, b, b),
        (b, own + d1, own - d1, far, far),
        (b, own - d1, own + d1, far, far),
        (b, far, far, own + d2, own - d2),
        (b, far, far, own - d2, own + d2),
    )


def in_theta(point: Point) -> bool:
    return all(LOW[v] < point[v] < HIGH[v] for v in (1, 2, 3))


def is_cylindrical(p: Poly) -> bool:
    return min(p.degrees()[1:3]) <= 0


def in_a(i: int, q: Poly) -> bool:
    """Membership of A_0 = ℝ + Nℝ[N, α] or A_i = ℝ + Nℝ[N, u_i, α]."""
    if q.is_constant():
        return True
    _, u1, u2, _ = q.degrees()
    return (i == 1 or u1 == 0) and (i == 2 or u2 == 0) and (q % N).is_constant()


def leading(q: Poly) -> Poly:
    """The coefficient of the highest power of N in a nonzero polynomial."""
    return q // N ** q.degrees()[0]
