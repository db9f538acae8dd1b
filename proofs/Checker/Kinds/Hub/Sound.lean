import Beyond.Hub.Graphs
import Checker.Kinds.Hub.Check
import Checker.Kinds.Walk.Sound
import Checker.Sound.Bounds

/-! # The graphs of an accepted family exist -/

namespace Checker

open Paper Beyond

variable {K : Type} [ArchimedeanField K] {d : Nat} {f : Family}

theorem Family.inTheta_sound {θ : Point Rat} (h : f.inTheta θ) :
    (f.hub d).InTheta (ofPoint θ : Point K) := by
  unfold Family.inTheta at h
  unfold HubFamily.InTheta
  split at h <;> rename_i trees
  · exact (if_pos trees).mpr (Checker.inTheta_sound h)
  · refine (if_neg trees).mpr ?_
    simp only [Bool.and_eq_true, decide_eq_true_eq] at h
    simp only [← ofRat_lt (K := K), ofRat_zero, ofRat_one] at h
    simpa only [ofPoint, and_assoc] using h

theorem Family.judged_ok (ok : f.check = .ok ()) :
    f.judged.OnHubSide ∧ f.judged ∈ (f.hub d).classes := by
  simp only [Family.check, bind_ok, ensure_ok, exists_unit, Bool.and_eq_true, decide_eq_true_eq,
    List.contains_iff_mem] at ok
  exact ok.2

theorem Family.exists_node {N : Nat} {θ : Point K} (ok : f.check = .ok ())
    (inTheta : (f.hub d).InTheta θ) (adm : Admissible θ N) :
    ∃ (G : HubGraph (f.hub d) N θ) (v : G.V), G.classOf v = f.judged := by
  have judged := (f.judged_ok (d := d) ok).2
  simp only [Family.check, bind_ok, ensure_ok, exists_unit, decide_eq_true_eq] at ok
  exact (hub_family_exists d (f.hub d) θ N ok.1 inTheta adm).imp fun _ nodes => nodes _ judged

theorem Family.feature_sound {i : Fin d} {x : List Rat} (ok : f.feature i = .ok x) (N : K) (θ) :
    x.map ofRat = (f.hub d).classes.map ((f.hub d).value N θ (.feature i)) := by
  simp only [Family.feature, bind_ok, pure_ok] at ok
  obtain ⟨_, _, rfl⟩ := ok
  rw [List.map_map]
  exact List.map_congr_left fun X _ => by
    simp only [Function.comp, apply_ite ofRat, ofRat_one, ofRat_zero]; rfl

theorem value_swap (F : HubFamily d) (N : K) (θ : Point K) {op : Expr K d → Expr K d}
    (sum : op = .agg ∨ op = .total) (cs : List Rat) (es : List (Expr K d)) :
    F.value N θ (dot cs (es.map op)) = F.value N θ (op (dot cs es)) := by
  have swap (a b c : K) : a * (b * c) = b * (a * c) := by grind
  refine dot_swap (F.value N θ) (fun _ _ => rfl) (fun _ _ => rfl) ?_ ?_ cs es <;>
    rcases sum with rfl | rfl <;> intros <;> funext X <;>
    simp only [HubFamily.value, HubFamily.agg, HubFamily.total, Lean.Grind.Semiring.left_distrib,
      sum_map_add, ← sum_map_scale]
  all_goals exact sum_map_congr fun _ _ => swap ..

/-- The entry of a class, in a list that has one for each. -/
theorem getD_idxOf {C α β : Type} [DecidableEq C] {classes : List C} {x : List α} {value : α → β}
    {g : C → β} (eq : x.map value = classes.map g) {X : C} (mem : X ∈ classes) (default : α) :
    value (x.getD (classes.idxOf X) default) = g X := by
  have lt := List.idxOf_lt_length_of_mem mem
  have := congrArg (·[classes.idxOf X]?) eq
  simp only [List.getElem?_map, List.getElem?_eq_getElem lt, List.getElem_idxOf, Option.map_some,
    Option.map_eq_some_iff] at this
  obtain ⟨_, found, eq⟩ := this
  simp [found, eq]

end Checker
