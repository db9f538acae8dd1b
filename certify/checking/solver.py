"""The second opinion: z3 is asked the sign claims that exact evidence has settled.

Nothing here can make a claim pass. z3 can only confirm, give up, or expose a bug of ours.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from math import inf
from queue import Empty, SimpleQueue
from threading import Thread
from time import monotonic
from typing import TYPE_CHECKING, Any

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
_EFFORT = {"auto": (500_000, 1_000, 100_000), "z3": (5_000_000, 20_000, 4_000_000)}
"""For one question: z3's repeatable resource limit, milliseconds for what that overlooks, and
its greatest length."""
_STALLS_ABOVE = 6
"""Past this degree, z3 is asked the form without u at once."""
_FEW_CURVED = 100
"""With more lemmas about curved walls, `auto` asks their form without u, at a tenth of the cost."""
_BATCH = 200
"""So many claims share a question, which costs more than its answer."""
_PATIENCE, _SECONDS = 5, 60
"""`auto` stops asking when z3 has given up on this many claims, or after so long in all."""


class _Z3:
    """Asks whether conditions are unsatisfiable.

    z3 runs in a thread of its own. On long numbers it heeds neither its limits nor a Ctrl-C,
    so this one never waits for it to stop. Once it is left running, it is asked no more.
    """

    def __init__(self, mode: Mode) -> None:
        import z3

        self.mode, self.running, context = mode, False, z3.Context()
        # This is `qfnra-nlsat` without its preparations, which take longer than most answers.
        nlsat = z3.With(z3.Tactic("nlsat", context), factor=mode == "z3")
        together = z3.Then("simplify", "tseitin-cnf", nlsat, ctx=context)
        apart = z3.Then(z3.OrElse("split-clause", "skip", ctx=context), together)
        self.solvers = {False: together.solver(), True: apart.solver()}

    def refutes(
        self, alternatives: Sequence[Conditions], family: Family, apart: bool = False
    ) -> bool:
        """Whether it finds that no θ meets any of them.

        z3 sorts the roots of all the polynomials that it looks at together. So where they have
        roots in Θ, it is quicker if it takes the alternatives `apart`.
        """
        import z3

        rlimit, timeout, longest = _EFFORT[self.mode]
        if self.running or not all(alternatives) or sum(map(length, alternatives)) > longest:
            return False
        text, solver = smt2(alternatives, family), self.solvers[apart]
        solver.set(rlimit=rlimit, timeout=timeout, ctrl_c=False)
        answers = SimpleQueue[Any]()
        self.running = True
        Thread(target=_ask, args=[solver, text, answers], daemon=True).start()
        try:
            answer = answers.get(timeout=2 * timeout / 1000)
            self.running = False
        except Empty:
            return False
        finally:
            if self.running:
                solver.ctx.interrupt()
        if answer == z3.sat:
            problem = "z3 contradicts accepted evidence; this is a bug in certify or in z3"
            raise KernelError("disagreement", problem, expected="unsat", found=solver.model())
        return bool(answer == z3.unsat)


def _ask(solver: Any, text: str, answers: SimpleQueue[Any]) -> None:
    import z3

    try:
        solver.reset()
        solver.from_string(text)
        answers.put(solver.check())
    except z3.Z3Exception:  # It has run out of memory, or been interrupted.
        answers.put(z3.unknown)


def second_opinion(proof: "AnyProof", mode: Mode, file_bytes: int, progress: Progress) -> Settled:
    lemmas, plain, count = _chosen(proof, mode, file_bytes)
    if not (total := len(lemmas) + len(plain)):
        return Settled(mode, proof.sign_lemmas, complete=count == 0, claims=count)
    solver = _Z3(mode)
    deadline = monotonic() + _SECONDS if mode == "auto" else inf
    left: list[SignClaim] = []
    confirmed = without_u = given_up = 0
    for batch, highest, are_lemmas in _batches(lemmas, plain, mode):
        progress("z3", confirmed, total)
        questions = [_form(claim, highest) for claim in batch]
        reduced = sum(q is claim.without_u for q, claim in zip(questions, batch, strict=True))
        apart, family = are_lemmas or reduced > 0, batch[0].family  # A certificate has one family.
        if len(batch) > 1 and monotonic() < deadline and solver.refutes(questions, family, apart):
            confirmed += len(batch)
            without_u += reduced
        else:
            left += batch
    for claim in left:
        if given_up == _PATIENCE or monotonic() > deadline:
            break
        progress("z3", confirmed + given_up, total)
        stalls = _form(claim, _STALLS_ABOVE) is claim.without_u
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
) -> Iterator[tuple[list[SignClaim], int, bool]]:
    """Each with the highest degree that is asked with u, and whether its claims are lemmas."""
    is_quick = mode == "auto" and sum(degree(c.conditions) > 1 for c in lemmas) > _FEW_CURVED
    for claims, highest in ((lemmas, 1 if is_quick else _STALLS_ABOVE), (plain, _STALLS_ABOVE)):
        for start in range(0, len(claims), _BATCH):
            yield claims[start : start + _BATCH], highest, claims is lemmas


def _form(claim: SignClaim, highest: int) -> Conditions:
    """Above that degree it is the one without u, if the claim has one."""
    is_high = claim.without_u and degree(claim.conditions) > highest
    return claim.without_u if is_high else claim.conditions
