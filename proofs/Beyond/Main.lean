import Beyond.Criterion.Pair
import Beyond.PiecewiseAffine
import Beyond.Screening.Induction

/-! # Lemma 8.1 on any family, the separation criterion, and the two verdicts of `screen` -/

namespace Beyond

open Paper Lean.Grind

variable {K : Type} [ArchimedeanField K] {d : Nat} {p : Precision} {r : Bool}

theorem Screened.const (c : K) : Screened (d := d) r p .bounded fun _ _ _ => c :=
  .apply (n := 0) (x := Fin.elim0) (fun _ => c) (.inl rfl) (.inr ⟨0, by grind [abs]⟩) (·.elim0)

theorem screened_of_saturating {S : (K → K) → Prop} (sub : ∀ σ, S σ → Saturating σ p)
    {f : Expr K d} (h : f.ActivationsIn S) : Screened true p .linear fun G γ => f.eval G γ := by
  induction f with
  | one => exact .linear (.const 1)
  | feature i => exact .linear (.feature i)
  | scale a _ ih => exact (ih h).scale a
  | add _ _ ih₁ ih₂ => exact (ih₁ h.1).add (ih₂ h.2)
  | agg _ ih => exact (ih h).agg
  | total _ ih => exact (ih h).total rfl
  | act σ _ ih => exact .linear (.saturate (sub σ h.1) (ih h.2).piecewise)

theorem Rival.screened {f : Expr K d} (h : Rival f r) :
    Screened r .exact .linear fun G γ => f.eval G γ := by
  cases r
  case true => exact screened_of_saturating saturating_of_eventuallyConstant h
  induction h with
  | one => exact .linear (.const 1)
  | feature i => exact .linear (.feature i)
  | scale a _ ih => exact ih.scale a
  | add _ _ ih₁ ih₂ => exact ih₁.add ih₂
  | agg _ ih => exact ih.agg
  | act ec _ ih => exact .linear (.saturate (saturating_of_eventuallyConstant _ ec) ih.piecewise)

theorem equal_slopes_screened : Equal_Slopes_Screened K := by
  intro d r p x σ a saturating screened
  have split (y : K) : a * y + (σ y - a * y) = σ y := by grind
  simpa only [split] using (screened.scale a).add (screened.piecewise.saturate saturating).linear

