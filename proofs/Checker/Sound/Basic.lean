import Checker.Fault
import Checker.Statements
import Paper.Field

/-! # When a check succeeds, and the rationals inside an ordered field -/

namespace Checker

open Paper Lean.Grind

section Checks

variable {α β : Type} {a : α} {b : Bool} {reason : String}

@[simp] theorem bind_ok {x : Check α} {f : α → Check β} {b : β} :
    (x >>= f) = .ok b ↔ ∃ a, x = .ok a ∧ f a = .ok b := by
  cases x <;> simp [bind, Except.bind]

@[simp] theorem map_ok {x : Check α} {f : α → β} {b : β} :
    (f <$> x) = .ok b ↔ ∃ a, x = .ok a ∧ f a = b := by
  cases x <;> simp [Functor.map, Except.map]

@[simp] theorem pure_ok {a' : α} : (pure a' : Check α) = .ok a ↔ a' = a := by
  simp [pure, Except.pure]

@[simp] theorem exists_unit {p : Unit → Prop} : (∃ u, p u) ↔ p () :=
  ⟨fun ⟨_, h⟩ => h, fun h => ⟨_, h⟩⟩

@[simp] theorem reject_ok : reject reason ≠ .ok a := nofun

@[simp] theorem ensure_ok {u} : ensure b reason = .ok u ↔ b := by cases b <;> simp [ensure]

@[simp] theorem expect_ok {u} : expect b reason = .ok u ↔ b := by cases b <;> simp [expect]

@[simp] theorem when_ok {check u} : when b check = .ok u ↔ (b → check = .ok ()) := by
  cases b <;> simp [when]

theorem ok_of_isOk {x : Check α} (h : x.isOk) : ∃ a, x = .ok a := by
  cases x
  · cases h
  · exact ⟨_, rfl⟩

@[simp] theorem within_ok {x : Check α} : within reason x = .ok a ↔ x = .ok a := by
  cases x <;> simp [within]

@[simp] theorem each_ok {items : List α} {check u} :
    each items check = .ok u ↔ ∀ a ∈ items, check a = .ok () := by
  induction items <;> simp [each, *]

theorem mem_zipIdx {items : List α} (h : a ∈ items) (start : Nat) :
    ∃ i, (a, i) ∈ items.zipIdx start := by
  rw [← List.zipIdx_map_fst start items] at h
  obtain ⟨⟨_, i⟩, mem, rfl⟩ := List.mem_map.mp h
  exact ⟨i, mem⟩

end Checks

variable {K : Type} [ArchimedeanField K] {a b : Rat}

@[simp] theorem ofRat_add : (ofRat (a + b) : K) = ofRat a + ofRat b := Field.NormNum.ofRat_add a b

@[simp] theorem ofRat_mul : (ofRat (a * b) : K) = ofRat a * ofRat b := Field.NormNum.ofRat_mul a b

@[simp] theorem ofRat_neg : (ofRat (-a) : K) = -ofRat a := Field.NormNum.ofRat_neg a

@[simp] theorem ofRat_sub : (ofRat (a - b) : K) = ofRat a - ofRat b := Field.NormNum.ofRat_sub a b

@[simp] theorem ofRat_inv : (ofRat a⁻¹ : K) = (ofRat a)⁻¹ := Field.NormNum.ofRat_inv a

@[simp] theorem ofRat_div : (ofRat (a / b) : K) = ofRat a / ofRat b := Field.NormNum.ofRat_div a b

@[simp] theorem ofRat_pow {n : Nat} : (ofRat (a ^ n) : K) = ofRat a ^ n :=
  Field.NormNum.ofRat_npow a n

@[simp] theorem ofRat_natCast {n : Nat} : (ofRat n : K) = n := (Field.NormNum.natCast_eq n).symm

@[simp] theorem ofRat_intCast {n : Int} : (ofRat n : K) = n := (Field.NormNum.intCast_eq n).symm

@[simp] theorem ofRat_zero : (ofRat 0 : K) = 0 := (Field.NormNum.ofNat_eq 0).symm
@[simp] theorem ofRat_one : (ofRat 1 : K) = 1 := (Field.NormNum.ofNat_eq 1).symm
@[simp] theorem ofRat_two : (ofRat 2 : K) = 2 := (Field.NormNum.ofNat_eq 2).symm
@[simp] theorem ofRat_three : (ofRat 3 : K) = 3 := (Field.NormNum.ofNat_eq 3).symm
@[simp] theorem ofRat_four : (ofRat 4 : K) = 4 := (Field.NormNum.ofNat_eq 4).symm

