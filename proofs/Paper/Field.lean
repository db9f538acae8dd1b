import Paper.Statements

/-! # Archimedean ordered fields: sums, large naturals and the density of the rationals -/

namespace Paper

open Lean.Grind

export OrderedRing (mul_pos mul_nonneg)

theorem rat_is_archimedean : Rat_Is_Archimedean := fun x =>
  ⟨(x.floor + 1).toNat, by
    have below := Rat.lt_floor_add_one x
    have cast := Rat.intCast_le_intCast.mpr (Int.self_le_toNat (x.floor + 1))
    rw [Rat.intCast_natCast] at cast
    grind⟩

instance : ArchimedeanField Rat where
  archimedean := rat_is_archimedean

variable {K : Type} [ArchimedeanField K]

theorem cast_le {m n : Nat} (h : m ≤ n) : (m : K) ≤ n :=
  OrderedRing.natCast_le_natCast_of_le m n h

theorem cast_pos {n : Nat} (h : 0 < n) : (0 : K) < n := OrderedRing.pos_natCast_of_pos n h

theorem inv_pos {x : K} (h : 0 < x) : 0 < x⁻¹ := Field.IsOrdered.inv_pos_iff.mpr h

theorem exists_pos_le_both {a b : K} (ha : 0 < a) (hb : 0 < b) : ∃ c, 0 < c ∧ c ≤ a ∧ c ≤ b := by
  by_cases a ≤ b
  · exact ⟨a, by grind⟩
  · exact ⟨b, by grind⟩

theorem sum_map_const {X : Type} (l : List X) (c : K) :
    (l.map fun _ => c).sum = l.length * c := by
  induction l with
  | nil => simp [Semiring.natCast_zero, Semiring.zero_mul]
  | cons _ _ ih => rw [List.length_cons, Semiring.natCast_succ]; grind

/-! ## For all large N -/

/-- `P N` holds for all sufficiently large N. -/
def Eventually (P : Nat → Prop) : Prop := ∃ N₀, ∀ N, N₀ ≤ N → P N

namespace Eventually

variable {P Q : Nat → Prop}

theorem of_forall (h : ∀ N, P N) : Eventually P := ⟨0, fun N _ => h N⟩

theorem mono (h : Eventually P) (imp : ∀ N, P N → Q N) : Eventually Q :=
  h.imp fun _ h N large => imp N (h N large)

theorem and (hP : Eventually P) (hQ : Eventually Q) : Eventually fun N => P N ∧ Q N := by
  obtain ⟨m, hP⟩ := hP
  obtain ⟨n, hQ⟩ := hQ
  exact ⟨max m n, fun N _ => ⟨hP N (by omega), hQ N (by omega)⟩⟩

theorem forall_class {P : Class → Nat → Prop} (h : ∀ X, Eventually (P X)) :
    Eventually fun N => ∀ X, P X N :=
  ((h .O).and <| (h .W₁p).and <| (h .W₁m).and <| (h .W₂p).and (h .W₂m)).mono
    fun N _ X => by cases X <;> simp only [*]

end Eventually

theorem eventually_lt_mul (B : K) {δ : K} (pos : 0 < δ) : Eventually fun N => B < N * δ := by
  obtain ⟨n, above⟩ := ArchimedeanField.archimedean (B * δ⁻¹)
  refine ⟨n, fun N large => (Field.IsOrdered.mul_inv_lt_iff_lt_mul _ _ pos).mp ?_⟩
  have : (n : K) ≤ N := cast_le large
  grind

/-! ## Integers and rationals -/

theorem IsInteger.natCast (n : Nat) : IsInteger (n : K) := ⟨n, (Ring.intCast_natCast n).symm⟩

theorem IsInteger.add {x y : K} : IsInteger x → IsInteger y → IsInteger (x + y)
  | ⟨m, hx⟩, ⟨n, hy⟩ => ⟨m + n, by rw [Ring.intCast_add, hx, hy]⟩

