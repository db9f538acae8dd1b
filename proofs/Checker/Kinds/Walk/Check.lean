import Checker.Derive

/-! # One walk over an expression's steps, in any domain of values -/

namespace Checker

/-- What the operations of the language do to the values `V`. -/
structure Domain (V : Type) where
  one : V
  feature : Nat → Check V
  scale : Rat → V → V
  add : V → V → V
  (agg total : V → Check V)
  act : Activation → V → Check V
  /-- Give up on a value that has grown too large. -/
  watch : V → Check Unit

variable {V α β : Type}

/-- `List.mapM`, in a form that Lean's kernel runs well. -/
@[specialize] def mapEach (f : α → Check β) : List α → Check (List β)
  | [] => return []
  | a :: rest => return (← f a) :: (← mapEach f rest)

/-- A little more than `Limit.digits` digits. `bits` would be slow in Lean's kernel. -/
def watchNumber (r : Rat) : Check Unit :=
  expect (r.num.natAbs >>> 332193 == 0 && r.den >>> 332193 == 0)
    s!"a value has more than {Limit.digits} digits"

def Activation.at (σ : Activation) (x : Rat) : Check Rat := do
  when (2 < σ.longestPiece) (σ.affordAt x)
  return σ.valueAt x

namespace Domain

variable (D : Domain V)

def dot : List Rat → List V → V
  | c :: cs, x :: xs => D.add (D.scale c x) (dot cs xs)
  | _, _ => D.scale 0 D.one

def iterate (x : V) : Nat → Check V
  | 0 => return x
  | k + 1 => do
    let y ← iterate x k
    D.watch y
    D.agg y

/-- The matrix comes before the sum, so that no sum is asked of a unit whose weight is 0. -/
def summed (M : Matrix) (sum : V → Check V) (x : List V) (i : Nat) : Check V :=
  bif M.isEmpty then return D.dot [] [] else sum (D.dot (M.row i) x)

/-- As `Step.arguments`. -/
def arguments (x : List V) : Step → Check (List V)
  | .one => return [D.one]
  | .feature i => return [← D.feature i]
  | .linear terms => return [D.dot (terms.map (·.1)) x]
  | .agg _ times => mapEach (D.iterate · times) x
  | .total _ => mapEach D.total x
  | .act .. => return x
  | .layer _ self neigh all bias _ => bias.zipIdx |> mapEach fun (b, i) =>
    return D.add (D.add (D.dot (self.row i) x) (← D.summed neigh D.agg x i))
      (D.add (← D.summed all D.total x i) (D.scale b D.one))

/-- The units of the step that follows those of `earlier`. -/
def step (e : Expression) (earlier : Array (List V)) : Check (List V) := do
  let step := e.step earlier.size
  expect (step.inputs.all (· < earlier.size)) "it cites a later step"
  let x ← D.arguments (step.inputs.flatMap (earlier.getD · [])) step
  each x D.watch
  match e.activation earlier.size with
  | none => return x
  | some σ => mapEach (D.act σ) x

def steps (e : Expression) (earlier : Array (List V)) : Nat → Check (Array (List V))
  | 0 => return earlier
  | remaining + 1 => do
    let next ← within s!"step {earlier.size}" (D.step e earlier)
    steps e (earlier.push next) remaining

def run (e : Expression) : Check V := do
  return ((← D.steps e #[] (e.last + 1)).getD e.last []).headD D.one

end Domain

end Checker
