"""The paper's identities and inequalities, each for all real values of its variables."""

from collections.abc import Sequence

import z3

from certify.families.paper import quotient_matrix
from certify.generate.translation import kinks
from certify.language.activations import Piecewise, built_in
from certify.paper.solver import (
    ALPHA,
    FAMILY,
    ONES,
    U1,
    U2,
    N,
    Quotient,
    Term,
    X,
    function,
    holds,
    in_theta,
    matrix,
    number,
    reals,
    relu,
    trrelu,
    z_vector,
)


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


def sums_of_relus(activations: Sequence[Piecewise]) -> None:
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
