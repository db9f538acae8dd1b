import Checker.Kinds.Graph.Check
import Checker.Kinds.Family.Check
import Checker.Kinds.Witness.Claim
import Paper.Field

/-! # Checking a refutation on a stated family or a listed graph, by exact evaluation -/

namespace Checker

open Paper

/-- A number for each of `n` classes or nodes. -/
def Domain.numbers (n : Nat) (feature : Nat → Check (List Rat)) (agg : List Rat → List Rat)
    (total : List Rat → Rat) : Domain (List Rat) where
  one := .replicate n 1
  feature := feature
  scale c x := x.map (times c)
  add := List.zipWith plus
  agg x := return agg x
  total x := return .replicate n (total x)
  act σ := mapEach σ.at
  watch x := each x watchNumber

def innerProduct (weights x : List Rat) : Rat := (List.zipWith times weights x).sum

def Polynomial.valueFor (N : Rat) (θ : Point Rat) : Polynomial → Rat
  | [] => 0
  | t :: rest => plus (termAt θ (timesPower t.1 N t.2.n) t.2) (valueFor N θ rest)

def StatedFamily.domain (f : StatedFamily) (N : Rat) (θ : Point Rat) : Domain (List Rat) :=
  let matrix := f.numbers.map fun X => f.numbers.map fun Y => (f.matrix X Y).valueFor N θ
  .numbers f.numbers.length f.feature (fun x => matrix.map (innerProduct · x))
    (innerProduct (f.numbers.map fun X => (f.get X).size.valueFor N θ))

def ListedGraph.numbers (g : ListedGraph) (adjacency : List (List Nat)) : Domain (List Rat) :=
  .numbers g.nodes
    (fun i => do
      ensure (i < g.features.length) s!"the graph has no feature P{i + 1}"
      return (List.range g.nodes).map fun v => if g.feature i v then 1 else 0)
    (fun x => let values := x.toArray; adjacency.map fun near => (near.map (values.getD · 0)).sum)
    List.sum

def checkValues (D : Domain (List Rat)) (place : Nat) (e target : Expression)
    (value targetValue : Rat) : Check Unit := do
  within "expression" do ensure ((← D.run e).getD place 0 == value) "the stated value is wrong"
  within "target" do
    ensure ((← D.run target).getD place 0 == targetValue) "the stated value is wrong"

def checkVerdicts (value target : Rat) : Check Unit :=
  ensure (decide (0 < value) != decide (0 < target)) "graph: the two verdicts agree"

def FamilyRefutation.checkWitness (c : FamilyRefutation) (w : Witness) : Check Unit := do
  ensure (c.family.inTheta w.θ) "θ is not in Θ"
  ensure (1 ≤ w.n && [w.n * w.θ.u₁, w.n * w.θ.u₂, 2 * w.n * w.θ.α].all fun r : Rat => r.den == 1)
    "N is not admissible"
  each c.family.counts fun p => do
    afford p.length (p.height + p.degreeN * bits w.n + p.degree * pointBits w.θ)
    let count := p.valueFor w.n w.θ
    ensure (count.den == 1 && 0 ≤ count) "a count of the family is not a natural number there"
  checkValues (c.family.domain w.n w.θ) c.family.judged c.expression c.target w.value w.target

def checkFamilyRefutation (c : FamilyRefutation) : Check Unit := do
  c.family.check
  within "graph" (c.checkWitness c.graph)
  checkVerdicts c.graph.value c.graph.target
  each c.pair.toList fun (minus, plus) => within "pair" do
    within "minus" (c.checkWitness minus)
    within "plus" (c.checkWitness plus)
    ensure (minus.n == plus.n && minus.θ.α == plus.θ.α) "the two differ in N or in alpha"
    ensure (minus.value == plus.value) "the expression takes two values"
    ensure (minus.target ≤ 0 && 0 < plus.target) "the target is not positive on plus alone"

def checkSmallRefutation (c : SmallRefutation) : Check Unit := do
  let adjacency ← c.graph.adjacency
  ensure (c.node < c.graph.nodes) "the graph has no such node"
  checkValues (c.graph.numbers adjacency) c.node c.expression c.target c.value c.targetValue
  checkVerdicts c.value c.targetValue

end Checker
