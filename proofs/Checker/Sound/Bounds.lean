import Checker.Bounds
import Checker.Sound.Polynomial

/-! # The bounds are bounds -/

namespace Checker

open Paper Lean.Grind

variable {K : Type} [ArchimedeanField K] {θ : Point K} {p : Polynomial} {box : Box}

/-- Boxes are taken as open below. That loses nothing, since Θ is open, and it spares the one end
of a range that the substitution (b + a·t)/(1 + t) does not reach. -/
def Box.Contains (box : Box) (θ : Point K) : Prop :=
  (ofRat box.low.u₁ < θ.u₁ ∧ θ.u₁ ≤ ofRat box.high.u₁) ∧
  (ofRat box.low.u₂ < θ.u₂ ∧ θ.u₂ ≤ ofRat box.high.u₂) ∧
  (ofRat box.low.α < θ.α ∧ θ.α ≤ ofRat box.high.α)

theorem Box.theta_contains (h : θ.InTheta) : Box.theta.Contains θ := by
  simp only [Contains, theta, ofRat_div, ofRat_one, ofRat_two, ofRat_three, ofRat_four]
  grind [Point.InTheta]

theorem inTheta_sound {θ : Point Rat} (h : inTheta θ) : (ofPoint θ : Point K).InTheta := by
  simp only [inTheta, Bool.and_eq_true, decide_eq_true_eq] at h
  simp only [← ofRat_lt (K := K)] at h
  simpa [Point.InTheta, Box.theta, ofPoint, and_assoc] using h

/-! ## Termwise bounds -/

theorem Monomial.eval_mono (m : Monomial) {a b : Point K} (h₁ : 0 ≤ a.u₁ ∧ a.u₁ ≤ b.u₁)
    (h₂ : 0 ≤ a.u₂ ∧ a.u₂ ≤ b.u₂) (h₃ : 0 ≤ a.α ∧ a.α ≤ b.α) : m.eval 1 a ≤ m.eval 1 b := by
  rw [eval_at, eval_at]
  exact mul_le_mul (mul_nonneg (pow_nonneg h₁.1 _) (pow_nonneg h₂.1 _)) (pow_nonneg h₃.1 _)
    (mul_le_mul (pow_nonneg h₁.1 _) (pow_nonneg h₂.1 _) (pow_le_pow h₁.1 h₁.2 _)
      (pow_le_pow h₂.1 h₂.2 _))
    (pow_le_pow h₃.1 h₃.2 _)

