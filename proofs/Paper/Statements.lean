/-!
# "The Boolean Power of ReLU" (arXiv 2608.12617): definitions and statements

This is the one file to hold against the paper. It imports nothing and proves nothing.
What goes beyond the paper is stated in `Beyond/Statements.lean`.
Each statement below is proved by the theorem of the same name in lower case:
`Paper/Axioms.lean` checks that, and pins the axioms.

Sets are predicates. The paper's Σ is written `S`, and its ℝ is `K`.
-/

namespace Paper

open Lean.Grind (Field OrderedRing Semiring Ring)
open Classical

-- Natural numbers and integers are read as elements of `K` where one is expected.
attribute [scoped instance low] Semiring.natCast Ring.intCast

/-- An Archimedean ordered field. Core Lean has no reals; they are one such field. -/
class ArchimedeanField (K : Type) extends
    Field K, LE K, LT K, Std.IsLinearOrder K, Std.LawfulOrderLT K, OrderedRing K where
  archimedean : ∀ x : K, ∃ n : Nat, x < n

variable {K : Type} [ArchimedeanField K] {d : Nat}

/-! ## Section 2: preliminaries -/

/-- A finite simple undirected graph. `nodes` lists each node once. -/
structure Graph where
  V : Type
  nodes : List V
  nodup : nodes.Nodup
  complete : ∀ v, v ∈ nodes
  adj : V → V → Bool
  symm : ∀ u v, adj u v = adj v u
  loopless : ∀ v, adj v v = false

def Graph.neighbours (G : Graph) (v : G.V) : List G.V := G.nodes.filter (G.adj v)

def Graph.degree (G : Graph) (v : G.V) : Nat := (G.neighbours v).length

/-- Expressions over `d` features. `agg` is ◇. `total`, the sum over all nodes, is for
`Beyond/`: the paper's grammar, `MPLang`, has no rule for it. -/
inductive Expr (K : Type) (d : Nat) where
  | one
  | feature (i : Fin d)
  | scale (a : K) (e : Expr K d)
  | add (e₁ e₂ : Expr K d)
  | agg (e : Expr K d)
  | act (σ : K → K) (e : Expr K d)
  | total (e : Expr K d)

/-- The paper's grammar of Σ-MPLang. -/
inductive MPLang (S : (K → K) → Prop) : Expr K d → Prop
  | one : MPLang S .one
  | feature (i) : MPLang S (.feature i)
  | scale (a) {e} : MPLang S e → MPLang S (.scale a e)
  | add {e₁ e₂} : MPLang S e₁ → MPLang S e₂ → MPLang S (.add e₁ e₂)
  | agg {e} : MPLang S e → MPLang S (.agg e)
  | act {σ e} : S σ → MPLang S e → MPLang S (.act σ e)

/-- The value e(G, γ)(v). -/
def Expr.eval (G : Graph) (γ : G.V → Fin d → K) : Expr K d → G.V → K
  | one, _ => 1
  | feature i, v => γ v i
  | scale a e, v => a * e.eval G γ v
  | add e₁ e₂, v => e₁.eval G γ v + e₂.eval G γ v
  | agg e, v => ((G.neighbours v).map (e.eval G γ)).sum
  | act σ e, v => σ (e.eval G γ v)
  | total e, _ => (G.nodes.map (e.eval G γ)).sum

def Expr.sub (e₁ e₂ : Expr K d) : Expr K d := add e₁ (scale (-1) e₂)

noncomputable def relu (x : K) : K := if x ≤ 0 then 0 else x

noncomputable def trRelu (x : K) : K := if x ≤ 0 then 0 else if x ≤ 1 then x else 1

noncomputable def bool (x : K) : K := if 0 < x then 1 else 0

noncomputable def sgn (x : K) : K := if 0 < x then 1 else if x = 0 then 0 else -1

def BooleanFeatures {G : Graph} (γ : G.V → Fin d → K) : Prop := ∀ v i, γ v i = 0 ∨ γ v i = 1

