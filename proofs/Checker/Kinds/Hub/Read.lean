import Checker.Kinds.Hub.Claim
import Checker.Reader.Expression

/-! # Reading a `family` -/

namespace Checker.Read

open Beyond
open Json (toNat toText toList)

def bit (json : Json) : Check Bool := do
  let value ← json.toNat
  expect (value ≤ 1) "expected 0 or 1"
  return value == 1

def branch (json : Json) : Check Branch := do
  json.only ["parent", "copies"]
  let parent ← json.get "parent" toNat
  let copies ← json.get "copies" toNat
  expect (1 ≤ parent) "the classes of the tree are counted from 1"
  expect (1 ≤ copies && copies ≤ 1000000) "`copies` is not between 1 and 1000000"
  return ⟨parent - 1, copies⟩

def family (json : Json) : Check Family := do
  json.only ["branches", "features", "judged"]
  let branches ← json.get "branches" (toList branch)
  expect (branches.length ≤ 15) "there are more than 15 branches"
  expect (branches.zipIdx.all fun (b, i) => b.parent ≤ i)
    "a branch's parent is not an earlier class"
  let features ← json.get "features" (toList (toList bit))
  expect (!features.isEmpty && features.all (·.length == branches.length + 6))
    "`features` needs a row for each feature, with an entry for each class"
  let names := ("O", HubClass.core .O) ::
    (List.range (branches.length + 1)).map fun i => (s!"T{i + 1}", .tree i)
  let some judged := names.lookup (← json.get "judged" toText)
    | refuse "the judged class is not O or a class of the tree"
  return ⟨branches, features, judged⟩

/-- The keys that a version adds for a family. -/
def familyKeys (version : Nat) : List String := if version < 2 then [] else ["family"]

end Checker.Read
