import Beyond.Family.Paper
import Paper.Section3

/-! # The smaller findings -/

namespace Beyond

open Paper Classical Lean.Grind

variable {K : Type} [ArchimedeanField K]

/-! ## Cells and walls -/

theorem EventuallyEquals.of_classValue {h : Expr K 1} {θ X c}
    (eq : Eventually fun N => h.classValue (N : K) θ X = c) : EventuallyEquals h θ X c :=
  eq.imp fun _ eq N large G v inX => by simp only [G.value_eq, inX, eq N large]

theorem tilted_classValue (N : K) (θ : Point K) (X : Class) :
    tilted.classValue N θ X = match X with
      | .O => -(1 / 5) + N * (-(13 / 5) * θ.α)
      | .W₁p => -(3 / 10) + N * (2 * (θ.u₁ - 3 / 10))
      | .W₁m => -(3 / 10) + N * (-2 * (θ.u₁ + 3 / 10))
      | .W₂p => -(3 / 10) + N * (2 * (θ.u₂ - 3 / 10))
      | .W₂m => -(3 / 10) + N * (-2 * (θ.u₂ + 3 / 10)) := by
  simp only [tilted, Expr.sub, Expr.classValue, Class.sum, Class.feature]
  cases X <;> simp only [quotientMatrix] <;> grind

theorem eventually_trRelu_linear (c a : K) :
    Eventually fun N => trRelu (c + N * a) =
      if a < 0 then 0 else if a = 0 then trRelu c else 1 := by
  rcases (by grind : a < 0 ∨ a = 0 ∨ 0 < a) with neg | rfl | pos
  · exact (eventually_lt_mul c (show 0 < -a by grind)).mono (by grind [trRelu])
  · exact .of_forall (by grind)
  · exact (eventually_lt_mul (1 - c) pos).mono (by grind [trRelu])

theorem value_depends_on_cell : Value_Depends_On_Cell K := by
  intro θ inTheta
  unfold Point.InTheta at inTheta
  let limit : Class → K
    | .W₁p => bool (θ.u₁ - 3 / 10)
    | .W₂p => bool (θ.u₂ - 3 / 10)
    | _ => 0
  have step (a : K) : Eventually fun N => trRelu (-(3 / 10) + N * (2 * a)) = bool a :=
    (eventually_trRelu_linear _ _).mono fun _ eq =>
      eq.trans (by clear eq; grind [trRelu, Paper.bool])
  have inner (X) : Eventually fun N => trRelu (tilted.classValue (N : K) θ X) = limit X := by
    cases X <;> simp only [tilted_classValue, limit]
    case W₁p | W₂p => exact step _
    all_goals exact (eventually_trRelu_linear _ _).mono fun _ eq => eq.trans (if_pos (by grind))
  refine .of_classValue ((Eventually.forall_class inner).mono fun N eq => ?_)
  simp only [Expr.classValue, eq, Class.sum, quotientMatrix, limit]
  grind

theorem wall_value_differs : Wall_Value_Differs K := by
  refine fun θ => .of_classValue ?_
  refine (eventually_trRelu_linear (1 / 2) (2 * (θ.u₁ - 3 / 10))).mono fun N eq => ?_
  simp only [Expr.classValue, tilted_classValue]
  refine .trans (congrArg trRelu (by grind)) (eq.trans ?_)
  grind [trRelu]

/-! ## Activations whose tails have equal slopes -/

/-- Write σ(e) as a·e + τ(e), with τ eventually constant. -/
theorem exists_eventuallyConstant_form {d : Nat} {f : Expr K d}
    (h : f.ActivationsIn EqualTailSlopes) :
    ∃ g : Expr K d, g.ActivationsIn EventuallyConstant ∧ ∀ G γ, f.eval G γ = g.eval G γ := by
  induction f with
  | one => exact ⟨.one, trivial, fun _ _ => rfl⟩
  | feature i => exact ⟨.feature i, trivial, fun _ _ => rfl⟩
  | scale a _ ih =>
    obtain ⟨g, ec, eq⟩ := ih h
    exact ⟨.scale a g, ec, by simp [Expr.eval, eq]⟩
  | add _ _ ih₁ ih₂ =>
    obtain ⟨g₁, ec₁, eq₁⟩ := ih₁ h.1
    obtain ⟨g₂, ec₂, eq₂⟩ := ih₂ h.2
    exact ⟨.add g₁ g₂, ⟨ec₁, ec₂⟩, by simp [Expr.eval, eq₁, eq₂]⟩
  | agg _ ih =>
    obtain ⟨g, ec, eq⟩ := ih h
    exact ⟨.agg g, ec, by simp [Expr.eval, eq]⟩
  | total _ ih =>
    obtain ⟨g, ec, eq⟩ := ih h
    exact ⟨.total g, ec, by simp [Expr.eval, eq]⟩
  | act σ _ ih =>
    obtain ⟨⟨a, hτ⟩, inner⟩ := h
    obtain ⟨g, ec, eq⟩ := ih inner
    refine ⟨.add (.scale a g) (.act (fun x => σ x - a * x) g), ⟨ec, hτ, ec⟩, fun G γ => ?_⟩
    funext v
    simp only [Expr.eval, eq]
    grind

