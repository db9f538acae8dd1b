import Checker.Kinds.Equivalence.Claim
import Checker.Reader.Expression

/-! # Reading an equivalence certificate -/

namespace Checker.Read

open Json (toRat toNat toText toList toArray toPair orNull)

def atomNumber (atoms : Nat) (json : Json) : Check Nat := do
  let atom ← json.toNat
  expect (atom < atoms) "no such atom"
  return atom

def form (atoms : Nat) (json : Json) : Check Form := do
  let terms ← json.toList (toPair toRat (atomNumber atoms))
  expect (increasing (terms.map (·.2))) "a form's atoms do not increase"
  expect (terms.all (·.1 != 0)) "a form has a zero coefficient"
  return terms

def atom (activations : Array Activation) (atoms : Nat) (json : Json) : Check Atom := do
  let only (keys : List String) := json.only ("op" :: keys)
  match ← json.get "op" toText with
  | "one" => only []; return .one
  | "P" => only ["index"]; return .feature (← json.get "index" laterFeature (some 0))
  | "agg" => only ["arg"]; return .agg (← json.get "arg" toNat)
  | "total" => only ["arg"]; return .total (← json.get "arg" toNat)
  | "act" =>
    only ["activation", "arg"]
    let some σ := activations[← json.get "activation" toNat]? | refuse "no such activation"
    return .act σ (← json.get "arg" (form atoms))
  | _ => refuse "unknown op"

def inequality (atoms : Nat) (json : Json) : Check Inequality := do
  let (sign, form) ← json.toPair toText (form atoms)
  expect (sign == ">" || sign == ">=") "expected > or >="
  return ⟨sign == ">", form⟩

def argument (atoms : Nat) (json : Json) : Check Argument := do
  let sole {α : Type} (key : String) (read : Json → Check α) : Check α := do
    json.only ["rule", key]
    json.get key read
  match ← json.get "rule" toText with
  | "lemma" => .lemma <$> sole "lemma" toNat
  | "feature" => .feature <$> sole "atom" (atomNumber atoms)
  | "integer" => .integer <$> sole "form" (form atoms)
  | "pieces" => .pieces <$> sole "atom" (atomNumber atoms)
  | "combine" => .combine <$> sole "terms" (toList (toPair toRat toNat))
  | _ => refuse "unknown rule"

def claimWithRule (atoms : Nat) (json : Json) : Check (List Inequality × Derivation) := do
  let claim ← json.get "claim" (toList (inequality atoms))
  match ← json.get "rule" toText with
  | "arithmetic" =>
    json.only ["rule", "claim", "evidence"]
    return (claim, .arithmetic (← json.get "evidence" (toList (argument atoms))))
  | "sum" =>
    json.only ["rule", "claim", "over", "lemma", "window"]
    let over ← json.get "over" toText
    expect (over == "agg" || over == "total") "a sum is over `agg` or `total`"
    return (claim, .sum (over == "total") (← json.get "lemma" toNat)
      (← json.get "window" (orNull toNat)))
  | _ => refuse "unknown rule"

/-- `second` is the key of the other expression, and `least` the version that has this kind. -/
def equivalence (second : String) (least version : Nat) (json : Json) : Check Equivalence := do
  expect (least ≤ version) s!"this kind needs version {least}"
  json.only (commonKeys ++ [second, "activations", "atoms", "lemmas"])
  let activations ← json.get "activations" (toArray activation)
  let count := (← json.get "atoms" (toArray pure)).size
  afford (count ^ 2 / 16) 0
  let atoms ← json.get "atoms" (toList (atom activations count))
  expect atoms.Nodup "an atom is listed twice"
  return ⟨← json.get "expression" (expression version),
    ← json.get second (expression version),
    atoms, ← json.get "lemmas" (toList (claimWithRule count))⟩

end Checker.Read
