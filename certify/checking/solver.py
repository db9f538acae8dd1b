"""The second opinion: z3 is asked the sign claims that exact evidence has settled.

Nothing here can make a claim pass. z3 can only confirm, give up, or expose a bug of ours.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from hashlib import sha256
from itertools import islice
from time import monotonic
from typing import TYPE_CHECKING, Any, ClassVar

from certify.checking.sign_claims import (
    Conditions,
    SignClaim,
    degree,
    lemma_claims,
    length,
    plain_claim,
    plain_signs,
    smt2,
)
from certify.checking.verdict import Mode, Settled
from certify.kernel.core.budget import allowance, budget
from certify.kernel.core.errors import KernelError, Undecided
from certify.kernel.core.family import Family
from certify.support.progress import Progress

if TYPE_CHECKING:
    from certify.kernel.verdict import AnyProof

MOST_ASKED = 20_000
"""`auto` asks every sign claim up to so many, the lemmas first."""
_EFFORT = {"auto": (100_000, 1_000, 100_000), "z3": (5_000_000, 20_000, 4_000_000)}
"""For one question: z3's repeatable resource limit, milliseconds for what that overlooks, and
its greatest length."""
_STALLS_ABOVE = 6
"""Past this degree, z3 is asked the form without u at once."""
_FEW_CURVED = 100
"""With more lemmas about curved walls, `auto` asks their form without u, at a fifth of the cost."""
_PLAIN_BATCH, _LINEAR_BATCH, _CURVED_BATCH = 200, 20, 5
"""So many claims share a question, which costs more than its answer. z3 sorts the roots of all the
polynomials in a question, so the more roots they have in Θ, the fewer go together."""
_REMEMBERED = 100_000
_PATIENCE, _SECONDS = 5, 60
"""`auto` stops asking when z3 has given up on this many claims, or after so long in all."""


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
        self.deadline = monotonic() + _SECONDS
        self.context = None
        if mode == "auto":
            with suppress(IndexError):
                self.context = self.spare_contexts.pop()
        self.context = self.context or z3.Context()
        # This is `qfnra-nlsat` without its preparations, which take longer than most answers.
        nlsat = z3.With(z3.Tactic("nlsat", self.context), factor=mode == "z3")
        self.solver = z3.Then("simplify", "tseitin-cnf", nlsat, ctx=self.context).solver()

    @property
    def is_out_of_time(self) -> bool:
        return self.mode == "auto" and monotonic() > self.deadline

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
    if not (total := len(lemmas) + len(plain)):
        return Settled(mode, proof.sign_lemmas, complete=count == 0, claims=count)
    solver, left = _Z3(mode), list[SignClaim]()
    confirmed = without_u = given_up = 0
    for batch, removes_u in _batches(lemmas, plain, mode):
        progress("z3", confirmed, total)
        questions = [claim.without_u if removes_u else claim.conditions for claim in batch]
        # A certificate has one family.
        if (
            len(batch) > 1
            and not solver.is_out_of_time
            and solver.refutes(questions, batch[0].family)
        ):
            confirmed += len(batch)
            without_u += len(batch) if removes_u else 0
        else:
            left += batch
    for claim in left:
        if given_up == _PATIENCE or solver.is_out_of_time:
            break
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
        else:
            given_up += 1
    solver.close()
    asked = confirmed + given_up
    return Settled(mode, proof.sign_lemmas, asked, confirmed, without_u, asked == count, count)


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


def _batches(
    lemmas: list[SignClaim], plain: list[SignClaim], mode: Mode
) -> Iterator[tuple[list[SignClaim], bool]]:
    """Each claim is in one batch, and each batch says whether it is asked without u."""
    linear, curved = _split(lemmas, lambda claim: degree(claim.conditions) <= 1)
    is_quick = mode == "auto" and len(curved) > _FEW_CURVED
    reduced, whole = _split(curved, lambda claim: is_quick and claim.without_u)
    easy, hard = _split(plain, lambda claim: degree(claim.conditions) <= _STALLS_ABOVE)
    for claims, size in (
        (linear, _LINEAR_BATCH),
        (reduced, _CURVED_BATCH),
        (easy, _PLAIN_BATCH),
        (whole + hard, 1),
    ):
        for start in range(0, len(claims), size):
            yield claims[start : start + size], claims is reduced


def _split(
    claims: list[SignClaim], test: Callable[[SignClaim], object]
) -> tuple[list[SignClaim], list[SignClaim]]:
    passing: list[SignClaim] = []
    others: list[SignClaim] = []
    for claim in claims:
        (passing if test(claim) else others).append(claim)
    return passing, others