/-- Definition 2.1: numerical equivalence, on all embedded graphs. -/
def NumericallyEquivalent (e e' : Expr K d) : Prop := ∀ G γ v, e.eval G γ v = e'.eval G γ v

/-- Definition 2.1: Boolean equivalence, on the Boolean-featured graphs. -/
def BooleanEquivalent (e e' : Expr K d) : Prop :=
  ∀ G γ, BooleanFeatures γ → ∀ v, (0 < e.eval G γ v ↔ 0 < e'.eval G γ v)

/-- Definition 2.2. -/
def EventuallyConstant (σ : K → K) : Prop :=
  ∃ xLow xHigh cLow cHigh : K,
    xLow ≤ xHigh ∧ (∀ x, x ≤ xLow → σ x = cLow) ∧ (∀ x, xHigh ≤ x → σ x = cHigh)

/-- Equation (1): E⋆ = ◇ReLU(2◇P − ◇1 + 1) − ◇1 + 4. -/
noncomputable def eStar : Expr K 1 :=
  let z : Expr K 1 := .add (.sub (.scale 2 (.agg (.feature 0))) (.agg .one)) .one
  .add (.sub (.agg (.act relu z)) (.agg .one)) (.scale 4 .one)

/-! ## Section 4: the graph family -/

/-- A parameter point θ. -/
structure Point (K : Type) where
  u₁ : K
  u₂ : K
  α : K

/-- θ ∈ Θ. -/
def Point.InTheta (θ : Point K) : Prop :=
  (1 / 4 < θ.u₁ ∧ θ.u₁ < 1 / 3) ∧ (1 / 4 < θ.u₂ ∧ θ.u₂ < 1 / 3) ∧ (1 / 2 < θ.α ∧ θ.α < 2 / 3)

def IsInteger (x : K) : Prop := ∃ m : Int, x = m

def IsRational (x : K) : Prop := ∃ n : Nat, 0 < n ∧ IsInteger (n * x)

def Point.Rational (θ : Point K) : Prop := IsRational θ.u₁ ∧ IsRational θ.u₂ ∧ IsRational θ.α

/-- N is θ-admissible. -/
def Admissible (θ : Point K) (N : Nat) : Prop :=
  1 ≤ N ∧ IsInteger (N * θ.u₁) ∧ IsInteger (N * θ.u₂) ∧ IsInteger (2 * N * θ.α)

/-- The classes O, W₁⁺, W₁⁻, W₂⁺, W₂⁻. -/
inductive Class where
  | O | W₁p | W₁m | W₂p | W₂m
  deriving DecidableEq

/-- The quotient matrix D, with rᵢ, bᵢ and t as in equation (3). -/
def quotientMatrix (N : K) (θ : Point K) : Class → Class → K
  | .O, .O => 2 * N * θ.α
  | .O, _ | _, .O => 1
  | .W₁p, .W₁p | .W₁m, .W₁m => N * (1 + θ.u₁)
  | .W₁p, .W₁m | .W₁m, .W₁p => N * (1 - θ.u₁)
  | .W₂p, .W₂p | .W₂m, .W₂m => N * (1 + θ.u₂)
  | .W₂p, .W₂m | .W₂m, .W₂p => N * (1 - θ.u₂)
  | _, _ => 0

/-- The feature P. -/
def Class.feature : Class → K
  | W₁p | W₂p => 1
  | O | W₁m | W₂m => 0

/-- A graph G_N(θ), for any choice of the regular gadgets and the matchings. -/
structure FamilyGraph (N : Nat) (θ : Point K) extends Graph where
  classOf : V → Class
  class_size : ∀ X, nodes.countP (classOf · = X) = 2 * N
  equitable : ∀ v Y,
    ((toGraph.neighbours v).countP (classOf · = Y) : Nat) = quotientMatrix (N : K) θ (classOf v) Y

/-- The value h(G_N(θ))(v). -/
def FamilyGraph.value {N} {θ : Point K} (G : FamilyGraph N θ) (h : Expr K 1) (v : G.V) : K :=
  h.eval G.toGraph (fun v _ => (G.classOf v).feature) v

/-! ## Section 6: asymptotic locality

A polynomial is identified with its function, which loses nothing over an infinite field. -/

/-- ℝ[vars]: the functions built from constants and the listed variables by sum and product. -/
inductive Poly {X : Type} (vars : List (X → K)) : (X → K) → Prop
  | const (c : K) : Poly vars fun _ => c
  | var {x} : x ∈ vars → Poly vars x
  | add {p q} : Poly vars p → Poly vars q → Poly vars fun θ => p θ + q θ
  | mul {p q} : Poly vars p → Poly vars q → Poly vars fun θ => p θ * q θ

/-- ℝ[N, vars]: the same with one more variable, N. -/
inductive PolyN {X : Type} (vars : List (X → K)) : (K → X → K) → Prop
  | coeff {a} : Poly vars a → PolyN vars fun _ θ => a θ
  | N : PolyN vars fun N _ => N
  | add {p q} : PolyN vars p → PolyN vars q → PolyN vars fun N θ => p N θ + q N θ
  | mul {p q} : PolyN vars p → PolyN vars q → PolyN vars fun N θ => p N θ * q N θ

def Cylindrical (p : Point K → K) : Prop :=
  Poly [Point.α] p ∨ Poly [Point.u₁, Point.α] p ∨ Poly [Point.u₂, Point.α] p

def Nonzero (p : Point K → K) : Prop := ∃ θ, p θ ≠ 0

/-- A sign assignment; `true` is +1 and `false` is −1. Only its values on 𝒫 affect a cell. -/
abbrev SignAssignment (K : Type) := (Point K → K) → Bool

/-- Definition 6.1: θ lies in the cell Θ_s of the finite set `Ps`. -/
def Cell (Ps : List (Point K → K)) (s : SignAssignment K) (θ : Point K) : Prop :=
  θ.InTheta ∧ ∀ p ∈ Ps, if s p then 0 < p θ else p θ < 0

/-- ℝ + N ℝ[N, vars]. -/
def A (vars : List (Point K → K)) (q : K → Point K → K) : Prop :=
  ∃ c p, PolyN vars p ∧ ∀ N θ, q N θ = c + N * p N θ

abbrev A₀ : (K → Point K → K) → Prop := A [Point.α]
abbrev A₁ : (K → Point K → K) → Prop := A [Point.u₁, Point.α]
abbrev A₂ : (K → Point K → K) → Prop := A [Point.u₂, Point.α]

/-- For each class, a function of N and θ. Those of a local vector are polynomials. -/
abbrev ClassVector (K : Type) := Class → K → Point K → K

/-- Definition 6.2. -/
structure IsLocal (q : ClassVector K) : Prop where
  O : A₀ (q .O)
  w₁ : A₀ fun N θ => q .W₁p N θ + q .W₁m N θ
  w₂ : A₀ fun N θ => q .W₂p N θ + q .W₂m N θ
  W₁p : A₁ (q .W₁p)
  W₁m : A₁ (q .W₁m)
  W₂p : A₂ (q .W₂p)
  W₂m : A₂ (q .W₂m)

/-- Definition 6.3 holds for `h` with the polynomials `Ps` and the class-vectors `Φ`. -/
structure AsymptoticallyLocalWith (h : Expr K 1) (Ps : List (Point K → K))
    (Φ : SignAssignment K → ClassVector K) : Prop where
  cylindrical : ∀ p ∈ Ps, Nonzero p ∧ Cylindrical p
  isLocal : ∀ s, (∃ θ, Cell Ps s θ) → IsLocal (Φ s)
  describes : ∀ s θ, Cell Ps s θ → θ.Rational → ∃ N₀, ∀ N, Admissible θ N → N₀ ≤ N →
    ∀ (G : FamilyGraph N θ) v, G.value h v = Φ s (G.classOf v) N θ

/-- Definition 6.3. -/
def AsymptoticallyLocal (h : Expr K 1) : Prop := ∃ Ps Φ, AsymptoticallyLocalWith h Ps Φ

/-! ## The paper's statements -/

variable (K)

/-- On all embedded graphs, with any number of real features. -/
def Proposition_3_1 : Prop :=
  ∀ d (e : Expr K d), MPLang (· = trRelu) e →
    ∃ e', MPLang (· = relu) e' ∧ NumericallyEquivalent e e'

/-- The main theorem, with its witness E⋆ named. -/
def Theorem_3_2 : Prop :=
  ∀ S : (K → K) → Prop, (∀ σ, S σ → EventuallyConstant σ) →
    MPLang (· = relu) (eStar : Expr K 1) ∧ ∀ f, MPLang S f → ¬ BooleanEquivalent f eStar

/-- Strict containment, for every number d ≥ 1 of Boolean features. -/
def Corollary_3_3 : Prop :=
  ∀ d, 1 ≤ d →
    (∀ f : Expr K d, MPLang (· = trRelu) f → ∃ e, MPLang (· = relu) e ∧ BooleanEquivalent f e) ∧
    ∃ e : Expr K d, MPLang (· = relu) e ∧ ∀ f, MPLang (· = trRelu) f → ¬ BooleanEquivalent f e

def Equation_2 : Prop :=
  ∀ G (γ : G.V → Fin 1 → K), BooleanFeatures γ → ∀ v,
    (0 < eStar.eval G γ v ↔
      0 < ((G.neighbours v).map fun w =>
            relu (2 * ((G.neighbours w).countP (γ · 0 = 1) : Nat) - (G.degree w : K) + 1)).sum
          - (G.degree v : K) + 4)

def Equation_4 : Prop :=
  ∀ (θ : Point K) N, θ.InTheta → Admissible θ N → ∀ u ∈ [θ.u₁, θ.u₂],
    let r := N * (1 + u); let b := N * (1 - u); let t := 2 * N * θ.α
    (0 < b ∧ b < N ∧ N < r ∧ r < 2 * N) ∧ (N < t ∧ t < 2 * N) ∧ r + b = 2 * N ∧ r - b = 2 * N * u

/-- `edge a b` joins node `a` of one side to node `b` of the other. -/
def Lemma_4_1_Bipartite : Prop :=
  ∀ n d, d ≤ n → ∃ edge : Fin n → Fin n → Bool,
    (∀ a, (List.finRange n).countP (edge a ·) = d) ∧ (∀ b, (List.finRange n).countP (edge · b) = d)

def Lemma_4_1_Regular : Prop :=
  ∀ n d, n % 2 = 0 → d < n → ∃ edge : Fin n → Fin n → Bool,
    (∀ a b, edge a b = edge b a) ∧ (∀ a, edge a a = false) ∧
    ∀ a, (List.finRange n).countP (edge a ·) = d

/-- For any activations, and with `total` too. -/
def Lemma_5_1 : Prop :=
  ∀ N (θ : Point K) (G : FamilyGraph N θ) h u v,
    G.classOf u = G.classOf v → G.value h u = G.value h v

def Equation_5 : Prop :=
  ∀ N (θ : Point K) (G : FamilyGraph N θ) v,
    (G.degree v : K) = if G.classOf v = .O then 2 * N * θ.α + 4 else 2 * (N : K) + 1

def Proposition_5_2 : Prop :=
  ∀ N (θ : Point K), θ.InTheta → Admissible θ N → ∀ (G : FamilyGraph N θ) o, G.classOf o = .O →
    G.value eStar o = 2 * N * (θ.u₁ + θ.u₂ - θ.α) ∧ (0 < G.value eStar o ↔ θ.α < θ.u₁ + θ.u₂)

/-- On each cell, the value on O is eventually one polynomial in N and α. -/
def Equation_6 : Prop :=
  ∀ (h : Expr K 1) Ps Φ, AsymptoticallyLocalWith h Ps Φ → ∀ s, ∃ F : K → K → K,
    A₀ (fun N θ => F N θ.α) ∧
    ∀ θ, Cell Ps s θ → θ.Rational → ∃ N₀, ∀ N, Admissible θ N → N₀ ≤ N →
      ∀ (G : FamilyGraph N θ) o, G.classOf o = .O → G.value h o = F N θ.α

/-- Every nonempty open set holds a cube, here with centre `c` and radius `ε`. -/
def Fact_7_1 : Prop :=
  ∀ n (p : (Fin n → K) → K), Poly ((List.finRange n).map fun i x => x i) p →
    ∀ (c : Fin n → K) ε, 0 < ε → (∀ x, (∀ i, c i - ε < x i ∧ x i < c i + ε) → p x = 0) →
      ∀ x, p x = 0

def Lemma_8_1 : Prop :=
  ∀ S : (K → K) → Prop, (∀ σ, S σ → EventuallyConstant σ) →
    ∀ h, MPLang S h → AsymptoticallyLocal h

/-! ## The statements are not vacuous -/

def Rat_Is_Archimedean : Prop := ∀ x : Rat, ∃ n : Nat, x < n

def Eventually_Constant_Examples : Prop :=
  EventuallyConstant (K := K) trRelu ∧ EventuallyConstant (K := K) bool ∧
  EventuallyConstant (K := K) sgn ∧
  ¬ EventuallyConstant (K := K) relu ∧ ¬ EventuallyConstant (K := K) id

def Admissible_Exists : Prop :=
  ∀ θ : Point K, θ.Rational → ∀ N₀, ∃ N, Admissible θ N ∧ N₀ ≤ N

def Family_Exists : Prop :=
  ∀ (θ : Point K) N, θ.InTheta → Admissible θ N → Nonempty (FamilyGraph N θ)

/-- The remark in Definition 6.1: the cells are disjoint and cover Θ ∖ Z(𝒫). -/
def Cells_Partition : Prop :=
  ∀ (Ps : List (Point K → K)) θ,
    ((∃ s, Cell Ps s θ) ↔ θ.InTheta ∧ ∀ p ∈ Ps, p θ ≠ 0) ∧
    ∀ s s', Cell Ps s θ → Cell Ps s' θ → ∀ p ∈ Ps, s p = s' p

def EStar_Not_Local : Prop := ¬ AsymptoticallyLocal (eStar : Expr K 1)

end Paper
