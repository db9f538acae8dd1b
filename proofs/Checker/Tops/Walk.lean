import Std.Data.HashMap
import Std.Data.HashSet
import Checker.Completion
import Checker.Tops.Top

/-! # The compiled checker's walk over the steps

A step goes by its top where that is enough. A derived step's whole vector is formed only once a
later step needs it: one that is stated and does not saturate, or one whose top is zero somewhere.
All the work on derived steps is paid from one budget, before it is done. -/

namespace Checker

open Paper Std

structure Walk where
  tables : Tables
  /-- The steps whose entry in `tables` is filled. -/
  whole : HashSet Nat := ∅
  tops : HashMap Nat (Thunk Top) := ∅
  spent : Nat := 0

/-! ## The budget -/

/-- In operations on a word. They take about half a minute. -/
def workBound := 2 ^ 33

/-- About the cost of one operation on each term. -/
def Units.cost (x : Units) (moreBits := 0) : Nat :=
  (x.terms + x.length) * (8 + (x.foldl (max · ·.height) 0 + moreBits) / 64)

/-- How many operations a step makes of each term that it reads. A product in a matrix is one, and
a sum of fractions about 32. -/
def Step.fanOut : Step → Nat
  | layer _ _ _ _ bias _ => bias.length + 64
  | agg _ times => 64 * times
  | _ => 32

def Step.rounds : Step → Nat
  | agg _ times => times
  | _ => 0

def Top.cost (top : Top) (step : Step) : Nat :=
  step.fanOut * (classes.map fun X => (top.modes.get X).fold (· + ·.cost step.rounds) 0).sum

/-- Each group of cells is derived, and then checked. k sums make about k² terms of each. -/
def wholeCost (step : Step) (tables : Tables) (cells : Nat) : Nat :=
  let costs := step.blocks.flatMap fun block =>
    (groups (block.tables tables step.inputs (.of fun _ => .case [])) cells).map fun group =>
      let x := tables.join step.inputs (someCell group)
      Units.cost (block.reads.flatMap x.get) step.rounds
  4 * step.fanOut * (1 + step.rounds ^ 2 / 64) * costs.sum

def Walk.pay (walk : Walk) (cost : Nat) : Check Walk :=
  if walk.spent + cost ≤ workBound then return { walk with spent := walk.spent + cost }
  else throw ⟨.undecided, "deriving the steps is past this checker's work bound"⟩

/-! ## Whole vectors -/

variable (c : Locality) (S : Signs) (cells : Nat)

def Walk.store (walk : Walk) (i : Nat) (own : PerClass Table) : Check Walk := do
  expect (i < walk.tables.size) "there is no such step"
  return { walk with
    tables := walk.tables.setIfInBounds i own
    whole := walk.whole.insert i
    tops := walk.tops.insert i (.mk fun _ => .ofWhole cells own) }

/-- The tables of step `i`: of the cases that it states, or else of those that are `found`. -/
def ownTables (i : Nat) (found : Unit → Check (PerClass (List Case))) : Check (PerClass Table) := do
  let entry := c.steps.getD i {}
  let cases ← if entry.derived then PerClass.get <$> found () else pure entry.cases
  Entry.tables { cases } c.cells.length (c.expression.step i).width

/-- Step `i` by the rules of Lemma 8.1, from the whole vectors of its inputs. -/
def Walk.byRule (walk : Walk) (i : Nat) : Check (Walk × PerClass Table) := do
  let step := c.expression.step i
  let entry := c.steps.getD i {}
  checkShape step i
  expect (step.inputs.all walk.whole.contains) "it cites a step without a vector"
  let walk ← walk.pay (if entry.derived then wholeCost step walk.tables cells else 0)
  let own ← ownTables c i fun _ => deriveCases c S walk.tables i
  checkVectors S step entry.adds walk.tables own cells (c.expression.activation i)
  return (← walk.store cells i own, own)

/-- The steps without a whole vector on which that of step `i` rests, in order. -/
def Walk.missing (walk : Walk) (i : Nat) : List Nat := Id.run do
  let mut found : HashSet Nat := ∅
  let mut waiting := (c.expression.step i).inputs
  for _ in [0:plenty] do
    let j :: rest := waiting | break
    waiting := rest
    if !walk.whole.contains j && !found.contains j then
      found := found.insert j
      waiting := (c.expression.step j).inputs ++ waiting
  return found.toList.mergeSort

