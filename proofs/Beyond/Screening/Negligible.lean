import Beyond.Abs
import Beyond.Sums

/-! # Errors that do not matter: those that are 0 for large N, or fall faster than any power -/

namespace Beyond

open Paper Lean.Grind

variable {K : Type} [ArchimedeanField K] {p : Precision} {e e' x x' y y' z : Nat → K}

def Negligible (e : Nat → K) : Precision → Prop
  | .exact => Eventually fun N => e N = 0
  | .margin => ∀ (k : Nat) (c : K), Eventually fun N => abs (c * (N : K) ^ k * e N) ≤ 1

namespace Negligible

theorem congr (h : Negligible e p) (eq : ∀ N, e N = e' N) : Negligible e' p := funext eq ▸ h

theorem relax (h : Negligible e .exact) : ∀ p, Negligible e p
  | .exact => h
  | .margin => fun _ _ => Eventually.mono h fun _ zero => by
    rw [zero, Semiring.mul_zero]; grind [abs]

theorem zero : Negligible (fun _ => (0 : K)) p := relax (.of_forall fun _ => rfl) p

theorem of_le (h : Negligible e p) (le : ∀ N, abs (e' N) ≤ abs (e N)) : Negligible e' p := by
  cases p
  · exact Eventually.mono h fun N _ => by have := le N; grind [abs]
  · exact fun k c => (h k c).mono fun N small =>
      Std.le_trans (abs_mul_le (Std.le_refl _) (le N)) (abs_mul _ (e N) ▸ small)

theorem add (h : Negligible e p) (h' : Negligible e' p) : Negligible (fun N => e N + e' N) p := by
  cases p
  · exact (Eventually.and h h').mono (by grind)
  · exact fun k c => ((h k (2 * c)).and (h' k (2 * c))).mono fun N => by
      generalize (N : K) ^ k = power
      grind [abs]

theorem scale (a : K) (h : Negligible e p) : Negligible (fun N => a * e N) p := by
  cases p
  · exact Eventually.mono h (by grind)
  · exact fun k c => (h k (c * a)).mono fun N small => by
      rwa [show c * (N : K) ^ k * (a * e N) = c * a * (N : K) ^ k * e N by grind]

theorem mul_N (h : Negligible e p) : Negligible (fun N => N * e N) p := by
  cases p
  · exact Eventually.mono h (by grind)
  · exact fun k c => (h (k + 1) c).mono fun N small => by
      simpa only [Semiring.pow_succ, Semiring.mul_assoc] using small

theorem sum {I : Type} {l : List I} {e : I → Nat → K} (h : ∀ i ∈ l, Negligible (e i) p) :
    Negligible (fun N => (l.map (e · N)).sum) p := by
  induction l with
  | nil => exact zero
  | cons _ _ ih =>
    have ⟨head, tail⟩ := List.forall_mem_cons.mp h
    exact head.add (ih tail)

end Negligible

/-- The relation ≈. -/
def Close (p : Precision) (x y : Nat → K) : Prop := Negligible (fun N => x N - y N) p

theorem close_exact : Close .exact x y ↔ Eventually fun N => x N = y N := by
  simp only [Close, Negligible, AddCommGroup.sub_eq_zero_iff]

namespace Close

theorem of_eq (eq : ∀ N, x N = y N) : Close p x y := Negligible.zero.congr (by grind)

theorem symm (h : Close p x y) : Close p y x := (Negligible.scale (-1) h).congr (by grind)

theorem trans (h : Close p x y) (h' : Close p y z) : Close p x z :=
  (Negligible.add h h').congr (by grind)

theorem scale (a : K) (h : Close p x y) : Close p (a * x ·) (a * y ·) :=
  (Negligible.scale a h).congr (by grind)

theorem add (h : Close p x y) (h' : Close p x' y') :
    Close p (fun N => x N + x' N) fun N => y N + y' N :=
  (Negligible.add h h').congr (by grind)

theorem mul_horner (coeffs : List K) (h : Close p x y) :
    Close p (fun N => horner coeffs N * x N) fun N => horner coeffs N * y N := by
  induction coeffs with
  | nil => exact of_eq (by grind [horner])
  | cons a _ ih =>
    exact (Negligible.add (h.scale a) (Negligible.mul_N ih)).congr (by grind [horner])

theorem sum {I : Type} {l : List I} {x y : I → Nat → K} (h : ∀ i ∈ l, Close p (x i) (y i)) :
    Close p (fun N => (l.map (x · N)).sum) fun N => (l.map (y · N)).sum := by
  induction l with
  | nil => exact of_eq fun _ => rfl
  | cons _ _ ih =>
    have ⟨head, tail⟩ := List.forall_mem_cons.mp h
    exact head.add (ih tail)

/-- Any function keeps exact values exact. A Lipschitz one keeps errors negligible. -/
theorem apply {I : Type} {all : List I} (complete : ∀ i, i ∈ all) {f : (I → K) → K}
    (allowed : p = .exact ∨ Lipschitz f) {x y : I → Nat → K} (h : ∀ i, Close p (x i) (y i)) :
    Close p (fun N => f (x · N)) fun N => f (y · N) := by
  have error : Negligible (fun N => (all.map fun i => abs (x i N - y i N)).sum) p :=
    .sum fun i _ => Negligible.of_le (h i) fun _ => Std.le_of_eq (abs_of_nonneg (abs_nonneg _))
  have bound (N : Nat) (i : I) := le_sum_map (f := fun i => abs (x i N - y i N))
    (fun _ _ => abs_nonneg _) (complete i)
  rcases allowed with rfl | ⟨L, lipschitz⟩
  · refine close_exact.mpr (Eventually.mono error fun N zero => congrArg f (funext fun i => ?_))
    have : abs (x i N - y i N) ≤ 0 := zero ▸ bound N i
    clear zero bound
    grind [abs]
  · refine (error.scale L).of_le fun N => ?_
    have le_abs (a : K) : a ≤ abs a := by grind [abs]
    exact Std.le_trans (lipschitz _ _ _ (sum_map_nonneg fun _ _ => abs_nonneg _) (bound N))
      (le_abs _)

end Close

end Beyond
