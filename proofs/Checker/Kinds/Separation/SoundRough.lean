import Checker.Kinds.Separation.Rough
import Checker.Sound.Lead
import Checker.Sound.Related

/-! # Each operation on rough polynomials keeps the degree of what is left out below its bound -/

namespace Checker.Rough

open Paper Lean.Grind

variable {K : Type} [ArchimedeanField K] {θ : Point K} {x y : Rough} {f g : Nat → K}

/-- At θ and for large N, `f` is what `x` says. -/
def Near (θ : Point K) (x : Rough) (f : Nat → K) : Prop :=
  Lead x.below (fun N => f N - x.known.eval (N : K) θ) 0

theorem near_exact {p : Polynomial} :
    (exact p).Near θ f ↔ Eventually fun N => f N = p.eval (N : K) θ := by
  simp only [Near, exact, Lead, AddCommGroup.sub_eq_zero_iff]

namespace Near

theorem add (hx : x.Near θ f) (hy : y.Near θ g) : (x.add y).Near θ fun N => f N + g N :=
  ((Lead.mono hx (Nat.le_max_left ..)).add (Lead.mono hy (Nat.le_max_right ..))).congr
    (fun _ => by simp only [Rough.add, Polynomial.eval_add]; grind) (by grind)

theorem scale (c : Rat) (h : x.Near θ f) : (x.scale c).Near θ fun N => ofRat c * f N := by
  simp only [Near, Rough.scale, Polynomial.eval_scale]
  split
  · exact (Lead.zero 0).congr (fun _ => by rw [‹c = 0›, ofRat_zero]; grind) rfl
  · exact (Lead.scale (ofRat c) h).congr (by grind) (by grind)

theorem mul (w : Polynomial) (h : x.Near θ f) :
    (x.mul w).Near θ fun N => w.eval (N : K) θ * f N := by
  simp only [Near, Rough.mul, Polynomial.eval_mul] at h ⊢
  split
  · rw [‹x.below = 0›] at h
    exact Eventually.mono h (by clear h; grind)
  · exact (h.mul w θ).congr (by clear h; grind) rfl

theorem sum {C : Type} {classes : List C} {xs : List Rough} {f : C → Nat → K} (w : C → Polynomial)
    (h : Related (fun x Y => x.Near θ (f Y)) xs classes) :
    (sum (classes.map w) xs).Near θ fun N =>
      (classes.map fun Y => (w Y).eval (N : K) θ * f Y N).sum := by
  induction h with
  | nil => exact near_exact.mpr (.of_forall fun _ => rfl)
  | @cons _ Y _ _ head _ ih =>
    simp only [List.map_cons, List.sum_cons]
    cases w Y with
    | nil => simpa only [Rough.sum, Polynomial.eval_nil, Semiring.zero_mul, AddCommMonoid.zero_add]
    | cons t rest => exact (head.mul (t :: rest)).add ih

theorem trim (trims : Bool) (h : x.Near θ f) : (x.trim trims).Near θ f := by
  simp only [Rough.trim, Bool.cond_eq_ite]
  split
  case isFalse => exact h
  have error := Lead.mono h (Nat.le_max_left _ x.known.degreeN)
  generalize max x.below _ = k at error
  have dropped (p : Polynomial) : Lead k
      (fun N => p.eval (N : K) θ - Polynomial.eval (N : K) θ (p.filter (k.ble ·.2.n))) 0 := by
    clear error h
    induction p with
    | nil => exact (Lead.zero k).congr (by simp; grind) rfl
    | cons t p ih =>
      by_cases kept : k ≤ t.2.n
      · exact ih.congr (fun _ => by clear ih; simp [kept]; grind) rfl
      · have term := Lead.polynomial (p := [t]) (k := t.2.n) θ (by simp [Polynomial.degreeN])
        exact (ih.add_lower term (by omega)).congr (fun _ => by clear ih term; simp [kept]; grind) rfl
  exact (error.add (dropped x.known)).congr (by clear error dropped; grind) (Semiring.add_zero 0)

theorem lead (h : x.Near θ f) (known : x.below ≤ x.known.degreeN) :
    Lead x.known.degreeN f (x.known.leading.eval 1 θ) :=
  ((Lead.mono h known).add (.polynomial θ (Nat.le_refl _))).congr (by grind)
    (AddCommMonoid.zero_add _)

end Near

end Checker.Rough
