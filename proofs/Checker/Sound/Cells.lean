import Checker.Cells
import Checker.Sound.Lemmas

/-! # Each sign assignment picks one cell, and the signs known on a cell hold on it -/

namespace Checker

open Paper Lean.Grind Std

variable {K : Type} [ArchimedeanField K] {θ : Point K} {L : Listed} {s : Sign} {p : Polynomial}

/-! ## The tree -/

theorem countP_push {holds : Sign → Bool} (either : ∀ k, 0 < k → holds (-k) = !holds k)
    (path stack) :
    (push path stack).countP (·.all holds) = (path :: stack).countP (·.all holds) := by
  fun_induction push path stack with
  | case1 s path t sibling stack joins ih =>
    simp only [Bool.and_eq_true, decide_eq_true_eq] at joins
    obtain ⟨⟨pos, rfl⟩, rfl⟩ := joins
    simp only [ih, List.countP_cons, List.all_cons, either t pos]
    by_cases h : holds t <;> simp [h]
  | _ => rfl

/-- An assignment extends the signs of exactly one leaf of a tree. -/
theorem isTree_countP {holds : Sign → Bool} (either : ∀ k, 0 < k → holds (-k) = !holds k) {cells}
    (tree : isTree cells) : cells.countP (·.signs.all holds) = 1 := by
  have fold (cells : List Leaf) (stack) :
      (cells.foldl (fun stack cell => push cell.signs.reverse stack) stack).countP (·.all holds) =
        cells.countP (·.signs.all holds) + stack.countP (·.all holds) := by
    induction cells generalizing stack with
    | nil => simp
    | cons cell cells ih =>
      simp only [List.foldl_cons, ih, countP_push either, List.countP_cons, List.all_reverse]
      omega
  simpa [beq_iff_eq.mp tree] using (fold cells []).symm

theorem findIdx_of_countP {α : Type} {test : α → Bool} {items : List α} {i : Nat}
    (one : items.countP test = 1) : (∃ a, items[i]? = some a ∧ test a) ↔ i = items.findIdx test := by
  induction items generalizing i with
  | nil => cases one
  | cons a items ih =>
    cases h : test a <;> simp only [List.countP_cons, h, List.findIdx_cons] at one ⊢
    · cases i <;> simp [h, ih (by simpa using one)]
    · have none : ∀ b ∈ items, test b = false := by simpa using one
      cases i with
      | zero => simp [h]
      | succ i => simpa using fun b found => none b (List.mem_of_getElem? found)

/-! ## Signs up to a positive factor -/

theorem Listed.value_neg : L.value θ (-s) = -L.value θ s := by
  simp only [value, oriented, Int.natAbs_neg]
  have : ∀ s : Int, 0 < s ∨ s = 0 ∨ s < 0 := by omega
  rcases this s with h | h | h <;> grind [Polynomial.eval_neg, Polynomial.eval_nil]

theorem Polynomial.unit_of_key {q : Polynomial} (h : p.key = q.key) : p.unit = q.unit := by
  simp only [key, spelling] at h
  generalize p.unit = p, q.unit = q at h
  induction p generalizing q with
  | nil => cases q <;> simp_all
  | cons s p ih =>
    match s, q with
    | _, [] => simp at h
    | (a, ⟨_, _, _, _⟩), (b, ⟨_, _, _, _⟩) :: q =>
      simp only [List.flatMap_cons, List.cons_append, List.nil_append, List.cons.injEq,
        Int.natCast_inj] at h
      simp [Rat.ext h.1 h.2.1, h.2.2, ih q h.2.2.2.2.2.2]

theorem Listed.unit_of_find (h : L.index.find p = some s) : (L.oriented s).unit = p.unit := by
  suffices ∀ key s, L.index[key]? = some s → (L.oriented s).key = key from
    Polynomial.unit_of_key (this _ _ h)
  refine List.foldlRecOn (motive := fun index : Index =>
    ∀ key s, index[key]? = some s → (L.oriented s).key = key)
    _ _ (by simp) fun index ih t _ key s => ?_
  rw [TreeMap.getElem?_insertIfNew]
  simp only [compare_eq_iff_eq]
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
  ∀ s, (known.cells s).testBit cell → 0 < L.value θ s

variable {known : Known} {cell : Nat}

theorem Known.Sound.add {cells : Nat} (h : known.Sound L cell θ)
    (new : cells.testBit cell → 0 < L.value θ s) :
    (known.add s cells).Sound L cell θ := by
  intro t
  have := h t
  simp only [Known.cells, Known.add, TreeMap.getD_insert, compare_eq_iff_eq] at this ⊢
  split <;> grind

/-- Where a path on the stack has the cell, its signs hold at θ. -/
def PathsHold (stack : List (List Sign × Nat)) (L : Listed) (cell : Nat) (θ : Point K) : Prop :=
  ∀ entry ∈ stack, entry.2.testBit cell → ∀ s ∈ entry.1, 0 < L.value θ s

theorem Known.Sound.push {cells path stack} (h : known.Sound L cell θ)
    (paths : PathsHold ((path, cells) :: stack) L cell θ) :
    (known.push cells path stack).1.Sound L cell θ ∧
      PathsHold (known.push cells path stack).2 L cell θ := by
  fun_induction Known.push known cells path stack with
  | case1 known cells s path t sibling others stack joins ih =>
    simp only [Bool.and_eq_true, decide_eq_true_eq] at joins
    obtain ⟨_, rfl⟩ := joins
    have ⟨top, rest⟩ := List.forall_mem_cons.mp paths
    have ⟨below, rest⟩ := List.forall_mem_cons.mp rest
    refine ih ((h.add fun bit => top bit _ (.head _)).add fun bit => below bit _ (.head _))
      (List.forall_mem_cons.mpr ⟨fun bit k mem => ?_, rest⟩)
    rw [Nat.testBit_or, Bool.or_eq_true] at bit
    exact bit.elim (top · k (.tail _ mem)) (below · k (.tail _ mem))
  | _ => exact ⟨h, paths⟩

theorem Known.ofCells_sound {cells : List Leaf} {leaf} (h : cells[cell]? = some leaf)
    (holds : ∀ s ∈ leaf.signs, 0 < L.value θ s) : (ofCells cells).Sound L cell θ := by
  refine And.left <| List.foldlRecOn (motive := fun state : Known × _ =>
    state.1.Sound L cell θ ∧ PathsHold state.2 L cell θ) _ _ ⟨by simp [Sound, Known.cells], nofun⟩
    fun _ ih (other, i) mem => ih.1.push (List.forall_mem_cons.mpr ⟨fun bit s sign => ?_, ih.2⟩)
  rw [Nat.testBit_two_pow, decide_eq_true_eq] at bit
  rw [List.mk_mem_zipIdx_iff_getElem?, bit, h] at mem
  cases mem
  exact holds s (List.mem_reverse.mp sign)

theorem Known.Sound.sweep {rules : List Rule} {everywhere changed} (h : known.Sound L cell θ)
    (valid : ∀ rule ∈ rules, rule.Valid L θ) :
    (known.sweep everywhere changed rules).1.Sound L cell θ := by
  have meet (known : Known) (signs : List Sign) (start : Nat) :
      (signs.foldl (fun cells s => cells &&& known.cells s) start).testBit cell =
        (start.testBit cell && signs.all fun s => (known.cells s).testBit cell) := by
    induction signs generalizing start <;>
      simp only [List.foldl, List.all, Nat.testBit_and, Bool.and_assoc, Bool.and_true, *]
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
