import Paper.Field

/-! # Section 2: preliminaries -/

namespace Paper

variable {K : Type} [ArchimedeanField K] {d : Nat}

theorem MPLang.sub {S : (K → K) → Prop} {e₁ e₂ : Expr K d} (h₁ : MPLang S e₁) (h₂ : MPLang S e₂) :
    MPLang S (e₁.sub e₂) := h₁.add (h₂.scale _)

theorem NumericallyEquivalent.booleanEquivalent {e e' : Expr K d}
    (h : NumericallyEquivalent e e') : BooleanEquivalent e e' :=
  fun G γ _ v => by rw [h G γ v]

theorem trRelu_eventuallyConstant : EventuallyConstant (K := K) trRelu :=
  ⟨0, 1, 0, 1, by grind [trRelu]⟩

theorem not_eventuallyConstant {σ : K → K} (h : ∀ x, 0 < x → σ x = x) : ¬ EventuallyConstant σ := by
  intro ⟨_, xHigh, _, _, _, _, high⟩
  obtain ⟨x, _, _⟩ : ∃ x, 0 < x ∧ xHigh ≤ x := ⟨relu xHigh + 1, by grind [relu]⟩
  have := high x
  have := high (x + 1)
  grind

theorem eventually_constant_examples : Eventually_Constant_Examples K :=
  ⟨trRelu_eventuallyConstant,
   ⟨0, 1, 0, 1, by grind [bool]⟩,
   ⟨-1, 1, -1, 1, by grind [sgn]⟩,
   not_eventuallyConstant (by grind [relu]),
   not_eventuallyConstant fun _ _ => rfl⟩

end Paper
