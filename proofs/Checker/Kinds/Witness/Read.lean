import Checker.Kinds.Graph.Read
import Checker.Kinds.Witness.Claim
import Checker.Reader.Refutation

/-! # Reading the refutations that version 2 adds -/

namespace Checker.Read

open Json (toNat toRat orNull)

/-- For a refutation with the key `family`. -/
def familyRefutation (version : Nat) (json : Json) : Check FamilyRefutation := do
  let rest := (← json.fields).filter fun (key, _) => !(familyKeys version).contains key
  return ⟨← refutation version (.object rest), ← json.get "family" (family version)⟩

/-- For a refutation whose `graph` has the key `edges`. -/
def smallRefutation (version : Nat) (json : Json) : Check SmallRefutation := do
  expect (2 ≤ version) "a listed graph needs version 2"
  json.only (commonKeys ++ ["target", "graph", "pair"])
  expect (← json.get "pair" (orNull pure)).isNone "a listed graph has no pair"
  return ⟨← json.get "expression" (expression version), ← json.get "target" (expression version),
    ← json.get "graph" (listedGraph ["node", "value", "target"]),
    ← json.get "graph" (·.get "node" toNat), ← json.get "graph" (·.get "value" toRat),
    ← json.get "graph" (·.get "target" toRat)⟩

end Checker.Read
