import Checker.Statements

/-! # What an accepted certificate for all weights means

`w k` is the weight and `f k` the activation that stand at place `k` of the expression's list of
activations. `c i X` is the constant that the activation of step `i` leaves on the class `X`. -/

namespace Checker

open Paper

variable {K : Type} [ArchimedeanField K]

inductive Symbol where
  | weight (k : Nat)
  | result (step : Nat) (X : Class)
  deriving DecidableEq

/-- A sum of products of symbols, each times a polynomial in N and θ. -/
abbrev Combination := List (List Symbol × Polynomial)

def Symbol.eval (w : Nat → K) (c : Nat → Class → K) : Symbol → K
  | weight k => w k
  | result i X => c i X

def Symbol.product (w : Nat → K) (c : Nat → Class → K) : List Symbol → K
  | [] => 1
  | s :: rest => s.eval w c * product w c rest

def Combination.eval (w : Nat → K) (c : Nat → Class → K) (N : K) (θ : Point K) : Combination → K
  | [] => 0
  | (m, p) :: rest => Symbol.product w c m * p.eval N θ + eval w c N θ rest

/-- What an `act` step applies. A real constant is read as one more weight. -/
inductive Applied where
  | weight | unknown | known (σ : Activation)

structure Symbolic where
  activations : Array Applied
  steps : Array Step
  polynomials : List Combination
  vectors : Array (Class → Combination)

namespace Symbolic

variable (s : Symbolic) (w : Nat → K) (f : Nat → K → K)

def vector (i : Nat) : Class → Combination := s.vectors.getD i fun _ => []

def applied (k : Nat) : Applied := s.activations.getD k .unknown

/-- Step `i` as an expression of the paper's language, where `h` gives the earlier steps. -/
noncomputable def next (i : Nat) (h : Nat → Expr K 1) : Expr K 1 :=
  match s.steps.getD i .one with
  | .act k arg =>
    match s.applied k with
    | .weight => .scale (w k) (h arg)
    | .unknown => .act (f k) (h arg)
    | .known σ => .act σ.eval (h arg)
  | step => (step.arguments (step.inputs.map h)).headD .one

/-- The first `n` steps. -/
def upTo (next : Nat → (Nat → Expr K 1) → Expr K 1) : Nat → Nat → Expr K 1
  | 0, _ => .one
  | n + 1, i => bif i.beq n then next n (upTo next n) else upTo next n i

/-- The last step is the expression. The family has one feature, so any further one is 0. -/
noncomputable def meaning : Nat → Expr K 1 := upTo (s.next w f) s.steps.size

variable (K) in
/-- Lemma 8.1 for all weights and activations. 𝒫 consists of instances of the certificate's
polynomials. On each cell the symbols `c` have one value, with which every stated vector is right. -/
def Holds : Prop :=
  ∀ (w : Nat → K) (f : Nat → K → K), (∀ k, EventuallyConstant (f k)) →
    ∃ (Ps : List (Point K → K)) (c : SignAssignment K → Nat → Class → K),
      (∀ p ∈ Ps, ∃ q ∈ s.polynomials, ∃ values, p = fun θ => q.eval w values 1 θ) ∧
      ∀ i < s.steps.size, AsymptoticallyLocalWith (s.meaning w f i) Ps
        fun signs X N θ => (s.vector i X).eval w (c signs) N θ

end Symbolic

end Checker
