import Checker.Evaluate
import Checker.Sound.Derive

/-! # Evaluation gives the class values, for every N from N₀ on -/

namespace Checker

open Paper Lean.Grind

variable {K : Type} [ArchimedeanField K] {N : K} {θ : Point K} {e : Expression} {P : Parameters}
    {N₀ : Nat} {p q : Polynomial}

/-! ## The rule for a threshold -/

theorem Polynomial.eval_shiftN : (p.shiftN N₀).eval N θ = p.eval (N + N₀) θ := by
  rw [shiftN, eval_sum]
  induction p <;> simp_all [Monomial.eval]; grind

theorem Polynomial.pos_of_positiveFrom (large : (N₀ : K) ≤ N) (h : p.positiveFrom N₀) :
    0 < p.eval N θ := by
  have past : 0 ≤ N - N₀ := by grind
  rw [← AddCommGroup.sub_add_cancel (a := N) (b := N₀), ← eval_shiftN]
  simp only [positiveFrom, Bool.and_eq_true, List.any_eq_true, List.all_eq_true,
    decide_eq_true_eq] at h
  generalize p.shiftN N₀ = p, N - N₀ = t at *
  suffices 0 ≤ p.eval t θ ∧ ((∃ s ∈ p, s.2 = .one) → 0 < p.eval t θ) from this.2 h.1
  replace h := h.2
  induction p with
  | nil => simp
  | cons s p ih =>
    have ⟨⟨pos, onlyN⟩, rest⟩ := List.forall_mem_cons.mp h
    have ⟨weak, strict⟩ := ih rest
    have pos := ofRat_pos (K := K) pos
    have power : s.2.eval t θ = t ^ s.2.n := by
      simp only [Monomial.degree, Nat.add_eq_zero_iff] at onlyN
      simp only [Monomial.eval, onlyN, Semiring.pow_zero, Semiring.mul_one]
    have term := mul_nonneg (Std.le_of_lt pos) (power ▸ pow_nonneg past s.2.n)
    simp only [eval_term, List.mem_cons, exists_eq_or_imp]
    clear ih h rest power
    refine ⟨by clear strict; grind, ?_⟩
    rintro (one | later)
    · rw [one, Monomial.eval_one]; clear strict; grind
    · have := strict later; clear strict later; grind

theorem Activation.eval_pieceFrom {σ : Activation} {found} (large : (N₀ : K) ≤ N)
    (ok : σ.pieceFrom N₀ q = .ok found) : σ.eval (q.eval N θ) = piece (q.eval N θ) found := by
  fun_induction pieceFrom N₀ q σ with
  | case1 => cases ok; rfl
  | case2 p b v rest below =>
    cases ok
    have := Polynomial.pos_of_positiveFrom (θ := θ) large below
    rw [Polynomial.eval_sub, Polynomial.eval_const] at this
    exact if_pos (by grind)
  | case3 p b v rest _ above ih =>
    have := Polynomial.pos_of_positiveFrom (θ := θ) large above
    rw [Polynomial.eval_sub, Polynomial.eval_const] at this
    rw [eval, if_neg (by clear ih; grind), if_neg (by clear ih; grind), ih ok]
  | case4 => cases ok

theorem Activation.eval_valueFrom {σ : Activation} (large : (N₀ : K) ≤ N)
    (ok : σ.valueFrom N₀ q = .ok p) : p.eval N θ = σ.eval (q.eval N θ) := by
  unfold valueFrom at ok
  split at ok <;> simp only [bind_ok, pure_ok, map_ok] at ok <;> obtain ⟨_, found, rfl⟩ := ok
  · rw [Polynomial.eval_const, σ.ofRat_valueAt, Polynomial.eval_constant ‹_›]
  · rw [eval_compose, eval_pieceFrom large found]

/-! ## Steps -/

