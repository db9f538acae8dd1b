import Checker.Written

/-!
# A theorem from a certificate of the kind `indistinguishable`

Written by certify 0.1.0 from the certificate with the digest
1be2ade214df91e524c81d293ef285b5e6b367235d8e1e5b6055cfdf997a9493.
Compile it with `certify lean FILE`, or with `lake env lean FILE` in certify's proofs/ folder.

To know what is proved, read down to `Claim`. Its terms are those of `Paper/Statements.lean` and
`Beyond/Statements.lean`. What follows it needs no trust, since Lean's kernel checks it.
-/

set_option autoImplicit false
set_option linter.unusedVariables false
set_option maxHeartbeats 0
set_option maxRecDepth 100000

noncomputable section

namespace Certified.Indistinguishable_1be2ade2

open Paper Beyond
open scoped Classical

variable {K : Type} [ArchimedeanField K]

def pattern : Checker.ListedGraph where
  nodes := 3
  edges := [(0, 1), (0, 2), (1, 2)]
  features := []

/-- No message passing computes whether a node lies in a copy of the pattern. -/
abbrev Claim (K : Type) [ArchimedeanField K] : Prop :=
  Undetectable K pattern.graph

/-! ## The proof -/

noncomputable def certificate : Checker.Certificate := certificate% r#"{
 "format": "certify",
 "version": 2,
 "kind": "indistinguishable",
 "graphs": [
  {"nodes": 6, "edges": [[0, 1], [0, 2], [1, 2], [3, 4], [3, 5], [4, 5]], "features": []},
  {"nodes": 6, "edges": [[0, 4], [0, 5], [1, 3], [1, 5], [2, 3], [2, 4]], "features": []}
 ],
 "nodes": [0, 0],
 "layers": null,
 "total": true,
 "partitions": [[[0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0]]],
 "pattern": {
  "nodes": 3,
  "edges": [[0, 1], [0, 2], [1, 2]],
  "copy": [0, 1, 2],
  "absence": {
   "rule": "odd",
   "sides": [0, 0, 0, 1, 1, 1],
   "cycle": [0, 1, 2]
  }
 }
}
"#

theorem stated : Claim = certificate.claim false := by kernel_rfl

theorem accepted : certificate.accepted = true := by kernel_rfl

theorem claim (K : Type) [ArchimedeanField K] : Claim K := certificate.proves stated accepted K

#print axioms claim
