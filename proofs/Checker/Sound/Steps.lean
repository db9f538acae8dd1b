import Checker.Steps
import Checker.Sound.Cells
import Checker.Sound.Leading
import Checker.Sound.Tables

/-! # One step: if its inputs' vectors are right on a cell, so is its own -/

namespace Checker

open Paper

variable {K : Type} [ArchimedeanField K] {θ : Point K} {cell cells : Nat}

/-! ## Activations -/

theorem checkEqual_ok {p q : Polynomial} {u} : checkEqual p q cell = .ok u ↔ p = q := by
  simp [checkEqual]

theorem Signs.consult_sound {S : Signs} {added group leading positive} (sound : S.Sound cell θ)
    (mem : Nat.testBit group cell) (ok : S.consult added group leading = .ok positive) :
    if positive.testBit cell then 0 < leading.eval 1 θ else leading.eval 1 θ < 0 := by
  unfold consult at ok
  split at ok
  · cases ok
    exact (if_pos mem).mpr (Polynomial.pos_of_plain sound.inTheta ‹_›)
  split at ok
  · cases ok
    have := Polynomial.pos_of_plain (p := leading.neg) sound.inTheta ‹_›
    rw [Polynomial.eval_neg] at this
    rw [if_neg (by simp)]
    grind
  split at ok
  case h_2 => cases ok
  rename_i s found
  have same := Listed.sign_of_find (sound.index ▸ found) θ
  simp only [bind_ok, exists_unit, ensure_ok, pure_ok, Nat.beq_eq] at ok
  obtain ⟨_, opposite, rfl⟩ := ok
  cases known : (S.known.cells s).testBit cell
  · have := sound.known (-s) (by simpa [mem, known] using congrArg (·.testBit cell) opposite)
    rw [Listed.value_neg] at this
    rw [if_neg (by simp [known])]
    exact same.2.mp (by clear opposite; grind)
  · exact (if_pos (by simp [mem, known])).mpr (same.1.mp (sound.known _ known))

/-- An argument that is not constant passes only with a known direction, and the tail on that side. -/
theorem checkActivation_tail {S : Signs} {σ added group q stated} (sound : S.Sound cell θ)
    (mem : Nat.testBit group cell) (varies : q.constant? = none)
    (ok : checkActivation S σ added group q stated = .ok ()) : q.degreeN ≠ 0 ∧
    (0 < q.leading.eval 1 θ ∧ stated = compose q σ.last ∨
      q.leading.eval 1 θ < 0 ∧ stated = compose q σ.first) := by
  simp only [checkActivation, varies, bind_ok, ensure_ok, exists_unit, bne_iff_ne] at ok
  obtain ⟨grows, positive, consulted, high, low⟩ := ok
  have sign := S.consult_sound sound mem consulted
  have nonempty {part : Nat} (mem : part.testBit cell) : (!part.beq 0) = true := by
    cases part
    · simp at mem
    · rfl
  simp only [when_ok, checkEqual_ok] at high low
  split at sign
  · exact ⟨grows, .inl ⟨sign, high (nonempty ‹_›)⟩⟩
  · exact ⟨grows, .inr ⟨sign, low (nonempty (by simp_all))⟩⟩

theorem Activation.eventually_tail (σ : Activation) {q : Polynomial} (grows : q.degreeN ≠ 0)
    {f : K → K} {c : K} (offset : ∀ N, f N = q.eval N θ + c) :
    (0 < q.leading.eval 1 θ → Eventually fun N => σ.eval (f N) = piece (f N) σ.last) ∧
    (q.leading.eval 1 θ < 0 → Eventually fun N => σ.eval (f N) = piece (f N) σ.first) := by
  obtain ⟨A, high⟩ := σ.exists_high (K := K)
  obtain ⟨B, low⟩ := σ.exists_low (K := K)
  exact ⟨fun pos => ((q.diverges grows (A - c)).1 pos).mono fun _ _ => high _ (by grind),
    fun neg => ((q.diverges grows (B - c)).2 neg).mono fun _ _ => low _ (by grind)⟩