theorem activate_gives {σ x y X} {es : List (Expr K 1)} (large : (N₀ : K) ≤ N)
    (ok : activate σ N₀ x = .ok y) (h : GivesOn N θ x es X) :
    GivesOn N θ y (es.map (.act σ.eval)) X := by
  suffices y.map (Polynomial.eval N θ) = (x.map (Polynomial.eval N θ)).map σ.eval by
    rw [GivesOn, Gives, this, h, List.map_map, List.map_map]
    rfl
  clear h
  induction x generalizing y with
  | nil => cases ok; rfl
  | cons q x ih =>
    simp only [activate, bind_ok, pure_ok] at ok
    obtain ⟨_, head, _, rest, rfl⟩ := ok
    simp only [List.map_cons, ih rest, σ.eval_valueFrom large head]

def Values.Right (values : Values) (e : Expression) (N : K) (θ : Point K) : Prop :=
  ∀ i < values.size, ∀ X, GivesOn N θ (values.get i X) (e.units i) X

theorem evaluateStep_gives {values result} (large : (N₀ : K) ≤ N) (hP : P.Match N θ)
    (earlier : Values.Right values e N θ) (ok : evaluateStep e P N₀ values = .ok result) (X) :
    GivesOn N θ (result.get X) (e.units values.size) X := by
  simp only [evaluateStep, bind_ok, exists_unit, expect_ok, pure_ok] at ok
  obtain ⟨cites, derived, derives, _, activates, _, rfl⟩ := ok
  have gives := Step.derive_gives (X := X) (es := (e.step values.size).inputs.flatMap e.units) hP
    (fun Y _ => by
      rw [PerClass.get_of]
      exact Gives.flatMap fun j mem => earlier j (by simpa using List.all_eq_true.mp cites j mem) Y)
    mem_classes derives
  rw [e.units_eq cites]
  generalize e.activation values.size = σ at activates
  cases σ with
  | none => cases activates; exact gives
  | some σ =>
    simp only [activateAll, bind_ok, pure_ok] at activates
    obtain ⟨_, _, _, _, _, _, _, _, _, _, _, _, rfl⟩ := activates
    cases X <;> exact activate_gives large (by assumption) gives

theorem evaluateSteps_right {values result remaining} (large : (N₀ : K) ≤ N) (hP : P.Match N θ)
    (earlier : Values.Right values e N θ)
    (ok : evaluateSteps e P N₀ values remaining = .ok result) :
    result.size = values.size + remaining ∧ result.Right e N θ := by
  induction remaining generalizing values with
  | zero => cases ok; exact ⟨rfl, earlier⟩
  | succ remaining ih =>
    simp only [evaluateSteps, bind_ok, within_ok] at ok
    obtain ⟨next, step, ok⟩ := ok
    refine (ih (fun i h X => ?_) ok).imp_left (by grind)
    by_cases last : i = values.size
    · simpa [Values.get, last] using evaluateStep_gives large hP earlier step X
    · simpa [Values.get, Array.getElem?_push, last] using earlier i (by grind) X

theorem evaluateSteps_last {values X} (large : (N₀ : K) ≤ N) (hP : P.Match N θ)
    (ok : evaluateSteps e P N₀ #[] (e.last + 1) = .ok values) (last : values.get e.last X = [p]) :
    e.meaning.classValue N θ X = p.eval N θ := by
  have ⟨size, right⟩ := evaluateSteps_right large hP (fun _ h => absurd h (Nat.not_lt_zero _)) ok
  have gives := right e.last (by omega) X
  rw [last] at gives
  rw [Expression.meaning]
  generalize e.units (K := K) (d := 1) e.last = units at gives
  cases units <;> simp [Gives] at gives
  exact gives.1.symm

theorem threshold_holds {c : Threshold} (ok : checkThreshold c = .ok ()) : c.Holds K := by
  simp only [checkThreshold, bind_ok, each_ok, ensure_ok, beq_iff_eq] at ok
  obtain ⟨values, ok, last⟩ := ok
  intro N large G v
  rw [G.value_eq]
  exact evaluateSteps_last (OrderedRing.natCast_le_natCast_of_le _ _ large)
    (Parameters.of_match (by simp) (by simp [ofPoint]) (by simp [ofPoint]) (by simp [ofPoint]))
    ok (last _ mem_classes)

end Checker
