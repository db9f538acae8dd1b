import Checker.Locality
import Checker.Sound.Constants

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

/-- On `U`, the vector `v` describes the units `es`, and each is local if `marked`. -/
def Right (U : Point K → Prop) (marked : Bool) (v : Class → Units) (es : List (Expr K 1)) : Prop :=
  ∀ θ, U θ → Describes v es θ ∧
    (marked → ∀ unit < es.length, IsLocal fun X (N : K) θ => ((v X).getD unit []).eval N θ)

def Locality.Shaped (c : Locality) (i : Nat) : Prop :=
  (c.expression.step i).inputs.all (· < i) ∧ (c.expression.step i).width ≠ 0

variable (K) in
/-- The vector `v` is right for step `i` on a cell. -/
abbrev Locality.Right (c : Locality) (i cell : Nat) (v : Class → Units) : Prop :=
  Checker.Right (K := K) (c.signs.Sound cell) (c.steps.getD i {}).isLocal v (c.expression.units i)

variable (K) in
/-- What is established of a step with stated cases. -/
def Checked (c : Locality) (i : Nat) : Prop :=
  c.Shaped i ∧ ∀ cell < c.cells.length, c.Right K i cell (c.stated i cell)

variable (K) in
/-- The tables `own` describe step `i` on every cell. -/
def Locality.Tabulates (c : Locality) (i : Nat) (own : Class → Table) : Prop :=
  ∀ cell < c.cells.length, ∀ θ : Point K, c.signs.Sound cell θ →
    Describes (fun X => (own X).on cell) (c.expression.units i) θ

theorem Eventually.forall_mem {I : Type} {items : List I} {P : I → Nat → Prop}
    (h : ∀ i ∈ items, Eventually (P i)) :
    Eventually fun N => ∀ i ∈ items, P i N := by
  induction items with
  | nil => exact .of_forall fun _ => nofun
  | cons i items ih =>
    simp only [List.forall_mem_cons] at h ⊢
    exact h.1.and (ih h.2)

theorem checkShape_sound {i} (ok : checkShape (c.expression.step i) i = .ok ()) : c.Shaped i := by
  simpa only [checkShape, Locality.Shaped, bind_ok, exists_unit, expect_ok, bne_iff_ne] using ok

theorem Entry.tables_on {entry : Entry} {n width own} (ok : entry.tables n width = .ok own)
    (inRange : cell < n) (X : Class) :
    (own.get X).on cell = (((entry.cases X).find? (·.covers cell)).map (·.units)).getD [] := by
  simp only [Entry.tables, bind_ok, within_ok, pure_ok] at ok
  obtain ⟨_, _, _, _, _, _, _, _, _, _, rfl⟩ := ok
  cases X <;> exact Table.of_on ‹_› inRange

theorem tabulates_of_checkVectors {i adds tables own} (shaped : c.Shaped i)
    (earlier : ∀ j ∈ (c.expression.step i).inputs, c.Tabulates K j (tables.get j))
    (ok : passesOnConstants c.signs adds tables own (allCells c.cells.length)
        (c.expression.activation i) (c.expression.step i) ∨
      checkVectors c.signs (c.expression.step i) adds tables own (allCells c.cells.length)
        (c.expression.activation i) = .ok ()) : c.Tabulates K i own.get := by
  intro cell inRange θ sound
  have inputs : Describes (tables.join (c.expression.step i).inputs cell).get
      ((c.expression.step i).inputs.flatMap c.expression.units) θ := fun X => by
    simp only [Tables.join, joinUnits_eq, PerClass.get_of]
    exact (Eventually.forall_mem fun j mem => earlier j mem cell inRange θ sound X).mono
      fun _ => Gives.flatMap
  rw [c.expression.units_eq shaped.1]
  generalize c.expression.activation i = σ at ok
  obtain ok | ok := ok
  · cases σ <;> exact passesOnConstants_sound ok sound (by simpa) inputs
  · cases σ <;> exact checkVectors_sound ok sound (by simpa) inputs

theorem Locality.Tabulates.right {i} {own : PerClass Table} (h : c.Tabulates K i own.get)
    (ok : checkFlag (c.steps.getD i {}) own (allCells c.cells.length) = .ok ())
    (inRange : cell < c.cells.length) : c.Right K i cell fun X => (own.get X).on cell := by
  refine fun θ sound => ⟨h cell inRange θ sound, fun marked unit present => ?_⟩
  simp only [checkFlag, when_ok, ensure_ok, marked, beq_iff_eq] at ok
  refine isLocal_sound (ok rfl) (by simpa) fun X => ?_
  obtain ⟨N, gives⟩ := h cell inRange θ sound X
  have := congrArg List.length (gives N (Nat.le_refl N))
  simp only [List.length_map] at this
  exact this ▸ present

