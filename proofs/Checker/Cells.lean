import Std.Data.TreeMap
import Std.Data.TreeSet
import Checker.Lemmas

/-! # Cells: that they cover Θ, and the signs known on them -/

namespace Checker

open Paper Std

/-! ## The tree -/

/-- Push a path, written from its last sign to its first, and join siblings. -/
def push : List Sign → List (List Sign) → List (List Sign)
  | s :: path, (t :: sibling) :: stack =>
    if 0 < t && s = -t && path = sibling then push path stack
    else (s :: path) :: (t :: sibling) :: stack
  | path, stack => path :: stack

def isTree (cells : List Leaf) : Bool :=
  cells.foldl (fun stack cell => push cell.signs.reverse stack) [] == [[]]

/-! ## Signs up to a positive factor -/

def Listed.signs (L : Listed) : List Sign :=
  (List.range' 1 L.all.size).flatMap fun k : Nat => [(k : Int), -(k : Int)]

/-- A polynomial as a key that can be ordered. -/
def Polynomial.spelling (p : Polynomial) : List Int :=
  p.flatMap fun (c, m) => [c.num, c.den, m.n, m.u₁, m.u₂, m.α]

def Polynomial.key (p : Polynomial) : List Int := p.unit.spelling

/-- For each oriented polynomial up to a positive factor, the first sign that has it. -/
abbrev Index := TreeMap (List Int) Sign

def Listed.index (L : Listed) : Index :=
  L.signs.foldl (fun index s => index.insertIfNew (L.oriented s).key s) ∅

def Index.find (index : Index) (p : Polynomial) : Option Sign := index[p.key]?

/-! ## Known signs -/

/-- Wherever the premises hold in Θ, off the walls, so does the conclusion. -/
structure Rule where
  premises : List Sign
  conclusion : Sign

/-- A plain sign needs no premise, and any sign gives the first that is the same as it. -/
def signRules (L : Listed) (index : Index) (s : Sign) : List Rule :=
  let same := (index.find (L.oriented s)).toList.map (Rule.mk [s])
  if (L.oriented s).plainlyPositive then ⟨[], s⟩ :: same else same

/-- The signs of a lemma under the index, with `f` applied to their polynomials. -/
def translate (L : Listed) (index : Index) (f : Polynomial → Polynomial) :
    List Sign → Option (List Sign)
  | [] => some []
  | s :: rest => do
    let t ← index.find (f (L.oriented s))
    if L.isMember s && !L.isMember t then none else return t :: (← translate L index f rest)

/-- The opposite of each sign follows from the others. -/
def clauseRules (signs : List Sign) : List Rule :=
  signs.map fun s => ⟨signs.erase s, -s⟩

def rules (L : Listed) (index : Index) (lemmas : List Lemma) : List Rule :=
  L.signs.flatMap (signRules L index) ++
    lemmas.flatMap fun l => [id, Polynomial.exchange].flatMap fun f =>
      (translate L index f l.signs).toList.flatMap clauseRules

/-- For each sign, the cells on which it is known, as the bits of a number. Thus a rule is applied
to all the cells at once. -/
abbrev Known := TreeMap Sign Nat

def Known.cells (known : Known) (s : Sign) : Nat := known.getD s 0

def Known.add (known : Known) (s : Sign) (cells : Nat) : Known :=
  let more := known.cells s ||| cells
  known.insert s more

/-- As `push`, where each path comes with its cells. A sign is entered once, when its subtree is
done, and not once for each cell. -/
def Known.push (known : Known) (cells : Nat) :
    List Sign → List (List Sign × Nat) → Known × List (List Sign × Nat)
  | s :: path, (t :: sibling, others) :: stack =>
    if 0 < t && s = -t && path = sibling then
      ((known.add s cells).add t others).push (cells ||| others) path stack
    else (known, (s :: path, cells) :: (t :: sibling, others) :: stack)
  | path, stack => (known, (path, cells) :: stack)

def Known.ofCells (cells : List Leaf) : Known :=
  Prod.fst <| cells.zipIdx.foldl (init := ((∅ : Known), [])) fun (known, stack) (cell, i) =>
    known.push (2 ^ i) cell.signs.reverse stack

/-- Apply each rule once, and say whether anything changed. -/
def Known.sweep (everywhere : Nat) (known : Known) (changed : Bool) : List Rule → Known × Bool
  | [] => (known, changed)
  | rule :: rest =>
    let cells := rule.premises.foldl (fun cells s => cells &&& known.cells s) everywhere
    if cells &&& known.cells rule.conclusion = cells then sweep everywhere known changed rest
    else sweep everywhere (known.add rule.conclusion cells) true rest

/-- Sweep until nothing changes. Going to and fro follows a chain of rules in either direction. -/
def Known.close (everywhere : Nat) (known : Known) (rules : List Rule) : Nat → Known
  | 0 => known
  | fuel + 1 =>
    let (known, changed) := known.sweep everywhere false rules
    if changed then close everywhere known rules.reverse fuel else known

/-- What the steps need to know about signs. -/
structure Signs where
  listed : Listed
  index : Index
  known : Known

def Locality.signs (c : Locality) : Signs :=
  let L := c.listed
  let index := L.index
  -- Until a cell is done, each sweep gives it one more of the 2·size signs.
  ⟨L, index, (Known.ofCells c.cells).close (2 ^ c.cells.length - 1) (rules L index c.lemmas)
    (2 * L.all.size + 1)⟩

end Checker
