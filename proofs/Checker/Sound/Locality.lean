import Checker.Locality
import Checker.Sound.Steps

/-! # An accepted locality certificate holds -/

namespace Checker

open Paper

variable {K : Type} [ArchimedeanField K] {θ : Point K} {c : Locality} {s : SignAssignment K}
    {cell : Nat}

/-! ## From a sign assignment to a cell -/

theorem Locality.member {k : Sign} (h : c.listed.isMember k) (θ : Point K) :
    let p := c.polynomials.getD (k.natAbs - 1) []
    p.at ∈ c.walls (K := K) ∧ c.listed.value θ k = if 0 < k then p.at θ else -p.at θ := by
  simp only [Listed.isMember, listed, Bool.and_eq_true, bne_iff_ne] at h
  have ne : k.natAbs ≠ 0 := Int.natAbs_ne_zero.mpr h.1
  have inRange : k.natAbs - 1 < c.polynomials.length := by have := of_decide_eq_true h.2; omega
  refine ⟨List.mem_map.mpr ⟨_, by simp [inRange], rfl⟩, ?_⟩
  have : c.listed.all.getD (k.natAbs - 1) [] = c.polynomials.getD (k.natAbs - 1) [] := by
    simp [listed, List.getElem?_append_left inRange]
  simp only [Listed.value, Listed.oriented, this, Polynomial.at]
  split
  · rfl
  · rw [if_pos (by grind), Polynomial.eval_neg]

theorem Locality.inCell_iff (cells : checkCells c = .ok ()) (h : Cell c.walls s θ) :
    c.InCell cell θ ↔ cell = c.cellOf s := by
  simp only [checkCells, bind_ok, exists_unit, each_ok, ensure_ok] at cells
  obtain ⟨members, tree⟩ := cells
  rw [cellOf, ← findIdx_of_countP (isTree_countP (fun k pos => ?_) tree)]
  · refine exists_congr fun leaf => and_congr_right fun found => ?_
    obtain ⟨i, listed⟩ := mem_zipIdx (List.mem_of_getElem? found) 0
    rw [List.all_eq_true]
    refine forall_congr' fun k => forall_congr' fun mem => ?_
    have sign := h.2 _ (c.member (List.all_eq_true.mp (members _ listed) k mem) θ).1
    clear members
    grind
  · rw [Int.natAbs_neg, decide_eq_true pos, decide_eq_false (by grind)]
    simp

theorem Locality.cellOf_sound (cells : checkCells c = .ok ())
    (lemmas : ∀ l ∈ c.lemmas, checkLemma c.listed l = .ok ())
    (h : Cell c.walls s θ) : c.cellOf s < c.cells.length ∧ c.signs.Sound (c.cellOf s) θ := by
  obtain ⟨leaf, found, holds⟩ := (c.inCell_iff cells h).mpr rfl
  simp only [checkCells, bind_ok, exists_unit, each_ok, ensure_ok] at cells
  have off : c.listed.OffWalls θ := fun k member => by
    have ⟨wall, value⟩ := c.member member θ
    have := h.2 _ wall
    clear cells lemmas holds
    grind
  refine ⟨(List.getElem?_eq_some_iff.mp found).1, signs_sound lemmas h.1 off found fun k mem => ?_⟩
  obtain ⟨i, listed⟩ := mem_zipIdx (List.mem_of_getElem? found) 0
  have value := (c.member (List.all_eq_true.mp (cells.1 _ listed) k mem) θ).2
  have sign := holds k mem
  clear cells lemmas holds
  grind

/-! ## The induction on steps -/

/-- What is established of step `i`, whose tables are `own`. -/
structure Checked (K : Type) [ArchimedeanField K] (c : Locality) (i : Nat) (own : PerClass Table) :
    Prop where
  shape : (c.expression.step i).inputs.all (· < i) ∧ (c.expression.step i).width ≠ 0
  stated : ∀ cell < c.cells.length, ∀ X, (own.get X).on cell = c.stated i cell X
  describes : ∀ cell < c.cells.length, ∀ θ : Point K, c.signs.Sound cell θ →
    Describes (fun X => (own.get X).on cell) (c.expression.units i) θ
  isLocal : (c.steps.getD i {}).isLocal → isLocal own (allCells c.cells.length)

