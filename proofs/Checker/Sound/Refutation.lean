import Checker.Refutation
import Checker.Sound.Bounds
import Checker.Sound.Evaluate
import Paper.Section4

/-! # An accepted refutation certificate holds -/

namespace Checker

open Paper

variable {K : Type} [ArchimedeanField K] {e : Expression}

theorem checkValue_sound {w : Witness} {stated} (ok : checkValue e w stated = .ok ()) :
    e.meaning.classValue (w.n : K) (ofPoint w.θ) .O = ofRat stated := by
  simp only [checkValue, bind_ok, ensure_ok, beq_iff_eq] at ok
  obtain ⟨values, ok, last⟩ := ok
  simpa using evaluateSteps_last (θ := ofPoint w.θ) (Std.le_refl (w.n : K))
    (Parameters.of_match (by simp) (by simp [ofPoint]) (by simp [ofPoint]) (by simp [ofPoint]))
    ok last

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
