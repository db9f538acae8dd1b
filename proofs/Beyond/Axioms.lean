import Beyond.Reals

/-! # Each of our statements is proved from the standard axioms

As in `Paper/Axioms.lean`, the build fails here if a theorem proves something other than its
statement, gains a hypothesis, or comes to rest on an unfinished proof or any further axiom. -/

namespace Beyond

variable (K : Type) [Paper.ArchimedeanField K]

example : Reals_Exist := reals_exist
/-- info: 'Beyond.reals_exist' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms reals_exist

example : Exp_Exists K := exp_exists
/-- info: 'Beyond.exp_exists' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms exp_exists

example : Lemma_8_1_Total K := lemma_8_1_total
/-- info: 'Beyond.lemma_8_1_total' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms lemma_8_1_total

example : Theorem_3_2_Total K := theorem_3_2_total
/-- info: 'Beyond.theorem_3_2_total' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms theorem_3_2_total

example : Members_Exist K := members_exist
/-- info: 'Beyond.members_exist' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms members_exist

example : Lemma_8_1_Family K := lemma_8_1_family
/-- info: 'Beyond.lemma_8_1_family' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms lemma_8_1_family

example : Separation_Criterion K := separation_criterion
/-- info: 'Beyond.separation_criterion' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms separation_criterion

example : EStar_Separated K := estar_separated
/-- info: 'Beyond.estar_separated' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms estar_separated

example : No_Weights K := no_weights
/-- info: 'Beyond.no_weights' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms no_weights

example : No_Margin K := no_margin
/-- info: 'Beyond.no_margin' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms no_margin

example : Equal_Slopes_Screened K := equal_slopes_screened
/-- info: 'Beyond.equal_slopes_screened' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms equal_slopes_screened

example : Saturating_No_Margin K := saturating_no_margin
/-- info: 'Beyond.saturating_no_margin' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms saturating_no_margin

example : Sigmoid_Tanh_Saturate K := sigmoid_tanh_saturate
/-- info: 'Beyond.sigmoid_tanh_saturate' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms sigmoid_tanh_saturate

example : Piecewise_Affine_Tails K := piecewise_affine_tails
/-- info: 'Beyond.piecewise_affine_tails' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms piecewise_affine_tails

example : Regular_Graphs_Agree K := regular_graphs_agree
/-- info: 'Beyond.regular_graphs_agree' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms regular_graphs_agree

example : Never_Counts_Misses_EStar K := never_counts_misses_estar
/-- info: 'Beyond.never_counts_misses_estar' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms never_counts_misses_estar

example : Expressions_Pass_Messages K := expressions_pass_messages
/-- info: 'Beyond.expressions_pass_messages' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms expressions_pass_messages

example : Containment_Fails K := containment_fails
/-- info: 'Beyond.containment_fails' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms containment_fails

example : Golden_Ratio_Exists K := golden_ratio_exists
/-- info: 'Beyond.golden_ratio_exists' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms golden_ratio_exists

example : Piecewise_Affine_Contained K := piecewise_affine_contained
/-- info: 'Beyond.piecewise_affine_contained' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms piecewise_affine_contained

example : Rational_Contained K := rational_contained
/-- info: 'Beyond.rational_contained' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms rational_contained

example : Value_Depends_On_Cell K := value_depends_on_cell
/-- info: 'Beyond.value_depends_on_cell' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms value_depends_on_cell

example : Wall_Value_Differs K := wall_value_differs
/-- info: 'Beyond.wall_value_differs' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms wall_value_differs

example : Equal_Slopes_Local K := equal_slopes_local
/-- info: 'Beyond.equal_slopes_local' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms equal_slopes_local

example : Softshrink_Unbounded K := softshrink_unbounded
/-- info: 'Beyond.softshrink_unbounded' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms softshrink_unbounded

example : Leaky_ReLU_Defines_EStar K := leaky_relu_defines_estar
/-- info: 'Beyond.leaky_relu_defines_estar' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms leaky_relu_defines_estar

example : Bool_No_Least_Threshold K := bool_no_least_threshold
/-- info: 'Beyond.bool_no_least_threshold' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms bool_no_least_threshold

example : Family_Sizes K := family_sizes
/-- info: 'Beyond.family_sizes' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms family_sizes

/-- info: 'Beyond.Real.sigmoid_tanh_saturate' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms Real.sigmoid_tanh_saturate

/-- info: 'Beyond.Real.containment_fails' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms Real.containment_fails

end Beyond
