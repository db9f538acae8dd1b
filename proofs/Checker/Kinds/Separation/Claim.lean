import Checker.Kinds.Hub.Claim
import Checker.Statements

/-! # What an accepted separation certificate means -/

namespace Checker

open Paper Beyond

structure Separation where
  expression : Expression
  family : Family
  wall : Polynomial
  (low high : Point Rat)
  (positive negative : Polynomial)

variable (K : Type) [ArchimedeanField K]

/-- With `d` features. `Beyond/Statements.lean` says what follows from `Separated`. -/
structure Separation.HoldsWith (c : Separation) (d : Nat) : Prop where
  needsReLU : NeedsReLU (c.expression.meaning : Expr K d)
  criterion : Criterion (c.expression.meaning : Expr K d) (c.family.hub d) c.family.judged c.wall.at
    (ofPoint c.low) (ofPoint c.high)
  /-- On either side of the wall, the stated value is that on the judged class, for large N. -/
  values : ∀ θ : Point K, InBox (ofPoint c.low) (ofPoint c.high) θ →
    ∀ stated, 0 < c.wall.at θ ∧ stated = c.positive ∨ c.wall.at θ < 0 ∧ stated = c.negative →
      ∃ N₀, ∀ N, N₀ ≤ N → ∀ (G : HubGraph (c.family.hub d) N θ) v, G.classOf v = c.family.judged →
        G.value c.expression.meaning v = stated.eval (N : K) θ

def Separation.Holds (c : Separation) : Prop := ∀ d, c.expression.features ≤ d → c.HoldsWith K d

end Checker
