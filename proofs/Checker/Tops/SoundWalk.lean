import Checker.Tops.Settles
import Checker.Tops.SoundTop
import Checker.Tops.Walk

/-! # What the walk by tops accepts holds, with some cases for the derived steps -/

namespace Checker

open Paper Lean.Grind

variable {K : Type} [ArchimedeanField K] {U : Point K → Prop} {cell cells : Nat} {S : Signs}
    {es : List (Expr K 1)} {σ : Activation}

/-! ## Activations -/

omit [ArchimedeanField K] in
theorem refine_related {f x y X} {R R' : Polynomial → Expr K 1 → Prop} (mem : cells.testBit cell)
    (ok : refine f cells x = .ok y) (h : Related R ((x.get X).on cell) es)
    (unit : ∀ group p e table, group.testBit cell → R p e → f group p = .ok table →
      ∃ r, table.on cell = [r] ∧ R' r e) : Related R' ((y.get X).on cell) es := by
  have ok : (x.get X).refine f cells = .ok (y.get X) := by
    simp only [refine, bind_ok, within_ok, pure_ok] at ok
    obtain ⟨_, _, _, _, _, _, _, _, _, _, rfl⟩ := ok
    cases X <;> assumption
  obtain ⟨group, _, mem, ok, same⟩ := Table.on_bind (m := Check) (· = .ok ·)
    (fun _ _ _ _ ok => by
      simp only [bind_ok, pure_ok] at ok
      obtain ⟨a, first, b, second, rfl⟩ := ok
      exact ⟨a, b, first, second, rfl⟩) _ mem ok
  obtain ⟨tables, mapped, rfl⟩ := map_ok.mp ok
  rw [same, Table.on_concat mem]
  clear same ok
  generalize (x.get X).on cell = units at h mapped
  induction h generalizing tables with
  | nil => cases mapped; exact .nil
  | cons head _ ih =>
    simp only [List.mapM_cons, bind_ok, pure_ok] at mapped
    obtain ⟨table, first, rest, others, rfl⟩ := mapped
    obtain ⟨r, single, related⟩ := unit _ _ _ _ mem head first
    rw [List.flatMap_cons, single]
    exact .cons related (ih rest others)

theorem alongTail_sound {added result group p table k} {f : Point K → Nat → K}
    (sound : ∀ θ, U θ → S.Sound cell θ) (mem : Nat.testBit group cell) (grows : k ≠ 0)
    (top : IsTop U k p f) (ok : alongTail S added σ result group p = .ok table) :
    ∃ tail, table.on cell = [result p tail] ∧ (tail = σ.first ∨ tail = σ.last) ∧
      ∀ θ, U θ → Eventually fun N => σ.eval (f θ N) = piece (f θ N) tail := by
  simp only [alongTail, bind_ok, pure_ok] at ok
  obtain ⟨positive, consulted, rfl⟩ := ok
  have sign (θ) (inside : U θ) := S.consult_sound (sound θ inside) mem consulted
  obtain ⟨A, high⟩ := σ.exists_high (K := K)
  obtain ⟨B, low⟩ := σ.exists_low (K := K)
  rw [Table.on]
  cases side : positive.testBit cell <;> simp only [side, if_true, Bool.false_eq_true, if_false] at sign
  · refine ⟨_, rfl, .inl rfl, fun θ inside => ?_⟩
    have negative := sign θ inside
    refine ((((top θ inside).scale (-1)).diverges ?_).2 grows (-B)).mono fun _ _ => low _ ?_
    all_goals clear sign high low sound; grind
  · exact ⟨_, rfl, .inr rfl, fun θ inside =>
      (((top θ inside).diverges (sign θ inside)).2 grows A).mono fun _ => high _⟩

theorem describes_of_related {v : Class → Units} {θ : Point K} {σ : K → K} (inside : U θ)
    (h : ∀ X, Related (fun (r : Polynomial) (e : Expr K 1) => ∀ θ, U θ →
      Eventually fun N => σ (e.classValue (N : K) θ X) = r.eval (N : K) θ) (v X) es) :
    Describes v (es.map (.act σ)) θ := by
  intro X
  replace h := h X
  generalize v X = x at h
  induction h with
  | nil => exact .of_forall fun _ => rfl
  | cons head _ ih =>
    refine ((head θ inside).and ih).mono fun _ ⟨head, tail⟩ => ?_
    simp only [Gives, List.map_cons, Expr.classValue, head] at tail ⊢
    rw [tail]

def Outcome.Holds (U : Point K → Prop) (cell : Nat) (marked : Prop) (es : List (Expr K 1)) :
    Outcome → Prop
  | .nothing => True
  | .top found => found.Holds U cell es id ∧ ∀ e ∈ es, Settles U marked e
  | .whole own => ∀ θ, U θ → Describes (fun X => (own.get X).on cell) es θ

theorem Top.activate_holds {top : Top} {adds outcome marked} (sound : ∀ θ, U θ → S.Sound cell θ)
    (mem : cells.testBit cell) (h : top.Holds U cell es id) (settles : ∀ e ∈ es, Settles U marked e)
    (ok : top.activate S cells adds σ = .ok outcome) :
    outcome.Holds U cell False (es.map (.act σ.eval)) := by
  simp only [activate, bind_ok, exists_unit, ensure_ok, Bool.and_eq_true, decide_eq_true_eq] at ok
  obtain ⟨affine, ok⟩ := ok
  have tops := h.on mem
  split at ok
  · obtain ⟨own, refined, rfl⟩ := map_ok.mp ok
    refine fun θ inside => describes_of_related inside fun X =>
      refine_related mem refined (tops X) fun _ p e _ _ top ok => ?_
    unfold atConstant at ok
    split at ok
    case h_2 => cases ok
    rename_i c constant
    simp only [bind_ok, exists_unit, pure_ok] at ok
    obtain ⟨_, rfl⟩ := ok
    refine ⟨_, rfl, fun θ inside => ?_⟩
    have lead := top θ inside
    rw [‹Top.degree _ = 0›, Polynomial.eval_constant constant] at lead
    exact Eventually.mono lead fun _ eq => by
      rw [Polynomial.eval_const, σ.ofRat_valueAt]; exact congrArg _ eq
  rename_i grows
  split at ok
  · cases ok; trivial
  split at ok
  · rename_i saturates
    simp only [Activation.saturates, Bool.and_eq_true, decide_eq_true_eq] at saturates
    obtain ⟨own, refined, rfl⟩ := map_ok.mp ok
    refine fun θ inside => describes_of_related inside fun X =>
      refine_related mem refined (tops X) fun _ p e _ mem top ok => ?_
    obtain ⟨tail, single, side, ends⟩ := alongTail_sound sound mem grows top ok
    refine ⟨_, single, fun θ inside => (ends θ inside).mono fun _ eq => eq.trans ?_⟩
    match tail, show tail.length ≤ 1 by rcases side with rfl | rfl <;> omega with
    | [], _ | [_], _ => simp [piece, tailValue, Semiring.mul_zero, Semiring.add_zero]
  simp only [bind_ok, pure_ok] at ok
  obtain ⟨sloped, ok, rfl⟩ := ok
  have units (X) : Related (fun r (e : Expr K 1) =>
      IsTop U top.degree r (fun θ N => σ.eval (e.classValue (N : K) θ X)) ∧ ∃ tail, ∀ θ, U θ →
        Eventually fun N => σ.eval (e.classValue (N : K) θ X) =
          piece (e.classValue (N : K) θ X) tail)
      ((sloped.get X).on cell) es := refine_related mem ok (tops X) fun _ p e _ mem top ok => by
    obtain ⟨tail, single, side, ends⟩ := alongTail_sound sound mem grows top ok
    refine ⟨_, single, fun θ inside => ?_, tail, ends⟩
    rw [tailTop, Polynomial.eval_scale]
    exact (((top θ inside).scale _).add_lower (.const _) (Nat.pos_of_ne_zero grows)).eventually <|
      (ends θ inside).mono fun _ eq =>
        (eq.trans (piece_affine _ (by rcases side with rfl | rfl <;> omega))).symm
  refine ⟨Top.Holds.list (e := Expr.act σ.eval) ?_, List.forall_mem_map.mpr fun e listed => ?_⟩
  · exact AreTops.mix (v := fun (e : Expr K 1) θ N => (Expr.act σ.eval e).classValue (N : K) θ)
      (fun X => (units X).mono fun _ _ _ => And.left) mem
  · exact (settles e listed).act fun X => ((units X).exists_left e listed).elim fun _ => And.right

/-! ## The walk -/

variable {c : Locality} {walk next : Walk} {i : Nat}

abbrev Locality.everywhere (c : Locality) : Nat := allCells c.cells.length

variable (K) in
structure Walk.Valid (c : Locality) (walk : Walk) : Prop where
  whole : ∀ j : Nat, walk.whole.contains j → c.Tabulates K j (walk.tables.get j)
  tops : ∀ (j : Nat) (top : Thunk Top), walk.tops[j]? = some top → ∀ cell < c.cells.length,
    (∃ θ : Point K, c.signs.Sound cell θ) →
    top.get.Holds (K := K) (c.signs.Sound cell) cell (c.expression.units j) id

variable (K) in
/-- On each cell the step has a right vector, which is the stated one unless it is derived. -/
def Established (c : Locality) (i : Nat) : Prop :=
  c.Shaped i ∧ ∀ cell < c.cells.length, ∃ v, c.Right K i cell v ∧
    ((c.steps.getD i {}).derived = false → v = c.stated i cell)

theorem Walk.Valid.pay {cost} (h : walk.Valid K c) (ok : walk.pay cost = .ok next) :
    next.Valid K c ∧ next.whole = walk.whole := by
  unfold Walk.pay at ok
  split at ok <;> cases ok
  exact ⟨⟨h.whole, h.tops⟩, rfl⟩

theorem Walk.Valid.store {own : PerClass Table} (h : walk.Valid K c)
    (tabulates : c.Tabulates K i own.get) (ok : walk.store c.everywhere i own = .ok next) :
    next.Valid K c := by
  simp only [Walk.store, bind_ok, exists_unit, expect_ok, pure_ok, decide_eq_true_eq] at ok
  obtain ⟨inRange, rfl⟩ := ok
  refine ⟨fun j listed => ?_, fun j top found cell present inhabited => ?_⟩
  · by_cases same : i = j
    · subst same
      simpa [Locality.Tabulates, Tables.get, inRange] using tabulates
    · simpa [Locality.Tabulates, Tables.get, same] using h.whole j (by simpa [same] using listed)
  · rw [Std.HashMap.getElem?_insert] at found
    split at found
    · cases found
      obtain rfl : i = j := by simpa using ‹(i == j) = true›
      exact Top.ofWhole_holds (by simpa) inhabited (tabulates cell present)
    · exact h.tops j top found cell present inhabited

theorem established_of_tables {found} {own : PerClass Table} (shaped : c.Shaped i)
    (read : ownTables c i found = .ok own) (tabulates : c.Tabulates K i own.get)
    (flag : checkFlag (c.steps.getD i {}) own c.everywhere = .ok ()) : Established K c i := by
  refine ⟨shaped, fun cell inRange => ⟨_, tabulates.right flag inRange, fun stated => ?_⟩⟩
  simp only [ownTables, stated, Bool.false_eq_true, if_false, pure_bind] at read
  exact funext (Entry.tables_on read inRange)

theorem Walk.Valid.byRule {own} (h : walk.Valid K c)
    (ok : walk.byRule c c.signs c.everywhere i = .ok (next, own)) :
    next.Valid K c ∧ c.Tabulates K i own.get ∧ ∃ found, ownTables c i found = .ok own := by
  simp only [Walk.byRule, bind_ok, exists_unit, expect_ok, pure_ok, Prod.mk.injEq] at ok
  obtain ⟨shape, inputs, paid, pays, _, read, vectors, _, stores, rfl, rfl⟩ := ok
  have ⟨valid, same⟩ := h.pay pays
  have tabulates := tabulates_of_checkVectors (checkShape_sound shape)
    (fun j mem => valid.whole j (same ▸ List.all_eq_true.mp inputs j mem)) (.inr vectors)
  exact ⟨valid.store tabulates stores, tabulates, _, read⟩

theorem Walk.Valid.complete {missing} (h : walk.Valid K c)
    (ok : walk.complete c c.signs c.everywhere missing = .ok next) : next.Valid K c := by
  induction missing generalizing walk with
  | nil => cases ok; exact h
  | cons j rest ih =>
    simp only [Walk.complete, bind_ok, within_ok] at ok
    obtain ⟨⟨_, _⟩, first, others⟩ := ok
    exact ih (h.byRule first).1 others

/-- The cases of Lemma 8.1 that keep a vector local. -/
def Locality.Inherits (c : Locality) (i : Nat) : Prop :=
  c.expression.activation i = none ∧
    ∀ j ∈ (c.expression.step i).inputs, (c.steps.getD j {}).isLocal

theorem Walk.Valid.byTop {outcome} (h : walk.Valid K c) (shaped : c.Shaped i)
    (earlier : ∀ j < i, Established K c j)
    (ok : walk.byTop c c.signs c.everywhere i = .ok (next, outcome)) :
    next.Valid K c ∧ ∀ cell < c.cells.length, (∃ θ : Point K, c.signs.Sound cell θ) →
      outcome.Holds (K := K) (c.signs.Sound cell) cell (c.Inherits i) (c.expression.units i) := by
  simp only [Walk.byTop] at ok
  split at ok
  · cases ok
    exact ⟨h, fun _ _ _ => trivial⟩
  simp only [bind_ok, exists_unit, expect_ok, List.all_eq_true] at ok
  obtain ⟨inputs, paid, pays, ok⟩ := ok
  split at ok
  · cases ok
    exact ⟨(h.pay pays).1, fun _ _ _ => trivial⟩
  rename_i top found
  simp only [bind_ok, pure_ok, Prod.mk.injEq] at ok
  obtain ⟨_, activates, rfl, rfl⟩ := ok
  refine ⟨(h.pay pays).1, fun cell inRange inhabited => ?_⟩
  have mem : c.everywhere.testBit cell := by simpa
  have holds := (Top.join_holds (units := c.expression.units) mem fun j listed =>
    h.tops j _ (Std.HashMap.getElem?_eq_some_getD_of_contains (inputs j listed)) cell inRange
      inhabited).arguments mem found
  have settles := Settles.arguments (U := c.signs.Sound cell) (marked := c.Inherits i)
    (es := (c.expression.step i).inputs.flatMap (c.expression.units (K := K)))
    (List.forall_mem_flatMap.mpr fun j listed e unit =>
      have ⟨_, right, _⟩ :=
        (earlier j (by simpa using List.all_eq_true.mp shaped.1 j listed)).2 cell inRange
      (right.settles inhabited e unit).mono (·.2 j listed))
    (c.expression.step i)
  rw [c.expression.units_eq shaped.1]
  cases activation : c.expression.activation i <;> rw [activation] at activates
  · cases activates
    exact ⟨holds, settles⟩
  · rw [show c.Inherits i = False by simp [Locality.Inherits, activation]]
    exact Top.activate_holds (fun _ => id) mem holds settles activates

theorem checkSame_sound {a b : PerClass Table} (ok : checkSame cells a b = .ok ())
    (mem : cells.testBit cell) (X : Class) : (a.get X).on cell = (b.get X).on cell := by
  obtain ⟨group, listed, _, same⟩ := exists_group [a.get X, b.get X] mem
  simp only [checkSame, each_ok, ensure_ok, beq_iff_eq] at ok
  rw [← same _ (.head _), ← same _ (.tail _ (.head _)), ok X mem_classes group listed]

theorem Walk.Valid.step (h : walk.Valid K c) (earlier : ∀ j < i, Established K c j)
    (ok : walk.step c c.signs c.everywhere i = .ok next) : next.Valid K c ∧ Established K c i := by
  simp only [Walk.step, bind_ok, exists_unit] at ok
  obtain ⟨shape, ⟨tried, outcome⟩, tries, ok⟩ := ok
  have shaped := checkShape_sound shape
  have ⟨valid, holds⟩ := h.byTop shaped earlier tries
  cases outcome <;> simp only [bind_ok, exists_unit, ensure_ok, when_ok, pure_ok] at ok
  case nothing =>
    obtain ⟨_, completes, ⟨_, own⟩, derives, flag, rfl⟩ := ok
    have ⟨valid, tabulates, _, read⟩ := (valid.complete completes).byRule derives
    exact ⟨valid, established_of_tables shaped read tabulates flag⟩
  case whole found =>
    obtain ⟨own, read, same, flag, stores⟩ := ok
    have tabulates : c.Tabulates K i own.get := fun cell inRange θ sound => by
      simpa only [checkSame_sound same (cell := cell) (by simpa)]
        using holds cell inRange ⟨θ, sound⟩ θ sound
    exact ⟨valid.store tabulates stores, established_of_tables shaped read tabulates flag⟩
  case top top =>
    obtain ⟨derived, flag, rfl⟩ := ok
    refine ⟨⟨valid.whole, fun j other found cell inRange inhabited => ?_⟩, shaped,
      fun cell inRange => ?_⟩
    · rw [Std.HashMap.getElem?_insert] at found
      split at found
      · cases found
        obtain rfl : i = j := by simpa using ‹(i == j) = true›
        exact (holds cell inRange inhabited).1
      · exact valid.tops j other found cell inRange inhabited
    suffices ∃ v, c.Right K i cell v from this.imp fun _ right => ⟨right, by rw [derived]; nofun⟩
    by_cases inhabited : ∃ θ : Point K, c.signs.Sound cell θ
    · exact exists_right fun e unit => ((holds cell inRange inhabited).2 e unit).mono fun marked => by
        simpa only [Locality.Inherits, Bool.and_eq_true, Option.isNone_iff_eq_none,
          List.all_eq_true] using flag marked
    · exact ⟨fun _ => [], fun θ sound => absurd ⟨θ, sound⟩ inhabited⟩

theorem Walk.Valid.steps {remaining} (h : walk.Valid K c) (earlier : ∀ j < i, Established K c j)
    (ok : walk.steps c c.signs c.everywhere i remaining = .ok next) :
    ∀ j < i + remaining, Established K c j := by
  induction remaining generalizing walk i with
  | zero => exact earlier
  | succ remaining ih =>
    simp only [Walk.steps, bind_ok, within_ok] at ok
    obtain ⟨_, first, others⟩ := ok
    have ⟨valid, established⟩ := h.step earlier first
    exact fun j _ => ih valid (Nat.forall_lt_succ_right.mpr ⟨earlier, established⟩) others j (by omega)

/-! ## The cases of the derived steps: one for each cell -/

theorem Locality.entry_fill (cases) (i : Nat) :
    (c.fill cases).steps.getD i {} =
      if (c.steps.getD i {}).derived then { c.steps.getD i {} with cases := cases i }
      else c.steps.getD i {} := by
  cases found : c.steps[i]? <;> simp [fill, found]

theorem find_cell (units : Nat → Units) {n : Nat} (inRange : cell < n) :
    ((List.range n).map fun k => Case.mk [(k, k)] (units k)).find? (·.covers cell) =
      some ⟨[(cell, cell)], units cell⟩ := by
  have : (List.range n).find? (fun k => Case.covers ⟨[(k, k)], units k⟩ cell) = some cell := by
    simp [List.find?_range_eq_some, Case.covers, inRange]
    omega
  simp only [List.find?_map, Function.comp_def, this, Option.map_some]

theorem checkByTops_holds {tables} (ok : checkByTops c = .ok tables) :
    ∃ cases, (c.fill cases).Holds K := by
  simp only [checkByTops, bind_ok, exists_unit] at ok
  obtain ⟨setting, _, walks, _⟩ := ok
  have established := Walk.Valid.steps (K := K) ⟨by simp, by simp⟩
    (fun _ h => absurd h (Nat.not_lt_zero _)) walks
  rw [Nat.zero_add] at established
  have vectors (i cell : Nat) : ∃ v, i < c.expression.steps.size → cell < c.cells.length →
      c.Right K i cell v ∧ ((c.steps.getD i {}).derived = false → v = c.stated i cell) := by
    by_cases inRange : i < c.expression.steps.size ∧ cell < c.cells.length
    · exact ((established i inRange.1).2 cell inRange.2).imp fun _ h _ _ => h
    · exact ⟨fun _ => [], fun a b => absurd ⟨a, b⟩ inRange⟩
  let v (i cell) := (vectors i cell).choose
  let cases (i X) := (List.range c.cells.length).map fun k => Case.mk [(k, k)] (v i k X)
  have flags (i) : ((c.fill cases).steps.getD i {}).isLocal = (c.steps.getD i {}).isLocal := by
    rw [c.entry_fill]; split <;> rfl
  refine ⟨cases, holds_of_checked ?_ fun i step => ⟨(established i step).1, fun cell inRange => ?_⟩⟩
  · have size : (c.fill cases).steps.size = c.steps.size := by simp [Locality.fill]
    simp only [checkSetting, size, flags]
    exact setting
  have ⟨right, stated⟩ := (vectors i cell).choose_spec step inRange
  have same : (c.fill cases).stated i cell = v i cell := by
    funext X
    rw [Locality.stated, c.entry_fill]
    split
    · simp only [cases, find_cell (v i · X) (n := c.cells.length) inRange]
      rfl
    · exact (congrFun (stated (Bool.eq_false_iff.mpr ‹_›)) X).symm
  rw [Locality.Right, flags, same]
  exact right

end Checker
