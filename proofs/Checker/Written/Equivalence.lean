import Checker.Kinds.Equivalence.Sound
import Checker.Leading
import Checker.Written.Expression

/-! # The claims of an equivalence and of an agreement, as a reader writes it -/

namespace Checker

open Paper

variable {K : Type} [ArchimedeanField K] {d : Nat} {S : (K → K) → Prop}

theorem combination_activationsIn {terms : List (Rat × Expr K d)}
    (h : ∀ t ∈ terms, t.2.ActivationsIn S) : (combination terms).ActivationsIn S := by
  have term (c : Rat) {e : Expr K d} (h : e.ActivationsIn S) :
      (if c = 1 then e else .scale (numeral c) e).ActivationsIn S := by split <;> exact h
  replace h : ∀ t ∈ terms.filter (·.1.num != 0), t.2.ActivationsIn S :=
    fun t mem => h t (List.mem_filter.mp mem).1
  rw [combination, signedSum]
  generalize terms.filter _ = terms at h
  cases terms with
  | nil => trivial
  | cons first rest =>
    refine List.foldlRecOn (motive := Expr.ActivationsIn S) _ _ (term _ (h _ (.head _)))
      fun sum earlier (c, e) mem => ?_
    dsimp only
    split <;> exact ⟨earlier, term _ (h _ (.tail _ mem))⟩

theorem Step.written_activationsIn {x : List (Expr K d)} (h : ∀ e ∈ x, e.ActivationsIn S)
    (step : Step) : ∀ e ∈ step.written x, e.ActivationsIn S := by
  have zip {x : List (Expr K d)} (h : ∀ e ∈ x, e.ActivationsIn S) (cs : List Rat) :
      ∀ t ∈ cs.zip x, t.2.ActivationsIn S := fun _ mem => h _ (List.of_mem_zip mem).2
  cases step <;> simp only [written, arguments, List.forall_mem_map, List.forall_mem_singleton]
  case one => trivial
  case feature => split <;> trivial
  case linear => exact combination_activationsIn (zip h _)
  case agg _ times => induction times <;> assumption
  case total | act => exact h
  case layer =>
    refine fun _ _ => combination_activationsIn ?_
    simp only [List.forall_mem_append, List.forall_mem_singleton]
    exact ⟨zip h _, zip (x := x.map .agg) (List.forall_mem_map.mpr h) _,
      zip (x := x.map .total) (List.forall_mem_map.mpr h) _, trivial⟩

theorem Expression.written_activationsIn {e : Expression}
    (h : ∀ σ ∈ e.activations.toList, S σ.eval) : (e.written : Expr K d).ActivationsIn S := by
  have steps (count) : ∀ units ∈ e.writtenSteps (K := K) (d := d) count, ∀ u ∈ units,
      u.ActivationsIn S := by
    induction count with
    | zero => nofun
    | succ i ih =>
      have units := (e.step i).written_activationsIn (S := S) (x := (e.step i).inputs.flatMap fun j =>
        if j < i then (e.writtenSteps (d := d) i).getD (i - 1 - j) [] else []) (by clear h; grind)
      refine List.forall_mem_cons.mpr ⟨?_, ih⟩
      split
      · exact units
      · rename_i σ found
        obtain ⟨_, _, found⟩ := Option.bind_eq_some_iff.mp found
        exact List.forall_mem_map.mpr fun u mem =>
          ⟨σ.written_eq (K := K) ▸ h σ (by simpa using Array.mem_of_getElem? found), units u mem⟩
  rw [written]
  match e.writtenSteps (K := K) (d := d) (e.last + 1), steps (e.last + 1) with
  | [], _ | [] :: _, _ => trivial
  | (u :: _) :: _, h => exact h _ (.head _) u (.head _)

def Equivalence.claim (c : Equivalence) (K : Type) [ArchimedeanField K] : Prop :=
  let d := max c.expression.features c.equivalent.features
  (c.equivalent.written : Expr K d).ActivationsIn EventuallyConstant ∧
  BooleanEquivalent (c.equivalent.written : Expr K d) c.expression.written

def Equivalence.accepted (c : Equivalence) : Bool :=
  c.equivalent.activations.toList.all (·.saturates) && (checkEquivalence c).isOk

theorem Equivalence.claim_holds {c : Equivalence} (ok : c.accepted) : c.claim K := by
  simp only [accepted, Activation.saturates, Bool.and_eq_true, List.all_eq_true,
    decide_eq_true_eq] at ok
  obtain ⟨_, checked⟩ := ok_of_isOk ok.2
  have holds := equivalence_holds (K := K) checked _ (Nat.le_max_left ..) (Nat.le_max_right ..)
  refine ⟨Expression.written_activationsIn fun σ mem =>
    Activation.eventuallyConstant_of_short (ok.1 σ mem).1 (ok.1 σ mem).2, ?_⟩
  simpa only [BooleanEquivalent, Expression.written_eq _ _ _ _] using holds.2

def Equivalence.agreementClaim (c : Equivalence) (K : Type) [ArchimedeanField K] : Prop :=
  let d := max c.expression.features c.equivalent.features
  BooleanEquivalent (c.expression.written : Expr K d) c.equivalent.written

theorem Equivalence.agreementClaim_holds {c : Equivalence} (ok : (checkAgreement c).isOk) :
    c.agreementClaim K := by
  obtain ⟨_, checked⟩ := ok_of_isOk ok
  have holds := verdicts_agree (K := K) checked _ (Nat.le_max_left ..) (Nat.le_max_right ..)
  simpa only [agreementClaim, BooleanEquivalent, Expression.written_eq _ _ _ _] using holds

end Checker
