import Beyond.Reals.Field

/-! # The reals are complete -/

namespace Beyond.Real

open Paper Lean.Grind Classical

/-- For each n, take a rational upper bound that is none once 1/2ⁿ is taken off. These form a
Cauchy sequence, whose real is the least upper bound. -/
theorem complete : Complete Real := fun S ⟨s, mem⟩ ⟨B, bound⟩ => by
  let U (q : Rat) := ∀ s, S s → s ≤ ofRat q
  have up {p q} (hp : ¬ U p) (hq : U q) : p < q := byContradiction fun no => by
    by_cases e : q = p
    · exact hp (e ▸ hq)
    · exact hp fun s m => Std.le_trans (hq s m) (Std.le_of_lt (ofRat_lt (by clear hp hq; grind)))
  obtain ⟨high, above, _⟩ := between (x := B) (y := B + 1) (by grind)
  obtain ⟨low, _, below⟩ := between (x := s - 1) (y := s) (by grind)
  have Uhigh : U high := fun s m => Std.le_trans (bound s m) (Std.le_of_lt above)
  have Ulow : ¬ U low := fun h => h s mem below
  have edge (n : Nat) : ∃ q, U q ∧ ¬ U (q - halved n) := byContradiction fun no => by
    have all (k : Nat) : U (high - k * halved n) := by
      induction k with
      | zero => rwa [show high - (0 : Nat) * halved n = high by grind]
      | succ k ih =>
        rw [show high - (k + 1 : Nat) * halved n = high - k * halved n - halved n by grind]
        exact byContradiction fun h => no ⟨_, ih, h⟩
    obtain ⟨k, far⟩ := (eventually_lt_mul (high - low) (halved_pos n)).exists
    have := up Ulow (all k)
    clear all no up; grind
  obtain ⟨q, spec⟩ := axiomOfChoice edge
  have cross (m n) : q m - halved m < q n := up (spec m).2 (spec n).1
  let a : Cauchy := ⟨q, fun ε pos => have ⟨m, hm⟩ := (eventually_halved_lt 1 pos).exists
    ⟨q m, (eventually_halved_lt 1 pos).mono fun n _ => by
      have := cross m n; have := cross n m; clear cross spec up edge; grind [abs]⟩⟩
  refine ⟨mk a, fun t m lt => ?_, fun C bound lt => ?_⟩
  · obtain ⟨r, h, k⟩ := between lt
    replace h := mk_lt.mp h
    obtain ⟨δ, _, h⟩ := h
    obtain ⟨n, h⟩ := h.exists
    have := up (fun u => u t m k) (spec n).1
    simp only [Cauchy.const, a] at h; grind only
  · obtain ⟨r, k, h⟩ := between lt
    obtain ⟨δ, pos, h⟩ := mk_lt.mp h
    obtain ⟨n, h, _⟩ := (h.and (eventually_halved_lt 1 pos)).exists
    have := up (spec n).2 (fun s m => Std.le_trans (bound s m) (Std.le_of_lt k))
    simp only [Cauchy.const, a] at h; grind only

end Beyond.Real
