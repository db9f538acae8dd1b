import Checker.Sound.Refutation
import Checker.Written.Expression
import Checker.Written.Tactic

/-! # The claim of a refutation on the paper's family, as a reader writes it -/

namespace Checker.Refutation

open Paper

variable {K : Type} [ArchimedeanField K] {c : Refutation}

def valuesOn (c : Refutation) (w : Witness) (K : Type) [ArchimedeanField K] : Prop :=
  ∃ (G : FamilyGraph w.n (Point.written w.θ : Point K)) (o : G.V), G.classOf o = .O ∧
    G.value c.expression.written o = numeral w.value ∧ G.value c.target.named o = numeral w.target

def claim (c : Refutation) (K : Type) [ArchimedeanField K] : Prop :=
  ¬ BooleanEquivalent (c.expression.written : Expr K 1) c.target.named ∧
  match c.pair with
  | none => c.valuesOn c.graph K
  | some (minus, plus) => c.valuesOn c.graph K ∧ c.valuesOn minus K ∧ c.valuesOn plus K

theorem valuesOn_holds {w : Witness} (holds : w.Holds K c.expression c.target) : c.valuesOn w K := by
  rw [valuesOn, Point.written_eq]
  obtain ⟨G, o, inO⟩ := holds.graph
  simp only [FamilyGraph.value, c.expression.written_eq _ _ _, c.target.named_eq _ _ _, numeral_eq]
  exact ⟨G, o, inO, holds.values G o inO⟩

theorem claim_holds (ok : (checkRefutation c).isOk) : c.claim K := by
  obtain ⟨_, ok⟩ := ok_of_isOk ok
  have holds := refutation_holds (K := K) ok
  refine ⟨?_, ?_⟩
  · simp only [BooleanEquivalent, c.expression.written_eq _ _ _, c.target.named_eq _ _ _]
    exact holds.differ
  · split
    · exact valuesOn_holds holds.graph.1
    · rename_i found
      have ⟨minus, plus, _⟩ := holds.pair _ _ found
      exact ⟨valuesOn_holds holds.graph.1, valuesOn_holds minus, valuesOn_holds plus⟩

end Checker.Refutation
