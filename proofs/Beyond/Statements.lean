import Paper.Statements

/-!
# Beyond the paper: definitions and statements

Nothing here is the paper's, and nothing is proved here. Each statement is proved by the theorem of
the same name in lower case: `Beyond/Axioms.lean` checks that, and pins the axioms.
-/

namespace Beyond

open Paper Classical

variable {K : Type} [ArchimedeanField K] {d : Nat}

/-- Every activation of the expression lies in `S`. Unlike `MPLang`, this allows `total`. -/
def _root_.Paper.Expr.ActivationsIn (S : (K → K) → Prop) : Expr K d → Prop
  | .one | .feature _ => True
  | .scale _ e | .agg e | .total e => e.ActivationsIn S
  | .add e₁ e₂ => e₁.ActivationsIn S ∧ e₂.ActivationsIn S
  | .act σ e => S σ ∧ e.ActivationsIn S

/-- Its activations are eventually constant. It may use `total` only if `readout` is true. -/
def Rival (f : Expr K d) : (readout : Bool) → Prop
  | true => f.ActivationsIn EventuallyConstant
  | false => MPLang EventuallyConstant f

/-- No expression with eventually constant activations, whatever its coefficients, is Boolean
equivalent to `T`. That covers those with `total`, unless `readout` is given as false. -/
def NeedsReLU (T : Expr K d) (readout := true) : Prop :=
  ∀ f : Expr K d, Rival f readout → ¬ BooleanEquivalent f T

/-- Every nonempty set with an upper bound has a least one. Up to isomorphism, the reals are the
one such field; `Beyond/Reals.lean` has them. -/
def Complete (K : Type) [ArchimedeanField K] : Prop :=
  ∀ S : K → Prop, (∃ s, S s) → (∃ B, ∀ s, S s → s ≤ B) →
    ∃ L, (∀ s, S s → s ≤ L) ∧ ∀ B, (∀ s, S s → s ≤ B) → L ≤ B

/-! ## Families of graphs -/

/-- A family, by its quotient. Its classes are numbered, and counts depend on N and θ. -/
structure Family (K : Type) (d : Nat) where
  classCount : Nat
  size : Nat → K → Point K → K
  /-- D: the number of neighbours that a node of the first class has in the second. -/
  matrix : Nat → Nat → K → Point K → K
  feature : Nat → Fin d → Bool
  /-- 1 or 2, or 0 on the hub side. -/
  track : Nat → Nat
  group : Nat → Nat
  weight : Nat → K

/-- The parameters that a value on this track may mention. -/
def trackVars : Nat → List (Point K → K)
  | 1 => [Point.u₁, Point.α]
  | 2 => [Point.u₂, Point.α]
  | _ => [Point.α]

def IsNatural (x : K) : Prop := ∃ n : Nat, x = n

namespace Family

variable (F : Family K d)

def classes : List Nat := List.range F.classCount

/-- The weighted sum over group `g`. It takes the place of the paper's pair sum. -/
def groupSum (g : Nat) (x : Nat → K) : K :=
  ((F.classes.filter (F.group · = g)).map fun X => F.weight X * x X).sum

/-- Definition 6.2, for the family's tracks and groups. -/
def IsLocal (q : Nat → K → Point K → K) : Prop :=
  (∀ X ∈ F.classes, A (trackVars (F.track X)) (q X)) ∧
  ∀ g, A₀ fun N θ => F.groupSum g (q · N θ)

/-- The row is a combination of the groups' weights, with factors in A₀. -/
def Combination (row : Nat → K → Point K → K) : Prop :=
  ∃ factor : Nat → K → Point K → K, (∀ g, A₀ (factor g)) ∧
    ∀ Y ∈ F.classes, ∀ N θ, row Y N θ = factor (F.group Y) N θ * F.weight Y

