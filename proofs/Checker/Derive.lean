import Checker.Bounds

/-! # The linear part of each step, on class-vectors of polynomials

A refutation uses the same rules, with constants for N and θ. -/

namespace Checker

open Paper

/-- A value for each class. Unlike a function, it is computed once. -/
structure PerClass (α : Type) where
  (O W₁p W₁m W₂p W₂m : α)

def PerClass.get {α : Type} (v : PerClass α) : Class → α
  | .O => v.O
  | .W₁p => v.W₁p
  | .W₁m => v.W₁m
  | .W₂p => v.W₂p
  | .W₂m => v.W₂m

@[inline] def PerClass.of {α : Type} (f : Class → α) : PerClass α :=
  ⟨f .O, f .W₁p, f .W₁m, f .W₂p, f .W₂m⟩

def classes : List Class := [.O, .W₁p, .W₁m, .W₂p, .W₂m]

/-- The classes whose nodes have neighbours in `X`. -/
def adjacent : Class → List Class
  | .O => classes
  | .W₁p | .W₁m => [.O, .W₁p, .W₁m]
  | .W₂p | .W₂m => [.O, .W₂p, .W₂m]

/-- A polynomial for each unit. -/
abbrev Units := List Polynomial

def PerClass.all (x : PerClass Units) : Units := classes.flatMap x.get

/-- N, Nu₁, Nu₂ and 2Nα. -/
structure Parameters where
  (N Nu₁ Nu₂ t : Polynomial)

def Parameters.of (N u₁ u₂ α : Polynomial) : Parameters :=
  ⟨N, N.mul u₁, N.mul u₂, (N.mul α).scale 2⟩

/-- As `List.zipWith`, whose compiled form goes through an array. -/
@[specialize] def Units.pairwise (op : Polynomial → Polynomial → Polynomial) : Units → Units → Units
  | p :: x, q :: y => op p q :: pairwise op x y
  | _, _ => []

def Units.add (x y : Units) : Units := pairwise Polynomial.add x y

def Units.sub (x y : Units) : Units := pairwise Polynomial.sub x y

def Units.mul (p : Polynomial) (x : Units) : Units := x.map p.mul

/-- q_O + N(1 + u)·same + N(1 − u)·other. -/
def track (N Nu : Polynomial) (O same other : Units) : Units :=
  (O.add ((same.add other).mul N)).add ((same.sub other).mul Nu)

def sumOfW (x : PerClass Units) : Units := (x.W₁p.add x.W₁m).add (x.W₂p.add x.W₂m)

/-- One row of D·x. -/
def aggregate (P : Parameters) (x : PerClass Units) : Class → Units
  | .O => (x.O.mul P.t).add (sumOfW x)
  | .W₁p => track P.N P.Nu₁ x.O x.W₁p x.W₁m
  | .W₁m => track P.N P.Nu₁ x.O x.W₁m x.W₁p
  | .W₂p => track P.N P.Nu₂ x.O x.W₂p x.W₂m
  | .W₂m => track P.N P.Nu₂ x.O x.W₂m x.W₂p

/-- Coordinates in which D is nearly diagonal: only `O` and `half` the sum of the W classes mix.
`gap` is the first track less the second, and `d₁` and `d₂` are W⁺ less W⁻. -/
structure Modes where
  (O half gap d₁ d₂ : Units)

def Modes.of (x : PerClass Units) : Modes :=
  ⟨x.O, (sumOfW x).mul (.const (1 / 2)), (x.W₁p.add x.W₁m).sub (x.W₂p.add x.W₂m),
    x.W₁p.sub x.W₁m, x.W₂p.sub x.W₂m⟩

/-- D/2, which multiplies no coefficient. -/
def Modes.next (P : Parameters) (x : Modes) : Modes :=
  ⟨(x.O.mul (P.t.scale (1 / 2))).add x.half, x.O.add (x.half.mul P.N),
    x.gap.mul P.N, x.d₁.mul P.Nu₁, x.d₂.mul P.Nu₂⟩

