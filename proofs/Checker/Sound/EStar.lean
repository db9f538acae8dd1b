import Checker.EStar
import Checker.Sound.Derive

/-! # What is recognised as E⋆ has its values on every graph -/

namespace Checker.Expression

open Paper

variable {K : Type} [ArchimedeanField K] {e : Expression} {test : Nat → Bool} {x : Expr K 1}

/-- Each step that passes the test has one unit, with the values of `x`. -/
def Recognises (e : Expression) (test : Nat → Bool) (x : Expr K 1) : Prop :=
  ∀ i, test i → ∃ u, e.units i = [u] ∧ ∀ G γ, u.eval G γ = x.eval G γ

theorem recognises_one : e.Recognises e.isOne (.one : Expr K 1) := fun i h => by
  have step : e.step i = .one := by grind [isOne]
  exact ⟨_, by rw [units]; simp [activation, step, Step.activation, Step.arguments], fun _ _ => rfl⟩

theorem recognises_P : e.Recognises e.isP (.feature 0 : Expr K 1) := fun i h => by
  have step : e.step i = .feature 0 := by grind [isP]
  exact ⟨_, by rw [units]; simp [activation, step, Step.activation, Step.arguments], fun _ _ => rfl⟩

theorem Recognises.agg (arg : e.Recognises test x) : e.Recognises (e.isAgg test) x.agg := by
  intro i h
  unfold isAgg at h
  split at h <;> simp at h
  rename_i j step
  obtain ⟨u, unit, same⟩ := arg j h.2
  refine ⟨u.agg, ?_, fun G γ => by funext v; simp only [Expr.eval, same]⟩
  rw [units]
  simp [activation, step, Step.activation, Step.arguments, Step.inputs, h, unit, Nat.repeat]

theorem Recognises.relu (arg : e.Recognises test x) :
    e.Recognises (e.isRelu test) (.act relu x) := by
  intro i h
  unfold isRelu at h
  split at h <;> simp [and_assoc] at h
  rename_i j _ _ _ step σ
  obtain ⟨rfl, rfl, rfl, before, h⟩ := h
  obtain ⟨u, unit, same⟩ := arg j h
  have isRelu : (Activation.cut [] 0 0 (.tail [0, 1])).eval = Paper.relu (K := K) := by
    funext y
    simp only [Activation.eval, piece, ofRat_zero, ofRat_one, Paper.relu]
    grind [ofRat_zero]
  refine ⟨.act Paper.relu u, ?_, fun G γ => by funext v; simp only [Expr.eval, same]⟩
  rw [units]
  simp [σ, step, Step.arguments, Step.inputs, before, unit, isRelu]

theorem Recognises.sum (a b : Rat) (arg : e.Recognises test x) : e.Recognises (e.isSum a test b)
    (.add (.sub (.scale (ofRat a) x) (.agg .one)) (.scale (ofRat b) .one)) := by
  intro i h
  unfold isSum at h
  split at h <;> simp [and_assoc, or_assoc] at h
  rename_i r s t step
  obtain ⟨hr, hs, ht, h⟩ := h
  have shape : e.units i =
    [dot (K := K) (d := 1) [r.1, s.1, t.1] (e.units r.2 ++ (e.units s.2 ++ e.units t.2))] := by
    rw [units]
    simp [activation, step, Step.activation, Step.arguments, Step.inputs, hr, hs, ht]
  refine ⟨_, shape, fun G γ => funext fun v => ?_⟩
  rcases h with h | h | h | h | h | h <;>
  · obtain ⟨ha, first, hm, second, hb, third⟩ := h
    obtain ⟨_, u₁, e₁⟩ := arg _ first
    obtain ⟨_, u₂, e₂⟩ := (recognises_one (K := K)).agg _ second
    obtain ⟨_, u₃, e₃⟩ := recognises_one (K := K) _ third
    simp only [u₁, u₂, u₃, ha, hm, hb, List.cons_append, List.nil_append, dot, Expr.sub,
      Expr.eval.eq_3, Expr.eval.eq_4, e₁, e₂, e₃, ofRat_neg, ofRat_one]
    grind

theorem isEStar_sound (h : e.isEStar) : NumericallyEquivalent (K := K) e.meaning eStar := by
  obtain ⟨u, unit, same⟩ := ((recognises_P (K := K)).agg.sum 2 1).relu.agg.sum 1 4 _ h
  intro G γ v
  rw [meaning, unit, List.headD_cons, same, eStar]
  simp [Expr.sub, Expr.eval, Lean.Grind.Semiring.one_mul]

end Checker.Expression