/-- The conditions under which ◇ keeps a vector local, and with `readout` so does `total`. -/
structure KeepsLocal (readout : Bool) : Prop where
  sizes : ∀ X ∈ F.classes, PolyN [Point.u₁, Point.u₂, Point.α] (F.size X)
  ring : ∀ X ∈ F.classes, ∀ Y ∈ F.classes, A (trackVars (F.track X)) (F.matrix X Y)
  apart : ∀ X ∈ F.classes, ∀ Y ∈ F.classes,
    F.track X = 0 ∨ F.track Y = 0 ∨ F.track X = F.track Y ∨ ∀ N θ, F.matrix X Y N θ = 0
  alone : ∀ X ∈ F.classes, F.track X = 0 →
    F.weight X ≠ 0 ∧ F.classes.filter (F.group · = F.group X) = [X]
  groups : ∀ g, F.Combination fun Y N θ => F.groupSum g (F.matrix · Y N θ)
  total : readout → F.Combination F.size

/-- The conditions under which there is a graph at N and θ. -/
structure Fits (N : K) (θ : Point K) : Prop where
  size : ∀ X ∈ F.classes, IsNatural (F.size X N θ - 1)
  even : ∀ X ∈ F.classes, F.matrix X X N θ = 0 ∨ IsNatural (F.size X N θ / 2)
  edges : ∀ X ∈ F.classes, ∀ Y ∈ F.classes,
    F.size X N θ * F.matrix X Y N θ = F.size Y N θ * F.matrix Y X N θ
  count : ∀ X ∈ F.classes, ∀ Y ∈ F.classes, IsNatural (F.matrix X Y N θ) ∧
    IsNatural (F.size Y N θ - F.matrix X Y N θ - if X = Y then 1 else 0)

end Family

/-- Any graph with the family's class sizes and neighbour counts at N and θ. -/
structure Member (F : Family K d) (N : Nat) (θ : Point K) extends Graph where
  classOf : V → Nat
  class_mem : ∀ v, classOf v ∈ F.classes
  class_size : ∀ X ∈ F.classes, (nodes.countP (classOf · = X) : Nat) = F.size X N θ
  equitable : ∀ v, ∀ Y ∈ F.classes,
    ((toGraph.neighbours v).countP (classOf · = Y) : Nat) = F.matrix (classOf v) Y N θ

def Member.features {F : Family K d} {N θ} (G : Member F N θ) : G.V → Fin d → K :=
  fun v i => if F.feature (G.classOf v) i then 1 else 0

def Member.value {F : Family K d} {N θ} (G : Member F N θ) (h : Expr K d) : G.V → K :=
  h.eval G.toGraph G.features

/-! ## The separation criterion -/

def InBox (low high θ : Point K) : Prop :=
  (low.u₁ ≤ θ.u₁ ∧ θ.u₁ ≤ high.u₁) ∧ (low.u₂ ≤ θ.u₂ ∧ θ.u₂ ≤ high.u₂) ∧
  (low.α ≤ θ.α ∧ θ.α ≤ high.α)

/-- On `B`, as `move` raises one coordinate by h, g moves one way, and by at least a fixed
multiple of h. So it does if its partial derivative is bounded away from 0. -/
def Steep (g : Point K → K) (B : Point K → Prop) (move : Point K → K → Point K) : Prop :=
  ∃ c, ∀ θ h, 0 < h → B θ → B (move θ h) → h ≤ c * (g (move θ h) - g θ)

/-- A multiple of g is u₁, or α, plus a function of the other two; and it keeps points rational.
So the wall has rational points. -/
def Solvable (g : Point K → K) : Prop :=
  ∃ c, (∀ θ, θ.Rational → IsRational (c * g θ)) ∧
    ((∀ θ h, c * g { θ with u₁ := θ.u₁ + h } = c * g θ + h) ∨
      ∀ θ h, c * g { θ with α := θ.α + h } = c * g θ + h)

/-- `P` holds of all large multiples of some number. -/
def Periodically (P : Nat → Prop) : Prop := ∃ M, 0 < M ∧ ∃ N₀, ∀ N, N₀ ≤ N → M ∣ N → P N

/-- At each rational point of `B`, the family has graphs in which T has this verdict on `X`. -/
def Family.Judges (F : Family K d) (T : Expr K d) (X : Nat) (B : Point K → Prop)
    (accepts : Bool) : Prop :=
  ∀ θ, B θ → θ.Rational → Periodically fun N =>
    ∃ (G : Member F N θ) (v : G.V), G.classOf v = X ∧ (0 < G.value T v ↔ accepts)

