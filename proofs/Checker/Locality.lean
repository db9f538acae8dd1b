import Checker.Steps

/-! # Checking a locality certificate -/

namespace Checker

open Paper Std

def checkPolynomials (c : Locality) : Check Unit := do
  each (c.polynomials.zipIdx 1) fun (p, k) => within s!"polynomial {k}" do
    ensure p.freeOfN "it mentions N"
    ensure p.cylindrical "it is not cylindrical"
    ensure p.hasNonzeroValue "it is zero"
  each (c.auxiliary.zipIdx (c.polynomials.length + 1)) fun (p, k) => within s!"polynomial {k}" do
    ensure p.freeOfN "it mentions N"
    ensure (!p.cylindrical) "it is cylindrical, but listed as auxiliary"

def checkCells (c : Locality) : Check Unit := do
  let L := c.listed
  each c.cells.zipIdx fun (cell, i) =>
    ensure (cell.signs.all L.isMember) s!"cell {i}: a sign names no member of 𝒫"
  ensure (isTree c.cells) "the cells are not the leaves of a tree"
  checkPoints c.polynomials c.cells

def checkAdds (c : Locality) : Check Unit := do
  let members := c.polynomials.length
  each c.steps.toList.zipIdx fun (entry, i) => within s!"step {i}" do
    ensure (entry.step == i) "its entry has another number"
    ensure (entry.adds.all fun k => 1 ≤ k && k ≤ members)
      "it adds a number that names no member of 𝒫"
    ensure (increasing entry.adds) "its adds are not increasing"
  let added := HashMap.unitOfList (c.steps.toList.flatMap (·.adds))
  ensure (added.size == members) "a member of 𝒫 is added by no step"

def Entry.tables (entry : Entry) (n width : Nat) : Check (PerClass Table) := do
  let table X := within (className X) (Table.of n width (entry.cases X))
  return ⟨← table .O, ← table .W₁p, ← table .W₁m, ← table .W₂p, ← table .W₂m⟩

/-- Check the step that follows those of `tables`. -/
def checkStep (c : Locality) (S : Signs) (cells : List Nat) (tables : Tables) :
    Check (PerClass Table) := do
  let i := tables.size
  let step := c.expression.step i
  let entry := c.steps.getD i {}
  expect (step.inputs.all (· < i)) "it cites a later step"
  expect (step.width != 0) "it has no units"
  let own ← entry.tables c.cells.length step.width
  checkVectors S step entry.adds tables own cells (c.expression.activation i)
  ensure (isLocal own cells == entry.isLocal) "its `local` is wrong"
  return own

def checkSteps (c : Locality) (S : Signs) (cells : List Nat) (tables : Tables) : Nat → Check Tables
  | 0 => return tables
  | remaining + 1 => do
    let own ← within s!"step {tables.size}" (checkStep c S cells tables)
    checkSteps c S cells (tables.push own) remaining

/-! ## The paper's own construction -/

/-- The nonzero coefficients of N¹, N², … in the arguments of a step that has been checked. -/
def coefficients (step : Step) (tables : Tables) (cells : List Nat) :
    Check (HashMap Polynomial Unit) := do
  let mut found : HashMap Polynomial Unit := ∅
  for block in step.blocks do
    for group in groups (block.tables tables step.inputs (.of fun _ => {})) cells do
      let x := tables.join step.inputs (group.headD 0)
      let derived ← step.derive .symbolic (fun _ => return) x block.writes
      for q in block.writes.flatMap derived.get do
        for k in List.range' 1 q.degreeN do
          found := found.insert (q.coefficient k) ()
  return found.erase []

def checkLiteral (c : Locality) (S : Signs) (cells : List Nat) (tables : Tables) : Check Unit := do
  ensure c.auxiliary.isEmpty "there are auxiliary polynomials"
  ensure ((HashMap.unitOfList c.polynomials).size == c.polynomials.length)
    "a member of 𝒫 is listed twice"
  ensure (c.cells.all (·.point.isSome)) "a cell has no point"
  each (c.polynomials.zipIdx 1) fun (p, k) =>
    let s := (S.index.find p).getD 0
    ensure (cells.all fun cell => S.known.on s cell || S.known.on (-s) cell)
      s!"the sign of polynomial {k} is not known on every cell"
  each c.steps.toList.zipIdx fun (entry, i) => do
    let step := c.expression.step i
    let found ← if step.activation.isSome then coefficients step tables cells else pure ∅
    ensure (found.size == entry.adds.length &&
      entry.adds.all (found.contains <| S.listed.oriented ·))
      s!"step {i} does not add exactly the coefficients of its arguments"

/-! ## The whole certificate -/

def checkLocality (c : Locality) : Check Unit := do
  let e := c.expression
  expect (e.steps.size != 0) "there are no steps"
  checkPolynomials c
  checkCells c
  let L := c.listed
  each c.lemmas.zipIdx fun (l, i) => within s!"lemma {i}" (checkLemma L l)
  ensure (c.steps.size == e.steps.size) "there is not one entry for each step"
  checkAdds c
  let S := c.signs
  let cells := List.range c.cells.length
  let tables ← checkSteps c S cells #[] e.steps.size
  ensure (c.steps.getD e.last {}).isLocal "the last step is not local"
  if c.literal then within "literal" (checkLiteral c S cells tables)

end Checker
