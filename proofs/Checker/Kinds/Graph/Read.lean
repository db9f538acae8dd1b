import Checker.Kinds.Graph.Claim
import Checker.Kinds.Family.Read

/-! # Reading a listed graph -/

namespace Checker.Read

open Json (toNat toList toPair)

def edges (json : Json) : Check (List (Nat × Nat)) := json.get "edges" (toList (toPair toNat toNat))

/-- `more` are the further keys that the object has. -/
def listedGraph (more : List String) (json : Json) : Check ListedGraph := do
  json.only (["nodes", "edges", "features"] ++ more)
  let nodes ← json.get "nodes" toNat
  let features ← json.get "features" (toList (toList bit))
  expect (features.all (·.length == nodes)) "a feature does not have one value for each node"
  return ⟨nodes, ← edges json, features⟩

end Checker.Read
