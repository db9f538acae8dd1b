import Checker.Fault
import Checker.Kinds.Graph.Claim

/-! # The neighbours in a listed graph -/

namespace Checker.ListedGraph

def neighbours (g : ListedGraph) (v : Nat) : List Nat :=
  g.edges.filterMap fun (a, b) => bif a.beq v then some b else bif b.beq v then some a else none

/-- Check that the graph is simple, and give the neighbours of each node. -/
def adjacency (g : ListedGraph) : Check (List (List Nat)) := do
  expect (0 < g.nodes) "a graph has no node"
  expect (g.edges.all fun (a, b) => a < b && b < g.nodes)
    "an edge is not two nodes, the smaller first"
  afford (g.nodes * (g.nodes + g.edges.length) / 64) 0
  let all := (List.range g.nodes).map g.neighbours
  expect (all.all (·.Nodup)) "an edge is listed twice"
  return all

end Checker.ListedGraph
