import Beyond.Reals.Cauchy

/-! # The reals, as classes of Cauchy sequences, are an Archimedean ordered field -/

namespace Beyond

open Paper Lean.Grind Classical

def Real := Quotient Real.Cauchy.setoid

namespace Real

/-! ## The ring -/

def mk (a : Cauchy) : Real := Quotient.mk _ a

@[induction_eliminator]
theorem ind {P : Real → Prop} (h : ∀ a, P (mk a)) : ∀ x, P x := Quotient.ind h

def ofRat (q : Rat) : Real := mk (.const q)

theorem sound {a b : Cauchy} (h : Eventually fun n => a.term n = b.term n) : mk a = mk b :=
  Quotient.sound fun _ _ => h.mono fun _ _ => by grind [abs]

instance : Add Real := ⟨Quotient.lift₂ (fun a b => mk (a.add b)) fun _ _ _ _ h k =>
  Quotient.sound fun ε _ => Cauchy.within_add (h _ (by grind)) (k _ (by grind))⟩
instance : Mul Real := ⟨Quotient.lift₂ (fun a b => mk (a.mul b)) fun a b _ _ h k =>
  Quotient.sound fun _ pos =>
    have ⟨δ, pos, near⟩ := a.within_mul b pos
    near _ _ (h δ pos) (k δ pos)⟩
instance : Neg Real := ⟨(ofRat (-1) * ·)⟩
instance (n : Nat) : OfNat Real n := ⟨ofRat n⟩

def pow (x : Real) : Nat → Real
  | 0 => 1
  | n + 1 => x.pow n * x

