import Checker.Kinds.Family.Claim
import Checker.Statements

/-! # What an accepted separation certificate means -/

namespace Checker

open Paper Beyond

/-- The variable that is eliminated on the wall. -/
inductive Solved where
  | u₁ | α

structure Separation where
  expression : Expression
  family : StatedFamily
  wall : Polynomial
  (low high : Point Rat)
  /-- The values where g > 0, and where g < 0 or, if a variable is solved for, g = 0. -/
  (positive other : Polynomial)
  solved : Option Solved

variable (K : Type) [ArchimedeanField K]

/-- With `d` features. `Beyond/Statements.lean` says what follows from `Separated`. -/
structure Separation.HoldsWith (c : Separation) (d : Nat) : Prop where
  needsReLU : NeedsReLU (c.expression.meaning : Expr K d) c.family.total
  criterion : Criterion (c.expression.meaning : Expr K d) (c.family.meaning d) c.family.judged
    c.wall.at (ofPoint c.low) (ofPoint c.high) c.family.total
  /-- On both parts of the box, the stated value is that on the judged class, for large N. -/
  values : ∀ θ : Point K, InBox (ofPoint c.low) (ofPoint c.high) θ → ∀ stated,
    0 < c.wall.at θ ∧ stated = c.positive ∨
      (if c.solved.isSome then c.wall.at θ = 0 else c.wall.at θ < 0) ∧ stated = c.other →
    ∃ N₀, ∀ N, N₀ ≤ N → ∀ (G : Member (c.family.meaning d) N θ) v, G.classOf v = c.family.judged →
      G.value c.expression.meaning v = stated.eval (N : K) θ

def Separation.Holds (c : Separation) : Prop := ∀ d, c.expression.features ≤ d → c.HoldsWith K d

end Checker
