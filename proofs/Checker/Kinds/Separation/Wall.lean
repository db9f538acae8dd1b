import Checker.Bounds
import Checker.Kinds.Separation.Claim

/-! # On the wall itself, one variable is a polynomial in the other two -/

namespace Checker.Solved

def monomial : Solved → Monomial
  | u₁ => ⟨0, 1, 0, 0⟩
  | α => ⟨0, 0, 0, 1⟩

def exponent : Solved → Monomial → Nat
  | u₁, m => m.u₁
  | α, m => m.α

def without : Solved → Monomial → Monomial
  | u₁, m => { m with u₁ := 0 }
  | α, m => { m with α := 0 }

variable (x : Solved)

/-- The factor that gives x the coefficient 1 in the wall. -/
def factor (g : Polynomial) : Rat := ((g.find? (·.2 = x.monomial)).map (·.1⁻¹)).getD 0

/-- What x equals where g = 0. -/
def solution (g : Polynomial) : Polynomial := .sub [(1, x.monomial)] (g.scale (x.factor g))

def substitute (value p : Polynomial) : Polynomial :=
  .sum (p.map fun t => (value.pow (x.exponent t.2)).mulTerm t.1 (x.without t.2))

def affordSubstitute (value p : Polynomial) : Check Unit :=
  let k := p.foldl (fun most t => max most (x.exponent t.2)) 0
  afford (p.length * value.length * k * (k * value.degree + 1) ^ 2) (p.height + k * value.height)

end Checker.Solved
