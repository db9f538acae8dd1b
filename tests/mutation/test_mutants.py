"""The quick part of the mutation suite, and the test that the kernel's tests have teeth."""

import os
import random
import re
import subprocess
import sys

import pytest

from certify.kernel.core.family import Family
from certify.kernel.locality import lemmas, records
from certify.kernel.refutation import verify as refutation
from certify.kernel.verdict import KINDS
from tests.kernel.forge import encoded
from tests.mutation.bases import bases
from tests.mutation.mutants import Mutator
from tests.mutation.run import at_random, examine
from tests.mutation.truth import falsehoods
from tests.samples import ROOT


@pytest.mark.slow
def test_the_bases_are_true_and_use_the_whole_format():
    assert [falsehoods(c, random.Random(0)) for c in bases().values()] == [[]] * len(bases())
    text = b"".join(map(encoded, bases().values())).decode()
    used = ["locality", "refutation", "separation", "split", "product", "sum", "layer", "times"]
    used += ['op": "total', 'identity": \\[', 'point": null', 'literal": true', 'auxiliary": \\["']
    assert [word for word in used if not re.search(f'"{word}', text)] == []


@pytest.mark.slow
def test_accepted_mutants_are_true():
    rng = random.Random(1)
    counts, faults = examine(at_random(rng, 3000), rng)
    assert faults == []
    for verdict in ("verified", "rejected", "malformed"):
        assert sum(counts[kind, verdict, "not asked"] for kind in KINDS) > 100


@pytest.mark.lean
def test_the_two_checkers_agree_on_mutants(lean_checker):
    rng = random.Random(2)
    counts, faults = examine(at_random(rng, 3000), rng, lean_checker)
    assert faults == []
    for kind in set(KINDS) - {"ball-refutation"}:
        assert counts[kind, "rejected", "rejected"] > 10, kind
        assert counts[kind, "malformed", "malformed"] > 10, kind
        assert not counts[kind, "verified", "undecided"], kind
    assert sum(counts[kind, "verified", "verified"] for kind in KINDS) > 100


@pytest.mark.slow
@pytest.mark.parametrize(
    ("base", "module", "name", "broken"),
    [
        ("pieces", records, "require_equal", lambda *arguments: None),
        ("all-rules", lemmas, "nowhere_positive", lambda *arguments: True),
        ("late.refutation", refutation, "_exact", lambda key, text, *_: refutation.number(text)),
        ("estar.separation", Family, "in_theta", lambda family, point: True),
    ],
)
def test_the_suite_exposes_a_broken_kernel(monkeypatch, base, module, name, broken):
    monkeypatch.setattr(module, name, broken)
    rng = random.Random(0)
    mutator = Mutator(base, bases()[base])
    _, faults = examine((mutator.anywhere(rng) for _ in range(300)), rng)
    assert any("traceback" not in fault for fault, _ in faults)


def teeth(*tests):
    command = [sys.executable, "-m", "tests.mutation.teeth", *tests]
    return subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8")


@pytest.mark.slow
@pytest.mark.skipif(not hasattr(os, "fork"), reason="it needs fork")
def test_disabling_any_check_of_the_kernel_fails_a_test():
    run = teeth()
    assert run.returncode == 0, run.stdout + run.stderr
    assert int(re.search(r"(\d+) checks disabled in turn; unnoticed: 0", run.stdout)[1]) > 100


@pytest.mark.skipif(not hasattr(os, "fork"), reason="it needs fork")
def test_a_check_that_no_test_needs_is_named():
    # This test is stopped by one half of a condition, and never by the other.
    run = teeth("tests/kernel/test_lemmas.py::test_wrong_evidence[two lower bounds]")
    assert run.returncode == 1
    assert ": lower.is_lower  ->  True" in run.stdout
    assert ": not upper.is_lower  ->  True" not in run.stdout
