import Beyond.Findings.Contained
import Beyond.Findings.Containment
import Beyond.Findings.Remarks
import Beyond.Family.Graphs
import Beyond.Family.Paper
import Beyond.Reals.Functions
import Beyond.Refinement
import Beyond.Screening.Regular
import Paper.Main

/-! # Every statement, for the real numbers

`Beyond/Reals/Functions.lean` defines ℝ, exp, sigmoid and tanh. -/

namespace Beyond.Real

open Paper

/-! ## The paper's -/

theorem proposition_3_1 : Proposition_3_1 ℝ := Paper.proposition_3_1
theorem theorem_3_2 : Theorem_3_2 ℝ := Paper.theorem_3_2
theorem corollary_3_3 : Corollary_3_3 ℝ := Paper.corollary_3_3
theorem equation_2 : Equation_2 ℝ := Paper.equation_2
theorem equation_4 : Equation_4 ℝ := Paper.equation_4
theorem lemma_5_1 : Lemma_5_1 ℝ := Paper.lemma_5_1
theorem equation_5 : Equation_5 ℝ := Paper.equation_5
theorem proposition_5_2 : Proposition_5_2 ℝ := Paper.proposition_5_2
theorem equation_6 : Equation_6 ℝ := Paper.equation_6
theorem fact_7_1 : Fact_7_1 ℝ := Paper.fact_7_1
theorem lemma_8_1 : Lemma_8_1 ℝ := Paper.lemma_8_1
theorem eventually_constant_examples : Eventually_Constant_Examples ℝ :=
  Paper.eventually_constant_examples
theorem admissible_exists : Admissible_Exists ℝ := Paper.admissible_exists
theorem family_exists : Family_Exists ℝ := Paper.family_exists
theorem cells_partition : Cells_Partition ℝ := Paper.cells_partition
theorem estar_not_local : EStar_Not_Local ℝ := Paper.estar_not_local

/-! ## Ours -/

theorem lemma_8_1_total : Lemma_8_1_Total ℝ := Beyond.lemma_8_1_total
theorem theorem_3_2_total : Theorem_3_2_Total ℝ := Beyond.theorem_3_2_total
theorem members_exist : Members_Exist ℝ := Beyond.members_exist
theorem lemma_8_1_family : Lemma_8_1_Family ℝ := Beyond.lemma_8_1_family
theorem separation_criterion : Separation_Criterion ℝ := Beyond.separation_criterion
theorem estar_separated : EStar_Separated ℝ := Beyond.estar_separated
theorem no_weights : No_Weights ℝ := Beyond.no_weights
theorem no_margin : No_Margin ℝ := Beyond.no_margin
theorem equal_slopes_screened : Equal_Slopes_Screened ℝ := Beyond.equal_slopes_screened
theorem saturating_no_margin : Saturating_No_Margin ℝ := Beyond.saturating_no_margin
theorem piecewise_affine_tails : Piecewise_Affine_Tails ℝ := Beyond.piecewise_affine_tails
theorem regular_graphs_agree : Regular_Graphs_Agree ℝ := Beyond.regular_graphs_agree
theorem never_counts_misses_estar : Never_Counts_Misses_EStar ℝ := Beyond.never_counts_misses_estar
theorem expressions_pass_messages : Expressions_Pass_Messages ℝ := Beyond.expressions_pass_messages
theorem piecewise_affine_contained : Piecewise_Affine_Contained ℝ :=
  Beyond.piecewise_affine_contained
theorem rational_contained : Rational_Contained ℝ := Beyond.rational_contained
theorem value_depends_on_cell : Value_Depends_On_Cell ℝ := Beyond.value_depends_on_cell
theorem wall_value_differs : Wall_Value_Differs ℝ := Beyond.wall_value_differs
theorem equal_slopes_local : Equal_Slopes_Local ℝ := Beyond.equal_slopes_local
theorem softshrink_unbounded : Softshrink_Unbounded ℝ := Beyond.softshrink_unbounded
theorem leaky_relu_defines_estar : Leaky_ReLU_Defines_EStar ℝ := Beyond.leaky_relu_defines_estar
theorem bool_no_least_threshold : Bool_No_Least_Threshold ℝ := Beyond.bool_no_least_threshold
theorem family_sizes : Family_Sizes ℝ := Beyond.family_sizes

/-! ## Those whose hypothesis the reals meet -/

theorem sigmoid_tanh_saturate : Saturating sigmoid .margin ∧ Saturating tanh .margin :=
  Beyond.sigmoid_tanh_saturate exp isExp

/-- No network with sums, tanh and sigmoid computes E⋆ with a margin. -/
theorem tanh_misses_estar (f : Expr ℝ 1) (k : Nat)
    (h : f.ActivationsIn fun σ => σ = sigmoid ∨ σ = tanh) :
    ¬ ComputesWithMargin (fun G γ => f.eval G γ) eStar k := by
  refine no_margin 1 eStar _ k _ estar_separated (screened_of_saturating ?_ h).piecewise.final
  rintro σ (rfl | rfl)
  · exact sigmoid_tanh_saturate.1
  · exact sigmoid_tanh_saturate.2

theorem containment_fails : ∃ σ : ℝ → ℝ, EventuallyConstant σ ∧
    ∃ e : Expr ℝ 1, MPLang (· = σ) e ∧ ∀ f, MPLang (· = relu) f → ¬ BooleanEquivalent e f :=
  have ⟨φ, golden, large⟩ := golden_ratio_exists complete
  Beyond.containment_fails φ golden large

end Beyond.Real
