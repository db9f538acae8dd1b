import Checker.Locality

/-! # Deriving the cases that a certificate leaves out

Nothing is proved of this. What it finds is checked as if the certificate had stated it. -/

namespace Checker

open Paper Std

/-- A set of cells as ranges. -/
def rangesOf (cells : Nat) : Nat → List (Nat × Nat)
  | 0 => []
  | fuel + 1 =>
    if cells = 0 then [] else
      let last := cells.log2
      let gaps := allCells (last + 1) ^^^ cells
      let first := if gaps = 0 then 0 else gaps.log2 + 1
      (first, last) :: rangesOf (cells &&& allCells first) fuel

/-- What σ(q) eventually is on each cell. Where no sign is known, the check will object. -/
def eventualValue (S : Signs) (cells : Nat) (σ : Activation) (q : Polynomial) : Check Table := do
  if let some c := q.constant? then
    σ.affordAt c
    return .case [.const (σ.valueAt c)]
  ensure (σ.first.length ≤ 2 && σ.last.length ≤ 2) "a tail has degree 2 or more"
  let high := Table.case [compose q σ.last]
  let low := Table.case [compose q σ.first]
  if q.leading.plainlyPositive then return high
  if q.leading.neg.plainlyPositive then return low
  return .split (cells &&& ((S.index.find q.leading).map S.known.cells).getD 0) high low

def activateOn (S : Signs) (group : Nat) (x : Units) : Option Activation → Check (List (Nat × Units))
  | none => return [(group, x)]
  | some σ => do
    let units ← x.mapM (eventualValue S group σ)
    return (groups units group).map fun part => (part, units.flatMap (·.on (someCell part)))

/-- Join the parts that have the same units, or later steps would treat each apart. -/
def casesOf (parts : List (Nat × Units)) : List Case :=
  let byUnits : TreeMap (List (List Int)) (Nat × Units) :=
    parts.foldl (init := ∅) fun byUnits (cells, units) =>
      byUnits.alter (units.map (·.spelling)) fun old => (cells ||| (old.map (·.1)).getD 0, units)
  byUnits.values.map fun (cells, units) => ⟨rangesOf cells plenty, units⟩

/-- No stated vector bounds a derived one, which also has to be kept in memory. -/
def watchDerived (x : Units) : Check Unit :=
  afford (64 * x.terms) (x.foldl (max · ·.height) 0)

/-- The cases of step `i`, from the tables of the steps that it cites. -/
def deriveCases (c : Locality) (S : Signs) (tables : Tables) (i : Nat) :
    Check (PerClass (List Case)) := do
  let step := c.expression.step i
  let σ := c.expression.activation i
  let shortcut := σ.bind step.shortcut
  let none : PerClass Table := .of fun _ => .case []
  let parts : List (Class × Nat × Units) ← step.blocks.flatMapM fun block =>
    (groups (block.tables tables step.inputs none) (allCells c.cells.length)).flatMapM fun group => do
      let x := tables.join step.inputs (someCell group)
      let derived ← step.sketch shortcut watchDerived x block.writes
      block.writes.flatMapM fun X => do
        watchDerived (derived.get X)
        return (← activateOn S group (derived.get X) σ).map (X, ·)
  return .of fun X => casesOf ((parts.filter (·.1 = X)).map (·.2))

/-- The cases of each of these entries, which follow those of `tables`. -/
def completeSteps (c : Locality) (S : Signs) (tables : Tables) :
    List Entry → Check (List (PerClass (List Case)))
  | [] => return []
  | entry :: rest => do
    let (cases, own) ← within s!"step {tables.size}" do
      let cases ←
        if entry.derived then deriveCases c S tables tables.size else pure (.of entry.cases)
      let width := (c.expression.step tables.size).width
      return (cases, ← Entry.tables { cases := cases.get } c.cells.length width)
    return cases :: (← completeSteps c S (tables.push own) rest)

def Locality.missingCases (c : Locality) : Check (Nat → Class → List Case) := do
  if !c.steps.toList.any (·.derived) then return fun _ _ => []
  checkCells c
  let cases := (← completeSteps c c.signs #[] c.steps.toList).toArray
  return fun i => (cases.getD i (.of fun _ => [])).get

/-- For a written file, where a fault in deriving shows as a missing case. -/
def Locality.completed (c : Locality) : Locality :=
  c.fill (c.missingCases.toOption.getD fun _ _ => [])

end Checker
