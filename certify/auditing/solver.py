"""Claims about all real numbers, put to z3: the means, the paper's identities, our findings."""

from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

import numpy as np
import z3
from flint import fmpq, fmpq_poly

from certify.auditing.claims import Counterexample, Inconclusive, compare
from certify.evaluate.quotient import class_values
from certify.families.paper import BOX, PAPER, estar, quotient_matrix
from certify.language.activations import Piecewise, built_in, clamp, leaky_relu
from certify.translation import kinks

Term = Any
"""A z3 term, or a numpy array of them with an entry for each class."""

Quotient = Callable[..., list[list[Any]]]
"""D, from N, u1, u2 and α in any ring. The negative controls pass a wrong one."""

_EFFORT = 50_000_000
"""In z3's own count of work, so that the result does not depend on the machine's load."""

_CONTEXT = z3.Context()
"""Not z3's global one, which the caller's other threads may use. It serves one audit at a time."""
# The cycle collector may free a term in any thread.
z3.Z3_enable_concurrent_dec_ref(_CONTEXT.ref())


def reals(names: str) -> list[Term]:
    return [z3.Real(name, _CONTEXT) for name in names.split()]


def number(numerator: fmpq | int, denominator: int = 1) -> Term:
    return z3.RealVal(str(fmpq(numerator) / denominator), _CONTEXT)


N, U1, U2, ALPHA, X = reals("N u1 u2 alpha x")
ONES = np.array([number(1)] * len(PAPER.feature(1)))
P = np.array(list(map(number, PAPER.feature(1))))


def in_theta(*theta: Term) -> Term:
    bounds = zip(theta, BOX, strict=True)
    return z3.And([z3.And(number(low) < x, x < number(high)) for x, (low, high) in bounds])


FAMILY = (in_theta(U1, U2, ALPHA), N >= 1)
"""What is assumed of θ and N. Neither need be rational, nor N admissible."""


_WALL = number(3, 10)
_MARGIN = 2 * N * (U1 + U2 - ALPHA)


def _solve(formulas: Sequence[Term]) -> Any:
    """A model of the formulas, or None if z3 has shown that there is none."""
    solver = z3.Then("simplify", "elim-term-ite", "qfnra-nlsat", ctx=_CONTEXT).solver()
    solver.set(rlimit=_EFFORT)
    solver.add(*formulas)
    answer = solver.check()
    if answer == z3.unknown:
        if "keyboard" in solver.reason_unknown():
            raise KeyboardInterrupt
        raise Inconclusive(f"z3 gave up: {solver.reason_unknown()}")
    return solver.model() if answer == z3.sat else None


def holds(hypotheses: Sequence[Term], *conclusions: Term) -> None:
    """The conclusions hold for all real values that meet the hypotheses, and some values do."""
    if _solve(hypotheses) is None:
        raise Inconclusive("the hypotheses contradict each other, so anything would follow")
    for conclusion in conclusions:
        model = _solve([*hypotheses, z3.Not(conclusion)])
        if model is not None:
            # z3 marks the variables that it adds with a "!".
            named = sorted((str(v), model[v]) for v in model if "!" not in str(v))
            raise Counterexample(", ".join(f"{name} = {value}" for name, value in named))


def _polynomial(piece: fmpq_poly, x: Term) -> Term:
    value = number(0)
    for c in reversed(piece.coeffs()):
        value = value * x + number(c)
    return value


def function(activation: Piecewise) -> Callable[[Term], Term]:
    """An activation on one term, or on each entry of a class-vector."""

    def at(x: Term) -> Term:
        term = _polynomial(activation.pieces[0], x)
        after = activation.pieces[1:]
        for b, y, piece in zip(activation.breakpoints, activation.values, after, strict=True):
            term = z3.If(
                x < number(b), term, z3.If(x == number(b), number(y), _polynomial(piece, x))
            )
        return term

    return lambda x: np.array(list(map(at, x))) if isinstance(x, np.ndarray) else at(x)


relu, trrelu = function(built_in("relu")), function(built_in("trrelu"))


def matrix(quotient: Quotient = quotient_matrix) -> Term:
    """`matrix() @ q` is ◇ of the class-vector q."""
    return np.array(quotient(N, U1, U2, ALPHA))


def z_vector(d: Term) -> Term:
    """z = 2◇P − ◇1 + 1."""
    return 2 * (d @ P) - d @ ONES + ONES


