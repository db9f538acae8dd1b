import Checker.Steps
import Checker.Sound.Cells
import Checker.Sound.Derive

/-! # One step: if its inputs' vectors are right on a cell, so is its own -/

namespace Checker

open Paper Std

variable {K : Type} [ArchimedeanField K] {θ : Point K} {cell : Nat} {cells : List Nat}

/-! ## Tables -/

theorem paintRange_get (label first index count) : (paintRange label first index count)[cell]? =
    index[cell]?.map fun old => if first ≤ cell ∧ cell < first + count then label else old := by
  induction count generalizing index with
  | zero => simp [paintRange, show ¬ (first ≤ cell ∧ cell < first) by omega]
  | succ count ih =>
    rw [paintRange, ih, Array.getElem?_setIfInBounds]
    cases h : index[cell]? <;> grind

theorem paintRanges_get (label index ranges units) : (paintRanges label index ranges)[cell]? =
    index[cell]?.map fun old => if Case.covers ⟨ranges, units⟩ cell then label else old := by
  induction ranges generalizing index with
  | nil => simp [paintRanges, Case.covers]
  | cons range ranges ih =>
    rw [paintRanges, ih, paintRange_get, Option.map_map]
    congr 1
    funext old
    simp only [Function.comp, Case.covers, List.any_cons]
    grind

theorem paint_get {n : Nat} (h : cell < n) (label) (cases : List Case) :
    (paint n label cases)[cell]? = some (label + cases.findIdx (·.covers cell)) := by
  induction cases generalizing label with
  | nil => simp [paint, h]
  | cons case cases ih =>
    rw [paint, paintRanges_get _ _ _ case.units, ih, List.findIdx_cons]
    cases case.covers cell <;> simp; omega

