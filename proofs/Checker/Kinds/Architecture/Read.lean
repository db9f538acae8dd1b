import Checker.Kinds.Architecture.Claim
import Checker.Kinds.Separation.Read

/-! # Reading a certificate for an architecture -/

namespace Checker.Read

open Json (toBool toNat toText toList)

def kind (json : Json) : Check Nat := do
  let some rank := ["bounded", "linear", "piecewise", "final", "unknown"].idxOf? (← json.toText)
    | refuse "unknown kind of step"
  return rank

def tensor (margin : Bool) (json : Json) : Check KindedTensor := do
  let name ← json.get "op" toText
  json.only (["op", "args", "kind"] ++ (if margin then ["near"] else []) ++
    if name == "act" then ["activation"] else [])
  let op ← match Operation.names.lookup name with
    | some op => pure op
    | none => do
      expect (name == "act") "unknown operation"
      .act <$> json.get "activation" activation
  let args ← json.get "args" (toList toNat)
  expect (name != "input" || args.isEmpty) "an input has no arguments"
  let exact ← json.get "kind" kind
  return ⟨⟨op, args⟩, exact, ← json.get "near" kind (if margin then none else some exact)⟩

def architecture (version : Nat) (json : Json) : Check Architecture := do
  expect (3 ≤ version) "an architecture needs version 3"
  json.only ["format", "version", "kind", "remarks", "margin", "steps", "separation"]
  let margin ← json.get "margin" toBool
  let steps ← json.get "steps" (toList (tensor margin))
  expect (!steps.isEmpty && steps.length ≤ Limit.steps) "there are no steps, or too many"
  return ⟨margin, steps, ← json.get "separation" (separation version · ["expression"])⟩

end Checker.Read
