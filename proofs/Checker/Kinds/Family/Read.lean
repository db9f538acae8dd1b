import Checker.Kinds.Family.Claim
import Checker.Reader.Expression

/-! # Reading a `family`. The paper's, and a hub family, are short for stated ones. -/

namespace Checker.Read

open Json (toBool toNat toText toList toRat toPolynomial)

def bit (json : Json) : Check Bool := do
  let value ← json.toNat
  expect (value ≤ 1) "expected 0 or 1"
  return value == 1

def hasKey (json : Json) (key : String) : Check Bool :=
  json.get key (fun _ => return true) (some false)

def twoNα : Polynomial := [(2, ⟨1, 0, 0, 1⟩)]

/-- O, W1+, W1-, W2+ and W2-. A node of O has `inside` neighbours in O. -/
def paperClasses (inside : Polynomial) : List StatedClass :=
  let (one, size) := (Polynomial.const 1, Polynomial.N.scale 2)
  let side (track own other : Nat) (u : Polynomial) : StatedClass :=
    ⟨size, track, track, 1, [(0, one), (own, .mul .N (one.add u)), (other, .mul .N (one.sub u))]⟩
  [⟨size, 0, 0, 1, [(0, inside), (1, one), (2, one), (3, one), (4, one)]⟩,
    side 1 1 2 .u₁, side 1 2 1 .u₁, side 2 3 4 .u₂, side 2 4 3 .u₂]

def paperFamily : StatedFamily :=
  ⟨paperClasses twoNα, [[false, true, false, true, false]], 0, true, true⟩

/-- One more class, in which each node of class `parent` has `copies` children. -/
def withChildren (classes : List StatedClass) (parent : Nat) (copies : Polynomial) :
    List StatedClass :=
  let size := (classes[parent]?.map (·.size.mul copies)).getD []
  classes.modify parent (fun x => { x with neighbours := (classes.length, copies) :: x.neighbours })
    ++ [⟨size, 0, classes.length, 1, [(parent, .const 1)]⟩]

def branch (json : Json) : Check (Nat × Nat) := do
  json.only ["parent", "copies"]
  let copies ← json.get "copies" toNat
  expect (1 ≤ copies && copies ≤ 1000000) "`copies` is not between 1 and 1000000"
  return (← json.get "parent" toNat, copies)

/-- The classes of a hub family, and their names. -/
def hubClasses (json : Json) : Check (List StatedClass × List String) := do
  let branches ← json.toList branch
  expect (branches.length ≤ 15) "there are more than 15 branches"
  expect (branches.zipIdx.all fun ((parent, _), i) => 1 ≤ parent && parent ≤ i + 1)
    "a branch's parent is not an earlier class of the tree"
  let classes := branches.foldl (init := withChildren (paperClasses []) 0 twoNα)
    fun classes (parent, copies) => withChildren classes (parent + 4) (.const copies)
  let tree := (List.range' 1 (branches.length + 1)).map (s!"T{·}")
  return (classes, ["O", "W1+", "W1-", "W2+", "W2-"] ++ tree)

def className (json : Json) : Check String := do
  let name ← json.toText
  let stem := if name.endsWith "+" || name.endsWith "-" then name.toList.dropLast else name.toList
  expect (stem.head?.any Char.isAlpha && stem.all Char.isAlphanum && stem.length ≤ 15)
    "a class has a short name, such as W1+"
  return name

def classNumber (names : List String) (name : String) : Check Nat := do
  let some X := names.idxOf? name | refuse "the family has no such class"
  return X

def statedClass (names : List String) (json : Json) : Check StatedClass := do
  json.only ["name", "size", "track", "group", "weight", "neighbours"]
  let track ← json.get "track" toNat
  let group ← json.get "group" toNat
  let weight ← json.get "weight" toRat
  expect (track ≤ 2 && group < 64 && 0 < weight) "a track, a group or a weight is out of range"
  let row ← (← json.get "neighbours" Json.fields).toList.mapM fun (name, count) =>
    return (← classNumber names name, ← count.toPolynomial)
  return ⟨← json.get "size" toPolynomial, track, group, weight, row⟩

def statedClasses (json : Json) : Check (List StatedClass × List String) := do
  let names ← json.toList (·.get "name" className)
  expect (names.length ≤ 64) "there are more than 64 classes"
  expect names.Nodup "two classes have one name"
  return (← json.toList (statedClass names), names)

def family (version : Nat) (json : Json) : Check StatedFamily := do
  let stated := 3 ≤ version && (← hasKey json "classes")
  json.only (["features", "judged"] ++ if stated then ["classes", "total"] else ["branches"])
  let (classes, names) ←
    if stated then json.get "classes" statedClasses else json.get "branches" hubClasses
  let features ← json.get "features" (toList (toList bit))
  expect ((stated || !features.isEmpty) && features.all (·.length == classes.length))
    "`features` needs a row for each feature, with an entry for each class"
  let judged ← classNumber names (← json.get "judged" toText)
  expect (classes[judged]?.any (·.track == 0)) "the judged class is not on the hub side"
  let total ← json.get "total" toBool (if stated then none else some true)
  return { classes, features, judged, total }

/-- The keys that a version adds for a family. -/
def familyKeys (version : Nat) : List String := if version < 2 then [] else ["family"]

end Checker.Read