theorem equal_slopes_local : Equal_Slopes_Local K := by
  intro f slopes
  obtain ⟨g, ec, eq⟩ := exists_eventuallyConstant_form slopes
  obtain ⟨Ps, Φ, h⟩ := lemma_8_1_total g ec
  have isLocal : AsymptoticallyLocal f :=
    ⟨Ps, Φ, h.cylindrical, h.isLocal, by simpa only [FamilyGraph.value, eq] using h.describes⟩
  exact ⟨isLocal, isLocal.not_booleanEquivalent⟩

theorem softshrink_unbounded : Softshrink_Unbounded K :=
  ⟨⟨1, -1, 1, 1, -1, by grind [softshrink]⟩, fun B => ⟨relu B + 2, by grind [softshrink, relu]⟩⟩

/-! ## Definition 2.2 -/

theorem leaky_relu_defines_estar : Leaky_ReLU_Defines_EStar K := by
  intro slope unequal
  have relu_eq (x : K) : (1 - slope)⁻¹ * (leakyRelu slope x + -slope * x) = relu x := by
    have : 1 - slope ≠ 0 := by grind
    unfold leakyRelu relu
    split <;> grind
  let unit : Expr K 1 := .scale (1 - slope)⁻¹ (.add (.act (leakyRelu slope) z) (.scale (-slope) z))
  have hz : MPLang (· = leakyRelu slope) (z : Expr K 1) :=
    .add (.sub (.scale 2 (.agg (.feature 0))) (.agg .one)) .one
  exact ⟨.add (.sub (.agg unit) (.agg .one)) (.scale 4 .one),
    .add (.sub (.agg (.scale _ (.add (.act rfl hz) (.scale _ hz)))) (.agg .one)) (.scale 4 .one),
    fun G γ v => by simp only [unit, eStar, z, Expr.sub, Expr.eval, relu_eq]⟩

theorem bool_no_least_threshold : Bool_No_Least_Threshold K := by
  refine ⟨fun σ x₀ _ _ low high x y => ?_, fun xHigh => ⟨fun ⟨c, high⟩ => ?_, fun pos => ?_⟩⟩
  · have constant (x : K) : σ x = σ x₀ := by
      rcases Std.le_total (a := x) (b := x₀) with below | above
      · rw [low x below, low x₀ (Std.le_refl _)]
      · rw [high x above, high x₀ (Std.le_refl _)]
    rw [constant x, constant y]
  · have atZero := high 0
    have atOne := high 1
    grind [Paper.bool]
  · exact ⟨1, by grind [Paper.bool]⟩

/-! ## The sizes of the family's graphs -/

/-- Some θ admits N exactly when an integer lies strictly between N/4 and N/3. -/
theorem exists_admissible_iff (N : Nat) :
    (∃ θ : Point K, θ.InTheta ∧ Admissible θ N) ↔ ∃ m : Nat, N < 4 * m ∧ 3 * m < N := by
  have cast (m : Nat) : (N < 4 * m ∧ 3 * m < N) ↔ ((N : K) < 4 * m ∧ 3 * (m : K) < N) := by
    have lt (a b : Nat) : a < b ↔ (a : K) < b :=
      ⟨OrderedRing.natCast_lt_natCast_of_lt a b, OrderedRing.lt_of_natCast_lt_natCast a b⟩
    rw [lt, lt]
    grind
  constructor
  · intro ⟨θ, ⟨⟨low, high⟩, _⟩, adm⟩
    have pos : (0 : K) < N := cast_pos adm.1
    have low := OrderedRing.mul_lt_mul_of_pos_left low pos
    have high := OrderedRing.mul_lt_mul_of_pos_left high pos
    obtain ⟨m, eq⟩ := adm.2.1.exists_nat (by grind)
    exact ⟨m, (cast m).mpr (by grind)⟩
  · intro ⟨m, between⟩
    have pos : (0 : K) < N := cast_pos (by omega)
    have ⟨_, _⟩ := (cast m).mp between
    obtain ⟨u, eq⟩ : ∃ u : K, N * u = m := ⟨m / N, by grind⟩
    have low : 1 / 4 < u := (Field.IsOrdered.mul_lt_mul_iff_of_pos_left pos).mp (by grind)
    have high : u < 1 / 3 := (Field.IsOrdered.mul_lt_mul_iff_of_pos_left pos).mp (by grind)
    refine ⟨⟨u, u, 2 * u⟩, by grind [Point.InTheta], by omega, eq ▸ .natCast m, eq ▸ .natCast m, ?_⟩
    rw [show 2 * N * (2 * u) = (4 * m : Nat) by grind]
    exact .natCast _

theorem family_sizes : Family_Sizes K := fun N =>
  (exists_admissible_iff N).trans ⟨fun ⟨_, _⟩ => by omega, fun _ => ⟨N / 4 + 1, by omega⟩⟩

end Beyond