theorem checkSteps_sound {tables result remaining}
    (earlier : ∀ i < tables.size, Checked K c i ∧ c.Tabulates K i (tables.get i))
    (ok : checkSteps c c.signs (allCells c.cells.length) tables remaining = .ok result) :
    ∀ i < tables.size + remaining, Checked K c i := by
  induction remaining generalizing tables with
  | zero => exact fun i h => (earlier i h).1
  | succ remaining ih =>
    simp only [checkSteps, checkStep, bind_ok, within_ok, exists_unit, pure_ok] at ok
    obtain ⟨own, ⟨shape, _, read, vectors, flag, rfl⟩, ok⟩ := ok
    have shaped := checkShape_sound shape
    have own := tabulates_of_checkVectors (K := K) shaped
      (fun j mem => (earlier j (by simpa using List.all_eq_true.mp shaped.1 j mem)).2)
      (Decidable.or_iff_not_imp_left.mpr fun long => when_ok.mp vectors (by simpa using long))
    refine fun i h => ih (fun i h => ?_) ok i (by rw [Array.size_push]; omega)
    by_cases before : i < tables.size
    · simpa [Locality.Tabulates, Tables.get, Array.getElem?_push, before, Nat.ne_of_lt before]
        using earlier i before
    obtain rfl : i = tables.size := by rw [Array.size_push] at h; omega
    refine ⟨⟨shaped, fun cell inRange => ?_⟩, by simpa [Locality.Tabulates, Tables.get] using own⟩
    have := own.right flag inRange
    simp only [Entry.tables_on read inRange] at this
    exact this

/-! ## Definition 6.3 -/

theorem checkPolynomials_sound (ok : checkPolynomials c = .ok ()) :
    ∀ p ∈ c.walls (K := K), Nonzero p ∧ Cylindrical p := by
  simp only [checkPolynomials, bind_ok, exists_unit, each_ok, within_ok, ensure_ok] at ok
  refine List.forall_mem_map.mpr fun p mem => ?_
  obtain ⟨k, mem⟩ := mem_zipIdx mem 1
  have ⟨_, cylindrical, nonzero⟩ := ok.1 _ mem
  exact ⟨p.nonzero nonzero, p.isCylindrical cylindrical⟩

theorem Checked.values {step unit e} (checked : Checked K c step)
    (inRange : cell < c.cells.length) (sound : c.signs.Sound cell θ)
    (found : (c.expression.units step)[unit]? = some e) :
    ∃ N₀, ∀ N, Admissible θ N → N₀ ≤ N →
      ∀ (G : FamilyGraph N θ) v, G.value e v = c.vector step unit cell (G.classOf v) (N : K) θ :=
  Paper.Describes.on_graphs (q := c.vector step unit cell) <|
    .forall_class fun X => ((checked.2 _ inRange θ sound).1 X).mono fun _ gives => gives.getD found

theorem Checked.asymptoticallyLocal {step unit e} (checked : Checked K c step)
    (polynomials : checkPolynomials c = .ok ())
    (picks : ∀ s (θ : Point K), Cell c.walls s θ → c.cellOf s < c.cells.length ∧
      c.signs.Sound (c.cellOf s) θ)
    (marked : (c.steps.getD step {}).isLocal) (found : (c.expression.units step)[unit]? = some e) :
    AsymptoticallyLocalWith (K := K) e c.walls fun s => c.vector step unit (c.cellOf s) :=
  ⟨checkPolynomials_sound polynomials,
    fun s ⟨θ, inCell⟩ => (checked.2 _ (picks s θ inCell).1 θ (picks s θ inCell).2).2 marked unit
      (List.getElem?_eq_some_iff.mp found).1,
    fun s θ inCell _ => checked.values (picks s θ inCell).1 (picks s θ inCell).2 found⟩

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

theorem holds_of_checked (setting : checkSetting c = .ok ())
    (checked : ∀ i < c.expression.steps.size, Checked K c i) : c.Holds K := by
  simp only [checkSetting, bind_ok, exists_unit, expect_ok, ensure_ok, each_ok, within_ok]
    at setting
  obtain ⟨nonempty, polynomials, cells, lemmas, _, last⟩ := setting
  have picks (s) (θ : Point K) := c.cellOf_sound (s := s) (θ := θ) cells fun l mem =>
    (mem_zipIdx mem 0).elim fun _ => lemmas _
  have marked (step) (h : step < c.expression.steps.size) (marked unit e) :=
    (checked step h).asymptoticallyLocal (unit := unit) (e := e) polynomials picks marked
  have inRange : c.expression.last < c.expression.steps.size := by grind [Expression.last]
  refine ⟨marked _ inRange last 0 _ ?_, marked,
    fun step h unit e found s θ inCell =>
      (checked step h).values (picks s θ inCell).1 (picks s θ inCell).2 found,
    fun s θ h _ => c.inCell_iff cells h⟩
  have := c.expression.units_ne_nil (K := K) c.expression.last fun j _ =>
    (checked j (by omega)).1
  rw [Expression.meaning]
  generalize c.expression.units (K := K) (d := 1) c.expression.last = units at this
  cases units <;> simp at this ⊢

theorem locality_holds {result} (ok : checkProof c = .ok result) : c.Holds K := by
  simp only [checkProof, bind_ok, exists_unit] at ok
  exact holds_of_checked ok.1 fun i h =>
    checkSteps_sound (fun _ h => absurd h (Nat.not_lt_zero _)) ok.2 i (by simpa)

end Checker
