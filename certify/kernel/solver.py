"""The second opinion: z3 is asked the sign claims that exact evidence has settled.

Nothing here can make a claim pass. z3 can only confirm, give up, or expose a bug of ours.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any, Literal, NamedTuple

from flint import fmpq, fmpq_poly

from .bounds import plain_sign
from .errors import KernelError, Undecided
from .family import HIGH, LOW, RING, Poly

Mode = Literal["auto", "z3", "exact"]
Conditions = list[list[tuple[Poly | fmpq_poly, bool]]]
"""A conjunction of disjunctions of (p, strict), for p > 0 or p ≥ 0. A fmpq_poly is in α."""

SMALL = 200
"""A certificate with at most this many sign claims is small: `auto` asks all of them."""
BUDGET = 100
"""Of a large one, `auto` asks lemmas until their degrees add up to this."""
_EFFORT = {"auto": (30_000, 1_000), "z3": (5_000_000, 20_000)}
"""For one question: z3's repeatable resource limit, and milliseconds for what that overlooks."""
_STALLS_ABOVE = 6


class SignClaim(NamedTuple):
    """No θ in Θ meets `conditions`. Each θ that did would meet `without_u` too."""

    conditions: Conditions
    without_u: Conditions


class Settled(NamedTuple):
    """How many sign lemmas there are, and how many sign claims z3 was asked and confirmed."""

    mode: Mode
    lemmas: int
    asked: int = 0
    confirmed: int = 0
    without_u: int = 0
    complete: bool = False

    def __str__(self) -> str:
        exact = (
            f"signs: proved exactly, by direct bounds and by lemmas with evidence ({self.lemmas})"
        )
        if not self.asked:
            return f"{exact}; z3 not asked"
        note = f", {self.without_u} of them with u removed" if self.without_u else ""
        scope = "sign claims there are" if self.complete else "lemmas it was asked"
        return f"{exact}; z3 confirmed {self.confirmed} of the {self.asked} {scope}{note}"


def plain_claims(polynomials: Iterable[Poly]) -> Iterator[SignClaim]:
    """That each keeps its strict sign; once for each that is not a constant."""
    seen = set()
    for p in polynomials:
        if not p.is_constant() and (text := str(p / p.leading_coefficient())) not in seen:
            seen.add(text)
            wrong = p * -plain_sign(p)
            # If a single term has a u, the polynomial is greatest with u at one of its edges.
            with_u = [c for monomial, c in wrong.terms() if monomial[1] or monomial[2]]
            edge = HIGH[1] if with_u and with_u[0] > 0 else LOW[1]
            without_u = [[(wrong.subs({"u1": edge, "u2": edge}), True)]]
            yield SignClaim([[(wrong, False)]], without_u if len(with_u) == 1 else [])


def _number(c: fmpq) -> str:
    text = f"(/ {abs(c.p)}.0 {c.q}.0)" if c.q != 1 else f"{abs(c.p)}.0"
    return f"(- {text})" if c < 0 else text


def _apply(operator: str, operands: list[str]) -> str:
    return f"({operator} {' '.join(operands)})" if len(operands) > 1 else operands[0]


def _inequality(p: Poly | fmpq_poly, strict: bool) -> str:
    terms = p.terms() if isinstance(p, Poly) else [((0, 0, 0, k), p[k]) for k in range(len(p))]
    products = [
        [_number(c), *(v for v, k in zip(RING.names(), monomial, strict=True) for _ in range(k))]
        for monomial, c in terms
    ]
    total = _apply("+", [_apply("*", factors) for factors in products] or ["0.0"])
    return f"({'>' if strict else '>='} {total} 0.0)"


def smt2(conditions: Conditions) -> str:
    """SMT-LIB declarations and assertions for a θ in Θ that meets the conditions."""
    lines = []
    for v, low, high in islice(zip(RING.names(), LOW, HIGH, strict=True), 1, None):
        lines += [f"(declare-const {v} Real)", f"(assert (< {_number(low)} {v} {_number(high)}))"]
    clauses = (_apply("or", [_inequality(*atom) for atom in clause]) for clause in conditions)
    return "\n".join([*lines, *(f"(assert {clause})" for clause in dict.fromkeys(clauses))])


def _degree(conditions: Conditions) -> int:
    atoms = (p for clause in conditions for p, _ in clause)
    return int(max(p.total_degree() if isinstance(p, Poly) else p.degree() for p in atoms))


def _refutes(z3: Any, solver: Any, conditions: Conditions) -> bool:
    solver.reset()
    solver.add(z3.parse_smt2_string(smt2(conditions), ctx=solver.ctx))
    answer = solver.check()
    if answer == z3.sat:
        problem = "z3 contradicts accepted evidence; this is a bug in certify or in z3"
        raise KernelError("disagreement", problem, expected="unsat", found=solver.model())
    if answer != z3.unsat and "keyboard" in solver.reason_unknown():
        raise KeyboardInterrupt
    return bool(answer == z3.unsat)


def second_opinion(
    lemmas: list[SignClaim], plain: Iterator[SignClaim], mode: Mode, tick: Callable[..., None]
) -> Settled:
    if mode == "exact":
        return Settled(mode, len(lemmas))
    claims = lemmas + list(plain if mode == "z3" else islice(plain, SMALL + 1))
    complete = mode == "z3" or len(claims) <= SMALL
    if not complete:
        spent = 0
        claims = [c for c in lemmas if (spent := spent + _degree(c.conditions)) <= BUDGET]
    if not claims:
        return Settled(mode, len(lemmas), complete=complete)
    import z3

    solver = z3.Tactic("qfnra-nlsat", z3.Context()).solver()
    solver.set(rlimit=_EFFORT[mode][0], timeout=_EFFORT[mode][1])
    as_stated = without_u = 0
    for number, claim in enumerate(claims):
        tick("z3", number, len(claims))
        stalls = claim.without_u and _degree(claim.conditions) > _STALLS_ABOVE
        if not stalls and _refutes(z3, solver, claim.conditions):
            as_stated += 1
        elif claim.without_u and _refutes(z3, solver, claim.without_u):
            without_u += 1
        elif mode == "z3":
            raise Undecided("solver", "z3 gave up on a sign claim", found=smt2(claim.conditions))
    return Settled(mode, len(lemmas), len(claims), as_stated + without_u, without_u, complete)
