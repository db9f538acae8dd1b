import Paper.Refinement
import Paper.Section2
import Paper.Section4

/-! # Section 8: eventually constant implies asymptotically local -/

namespace Paper

variable {K : Type} [ArchimedeanField K] {q q' : ClassVector K}

/-! ## Local vectors are closed under the operations of the language -/

theorem IsLocal.const (c : Class → K) : IsLocal fun X _ _ => c X :=
  ⟨.const _, .const _, .const _, .const _, .const _, .const _, .const _⟩

theorem IsLocal.scale (a : K) (h : IsLocal q) : IsLocal fun X N θ => a * q X N θ :=
  ⟨h.O.scale a, (h.w₁.scale a).congr (by grind), (h.w₂.scale a).congr (by grind),
    h.W₁p.scale a, h.W₁m.scale a, h.W₂p.scale a, h.W₂m.scale a⟩

theorem IsLocal.add (h : IsLocal q) (h' : IsLocal q') : IsLocal fun X N θ => q X N θ + q' X N θ :=
  ⟨h.O.add h'.O, (h.w₁.add h'.w₁).congr (by grind), (h.w₂.add h'.w₂).congr (by grind),
    h.W₁p.add h'.W₁p, h.W₁m.add h'.W₁m, h.W₂p.add h'.W₂p, h.W₂m.add h'.W₂m⟩

/-- The vector Dq. -/
def ClassVector.agg (q : ClassVector K) : ClassVector K :=
  fun X N θ => Class.sum fun Y => quotientMatrix N θ X Y * q Y N θ

/-- The form q_O + N(1 + uᵢ) x + N(1 − uᵢ) y of (Dq)_{Wᵢ±} lies in Aᵢ. -/
theorem A.track {u : Point K → K} {o x y : K → Point K → K} (ho : A₀ o)
    (hx : A [u, Point.α] x) (hy : A [u, Point.α] y) :
    A [u, Point.α] fun N θ => o N θ + N * (1 + u θ) * x N θ + N * (1 - u θ) * y N θ :=
  have hu : Poly [u, Point.α] u := .var (by simp)
  have r := hx.mul_N ((Poly.const 1).add hu)
  have b := hy.mul_N ((Poly.const 1).add ((Poly.const (-1)).mul hu))
  (((ho.mono (by simp)).add r).add b).congr (by grind)

theorem IsLocal.agg (h : IsLocal q) : IsLocal q.agg := by
  have twoα : Poly [Point.α] fun θ : Point K => 2 * θ.α := (Poly.const 2).mul (.var (by simp))
  refine {
    -- (Dq)_O = 2Nα q_O + w₁(q) + w₂(q)
    O := (((h.O.mul_N twoα).add h.w₁).add h.w₂).congr ?_
    -- wᵢ(Dq) = 2 q_O + 2N wᵢ(q)
    w₁ := ((h.O.scale 2).add (h.w₁.mul_N (.const 2))).congr ?_
    w₂ := ((h.O.scale 2).add (h.w₂.mul_N (.const 2))).congr ?_
    W₁p := (A.track h.O h.W₁p h.W₁m).congr ?_
    W₁m := (A.track h.O h.W₁m h.W₁p).congr ?_
    W₂p := (A.track h.O h.W₂p h.W₂m).congr ?_
    W₂m := (A.track h.O h.W₂m h.W₂p).congr ?_ }
  all_goals
    simp only [ClassVector.agg, Class.sum, quotientMatrix]
    grind

/-! ## An eventually constant activation turns each entry into a constant of the cell -/

/-- On `U`, σ(entry) is one real constant, beyond a threshold that depends on the point. -/
def Saturates (σ : K → K) (entry : K → Point K → K) (U : Region K) : Prop :=
  ∃ C, ∀ θ, U θ → Eventually fun N => σ (entry N θ) = C

theorem A.saturates {vars : List (Point K → K)} {σ : K → K} {entry : K → Point K → K}
    (h : A vars entry) (cylindrical : ∀ a, Poly vars a → Cylindrical a)
    (hσ : EventuallyConstant σ) : Cellwise (Saturates σ entry) := by
  obtain ⟨xLow, xHigh, cLow, cHigh, _, low, high⟩ := hσ
  -- Write the entry as c + Σ aₖ Nᵏ, and enlarge 𝒫 by all the nonzero aₖ.
  obtain ⟨c, p, poly, entry_eq⟩ := h
  obtain ⟨coeffs, polys, p_eq⟩ := poly.expands
  refine (Cellwise.forall_mem fun a mem => (cylindrical a (polys a mem)).fixedSign).mono
    fun U signs => ?_
  simp only [Saturates, entry_eq, p_eq]
  rcases fixedSign_leading signs with zero | pos | neg
  · exact ⟨σ c, fun θ h => .of_forall fun N => by rw [horner_eq_zero (zero θ h)]; grind⟩
  · exact ⟨cHigh, fun θ h => (diverges_up (pos θ h) c xHigh).mono fun _ => high _⟩
  · exact ⟨cLow, fun θ h => (diverges_down (neg θ h) c xLow).mono fun _ => low _⟩

theorem IsLocal.saturates {σ : K → K} (h : IsLocal q) (hσ : EventuallyConstant σ) :
    ∀ X, Cellwise (Saturates σ (q X))
  | .O => h.O.saturates (fun _ => .inl) hσ
  | .W₁p => h.W₁p.saturates (fun _ => .inr ∘ .inl) hσ
  | .W₁m => h.W₁m.saturates (fun _ => .inr ∘ .inl) hσ
  | .W₂p => h.W₂p.saturates (fun _ => .inr ∘ .inr) hσ
  | .W₂m => h.W₂m.saturates (fun _ => .inr ∘ .inr) hσ

/-! ## The induction -/

/-- One local vector describes `h` at every point of `U`. -/
def LocalOn (h : Expr K 1) (U : Region K) : Prop := ∃ q, IsLocal q ∧ ∀ θ, U θ → Describes q h θ

namespace LocalOn

variable {h h' : Expr K 1} {U : Region K}

theorem one : LocalOn .one U := ⟨_, .const fun _ => 1, fun _ _ => .of_forall fun _ _ => rfl⟩

theorem feature (i : Fin 1) : LocalOn (.feature i) U :=
  ⟨_, .const Class.feature, fun _ _ => .of_forall fun _ _ => rfl⟩

theorem scale (a : K) : LocalOn h U → LocalOn (.scale a h) U
  | ⟨_, isLocal, describes⟩ => ⟨_, isLocal.scale a, fun θ mem =>
    (describes θ mem).mono fun _ eq _ => by simp only [Expr.classValue, eq]⟩

theorem add : LocalOn h U → LocalOn h' U → LocalOn (.add h h') U
  | ⟨_, isLocal, describes⟩, ⟨_, isLocal', describes'⟩ => ⟨_, isLocal.add isLocal', fun θ mem =>
    ((describes θ mem).and (describes' θ mem)).mono fun _ eq _ => by
      simp only [Expr.classValue, eq]⟩

theorem agg : LocalOn h U → LocalOn (.agg h) U
  | ⟨_, isLocal, describes⟩ => ⟨_, isLocal.agg, fun θ mem =>
    (describes θ mem).mono fun _ eq _ => by simp only [Expr.classValue, ClassVector.agg, eq]⟩

/-- The one step that cuts the region into smaller cells. -/
theorem act {σ : K → K} (hσ : EventuallyConstant σ) (hU : LocalOn h U) :
    Cellwise fun V => (∀ θ, V θ → U θ) → LocalOn (.act σ h) V := by
  obtain ⟨q, isLocal, describes⟩ := hU
  refine (Cellwise.forall_mem (l := Class.all) fun X _ => isLocal.saturates hσ X).mono
    fun V saturates sub => ?_
  obtain ⟨C, constant⟩ := Classical.axiomOfChoice fun X => saturates X X.mem_all
  refine ⟨_, .const C, fun θ mem => ?_⟩
  -- The new threshold is the larger of the inherited one and those of the five entries.
  exact ((describes θ (sub θ mem)).and (.forall_class fun X => constant X θ mem)).mono
    fun _ eq _ => by simp only [Expr.classValue, eq]

end LocalOn

theorem cellwise_localOn {S : (K → K) → Prop} (ec : ∀ σ, S σ → EventuallyConstant σ) {h : Expr K 1}
    (inLanguage : MPLang S h) : Cellwise (LocalOn h) := by
  induction inLanguage with
  | one => exact .of_forall fun _ => .one
  | feature i => exact .of_forall fun _ => .feature i
  | scale a _ ih => exact ih.mono fun _ => .scale a
  | add _ _ ih₁ ih₂ => exact (ih₁.and ih₂).mono fun _ ⟨h₁, h₂⟩ => h₁.add h₂
  | agg _ ih => exact ih.mono fun _ => .agg
  | act member _ ih => exact ih.refine fun _ => LocalOn.act (ec _ member)

theorem lemma_8_1 : Lemma_8_1 K := by
  intro S ec h inLanguage
  obtain ⟨Ps, cylindrical, localOn⟩ := cellwise_localOn ec inLanguage
  obtain ⟨Φ, hΦ⟩ := Classical.axiomOfChoice fun s => localOn s (Cell Ps s) fun _ => And.right
  exact ⟨Ps, Φ, cylindrical, fun s _ => (hΦ s).1, fun s θ cell _ => ((hΦ s).2 θ cell).on_graphs⟩

end Paper
