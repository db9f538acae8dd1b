import Checker.Kinds.Witness.Sound
import Checker.Sound.Refutation
import Checker.Written.Expression

/-! # The claim of a refutation, as a reader writes it -/

namespace Checker

open Paper Beyond

variable {K : Type} [ArchimedeanField K]

/-- `graph ∧ minus ∧ plus`. -/
def Refutation.witnesses (c : Refutation) (shows : Witness → Prop) : Prop :=
  match c.pair with
  | none => shows c.graph
  | some (minus, plus) => shows c.graph ∧ shows minus ∧ shows plus

theorem Refutation.witnesses_of {c : Refutation} {shows : Witness → Prop} (graph : shows c.graph)
    (pair : ∀ minus plus, c.pair = some (minus, plus) → shows minus ∧ shows plus) :
    c.witnesses shows := by
  unfold witnesses
  split
  · exact graph
  · exact ⟨graph, pair _ _ ‹_›⟩

namespace Refutation

variable {c : Refutation}

def valuesOn (c : Refutation) (w : Witness) (K : Type) [ArchimedeanField K] : Prop :=
  ∃ (G : FamilyGraph w.n (Point.written w.θ : Point K)) (o : G.V), G.classOf o = .O ∧
    G.value c.expression.written o = numeral w.value ∧ G.value c.target.named o = numeral w.target

def claim (c : Refutation) (K : Type) [ArchimedeanField K] : Prop :=
  ¬ BooleanEquivalent (c.expression.written : Expr K 1) c.target.named ∧
  c.witnesses (c.valuesOn · K)

theorem valuesOn_holds {w : Witness} (holds : w.Holds K c.expression c.target) : c.valuesOn w K := by
  rw [valuesOn, Point.written_eq]
  obtain ⟨G, o, inO⟩ := holds.graph
  simp only [FamilyGraph.value, c.expression.written_eq _ _ _, c.target.named_eq _ _ _, numeral_eq]
  exact ⟨G, o, inO, holds.values G o inO⟩

theorem claim_holds (ok : (checkRefutation c).isOk) : c.claim K := by
  obtain ⟨_, ok⟩ := ok_of_isOk ok
  have holds := refutation_holds (K := K) ok
  exact ⟨Expression.differ holds.differ, witnesses_of (valuesOn_holds holds.graph.1) fun _ _ found =>
    (holds.pair _ _ found).imp valuesOn_holds (valuesOn_holds ·.1)⟩

end Refutation

def FamilyRefutation.claim (c : FamilyRefutation) (K : Type) [ArchimedeanField K] : Prop :=
  let d := max c.expression.features c.target.features
  ¬ BooleanEquivalent (c.expression.written : Expr K d) c.target.named ∧
  ∃ (F : Family K d) (X : Nat), c.witnesses fun w =>
    ∃ (G : Member F w.n (Point.written w.θ : Point K)) (v : G.V), G.classOf v = X ∧
      G.value c.expression.written v = numeral w.value ∧ G.value c.target.named v = numeral w.target

theorem FamilyRefutation.claim_holds {c : FamilyRefutation} (ok : (checkFamilyRefutation c).isOk) :
    c.claim K := by
  obtain ⟨_, ok⟩ := ok_of_isOk ok
  have holds := familyRefutation_holds (K := K) ok _ (Nat.le_max_left ..) (Nat.le_max_right ..)
  refine ⟨Expression.differ holds.differ, c.family.meaning _, c.family.judged, ?_⟩
  have shows {d w} (h : c.Shows K d w) :
      ∃ (G : Member (c.family.meaning d) w.n (Point.written w.θ : Point K)) (v : G.V),
        G.classOf v = c.family.judged ∧ G.value c.expression.written v = numeral w.value ∧
        G.value c.target.named v = numeral w.target := by
    rw [Point.written_eq]
    obtain ⟨G, v, judged⟩ := h.graph
    simp only [Member.value, c.expression.written_eq _ _ _, c.target.named_eq _ _ _, numeral_eq]
    exact ⟨G, v, judged, h.values G v judged⟩
  exact Refutation.witnesses_of (shows holds.graph.1) fun _ _ found =>
    (holds.pair _ _ found).imp shows (shows ·.1)

def SmallRefutation.claim (c : SmallRefutation) (K : Type) [ArchimedeanField K] : Prop :=
  let d := max c.expression.features c.target.features
  ¬ BooleanEquivalent (c.expression.written : Expr K d) c.target.named ∧
  ∃ v : Fin c.graph.nodes, v.val = c.node ∧
    (c.expression.written : Expr K d).eval c.graph.graph c.graph.γ v = numeral c.value ∧
    (c.target.named : Expr K d).eval c.graph.graph c.graph.γ v = numeral c.targetValue

theorem SmallRefutation.claim_holds {c : SmallRefutation} (ok : (checkSmallRefutation c).isOk) :
    c.claim K := by
  obtain ⟨_, ok⟩ := ok_of_isOk ok
  have holds := smallRefutation_holds (K := K) ok _ (Nat.le_max_left ..) (Nat.le_max_right ..)
  obtain ⟨v, node, value, target⟩ := holds.values
  exact ⟨Expression.differ holds.differ, v, node,
    by rw [numeral_eq, ← value]; exact c.expression.written_eq ..,
    by rw [numeral_eq, ← target]; exact c.target.named_eq ..⟩

end Checker
