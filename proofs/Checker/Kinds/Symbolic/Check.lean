import Checker.Kinds.Symbolic.Combinations
import Checker.Steps

/-! # The cases of Lemma 8.1, with symbols for the weights and for each activation's results -/

namespace Checker.Symbolic

open Paper Combination

/-- Definition 6.2, with the symbols taken for constants. -/
def isLocal (q : Class → Combination) : Bool :=
  (q .O).each (·.inA₀) &&
  (normal (q .W₁p ++ q .W₁m)).each (·.inA₀) && (normal (q .W₂p ++ q .W₂m)).each (·.inA₀) &&
  (q .W₁p).each (·.inA₁) && (q .W₁m).each (·.inA₁) &&
  (q .W₂p).each (·.inA₂) && (q .W₂m).each (·.inA₂)

/-- The matrix D. -/
def quotient : Class → Class → Polynomial
  | .O, .O => (Polynomial.N.mul .α).scale 2
  | .O, _ | _, .O => .const 1
  | .W₁p, .W₁p | .W₁m, .W₁m => Polynomial.N.add (Polynomial.N.mul .u₁)
  | .W₁p, .W₁m | .W₁m, .W₁p => Polynomial.N.sub (Polynomial.N.mul .u₁)
  | .W₂p, .W₂p | .W₂m, .W₂m => Polynomial.N.add (Polynomial.N.mul .u₂)
  | .W₂p, .W₂m | .W₂m, .W₂p => Polynomial.N.sub (Polynomial.N.mul .u₂)
  | _, _ => []

def weightedSum (weights : Class → Polynomial) (q : Class → Combination) : Combination :=
  normal (classes.flatMap fun Y => (q Y).mul (weights Y))

def aggregate (q : PerClass Combination) : Nat → Check (PerClass Combination)
  | 0 => return q
  | times + 1 => do
    let q ← aggregate q times
    affordPasses (classes.flatMap q.get) (times + 1)
    return .of fun X => weightedSum (quotient X) q.get

/-- The slope of both tails, if they are parallel lines. -/
def slope : Applied → Option Rat
  | .known σ =>
    if σ.first.length ≤ 2 ∧ σ.last.length ≤ 2 ∧ σ.first.getD 1 0 = σ.last.getD 1 0
    then some (σ.last.getD 1 0) else none
  | _ => some 0

/-- Each nonzero coefficient of N, N², … is listed. -/
def listed (s : Symbolic) (q : Combination) : Bool :=
  (List.range' 1 q.degreeN).all fun k =>
    (q.coefficient k).isEmpty || s.polynomials.contains (q.coefficient k)

/-- Less its linear part, the activation leaves a constant of the cell on each class. -/
def activate (s : Symbolic) (i : Nat) (σ : Applied) (q : Class → Combination) :
    Check (Class → Combination) := do
  ensure ((slope σ).isSome || classes.all fun X => (q X).degreeN == 0)
    "an argument grows with N, and the activation's tails are not parallel lines"
  ensure (classes.all fun X => s.listed (q X)) "a coefficient of the argument is not listed"
  return fun X => ([.result i X], .const 1) :: (q X).mul (.const ((slope σ).getD 0))

def derive (s : Symbolic) (i : Nat) : Step → Check (Class → Combination)
  | .one => return fun _ => const 1
  | .feature k => return fun X => const (if k = 0 ∧ (X = .W₁p ∨ X = .W₂p) then 1 else 0)
  | .linear terms => do
    each terms fun t => affordPasses (classes.flatMap (s.vector t.2)) (terms.length / 64 + 1)
    return fun X => terms.flatMap fun t => (s.vector t.2 X).mul (.const t.1)
  | .agg arg times => return (← aggregate (.of (s.vector arg)) times).get
  | .total arg => return fun _ => weightedSum (fun _ => Polynomial.N.scale 2) (s.vector arg)
  | .act k arg =>
    match s.applied k with
    | .weight => return fun X => (s.vector arg X).mulSymbol (.weight k)
    | σ => s.activate i σ (s.vector arg)
  | .layer .. => reject "a layer must be written out unit by unit"

/-- The coefficients of N, N², … in every activation's argument. -/
def coefficients (s : Symbolic) : List Combination :=
  s.steps.toList.flatMap fun
    | .act k arg => if s.applied k matches .weight then [] else
      classes.flatMap fun X =>
        (List.range' 1 (s.vector arg X).degreeN).map ((s.vector arg X).coefficient ·)
    | _ => []

def checkStep (s : Symbolic) (i : Nat) : Check Unit := do
  let step := s.steps.getD i .one
  expect (step.inputs.all (· < i)) "it cites a step that is not earlier"
  ensure (isLocal (s.vector i)) "the vector is not local"
  let derived ← s.derive i step
  each classes fun X =>
    ensure (normal (derived X) == normal (s.vector i X))
      s!"the vector is wrong on {className X}"

end Symbolic

def checkSymbolic (s : Symbolic) : Check Unit := do
  ensure (s.steps.size != 0 && s.vectors.size == s.steps.size) "each step needs one vector"
  ensure (s.polynomials.all (·.cylindrical)) "a polynomial is not cylindrical"
  each (List.range s.steps.size) fun i => within s!"step {i}" (s.checkStep i)
  let needed := s.coefficients.filter (!·.isEmpty)
  ensure (s.polynomials.all needed.contains) "a polynomial is no coefficient of an argument"

end Checker
