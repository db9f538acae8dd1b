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

/-- No expression with eventually constant activations, whatever its coefficients, and with or
without `total`, is Boolean equivalent to `T`. -/
def NeedsReLU (T : Expr K d) : Prop :=
  ∀ f : Expr K d, f.ActivationsIn EventuallyConstant → ¬ BooleanEquivalent f T

/-- Every nonempty set with an upper bound has a least one. Up to isomorphism, the reals are the
one such field; `Beyond/Reals.lean` has them. -/
def Complete (K : Type) [ArchimedeanField K] : Prop :=
  ∀ S : K → Prop, (∃ s, S s) → (∃ B, ∀ s, S s → s ≤ B) →
    ∃ L, (∀ s, S s → s ≤ L) ∧ ∀ B, (∀ s, S s → s ≤ B) → L ≤ B

/-! ## Hub families -/

/-- The paper's five classes, and those of the trees that hang from O. `tree 0` is the root. -/
inductive HubClass where
  | core (X : Class)
  | tree (i : Nat)
  deriving DecidableEq

def HubClass.OnHubSide : HubClass → Prop
  | core X => X = .O
  | tree _ => True

/-- In place of the regular graph inside O, 2Nα copies of one tree hang from each node of O.
If the tree has no classes, the regular graph stays, and the graphs are the paper's. -/
structure HubFamily (d : Nat) where
  treeClasses : Nat
  /-- The number of nodes that class `i` has in one tree. -/
  count : Nat → Nat
  /-- The number of neighbours that a node of class `i` has in class `j`. -/
  links : Nat → Nat → Nat
  feature : HubClass → Fin d → Bool

namespace HubFamily

variable (F : HubFamily d)

def classes : List HubClass :=
  [.core .O, .core .W₁p, .core .W₁m, .core .W₂p, .core .W₂m] ++ (List.range F.treeClasses).map .tree

def matrix (N : K) (θ : Point K) : HubClass → HubClass → K
  | .core X, .core Y =>
    if X = .O ∧ Y = .O ∧ 0 < F.treeClasses then 0 else quotientMatrix N θ X Y
  | .core X, .tree j => if X = .O ∧ j = 0 then 2 * N * θ.α else 0
  | .tree i, .core Y => if i = 0 ∧ Y = .O then 1 else 0
  | .tree i, .tree j => F.links i j

def size (N : K) (θ : Point K) : HubClass → K
  | .core _ => 2 * N
  | .tree i => 2 * N * (2 * N * θ.α) * F.count i

/-- Two classes of the tree are not joined, or the later one holds children of the earlier. -/
def Consistent : Prop :=
  F.count 0 = 1 ∧ ∀ j < F.treeClasses, 0 < F.count j ∧ F.links j j = 0 ∧ ∀ i < j,
    F.links i j = 0 ∧ F.links j i = 0 ∨ F.links j i = 1 ∧ F.count j = F.count i * F.links i j

def InTheta (θ : Point K) : Prop :=
  if F.treeClasses = 0 then θ.InTheta
  else (0 < θ.u₁ ∧ θ.u₁ < 1) ∧ (0 < θ.u₂ ∧ θ.u₂ < 1) ∧ 0 < θ.α

end HubFamily

/-- Any graph with the family's class sizes and neighbour counts at N and θ. -/
structure HubGraph (F : HubFamily d) (N : Nat) (θ : Point K) extends Graph where
  classOf : V → HubClass
  class_mem : ∀ v, classOf v ∈ F.classes
  class_size : ∀ X ∈ F.classes, (nodes.countP (classOf · = X) : Nat) = F.size (N : K) θ X
  equitable : ∀ v, ∀ Y ∈ F.classes,
    ((toGraph.neighbours v).countP (classOf · = Y) : Nat) = F.matrix (N : K) θ (classOf v) Y

def HubGraph.features {F : HubFamily d} {N} {θ : Point K} (G : HubGraph F N θ) : G.V → Fin d → K :=
  fun v i => if F.feature (G.classOf v) i then 1 else 0

def HubGraph.value {F : HubFamily d} {N} {θ : Point K} (G : HubGraph F N θ) (h : Expr K d) :
    G.V → K := h.eval G.toGraph G.features

/-- Definition 6.2, with every class of the tree in A₀. -/
def IsHubLocal (q : HubClass → K → Point K → K) : Prop :=
  IsLocal (fun X => q (.core X)) ∧ ∀ i, A₀ (q (.tree i))

/-! ## The separation criterion -/

def InBox (low high θ : Point K) : Prop :=
  (low.u₁ ≤ θ.u₁ ∧ θ.u₁ ≤ high.u₁) ∧ (low.u₂ ≤ θ.u₂ ∧ θ.u₂ ≤ high.u₂) ∧
  (low.α ≤ θ.α ∧ θ.α ≤ high.α)

/-- On `B`, as `move` raises one coordinate by h, g moves one way, and by at least a fixed
multiple of h. So it does if its partial derivative is bounded away from 0. -/
def Steep (g : Point K → K) (B : Point K → Prop) (move : Point K → K → Point K) : Prop :=
  ∃ c, ∀ θ h, 0 < h → B θ → B (move θ h) → h ≤ c * (g (move θ h) - g θ)

/-- For all large admissible N, the family has a node of class `X` at which T's value has `P`. -/
def HubFamily.Eventually (F : HubFamily d) (T : Expr K d) (X : HubClass) (θ : Point K)
    (P : K → Prop) : Prop :=
  ∃ N₀, ∀ N, N₀ ≤ N → Admissible θ N → ∃ (G : HubGraph F N θ) (v : G.V),
    G.classOf v = X ∧ P (G.value T v)

