import Paper.Statements

/-!
# What an accepted certificate means

The data of a certificate, as in `docs/format.md`; their meaning, in the terms of
`Paper/Statements.lean`; and the statements that `Checker.lean` proves of the checker.
Lemmas, points, `adds` and `literal` only serve the proof, so they are given no meaning here.
-/

namespace Checker

open Paper Classical

variable {K : Type} [ArchimedeanField K] {d : Nat}

def ofRat (r : Rat) : K := (r.num : K) / (r.den : K)

/-! ## Polynomials -/

/-- The exponents of N, u₁, u₂ and α. -/
structure Monomial where
  (n u₁ u₂ α : Nat)
  deriving DecidableEq, Hashable

abbrev Polynomial := List (Rat × Monomial)

def Monomial.eval (m : Monomial) (N : K) (θ : Point K) : K :=
  N ^ m.n * θ.u₁ ^ m.u₁ * θ.u₂ ^ m.u₂ * θ.α ^ m.α

def Polynomial.eval (N : K) (θ : Point K) : Polynomial → K
  | [] => 0
  | (c, m) :: rest => ofRat c * m.eval N θ + eval N θ rest

/-! ## Expressions -/

/-- The value at `x` of the piece with the coefficients of x⁰, x¹, …. -/
def piece (x : K) : List Rat → K
  | [] => 0
  | c :: rest => ofRat c + x * piece x rest

/-- The first piece, then each breakpoint with the value at it and the piece after it. -/
inductive Activation where
  | tail (piece : List Rat)
  | cut (piece : List Rat) (breakpoint value : Rat) (rest : Activation)
  deriving DecidableEq

noncomputable def Activation.eval : Activation → K → K
  | tail p, x => piece x p
  | cut p b v rest, x =>
    if x < ofRat b then piece x p else if x = ofRat b then ofRat v else rest.eval x

structure Row where
  numerators : List Int := []
  denominator : Nat := 1

/-- A `null` matrix has no rows, and a missing row is zero. -/
abbrev Matrix := Array Row

def Matrix.row (M : Matrix) (i : Nat) : List Rat :=
  let row := M.getD i {}
  row.numerators.map (mkRat · row.denominator)

inductive Step where
  | one
  /-- Counted from 0, which is P. -/
  | feature (index : Nat)
  | linear (terms : List (Rat × Nat))
  | agg (arg times : Nat)
  | total (arg : Nat)
  | act (activation arg : Nat)
  | layer (inputs : List Nat) (self neigh total : Matrix) (bias : List Rat)
      (activation : Option Nat)

structure Expression where
  activations : Array Activation
  steps : Array Step

def Step.inputs : Step → List Nat
  | one | feature _ => []
  | linear terms => terms.map (·.2)
  | agg arg _ | total arg | act _ arg => [arg]
  | layer inputs .. => inputs

def Step.width : Step → Nat
  | layer _ _ _ _ bias _ => bias.length
  | _ => 1

def dot : List Rat → List (Expr K d) → Expr K d
  | c :: cs, e :: es => .add (.scale (ofRat c) e) (dot cs es)
  | _, _ => .scale 0 .one

/-- The units of a step before its activation, where `x` joins the units of its inputs. -/
def Step.arguments (x : List (Expr K d)) : Step → List (Expr K d)
  | one => [.one]
  | feature i => [if h : i < d then .feature ⟨i, h⟩ else .scale 0 .one]
  | linear terms => [dot (terms.map (·.1)) x]
  | agg _ times => x.map (times.repeat .agg)
  | total _ => x.map .total
  | act .. => x
  | layer _ self neigh all bias _ => bias.zipIdx.map fun (b, i) =>
    .add (.add (dot (self.row i) x) (dot (neigh.row i) (x.map .agg)))
      (.add (dot (all.row i) (x.map .total)) (.scale (ofRat b) .one))

def Step.activation : Step → Option Nat
  | act σ _ | layer _ _ _ _ _ (some σ) => some σ
  | _ => none

def Expression.step (e : Expression) (i : Nat) : Step := e.steps.getD i .one

def Expression.activation (e : Expression) (i : Nat) : Option Activation :=
  (e.step i).activation.bind (e.activations[·]?)