/-- The conditions of `docs/mathematics.md`, for the wall g = 0 in the box from `low` to `high`. -/
structure Criterion (T : Expr K d) (F : Family K d) (judged : Nat) (g : Point K → K)
    (low high : Point K) (readout := true) : Prop where
  keepsLocal : F.KeepsLocal readout
  onHubSide : judged ∈ F.classes ∧ F.track judged = 0
  polynomial : Poly [Point.u₁, Point.u₂, Point.α] g
  interior : low.u₁ < high.u₁ ∧ low.u₂ < high.u₂ ∧ low.α < high.α
  crossing : (∃ θ, InBox low high θ ∧ g θ < 0) ∧ ∃ θ, InBox low high θ ∧ 0 < g θ
  steep₁ : Steep g (InBox low high) fun θ h => { θ with u₁ := θ.u₁ + h }
  steep₂ : Steep g (InBox low high) fun θ h => { θ with u₂ := θ.u₂ + h }
  /-- The verdict where g > 0 is not that where g < 0, or not that on the wall. -/
  differ : ∃ accepts, F.Judges T judged (fun θ => InBox low high θ ∧ 0 < g θ) accepts ∧
    (F.Judges T judged (fun θ => InBox low high θ ∧ g θ < 0) (!accepts) ∨
      Solvable g ∧ F.Judges T judged (fun θ => InBox low high θ ∧ g θ = 0) (!accepts))

/-- What a separation certificate establishes. -/
def Separated (T : Expr K d) (readout := true) : Prop :=
  ∃ F judged g low high, Criterion T F judged g low high readout

/-! ## What `screen` rules out -/

/-- A value at each node of each graph with features: a unit of a network, with its weights. -/
abbrev Query (K : Type) (d : Nat) := (G : Graph) → (G.V → Fin d → K) → G.V → K

noncomputable def abs (x : K) : K := if x < 0 then -x else x

def Lipschitz {I : Type} (f : (I → K) → K) : Prop :=
  ∃ L, ∀ x y δ, 0 ≤ δ → (∀ i, abs (x i - y i) ≤ δ) → abs (f x - f y) ≤ L * δ

/-- Whether no weights compute the target, or only none with a margin. -/
inductive Precision where
  | exact | margin

/-- Towards +∞ if `s` is 1, and −∞ if it is −1, σ equals τ, or nears it faster than any power. -/
def Tail (σ τ : K → K) (s : K) : Precision → Prop
  | .exact => ∃ B, ∀ x, B ≤ s * x → σ x = τ x
  | .margin => Lipschitz (fun x : Unit → K => σ (x ())) ∧
    ∀ k : Nat, ∃ B, ∀ x, B ≤ s * x → abs x ^ k * abs (σ x - τ x) ≤ 1

/-- With `exact`, σ is eventually constant. With `margin`, it is rapidly saturating. -/
def Saturating (σ : K → K) (p : Precision) : Prop :=
  ∃ low high, Tail σ (fun _ => low) (-1) p ∧ Tail σ (fun _ => high) 1 p

/-- The three kinds of value of `docs/mathematics.md`, and `final` ones, which no sum may read. -/
inductive Kind where
  | bounded | linear | piecewise | final

/-- The networks in which no activation matters. They read all nodes only if `r` is true. -/
inductive Screened (r : Bool) : Precision → Kind → Query K d → Prop
  | feature {p} (i) : Screened r p .bounded fun _ γ v => γ v i
  /-- Any function of n values at the node; with n = 0, a constant. -/
  | apply {p k n} (f : (Fin n → K) → K) {x : Fin n → Query K d} :
    k = .bounded ∨ k = .final → p = .exact ∨ Lipschitz f → (∀ i, Screened r p k (x i)) →
    Screened r p k fun G γ v => f fun i => x i G γ v
  | scale {p k x} (a : K) : Screened r p k x → Screened r p k fun G γ v => a * x G γ v
  | add {p k x y} : Screened r p k x → Screened r p k y →
    Screened r p k fun G γ v => x G γ v + y G γ v
  | agg {p x} : Screened r p .linear x →
    Screened r p .linear fun G γ v => ((G.neighbours v).map (x G γ)).sum
  | total {p x} : r → Screened r p .linear x →
    Screened r p .linear fun G γ _ => (G.nodes.map (x G γ)).sum
  /-- The mean over all nodes, which no sum may read. -/
  | mean {p x} : r → Screened r p .linear x →
    Screened r p .final fun G γ _ => (G.nodes.map (x G γ)).sum / G.nodes.length
  | saturate {p x σ} : Saturating σ p → Screened r p .piecewise x →
    Screened r p .bounded fun G γ v => σ (x G γ v)
  /-- An activation with polynomial tails, such as ReLU. -/
  | bend {p x σ low high} : Poly [id] low → Poly [id] high → Tail σ low (-1) p → Tail σ high 1 p →
    Screened r p .piecewise x → Screened r p .piecewise fun G γ v => σ (x G γ v)
  | linear {p x} : Screened r p .bounded x → Screened r p .linear x
  | piecewise {p x} : Screened r p .linear x → Screened r p .piecewise x
  | final {p x} : Screened r p .piecewise x → Screened r p .final x
  | relax {k x} : Screened r .exact k x → Screened r .margin k x

