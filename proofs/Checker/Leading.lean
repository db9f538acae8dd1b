import Checker.Derive

/-! # A shortcut for layers under an activation with constant tails

Such an activation reads only the leading terms in N of an argument that has them, so the others are
not computed. -/

namespace Checker

open Paper

/-! ## Integers as natural numbers

A compiled `Int` takes to the heap at 32 bits, where weights begin, and a `Nat` only at 64. -/

/-- The lowest bit is the sign. -/
def code : Int → Nat
  | .ofNat n => 2 * n
  | .negSucc n => 2 * (n + 1) + 1

/-- `up` − `down`, plus the inner product. -/
def codedProducts (up down : Nat) : List Nat → List Nat → Int
  | w :: ws, x :: xs =>
    bif x.beq 0 then codedProducts up down ws xs else
      let product := bif (x / 2).beq 1 then w / 2 else w / 2 * (x / 2)
      bif ((w + x) % 2).beq 0 then codedProducts (up + product) down ws xs
      else codedProducts up (down + product) ws xs
  | _, _ => up - down

/-- The same, by bare recursors and primitives, which Lean's kernel runs several times as fast. -/
noncomputable def kernelProducts (up down : Nat) (ws xs : List Nat) : Int :=
  ws.rec (motive := fun _ => List Nat → Nat → Nat → Int) (fun _ up down => up - down)
    (fun w _ next xs up down => xs.rec (up - down) fun x xs _ =>
      (x.beq 0).rec (true := next xs up down) <|
        (((w.add x).land 1).beq 0).rec
          (false := next xs up (down.add ((w.div 2).mul (x.div 2))))
          (true := next xs (up.add ((w.div 2).mul (x.div 2))) down))
    xs up down

@[csimp] theorem kernelProducts_eq : @kernelProducts = @codedProducts := by
  funext up down ws xs
  induction ws generalizing up down xs with
  | nil => rfl
  | cons w ws ih =>
    cases xs with
    | nil => rfl
    | cons x xs =>
      have product : (bif (x / 2).beq 1 then w / 2 else w / 2 * (x / 2)) = w / 2 * (x / 2) := by
        cases one : (x / 2).beq 1 <;> simp_all
      have parity : (w + x) % 2 = (w.add x).land 1 := (Nat.and_one_is_mod _).symm
      simp only [codedProducts, ← ih, product, parity]
      simp only [kernelProducts]
      cases x.beq 0 <;> cases ((w.add x).land 1).beq 0 <;> rfl

structure CodedRow where
  numerators : List Nat := []
  denominator : Nat := 1

def Row.coded (row : Row) : CodedRow := ⟨row.numerators.map code, row.denominator⟩

def Column.coded (column : Column) : Monomial × CodedRow :=
  (column.monomial, ⟨column.numerators.map code, column.denominator⟩)

/-- As `Row.apply`. -/
def CodedRow.apply (row : CodedRow) : List (Monomial × CodedRow) → Polynomial
  | [] => []
  | (monomial, column) :: rest =>
    let sum := kernelProducts 0 0 row.numerators column.numerators
    .cons (mkRat sum (row.denominator * column.denominator)) monomial (row.apply rest)

/-! ## Layers -/

structure CodedLayer where
  (self neigh all : Matrix)
  /-- For each unit, its bias, its number and its rows of the three matrices. -/
  units : List (Rat × Nat × CodedRow × CodedRow × CodedRow)

def CodedLayer.of (self neigh all : Matrix) (bias : List Rat) : CodedLayer :=
  ⟨self, neigh, all, bias.zipIdx.map fun (b, i) =>
    (b, i, (self.getD i {}).coded, (neigh.getD i {}).coded, (all.getD i {}).coded)⟩

def Operands.degreeN (x : Operands) : Nat :=
  (x.own ++ x.near ++ x.far).foldr (max ·.monomial.n ·) 0

def columnsFrom (k : Nat) (columns : List Column) : List (Monomial × CodedRow) :=
  (columns.filter (k.ble ·.monomial.n)).map (·.coded)

/-- For each unit its terms of the layer's highest degree in N, or if it has none all its terms. -/
def CodedLayer.leading (layer : CodedLayer) (x : Operands) : Units :=
  let k := max x.degreeN 1
  let own := columnsFrom k x.own
  let near := columnsFrom k x.near
  let far := columnsFrom k x.far
  layer.units.map fun (b, i, self, neigh, all) =>
    let top := ((self.apply own).add (neigh.apply near)).add (all.apply far)
    bif k.ble top.degreeN then top else x.unit layer.self layer.neigh layer.all b i

/-- On O, if the inputs are constants and there is no `total`, N comes only with O's own inputs. -/
def CodedLayer.leadingOnO (layer : CodedLayer) (t : Polynomial) (x : Units) : Units :=
  let columns := (layer.neigh.columns fun _ => x).map (·.coded)
  layer.units.map fun (_, _, _, neigh, _) => t.mul (neigh.apply columns)

def Activation.saturates (σ : Activation) : Bool := σ.first.length ≤ 1 && σ.last.length ≤ 1

/-- The layer, if the shortcut applies to this step. -/
def Step.shortcut (σ : Activation) : Step → Option CodedLayer
  | layer _ self neigh all bias _ => if σ.saturates then some (.of self neigh all bias) else none
  | _ => none

def Parameters.symbolic : Parameters := .of .N .u₁ .u₂ .α

/-- As `Step.derive`, up to terms that the activation does not see. -/
def Step.sketch (step : Step) (shortcut : Option CodedLayer) (watch : Units → Check Unit)
    (x : PerClass Units) (writes : List Class) : Check (PerClass Units) :=
  match shortcut with
  | none => step.derive .symbolic watch x writes
  | some coded => return .of fun X =>
    if X ∈ writes then coded.leading (.of .symbolic coded.self coded.neigh coded.all x X) else []

end Checker
