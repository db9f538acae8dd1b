import Checker.Written

/-!
# A theorem from a certificate of the kind `equivalence`

Written by certify 0.1.0 from the certificate with the digest
a0ce097e1038c13b1b33f0eb51dd667cd8654c5de874389323d3be285ed23f4f.
Compile it with `certify lean FILE`, or with `lake env lean FILE` in certify's proofs/ folder.

To know what is proved, read down to `Claim`. Its terms are those of `Paper/Statements.lean` and
`Beyond/Statements.lean`. What follows it needs no trust, since Lean's kernel checks it.
-/

set_option autoImplicit false
set_option linter.unusedVariables false
set_option maxHeartbeats 0
set_option maxRecDepth 100000

noncomputable section

namespace Certified.Equivalence_a0ce097e

open Paper Beyond
open scoped Classical

variable {K : Type} [ArchimedeanField K]

def expression : Expr K 1 := .sub (.agg (.act relu (.sub (.agg .one) (.scale 3 .one)))) (.agg .one)

def clamp (x : K) : K :=
  if x ≤ 0 then 0 else
  if x ≤ 3 then x else
  3

def equivalent : Expr K 1 :=
  .sub (.sub (.agg (.agg .one)) (.agg (.act clamp (.agg .one)))) (.agg .one)

/-- The expression is Boolean equivalent to one with eventually constant activations. -/
abbrev Claim (K : Type) [ArchimedeanField K] : Prop :=
  Expr.ActivationsIn (K := K) EventuallyConstant equivalent ∧
  BooleanEquivalent (K := K) equivalent expression

/-! ## The proof -/

