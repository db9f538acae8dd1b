import Checker.Statements

/-! # Recognising E⋆, however its steps are numbered and its sums are ordered -/

namespace Checker.Expression

variable (e : Expression)

def isOne (i : Nat) : Bool := e.step i matches .one

def isP (i : Nat) : Bool := e.step i matches .feature 0

def isAgg (isArg : Nat → Bool) (i : Nat) : Bool :=
  match e.step i with
  | .agg j 1 => j < i && isArg j
  | _ => false

def isRelu (isArg : Nat → Bool) (i : Nat) : Bool :=
  match e.step i, e.activation i with
  | .act _ j, some (.cut [] b v (.tail p)) => b = 0 && v = 0 && p = [0, 1] && j < i && isArg j
  | _, _ => false

/-- Is step `i` a·x − ◇1 + b·1? E⋆ has two sums, both of this form. -/
def isSum (a : Rat) (isX : Nat → Bool) (b : Rat) (i : Nat) : Bool :=
  let inOrder (r s t : Rat × Nat) :=
    r.1 = a && isX r.2 && s.1 = -1 && e.isAgg e.isOne s.2 && t.1 = b && e.isOne t.2
  match e.step i with
  | .linear [r, s, t] => r.2 < i && s.2 < i && t.2 < i &&
    (inOrder r s t || inOrder r t s || inOrder s r t ||
      inOrder s t r || inOrder t r s || inOrder t s r)
  | _ => false

def isEStar : Bool := e.isSum 1 (e.isAgg (e.isRelu (e.isSum 2 (e.isAgg e.isP) 1))) 4 e.last

end Checker.Expression
