import Checker.Cells
import Checker.Leading
import Checker.Tables

/-! # The stated vectors: each step on each cell, by the rules of Lemma 8.1 -/

namespace Checker

open Paper

/-! ## Activations -/

def checkEqual (stated derived : Polynomial) (cell : Nat) : Check Unit :=
  ensure (stated == derived) s!"on cell {cell} the stated polynomial is not the derived one"

/-- A step's `adds`, each as the number that the index gives it. -/
def Signs.added (S : Signs) (adds : List Int) : Std.TreeSet Nat :=
  .ofList <| adds.filterMap fun k => (S.index.find (S.listed.oriented k)).map (·.natAbs)

/-- The cells of a group on which a leading coefficient is positive. On the rest it is negative. -/
def Signs.consult (S : Signs) (added : Std.TreeSet Nat) (group : Nat) (leading : Polynomial) :
    Check Nat := do
  if leading.plainlyPositive then return group
  else if leading.neg.plainlyPositive then return 0
  else
    let some s := S.index.find leading
      | reject s!"on cell {someCell group} a leading coefficient is neither plain nor listed"
    ensure (!S.listed.isMember s || added.contains s.natAbs)
      s!"it consults polynomial {s.natAbs} without adding it"
    let positive := group &&& S.known.cells s
    let rest := group ^^^ positive
    let unknown := rest ^^^ (rest &&& S.known.cells (-s))
    ensure (unknown.beq 0)
      s!"on cell {someCell unknown} the sign of polynomial {s.natAbs} is not known"
    return positive

/-- Check that σ(q) is eventually `stated` on a group of cells. -/
def checkActivation (S : Signs) (σ : Activation) (added : Std.TreeSet Nat) (group : Nat)
    (q stated : Polynomial) : Check Unit :=
  match q.constant? with
  | some c => do σ.affordAt c; checkEqual stated (.const (σ.valueAt c)) (someCell group)
  | none => do
    ensure (q.degreeN != 0) "an argument is neither constant nor grows with N"
    let positive ← S.consult added group q.leading
    let rest := group ^^^ positive
    when (!positive.beq 0) (checkEqual stated (compose q σ.last) (someCell positive))
    when (!rest.beq 0) (checkEqual stated (compose q σ.first) (someCell rest))

/-! ## One step -/

def Units.degreeN (x : Units) : Nat := x.foldl (max · ·.degreeN) 0

/-- ◇ raises a nonzero vector's degree in N by one, and k of them make about k² terms. So a vector
on the way is no larger than a true result, and a short false one is found out early. -/
def watchGrowth (degree terms : Nat) (x : Units) : Check Unit := do
  ensure (x.degreeN ≤ degree) "the stated vector's degree in N is too low"
  if 4000 + 8 * terms < x.terms then
    throw ⟨.undecided, "the derived vector has far more terms than the stated one"⟩

def className : Class → String
  | .O => "O" | .W₁p => "W1+" | .W₁m => "W1-" | .W₂p => "W2+" | .W₂m => "W2-"

/-- The tables on which a block of a step depends. -/
def Block.tables (block : Block) (tables : Tables) (inputs : List Nat) (own : PerClass Table) :
    List Table :=
  block.writes.map own.get ++ block.reads.flatMap fun X => inputs.map (tables.get · X)

def Tables.areConstant (tables : Tables) (steps : List Nat) : Bool :=
  steps.all fun j => classes.all fun X => (tables.get j X).all (·.constant?.isSome)

/-- O reads every class, and so has the most groups. Try to settle it by its own inputs alone. -/
def CodedLayer.settlesO (coded : CodedLayer) (inputs : List Nat) (tables : Tables) (own : Table)
    (cells : Nat) (check : Nat → Polynomial → Polynomial → Check Unit) : Bool :=
  coded.all.isEmpty && tables.areConstant inputs &&
  (groups (own :: inputs.map (tables.get · .O)) cells).all fun group =>
    let tops := coded.leadingOnO Parameters.symbolic.t (tables.join inputs (someCell group)).O
    let stated := own.on (someCell group)
    tops.length == stated.length &&
      (tops.zip stated).all fun (top, stated) => top.degreeN != 0 && (check group top stated).isOk

/-- Derive a step once per block and group. Hand `check` the group, and for each unit and class
what is derived before the activation and what is stated. -/
@[specialize] def eachEntry (step : Step) (σ : Option Activation) (tables : Tables)
    (own : PerClass Table) (cells : Nat) (check : Nat → Polynomial → Polynomial → Check Unit) :
    Check Unit :=
  let shortcut := σ.bind step.shortcut
  let settled := shortcut.any (·.settlesO step.inputs tables own.O cells check)
  each step.blocks fun block => when (!(settled && block.writes == [.O])) <|
    each (groups (block.tables tables step.inputs own) cells) fun group => do
      let cell := someCell group
      let x := tables.join step.inputs cell
      let stated : PerClass Units := .of fun X => (own.get X).on cell
      let watch y := watchGrowth stated.all.degreeN (x.all.terms + stated.all.terms) y
      let derived ← step.sketch shortcut watch x block.writes
      each block.writes fun X => within (className X) do
        ensure ((derived.get X).length == (stated.get X).length) "the number of units is wrong"
        each ((derived.get X).zip (stated.get X)) fun (q, stated) => check group q stated

def checkVectors (S : Signs) (step : Step) (adds : List Int) (tables : Tables)
    (own : PerClass Table) (cells : Nat) : Option Activation → Check Unit
  | none => eachEntry step none tables own cells fun group q stated =>
    checkEqual stated q (someCell group)
  | some σ => do
    ensure (σ.first.length ≤ 2 && σ.last.length ≤ 2) "a tail has degree 2 or more"
    eachEntry step σ tables own cells (checkActivation S σ (S.added adds))

/-! ## Definition 6.2 -/

def pairSumsInA₀ (plus minus : Table) (cells : Nat) : Bool :=
  (groups [plus, minus] cells).all fun group =>
    ((plus.on (someCell group)).add (minus.on (someCell group))).all (·.inA₀)

def isLocal (own : PerClass Table) (cells : Nat) : Bool :=
  own.O.all (·.inA₀) && own.W₁p.all (·.inA₁) && own.W₁m.all (·.inA₁) &&
  own.W₂p.all (·.inA₂) && own.W₂m.all (·.inA₂) &&
  pairSumsInA₀ own.W₁p own.W₁m cells && pairSumsInA₀ own.W₂p own.W₂m cells

end Checker
