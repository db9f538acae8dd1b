import Checker.Written

/-!
# A theorem from a certificate of the kind `locality`

Written by certify 0.1.0 from the certificate with the digest
a66da8e1d09fdd4f609d9d44ce04e08f156bf6eb2e0df745c610d2a7fe96a8e0.
Compile it with `certify lean FILE`, or with `lake env lean FILE` in certify's proofs/ folder.

To know what is proved, read down to `Claim`. Its terms are those of `Paper/Statements.lean` and
`Beyond/Statements.lean`. What follows it needs no trust, since Lean's kernel checks it.
-/

set_option autoImplicit false
set_option linter.unusedVariables false
set_option maxHeartbeats 0
set_option maxRecDepth 100000

noncomputable section

namespace Certified.Locality_a66da8e1

open Paper Beyond
open scoped Classical

variable {K : Type} [ArchimedeanField K]

def z : Expr K 1 := .add (.sub (.scale 2 (.agg (.feature 0))) (.agg .one)) .one

def expression : Expr K 1 := .agg (.act trRelu (.sub z (.scale (3 / 10) (.agg .one))))

def p1 : Point K → K := fun θ => 10 * θ.u₁ - 3

def p2 : Point K → K := fun θ => 10 * θ.u₂ - 3

def walls : List (Point K → K) := [p1, p2]

def vector (s : SignAssignment K) : ClassVector K :=
  if s p1 && s p2 then fun X N θ => match X with
    | .O => 2
    | .W₁p => N * θ.u₁ + N
    | .W₁m => -1 * N * θ.u₁ + N
    | .W₂p => N * θ.u₂ + N
    | .W₂m => -1 * N * θ.u₂ + N
  else
  if s p1 && !s p2 then fun X N θ => match X with
    | .O => 1
    | .W₁p => N * θ.u₁ + N
    | .W₁m => -1 * N * θ.u₁ + N
    | .W₂p => 0
    | .W₂m => 0
  else
  if !s p1 && s p2 then fun X N θ => match X with
    | .O => 1
    | .W₁p => 0
    | .W₁m => 0
    | .W₂p => N * θ.u₂ + N
    | .W₂m => -1 * N * θ.u₂ + N
  else
  fun X N θ => match X with
    | .O => 0
    | .W₁p => 0
    | .W₁m => 0
    | .W₂p => 0
    | .W₂m => 0

/-- The expression is asymptotically local (Definition 6.3), with `walls` as 𝒫. -/
abbrev Claim (K : Type) [ArchimedeanField K] : Prop :=
  AsymptoticallyLocalWith (K := K) expression walls vector

/-! ## The proof -/

noncomputable def certificate : Checker.Certificate := certificate% r#"{
 "format": "certify",
 "version": 1,
 "kind": "locality",
 "expression": {
  "activations": [
   {"breakpoints": ["0", "1"], "values": ["0", "1"], "pieces": [[], ["0", "1"], ["1"]]}
  ],
  "steps": [
   {"op": "one"},
   {"op": "P"},
   {"op": "agg", "arg": 1},
   {"op": "agg", "arg": 0},
   {"op": "linear", "terms": [["2", 2], ["-1", 3], ["1", 0]]},
   {"op": "linear", "terms": [["1", 4], ["-3/10", 3]]},
   {"op": "act", "activation": 0, "arg": 5},
   {"op": "agg", "arg": 6}
  ]
 },
 "literal": false,
 "polynomials": ["10*u1 - 3", "10*u2 - 3"],
 "auxiliary": [],
 "cells": [
  {"signs": [1, 2], "point": null},
  {"signs": [1, -2], "point": null},
  {"signs": [-1, 2], "point": null},
  {"signs": [-1, -2], "point": null}
 ],
 "lemmas": [],
 "steps": [
  {"step": 0, "adds": [], "local": true, "O": [["0-3", "1"]], "W1+": [["0-3", "1"]], "W1-": [["0-3", "1"]], "W2+": [["0-3", "1"]], "W2-": [["0-3", "1"]]},
  {"step": 1, "adds": [], "local": true, "O": [["0-3", "0"]], "W1+": [["0-3", "1"]], "W1-": [["0-3", "0"]], "W2+": [["0-3", "1"]], "W2-": [["0-3", "0"]]},
  {"step": 2, "adds": [], "local": true, "O": [["0-3", "2"]], "W1+": [["0-3", "N*u1 + N"]], "W1-": [["0-3", "-N*u1 + N"]], "W2+": [["0-3", "N*u2 + N"]], "W2-": [["0-3", "-N*u2 + N"]]},
  {"step": 3, "adds": [], "local": true, "O": [["0-3", "2*N*alpha + 4"]], "W1+": [["0-3", "2*N + 1"]], "W1-": [["0-3", "2*N + 1"]], "W2+": [["0-3", "2*N + 1"]], "W2-": [["0-3", "2*N + 1"]]},
  {"step": 4, "adds": [], "local": true, "O": [["0-3", "-2*N*alpha + 1"]], "W1+": [["0-3", "2*N*u1"]], "W1-": [["0-3", "-2*N*u1"]], "W2+": [["0-3", "2*N*u2"]], "W2-": [["0-3", "-2*N*u2"]]},
  {"step": 5, "adds": [], "local": true, "O": [["0-3", "-13/5*N*alpha - 1/5"]], "W1+": [["0-3", "2*N*u1 - 3/5*N - 3/10"]], "W1-": [["0-3", "-2*N*u1 - 3/5*N - 3/10"]], "W2+": [["0-3", "2*N*u2 - 3/5*N - 3/10"]], "W2-": [["0-3", "-2*N*u2 - 3/5*N - 3/10"]]},
  {"step": 6, "adds": [1, 2], "local": true, "O": [["0-3", "0"]], "W1+": [["0-1", "1"], ["2-3", "0"]], "W1-": [["0-3", "0"]], "W2+": [["0,2", "1"], ["1,3", "0"]], "W2-": [["0-3", "0"]]},
  {"step": 7, "adds": [], "local": true, "O": [["0", "2"], ["1-2", "1"], ["3", "0"]], "W1+": [["0-1", "N*u1 + N"], ["2-3", "0"]], "W1-": [["0-1", "-N*u1 + N"], ["2-3", "0"]], "W2+": [["0,2", "N*u2 + N"], ["1,3", "0"]], "W2-": [["0,2", "-N*u2 + N"], ["1,3", "0"]]}
 ]
}
"#

theorem stated : Claim = certificate.claim true := by kernel_rfl

theorem accepted : certificate.accepted = true := by kernel_rfl

theorem claim (K : Type) [ArchimedeanField K] : Claim K := certificate.proves stated accepted K

#print axioms claim
