"""The family of Sections 4 and 5, and all that is true of it alone. None of it is from the file."""

from flint import fmpq

from .family import Family
from .ring import ALPHA, ONE, U1, U2, ZERO, N, Point, Poly

# The two tracks share one range. `mirrored`, and the removal of u from a lemma, rest on that.
U_LOW, U_HIGH = fmpq(1, 4), fmpq(1, 3)
ALPHA_LOW, ALPHA_HIGH = fmpq(1, 2), fmpq(2, 3)

LOW: Point = (fmpq(0), U_LOW, U_LOW, ALPHA_LOW)
HIGH: Point = (fmpq(0), U_HIGH, U_HIGH, ALPHA_HIGH)
"""The corners of the open box Θ."""

PAPER = Family(
    classes=("O", "W1+", "W1-", "W2+", "W2-"),
    sizes=[2 * N] * 5,
    features=[(0, 1, 0, 1, 0)],
    quotient=(
        (2 * N * ALPHA, ONE, ONE, ONE, ONE),
        (ONE, N * (1 + U1), N * (1 - U1), ZERO, ZERO),
        (ONE, N * (1 - U1), N * (1 + U1), ZERO, ZERO),
        (ONE, ZERO, ZERO, N * (1 + U2), N * (1 - U2)),
        (ONE, ZERO, ZERO, N * (1 - U2), N * (1 + U2)),
    ),
    judged=0,
    ranges=((U_LOW, U_HIGH), (U_LOW, U_HIGH), (ALPHA_LOW, ALPHA_HIGH)),
)


def mirrored(p: Poly) -> Poly:
    """p with u1 and u2 exchanged. That exchange maps Θ onto itself."""
    return p.compose(N, U2, U1, ALPHA)


def is_cylindrical(p: Poly) -> bool:
    _, in_u1, in_u2, _ = p.degrees()
    return in_u1 <= 0 or in_u2 <= 0


def in_a(i: int, q: Poly) -> bool:
    """Membership of A_0 = ℝ + Nℝ[N, α] or A_i = ℝ + Nℝ[N, u_i, α]."""
    if q.is_constant():
        return True
    _, in_u1, in_u2, _ = q.degrees()
    return (i == 1 or in_u1 == 0) and (i == 2 or in_u2 == 0) and (q % N).is_constant()


def quotient_power(k: int) -> list[list[Poly]]:
    """D^k, for a shortcut. It keeps the shape below: multiply that by D to see the recurrences."""
    a, b, c = ONE, ZERO, ONE / 4
    for _ in range(k):
        a, b, c = 2 * N * ALPHA * a + 4 * b, a + 2 * N * b, b + 2 * N * c
    own, far = c + (2 * N) ** k / 4, c - (2 * N) ** k / 4
    d1, d2 = (2 * N * U1) ** k / 2, (2 * N * U2) ** k / 2
    return [
        [a, b, b, b, b],
        [b, own + d1, own - d1, far, far],
        [b, own - d1, own + d1, far, far],
        [b, far, far, own + d2, own - d2],
        [b, far, far, own - d2, own + d2],
    ]
