import Checker.Bounds

/-! # Signs on a closed box, and on one side of a wall. `true` stands for positive. -/

namespace Checker

open Paper

def Box.corners (box : Box) : List (Point Rat) :=
  [box.low.u₁, box.high.u₁].flatMap fun u₁ => [box.low.u₂, box.high.u₂].flatMap fun u₂ =>
    [box.low.α, box.high.α].map fun α => ⟨u₁, u₂, α⟩

/-- Exchange u₁ and u₂. -/
def Box.exchange (box : Box) : Box :=
  ⟨⟨box.low.u₂, box.low.u₁, box.low.α⟩, ⟨box.high.u₂, box.high.u₁, box.high.α⟩⟩

/-- The polynomial, expanded at the box's lowest corner. -/
def Box.expand (box : Box) (p : Polynomial) : Check Polynomial := do
  when (4 < p.degree) (p.affordShift box)
  return p.shift box.low

/-- The sign of an expanded polynomial, if it is clear. -/
def Box.clearSign (box : Box) (expanded : Polynomial) (what : String) : Check Bool :=
  if 0 < expanded.lower box.atOrigin then return true
  else if 0 < expanded.neg.lower box.atOrigin then return false
  else reject s!"{what} may have a zero in the box"

/-- The derivative in u₁, term by term. -/
def Polynomial.derivative (p : Polynomial) : Polynomial :=
  p.map fun (c, m) => (c * m.u₁, { m with u₁ := m.u₁ - 1 })

/-- Expanding the derivative gives the derivative of the expansion, which is easier to prove of. -/
def Box.checkSlope (box : Box) (g : Polynomial) : Check Unit := do
  let _ ← box.clearSign (← box.expand g).derivative "a derivative of the wall"

/-- Long division by `g`, which stops at the first term that it cannot remove. -/
def Polynomial.quotient (g : Polynomial) : Nat → Polynomial → Polynomial
  | fuel + 1, (c, m) :: rest =>
    match g with
    | [] => []
    | (lead, k) :: tail =>
      let factor : Monomial := ⟨0, m.u₁ - k.u₁, m.u₂ - k.u₂, m.α - k.α⟩
      bif (factor.mul k).same m then
        (c / lead, factor) :: quotient g fuel (.add rest (.mulTerm (-(c / lead)) factor tail))
      else []
  | _, _ => []
termination_by structural fuel => fuel

/-- A side of the wall g = 0, within a box. -/
structure Side where
  g : Polynomial
  box : Box
  positive : Bool

/-- The sign of h = gᵏ·h', where h' is clear. -/
def Side.sign (S : Side) (h : Polynomial) : Nat → Check Bool
  | 0 => reject "a leading coefficient is zero"
  | fuel + 1 => do
    when (4 < h.degree) <|
      afford (S.g.length * (h.degree + 1) ^ 3) (h.height + h.degree * S.g.height)
    let quotient := S.g.quotient plenty h
    if S.g.mul quotient == h then return (← S.sign quotient fuel) == S.positive
    else S.box.clearSign (← S.box.expand h) "a leading coefficient, with the wall divided out,"

def Side.leadingSign (S : Side) (q : Polynomial) : Check Bool := S.sign q.leading (q.degree + 1)

end Checker
