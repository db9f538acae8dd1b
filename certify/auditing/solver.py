"""Claims about all real numbers, put to z3: first the means, then the paper's own identities."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import z3
from flint import fmpq, fmpq_poly

from certify.auditing.claims import Counterexample, Inconclusive
from certify.families.paper import BOX, PAPER, quotient_matrix
from certify.language.activations import Piecewise, built_in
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
