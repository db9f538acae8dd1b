"""The second opinion: z3 is asked the sign claims that exact evidence has settled.

Nothing here can make a claim pass. z3 can only confirm, give up, or expose a bug of ours.
"""

from collections.abc import Sequence
from contextlib import suppress
from hashlib import sha256
from itertools import islice
from typing import TYPE_CHECKING, Any, ClassVar

from certify.checking.sign_claims import (
    Conditions,
    SignClaim,
    lemma_claims,
    plain_claim,
    plain_signs,
)
from certify.checking.smt import degree, length, smt2
from certify.checking.verdict import Mode, Settled
from certify.kernel.core.budget import allowance, budget
from certify.kernel.core.errors import KernelError, Undecided
from certify.kernel.core.family import Family
from certify.support.progress import Progress

if TYPE_CHECKING:
    from certify.kernel.verdict import AnyProof

MOST_ASKED = 20_000
"""`auto` asks every sign claim up to so many, the lemmas first."""
_EFFORT = {"auto": (30_000, 1_000, 100_000), "z3": (5_000_000, 20_000, 4_000_000)}
"""For one question: z3's repeatable resource limit, milliseconds for what that overlooks, and
its greatest length."""
_STALLS_ABOVE = 6
"""Past this degree, z3 is asked the form without u at once."""
_BATCH = 200
"""Easy claims are asked so many at a time: a question costs more than its answer."""
_REMEMBERED = 100_000
_PATIENCE = 5
"""`auto` stops asking when z3 has given up on this many claims."""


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
        # This is `qfnra-nlsat` without its preparations, which take longer than most answers.
        self.solver = z3.Then("simplify", "tseitin-cnf", "nlsat", ctx=self.context).solver()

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


def second_opinion(proof: "AnyProof", mode: Mode, file_bytes: int, progress: Progress) -> Settled:
    lemmas, plain, count = _chosen(proof, mode, file_bytes)
    settled = Settled(mode, proof.sign_lemmas, complete=count == 0, claims=count)
    if not (total := len(lemmas) + len(plain)):
        return settled
    solver = _Z3(mode)
    # Curved walls share no work, so z3 is far slower on a batch of such lemmas than on each alone.
    left = _left_by_batches(lemmas, 1, solver, progress)
    left += _left_by_batches(plain, _STALLS_ABOVE, solver, progress)
    confirmed, without_u, given_up = total - len(left), 0, 0
    for claim in left:
        progress("z3", confirmed + given_up, total)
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
    counts = {"asked": asked, "confirmed": confirmed, "without_u": without_u}
    return Settled(mode, proof.sign_lemmas, **counts, complete=asked == count, claims=count)


def _chosen(
    proof: "AnyProof", mode: Mode, file_bytes: int
) -> tuple[list[SignClaim], list[SignClaim], int | None]:
    """The lemmas and the plain signs to ask, and how many sign claims there are."""
    if mode == "z3":
        lemmas, plain = list(lemma_claims(proof)), list(map(plain_claim, plain_signs(proof)))
        return lemmas, plain, len(lemmas) + len(plain)
    lemmas, plain, count = list(islice(lemma_claims(proof), MOST_ASKED)), [], proof.sign_lemmas
    # The shortcuts bound many entries at once, so listing them can be far more work than the check.
    with suppress(Undecided), budget(allowance(file_bytes)):
        for p in plain_signs(proof):
            if count < MOST_ASKED:
                plain.append(plain_claim(p))
            count += 1
        return lemmas, plain, count
    return lemmas, plain, None


def _left_by_batches(
    claims: list[SignClaim], up_to_degree: int, solver: _Z3, progress: Progress
) -> list[SignClaim]:
    """Asks the easy claims many at a time, and gives those that remain to be asked alone."""
    easy: list[SignClaim] = []
    left: list[SignClaim] = []
    for claim in claims:
        (easy if degree(claim.conditions) <= up_to_degree else left).append(claim)
    for start in range(0, len(easy), _BATCH):
        progress("z3", start, len(claims))
        batch = easy[start : start + _BATCH]
        # A certificate has one family.
        if not solver.refutes([claim.conditions for claim in batch], batch[0].family):
            left += batch
    return left
