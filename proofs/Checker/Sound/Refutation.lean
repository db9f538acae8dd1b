import Checker.Refutation
import Checker.Sound.Bounds
import Checker.Sound.Derive
import Paper.Section4

/-! # An accepted refutation certificate holds -/

namespace Checker

open Paper

variable {K : Type} [ArchimedeanField K] {N : K} {θ : Point K} {e : Expression} {P : Parameters}

theorem activate_gives {σ x y X} {es : List (Expr K 1)} (ok : activate σ x = .ok y)
    (h : GivesOn N θ x es X) :
    GivesOn N θ y (es.map (.act σ.eval)) X := by
  suffices y.map (Polynomial.eval N θ) = (x.map (Polynomial.eval N θ)).map σ.eval by
    rw [GivesOn, Gives, this, h, List.map_map, List.map_map]
    rfl
  clear h
  induction x generalizing y with
  | nil => cases ok; rfl
  | cons q x ih =>
    unfold activate at ok
    split at ok
    · simp only [bind_ok, pure_ok] at ok
      obtain ⟨_, _, _, rest, rfl⟩ := ok
      simp only [List.map_cons, ih rest, Polynomial.eval_const, σ.ofRat_valueAt,
        Polynomial.eval_constant ‹_›]
    · cases ok

def Values.Right (values : Values) (e : Expression) (N : K) (θ : Point K) : Prop :=
  ∀ i < values.size, ∀ X, GivesOn N θ (values.get i X) (e.units i) X

theorem evaluateStep_gives {values result} (hP : P.Match N θ) (earlier : Values.Right values e N θ)
    (ok : evaluateStep e P values = .ok result) (X) :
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
    cases X <;> exact activate_gives (by assumption) gives

theorem evaluateSteps_right {values result remaining} (hP : P.Match N θ)
    (earlier : Values.Right values e N θ)
    (ok : evaluateSteps e P values remaining = .ok result) :
    result.size = values.size + remaining ∧ result.Right e N θ := by
  induction remaining generalizing values with
  | zero => cases ok; exact ⟨rfl, earlier⟩
  | succ remaining ih =>
    simp only [evaluateSteps, bind_ok, within_ok] at ok
    obtain ⟨next, step, ok⟩ := ok
    refine (ih (fun i h X => ?_) ok).imp_left (by grind)
    by_cases last : i = values.size
    · simpa [Values.get, last] using evaluateStep_gives hP earlier step X
    · simpa [Values.get, Array.getElem?_push, last] using earlier i (by grind) X

theorem checkValue_sound {w : Witness} {stated} (ok : checkValue e w stated = .ok ()) :
    e.meaning.classValue (w.n : K) (ofPoint w.θ) .O = ofRat stated := by
  simp only [checkValue, bind_ok, ensure_ok, beq_iff_eq] at ok
  obtain ⟨values, ok, last⟩ := ok
  have ⟨size, right⟩ := evaluateSteps_right (N := (w.n : K)) (θ := ofPoint w.θ)
    (Parameters.of_match (by simp) (by simp [ofPoint]) (by simp [ofPoint]) (by simp [ofPoint]))
    (fun _ h => absurd h (Nat.not_lt_zero _)) ok
  have gives := right e.last (by omega) .O
  rw [last] at gives
  rw [Expression.meaning]
  generalize e.units (K := K) (d := 1) e.last = units at gives
  cases units <;> simp [Gives] at gives
  exact gives.1.symm

theorem isInteger_ofRat {r : Rat} (h : r.den = 1) : IsInteger (ofRat r : K) :=
  ⟨r.num, by rw [← ofRat_mul_den r, h]; grind⟩

theorem checkWitness_sound {c : Refutation} {w} (ok : checkWitness c w = .ok ()) :
    w.Holds K c.expression c.target := by
  simp only [checkWitness, bind_ok, exists_unit, ensure_ok, within_ok, Bool.and_eq_true,
    decide_eq_true_eq,
    List.all_cons, beq_iff_eq] at ok
  obtain ⟨inside, ⟨pos, u₁, u₂, α, _⟩, value, target⟩ := ok
  have admissible : Admissible (ofPoint w.θ : Point K) w.n :=
    ⟨pos, by simpa [ofPoint] using isInteger_ofRat (K := K) u₁,
      by simpa [ofPoint] using isInteger_ofRat (K := K) u₂,
      by simpa [ofPoint] using isInteger_ofRat (K := K) α⟩
  obtain ⟨G⟩ := family_exists _ _ (inTheta_sound inside) admissible
  exact ⟨inTheta_sound inside, admissible, ⟨G, G.exists_node pos .O⟩, fun G o inO => by
    simp only [G.value_eq, inO, checkValue_sound value, checkValue_sound target, and_self]⟩

theorem refutation_holds {c : Refutation} (ok : checkRefutation c = .ok ()) : c.Holds K := by
  simp only [checkRefutation, bind_ok, exists_unit, ensure_ok, within_ok, each_ok,
    Option.mem_toList] at ok
  obtain ⟨graph, differ, pair⟩ := ok
  have graph := checkWitness_sound (K := K) graph
  have differ : ¬ (0 < c.graph.value ↔ 0 < c.graph.target) := by simpa using differ
  refine ⟨fun equivalent => differ ?_, ⟨graph, differ⟩, fun minus plus found => ?_⟩
  · obtain ⟨G, o, inO⟩ := graph.graph
    have ⟨value, target⟩ := graph.values G o inO
    rw [← ofRat_pos_iff (K := K), ← ofRat_pos_iff (K := K), ← value, ← target]
    exact equivalent G.toGraph _ (fun v _ => by cases G.classOf v <;> simp [Class.feature]) o
  · have pair := pair _ found
    simp only [checkPair, bind_ok, exists_unit, ensure_ok, within_ok, Bool.and_eq_true, beq_iff_eq,
      decide_eq_true_eq,
      and_assoc] at pair
    exact ⟨checkWitness_sound pair.1, checkWitness_sound pair.2.1, pair.2.2⟩

end Checker