/-- `f` is at least 1/|V|ᵏ at the nodes that T accepts, and at most 0 at the others. -/
def ComputesWithMargin (f : Query K d) (T : Expr K d) (k : Nat) : Prop :=
  ∀ G γ, BooleanFeatures γ → ∀ v,
    (0 < T.eval G γ v → 1 ≤ (G.nodes.length : K) ^ k * f G γ v) ∧ (T.eval G γ v ≤ 0 → f G γ v ≤ 0)

/-- On the reals, exp is the one such function: see `Exp_Exists`. -/
def IsExp (E : K → K) : Prop := (∀ x y, E (x + y) = E x * E y) ∧ ∀ x, 1 + x ≤ E x

/-! ## Networks that never count -/

/-- The nodes over which `v` aggregates: its neighbours, those and itself, or all. -/
inductive Scope where
  | neighbours | withSelf | all

def Scope.nodes (G : Graph) (v : G.V) : Scope → List G.V
  | neighbours => G.neighbours v
  | withSelf => v :: G.neighbours v
  | all => G.nodes

/-- A message, or a weight, is any function of n values at the receiver and at the sender. -/
def message {n} (m : (Fin n → K) → (Fin n → K) → K) (x : Fin n → Query K d) (G : Graph)
    (γ : G.V → Fin d → K) (v u : G.V) : K :=
  m (fun i => x i G γ v) fun i => x i G γ u

inductive NeverCounts : Query K d → Prop
  | feature (i) : NeverCounts fun _ γ v => γ v i
  | apply {n} (f : (Fin n → K) → K) {x : Fin n → Query K d} : (∀ i, NeverCounts (x i)) →
    NeverCounts fun G γ v => f fun i => x i G γ v
  /-- A weighted mean: the mean itself, and softmax attention. -/
  | mean {n} (s : Scope) (w m) {x : Fin n → Query K d} : (∀ i, NeverCounts (x i)) →
    NeverCounts fun G γ v =>
      ((s.nodes G v).map fun u => message w x G γ v u * message m x G γ v u).sum /
      ((s.nodes G v).map (message w x G γ v)).sum
  /-- Any function of the set of messages: max and min. -/
  | select {n} (s : Scope) (f : (K → Prop) → K) (m) {x : Fin n → Query K d} :
    (∀ i, NeverCounts (x i)) →
    NeverCounts fun G γ v => f (· ∈ (s.nodes G v).map (message m x G γ v))
  /-- A sum weighted by the two degrees: c a b is 1/√(ab) in GCN, and 1/b for a random walk. -/
  | normalise {n} (s : Scope) (c : Nat → Nat → K) (m) {x : Fin n → Query K d} :
    (∀ a, 0 < a → a * c a a = 1) → (∀ i, NeverCounts (x i)) →
    NeverCounts fun G γ v => ((s.nodes G v).map fun u =>
      c (s.nodes G v).length (s.nodes G u).length * message m x G γ v u).sum
  /-- Any readout over all nodes, their sum among them. -/
  | pool {n} (f : (Fin n → K) → List (Fin n → K) → K) {x : Fin n → Query K d} :
    (∀ i, NeverCounts (x i)) →
    NeverCounts fun G γ v => f (x · G γ v) (G.nodes.map fun u => (x · G γ u))

