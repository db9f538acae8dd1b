import Checker.Kinds.Architecture.Claim
import Checker.Kinds.Separation.Check

/-! # Checking the kinds of an architecture's steps, by the rules of `Screened` -/

namespace Checker

open Beyond

/-- Whether it is continuous, with affine pieces. -/
def Activation.isPolygonal : Activation → Bool
  | tail p => p.length ≤ 2
  | cut p b v rest =>
    p.length ≤ 2 && rest.isPolygonal && pieceAt b p == v && rest.valueAt b == v

/-- 0 for constant tails, 1 for parallel lines, and 2 for any other polynomials. -/
def Activation.tailRank (σ : Activation) : Nat :=
  if σ.first.length ≤ 2 ∧ σ.last.length ≤ 2 ∧ σ.first.getD 1 0 = σ.last.getD 1 0 then
    if σ.first.getD 1 0 = 0 then 0 else 1
  else 2

/-- The kind of a function's result. `tails` is as above, or 3 if nothing is known of them. -/
def afterFunction (tails kind : Nat) : Nat :=
  if kind = 0 ∨ 3 ≤ kind then kind else if tails = 0 then 0 else max kind tails

/-- The least kind of a result, if no argument has a greater kind than `k`. -/
def Operation.least (k : Nat) : Operation → Precision → Nat
  | input, _ => 0
  | affine, _ => k
  | neighbours, _ | sum, _ => if k ≤ 1 then 1 else 4
  | mean, _ => if k ≤ 1 then 3 else 4
  | act σ, .exact => afterFunction σ.tailRank k
  | act σ, .margin => if σ.isPolygonal then afterFunction σ.tailRank k else 4
  | rectifier, _ | tails, .exact | smoothRectifier, .margin => afterFunction 2 k
  | saturating, .margin => afterFunction 0 k
  | saturating, .exact | smoothRectifier, .exact | lipschitz, _ | any, .exact => afterFunction 3 k
  | tails, .margin | any, .margin => 4

def Operation.readsAll : Operation → Bool
  | sum | mean => true
  | _ => false

def KindedTensor.at (step : KindedTensor) : Precision → Nat
  | .exact => step.kind
  | .margin => step.near

def greatestKind (steps : Array KindedTensor) (p : Precision) (args : List Nat) : Nat :=
  args.foldr (fun a => max ((steps[a]?.map (·.at p)).getD 4)) 0

def KindedTensor.check (step : KindedTensor) (steps : Array KindedTensor) (i : Nat) :
    Check Unit := do
  let least p := step.op.least (greatestKind steps p step.args) p
  ensure (step.args.all (· < i)) "it cites a step that is not an earlier one"
  ensure (least .exact ≤ step.kind) "no rule gives its kind"
  ensure (step.kind ≤ step.near || least .margin ≤ step.near) "no rule gives its near kind"

def Architecture.precision (c : Architecture) : Precision := bif c.margin then .margin else .exact

def checkArchitecture (c : Architecture) : Check Unit := do
  let steps := c.steps.toArray
  each c.steps.zipIdx fun (step, i) => within s!"step {i}" (step.check steps i)
  ensure (greatestKind steps c.precision [c.steps.length - 1] ≤ 3)
    "nothing is known of the last step"
  ensure (c.steps.all (!·.op.readsAll || c.separation.family.total))
    "a step reads all nodes, which the separation does not cover"
  within "separation" (checkSeparation c.separation)

end Checker
