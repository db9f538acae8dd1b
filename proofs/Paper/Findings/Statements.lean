import Paper.Statements

/-!
# Findings on the paper: statements

These are not the paper's statements. They mark the limits of some of its informal sentences,
and none affects a numbered result. As in `Paper/Statements.lean`, nothing is proved here.
-/

namespace Paper

open Classical

variable {K : Type} [ArchimedeanField K]

/-- z − (3/10)◇1, where z = 2◇P − ◇1 + 1. -/
def tilted : Expr K 1 :=
  .sub (.add (.sub (.scale 2 (.agg (.feature 0))) (.agg .one)) .one) (.scale (3 / 10) (.agg .one))

/-- For all large N, `h` has the value `c` on class `X` of G_N(θ). -/
def EventuallyEquals (h : Expr K 1) (θ : Point K) (X : Class) (c : K) : Prop :=
  ∃ N₀, ∀ N, N₀ ≤ N → ∀ (G : FamilyGraph N θ) v, G.classOf v = X → G.value h v = c

/-- σ is a linear function plus an eventually constant one. -/
def EqualTailSlopes (σ : K → K) : Prop := ∃ a, EventuallyConstant fun x => σ x - a * x

noncomputable def softshrink (x : K) : K := if 1 < x then x - 1 else if x < -1 then x + 1 else 0

variable (K)

/-- The abstract's "subclass" fails for some eventually constant σ. The hypothesis says that `K`
holds the golden ratio, as the reals do. -/
def Containment_Fails : Prop :=
  ∀ φ : K, φ * φ = φ + 1 → 1 < φ →
    ∃ σ : K → K, EventuallyConstant σ ∧
      ∃ e : Expr K 1, MPLang (· = σ) e ∧ ∀ f, MPLang (· = relu) f → ¬ BooleanEquivalent e f

/-- Section 3's "depends only on N and α" holds only within a cell: on O, ◇TrReLU(z − (3/10)◇1)
is eventually the number of uᵢ above 3/10. -/
def Value_Depends_On_Cell : Prop :=
  ∀ θ : Point K, θ.InTheta →
    EventuallyEquals (.agg (.act trRelu tilted)) θ .O (bool (θ.u₁ - 3 / 10) + bool (θ.u₂ - 3 / 10))

/-- On a wall, the values of both neighbouring cells can be wrong. -/
def Wall_Value_Differs : Prop :=
  ∀ θ : Point K, EventuallyEquals (.act trRelu (.add tilted (.scale (4 / 5) .one))) θ .W₁p
    (if θ.u₁ < 3 / 10 then 0 else if θ.u₁ = 3 / 10 then 1 / 2 else 1)

/-- Lemma 8.1 and Theorem 3.2 hold for every activation whose two tails have one slope. -/
def Equal_Slopes_Local : Prop :=
  ∀ f : Expr K 1, f.ActivationsIn EqualTailSlopes →
    AsymptoticallyLocal f ∧ ¬ BooleanEquivalent f eStar

/-- So unboundedness is not the dividing line. -/
def Softshrink_Unbounded : Prop :=
  EqualTailSlopes (softshrink : K → K) ∧ ∀ B : K, ∃ x, B < softshrink x

/-- In Definition 2.2, x₋ = x₊ forces σ to be constant, and `bool` has no least x₊. -/
def Bool_No_Least_Threshold : Prop :=
  (∀ (σ : K → K) x₀ cLow cHigh, (∀ x, x ≤ x₀ → σ x = cLow) → (∀ x, x₀ ≤ x → σ x = cHigh) →
    ∀ x y, σ x = σ y) ∧
  ∀ xHigh : K, (∃ c, ∀ x, xHigh ≤ x → bool x = c) ↔ 0 < xHigh

/-- The N that are admissible for some θ ∈ Θ. -/
def Family_Sizes : Prop :=
  ∀ N, (∃ θ : Point K, θ.InTheta ∧ Admissible θ N) ↔ N = 7 ∨ N = 10 ∨ N = 11 ∨ 13 ≤ N

end Paper
