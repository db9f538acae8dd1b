import Checker.Reader.Text

/-! # Reading what all kinds share: expressions and points -/

namespace Checker.Read

open Paper
open Json (toRat toNat toText toList toArray toPair orNull)

def piece (json : Json) : Check (List Rat) := do
  let coefficients ← json.toList toRat
  expect (coefficients.getLast? != some 0) "a piece ends in a zero"
  expect (coefficients.length ≤ Limit.pieceDegree + 1)
    s!"a piece's degree is above {Limit.pieceDegree}"
  return coefficients

def activation (json : Json) : Check Activation := do
  json.only ["breakpoints", "values", "pieces"]
  let breakpoints ← json.get "breakpoints" (toList toRat)
  let values ← json.get "values" (toList toRat)
  let pieces ← json.get "pieces" (toList piece)
  expect (increasing breakpoints) "the breakpoints do not increase"
  expect (values.length == breakpoints.length && pieces.length == breakpoints.length + 1)
    "n breakpoints need n values and n + 1 pieces"
  let cuts := pieces.zip (breakpoints.zip values)
  return cuts.foldr (fun (p, b, v) => .cut p b v) (.tail (pieces.getLastD []))

def matrix : Json → Check Matrix
  | .null => return #[]
  | json => do
    let rows ← json.toArray (·.toSpan >>= row)
    expect (!rows.isEmpty) "a matrix has no rows"
    return rows

/-- P1 has no `index`, so that it has one spelling. -/
def laterFeature (json : Json) : Check Nat := do
  let index ← json.toNat
  expect (2 ≤ index) "a feature's index is below 2"
  return index - 1

def step (version : Nat) (json : Json) : Check Step := do
  let only (keys : List String) := json.only ("op" :: keys)
  match ← json.get "op" toText with
  | "one" => only []; return .one
  | "P" =>
    only (if version < 2 then [] else ["index"])
    return .feature (← json.get "index" laterFeature (some 0))
  | "linear" =>
    only ["terms"]
    return .linear (← json.get "terms" (toList (toPair toRat toNat)))
  | "agg" =>
    only ["arg", "times"]
    let times ← json.get "times" toNat (some 1)
    expect (1 ≤ times && times ≤ Limit.exponent) s!"`times` is not between 1 and {Limit.exponent}"
    return .agg (← json.get "arg" toNat) times
  | "total" => only ["arg"]; return .total (← json.get "arg" toNat)
  | "act" =>
    only ["activation", "arg"]
    return .act (← json.get "activation" toNat) (← json.get "arg" toNat)
  | "layer" =>
    only ["inputs", "self", "neigh", "total", "bias", "activation"]
    return .layer (← json.get "inputs" (toList toNat))
      (← json.get "self" matrix) (← json.get "neigh" matrix) (← json.get "total" matrix)
      (← json.get "bias" (toList toRat)) (← json.get "activation" (orNull toNat))
  | _ => refuse "unknown op"

/-- `widths` holds the number of units of each step. -/
def checkShape (e : Expression) (widths : Array Nat) (i : Nat) : Check Unit := do
  let step := e.step i
  expect (step.inputs.all (· < i)) "it cites a step that is not earlier"
  expect (step.activation.all (· < e.activations.size)) "it cites no activation of the list"
  expect (!step.inputs.isEmpty || step matches .one | .feature _) "it cites no step"
  let width := (step.inputs.map (widths.getD · 0)).sum
  let .layer _ self neigh all bias _ := step
    | expect (step.inputs.all (widths.getD · 0 == 1)) "it cites a step with several units"
  expect (!bias.isEmpty) "it has no units"
  -- Without a matrix, nothing in the file is as large as the joined units.
  afford (40 * width) 0
  each [self, neigh, all] fun M =>
    expect (M.isEmpty || M.size == bias.length && M.all (·.numerators.length == width))
      "a matrix has the wrong shape"

def expression (version : Nat) (json : Json) (activation := activation) : Check Expression := do
  json.only ["activations", "steps"]
  let e : Expression :=
    ⟨← json.get "activations" (toArray activation), ← json.get "steps" (toArray (step version))⟩
  expect (1 ≤ e.steps.size && e.steps.size ≤ Limit.steps)
    s!"the number of steps is not between 1 and {Limit.steps}"
  let widths := e.steps.map (·.width)
  each (List.range e.steps.size) fun i => within s!"step {i}" (checkShape e widths i)
  expect (widths.back? == some 1) "the last step has several units"
  expect ((Std.HashSet.ofList (e.steps.toList.flatMap (·.inputs))).size == e.last)
    "a step is never cited"
  expect ((Std.HashSet.ofArray (e.steps.filterMap (·.activation))).size == e.activations.size)
    "an activation is never cited"
  return e

def point (json : Json) : Check (Point Rat) := do
  let [u₁, u₂, α] ← json.toList toRat | refuse "expected three numbers"
  return ⟨u₁, u₂, α⟩

def commonKeys : List String := ["format", "version", "kind", "expression", "remarks"]

end Checker.Read
