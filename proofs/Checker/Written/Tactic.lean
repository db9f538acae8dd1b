import Lean.Elab.Tactic.Basic
import Lean.Meta.Tactic.Refl

/-! # The one tactic that written files need beyond Lean's own -/

/-- Reflexivity, left for the kernel to check, which is far faster at it than the elaborator. -/
elab "kernel_rfl" : tactic => Lean.Elab.Tactic.liftMetaFinishingTactic (·.refl (check := false))
