import Beyond.Family.Local
import Beyond.Screening.Negligible

/-! # The activation step: on each cell an entry is constant, or ends in one tail -/

namespace Beyond

open Paper Lean.Grind

variable {K : Type} [ArchimedeanField K] {p : Precision} {σ τ : K → K} {s : K} {x y : Nat → K}

theorem Tail.keeps_close (tail : Tail σ τ s p) (h : Close p x y) :
    Close p (fun N => σ (x N)) fun N => σ (y N) :=
  Close.apply (all := [()]) (by simp) (f := fun x => σ (x ()))
    (by cases p; exact .inl rfl; exact .inr tail.1) fun _ => h

/-- s·y grows at least like N. -/
def Grows (s : K) (y : Nat → K) : Prop := ∃ δ, 0 < δ ∧ Eventually fun N => N * δ ≤ s * y N

theorem grows_of_leading {coeffs : List K} (pos : 0 < s * leading coeffs) (c : K) :
    Grows s fun N => c + N * horner coeffs N := by
  have half : 0 < s * leading coeffs / 2 := by grind
  refine ⟨_, half,
    ((eventually_leading_le (x := fun N => (N : K)) (fun _ => Std.le_refl _) s pos).and
    (eventually_lt_mul (-(s * c)) half)).mono fun N ⟨above, _⟩ => ?_⟩
  have := OrderedRing.mul_le_mul_of_nonneg_left above (OrderedRing.natCast_nonneg (a := N))
  grind

theorem Grows.past (h : Grows s y) (B : K) : Eventually fun N => B ≤ s * y N :=
  have ⟨_, pos, grows⟩ := h
  (grows.and (eventually_lt_mul B pos)).mono (by grind)

/-- Some power of y outgrows any multiple of a power of N. -/
theorem Grows.dominates (h : Grows s y) (sign : s = -1 ∨ s = 1) (k : Nat) (c : K) :
    ∃ m : Nat, Eventually fun N => abs (c * (N : K) ^ k) ≤ abs (y N) ^ m := by
  have le_abs (a : K) : s * a ≤ abs a := by rcases sign with rfl | rfl <;> grind [abs]
  induction k generalizing c with
  | zero => exact ⟨1, (h.past (abs c)).mono fun N past => by
      rw [Semiring.pow_zero, Semiring.mul_one, Semiring.pow_one]
      exact Std.le_trans past (le_abs _)⟩
  | succ k ih =>
    obtain ⟨δ, pos, grows⟩ := h
    obtain ⟨m, ih⟩ := ih (c * δ⁻¹)
    refine ⟨m + 1, (ih.and grows).mono fun N ⟨ih, grows⟩ => ?_⟩
    have cancel : δ * δ⁻¹ = 1 := Field.mul_inv_cancel (Std.ne_of_lt pos).symm
    rw [Semiring.pow_succ, Semiring.pow_succ,
      show c * ((N : K) ^ k * N) = c * δ⁻¹ * (N : K) ^ k * (N * δ) by clear ih grows; grind]
    refine abs_mul_le ih ?_
    rw [abs_of_nonneg (mul_nonneg OrderedRing.natCast_nonneg (Std.le_of_lt pos))]
    exact Std.le_trans grows (le_abs _)

theorem Tail.close (tail : Tail σ τ s p) (sign : s = -1 ∨ s = 1) (grows : Grows s y) :
    Close p (fun N => σ (y N)) fun N => τ (y N) := by
  cases p
  · obtain ⟨B, same⟩ := tail
    exact close_exact.mpr ((grows.past B).mono fun _ => same _)
  · intro k c
    obtain ⟨m, dominates⟩ := grows.dominates sign k c
    obtain ⟨B, small⟩ := tail.2 m
    exact (dominates.and (grows.past B)).mono fun _ ⟨dominates, past⟩ =>
      Std.le_trans (abs_mul_le dominates (Std.le_refl _)) (small _ past)

/-- On each cell, σ acts on an entry as one of its tails does, or as a constant. -/
theorem settles {vars : List (Point K → K)} {entry : K → Point K → K} {low high : K → K}
    (h : A vars entry) (cylindrical : ∀ a, Poly vars a → Cylindrical a)
    (hLow : Tail σ low (-1) p) (hHigh : Tail σ high 1 p) :
    Cellwise fun U => ∃ τ : K → K, (τ = low ∨ τ = high ∨ ∃ c, τ = fun _ => c) ∧
      ∀ θ, U θ → Close p (fun N => σ (entry N θ)) fun N => τ (entry N θ) := by
  obtain ⟨c, _, poly, entry_eq⟩ := h
  obtain ⟨coeffs, polys, expansion⟩ := poly.expands
  refine (Cellwise.forall_mem fun a mem => (cylindrical a (polys a mem)).fixedSign).mono
    fun U signs => ?_
  simp only [entry_eq, expansion]
  rcases fixedSign_leading signs with zero | pos | neg
  · refine ⟨fun _ => σ c, .inr (.inr ⟨_, rfl⟩), fun θ mem => .of_eq fun N => ?_⟩
    rw [horner_eq_zero (zero θ mem), Semiring.mul_zero, Semiring.add_zero]
  · exact ⟨high, .inr (.inl rfl), fun θ mem =>
      hHigh.close (.inr rfl) (grows_of_leading (by grind [pos θ mem]) c)⟩
  · exact ⟨low, .inl rfl, fun θ mem =>
      hLow.close (.inl rfl) (grows_of_leading (by grind [neg θ mem]) c)⟩

theorem poly_mem_A {vars : List (Point K → K)} {entry : K → Point K → K} (h : A vars entry)
    (poly : Poly [id] τ) : A vars fun N θ => τ (entry N θ) := by
  induction poly with
  | const c => exact .const c
  | var mem => cases List.mem_singleton.mp mem; exact h
  | add _ _ ihp ihq => exact ihp.add ihq
  | mul _ _ ihp ihq => exact A_mul ihp ihq

end Beyond