def Regular (G : Graph) : Prop := ∃ degree, 0 < degree ∧ ∀ v, G.degree v = degree

/-! ## What no message passing tells apart -/

/-- Networks of at most `l` layers, with any functions and any aggregations of multisets. If
`readout` is true, they may also aggregate over all nodes. -/
inductive MessagePassing (readout : Bool) : Nat → Query K d → Prop
  | feature {l} (i) : MessagePassing readout l fun _ γ v => γ v i
  | apply {l n} (f : (Fin n → K) → K) {x : Fin n → Query K d} :
    (∀ i, MessagePassing readout l (x i)) → MessagePassing readout l fun G γ v => f (x · G γ v)
  | layer {l n} (f : (Fin n → K) → List (Fin n → K) → K) {x : Fin n → Query K d} :
    (∀ own a b, a.Perm b → f own a = f own b) → (∀ i, MessagePassing readout l (x i)) →
    MessagePassing readout (l + 1) fun G γ v =>
      f (x · G γ v) ((G.neighbours v).map fun u => (x · G γ u))
  | pool {l n} (f : (Fin n → K) → List (Fin n → K) → K) {x : Fin n → Query K d} : readout →
    (∀ own a b, a.Perm b → f own a = f own b) → (∀ i, MessagePassing readout l (x i)) →
    MessagePassing readout l fun G γ v => f (x · G γ v) (G.nodes.map fun u => (x · G γ u))

/-- `v` lies in a copy of `F` in `G`, which is an induced one if `induced` is true. -/
def InCopy (induced : Bool) (F G : Graph) (v : G.V) : Prop :=
  ∃ φ : F.V → G.V, (∀ a b, φ a = φ b → a = b) ∧ (∃ a, φ a = v) ∧
    ∀ a b, (F.adj a b → G.adj (φ a) (φ b)) ∧ (induced → G.adj (φ a) (φ b) → F.adj a b)

/-- No network of any depth tells the nodes in a copy of `F`, induced or not, from the others. -/
def Undetectable (K : Type) [ArchimedeanField K] (F : Graph) : Prop :=
  ∃ (G H : Graph) (v : G.V) (w : H.V), InCopy true F G v ∧ ¬ InCopy false F H w ∧
    ∀ d l (f : Query K d), MessagePassing true l f → f G (fun _ _ => 0) v = f H (fun _ _ => 0) w

/-! ## For the findings on the paper's informal sentences -/

/-- z − (3/10)◇1, where z = 2◇P − ◇1 + 1. -/
def tilted : Expr K 1 :=
  .sub (.add (.sub (.scale 2 (.agg (.feature 0))) (.agg .one)) .one) (.scale (3 / 10) (.agg .one))

/-- For all large N, `h` has the value `c` on class `X` of G_N(θ). -/
def EventuallyEquals (h : Expr K 1) (θ : Point K) (X : Class) (c : K) : Prop :=
  ∃ N₀, ∀ N, N₀ ≤ N → ∀ (G : FamilyGraph N θ) v, G.classOf v = X → G.value h v = c

/-- σ is a linear function plus an eventually constant one. -/
def EqualTailSlopes (σ : K → K) : Prop := ∃ a, EventuallyConstant fun x => σ x - a * x

noncomputable def softshrink (x : K) : K := if 1 < x then x - 1 else if x < -1 then x + 1 else 0

noncomputable def leakyRelu (slope x : K) : K := if x ≤ 0 then slope * x else x

/-- Continuous, with finitely many affine pieces. -/
inductive PiecewiseAffine : (K → K) → Prop
  | affine (a b : K) : PiecewiseAffine fun x => a * x + b
  | glue {σ τ} (b : K) : PiecewiseAffine σ → PiecewiseAffine τ → σ b = τ b →
    PiecewiseAffine fun x => if x ≤ b then σ x else τ x

def RationalCoefficients : Expr K d → Prop
  | .one | .feature _ => True
  | .scale a e => IsRational a ∧ RationalCoefficients e
  | .add e₁ e₂ => RationalCoefficients e₁ ∧ RationalCoefficients e₂
  | .agg e | .act _ e | .total e => RationalCoefficients e

