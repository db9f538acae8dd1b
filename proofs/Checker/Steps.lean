import Checker.Cells
import Checker.Derive

/-! # The stated vectors: each step on each cell, by the rules of Lemma 8.1 -/

namespace Checker

open Paper Std

/-! ## Tables -/

/-- The cases of one class of one step, and for each cell the number of its case. Where there is
only one case, `index` is empty. -/
structure Table where
  cases : Array Units := #[]
  index : Array Nat := #[]

def Table.caseOf (table : Table) (cell : Nat) : Nat := table.index.getD cell 0

def Table.on (table : Table) (cell : Nat) : Units := table.cases.getD (table.caseOf cell) []

def paintRange (label first : Nat) (index : Array Nat) : Nat → Array Nat
  | 0 => index
  | count + 1 => paintRange label first (index.setIfInBounds (first + count) label) count

def paintRanges (label : Nat) (index : Array Nat) : List (Nat × Nat) → Array Nat
  | [] => index
  | (first, last) :: rest =>
    paintRanges label (paintRange label first index (last + 1 - first)) rest

/-- Label each of `n` cells with its first case, counting from `label`, or else past the last. -/
def paint (n label : Nat) : List Case → Array Nat
  | [] => .replicate n label
  | case :: rest => paintRanges label (paint n (label + 1) rest) case.ranges

def Table.of (n width : Nat) (cases : List Case) : Check Table := do
  ensure (cases.all (·.units.length == width)) "a case does not have one polynomial per unit"
  let ranges := cases.flatMap (·.ranges)
  ensure (ranges.all (·.2 < n)) "a cell number is out of range"
  ensure ((ranges.map fun (first, last) => last + 1 - first).sum == n)
    "the cases do not name each cell once"
  let index := paint n 0 cases
  let count := cases.length
  ensure (index.all (· < count)) "the cases miss a cell"
  return ⟨(cases.map (·.units)).toArray, if count = 1 then #[] else index⟩

/-- For each step so far, a table per class. -/
abbrev Tables := Array (PerClass Table)

def Tables.get (tables : Tables) (step : Nat) (X : Class) : Table :=
  (tables.getD step (.of fun _ => {})).get X

/-- The joined units of the steps `inputs`, on a cell. -/
def Tables.join (tables : Tables) (inputs : List Nat) (cell : Nat) : PerClass Units :=
  .of fun X => inputs.flatMap fun step => (tables.get step X).on cell

/-- Sort the cells into groups on which each table has one case. Groups are few, cells many. -/
def groups (tables : List Table) (cells : List Nat) : List (List Nat) :=
  let tables := tables.filter (!·.index.isEmpty)
  if tables.isEmpty then [cells] else
    let byCases : HashMap (List Nat) (List Nat) := cells.foldr (init := ∅) fun cell byCases =>
      byCases.alter (tables.map (·.caseOf cell)) fun group => cell :: group.getD []
    byCases.toList.map (·.2)

/-- Run a check once per group, on its first cell. -/
@[specialize] def eachGroup (tables : List Table) (cells : List Nat)
    (check : Nat → List Nat → Check Unit) : Check Unit :=
  each (groups tables cells) fun group => check (group.headD 0) group

/-! ## Activations -/

def checkEqual (stated derived : Polynomial) (cell : Nat) : Check Unit :=
  ensure (stated == derived) s!"on cell {cell} the stated polynomial is not the derived one"

/-- Check that σ(q) is eventually `stated` on a group of cells. `added` are the step's `adds`, each
as the number that the index gives it. -/
def checkActivation (S : Signs) (σ : Activation) (added : HashMap Nat Unit) (group : List Nat)
    (q stated : Polynomial) : Check Unit :=
  let cell := group.headD 0
  match q.constant? with
  | some c => do σ.affordAt c; checkEqual stated (.const (σ.valueAt c)) cell
  | none => do
    ensure (q.degreeN != 0) "an argument is neither constant nor grows with N"
    let leading := q.leading
    if leading.plainlyPositive then checkEqual stated (compose q σ.last) cell
    else if leading.neg.plainlyPositive then checkEqual stated (compose q σ.first) cell
    else
      let some s := S.index.find leading
        | reject s!"on cell {cell} a leading coefficient is neither plain nor listed"
      ensure (!S.listed.isMember s || added.contains s.natAbs)
        s!"it consults polynomial {s.natAbs} without adding it"
      let (positive, rest) := group.partition (S.known.on s)
      each rest fun cell =>
        ensure (S.known.on (-s) cell)
          s!"on cell {cell} the sign of polynomial {s.natAbs} is not known"
      each positive.head?.toList (checkEqual stated (compose q σ.last))
      each rest.head?.toList (checkEqual stated (compose q σ.first))