theorem checkActivation_sound {S : Signs} {σ added group q stated} (sound : S.Sound cell θ)
    (mem : Nat.testBit group cell) (ok : checkActivation S σ added group q stated = .ok ()) :
    Eventually fun N => σ.eval (q.eval (N : K) θ) = stated.eval (N : K) θ := by
  cases constant : q.constant? with
  | some c =>
    simp only [checkActivation, constant, bind_ok, exists_unit, checkEqual_ok] at ok
    exact .of_forall fun N => by
      rw [ok.2, Polynomial.eval_constant constant, Polynomial.eval_const, σ.ofRat_valueAt]
  | none =>
    have ⟨grows, side⟩ := checkActivation_tail sound mem constant ok
    have tail := σ.eventually_tail (θ := θ) grows fun _ => (Lean.Grind.Semiring.add_zero _).symm
    rcases side with ⟨pos, rfl⟩ | ⟨neg, rfl⟩ <;> simp only [eval_compose]
    · exact tail.1 pos
    · exact tail.2 neg

theorem piece_constant {p : List Rat} (short : p.length ≤ 1) (x y : K) : piece x p = piece y p := by
  match p, short with
  | [], _ | [_], _ => simp [piece, Lean.Grind.Semiring.mul_zero]

/-- Under constant tails it is enough to check the leading terms. -/
theorem checkActivation_leads {S : Signs} {σ : Activation} {added group top f stated}
    (sound : S.Sound cell θ) (mem : Nat.testBit group cell) (saturates : σ.saturates)
    (leads : Leads θ top f) (ok : checkActivation S σ added group top stated = .ok ()) :
    Eventually fun N => σ.eval (f N) = stated.eval (N : K) θ := by
  obtain ⟨low, c, lower, sum⟩ := leads
  have varies : top.constant? = none := by
    fun_cases Polynomial.constant? top <;> simp_all [Polynomial.degreeN, Monomial.one]
  have tail := σ.eventually_tail (θ := θ) (q := top ++ low) (f := f) (c := c)
    (by rw [Polynomial.degreeN_append]; omega) (by simpa only [Polynomial.eval_append])
  rw [Polynomial.leading_append lower] at tail
  simp only [Activation.saturates, Bool.and_eq_true, decide_eq_true_eq] at saturates
  obtain ⟨_, ⟨pos, rfl⟩ | ⟨neg, rfl⟩⟩ := checkActivation_tail sound mem varies ok <;>
    simp only [eval_compose]
  · exact (tail.1 pos).mono fun _ h => h.trans (piece_constant saturates.2 ..)
  · exact (tail.2 neg).mono fun _ h => h.trans (piece_constant saturates.1 ..)

/-! ## One step -/

omit [ArchimedeanField K] in
theorem eventually_map_eq {α : Type} {x : List α} {y : Units} {f : Nat → α → K}
    {g : Nat → Polynomial → K} (length : x.length = y.length)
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

/-- `check` passes an entry only if it is eventually σ of the argument `f`, given as `top`. -/
def Passes (θ : Point K) (cell : Nat) (saturates : Prop) (σ : K → K)
    (check : Nat → Polynomial → Polynomial → Check Unit) : Prop :=
  ∀ group top f stated, group.testBit cell → check group top stated = .ok () →
    f = (top.eval · θ) ∨ saturates ∧ Leads θ top f →
    Eventually fun N => σ (f N) = stated.eval (N : K) θ

theorem checkEqual_passes :
    Passes θ cell False id fun group q stated => checkEqual stated q (someCell group) :=
  fun _ _ _ _ _ ok same => .of_forall fun _ => by
    rw [checkEqual_ok.mp ok, same.resolve_right nofun, id]

theorem checkActivation_passes {S : Signs} {σ : Activation} {added} (sound : S.Sound cell θ) :
    Passes θ cell σ.saturates σ.eval (checkActivation S σ added) := by
  rintro _ _ _ _ mem ok (rfl | ⟨saturates, leads⟩)
  · exact checkActivation_sound sound mem ok
  · exact checkActivation_leads sound mem saturates leads ok

