import Beyond.Abs

/-! # The powers of 1/2, which become as small as one likes -/

namespace Beyond

open Paper Lean.Grind

variable {K : Type} [ArchimedeanField K]

/-- 1/2ⁿ. -/
def halved : Nat → K
  | 0 => 1
  | n + 1 => halved n / 2

theorem halved_pos (n : Nat) : (0 : K) < halved n := by induction n <;> grind [halved]

theorem halved_le (n : Nat) : (halved n : K) ≤ 1 ∧ (n : K) * halved n ≤ 1 := by
  induction n with
  | zero => grind [halved]
  | succ n ih => rw [Semiring.natCast_succ, halved]; grind

theorem eventually_halved_lt (c : K) {ε : K} (pos : 0 < ε) : Eventually fun n => c * halved n < ε :=
  (eventually_lt_mul c pos).mono fun n h => by
    have := OrderedRing.mul_lt_mul_of_pos_right h (halved_pos (K := K) n)
    have := OrderedRing.mul_le_mul_of_nonneg_right (halved_le (K := K) n).2 (Std.le_of_lt pos)
    grind

theorem _root_.Paper.Eventually.exists {P : Nat → Prop} : Eventually P → ∃ n, P n
  | ⟨n, h⟩ => ⟨n, h n (Nat.le_refl n)⟩

end Beyond