theorem Table.of_on {n width cases table} (ok : Table.of n width cases = .ok table) (h : cell < n) :
    table.on cell = ((cases.find? (·.covers cell)).map (·.units)).getD [] := by
  simp only [Table.of, bind_ok, ensure_ok, exists_unit, pure_ok] at ok
  obtain ⟨_, _, _, painted, rfl⟩ := ok
  have label := paint_get h 0 cases
  have covered := Array.all_eq_true'.mp painted _ (Array.mem_of_getElem? label)
  have : (if cases.length = 1 then #[] else paint n 0 cases).getD cell 0 =
    cases.findIdx (·.covers cell) := by
    split <;> simp_all
  simp only [Table.on, Table.caseOf, this]
  simp [List.find?_eq_getElem?_findIdx]

/-- A cell lies in a group, on whose first cell the tables are as on itself. -/
theorem exists_group (tables : List Table) (mem : cell ∈ cells) :
    ∃ group ∈ groups tables cells, cell ∈ group ∧ ∀ table ∈ tables, table.on (group.headD 0) =
      table.on cell := by
  let key (cell : Nat) := (tables.filter (!·.index.isEmpty)).map (·.caseOf cell)
  suffices ∃ group ∈ groups tables cells, cell ∈ group ∧ key (group.headD 0) = key cell by
    refine this.imp fun group ⟨h, mem, same⟩ => ⟨h, mem, fun table listed => ?_⟩
    cases empty : table.index.isEmpty
    · exact congrArg (table.cases.getD · [])
        (List.map_inj_left.mp same table (by simp [listed, empty]))
    · simp [Table.on, Table.caseOf, Array.isEmpty_iff.mp empty]
  simp only [groups]
  split
  · exact ⟨cells, by simp, mem, by simp only [key, List.isEmpty_iff.mp ‹_›, List.map_nil]⟩
  · suffices ∃ group, (cells.foldr (init := (∅ : HashMap (List Nat) (List Nat))) fun cell byCases =>
        byCases.alter (key cell) fun group => cell :: group.getD [])[key cell]? = some group ∧
        cell ∈ group ∧ key (group.headD 0) = key cell from
      this.imp fun group h =>
        ⟨List.mem_map.mpr ⟨_, HashMap.mem_toList_iff_getElem?_eq_some.mpr h.1, rfl⟩, h.2⟩
    clear_value key
    induction cells with
    | nil => cases mem
    | cons c cells ih =>
      simp only [List.foldr_cons, HashMap.getElem?_alter, beq_iff_eq]
      by_cases same : key c = key cell
      · refine ⟨_, if_pos same, ?_, same⟩
        rcases List.mem_cons.mp mem with rfl | mem
        · exact .head _
        · obtain ⟨group, found, mem, _⟩ := ih mem
          rw [same, found]
          exact .tail _ mem
      · rw [if_neg same]
        exact ih (by grind)

/-! ## Activations -/

theorem checkEqual_ok {p q : Polynomial} {u} : checkEqual p q cell = .ok u ↔ p = q := by
  simp [checkEqual]

theorem checkActivation_sound {S : Signs} {σ added group q stated} (sound : S.Sound cell θ)
    (mem : cell ∈ group)
    (ok : checkActivation S σ added group q stated = .ok ()) :
    Eventually fun N => σ.eval (q.eval (N : K) θ) = stated.eval (N : K) θ := by
  unfold checkActivation at ok
  split at ok
  · obtain ⟨_, _, ok⟩ := bind_ok.mp ok
    exact .of_forall fun N => by
      rw [checkEqual_ok.mp ok, Polynomial.eval_constant ‹_›, Polynomial.eval_const, σ.ofRat_valueAt]
  simp only [bind_ok, ensure_ok, exists_unit, bne_iff_ne] at ok
  obtain ⟨grows, ok⟩ := ok
  suffices 0 < q.leading.eval 1 θ ∧ stated = compose q σ.last ∨ q.leading.eval 1 θ < 0 ∧ stated =
    compose q σ.first by
    rcases this with ⟨pos, rfl⟩ | ⟨neg, rfl⟩
    · obtain ⟨B, tail⟩ := σ.exists_high (K := K)
      exact ((q.diverges grows B).1 pos).mono fun _ beyond => by rw [tail _ beyond, eval_compose]
    · obtain ⟨B, tail⟩ := σ.exists_low (K := K)
      exact ((q.diverges grows B).2 neg).mono fun _ beyond => by rw [tail _ beyond, eval_compose]
  split at ok
  · exact .inl ⟨Polynomial.pos_of_plain sound.inTheta ‹_›, checkEqual_ok.mp ok⟩
  split at ok
  · have := Polynomial.pos_of_plain (p := q.leading.neg) sound.inTheta ‹_›
    exact .inr ⟨by rw [Polynomial.eval_neg] at this; clear ok; grind, checkEqual_ok.mp ok⟩
  split at ok
  case h_2 => cases ok
  rename_i s found
  have same := Listed.sign_of_find (sound.index ▸ found) θ
  have first {part : List Nat} (mem : cell ∈ part) : ∃ c, c ∈ part.head?.toList := by
    cases part <;> simp_all
  simp only [bind_ok, exists_unit, List.partition_eq_filter_filter, each_ok, ensure_ok,
    checkEqual_ok] at ok
  obtain ⟨_, opposite, high, low⟩ := ok
  cases known : S.known.on s cell
  · have mem : cell ∈ group.filter (not ∘ S.known.on s) := by simp [mem, known]
    have := sound.known _ (opposite cell mem)
    rw [Listed.value_neg] at this
    exact .inr ⟨same.2.mp (by clear first high low opposite; grind), (first mem).elim low⟩
  · exact .inl ⟨same.1.mp (sound.known _ known), (first (by simp [mem, known])).elim high⟩

/-! ## One step -/

omit [ArchimedeanField K] in
theorem eventually_map_eq {x y : Units} {f g : Nat → Polynomial → K} (length : x.length = y.length)
    (h : ∀ pair ∈ x.zip y, Eventually fun N => f N pair.1 = g N pair.2) :
    Eventually fun N => x.map (f N) = y.map (g N) := by
  induction x generalizing y with
  | nil => exact .of_forall fun _ => by simp [List.length_eq_zero_iff.mp length.symm]
  | cons p x ih =>
    match y, length with
    | q :: y, length =>
      have ⟨head, tail⟩ := List.forall_mem_cons.mp h
      exact (head.and (ih (Nat.succ.inj length) tail)).mono fun _ h => by
        simp only [List.map_cons, h.1, h.2]

/-- At θ and for all large N, the vector `v` gives the class values of the units `es`. -/
def Describes (v : Class → Units) (es : List (Expr K 1)) (θ : Point K) : Prop :=
  ∀ X, Eventually fun N => GivesOn (N : K) θ (v X) es X

variable {step : Step} {tables : Tables} {own : PerClass Table} {es : List (Expr K 1)}

/-- If `check` only passes an entry that is eventually σ of the derived one, the step is right. -/
theorem eachEntry_sound {check} (σ : K → K) (ok : eachEntry step tables own cells check = .ok ())
    (mem : cell ∈ cells)
    (inputs : Describes (tables.join step.inputs cell).get es θ)
    (sound : ∀ group q stated, cell ∈ group → check group q stated = .ok () →
      Eventually fun N => σ (q.eval (N : K) θ) = stated.eval (N : K) θ) :
    Describes (fun X => (own.get X).on cell) ((step.arguments es).map (.act σ)) θ := by
  intro X
  obtain ⟨block, listed, writes, reads⟩ := step.exists_block X
  obtain ⟨group, isGroup, mem, same⟩ := exists_group (block.tables tables step.inputs own) mem
  simp only [eachEntry, eachGroup, each_ok, bind_ok, within_ok, ensure_ok, exists_unit,
    PerClass.get_of, beq_iff_eq] at ok
  obtain ⟨derived, derives, entries⟩ := ok block listed group isGroup
  simp only [Block.tables, List.forall_mem_append, List.forall_mem_map,
    List.forall_mem_flatMap] at same
  obtain ⟨length, entries⟩ := same.1 X writes ▸ entries X writes
  have activated := eventually_map_eq (f := fun N q => σ (q.eval (N : K) θ)) (g := fun N q =>
    q.eval (N : K) θ) length
    fun pair h => sound group _ _ mem (entries pair h)
  refine (activated.and (.forall_class inputs)).mono fun N ⟨activated, inputs⟩ => ?_
  have gives := Step.derive_gives (N := (N : K)) (θ := θ) (es := es)
    (Parameters.of_match Polynomial.eval_N Polynomial.eval_u₁ Polynomial.eval_u₂ Polynomial.eval_α)
    (fun Y needed => by
      have := inputs Y
      simp only [Tables.join, PerClass.get_of, List.flatMap_def] at this ⊢
      rwa [List.map_congr_left (same.2 Y (reads ▸ needed))])
    writes derives
  have := congrArg (List.map σ) gives
  simp only [List.map_map] at this
  rw [GivesOn, Gives, List.map_map]
  exact activated.symm.trans this

theorem checkVectors_sound {S : Signs} {adds σ}
    (ok : checkVectors S step adds tables own cells σ = .ok ())
    (sound : S.Sound cell θ) (mem : cell ∈ cells)
    (inputs : Describes (tables.join step.inputs cell).get es θ) :
    Describes (fun X => (own.get X).on cell)
      (match σ with
        | none => step.arguments es
        | some σ => (step.arguments es).map (.act σ.eval)) θ := by
  cases σ with
  | none =>
    rw [checkVectors] at ok
    have := eachEntry_sound id ok mem inputs fun _ _ _ _ ok => .of_forall fun _ => by
      rw [checkEqual_ok.mp ok, id]
    exact fun X => (this X).mono fun _ gives => gives.trans List.map_map
  | some σ =>
    simp only [checkVectors, bind_ok, exists_unit] at ok
    exact eachEntry_sound σ.eval ok.2 mem inputs fun _ _ _ => checkActivation_sound sound

/-! ## Definition 6.2 -/

theorem Table.on_all {table : Table} {test : Polynomial → Bool} (h : table.cases.all (·.all test))
    (zero : test [])
    (cell unit : Nat) : test ((table.on cell).getD unit []) := by
  simp only [Array.all_eq_true', List.all_eq_true] at h
  rw [List.getD_eq_getElem?_getD, Table.on, Array.getD_eq_getD_getElem?]
  cases found : table.cases[table.caseOf cell]? with
  | none => simpa
  | some units =>
    cases entry : units[unit]? with
    | none => simpa [entry]
    | some p =>
      simpa [entry] using h units (Array.mem_of_getElem? found) p (List.mem_of_getElem? entry)

theorem pairSums_sound {plus minus : Table} {unit : Nat} (h : pairSumsInA₀ plus minus cells)
    (mem : cell ∈ cells)
    (hp : unit < (plus.on cell).length) (hm : unit < (minus.on cell).length) :
    A₀ fun (N : K) θ =>
      ((plus.on cell).getD unit []).eval N θ + ((minus.on cell).getD unit []).eval N θ := by
  obtain ⟨group, isGroup, _, same⟩ := exists_group [plus, minus] mem
  have := List.all_eq_true.mp h group isGroup
  rw [same plus (by simp), same minus (by simp), List.all_eq_true] at this
  have := this _ (List.getElem_mem (n := unit) (by simp [Units.add]; omega))
  simpa [Units.add, hp, hm] using Polynomial.mem_A₀ (K := K) this

theorem isLocal_sound {unit : Nat} (h : isLocal own cells) (mem : cell ∈ cells)
    (present : ∀ X, unit < ((own.get X).on cell).length) :
    IsLocal fun X (N : K) θ => (((own.get X).on cell).getD unit []).eval N θ := by
  simp only [isLocal, Bool.and_eq_true, and_assoc] at h
  obtain ⟨O, W₁p, W₁m, W₂p, W₂m, w₁, w₂⟩ := h
  exact {
    O := Polynomial.mem_A₀ (Table.on_all O rfl ..)
    W₁p := Polynomial.mem_A₁ (Table.on_all W₁p rfl ..)
    W₁m := Polynomial.mem_A₁ (Table.on_all W₁m rfl ..)
    W₂p := Polynomial.mem_A₂ (Table.on_all W₂p rfl ..)
    W₂m := Polynomial.mem_A₂ (Table.on_all W₂m rfl ..)
    w₁ := pairSums_sound w₁ mem (present .W₁p) (present .W₁m)
    w₂ := pairSums_sound w₂ mem (present .W₂p) (present .W₂m) }

end Checker
