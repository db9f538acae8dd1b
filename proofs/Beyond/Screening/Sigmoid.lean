import Beyond.Abs

/-! # Sigmoid and tanh are rapidly saturating -/

namespace Beyond

open Paper Lean.Grind

variable {K : Type} [ArchimedeanField K] {E σ : K → K}

theorem lipschitz_of_increasing {L : K} (nonneg : 0 ≤ L)
    (h : ∀ x y, y ≤ x → 0 ≤ σ x - σ y ∧ σ x - σ y ≤ L * (x - y)) :
    Lipschitz fun x : Unit → K => σ (x ()) := by
  refine ⟨L, fun x y δ _ close => Std.le_trans ?_
    (OrderedRing.mul_le_mul_of_nonneg_left (close ()) nonneg)⟩
  have := h (x ()) (y ())
  have := h (y ()) (x ())
  clear h close
  unfold abs
  split <;> split <;> grind

/-- σ is increasing and Lipschitz, and within L·E(−|x|) of a constant on either side. -/
structure Sigmoidal (E σ : K → K) (L low high : K) : Prop where
  slope : ∀ x y, y ≤ x → 0 ≤ σ x - σ y ∧ σ x - σ y ≤ L * (x - y)
  left : ∀ x, x ≤ 0 → abs (σ x - low) * E (-x) ≤ L
  right : ∀ x, 0 ≤ x → abs (σ x - high) * E x ≤ L

namespace IsExp

variable (exp : IsExp E)
include exp

theorem mul_neg (x : K) : E x * E (-x) = 1 := by
  have zero := exp.1 0 0
  have := exp.2 0
  have opposite := exp.1 x (-x)
  rw [show x + -x = 0 by grind] at opposite
  rw [Semiring.add_zero] at zero
  have : E 0 ≠ 0 := by grind
  grind

theorem halves (x : K) : E x = E (x / 2) * E (x / 2) := by
  rw [← exp.1, show x / 2 + x / 2 = x by grind]

theorem pos (x : K) : 0 < E x := by
  have : 0 ≤ E x := by rw [exp.halves, ← Semiring.pow_two]; exact OrderedRing.sq_nonneg
  have : E x ≠ 0 := by have := exp.mul_neg x; grind
  grind

theorem outgrows (k : Nat) (c : K) : ∃ B, ∀ x, B ≤ x → abs c * abs x ^ k ≤ E x := by
  have power (x : K) (k : Nat) : 0 ≤ abs x ^ k := by
    induction k with
    | zero => grind
    | succ k ih => exact Semiring.pow_succ (abs x) k ▸ mul_nonneg ih (abs_nonneg x)
  induction k generalizing c with
  | zero => exact ⟨abs c, fun x _ => by have := exp.2 x; grind⟩
  | succ k ih =>
    obtain ⟨B, ih⟩ := ih (c * abs 2 ^ (k + 1))
    refine ⟨2 * abs B, fun x large => ?_⟩
    have half : B ≤ x / 2 ∧ abs (x / 2) ≤ E (x / 2) := by
      have := exp.2 (x / 2); clear ih power; grind [abs]
    have := mul_le_mul (mul_nonneg (abs_nonneg _) (power _ k)) (abs_nonneg _) (ih _ half.1) half.2
    rw [← exp.halves, abs_mul, abs_of_nonneg (power _ _), Semiring.mul_assoc, ← Semiring.pow_succ,
      Semiring.mul_assoc, ← CommSemiring.mul_pow, ← abs_mul] at this
    rwa [show 2 * (x / 2) = x by clear this ih half power; grind] at this

theorem saturating {L low high : K} (nonneg : 0 ≤ L) (h : Sigmoidal E σ L low high) :
    Saturating σ .margin := by
  have lipschitz := lipschitz_of_increasing nonneg h.slope
  have decays (k : Nat) : ∃ B, 0 ≤ B ∧ ∀ x e, B ≤ x → abs e * E x ≤ L → abs x ^ k * abs e ≤ 1 := by
    obtain ⟨B, outgrows⟩ := exp.outgrows k (L + 1)
    refine ⟨abs B, abs_nonneg B, fun x e large small => ?_⟩
    have := OrderedRing.mul_le_mul_of_nonneg_left
      (outgrows x (by clear outgrows; grind [abs])) (abs_nonneg e)
    rw [abs_of_nonneg (show 0 ≤ L + 1 by grind)] at this
    generalize abs x ^ k = power at this
    refine Std.not_lt.mp fun big => ?_
    have := OrderedRing.mul_lt_mul_of_pos_left big (show 0 < L + 1 by grind)
    clear outgrows
    grind
  refine ⟨low, high, ⟨lipschitz, fun k => ?_⟩, lipschitz, fun k => ?_⟩ <;>
    obtain ⟨B, _, decays⟩ := decays k <;> refine ⟨B, fun x large => ?_⟩
  · rw [show abs x = abs (-x) by clear decays; grind [abs]]
    exact decays (-x) _ (by grind) (h.left x (by grind))
  · exact decays x _ (by grind) (h.right x (by grind))