/-- The units of step `i`, as expressions of the paper's language. -/
noncomputable def Expression.units (e : Expression) (i : Nat) : List (Expr K d) :=
  let x := (e.step i).inputs.flatMap fun j => if j < i then e.units j else []
  match e.activation i with
  | none => (e.step i).arguments x
  | some σ => ((e.step i).arguments x).map (.act σ.eval)

/-- The least `d`, but at least 1, for which the expression uses no further feature. -/
def Expression.features (e : Expression) : Nat :=
  e.steps.toList.foldl (init := 1) fun most step =>
    match step with
    | .feature i => max most (i + 1)
    | _ => most

def Expression.last (e : Expression) : Nat := e.steps.size - 1

/-- The expression is the one unit of the last step. -/
noncomputable def Expression.meaning (e : Expression) : Expr K d := (e.units e.last).headD .one

/-! ## Locality certificates -/

/-- `k` says that polynomial k, counted from 1, is positive, and `-k` that it is negative. -/
abbrev Sign := Int

structure Leaf where
  signs : List Sign
  point : Option (Point Rat)

inductive Variable where
  | u₁ | u₂ | α
  deriving DecidableEq

inductive Evidence where
  | split (x : Variable) (position : Rat)
  | product (factors : List (List (Option Sign))) (identity : Option (Polynomial × Polynomial))
  | sum (terms : List (Sign × Polynomial))

structure Lemma where
  signs : List Sign
  evidence : List Evidence

/-- Inclusive ranges of cell numbers, and the polynomial of each unit on those cells. -/
structure Case where
  ranges : List (Nat × Nat)
  units : List Polynomial

structure Entry where
  step : Int := 0
  adds : List Int := []
  isLocal : Bool := false
  cases : Class → List Case := fun _ => []
  /-- The file states no cases for this step, and leaves them to be derived. -/
  derived : Bool := false

structure Locality where
  expression : Expression
  literal : Bool
  (polynomials auxiliary : List Polynomial)
  cells : List Leaf
  lemmas : List Lemma
  steps : Array Entry

/-- The same certificate, with these cases for the steps that state none. -/
def Locality.fill (c : Locality) (cases : Nat → Class → List Case) : Locality :=
  { c with steps := .mk <| c.steps.toList.zipIdx.map fun (entry, i) =>
      if entry.derived then { entry with cases := cases i } else entry }

def Case.covers (case : Case) (cell : Nat) : Bool :=
  case.ranges.any fun (first, last) => first ≤ cell && cell ≤ last

/-- The polynomials that the certificate states for a step's units, on one cell and class. -/
def Locality.stated (c : Locality) (step cell : Nat) (X : Class) : List Polynomial :=
  ((((c.steps.getD step {}).cases X).find? (·.covers cell)).map (·.units)).getD []

def Locality.vector (c : Locality) (step unit cell : Nat) : ClassVector K :=
  fun X N θ => ((c.stated step cell X).getD unit []).eval N θ

/-- A polynomial free of N, as a function of θ. -/
def Polynomial.at (p : Polynomial) (θ : Point K) : K := p.eval 1 θ

/-- 𝒫. -/
def Locality.walls (c : Locality) : List (Point K → K) := c.polynomials.map (·.at)

/-- The number of the cell whose signs the assignment `s` extends. -/
def Locality.cellOf (c : Locality) (s : SignAssignment K) : Nat :=
  c.cells.findIdx fun cell =>
    cell.signs.all fun k => s (c.polynomials.getD (k.natAbs - 1) []).at == decide (0 < k)

/-- All the signs of the cell with this number hold at θ. -/
def Locality.InCell (c : Locality) (cell : Nat) (θ : Point K) : Prop :=
  ∃ leaf, c.cells[cell]? = some leaf ∧ ∀ k ∈ leaf.signs,
    let p := c.polynomials.getD (k.natAbs - 1) []
    if 0 < k then 0 < p.at θ else p.at θ < 0

