import Checker.Steps

/-! # A shorter way, in Lean's kernel, through a layer whose inputs are constants

Such a layer follows one that saturates. Its matrices are applied before the sums, so a product
depends on one case of one class. The kernel remembers what it has reduced, and so forms it once for
all groups. Compiled code would form it anew, and does not come this way. -/

namespace Checker

open Paper

/-- `next x`, with the list itself for the term that computes it, which differs between groups. -/
def spelled {α : Type} (x : Units) (next : Units → α) : α :=
  match x with
  | [] => next []
  | p :: rest => next (p :: rest)

/-- As `Tables.join`. Reversing twice leaves no part of a joined list uncomputed. -/
def Tables.joinFully (tables : Tables) (inputs : List Nat) (cell : Nat) : PerClass Units :=
  let x := tables.join inputs cell
  bif inputs.length.beq 1 then x else .of fun X => (x.get X).reverse.reverse

def CodedRow.times (row : CodedRow) (x : Units) : Polynomial :=
  spelled x fun x => row.apply (x.columns.map (·.coded))

/-- A unit's argument on one class. -/
def argumentOn (x : PerClass Units) (X : Class) (bias : Rat) (self neigh : CodedRow) : Polynomial :=
  let near := aggregate .symbolic (.of fun Y => [neigh.times (x.get Y)]) X
  ((self.times (x.get X)).add (.const bias)).add (near.headD [])

/-- Whether (1 + u)·a/c + (1 − u)·b/d is positive at u = 1/4 and at u = 1/3, where a = `a₁` − `a₀`
and b = `b₁` − `b₀`. -/
def risesAtEnds (a₁ a₀ c b₁ b₀ d : Nat) : Bool :=
  let rises (j k : Nat) :=
    (((j.mul d).mul a₀).add ((k.mul c).mul b₀)).succ.ble (((j.mul d).mul a₁).add ((k.mul c).mul b₁))
  rises 5 3 && rises 2 1

/-- Whether `stated` is the tail to which N(1 + u)·same + N(1 − u)·other leads on all of Θ. -/
def Activation.isTail (σ : Activation) (stated : Polynomial) : Option Rat → Option Rat → Bool
  | some ⟨a, c, _, _⟩, some ⟨b, d, _, _⟩ =>
    bif risesAtEnds a.toNat (-a).toNat c b.toNat (-b).toNat d then stated == compose [] σ.last
    else risesAtEnds (-a).toNat a.toNat c (-b).toNat b.toNat d && stated == compose [] σ.first
  | _, _ => false

def partner : Class → Class
  | .O => .O | .W₁p => .W₁m | .W₁m => .W₁p | .W₂p => .W₂m | .W₂m => .W₂p

/-- Whether each entry of class `X` passes `check`, or plainly is a tail of `σ`. -/
def CodedLayer.passesOn (coded : CodedLayer) (inputs : List Nat) (tables : Tables) (own : Table)
    (cells : Nat) (check : Nat → Polynomial → Polynomial → Check Unit) (σ : Option Activation)
    (X : Class) : Bool :=
  (groups (own :: (adjacent X).flatMap fun Y => inputs.map (tables.get · Y)) cells).all fun group =>
    let x := tables.joinFully inputs (someCell group)
    spelled (own.on (someCell group)) fun stated =>
    spelled (x.get X) fun same => spelled (x.get (partner X)) fun other =>
    coded.units.length == stated.length &&
      (coded.units.zip stated).all fun ((bias, _, self, neigh, _), stated) =>
        σ.any (·.isTail stated (neigh.times same).constant? (neigh.times other).constant?) ||
        (check group (argumentOn x X bias self neigh) stated).isOk

/-- Whether this way verifies the step. Without an activation that saturates, it is the shorter one
only for few units. -/
def passesOnConstants (S : Signs) (adds : List Int) (tables : Tables) (own : PerClass Table)
    (cells : Nat) (σ : Option Activation) : Step → Bool
  | .layer inputs self neigh all bias _ =>
    let coded := CodedLayer.of self neigh all bias
    let passes check σ X := coded.passesOn inputs tables (own.get X) cells check σ X
    all.isEmpty && !neigh.isEmpty && tables.areConstant inputs &&
    match σ with
    | none => bias.length == 1 &&
      classes.all (passes (fun group q stated => checkEqual stated q (someCell group)) none)
    | some σ =>
      let check := checkActivation S σ (S.added adds)
      σ.saturates && (coded.settlesO inputs tables own.O cells check || passes check none .O) &&
        [.W₁p, .W₁m, .W₂p, .W₂m].all (passes check σ)
  | _ => false

end Checker
