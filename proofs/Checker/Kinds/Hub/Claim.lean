import Beyond.Statements

/-! # A certificate's `family`, and the hub family that it describes -/

namespace Checker

open Paper Beyond

/-- Each node of the class `parent`, counted from the root's 0, has `copies` children. -/
structure Branch where
  (parent copies : Nat)

structure Family where
  /-- The tree's classes after its root. The paper's family has no tree. -/
  branches : Option (List Branch)
  /-- For each feature, its value on each class. -/
  features : List (List Bool)
  judged : HubClass

def Family.paper : Family := ⟨none, [[false, true, false, true, false]], .core .O⟩

/-- The place of a class in the order O, W1+, W1-, W2+, W2-, T1, T2, …. -/
def position : HubClass → Nat
  | .core .O => 0 | .core .W₁p => 1 | .core .W₁m => 2 | .core .W₂p => 3 | .core .W₂m => 4
  | .tree i => i + 5

/-- The number of children that a node of class `i` has in class `j`, if it is their parent. -/
def children (branches : List Branch) (i : Nat) : Nat → Option Nat
  | 0 => none
  | j + 1 => (branches[j]?.filter (·.parent == i)).map (·.copies)

def Family.hub (f : Family) (d : Nat) : HubFamily d :=
  let branches := f.branches.getD []
  let counts := branches.foldl (fun counts b => counts ++ [counts.getD b.parent 0 * b.copies]) [1]
  { treeClasses := if f.branches.isSome then branches.length + 1 else 0
    count i := counts.getD i 0
    links i j := (children branches i j).getD (if (children branches j i).isSome then 1 else 0)
    feature X i := (f.features.getD i []).getD (position X) false }

end Checker
