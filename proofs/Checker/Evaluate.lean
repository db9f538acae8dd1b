import Checker.Derive

/-! # Evaluating at one θ, for one N or for all N from N₀ on -/

namespace Checker

open Paper

/-- The least number with too many digits. -/
def Limit.number : Thunk Nat := .mk fun _ => 10 ^ Limit.digits

def withinLimit (r : Rat) : Bool :=
  bits r < Limit.digits || r.num.natAbs < Limit.number.get && r.den < Limit.number.get

def watchSize (x : Units) : Check Unit :=
  expect (x.all (·.all (withinLimit ·.1))) s!"a value has more than {Limit.digits} digits"

/-- p(N₀ + N). -/
def Polynomial.shiftN (N₀ : Nat) (p : Polynomial) : Polynomial :=
  .sum <| p.map fun (c, m) => ((Polynomial.N.add (.const N₀)).pow m.n).mulTerm c { m with n := 0 }

/-- The rule for a threshold: p(N₀ + t) has a positive constant term, and no negative coefficient. -/
def Polynomial.positiveFrom (N₀ : Nat) (p : Polynomial) : Bool :=
  let shifted := p.shiftN N₀
  shifted.any (·.2 = .one) && shifted.all fun t => 0 < t.1 && t.2.degree = 0

/-- The piece in which `q` stays from N₀ on. -/
def Activation.pieceFrom (N₀ : Nat) (q : Polynomial) : Activation → Check (List Rat)
  | tail p => return p
  | cut p b _ rest =>
    if ((Polynomial.const b).sub q).positiveFrom N₀ then return p
    else if (q.sub (.const b)).positiveFrom N₀ then rest.pieceFrom N₀ q
    else reject "an argument is not shown to be past the breakpoints from N0 on"

def Activation.valueFrom (σ : Activation) (N₀ : Nat) (q : Polynomial) : Check Polynomial :=
  match q.constant? with
  | some c => do σ.affordAt c; return .const (σ.valueAt c)
  | none => compose q <$> σ.pieceFrom N₀ q

def activate (σ : Activation) (N₀ : Nat) : Units → Check Units
  | [] => return []
  | q :: rest => return (← σ.valueFrom N₀ q) :: (← activate σ N₀ rest)

def activateAll (N₀ : Nat) (x : PerClass Units) : Option Activation → Check (PerClass Units)
  | none => return x
  | some σ => do
    watchSize x.all
    return ⟨← activate σ N₀ x.O, ← activate σ N₀ x.W₁p, ← activate σ N₀ x.W₁m,
      ← activate σ N₀ x.W₂p, ← activate σ N₀ x.W₂m⟩

/-- For each step so far, the values of its units, as polynomials in N. -/
abbrev Values := Array (PerClass Units)

def Values.get (values : Values) (step : Nat) (X : Class) : Units :=
  (values.getD step (.of fun _ => [])).get X

/-- Evaluate the step that follows those of `values`. -/
def evaluateStep (e : Expression) (P : Parameters) (N₀ : Nat) (values : Values) :
    Check (PerClass Units) := do
  let i := values.size
  let step := e.step i
  expect (step.inputs.all (· < i)) "it cites a later step"
  let x : PerClass Units := .of fun X => step.inputs.flatMap (values.get · X)
  let result ← activateAll N₀ (← step.derive P watchSize x classes) (e.activation i)
  watchSize result.all
  return result

def evaluateSteps (e : Expression) (P : Parameters) (N₀ : Nat) (values : Values) :
    Nat → Check Values
  | 0 => return values
  | remaining + 1 => do
    let next ← within s!"step {values.size}" (evaluateStep e P N₀ values)
    evaluateSteps e P N₀ (values.push next) remaining

/-- That from N₀ on the expression has the stated polynomial in N as its value on each class. -/
def checkThreshold (c : Threshold) : Check Unit := do
  let P : Parameters := .of .N (.const c.θ.u₁) (.const c.θ.u₂) (.const c.θ.α)
  let values ← evaluateSteps c.expression P c.N₀ #[] (c.expression.last + 1)
  each classes fun X =>
    ensure (values.get c.expression.last X == [c.vector X]) "the stated vector is not the derived one"

end Checker
