import Beyond.Statements
import Checker.Statements

/-! # What an accepted equivalence or agreement means

Its atoms and lemmas only serve the proof, so they are given no meaning here. -/

namespace Checker

open Paper

/-- Σ coefficient·atom. -/
abbrev Form := List (Rat × Nat)

inductive Atom where
  | one
  | feature (index : Nat)
  | agg (arg : Nat)
  | total (arg : Nat)
  | act (σ : Activation) (arg : Form)
  deriving DecidableEq

/-- form > 0 if it is strict, and else form ≥ 0. -/
structure Inequality where
  strict : Bool
  form : Form
  deriving DecidableEq

inductive Argument where
  | lemma (number : Nat)
  | feature (atom : Nat)
  | integer (form : Form)
  | pieces (atom : Nat)
  | combine (terms : List (Rat × Nat))

inductive Derivation where
  | arithmetic (evidence : List Argument)
  /-- `total` is false for the neighbour sum. -/
  | sum (total : Bool) (premise : Nat) (window : Option Nat)

/-- In an agreement, `equivalent` is the file's `target`. -/
structure Equivalence where
  (expression equivalent : Expression)
  atoms : List Atom
  /-- Each claims that at every node one of its inequalities holds. -/
  lemmas : List (List Inequality × Derivation)

def Equivalence.Holds (K : Type) [ArchimedeanField K] (c : Equivalence) : Prop :=
  ∀ d, c.expression.features ≤ d → c.equivalent.features ≤ d →
    (c.equivalent.meaning : Expr K d).ActivationsIn EventuallyConstant ∧
    BooleanEquivalent (c.equivalent.meaning : Expr K d) c.expression.meaning

/-- The claim of an agreement, which says nothing of the activations. -/
def Equivalence.Agrees (K : Type) [ArchimedeanField K] (c : Equivalence) : Prop :=
  ∀ d, c.expression.features ≤ d → c.equivalent.features ≤ d →
    BooleanEquivalent (c.expression.meaning : Expr K d) c.equivalent.meaning

end Checker
