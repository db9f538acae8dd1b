"""Lean's rule for a threshold, which is proved sound, draws the line where the kernel's does."""

import pytest

import certify
from tests.samples import GALLERY

TEST = """
open Checker in
def passes (N₀ : Nat) : Bool :=
  let line (a b : Rat) := (Polynomial.N.scale a).add (.const b)
  let vector : PerClass _ :=
    ⟨line (-6 / 5) 2000, line (8986 / 7) 3, line (4986 / 7) 3, line 1298 3, line 698 3⟩
  match certificate with
  | .locality c => (checkThreshold ⟨c.expression, ⟨2 / 7, 3 / 10, 3 / 5⟩, N₀, vector.get⟩).isOk
  | _ => false

example : passes {0} ∧ ¬ passes ({0} - 1) := by decide +kernel
"""


@pytest.mark.lean
def test_the_threshold_that_at_prints(run_lean):
    file = GALLERY / "estar-clamped.locality.json"
    (vector,) = certify.at(file, "2/7,3/10,3/5")
    compiled, output = run_lean(certify.explain(file).lean() + TEST.format(vector.threshold))
    assert compiled, output
