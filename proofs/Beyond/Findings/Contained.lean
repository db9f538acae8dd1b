import Beyond.PiecewiseAffine
import Beyond.Sums

/-! # Two broad cases in which the abstract's containment holds -/

namespace Beyond

open Paper Lean.Grind

variable {K : Type} [ArchimedeanField K] {d : Nat} {σ : K → K}

theorem FromReLU.expression (h : FromReLU σ) {e : Expr K d} (inner : MPLang (· = Paper.relu) e) :
    ∃ f, MPLang (· = Paper.relu) f ∧ ∀ G γ v, f.eval G γ v = σ (e.eval G γ v) := by
  induction h with
  | const c => exact ⟨_, .scale c .one, fun _ _ _ => Semiring.mul_one c⟩
  | id => exact ⟨e, inner, fun _ _ _ => rfl⟩
  | scale a _ ih => obtain ⟨f, hf, eq⟩ := ih; exact ⟨_, hf.scale a, by simp [Expr.eval, eq]⟩
  | relu _ ih => obtain ⟨f, hf, eq⟩ := ih; exact ⟨_, .act rfl hf, by simp [Expr.eval, eq]⟩
  | add _ _ ih ih' =>
    obtain ⟨f, hf, eq⟩ := ih
    obtain ⟨f', hf', eq'⟩ := ih'
    exact ⟨_, hf.add hf', by simp [Expr.eval, eq, eq']⟩

