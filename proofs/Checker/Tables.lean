import Checker.Derive

/-! # Values that depend on the cell

A set of cells is a number, whose bit i stands for cell i. So one operation treats all the cells. -/

namespace Checker

open Paper

/-- The cases of one class of one step, as a balanced search tree. -/
inductive Table where
  | case (units : Units)
  | split (cells : Nat) (inside outside : Table)

def Table.on (cell : Nat) : Table → Units
  | case units => units
  | split cells inside outside => bif cells.testBit cell then inside.on cell else outside.on cell

def Table.all (test : Polynomial → Bool) : Table → Bool
  | case units => units.all test
  | split _ inside outside => inside.all test && outside.all test

/-- A table, and the cells for which it stands. Of two that share a cell, the first counts. -/
abbrev Part := Nat × Table

def joinPairs : List Part → List Part
  | a :: b :: rest => (a.1 ||| b.1, .split a.1 a.2 b.2) :: joinPairs rest
  | short => short

def joinInRounds : Nat → List Part → Part
  | 0, _ | _, [] => (0, .case [])
  | _ + 1, [part] => part
  | fuel + 1, parts => joinInRounds fuel (joinPairs parts)
termination_by structural fuel => fuel

/-- The table of parts that cover exactly the cells `everywhere`. -/
def Table.join (everywhere : Nat) (parts : List Part) : Check Table := do
  let (cells, table) := joinInRounds plenty parts
  ensure (cells.beq everywhere) "the cases miss a cell"
  return table

def allCells (n : Nat) : Nat := 2 ^ n - 1

def cellsOfRanges : List (Nat × Nat) → Nat
  | [] => 0
  | (first, last) :: rest => allCells (last + 1 - first) <<< first ||| cellsOfRanges rest

def Table.of (n width : Nat) (cases : List Case) : Check Table := do
  ensure (cases.all (·.units.length.beq width)) "a case does not have one polynomial per unit"
  ensure (cases.all (·.ranges.all (·.2.blt n))) "a cell number is out of range"
  afford (cases.length / 64) n
  Table.join (allCells n) (cases.map fun case => (cellsOfRanges case.ranges, .case case.units))

/-- For each step so far, a table per class. -/
abbrev Tables := Array (PerClass Table)

def Tables.get (tables : Tables) (step : Nat) (X : Class) : Table :=
  (tables.getD step (.of fun _ => .case [])).get X

/-- As `List.flatMap`, but a lone list is not copied. -/
@[inline] def joinUnits (units : Nat → Units) : List Nat → Units
  | [step] => units step
  | steps => steps.flatMap units

@[simp] theorem joinUnits_eq {units steps} : joinUnits units steps = steps.flatMap units := by
  fun_cases joinUnits units steps <;> simp

/-- The joined units of the steps `inputs`, on a cell. -/
def Tables.join (tables : Tables) (inputs : List Nat) (cell : Nat) : PerClass Units :=
  .of fun X => joinUnits (fun step => (tables.get step X).on cell) inputs

/-- Put before `found` the parts of a group, none empty, on each of which the table has one case. -/
def Table.divide (group : Nat) (found : List Nat) : Table → List Nat
  | case _ => group :: found
  | split cells inside outside =>
    let shared := group &&& cells
    bif shared.beq 0 then outside.divide group found
    else bif shared.beq group then inside.divide group found
    else inside.divide shared (outside.divide (group ^^^ shared) found)

/-- Sort the cells into groups on which each table has one case. Groups are few, cells many. -/
def groups (tables : List Table) (cells : Nat) : List Nat :=
  tables.foldr (init := [cells]) fun table groups => groups.foldr table.divide []

/-- One cell of a group. -/
def someCell (group : Nat) : Nat := group.log2

end Checker