theorem Monomial.eval_strictMono {m : Monomial} (varies : m.degree ≠ 0) {a b : Point K}
    (h₁ : 0 < a.u₁ ∧ a.u₁ < b.u₁) (h₂ : 0 < a.u₂ ∧ a.u₂ < b.u₂) (h₃ : 0 < a.α ∧ a.α < b.α) :
    m.eval 1 a < m.eval 1 b := by
  -- `Below x y strict`: 0 < x ≤ y, and x < y if `strict`. This passes to powers and products.
  let Below (x y : K) (strict : Prop) := 0 < x ∧ x ≤ y ∧ (strict → x < y)
  have power {x y : K} (h : 0 < x ∧ x < y) (k : Nat) : Below (x ^ k) (y ^ k) (k ≠ 0) :=
    ⟨pow_pos h.1 k, pow_le_pow (by grind) (by grind) k, pow_lt_pow (by grind) h.2⟩
  have product {x y x' y' s s'} (h : Below x y s) (h' : Below x' y' s') :
    Below (x * x') (y * y') (s ∨ s') := by
    obtain ⟨pos, le, strict⟩ := h
    obtain ⟨pos', le', strict'⟩ := h'
    have := OrderedRing.mul_le_mul_of_nonneg_right le (Std.le_of_lt pos')
    have := OrderedRing.mul_le_mul_of_nonneg_left (c := y) le' (by grind)
    refine ⟨mul_pos pos pos', by grind, ?_⟩
    rintro (h | h)
    · grind [OrderedRing.mul_lt_mul_of_pos_right (strict h) pos']
    · grind [OrderedRing.mul_lt_mul_of_pos_left (c := y) (strict' h) (by grind)]
  rw [eval_at, eval_at]
  exact (product (product (power h₁ _) (power h₂ _)) (power h₃ _)).2.2 (by grind [degree])

theorem Polynomial.lower_le_of_closed
    (corner : (0 : K) ≤ ofRat box.low.u₁ ∧ (0 : K) ≤ ofRat box.low.u₂ ∧ (0 : K) ≤ ofRat box.low.α)
    (h : (ofRat box.low.u₁ ≤ θ.u₁ ∧ θ.u₁ ≤ ofRat box.high.u₁) ∧
      (ofRat box.low.u₂ ≤ θ.u₂ ∧ θ.u₂ ≤ ofRat box.high.u₂) ∧
      (ofRat box.low.α ≤ θ.α ∧ θ.α ≤ ofRat box.high.α))
    (p : Polynomial) : ofRat (p.lower box) ≤ p.eval 1 θ := by
  obtain ⟨h₁, h₂, h₃⟩ := h
  induction p with
  | nil => simp [lower]
  | cons t p ih =>
    have low := t.2.eval_mono (a := ofPoint box.low) (b := θ) ⟨corner.1, h₁.1⟩
      ⟨corner.2.1, h₂.1⟩ ⟨corner.2.2, h₃.1⟩
    have high := t.2.eval_mono (a := θ)
      (b := ofPoint box.high) ⟨by grind, h₁.2⟩ ⟨by grind, h₂.2⟩ ⟨by grind, h₃.2⟩
    simp only [lower, ofRat_add, ofRat_termAt, eval_term]
    have := ofRat_neg_iff (K := K) (a := t.1)
    split
    · grind [OrderedRing.mul_le_mul_of_nonpos_left (c := ofRat t.1) high (by grind)]
    · grind [OrderedRing.mul_le_mul_of_nonneg_left (c := ofRat t.1) low (by grind)]

theorem Polynomial.lower_le
    (corner : (0 : K) ≤ ofRat box.low.u₁ ∧ (0 : K) ≤ ofRat box.low.u₂ ∧ (0 : K) ≤ ofRat box.low.α)
    (h : box.Contains θ) (p : Polynomial) : ofRat (p.lower box) ≤ p.eval 1 θ :=
  p.lower_le_of_closed corner
    (h.imp (.imp_left Std.le_of_lt) (.imp (.imp_left Std.le_of_lt) (.imp_left Std.le_of_lt)))

theorem Polynomial.lower_theta_le (h : θ.InTheta) (p : Polynomial) :
    ofRat (p.lower .theta) ≤ p.eval 1 θ :=
  p.lower_le (by simp [Box.theta]; grind) (Box.theta_contains h)

theorem Polynomial.lower_theta_lt (h : θ.InTheta)
    (varies : p.any fun t => t.1 != 0 && t.2.degree != 0) :
    ofRat (p.lower .theta) < p.eval 1 θ := by
  induction p with
  | nil => cases varies
  | cons t p ih =>
    have head := lower_theta_le h [t]
    have tail := lower_theta_le h p
    simp only [List.any_cons, Bool.or_eq_true, Bool.and_eq_true, bne_iff_ne] at varies
    simp only [lower, ofRat_add, ofRat_termAt, eval_term, eval_nil, ofRat_zero] at head ⊢
    have := ofRat_neg_iff (K := K) (a := t.1)
    rcases varies with ⟨nonzero, varies⟩ | later
    · rw [Ne, ← ofRat_inj (K := K), ofRat_zero] at nonzero
      obtain ⟨h₁, h₂, h₃⟩ := h
      have low : t.2.eval 1 (ofPoint Box.theta.low) < t.2.eval 1 θ := by
        apply Monomial.eval_strictMono varies <;> simp [ofPoint, Box.theta] <;> grind
      have high : t.2.eval 1 θ < t.2.eval 1 (ofPoint Box.theta.high) := by
        apply Monomial.eval_strictMono varies <;> simp [ofPoint, Box.theta] <;> grind
      split
      · grind [OrderedRing.mul_lt_mul_of_neg_left (c := ofRat t.1) high (by grind)]
      · grind [OrderedRing.mul_lt_mul_of_pos_left (c := ofRat t.1) low (by grind)]
    · grind [ih later]

theorem natTimesPower_eq (c x k : Nat) : natTimesPower c x k = c * x ^ k := by
  simp only [natTimesPower, Bool.cond_eq_ite, Nat.beq_eq, Nat.mul_eq, Nat.pow_eq]
  (repeat' split) <;> simp [*]

/-- A term at the corner (u, u, a)/12, times a multiple `d` of its denominator there. -/
theorem cleared_term {c : Rat} {m : Monomial} {corner : Point Rat} {d : Nat} (u a : Nat)
    (h : corner.u₁ * 12 = u ∧ corner.u₂ * 12 = u ∧ corner.α * 12 = a)
    (dvd : c.den * 12 ^ (m.u₁ + m.u₂ + m.α) ∣ d) :
    (d * ofRat (termAt corner c m) : K) =
      c.num * (u ^ (m.u₁ + m.u₂) * a ^ m.α * (d / (c.den * 12 ^ (m.u₁ + m.u₂ + m.α))) : Nat) := by
  obtain ⟨q, rfl⟩ := dvd
  have power {x : Rat} {n : Nat} (h : x * 12 = n) (k : Nat) :
      (ofRat x : K) ^ k * ((12 : Nat) : K) ^ k = (n : K) ^ k := by
    rw [← CommSemiring.mul_pow, ← ofRat_natCast (K := K), ← ofRat_mul, ← ofRat_natCast (K := K)]
    exact h ▸ rfl
  rw [Nat.mul_div_cancel_left _ (Nat.mul_pos c.den_pos (Nat.pow_pos (by decide)))]
  simp only [Nat.pow_add, Semiring.natCast_mul, Semiring.natCast_pow]
  rw [← power h.1 m.u₁, ← power h.2.1 m.u₂, ← power h.2.2 m.α, ← ofRat_mul_den, ofRat_termAt,
    Monomial.eval_at, ofPoint]
  clear power h
  grobner

theorem Polynomial.clearedLower_eq {d : Nat} (pos : 0 < d) (up down : Nat) : ∃ k : Nat, 0 < k ∧
    (p.clearedLower d up down : K) = k * (up - down + d * ofRat (p.lower .theta)) := by
  induction p generalizing d up down with
  | nil =>
    refine ⟨1, Nat.one_pos, ?_⟩
    simp only [clearedLower, lower, Int.subNatNat_eq_coe, Ring.intCast_sub, Ring.intCast_natCast,
      ofRat_zero]
    grind
  | cons t p ih =>
    obtain ⟨c, m⟩ := t
    have lcm := mul_missingFactor d (c.den * 12 ^ (m.u₁ + m.u₂ + m.α))
    have dvd := lcm ▸ Nat.dvd_lcm_right ..
    have next := lcm ▸ Nat.lcm_pos pos (Nat.mul_pos c.den_pos (Nat.pow_pos (by decide)))
    have low := cleared_term (K := K) (corner := Box.theta.low) 3 6 (by decide +kernel) dvd
    have high := cleared_term (K := K) (corner := Box.theta.high) 4 8 (by decide +kernel) dvd
    have sign : c < 0 ↔ c.num < 0 := by rw [← Rat.not_le, ← Rat.num_nonneg, Int.not_le]
    simp only [lower, sign, ofRat_add]
    obtain ⟨num, den, _, _⟩ := c
    dsimp only at next low high
    have div (a b : Nat) : a.div b = a / b := rfl
    cases num <;> simp only [clearedLower, natTimesPower_eq, Nat.add_eq, Nat.mul_eq, div]
    all_goals
      refine (ih next _ _).elim fun j ⟨large, eq⟩ =>
        ⟨_, Nat.mul_pos large (Nat.pos_of_mul_pos_left next), eq.trans ?_⟩
      clear eq ih lcm dvd next sign div
    case' ofNat => rw [if_neg (by simp)]; clear high
    case' negSucc => rw [if_pos (Int.negSucc_lt_zero _)]; clear low
    all_goals
      simp only [Int.ofNat_eq_natCast, Int.negSucc_eq, Ring.intCast_neg, Ring.intCast_add,
        Ring.intCast_one, Ring.intCast_natCast, Semiring.natCast_mul, Semiring.natCast_add,
        Nat.succ_eq_add_one, Semiring.natCast_one] at *
      grobner

theorem Polynomial.pos_of_plain (h : θ.InTheta) (plain : p.plainlyPositive) : 0 < p.eval 1 θ := by
  unfold plainlyPositive at plain
  split at plain
  · rename_i t
    have pos : 0 < t.1 := by
      rw [← Rat.not_le, ← Rat.neg_le_neg_iff, ← Rat.neg_zero, Rat.neg_neg, ← Rat.num_nonneg]
      simpa using plain
    obtain ⟨h₁, h₂, h₃⟩ := h
    simp only [eval_term, eval_nil, Semiring.add_zero, Monomial.eval_at]
    exact mul_pos (ofRat_pos pos) <|
      mul_pos (mul_pos (pow_pos (by grind) _) (pow_pos (by grind) _)) (pow_pos (by grind) _)
  obtain ⟨k, large, eq⟩ := p.clearedLower_eq (K := K) Nat.one_pos 0 0
  split at plain
  case h_2 => cases plain
  rename_i bound found
  rw [found, Int.ofNat_eq_natCast, Ring.intCast_natCast] at eq
  have pos := OrderedRing.pos_natCast_of_pos (R := K) _ large
  have below : ofRat (p.lower .theta) < p.eval 1 θ ∨ (0 : K) < bound := by
    cases bound
    · exact .inl (lower_theta_lt h plain)
    · exact .inr (OrderedRing.pos_natCast_of_pos _ (Nat.succ_pos _))
  have := OrderedRing.natCast_nonneg (R := K) (a := bound)
  have := OrderedRing.mul_le_mul_of_nonneg_left (lower_theta_le h p) (Std.le_of_lt pos)
  refine Std.not_le.mp fun nonpos => ?_
  have := OrderedRing.mul_le_mul_of_nonneg_left nonpos (Std.le_of_lt pos)
  clear plain found
  rcases below with below | _
  · grind [OrderedRing.mul_lt_mul_of_pos_left below pos]
  · grind

theorem Polynomial.shiftedLower_le {bound : Rat} (h : box.Contains θ)
    (ok : p.shiftedLower box = .ok bound) :
    ofRat bound ≤ p.eval 1 θ := by
  simp only [shiftedLower, bind_ok, pure_ok] at ok
  obtain ⟨_, _, rfl⟩ := ok
  have := lower_le (box := box.atOrigin) (θ :=
    ⟨θ.u₁ - ofRat box.low.u₁, θ.u₂ - ofRat box.low.u₂, θ.α - ofRat box.low.α⟩)
    (by simp [Box.atOrigin]) (by simp [Box.atOrigin, Box.Contains] at h ⊢; grind) (p.shift box.low)
  simpa only [eval_shift, AddCommGroup.sub_add_cancel] using this

/-! ## Descartes' rule -/

namespace Dense

def eval (t : K) : List Int → K
  | [] => 0
  | c :: rest => c + t * eval t rest

variable {t : K} {f g : List Int} {a b c : Int}

theorem eval_add : eval t (add f g) = eval t f + eval t g := by
  fun_induction add f g <;> simp [eval, Ring.intCast_add, *] <;> grind

theorem eval_scale : eval t (scale c f) = c * eval t f := by
  unfold scale
  induction f <;> simp [eval, Ring.intCast_mul, *] <;> grind

theorem eval_mulLinear : eval t (mulLinear a b f) = (a + b * t) * eval t f := by
  simp only [mulLinear, eval_add, eval_scale, eval, Ring.intCast_zero]; grind

theorem eval_addTerm (k : Nat) : eval t (addTerm c k f) = c * t ^ k + eval t f := by
  induction k generalizing f <;> cases f <;>
    simp [addTerm, eval, Ring.intCast_add, Ring.intCast_zero, Semiring.pow_succ, *] <;> grind

theorem eval_ofPolynomial {d : Nat} (h : ∀ t ∈ p, t.1.den ∣ d ∧ t.2.u₁ = 0 ∧ t.2.u₂ = 0) :
    eval θ.α (ofPolynomial d p) = d * p.eval 1 θ := by
  induction p with
  | nil => simp [ofPolynomial, eval]; grind
  | cons t p ih =>
    have ⟨⟨dvd, h₁, h₂⟩, tail⟩ := List.forall_mem_cons.mp h
    simp only [ofPolynomial, eval_addTerm, ih tail, cast_numerator dvd, Polynomial.eval_term,
      Monomial.eval_at, h₁, h₂]
    grind

theorem eval_nonpos (ht : 0 ≤ t) (h : f.all (· ≤ 0)) : eval t f ≤ 0 := by
  induction f with
  | nil => exact Std.le_refl _
  | cons c f ih =>
    simp only [List.all_cons, Bool.and_eq_true, decide_eq_true_eq] at h
    have : (c : K) ≤ 0 := OrderedRing.nonpos_intCast_of_nonpos c h.1
    grind [eval, OrderedRing.mul_nonpos_of_nonneg_of_nonpos ht (ih h.2)]

theorem eval_moebius {a b : Rat} {x w : K} (pos : 0 < w) (hw : (b.den : K) + a.den * t = w)
    (hv : (b.num : K) + a.num * t = x * w) (f : List Int) :
    0 < eval t (moebius a b f).2 ∧ eval t (moebius a b f).1 * w =
      eval t (moebius a b f).2 * eval x f := by
  induction f with
  | nil => simp [moebius, eval, Ring.intCast_one]; grind
  | cons c f ih =>
    simp only [moebius, eval_add, eval_scale, eval_mulLinear, eval, Ring.intCast_natCast, hw, hv]
    exact ⟨mul_pos pos ih.1, by grind⟩

theorem nonpos {a b : Rat} {x : K} (range : ofRat a < x ∧ x ≤ ofRat b)
    (h : (moebius a b f).1.all (· ≤ 0)) :
    eval x f ≤ 0 := by
  have da : (0 : K) < a.den := cast_pos a.den_pos
  have db : (0 : K) < b.den := cast_pos b.den_pos
  have above : 0 < (x - ofRat a) * a.den := mul_pos (by grind) da
  have below : 0 ≤ (ofRat b - x) * b.den := mul_nonneg (by grind) (Std.le_of_lt db)
  obtain ⟨t, ht, solves⟩ : ∃ t : K, 0 ≤ t ∧ t * ((x - ofRat a) * a.den) = (ofRat b - x) * b.den :=
    ⟨_, mul_nonneg below (Std.le_of_lt (inv_pos above)), by
      rw [Semiring.mul_assoc, Field.inv_mul_cancel (Std.ne_of_lt above).symm, Semiring.mul_one]⟩
  have w : (0 : K) < b.den + a.den * t := by grind [mul_nonneg (Std.le_of_lt da) ht]
  have ⟨pos, eq⟩ := eval_moebius (a := a) (b := b) (x := x) w rfl
    (by rw [← ofRat_mul_den a, ← ofRat_mul_den b]; grind) f
  have image := OrderedRing.mul_nonpos_of_nonpos_of_nonneg (eval_nonpos ht h) (Std.le_of_lt w)
  exact Std.not_lt.mp fun h => Std.not_lt.mpr (eq ▸ image) (mul_pos pos h)

end Dense

theorem Polynomial.nonpos {what} (h : box.Contains θ)
    (ok : p.checkNowherePositive box what = .ok ()) :
    p.eval 1 θ ≤ 0 := by
  simp only [checkNowherePositive, bind_ok, ensure_ok, exists_unit] at ok
  obtain ⟨alpha, _, signs⟩ := ok
  simp only [inAlpha, freeOfU₁, freeOfU₂, Bool.and_eq_true, List.all_eq_true, beq_iff_eq] at alpha
  have := Dense.nonpos h.2.2 signs
  rw [Dense.eval_ofPolynomial fun t mem =>
    ⟨dvd_denominator (List.mem_map_of_mem mem), alpha.1.2 t mem, alpha.2 t mem⟩] at this
  exact Std.not_lt.mp fun h => Std.not_lt.mpr this (mul_pos (cast_pos (denominator_pos _)) h)

end Checker
