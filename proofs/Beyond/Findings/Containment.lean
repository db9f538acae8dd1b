import Beyond.Findings.Laurent
import Beyond.Statements
import Paper.Section2

/-! # An eventually constant activation that defines a query beyond ReLU

Let φ be the golden ratio, σ the indicator of {φ⁻⁴ᵏ : k ≥ 1}, and e = σ(◇1 − φ◇P). Take the star
with F(2j + 1) leaves, F(2j) of them with P = 1. At its centre the argument of σ is φ⁻²ʲ, so the
verdict of e alternates with j. Each ReLU expression is eventually a Laurent polynomial in φ²ʲ
there, so its verdict is eventually constant. -/

namespace Beyond

open Paper Classical Lean.Grind List

variable {K : Type} [ArchimedeanField K]

/-! ## Stars -/

/-- The star with centre `none`, `a` leaves with P = 1 and `b` leaves with P = 0. -/
abbrev star (a b : Nat) : Graph where
  V := Option (Fin a ⊕ Fin b)
  nodes := none :: ((finRange a).map (some ∘ .inl) ++ (finRange b).map (some ∘ .inr))
  nodup := by
    refine nodup_cons.mpr ⟨by simp, nodup_append.mpr ⟨?_, ?_, by simp⟩⟩ <;>
      exact (nodup_finRange _).map _ (by simp)
  complete := by rintro (_ | _ | _) <;> simp
  adj u v := u.isSome != v.isSome
  symm _ _ := bne_comm
  loopless _ := bne_self_eq_false _

inductive Role where
  | centre | marked | plain

def role {a b : Nat} : Option (Fin a ⊕ Fin b) → Role
  | none => .centre
  | some (.inl _) => .marked
  | some (.inr _) => .plain

def Role.feature : Role → K
  | marked => 1
  | centre | plain => 0

/-- The value on the star, by role. -/
def starValue (a b : K) : Expr K 1 → Role → K
  | .one, _ => 1
  | .feature _, r => r.feature
  | .scale c e, r => c * starValue a b e r
  | .add e₁ e₂, r => starValue a b e₁ r + starValue a b e₂ r
  | .agg e, .centre => a * starValue a b e .marked + b * starValue a b e .plain
  | .agg e, .marked | .agg e, .plain => starValue a b e .centre
  | .act σ e, r => σ (starValue a b e r)
  | .total e, _ =>
    starValue a b e .centre + (a * starValue a b e .marked + b * starValue a b e .plain)

theorem sum_append (l l' : List K) : (l ++ l').sum = l.sum + l'.sum := by
  induction l <;> simp only [nil_append, cons_append, sum_nil, sum_cons] <;> grind

theorem eval_star (a b : Nat) (e : Expr K 1) :
    e.eval (star a b) (fun v _ => (role v).feature) = fun v => starValue (a : K) b e (role v) := by
  induction e with funext v
  | agg e ih =>
    simp only [Expr.eval, ih]
    rcases v with _ | _ | _ <;>
      simp [Graph.neighbours, Function.comp_def, role, starValue, sum_append,
        sum_map_const, filter_eq_self.mpr, filter_eq_nil_iff.mpr, Semiring.add_zero]
  | total e ih =>
    simp only [Expr.eval, ih]
    simp [Function.comp_def, role, starValue, sum_append, sum_map_const]
  | _ => simp only [Expr.eval, starValue, *]

theorem star_booleanFeatures (a b : Nat) :
    BooleanFeatures (G := star a b) (d := 1) fun v _ => ((role v).feature : K) := by
  rintro (_ | _ | _) _ <;> simp [role, Role.feature]

/-- If the numbers of leaves are Laurent polynomials, so is every value of a ReLU expression. -/
theorem laurent_starValue {x a b : Nat → K} (grows : ∀ j : Nat, j < x j) (ha : Laurent x a)
    (hb : Laurent x b) {f : Expr K 1} (h : MPLang (· = relu) f) (r : Role) :
    Laurent x fun j => starValue (a j) (b j) f r := by
  induction h generalizing r with
  | one => exact .const 1
  | feature => exact .const r.feature
  | scale c _ ih => exact (Laurent.const c).mul (ih r)
  | add _ _ ih₁ ih₂ => exact (ih₁ r).add (ih₂ r)
  | agg _ ih =>
    cases r with
    | centre => exact (ha.mul (ih .marked)).add (hb.mul (ih .plain))
    | _ => exact ih .centre
  | act isRelu _ ih => exact isRelu ▸ (ih r).relu grows

/-! ## Fibonacci numbers and the golden ratio -/

/-- The Fibonacci numbers F(2j) and F(2j − 1). -/
def leaves : Nat → Nat × Nat
  | 0 => (0, 1)
  | j + 1 => (2 * (leaves j).1 + (leaves j).2, (leaves j).1 + (leaves j).2)

/-- Binet's formula, for either root ρ of ρ² = ρ + 1: F(2j) ρ + F(2j − 1) = ρ²ʲ. -/
theorem leaves_eq {ρ : K} (root : ρ * ρ = ρ + 1) (j : Nat) :
    (leaves j).1 * ρ + (leaves j).2 = (ρ + 1) ^ j := by
  induction j with
  | zero => simp only [leaves]; grind
  | succ j ih => simp only [leaves, Semiring.pow_succ, ← ih]; grind

theorem pow_grows {t : K} (large : 2 ≤ t) (j : Nat) : (j : K) + 1 ≤ t ^ j := by
  induction j with
  | zero => grind
  | succ j ih =>
    have := OrderedRing.mul_le_mul_of_nonneg_left large
      (Std.le_of_lt (pow_pos (show 0 < t by grind) j))
    have : (0 : K) ≤ j := OrderedRing.natCast_nonneg
    rw [Semiring.pow_succ, Semiring.natCast_succ]
    grind

