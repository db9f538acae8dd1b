import Checker.Written

/-!
# A theorem from a certificate of the kind `separation`

Written by certify 0.1.0 from the certificate with the digest
ec46ea19282a85787b7e12205eb718088894b541e260cdcc88187121183ea810.
Compile it with `certify lean FILE`, or with `lake env lean FILE` in certify's proofs/ folder.

To know what is proved, read down to `Claim`. Its terms are those of `Paper/Statements.lean` and
`Beyond/Statements.lean`. What follows it needs no trust, since Lean's kernel checks it.
-/

set_option autoImplicit false
set_option linter.unusedVariables false
set_option maxHeartbeats 0
set_option maxRecDepth 100000

noncomputable section

namespace Certified.Separation_ec46ea19

open Paper Beyond
open scoped Classical

variable {K : Type} [ArchimedeanField K]

def z : Expr K 1 := .add (.sub (.scale 2 (.agg (.feature 0))) (.agg .one)) .one

def expression : Expr K 1 := .add (.sub (.agg (.act relu z)) (.agg .one)) (.scale 4 .one)

/-- No expression with eventually constant activations is Boolean equivalent to this one. -/
abbrev Claim (K : Type) [ArchimedeanField K] : Prop :=
  NeedsReLU (K := K) expression ∧
  Separated (K := K) expression ∧
  ∃ F X, Criterion (K := K) expression F X (fun θ => θ.u₁ + θ.u₂ - θ.α)
    (⟨4 / 15, 4 / 15, 6 / 11⟩ : Point K)
    (⟨5 / 16, 6 / 19, 5 / 8⟩ : Point K)

/-! ## The proof -/

noncomputable def certificate : Checker.Certificate := certificate% r#"{
 "format": "certify",
 "version": 1,
 "kind": "separation",
 "expression": {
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
 "wall": "u1 + u2 - alpha",
 "low": ["4/15", "4/15", "6/11"],
 "high": ["5/16", "6/19", "5/8"],
 "positive": "2*N*u1 + 2*N*u2 - 2*N*alpha",
 "negative": "2*N*u1 + 2*N*u2 - 2*N*alpha"
}
"#

theorem stated : Claim = certificate.claim false := by kernel_rfl

theorem accepted : certificate.accepted = true := by kernel_rfl

theorem claim (K : Type) [ArchimedeanField K] : Claim K := certificate.proves stated accepted K

#print axioms claim