theorem piecewise_affine_contained : Piecewise_Affine_Contained K := by
  intro d e h
  induction h with
  | one => exact ⟨_, .one, fun _ _ _ => rfl⟩
  | feature i => exact ⟨_, .feature i, fun _ _ _ => rfl⟩
  | scale a _ ih =>
    obtain ⟨f, hf, eq⟩ := ih
    exact ⟨_, hf.scale a, fun G γ v => congrArg (a * ·) (eq G γ v)⟩
  | agg _ ih =>
    obtain ⟨f, hf, eq⟩ := ih
    exact ⟨_, hf.agg, fun G γ v => by simp only [Expr.eval, funext (eq G γ)]⟩
  | add _ _ ih ih' =>
    obtain ⟨f, hf, eq⟩ := ih
    obtain ⟨f', hf', eq'⟩ := ih'
    exact ⟨_, hf.add hf', fun G γ v => by simp only [Expr.eval, eq G γ v, eq' G γ v]⟩
  | act pieces _ ih =>
    obtain ⟨f, hf, eq⟩ := ih
    obtain ⟨g, hg, eq'⟩ := pieces.fromReLU.expression hf
    exact ⟨g, hg, fun G γ v => by rw [eq', ← eq G γ v]; rfl⟩

/-! ## Rational values lie on a grid that does not depend on the graph -/

theorem intCast_le {m n : Int} (le : m ≤ n) : (m : K) ≤ n :=
  OrderedAdd.sub_nonneg_iff.mp
    (Ring.intCast_sub (α := K) n m ▸ OrderedRing.nonneg_intCast_of_nonneg _ (by omega))

/-- One denominator serves for all the numbers that have `P`. -/
def OnGrid (P : K → Prop) : Prop := ∃ M : Nat, 0 < M ∧ ∀ x, P x → IsInteger (M * x)

/-- On the integers from `low` to `low + n`, and constant beyond, σ is a sum of n clamps. -/
theorem interpolate (rational : ∀ m : Int, IsRational (σ m)) (low : Int) (n : Nat) :
    ∃ ρ : K → K, FromReLU ρ ∧ (∀ m : Int, ρ m = σ (max low (min m (low + n)) : Int)) ∧
      OnGrid fun y => ∃ m : Int, y = ρ m := by
  have clamp (x b : K) : (x ≤ b → relu (x + -b) + -1 * relu (x + -(b + 1)) = 0) ∧
      (b + 1 ≤ x → relu (x + -b) + -1 * relu (x + -(b + 1)) = 1) := by clear rational; grind [relu]
  induction n with
  | zero =>
    obtain ⟨M, pos, whole⟩ := rational low
    exact ⟨_, .const (σ low), fun m => by congr; omega, M, pos, fun _ ⟨_, eq⟩ => eq ▸ whole⟩
  | succ n ih =>
    obtain ⟨ρ, built, agrees, M, pos, whole⟩ := ih
    obtain ⟨M', pos', whole'⟩ := rational (low + (n + 1 : Nat))
    let step (x : K) := relu (x + -(low + n : Int)) + -1 * relu (x + -((low + n : Int) + 1))
    let jump := σ (low + (n + 1 : Nat) : Int) - σ (low + n : Int)
    have value (m : Int) :
        ρ m + jump * step m = σ (max low (min m (low + (n + 1 : Nat))) : Int) := by
      rw [agrees]
      by_cases before : m ≤ low + n
      · have : (m : K) ≤ (low + n : Int) := intCast_le before
        rw [show step m = 0 from (clamp _ _).1 this, Semiring.mul_zero, Semiring.add_zero]
        congr 2; omega
      · have : ((low + n + 1 : Int) : K) ≤ m := intCast_le (by omega)
        rw [Ring.intCast_add, Ring.intCast_one] at this
        rw [show step m = 1 from (clamp _ _).2 this,
          show max low (min m (low + n)) = low + n by omega,
          show max low (min m (low + (n + 1 : Nat))) = low + (n + 1 : Nat) by omega]
        exact (show ∀ a b : K, a + (b - a) * 1 = b by clear agrees whole rational clamp; grind) _ _
    refine ⟨fun x => ρ x + jump * step x, built.add (.scale _ (.add (.relu (.add .id (.const _)))
      (.scale _ (.relu (.add .id (.const _)))))), value, M * M', Nat.mul_pos pos pos', ?_⟩
    rintro _ ⟨m, rfl⟩
    simp only [value]
    by_cases before : m ≤ low + n
    · exact (whole _ ⟨m, by rw [agrees]; congr 2; omega⟩).of_dvd (Nat.dvd_mul_right ..)
    · rw [show max low (min m (low + (n + 1 : Nat))) = low + (n + 1 : Nat) by omega]
      exact whole'.of_dvd (Nat.dvd_mul_left ..)

/-- On a grid, an eventually constant σ with rational values is a ReLU network. -/
theorem on_grid (ec : EventuallyConstant σ) (rational : ∀ x, IsRational x → IsRational (σ x))
    {M : Nat} (pos : 0 < M) :
    ∃ ρ : K → K, FromReLU ρ ∧ (∀ x : K, IsInteger (M * x) → σ x = ρ x) ∧
      OnGrid fun y => ∃ x : K, IsInteger (M * x) ∧ y = σ x := by
  obtain ⟨xLow, xHigh, _, _, _, low, high⟩ := ec
  have M_pos : (0 : K) < M := cast_pos pos
  have cancel (x : K) : M * x * (M : K)⁻¹ = x ∧ M * (x * (M : K)⁻¹) = x := by
    have := Field.mul_inv_cancel (Std.ne_of_lt M_pos).symm
    clear low high rational
    grind
  obtain ⟨a, far⟩ := ArchimedeanField.archimedean (-(xLow * M))
  obtain ⟨n, wide⟩ := ArchimedeanField.archimedean (xHigh * M + a)
  obtain ⟨ρ, built, agrees, M', pos', whole⟩ := interpolate (σ := fun y => σ (y * (M : K)⁻¹))
    (fun m => rational _ ⟨M, pos, m, (cancel _).2⟩) (-a) n
  have left (m : Int) (le : m ≤ -a) : m * (M : K)⁻¹ ≤ xLow := by
    have := intCast_le (K := K) le
    rw [Ring.intCast_neg, Ring.intCast_natCast] at this
    rw [← Std.not_lt, Field.IsOrdered.lt_mul_inv_iff_mul_lt _ _ M_pos]
    clear low high rational cancel agrees whole le
    grind
  have right (m : Int) (le : -a + n ≤ m) : xHigh ≤ m * (M : K)⁻¹ := by
    have := intCast_le (K := K) le
    rw [Ring.intCast_add, Ring.intCast_neg, Ring.intCast_natCast, Ring.intCast_natCast] at this
    rw [Field.IsOrdered.le_mul_inv_iff_mul_le _ _ M_pos]
    clear low high rational cancel agrees whole le left
    grind
  have same (x : K) (m : Int) (eq : M * x = m) : σ x = ρ m := by
    rw [agrees, ← (cancel x).1, eq]
    obtain _ | _ | _ : m ≤ -a ∨ -a + n ≤ m ∨ max (-a : Int) (min m (-a + n)) = m := by omega
    · rw [low _ (left _ ‹_›), low _ (left _ (by omega))]
    · rw [high _ (right _ ‹_›), high _ (right _ (by omega))]
    · simp only [*]
  exact ⟨_, built.comp (FromReLU.id.scale (M : K)), fun x ⟨m, eq⟩ => eq ▸ same x m eq, M', pos',
    fun _ ⟨x, ⟨m, eq⟩, value⟩ => whole _ ⟨m, value.trans (same x m eq)⟩⟩

theorem rational_contained : Rational_Contained K := by
  intro d e coefficients h
  suffices ∃ (f : Expr K d) (M : Nat), MPLang (· = relu) f ∧ 0 < M ∧ ∀ G γ, BooleanFeatures γ →
      e.eval G γ = f.eval G γ ∧ ∀ v, IsInteger (M * e.eval G γ v) by
    obtain ⟨f, _, hf, _, same⟩ := this
    exact ⟨f, hf, fun G γ boolean v => by rw [(same G γ boolean).1]⟩
  have regroup (a b c x : K) : a * b * (c * x) = a * c * (b * x) := by grind
  have bit {x : K} (h : x = 0 ∨ x = 1) : IsInteger ((1 : Nat) * x) :=
    h.elim (fun _ => ⟨0, by grind⟩) fun _ => ⟨1, by grind⟩
  induction h with
  | one => exact ⟨_, 1, .one, by decide, fun _ _ _ => ⟨rfl, fun _ => bit (.inr rfl)⟩⟩
  | feature i => exact ⟨_, 1, .feature i, by decide, fun _ _ boolean => ⟨rfl, (bit <| boolean · i)⟩⟩
  | scale a _ ih =>
    obtain ⟨f, M, hf, pos, ih⟩ := ih coefficients.2
    obtain ⟨M', pos', whole⟩ := coefficients.1
    refine ⟨_, M' * M, hf.scale a, Nat.mul_pos pos' pos, fun G γ boolean => ?_⟩
    have ⟨same, grid⟩ := ih G γ boolean
    refine ⟨by simp only [Expr.eval, same], fun v => ?_⟩
    rw [Expr.eval, Semiring.natCast_mul, regroup]
    exact whole.mul (grid v)
  | add _ _ ih ih' =>
    obtain ⟨f, M, hf, pos, ih⟩ := ih coefficients.1
    obtain ⟨f', M', hf', pos', ih'⟩ := ih' coefficients.2
    refine ⟨_, M * M', hf.add hf', Nat.mul_pos pos pos', fun G γ boolean => ?_⟩
    have ⟨⟨same, grid⟩, same', grid'⟩ := And.intro (ih G γ boolean) (ih' G γ boolean)
    refine ⟨by simp only [Expr.eval, same, same'], fun v => ?_⟩
    rw [Expr.eval, Semiring.left_distrib]
    exact ((grid v).of_dvd (Nat.dvd_mul_right ..)).add ((grid' v).of_dvd (Nat.dvd_mul_left ..))
  | agg _ ih =>
    obtain ⟨f, M, hf, pos, ih⟩ := ih coefficients
    refine ⟨_, M, hf.agg, pos, fun G γ boolean => ?_⟩
    have ⟨same, grid⟩ := ih G γ boolean
    exact ⟨by simp only [Expr.eval, same], fun v => by
      rw [Expr.eval, ← sum_map_scale]; exact isInteger_sum fun u _ => grid u⟩
  | act hσ _ ih =>
    obtain ⟨f, M, hf, pos, ih⟩ := ih coefficients
    obtain ⟨ρ, built, agrees, M', pos', whole⟩ := on_grid hσ.1 hσ.2 pos
    obtain ⟨g, hg, eq⟩ := built.expression hf
    refine ⟨g, M', hg, pos', fun G γ boolean => ?_⟩
    have ⟨same, grid⟩ := ih G γ boolean
    exact ⟨funext fun v => by rw [eq, ← same]; exact agrees _ (grid v),
      fun v => whole _ ⟨_, grid v, rfl⟩⟩

end Beyond