theorem pow_strictAnti {t : K} (pos : 0 < t) (small : t < 1) {i j : Nat} (lt : i < j) :
    t ^ j < t ^ i := by
  have step (k : Nat) : t ^ (k + 1) < t ^ k := by
    have := OrderedRing.mul_lt_mul_of_pos_left small (pow_pos pos k)
    rwa [Semiring.mul_one, ← Semiring.pow_succ] at this
  induction lt with
  | refl => exact step i
  | step _ ih => exact Std.lt_trans (step _) ih

/-- Both numbers of leaves are linear in φ²ʲ = (φ + 1)ʲ and its inverse. -/
theorem laurent_leaves {φ : K} (golden : φ * φ = φ + 1) :
    Laurent (fun j => (φ + 1) ^ j) (fun j => ((leaves j).1 : K)) ∧
    Laurent (fun j => (φ + 1) ^ j) (fun j => ((leaves j).2 : K)) := by
  have inverse : Laurent (fun j => (φ + 1) ^ j) fun j => (1 - φ + 1) ^ j := .inverse fun j => by
    induction j with
    | zero => grind
    | succ j ih =>
      simp only [Semiring.pow_succ]
      generalize (φ + 1) ^ j = up, (1 - φ + 1) ^ j = down at ih
      grind
  have linear (c c' : K) := ((Laurent.const c).mul .self).add ((Laurent.const c').mul inverse)
  have up := leaves_eq golden
  have down := leaves_eq (ρ := 1 - φ) (by grind)
  constructor
  · exact (linear ((2 * φ - 1) / 5) ((1 - 2 * φ) / 5)).congr
      (.of_forall fun j => by rw [← up j, ← down j]; clear up down; grind)
  · exact (linear ((3 - φ) / 5) ((2 + φ) / 5)).congr
      (.of_forall fun j => by rw [← up j, ← down j]; clear up down; grind)

/-! ## The query -/

/-- The indicator of {t²ᵏ : k ≥ 1}. -/
noncomputable def evenPowers (t x : K) : K := if ∃ k : Nat, x = t ^ (2 * k + 2) then 1 else 0

theorem evenPowers_eventuallyConstant {t : K} (pos : 0 < t) (small : t < 1) :
    EventuallyConstant (evenPowers t) := by
  refine ⟨0, 1, 0, 0, by grind, fun x low => if_neg ?_, fun x high => if_neg ?_⟩
  · exact fun ⟨k, eq⟩ => Std.not_lt.mpr low (eq ▸ pow_pos pos _)
  · intro ⟨k, eq⟩
    have below := pow_strictAnti pos small (show 0 < 2 * k + 2 by omega)
    rw [← eq, Semiring.pow_zero] at below
    exact Std.not_lt.mpr high below

theorem evenPowers_even (t : K) (k : Nat) : evenPowers t (t ^ (2 * k + 2)) = 1 := if_pos ⟨k, rfl⟩

theorem evenPowers_odd {t : K} (pos : 0 < t) (small : t < 1) (k : Nat) :
    evenPowers t (t ^ (2 * k + 1)) = 0 := if_neg fun ⟨l, eq⟩ => by
  rcases (by omega : 2 * k + 1 < 2 * l + 2 ∨ 2 * l + 2 < 2 * k + 1) with lt | lt <;>
    exact Std.lt_irrefl (eq ▸ pow_strictAnti pos small lt)

theorem containment_fails : Containment_Fails K := by
  intro φ golden large
  -- The powers of φ⁻² = 2 − φ.
  have pos : 0 < 2 - φ :=
    (Field.IsOrdered.mul_lt_mul_iff_of_pos_left (show 0 < φ + 1 by grind)).mp (by grind)
  have small : 2 - φ < 1 := by grind
  refine ⟨_, evenPowers_eventuallyConstant pos small,
    .act (evenPowers (2 - φ)) (.sub (.agg .one) (.scale φ (.agg (.feature 0)))),
    .act rfl (.sub (.agg .one) (.scale φ (.agg (.feature 0)))), fun f isRelu equivalent => ?_⟩
  have verdict (j : Nat) : 0 < evenPowers (2 - φ) ((2 - φ) ^ j) ↔
      0 < starValue ((leaves j).1 : K) (leaves j).2 f .centre := by
    have argument := leaves_eq (ρ := 1 - φ) (by grind) j
    rw [show 1 - φ + 1 = 2 - φ by grind] at argument
    have agree := equivalent _ _ (star_booleanFeatures (leaves j).1 (leaves j).2) none
    rw [eval_star, eval_star] at agree
    simp only [role, Expr.sub, starValue, Role.feature] at agree
    rw [← agree, ← argument]
    exact iff_of_eq (congrArg (0 < evenPowers (2 - φ) ·) (by clear agree argument; grind))
  have grows (j : Nat) : j < (φ + 1) ^ j := by grind [pow_grows (show 2 ≤ φ + 1 by grind) j]
  have ⟨marked, plain⟩ := laurent_leaves golden
  rcases (laurent_starValue grows marked plain isRelu .centre).eventually_sign grows
    with ⟨j, accepts⟩ | ⟨j, rejects⟩
  · have := (verdict (2 * j + 1)).mpr (accepts _ (by omega))
    exact Std.lt_irrefl (evenPowers_odd pos small j ▸ this)
  · refine Std.not_lt.mpr (rejects (2 * j + 2) (by omega)) ((verdict _).mp ?_)
    exact evenPowers_even (2 - φ) j ▸ OrderedRing.zero_lt_one

end Beyond
