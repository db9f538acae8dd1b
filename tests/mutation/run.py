"""Mutate certificates, and hold both checkers to each other and to plain evaluation.

    python -m tests.mutation.run --lean [--seed 0] [--rounds 1] [--kind KIND ...]

A round changes every field of every base in turn, then makes twice as many changes at random.
"""

import argparse
import json
import random
import sys
from collections import Counter
from functools import cache
from itertools import islice

from certify.checking.lean_checker import ask_lean, build_checker
from certify.checking.solver import second_opinion
from certify.kernel.core.errors import KernelError
from certify.kernel.core.expression import read_expression
from certify.kernel.verdict import verify
from certify.support.progress import silent
from tests import plain
from tests.kernel.forge import outcome
from tests.mutation.bases import bases
from tests.mutation.mutants import Mutator
from tests.mutation.truth import falsehoods
from tests.samples import random_theta

_BATCH = 500


def mutators(kinds=None):
    return [Mutator(name, c) for name, c in bases().items() if not kinds or c["kind"] in kinds]


def at_random(rng, count, kinds=None):
    everyone = mutators(kinds)
    return (everyone[i % len(everyone)].anywhere(rng) for i in range(count))


def one_round(rng, kinds=None):
    count = 0
    for mutator in mutators(kinds):
        for mutant in mutator.in_turn(rng):
            count += 1
            yield mutant
    yield from at_random(rng, 2 * count, kinds)


@cache
def _digest(base):
    return read_expression(bases()[base]["expression"], inexact=True).digest


def _with_enough_features(expression, rng):
    """A hub family for an expression with several features, or None for the paper's."""
    features = max(step.get("index", 1) for step in expression["steps"])
    rows = [[rng.randrange(2) for _ in range(6)] for _ in range(features)]
    return {"branches": [], "features": rows} if features > 1 else None


def judge(mutant, rng):
    """The kernel's verdict, and what is wrong with it."""
    about_signs = mutant.path[0] in ("polynomials", "auxiliary", "lemmas")
    try:
        result = verify(mutant.data, "plain")
        if about_signs:
            second_opinion(result.proof, "auto", len(mutant.data), silent)
    except KernelError as error:
        verdict = "undecided" if error.code == "limit" else error.verdict
        return verdict, [str(error)] if error.status == 70 else []
    except Exception as error:
        return "undecided", [f"a traceback: {error!r}"]
    certificate, base = json.loads(mutant.data), bases()[mutant.base]
    try:
        faults = falsehoods(certificate, rng)
    except Exception as error:
        return "verified", [f"plain evaluation cannot read it: {error!r}"]
    if "expression" in base and result.proof.subjects["expression"].digest == _digest(mutant.base):
        theta = random_theta(rng)
        hub = base.get("family") or _with_enough_features(base["expression"], rng)
        values = [plain.on_family(c["expression"], theta, 5, hub) for c in (certificate, base)]
        faults += ["another expression has the same digest"] * (values[0] != values[1])
    return "verified", faults


def _with_the_shortcuts(mutant, plainly):
    """What is wrong with their verdict, given that of the rules alone."""
    try:
        verdict = outcome(mutant.data, way="shortcuts")["verdict"]
    except Exception as error:
        return [f"a traceback: {error!r}"]
    return [f"the rules say {plainly}, the shortcuts {verdict}"] * (verdict != plainly)


def examine(mutants, rng, checker=None):
    """Counts of (kind, the kernel's verdict, Lean's), and faults. Past a limit, none is decided."""
    counts, faults = Counter(), []
    while batch := list(islice(mutants, _BATCH)):
        answers = ask_lean(checker, [m.data for m in batch]) if checker else [None] * len(batch)
        for mutant, lean in zip(batch, answers, strict=True):
            verdict, found = judge(mutant, rng)
            kind = bases()[mutant.base]["kind"]
            if kind in ("locality", "separation") and verdict != "undecided":
                found += _with_the_shortcuts(mutant, verdict)
            if kind == "ball-refutation":  # Lean has no real numbers.
                lean = None
            counts[kind, verdict, lean.verdict if lean else "not asked"] += 1
            if lean and "stopped with status" in lean.reason:
                found.append(f"Lean crashed: {lean.reason}")
            both = {verdict, lean.verdict} if lean else set()
            if len(both) == 2 and "verified" in both and "undecided" not in both:
                found.append(f"the kernel says {verdict}, Lean {lean.verdict}: {lean.reason}")
            faults += [(fault, mutant) for fault in found]
    return counts, faults


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--lean", action="store_true")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--rounds", type=int, default=1)
    parser.add_argument("--kind", nargs="+", help="only the bases of these kinds")
    args = parser.parse_args()
    rng = random.Random(args.seed)
    mutants = (mutant for _ in range(args.rounds) for mutant in one_round(rng, args.kind))
    counts, faults = examine(mutants, random.Random(0), build_checker() if args.lean else None)
    for fault, mutant in faults:
        print(f"{mutant.base} at {mutant.path}: {fault}\n  {mutant.data!r}")
    for (kind, kernel, lean), count in sorted(counts.items()):
        print(f"{kind:17}  kernel {kernel:9}  Lean {lean:9} {count:7,}")
    certificates = len(mutators(args.kind))
    print(f"{counts.total():,} mutants of {certificates} certificates; faults: {len(faults)}")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
