import Paper.Section2

/-! # Section 3: TrReLU is subsumed by ReLU, and what E⋆ tests

Theorem 3.2 and Corollary 3.3 need the later sections, and are in `Paper/Main.lean`. -/

namespace Paper

open Classical Lean.Grind

variable {K : Type} [ArchimedeanField K]

theorem trRelu_eq (x : K) : trRelu x = relu x - relu (x - 1) := by grind [trRelu, relu]

/-- The paper's translation T, applied to an expression whose activations are all TrReLU. -/
noncomputable def Expr.translate {d : Nat} : Expr K d → Expr K d
  | one => one
  | feature i => feature i
  | scale a e => scale a e.translate
  | add e₁ e₂ => add e₁.translate e₂.translate
  | agg e => agg e.translate
  | act _ e => (act relu e.translate).sub (act relu (e.translate.sub one))
  | total e => total e.translate

theorem MPLang.translate {d : Nat} {S} {e : Expr K d} (h : MPLang S e) :
    MPLang (· = relu) e.translate := by
  induction h with
  | one => exact .one
  | feature i => exact .feature i
  | scale a _ ih => exact ih.scale a
  | add _ _ ih₁ ih₂ => exact ih₁.add ih₂
  | agg _ ih => exact ih.agg
  | act _ _ ih => exact .sub (.act rfl ih) (.act rfl (ih.sub .one))

theorem eval_translate {d : Nat} {e : Expr K d} (h : MPLang (· = trRelu) e) (G γ) :
    e.translate.eval G γ = e.eval G γ := by
  induction h with
  | act isTrRelu _ ih =>
    funext v
    simp only [Expr.translate, Expr.sub, Expr.eval, ih, isTrRelu, trRelu_eq]
    grind
  | _ => funext v; simp only [Expr.translate, Expr.eval, *]

theorem proposition_3_1 : Proposition_3_1 K := fun _ e h =>
  ⟨e.translate, h.translate, fun G γ v => by rw [eval_translate h]⟩

theorem eStar_mpLang : MPLang (· = relu) (eStar : Expr K 1) :=
  have z := MPLang.add (.sub (.scale 2 (.agg (.feature 0))) (.agg .one)) .one
  .add (.sub (.agg (.act rfl z)) (.agg .one)) (.scale 4 .one)

theorem sum_boolean {X : Type} (l : List X) (f : X → K) (boolean : ∀ x, f x = 0 ∨ f x = 1) :
    (l.map f).sum = (l.countP (f · = 1) : Nat) := by
  induction l with
  | nil => simp [Semiring.natCast_zero]
  | cons x l ih =>
    simp only [List.map_cons, List.sum_cons, List.countP_cons, Semiring.natCast_add, ih]
    split <;> simp only [Semiring.natCast_zero, Semiring.natCast_one] <;> grind [boolean x]

theorem equation_2 : Equation_2 K := by
  intro G γ boolean v
  have arith (x n : K) : x + -1 * (n * 1) = x - n := by grind
  simp only [eStar, Expr.sub, Expr.eval, Graph.degree, sum_map_const, arith,
    sum_boolean _ (γ · 0) (boolean · 0), Semiring.mul_one (4 : K)]

end Paper
