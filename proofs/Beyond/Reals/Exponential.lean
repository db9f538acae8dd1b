import Beyond.Reals.Halving
import Beyond.Screening.Sigmoid

/-! # A complete field has one exponential, the least upper bound of (1 + x/2ⁿ)^(2ⁿ) -/

namespace Beyond

open Paper Lean.Grind Classical

variable {K : Type} [ArchimedeanField K] {E : K → K}

/-! ## Compound interest -/

/-- (1 + x/2ⁿ)^(2ⁿ), cut off at 0. -/
noncomputable def compound : Nat → K → K
  | 0, x => if 1 + x < 0 then 0 else 1 + x
  | n + 1, x => compound n (x / 2) * compound n (x / 2)

theorem compound_nonneg : ∀ n (x : K), 0 ≤ compound n x
  | 0, x => by grind [compound]
  | n + 1, _ => OrderedRing.mul_nonneg (compound_nonneg n _) (compound_nonneg n _)

theorem mul_self_le {a b : K} (h : 0 ≤ a) (le : a ≤ b) : a * a ≤ b * b := mul_le_mul h h le le

theorem compound_mono : ∀ n {x y : K}, x ≤ y → compound n x ≤ compound n y
  | 0, _, _, _ => by grind [compound]
  | n + 1, _, _, _ => mul_self_le (compound_nonneg n _) (compound_mono n (by grind))

theorem compound_step : ∀ n (x : K), compound n x ≤ compound (n + 1) x
  | 0, x => by
    by_cases h : 1 + x < 0
    · rw [compound, if_pos h]; exact compound_nonneg _ _
    have := OrderedRing.sq_nonneg (a := x / 2)
    simp only [compound, if_neg h, if_neg (show ¬ 1 + x / 2 < 0 by grind)]
    rw [show (1 + x / 2) * (1 + x / 2) = 1 + x + (x / 2) ^ 2 by grind]
    generalize (x / 2) ^ 2 = t at this; grind
  | n + 1, _ => mul_self_le (compound_nonneg n _) (compound_step n _)

theorem compound_le {m n : Nat} (h : m ≤ n) (x : K) : compound m x ≤ compound n x := by
  induction h with
  | refl => exact Std.le_refl _
  | step _ ih => exact Std.le_trans ih (compound_step _ x)

theorem le_compound (n : Nat) (x : K) : 1 + x ≤ compound n x :=
  Std.le_trans (by grind [compound]) (compound_le (Nat.zero_le n) x)

theorem compound_zero (n : Nat) : compound n (0 : K) = 1 := by
  induction n with
  | zero => grind [compound]
  | succ n ih => rw [compound, show (0 : K) / 2 = 0 by grind, ih]; grind

theorem compound_mul : ∀ n (x y : K), -x * halved n < 1 → -y * halved n < 1 →
    compound n x * compound n y = compound n (x + y + x * y * halved n)
  | 0, x, y, hx, hy => by
    simp only [compound, halved] at *
    have := OrderedRing.mul_pos (a := 1 + x) (b := 1 + y) (by grind) (by grind)
    grind
  | n + 1, x, y, hx, hy => by
    simp only [compound, halved] at *
    have := compound_mul n (x / 2) (y / 2) (by grind) (by grind)
    rw [show (x + y + x * y * (halved n / 2)) / 2 =
      x / 2 + y / 2 + x / 2 * (y / 2) * halved n by grind,
      ← this]
    clear this hx hy; grind

/-- For large n, a product is nearly the value at the sum. -/
theorem compound_near (x y : K) {c : K} (pos : 0 < c) : Eventually fun n =>
    compound n (x + y - c) ≤ compound n x * compound n y ∧
    compound n x * compound n y ≤ compound n (x + y + c) :=
  have one : (0 : K) < 1 := by grind
  ((eventually_halved_lt (-x) one).and <| (eventually_halved_lt (-y) one).and <|
    (eventually_halved_lt (x * y) pos).and (eventually_halved_lt (-(x * y)) pos)).mono
    fun n ⟨hx, hy, _, _⟩ => by
      rw [compound_mul n x y hx hy]
      exact ⟨compound_mono n (by grind), compound_mono n (by grind)⟩

theorem compound_bounded (x : K) : ∃ B, ∀ n, compound n x ≤ B := by
  obtain ⟨k, near⟩ := compound_near x (-x - 1 / 4) (c := 1 / 4) (by grind)
  have low := Std.le_trans (le_compound k _) (near k (Nat.le_refl k)).1
  have pos : 0 < compound k (-x - 1 / 4) := by
    refine Std.lt_of_le_of_ne (compound_nonneg k _) fun zero => ?_
    rw [← zero, Semiring.mul_zero] at low; clear near zero; grind
  refine ⟨1 * (compound k (-x - 1 / 4))⁻¹, fun n => ?_⟩
  have high := (near (max n k) (by omega)).2
  rw [show x + (-x - 1 / 4) + 1 / 4 = 0 by grind, compound_zero] at high
  rw [Field.IsOrdered.le_mul_inv_iff_mul_le _ _ pos]
  exact Std.le_trans (mul_le_mul (compound_nonneg _ _) (compound_nonneg _ _)
    (compound_le (by omega) _) (compound_le (by omega) _)) high

