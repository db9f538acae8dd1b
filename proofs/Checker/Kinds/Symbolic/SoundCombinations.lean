import Checker.Kinds.Symbolic.Combinations
import Checker.Sound.Polynomial

/-! # The values of combinations, and the rings in which they lie -/

namespace Checker.Combination

open Paper Lean.Grind

variable {K : Type} [ArchimedeanField K] {w : Nat → K} {c : Nat → Class → K} {N : K} {θ : Point K}
  {q r : Combination} {p : Polynomial} {m : List Symbol}

@[simp] theorem eval_nil : eval w c N θ [] = 0 := rfl

@[simp] theorem eval_term {t : List Symbol × Polynomial} :
    eval w c N θ (t :: q) = Symbol.product w c t.1 * t.2.eval N θ + q.eval w c N θ := rfl

@[simp] theorem eval_append : eval w c N θ (q ++ r) = q.eval w c N θ + r.eval w c N θ := by
  induction q <;> simp [*] <;> grind

@[simp] theorem eval_cons :
    (cons m p q).eval w c N θ = Symbol.product w c m * p.eval N θ + q.eval w c N θ := by
  cases p <;> simp [cons]; grind

theorem eval_merge (fuel : Nat) (q r : Combination) :
    (merge fuel q r).eval w c N θ = q.eval w c N θ + r.eval w c N θ := by
  fun_induction merge fuel q r <;> simp_all <;> grind

theorem eval_mergeAll (fuel : Nat) (qs : List Combination) :
    (mergeAll fuel qs).eval w c N θ = eval w c N θ qs.flatten := by
  have pairs (qs : List Combination) :
      eval w c N θ (mergePairs qs).flatten = eval w c N θ qs.flatten := by
    fun_induction mergePairs qs <;> simp [eval_merge, *]; grind
  fun_induction mergeAll fuel qs
  case case4 ih => rw [ih, pairs]
  all_goals simp

theorem product_insert (s : Symbol) :
    Symbol.product w c (s.insert m) = s.eval w c * Symbol.product w c m := by
  induction m with
  | nil => rfl
  | cons t m ih => cases h : s.rank.ble t.rank <;> simp [Symbol.insert, Symbol.product, h, ih]; grind

theorem product_sorted : Symbol.product w c (m.foldr Symbol.insert []) = Symbol.product w c m := by
  induction m <;> simp [product_insert, Symbol.product, *]

@[simp] theorem eval_normal : q.normal.eval w c N θ = q.eval w c N θ := by
  rw [normal, eval_mergeAll]
  induction q with
  | nil => rfl
  | cons t q ih =>
    rw [List.map_cons, List.flatten_cons, eval_append, eval_cons, product_sorted, ih, eval_nil,
      Semiring.add_zero, eval_term]

@[simp] theorem eval_const {a : Rat} : (const a).eval w c N θ = ofRat a := by
  simp [const, Symbol.product]; grind

@[simp] theorem eval_mul : (q.mul p).eval w c N θ = p.eval N θ * q.eval w c N θ := by
  unfold mul
  induction q <;> simp [*] <;> grind

@[simp] theorem eval_mulSymbol {s : Symbol} :
    (q.mulSymbol s).eval w c N θ = s.eval w c * q.eval w c N θ := by
  unfold mulSymbol
  induction q <;> simp [Symbol.product, *] <;> grind

/-- The coefficients of N⁰, …, Nˡ give the value. -/
theorem eval_eq_horner {l : Nat} (h : q.degreeN ≤ l) : q.eval w c N θ =
    horner ((List.range' 0 (l + 1)).map fun k => (q.coefficient k).eval w c 1 θ) N := by
  simp only [coefficient, eval_normal]
  induction q with
  | nil =>
    simp only [List.map_nil, eval_nil]
    induction List.range' 0 (l + 1) with
    | nil => rfl
    | cons _ _ ih => rw [List.map_cons, horner, ← ih]; grind
  | cons t q ih =>
    simp only [degreeN] at h
    rw [eval_term, ih (by omega), Polynomial.eval_eq_horner (l := l + 1) (by omega),
      Polynomial.coefficientsAt]
    clear ih h
    induction List.range' 0 (l + 1) <;> simp only [List.map_cons, List.map_nil, horner, eval_term] at * <;>
      grind

theorem mem_A {vars : List (Point K → K)} {test : Polynomial → Bool} (h : q.each test)
    (sound : ∀ p, test p → A vars fun N θ => p.eval N θ) : A vars fun N θ => q.eval w c N θ := by
  induction q with
  | nil => exact .const 0
  | cons t q ih =>
    simp only [each, List.all_cons, Bool.and_eq_true] at h
    exact ((sound _ h.1).scale _).add (ih h.2)

theorem isCylindrical (h : q.cylindrical) : Cylindrical fun θ => q.eval w c 1 θ := by
  have poly {vars : List (Point K → K)} (over : ∀ s ∈ q, ∀ t ∈ s.2, Polynomial.Over vars t.2) :
      Poly vars fun θ => q.eval w c 1 θ := by
    clear h
    induction q with
    | nil => exact .const 0
    | cons s q ih =>
      have ⟨head, tail⟩ := List.forall_mem_cons.mp over
      exact ((Poly.const _).mul (Polynomial.poly_of_over head)).add (ih tail)
  simp only [cylindrical, each, Polynomial.freeOfU₁, Polynomial.freeOfU₂, Bool.and_eq_true,
    Bool.or_eq_true, List.all_eq_true, beq_iff_eq] at h
  rcases h.2 with h | h
  · exact .inr (.inr (poly fun s hs t ht => by simp [Polynomial.Over, h s hs t ht]))
  · exact .inr (.inl (poly fun s hs t ht => by simp [Polynomial.Over, h s hs t ht]))

end Checker.Combination
