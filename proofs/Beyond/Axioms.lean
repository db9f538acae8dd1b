import Beyond.Hub.Graphs
import Beyond.Hub.Paper
import Beyond.Refinement
import Beyond.Screening.Regular
import Beyond.Screening.Sigmoid

/-! # Each of our statements is proved from the standard axioms

As in `Paper/Axioms.lean`, the build fails here if a theorem proves something other than its
statement, gains a hypothesis, or comes to rest on an unfinished proof or any further axiom. -/

namespace Beyond

variable (K : Type) [Paper.ArchimedeanField K]

example : Hub_Family_Exists K := hub_family_exists
/-- info: 'Beyond.hub_family_exists' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms hub_family_exists

example : Lemma_8_1_Hub K := lemma_8_1_hub
/-- info: 'Beyond.lemma_8_1_hub' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms lemma_8_1_hub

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

example : Saturating_No_Margin K := saturating_no_margin
/-- info: 'Beyond.saturating_no_margin' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms saturating_no_margin

example : Sigmoid_Tanh_Saturate K := sigmoid_tanh_saturate
/-- info: 'Beyond.sigmoid_tanh_saturate' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms sigmoid_tanh_saturate

example : Regular_Graphs_Agree K := regular_graphs_agree
/-- info: 'Beyond.regular_graphs_agree' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms regular_graphs_agree

example : Never_Counts_Misses_EStar K := never_counts_misses_estar
/-- info: 'Beyond.never_counts_misses_estar' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms never_counts_misses_estar

example : Expressions_Pass_Messages K := expressions_pass_messages
/-- info: 'Beyond.expressions_pass_messages' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms expressions_pass_messages

end Beyond
