import Paper.Polynomial

/-! # Sequences that are eventually Laurent polynomials in a growing sequence

They are closed under sums, products and ReLU, because their sign is eventually constant. -/

namespace Beyond

open Paper Lean.Grind

variable {K : Type} [ArchimedeanField K] {x f g : Nat → K}

/-- Eventually fⱼ = p(xⱼ) / xⱼᵏ, for one polynomial p and one k. -/
def Laurent (x f : Nat → K) : Prop :=
  ∃ (k : Nat) (p : K → Unit → K), PolyN [] p ∧ Eventually fun j => f j * x j ^ k = p (x j) ()

theorem polyN_pow (k : Nat) : PolyN (X := Unit) [] fun (t : K) _ => t ^ k := by
  induction k with
  | zero => simpa only [Semiring.pow_zero] using PolyN.const 1
  | succ k ih => simpa only [Semiring.pow_succ] using ih.mul .N

theorem pow_pos {t : K} (pos : 0 < t) (k : Nat) : 0 < t ^ k := by
  induction k with
  | zero => grind
  | succ k ih => rw [Semiring.pow_succ]; exact mul_pos ih pos

namespace Laurent

theorem congr (h : Laurent x f) (eq : Eventually fun j => f j = g j) : Laurent x g :=
  have ⟨k, p, poly, h⟩ := h
  ⟨k, p, poly, (h.and eq).mono fun _ ⟨h, eq⟩ => eq ▸ h⟩

theorem const (c : K) : Laurent x fun _ => c := ⟨0, _, .const c, .of_forall (by grind)⟩

theorem self : Laurent x x := ⟨0, _, .N, .of_forall (by grind)⟩

theorem inverse (h : ∀ j, f j * x j = 1) : Laurent x f :=
  ⟨1, _, .const 1, .of_forall fun j => by grind [h j]⟩

theorem add : Laurent x f → Laurent x g → Laurent x fun j => f j + g j
  | ⟨k, _, hp, hf⟩, ⟨l, _, hq, hg⟩ =>
    ⟨k + l, _, (hp.mul (polyN_pow l)).add (hq.mul (polyN_pow k)),
      (hf.and hg).mono fun j ⟨hf, hg⟩ => by simp only [← hf, ← hg, Semiring.pow_add]; grind⟩

theorem mul : Laurent x f → Laurent x g → Laurent x fun j => f j * g j
  | ⟨k, _, hp, hf⟩, ⟨l, _, hq, hg⟩ =>
    ⟨k + l, _, hp.mul hq,
      (hf.and hg).mono fun j ⟨hf, hg⟩ => by simp only [← hf, ← hg, Semiring.pow_add]; grind⟩

theorem eventually_sign (grows : ∀ j : Nat, j < x j) (h : Laurent x f) :
    (Eventually fun j => 0 < f j) ∨ Eventually fun j => f j ≤ 0 := by
  obtain ⟨k, p, poly, eq⟩ := h
  obtain ⟨coeffs, _, p_eq⟩ := poly.expands
  simp only [p_eq] at eq
  generalize coeffs.map (· ()) = coeffs at eq
  have sameSign : Eventually fun j => (0 < f j ↔ 0 < horner coeffs (x j)) :=
    eq.mono fun j eq => by
      have := pow_pos (Std.lt_of_le_of_lt OrderedRing.natCast_nonneg (grows j)) k
      rw [← eq, OrderedRing.mul_pos_iff]
      grind
  have large (j : Nat) : j ≤ x j := Std.le_of_lt (grows j)
  rcases (by grind : 0 < leading coeffs ∨ leading coeffs = 0 ∨ leading coeffs < 0)
    with pos | zero | neg
  · have bound := eventually_leading_le (coeffs := coeffs) large 1 (by grind)
    exact .inl ((sameSign.and bound).mono (by grind))
  · exact .inr (sameSign.mono fun j => by grind [horner_eq_zero zero (x j)])
  · have bound := eventually_leading_le (coeffs := coeffs) large (-1) (by grind)
    exact .inr ((sameSign.and bound).mono (by grind))

theorem relu (grows : ∀ j : Nat, j < x j) (h : Laurent x f) : Laurent x fun j => relu (f j) := by
  rcases h.eventually_sign grows with pos | nonpos
  · exact h.congr (pos.mono (by grind [Paper.relu]))
  · exact (const 0).congr (nonpos.mono (by grind [Paper.relu]))

end Laurent

end Beyond