def Walk.complete (walk : Walk) : List Nat → Check Walk
  | [] => return walk
  | j :: rest => do complete (← within s!"step {j}" (walk.byRule c S cells j)).1 rest

/-! ## Tops -/

/-- What the top of a step's arguments tells of the step. -/
inductive Outcome where
  | nothing
  | top (top : Top)
  | whole (own : PerClass Table)

def Top.activate (top : Top) (adds : List Int) : Option Activation → Check Outcome
  | none => return .top top
  | some σ => do
    ensure (σ.first.length ≤ 2 && σ.last.length ≤ 2) "a tail has degree 2 or more"
    let x := top.on cells
    let along := alongTail S (S.added adds) σ
    if top.degree = 0 then .whole <$> refine (atConstant σ) cells x
    else if !classes.all fun X => (x.get X).all (!·.isEmpty) then return .nothing
    else if σ.saturates then .whole <$> refine (along tailValue) cells x
    else return .top ⟨top.degree, mix cells (← refine (along tailTop) cells x)⟩

def Walk.byTop (walk : Walk) (i : Nat) : Check (Walk × Outcome) := do
  let step := c.expression.step i
  let entry := c.steps.getD i {}
  -- A stated vector that may grow has terms of which a top says nothing.
  if !entry.derived && !(c.expression.activation i).any (·.saturates) then return (walk, .nothing)
  expect (step.inputs.all walk.tops.contains) "it cites a step without a vector"
  let x := Top.join cells (step.inputs.map fun j => (walk.tops.getD j (.pure {})).get)
  let walk ← walk.pay (if entry.derived then x.cost step else 0)
  match x.arguments cells step with
  | none => return (walk, .nothing)
  | some top => return (walk, ← top.activate S cells entry.adds (c.expression.activation i))

def checkSame (a b : PerClass Table) : Check Unit :=
  each classes fun X => each (groups [a.get X, b.get X] cells) fun group =>
    let cell := someCell group
    ensure ((a.get X).on cell == (b.get X).on cell)
      s!"{className X}: on cell {cell} the stated polynomial is not the derived one"

/-- Joined as by `casesOf`, but through a hash map, for which no key has to be spelled out. -/
def Table.cases (table : Table) : List Case :=
  let byUnits : HashMap Units Nat := (groups [table] cells).foldl (init := ∅) fun byUnits group =>
    byUnits.alter (table.on (someCell group)) fun old => group ||| old.getD 0
  byUnits.toList.map fun (units, cells) => ⟨rangesOf cells plenty, units⟩

/-! ## The walk -/

def Walk.step (walk : Walk) (i : Nat) : Check Walk := do
  let step := c.expression.step i
  let entry := c.steps.getD i {}
  checkShape step i
  let (walk, outcome) ← walk.byTop c S cells i
  match outcome with
  | .top top =>
    ensure entry.derived "its vector is not known"
    when entry.isLocal <| ensure
      ((c.expression.activation i).isNone && step.inputs.all (c.steps.getD · {} |>.isLocal))
      "its `local` is wrong"
    return { walk with tops := walk.tops.insert i (.pure top) }
  | .whole found =>
    let own ← ownTables c i fun _ => return .of fun X => (found.get X).cases cells
    checkSame cells own found
    checkFlag entry own cells
    walk.store cells i own
  | .nothing =>
    let (walk, own) ← (← walk.complete c S cells (walk.missing c i)).byRule c S cells i
    checkFlag entry own cells
    return walk

def Walk.steps (walk : Walk) (i : Nat) : Nat → Check Walk
  | 0 => return walk
  | remaining + 1 => do steps (← within s!"step {i}" (walk.step c S cells i)) (i + 1) remaining

/-- The tables that it returns are those of the stated steps, and of some others. -/
def checkByTops : Check Tables := do
  checkSetting c
  let count := c.expression.steps.size
  let start : Walk := { tables := .replicate count (.of fun _ => .case []) }
  return (← start.steps c c.signs (allCells c.cells.length) 0 count).tables

end Checker
