"""Claims about all real numbers, put to z3, and the family's quotient in z3's terms."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import z3
from flint import fmpq, fmpq_poly

from certify.families.paper import BOX, PAPER, quotient_matrix
from certify.language.activations import Piecewise, built_in
from certify.paper.claims import Counterexample, Inconclusive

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
