import Checker.Kinds.Graph.Read
import Checker.Kinds.Pair.Claim

/-! # Reading an indistinguishable pair -/

namespace Checker.Read

open Json (toNat toBool toText toList toPair orNull)

def absence (nodes : Nat) (json : Json) : Check Absence := do
  match ← json.get "rule" toText with
  | "odd" =>
    json.only ["rule", "sides", "cycle"]
    let sides ← json.get "sides" (toList bit)
    expect (sides.length == nodes) "`sides` does not have one entry for each node"
    return .odd sides (← json.get "cycle" (toList toNat))
  | "small" => json.only ["rule", "part"]; .small <$> json.get "part" (toList toNat)
  | _ => refuse "unknown rule"

def pattern (second : ListedGraph) (json : Json) : Check Pattern := do
  json.only ["nodes", "edges", "copy", "absence"]
  return ⟨⟨← json.get "nodes" toNat, ← edges json, []⟩, ← json.get "copy" (toList toNat),
    ← json.get "absence" (absence second.nodes)⟩

def indistinguishable (version : Nat) (json : Json) : Check Pair := do
  expect (2 ≤ version) "an indistinguishable pair needs version 2"
  json.only (commonKeys.erase "expression" ++
    ["graphs", "nodes", "layers", "total", "partitions", "pattern"])
  let (first, second) ← json.get "graphs" (toPair (listedGraph []) (listedGraph []))
  expect (first.features.length == second.features.length)
    "the graphs differ in their number of features"
  let layers ← json.get "layers" (orNull toNat)
  let partitions ← json.get "partitions" (toList (toPair (toList toNat) (toList toNat)))
  expect (partitions.length == layers.getD 0 + 1) "the number of partitions does not fit `layers`"
  expect (partitions.all fun (a, b) => a.length == first.nodes && b.length == second.nodes)
    "a partition does not have one class for each node"
  return ⟨first, second, ← json.get "nodes" (orNull (toPair toNat toNat)), layers,
    ← json.get "total" toBool, partitions, ← json.get "pattern" (orNull (pattern second))⟩

end Checker.Read