/-- Four times the value on a class. -/
def Modes.quadruple (x : Modes) : Class → Units
  | .O => x.O.mul (.const 4)
  | .W₁p => ((x.half.add x.d₁).mul (.const 2)).add x.gap
  | .W₁m => ((x.half.sub x.d₁).mul (.const 2)).add x.gap
  | .W₂p => ((x.half.add x.d₂).mul (.const 2)).sub x.gap
  | .W₂m => ((x.half.sub x.d₂).mul (.const 2)).sub x.gap

/-- (D/2)ᵏ·x, stopping soon after `watch` objects to the polynomials on the way. -/
def iterate (P : Parameters) (watch : Units → Check Unit) (x : Modes) : Nat → Check Modes
  | 0 => return x
  | k + 1 => do
    let y ← iterate P watch x k
    when (k % 8 == 0) (watch (y.O ++ y.half ++ y.gap ++ y.d₁ ++ y.d₂))
    return y.next P

/-- Dᵏ·x. Clearing the denominators first spares each round its greatest common divisors. -/
def iterateCleared (P : Parameters) (watch : Units → Check Unit) (x : PerClass Units)
    (k : Nat) : Check (PerClass Units) := do
  let d : Rat := (2 * denominator (x.all.flatMap (·.map (·.1))) : Nat)
  let y ← iterate P watch (.of (.of fun X => (x.get X).mul (.const d))) k
  return .of fun X => (y.quadruple X).mul (.const (4 * (1 / 2) ^ k * d)⁻¹)

def total (P : Parameters) (x : PerClass Units) : Units := (x.O.add (sumOfW x)).mul (P.N.scale 2)

/-! ## Matrices

The units share few monomials. Taking one monomial at a time leaves products of integer vectors. -/

structure Column where
  monomial : Monomial
  numerators : List Int
  denominator : Nat

/-- The highest of the first monomials. -/
def Units.top : Units → Option Monomial
  | [] => none
  | [] :: rest => top rest
  | (t :: _) :: rest =>
    match top rest with
    | none => some t.2
    | some m => if m.above t.2 then some m else some t.2

/-- Split off the first term if it has the monomial `m`. -/
@[inline] def Polynomial.peel (m : Monomial) : Polynomial → Rat × Polynomial
  | [] => (0, [])
  | t :: rest => if t.2 = m then (t.1, rest) else (0, t :: rest)

def Units.terms (x : Units) : Nat := (x.map (·.length)).sum

/-- Each column takes at least one term, so `x.terms` is fuel enough. -/
def Units.peelColumns (x : Units) : Nat → List Column
  | 0 => []
  | fuel + 1 =>
    match x.top with
    | none => []
    | some m =>
      let coefficients := x.map fun p => (p.peel m).1
      let d := denominator coefficients
      ⟨m, coefficients.map (numerator d), d⟩ :: peelColumns (x.map fun p => (p.peel m).2) fuel

def Units.columns (x : Units) : List Column := x.peelColumns (x.terms + 1)

/-- Saturated units make most entries 0 or 1. -/
def addProducts (sum : Int) : List Int → List Int → Int
  | w :: ws, x :: xs =>
    addProducts (if x = 0 then sum else if x = 1 then sum + w else sum + w * x) ws xs
  | _, _ => sum

def Row.apply (row : Row) : List Column → Polynomial
  | [] => []
  | column :: rest =>
    let sum := addProducts 0 row.numerators column.numerators
    .cons (mkRat sum (row.denominator * column.denominator)) column.monomial (row.apply rest)

/-- A `null` matrix does not look at its input, which is then not computed. -/
def Matrix.columns (M : Matrix) (x : Unit → Units) : List Column :=
  if M.isEmpty then [] else (x ()).columns

/-- What a layer's three matrices act on, on one class. -/
structure Operands where
  (own near far : List Column)

