import Checker.Kinds.Graph.Claim
import Checker.Kinds.Family.Claim
import Checker.Statements

/-! # What an accepted refutation means, on a stated family or on a listed graph -/

namespace Checker

open Paper Beyond

structure FamilyRefutation extends Refutation where
  family : StatedFamily

structure SmallRefutation where
  (expression target : Expression)
  graph : ListedGraph
  node : Nat
  (value targetValue : Rat)

variable (K : Type) [ArchimedeanField K]

/-- The graph exists, and on its judged class the two expressions take the stated values. -/
structure FamilyRefutation.Shows (c : FamilyRefutation) (d : Nat) (w : Witness) : Prop where
  graph : ∃ (G : Member (c.family.meaning d) w.n (ofPoint w.θ : Point K)) (v : G.V),
    G.classOf v = c.family.judged
  values : ∀ (G : Member (c.family.meaning d) w.n (ofPoint w.θ : Point K)) v,
    G.classOf v = c.family.judged →
    G.value c.expression.meaning v = ofRat w.value ∧ G.value c.target.meaning v = ofRat w.target

structure FamilyRefutation.HoldsWith (c : FamilyRefutation) (d : Nat) : Prop where
  differ : ¬ BooleanEquivalent (c.expression.meaning : Expr K d) c.target.meaning
  graph : c.Shows K d c.graph ∧ ¬ (0 < c.graph.value ↔ 0 < c.graph.target)
  pair : ∀ minus plus, c.pair = some (minus, plus) → c.Shows K d minus ∧ c.Shows K d plus ∧
    minus.n = plus.n ∧ minus.θ.α = plus.θ.α ∧ minus.value = plus.value ∧
    minus.target ≤ 0 ∧ 0 < plus.target

def FamilyRefutation.Holds (c : FamilyRefutation) : Prop :=
  ∀ d, c.expression.features ≤ d → c.target.features ≤ d → c.HoldsWith K d

structure SmallRefutation.HoldsWith (c : SmallRefutation) (d : Nat) : Prop where
  differ : ¬ BooleanEquivalent (c.expression.meaning : Expr K d) c.target.meaning
  values : ∃ v : Fin c.graph.nodes, v.val = c.node ∧
    (c.expression.meaning : Expr K d).eval c.graph.graph c.graph.γ v = ofRat c.value ∧
    (c.target.meaning : Expr K d).eval c.graph.graph c.graph.γ v = ofRat c.targetValue

def SmallRefutation.Holds (c : SmallRefutation) : Prop :=
  ∀ d, c.expression.features ≤ d → c.target.features ≤ d → c.HoldsWith K d

end Checker
