import Checker.Polynomial
import Checker.Sound.Basic
import Paper.Section6

/-! # What each operation on polynomials does to their values -/

namespace Checker

open Paper Lean.Grind

variable {K : Type} [ArchimedeanField K] {N : K} {θ : Point K} {p q : Polynomial} {c : Rat}
    {m : Monomial}

@[simp] theorem Monomial.eval_one : Monomial.one.eval N θ = 1 := by simp only [eval, one]; grind

@[simp] theorem Monomial.eval_mul {a b : Monomial} :
    (a.mul b).eval N θ = a.eval N θ * b.eval N θ := by
  simp only [eval, mul, Nat.add_eq, Semiring.pow_add]; grind

@[simp] theorem Monomial.same_iff {a b : Monomial} : a.same b ↔ a = b := by
  cases a; cases b; simp [same]

theorem Monomial.eval_at : m.eval 1 θ = θ.u₁ ^ m.u₁ * θ.u₂ ^ m.u₂ * θ.α ^ m.α := by
  simp only [eval, Semiring.one_pow]; grind

theorem intCast_num (h : c.den = 1) : (c.num : Rat) = c := Rat.ext rfl h.symm

@[simp] theorem plus_eq {a b : Rat} : plus a b = a + b := by
  unfold plus
  split <;> simp [intCast_num, *]