theorem IsInteger.neg {x : K} : IsInteger x → IsInteger (-x)
  | ⟨m, hx⟩ => ⟨-m, by rw [Ring.intCast_neg, hx]⟩

theorem IsInteger.mul {x y : K} : IsInteger x → IsInteger y → IsInteger (x * y)
  | ⟨m, hx⟩, ⟨n, hy⟩ => ⟨m * n, by rw [Ring.intCast_mul, hx, hy]⟩

theorem IsInteger.exists_nat {x : K} (h : IsInteger x) (nonneg : 0 ≤ x) : ∃ n : Nat, x = n := by
  obtain ⟨m, rfl⟩ := h
  have : 0 ≤ m := OrderedRing.le_of_intCast_le_intCast (R := K) 0 m (by rwa [Ring.intCast_zero])
  exact ⟨m.toNat, by rw [← Ring.intCast_natCast, Int.toNat_of_nonneg this]⟩

/-- A multiple of a denominator of `x` is a denominator of `x`. -/
theorem IsInteger.of_dvd {x : K} {n N : Nat} (h : IsInteger (n * x)) (dvd : n ∣ N) :
    IsInteger (N * x) := by
  obtain ⟨k, rfl⟩ := dvd
  rw [show ((n * k : Nat) : K) * x = k * (n * x) by grind]
  exact (IsInteger.natCast k).mul h

theorem IsRational.add {x y : K} : IsRational x → IsRational y → IsRational (x + y)
  | ⟨m, m_pos, hx⟩, ⟨n, n_pos, hy⟩ => ⟨m * n, Nat.mul_pos m_pos n_pos, by
    rw [Semiring.left_distrib]
    exact (hx.of_dvd (Nat.dvd_mul_right m n)).add (hy.of_dvd (Nat.dvd_mul_left n m))⟩

theorem IsRational.neg {x : K} : IsRational x → IsRational (-x)
  | ⟨n, pos, hx⟩ => ⟨n, pos, by rw [Ring.mul_neg]; exact hx.neg⟩

theorem exists_integer_above (x : K) : ∃ m, IsInteger m ∧ x < m ∧ m ≤ x + 1 := by
  -- Climb in unit steps from an integer below `x`.
  have climb (n : Nat) (m : K) (int : IsInteger m) (below : m ≤ x) (reach : x < m + n) :
      ∃ m, IsInteger m ∧ x < m ∧ m ≤ x + 1 := by
    induction n with
    | zero => grind
    | succ n ih =>
      by_cases h : x < m + n
      · exact ih h
      · exact ⟨m + (n + 1 : Nat), int.add (.natCast _), reach, by grind⟩
  obtain ⟨k, _⟩ := ArchimedeanField.archimedean (-x)
  obtain ⟨n, _⟩ := ArchimedeanField.archimedean (x + k)
  exact climb n (-k) (IsInteger.natCast k).neg (by grind) (by grind)

theorem exists_rational_between {a b : K} (h : a < b) : ∃ q, IsRational q ∧ a < q ∧ q < b := by
  obtain ⟨n, fine⟩ := eventually_lt_mul (1 : K) (show 0 < b - a by grind)
  have fine := fine (n + 1) (by omega)
  have pos : (0 : K) < (n + 1 : Nat) := cast_pos (by omega)
  obtain ⟨m, int, _, _⟩ := exists_integer_above (a * (n + 1 : Nat))
  refine ⟨m * ((n + 1 : Nat) : K)⁻¹, ⟨n + 1, by omega, ?_⟩, ?_, ?_⟩
  · generalize ((n + 1 : Nat) : K) = N at pos
    rwa [show N * (m * N⁻¹) = m by grind]
  · rwa [Field.IsOrdered.lt_mul_inv_iff_mul_lt _ _ pos]
  · rw [Field.IsOrdered.mul_inv_lt_iff_lt_mul _ _ pos]
    grind

end Paper
