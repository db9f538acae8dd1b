import Checker.Steps
import Checker.Reader.Expression

/-! # Reading a locality certificate -/

namespace Checker.Read

open Paper
open Json (toRat toInt toText toPolynomial toList toArray toPair orNull)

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
  let cells :: units ← json.toList Json.toSpan | return ⟨[], []⟩
  return ⟨← cellList cells, ← units.mapM polynomial⟩

def entry (version : Nat) (json : Json) : Check Entry := do
  json.only ("step" :: "adds" :: "local" :: classes.map className)
  let entry : Entry := {
    step := ← json.get "step" toInt
    adds := ← json.get "adds" (toList toInt)
    isLocal := ← json.get "local" Json.toBool }
  if 2 ≤ version && (← json.fields).size == 3 then return { entry with derived := true }
  let read X := json.get (className X) (toList case)
  let cases : PerClass _ := ⟨← read .O, ← read .W₁p, ← read .W₁m, ← read .W₂p, ← read .W₂m⟩
  return { entry with cases := cases.get }

def locality (version : Nat) (json : Json) : Check Locality := do
  json.only (commonKeys ++ ["literal", "polynomials", "auxiliary", "cells", "lemmas", "steps"])
  let cells ← json.get "cells" (toList leaf)
  expect (cells.length ≤ Limit.cells) s!"there are more than {Limit.cells} cells"
  return {
    expression := ← json.get "expression" (expression version)
    literal := ← json.get "literal" Json.toBool
    polynomials := ← json.get "polynomials" (toList toPolynomial)
    auxiliary := ← json.get "auxiliary" (toList toPolynomial)
    cells
    lemmas := ← json.get "lemmas" (toList lemma)
    steps := ← json.get "steps" (toArray (entry version)) }

end Checker.Read
