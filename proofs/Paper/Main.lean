import Paper.Section3
import Paper.Section7
import Paper.Section8

/-! # The main theorem and its corollary -/

namespace Paper

variable {K : Type} [ArchimedeanField K]

/-- By Lemma 8.1 a candidate is asymptotically local, which Section 7 rules out. -/
theorem theorem_3_2 : Theorem_3_2 K := fun S ec =>
  ⟨eStar_mpLang, fun f inLanguage => (lemma_8_1 S ec f inLanguage).not_booleanEquivalent⟩

/-- Read feature `ρ i` wherever the expression reads feature `i`. -/
def Expr.rename {d d' : Nat} (ρ : Fin d → Fin d') : Expr K d → Expr K d'
  | one => one
  | feature i => feature (ρ i)
  | scale a e => scale a (e.rename ρ)
  | add e₁ e₂ => add (e₁.rename ρ) (e₂.rename ρ)
  | agg e => agg (e.rename ρ)
  | act σ e => act σ (e.rename ρ)
  | total e => total (e.rename ρ)

omit [ArchimedeanField K] in
theorem MPLang.rename {d d' : Nat} {S} {e : Expr K d} (h : MPLang S e) (ρ : Fin d → Fin d') :
    MPLang S (e.rename ρ) := by
  induction h <;> constructor <;> assumption

theorem eval_rename {d d' : Nat} (e : Expr K d) (ρ : Fin d → Fin d') (G γ) :
    (e.rename ρ).eval G γ = e.eval G fun v i => γ v (ρ i) := by
  induction e <;> funext v <;> simp only [Expr.rename, Expr.eval, *]

theorem corollary_3_3 : Corollary_3_3 K := by
  refine fun d pos => ⟨fun f inLanguage => ?_, ?_⟩
  · obtain ⟨e, isRelu, equivalent⟩ := proposition_3_1 d f inLanguage
    exact ⟨e, isRelu, equivalent.booleanEquivalent⟩
  -- E⋆ on the first feature separates, already on graphs whose d features are all equal.
  · refine ⟨eStar.rename fun _ => ⟨0, pos⟩, eStar_mpLang.rename _,
      fun f inLanguage equivalent => ?_⟩
    have ec (σ : K → K) (h : σ = trRelu) : EventuallyConstant σ := h ▸ trRelu_eventuallyConstant
    refine (theorem_3_2 _ ec).2 (f.rename fun _ => 0) (inLanguage.rename _) fun G γ boolean v => ?_
    have same : (fun v (_ : Fin 1) => γ v 0) = γ := by
      funext v i
      rw [Subsingleton.elim i 0]
    simpa only [eval_rename, same] using equivalent G (fun v _ => γ v 0) (fun v _ => boolean v 0) v

end Paper