theorem le_of_shrunk {P B : K} (h : ∀ c, 0 < c → P * (1 - c) ≤ B) : P ≤ B :=
  byContradiction fun no => by
    obtain ⟨n, _⟩ := (eventually_halved_lt P (ε := P - B) (by grind)).exists
    have := h _ (halved_pos n); clear h; grind

/-! ## Its limit -/

/-- `E x` is the least upper bound of `compound n x`. -/
structure IsLimit (E : K → K) : Prop where
  above : ∀ n x, compound n x ≤ E x
  least : ∀ x B, (∀ n, compound n x ≤ B) → E x ≤ B

namespace IsLimit

variable (limit : IsLimit E)
include limit

theorem nonneg (x : K) : 0 ≤ E x := Std.le_trans (compound_nonneg 0 x) (limit.above 0 x)

theorem mul_le {x t B : K} (h : ∀ n, compound n x * t ≤ B) : E x * t ≤ B := by
  by_cases pos : 0 < t
  · rw [← Field.IsOrdered.le_mul_inv_iff_mul_le _ _ pos]
    exact limit.least _ _ fun n => (Field.IsOrdered.le_mul_inv_iff_mul_le _ _ pos).mpr (h n)
  · have := OrderedRing.mul_le_mul_of_nonneg_right (limit.above 0 x) (c := -t) (by grind)
    have := h 0; clear h; grind

theorem mul_le_add (x y : K) : E x * E y ≤ E (x + y) := by
  refine limit.mul_le fun m => ?_
  rw [CommSemiring.mul_comm]
  refine limit.mul_le fun k => le_of_shrunk fun c pos => ?_
  have half : 0 < c / 2 := by grind
  obtain ⟨n, ⟨⟨_, first⟩, _, second⟩, large⟩ := (((compound_near x y half).and
    (compound_near (x + y + c / 2) (-c) half)).and ⟨m + k, fun _ => id⟩).exists
  rw [show x + y + c / 2 + -c + c / 2 = x + y by grind] at second
  have later := mul_le_mul (compound_nonneg k y) (compound_nonneg m x)
    (compound_le (n := n) (by omega) y) (compound_le (n := n) (by omega) x)
  rw [CommSemiring.mul_comm (compound n y)] at later
  rw [Ring.sub_eq_add_neg]
  have := mul_nonneg (compound_nonneg k y) (compound_nonneg m x)
  calc _ ≤ compound k y * compound m x * compound n (-c) :=
        OrderedRing.mul_le_mul_of_nonneg_left (le_compound n (-c)) this
    _ ≤ compound n (x + y + c / 2) * compound n (-c) :=
        OrderedRing.mul_le_mul_of_nonneg_right (Std.le_trans later first) (compound_nonneg _ _)
    _ ≤ E (x + y) := Std.le_trans second (limit.above _ _)

theorem one_le_mul (y : K) : 1 ≤ E (-y) * E y := le_of_shrunk fun c pos => by
  obtain ⟨n, low, _⟩ := (compound_near (-y) y pos).exists
  have := le_compound n (-y + y - c)
  have := mul_le_mul (compound_nonneg n (-y)) (compound_nonneg n y)
    (limit.above n _) (limit.above n _)
  grind

theorem isExp : IsExp E := by
  refine ⟨fun x y => Std.le_antisymm ?_ (limit.mul_le_add x y),
    fun x => Std.le_trans (le_compound 0 x) (limit.above 0 x)⟩
  have upper := OrderedRing.mul_le_mul_of_nonneg_right (limit.mul_le_add (x + y) (-y))
    (limit.nonneg y)
  have lower := OrderedRing.mul_le_mul_of_nonneg_left (limit.one_le_mul y) (limit.nonneg (x + y))
  rw [show x + y + -y = x by grind, Semiring.mul_assoc] at upper
  rw [Semiring.mul_one] at lower
  exact Std.le_trans lower upper

/-- Another exponential is no smaller at x, nor at −x, where it has the reciprocal value. -/
theorem unique {F : K → K} (other : IsExp F) : F = E := funext fun x => by
  have above (n : Nat) : ∀ x, compound n x ≤ F x := by
    induction n with
    | zero => intro x; have := other.2 x; have := other.pos x; grind [compound]
    | succ n ih => exact fun x => other.halves x ▸ mul_self_le (compound_nonneg n _) (ih _)
  have le (x) : E x ≤ F x := limit.least x _ (above · x)
  refine Std.le_antisymm (Std.not_lt.mp fun less => ?_) (le x)
  have first := OrderedRing.mul_le_mul_of_nonneg_left (le (-x)) (limit.nonneg x)
  have second := OrderedRing.mul_lt_mul_of_pos_right less (other.pos (-x))
  rw [limit.isExp.mul_neg] at first
  rw [other.mul_neg] at second
  exact Std.not_lt.mpr first second

end IsLimit

theorem exp_exists : Exp_Exists K := fun complete => by
  obtain ⟨E, spec⟩ := axiomOfChoice fun x : K =>
    complete (fun s => ∃ n, s = compound n x) ⟨_, 0, rfl⟩
      ((compound_bounded x).imp fun _ h _ ⟨n, e⟩ => e ▸ h n)
  have limit : IsLimit E :=
    ⟨fun n x => (spec x).1 _ ⟨n, rfl⟩, fun x B h => (spec x).2 B fun _ ⟨n, e⟩ => e ▸ h n⟩
  exact ⟨E, limit.isExp, fun _ => limit.unique⟩

end Beyond
