import Checker.Steps
import Checker.Tops.Limbs

/-! # A step's top: the coefficient of the highest power of N that its vector can have

No entry of D has a degree above 1 in N, so the linear steps act on tops by themselves. Where a top
is not zero, it is the coefficient that an activation consults. Unlike a whole vector it has few
terms, and on O and on each track it depends on that part's own cases alone, unless there is a
`total`. -/

namespace Checker

open Paper

/-! ## Arithmetic on all cells at once -/

namespace Table

def map (f : Units → Units) : Table → Table
  | case x => case (f x)
  | split cells inside outside => split cells (inside.map f) (outside.map f)

def fold {α : Type} (f : α → Units → α) (start : α) : Table → α
  | case x => f start x
  | split _ inside outside => outside.fold f (inside.fold f start)

/-- Replace each case that has cells in `group` by a table for those cells. -/
@[specialize] def bind {m : Type → Type} [Monad m] (f : Nat → Units → m Table) (group : Nat) :
    Table → m Table
  | case x => f group x
  | split cells inside outside =>
    let shared := group &&& cells
    bif shared.beq 0 then outside.bind f group
    else bif shared.beq group then inside.bind f group
    else return split shared (← inside.bind f shared) (← outside.bind f (group ^^^ shared))

/-- Combine two tables on the cells of `group`. -/
def zip (op : Units → Units → Units) (group : Nat) (a b : Table) : Table :=
  a.bind (m := Id) (fun part x => b.bind (m := Id) (fun _ y => case (op x y)) part) group

/-- The units of all the tables, one after the other. -/
def concat (group : Nat) (tables : List Table) : Table :=
  tables.foldr (zip (· ++ ·) group) (case [])

end Table

/-- On each track, the sum and the difference in place of W⁺ and W⁻. -/
def mix (cells : Nat) (x : PerClass Table) : PerClass Table :=
  ⟨x.O, .zip .add cells x.W₁p x.W₁m, .zip .sub cells x.W₁p x.W₁m,
    .zip .add cells x.W₂p x.W₂m, .zip .sub cells x.W₂p x.W₂m⟩

/-! ## Tops -/

structure Top where
  degree : Nat := 0
  /-- The coefficients of N^degree, after `mix`. On these the top of D is diagonal. -/
  modes : PerClass Table := .of fun _ => .case []

namespace Top

variable (cells : Nat)

def map (f : Class → Units → Units) (top : Top) : Top :=
  ⟨top.degree, .of fun X => (top.modes.get X).map (f X)⟩

def ofWhole (own : PerClass Table) : Top :=
  let k := (classes.map fun X => (own.get X).fold (max · ·.degreeN) 0).foldr max 0
  ⟨k, mix cells (.of fun X => (own.get X).map (·.map (·.coefficient k)))⟩

/-- The coefficients on one class. -/
def on (top : Top) : PerClass Table :=
  mix cells <| .of fun X =>
    if X = .O then top.modes.O else (top.modes.get X).map (.mul (.const (1 / 2)))

/-- What has a lower degree counts as zero. -/
def join (tops : List Top) : Top :=
  let k := (tops.map (·.degree)).foldr max 0
  ⟨k, .of fun X => .concat cells <| tops.map fun top =>
    if top.degree = k then top.modes.get X else (top.modes.get X).map (·.map fun _ => [])⟩

def add (a b : Top) : Top :=
  if b.degree < a.degree then a else if a.degree < b.degree then b
  else ⟨a.degree, .of fun X => .zip .add cells (a.modes.get X) (b.modes.get X)⟩

def slope : Class → Polynomial
  | .O => Polynomial.α.scale 2
  | .W₁p | .W₂p => .const 2
  | .W₁m => Polynomial.u₁.scale 2
  | .W₂m => Polynomial.u₂.scale 2

def agg (top : Top) : Top := { top.map fun X => .mul (slope X) with degree := top.degree + 1 }

/-- The modes of a vector that is 2 on every class. -/
def spread : Class → Rat
  | .O => 2
  | .W₁p | .W₂p => 4
  | .W₁m | .W₂m => 0

def total (top : Top) : Top :=
  let sum := Table.zip .add cells top.modes.O (.zip .add cells top.modes.W₁p top.modes.W₂p)
  let on X := sum.map (.mul (.const (spread X)))
  let (plus, minus) := (on .W₁p, on .W₁m)
  ⟨top.degree + 1, on .O, plus, minus, plus, minus⟩

def constants (values : List Rat) : Top :=
  ⟨0, .of fun X => .case (values.map fun c => .const (c * spread X / 2))⟩

/-- A matrix with one row for each bias. -/
def multiply (M : Matrix) (bias : List Rat) (top : Top) : Top :=
  let rows := bias.zipIdx.map fun (_, i) => (M.getD i {}).coded
  let width := limbWidth rows
  top.map fun _ => multiplyInLimbs rows width

/-- The matrices come before the sums, and `self` counts only if there is no sum. -/
def layer (self neigh all : Matrix) (bias : List Rat) (x : Top) : Top :=
  let near := fun _ : Unit => (x.multiply neigh bias).agg
  let far := fun _ : Unit => (x.multiply all bias).total cells
  match neigh.isEmpty, all.isEmpty with
  | true, true => (x.multiply self bias).add cells (constants bias)
  | false, true => near ()
  | true, false => far ()
  | false, false => (near ()).add cells (far ())

/-- As `Step.arguments`. The base cases have whole vectors. -/
def arguments (x : Top) : Step → Option Top
  | .one | .feature _ => none
  | .linear terms => x.map fun _ x => [.sum (List.zipWith Polynomial.scale (terms.map (·.1)) x)]
  | .agg _ times => some (times.repeat agg x)
  | .total _ => x.total cells
  | .act .. => x
  | .layer _ self neigh all bias _ => x.layer cells self neigh all bias

end Top

/-! ## Activations -/

/-- Replace each unit, on each group of cells, by a table of one unit. -/
def Table.refine (f : Nat → Polynomial → Check Table) (cells : Nat) (table : Table) : Check Table :=
  table.bind (group := cells) fun group x => Table.concat group <$> x.mapM (f group)

def refine (f : Nat → Polynomial → Check Table) (cells : Nat) (x : PerClass Table) :
    Check (PerClass Table) := do
  let on X := within (className X) ((x.get X).refine f cells)
  return ⟨← on .O, ← on .W₁p, ← on .W₁m, ← on .W₂p, ← on .W₂m⟩

/-- σ of a top of degree 0, which is the whole argument. -/
def atConstant (σ : Activation) (_group : Nat) (p : Polynomial) : Check Table := do
  let some c := p.constant? | reject "an argument is neither constant nor grows with N"
  σ.affordAt c
  return .case [.const (σ.valueAt c)]

/-- `result p tail`, for the tail of σ that the sign of the top `p` leads to. -/
def alongTail (S : Signs) (added : Std.TreeSet Nat) (σ : Activation)
    (result : Polynomial → List Rat → Polynomial) (group : Nat) (p : Polynomial) : Check Table := do
  let positive ← S.consult added group p
  return .split positive (.case [result p σ.last]) (.case [result p σ.first])

/-- The value of a constant tail. -/
def tailValue (_ : Polynomial) (tail : List Rat) : Polynomial := .const (tail.getD 0 0)

/-- The top of an affine tail. -/
def tailTop (p : Polynomial) (tail : List Rat) : Polynomial := p.scale (tail.getD 1 0)

end Checker
