import Checker.Cells
import Checker.Sound.Lemmas

/-! # The cells cover every sign assignment, and the signs known on a cell hold on it -/

namespace Checker

open Paper Lean.Grind Std

variable {K : Type} [ArchimedeanField K] {θ : Point K} {L : Listed} {s : Sign} {p : Polynomial}

/-! ## The tree -/

theorem push_covers {holds : Sign → Prop} (either : ∀ k, 0 < k → holds k ∨ holds (-k)) (path stack)
    (h : ∃ p ∈ push path stack, ∀ s ∈ p, holds s) : ∃ p ∈ path :: stack, ∀ s ∈ p, holds s := by
  fun_induction push path stack with
  | case1 s path t sibling stack joins ih =>
    simp only [Bool.and_eq_true, decide_eq_true_eq] at joins
    obtain ⟨⟨pos, rfl⟩, rfl⟩ := joins
    have ih := ih h
    simp only [List.mem_cons, exists_eq_or_imp, forall_eq_or_imp] at ih ⊢
    have := either t pos
    grind
  | _ => exact h

theorem isTree_covers {holds : Sign → Prop} (either : ∀ k, 0 < k → holds k ∨ holds (-k)) {cells}
    (tree : isTree cells) : ∃ cell ∈ cells, ∀ s ∈ cell.signs, holds s := by
  have fold (cells : List Leaf) (stack)
      (h : ∃ p ∈ cells.foldl (fun stack cell => push cell.signs.reverse stack) stack, ∀ s ∈ p,
        holds s) :
      (∃ cell ∈ cells, ∀ s ∈ cell.signs, holds s) ∨ ∃ p ∈ stack, ∀ s ∈ p, holds s := by
    induction cells generalizing stack with
    | nil => exact .inr h
    | cons cell cells ih =>
      rcases ih _ h with ⟨c, mem, h⟩ | h
      · exact .inl ⟨c, .tail _ mem, h⟩
      · have := push_covers either _ _ h
        simp only [List.mem_cons, exists_eq_or_imp, List.mem_reverse] at this ⊢
        exact this.imp_left .inl
  simpa using fold cells [] (by simp [beq_iff_eq.mp tree])

/-! ## Signs up to a positive factor -/

theorem Listed.value_neg : L.value θ (-s) = -L.value θ s := by
  simp only [value, oriented, Int.natAbs_neg]
  have : ∀ s : Int, 0 < s ∨ s = 0 ∨ s < 0 := by omega
  rcases this s with h | h | h <;> grind [Polynomial.eval_neg, Polynomial.eval_nil]

theorem Listed.unit_of_find (h : L.index.find p = some s) : (L.oriented s).unit = p.unit := by
  suffices ∀ key s, L.index[key]? = some s → (L.oriented s).unit = key from this _ _ h
  refine List.foldlRecOn (motive := fun index : Index =>
    ∀ key s, index[key]? = some s → (L.oriented s).unit = key)
    _ _ (by simp) fun index ih t _ key s => ?_
  rw [HashMap.getElem?_insertIfNew]
  grind

/-- The sign that the index finds is that of a positive multiple. -/
theorem Listed.sign_of_find (h : L.index.find p = some s) (θ : Point K) :
    (0 < L.value θ s ↔ 0 < p.eval 1 θ) ∧ (L.value θ s < 0 ↔ p.eval 1 θ < 0) := by
  have same (q : Polynomial) :
    (0 < q.unit.eval 1 θ ↔ 0 < q.eval 1 θ) ∧ (q.unit.eval 1 θ < 0 ↔ q.eval 1 θ < 0) := by
    obtain ⟨k, pos, eq⟩ := q.eval_unit θ
    have zero := Semiring.mul_zero k
    rw [eq]
    exact ⟨by simpa only [zero] using Field.IsOrdered.mul_lt_mul_iff_of_pos_left (a := 0) pos,
      by simpa only [zero] using Field.IsOrdered.mul_lt_mul_iff_of_pos_left (b := 0) pos⟩
  rw [value, ← (same (L.oriented s)).1, ← (same (L.oriented s)).2, unit_of_find h]
  exact same p

/-! ## Rules -/

/-- No member of 𝒫 is zero at θ. -/
def Listed.OffWalls (L : Listed) (θ : Point K) : Prop := ∀ s, L.isMember s → L.value θ s ≠ 0

def Rule.Valid (rule : Rule) (L : Listed) (θ : Point K) : Prop :=
  (∀ s ∈ rule.premises, 0 < L.value θ s) → 0 < L.value θ rule.conclusion

theorem signRules_valid (inTheta : θ.InTheta) : ∀ rule ∈ signRules L L.index s, rule.Valid L θ := by
  have same : ∀ rule ∈ (L.index.find (L.oriented s)).toList.map (Rule.mk [s]), rule.Valid L θ := by
    simp only [List.forall_mem_map, Option.mem_toList]
    exact fun t found holds => (Listed.sign_of_find found θ).1.mpr (holds s (by simp))
  simp only [signRules]
  split
  · exact List.forall_mem_cons.mpr ⟨fun _ => Polynomial.pos_of_plain inTheta ‹_›, same⟩
  · exact same

