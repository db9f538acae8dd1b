import Beyond.Reals.Halving

/-! # A complete field has square roots, and so the golden ratio -/

namespace Beyond

open Paper Lean.Grind

variable {K : Type} [ArchimedeanField K]

/-- The least upper bound of the numbers whose square is at most `a`. -/
theorem sqrt_exists (complete : Complete K) {a : K} (nonneg : 0 ≤ a) :
    ∃ r, 0 ≤ r ∧ r * r = a := by
  obtain ⟨r, above, least⟩ := complete (fun s => 0 ≤ s ∧ s * s ≤ a) ⟨0, by grind⟩
    ⟨a + 1, fun s ⟨low, _⟩ => Std.not_lt.mp fun _ => by
      have := OrderedRing.mul_le_mul_of_nonneg_left (show 1 ≤ s by grind) low
      grind⟩
  have low : 0 ≤ r := above 0 (by grind)
  refine ⟨r, low, Std.le_antisymm (Std.not_lt.mp fun large => ?_) (Std.not_lt.mp fun small => ?_)⟩
  · obtain ⟨n, fine⟩ := (eventually_halved_lt (2 * r) (ε := r * r - a) (by grind)).exists
    have pos := halved_pos (K := K) n
    generalize (halved n : K) = ε at fine pos
    have := least (r - ε) fun s member => Std.not_lt.mp fun near => by
      have le := above s member
      clear above least
      have := mul_le_mul (x := r - s) (y := r + s) (a := ε) (b := 2 * r)
        (by grind) (by grind) (by grind) (by grind)
      grind
    clear above least
    grind
  · obtain ⟨n, fine⟩ := (eventually_halved_lt (2 * r + 1) (ε := a - r * r) (by grind)).exists
    have pos := halved_pos (K := K) n
    have := OrderedRing.mul_le_mul_of_nonneg_left (halved_le (K := K) n).1 (Std.le_of_lt pos)
    generalize (halved n : K) = ε at fine pos this
    have := above (r + ε) (by clear above least; grind)
    clear above least
    grind

theorem golden_ratio_exists : Golden_Ratio_Exists K := fun complete => by
  obtain ⟨r, low, square⟩ := sqrt_exists complete (a := 5) (by grind)
  refine ⟨(1 + r) / 2, by grind, Std.not_le.mp fun small => ?_⟩
  have := mul_le_mul (a := 1) (b := 1) low low (by grind) (by grind)
  grind

end Beyond
