import Checker.Polynomial

/-! # Polynomials that are known only down to some degree in N

k sums make about k² terms, of which an activation with constant tails reads only the leading ones.
Lean's kernel could not form them all. -/

namespace Checker

/-- `known`, plus some terms of a degree in N that is less than `below`. -/
structure Rough where
  known : Polynomial
  below : Nat

namespace Rough

def exact (p : Polynomial) : Rough := ⟨p, 0⟩

def add (x y : Rough) : Rough := ⟨x.known.add y.known, max x.below y.below⟩

def scale (c : Rat) (x : Rough) : Rough := ⟨x.known.scale c, if c = 0 then 0 else x.below⟩

def mul (w : Polynomial) (x : Rough) : Rough :=
  ⟨w.mul x.known, if x.below = 0 then 0 else x.below + w.degreeN⟩

/-- A weighted sum. -/
def sum : List Polynomial → List Rough → Rough
  | [] :: ws, _ :: xs => sum ws xs
  | w :: ws, x :: xs => (x.mul w).add (sum ws xs)
  | _, _ => exact []

/-- Up to this degree the whole polynomial is cheap, and its lower terms are often needed. -/
def wholeDegree := 4

def trim (trims : Bool) (x : Rough) : Rough :=
  let k := max x.below x.known.degreeN
  bif trims && wholeDegree < k then ⟨x.known.filter (k.ble ·.2.n), k⟩ else x

end Rough

end Checker
