import Beyond.Family.Graphs
import Checker.Kinds.Family.Check
import Checker.Kinds.Walk.Sound
import Checker.Sound.Bounds

/-! # An accepted family keeps vectors local, and has a graph where its counts are natural -/

namespace Checker

open Paper Beyond Lean.Grind

variable {K : Type} [ArchimedeanField K] {d : Nat} {f : StatedFamily} {p : Polynomial}

theorem Polynomial.mem_ring {track : Nat} (h : p.inRing track) :
    A (trackVars track) fun (N : K) θ => p.eval N θ :=
  match track, h with
  | 0, h | _ + 3, h => mem_A₀ h
  | 1, h => mem_A₁ h
  | 2, h => mem_A₂ h

theorem Polynomial.polyN (p : Polynomial) :
    PolyN [Point.u₁, Point.u₂, Point.α] fun (N : K) θ => p.eval N θ := by
  have power {x : K → Point K → K} (h : PolyN [Point.u₁, Point.u₂, Point.α] x) (k : Nat) :
      PolyN [Point.u₁, Point.u₂, Point.α] fun N θ => x N θ ^ k := by
    induction k with
    | zero => simpa only [Semiring.pow_zero] using .const 1
    | succ k ih => simpa only [Semiring.pow_succ] using ih.mul h
  induction p with
  | nil => exact .const 0
  | cons t p ih =>
    refine .add (.mul (.const _) (.mul (.mul (.mul (power .N _) ?_) ?_) ?_)) ih <;>
      exact power (.coeff (.var (by simp))) _

namespace StatedFamily

@[simp] theorem classes_eq : (f.meaning (K := K) d).classes = f.numbers := rfl

