import Checker.Kinds.Graph.Check
import Checker.Kinds.Pair.Claim

/-! # Checking an indistinguishable pair: its partitions, and its pattern -/

namespace Checker

/-- Nodes of one class have the same signature, by `same`, as the first of them. -/
@[specialize] def agreeByClass {S : Type} (same : S → S → Bool) (nodes : List (Nat × S)) : Bool :=
  nodes.all fun node => (nodes.find? (·.1.beq node.1)).any (same node.2 ·.2)

namespace Pair

variable (c : Pair)

/-- `false` is the first graph, and `true` the second. -/
def graph (g : Bool) : ListedGraph := bif g then c.second else c.first

/-- The classes after `l` rounds. Without a bound on the layers, one partition serves for all. -/
def classes (l : Nat) (g : Bool) : List Nat :=
  let partition := c.partitions.getD (if c.layers.isSome then l else 0) ([], [])
  bif g then partition.2 else partition.1

def colour (l : Nat) (g : Bool) (v : Nat) : Nat := (c.classes l g).getD v 0

/-- Each node of both graphs, with its class after `l` rounds and its signature. -/
def signed {S : Type} (l : Nat) (signature : Bool → Nat → S) : List (Nat × S) :=
  [false, true].flatMap fun g => (List.range (c.graph g).nodes).map fun v =>
    (c.colour l g v, signature g v)

def checkRound (near : Bool → List (List Nat)) (l : Nat) : Check Unit :=
  let nodes := c.signed (l + 1) fun g v => (c.colour l g v, ((near g).getD v []).map (c.colour l g))
  ensure (agreeByClass (fun a b => a.1 == b.1 && a.2.isPerm b.2) nodes)
    "two nodes of one class differ in their own or their neighbours' classes"

def checkPartitions : Check Unit := do
  let first ← c.first.adjacency
  let second ← c.second.adjacency
  afford (c.partitions.length *
    (c.first.nodes + c.second.nodes) * (c.first.nodes + c.second.nodes) / 16) 0
  ensure (agreeByClass (· == ·) (c.signed 0 fun g v => (c.graph g).features.map (·.getD v false)))
    "two nodes of one class have different features"
  each (List.range (c.layers.getD 1)) (c.checkRound fun g => bif g then second else first)
  let last (g : Bool) := (List.range (c.graph g).nodes).map (c.colour (c.layers.getD 0) g)
  when c.total (ensure ((last false).isPerm (last true)) "a class has two sizes")

end Pair

/-- From `a` through the listed nodes to `last`. -/
def ListedGraph.isWalk (g : ListedGraph) (last a : Nat) : List Nat → Bool
  | [] => g.joins a last
  | b :: rest => g.joins a b && g.isWalk last b rest

def Pattern.checkCopy (p : Pattern) (G : ListedGraph) (v : Nat) : Check Unit := do
  ensure (p.copy.length == p.graph.nodes && p.copy.all (· < G.nodes) && p.copy.Nodup)
    "the copy does not give distinct nodes for those of the pattern"
  ensure (p.copy.contains v) "the node is not in the copy"
  ensure (p.copy.zipIdx.all fun (x, a) => p.copy.zipIdx.all fun (y, b) =>
    G.joins x y == p.graph.joins a b)
    "the copy's edges are not those of the pattern"

def Absence.check (F H : ListedGraph) (w : Nat) : Absence → Check Unit
  | odd sides cycle => do
    ensure (H.edges.all fun (a, b) => sides.getD a false != sides.getD b false)
      "an edge lies within one side"
    let start :: rest := cycle | reject "the cycle is empty"
    ensure (rest.length % 2 == 0 && F.isWalk start start rest) "the cycle is not an odd closed walk"
  | small part => do
    ensure (part.contains w && part.length < F.nodes) "the part misses the node, or is too large"
    ensure (part.Nodup && part.all (· < H.nodes)) "the part is not a set of nodes"
    ensure (H.edges.all fun (a, b) => part.contains a == part.contains b) "an edge leaves the part"

def Pattern.check (p : Pattern) (c : Pair) (v w : Nat) : Check Unit := do
  let _ ← p.graph.adjacency
  ensure (c.first.features.isEmpty && c.second.features.isEmpty)
    "with a pattern there are no features"
  ensure ((List.range p.graph.nodes).all fun b => b == 0 || p.graph.edges.any (·.2 == b))
    "a node of the pattern has no smaller neighbour"
  p.checkCopy c.first v
  p.absence.check p.graph c.second w

def checkIndistinguishable (c : Pair) : Check Unit := do
  c.checkPartitions
  match c.nodes with
  | none =>
    ensure (c.total && c.pattern.isNone) "two whole graphs need `total`, and have no pattern"
  | some (v, w) =>
    ensure (v < c.first.nodes && w < c.second.nodes) "a graph has no such node"
    ensure (c.colour (c.layers.getD 0) false v == c.colour (c.layers.getD 0) true w)
      "the two nodes have different classes"
    each c.pattern.toList fun p => within "pattern" (p.check c v w)

end Checker
