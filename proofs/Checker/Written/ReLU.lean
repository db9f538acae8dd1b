import Checker.Written.Expression

/-! # An expression whose steps use ReLU alone, and no `total`, is in the paper's ReLU-MPLang -/

namespace Checker

open Paper

variable {K : Type} [ArchimedeanField K] {d : Nat}

def Step.withoutTotal : Step → Bool
  | total _ => false
  | layer _ _ _ all _ _ => all.size == 0
  | _ => true

def Expression.onlyReLU (e : Expression) : Bool :=
  (List.range (e.last + 1)).all fun i =>
    (e.step i).withoutTotal && (e.activation i).all (· = .cut [] 0 0 (.tail [0, 1]))

theorem written_relu : ((Activation.cut [] 0 0 (.tail [0, 1])).written : K → K) = relu := by
  funext x
  simp only [Activation.written_eq, Activation.eval, piece, relu, ofRat_zero, ofRat_one]
  grind [ofRat_zero]

section

variable {S : (K → K) → Prop}

theorem combination_mpLang {terms : List (Rat × Expr K d)} (h : ∀ t ∈ terms, MPLang S t.2) :
    MPLang S (combination terms) := by
  have scaled (c : Rat) {e : Expr K d} (h : MPLang S e) :
      MPLang S (if c = 1 then e else .scale (numeral c) e) := by
    split
    · exact h
    · exact h.scale _
  have kept : ∀ t ∈ terms.filter (·.1.num != 0), MPLang S t.2 :=
    fun t member => h t (List.mem_filter.1 member).1
  unfold combination signedSum
  generalize terms.filter _ = l at kept
  match l with
  | [] => exact .scale _ .one
  | first :: rest =>
    refine List.foldlRecOn rest _ (scaled _ (kept _ (.head _))) fun sum h t member => ?_
    have term := kept t (.tail _ member)
    dsimp only
    split
    · exact h.add ((scaled _ term).scale _)
    · exact h.add (scaled _ term)

theorem Step.written_mpLang {x : List (Expr K d)} (h : ∀ u ∈ x, MPLang S u) {step : Step}
    (plain : step.withoutTotal) : ∀ u ∈ step.written x, MPLang S u := by
  cases step <;> simp only [Step.written, Step.arguments, List.forall_mem_map, List.mem_singleton,
    forall_eq]
  case one => exact .one
  case feature => split <;> repeat constructor
  case act => exact h
  case total => cases plain
  case linear => exact combination_mpLang fun t member => h _ (List.of_mem_zip member).2
  case agg _ times =>
    intro u member
    clear plain
    induction times with
    | zero => exact h u member
    | succ _ ih => exact ih.agg
  case layer _ _ _ all _ _ =>
    obtain rfl : all = #[] := by simpa [withoutTotal] using plain
    refine fun unit _ => combination_mpLang fun t member => ?_
    simp only [List.mem_append, List.mem_singleton] at member
    rcases member with own | near | far | rfl
    · exact h _ (List.of_mem_zip own).2
    · obtain ⟨u, member, same⟩ := List.mem_map.1 (List.of_mem_zip near).2
      exact same ▸ (h u member).agg
    · simp [Matrix.row] at far
    · exact .one

end

theorem Expression.written_mpLang {e : Expression} (h : e.onlyReLU) :
    MPLang (· = relu) (e.written : Expr K d) := by
  have all (count) (within : count ≤ e.last + 1) :
      ∀ k, ∀ u ∈ (e.writtenSteps count).getD k ([] : List (Expr K d)), MPLang (· = relu) u := by
    induction count with
    | zero => simp [writtenSteps]
    | succ i ih =>
      have earlier := ih (by omega)
      rintro (_ | k)
      · have ⟨plain, isRelu⟩ := Bool.and_eq_true_iff.1 (List.all_eq_true.1 h i (by simpa))
        have units := Step.written_mpLang (S := (· = relu)) (step := e.step i)
          (x := (e.step i).inputs.flatMap fun j =>
            if j < i then (e.writtenSteps (K := K) (d := d) i).getD (i - 1 - j) [] else [])
          (fun u member => by
            obtain ⟨j, _, member⟩ := List.mem_flatMap.1 member
            split at member
            · exact earlier _ u member
            · cases member) plain
        rw [writtenSteps, List.getD_cons_zero]
        cases σ : e.activation i with
        | none => exact units
        | some _ =>
          simp only [σ, Option.all_some, decide_eq_true_eq] at isRelu
          exact List.forall_mem_map.2 fun u member => .act (isRelu ▸ written_relu) (units u member)
      · exact earlier k
  have last := all _ (Nat.le_refl _) 0
  rw [written, List.headD_eq_getD (l := e.writtenSteps _)]
  generalize (e.writtenSteps (K := K) (d := d) _).getD 0 [] = units at last
  cases units with
  | nil => exact .one
  | cons u _ => exact last u (.head _)

end Checker