/-- A law of rings holds term by term. -/
local macro "pointwise" : tactic => `(tactic|
  (refine sound (.of_forall fun _ => ?_); simp only [Cauchy.add, Cauchy.mul, Cauchy.const]; grind))

instance : CommRing Real where
  natCast := ⟨fun n => ofRat n⟩
  intCast := ⟨fun n => ofRat n⟩
  nsmul := ⟨fun n x => ofRat n * x⟩
  zsmul := ⟨fun n x => ofRat n * x⟩
  npow := ⟨pow⟩
  sub x y := x + -y
  add_zero a := by induction a; pointwise
  add_comm a b := by induction a; induction b; pointwise
  add_assoc a b c := by induction a; induction b; induction c; pointwise
  mul_assoc a b c := by induction a; induction b; induction c; pointwise
  mul_comm a b := by induction a; induction b; pointwise
  mul_one a := by induction a; pointwise
  one_mul a := by induction a; pointwise
  left_distrib a b c := by induction a; induction b; induction c; pointwise
  right_distrib a b c := by induction a; induction b; induction c; pointwise
  zero_mul a := by induction a; pointwise
  mul_zero a := by induction a; pointwise
  neg_add_cancel a := by induction a; pointwise
  ofNat_succ _ := by pointwise
  pow_zero _ := rfl
  pow_succ _ _ := rfl
  sub_eq_add_neg _ _ := rfl
  neg_zsmul i a := by induction a; pointwise
  intCast_neg i := by pointwise

/-! ## Signs and inverses -/

/-- Its sequence stays above some positive rational. -/
def Positive (x : Real) : Prop := ∃ a, x = mk a ∧ ∃ δ, 0 < δ ∧ Eventually fun n => δ ≤ a.term n

theorem positive_mk {a} : Positive (mk a) ↔ ∃ δ, 0 < δ ∧ Eventually fun n => δ ≤ a.term n :=
  ⟨fun ⟨_, e, δ, _, h⟩ => ⟨δ / 2, by grind,
    (h.and (Quotient.exact e (δ / 2) (by grind))).mono fun _ _ => by grind [abs]⟩,
    fun h => ⟨a, rfl, h⟩⟩

variable {x y : Real}

theorem Positive.add : Positive x → Positive y → Positive (x + y)
  | ⟨a, ex, δ, pos, h⟩, ⟨b, ey, _, _, k⟩ =>
    ⟨a.add b, by rw [ex, ey]; rfl, δ, pos,
      (h.and k).mono fun _ _ => by simp only [Cauchy.add]; grind⟩

theorem Positive.mul : Positive x → Positive y → Positive (x * y)
  | ⟨a, ex, _, p, h⟩, ⟨b, ey, _, q, k⟩ => ⟨a.mul b, by rw [ex, ey]; rfl, _, Rat.mul_pos p q,
    (h.and k).mono fun _ ⟨h, k⟩ => mul_le_mul (Std.le_of_lt p) (Std.le_of_lt q) h k⟩

theorem not_positive_zero : ¬ Positive 0 := fun h => by
  obtain ⟨δ, _, h⟩ := positive_mk.mp h
  obtain ⟨_, h⟩ := h.exists
  simp only [Cauchy.const] at h; grind

theorem signed (nonzero : x ≠ 0) : Positive x ∨ Positive (-x) := byContradiction fun no => by
  induction x with | h a =>
  refine nonzero (Quotient.sound fun ε _ => ?_)
  obtain ⟨c, h⟩ := a.cauchy (ε / 3) (by grind)
  have : ¬ 2 * ε / 3 < c := fun _ =>
    no (.inl ⟨a, rfl, ε / 3, by grind, h.mono fun _ _ => by grind [abs]⟩)
  have : ¬ c < -2 * ε / 3 := fun _ => no (.inr ⟨(Cauchy.const (-1)).mul a, rfl, ε / 3, by grind,
    h.mono fun _ _ => by simp only [Cauchy.mul, Cauchy.const]; grind [abs]⟩)
  exact h.mono fun _ _ => by simp only [Cauchy.const]; grind [abs]

theorem Positive.inverse : Positive x → ∃ y, x * y = 1
  | ⟨a, e, δ, pos, h⟩ => by
    rw [e]
    refine ⟨mk ⟨fun n => (a.term n)⁻¹, fun ε ε_pos => ?_⟩, sound (h.mono fun n _ => ?_)⟩
    · have ip := Rat.inv_pos.mpr pos
      obtain ⟨k, fine⟩ := (eventually_halved_lt (δ⁻¹ * δ⁻¹ * 2) ε_pos).exists
      obtain ⟨c, near⟩ := a.cauchy _ (halved_pos k)
      obtain ⟨m, hm, cm⟩ := (h.and near).exists
      have inv {t : Rat} (h : δ ≤ t) : abs t⁻¹ ≤ δ⁻¹ := by
        have tp := Rat.inv_pos.mpr (show 0 < t by grind)
        have := OrderedRing.mul_le_mul_of_nonneg_right h (Std.le_of_lt (Rat.mul_pos tp ip))
        rw [show δ * (t⁻¹ * δ⁻¹) = t⁻¹ by grind, show t * (t⁻¹ * δ⁻¹) = δ⁻¹ by grind] at this
        rwa [abs_of_nonneg (Std.le_of_lt tp)]
      refine ⟨(a.term m)⁻¹, (h.and near).mono fun n ⟨hn, cn⟩ => ?_⟩
      have := abs_mul_le (abs_mul_le (inv hn) (inv hm))
        (show abs (a.term m - a.term n) ≤ 2 * halved k by clear inv; grind [abs])
      have p := Rat.mul_inv_cancel (a.term n) (by grind)
      have q := Rat.mul_inv_cancel (a.term m) (by grind)
      rw [show (a.term n)⁻¹ * (a.term m)⁻¹ * (a.term m - a.term n) =
          (a.term n)⁻¹ - (a.term m)⁻¹ by clear inv this; grind,
        ← Rat.mul_assoc] at this
      exact Std.le_trans this (Std.le_of_lt fine)
    · exact Rat.mul_inv_cancel (a.term n) (by grind)

theorem inverse (nonzero : x ≠ 0) : ∃ y, x * y = 1 :=
  (signed nonzero).elim (·.inverse) fun h => have ⟨y, _⟩ := h.inverse; ⟨-y, by grind⟩

noncomputable def inv (x : Real) : Real := if h : x = 0 then 0 else choose (inverse h)

theorem mul_inv (nonzero : x ≠ 0) : x * x.inv = 1 := by
  rw [inv, dif_neg nonzero]; exact choose_spec (inverse nonzero)

theorem inv_zero : inv 0 = 0 := dif_pos rfl

theorem positive_one : Positive 1 :=
  ⟨.const 1, rfl, 1, by decide, .of_forall fun _ => Std.le_refl _⟩

theorem zero_ne_one : (0 : Real) ≠ 1 := fun e => not_positive_zero (e ▸ positive_one)

theorem inv_inv (x : Real) : x.inv.inv = x := by
  by_cases zero : x = 0
  · rw [zero, inv_zero, inv_zero]
  · have first := mul_inv zero
    have second := mul_inv (x := x.inv) fun zero => by
      rw [zero, Semiring.mul_zero] at first; exact zero_ne_one first
    grind

noncomputable def zpow (x : Real) : Int → Real
  | (n : Nat) => x ^ n
  | .negSucc n => (x ^ (n + 1)).inv

noncomputable instance : Field Real where
  inv := inv
  div x y := x * y.inv
  zpow := ⟨zpow⟩
  div_eq_mul_inv _ _ := rfl
  zero_ne_one := zero_ne_one
  inv_zero := inv_zero
  mul_inv_cancel := mul_inv
  zpow_zero _ := rfl
  zpow_succ _ _ := rfl
  zpow_neg
    | _, 0 => ((Semiring.one_mul _).symm.trans (mul_inv (x := 1) zero_ne_one.symm)).symm
    | _, (_ + 1 : Nat) => rfl
    | _, .negSucc _ => (inv_inv _).symm

/-! ## The order -/

instance : LT Real := ⟨fun x y => Positive (y - x)⟩
instance : LE Real := ⟨fun x y => ¬ y < x⟩

theorem Positive.congr (h : Positive x) (eq : x = y := by grind) : Positive y := eq ▸ h

theorem asymm (h : x < y) : ¬ y < x := fun h' => not_positive_zero (Positive.add h h').congr

theorem lt_or_gt (ne : x ≠ y) : x < y ∨ y < x :=
  (signed (x := y - x) (by grind)).imp_right (·.congr)

instance : Std.IsLinearOrder Real where
  le_refl _ h := asymm h h
  le_trans x y z first second h := by
    by_cases same : x = y
    · exact second (same ▸ h)
    · exact second (Positive.add h ((lt_or_gt same).resolve_right first)).congr
  le_antisymm _ _ first second := byContradiction fun ne => (lt_or_gt ne).elim second first
  le_total x y := (Classical.em (y < x)).symm.imp_right asymm

instance : Std.LawfulOrderLT Real :=
  ⟨fun _ _ => ⟨fun h => ⟨asymm h, (· h)⟩, fun h => byContradiction h.2⟩⟩

instance : OrderedRing Real where
  add_le_left_iff {x y} z := by
    show ¬ Positive (x - y) ↔ ¬ Positive (x + z - (y + z))
    rw [show x + z - (y + z) = x - y by grind]
  zero_lt_one := positive_one.congr
  mul_lt_mul_of_pos_left h h' := (Positive.mul h h').congr
  mul_lt_mul_of_pos_right h h' := (Positive.mul h h').congr

theorem mk_lt {a b : Cauchy} :
    mk a < mk b ↔ ∃ δ, 0 < δ ∧ Eventually fun n => δ ≤ b.term n + -1 * a.term n :=
  positive_mk (a := b.add ((Cauchy.const (-1)).mul a))

/-- The rationals are dense. -/
theorem between (h : x < y) : ∃ q, x < ofRat q ∧ ofRat q < y := by
  induction x with | h a => induction y with | h b =>
  obtain ⟨δ, _, gap⟩ := mk_lt.mp h
  clear h
  obtain ⟨c, near⟩ := a.cauchy (δ / 4) (by grind)
  refine ⟨c + δ / 2, ?_, ?_⟩ <;> exact mk_lt.mpr ⟨δ / 4, by grind,
    (gap.and near).mono fun _ _ => by simp only [Cauchy.const]; grind [abs]⟩

theorem ofRat_lt {p q : Rat} (h : p < q) : ofRat p < ofRat q :=
  mk_lt.mpr ⟨q - p, by grind, .of_forall fun _ => by simp only [Cauchy.const]; grind⟩

noncomputable instance : ArchimedeanField Real where
  archimedean x := by
    obtain ⟨q, h, _⟩ := between (x := x) (y := x + 1) (by grind)
    obtain ⟨n, k⟩ := rat_is_archimedean q
    exact ⟨n, Std.lt_trans h (ofRat_lt k)⟩

end Real

end Beyond
