"""A family of graphs G_N(θ), by all that an expression can see of it (Lemma 5.1).

`PAPER` is that of Sections 4 and 5. None of it is from the file.
"""

from collections.abc import Sequence

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx
from msgspec import Struct

from .errors import Rejected

Poly = fmpq_mpoly
"""In N, u1, u2 and α, with rational coefficients."""
Point = tuple[fmpq, ...]
"""Values of (N, u1, u2, α). Where N plays no part it is 0."""

RING = fmpq_mpoly_ctx.get(("N", "u1", "u2", "alpha"), "lex")
N, U1, U2, ALPHA = RING.gens()
ZERO, ONE = RING.constant(0), RING.constant(1)

PARAMETERS = (1, 2, 3)
"""The places of u1, u2 and α in a point or a monomial."""


class Family(Struct, frozen=True, eq=False):
    """The paper's, or one that has met the conditions of `families.py`."""

    classes: Sequence[str]
    sizes: Sequence[Poly]
    """The number of nodes in each class."""
    features: Sequence[Sequence[int]]
    """For each feature, its value on each class."""
    quotient: Sequence[Sequence[Poly]]
    """D: a node of class x has `quotient[x][y]` neighbours in class y."""
    judged: int
    """The class on which a query's verdict is read."""
    ranges: Sequence[tuple[fmpq, fmpq | None]]
    """Θ: the open ranges of u1, u2 and α. One may have no upper end."""
    total: bool = True
    """Whether Lemma 8.1 also holds on it for expressions with `total`."""
    version: int = 1
    """Of the format that can state it."""

    def in_theta(self, point: Point) -> bool:
        sides = zip(self.ranges, point[1:], strict=True)
        return all(low < x and (high is None or x < high) for (low, high), x in sides)


def feature_values(features: Sequence[Sequence[int]], index: int) -> Sequence[int]:
    if index > len(features):
        raise Rejected("feature", f"P{index} is used, but the graphs have no such feature")
    return features[index - 1]


# The two tracks share one range. Their exchange, and the removal of u from a lemma, rest on that.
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
