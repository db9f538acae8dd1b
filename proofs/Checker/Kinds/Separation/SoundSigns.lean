import Beyond.Statements
import Checker.Kinds.Separation.Signs
import Checker.Sound.Bounds

/-! # A clear polynomial keeps its sign, and a clear derivative makes the wall steep -/

namespace Checker

open Paper Lean.Grind
open Beyond (InBox Steep)

variable {K : Type} [ArchimedeanField K] {θ : Point K} {box : Box} {p : Polynomial} {s : Bool}

abbrev Box.Has (box : Box) : Point K → Prop := InBox (ofPoint box.low) (ofPoint box.high)

def HasSign (s : Bool) (x : K) : Prop := if s then 0 < x else x < 0

theorem HasSign.mul {t : Bool} {x y : K} (hx : HasSign s x) (hy : HasSign t y) :
    HasSign (t == s) (x * y) := by
  have := OrderedRing.mul_pos_iff (a := x) (b := y)
  have := OrderedRing.mul_pos_iff (a := x) (b := -y)
  cases s <;> cases t <;> simp [HasSign] at hx hy ⊢ <;> grind

/-- θ − low. -/
def Box.offset (box : Box) (θ : Point K) : Point K :=
  ⟨θ.u₁ - ofRat box.low.u₁, θ.u₂ - ofRat box.low.u₂, θ.α - ofRat box.low.α⟩

theorem Box.has_offset (h : box.Has θ) : box.atOrigin.Has (box.offset θ) := by
  simp only [Has, InBox, ofPoint, atOrigin, offset, ofRat_zero, ofRat_sub] at h ⊢
  grind

theorem Box.lower_le (h : box.atOrigin.Has θ) (p : Polynomial) :
    ofRat (p.lower box.atOrigin) ≤ p.eval 1 θ :=
  p.lower_le_of_closed (by simp [atOrigin]) h

theorem Box.expand_sound {q} (ok : box.expand p = .ok q) (θ : Point K) :
    q.eval 1 (box.offset θ) = p.at θ := by
  simp only [expand, bind_ok, pure_ok] at ok
  obtain ⟨_, _, rfl⟩ := ok
  simp only [Polynomial.eval_shift, offset, AddCommGroup.sub_add_cancel, Polynomial.at]

