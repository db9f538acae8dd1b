import Paper.Field

/-! # Polynomials: substitution, expansion in powers of N, and behaviour for large N -/

namespace Paper

open Lean.Grind

variable {K : Type} [ArchimedeanField K] {X Y : Type} {vars vars' : List (X → K)}

/-! ## Closure properties -/

theorem Poly.congr {p q : X → K} (h : Poly vars p) (eq : ∀ x, p x = q x) : Poly vars q :=
  funext eq ▸ h

/-- Substituting polynomials for the variables gives a polynomial. -/
theorem Poly.comp {p : X → K} {new : List (Y → K)} (h : Poly vars p) (f : Y → X)
    (subst : ∀ v ∈ vars, Poly new fun y => v (f y)) : Poly new fun y => p (f y) := by
  induction h with
  | const c => exact .const c
  | var mem => exact subst _ mem
  | add _ _ ihp ihq => exact ihp.add ihq
  | mul _ _ ihp ihq => exact ihp.mul ihq

theorem Poly.mono {p : X → K} (h : Poly vars p) (sub : vars ⊆ vars') : Poly vars' p :=
  h.comp id fun _ mem => .var (sub mem)

/-- A polynomial depends on its variables alone. -/
theorem Poly.eq_of_agree {p : X → K} (h : Poly vars p) {x y : X} (agree : ∀ v ∈ vars, v x = v y) :
    p x = p y := by
  induction h <;> grind

theorem PolyN.const (c : K) : PolyN vars fun _ _ => c := .coeff (.const c)

theorem PolyN.mono {p : K → X → K} (h : PolyN vars p) (sub : vars ⊆ vars') : PolyN vars' p := by
  induction h with
  | coeff h => exact .coeff (h.mono sub)
  | N => exact .N
  | add _ _ ihp ihq => exact ihp.add ihq
  | mul _ _ ihp ihq => exact ihp.mul ihq

theorem PolyN.eq_of_agree {p : K → X → K} (h : PolyN vars p) (N : K) {x y : X}
    (agree : ∀ v ∈ vars, v x = v y) : p N x = p N y := by
  induction h with
  | coeff h => exact h.eq_of_agree agree
  | _ => grind

/-! ## Expansion in powers of N -/

/-- `horner [a₀, a₁, …] N` is a₀ + a₁ N + ⋯. -/
def horner : List K → K → K
  | [], _ => 0
  | a :: rest, N => a + N * horner rest N

/-- `p` is a sum of powers of N with coefficients in ℝ[vars]. -/
def Expands (vars : List (X → K)) (p : K → X → K) : Prop :=
  ∃ coeffs : List (X → K),
    (∀ a ∈ coeffs, Poly vars a) ∧ ∀ N x, p N x = horner (coeffs.map (· x)) N

namespace Expands

variable {a : X → K} {p q : K → X → K}

theorem congr (h : Expands vars p) (eq : ∀ N x, p N x = q N x) : Expands vars q :=
  (funext fun N => funext (eq N)) ▸ h

theorem zero : Expands vars fun _ _ => 0 := ⟨[], by simp [horner]⟩

theorem cons (ha : Poly vars a) : Expands vars p → Expands vars fun N x => a x + N * p N x
  | ⟨coeffs, poly, eq⟩ => ⟨a :: coeffs, by simpa [ha] using poly, by simp [horner, eq]⟩

/-- Induction on the degree in N. -/
theorem induction {motive : (K → X → K) → Prop} (h : Expands vars p)
    (zero : motive fun _ _ => 0)
    (cons : ∀ a p, Poly vars a → Expands vars p → motive p → motive fun N x => a x + N * p N x) :
    motive p := by
  obtain ⟨coeffs, poly, eq⟩ := h
  obtain rfl : p = _ := funext fun N => funext (eq N)
  clear eq
  induction coeffs with
  | nil => exact zero
  | cons a rest ih =>
    have ⟨head, tail⟩ := List.forall_mem_cons.mp poly
    exact cons a _ head ⟨rest, tail, fun _ _ => rfl⟩ (ih tail)

theorem add (hp : Expands vars p) (hq : Expands vars q) :
    Expands vars fun N x => p N x + q N x := by
  revert q
  apply hp.induction
  · exact fun hq => hq.congr (by grind)
  · intro a p ha hp ih q hq
    apply hq.induction
    · exact (cons ha hp).congr (by grind)
    · exact fun b q hb hq _ => (cons (ha.add hb) (ih hq)).congr (by grind)

theorem scale (ha : Poly vars a) (hp : Expands vars p) : Expands vars fun N x => a x * p N x := by
  apply hp.induction
  · exact zero.congr (by grind)
  · exact fun b p hb _ ih => (cons (ha.mul hb) ih).congr (by grind)

theorem mul (hp : Expands vars p) (hq : Expands vars q) :
    Expands vars fun N x => p N x * q N x := by
  apply hp.induction
  · exact zero.congr (by grind)
  · exact fun a p ha _ ih => ((scale ha hq).add (cons (.const 0) ih)).congr (by grind)

end Expands

theorem PolyN.expands {p : K → X → K} (h : PolyN vars p) : Expands vars p := by
  induction h with
  | coeff h => exact (Expands.cons h .zero).congr (by grind)
  | N => exact (Expands.cons (.const 0) (.cons (.const 1) .zero)).congr (by grind)
  | add _ _ ihp ihq => exact ihp.add ihq
  | mul _ _ ihp ihq => exact ihp.mul ihq

/-! ## The leading coefficient decides what happens for large N -/

open Classical in
/-- The last nonzero coefficient, or 0 if there is none. -/
noncomputable def leading : List K → K
  | [] => 0
  | a :: rest => if leading rest = 0 then a else leading rest

theorem horner_eq_zero {coeffs : List K} (h : leading coeffs = 0) (N : K) :
    horner coeffs N = 0 := by
  induction coeffs <;> grind [leading, horner]

/-- If x(N) ≥ N and `f` stays above a positive number, then c + x(N) f(N) diverges to +∞. -/
theorem diverges_of_le {x f : Nat → K} {δ : K} (large : ∀ N : Nat, N ≤ x N) (pos : 0 < δ)
    (h : Eventually fun N => δ ≤ f N) (c B : K) : Eventually fun N => B ≤ c + x N * f N :=
  (h.and (eventually_lt_mul (B - c) pos)).mono fun N ⟨above, _⟩ => by
    have := OrderedRing.mul_le_mul_of_nonneg_left above (OrderedRing.natCast_nonneg (a := N))
    have := OrderedRing.mul_le_mul_of_nonneg_right (large N) (show 0 ≤ f N by grind)
    grind

/-- Along a sequence x(N) ≥ N, a polynomial takes the sign of its leading coefficient.
The factor `s`, in practice ±1, lets one statement serve both signs. -/
theorem eventually_leading_le {coeffs : List K} {x : Nat → K} (large : ∀ N : Nat, N ≤ x N) (s : K)
    (pos : 0 < s * leading coeffs) :
    Eventually fun N => s * leading coeffs ≤ s * horner coeffs (x N) := by
  induction coeffs with
  | nil => exact .of_forall fun _ => Std.le_refl _
  | cons a rest ih =>
    by_cases h : leading rest = 0
    · exact .of_forall fun N => by grind [leading, horner, horner_eq_zero h (x N)]
    · simp only [leading, h, if_false, horner] at pos ⊢
      exact (diverges_of_le large pos (ih pos) (s * a) (s * leading rest)).mono (by grind)

theorem diverges_up {coeffs : List K} (pos : 0 < leading coeffs) (c B : K) :
    Eventually fun N => B ≤ c + N * horner coeffs N :=
  have pos : 0 < 1 * leading coeffs := by grind
  have large (N : Nat) : (N : K) ≤ N := Std.le_refl _
  (diverges_of_le large pos (eventually_leading_le large 1 pos) c B).mono (by grind)

theorem diverges_down {coeffs : List K} (neg : leading coeffs < 0) (c B : K) :
    Eventually fun N => c + N * horner coeffs N ≤ B :=
  have pos : 0 < -1 * leading coeffs := by grind
  have large (N : Nat) : (N : K) ≤ N := Std.le_refl _
  (diverges_of_le large pos (eventually_leading_le large (-1) pos) (-c) (-B)).mono (by grind)

end Paper
