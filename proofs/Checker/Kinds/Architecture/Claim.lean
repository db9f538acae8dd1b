import Checker.Kinds.Separation.Claim

/-! # What an accepted certificate for an architecture means

A step stands for a whole tensor, of any width and with any weights. So its meaning is a set of
units: all that some weights could put there. The kinds only serve the proof. -/

namespace Checker

open Paper Beyond

inductive Operation where
  | input | affine | neighbours | sum | mean | act (σ : Activation) | rectifier | tails
  | saturating | smoothRectifier | lipschitz | any

/-- As a file spells them. A smooth function stands for its whole class. -/
def Operation.names : List (String × Operation) :=
  [("input", .input), ("affine", .affine), ("neighbours", .neighbours), ("sum", .sum),
    ("mean", .mean), ("rectifier", .rectifier), ("tails", .tails), ("lipschitz", .lipschitz),
    ("any", .any)] ++
  ["tanh", "sigmoid", "erf"].map (·, .saturating) ++
  ["gelu", "gelu_tanh", "silu", "mish", "softplus", "elu", "selu", "celu", "log_sigmoid"].map
    (·, .smoothRectifier)

def Operation.named (name : String) : Operation := (names.lookup name).getD .any

/-- `args` are the numbers of earlier steps. -/
structure Tensor where
  op : Operation
  args : List Nat

/-- 0 to 4 stand for bounded, linear, piecewise, final and unknown. -/
structure KindedTensor extends Tensor where
  (kind near : Nat)

structure Architecture where
  margin : Bool
  steps : List KindedTensor
  separation : Separation

variable {K : Type} [ArchimedeanField K] {d : Nat}

/-- The affine combinations of the units in `X`, with any weights. -/
inductive Affine (X : Query K d → Prop) : Query K d → Prop
  | const (c : K) : Affine X fun _ _ _ => c
  | unit {x} : X x → Affine X x
  | scale {x} (a : K) : Affine X x → Affine X fun G γ v => a * x G γ v
  | add {x y} : Affine X x → Affine X y → Affine X fun G γ v => x G γ v + y G γ v

def PolynomialTails (σ : K → K) (p : Precision) : Prop :=
  ∃ low high, Poly [id] low ∧ Poly [id] high ∧ Tail σ low (-1) p ∧ Tail σ high 1 p

/-- `f` is a function in `S` of one value in `X`. -/
def OfOne (S : (K → K) → Prop) (X : Query K d → Prop) (f : Query K d) : Prop :=
  ∃ σ x, S σ ∧ X x ∧ f = fun G γ v => σ (x G γ v)

/-- `f` is a function of values in `X`: any with `exact`, and a Lipschitz one with `margin`. -/
def OfSeveral (p : Precision) (X : Query K d → Prop) (f : Query K d) : Prop :=
  ∃ (n : Nat) (g : (Fin n → K) → K) (x : Fin n → Query K d),
    (p = .exact ∨ Lipschitz g) ∧ (∀ i, X (x i)) ∧ f = fun G γ v => g fun i => x i G γ v

/-- The units that an operation makes from the values in `X`. -/
def Operation.Makes (X : Query K d → Prop) (f : Query K d) : Operation → Prop
  | input => ∃ g : (Fin d → K) → K, f = fun _ γ v => g (γ v)
  | affine => X f
  | neighbours => ∃ x y, X x ∧ X y ∧ f = fun G γ v => x G γ v + ((G.neighbours v).map (y G γ)).sum
  | sum => ∃ x y z, X x ∧ X y ∧ X z ∧ f = fun G γ v =>
    x G γ v + ((G.neighbours v).map (y G γ)).sum + (G.nodes.map (z G γ)).sum
  | mean => ∃ x, X x ∧ f = fun G γ _ => (G.nodes.map (x G γ)).sum / (G.nodes.length : K)
  | act σ => OfOne (· = σ.eval) X f
  | rectifier =>
    OfOne (fun σ => PolynomialTails σ .exact ∧ Lipschitz fun x : Unit → K => σ (x ())) X f
  | tails => OfOne (PolynomialTails · .exact) X f
  | saturating => OfOne (Saturating · .margin) X f
  | smoothRectifier => OfOne (PolynomialTails · .margin) X f
  | lipschitz => OfSeveral .margin X f
  | any => OfSeveral .exact X f

/-- For some widths and weights, `f` is a unit of step `i`. -/
def IsUnit (steps : List Tensor) (i : Nat) (f : Query K d) : Prop :=
  ∃ step, steps[i]? = some step ∧
    step.op.Makes (Affine fun x => ∃ a ∈ step.args, ∃ _ : a < i, IsUnit steps a x) f
termination_by i

/-- `f` is read off the last step's units, by any rule or, with `margin`, by any Lipschitz one. -/
def IsOutput (p : Precision) (steps : List Tensor) (f : Query K d) : Prop :=
  OfSeveral p (Affine (IsUnit steps (steps.length - 1))) f

def NoWeightsCompute (steps : List Tensor) (T : Expr K d) : Prop :=
  ∀ f, IsOutput .exact steps f →
    ¬ ∀ G γ, BooleanFeatures γ → ∀ v, (0 < f G γ v ↔ 0 < T.eval G γ v)

def NoWeightsComputeWithMargin (steps : List Tensor) (T : Expr K d) : Prop :=
  ∀ f k, IsOutput .margin steps f → ¬ ComputesWithMargin f T k

def Architecture.RulesOut (c : Architecture) (T : Expr K d) : Prop :=
  match c.margin with
  | false => NoWeightsCompute (c.steps.map (·.toTensor)) T
  | true => NoWeightsComputeWithMargin (c.steps.map (·.toTensor)) T

def Architecture.Holds (K : Type) [ArchimedeanField K] (c : Architecture) : Prop :=
  ∀ d, c.separation.expression.features ≤ d →
    c.RulesOut (c.separation.expression.meaning : Expr K d)

end Checker
