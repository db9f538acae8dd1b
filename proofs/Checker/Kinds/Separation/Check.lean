import Checker.Kinds.Hub.Check
import Checker.Kinds.Separation.Claim
import Checker.Kinds.Separation.Rough
import Checker.Kinds.Separation.Signs

/-! # Checking a separation certificate: the rules of Lemma 8.1, on each side of the wall -/

namespace Checker

open Paper Beyond

def twoNα : Polynomial := [(2, ⟨1, 0, 0, 1⟩)]

/-- D, with polynomial entries. -/
def symbolicMatrix (F : HubFamily 0) : HubClass → HubClass → Polynomial
  | .core .O, .core .O => if 0 < F.treeClasses then [] else twoNα
  | .core .O, .core _ | .core _, .core .O => .const 1
  | .core .W₁p, .core .W₁p | .core .W₁m, .core .W₁m => [(1, ⟨1, 1, 0, 0⟩), (1, ⟨1, 0, 0, 0⟩)]
  | .core .W₁p, .core .W₁m | .core .W₁m, .core .W₁p => [(-1, ⟨1, 1, 0, 0⟩), (1, ⟨1, 0, 0, 0⟩)]
  | .core .W₂p, .core .W₂p | .core .W₂m, .core .W₂m => [(1, ⟨1, 0, 1, 0⟩), (1, ⟨1, 0, 0, 0⟩)]
  | .core .W₂p, .core .W₂m | .core .W₂m, .core .W₂p => [(-1, ⟨1, 0, 1, 0⟩), (1, ⟨1, 0, 0, 0⟩)]
  | .core _, .core _ => []
  | .core X, .tree j => if X = .O ∧ j = 0 then twoNα else []
  | .tree i, .core Y => if i = 0 ∧ Y = .O then .const 1 else []
  | .tree i, .tree j => .const (F.links i j)

def symbolicSize (F : HubFamily 0) : HubClass → Polynomial
  | .core _ => [(2, ⟨1, 0, 0, 0⟩)]
  | .tree i => twoNα.mulTerm (2 * F.count i) ⟨1, 0, 0, 0⟩

/-- Whether `q` tends to +∞. Only the paper's family has plain coefficients. -/
def Side.rises (S : Side) (plain : Bool) (q : Polynomial) : Check Bool :=
  if plain && q.leading.plainlyPositive then return true
  else if plain && q.leading.neg.plainlyPositive then return false
  else S.leadingSign q

/-- What σ(x) is for large N. -/
def Side.activate (S : Side) (plain : Bool) (σ : Activation) (x : Rough) : Check Rough :=
  match if x.below = 0 then x.known.constant? else none with
  | some c => return .exact (.const (← σ.at c))
  | none => do
    ensure (x.known.degreeN != 0 && x.below ≤ x.known.degreeN)
      "an argument is neither constant nor grows with N"
    let tail := bif ← S.rises plain x.known then σ.last else σ.first
    return ⟨compose x.known tail, if tail.length ≤ 1 then 0 else x.below⟩

/-- A polynomial for each class. If `trims`, a sum of high degree keeps its leading terms alone. -/
def Side.domain (S : Side) (f : Family) (trims : Bool) : Domain (List Rough) :=
  let classes := f.shape.classes
  let matrix := classes.map fun X => classes.map (symbolicMatrix f.shape X)
  let sizes := classes.map (symbolicSize f.shape)
  { one := classes.map fun _ => .exact (.const 1)
    feature i := List.map (.exact <| .const ·) <$> f.feature i
    scale c x := x.map (.scale c)
    add := List.zipWith fun x y => (x.add y).trim trims
    agg x := return matrix.map fun row => (Rough.sum row x).trim trims
    total x := let sum := (Rough.sum sizes x).trim trims; return classes.map fun _ => sum
    act σ x := do
      ensure (σ.first.length ≤ 2 && σ.last.length ≤ 2) "a tail has degree 2 or more"
      mapEach (S.activate (f.shape.treeClasses == 0) σ) x
    watch x := each x fun q => do
      if 4000 < q.known.length then throw ⟨.undecided, "a derived polynomial has over 4000 terms"⟩
      each q.known (watchNumber ·.1) }

/-- The value on the judged class. -/
def Side.value (S : Side) (f : Family) (e : Expression) (trims : Bool) : Check Polynomial := do
  let x := (← (S.domain f trims).run e).getD (f.shape.classes.idxOf f.judged) ⟨[], 1⟩
  ensure (x.below == 0) "the value on the judged class is not known"
  return x.known

def Separation.box (c : Separation) : Box := ⟨c.low, c.high⟩

def Separation.checkSide (c : Separation) (positive : Bool) (stated : Polynomial) : Check Unit := do
  let S : Side := ⟨c.wall, c.box, positive⟩
  let value := S.value c.family c.expression
  ensure ((← (value true).tryCatch fun _ => value false) == stated)
    "it is not the value on the judged class"
  let accepts ← if stated.isEmpty then pure false else S.leadingSign stated
  ensure (accepts == positive) "the verdict on the judged class is not that of g > 0"

def checkSeparation (c : Separation) : Check Unit := do
  c.family.check
  ensure (c.family.inTheta c.low && c.family.inTheta c.high) "the box is not inside Θ"
  ensure (c.low.u₁ < c.high.u₁ && c.low.u₂ < c.high.u₂ && c.low.α < c.high.α)
    "the box has no interior"
  ensure c.wall.freeOfN "the wall mentions N"
  c.box.checkSlope c.wall
  c.box.exchange.checkSlope c.wall.exchange
  ensure (c.box.corners.any (c.wall.valueAt · < 0) && c.box.corners.any (0 < c.wall.valueAt ·))
    "the wall does not take both signs at the box's corners"
  within "positive" (c.checkSide true c.positive)
  within "negative" (c.checkSide false c.negative)

end Checker
