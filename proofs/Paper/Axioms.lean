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

-- The rationals are such a field.
example : Theorem_3_2 Rat := theorem_3_2

end Paper
