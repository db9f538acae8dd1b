import Beyond.Screening.Tails

/-! # The induction of Lemma 8.1, for each kind of value and at either precision -/

namespace Beyond

open Paper Lean.Grind

variable {K : Type} [ArchimedeanField K] {d : Nat} {F : Family K d} {p : Precision} {k : Kind} {r : Bool}
  {U V : Region K}

/-- The value on each class, at each N and θ. -/
abbrev Values (K : Type) := Nat → Point K → Nat → K

/-- On the graphs of the family, the query has the class values `x`. -/
def Family.Gives (F : Family K d) (f : Query K d) (x : Values K) : Prop :=
  ∀ N θ (G : Member F N θ), f G.toGraph G.features = fun v => x (G.classOf v) θ N

def Family.Describes (F : Family K d) (p : Precision) (q : FamilyVector K) (x : Values K)
    (U : Region K) : Prop :=
  ∀ θ, U θ → ∀ X ∈ F.classes, Close p (x X θ) fun N => q X N θ

/-- What is known on `U` of the values of each kind. -/
def Family.Knows (F : Family K d) (p : Precision) (x : Values K) (U : Region K) : Kind → Prop
  | .bounded => ∃ c : Nat → K, F.Describes p (fun X _ _ => c X) x U
  | .linear => ∃ q, F.IsLocal q ∧ F.Describes p q x U
  | .piecewise => ∃ q : FamilyVector K,
    (∀ X ∈ F.classes, A (trackVars (F.track X)) (q X)) ∧ F.Describes p q x U
  | .final => ∀ θ θ', U θ → U θ' → θ.α = θ'.α → ∀ X ∈ F.classes, F.track X = 0 →
    Close p (x X θ) (x X θ')

/-! ## The two sums multiply errors by polynomials in N -/

theorem Close.mul_polyN {vars} {w : K → Point K → K} {x y : Nat → K} (poly : PolyN vars w)
    (h : Close p x y) (θ : Point K) : Close p (fun N => w N θ * x N) fun N => w N θ * y N := by
  obtain ⟨coeffs, _, eq⟩ := poly.expands
  simpa only [eq] using h.mul_horner _

theorem Close.agg {x y : Nat → Nat → K} (keeps : F.KeepsLocal r)
    (h : ∀ X ∈ F.classes, Close p (x X) (y X)) (θ) {X} (mem : X ∈ F.classes) :
    Close p (fun N => F.agg (N : K) θ (x · N) X) fun N => F.agg (N : K) θ (y · N) X :=
  Close.sum fun Y other => (h Y other).mul_polyN (keeps.ring X mem Y other).polyN θ

theorem Close.total {x y : Nat → Nat → K} (keeps : F.KeepsLocal r)
    (h : ∀ X ∈ F.classes, Close p (x X) (y X)) (θ) :
    Close p (fun N => F.total (N : K) θ (x · N)) fun N => F.total (N : K) θ (y · N) :=
  Close.sum fun Y mem => (h Y mem).mul_polyN (keeps.sizes Y mem) θ

namespace Family

variable {x y : Values K} {q q' : FamilyVector K}

open Classical in
/-- 1/|V|. Where N and θ give no graph, any bounded value will do. -/
noncomputable def share (F : Family K d) (θ : Point K) (N : Nat) : K :=
  let nodes := F.total (N : K) θ fun _ => 1
  if 1 ≤ nodes then nodes⁻¹ else 0

theorem abs_share_le (θ : Point K) (N : Nat) : abs (F.share θ N) ≤ 1 := by
  simp only [share]
  generalize F.total (N : K) θ _ = nodes
  split
  · have pos := Std.le_of_lt (inv_pos (show 0 < nodes by grind))
    have := OrderedRing.mul_le_mul_of_nonneg_right ‹1 ≤ nodes› pos
    rwa [Field.mul_inv_cancel (by grind), Semiring.one_mul, ← abs_of_nonneg pos] at this
  · grind [abs]

/-- The two graphs of a pair have equally many nodes. -/
theorem share_eq {θ θ' : Point K} (sizes : F.Combination F.size) (sameα : θ.α = θ'.α) :
    F.share θ = F.share θ' := by
  funext N
  have nodes : F.total (N : K) θ (fun _ => 1) = F.total (N : K) θ' fun _ => 1 :=
    (sizes.dot (.const fun _ => 1)).polyN.eq_of_agree _ (by simpa using sameα)
  rw [share, share, nodes]

theorem _root_.Beyond.Member.share_eq {N} {θ : Point K} (G : Member F N θ) (v : G.V) :
    F.share θ N = (G.nodes.length : K)⁻¹ := by
  have nodes := G.sum_nodes fun _ => (1 : K)
  rw [sum_map_const, Semiring.mul_one] at nodes
  have : ((1 : Nat) : K) ≤ G.nodes.length := cast_le (List.length_pos_of_mem (G.complete v))
  rw [Semiring.natCast_one] at this
  rw [share, ← nodes]
  exact if_pos this

theorem Describes.scale (a : K) (h : F.Describes p q x U) :
    F.Describes p (fun X N θ => a * q X N θ) (fun X θ N => a * x X θ N) U :=
  fun θ inside X mem => (h θ inside X mem).scale a

theorem Describes.add (h : F.Describes p q x U) (h' : F.Describes p q' y U) :
    F.Describes p (fun X N θ => q X N θ + q' X N θ) (fun X θ N => x X θ N + y X θ N) U :=
  fun θ inside X mem => (h θ inside X mem).add (h' θ inside X mem)

theorem Describes.relax (h : F.Describes .exact q x U) : F.Describes p q x U :=
  fun θ inside X mem => Negligible.relax (h θ inside X mem) p

namespace Knows

theorem scale (a : K) : ∀ {k}, F.Knows p x U k → F.Knows p (fun X θ N => a * x X θ N) U k
  | .bounded, ⟨_, h⟩ => ⟨_, h.scale a⟩
  | .linear, ⟨_, isLocal, h⟩ => ⟨_, isLocal.scale a, h.scale a⟩
  | .piecewise, ⟨_, rings, h⟩ => ⟨_, fun X mem => (rings X mem).scale a, h.scale a⟩
  | .final, h => fun θ θ' i i' α X mem hub => (h θ θ' i i' α X mem hub).scale a

theorem add : ∀ {k}, F.Knows p x U k → F.Knows p y U k →
    F.Knows p (fun X θ N => x X θ N + y X θ N) U k
  | .bounded, ⟨c, h⟩, ⟨c', h'⟩ => ⟨fun X => c X + c' X, h.add h'⟩
  | .linear, ⟨_, isLocal, h⟩, ⟨_, isLocal', h'⟩ => ⟨_, isLocal.add isLocal', h.add h'⟩
  | .piecewise, ⟨_, rings, h⟩, ⟨_, rings', h'⟩ =>
    ⟨_, fun X mem => (rings X mem).add (rings' X mem), h.add h'⟩
  | .final, h, h' => fun θ θ' i i' α X mem hub =>
    (h θ θ' i i' α X mem hub).add (h' θ θ' i i' α X mem hub)

theorem relax : ∀ {k}, F.Knows .exact x U k → F.Knows p x U k
  | .bounded, ⟨c, h⟩ => ⟨c, h.relax⟩
  | .linear, ⟨q, shape, h⟩ | .piecewise, ⟨q, shape, h⟩ => ⟨q, shape, h.relax⟩
  | .final, h => fun θ θ' i i' α X mem hub => Negligible.relax (h θ θ' i i' α X mem hub) p

/-- On the hub side an entry does not depend on u₁ or u₂. This is equation (6). -/
theorem final : F.Knows p x U .piecewise → F.Knows p x U .final
  | ⟨_, rings, h⟩, θ, θ', inside, inside', sameα, X, mem, hub =>
    ((h θ inside X mem).trans (.of_eq fun _ =>
      (rings X mem).polyN.eq_of_agree _ (by simpa [hub, trackVars] using sameα))).trans
      (h θ' inside' X mem).symm

theorem share (sizes : F.Combination F.size) (h : F.Knows p x U .final) :
    F.Knows p (fun X θ N => x X θ N * F.share θ N) U .final := by
  intro θ θ' inside inside' sameα X mem hub
  refine Negligible.of_le (h θ θ' inside inside' sameα X mem hub) fun N => ?_
  have := abs_mul_le (Std.le_refl (abs (x X θ N - x X θ' N))) (F.abs_share_le θ N)
  rw [Semiring.mul_one] at this
  have factor (a b c : K) : a * c - b * c = (a - b) * c := by grind
  simpa only [← share_eq sizes sameα, factor] using this

theorem total (keeps : F.KeepsLocal r) (readout : r) : F.Knows p x U .linear →
    F.Knows p (fun _ θ N => F.total (N : K) θ (x · θ N)) U .linear
  | ⟨_, isLocal, h⟩ =>
    ⟨_, isLocal.total (keeps.total readout), fun θ inside _ _ => .total keeps (h θ inside) θ⟩

theorem piecewise : F.Knows p x U .linear → F.Knows p x U .piecewise
  | ⟨q, isLocal, h⟩ => ⟨q, isLocal.1, h⟩

theorem apply {n : Nat} {f : (Fin n → K) → K} {x : Fin n → Values K}
    (kind : k = .bounded ∨ k = .final) (allowed : p = .exact ∨ Lipschitz f)
    (h : ∀ i, F.Knows p (x i) U k) : F.Knows p (fun X θ N => f (x · X θ N)) U k := by
  rcases kind with rfl | rfl
  · obtain ⟨c, h⟩ := Classical.axiomOfChoice h
    exact ⟨fun X => f (c · X), fun θ inside X mem =>
      .apply List.mem_finRange allowed fun i => h i θ inside X mem⟩
  · exact fun θ θ' inside inside' sameα X mem hub =>
      .apply List.mem_finRange allowed fun i => h i θ θ' inside inside' sameα X mem hub

/-- The one step that cuts the region into smaller cells. -/
theorem act {σ low high : K → K} (hLow : Tail σ low (-1) p) (hHigh : Tail σ high 1 p)
    (h : F.Knows p x U .piecewise) :
    Cellwise fun V => (∀ θ, V θ → U θ) → ∃ (τ : Nat → K → K) (q : FamilyVector K),
      (∀ X, τ X = low ∨ τ X = high ∨ ∃ c, τ X = fun _ => c) ∧
      (∀ X ∈ F.classes, A (trackVars (F.track X)) (q X)) ∧
      F.Describes p (fun X N θ => τ X (q X N θ)) (fun X θ N => σ (x X θ N)) V := by
  obtain ⟨q, rings, describes⟩ := h
  refine (Cellwise.forall_mem (l := F.classes) fun X mem =>
    settles (rings X mem) (fun _ => trackVars_cylindrical) hLow hHigh).mono fun V settled sub => ?_
  have (X : Nat) : ∃ τ : K → K, (τ = low ∨ τ = high ∨ ∃ c, τ = fun _ => c) ∧
      (X ∈ F.classes → ∀ θ, V θ → Close p (fun N => σ (q X N θ)) fun N => τ (q X N θ)) := by
    by_cases mem : X ∈ F.classes
    · exact (settled X mem).imp fun _ => .imp_right fun close _ => close
    · exact ⟨low, .inl rfl, (absurd · mem)⟩
  obtain ⟨τ, hτ⟩ := Classical.axiomOfChoice this
  exact ⟨τ, q, fun X => (hτ X).1, rings, fun θ inside X mem =>
    (hLow.keeps_close (describes θ (sub θ inside) X mem)).trans ((hτ X).2 mem θ inside)⟩

theorem saturate {σ : K → K} (hσ : Saturating σ p) (h : F.Knows p x U .piecewise) :
    Cellwise fun V => (∀ θ, V θ → U θ) → F.Knows p (fun X θ N => σ (x X θ N)) V .bounded := by
  obtain ⟨_, _, hLow, hHigh⟩ := hσ
  refine (h.act hLow hHigh).mono fun V settled sub => ?_
  obtain ⟨τ, q, tails, _, describes⟩ := settled sub
  refine ⟨(τ · 0), fun θ inside X mem => (describes θ inside X mem).trans (.of_eq fun _ => ?_)⟩
  rcases tails X with eq | eq | ⟨_, eq⟩ <;> simp only [eq]

theorem bend {σ low high : K → K} (polyLow : Poly [id] low) (polyHigh : Poly [id] high)
    (hLow : Tail σ low (-1) p) (hHigh : Tail σ high 1 p) (h : F.Knows p x U .piecewise) :
    Cellwise fun V => (∀ θ, V θ → U θ) → F.Knows p (fun X θ N => σ (x X θ N)) V .piecewise := by
  refine (h.act hLow hHigh).mono fun V settled sub => ?_
  obtain ⟨τ, q, tails, rings, describes⟩ := settled sub
  refine ⟨_, fun X mem => poly_mem_A (rings X mem) ?_, describes⟩
  rcases tails X with eq | eq | ⟨_, eq⟩ <;> simp only [eq, polyLow, polyHigh, Poly.const]

end Knows

end Family

theorem Screened.known {f : Query K d} (h : Screened r p k f) (keeps : F.KeepsLocal r) :
    ∃ x, F.Gives f x ∧ Cellwise (F.Knows p x · k) := by
  -- Each case gives the new class values, and then what is known of them.
  have same {f : Query K d} {x} (gives : F.Gives f x) (σ : K → K) :
      F.Gives (fun G γ v => σ (f G γ v)) fun X θ N => σ (x X θ N) :=
    fun N θ G => by simp only [gives N θ G]
  induction h with
  | feature i =>
    exact ⟨fun X _ _ => if F.feature X i then 1 else 0, fun _ _ _ => rfl,
      .of_forall fun _ => ⟨_, fun _ _ _ _ => .of_eq fun _ => rfl⟩⟩
  | @apply _ _ n f _ kind allowed _ ih =>
    obtain ⟨x, hx⟩ := Classical.axiomOfChoice ih
    exact ⟨fun X θ N => f (x · X θ N), fun N θ G => by simp only [(hx _).1 N θ G],
      (Cellwise.forall_mem (l := List.finRange n) fun i _ => (hx i).2).mono fun _ known =>
        .apply kind allowed fun i => known i (List.mem_finRange i)⟩
  | scale a _ ih =>
    obtain ⟨x, gives, known⟩ := ih
    exact ⟨_, same gives (a * ·), known.mono fun _ => .scale a⟩
  | add _ _ ihx ihy =>
    obtain ⟨x, gives, known⟩ := ihx
    obtain ⟨y, gives', known'⟩ := ihy
    exact ⟨fun X θ N => x X θ N + y X θ N, fun N θ G => by simp only [gives N θ G, gives' N θ G],
      (known.and known').mono fun _ ⟨h, h'⟩ => h.add h'⟩
  | agg _ ih =>
    obtain ⟨x, gives, known⟩ := ih
    exact ⟨fun X θ N => F.agg (N : K) θ (x · θ N) X,
      fun N θ G => by simp only [gives N θ G, G.sum_neighbours (x · θ N)],
      known.mono fun _ ⟨_, isLocal, h⟩ =>
        ⟨_, isLocal.agg keeps, fun θ i _ mem => .agg keeps (h θ i) θ mem⟩⟩
  | total readout _ ih =>
    obtain ⟨x, gives, known⟩ := ih
    exact ⟨fun _ θ N => F.total (N : K) θ (x · θ N),
      fun N θ G => by simp only [gives N θ G, G.sum_nodes (x · θ N)],
      known.mono fun _ => .total keeps readout⟩
  | mean readout _ ih =>
    obtain ⟨x, gives, known⟩ := ih
    exact ⟨fun _ θ N => F.total (N : K) θ (x · θ N) * F.share θ N,
      fun N θ G => funext fun v => by
        simp only [gives N θ G, G.sum_nodes (x · θ N), G.share_eq v, Field.div_eq_mul_inv],
      known.mono fun _ h => (h.total keeps readout).piecewise.final.share (keeps.total readout)⟩
  | saturate hσ _ ih =>
    obtain ⟨x, gives, known⟩ := ih
    exact ⟨_, same gives _, known.refine fun _ => Family.Knows.saturate hσ⟩
  | bend polyLow polyHigh hLow hHigh _ ih =>
    obtain ⟨x, gives, known⟩ := ih
    exact ⟨_, same gives _, known.refine fun _ => Family.Knows.bend polyLow polyHigh hLow hHigh⟩
  | linear _ ih => exact ih.imp fun _ => .imp_right (·.mono fun _ ⟨c, h⟩ => ⟨_, .const c, h⟩)
  | piecewise _ ih => exact ih.imp fun _ => .imp_right (·.mono fun _ => .piecewise)
  | final _ ih => exact ih.imp fun _ => .imp_right (·.mono fun _ => .final)
  | relax _ ih => exact ih.imp fun _ => .imp_right (·.mono fun _ => .relax)

end Beyond
