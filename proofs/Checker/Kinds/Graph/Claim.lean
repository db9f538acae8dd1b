import Paper.Statements

/-! # A graph that a certificate lists edge by edge -/

namespace Checker

open Paper

structure ListedGraph where
  nodes : Nat
  edges : List (Nat × Nat)
  /-- For each feature, its value at each node. -/
  features : List (List Bool)

def ListedGraph.joins (g : ListedGraph) (a b : Nat) : Bool :=
  g.edges.contains (a, b) || g.edges.contains (b, a)

abbrev ListedGraph.graph (g : ListedGraph) : Graph where
  V := Fin g.nodes
  nodes := List.finRange g.nodes
  nodup := List.nodup_finRange _
  complete := List.mem_finRange
  adj u v := u ≠ v && g.joins u v
  symm u v := by simp only [joins, ne_comm, Bool.or_comm]
  loopless := by simp

def ListedGraph.feature (g : ListedGraph) (i v : Nat) : Bool := (g.features.getD i []).getD v false

/-- A feature that is not listed is 0. -/
def ListedGraph.γ {K : Type} [ArchimedeanField K] {d : Nat} (g : ListedGraph) :
    Fin g.nodes → Fin d → K := fun v i => if g.feature i v then 1 else 0

end Checker
