import Std.Data.HashMap
import Checker.Tops.Walk

/-! # The rules of a locality certificate on which its claim does not rest -/

namespace Checker

open Paper Std

/-! ## Points

Cells × members values are needed, and only their signs, so these are computed in integers:
first in one word with a bound on the error, and exactly only if that leaves the sign open. -/

structure Cleared where
  degree : Nat
  terms : List (Int × Monomial)

def Polynomial.cleared (p : Polynomial) : Cleared :=
  let d := denominator (p.map (·.1))
  ⟨p.degree, p.map fun (c, m) => (numerator d c, m)⟩

/-- The sign at θ = `top` / `d`. -/
def Cleared.signAt (p : Cleared) (top : Point Int) (d : Int) : Int :=
  let raise (c x : Int) (k : Nat) := if k = 0 then c else if k = 1 then c * x else c * x ^ k
  Int.sign <| p.terms.foldl (init := 0) fun sum (c, m) =>
    sum + raise (raise (raise (raise c top.u₁ m.u₁) top.u₂ m.u₂) top.α m.α) d (p.degree - m.degree)

/-- In a rounded number, this stands for 1. -/
def roundedOne : Nat := 2 ^ 28

/-- The coefficients over the largest of them, rounded down, each with its monomial's number. -/
def Cleared.rounded (p : Cleared) (numbers : HashMap Monomial Nat) : List (Int64 × Nat) :=
  let largest := p.terms.foldl (max · ·.1.natAbs) 1
  p.terms.map fun (c, m) => (.ofInt (c * roundedOne / largest), numbers.getD m 0)

/-- The sign, or 0 if rounding could have changed it. `values` has the monomials, rounded down.
On Θ both factors of a term are at most 1 in size, so it errs by less than 3·`roundedOne`, and
64 terms do not overflow. -/
def roundedSign (terms : List (Int64 × Nat)) (values : Array Int64) : Int :=
  let count := terms.length
  let sum := terms.foldl (fun sum (c, m) => sum + c * values.getD m 0) 0
  let error := Int64.ofNat (3 * roundedOne * count)
  if 64 < count then 0 else if error < sum then 1 else if sum < -error then -1 else 0

def checkPoints (members : List Polynomial) (cells : List Leaf) : Check Unit := do
  let monomials := (HashMap.unitOfList (members.flatMap (·.map (·.2)))).keys
  let numbers := HashMap.ofList monomials.zipIdx
  let cleared := members.toArray.map fun p => (p.cleared, p.cleared.rounded numbers)
  let terms := (members.map (·.length)).sum
  let degree := members.foldl (max · ·.degree) 0
  each cells.zipIdx fun (cell, i) => within s!"cell {i}" do
    let some θ := cell.point | return
    ensure (inTheta θ) "its point is not in Θ"
    afford terms (degree * pointBits θ)
    let d := denominator [θ.u₁, θ.u₂, θ.α]
    let top : Point Int := ⟨numerator d θ.u₁, numerator d θ.u₂, numerator d θ.α⟩
    let values := monomials.toArray.map fun m => Int64.ofInt (termAt θ roundedOne m).floor
    let signs := cleared.map fun (exact, rounded) =>
      let sign := roundedSign rounded values
      if sign != 0 then sign else exact.signAt top d
    ensure (signs.all (· != 0)) "its point lies on a wall"
    ensure (cell.signs.all fun s => signs.getD (s.natAbs - 1) 0 == s.sign)
      "its point breaks one of its signs"

/-! ## Counts -/

def checkAdds (c : Locality) : Check Unit := do
  let members := c.polynomials.length
  each c.steps.toList.zipIdx fun (entry, i) => within s!"step {i}" do
    ensure (entry.step == i) "its entry has another number"
    ensure (entry.adds.all fun k => 1 ≤ k && k ≤ members)
      "it adds a number that names no member of 𝒫"
    ensure (increasing entry.adds) "its adds are not increasing"
  let added := HashMap.unitOfList (c.steps.toList.flatMap (·.adds))
  ensure (added.size == members) "a member of 𝒫 is added by no step"

def checkNamedOnce (c : Locality) : Check Unit := do
  each c.lemmas.zipIdx fun (l, i) =>
    ensure (increasing (l.signs.map (·.natAbs)).mergeSort)
      s!"lemma {i}: two signs are of one polynomial"
  each c.steps.toList.zipIdx fun (entry, i) => when (!entry.derived) <| each classes fun X =>
    let sizes := ((entry.cases X).flatMap (·.ranges)).map fun (first, last) => last + 1 - first
    ensure (sizes.sum == c.cells.length)
      s!"step {i}: {className X}: the cases do not name each cell once"

/-- The `local` of a derived step is that of Lemma 8.1's cases. -/
def checkDerivedFlags (c : Locality) : Check Unit :=
  each c.steps.toList.zipIdx fun (entry, i) => when entry.derived <|
    let expected := match c.expression.activation i with
      | some σ => σ.saturates
      | none => (c.expression.step i).inputs.all fun j => (c.steps.getD j {}).isLocal
    ensure (entry.isLocal == expected) s!"step {i}: its `local` is wrong"

/-! ## The paper's own construction -/

/-- The nonzero coefficients of N¹, N², … in the arguments of a step that has been checked. -/
def coefficients (step : Step) (tables : Tables) (cells : Nat) :
    Check (HashMap Polynomial Unit) := do
  let mut found : HashMap Polynomial Unit := ∅
  for block in step.blocks do
    for group in groups (block.tables tables step.inputs (.of fun _ => .case [])) cells do
      let x := tables.join step.inputs (someCell group)
      let derived ← step.derive .symbolic (fun _ => return) x block.writes
      for q in block.writes.flatMap derived.get do
        for k in List.range' 1 q.degreeN do
          found := found.insert (q.coefficient k) ()
  return found.erase []

def checkLiteral (c : Locality) (S : Signs) (cells : Nat) (tables : Tables) : Check Unit := do
  ensure (c.steps.all (!·.derived)) "a step is left to be derived"
  ensure c.auxiliary.isEmpty "there are auxiliary polynomials"
  ensure ((HashMap.unitOfList c.polynomials).size == c.polynomials.length)
    "a member of 𝒫 is listed twice"
  ensure (c.cells.all (·.point.isSome)) "a cell has no point"
  each (c.polynomials.zipIdx 1) fun (p, k) =>
    let s := (S.index.find p).getD 0
    ensure (S.known.cells s ||| S.known.cells (-s) == cells)
      s!"the sign of polynomial {k} is not known on every cell"
  each c.steps.toList.zipIdx fun (entry, i) => do
    let step := c.expression.step i
    let found ← if step.activation.isSome then coefficients step tables cells else pure ∅
    ensure (found.size == entry.adds.length &&
      entry.adds.all (found.contains <| S.listed.oriented ·))
      s!"step {i} does not add exactly the coefficients of its arguments"

/-! ## The whole certificate -/

def checkLocality (c : Locality) : Check Unit := do
  let tables ← checkByTops c
  checkPoints c.polynomials c.cells
  checkNamedOnce c
  checkAdds c
  checkDerivedFlags c
  if c.literal then within "literal" (checkLiteral c c.signs (allCells c.cells.length) tables)

end Checker
