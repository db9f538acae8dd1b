"""The second opinion: z3 is asked the sign claims that exact evidence has settled.

Nothing here can make a claim pass. z3 can only confirm, give up, or expose a bug of ours.
"""

from collections.abc import Callable
from itertools import islice
from typing import Any, Literal, NamedTuple

from .errors import KernelError, Undecided
from .family import Family
from .kinds import Tick
from .sign_claims import Conditions, SignClaim, SignClaims
from .smt import degree, length, smt2

Mode = Literal["auto", "z3", "exact"]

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


def _z3(mode: Mode) -> Callable[[Conditions, Family], bool]:
    """Gives a function that says whether z3 finds conditions unsatisfiable.

    z3 runs in a thread of its own. On long numbers it heeds neither its limits nor a Ctrl-C,
    so this one never waits for it to stop. Once it is left running, it is asked no more.
    """
    from queue import Empty, SimpleQueue
    from threading import Thread

    import z3

    solver = z3.Tactic("qfnra-nlsat", z3.Context()).solver()
    rlimit, timeout, longest = _EFFORT[mode]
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

    def refutes(conditions: Conditions, family: Family) -> bool:
        nonlocal running
        if running or not conditions or length(conditions) > longest:
            return False
        running = True
        Thread(target=ask, args=[smt2(conditions, family)], daemon=True).start()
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


def _chosen(every: SignClaims, mode: Mode) -> tuple[list[SignClaim], bool]:
    """The claims to ask, and whether they are all that there are."""
    if mode == "z3":
        return [*every.lemmas, *every.plain], True
    plain = list(islice(every.plain, max(SMALL + 1 - every.lemma_count, 0)))
    if every.lemma_count + len(plain) <= SMALL:
        return [*every.lemmas, *plain], True
    chosen, spent = [], 0
    for claim in every.lemmas:
        spent += degree(claim.conditions)
        if spent > BUDGET:
            break
        chosen.append(claim)
    return chosen, False


def second_opinion(every: SignClaims, mode: Mode, tick: Tick) -> Settled:
    if mode == "exact":
        return Settled(mode, every.lemma_count)
    claims, complete = _chosen(every, mode)
    if not claims:
        return Settled(mode, every.lemma_count, complete=complete)
    as_stated = without_u = 0
    refutes = _z3(mode)
    for number, claim in enumerate(claims):
        tick("z3", number, len(claims))
        stalls = claim.without_u and degree(claim.conditions) > _STALLS_ABOVE
        if not stalls and refutes(claim.conditions, claim.family):
            as_stated += 1
        elif refutes(claim.without_u, claim.family):
            without_u += 1
        elif mode == "z3":
            stated = [f"{p} {'>' if strict else '>='} 0" for ((p, strict),) in claim.conditions]
            raise Undecided("solver", "z3 gave up on a sign claim", found=", ".join(stated))
        elif number + 1 - as_stated - without_u == _PATIENCE:
            complete = complete and number + 1 == len(claims)
            break
    return Settled(mode, every.lemma_count, number + 1, as_stated + without_u, without_u, complete)