/-- The conditions of `docs/mathematics.md`, for the wall g = 0 in the box from `low` to `high`. -/
structure Criterion (T : Expr K d) (F : HubFamily d) (judged : HubClass) (g : Point K → K)
    (low high : Point K) : Prop where
  onHubSide : judged.OnHubSide
  polynomial : Poly [Point.u₁, Point.u₂, Point.α] g
  interior : low.u₁ < high.u₁ ∧ low.u₂ < high.u₂ ∧ low.α < high.α
  crossing : (∃ θ, InBox low high θ ∧ g θ < 0) ∧ ∃ θ, InBox low high θ ∧ 0 < g θ
  steep₁ : Steep g (InBox low high) fun θ h => { θ with u₁ := θ.u₁ + h }
  steep₂ : Steep g (InBox low high) fun θ h => { θ with u₂ := θ.u₂ + h }
  accepts : ∀ θ, InBox low high θ → θ.Rational → 0 < g θ → F.Eventually T judged θ (0 < ·)
  rejects : ∀ θ, InBox low high θ → θ.Rational → g θ < 0 → F.Eventually T judged θ (· ≤ 0)

/-- What a separation certificate establishes. -/
def Separated (T : Expr K d) : Prop := ∃ F judged g low high, Criterion T F judged g low high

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

/-- The networks in which no activation matters. -/
inductive Screened : Precision → Kind → Query K d → Prop
  | feature {p} (i) : Screened p .bounded fun _ γ v => γ v i
  /-- Any function of n values at the node; with n = 0, a constant. -/
  | apply {p k n} (f : (Fin n → K) → K) {x : Fin n → Query K d} :
    k = .bounded ∨ k = .final → p = .exact ∨ Lipschitz f → (∀ i, Screened p k (x i)) →
    Screened p k fun G γ v => f fun i => x i G γ v
  | scale {p k x} (a : K) : Screened p k x → Screened p k fun G γ v => a * x G γ v
  | add {p k x y} : Screened p k x → Screened p k y → Screened p k fun G γ v => x G γ v + y G γ v
  | agg {p x} : Screened p .linear x →
    Screened p .linear fun G γ v => ((G.neighbours v).map (x G γ)).sum
  | total {p x} : Screened p .linear x → Screened p .linear fun G γ _ => (G.nodes.map (x G γ)).sum
  /-- The mean over all nodes, which no sum may read. -/
  | mean {p x} : Screened p .linear x →
    Screened p .final fun G γ _ => (G.nodes.map (x G γ)).sum / G.nodes.length
  | saturate {p x σ} : Saturating σ p → Screened p .piecewise x →
    Screened p .bounded fun G γ v => σ (x G γ v)
  /-- An activation with polynomial tails, such as ReLU. -/
  | bend {p x σ low high} : Poly [id] low → Poly [id] high → Tail σ low (-1) p → Tail σ high 1 p →
    Screened p .piecewise x → Screened p .piecewise fun G γ v => σ (x G γ v)
  | linear {p x} : Screened p .bounded x → Screened p .linear x
  | piecewise {p x} : Screened p .linear x → Screened p .piecewise x
  | final {p x} : Screened p .piecewise x → Screened p .final x
  | relax {k x} : Screened .exact k x → Screened .margin k x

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

def Hub_Family_Exists : Prop :=
  ∀ d (F : HubFamily d) (θ : Point K) N, F.Consistent → F.InTheta θ → Admissible θ N →
    ∃ G : HubGraph F N θ, ∀ X ∈ F.classes, ∃ v, G.classOf v = X

/-- Lemma 8.1, on every hub family, with d features and with `total`. -/
def Lemma_8_1_Hub : Prop :=
  ∀ d (F : HubFamily d) (h : Expr K d), h.ActivationsIn EventuallyConstant →
    ∃ Ps : List (Point K → K), (∀ p ∈ Ps, Nonzero p ∧ Cylindrical p) ∧
      ∀ s : SignAssignment K, ∃ q : HubClass → K → Point K → K, IsHubLocal q ∧
        ∀ θ, (∀ p ∈ Ps, if s p then 0 < p θ else p θ < 0) →
          ∃ N₀, ∀ N, N₀ ≤ N → ∀ (G : HubGraph F N θ) v, G.value h v = q (G.classOf v) N θ

def Separation_Criterion : Prop := ∀ d (T : Expr K d), Separated T → NeedsReLU T

def EStar_Separated : Prop := Separated (eStar : Expr K 1)

/-- "No weights can compute it". -/
def No_Weights : Prop :=
  ∀ d (T : Expr K d) f, Separated T → Screened .exact .final f →
    ¬ ∀ G γ, BooleanFeatures γ → ∀ v, (0 < f G γ v ↔ 0 < T.eval G γ v)

/-- "No weights can compute it with a margin". -/
def No_Margin : Prop :=
  ∀ d (T : Expr K d) f k, Separated T → Screened .margin .final f → ¬ ComputesWithMargin f T k

/-- An activation whose two tails have one slope keeps a value of the kind `linear`. -/
def Equal_Slopes_Screened : Prop :=
  ∀ d p (x : Query K d) (σ : K → K) a, Saturating (fun x => σ x - a * x) p → Screened p .linear x →
    Screened p .linear fun G γ v => σ (x G γ v)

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