theorem translate_hold {f signs translated} {θ' : Point K} (off : L.OffWalls θ)
    (moves : ∀ p, (f p).eval 1 θ = p.eval 1 θ') (h : translate L L.index f signs = some translated)
    (nonneg : ∀ t ∈ translated, ¬ L.value θ t < 0) : Hypotheses.Hold ⟨L, signs⟩ θ' := by
  induction signs generalizing translated with
  | nil => exact nofun
  | cons s rest ih =>
    simp [translate, Option.bind_eq_some_iff] at h
    obtain ⟨t, found, member, _, later, rfl⟩ := h
    have ⟨head, tail⟩ := List.forall_mem_cons.mp nonneg
    refine List.forall_mem_cons.mpr ⟨?_, ih later tail⟩
    have same := Listed.sign_of_find found θ
    rw [moves, ← Listed.value] at same
    have := off t
    clear ih moves nonneg tail
    grind

theorem clauseRules_valid {signs : List Sign} (h : ¬ ∀ t ∈ signs, ¬ L.value θ t < 0) :
    ∀ rule ∈ clauseRules signs, rule.Valid L θ := by
  simp only [clauseRules, List.forall_mem_map, Rule.Valid, Listed.value_neg]
  refine fun s _ others => Classical.byContradiction fun _ => h fun t mem => ?_
  by_cases eq : t = s
  · grind
  · grind [others t ((List.mem_erase_of_ne eq).mpr mem)]

theorem rules_valid {lemmas : List Lemma} (ok : ∀ l ∈ lemmas, checkLemma L l = .ok ())
    (inTheta : θ.InTheta)
    (off : L.OffWalls θ) : ∀ rule ∈ rules L L.index lemmas, rule.Valid L θ := by
  simp only [rules, List.forall_mem_append, List.forall_mem_flatMap, Option.mem_toList,
    List.forall_mem_cons]
  refine ⟨fun s _ => signRules_valid inTheta, fun l mem => ⟨?_, ?_, by simp⟩⟩ <;>
    refine fun _ translated => clauseRules_valid fun nonneg => ?_
  · exact checkLemma_sound (ok l mem) inTheta (translate_hold off (fun _ => rfl) translated nonneg)
  · exact checkLemma_sound (θ := ⟨θ.u₂, θ.u₁, θ.α⟩) (ok l mem) ⟨inTheta.2.1, inTheta.1, inTheta.2.2⟩
      (translate_hold off (fun _ => Polynomial.eval_exchange) translated nonneg)

/-! ## Known signs -/

/-- Every sign known on the cell holds at θ. -/
def Known.Sound (known : Known) (L : Listed) (cell : Nat) (θ : Point K) : Prop :=
  ∀ s, known.on s cell → 0 < L.value θ s

variable {known : Known} {cell : Nat}

theorem Known.Sound.add {cells : Nat} (h : known.Sound L cell θ)
    (new : cells.testBit cell → 0 < L.value θ s) :
    (known.add s cells).Sound L cell θ := by
  intro t
  have := h t
  simp only [on, Known.add, HashMap.getD_insert] at this ⊢
  split <;> grind

theorem Known.ofCells_sound {cells : List Leaf} {leaf} (h : cells[cell]? = some leaf)
    (holds : ∀ s ∈ leaf.signs, 0 < L.value θ s) : (ofCells cells).Sound L cell θ := by
  refine List.foldlRecOn (motive := (Known.Sound · L cell θ)) _ _ (by simp [Sound, on]) fun _ ih
    (other, i) mem => ?_
  refine List.foldlRecOn (motive := (Known.Sound · L cell θ)) _ _ ih fun _ ih s sign =>
    ih.add fun bit => ?_
  rw [Nat.testBit_two_pow, decide_eq_true_eq] at bit
  rw [List.mk_mem_zipIdx_iff_getElem?, bit, h] at mem
  cases mem
  exact holds s sign

theorem Known.Sound.sweep {rules : List Rule} {everywhere changed} (h : known.Sound L cell θ)
    (valid : ∀ rule ∈ rules, rule.Valid L θ) :
    (known.sweep everywhere changed rules).1.Sound L cell θ := by
  have meet (known : Known) (signs : List Sign) (start : Nat) :
      (signs.foldl (fun cells s => cells &&& known.getD s 0) start).testBit cell =
        (start.testBit cell && signs.all (known.on · cell)) := by
    induction signs generalizing start <;>
      simp only [List.foldl, List.all, Nat.testBit_and, on, Bool.and_assoc, Bool.and_true, *]
  induction rules generalizing known changed with
  | nil => exact h
  | cons rule rest ih =>
    have ⟨head, tail⟩ := List.forall_mem_cons.mp valid
    simp only [Known.sweep]
    split
    · exact ih h tail
    · refine ih (h.add fun bit => head fun s mem => h s ?_) tail
      rw [meet, Bool.and_eq_true, List.all_eq_true] at bit
      exact bit.2 s mem

theorem Known.Sound.close {rules : List Rule} {everywhere} (fuel) (h : known.Sound L cell θ)
    (valid : ∀ rule ∈ rules, rule.Valid L θ) :
    (known.close everywhere rules fuel).Sound L cell θ := by
  induction fuel generalizing known rules with
  | zero => exact h
  | succ fuel ih =>
    simp only [Known.close]
    split
    · exact ih (h.sweep valid) (by simpa using valid)
    · exact h.sweep valid

/-- What the steps use of a point θ of a cell. -/
structure Signs.Sound (S : Signs) (cell : Nat) (θ : Point K) : Prop where
  inTheta : θ.InTheta
  index : S.index = S.listed.index
  known : S.known.Sound S.listed cell θ

theorem Locality.signs_sound {c : Locality} {leaf}
    (lemmas : ∀ l ∈ c.lemmas, checkLemma c.listed l = .ok ())
    (inTheta : θ.InTheta) (off : c.listed.OffWalls θ) (h : c.cells[cell]? = some leaf)
    (holds : ∀ s ∈ leaf.signs, 0 < c.listed.value θ s) : c.signs.Sound cell θ :=
  ⟨inTheta, rfl, (Known.ofCells_sound h holds).close _ (rules_valid lemmas inTheta off)⟩

end Checker
