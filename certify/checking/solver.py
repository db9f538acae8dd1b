"""The second opinion: z3 is asked the sign claims that exact evidence has settled.

Nothing here can make a claim pass. z3 can only confirm, give up, or expose a bug of ours.
"""

from collections.abc import Sequence
from contextlib import suppress
from hashlib import sha256
from itertools import islice
from typing import Any, ClassVar, Literal, NamedTuple

from certify.checking.sign_claims import Conditions, SignClaim, SignClaims
from certify.checking.smt import degree, length, smt2
from certify.kernel.core.budget import budget
from certify.kernel.core.errors import KernelError, Undecided
from certify.kernel.core.family import Family
from certify.kernel.kinds import Tick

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
_EASY_DEGREE, _BATCH = 2, 200
"""Claims up to this degree are asked so many at a time: a question costs more than its answer."""
_REMEMBERED = 100_000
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


class _Z3:
    """Asks whether conditions are unsatisfiable.

    z3 runs in a thread of its own. On long numbers it heeds neither its limits nor a Ctrl-C,
    so this one never waits for it to stop. Once it is left running, it is asked no more.
    """

    spare_contexts: ClassVar[list[Any]] = []
    """Making a context takes longer than checking a small certificate. What it was asked before
    may change z3's effort, so only `auto` reuses one: there, giving up changes no verdict."""
    refuted: ClassVar[set[bytes]] = set()
    """The digests of the questions that it has answered `unsat` for `auto`. Related certificates
    share lemmas, and the same text would get the same answer."""

    def __init__(self, mode: Mode) -> None:
        import z3

        self.mode, self.running = mode, False
        self.context = None
        if mode == "auto":
            with suppress(IndexError):
                self.context = self.spare_contexts.pop()
        self.context = self.context or z3.Context()
        self.solver = z3.Tactic("qfnra-nlsat", self.context).solver()

    def close(self) -> None:
        if self.mode == "auto" and not self.running:
            del self.solver  # It must be freed before another thread can take the context.
            self.spare_contexts.append(self.context)

    def refutes(self, alternatives: Sequence[Conditions], family: Family) -> bool:
        """Whether it finds that no θ meets any of them."""
        from queue import Empty, SimpleQueue
        from threading import Thread

        import z3

        rlimit, timeout, longest = _EFFORT[self.mode]
        if self.running or not all(alternatives) or sum(map(length, alternatives)) > longest:
            return False
        text = smt2(alternatives, family)
        question = sha256(text.encode()).digest()
        if self.mode == "auto" and question in self.refuted:
            return True
        self.solver.set(rlimit=rlimit, timeout=timeout, ctrl_c=False)
        answers = SimpleQueue[Any]()
        self.running = True
        Thread(target=self._ask, args=[text, answers], daemon=True).start()
        try:
            answer = answers.get(timeout=2 * timeout / 1000)
            self.running = False
        except Empty:
            return False
        finally:
            if self.running:
                self.solver.ctx.interrupt()
        if answer == z3.sat:
            problem = "z3 contradicts accepted evidence; this is a bug in certify or in z3"
            raise KernelError("disagreement", problem, expected="unsat", found=self.solver.model())
        if self.mode == "auto" and answer == z3.unsat and len(self.refuted) < _REMEMBERED:
            self.refuted.add(question)
        return bool(answer == z3.unsat)

    def _ask(self, text: str, answers: Any) -> None:
        import z3

        try:
            self.solver.reset()
            self.solver.from_string(text)
            answers.put(self.solver.check())
        except z3.Z3Exception:  # It has run out of memory, or been interrupted.
            answers.put(z3.unknown)


def _chosen(every: SignClaims, mode: Mode) -> tuple[list[SignClaim], bool]:
    """The claims to ask, and whether they are all that there are."""
    if mode == "z3":
        return [*every.lemmas, *every.plain], True
    plain = _plain_if_few(every)
    if plain is not None:
        return [*every.lemmas, *plain], True
    chosen, spent = [], 0
    for claim in every.lemmas:
        spent += degree(claim.conditions)
        if spent > BUDGET:
            break
        chosen.append(claim)
    return chosen, False


def _plain_if_few(every: SignClaims) -> list[SignClaim] | None:
    """A few distinct claims may hide among more entries than the check has looked at singly."""
    with budget(0), suppress(Undecided):
        plain = list(islice(every.plain, max(SMALL + 1 - every.lemma_count, 0)))
        if every.lemma_count + len(plain) <= SMALL:
            return plain
    return None


def second_opinion(every: SignClaims, mode: Mode, tick: Tick) -> Settled:
    if mode == "exact":
        return Settled(mode, every.lemma_count)
    claims, complete = _chosen(every, mode)
    if not claims:
        return Settled(mode, every.lemma_count, complete=complete)
    solver = _Z3(mode)
    left = _left_by_batches(claims, solver, tick)
    confirmed, without_u, given_up = len(claims) - len(left), 0, 0
    for claim in left:
        tick("z3", confirmed + given_up, len(claims))
        stalls = claim.without_u and degree(claim.conditions) > _STALLS_ABOVE
        if not stalls and solver.refutes([claim.conditions], claim.family):
            confirmed += 1
        elif solver.refutes([claim.without_u], claim.family):
            confirmed += 1
            without_u += 1
        elif mode == "z3":
            stated = [f"{p} {'>' if strict else '>='} 0" for ((p, strict),) in claim.conditions]
            raise Undecided("solver", "z3 gave up on a sign claim", found=", ".join(stated))
        elif (given_up := given_up + 1) == _PATIENCE:
            break
    solver.close()
    asked = confirmed + given_up
    complete = complete and asked == len(claims)
    return Settled(mode, every.lemma_count, asked, confirmed, without_u, complete)


def _left_by_batches(claims: list[SignClaim], solver: _Z3, tick: Tick) -> list[SignClaim]:
    """Asks the easy claims many at a time, and gives those that remain to be asked alone."""
    easy: list[SignClaim] = []
    left: list[SignClaim] = []
    for claim in claims:
        (easy if degree(claim.conditions) <= _EASY_DEGREE else left).append(claim)
    for start in range(0, len(easy), _BATCH):
        tick("z3", start, len(claims))
        batch = easy[start : start + _BATCH]
        # A certificate has one family.
        if not solver.refutes([claim.conditions for claim in batch], batch[0].family):
            left += batch
    return left