theorem Box.clearSign_ok {what} (ok : box.clearSign p what = .ok s) :
    0 < (if s then p else p.neg).lower box.atOrigin := by
  unfold clearSign at ok
  (repeat' split at ok) <;> cases ok <;> simpa

theorem Box.clearSign_sound {what} (ok : box.clearSign p what = .ok s) (h : box.atOrigin.Has θ) :
    HasSign s (p.eval 1 θ) := by
  have pos := Std.lt_of_lt_of_le (ofRat_pos (K := K) (clearSign_ok ok)) (lower_le h _)
  cases s <;> simp [HasSign] at pos ⊢ <;> grind

theorem Side.sign_sound {S : Side} {fuel} (inBox : S.box.Has θ)
    (side : HasSign S.positive (S.g.at θ))
    (ok : S.sign p fuel = .ok s) : HasSign s (p.at θ) := by
  induction fuel generalizing p s with
  | zero => cases ok
  | succ fuel ih =>
    simp only [sign, bind_ok, exists_unit] at ok
    obtain ⟨_, ok⟩ := ok
    split at ok <;> rename_i divides <;> simp only [bind_ok, pure_ok] at ok
    · obtain ⟨_, rest, rfl⟩ := ok
      rw [← eq_of_beq divides, Polynomial.at, Polynomial.eval_mul]
      exact side.mul (ih rest)
    · obtain ⟨_, expands, clear⟩ := ok
      exact Box.expand_sound expands θ ▸ Box.clearSign_sound clear (Box.has_offset inBox)

/-- The sign of the leading coefficient is that of the polynomial, for large N. -/
theorem HasSign.eventually (h : HasSign s (p.leading.at θ)) :
    Eventually fun N => HasSign s (p.eval (N : K) θ) := by
  by_cases constant : p.degreeN = 0
  · refine .of_forall fun N => ?_
    rw [Polynomial.leading, constant] at h
    simpa [Polynomial.eval_eq_horner (p := p) (l := 1) (by omega), Polynomial.coefficientsAt,
      horner,
      Semiring.mul_zero, Semiring.add_zero, Polynomial.at] using h
  · cases s <;> simp only [HasSign, if_true, Bool.false_eq_true, if_false] at h ⊢
    · exact ((p.diverges constant (-1)).2 h).mono (by grind)
    · exact ((p.diverges constant 1).1 h).mono (by grind)

/-! ## The mean value inequality, term by term -/

theorem pow_difference {x h : K} (hx : 0 ≤ x) (hh : 0 ≤ h) : ∀ k : Nat,
    h * (k * x ^ (k - 1)) ≤ (x + h) ^ k - x ^ k ∧ (x + h) ^ k - x ^ k ≤ h * (k * (x + h) ^ (k - 1))
  | 0 => by simp only [Semiring.pow_zero, Semiring.natCast_zero]; grind
  | 1 => by
    simp only [Nat.sub_self, Semiring.pow_zero, Semiring.pow_one, Semiring.natCast_one]; grind
  | k + 2 => by
    have ⟨low, high⟩ := pow_difference hx hh (k + 1)
    have sum : 0 ≤ x + h := by grind
    have order := OrderedRing.mul_le_mul_of_nonneg_left
      (pow_le_pow hx (show x ≤ x + h by grind) (k + 1)) hh
    have low := OrderedRing.mul_le_mul_of_nonneg_left low hx
    have high := OrderedRing.mul_le_mul_of_nonneg_left high sum
    simp only [Nat.add_sub_cancel, show k + 2 - 1 = k + 1 from rfl, Semiring.pow_succ,
      Semiring.natCast_succ] at low high order ⊢
    generalize x ^ k = a, (x + h) ^ k = b, (k : K) = n at low high order ⊢
    constructor <;> grind

theorem Polynomial.derivative_neg : p.derivative.neg = p.neg.derivative := by
  simp [derivative, neg, Rat.neg_mul]

theorem Polynomial.rises {h : K} (nonneg : 0 ≤ h) (start : box.atOrigin.Has θ)
    (finish : box.atOrigin.Has { θ with u₁ := θ.u₁ + h }) (p : Polynomial) :
    h * ofRat (p.derivative.lower box.atOrigin) ≤
      p.eval 1 { θ with u₁ := θ.u₁ + h } - p.eval 1 θ := by
  have ⟨h₁, h₂, h₃⟩ : 0 ≤ θ.u₁ ∧ 0 ≤ θ.u₂ ∧ 0 ≤ θ.α :=
    ofRat_zero (K := K) ▸ ⟨start.1.1, start.2.1.1, start.2.2.1⟩
  induction p with
  | nil => simp only [derivative, List.map_nil, lower, ofRat_zero, eval_nil]; grind
  | cons t p ih =>
    have split : (derivative (t :: p)).lower box.atOrigin =
        (derivative [t]).lower box.atOrigin + (derivative p).lower box.atOrigin := by
      simp [derivative, lower, Rat.add_zero]
    have atStart := OrderedRing.mul_le_mul_of_nonneg_left
      (Box.lower_le start (derivative [t])) nonneg
    have atFinish :=
      OrderedRing.mul_le_mul_of_nonneg_left (Box.lower_le finish (derivative [t])) nonneg
    rw [split, ofRat_add]
    generalize (ofRat ((derivative [t]).lower _) : K) = bound,
      (ofRat ((derivative p).lower _) : K) = rest at ih atStart atFinish ⊢
    have ⟨low, high⟩ := pow_difference h₁ nonneg t.2.u₁
    have factor := mul_nonneg (pow_nonneg h₂ t.2.u₂) (pow_nonneg h₃ t.2.α)
    simp only [derivative, List.map_cons, List.map_nil, eval_term, eval_nil, Monomial.eval_at,
      ofRat_mul, ofRat_natCast, Semiring.mul_assoc] at atStart atFinish ⊢
    generalize θ.u₂ ^ t.2.u₂ * θ.α ^ t.2.α = other, (ofRat t.1 : K) = c, θ.u₁ ^ t.2.u₁ = a,
      (θ.u₁ + h) ^ t.2.u₁ = b, θ.u₁ ^ (t.2.u₁ - 1) = a', (θ.u₁ + h) ^ (t.2.u₁ - 1) = b'
      at atStart atFinish low high factor ⊢
    clear split start finish h₁ h₂ h₃
    by_cases sign : 0 ≤ c
    · have := OrderedRing.mul_le_mul_of_nonneg_left low (mul_nonneg sign factor)
      clear low high atFinish
      grind
    · have := OrderedRing.mul_le_mul_of_nonneg_left high (mul_nonneg (show 0 ≤ -c by grind) factor)
      clear low high atStart
      grind

theorem Box.steep (ok : box.checkSlope p = .ok ()) :
    Steep (K := K) p.at box.Has fun θ h => { θ with u₁ := θ.u₁ + h } := by
  simp only [checkSlope, bind_ok] at ok
  obtain ⟨q, expands, s, clear, _⟩ := ok
  have pos := ofRat_pos (K := K) (clearSign_ok clear)
  rw [Polynomial.derivative_neg, ← apply_ite Polynomial.derivative] at pos
  refine ⟨(ofRat ((if s then q else q.neg).derivative.lower box.atOrigin))⁻¹ * if s then 1 else -1,
    fun θ h h_pos start finish => ?_⟩
  have moved : box.offset { θ with u₁ := θ.u₁ + h } =
      { box.offset θ with u₁ := (box.offset θ).u₁ + h } := by simp only [offset]; grind
  have rises := Polynomial.rises (Std.le_of_lt h_pos) (has_offset start) (moved ▸ has_offset finish)
    (if s then q else q.neg)
  rw [← moved, ← Field.IsOrdered.le_mul_inv_iff_mul_le _ _ pos] at rises
  generalize (ofRat (Polynomial.lower _ _) : K)⁻¹ = inverse at rises ⊢
  refine Std.le_trans rises (Std.le_of_eq ?_)
  clear rises pos moved start finish clear
  cases s <;> simp [expand_sound expands] <;> grind

theorem Box.steep_exchanged (ok : box.exchange.checkSlope p.exchange = .ok ()) :
    Steep (K := K) p.at box.Has fun θ h => { θ with u₂ := θ.u₂ + h } :=
  (steep ok).imp fun _ steep θ h pos start finish => by
    simpa only [Polynomial.at, Polynomial.eval_exchange] using steep ⟨θ.u₂, θ.u₁, θ.α⟩ h pos
      ⟨start.2.1, start.1, start.2.2⟩ ⟨finish.2.1, finish.1, finish.2.2⟩

end Checker
