"""Thresholds: that at one θ an expression is given polynomials in N, for every N ≥ N0.

`Checker/Evaluate.lean` has the same rule, which `threshold_sound` proves.
"""

from flint import fmpq, fmpz
from msgspec.structs import replace

from ..core.errors import Rejected, at
from ..core.family import ALPHA, PAPER, U1, U2, Family, N, Poly
from ..core.steps import Activation, Expression, activation_of, cited, piecewise
from . import rules
from .by_cell import ByCell, Entry, Vector, on_each_cell


def values_from(expression: Expression, theta: tuple[fmpq, fmpq, fmpq], n0: fmpz) -> list[Poly]:
    """Its value on each class of G_N(θ), for every admissible N ≥ n0; or else it rejects."""
    family = _at(theta)
    vectors: list[Vector] = []
    for number, step in enumerate(expression.steps):
        with at(step=number, rule=expression.ops[number]):
            signs = _PastBreakpoints(activation_of(step), n0)
            vectors.append(rules.derive(step, [vectors[arg] for arg in cited(step)], family, signs))
    return [entry.on(0)[0] for entry in vectors[-1]]


def positive_from(p: Poly, n0: fmpz) -> bool:
    """If p(n0 + t) has a positive constant term and no negative coefficient, it stays positive."""
    shifted = p.compose(N + n0, U1, U2, ALPHA)
    return bool(shifted[0, 0, 0, 0] > 0) and all(c >= 0 for c in shifted.coeffs())


class _PastBreakpoints:
    """Gives an argument's direction only if from n0 on it is past the last breakpoint that way."""

    def __init__(self, sigma: Activation | None, n0: fmpz) -> None:
        self.breakpoints, self.n0 = piecewise(sigma).breakpoints if sigma else (), n0

    def leading(self, entry: Entry) -> ByCell[list[int]]:
        return on_each_cell(lambda units: list(map(self._direction, units)), entry)

    def _direction(self, q: Poly) -> int:
        if q.is_constant() or not self.breakpoints:
            return 1  # The rule for activations then has no use for it.
        if positive_from(q - self.breakpoints[-1], self.n0):
            return 1
        if positive_from(self.breakpoints[0] - q, self.n0):
            return -1
        problem = "an argument is not shown to be past the breakpoints from N0 on"
        raise Rejected("threshold", problem, found=q)


def _at(theta: tuple[fmpq, fmpq, fmpq]) -> Family:
    """The paper's family with N as the only variable."""
    values: dict[str | int, fmpq] = dict(zip(("u1", "u2", "alpha"), theta, strict=True))
    return replace(
        PAPER, quotient=[[count.subs(values) for count in row] for row in PAPER.quotient]
    )