theorem ofRat_mkRat {n : Int} {d : Nat} : (ofRat (mkRat n d) : K) = n * (d : K)⁻¹ := by
  simp [Rat.mkRat_eq_div, Field.div_eq_mul_inv (n : K)]

theorem ofRat_mul_den (a : Rat) : ofRat a * (a.den : K) = a.num :=
  Field.div_mul_cancel (Field.natCast_ne_zero a.den_nz)

theorem ofRat_pos (h : 0 < a) : (0 : K) < ofRat a := by
  rw [ofRat, Field.div_eq_mul_inv]
  have : 0 < a.num := by simpa [Rat.lt_iff] using h
  exact mul_pos (OrderedRing.pos_intCast_of_pos _ this) (inv_pos (cast_pos a.den_pos))

theorem ofRat_lt : (ofRat a : K) < ofRat b ↔ a < b := by
  have := ofRat_pos (K := K) (a := b - a)
  have := ofRat_pos (K := K) (a := a - b)
  simp only [ofRat_sub] at *
  by_cases a = b <;> grind

theorem ofRat_le : (ofRat a : K) ≤ ofRat b ↔ a ≤ b := by grind [ofRat_lt (K := K) (a := b) (b := a)]

theorem ofRat_inj : (ofRat a : K) = ofRat b ↔ a = b := by
  have := ofRat_le (K := K) (a := a) (b := b)
  have := ofRat_le (K := K) (a := b) (b := a)
  grind

theorem ofRat_pos_iff : (0 : K) < ofRat a ↔ 0 < a := by simpa using ofRat_lt (K := K) (a := 0)

theorem ofRat_neg_iff : (ofRat a : K) < 0 ↔ a < 0 := by simpa using ofRat_lt (K := K) (b := 0)

/-! ## Powers -/

variable {x y : K}

theorem pow_nonneg (h : 0 ≤ x) : ∀ n : Nat, 0 ≤ x ^ n
  | 0 => by grind
  | n + 1 => Semiring.pow_succ x n ▸ mul_nonneg (pow_nonneg h n) h

theorem pow_pos (h : 0 < x) : ∀ n : Nat, 0 < x ^ n
  | 0 => by grind
  | n + 1 => Semiring.pow_succ x n ▸ mul_pos (pow_pos h n) h

theorem mul_le_mul {x' y' : K} (hx : 0 ≤ x) (hy : 0 ≤ y) (lx : x ≤ x') (ly : y ≤ y') :
    x * y ≤ x' * y' :=
  Std.le_trans (OrderedRing.mul_le_mul_of_nonneg_left ly hx)
    (OrderedRing.mul_le_mul_of_nonneg_right lx (Std.le_trans hy ly))

theorem pow_le_pow (h : 0 ≤ x) (le : x ≤ y) : ∀ n : Nat, x ^ n ≤ y ^ n
  | 0 => by grind
  | n + 1 => by
    simpa only [Semiring.pow_succ] using mul_le_mul (pow_nonneg h n) h (pow_le_pow h le n) le

theorem pow_lt_pow (h : 0 ≤ x) (lt : x < y) : ∀ {n : Nat}, n ≠ 0 → x ^ n < y ^ n
  | n + 1, _ => by
    have := OrderedRing.mul_le_mul_of_nonneg_right (pow_le_pow h (Std.le_of_lt lt) n) h
    have := OrderedRing.mul_lt_mul_of_pos_left lt (pow_pos (x := y) (by grind) n)
    simp only [Semiring.pow_succ]
    grind

theorem pow_mul (x : K) (m n : Nat) : x ^ (m * n) = (x ^ m) ^ n := by
  induction n with
  | zero => simp [Semiring.pow_zero]
  | succ n ih => rw [Nat.mul_succ, Semiring.pow_add, ih, Semiring.pow_succ]

theorem odd_pow_nonpos (h : x ≤ 0) {n : Nat} (odd : n % 2 = 1) : x ^ n ≤ 0 := by
  rw [show n = 2 * (n / 2) + 1 by omega, Semiring.pow_succ, pow_mul]
  exact OrderedRing.mul_nonpos_of_nonneg_of_nonpos (pow_nonneg OrderedRing.sq_nonneg _) h

end Checker