/-! ## The statements -/

variable (K)

def Reals_Exist : Prop := ∃ (R : Type) (_ : ArchimedeanField R), Complete R

def Exp_Exists : Prop := Complete K → ∃ E : K → K, IsExp E ∧ ∀ F, IsExp F → F = E

def Lemma_8_1_Total : Prop :=
  ∀ h : Expr K 1, h.ActivationsIn EventuallyConstant → AsymptoticallyLocal h

def Theorem_3_2_Total : Prop :=
  ∀ f : Expr K 1, f.ActivationsIn EventuallyConstant → ¬ BooleanEquivalent f eStar

def Members_Exist : Prop :=
  ∀ d (F : Family K d) (N : Nat) θ, F.Fits N θ →
    ∃ G : Member F N θ, ∀ X ∈ F.classes, ∃ v, G.classOf v = X

/-- Lemma 8.1, on every family that meets the conditions, and with d features. -/
def Lemma_8_1_Family : Prop :=
  ∀ d (F : Family K d) readout (h : Expr K d), F.KeepsLocal readout → Rival h readout →
    ∃ Ps : List (Point K → K), (∀ p ∈ Ps, Nonzero p ∧ Cylindrical p) ∧
      ∀ s : SignAssignment K, ∃ q, F.IsLocal q ∧
        ∀ θ, (∀ p ∈ Ps, if s p then 0 < p θ else p θ < 0) →
          ∃ N₀, ∀ N, N₀ ≤ N → ∀ (G : Member F N θ) v, G.value h v = q (G.classOf v) N θ

def Separation_Criterion : Prop :=
  ∀ d (T : Expr K d) readout, Separated T readout → NeedsReLU T readout

def EStar_Separated : Prop := Separated (eStar : Expr K 1)

/-- "No weights can compute it". -/
def No_Weights : Prop :=
  ∀ d (T : Expr K d) f r, Separated T r → Screened r .exact .final f →
    ¬ ∀ G γ, BooleanFeatures γ → ∀ v, (0 < f G γ v ↔ 0 < T.eval G γ v)

/-- "No weights can compute it with a margin". -/
def No_Margin : Prop :=
  ∀ d (T : Expr K d) f k r, Separated T r → Screened r .margin .final f →
    ¬ ComputesWithMargin f T k

/-- An activation whose two tails have one slope keeps a value of the kind `linear`. -/
def Equal_Slopes_Screened : Prop :=
  ∀ d r p (x : Query K d) (σ : K → K) a, Saturating (fun x => σ x - a * x) p →
    Screened r p .linear x → Screened r p .linear fun G γ v => σ (x G γ v)

/-- In particular, an expression whose activations are rapidly saturating has no margin. -/
def Saturating_No_Margin : Prop :=
  ∀ d (T f : Expr K d) k, Separated T → f.ActivationsIn (Saturating · .margin) →
    ¬ ComputesWithMargin (fun G γ => f.eval G γ) T k

def Sigmoid_Tanh_Saturate : Prop :=
  ∀ E : K → K, IsExp E → Saturating (fun x => 1 / (1 + E (-x))) .margin ∧
    Saturating (fun x => (E x - E (-x)) / (E x + E (-x))) .margin

/-- ReLU, hardtanh and their kin may stand beside them. -/
def Piecewise_Affine_Tails : Prop :=
  ∀ σ : K → K, PiecewiseAffine σ → (EventuallyConstant σ → Saturating σ .margin) ∧
    ∃ low high, Poly [id] low ∧ Poly [id] high ∧ Tail σ low (-1) .margin ∧ Tail σ high 1 .margin

/-- A network that never counts has one value on all regular graphs of one size whose nodes have
the features `a`. -/
def Regular_Graphs_Agree : Prop :=
  ∀ d (f : Query K d) (a : Fin d → K) G G', NeverCounts f → Regular G → Regular G' →
    G.nodes.length = G'.nodes.length → ∀ v v', f G (fun _ => a) v = f G' (fun _ => a) v'

/-- So C₆ and K₆ keep it from computing E⋆. -/
def Never_Counts_Misses_EStar : Prop :=
  ∀ f : Query K 1, NeverCounts f →
    ¬ ∀ G γ, BooleanFeatures γ → ∀ v, (0 < f G γ v ↔ 0 < eStar.eval G γ v)

