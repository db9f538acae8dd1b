import Checker.Tables
import Checker.Sound.Basic

/-! # A table gives each cell its first case, and the cells of a group share their cases -/

namespace Checker

variable {cell cells group : Nat} {table : Table}

@[simp] theorem testBit_allCells {n : Nat} : (allCells n).testBit cell = decide (cell < n) :=
  Nat.testBit_two_pow_sub_one ..

theorem testBit_cellsOfRanges (case : Case) :
    (cellsOfRanges case.ranges).testBit cell = case.covers cell := by
  rw [Case.covers]
  induction case.ranges with
  | nil => simp [cellsOfRanges]
  | cons range ranges ih =>
    simp only [cellsOfRanges, Nat.testBit_or, Nat.testBit_shiftLeft, testBit_allCells, ih,
      List.any_cons]
    grind

/-- What the first part that holds the cell gives it. -/
def firstOn (cell : Nat) : List Part → Option Units
  | [] => none
  | part :: rest => if part.1.testBit cell then some (part.2.on cell) else firstOn cell rest

theorem firstOn_joinPairs (parts : List Part) :
    firstOn cell (joinPairs parts) = firstOn cell parts := by
  fun_induction joinPairs parts with
  | case1 a b rest ih =>
    simp only [firstOn, ih, Table.on, Nat.testBit_or]
    cases a.1.testBit cell <;> simp
  | case2 => rfl

theorem Table.join_on {parts} (ok : Table.join cells parts = .ok table) (mem : cells.testBit cell) :
    firstOn cell parts = some (table.on cell) := by
  simp only [Table.join, bind_ok, ensure_ok, exists_unit, pure_ok, Nat.beq_eq] at ok
  obtain ⟨rfl, rfl⟩ := ok
  generalize plenty = fuel at *
  fun_induction joinInRounds fuel parts <;> simp_all [firstOn, firstOn_joinPairs]

theorem Table.of_on {n width cases} (ok : Table.of n width cases = .ok table) (h : cell < n) :
    table.on cell = ((cases.find? (·.covers cell)).map (·.units)).getD [] := by
  simp only [Table.of, bind_ok, exists_unit] at ok
  have found := Table.join_on (cell := cell) ok.2.2.2 (by simpa)
  clear ok
  induction cases with
  | nil => cases found
  | cons case cases ih =>
    simp only [List.map_cons, firstOn, testBit_cellsOfRanges, List.find?_cons] at found ⊢
    cases covers : case.covers cell <;> simp_all [Table.on]

theorem Table.all_on {test : Polynomial → Bool} (h : table.all test) (cell : Nat) :
    ∀ p ∈ table.on cell, test p := by
  induction table with
  | case units => exact List.all_eq_true.mp h
  | split cells _ _ inside outside =>
    simp only [all, Bool.and_eq_true] at h
    rw [on]
    cases cells.testBit cell
    · exact outside h.2
    · exact inside h.1

theorem Table.on_all {test : Polynomial → Bool} (h : table.all test) (zero : test [])
    (cell unit : Nat) : test ((table.on cell).getD unit []) := by
  cases entry : (table.on cell)[unit]? with
  | none => simpa [entry]
  | some p => simpa [entry] using all_on h cell p (List.mem_of_getElem? entry)

/-! ## Groups -/

theorem Table.mem_divide {found part} (mem : part ∈ found) : part ∈ table.divide group found := by
  fun_induction divide group found table <;> simp_all

theorem Table.exists_part (table : Table) (found) (mem : group.testBit cell) :
    ∃ part ∈ table.divide group found, part.testBit cell ∧
      ∀ other, part.testBit other → group.testBit other ∧ table.on other = table.on cell := by
  induction table generalizing group found with
  | case units => exact ⟨group, .head _, mem, fun _ h => ⟨h, rfl⟩⟩
  | split cells inside outside left right =>
    have bits {a b : Nat} (h : a.beq b) (i) : a.testBit i = b.testBit i := by
      rw [Nat.eq_of_beq_eq_true h]
    simp only [divide, on, Bool.cond_eq_ite]
    split
    · have apart := bits ‹_›
      simp only [Nat.testBit_and, Nat.zero_testBit] at apart
      exact (right found mem).imp (by clear left right bits; grind)
    split
    · have within := bits ‹_›
      simp only [Nat.testBit_and] at within
      exact (left found mem).imp (by clear left right bits; grind)
    cases side : cells.testBit cell
    · obtain ⟨part, listed, has, same⟩ :=
        right (group := group ^^^ (group &&& cells)) found (by simp [mem, side])
      simp only [Nat.testBit_and, Nat.testBit_xor] at same
      exact ⟨part, mem_divide listed, has, by clear left right bits; grind⟩
    · obtain ⟨part, listed, has, same⟩ := left (group := group &&& cells)
        (outside.divide (group ^^^ (group &&& cells)) found) (by simp [mem, side])
      simp only [Nat.testBit_and] at same
      exact ⟨part, listed, has, by clear left right bits; grind⟩

theorem testBit_someCell (mem : group.testBit cell) : group.testBit (someCell group) :=
  Nat.testBit_log2 (by rintro rfl; simp at mem)

/-- A cell lies in a group, on whose chosen cell the tables are as on itself. -/
theorem exists_group (tables : List Table) (mem : cells.testBit cell) :
    ∃ group ∈ groups tables cells, group.testBit cell ∧
      ∀ table ∈ tables, table.on (someCell group) = table.on cell := by
  suffices ∃ group ∈ groups tables cells, group.testBit cell ∧
      ∀ other, group.testBit other → ∀ table ∈ tables, table.on other = table.on cell from
    this.imp fun _ ⟨listed, has, same⟩ => ⟨listed, has, same _ (testBit_someCell has)⟩
  induction tables with
  | nil => exact ⟨cells, .head _, mem, by simp⟩
  | cons table tables ih =>
    obtain ⟨group, listed, has, same⟩ := ih
    rw [groups, List.foldr_cons, ← groups]
    generalize groups tables cells = coarse at listed
    induction listed with
    | head rest =>
      obtain ⟨part, listed, has, finer⟩ := table.exists_part (rest.foldr table.divide []) has
      exact ⟨part, listed, has, fun other h =>
        List.forall_mem_cons.mpr ⟨(finer other h).2, same other (finer other h).1⟩⟩
    | tail _ _ ih => exact ih.imp fun _ h => ⟨Table.mem_divide h.1, h.2⟩

end Checker