noncomputable def certificate : Checker.Certificate := certificate% r#"{
 "format": "certify",
 "version": 2,
 "kind": "equivalence",
 "expression": {
  "activations": [
   {"breakpoints": ["0"], "values": ["0"], "pieces": [[], ["0", "1"]]}
  ],
  "steps": [
   {"op": "one"},
   {"op": "agg", "arg": 0},
   {"op": "linear", "terms": [["1", 1], ["-3", 0]]},
   {"op": "act", "activation": 0, "arg": 2},
   {"op": "agg", "arg": 3},
   {"op": "linear", "terms": [["1", 4], ["-1", 1]]}
  ]
 },
 "equivalent": {
  "activations": [
   {"breakpoints": ["0", "3"], "values": ["0", "3"], "pieces": [[], ["0", "1"], ["3"]]}
  ],
  "steps": [
   {"op": "one"},
   {"op": "agg", "arg": 0},
   {"op": "act", "activation": 0, "arg": 1},
   {"op": "agg", "arg": 1},
   {"op": "agg", "arg": 2},
   {"op": "linear", "terms": [["1", 3], ["-1", 4], ["-1", 1]]}
  ]
 },
 "activations": [
  {"breakpoints": ["0"], "values": ["0"], "pieces": [[], ["0", "1"]]},
  {"breakpoints": ["0", "3"], "values": ["0", "3"], "pieces": [[], ["0", "1"], ["3"]]}
 ],
 "atoms": [
  {"op": "one"},
  {"op": "agg", "arg": 0},
  {"op": "act", "activation": 0, "arg": [["-3", 0], ["1", 1]]},
  {"op": "agg", "arg": 2},
  {"op": "act", "activation": 1, "arg": [["1", 1]]},
  {"op": "agg", "arg": 1},
  {"op": "agg", "arg": 4}
 ],
 "lemmas": [
  {"rule": "arithmetic", "claim": [[">=", [["1", 0]]]], "evidence": [{"rule": "combine", "terms": [["1", 0]]}]},
  {"rule": "sum", "claim": [[">=", [["1", 1]]]], "over": "agg", "lemma": 0, "window": null},
  {"rule": "arithmetic", "claim": [[">=", [["-1", 1], ["1", 2], ["1", 4]]]], "evidence": [{"rule": "lemma", "lemma": 1}, {"rule": "pieces", "atom": 2}, {"rule": "pieces", "atom": 4}, {"rule": "combine", "terms": [["1", 1], ["1", 5]]}, {"rule": "combine", "terms": [["1", 6], ["1", 0], ["1", 3], ["1", 7]]}, {"rule": "combine", "terms": [["1", 7], ["1", 0], ["1", 3]]}, {"rule": "combine", "terms": [["1", 5], ["1", 2]]}, {"rule": "combine", "terms": [["1", 5], ["1", 2]]}, {"rule": "pieces", "atom": 4}, {"rule": "combine", "terms": [["1", 2], ["1", 6]]}, {"rule": "combine", "terms": [["1", 2], ["1", 7]]}, {"rule": "combine", "terms": [["1", 2], ["1", 7]]}, {"rule": "combine", "terms": [["1", 0], ["1", 3], ["1", 4], ["1", 8]]}, {"rule": "combine", "terms": [["1", 6], ["1", 3]]}, {"rule": "pieces", "atom": 4}, {"rule": "combine", "terms": [["1", 2], ["1", 5]]}, {"rule": "combine", "terms": [["1", 2], ["1", 6]]}, {"rule": "combine", "terms": [["1", 2], ["1", 6]]}, {"rule": "combine", "terms": [["1", 2], ["1", 6]]}, {"rule": "combine", "terms": [["1", 6], ["1", 3], ["1", 0]]}]},
  {"rule": "arithmetic", "claim": [[">=", [["1", 1], ["-1", 2], ["-1", 4]]]], "evidence": [{"rule": "lemma", "lemma": 1}, {"rule": "pieces", "atom": 2}, {"rule": "pieces", "atom": 4}, {"rule": "combine", "terms": [["1", 1], ["1", 5]]}, {"rule": "combine", "terms": [["1", 8], ["1", 0], ["1", 1], ["1", 4]]}, {"rule": "combine", "terms": [["1", 8], ["1", 0], ["1", 4]]}, {"rule": "combine", "terms": [["1", 5], ["1", 2]]}, {"rule": "combine", "terms": [["1", 5], ["1", 2]]}, {"rule": "pieces", "atom": 4}, {"rule": "combine", "terms": [["1", 2], ["1", 6]]}, {"rule": "combine", "terms": [["1", 2], ["1", 7]]}, {"rule": "combine", "terms": [["1", 2], ["1", 7]]}, {"rule": "combine", "terms": [["1", 9], ["1", 0], ["1", 2], ["1", 5]]}, {"rule": "combine", "terms": [["1", 6], ["1", 3]]}, {"rule": "pieces", "atom": 4}, {"rule": "combine", "terms": [["1", 2], ["1", 5]]}, {"rule": "combine", "terms": [["1", 2], ["1", 6]]}, {"rule": "combine", "terms": [["1", 2], ["1", 6]]}, {"rule": "combine", "terms": [["1", 2], ["1", 6]]}, {"rule": "combine", "terms": [["1", 7], ["1", 4], ["1", 0]]}]},
  {"rule": "sum", "claim": [[">=", [["1", 3], ["-1", 5], ["1", 6]]]], "over": "agg", "lemma": 2, "window": null},
  {"rule": "sum", "claim": [[">=", [["-1", 3], ["1", 5], ["-1", 6]]]], "over": "agg", "lemma": 3, "window": null},
  {"rule": "arithmetic", "claim": [[">=", [["1", 1], ["-1", 3]]], [">", [["-1", 1], ["1", 5], ["-1", 6]]]], "evidence": [{"rule": "lemma", "lemma": 5}, {"rule": "combine", "terms": [["1", 2], ["1", 1], ["1", 0]]}]},
  {"rule": "arithmetic", "claim": [[">=", [["1", 1], ["-1", 5], ["1", 6]]], [">", [["-1", 1], ["1", 3]]]], "evidence": [{"rule": "lemma", "lemma": 4}, {"rule": "combine", "terms": [["1", 2], ["1", 1], ["1", 0]]}]}
 ]
}
"#

theorem stated : Claim = certificate.claim false := by kernel_rfl

theorem accepted : certificate.accepted = true := by kernel_rfl

theorem claim (K : Type) [ArchimedeanField K] : Claim K := certificate.proves stated accepted K

#print axioms claim
