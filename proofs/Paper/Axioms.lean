import Paper.Findings.Containment
import Paper.Findings.Remarks
import Paper.Main

/-! # Each statement is proved, for every Archimedean ordered field, from the standard axioms

The build fails here if a theorem proves something other than its statement, gains a hypothesis,
or comes to rest on an unfinished proof or any further axiom. -/

namespace Paper

variable (K : Type) [ArchimedeanField K]

example : Proposition_3_1 K := proposition_3_1
/-- info: 'Paper.proposition_3_1' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms proposition_3_1

example : Theorem_3_2 K := theorem_3_2
/-- info: 'Paper.theorem_3_2' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms theorem_3_2

example : Corollary_3_3 K := corollary_3_3
/-- info: 'Paper.corollary_3_3' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms corollary_3_3

example : Equation_2 K := equation_2
/-- info: 'Paper.equation_2' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms equation_2

example : Equation_4 K := equation_4
/-- info: 'Paper.equation_4' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms equation_4

example : Lemma_4_1_Bipartite := lemma_4_1_bipartite
/-- info: 'Paper.lemma_4_1_bipartite' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms lemma_4_1_bipartite

example : Lemma_4_1_Regular := lemma_4_1_regular
/-- info: 'Paper.lemma_4_1_regular' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms lemma_4_1_regular

example : Lemma_5_1 K := lemma_5_1
/-- info: 'Paper.lemma_5_1' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms lemma_5_1

example : Equation_5 K := equation_5
/-- info: 'Paper.equation_5' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms equation_5

example : Proposition_5_2 K := proposition_5_2
/-- info: 'Paper.proposition_5_2' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms proposition_5_2

example : Equation_6 K := equation_6
/-- info: 'Paper.equation_6' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms equation_6

example : Fact_7_1 K := fact_7_1
/-- info: 'Paper.fact_7_1' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms fact_7_1

example : Lemma_8_1 K := lemma_8_1
/-- info: 'Paper.lemma_8_1' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms lemma_8_1

example : Lemma_8_1_Total K := lemma_8_1_total
/-- info: 'Paper.lemma_8_1_total' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms lemma_8_1_total

example : Theorem_3_2_Total K := theorem_3_2_total
/-- info: 'Paper.theorem_3_2_total' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms theorem_3_2_total

example : Rat_Is_Archimedean := rat_is_archimedean
/-- info: 'Paper.rat_is_archimedean' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms rat_is_archimedean

example : Eventually_Constant_Examples K := eventually_constant_examples
/-- info: 'Paper.eventually_constant_examples' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms eventually_constant_examples

example : Admissible_Exists K := admissible_exists
/-- info: 'Paper.admissible_exists' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms admissible_exists

example : Family_Exists K := family_exists
/-- info: 'Paper.family_exists' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms family_exists

example : Cells_Partition K := cells_partition
/-- info: 'Paper.cells_partition' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms cells_partition

example : EStar_Not_Local K := estar_not_local
/-- info: 'Paper.estar_not_local' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms estar_not_local

example : Containment_Fails K := containment_fails
/-- info: 'Paper.containment_fails' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms containment_fails

example : Value_Depends_On_Cell K := value_depends_on_cell
/-- info: 'Paper.value_depends_on_cell' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms value_depends_on_cell

example : Wall_Value_Differs K := wall_value_differs
/-- info: 'Paper.wall_value_differs' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms wall_value_differs

example : Equal_Slopes_Local K := equal_slopes_local
/-- info: 'Paper.equal_slopes_local' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms equal_slopes_local

example : Softshrink_Unbounded K := softshrink_unbounded
/-- info: 'Paper.softshrink_unbounded' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms softshrink_unbounded

example : Bool_No_Least_Threshold K := bool_no_least_threshold
/-- info: 'Paper.bool_no_least_threshold' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms bool_no_least_threshold

example : Family_Sizes K := family_sizes
/-- info: 'Paper.family_sizes' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms family_sizes

-- The rationals are such a field.
example : Theorem_3_2 Rat := theorem_3_2

end Paper
