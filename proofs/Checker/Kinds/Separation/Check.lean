import Checker.Kinds.Family.Check
import Checker.Kinds.Separation.Rough
import Checker.Kinds.Separation.Signs
import Checker.Kinds.Separation.Wall

/-! # Checking a separation certificate: the rules of Lemma 8.1, on two parts of the box -/

namespace Checker

open Paper Beyond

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

/-- A polynomial for each class. If `trims`, a sum of high degree keeps its leading terms alone.
Each count of the family first goes through `reduce`. -/
def Side.domain (S : Side) (f : StatedFamily) (reduce : Polynomial → Polynomial) (trims : Bool) :
    Domain (List Rough) :=
  let classes := f.numbers
  let matrix := classes.map fun X => classes.map fun Y => reduce (f.matrix X Y)
  let sizes := classes.map fun X => reduce (f.get X).size
  { one := classes.map fun _ => .exact (.const 1)
    feature i := List.map (.exact <| .const ·) <$> f.feature i
    scale c x := x.map (.scale c)
    add := List.zipWith fun x y => (x.add y).trim trims
    agg x := return matrix.map fun row => (Rough.sum row x).trim trims
    total x := let sum := (Rough.sum sizes x).trim trims; return classes.map fun _ => sum
    act σ x := do
      ensure (σ.first.length ≤ 2 && σ.last.length ≤ 2) "a tail has degree 2 or more"
      mapEach (S.activate f.narrow σ) x
    watch x := each x fun q => do
      if 4000 < q.known.length then throw ⟨.undecided, "a derived polynomial has over 4000 terms"⟩
      each q.known (watchNumber ·.1) }

/-- The value on the judged class. -/
def Side.value (S : Side) (f : StatedFamily) (reduce : Polynomial → Polynomial) (e : Expression)
    (trims : Bool) : Check Polynomial := do
  let x := (← (S.domain f reduce trims).run e).getD f.judged ⟨[], 1⟩
  ensure (x.below == 0) "the value on the judged class is not known"
  return x.known

/-- All of the box. Its wall is N, which is 1 at each point and divides no coefficient. -/
def Side.whole (box : Box) : Side := ⟨.N, box, true⟩

/-- At each rational point of the box, it is a natural number for large multiples of some N. -/
def Box.checkCount (box : Box) (p : Polynomial) : Check Unit := when (!p.isEmpty) do
  ensure (p.all fun t => t.2.n != 0 || t.2 = .one && t.1.den == 1)
    "a count's term without N is not an integer"
  ensure (← (Side.whole box).leadingSign p) "a count is negative for large N"

def Separation.box (c : Separation) : Box := ⟨c.low, c.high⟩

/-- Whether the judged class is accepted, once its value is seen to be the stated one. -/
def Separation.verdict (c : Separation) (S : Side) (reduce : Polynomial → Polynomial)
    (stated : Polynomial) : Check Bool := do
  let value := S.value c.family reduce c.expression
  ensure ((← (value true).tryCatch fun _ => value false) == stated)
    "it is not the value on the judged class"
  if stated.isEmpty then pure false else S.leadingSign stated

def Separation.otherVerdict (c : Separation) : Check Bool :=
  match c.solved with
  | none => within "negative" (c.verdict ⟨c.wall, c.box, false⟩ id c.other)
  | some x => within "zero" do
    let value := x.solution c.wall
    ensure (value.all (x.exponent ·.2 == 0)) "the wall cannot be solved for the variable"
    each c.family.counts (x.affordSubstitute value)
    c.verdict (.whole c.box) (x.substitute value) c.other

def checkSeparation (c : Separation) : Check Unit := do
  c.family.check
  ensure (c.family.inTheta c.low && c.family.inTheta c.high) "the box is not inside Θ"
  ensure (c.low.u₁ < c.high.u₁ && c.low.u₂ < c.high.u₂ && c.low.α < c.high.α)
    "the box has no interior"
  within "box" (each c.family.counts c.box.checkCount)
  ensure c.wall.freeOfN "the wall mentions N"
  c.box.checkSlope c.wall
  c.box.exchange.checkSlope c.wall.exchange
  ensure (c.box.corners.any (c.wall.valueAt · < 0) && c.box.corners.any (0 < c.wall.valueAt ·))
    "the wall does not take both signs at the box's corners"
  let accepts ← within "positive" (c.verdict ⟨c.wall, c.box, true⟩ id c.positive)
  ensure (accepts || c.solved.isSome) "where g > 0 the judged class is rejected"
  ensure ((← c.otherVerdict) == !accepts) "the two verdicts are the same"

end Checker
