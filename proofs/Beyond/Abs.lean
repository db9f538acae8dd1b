import Beyond.Statements
import Paper.Polynomial

/-! # Absolute values, and bounds on a polynomial in one variable -/

namespace Beyond

open Paper Lean.Grind

variable {K : Type} [ArchimedeanField K] {x y a b : K}

theorem abs_nonneg (x : K) : 0 ≤ abs x := by grind [abs]

theorem abs_add_le (x y : K) : abs (x + y) ≤ abs x + abs y := by grind [abs]

theorem abs_of_nonneg (h : 0 ≤ x) : abs x = x := by grind [abs]

theorem abs_mul (x y : K) : abs (x * y) = abs x * abs y := by
  have := mul_nonneg (abs_nonneg x) (abs_nonneg y)
  unfold abs at *
  split at this <;> split at this <;> simp only [*, if_true, if_false] <;> grind

theorem mul_le_mul (hx : 0 ≤ x) (hy : 0 ≤ y) (lx : x ≤ a) (ly : y ≤ b) : x * y ≤ a * b :=
  Std.le_trans (OrderedRing.mul_le_mul_of_nonneg_left ly hx)
    (OrderedRing.mul_le_mul_of_nonneg_right lx (Std.le_trans hy ly))

theorem abs_mul_le (hx : abs x ≤ a) (hy : abs y ≤ b) : abs (x * y) ≤ a * b :=
  abs_mul x y ▸ mul_le_mul (abs_nonneg x) (abs_nonneg y) hx hy

/-- On [0, 1], a polynomial is bounded and Lipschitz. -/
theorem horner_lipschitz (coeffs : List K) : ∃ B L, 0 ≤ L ∧ ∀ t, 0 ≤ t → t ≤ 1 →
    abs (horner coeffs t) ≤ B ∧
    ∀ s, 0 ≤ s → s ≤ t → abs (horner coeffs t - horner coeffs s) ≤ L * (t - s) := by
  induction coeffs with
  | nil => exact ⟨0, 0, by grind [horner, abs]⟩
  | cons a rest ih =>
    obtain ⟨B, L, _, ih⟩ := ih
    have : 0 ≤ B := Std.le_trans (abs_nonneg _) (ih 0 (by grind) (by grind)).1
    refine ⟨abs a + 1 * B, B + L, by grind, fun t low high => ⟨?_, fun s _ le => ?_⟩⟩
    · have := abs_mul_le (show abs t ≤ 1 by grind [abs]) (ih t low high).1
      have := abs_add_le a (t * horner rest t)
      grind [horner]
    · have := abs_mul_le (show abs (t - s) ≤ t - s by grind [abs]) (ih t low high).1
      have := abs_mul_le (show abs s ≤ 1 by grind [abs]) ((ih t low high).2 s ‹_› le)
      have := abs_add_le ((t - s) * horner rest t) (s * (horner rest t - horner rest s))
      rw [show horner (a :: rest) t - horner (a :: rest) s =
        (t - s) * horner rest t + s * (horner rest t - horner rest s) by grind [horner]]
      clear ih
      grind

/-- A polynomial that changes sign on [0, 1] comes as near to 0 as one likes. It may have no root,
since `K` need not be complete. -/
theorem horner_nearly_zero {coeffs : List K} (neg : horner coeffs 0 < 0) (pos : 0 < horner coeffs 1)
    {ε : K} (ε_pos : 0 < ε) : ∃ t, 0 ≤ t ∧ t ≤ 1 ∧ abs (horner coeffs t) < ε := by
  obtain ⟨_, L, _, bounds⟩ := horner_lipschitz coeffs
  obtain ⟨n, fine, n_pos⟩ : ∃ n : Nat, L < n * ε ∧ 0 < n := by
    obtain ⟨n, fine⟩ := eventually_lt_mul L ε_pos
    exact ⟨n + 1, fine _ (by omega), by omega⟩
  obtain ⟨h, h_pos, whole⟩ : ∃ h : K, 0 < h ∧ n * h = 1 :=
    ⟨_, inv_pos (cast_pos n_pos), Field.mul_inv_cancel (Std.ne_of_lt (cast_pos n_pos)).symm⟩
  have small : L * h < ε := by
    have := OrderedRing.mul_lt_mul_of_pos_right fine h_pos
    rwa [show n * ε * h = ε by grind] at this
  -- Otherwise it would stay negative on a walk from 0 to 1 in steps of h.
  refine Classical.byContradiction fun none => ?_
  have stays (k : Nat) (le : k ≤ n) : horner coeffs (k * h) < 0 := by
    induction k with
    | zero => rwa [Semiring.natCast_zero, Semiring.zero_mul]
    | succ k ih =>
      have start : 0 ≤ k * h := mul_nonneg OrderedRing.natCast_nonneg (Std.le_of_lt h_pos)
      have inside := whole ▸ OrderedRing.mul_le_mul_of_nonneg_right (cast_le le)
        (Std.le_of_lt h_pos)
      rw [show ((k + 1 : Nat) : K) * h = k * h + h by grind] at inside ⊢
      have step := (bounds (k * h + h) (by grind) inside).2 (k * h) start (by grind)
      have far : ¬ abs (horner coeffs (k * h + h)) < ε := fun near =>
        none ⟨_, by grind, inside, near⟩
      have before := ih (by omega)
      rw [show k * h + h - k * h = h by grind] at step
      clear none bounds ih
      grind [abs]
  have := whole ▸ stays n (Nat.le_refl n)
  grind

end Beyond