theorem Tables.join_constant {cited} (h : tables.areConstant cited) (cell : Nat) (X : Class) :
    ∀ p ∈ (tables.join cited cell).get X, p.constant?.isSome := fun p mem => by
  simp only [areConstant, List.all_eq_true] at h
  obtain ⟨j, listed, mem⟩ := List.mem_flatMap.mp (joinUnits_eq ▸ PerClass.get_of ▸ mem)
  exact Table.all_on (h j listed X mem_classes) cell p mem

theorem settlesO_sound {activation : Option Activation} {coded check} {σ : K → K}
    (found : activation.bind step.shortcut = some coded)
    (ok : coded.settlesO step.inputs tables own.O cells check) (mem : cells.testBit cell)
    (inputs : Describes (tables.join step.inputs cell).get es θ)
    (sound : Passes θ cell (activation.any (·.saturates)) σ check) :
    Eventually fun N => GivesOn (N : K) θ (own.O.on cell) ((step.arguments es).map (.act σ)) .O := by
  obtain ⟨saturates, cited, self, neigh, all, bias, _, rfl, rfl⟩ := Step.of_shortcut found
  obtain ⟨group, isGroup, mem, same⟩ := exists_group (own.O :: cited.map (tables.get · .O)) mem
  simp only [CodedLayer.settlesO, Step.inputs, Bool.and_eq_true, List.all_eq_true] at ok inputs
  obtain ⟨⟨noTotal, constant⟩, entries⟩ := ok
  obtain rfl : all = #[] := Array.isEmpty_iff.mp noTotal
  simp only [List.forall_mem_cons, List.forall_mem_map] at same
  have onO : (tables.join cited (someCell group)).O = (tables.join cited cell).O := by
    simp only [Tables.join, joinUnits_eq, PerClass.of, List.flatMap_def, List.map_congr_left same.2]
  have ⟨length, entries⟩ := entries group isGroup
  simp only [onO, same.1, CodedLayer.leadingOnO, CodedLayer.of, List.map_map, List.zip_map_left,
    List.forall_mem_map, List.length_map, beq_iff_eq] at length entries
  have offset (unit : Rat × Nat) :=
    exists_offset (θ := θ) (Tables.join_constant constant cell) self neigh unit.1 unit.2
  obtain ⟨c, offset⟩ := Classical.skolem.mp offset
  let top (unit : Rat × Nat) := Parameters.symbolic.t.mul <|
    (neigh.getD unit.2 {}).coded.apply
      ((neigh.columns fun _ => (tables.join cited cell).O).map (·.coded))
  have activated := eventually_map_eq (f := fun N unit => σ ((top unit).eval (N : K) θ + c unit))
    (g := fun N q => q.eval (N : K) θ) length fun pair h =>
      have ⟨grows, ok⟩ := entries pair h
      sound group (top pair.1) (fun N => (top pair.1).eval N θ + c pair.1) _ mem
        (ok_of_isOk ok).choose_spec <| .inr ⟨saturates, [], c pair.1,
          Nat.pos_of_ne_zero (bne_iff_ne.mp grows), fun _ => by
            rw [Polynomial.eval_nil, Lean.Grind.Semiring.add_zero]⟩
  refine (activated.and (.forall_class inputs)).mono fun N ⟨activated, inputs⟩ => ?_
  refine activated.symm.trans ?_
  simp only [Step.arguments, List.map_map]
  refine List.map_congr_left fun unit _ => congrArg σ ((offset unit N es inputs).symm.trans ?_)
  simp [Expr.classValue, Matrix.row, dot, Lean.Grind.Semiring.mul_one,
    Lean.Grind.AddCommMonoid.zero_add]