theorem combination {row : Nat → Polynomial} (h : f.isCombination row) :
    (f.meaning (K := K) d).Combination fun Y N θ => (row Y).eval N θ := by
  refine ⟨fun g N θ => (f.factor row g).eval N θ, fun g => Polynomial.mem_A₀ ?_, fun Y mem N θ => ?_⟩
  · simp only [factor, Bool.cond_eq_ite]
    (repeat' split) <;> first | assumption | rfl
  · dsimp only
    rw [← eq_of_beq (List.all_eq_true.mp h Y mem), Polynomial.eval_scale]
    exact CommSemiring.mul_comm ..

theorem edges_ok (ok : f.check = .ok ()) {X Y} (hX : X ∈ f.numbers) (hY : Y ∈ f.numbers) :
    f.matrix X Y = [] ∨ (f.get X).size.mul (f.matrix X Y) = (f.get Y).size.mul (f.matrix Y X) ∧
      ((f.get X).track = 0 ∨ (f.get Y).track = 0 ∨ (f.get X).track = (f.get Y).track) ∧
      (f.matrix X Y).inRing (f.get X).track := by
  simp only [check, bind_ok, each_ok, within_ok, exists_unit] at ok
  have edges := (ok.1 X hX).1 Y hY
  simp [checkEdges, _root_.or_assoc] at edges
  exact Classical.or_iff_not_imp_left.mpr fun some => (edges some).2

theorem keepsLocal (ok : f.check = .ok ()) : (f.meaning (K := K) d).KeepsLocal f.total := by
  have edges {X Y} := f.edges_ok (X := X) (Y := Y) ok
  simp only [check, checkGroup, bind_ok, each_ok, within_ok, exists_unit, ensure_ok] at ok
  refine {
    sizes := fun _ _ => Polynomial.polyN _
    ring := fun X hX Y hY => ?_
    apart := fun X hX Y hY => ?_
    alone := fun X hX hub => ?_
    groups := fun g => ?_
    total := fun total => combination (by simpa [total] using ok.2.1) }
  · rcases edges hX hY with zero | ⟨_, _, ring⟩
    · simpa only [meaning, zero, Polynomial.eval_nil] using A.const 0
    · exact Polynomial.mem_ring ring
  · rcases edges hX hY with zero | ⟨_, tracks, _⟩
    · simp [meaning, zero]
    · exact tracks.imp_right (.imp_right .inl)
  · have alone := (ok.1 X hX).2.1
    simp [show (f.get X).track = 0 from hub] at alone
    exact ⟨fun zero => alone.1 (ofRat_inj.mp (zero.trans ofRat_zero.symm)), alone.2⟩
  · have sum (Y) (N : K) (θ) : (f.meaning d).groupSum g ((f.meaning d).matrix · Y N θ) =
        (f.groupRow (f.members g) Y).eval N θ := by
      simp only [groupRow, Polynomial.eval_sum, List.map_map, Function.comp_def,
        Polynomial.eval_scale]
      rfl
    simp only [sum]
    match found : f.members g with
    | [] => exact ⟨fun _ _ _ => 0, fun _ => .const 0, fun _ _ _ _ => (Semiring.zero_mul _).symm⟩
    | X :: rest =>
      have ⟨hX, group⟩ := List.mem_filter.mp (show X ∈ f.members g from found ▸ .head _)
      rw [decide_eq_true_eq] at group
      exact combination (by simpa [group, found] using (ok.1 X hX).2.2)

theorem judged_ok (ok : f.check = .ok ()) : f.judged ∈ f.numbers ∧ (f.get f.judged).track = 0 := by
  simp only [check, bind_ok, ensure_ok, exists_unit] at ok
  simpa [numbers] using ok.2.2

theorem fits {N : K} {θ : Point K} (ok : f.check = .ok ())
    (natural : ∀ p ∈ f.counts, IsNatural (p.eval N θ)) : (f.meaning d).Fits N θ := by
  simp only [counts, List.forall_mem_flatMap, List.forall_mem_cons] at natural
  have size (X) (hX : X ∈ f.numbers) : IsNatural ((f.get X).size.eval N θ - 1) := by
    simpa using (natural X hX).1
  refine ⟨size, fun X hX => ?_, fun X hX Y hY => ?_, fun X hX Y hY => ?_⟩ <;> simp only [meaning]
  · have half := (natural X hX).2.1
    cases found : f.matrix X X
    · exact .inl rfl
    · exact .inr (by simpa [found, Field.div_eq_mul_inv, CommSemiring.mul_comm] using half)
  · rcases edges_ok ok hX hY with zero | ⟨eq, _⟩
    · rcases edges_ok ok hY hX with zero' | ⟨eq, _⟩
      · simp [zero, zero', Semiring.mul_zero]
      · simp only [← Polynomial.eval_mul, eq]
    · simp only [← Polynomial.eval_mul, eq]
  · have both := (natural X hX).2.2 Y hY
    cases found : f.matrix X Y with
    | cons => simpa [found, apply_ite ofRat] using both
    | nil =>
      obtain ⟨k, eq⟩ := size Y hY
      clear natural size both
      refine ⟨⟨0, Semiring.natCast_zero.symm⟩, ?_⟩
      rw [Polynomial.eval_nil]
      split
      · exact ⟨k, by grind⟩
      · exact ⟨k + 1, by rw [Semiring.natCast_succ]; grind⟩

theorem exists_node {N : Nat} {θ : Point K} (ok : f.check = .ok ())
    (natural : ∀ p ∈ f.counts, IsNatural (p.eval (N : K) θ)) :
    ∃ (G : Member (f.meaning d) N θ) (v : G.V), G.classOf v = f.judged :=
  (members_exist d _ N θ (fits ok natural)).imp fun _ nodes => nodes _ (judged_ok ok).1

theorem feature_sound {i : Fin d} {x : List Rat} (ok : f.feature i = .ok x) (N : K) (θ) :
    x.map ofRat = f.numbers.map ((f.meaning d).value N θ (.feature i)) := by
  simp only [feature, bind_ok, pure_ok] at ok
  obtain ⟨_, _, rfl⟩ := ok
  rw [List.map_map]
  exact List.map_congr_left fun X _ => by
    simp only [Function.comp, apply_ite ofRat, ofRat_one, ofRat_zero]; rfl

theorem numbers_get {X : Nat} (mem : X ∈ f.numbers) : f.numbers[X]? = some X := by
  simpa [numbers] using List.getElem?_range (List.mem_range.mp mem)

end StatedFamily

theorem value_swap (F : Family K d) (N : K) (θ : Point K) {op : Expr K d → Expr K d}
    (sum : op = .agg ∨ op = .total) (cs : List Rat) (es : List (Expr K d)) :
    F.value N θ (dot cs (es.map op)) = F.value N θ (op (dot cs es)) := by
  have swap (a b c : K) : a * (b * c) = b * (a * c) := by grind
  refine dot_swap (F.value N θ) (fun _ _ => rfl) (fun _ _ => rfl) ?_ ?_ cs es <;>
    rcases sum with rfl | rfl <;> intros <;> funext X <;>
    simp only [Family.value, Family.agg, Family.total, Semiring.left_distrib,
      sum_map_add, ← sum_map_scale]
  all_goals exact sum_map_congr fun _ _ => swap ..

end Checker
