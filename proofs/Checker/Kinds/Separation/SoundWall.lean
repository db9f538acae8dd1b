import Beyond.Criterion.Pair
import Checker.Kinds.Separation.Wall
import Checker.Sound.Bounds

/-! # Polynomials at rational points, and on a wall that is solved for one variable -/

namespace Checker

open Paper Lean.Grind
open Beyond (Periodically Solvable)

variable {K : Type} [ArchimedeanField K] {N : K} {θ : Point K} {p g : Polynomial}

theorem isRational_ofRat (c : Rat) : IsRational (ofRat c : K) :=
  ⟨c.den, c.den_pos, c.num, by rw [CommSemiring.mul_comm, ofRat_mul_den]⟩

theorem isRational_mul {x y : K} : IsRational x → IsRational y → IsRational (x * y)
  | ⟨m, m_pos, hx⟩, ⟨n, n_pos, hy⟩ => ⟨m * n, Nat.mul_pos m_pos n_pos,
    cast (congrArg IsInteger (by rw [Semiring.natCast_mul]; grind)) (hx.mul hy)⟩

theorem Monomial.isRational (m : Monomial) (h : θ.Rational) : IsRational (m.eval 1 θ) := by
  have power {x : K} (hx : IsRational x) (k : Nat) : IsRational (x ^ k) := by
    induction k with
    | zero => simpa [Semiring.pow_zero] using isRational_ofRat (K := K) 1
    | succ k ih => exact Semiring.pow_succ x k ▸ isRational_mul ih hx
  rw [eval_at]
  exact isRational_mul (isRational_mul (power h.1 _) (power h.2.1 _)) (power h.2.2 _)

namespace Polynomial

theorem isRational (p : Polynomial) (h : θ.Rational) : IsRational (p.at θ) := by
  induction p with
  | nil => simpa [Polynomial.at] using isRational_ofRat (K := K) 0
  | cons t p ih => exact (isRational_mul (isRational_ofRat _) (t.2.isRational h)).add ih

/-- A factor N clears the denominators of a term. -/
theorem periodically_integer (h : θ.Rational)
    (whole : p.all fun t => t.2.n != 0 || t.2 = .one && t.1.den == 1) :
    Periodically fun N => IsInteger (p.eval (N : K) θ) := by
  induction p with
  | nil => exact .of_eventually (.of_forall fun _ => ⟨0, Ring.intCast_zero.symm⟩)
  | cons t p ih =>
    rw [List.all_cons, Bool.and_eq_true] at whole
    refine (Periodically.and ?_ (ih whole.2)).mono fun _ ⟨term, rest⟩ => IsInteger.add term rest
    have head := whole.1
    simp only [Bool.or_eq_true, bne_iff_ne, Bool.and_eq_true, decide_eq_true_eq, beq_iff_eq] at head
    clear ih whole
    rcases head with grows | ⟨one, den⟩
    · obtain ⟨M, pos, clears⟩ := isRational_mul (isRational_ofRat t.1) (t.2.isRational h)
      obtain ⟨k, eq⟩ := Nat.exists_eq_succ_of_ne_zero grows
      refine ⟨M, pos, 0, fun N _ dvd => cast (congrArg IsInteger ?_)
        ((IsInteger.natCast (N ^ k)).mul (clears.of_dvd dvd))⟩
      simp only [Monomial.eval, eq, Semiring.one_pow, Semiring.natCast_pow, Semiring.pow_succ]
      grind
    · exact .of_eventually <| .of_forall fun _ => ⟨t.1.num, by
        rw [← ofRat_intCast, intCast_num den]; simp [one, Semiring.mul_one]⟩

theorem eval_freeOfN (h : p.freeOfN) : p.eval N θ = p.at θ := by
  induction p with
  | nil => rfl
  | cons t p ih =>
    rw [freeOfN, List.all_cons, Bool.and_eq_true, beq_iff_eq] at h
    simp only [Polynomial.at, eval_term, ih h.2, Monomial.eval, h.1, Semiring.pow_zero]

end Polynomial

namespace Solved

variable {x : Solved}

theorem eval_solution (free : g.freeOfN) :
    (x.solution g).eval N θ = x.monomial.eval N θ - ofRat (x.factor g) * g.at θ := by
  simp [solution, Polynomial.eval_freeOfN free, Semiring.one_mul, Semiring.add_zero]

theorem eval_substitute (free : g.freeOfN) (onWall : g.at θ = 0) (p : Polynomial) (N : K) :
    (x.substitute (x.solution g) p).eval N θ = p.eval N θ := by
  have split (m : Monomial) :
      (x.without m).eval N θ * (x.solution g).eval N θ ^ x.exponent m = m.eval N θ := by
    rw [eval_solution free, onWall, Semiring.mul_zero, show ∀ a : K, a - 0 = a by grind]
    cases x <;> simp only [without, exponent, monomial, Monomial.eval, Semiring.pow_zero,
      Semiring.pow_one, Semiring.one_mul, Semiring.mul_one] <;> grind
  rw [substitute, Polynomial.eval_sum]
  induction p with
  | nil => rfl
  | cons t p ih => simp only [List.map_cons, List.sum_cons, ih, Polynomial.eval_mulTerm,
      Polynomial.eval_pow, Semiring.mul_assoc, split, Polynomial.eval_term]

theorem solvable (free : g.freeOfN) (solves : (x.solution g).all (x.exponent ·.2 == 0)) :
    Solvable (K := K) g.at := by
  have moved (θ θ' : Point K) (h : K)
      (same : ∀ m : Monomial, x.exponent m = 0 → m.eval 1 θ' = m.eval 1 θ)
      (step : x.monomial.eval 1 θ' = x.monomial.eval 1 θ + h) :
      ofRat (x.factor g) * g.at θ' = ofRat (x.factor g) * g.at θ + h := by
    have eq : (x.solution g).eval 1 θ' = (x.solution g).eval 1 θ := by
      generalize x.solution g = p at solves
      induction p with
      | nil => rfl
      | cons t p ih =>
        rw [List.all_cons, Bool.and_eq_true, beq_iff_eq] at solves
        simp only [Polynomial.eval_term, same _ solves.1, ih solves.2]
    rw [eval_solution free, eval_solution free] at eq
    clear same solves
    grind
  refine ⟨ofRat (x.factor g), fun θ h => isRational_mul (isRational_ofRat _) (g.isRational h), ?_⟩
  cases x
  case' u₁ => left
  case' α => right
  all_goals
    refine fun θ h => moved _ _ _ ?_ ?_ <;> simp +contextual only [exponent, monomial, Monomial.eval,
      Semiring.pow_zero, Semiring.pow_one, Semiring.one_mul, Semiring.mul_one, implies_true]

end Solved

end Checker
