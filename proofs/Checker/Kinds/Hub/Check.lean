import Checker.Kinds.Hub.Claim
import Checker.Kinds.Walk.Check

/-! # What separations and refutations check of a family -/

namespace Checker

open Paper Beyond

/-- The classes and their links, which do not depend on the number of features. -/
abbrev Family.shape (f : Family) : HubFamily 0 := f.hub 0

instance {d : Nat} (F : HubFamily d) : Decidable F.Consistent := by
  unfold HubFamily.Consistent; infer_instance

instance : ∀ X : HubClass, Decidable X.OnHubSide
  | .core X => inferInstanceAs (Decidable (X = .O))
  | .tree _ => isTrue trivial

def Family.check (f : Family) : Check Unit := do
  ensure f.shape.Consistent "the family's branches are not those of a tree"
  ensure (f.judged.OnHubSide && f.shape.classes.contains f.judged)
    "the judged class is not O or a class of the tree"

def Family.inTheta (f : Family) (θ : Point Rat) : Bool :=
  if f.shape.treeClasses = 0 then Checker.inTheta θ
  else 0 < θ.u₁ && θ.u₁ < 1 && 0 < θ.u₂ && θ.u₂ < 1 && 0 < θ.α

/-- A feature's value on each class. -/
def Family.feature (f : Family) (i : Nat) : Check (List Rat) := do
  ensure (i < f.features.length) s!"the family has no feature P{i + 1}"
  return f.shape.classes.map fun X =>
    if (f.features.getD i []).getD (position X) false then 1 else 0

end Checker