def eventually_constant(*names: str) -> None:
    for sigma in map(function, map(built_in, names)):
        holds([X >= 6], sigma(X) == sigma(number(6)), sigma(-X) == sigma(number(-6)))


def definition_2_2() -> None:
    eventually_constant("trrelu", "bool", "sgn")
    # Whatever x₊ is, the two points lie beyond it.
    beyond = relu(X) + 1
    holds([], beyond > X, *(sigma(beyond) != sigma(beyond + 1) for sigma in (relu, lambda x: x)))


def truncation() -> None:
    holds([], trrelu(X) == relu(X) - relu(X - 1))


_BENT = [*map(built_in, ("trrelu", "hardtanh", "hardsigmoid", "relu6", "abs"))]
_BENT += clamp(fmpq(0), fmpq(1000)), leaky_relu(fmpq(1, 100))


def sums_of_relus(activations: Sequence[Piecewise] = _BENT) -> None:
    """The rule by which `certify translate` rewrites an activation."""
    for activation in activations:
        tail = activation.tail(-1)
        bends = sum(number(c) * relu(X - number(b)) for c, b in kinks(activation))
        holds([], function(activation)(X) == number(tail[1]) * X + number(tail[0]) + bends)


def equation_4(hypotheses: Sequence[Term] = FAMILY) -> None:
    d = matrix()
    t = d[0, 0]
    for u, r, b in ((U1, d[1, 1], d[1, 2]), (U2, d[3, 3], d[3, 4])):
        chains = (b > 0, b < N, r > N, r < 2 * N, t > N, t < 2 * N)
        holds(hypotheses, *chains, r + b == 2 * N, r - b == 2 * N * u)


def equation_5(quotient: Quotient = quotient_matrix) -> None:
    on_o, *on_w = matrix(quotient) @ ONES
    holds(FAMILY, on_o == 2 * N * ALPHA + 4, *(degree == 2 * N + 1 for degree in on_w))


def proposition_5_2(quotient: Quotient = quotient_matrix) -> None:
    d = matrix(quotient)
    value = (d @ relu(z_vector(d)) - d @ ONES)[0] + 4
    holds(FAMILY, value == 2 * N * (U1 + U2 - ALPHA), (value > 0) == (U1 + U2 > ALPHA))


def wedge() -> None:
    """Section 7: H lies in Θ, and θ± lie in Θ on either side of it."""
    a, b, epsilon = reals("a b epsilon")
    box = [z3.And(4 * x > 1, 3 * x < 1) for x in (b, a, a - epsilon, a + epsilon)]
    holds(box[:2], in_theta(a, b, a + b))
    for sign in (1, -1):
        u1, u2, alpha = a + sign * epsilon, b, a + b
        side = sign * 2 * N * (u1 + u2 - alpha) > 0
        holds([*box, epsilon > 0, N >= 1], in_theta(u1, u2, alpha), side)


def divergence() -> None:
    """The step of an induction on the degree, in Horner's form c + N·h.

    If h is at least m > 0 from some N on, then c + N·h passes any bound from some N on; and
    likewise downwards. The induction starts with the leading coefficient as h, and its size as m.
    """
    c, h, m, bound = reals("c h m bound")
    for sign in (1, -1):
        late = [N >= 0, N * m >= sign * (bound - c)]
        holds([m > 0, sign * h >= m, *late], sign * (c + N * h) >= sign * bound)


def golden_identity() -> None:
    """F(n + 1) − φF(n) = (−1/φ)ⁿ, by induction: it is 1 at n = 0, and each step divides by −φ."""
    phi, this, following = reals("phi this following")

    def gap(a: Term, b: Term) -> Term:
        return b - phi * a

    step = -phi * gap(following, this + following) == gap(this, following)
    holds([phi * phi == phi + 1, phi > 1], gap(0, 1) == 1, step)


def _tilted() -> Term:
    d = matrix()
    return z_vector(d) - (d @ ONES) * _WALL


def _settled(u: Term) -> Term:
    """N is large for this u: true of every N on the wall, and of all large N off it."""
    return z3.Or(u == _WALL, N * (u - _WALL) >= 1, N * (u - _WALL) <= -1)