/-- Every expression is such a network, whatever its activations. -/
def Expressions_Pass_Messages : Prop :=
  ∀ d (e : Expr K d), ∃ l, MessagePassing true l fun G γ => e.eval G γ

/-! ### Findings, none of which affects a numbered result -/

/-- The abstract's "subclass" fails for some eventually constant σ. The hypothesis says that `K`
holds the golden ratio, as the reals do. -/
def Containment_Fails : Prop :=
  ∀ φ : K, φ * φ = φ + 1 → 1 < φ →
    ∃ σ : K → K, EventuallyConstant σ ∧
      ∃ e : Expr K 1, MPLang (· = σ) e ∧ ∀ f, MPLang (· = relu) f → ¬ BooleanEquivalent e f

def Golden_Ratio_Exists : Prop := Complete K → ∃ φ : K, φ * φ = φ + 1 ∧ 1 < φ

/-- Containment does hold for continuous piecewise-affine activations. -/
def Piecewise_Affine_Contained : Prop :=
  ∀ d (e : Expr K d), MPLang PiecewiseAffine e →
    ∃ f, MPLang (· = relu) f ∧ NumericallyEquivalent e f

/-- And, on Boolean features, whenever all values are rational. -/
def Rational_Contained : Prop :=
  ∀ d (e : Expr K d), RationalCoefficients e →
    MPLang (fun σ => EventuallyConstant σ ∧ ∀ x, IsRational x → IsRational (σ x)) e →
    ∃ f, MPLang (· = relu) f ∧ BooleanEquivalent e f

/-- Section 3's "depends only on N and α" holds only within a cell: on O, ◇TrReLU(z − (3/10)◇1)
is eventually the number of uᵢ above 3/10. -/
def Value_Depends_On_Cell : Prop :=
  ∀ θ : Point K, θ.InTheta →
    EventuallyEquals (.agg (.act trRelu tilted)) θ .O (bool (θ.u₁ - 3 / 10) + bool (θ.u₂ - 3 / 10))

/-- On a wall, the values of both neighbouring cells can be wrong. -/
def Wall_Value_Differs : Prop :=
  ∀ θ : Point K, EventuallyEquals (.act trRelu (.add tilted (.scale (4 / 5) .one))) θ .W₁p
    (if θ.u₁ < 3 / 10 then 0 else if θ.u₁ = 3 / 10 then 1 / 2 else 1)

/-- Lemma 8.1 and Theorem 3.2 hold for every activation whose two tails have one slope. -/
def Equal_Slopes_Local : Prop :=
  ∀ f : Expr K 1, f.ActivationsIn EqualTailSlopes →
    AsymptoticallyLocal f ∧ ¬ BooleanEquivalent f eStar

/-- So unboundedness is not the dividing line. -/
def Softshrink_Unbounded : Prop :=
  EqualTailSlopes (softshrink : K → K) ∧ ∀ B : K, ∃ x, B < softshrink x

/-- With the slope −1, this is the absolute value. -/
def Leaky_ReLU_Defines_EStar : Prop :=
  ∀ slope : K, slope ≠ 1 → ∃ e, MPLang (· = leakyRelu slope) e ∧ NumericallyEquivalent e eStar

/-- In Definition 2.2, x₋ = x₊ forces σ to be constant, and `bool` has no least x₊. -/
def Bool_No_Least_Threshold : Prop :=
  (∀ (σ : K → K) x₀ cLow cHigh, (∀ x, x ≤ x₀ → σ x = cLow) → (∀ x, x₀ ≤ x → σ x = cHigh) →
    ∀ x y, σ x = σ y) ∧
  ∀ xHigh : K, (∃ c, ∀ x, xHigh ≤ x → bool x = c) ↔ 0 < xHigh

/-- The N that are admissible for some θ ∈ Θ. -/
def Family_Sizes : Prop :=
  ∀ N, (∃ θ : Point K, θ.InTheta ∧ Admissible θ N) ↔ N = 7 ∨ N = 10 ∨ N = 11 ∨ 13 ≤ N

end Beyond
