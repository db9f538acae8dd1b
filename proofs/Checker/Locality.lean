import Checker.Constants

/-! # Checking all that the claim of a locality certificate rests on

Lean's kernel can run this. The compiled checker walks the steps by `Checker/Tops/Walk.lean`,
and `Checker/Bookkeeping.lean` has the format's other rules. -/

namespace Checker

open Paper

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

def Entry.tables (entry : Entry) (n width : Nat) : Check (PerClass Table) := do
  let table X := within (className X) (Table.of n width (entry.cases X))
  return ⟨← table .O, ← table .W₁p, ← table .W₁m, ← table .W₂p, ← table .W₂m⟩

def checkShape (step : Step) (i : Nat) : Check Unit := do
  expect (step.inputs.all (· < i)) "it cites a later step"
  expect (step.width != 0) "it has no units"

def checkFlag (entry : Entry) (own : PerClass Table) (cells : Nat) : Check Unit :=
  when (entry.isLocal || !entry.derived) <|
    ensure (isLocal own cells == entry.isLocal) "its `local` is wrong"

/-- Check the step that follows those of `tables`. -/
def checkStep (c : Locality) (S : Signs) (cells : Nat) (tables : Tables) :
    Check (PerClass Table) := do
  let i := tables.size
  let step := c.expression.step i
  let entry := c.steps.getD i {}
  checkShape step i
  let own ← entry.tables c.cells.length step.width
  let σ := c.expression.activation i
  when (!passesOnConstants S entry.adds tables own cells σ step) <|
    checkVectors S step entry.adds tables own cells σ
  checkFlag entry own cells
  return own

def checkSteps (c : Locality) (S : Signs) (cells : Nat) (tables : Tables) : Nat → Check Tables
  | 0 => return tables
  | remaining + 1 => do
    let own ← within s!"step {tables.size}" (checkStep c S cells tables)
    checkSteps c S cells (tables.push own) remaining

/-- All but the steps' vectors. -/
def checkSetting (c : Locality) : Check Unit := do
  let e := c.expression
  expect (e.steps.size != 0) "there are no steps"
  checkPolynomials c
  checkCells c
  let L := c.listed
  each c.lemmas.zipIdx fun (l, i) => within s!"lemma {i}" (checkLemma L l)
  ensure (c.steps.size == e.steps.size) "there is not one entry for each step"
  ensure (c.steps.getD e.last {}).isLocal "the last step is not local"

/-- For a certificate that states every step's cases. -/
def checkProof (c : Locality) : Check Tables := do
  checkSetting c
  checkSteps c c.signs (allCells c.cells.length) #[] c.expression.steps.size

end Checker
