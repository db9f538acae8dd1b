import Checker.Sound.Polynomial

/-! # Numbers, polynomials and activations, as a reader writes them

Each function here computes to the very term that `certify explain` prints, so that the two are
equal by reflexivity. Each is proved to have the meaning of `Checker/Statements.lean`. -/

namespace Checker

open Paper Lean.Grind Classical

variable {K : Type} [ArchimedeanField K]

/-- `3`, `-3` or `-3 / 4`. -/
def numeral (r : Rat) : K :=
  let top : K := match r.num with
    | .ofNat n => OfNat.ofNat n
    | .negSucc n => -OfNat.ofNat (n + 1)
  bif r.den.beq 1 then top else top / OfNat.ofNat r.den

@[simp] theorem numeral_eq (r : Rat) : (numeral r : K) = ofRat r := by
  have one (x : K) : x / ((1 : Nat) : K) = x := by grind
  have top : (match r.num with
      | .ofNat n => OfNat.ofNat n
      | .negSucc n => -OfNat.ofNat (n + 1) : K) = r.num := by
    cases r.num with
    | ofNat n => exact (Semiring.ofNat_eq_natCast n).trans (Ring.intCast_natCast n).symm
    | negSucc n => exact ((Ring.intCast_neg _).trans (congrArg _ (Ring.intCast_ofNat _))).symm
  simp only [numeral, top, ofRat, Bool.cond_eq_ite, Nat.beq_eq]
  split
  · rw [‹r.den = 1›, one]
  · rw [Semiring.ofNat_eq_natCast]

def Point.written (θ : Point Rat) : Point K := ⟨numeral θ.u₁, numeral θ.u₂, numeral θ.α⟩

@[simp] theorem Point.written_eq (θ : Point Rat) : (Point.written θ : Point K) = ofPoint θ := by
  simp [written, ofPoint]

/-! ## Sums -/

section Sums

variable {A B : Type} (add sub : A → A → A) (zero : A) (term : Rat → B → A)

/-- `a + b - c`, without the terms that are zero. -/
def signedSum (terms : List (Rat × B)) : A :=
  match terms.filter (·.1.num != 0) with
  | [] => zero
  | first :: rest => rest.foldl (init := term first.1 first.2) fun sum (c, b) =>
    if c.num < 0 then sub sum (term (-c) b) else add sum (term c b)

theorem value_signedSum (value : A → K) (factor : B → K)
    (hAdd : ∀ a b, value (add a b) = value a + value b)
    (hSub : ∀ a b, value (sub a b) = value a - value b) (hZero : value zero = 0)
    (hTerm : ∀ c b, value (term c b) = ofRat c * factor b) (terms : List (Rat × B)) :
    value (signedSum add sub zero term terms) =
      (terms.map fun t => ofRat t.1 * factor t.2).sum := by
  have nonzero : (terms.map fun t => ofRat t.1 * factor t.2).sum =
      ((terms.filter (·.1.num != 0)).map fun t => ofRat t.1 * factor t.2).sum := by
    induction terms with
    | nil => rfl
    | cons t terms ih => by_cases h : t.1 = 0 <;> simp [h, ih]; grind
  rw [nonzero, signedSum]
  cases terms.filter (·.1.num != 0) with
  | nil => exact hZero
  | cons first rest =>
    simp only [List.map_cons, List.sum_cons, ← hTerm first.1]
    generalize term first.1 first.2 = sum
    clear nonzero
    induction rest generalizing sum with
    | nil => simp [Semiring.add_zero]
    | cons t rest ih =>
      simp only [List.foldl_cons, ih, List.map_cons, List.sum_cons]
      split <;> simp only [hAdd, hSub, hTerm, ofRat_neg] <;> clear ih hAdd hSub hTerm <;> grind

end Sums

/-! ## Polynomials -/

/-- `x` or `x ^ k`, as a list of factors. -/
def factors (x : K) : Nat → List K
  | 0 => []
  | 1 => [x]
  | k => [x ^ k]

/-- `c * x * y`, without a coefficient 1. -/
def writtenProduct (c : Rat) : List K → K
  | [] => numeral c
  | x :: rest => rest.foldl (· * ·) (if c = 1 then x else numeral c * x)

theorem writtenProduct_eq (c : Rat) (xs : List K) :
    writtenProduct c xs = ofRat c * xs.foldl (· * ·) 1 := by
  have pull (xs : List K) (a b : K) : xs.foldl (· * ·) (a * b) = a * xs.foldl (· * ·) b := by
    induction xs generalizing b <;> simp [Semiring.mul_assoc, *]
  cases xs with
  | nil => simp [writtenProduct, Semiring.mul_one]
  | cons x rest => by_cases h : c = 1 <;> simp [writtenProduct, h, pull, Semiring.one_mul]

theorem foldl_factors (x start : K) (k : Nat) : (factors x k).foldl (· * ·) start = start * x ^ k := by
  fun_cases factors x k <;> simp [Semiring.pow_zero, Semiring.pow_one, Semiring.mul_one]

def Polynomial.written (N : K) (θ : Point K) (p : Polynomial) : K :=
  signedSum (· + ·) (· - ·) 0 (terms := p) fun c m => writtenProduct c <|
    factors N m.n ++ (factors θ.u₁ m.u₁ ++ (factors θ.u₂ m.u₂ ++ factors θ.α m.α))

@[simp] theorem Polynomial.written_eq (N : K) (θ : Point K) (p : Polynomial) :
    p.written N θ = p.eval N θ := by
  refine (value_signedSum _ _ _ _ id (·.eval N θ) (fun _ _ => rfl) (fun _ _ => rfl) rfl
    (fun c m => ?_) p).trans ?_
  · simp [writtenProduct_eq, foldl_factors, Monomial.eval, Semiring.one_mul]
  · induction p <;> simp_all

def writtenWall (p : Polynomial) (θ : Point K) : K := p.written 1 θ

theorem writtenWall_eq (p : Polynomial) : (writtenWall p : Point K → K) = p.at :=
  funext fun θ => p.written_eq 1 θ

/-! ## Activations -/

def writtenPiece (x : K) (p : List Rat) : K :=
  signedSum (· + ·) (· - ·) 0 (fun c k => writtenProduct c (factors x k)) p.zipIdx

@[simp] theorem writtenPiece_eq (x : K) (p : List Rat) : writtenPiece x p = piece x p := by
  have shifted (k) : ((p.zipIdx k).map fun t => ofRat t.1 * x ^ t.2).sum = x ^ k * piece x p := by
    induction p generalizing k <;> simp [piece, Semiring.pow_succ, *] <;> grind
  refine (value_signedSum _ _ _ _ id (x ^ ·) (fun _ _ => rfl) (fun _ _ => rfl) rfl
    (fun c k => ?_) _).trans ?_
  · simp [writtenProduct_eq, foldl_factors, Semiring.one_mul]
  · rw [shifted, Semiring.pow_zero, Semiring.one_mul]

end Checker
