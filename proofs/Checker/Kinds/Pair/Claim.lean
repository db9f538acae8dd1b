import Beyond.Statements
import Checker.Kinds.Graph.Claim

/-! # What an accepted indistinguishable pair means -/

namespace Checker

open Paper Beyond

inductive Absence where
  | odd (sides : List Bool) (cycle : List Nat)
  | small (part : List Nat)

structure Pattern where
  graph : ListedGraph
  copy : List Nat
  absence : Absence

structure Pair where
  (first second : ListedGraph)
  nodes : Option (Nat × Nat)
  layers : Option Nat
  total : Bool
  /-- The class of each node of the first graph, and of the second. -/
  partitions : List (List Nat × List Nat)
  pattern : Option Pattern

variable {K : Type} [ArchimedeanField K] {d : Nat}

/-- The networks that the claim is about: of at most `layers` layers, or of any number. -/
def Pair.Covers (c : Pair) (f : Query K d) : Prop :=
  ∃ l, (c.layers = none ∨ c.layers = some l) ∧ MessagePassing c.total l f

variable (K) in
structure Pair.Holds (c : Pair) : Prop where
  nodes : ∀ a b, c.nodes = some (a, b) → ∃ (v : Fin c.first.nodes) (w : Fin c.second.nodes),
    v.val = a ∧ w.val = b ∧
    (∀ d (f : Query K d), c.Covers f →
      f c.first.graph c.first.γ v = f c.second.graph c.second.γ w) ∧
    ∀ p, c.pattern = some p →
      InCopy true p.graph.graph c.first.graph v ∧ ¬ InCopy false p.graph.graph c.second.graph w
  /-- The two graphs have one multiset of values. -/
  graphs : c.total → ∀ d (f : Query K d), c.Covers f →
    (c.first.graph.nodes.map (f c.first.graph c.first.γ)).Perm
      (c.second.graph.nodes.map (f c.second.graph c.second.γ))
  pattern : ∀ p, c.pattern = some p → c.layers = none → c.total → Undetectable K p.graph.graph

end Checker
