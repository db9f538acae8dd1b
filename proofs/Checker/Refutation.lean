import Checker.Derive

/-! # Checking a refutation certificate, by exact evaluation on the quotient of G_N(θ) -/

namespace Checker

open Paper

/-- The least number with too many digits. -/
def Limit.number : Thunk Nat := .mk fun _ => 10 ^ Limit.digits

def withinLimit (r : Rat) : Bool :=
  bits r < Limit.digits || r.num.natAbs < Limit.number.get && r.den < Limit.number.get

def watchSize (x : Units) : Check Unit :=
  expect (x.all (·.all (withinLimit ·.1))) s!"a value has more than {Limit.digits} digits"

def activate (σ : Activation) : Units → Check Units
  | [] => return []
  | q :: rest => do
    let some c := q.constant? | reject "a value is not a number"
    σ.affordAt c
    return .const (σ.valueAt c) :: (← activate σ rest)

def activateAll (x : PerClass Units) : Option Activation → Check (PerClass Units)
  | none => return x
  | some σ => do
    watchSize x.all
    return ⟨← activate σ x.O, ← activate σ x.W₁p, ← activate σ x.W₁m,
      ← activate σ x.W₂p, ← activate σ x.W₂m⟩

/-- For each step so far, the values of its units, as constant polynomials. -/
abbrev Values := Array (PerClass Units)

def Values.get (values : Values) (step : Nat) (X : Class) : Units :=
  (values.getD step (.of fun _ => [])).get X

/-- Evaluate the step that follows those of `values`. -/
def evaluateStep (e : Expression) (P : Parameters) (values : Values) : Check (PerClass Units) := do
  let i := values.size
  let step := e.step i
  expect (step.inputs.all (· < i)) "it cites a later step"
  let x : PerClass Units := .of fun X => step.inputs.flatMap (values.get · X)
  let result ← activateAll (← step.derive P watchSize x classes) (e.activation i)
  watchSize result.all
  return result

def evaluateSteps (e : Expression) (P : Parameters) (values : Values) : Nat → Check Values
  | 0 => return values
  | remaining + 1 => do
    let next ← within s!"step {values.size}" (evaluateStep e P values)
    evaluateSteps e P (values.push next) remaining

def checkValue (e : Expression) (w : Witness) (stated : Rat) : Check Unit := do
  let P : Parameters := .of (.const w.n) (.const w.θ.u₁) (.const w.θ.u₂) (.const w.θ.α)
  let values ← evaluateSteps e P #[] (e.last + 1)
  ensure (values.get e.last .O == [.const stated]) "the stated value is not its value on O"

def checkWitness (c : Refutation) (w : Witness) : Check Unit := do
  ensure (inTheta w.θ) "θ is not in Θ"
  ensure (1 ≤ w.n && [w.n * w.θ.u₁, w.n * w.θ.u₂, 2 * w.n * w.θ.α].all fun r : Rat => r.den == 1)
    "N is not admissible"
  within "expression" (checkValue c.expression w w.value)
  within "target" (checkValue c.target w w.target)

def checkPair (c : Refutation) (minus plus : Witness) : Check Unit := do
  within "minus" (checkWitness c minus)
  within "plus" (checkWitness c plus)
  ensure (minus.n == plus.n && minus.θ.α == plus.θ.α) "the two differ in N or in alpha"
  ensure (minus.value == plus.value) "the expression takes two values"
  ensure (minus.target ≤ 0 && 0 < plus.target) "the target is not positive on plus alone"

def checkRefutation (c : Refutation) : Check Unit := do
  within "graph" (checkWitness c c.graph)
  ensure (decide (0 < c.graph.value) != decide (0 < c.graph.target)) "graph: the two verdicts agree"
  each c.pair.toList fun (minus, plus) => within "pair" (checkPair c minus plus)

end Checker
