import Checker.Lemmas
import Checker.Sound.Bounds

/-! # The signs of an accepted lemma hold together nowhere in Θ -/

namespace Checker

open Paper Lean.Grind

variable {K : Type} [ArchimedeanField K] {θ : Point K} {H : Hypotheses} {box : Box}
    {p q r : Polynomial}

/-- The value of a sign's oriented polynomial. -/
def Listed.value (L : Listed) (θ : Point K) (s : Sign) : K := (L.oriented s).eval 1 θ

/-- The lemma's signs hold at θ: strictly for members of 𝒫, weakly for the rest. -/
def Hypotheses.Hold (H : Hypotheses) (θ : Point K) : Prop :=
  ∀ s ∈ H.signs, 0 ≤ H.listed.value θ s ∧ (H.listed.isMember s → 0 < H.listed.value θ s)

theorem Hypotheses.Hold.weak {s} (hold : H.Hold θ) (ok : H.weak s = .ok p) :
    0 ≤ p.eval 1 θ ∧ (H.listed.isMember s → 0 < p.eval 1 θ) := by
  simp [Hypotheses.weak] at ok
  exact ok.2 ▸ hold s ok.1

theorem Hypotheses.Hold.strict {s} (hold : H.Hold θ) (ok : H.strict s = .ok p) :
    0 < p.eval 1 θ := by
  simp [Hypotheses.strict] at ok
  exact (hold.weak ok.2).2 ok.1

theorem checkedPow_ok {k} (ok : p.checkedPow k = .ok q) : q.eval 1 θ = p.eval 1 θ ^ k := by
  simp [Polynomial.checkedPow] at ok
  simp [← ok.2]

theorem checkedMul_ok (ok : p.checkedMul q = .ok r) : r.eval 1 θ = p.eval 1 θ * q.eval 1 θ := by
  simp [Polynomial.checkedMul] at ok
  simp [← ok.2]

/-! ## The `product` rule -/

/-- The bound holds for each of u₁ and u₂ that it may be about. -/
def Bound.Holds (b : Bound) (isLower : Bool) (θ : Point K) : Prop :=
  b.k ≠ 0 ∧ b.u ≠ some .α ∧ ∀ u : Variable, u ≠ .α → b.u = none ∨ b.u = some u →
    if isLower then b.limit.eval 1 θ < u.get θ ^ b.k else u.get θ ^ b.k < b.limit.eval 1 θ

theorem toBound_holds {isLower b} (pos : 0 < p.eval 1 θ) (ok : p.toBound isLower = .ok b) :
    b.Holds isLower θ := by
  match p with
  | [] => cases ok
  | (a, m) :: rest =>
    have divide (x : K) (pos : 0 < ofRat a * x + Polynomial.eval 1 θ rest)
      (sign : if isLower then 0 < a else a < 0) :
        if isLower then -(ofRat a)⁻¹ * Polynomial.eval 1 θ rest < x
          else x < -(ofRat a)⁻¹ * Polynomial.eval 1 θ rest := by
      rw [← ofRat_pos_iff (K := K), ← ofRat_neg_iff (K := K)] at sign
      have cancel : (ofRat a : K) * (ofRat a)⁻¹ = 1 := Field.mul_inv_cancel (by grind)
      have eq : ofRat a * x + Polynomial.eval 1 θ rest =
        ofRat a * (x - -(ofRat a)⁻¹ * Polynomial.eval 1 θ rest) := by grind
      rw [eq, OrderedRing.mul_pos_iff] at pos
      generalize -(ofRat a : K)⁻¹ * Polynomial.eval 1 θ rest = limit at pos
      clear eq cancel
      grind
    rw [Polynomial.eval_term, Monomial.eval_at] at pos
    by_cases h : m.u₁ = 0 <;> simp [Polynomial.toBound, h] at ok <;> obtain ⟨shape, sign, rfl⟩ := ok
    · have := divide (θ.u₂ ^ m.u₂)
        (by simpa [h, shape, Semiring.pow_zero, Semiring.mul_one, Semiring.one_mul] using pos)
        (by grind)
      refine ⟨by simp [shape], by simp, fun u _ eq => ?_⟩
      obtain rfl : .u₂ = u := by simpa using eq
      simpa [Variable.get]
    · have := divide (θ.u₁ ^ m.u₁) (by simpa [shape, Semiring.pow_zero, Semiring.mul_one] using pos)
        (by grind)
      refine ⟨h, by simp, fun u _ eq => ?_⟩
      obtain rfl : .u₁ = u := by simpa using eq
      simpa [Variable.get]