/-- s is the sigmoid at x. -/
theorem sigmoid_spec (x : K) :
    let s := 1 / (1 + E (-x)); 0 < s ∧ s < 1 ∧ s * E (-x) = 1 - s ∧ (1 - s) * E x = s := by
  intro s
  have denominator : 0 < 1 + E (-x) := by grind [exp.pos (-x)]
  have eq : s = (1 + E (-x))⁻¹ := by simp only [s, Field.div_eq_mul_inv, Semiring.one_mul]
  have positive : 0 < s := eq ▸ inv_pos denominator
  have cancel : (1 + E (-x)) * s = 1 := eq ▸ Field.mul_inv_cancel (Std.ne_of_lt denominator).symm
  have := mul_pos positive (exp.pos (-x))
  have := exp.mul_neg x
  clear eq
  clear_value s
  grind

theorem sigmoidal : Sigmoidal E (fun x => 1 / (1 + E (-x))) 1 0 1 where
  slope x y le := by
    have ⟨s₀, s₁, hs, _⟩ := exp.sigmoid_spec x
    have ⟨t₀, t₁, _, ht⟩ := exp.sigmoid_spec y
    generalize 1 / (1 + E (-x)) = s, 1 / (1 + E (-y)) = t at *
    -- s − t = s (1 − t) (1 − E(y − x)), and the last factor lies between 0 and x − y.
    have eq : s - t = s * (1 - t) * (1 - E (y + -x)) := by rw [exp.1]; grind
    have upper := exp.2 (y + -x)
    have lower : 0 ≤ 1 - E (y + -x) := by
      have := OrderedRing.mul_le_mul_of_nonneg_left
        (show 1 ≤ E (-(y + -x)) by grind [exp.2 (-(y + -x))]) (Std.le_of_lt (exp.pos (y + -x)))
      grind [exp.mul_neg (y + -x)]
    have factor : 0 ≤ s * (1 - t) := mul_nonneg (by grind) (by grind)
    have : s * (1 - t) ≤ 1 * 1 := mul_le_mul (by grind) (by grind) (by grind) (by grind)
    rw [eq]
    exact ⟨mul_nonneg factor lower, mul_le_mul factor lower (by grind) (by grind)⟩
  left x _ := by
    have ⟨s₀, _, hs, _⟩ := exp.sigmoid_spec x
    generalize 1 / (1 + E (-x)) = s at *
    rw [show abs (s - 0) = s by grind [abs], hs]
    grind
  right x _ := by
    have ⟨_, s₁, _, hs⟩ := exp.sigmoid_spec x
    generalize 1 / (1 + E (-x)) = s at *
    rw [show abs (s - 1) = 1 - s by grind [abs], hs]
    grind

theorem tanh_eq (x : K) : (E x - E (-x)) / (E x + E (-x)) = 2 * (1 / (1 + E (-(x + x)))) - 1 := by
  have ⟨_, _, spec, _⟩ := exp.sigmoid_spec (x + x)
  generalize 1 / (1 + E (-(x + x))) = s at *
  rw [AddCommGroup.neg_add, exp.1] at spec
  have := exp.mul_neg x
  have ne : E x + E (-x) ≠ 0 := by grind [exp.pos x, exp.pos (-x)]
  rw [show E x - E (-x) = (2 * s - 1) * (E x + E (-x)) by grind, Field.div_eq_mul_inv,
    Semiring.mul_assoc, Field.mul_inv_cancel ne, Semiring.mul_one]

/-- The passage from sigmoid to tanh. -/
theorem doubled (h : Sigmoidal E σ 1 0 1) : Sigmoidal E (fun x => 2 * σ (x + x) - 1) 4 (-1) 1 := by
  have side {x e : K} (nonneg : 0 ≤ x) (small : abs e * E (x + x) ≤ 1) : abs (2 * e) * E x ≤ 4 := by
    have := OrderedRing.mul_le_mul_of_nonneg_left (show 1 ≤ E x by grind [exp.2 x])
      (mul_nonneg (abs_nonneg e) (Std.le_of_lt (exp.pos x)))
    rw [exp.1] at small
    rw [abs_mul, abs_of_nonneg (show (0 : K) ≤ 2 by grind)]
    grind
  refine ⟨fun x y _ => by have := h.slope (x + x) (y + y) (by grind); grind,
    fun x _ => ?_, fun x nonneg => ?_⟩
  · rw [show 2 * σ (x + x) - 1 - -1 = 2 * (σ (x + x) - 0) by grind]
    exact side (by grind) (AddCommGroup.neg_add x x ▸ h.left (x + x) (by grind))
  · rw [show 2 * σ (x + x) - 1 - 1 = 2 * (σ (x + x) - 1) by grind]
    exact side nonneg (h.right (x + x) (by grind))

end IsExp

theorem sigmoid_tanh_saturate : Sigmoid_Tanh_Saturate K := fun _ exp =>
  ⟨exp.saturating (by grind) exp.sigmoidal, by
    simpa only [exp.tanh_eq] using exp.saturating (by grind) (exp.doubled exp.sigmoidal)⟩

end Beyond
