import Checker.Written

/-!
# A theorem from a certificate of the kind `refutation`

Written by certify 0.1.0 from the certificate with the digest
599de2fa6db2e88b10944a90b62b9b1842ae6ff95aea96393032d5d1bd3e2add.
Compile it with `certify lean FILE`, or with `lake env lean FILE` in certify's proofs/ folder.

To know what is proved, read down to `Claim`. Its terms are those of `Paper/Statements.lean` and
`Beyond/Statements.lean`. What follows it needs no trust, since Lean's kernel checks it.
-/

set_option autoImplicit false
set_option linter.unusedVariables false
set_option maxHeartbeats 0
set_option maxRecDepth 100000

noncomputable section

namespace Certified.Refutation_599de2fa

open Paper Beyond
open scoped Classical

variable {K : Type} [ArchimedeanField K]

def expression : Expr K 1 := .act trRelu (.scale (1 / 1000000000000) (.agg .one))

/-- The expression and the target are not Boolean equivalent, as these values show. -/
abbrev Claim (K : Type) [ArchimedeanField K] : Prop :=
  ¬ BooleanEquivalent (K := K) expression eStar ∧
  (∃ (G : FamilyGraph 7 (⟨2 / 7, 2 / 7, 9 / 14⟩ : Point K)) (v : G.V), G.classOf v = .O ∧
    G.value expression v = 13 / 1000000000000 ∧ G.value eStar v = -1) ∧
  (∃ (G : FamilyGraph 23 (⟨6 / 23, 7 / 23, 27 / 46⟩ : Point K)) (v : G.V), G.classOf v = .O ∧
    G.value expression v = 31 / 1000000000000 ∧ G.value eStar v = -1) ∧
  (∃ (G : FamilyGraph 23 (⟨7 / 23, 7 / 23, 27 / 46⟩ : Point K)) (v : G.V), G.classOf v = .O ∧
    G.value expression v = 31 / 1000000000000 ∧ G.value eStar v = 1)

/-! ## The proof -/

noncomputable def certificate : Checker.Certificate := certificate% r#"{
 "format": "certify",
 "version": 1,
 "kind": "refutation",
 "expression": {
  "activations": [
   {"breakpoints": ["0", "1"], "values": ["0", "1"], "pieces": [[], ["0", "1"], ["1"]]}
  ],
  "steps": [
   {"op": "one"},
   {"op": "agg", "arg": 0},
   {"op": "linear", "terms": [["1/1000000000000", 1]]},
   {"op": "act", "activation": 0, "arg": 2}
  ]
 },
 "target": {
  "activations": [
   {"breakpoints": ["0"], "values": ["0"], "pieces": [[], ["0", "1"]]}
  ],
  "steps": [
   {"op": "one"},
   {"op": "P"},
   {"op": "agg", "arg": 1},
   {"op": "agg", "arg": 0},
   {"op": "linear", "terms": [["2", 2], ["-1", 3], ["1", 0]]},
   {"op": "act", "activation": 0, "arg": 4},
   {"op": "agg", "arg": 5},
   {"op": "linear", "terms": [["1", 6], ["-1", 3], ["4", 0]]}
  ]
 },
 "graph": {
  "n": "7",
  "theta": ["2/7", "2/7", "9/14"],
  "value": "13/1000000000000",
  "target": "-1"
 },
 "pair": {
  "minus": {
   "n": "23",
   "theta": ["6/23", "7/23", "27/46"],
   "value": "31/1000000000000",
   "target": "-1"
  },
  "plus": {
   "n": "23",
   "theta": ["7/23", "7/23", "27/46"],
   "value": "31/1000000000000",
   "target": "1"
  }
 }
}
"#

theorem stated : Claim = certificate.claim false := by kernel_rfl

theorem accepted : certificate.accepted = true := by kernel_rfl

theorem claim (K : Type) [ArchimedeanField K] : Claim K := certificate.proves stated accepted K

#print axioms claim