variable (K) in
structure Locality.Holds (c : Locality) : Prop where
  /-- Definition 6.3 holds for the expression, with the certificate's polynomials and vectors. -/
  expression : AsymptoticallyLocalWith (K := K) c.expression.meaning c.walls
    fun s => c.vector c.expression.last 0 (c.cellOf s)
  /-- It also holds for each unit of each step that is marked `local`. -/
  steps : ∀ step < c.expression.steps.size, (c.steps.getD step {}).isLocal →
    ∀ unit e, (c.expression.units step)[unit]? = some e →
      AsymptoticallyLocalWith (K := K) e c.walls fun s => c.vector step unit (c.cellOf s)
  /-- Every step, local or not, has its stated values for all large N. -/
  values : ∀ step < c.expression.steps.size, ∀ unit e, (c.expression.units step)[unit]? = some e →
    ∀ s (θ : Point K), Cell c.walls s θ → ∃ N₀, ∀ N, Admissible θ N → N₀ ≤ N →
      ∀ (G : FamilyGraph N θ) v,
        G.value e v = c.vector step unit (c.cellOf s) (G.classOf v) (N : K) θ
  /-- A point of Θ off the walls lies in exactly one cell, the one that its signs pick. -/
  cells : ∀ s (θ : Point K), Cell c.walls s θ → ∀ cell, c.InCell cell θ ↔ cell = c.cellOf s

/-! ## Refutation certificates -/

structure Witness where
  n : Nat
  θ : Point Rat
  (value target : Rat)

structure Refutation where
  (expression target : Expression)
  graph : Witness
  /-- The witnesses `minus` and `plus`. -/
  pair : Option (Witness × Witness)

def ofPoint (θ : Point Rat) : Point K := ⟨ofRat θ.u₁, ofRat θ.u₂, ofRat θ.α⟩

variable (K) in
/-- θ lies in Θ, G_N(θ) exists, and on its class O the two expressions take the stated values. -/
structure Witness.Holds (w : Witness) (e target : Expression) : Prop where
  inTheta : (ofPoint w.θ : Point K).InTheta
  admissible : Admissible (ofPoint w.θ : Point K) w.n
  graph : ∃ (G : FamilyGraph w.n (ofPoint w.θ : Point K)) (o : G.V), G.classOf o = .O
  values : ∀ (G : FamilyGraph w.n (ofPoint w.θ : Point K)) o, G.classOf o = .O →
    G.value e.meaning o = ofRat w.value ∧ G.value target.meaning o = ofRat w.target

variable (K) in
structure Refutation.Holds (c : Refutation) : Prop where
  differ : ¬ BooleanEquivalent (K := K) (d := 1) c.expression.meaning c.target.meaning
  graph : c.graph.Holds K c.expression c.target ∧ ¬ (0 < c.graph.value ↔ 0 < c.graph.target)
  pair : ∀ minus plus, c.pair = some (minus, plus) →
    minus.Holds K c.expression c.target ∧ plus.Holds K c.expression c.target ∧
    minus.n = plus.n ∧ minus.θ.α = plus.θ.α ∧ minus.value = plus.value ∧
    minus.target ≤ 0 ∧ 0 < plus.target

/-! ## Thresholds -/

/-- What `certify at` prints. -/
structure Threshold where
  expression : Expression
  θ : Point Rat
  N₀ : Nat
  vector : Class → Polynomial

variable (K) in
def Threshold.Holds (c : Threshold) : Prop :=
  ∀ N, c.N₀ ≤ N → ∀ (G : FamilyGraph N (ofPoint c.θ : Point K)) v,
    G.value c.expression.meaning v = (c.vector (G.classOf v)).eval (N : K) (ofPoint c.θ)

/-! ## The statements -/

/-- Whatever `check` accepts holds, over every Archimedean ordered field. -/
def Sound {Data Fault : Type} (check : Data → Except Fault Unit)
    (holds : Data → (K : Type) → [ArchimedeanField K] → Prop) : Prop :=
  ∀ c, check c = .ok () → ∀ (K : Type) [ArchimedeanField K], holds c K

/-- The verdict on a refutation says whether its target is E⋆. -/
def EStar_Sound (isEStar : Expression → Bool) : Prop :=
  ∀ e, isEStar e → ∀ (K : Type) [ArchimedeanField K], NumericallyEquivalent (K := K) e.meaning eStar

end Checker
