import Beyond.Statements
import Paper.Field

/-! # ℚ(√5) is an Archimedean ordered field

Its elements are a + bφ, with φ² = φ + 1. Multiplying by φ takes (a, b) to (b, a + b), and brings
the two to one sign in the end. That sign is the element's, which spares all square roots. -/

namespace Beyond

open Paper Lean.Grind

@[ext] structure Golden where
  (a b : Rat)

namespace Golden

def mul (x y : Golden) : Golden := ⟨x.a * y.a + x.b * y.b, x.a * y.b + x.b * y.a + x.b * y.b⟩

def pow (x : Golden) : Nat → Golden
  | 0 => ⟨1, 0⟩
  | n + 1 => (x.pow n).mul x

instance : Add Golden := ⟨fun x y => ⟨x.a + y.a, x.b + y.b⟩⟩
instance : Neg Golden := ⟨fun x => ⟨-x.a, -x.b⟩⟩
instance : Mul Golden := ⟨mul⟩

theorem add_def (x y : Golden) : x + y = ⟨x.a + y.a, x.b + y.b⟩ := rfl
theorem neg_def (x : Golden) : -x = ⟨-x.a, -x.b⟩ := rfl
theorem mul_def (x y : Golden) :
    x * y = ⟨x.a * y.a + x.b * y.b, x.a * y.b + x.b * y.a + x.b * y.b⟩ := rfl

instance (n : Nat) : OfNat Golden n := ⟨⟨n, 0⟩⟩

theorem ofNat_def (n : Nat) : (no_index (OfNat.ofNat n) : Golden) = ⟨n, 0⟩ := rfl

