import Checker.Kinds.Hub.Read
import Checker.Kinds.Separation.Claim

/-! # Reading a separation certificate -/

namespace Checker.Read

open Json (toPolynomial)

def separation (version : Nat) (json : Json) : Check Separation := do
  json.only (commonKeys ++ familyKeys version ++ ["wall", "low", "high", "positive", "negative"])
  return ⟨← json.get "expression" (expression version), ← json.get "family" family (some .paper),
    ← json.get "wall" toPolynomial, ← json.get "low" point, ← json.get "high" point,
    ← json.get "positive" toPolynomial, ← json.get "negative" toPolynomial⟩

end Checker.Read
