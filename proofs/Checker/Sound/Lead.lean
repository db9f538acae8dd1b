import Checker.Sound.Polynomial

/-! # The coefficient of Nᵏ in a sequence that is eventually a polynomial of degree at most k -/

namespace Checker

open Paper Lean.Grind

variable {K : Type} [ArchimedeanField K] {k l : Nat} {f g : Nat → K} {s t : K}

/-- For large N, `f` is t·Nᵏ and terms of lower degree. -/
def Lead : Nat → (Nat → K) → K → Prop
  | 0, f, t => Eventually fun N => f N = t
  | k + 1, f, t => ∃ c g, Lead k g t ∧ Eventually fun N => f N = c + N * g N

namespace Lead

theorem eventually (h : Lead k f t) (eq : Eventually fun N => f N = g N) : Lead k g t := by
  cases k with
  | zero => exact (Eventually.and h eq).mono (by grind)
  | succ k =>
    obtain ⟨c, rest, lead, h⟩ := h
    exact ⟨c, rest, lead, (h.and eq).mono fun _ ⟨h, eq⟩ => eq ▸ h⟩

theorem congr (h : Lead k f t) (eq : ∀ N, f N = g N) (same : t = s) : Lead k g s :=
  same ▸ h.eventually (.of_forall eq)

theorem const (c : K) : Lead 0 (fun _ => c) c := Eventually.of_forall fun _ => rfl

theorem add (hf : Lead k f t) (hg : Lead k g s) : Lead k (fun N => f N + g N) (t + s) := by
  induction k generalizing f g with
  | zero => exact (Eventually.and hf hg).mono (by grind)
  | succ k ih =>
    obtain ⟨c, _, first, hf⟩ := hf
    obtain ⟨d, _, second, hg⟩ := hg
    exact ⟨c + d, _, ih first second, (hf.and hg).mono (by clear ih; grind)⟩

theorem scale (a : K) (h : Lead k f t) : Lead k (fun N => a * f N) (a * t) := by
  induction k generalizing f with
  | zero => exact Eventually.mono h (by grind)
  | succ k ih =>
    obtain ⟨c, _, lead, h⟩ := h
    exact ⟨a * c, _, ih lead, h.mono (by clear ih; grind)⟩

theorem sub (hf : Lead k f t) (hg : Lead k g s) : Lead k (fun N => f N - g N) (t - s) :=
  (hf.add (hg.scale (-1))).congr (by grind) (by grind)

theorem succ (h : Lead k f t) : Lead (k + 1) f 0 := by
  induction k generalizing f with
  | zero => exact ⟨t, _, const 0, Eventually.mono h (by grind)⟩
  | succ k ih => exact h.imp fun _ => .imp fun _ => .imp_left ih

theorem raise (h : Lead k f t) (less : k < l) : Lead l f 0 := by
  induction less with
  | refl => exact h.succ
  | step _ ih => exact ih.succ

theorem mono (h : Lead k f 0) (le : k ≤ l) : Lead l f 0 :=
  (Nat.eq_or_lt_of_le le).elim (· ▸ h) h.raise

theorem zero : ∀ k, Lead k (fun _ => (0 : K)) 0
  | 0 => const 0
  | k + 1 => (zero k).succ

theorem add_lower (hf : Lead l f t) (hg : Lead k g s) (less : k < l) :
    Lead l (fun N => f N + g N) t :=
  (hf.add (hg.raise less)).congr (fun _ => rfl) (Semiring.add_zero t)

theorem mul_N (h : Lead k f t) : Lead (k + 1) (fun N => N * f N) t :=
  ⟨0, f, h, .of_forall (by grind)⟩

theorem diverges (h : Lead k f t) (pos : 0 < t) :
    (Eventually fun N => t ≤ f N) ∧ (k ≠ 0 → ∀ B, Eventually fun N => B ≤ f N) := by
  induction k generalizing f with
  | zero => exact ⟨Eventually.mono h (by grind), fun ne => absurd rfl ne⟩
  | succ k ih =>
    obtain ⟨c, g, lead, h⟩ := h
    have large (B : K) : Eventually fun N => B ≤ f N :=
      ((h.and (ih lead).1).and (eventually_lt_mul (B - c) pos)).mono fun N ⟨⟨_, le⟩, _⟩ => by
        have := OrderedRing.mul_le_mul_of_nonneg_left le (OrderedRing.natCast_nonneg (a := N))
        clear ih
        grind
    exact ⟨large t, fun _ => large⟩

theorem polynomial {p : Polynomial} (θ : Point K) (degree : p.degreeN ≤ k) :
    Lead k (fun N => p.eval (N : K) θ) ((p.coefficient k).eval 1 θ) := by
  have power (a : K) (n : Nat) : Lead n (fun N => (N : K) ^ n * a) a := by
    induction n with
    | zero => exact (const a).congr (by grind) rfl
    | succ n ih => exact ih.mul_N.congr (fun _ => by rw [Semiring.pow_succ]; grind) rfl
  induction p with
  | nil => exact zero k
  | cons t p ih =>
    rw [Polynomial.degreeN] at degree
    have term : Lead t.2.n (fun N => ofRat t.1 * t.2.eval (N : K) θ) _ :=
      (power (ofRat t.1 * t.2.eval 1 θ) t.2.n).congr
        (fun _ => by rw [Monomial.eval_at, Monomial.eval]; clear ih power; grind) rfl
    rw [Polynomial.coefficient]
    split
    · exact ((‹t.2.n = k› ▸ term).add (ih (by omega))).congr (fun _ => rfl)
        (by simp only [Polynomial.eval_term, Monomial.eval_at])
    · exact ((term.raise (by omega)).add (ih (by omega))).congr (fun _ => rfl)
        (AddCommMonoid.zero_add _)

/-- A polynomial factor raises the degree by its own. -/
theorem mul (h : Lead k f 0) (w : Polynomial) (θ : Point K) :
    Lead (k + w.degreeN) (fun N => w.eval (N : K) θ * f N) 0 := by
  have power (n : Nat) : Lead (k + n) (fun N => (N : K) ^ n * f N) 0 := by
    induction n with
    | zero => exact h.congr (by grind) rfl
    | succ n ih => exact ih.mul_N.congr (fun _ => by rw [Semiring.pow_succ]; grind) rfl
  induction w with
  | nil => exact (zero _).congr (fun _ => (Semiring.zero_mul _).symm) rfl
  | cons t w ih =>
    rw [Polynomial.degreeN]
    refine ((((power t.2.n).mono (by omega)).scale (ofRat t.1 * t.2.eval 1 θ)).add
      (ih.mono (by omega))).congr (fun _ => ?_) (by clear ih power; grind)
    rw [Polynomial.eval_term, Monomial.eval_at, Monomial.eval]
    clear ih power
    grind

end Lead

theorem piece_affine (x : K) : ∀ {tail : List Rat}, tail.length ≤ 2 →
    piece x tail = ofRat (tail.getD 1 0) * x + ofRat (tail.getD 0 0)
  | [], _ | [_], _ | [_, _], _ => by simp [piece]; grind

end Checker