def Operands.of (P : Parameters) (self neigh all : Matrix) (x : PerClass Units) (X : Class) :
    Operands :=
  ⟨self.columns fun _ => x.get X, neigh.columns fun _ => aggregate P x X,
    all.columns fun _ => total P x⟩

def Operands.unit (x : Operands) (self neigh all : Matrix) (bias : Rat) (i : Nat) : Polynomial :=
  (((self.getD i {}).apply x.own).add ((neigh.getD i {}).apply x.near)).add
    (((all.getD i {}).apply x.far).add (.const bias))

def layer (P : Parameters) (self neigh all : Matrix) (bias : List Rat) (x : PerClass Units)
    (X : Class) : Units :=
  let operands := Operands.of P self neigh all x X
  bias.zipIdx.map fun (b, i) => operands.unit self neigh all b i

/-! ## Steps -/

/-- The classes `writes` of a step depend on the classes `reads` of its inputs alone. -/
structure Block where
  (writes reads : List Class)

def Block.pointwise : List Block := classes.map fun X => ⟨[X], [X]⟩

def Block.tracks : List Block :=
  [⟨[.O], classes⟩, ⟨[.W₁p, .W₁m], [.O, .W₁p, .W₁m]⟩, ⟨[.W₂p, .W₂m], [.O, .W₂p, .W₂m]⟩]

def Block.whole : Block := ⟨classes, classes⟩

def Step.blocks : Step → List Block
  | one | feature _ | linear _ | act .. => Block.pointwise
  | agg _ times => if times = 1 then Block.tracks else [.whole]
  | total _ => [.whole]
  | layer _ _ neigh all _ _ =>
    if !all.isEmpty then [.whole] else if !neigh.isEmpty then Block.tracks else Block.pointwise

/-- The step's units before its activation, on the classes `writes`; `x` joins its inputs. -/
def Step.derive (P : Parameters) (watch : Units → Check Unit) (x : PerClass Units)
    (writes : List Class) (step : Step) : Check (PerClass Units) :=
  let on (f : Class → Units) : PerClass Units := .of fun X => if X ∈ writes then f X else []
  match step with
  | .one => return on fun _ => [.const 1]
  | .feature 0 => return on fun X => [.const (if X = .W₁p ∨ X = .W₂p then 1 else 0)]
  | .feature _ => reject "the paper's family has only one feature"
  | .linear terms =>
    return on fun X => [.sum (List.zipWith Polynomial.scale (terms.map (·.1)) (x.get X))]
  | .agg _ times => if times = 1 then return on (aggregate P x) else iterateCleared P watch x times
  | .total _ => let sum := Checker.total P x; return ⟨sum, sum, sum, sum, sum⟩
  | .act .. => return x
  | .layer _ self neigh all bias _ => return on (Checker.layer P self neigh all bias x)

/-! ## Activations -/

def pieceAt (x : Rat) : List Rat → Rat
  | [] => 0
  | [c] => c
  | c :: rest => c + times x (pieceAt x rest)

def Activation.longestPiece : Activation → Nat
  | tail p => p.length
  | cut p _ _ rest => max p.length rest.longestPiece

def Activation.valueAt (x : Rat) : Activation → Rat
  | tail p => pieceAt x p
  | cut p b v rest => if x < b then pieceAt x p else if x = b then v else rest.valueAt x

def Activation.affordAt (σ : Activation) (x : Rat) : Check Unit :=
  afford (4 * σ.longestPiece) (σ.longestPiece * bits x)

def Activation.first : Activation → List Rat
  | tail p | cut p .. => p

def Activation.last : Activation → List Rat
  | tail p => p
  | cut _ _ _ rest => rest.last

/-- A piece at a polynomial. -/
def compose (q : Polynomial) : List Rat → Polynomial
  | [] => []
  | c :: rest => (Polynomial.const c).add ((compose q rest).mul q)

end Checker