/-- Two identities of rationals. -/
local macro "by_coordinates" : tactic =>
  `(tactic| (intros; apply Golden.ext <;> simp only [add_def, neg_def, mul_def, ofNat_def] <;>
    grind))

instance : CommRing Golden where
  natCast := ⟨fun n => ⟨n, 0⟩⟩
  intCast := ⟨fun n => ⟨n, 0⟩⟩
  nsmul := ⟨fun n x => ⟨n, 0⟩ * x⟩
  zsmul := ⟨fun n x => ⟨n, 0⟩ * x⟩
  npow := ⟨pow⟩
  sub x y := x + -y
  add_zero := by by_coordinates
  add_comm := by by_coordinates
  add_assoc := by by_coordinates
  mul_assoc := by by_coordinates
  mul_comm := by by_coordinates
  mul_one := by by_coordinates
  one_mul := by by_coordinates
  left_distrib := by by_coordinates
  right_distrib := by by_coordinates
  zero_mul := by by_coordinates
  mul_zero := by by_coordinates
  neg_add_cancel := by by_coordinates
  ofNat_succ := by by_coordinates
  pow_zero _ := rfl
  pow_succ _ _ := rfl
  sub_eq_add_neg _ _ := rfl
  neg_zsmul i x := show (⟨(-i : Int), 0⟩ : Golden) * x = -(⟨i, 0⟩ * x) by by_coordinates
  intCast_neg i := show (⟨(-i : Int), 0⟩ : Golden) = -⟨i, 0⟩ by by_coordinates

def φ : Golden := ⟨0, 1⟩

theorem mul_φ (x : Golden) : x * φ = ⟨x.b, x.a + x.b⟩ := by unfold φ; by_coordinates

/-! ## Signs -/

def InCone (x : Golden) : Prop := 0 < x.a ∧ 0 < x.b

def Positive (x : Golden) : Prop := ∃ n : Nat, InCone (x * φ ^ n)

variable {x y : Golden}

theorem InCone.later (h : InCone x) : ∀ n : Nat, InCone (x * φ ^ n)
  | 0 => by rwa [Semiring.pow_zero, Semiring.mul_one]
  | n + 1 => by
    have ⟨_, _⟩ := h.later n
    rw [Semiring.pow_succ, ← Semiring.mul_assoc, mul_φ]
    constructor <;> grind

theorem Positive.add : Positive x → Positive y → Positive (x + y)
  | ⟨m, hx⟩, ⟨n, hy⟩ => ⟨m + n, by
    have ⟨⟨_, _⟩, _, _⟩ := And.intro (hx.later n) (hy.later m)
    rw [show (x + y) * φ ^ (m + n) = x * φ ^ m * φ ^ n + y * φ ^ n * φ ^ m by
      rw [Semiring.pow_add]; grind, add_def]
    constructor <;> grind⟩

theorem Positive.mul : Positive x → Positive y → Positive (x * y)
  | ⟨m, hx⟩, ⟨n, hy⟩ => ⟨m + n, by
    rw [show x * y * φ ^ (m + n) = x * φ ^ m * (y * φ ^ n) by rw [Semiring.pow_add]; grind]
    generalize x * φ ^ m = x, y * φ ^ n = y at hx hy
    have := And.intro (Rat.mul_pos hx.1 hy.1) (Rat.mul_pos hx.1 hy.2)
    have := And.intro (Rat.mul_pos hx.2 hy.1) (Rat.mul_pos hx.2 hy.2)
    constructor <;> rw [mul_def] <;> grind⟩

theorem not_positive_zero : ¬ Positive 0 := fun ⟨_, h⟩ => by
  rw [Semiring.zero_mul] at h
  exact absurd h.1 (by decide)

theorem Positive.of_mul_φ : Positive (x * φ) → Positive x
  | ⟨n, h⟩ => ⟨n + 1, by rwa [show x * φ ^ (n + 1) = x * φ * φ ^ n by grind]⟩

theorem positive_of_sums (first : 0 < x.a + x.b) (second : 0 < x.b + (x.a + x.b)) : Positive x :=
  .of_mul_φ <| .of_mul_φ ⟨0, by
    rw [Semiring.pow_zero, Semiring.mul_one, mul_φ, mul_φ]; exact ⟨first, second⟩⟩

/-- While the two integers differ in sign, multiplying by φ makes them smaller. -/
theorem signed_of_integers {unit : Rat} (pos : 0 < unit) (m n : Int) (nonzero : m ≠ 0 ∨ n ≠ 0) :
    Positive ⟨m * unit, n * unit⟩ ∨ Positive (-⟨m * unit, n * unit⟩) := by
  have sign {k : Int} (h : 0 < k) := Rat.mul_pos (Rat.intCast_pos.mpr h) pos
  by_cases up : 0 < m + n ∧ 0 < m + 2 * n
  · have := And.intro (sign up.1) (sign up.2)
    exact .inl (by apply positive_of_sums <;> clear sign <;> grind)
  by_cases down : 0 < -(m + n) ∧ 0 < -(m + 2 * n)
  · have := And.intro (sign down.1) (sign down.2)
    exact .inr (by apply positive_of_sums <;> clear sign <;> rw [neg_def] <;> grind)
  have next := signed_of_integers pos n (m + n) (by omega)
  rw [Rat.intCast_add, Rat.add_mul, ← mul_φ ⟨m * unit, n * unit⟩, ← Ring.neg_mul] at next
  exact next.imp .of_mul_φ .of_mul_φ
termination_by m.natAbs + n.natAbs
decreasing_by omega

theorem signed (nonzero : x ≠ 0) : Positive x ∨ Positive (-x) := by
  have whole (r : Rat) : r * r.den = r.num := by
    conv => enter [1, 1]; rw [← Rat.mkRat_self r, Rat.mkRat_eq_div]
    exact Rat.div_mul_cancel (by simp [r.den_nz])
  have pos : (0 : Rat) < x.a.den * x.b.den :=
    Rat.mul_pos (cast_pos x.a.den_pos) (cast_pos x.b.den_pos)
  have cancel := Rat.mul_inv_cancel _ (Rat.ne_of_gt pos)
  have pos := Rat.inv_pos.mpr pos
  generalize ((x.a.den : Rat) * x.b.den)⁻¹ = unit at pos cancel
  have eq : x = ⟨(x.a.num * x.b.den : Int) * unit, (x.b.num * x.a.den : Int) * unit⟩ := by
    ext <;> simp only [Rat.intCast_mul, Rat.intCast_natCast, ← whole] <;> clear whole nonzero <;>
      grind
  rw [eq]
  refine signed_of_integers pos _ _ (Classical.not_and_iff_not_or_not.mp fun ⟨first, second⟩ => ?_)
  exact nonzero (eq.trans (by simp [first, second, ofNat_def]))

/-! ## The field -/

theorem mul_ne_zero (hx : x ≠ 0) (hy : y ≠ 0) : x * y ≠ 0 := fun zero => by
  refine not_positive_zero ?_
  rcases signed hx with h | h <;> rcases signed hy with h' | h' <;>
    exact cast (congrArg Positive (by grind)) (h.mul h')

def norm (x : Golden) : Rat := x.a * x.a + x.a * x.b - x.b * x.b

def inv (x : Golden) : Golden := ⟨(x.a + x.b) * x.norm⁻¹, -x.b * x.norm⁻¹⟩

theorem mul_inv (nonzero : x ≠ 0) : x * x.inv = 1 := by
  have conjugate : (⟨x.a + x.b, -x.b⟩ : Golden) ≠ 0 := fun zero => nonzero <| by
    simp only [ofNat_def, Golden.ext_iff] at zero ⊢; grind
  have : x.norm ≠ 0 := fun zero => mul_ne_zero nonzero conjugate <| by
    simp only [norm, mul_def, ofNat_def, Golden.ext_iff] at zero ⊢; grind
  have cancel := Rat.mul_inv_cancel _ this
  unfold inv
  generalize x.norm⁻¹ = inverse at cancel
  unfold norm at cancel
  clear nonzero conjugate this
  by_coordinates

theorem inv_zero : inv 0 = 0 := by unfold inv; by_coordinates

theorem inv_inv (x : Golden) : x.inv.inv = x := by
  by_cases zero : x = 0
  · rw [zero, inv_zero, inv_zero]
  · have first := mul_inv zero
    have second := mul_inv (x := x.inv) fun zero => by
      rw [zero, Semiring.mul_zero] at first; exact absurd (congrArg a first) (by decide)
    grind

def zpow (x : Golden) : Int → Golden
  | (n : Nat) => x ^ n
  | .negSucc n => (x ^ (n + 1)).inv

instance : Field Golden where
  inv := inv
  div x y := x * y.inv
  zpow := ⟨zpow⟩
  div_eq_mul_inv _ _ := rfl
  zero_ne_one same := absurd (congrArg a same) (by decide)
  inv_zero := inv_zero
  mul_inv_cancel := mul_inv
  zpow_zero _ := rfl
  zpow_succ _ _ := rfl
  zpow_neg
    | _, 0 => ((Semiring.one_mul _).symm.trans
      (mul_inv (x := 1) fun same => absurd (congrArg a same) (by decide))).symm
    | _, (_ + 1 : Nat) => rfl
    | _, .negSucc _ => (inv_inv _).symm

/-! ## The order -/

instance : LT Golden := ⟨fun x y => Positive (y - x)⟩
instance : LE Golden := ⟨fun x y => ¬ y < x⟩

theorem Positive.congr (h : Positive x) (eq : x = y := by grind) : Positive y := eq ▸ h

theorem asymm (h : x < y) : ¬ y < x := fun h' => not_positive_zero (Positive.add h h').congr

theorem lt_or_gt (ne : x ≠ y) : x < y ∨ y < x :=
  (signed (x := y - x) (by grind)).imp_right (·.congr)

instance : Std.IsLinearOrder Golden where
  le_refl _ h := asymm h h
  le_trans x y z first second h := by
    by_cases same : x = y
    · exact second (same ▸ h)
    · exact second (Positive.add h ((lt_or_gt same).resolve_right first)).congr
  le_antisymm _ _ first second :=
    Classical.byContradiction fun ne => (lt_or_gt ne).elim second first
  le_total x y := (Classical.em (y < x)).symm.imp_right asymm

instance : Std.LawfulOrderLT Golden :=
  ⟨fun _ _ => ⟨fun h => ⟨asymm h, (· h)⟩, fun h => Classical.byContradiction h.2⟩⟩

instance : OrderedRing Golden where
  add_le_left_iff {x y} z := by
    show ¬ Positive (x - y) ↔ ¬ Positive (x + z - (y + z))
    rw [show x + z - (y + z) = x - y by grind]
  zero_lt_one := positive_of_sums (by decide +kernel) (by decide +kernel)
  mul_lt_mul_of_pos_left h h' := (Positive.mul h h').congr
  mul_lt_mul_of_pos_right h h' := (Positive.mul h h').congr

instance : ArchimedeanField Golden where
  archimedean x := by
    obtain ⟨m, _⟩ := rat_is_archimedean (x.a + x.b)
    obtain ⟨n, _⟩ := rat_is_archimedean (x.a + 2 * x.b)
    have := And.intro (Rat.natCast_nonneg (a := m)) (Rat.natCast_nonneg (a := n))
    refine ⟨m + n, positive_of_sums (x := ⟨(m + n : Nat) + -x.a, 0 + -x.b⟩) ?_ ?_⟩ <;> grind

end Golden

theorem golden_field_exists : Golden_Field_Exists :=
  ⟨Golden, inferInstance, Golden.φ, Golden.ext (by decide +kernel) (by decide +kernel),
    3, by decide +kernel, by decide +kernel⟩

end Beyond
