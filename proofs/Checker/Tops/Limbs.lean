import Checker.Leading

/-! # A matrix times long integers, in limbs

A product past 63 bits takes to the heap, and costs thirty times as much. So a column is cut into
limbs that are short enough for every product and sum to stay below that. -/

namespace Checker

/-- The `count` lowest digits of each number, and then what is left. -/
def limbs (base : Nat) (xs : List Int) : (count : Nat) → List (List Nat)
  | 0 => [xs.map code]
  | count + 1 => (xs.map (· % (base : Int))).map code :: limbs base (xs.map (· / (base : Int))) count

def limbProducts (base : Nat) (ws : List Nat) : List (List Nat) → Int
  | [] => 0
  | limb :: rest => codedProducts 0 0 ws limb + base * limbProducts base ws rest

/-- Only the speed depends on this. Past a dozen limbs, the heap is the faster way. -/
def limbCount (width : Nat) (xs : List Int) : Nat :=
  let count := (xs.foldl (fun most x => max most (Int.natAbs x)) 0).log2 / width
  if count < 12 then count else 0

/-- As `Row.apply`, where each column comes with its limbs. -/
def CodedRow.applyLimbs (row : CodedRow) (base : Nat) : List (Column × List (List Nat)) → Polynomial
  | [] => []
  | (column, limbs) :: rest =>
    .cons (mkRat (limbProducts base row.numerators limbs) (row.denominator * column.denominator))
      column.monomial (row.applyLimbs base rest)

/-- The bits that nine rows in ten leave for a limb. -/
def limbWidth (rows : List CodedRow) : Nat :=
  let sizes := (rows.map (·.numerators.foldl (· + ·) 0 |>.log2)).mergeSort
  max 1 (63 - sizes.getD (9 * rows.length / 10) 0)

def multiplyInLimbs (rows : List CodedRow) (width : Nat) (x : Units) : Units :=
  let base := 2 ^ width
  let columns := x.columns.map fun column =>
    (column, limbs base column.numerators (limbCount width column.numerators))
  rows.map (·.applyLimbs base columns)

end Checker
