import Beyond.Hub.Local
import Beyond.Screening.Tails

/-! # The induction of Lemma 8.1, for each kind of value and at either precision -/

namespace Beyond

open Paper Lean.Grind

variable {K : Type} [ArchimedeanField K] {d : Nat} {F : HubFamily d} {p : Precision} {k : Kind}
  {U V : Region K}

/-- The value on each class, at each N and θ. -/
abbrev Values (K : Type) := HubClass → Point K → Nat → K

/-- On the graphs of the family, the query has the class values `x`. -/
def HubFamily.Gives (F : HubFamily d) (f : Query K d) (x : Values K) : Prop :=
  ∀ N θ (G : HubGraph F N θ), f G.toGraph G.features = fun v => x (G.classOf v) θ N

def HubFamily.Describes (F : HubFamily d) (p : Precision) (q : HubVector K) (x : Values K)
    (U : Region K) : Prop :=
  ∀ θ, U θ → ∀ X ∈ F.classes, Close p (x X θ) fun N => q X N θ

/-- What is known on `U` of the values of each kind. -/
def HubFamily.Knows (F : HubFamily d) (p : Precision) (x : Values K) (U : Region K) : Kind → Prop
  | .bounded => ∃ c : HubClass → K, F.Describes p (fun X _ _ => c X) x U
  | .linear => ∃ q, IsHubLocal q ∧ F.Describes p q x U
  | .piecewise => ∃ q : HubVector K, (∀ X, A X.vars (q X)) ∧ F.Describes p q x U
  | .final => ∀ θ θ', U θ → U θ' → θ.α = θ'.α → ∀ X ∈ F.classes, X.OnHubSide →
    Close p (x X θ) (x X θ')

/-! ## The two sums multiply errors by polynomials in N -/

theorem Close.agg {x y : HubClass → Nat → K} (h : ∀ X ∈ F.classes, Close p (x X) (y X)) (θ X) :
    Close p (fun N => F.agg (N : K) θ (x · N) X) fun N => F.agg (N : K) θ (y · N) X := by
  refine Close.sum fun Y mem => ?_
  have affine (N : K) :
      horner [F.matrix 0 θ X Y, F.matrix 1 θ X Y - F.matrix 0 θ X Y] N = F.matrix N θ X Y := by
    cases X <;> cases Y <;> simp only [HubFamily.matrix, horner]
    case core.core => unfold quotientMatrix; (repeat' split) <;> grind
    all_goals grind
  simpa only [affine] using (h Y mem).mul_horner [F.matrix 0 θ X Y,
    F.matrix 1 θ X Y - F.matrix 0 θ X Y]

theorem Close.total {x y : HubClass → Nat → K} (h : ∀ X ∈ F.classes, Close p (x X) (y X)) (θ) :
    Close p (fun N => F.total (N : K) θ (x · N)) fun N => F.total (N : K) θ (y · N) := by
  refine Close.sum fun Y mem => ?_
  obtain ⟨coeffs, eq⟩ : ∃ coeffs, ∀ N : K, horner coeffs N = F.size N θ Y := by
    cases Y with
    | core => exact ⟨[0, 2], by simp only [HubFamily.size, horner]; grind⟩
    | tree i => exact ⟨[0, 0, 4 * θ.α * F.count i], by simp only [HubFamily.size, horner]; grind⟩
  simpa only [eq] using (h Y mem).mul_horner coeffs

namespace HubFamily

variable {x y : Values K} {q q' : HubVector K}

open Classical in
/-- 1/|V|. Where N and θ give no graph, any bounded value will do. -/
noncomputable def share (F : HubFamily d) (θ : Point K) (N : Nat) : K :=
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
theorem share_eq {θ θ' : Point K} (sameα : θ.α = θ'.α) : F.share θ = F.share θ' := by
  have size (N : K) (X) : F.size N θ X = F.size N θ' X := by cases X <;> simp only [size, sameα]
  funext N
  have nodes : F.total (N : K) θ = F.total (N : K) θ' := by funext x; simp only [total, size]
  rw [share, share, nodes]

theorem _root_.Beyond.HubGraph.share_eq {N} {θ : Point K} (G : HubGraph F N θ) (v : G.V) :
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
  | .piecewise, ⟨_, rings, h⟩ => ⟨_, fun X => (rings X).scale a, h.scale a⟩
  | .final, h => fun θ θ' i i' α X mem hub => (h θ θ' i i' α X mem hub).scale a

theorem add : ∀ {k}, F.Knows p x U k → F.Knows p y U k →
    F.Knows p (fun X θ N => x X θ N + y X θ N) U k
  | .bounded, ⟨c, h⟩, ⟨c', h'⟩ => ⟨fun X => c X + c' X, h.add h'⟩
  | .linear, ⟨_, isLocal, h⟩, ⟨_, isLocal', h'⟩ => ⟨_, isLocal.add isLocal', h.add h'⟩
  | .piecewise, ⟨_, rings, h⟩, ⟨_, rings', h'⟩ => ⟨_, fun X => (rings X).add (rings' X), h.add h'⟩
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
      (rings X).polyN.eq_of_agree _ (by simpa [hub.vars] using sameα))).trans
      (h θ' inside' X mem).symm

theorem share (h : F.Knows p x U .final) :
    F.Knows p (fun X θ N => x X θ N * F.share θ N) U .final := by
  intro θ θ' inside inside' sameα X mem hub
  refine Negligible.of_le (h θ θ' inside inside' sameα X mem hub) fun N => ?_
  have := abs_mul_le (Std.le_refl (abs (x X θ N - x X θ' N))) (F.abs_share_le θ N)
  rw [Semiring.mul_one] at this
  have factor (a b c : K) : a * c - b * c = (a - b) * c := by grind
  simpa only [← share_eq sameα, factor] using this

theorem total : F.Knows p x U .linear →
    F.Knows p (fun _ θ N => F.total (N : K) θ (x · θ N)) U .linear
  | ⟨_, isLocal, h⟩ => ⟨_, isLocal.total F, fun θ inside _ _ => .total (h θ inside) θ⟩

theorem piecewise : F.Knows p x U .linear → F.Knows p x U .piecewise
  | ⟨q, isLocal, h⟩ => ⟨q, isLocal.entry, h⟩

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
    Cellwise fun V => (∀ θ, V θ → U θ) → ∃ (τ : HubClass → K → K) (q : HubVector K),
      (∀ X, τ X = low ∨ τ X = high ∨ ∃ c, τ X = fun _ => c) ∧ (∀ X, A X.vars (q X)) ∧
      F.Describes p (fun X N θ => τ X (q X N θ)) (fun X θ N => σ (x X θ N)) V := by
  obtain ⟨q, rings, describes⟩ := h
  refine (Cellwise.forall_mem (l := F.classes) fun X _ =>
    settles (rings X) (fun _ => X.cylindrical) hLow hHigh).mono fun V settled sub => ?_
  have (X : HubClass) : ∃ τ : K → K, (τ = low ∨ τ = high ∨ ∃ c, τ = fun _ => c) ∧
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
  refine ⟨_, fun X => poly_mem_A (rings X) ?_, describes⟩
  rcases tails X with eq | eq | ⟨_, eq⟩ <;> simp only [eq, polyLow, polyHigh, Poly.const]

end Knows

end HubFamily

theorem Screened.known {f : Query K d} (h : Screened p k f) (F : HubFamily d) :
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
      known.mono fun _ ⟨_, isLocal, h⟩ => ⟨_, isLocal.agg F, fun θ i X _ => .agg (h θ i) θ X⟩⟩
  | total _ ih =>
    obtain ⟨x, gives, known⟩ := ih
    exact ⟨fun _ θ N => F.total (N : K) θ (x · θ N),
      fun N θ G => by simp only [gives N θ G, G.sum_nodes (x · θ N)],
      known.mono fun _ => .total⟩
  | mean _ ih =>
    obtain ⟨x, gives, known⟩ := ih
    exact ⟨fun _ θ N => F.total (N : K) θ (x · θ N) * F.share θ N,
      fun N θ G => funext fun v => by
        simp only [gives N θ G, G.sum_nodes (x · θ N), G.share_eq v, Field.div_eq_mul_inv],
      known.mono fun _ h => h.total.piecewise.final.share⟩
  | saturate hσ _ ih =>
    obtain ⟨x, gives, known⟩ := ih
    exact ⟨_, same gives _, known.refine fun _ => HubFamily.Knows.saturate hσ⟩
  | bend polyLow polyHigh hLow hHigh _ ih =>
    obtain ⟨x, gives, known⟩ := ih
    exact ⟨_, same gives _, known.refine fun _ => HubFamily.Knows.bend polyLow polyHigh hLow hHigh⟩
  | linear _ ih => exact ih.imp fun _ => .imp_right (·.mono fun _ ⟨c, h⟩ => ⟨_, .const c, h⟩)
  | piecewise _ ih => exact ih.imp fun _ => .imp_right (·.mono fun _ => .piecewise)
  | final _ ih => exact ih.imp fun _ => .imp_right (·.mono fun _ => .final)
  | relax _ ih => exact ih.imp fun _ => .imp_right (·.mono fun _ => .relax)

end Beyond