def value_depends_on_cell() -> None:
    above = sum(z3.If(u > _WALL, number(1), 0) for u in (U1, U2))
    holds([*FAMILY, _settled(U1), _settled(U2)], (matrix() @ trrelu(_tilted()))[0] == above)


def wall_value_differs() -> None:
    expected = z3.If(U1 < _WALL, 0, z3.If(U1 == _WALL, number(1, 2), 1))
    holds([*FAMILY, _settled(U1)], trrelu(_tilted()[1] + number(4, 5)) == expected)


def softshrink() -> None:
    def shrunk(x: Term) -> Term:
        return z3.If(x > 1, x - 1, z3.If(x < -1, x + 1, 0))

    holds([], shrunk(X) == X - function(built_in("hardtanh"))(X), shrunk(relu(X) + 2) > X)


def unequal_slopes() -> None:
    """Two units of σ give ReLU(x) wherever x ≤ 0 or x ≥ 1, and so on every value of z."""
    a, b, low, high, k = reals("a b low high k")
    scale, gap = 2 * k + 1, b - a
    # Beyond ±k, σ is a·x + low or b·x + high. In between nothing is known of it.
    known, excess = [k > 0, gap != 0, z3.Or(X <= 0, X >= 1)], []
    for shift, sigma in zip((k, k + 1), reals("first second"), strict=True):
        y = scale * X - shift
        known += (
            z3.Implies(y <= -k, sigma == a * y + low),
            z3.Implies(y >= k, sigma == b * y + high),
        )
        excess.append(sigma - a * y - low)
    first, second = excess
    holds(
        known,
        gap * gap * scale * relu(X) == gap * first + (gap * k - high + low) * (first - second),
    )


def family_sizes() -> None:
    def fits(n: int, low: fmpq, high: fmpq) -> bool:
        return any(low * n < k < high * n for k in range(n))

    small = [n for n in range(1, 13) if fits(n, fmpq(1, 4), fmpq(1, 3))]
    with_alpha = [n for n in small if fits(2 * n, fmpq(1, 2), fmpq(2, 3))]
    least = class_values(estar(), PAPER, PAPER.instance("2/7,2/7,4/7", 7))[0]
    compare([("N ≤ 12", with_alpha, [7, 10, 11]), ("E⋆ at N = 7", least, 0)])
    # An open interval longer than 1 holds an integer: here, Nuᵢ and 2Nα.
    holds([N >= 13], N / 3 - N / 4 > 1, 4 * N / 3 - N > 1)


def relu_under_total() -> None:
    def total(q: Term) -> Term:
        return 2 * N * sum(q)

    d = matrix()
    quadratic = total(ONES * total(ONES)) * number(4, 25)
    value = total(relu(z_vector(d))) - total(d @ ONES) + quadratic + 4 * total(P)
    holds(FAMILY, value == 2 * N * _MARGIN)


def max_aggregation() -> None:
    rows = quotient_matrix(fmpq(1), *PAPER.theta("2/7,2/7,4/7"))  # Its zeros are the same on all Θ.

    def largest(q: Term) -> Term:
        near = ([x for x, count in zip(q, row, strict=True) if count] for row in rows)
        return np.array([reduce(lambda x, y: z3.If(x > y, x, y), values) for values in near])

    d = matrix()
    peak = largest(z_vector(d))
    holds(FAMILY, (peak - largest(-peak) - d @ ONES)[0] + 4 == _MARGIN)


def mean_aggregation() -> None:
    d = matrix()

    def mean(q: Term) -> Term:
        return (d @ q) / (d @ ONES)

    # The marker of O is checked first and then used as a constant, which keeps the query small.
    o = np.array(list(map(number, (1, *[0] * (len(PAPER.feature(1)) - 1)))))
    sizes = [*FAMILY, N >= 7]
    holds(sizes, *(x == y for x, y in zip(trrelu(3 * ONES - d @ P), o, strict=True)))
    tracks = d @ trrelu(mean(2 * P - ONES + o))
    centre = d @ trrelu(d @ trrelu(mean(o) - o) - ONES + o)
    holds(sizes, (2 * N + 1) * (tracks[0] - centre[0] / 4) == _MARGIN)


def bounded_degree() -> None:
    (k,) = reals("K")
    holds([k > 0, k >= X], k * trrelu(X / k) == relu(X))


def other_aggregations() -> None:
    max_aggregation()
    mean_aggregation()
