import Checker.Reader.Expression

/-! # Reading a refutation certificate -/

namespace Checker.Read

open Paper
open Json (toRat orNull)

def witness (json : Json) : Check Witness := do
  json.only ["n", "theta", "value", "target"]
  let n ← json.get "n" toRat
  -- Any number but a positive integer becomes 0, which the checker rejects as not admissible.
  return ⟨if n.isInt then n.num.toNat else 0, ← json.get "theta" point,
    ← json.get "value" toRat, ← json.get "target" toRat⟩

def pair (json : Json) : Check (Witness × Witness) := do
  json.only ["minus", "plus"]
  return (← json.get "minus" witness, ← json.get "plus" witness)

def refutation (version : Nat) (json : Json) : Check Refutation := do
  json.only (commonKeys ++ ["target", "graph", "pair"])
  return ⟨← json.get "expression" (expression version),
    ← json.get "target" (expression version),
    ← json.get "graph" witness, ← json.get "pair" (orNull pair)⟩

end Checker.Read