def AllChecked (K : Type) [ArchimedeanField K] (c : Locality) (tables : Tables) : Prop :=
  ∀ i (h : i < tables.size), Checked K c i tables[i]

theorem Eventually.forall_mem {I : Type} {items : List I} {P : I → Nat → Prop}
    (h : ∀ i ∈ items, Eventually (P i)) :
    Eventually fun N => ∀ i ∈ items, P i N := by
  induction items with
  | nil => exact .of_forall fun _ => nofun
  | cons i items ih =>
    simp only [List.forall_mem_cons] at h ⊢
    exact h.1.and (ih h.2)

theorem checkStep_sound {tables own} (earlier : AllChecked K c tables)
    (ok : checkStep c c.signs (allCells c.cells.length) tables = .ok own) :
    Checked K c tables.size own := by
  simp only [checkStep, bind_ok, exists_unit, expect_ok, ensure_ok, when_ok, pure_ok,
    beq_iff_eq] at ok
  obtain ⟨cites, width, _, read, vectors, flag, rfl⟩ := ok
  refine ⟨⟨cites, by simpa using width⟩, fun cell inRange X => ?_, fun cell inRange θ sound =>
    ?_, fun marked => (flag (by rw [marked]; rfl)).trans marked⟩
  · simp only [Entry.tables, bind_ok, within_ok, pure_ok] at read
    obtain ⟨_, _, _, _, _, _, _, _, _, _, rfl⟩ := read
    cases X <;> exact Table.of_on ‹_› inRange
  · have := checkVectors_sound (es :=
      (c.expression.step tables.size).inputs.flatMap c.expression.units)
      vectors sound (by simpa) fun X => by
        simp only [Tables.join, PerClass.get_of]
        refine (Eventually.forall_mem fun j mem => ?_).mono fun _ => Gives.flatMap
        have before : j < tables.size := by simpa using List.all_eq_true.mp cites j mem
        simpa [Tables.get, before] using (earlier j before).describes cell inRange θ sound X
    rw [c.expression.units_eq cites]
    generalize c.expression.activation tables.size = σ at this
    cases σ <;> exact this

theorem checkSteps_sound {tables result remaining} (earlier : AllChecked K c tables)
    (ok : checkSteps c c.signs (allCells c.cells.length) tables remaining = .ok result) :
    result.size = tables.size + remaining ∧ AllChecked K c result := by
  induction remaining generalizing tables with
  | zero => cases ok; exact ⟨rfl, earlier⟩
  | succ remaining ih =>
    simp only [checkSteps, bind_ok, within_ok] at ok
    obtain ⟨own, step, ok⟩ := ok
    refine (ih (fun i h => ?_) ok).imp_left (by grind)
    rw [Array.getElem_push]
    split
    · exact earlier i _
    · exact (show tables.size = i by grind) ▸ checkStep_sound earlier step

/-! ## Definition 6.3 -/

theorem checkPolynomials_sound (ok : checkPolynomials c = .ok ()) :
    ∀ p ∈ c.walls (K := K), Nonzero p ∧ Cylindrical p := by
  simp only [checkPolynomials, bind_ok, exists_unit, each_ok, within_ok, ensure_ok] at ok
  refine List.forall_mem_map.mpr fun p mem => ?_
  obtain ⟨k, mem⟩ := mem_zipIdx mem 1
  have ⟨_, cylindrical, nonzero⟩ := ok.1 _ mem
  exact ⟨p.nonzero nonzero, p.isCylindrical cylindrical⟩

theorem Checked.values {step own unit e} (checked : Checked K c step own)
    (inRange : cell < c.cells.length) (sound : c.signs.Sound cell θ)
    (found : (c.expression.units step)[unit]? = some e) :
    ∃ N₀, ∀ N, Admissible θ N → N₀ ≤ N →
      ∀ (G : FamilyGraph N θ) v, G.value e v = c.vector step unit cell (G.classOf v) (N : K) θ := by
  simp only [Locality.vector, ← checked.stated _ inRange]
  exact Paper.Describes.on_graphs (q := fun X N θ => (((own.get X).on cell).getD unit []).eval N θ) <|
    .forall_class fun X => (checked.describes _ inRange θ sound X).mono fun _ gives =>
      gives.getD found

