import Checker.Kinds.Symbolic.Check
import Checker.Reader.Expression

/-! # Reading a certificate for all weights -/

namespace Checker.Read

open Json (toNat toText toPolynomial toList toArray)

/-- How many operands a word of a real constant takes. A rational takes none. -/
def operands (word : String) : Check Nat :=
  if ["+", "-", "*", "/", "^"].contains word then return 2
  else if ["sqrt", "exp", "log", "sin", "cos", "tanh", "sigmoid", "erf", "softsign", "gelu",
    "gelu_tanh", "silu", "mish", "softplus"].contains word then return 1
  else if word == "pi" then return 0
  else number (.of word) *> return 0

/-- Only its form is read. The claim holds whatever its value is. -/
def realConstant (json : Json) : Check Unit := do
  let words ← json.toList (·.toText >>= operands)
  expect (words.length ≤ 1000) "a constant has more than 1000 words"
  let left ← words.foldlM (init := 0) fun depth taken => do
    expect (taken ≤ depth) "a word of a constant lacks an operand"
    return depth + 1 - taken
  expect (left == 1) "a constant's words do not leave one value"

def applied (json : Json) : Check Applied := do
  let declared (key : String) : Check Unit := do
    expect ((← json.get key toNat) < Limit.steps) "an unknown's number is too large"
  match (← json.fields).toList.map (·.1) with
  | ["weight"] => declared "weight"; return .weight
  | ["unknown"] => declared "unknown"; return .unknown
  | ["factor"] => json.get "factor" realConstant; return .weight
  | _ => .known <$> activation json

def symbol (text : String) : Check Symbol := do
  let s := Span.of text
  if s.first == 'w' then return .weight (← natural s.rest)
  let [step, name] := s.rest.pieces '(' | refuse "expected a symbol"
  let some X := classes.find? (name.is <| className · ++ ")") | refuse "expected a class"
  expect (s.first == 'c') "expected a symbol"
  return .result (← natural step) X

def symbols (key : String) : Check (List Symbol) := do
  if key == "1" then return []
  let words := key.splitOn "*"
  expect ((words.zip words.tail).all fun (a, b) => a ≤ b) "the symbols are not sorted"
  words.mapM symbol

def combination (json : Json) : Check Combination := do
  (← json.fields).toList.mapM fun (key, value) => do
    let p ← toPolynomial value
    expect (!p.isEmpty) "a term is zero"
    return (← symbols key, p)

def symbolicVector (json : Json) : Check (Paper.Class → Combination) := do
  json.only (classes.map className)
  let read X := json.get (className X) combination
  return PerClass.get ⟨← read .O, ← read .W₁p, ← read .W₁m, ← read .W₂p, ← read .W₂m⟩

def symbolic (version : Nat) (json : Json) : Check Symbolic := do
  expect (3 ≤ version) "this kind needs version 3"
  json.only (commonKeys ++ ["polynomials", "vectors"])
  -- The shape of the steps does not depend on what the activations are.
  let e ← json.get "expression" (expression version (activation := fun _ => return .tail []))
  return ⟨← json.get "expression" (·.get "activations" (toArray applied)), e.steps,
    (← json.get "polynomials" (toList combination)).map (·.normal),
    ← json.get "vectors" (toArray symbolicVector)⟩

end Checker.Read
