import Paper.Field

/-! # Section 5: evaluation on G_N(θ) through the quotient matrix -/

namespace Paper

open Lean.Grind

variable {K : Type} [ArchimedeanField K]

/-- The sum over the five classes. -/
def Class.sum (f : Class → K) : K := f .O + f .W₁p + f .W₁m + f .W₂p + f .W₂m

/-- The class values h_X(N, θ), computed from the quotient matrix alone. -/
def Expr.classValue (N : K) (θ : Point K) : Expr K 1 → Class → K
  | one, _ => 1
  | feature _, X => X.feature
  | scale a e, X => a * e.classValue N θ X
  | add e₁ e₂, X => e₁.classValue N θ X + e₂.classValue N θ X
  | agg e, X => Class.sum fun Y => quotientMatrix N θ X Y * e.classValue N θ Y
  | act σ e, X => σ (e.classValue N θ X)
  | total e, _ => Class.sum fun Y => 2 * N * e.classValue N θ Y

/-- A sum of values that depend on the class alone, grouped by class. -/
theorem sum_by_class {V : Type} (classOf : V → Class) (f : Class → K) (l : List V) :
    (l.map fun v => f (classOf v)).sum =
      Class.sum fun Y => (l.countP (classOf · = Y) : Nat) * f Y := by
  induction l with
  | nil => simp only [Class.sum, List.countP_nil, List.map_nil, List.sum_nil]; grind
  | cons v l ih =>
    simp only [List.map_cons, List.sum_cons, ih, Class.sum, List.countP_cons, Semiring.natCast_add]
    cases classOf v <;> simp <;> grind

/-- Evaluation on the graph is evaluation on its quotient. -/
theorem FamilyGraph.value_eq {N : Nat} {θ : Point K} (G : FamilyGraph N θ) (h : Expr K 1) :
    G.value h = fun v => h.classValue (N : K) θ (G.classOf v) := by
  unfold FamilyGraph.value
  induction h with funext v
  | agg e ih => simp only [Expr.eval, Expr.classValue, ih, sum_by_class, G.equitable]
  | total e ih =>
    simp only [Expr.eval, Expr.classValue, ih, sum_by_class, G.class_size, Class.sum]
    grind
  | _ => simp only [Expr.eval, Expr.classValue, *]

theorem lemma_5_1 : Lemma_5_1 K := fun _ _ G h u v same => by simp only [G.value_eq, same]

theorem equation_5 : Equation_5 K := by
  intro N θ G v
  have degree : G.value (.agg .one) v = G.degree v * (1 : K) := sum_map_const _ _
  simp only [G.value_eq, Expr.classValue, Class.sum] at degree
  cases h : G.classOf v <;> simp only [h, quotientMatrix] at degree <;> grind

/-- z = 2◇P − ◇1 + 1, the argument of ReLU in E⋆. -/
def z : Expr K 1 := .add (.sub (.scale 2 (.agg (.feature 0))) (.agg .one)) .one

theorem z_classValue (N : K) (θ : Point K) (X : Class) :
    z.classValue N θ X = match X with
      | .O => 1 - 2 * N * θ.α
      | .W₁p => 2 * N * θ.u₁
      | .W₁m => -(2 * N * θ.u₁)
      | .W₂p => 2 * N * θ.u₂
      | .W₂m => -(2 * N * θ.u₂) := by
  cases X <;>
    simp only [z, Expr.sub, Expr.classValue, Class.sum, quotientMatrix, Class.feature] <;> grind

theorem eStar_classValue {N : K} {θ : Point K} (inTheta : θ.InTheta) (large : 1 ≤ N) :
    eStar.classValue N θ .O = 2 * N * (θ.u₁ + θ.u₂ - θ.α) := by
  unfold Point.InTheta at inTheta
  have pos : 0 < N := by grind
  have := mul_pos pos (show 0 < θ.u₁ by grind)
  have := mul_pos pos (show 0 < θ.u₂ by grind)
  have := mul_pos pos (show 0 < 2 * θ.α - 1 by grind)
  have onO : relu (1 - 2 * N * θ.α) = 0 := by grind [relu]
  have on₁ : relu (2 * N * θ.u₁) = 2 * N * θ.u₁ ∧ relu (-(2 * N * θ.u₁)) = 0 := by grind [relu]
  have on₂ : relu (2 * N * θ.u₂) = 2 * N * θ.u₂ ∧ relu (-(2 * N * θ.u₂)) = 0 := by grind [relu]
  rw [show (eStar : Expr K 1) = .add (.sub (.agg (.act relu z)) (.agg .one)) (.scale 4 .one)
    from rfl]
  simp only [Expr.sub, Expr.classValue, Class.sum, quotientMatrix, z_classValue, onO, on₁, on₂]
  grind

theorem proposition_5_2 : Proposition_5_2 K := by
  intro N θ inTheta adm G o inO
  have large : ((1 : Nat) : K) ≤ N := cast_le adm.1
  have value : G.value eStar o = 2 * N * (θ.u₁ + θ.u₂ - θ.α) := by
    simp only [G.value_eq, inO]
    exact eStar_classValue inTheta (by grind)
  refine ⟨value, ?_⟩
  rw [value, OrderedRing.mul_pos_iff]
  grind

end Paper
