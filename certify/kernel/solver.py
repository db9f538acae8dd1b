"""The second opinion: z3 is asked the sign claims that exact evidence has settled.

Nothing here can make a claim pass. z3 can only confirm, give up, or expose a bug of ours.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, Literal, NamedTuple

from flint import fmpq, fmpq_poly

from .bounds import plain_sign
from .budget import spend
from .errors import KernelError, Undecided
from .family import HIGH, LOW, RING, Poly

Mode = Literal["auto", "z3", "exact"]
Conditions = Sequence[Sequence[tuple[Poly | fmpq_poly, bool]]]
"""A conjunction of disjunctions of (p, strict), for p > 0 or p ≥ 0. A fmpq_poly is in α."""

SMALL = 100
"""A certificate with at most this many sign claims is small: `auto` asks all of them."""
BUDGET = 64
"""Of a large one, `auto` asks lemmas until their degrees add up to this."""
_EFFORT = {"auto": (30_000, 1_000, 100_000), "z3": (5_000_000, 20_000, 4_000_000)}
"""For one question: z3's repeatable resource limit, milliseconds for what that overlooks, and
its greatest length."""
_STALLS_ABOVE = 6
"""Past this degree, z3 is asked the form without u at once."""
_PATIENCE = 5
"""`auto` stops asking when z3 has given up on this many claims."""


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
        exact = f"signs: proved by exact bounds (sign lemmas: {self.lemmas})"
        if not self.asked:
            return f"{exact}; z3 not asked"
        note = f", {self.without_u} of them with u removed" if self.without_u else ""
        scope = "sign claims there are" if self.complete else "it was asked"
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
    spend(_length(conditions) // 4)
    lines = []
    for v, low, high in islice(zip(RING.names(), LOW, HIGH, strict=True), 1, None):
        lines += [f"(declare-const {v} Real)", f"(assert (< {_number(low)} {v} {_number(high)}))"]
    clauses = (_apply("or", [_inequality(*atom) for atom in clause]) for clause in conditions)
    return "\n".join([*lines, *(f"(assert {clause})" for clause in dict.fromkeys(clauses))])


def _degree(conditions: Conditions) -> int:
    atoms = (p for clause in conditions for p, _ in clause)
    return int(max(p.total_degree() if isinstance(p, Poly) else p.degree() for p in atoms))


def _length(conditions: Conditions) -> int:
    """SMT-LIB has no powers, so a term is as long as its degree."""
    return sum(len(p) for clause in conditions for p, _ in clause) * _degree(conditions)


def _z3(mode: Mode) -> Callable[[Conditions], bool]:
    """Gives a function that says whether z3 finds conditions unsatisfiable.

    z3 runs in a thread of its own. On long numbers it heeds neither its limits nor a Ctrl-C,
    so this one never waits for it to stop. Once it is left running, it is asked no more.
    """
    from queue import Empty, SimpleQueue
    from threading import Thread

    import z3

    solver = z3.Tactic("qfnra-nlsat", z3.Context()).solver()
    rlimit, timeout, length = _EFFORT[mode]
    solver.set(rlimit=rlimit, timeout=timeout, ctrl_c=False)
    answers = SimpleQueue[Any]()
    running = False

    def ask(text: str) -> None:
        try:
            solver.reset()
            solver.from_string(text)
            answers.put(solver.check())
        except z3.Z3Exception:  # It has run out of memory, or been interrupted.
            answers.put(z3.unknown)

    def refutes(conditions: Conditions) -> bool:
        nonlocal running
        if running or not conditions or _length(conditions) > length:
            return False
        running = True
        Thread(target=ask, args=[smt2(conditions)], daemon=True).start()
        try:
            answer = answers.get(timeout=2 * timeout / 1000)
            running = False
        except Empty:
            return False
        finally:
            if running:
                solver.ctx.interrupt()
        if answer == z3.sat:
            problem = "z3 contradicts accepted evidence; this is a bug in certify or in z3"
            raise KernelError("disagreement", problem, expected="unsat", found=solver.model())
        return bool(answer == z3.unsat)

    return refutes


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
    as_stated = without_u = 0
    refutes = _z3(mode)
    for number, claim in enumerate(claims):
        tick("z3", number, len(claims))
        stalls = claim.without_u and _degree(claim.conditions) > _STALLS_ABOVE
        if not stalls and refutes(claim.conditions):
            as_stated += 1
        elif refutes(claim.without_u):
            without_u += 1
        elif mode == "z3":
            stated = [f"{p} {'>' if strict else '>='} 0" for ((p, strict),) in claim.conditions]
            raise Undecided("solver", "z3 gave up on a sign claim", found=", ".join(stated))
        elif number + 1 - as_stated - without_u == _PATIENCE:
            complete = complete and number + 1 == len(claims)
            break
    return Settled(mode, len(lemmas), number + 1, as_stated + without_u, without_u, complete)
