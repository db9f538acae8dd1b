import Checker.Locality
import Checker.Reader.Text

/-! # From JSON to the data of `Checker/Statements.lean` -/

namespace Checker.Read

open Paper
open Json (toRat toNat toInt toText toPolynomial toList toArray toPair orNull)

/-! ## Expressions -/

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
    let rows ← json.toArray (·.toText >>= row)
    expect (!rows.isEmpty) "a matrix has no rows"
    return rows

def step (json : Json) : Check Step := do
  let only (keys : List String) := json.only ("op" :: keys)
  match ← json.get "op" toText with
  | "one" => only []; return .one
  | "P" => only []; return .P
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
  expect (!step.inputs.isEmpty || step matches .one | .P) "it cites no step"
  let width := (step.inputs.map (widths.getD · 0)).sum
  let .layer _ self neigh all bias _ := step
    | expect (step.inputs.all (widths.getD · 0 == 1)) "it cites a step with several units"
  expect (!bias.isEmpty) "it has no units"
  -- Without a matrix, nothing in the file is as large as the joined units.
  afford (40 * width) 0
  each [self, neigh, all] fun M =>
    expect (M.isEmpty || M.size == bias.length && M.all (·.numerators.length == width))
      "a matrix has the wrong shape"

def expression (json : Json) : Check Expression := do
  json.only ["activations", "steps"]
  let e : Expression :=
    ⟨← json.get "activations" (toArray activation), ← json.get "steps" (toArray step)⟩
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

/-! ## Locality certificates -/

def point (json : Json) : Check (Point Rat) := do
  let [u₁, u₂, α] ← json.toList toRat | refuse "expected three numbers"
  return ⟨u₁, u₂, α⟩

def leaf (json : Json) : Check Leaf := do
  json.only ["signs", "point"]
  return ⟨← json.get "signs" (toList toInt), ← json.get "point" (orNull point)⟩

def coordinate : Json → Check Variable
  | .string "u1" => return .u₁
  | .string "u2" => return .u₂
  | .string "alpha" => return .α
  | _ => refuse "expected u1, u2 or alpha"

def evidence (json : Json) : Check Evidence := do
  let only (keys : List String) := json.only ("rule" :: keys)
  match ← json.get "rule" toText with
  | "split" =>
    only ["variable", "at"]
    return .split (← json.get "variable" coordinate) (← json.get "at" toRat)
  | "product" =>
    only ["factors", "identity"]
    return .product (← json.get "factors" (toList (toList (orNull toInt))))
      (← json.get "identity" (orNull (toPair toPolynomial toPolynomial)) (some none))
  | "sum" =>
    only ["terms"]
    return .sum (← json.get "terms" (toList (toPair toInt toPolynomial)))
  | _ => refuse "unknown rule"

def lemma (json : Json) : Check Lemma := do
  json.only ["signs", "evidence"]
  return ⟨← json.get "signs" (toList toInt), ← json.get "evidence" (toList evidence)⟩

def case (json : Json) : Check Case := do
  -- An empty list is a fault in the proof: the checker finds no polynomial in it.
  let cells :: units ← json.toList toText | return ⟨[], []⟩
  return ⟨← cellList cells, ← units.mapM polynomial⟩

def entry (json : Json) : Check Entry := do
  json.only ("step" :: "adds" :: "local" :: classes.map className)
  let read X := json.get (className X) (toList case)
  let cases : PerClass _ := ⟨← read .O, ← read .W₁p, ← read .W₁m, ← read .W₂p, ← read .W₂m⟩
  return ⟨← json.get "step" toInt, ← json.get "adds" (toList toInt),
    ← json.get "local" Json.toBool, cases.get⟩

def commonKeys : List String := ["format", "version", "kind", "expression", "remarks"]

def locality (json : Json) : Check Locality := do
  json.only (commonKeys ++ ["literal", "polynomials", "auxiliary", "cells", "lemmas", "steps"])
  let cells ← json.get "cells" (toList leaf)
  expect (cells.length ≤ Limit.cells) s!"there are more than {Limit.cells} cells"
  return {
    expression := ← json.get "expression" expression
    literal := ← json.get "literal" Json.toBool
    polynomials := ← json.get "polynomials" (toList toPolynomial)
    auxiliary := ← json.get "auxiliary" (toList toPolynomial)
    cells
    lemmas := ← json.get "lemmas" (toList lemma)
    steps := ← json.get "steps" (toArray entry) }

/-! ## Refutation certificates -/

def witness (json : Json) : Check Witness := do
  json.only ["n", "theta", "value", "target"]
  let n ← json.get "n" toRat
  -- Any number but a positive integer becomes 0, which the checker rejects as not admissible.
  return ⟨if n.isInt then n.num.toNat else 0, ← json.get "theta" point,
    ← json.get "value" toRat, ← json.get "target" toRat⟩

def pair (json : Json) : Check (Witness × Witness) := do
  json.only ["minus", "plus"]
  return (← json.get "minus" witness, ← json.get "plus" witness)

def refutation (json : Json) : Check Refutation := do
  json.only (commonKeys ++ ["target", "graph", "pair"])
  return ⟨← json.get "expression" expression, ← json.get "target" expression,
    ← json.get "graph" witness, ← json.get "pair" (orNull pair)⟩

/-! ## Files -/

inductive Certificate where
  | locality (c : Locality)
  | refutation (c : Refutation)
  | separation

def certificate (bytes : ByteArray) : Check Certificate := do
  expect (bytes.size ≤ Limit.bytes) s!"the file has more than {Limit.bytes} bytes"
  let json ← Json.parse bytes
  expect ((← json.get "format" toText) == "certify") "the format is not \"certify\""
  expect ((← json.get "version" toInt) == 1) "the version is not 1"
  let _ ← json.get "remarks" Json.fields (some #[])
  match ← json.get "kind" toText with
  | "locality" => .locality <$> locality json
  | "refutation" => .refutation <$> refutation json
  | "separation" => return .separation
  | _ => refuse "unknown kind"

end Checker.Read