theorem Checked.asymptoticallyLocal {step own unit e} (checked : Checked K c step own)
    (polynomials : checkPolynomials c = .ok ())
    (picks : ∀ s (θ : Point K), Cell c.walls s θ → c.cellOf s < c.cells.length ∧
      c.signs.Sound (c.cellOf s) θ)
    (marked : (c.steps.getD step {}).isLocal) (found : (c.expression.units step)[unit]? = some e) :
    AsymptoticallyLocalWith (K := K) e c.walls fun s => c.vector step unit (c.cellOf s) := by
  refine ⟨checkPolynomials_sound polynomials, fun s ⟨θ, inCell⟩ => ?_, fun s θ inCell _ =>
    checked.values (picks s θ inCell).1 (picks s θ inCell).2 found⟩
  have ⟨inRange, sound⟩ := picks s θ inCell
  unfold Locality.vector
  simp only [← checked.stated _ inRange]
  refine isLocal_sound (checked.isLocal marked) (by simpa) fun X => ?_
  obtain ⟨N, gives⟩ := checked.describes _ inRange θ sound X
  have := congrArg List.length (gives N (Nat.le_refl N))
  simp only [List.length_map] at this
  exact this ▸ (List.getElem?_eq_some_iff.mp found).1

theorem Expression.units_ne_nil (e : Expression) (i : Nat)
    (h : ∀ j ≤ i, (e.step j).inputs.all (· < j) ∧ (e.step j).width ≠ 0) :
    e.units (K := K) (d := 1) i ≠ [] := by
  induction i using Nat.strongRecOn with | _ i ih
  have ⟨cites, width⟩ := h i (Nat.le_refl i)
  have inputs (j) (mem : j ∈ (e.step i).inputs) : e.units (K := K) (d := 1) j ≠ [] :=
    have before : j < i := by simpa using List.all_eq_true.mp cites j mem
    ih j before fun k _ => h k (by omega)
  suffices (e.step i).arguments ((e.step i).inputs.flatMap (e.units (K := K) (d := 1))) ≠ [] by
    rw [e.units_eq cites]
    split <;> simpa
  clear ih h cites
  generalize e.step i = step at *
  cases step <;> simp_all [Step.arguments, Step.inputs, Step.width]

theorem locality_holds {result} (ok : checkProof c = .ok result) : c.Holds K := by
  simp only [checkProof, bind_ok, exists_unit, expect_ok, ensure_ok, each_ok, within_ok] at ok
  obtain ⟨nonempty, polynomials, cells, lemmas, _, tables, steps, last, _⟩ := ok
  have picks (s) (θ : Point K) := c.cellOf_sound (s := s) (θ := θ) cells fun l mem =>
    (mem_zipIdx mem 0).elim fun _ => lemmas _
  have ⟨size, checked⟩ := checkSteps_sound (K := K) (fun _ h => absurd h (Nat.not_lt_zero _)) steps
  simp only [Array.size_empty, Nat.zero_add] at size
  have marked (step) (h : step < c.expression.steps.size) (marked unit e) :=
    (checked step (size ▸ h)).asymptoticallyLocal (unit := unit) (e := e) polynomials picks marked
  have inRange : c.expression.last < c.expression.steps.size := by grind [Expression.last]
  refine ⟨marked _ inRange last 0 _ ?_, marked,
    fun step h unit e found s θ inCell =>
      (checked step (size ▸ h)).values (picks s θ inCell).1 (picks s θ inCell).2 found,
    fun s θ h _ => c.inCell_iff cells h⟩
  have := c.expression.units_ne_nil (K := K) c.expression.last fun j _ =>
    (checked j (by omega)).shape
  rw [Expression.meaning]
  generalize c.expression.units (K := K) (d := 1) c.expression.last = units at this
  cases units <;> simp at this ⊢

end Checker
