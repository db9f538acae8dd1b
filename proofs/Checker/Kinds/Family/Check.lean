import Checker.Kinds.Family.Claim
import Checker.Kinds.Walk.Check

/-! # What separations and refutations check of a family -/

namespace Checker

open Paper Beyond

def Polynomial.inRing (p : Polynomial) : Nat → Bool
  | 1 => p.inA₁
  | 2 => p.inA₂
  | _ => p.inA₀

namespace StatedFamily

variable (f : StatedFamily)

def numbers : List Nat := List.range f.classes.length

def members (g : Nat) : List Nat := f.numbers.filter fun X => (f.get X).group = g

def checkEdges (X Y : Nat) : Check Unit := when (!(f.matrix X Y).isEmpty) do
  let (x, y, count, back) := (f.get X, f.get Y, f.matrix X Y, f.matrix Y X)
  afford (x.size.length * count.length + y.size.length * back.length)
    (x.size.height + count.height + y.size.height + back.height)
  ensure (x.size.mul count == y.size.mul back) "two classes count their edges differently"
  ensure (x.track == 0 || y.track == 0 || x.track == y.track) "an edge joins the two tracks"
  ensure (count.inRing x.track) "a count is not in the ring of its track"

/-- The one factor of group `g` that could make up `row`, if it is in A₀. -/
def factor (row : Nat → Polynomial) (g : Nat) : Polynomial :=
  match f.members g with
  | [] => []
  | X :: _ => let p := (row X).scale (f.get X).weight⁻¹; bif p.inA₀ then p else []

def isCombination (row : Nat → Polynomial) : Bool :=
  f.numbers.all fun Y => (f.factor row (f.get Y).group).scale (f.get Y).weight == row Y

def groupRow (members : List Nat) (Y : Nat) : Polynomial :=
  .sum (members.map fun X => (f.matrix X Y).scale (f.get X).weight)

def checkGroup (X : Nat) : Check Unit := do
  let members := f.members (f.get X).group
  ensure ((f.get X).track != 0 || (f.get X).weight != 0 && members == [X])
    "a class on the hub side is not alone in its group"
  ensure (members.head? != some X || f.isCombination (f.groupRow members))
    "its group's weighted sum of rows is no combination of the groups' weights"

def check : Check Unit := do
  each f.numbers fun X => within s!"class {X}" do
    each f.numbers (f.checkEdges X)
    f.checkGroup X
  ensure (!f.total || f.isCombination fun X => (f.get X).size)
    "the sizes are no combination of the groups' weights"
  ensure (f.judged < f.classes.length && (f.get f.judged).track == 0)
    "the judged class is not on the hub side"

/-- Where all of these are natural numbers, there is a graph. -/
def counts : List Polynomial := f.numbers.flatMap fun X =>
  (f.get X).size.sub (.const 1) ::
  (bif (f.matrix X X).isEmpty then [] else (f.get X).size.scale 2⁻¹) ::
  f.numbers.flatMap fun Y => bif (f.matrix X Y).isEmpty then [] else
    [f.matrix X Y, ((f.get Y).size.sub (f.matrix X Y)).sub (.const (if X = Y then 1 else 0))]

def inTheta (θ : Point Rat) : Bool :=
  bif f.narrow then Checker.inTheta θ else 0 < θ.u₁ && 0 < θ.u₂ && 0 < θ.α

/-- A feature's value on each class. -/
def feature (i : Nat) : Check (List Rat) := do
  ensure (i < f.features.length) s!"the family has no feature P{i + 1}"
  return f.numbers.map fun X => if (f.features.getD i []).getD X false then 1 else 0

end StatedFamily

end Checker