theorem Criterion.congr {T T' : Expr K d} {F judged g low high}
    (same : NumericallyEquivalent T T') (h : Criterion T F judged g low high r) :
    Criterion T' F judged g low high r :=
  { h with differ := by simpa only [Family.Judges, Member.value, same _ _ _] using h.differ }

theorem eventually_forall_mem {I : Type} {l : List I} {P : I → Nat → Prop}
    (h : ∀ i ∈ l, Eventually (P i)) : Eventually fun N => ∀ i ∈ l, P i N := by
  induction l with
  | nil => exact .of_forall nofun
  | cons i l ih =>
    simp only [List.forall_mem_cons] at h ⊢
    exact h.1.and (ih h.2)

theorem lemma_8_1_family : Lemma_8_1_Family K := by
  intro d F r h keeps rival
  obtain ⟨x, gives, Ps, walls, known⟩ := rival.screened.known keeps
  refine ⟨Ps, walls, fun s =>
    (known s _ fun _ => id).imp fun q => .imp_right fun close θ cell => ?_⟩
  exact (eventually_forall_mem fun X mem => close_exact.mp (close θ cell X mem)).mono
    fun N eq G v => (congrFun (gives N θ G) v).trans (eq _ (G.class_mem v))

/-- The pair of graphs, on whose judged class the values `x` are close. -/
theorem Criterion.close {T : Expr K d} {F judged g low high}
    (h : Criterion T F judged g low high r)
    {x : Values K} (known : Cellwise (F.Knows p x · .final)) {R : Point K → Point K → Nat → Prop}
    (imp : ∀ θ θ', Close p (x judged θ) (x judged θ') → Eventually (R θ θ')) :
    ∃ (N : Nat) (θ θ' : Point K) (G : Member F N θ) (G' : Member F N θ') (v : G.V) (v' : G'.V),
      R θ θ' N ∧ G.classOf v = judged ∧ G'.classOf v' = judged ∧
      0 < G.value T v ∧ G'.value T v' ≤ 0 :=
  h.exists_graphs (known.mono fun _ close θ θ' inside inside' sameα =>
    imp θ θ' (close θ θ' inside inside' sameα _ h.onHubSide.1 h.onHubSide.2))

theorem no_weights : No_Weights K := by
  intro d T f r ⟨F, judged, _, _, _, criterion⟩ screened computes
  obtain ⟨x, gives, known⟩ := screened.known criterion.keepsLocal
  obtain ⟨N, θ, θ', G, G', v, v', same, hv, hv', accepts, rejects⟩ :=
    criterion.close known fun _ _ => close_exact.mp
  have pos := (computes G.toGraph _ G.booleanFeatures v).mpr accepts
  have accepts' := (computes G'.toGraph _ G'.booleanFeatures v').mp
  simp only [gives N θ G, gives N θ' G', hv, hv', ← same] at pos accepts'
  exact Std.not_lt.mpr rejects (accepts' pos)

theorem separation_criterion : Separation_Criterion K := fun d T r separated _ rival =>
  no_weights d T _ r separated rival.screened.piecewise.final

/-- The number of nodes is a polynomial in N, so its powers keep an error negligible. -/
theorem Close.mul_nodes {x y : Nat → K} (h : Close p x y) {F : Family K d}
    (keeps : F.KeepsLocal r) (θ : Point K) (k : Nat) :
    Close p (fun N => F.total (N : K) θ (fun _ => 1) ^ k * x N)
      fun N => F.total (N : K) θ (fun _ => 1) ^ k * y N := by
  induction k with
  | zero => simpa only [Semiring.pow_zero, Semiring.one_mul] using h
  | succ k ih =>
    have total (N a : K) : F.total N θ (fun _ => a) = a * F.total N θ fun _ => 1 := by
      rw [Family.total, Family.total, ← sum_map_scale]
      exact sum_map_congr (by grind)
    exact (Close.of_eq fun N => by rw [total _ (_ * _)]; grind).trans <|
      (Close.total keeps (fun _ _ => ih) θ).trans (.of_eq fun N => by rw [total]; grind)

theorem no_margin : No_Margin K := by
  intro d T f k r ⟨F, judged, _, _, _, criterion⟩ screened computes
  obtain ⟨x, gives, known⟩ := screened.known criterion.keepsLocal
  obtain ⟨N, θ, θ', G, G', v, v', small, hv, hv', accepts, rejects⟩ :=
    criterion.close known fun θ _ close => close.mul_nodes criterion.keepsLocal θ k 0 2
  have large := (computes G.toGraph _ G.booleanFeatures v).1 accepts
  have nonpos := (computes G'.toGraph _ G'.booleanFeatures v').2 rejects
  have nodes := G.sum_nodes fun _ => (1 : K)
  rw [sum_map_const, Semiring.mul_one] at nodes
  simp only [gives N θ G, gives N θ' G', hv, hv', ← nodes, Semiring.pow_zero] at large nonpos small
  have := OrderedRing.mul_nonpos_of_nonneg_of_nonpos
    (OrderedRing.natCast_nonneg (R := K) (a := G.nodes.length ^ k)) nonpos
  rw [Semiring.natCast_pow] at this
  generalize (G.nodes.length : K) ^ k = power at large small this
  clear nodes accepts rejects known gives computes
  grind [abs]

theorem saturating_no_margin : Saturating_No_Margin K := fun d T _ k separated saturating =>
  no_margin d T _ k _ separated (screened_of_saturating (fun _ => id) saturating).piecewise.final

end Beyond