theorem bound_holds {isLower s b} (inTheta : θ.InTheta) (hold : H.Hold θ)
    (ok : H.bound isLower s = .ok b) :
    b.Holds isLower θ := by
  cases s <;> simp [Hypotheses.bound] at ok
  · subst ok
    refine ⟨by simp, by simp, fun u _ _ => ?_⟩
    cases u <;> cases isLower <;> simp_all [Variable.get, Point.InTheta, Semiring.pow_one]
  · obtain ⟨p, cited, ok⟩ := ok
    exact toBound_holds (hold.strict cited) ok

/-- From uʲ > p and uᵏ < q, with j·k' = k·j', follows p^k' < u^(j·k') < q^j'. -/
theorem pow_lt_pow_of_between {u p q : K} {j k j' k' : Nat} (pos : 0 < u) (lower : p < u ^ j)
    (upper : u ^ k < q)
    (same : j * k' = k * j') (hj : j' ≠ 0) (even : k' % 2 = 0 → 0 ≤ p) : p ^ k' < q ^ j' := by
  have above := pow_lt_pow (Std.le_of_lt (pow_pos pos k)) upper hj
  rw [← pow_mul, ← same, pow_mul] at above
  refine Std.lt_of_le_of_lt ?_ above
  by_cases h : 0 ≤ p
  · exact pow_le_pow h (Std.le_of_lt lower) _
  · exact Std.le_trans (odd_pow_nonpos (by grind) (by grind))
      (Std.le_of_lt (pow_pos (pow_pos pos j) k'))

theorem eliminate_pos {lower upper : Bound} (inTheta : θ.InTheta) (inBox : box.Contains θ)
    (hl : lower.Holds true θ) (hu : upper.Holds false θ) (ok : eliminate box lower upper = .ok p) :
    0 < p.eval 1 θ := by
  simp only [eliminate, bind_ok, ensure_ok, exists_unit] at ok
  obtain ⟨_, same, ok⟩ := ok
  obtain ⟨u, ne, ul, uu⟩ : ∃ u : Variable, u ≠ .α ∧ (lower.u = none ∨ lower.u = some u) ∧
    (upper.u = none ∨ upper.u = some u) := by
    have := hl.2.1
    have := hu.2.1
    refine ⟨lower.u.getD (upper.u.getD .u₁), ?_⟩
    cases h : lower.u <;> cases h' : upper.u <;> simp_all
  have pos : 0 < u.get θ := by cases u <;> grind [Variable.get, Point.InTheta]
  have dl := Nat.gcd_dvd_left lower.k upper.k
  have du := Nat.gcd_dvd_right lower.k upper.k
  have key := pow_lt_pow_of_between (j' := lower.k / lower.k.gcd upper.k) (k' :=
    upper.k / lower.k.gcd upper.k)
    pos (hl.2.2 u ne ul) (hu.2.2 u ne uu)
    (by rw [← Nat.mul_div_assoc _ du, ← Nat.mul_div_assoc _ dl, Nat.mul_comm])
    (Nat.ne_of_gt (Nat.div_gcd_pos_of_pos_left _ (Nat.pos_of_ne_zero hl.1)))
  split at ok <;> simp only [bind_ok, pure_ok, exists_unit] at ok
  · obtain ⟨nonneg, a, ha, b, hb, rfl⟩ := ok
    have nonneg := Polynomial.nonpos inBox nonneg
    rw [Polynomial.eval_neg] at nonneg
    rw [Polynomial.eval_sub, checkedPow_ok ha, checkedPow_ok hb, OrderedAdd.sub_pos_iff]
    exact key fun _ => by clear key; grind
  · obtain ⟨a, ha, b, hb, rfl⟩ := ok
    rw [Polynomial.eval_sub, checkedPow_ok ha, checkedPow_ok hb, OrderedAdd.sub_pos_iff]
    exact key fun _ => by contradiction

theorem factor_pos {f} (inTheta : θ.InTheta) (inBox : box.Contains θ) (hold : H.Hold θ)
    (ok : factor H box f = .ok p) : 0 < p.eval 1 θ := by
  unfold factor at ok
  split at ok <;> simp at ok
  · exact hold.strict ok.1
  · obtain ⟨_, lower, _, upper, ok⟩ := ok
    exact eliminate_pos inTheta inBox (bound_holds inTheta hold lower)
      (bound_holds inTheta hold upper) ok

theorem product_pos {fs} (inTheta : θ.InTheta) (inBox : box.Contains θ) (hold : H.Hold θ)
    (ok : product H box fs = .ok p) : 0 < p.eval 1 θ := by
  unfold product at ok
  split at ok
  · exact factor_pos inTheta inBox hold ok
  · simp only [bind_ok] at ok
    obtain ⟨_, f, _, g, ok⟩ := ok
    exact checkedMul_ok (θ := θ) ok ▸ mul_pos (factor_pos inTheta inBox hold f)
      (factor_pos inTheta inBox hold g)
  · cases ok

theorem checkProduct_nonpos {identity} (inBox : box.Contains θ)
    (ok : checkProduct box p identity = .ok ()) :
    p.eval 1 θ ≤ 0 := by
  match identity with
  | none => exact Polynomial.nonpos inBox ok
  | some (h, r) =>
    simp [checkProduct] at ok
    obtain ⟨_, nonpos, _, square, eq⟩ := ok
    rw [checkedMul_ok eq, checkedMul_ok square, ← Semiring.pow_two]
    exact OrderedRing.mul_nonpos_of_nonneg_of_nonpos OrderedRing.sq_nonneg
      (Polynomial.nonpos inBox nonpos)

/-! ## The `sum` rule -/

theorem weightedSum_nonneg {terms result} (inBox : box.Contains θ) (hold : H.Hold θ)
    (ok : weightedSum H box terms = .ok result) :
    0 ≤ result.1.eval 1 θ ∧ (result.2 → 0 < result.1.eval 1 θ) := by
  induction terms generalizing result with
  | nil => cases ok; simp
  | cons t rest ih =>
    simp only [weightedSum, bind_ok, ensure_ok, exists_unit, pure_ok, decide_eq_true_eq] at ok
    obtain ⟨_, least, bound, nonneg, p, cited, _, term, _, sum, rfl⟩ := ok
    have bound := Polynomial.shiftedLower_le inBox bound
    have ⟨weak, strict⟩ := hold.weak cited
    rw [← ofRat_le (K := K), ofRat_zero] at nonneg
    have := mul_nonneg (Std.le_trans nonneg bound) weak
    have := fun member pos => mul_pos (Std.lt_of_lt_of_le (ofRat_pos pos) bound) (strict member)
    simp only [Polynomial.eval_add, checkedMul_ok term]
    grind [ih sum]

theorem checkSum_false {terms} (inBox : box.Contains θ) (hold : H.Hold θ)
    (ok : checkSum H box terms = .ok ()) :
    False := by
  simp only [checkSum, bind_ok, ensure_ok, Bool.or_eq_true, Bool.and_eq_true,
    decide_eq_true_eq] at ok
  obtain ⟨_, sum, margin, bound, sign⟩ := ok
  have bound := Polynomial.shiftedLower_le inBox bound
  rw [← ofRat_pos_iff (K := K), ← ofRat_inj (K := K), ofRat_zero] at sign
  rw [Polynomial.eval_neg] at bound
  grind [weightedSum_nonneg inBox hold sum]

/-! ## The tree of boxes -/

theorem checkEvidence_outside {evidence stack} (inTheta : θ.InTheta) (hold : H.Hold θ)
    (ok : checkEvidence H evidence stack = .ok ()) : ∀ box ∈ stack, ¬ box.Contains θ := by
  fun_induction checkEvidence H evidence stack with
  | case1 => simp
  | case2 | case3 => cases ok
  | case4 x position rest box stack ih =>
    simp only [bind_ok, exists_unit] at ok
    have ih := ih ok.2
    simp only [List.forall_mem_cons] at ih ⊢
    refine ⟨?_, ih.2.2⟩
    have ⟨low, high, _⟩ := ih
    cases x <;> simp only [Box.Contains, Variable.set] at low high ⊢ <;> grind
  | case5 factors identity rest box stack ih =>
    simp only [bind_ok, exists_unit] at ok
    obtain ⟨_, pos, nonpos, ok⟩ := ok
    exact List.forall_mem_cons.mpr ⟨fun inBox =>
      Std.not_lt.mpr (checkProduct_nonpos inBox nonpos) (product_pos inTheta inBox hold pos), ih ok⟩
  | case6 terms rest box stack ih =>
    simp only [bind_ok, exists_unit] at ok
    exact List.forall_mem_cons.mpr ⟨fun inBox => checkSum_false inBox hold ok.1, ih ok.2⟩

theorem checkLemma_sound {L : Listed} {l : Lemma} (ok : checkLemma L l = .ok ())
    (inTheta : θ.InTheta) :
    ¬ Hypotheses.Hold ⟨L, l.signs⟩ θ := fun hold => by
  simp only [checkLemma, bind_ok, exists_unit] at ok
  exact checkEvidence_outside inTheta hold ok.2.2 _ (by simp) (Box.theta_contains inTheta)

end Checker