/-! ## One step -/

def Parameters.symbolic : Parameters := .of .N .u₁ .u₂ .α

def Units.degreeN (x : Units) : Nat := x.foldl (max · ·.degreeN) 0

/-- ◇ raises a nonzero vector's degree in N by one, and k of them make about k² terms. So a vector
on the way is no larger than a true result, and a short false one is found out early. -/
def watchGrowth (input stated x : PerClass Units) : Check Unit := do
  ensure (x.all.degreeN ≤ stated.all.degreeN) "the stated vector's degree in N is too low"
  if 4000 + 8 * (input.all.terms + stated.all.terms) < x.all.terms then
    throw ⟨.undecided, "the derived vector has far more terms than the stated one"⟩

def className : Class → String
  | .O => "O" | .W₁p => "W1+" | .W₁m => "W1-" | .W₂p => "W2+" | .W₂m => "W2-"

/-- The tables on which a block of a step depends. -/
def Block.tables (block : Block) (tables : Tables) (inputs : List Nat) (own : PerClass Table) :
    List Table :=
  block.writes.map own.get ++ block.reads.flatMap fun X => inputs.map (tables.get · X)

/-- Derive a step once per block and group. Hand `check` the group, and for each unit and class
what is derived before the activation and what is stated. -/
@[specialize] def eachEntry (step : Step) (tables : Tables) (own : PerClass Table)
    (cells : List Nat)
    (check : List Nat → Polynomial → Polynomial → Check Unit) : Check Unit :=
  each step.blocks fun block =>
    eachGroup (block.tables tables step.inputs own) cells fun cell group => do
      let x := tables.join step.inputs cell
      let stated : PerClass Units := .of fun X => (own.get X).on cell
      let derived ← step.derive .symbolic (watchGrowth x stated) x block.writes
      each block.writes fun X => within (className X) do
        ensure ((derived.get X).length == (stated.get X).length) "the number of units is wrong"
        each ((derived.get X).zip (stated.get X)) fun (q, stated) => check group q stated

def checkVectors (S : Signs) (step : Step) (adds : List Int) (tables : Tables)
    (own : PerClass Table)
    (cells : List Nat) : Option Activation → Check Unit
  | none => eachEntry step tables own cells fun group q stated =>
    checkEqual stated q (group.headD 0)
  | some σ => do
    ensure (σ.first.length ≤ 2 && σ.last.length ≤ 2) "a tail has degree 2 or more"
    let added := adds.filterMap fun k => (S.index.find (S.listed.oriented k)).map (·.natAbs, ())
    eachEntry step tables own cells (checkActivation S σ (.ofList added))

/-! ## Definition 6.2 -/

def pairSumsInA₀ (plus minus : Table) (cells : List Nat) : Bool :=
  (groups [plus, minus] cells).all fun group =>
    ((plus.on (group.headD 0)).add (minus.on (group.headD 0))).all (·.inA₀)

def isLocal (own : PerClass Table) (cells : List Nat) : Bool :=
  own.O.cases.all (·.all (·.inA₀)) &&
  own.W₁p.cases.all (·.all (·.inA₁)) && own.W₁m.cases.all (·.all (·.inA₁)) &&
  own.W₂p.cases.all (·.all (·.inA₂)) && own.W₂m.cases.all (·.all (·.inA₂)) &&
  pairSumsInA₀ own.W₁p own.W₁m cells && pairSumsInA₀ own.W₂p own.W₂m cells

end Checker