@[simp] theorem times_eq {a b : Rat} : times a b = a * b := by
  unfold times
  (repeat' split) <;> simp [intCast_num, *]

theorem ofRat_termAt {θ : Point Rat} :
    (ofRat (termAt θ c m) : K) = ofRat c * m.eval 1 (ofPoint θ) := by
  have (c x : Rat) (k : Nat) : timesPower c x k = c * x ^ k := by
    unfold timesPower; split <;> simp [*]
  simp only [termAt, this, ofRat_mul, ofRat_pow, Monomial.eval_at, ofPoint]
  grind

theorem mul_missingFactor (d n : Nat) : d * missingFactor d n = d.lcm n := by
  simp only [missingFactor, Bool.cond_eq_ite, Nat.beq_eq]
  split
  · rw [Nat.lcm_eq_left (Nat.dvd_of_mod_eq_zero ‹_›), Nat.mul_one]
  rw [Nat.lcm, Nat.mul_div_assoc _ (Nat.gcd_dvd_right ..)]
  split
  · rw [Nat.gcd_eq_left (Nat.dvd_of_mod_eq_zero ‹_›)]; rfl
  · rfl

theorem denominator_cons (numbers : List Rat) :
    denominator (c :: numbers) = (denominator numbers).lcm c.den := mul_missingFactor ..

theorem denominator_pos (numbers : List Rat) : 0 < denominator numbers := by
  induction numbers with
  | nil => decide
  | cons r _ ih => exact denominator_cons _ ▸ Nat.lcm_pos ih r.den_pos

theorem dvd_denominator {numbers : List Rat} (h : c ∈ numbers) : c.den ∣ denominator numbers := by
  induction h <;> rw [denominator_cons]
  · exact Nat.dvd_lcm_right ..
  · exact Nat.dvd_trans ‹_› (Nat.dvd_lcm_left ..)

theorem cast_numerator {d : Nat} (h : c.den ∣ d) : (numerator d c : K) = ofRat c * d := by
  obtain ⟨k, rfl⟩ := h
  rw [numerator, Nat.mul_div_cancel_left _ c.den_pos, Ring.intCast_mul, Ring.intCast_natCast,
    Semiring.natCast_mul, ← ofRat_mul_den c, Semiring.mul_assoc]

namespace Polynomial

@[simp] theorem eval_nil : eval N θ [] = 0 := rfl

@[simp] theorem eval_term {t : Rat × Monomial} :
    eval N θ (t :: p) = ofRat t.1 * t.2.eval N θ + p.eval N θ := rfl

@[simp] theorem eval_cons : (cons c m p).eval N θ = ofRat c * m.eval N θ + p.eval N θ := by
  simp only [cons, Rat.num_eq_zero]
  split <;> simp [*] <;> grind

@[simp] theorem eval_const : (const c).eval N θ = ofRat c := by simp [const]; grind

@[simp] theorem eval_N : Polynomial.N.eval N θ = N := by simp [Polynomial.N, Monomial.eval]; grind
@[simp] theorem eval_u₁ : u₁.eval N θ = θ.u₁ := by simp [u₁, Monomial.eval]; grind
@[simp] theorem eval_u₂ : u₂.eval N θ = θ.u₂ := by simp [u₂, Monomial.eval]; grind
@[simp] theorem eval_α : α.eval N θ = θ.α := by simp [α, Monomial.eval]; grind

theorem eval_append : eval N θ (p ++ q) = p.eval N θ + q.eval N θ := by
  induction p <;> simp [*] <;> grind

@[simp] theorem eval_add : (p.add q).eval N θ = p.eval N θ + q.eval N θ := by
  rw [add]
  generalize plenty = fuel
  fun_induction merge fuel p q <;> simp_all [eval_append] <;> grind

@[simp] theorem eval_neg : p.neg.eval N θ = -p.eval N θ := by
  unfold neg
  induction p <;> simp [*] <;> grind

@[simp] theorem eval_sub : (p.sub q).eval N θ = p.eval N θ - q.eval N θ := by simp [sub]; grind

@[simp] theorem eval_mulTerm : (p.mulTerm c m).eval N θ = ofRat c * m.eval N θ * p.eval N θ := by
  simp only [mulTerm, Rat.num_eq_zero, times_eq]
  split
  · simp [*]; grind
  · induction p <;> simp [*] <;> grind

@[simp] theorem eval_scale : (p.scale c).eval N θ = ofRat c * p.eval N θ := by simp [scale]; grind

theorem eval_sum {ps : List Polynomial} : (sum ps).eval N θ = (ps.map (eval N θ)).sum := by
  have pairs (ps : List Polynomial) :
    ((addPairs ps).map (eval N θ)).sum = (ps.map (eval N θ)).sum := by
    fun_induction addPairs ps <;> simp [*]; grind
  rw [sum]
  generalize plenty = fuel
  fun_induction sumInRounds fuel ps with
  | case1 ps => induction ps <;> simp [eval_append, *]
  | _ => simp [*] <;> grind

@[simp] theorem eval_mul : (p.mul q).eval N θ = p.eval N θ * q.eval N θ := by
  unfold mul
  split
  · simp; grind
  rename_i several
  clear several
  rw [eval_sum]
  induction p <;> simp_all <;> grind

@[simp] theorem eval_pow {k : Nat} : (p.pow k).eval N θ = p.eval N θ ^ k := by
  induction k <;> simp [pow, Semiring.pow_succ, *] <;> grind

theorem eval_exchange : p.exchange.eval N θ = p.eval N ⟨θ.u₂, θ.u₁, θ.α⟩ := by
  rw [exchange, eval_sum]
  induction p <;> simp_all [Monomial.eval]; grind

theorem eval_shift {low : Point Rat} :
    (p.shift low).eval 1 θ =
    p.eval 1 ⟨θ.u₁ + ofRat low.u₁, θ.u₂ + ofRat low.u₂, θ.α + ofRat low.α⟩ := by
  rw [shift, eval_sum]
  induction p <;> simp_all [Monomial.eval_at]; grind

theorem ofRat_valueAt {θ : Point Rat} : (ofRat (p.valueAt θ) : K) = p.eval 1 (ofPoint θ) := by
  induction p <;> simp [valueAt, ofRat_termAt, *]

theorem eval_constant (h : p.constant? = some c) : p.eval N θ = ofRat c := by
  unfold constant? at h
  split at h <;> simp at h
  · simp [← h]
  · simp [h]; grind

theorem eval_unit (p : Polynomial) (θ : Point K) :
    ∃ k, 0 < k ∧ p.unit.eval 1 θ = k * p.eval 1 θ := by
  fun_cases unit p
  · exact ⟨1, by grind, by grind⟩
  · exact ⟨_, ofRat_pos (Rat.inv_pos.mpr ‹_›), eval_scale⟩
  · exact ⟨_, ofRat_pos (Rat.inv_pos.mpr (by grind)), eval_scale⟩
  · exact ⟨1, by grind, by grind⟩

theorem nonzero (h : p.hasNonzeroValue) : Nonzero (K := K) p.at := by
  simp only [hasNonzeroValue, List.any_eq_true, bne_iff_ne] at h
  obtain ⟨u, _, α, _, ne⟩ := h
  exact ⟨ofPoint ⟨u, u, α⟩, by rwa [Polynomial.at, ← ofRat_valueAt, ← ofRat_zero, Ne, ofRat_inj]⟩

/-! ## Membership of the paper's rings -/

/-- Each variable of the monomial, other than N, is one of `vars`. -/
def Over (vars : List (Point K → K)) (m : Monomial) : Prop :=
  (m.u₁ = 0 ∨ Point.u₁ ∈ vars) ∧ (m.u₂ = 0 ∨ Point.u₂ ∈ vars) ∧ Point.α ∈ vars

variable {vars : List (Point K → K)}

theorem Over.poly (h : Over vars m) : Poly vars (m.eval 1) := by
  have power {x : Point K → K} : ∀ {k : Nat}, k = 0 ∨ x ∈ vars → Poly vars (x · ^ k) := by
    intro k h
    induction k with
    | zero => exact (Poly.const 1).congr (by grind)
    | succ k ih => exact ((ih (by grind)).mul (.var (x := x) (by grind))).congr fun _ =>
      (Semiring.pow_succ ..).symm
  exact (((power h.1).mul (power h.2.1)).mul (power (.inr h.2.2))).congr fun _ =>
    Monomial.eval_at.symm

theorem poly_of_over (h : ∀ t ∈ p, Over vars t.2) : Poly vars p.at := by
  induction p with
  | nil => exact .const 0
  | cons t p ih =>
    have ⟨head, tail⟩ := List.forall_mem_cons.mp h
    exact ((Poly.const (ofRat t.1)).mul head.poly).add (ih tail)

theorem isCylindrical (h : p.cylindrical) : Cylindrical (K := K) p.at := by
  simp only [cylindrical, freeOfU₁, freeOfU₂, Bool.or_eq_true, List.all_eq_true, beq_iff_eq] at h
  rcases h with h | h
  · exact .inr (.inr (poly_of_over fun t mem => by simp [Over, h t mem]))
  · exact .inr (.inl (poly_of_over fun t mem => by simp [Over, h t mem]))

theorem mem_A (carries : p.carriesN) (h : ∀ t ∈ p, Over vars t.2) : A vars fun N θ =>
    p.eval N θ := by
  induction p with
  | nil => exact .const 0
  | cons t p ih =>
    have ⟨head, tail⟩ := List.forall_mem_cons.mp h
    simp only [carriesN, List.all_cons, Bool.and_eq_true] at carries
    refine (A.scale (ofRat t.1) (p := t.2.eval) ?_).add (ih carries.2 tail)
    have power (k : Nat) : A vars fun N _ => N ^ k := by
      induction k with
      | zero => exact (A.const 1).congr (by grind)
      | succ k ih => exact (ih.mul_N (.const 1)).congr (by grind)
    cases n : t.2.n with
    | zero =>
      have one : t.2 = .one := by simpa [n] using carries.1
      exact (A.const 1).congr fun _ _ => by simp [one]
    | succ k =>
      refine ((power k).mul_N head.poly).congr fun N θ => ?_
      rw [Monomial.eval_at, Monomial.eval, n, Semiring.pow_succ]
      grind

theorem mem_A₀ (h : p.inA₀) : A₀ fun (N : K) θ => p.eval N θ := by
  simp only [inA₀, freeOfU₁, freeOfU₂, Bool.and_eq_true, List.all_eq_true, beq_iff_eq] at h
  exact mem_A h.1.1 fun t mem => by simp [Over, h.1.2 t mem, h.2 t mem]

theorem mem_A₁ (h : p.inA₁) : A₁ fun (N : K) θ => p.eval N θ := by
  simp only [inA₁, freeOfU₂, Bool.and_eq_true, List.all_eq_true, beq_iff_eq] at h
  exact mem_A h.1 fun t mem => by simp [Over, h.2 t mem]

theorem mem_A₂ (h : p.inA₂) : A₂ fun (N : K) θ => p.eval N θ := by
  simp only [inA₂, freeOfU₁, Bool.and_eq_true, List.all_eq_true, beq_iff_eq] at h
  exact mem_A h.1 fun t mem => by simp [Over, h.2 t mem]

/-! ## Large N -/

/-- The values at θ of the coefficients of Nᵏ, …, Nᵏ⁺ˡ⁻¹. -/
def coefficientsAt (p : Polynomial) (θ : Point K) (k l : Nat) : List K :=
  (List.range' k l).map fun i => (p.coefficient i).eval 1 θ

theorem coefficientsAt_succ {k l : Nat} :
    p.coefficientsAt θ k (l + 1) = (p.coefficient k).eval 1 θ :: p.coefficientsAt θ (k + 1) l := rfl

theorem horner_term {t : Rat × Monomial} (k l : Nat) :
    N ^ k * horner (coefficientsAt (t :: p) θ k l) N = N ^ k * horner (p.coefficientsAt θ k l) N +
      if k ≤ t.2.n ∧ t.2.n < k + l then ofRat t.1 * t.2.eval N θ else 0 := by
  induction l generalizing k with
  | zero => rw [if_neg (by omega)]; simp [coefficientsAt, horner]; grind
  | succ l ih =>
    have ih := ih (k + 1)
    rw [Semiring.pow_succ] at ih
    simp only [coefficientsAt_succ, horner, coefficient]
    by_cases h : t.2.n = k
    · rw [if_neg (by omega)] at ih
      rw [if_pos h, if_pos (by omega), eval_term, Monomial.eval_at, Monomial.eval, h]
      grind
    · rw [if_neg h]
      by_cases h : k + 1 ≤ t.2.n ∧ t.2.n < k + 1 + l
      · rw [if_pos h] at ih; rw [if_pos (by omega)]; grind
      · rw [if_neg h] at ih; rw [if_neg (by omega)]; grind

theorem eval_eq_horner {l : Nat} (h : p.degreeN < l) :
    p.eval N θ = horner (p.coefficientsAt θ 0 l) N := by
  induction p with
  | nil =>
    clear h
    generalize 0 = k
    induction l generalizing k with
    | zero => rfl
    | succ l ih => simp only [coefficientsAt_succ, horner, ← ih, coefficient, eval_nil]; grind
  | cons t p ih =>
    rw [degreeN] at h
    have := horner_term (N := N) (θ := θ) (p := p) (t := t) 0 l
    rw [if_pos (by omega), ← ih (by omega), Semiring.pow_zero] at this
    rw [eval_term]
    grind

theorem leading_coefficientsAt {k l : Nat} (h : (p.coefficient (k + l)).eval 1 θ ≠ 0) :
    Paper.leading (p.coefficientsAt θ k (l + 1)) = (p.coefficient (k + l)).eval 1 θ := by
  induction l generalizing k with
  | zero => simp [coefficientsAt, Paper.leading]
  | succ l ih =>
    rw [show k + (l + 1) = k + 1 + l by omega] at h ⊢
    rw [coefficientsAt_succ, Paper.leading, ih h, if_neg h]

/-- A polynomial that mentions N diverges in the direction of its leading coefficient. -/
theorem diverges (grows : p.degreeN ≠ 0) (B : K) :
    (0 < p.leading.eval 1 θ → Eventually fun N => B ≤ p.eval (N : K) θ) ∧
    (p.leading.eval 1 θ < 0 → Eventually fun N => p.eval (N : K) θ ≤ B) := by
  obtain ⟨d, degree⟩ : ∃ d, p.degreeN = 1 + d := ⟨p.degreeN - 1, by omega⟩
  simp only [eval_eq_horner (p := p) (l := d + 1 + 1) (by omega), leading, degree]
  rw [coefficientsAt_succ]
  exact ⟨fun h => diverges_up (by rwa [leading_coefficientsAt (by grind)]) _ B,
    fun h => diverges_down (by rwa [leading_coefficientsAt (by grind)]) _ B⟩

end Polynomial

end Checker