theorem eachEntry_sound {activation check} (σ : K → K)
    (ok : eachEntry step activation tables own cells check = .ok ()) (mem : cells.testBit cell)
    (inputs : Describes (tables.join step.inputs cell).get es θ)
    (sound : Passes θ cell (activation.any (·.saturates)) σ check) :
    Describes (fun X => (own.get X).on cell) ((step.arguments es).map (.act σ)) θ := by
  intro X
  obtain ⟨block, listed, writes, reads⟩ := step.exists_block X
  cases skipped : (activation.bind step.shortcut).any
    (·.settlesO step.inputs tables own.O cells check) && block.writes == [.O]
  case true =>
    simp only [Bool.and_eq_true, Option.any_eq_true, beq_iff_eq] at skipped
    obtain ⟨⟨_, found, settles⟩, onlyO⟩ := skipped
    obtain rfl : X = .O := by simpa [onlyO] using writes
    exact settlesO_sound found settles mem inputs sound
  obtain ⟨group, isGroup, mem, same⟩ := exists_group (block.tables tables step.inputs own) mem
  simp only [eachEntry, each_ok, when_ok, bind_ok, within_ok, ensure_ok, exists_unit,
    PerClass.get_of, beq_iff_eq] at ok
  obtain ⟨sketch, sketches, entries⟩ := ok block listed (by rw [skipped]; rfl) group isGroup
  obtain ⟨derived, derives, sketches⟩ := Step.sketch_sketches (θ := θ) sketches
  obtain ⟨pairs, tops, wholes, related⟩ := sketches X writes
  simp only [Block.tables, List.forall_mem_append, List.forall_mem_map,
    List.forall_mem_flatMap] at same
  obtain ⟨length, entries⟩ := same.1 X writes ▸ entries X writes
  rw [tops] at length entries
  have activated := eventually_map_eq (x := pairs) (f := fun N pair => σ (pair.2.eval (N : K) θ))
    (g := fun N q => q.eval (N : K) θ) (by simpa using length) fun pair h =>
      sound group pair.1.1 (pair.1.2.eval · θ) _ mem
        (entries (pair.1.1, pair.2) (List.zip_map_left ▸ List.mem_map.mpr ⟨pair, h, rfl⟩))
        ((related _ (List.of_mem_zip h).1).imp_left fun same => by rw [same])
  refine (activated.and (.forall_class inputs)).mono fun N ⟨activated, inputs⟩ => ?_
  have gives := Step.derive_gives (N := (N : K)) (θ := θ) (es := es)
    (Parameters.of_match Polynomial.eval_N Polynomial.eval_u₁ Polynomial.eval_u₂ Polynomial.eval_α)
    (fun Y needed => by
      have := inputs Y
      simp only [Tables.join, joinUnits_eq, PerClass.get_of, List.flatMap_def] at this ⊢
      rwa [List.map_congr_left (same.2 Y (reads ▸ needed))])
    writes derives
  have := congrArg (List.map σ) gives
  simp only [wholes, List.map_map] at this
  rw [GivesOn, Gives, List.map_map]
  exact activated.symm.trans this

theorem checkVectors_sound {S : Signs} {adds σ}
    (ok : checkVectors S step adds tables own cells σ = .ok ())
    (sound : S.Sound cell θ) (mem : cells.testBit cell)
    (inputs : Describes (tables.join step.inputs cell).get es θ) :
    Describes (fun X => (own.get X).on cell)
      (match σ with
        | none => step.arguments es
        | some σ => (step.arguments es).map (.act σ.eval)) θ := by
  cases σ with
  | none =>
    rw [checkVectors] at ok
    have := eachEntry_sound id ok mem inputs (by simpa using checkEqual_passes)
    exact fun X => (this X).mono fun _ gives => gives.trans List.map_map
  | some σ =>
    simp only [checkVectors, bind_ok, exists_unit] at ok
    exact eachEntry_sound σ.eval ok.2 mem inputs (checkActivation_passes sound)

/-! ## Definition 6.2 -/

theorem pairSums_sound {plus minus : Table} {unit : Nat} (h : pairSumsInA₀ plus minus cells)
    (mem : cells.testBit cell)
    (hp : unit < (plus.on cell).length) (hm : unit < (minus.on cell).length) :
    A₀ fun (N : K) θ =>
      ((plus.on cell).getD unit []).eval N θ + ((minus.on cell).getD unit []).eval N θ := by
  obtain ⟨group, isGroup, _, same⟩ := exists_group [plus, minus] mem
  have := List.all_eq_true.mp h group isGroup
  rw [same plus (by simp), same minus (by simp), List.all_eq_true] at this
  have := this _ (List.getElem_mem (n := unit) (by simp [Units.add]; omega))
  simpa [Units.add, hp, hm] using Polynomial.mem_A₀ (K := K) this

theorem isLocal_sound {unit : Nat} (h : isLocal own cells) (mem : cells.testBit cell)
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
