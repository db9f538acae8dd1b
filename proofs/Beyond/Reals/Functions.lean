import Beyond.Reals.Complete
import Beyond.Reals.Exponential
import Beyond.Reals.SquareRoot

/-! # ℝ, with its exponential and its square root

The construction in this folder needs no trust. `Real.complete` says that ℝ is a complete ordered
field, and `isExp` and `sqrt_spec` determine the two functions. -/

namespace Beyond

open Classical

abbrev ℝ := Real

theorem reals_exist : Reals_Exist := ⟨ℝ, inferInstance, Real.complete⟩

namespace Real

noncomputable def exp : ℝ → ℝ := choose (exp_exists complete)

theorem isExp : IsExp exp := (choose_spec (exp_exists complete)).1

noncomputable def sigmoid (x : ℝ) : ℝ := 1 / (1 + exp (-x))

noncomputable def tanh (x : ℝ) : ℝ := (exp x - exp (-x)) / (exp x + exp (-x))

noncomputable def sqrt (a : ℝ) : ℝ := if h : 0 ≤ a then choose (sqrt_exists complete h) else 0

theorem sqrt_spec {a : ℝ} (h : 0 ≤ a) : 0 ≤ sqrt a ∧ sqrt a * sqrt a = a := by
  rw [sqrt, dif_pos h]
  exact choose_spec (sqrt_exists complete h)

end Real

end Beyond
