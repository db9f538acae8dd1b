import Checker.Kinds.Family.Read
import Checker.Kinds.Separation.Claim

/-! # Reading a separation certificate -/

namespace Checker.Read

open Json (toPolynomial)

def solved (json : Json) : Check (Option Solved) := do
  match ← json.toText with
  | "u1" => return some .u₁
  | "alpha" => return some .α
  | _ => refuse "expected u1 or alpha"

/-- `common` are the keys that it shares with other kinds. -/
def separation (version : Nat) (json : Json) (common := commonKeys) : Check Separation := do
  let solved ← json.get "solved" solved (some none)
  let onWall := 3 ≤ version && solved.isSome
  json.only (common ++ familyKeys version ++ ["wall", "low", "high", "positive"] ++
    if onWall then ["solved", "zero"] else ["negative"])
  return ⟨← json.get "expression" (expression version),
    ← json.get "family" (family version) (some paperFamily), ← json.get "wall" toPolynomial,
    ← json.get "low" point, ← json.get "high" point, ← json.get "positive" toPolynomial,
    ← json.get (if onWall then "zero" else "negative") toPolynomial, solved⟩

end Checker.Read
