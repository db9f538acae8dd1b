import Checker.Sound.Lead
import Checker.Sound.Locality
import Checker.Sound.Related
import Checker.Tops.Top

/-! # The linear steps give the right tops -/

namespace Checker

open Paper Lean.Grind

variable {K : Type} [ArchimedeanField K] {U : Point K → Prop} {cell cells k : Nat}

/-! ## Tables -/

@[simp] theorem Table.on_map {f} (table : Table) : (table.map f).on cell = f (table.on cell) := by
  induction table with
  | case => rfl
  | split cells _ _ inside outside => simp only [map, on]; cases cells.testBit cell <;> assumption

/-- `gives` says that a computation, which may fail, ends in a table. -/
theorem Table.on_bind {m : Type → Type} [Monad m] (gives : m Table → Table → Prop)
    (parts : ∀ shared a b result, gives (do return split shared (← a) (← b)) result →
      ∃ x y, gives a x ∧ gives b y ∧ result = split shared x y)
    {f} (table : Table) {group result} (mem : Nat.testBit group cell)
    (ok : gives (table.bind f group) result) :
    ∃ part found, part.testBit cell ∧ gives (f part (table.on cell)) found ∧
      result.on cell = found.on cell := by
  induction table generalizing group result with
  | case x => exact ⟨group, result, mem, ok, rfl⟩
  | split cells _ _ inside outside =>
    have bit : (group &&& cells).testBit cell = cells.testBit cell := by simp [mem]
    simp only [bind, Bool.cond_eq_ite, Nat.beq_eq] at ok
    rw [on]
    split at ok
    · rw [← bit, ‹group &&& cells = 0›, Nat.zero_testBit]
      exact outside mem ok
    split at ok
    · rw [← bit, ‹group &&& cells = group›, mem]
      exact inside mem ok
    obtain ⟨x, y, first, second, rfl⟩ := parts _ _ _ _ ok
    rw [on, bit]
    cases side : cells.testBit cell
    · exact outside (by simp [mem, side]) second
    · exact inside (bit.trans side) first

theorem Table.on_zip {op} {a b : Table} (mem : cells.testBit cell) :
    (zip op cells a b).on cell = op (a.on cell) (b.on cell) := by
  have bind {f} := on_bind (cell := cell) (m := Id) (f := f) (· = ·)
    fun _ a b _ same => ⟨a, b, rfl, rfl, same.symm⟩
  obtain ⟨part, _, mem, rfl, first⟩ := bind a (result := zip op cells a b) mem rfl
  obtain ⟨_, _, _, rfl, second⟩ :=
    bind (f := fun _ y => case (op (a.on cell) y)) b mem rfl
  exact first.trans second

theorem Table.on_concat (mem : cells.testBit cell) (tables : List Table) :
    (concat cells tables).on cell = tables.flatMap (·.on cell) := by
  induction tables with
  | nil => rfl
  | cons table tables ih => rw [concat, List.foldr_cons, on_zip mem, ← concat, ih]; rfl

theorem Table.degreeN_le (table : Table) (start : Nat) :
    max start (table.on cell).degreeN ≤ table.fold (max · ·.degreeN) start := by
  have grows (table : Table) (start) : start ≤ table.fold (max · ·.degreeN) start := by
    induction table generalizing start with
    | case => exact Nat.le_max_left ..
    | split _ _ _ inside outside => exact Nat.le_trans (inside _) (outside _)
  induction table generalizing start with
  | case => exact Nat.le_refl _
  | split cells a b inside outside =>
    have := outside (a.fold (max · ·.degreeN) start)
    have := inside start
    rw [on, fold]
    cases cells.testBit cell <;> simp only [cond] <;> omega

theorem Units.degreeN_le {x : Units} (unit : Nat) : (x.getD unit []).degreeN ≤ x.degreeN := by
  suffices ∀ start, max start (x.getD unit []).degreeN ≤ x.foldl (max · ·.degreeN) start from
    Nat.le_trans (Nat.le_max_right ..) (this 0)
  induction x generalizing unit with
  | nil => simp [Polynomial.degreeN]
  | cons p x ih =>
    intro start
    have := ih (unit - 1) (max start p.degreeN)
    cases unit <;> simp at this ⊢ <;> omega

theorem le_foldr_max {n : Nat} {numbers : List Nat} (mem : n ∈ numbers) :
    n ≤ numbers.foldr max 0 := by
  induction mem <;> simp only [List.foldr_cons] <;> omega

/-! ## Limbs -/

theorem addProducts_eq (sum : Int) (ws xs : List Int) :
    addProducts sum ws xs = sum + (List.zipWith (· * ·) ws xs).sum := by
  induction ws generalizing sum xs with
  | nil => simp [addProducts]
  | cons w ws ih =>
    cases xs with
    | nil => simp [addProducts]
    | cons x xs => simp only [addProducts, ih, List.zipWith_cons_cons, List.sum_cons]; grind

theorem limbProducts_eq (base count : Nat) (ws xs : List Int) :
    limbProducts base (ws.map code) (limbs base xs count) = addProducts 0 ws xs := by
  induction count generalizing xs with
  | zero => simp [limbs, limbProducts, codedProducts_eq]
  | succ count ih =>
    simp only [limbs, limbProducts, codedProducts_eq, ih, addProducts_eq]
    clear ih
    induction ws generalizing xs with
    | nil => simp
    | cons w ws ih =>
      cases xs with
      | nil => simp
      | cons x xs =>
        have := ih xs
        have := Int.emod_add_mul_ediv x base
        simp only [List.map_cons, List.zipWith_cons_cons, List.sum_cons]
        generalize x % (base : Int) = low, x / (base : Int) = high at *
        clear ih
        grind

theorem multiplyInLimbs_eq (rows : List Row) (width : Nat) (x : Units) :
    multiplyInLimbs (rows.map (·.coded)) width x = rows.map (·.apply x.columns) := by
  simp only [multiplyInLimbs, List.map_map]
  refine List.map_congr_left fun row _ => ?_
  simp only [Function.comp]
  induction x.columns with
  | nil => rfl
  | cons _ _ ih =>
    rw [List.map_cons, CodedRow.applyLimbs, ih]
    simp only [Row.coded, limbProducts_eq, Row.apply]

/-! ## Modes -/

/-- On `U`, the coefficient of Nᵏ in `f` is `p`. -/
def IsTop (U : Point K → Prop) (k : Nat) (p : Polynomial) (f : Point K → Nat → K) : Prop :=
  ∀ θ, U θ → Lead k (f θ) (p.eval 1 θ)

/-- What `mix` does to a vector. -/
def mixed (v : Class → K) : Class → K
  | .O => v .O
  | .W₁p => v .W₁p + v .W₁m
  | .W₁m => v .W₁p - v .W₁m
  | .W₂p => v .W₂p + v .W₂m
  | .W₂m => v .W₂p - v .W₂m

def mode (e : Expr K 1) (X : Class) (θ : Point K) (N : Nat) : K := mixed (e.classValue N θ) X

variable {I : Type} {items : List I} {e e' : I → Expr K 1} {es : List (Expr K 1)} {a b : Top}

/-- On the cell, the tables `x` hold the coefficients of Nᵏ in the vectors `v i`. -/
def AreTops (U : Point K → Prop) (cell k : Nat) (x : PerClass Table) (items : List I)
    (v : I → Point K → Nat → Class → K) : Prop :=
  ∀ X, Related (fun p i => IsTop U k p (v i · · X)) ((x.get X).on cell) items

theorem AreTops.mix {x v} (h : AreTops U cell k x items v) (mem : cells.testBit cell) :
    AreTops U cell k (mix cells x) items fun i θ N => mixed (v i θ N) := by
  intro X
  cases X <;> simp only [Checker.mix, PerClass.get, Table.on_zip mem, Units.add, Units.sub,
    Units.pairwise_eq]
  case O => exact h .O
  case' W₁p | W₁m => refine (h .W₁p).zipWith (h .W₁m) fun _ _ _ plus minus θ inside => ?_
  case' W₂p | W₂m => refine (h .W₂p).zipWith (h .W₂m) fun _ _ _ plus minus θ inside => ?_
  case W₁p | W₂p => exact Polynomial.eval_add (K := K) ▸ (plus θ inside).add (minus θ inside)
  case W₁m | W₂m => exact Polynomial.eval_sub (K := K) ▸ (plus θ inside).sub (minus θ inside)

/-- `top` is that of the units `e i`. -/
def Top.Holds (U : Point K → Prop) (cell : Nat) (top : Top) (items : List I) (e : I → Expr K 1) :
    Prop :=
  AreTops U cell top.degree top.modes items fun i θ N X => mode (e i) X θ N

theorem Describes.unit {v θ unit} {e : Expr K 1} (h : Describes v es θ) (found : es[unit]? = some e)
    (X : Class) :
    Eventually fun N => e.classValue (N : K) θ X = ((v X).getD unit []).eval (N : K) θ :=
  (h X).mono fun _ gives => gives.getD found

theorem Describes.length {v} {θ : Point K} (h : Describes v es θ) (X : Class) :
    (v X).length = es.length := by
  obtain ⟨N, gives⟩ := h X
  simpa using congrArg List.length (gives N (Nat.le_refl N))

theorem Top.ofWhole_holds {own : PerClass Table} (mem : cells.testBit cell) (inhabited : ∃ θ, U θ)
    (h : ∀ θ, U θ → Describes (fun X => (own.get X).on cell) es θ) :
    (Top.ofWhole cells own).Holds U cell es id := by
  refine AreTops.mix (v := fun (e : Expr K 1) θ N => e.classValue (N : K) θ) (fun X => ?_) mem
  rw [PerClass.get_of, Table.on_map]
  obtain ⟨θ, inside⟩ := inhabited
  refine Related.map (R := fun p (e : Expr K 1) => p.degreeN ≤ (ofWhole cells own).degree ∧
    ∀ θ, U θ → Eventually fun N => e.classValue (N : K) θ X = p.eval (N : K) θ) ?_
    fun p e _ ⟨degree, values⟩ θ inside =>
      (Lead.polynomial θ degree).eventually ((values θ inside).mono fun _ => Eq.symm)
  refine .of_get [] ((h θ inside).length X) fun unit e found =>
    ⟨?_, fun θ inside => (h θ inside).unit found X⟩
  exact Nat.le_trans (Units.degreeN_le unit) <| Nat.le_trans (Nat.le_max_right 0 _) <|
    Nat.le_trans (Table.degreeN_le _ 0) (le_foldr_max (List.mem_map.mpr ⟨X, mem_classes, rfl⟩))

theorem Top.constants_holds (c : I → Rat) :
    (constants (items.map c)).Holds U cell items fun i => .scale (ofRat (c i)) .one := fun X => by
  simp only [constants, PerClass.get_of, Table.on, List.map_map]
  refine .of_forall fun i θ _ => Eventually.of_forall fun N => ?_
  cases X <;> simp [mode, mixed, spread, Expr.classValue] <;> grind

theorem Top.join_holds {tops : I → Top} {units : I → List (Expr K 1)} (mem : cells.testBit cell)
    (h : ∀ i ∈ items, (tops i).Holds U cell (units i) id) :
    (join cells (items.map tops)).Holds U cell (items.flatMap units) id := by
  intro X
  have below (i) (listed : i ∈ items) := le_foldr_max
    (List.mem_map_of_mem (f := (·.degree)) (List.mem_map_of_mem (f := tops) listed))
  simp only [join, PerClass.get_of, Table.on_concat mem]
  generalize List.foldr max 0 _ = k at below
  induction items with
  | nil => exact .nil
  | cons i items ih =>
    rw [List.forall_mem_cons] at h below
    refine .append ?_ (ih h.2 below.2)
    dsimp only
    split
    · exact ‹_ = k› ▸ h.1 X
    · rw [Table.on_map]
      exact (h.1 X).map fun _ _ _ top θ inside => (top θ inside).raise (by omega)

namespace Top.Holds

theorem congr (h : a.Holds U cell items e)
    (eq : ∀ i N θ X, (e i).classValue N θ X = (e' i).classValue N θ X) :
    a.Holds U cell items e' := by
  simpa only [Holds, mode, funext (eq _ _ _)] using h

theorem list (h : a.Holds U cell items e) : a.Holds U cell (items.map e) id :=
  fun X => Related.map_right (op := e) (h X)

theorem lead (h : a.Holds U cell items e) {i} (mem : i ∈ items) {θ} (inside : U θ) (X) :
    ∃ t, Lead a.degree (mode (e i) X θ) t :=
  have ⟨_, top⟩ := (h X).exists_left i mem
  ⟨_, top θ inside⟩

theorem on (h : a.Holds U cell items e) (mem : cells.testBit cell) :
    AreTops U cell a.degree (a.on cells) items fun i θ N => (e i).classValue (N : K) θ := by
  have halves : AreTops U cell a.degree (.of fun X =>
      if X = .O then a.modes.O else (a.modes.get X).map (.mul (.const (1 / 2)))) items
      fun i θ N X => (if X = .O then 1 else 1 / 2) * mode (e i) X θ N := fun X => by
    rw [PerClass.get_of]
    split
    · simpa [‹X = .O›, PerClass.get, Semiring.one_mul] using h .O
    rw [Table.on_map]
    exact (h X).map fun p i _ top θ inside =>
      ((top θ inside).scale (1 / 2)).congr (by simp [*]) (by simp)
  refine fun X => (halves.mix mem X).mono fun p i _ top θ inside =>
    (top θ inside).congr (fun N => ?_) rfl
  clear top h halves
  cases X <;> simp only [mode, mixed] <;> grind

theorem mode_add (x y : Expr K 1) (X θ N) : mode x X θ N + mode y X θ N = mode (.add x y) X θ N := by
  cases X <;> simp only [mode, mixed, Expr.classValue] <;> grind

theorem add_lower (ha : a.Holds U cell items e) (hb : b.Holds U cell items e')
    (less : b.degree < a.degree) : a.Holds U cell items fun i => .add (e i) (e' i) := fun X =>
  (ha X).mono fun _ _ mem top θ inside =>
    have ⟨_, low⟩ := hb.lead mem inside X
    ((top θ inside).add_lower low less).congr (mode_add _ _ X θ) rfl

theorem add (ha : a.Holds U cell items e) (hb : b.Holds U cell items e')
    (mem : cells.testBit cell) : (a.add cells b).Holds U cell items fun i => .add (e i) (e' i) := by
  unfold Top.add
  split
  · exact ha.add_lower hb ‹_›
  split
  · exact (hb.add_lower ha ‹_›).congr fun _ _ _ _ => Semiring.add_comm ..
  intro X
  rw [PerClass.get_of, Table.on_zip mem, Units.add, Units.pairwise_eq]
  have same : b.degree = a.degree := by omega
  exact (ha X).zipWith (hb X) fun _ _ _ first second θ inside =>
    ((first θ inside).add (same ▸ second θ inside)).congr (mode_add _ _ X θ) Polynomial.eval_add.symm

theorem agg (h : a.Holds U cell items e) : a.agg.Holds U cell items fun i => .agg (e i) := by
  intro X
  simp only [Top.agg, Top.map, PerClass.get_of, Table.on_map]
  refine (h X).map fun p i mem top θ inside => ?_
  have main := ((top θ inside).scale ((slope X).eval 1 θ)).mul_N
  obtain ⟨_, O⟩ := h.lead mem inside .O
  obtain ⟨_, first⟩ := h.lead mem inside .W₁p
  obtain ⟨_, second⟩ := h.lead mem inside .W₂p
  rw [Polynomial.eval_mul]
  cases X
  case' O => refine (main.add_lower (first.add second) (Nat.lt_add_one _)).congr ?_ rfl
  case' W₁p | W₂p => refine (main.add_lower (O.scale 2) (Nat.lt_add_one _)).congr ?_ rfl
  case' W₁m | W₂m => refine main.congr ?_ rfl
  all_goals
    clear main O first second top h
    simp only [mode, mixed, slope, Expr.classValue, Class.sum, quotientMatrix, ofRat_two,
      Polynomial.eval_scale, Polynomial.eval_const, Polynomial.eval_α, Polynomial.eval_u₁,
      Polynomial.eval_u₂]
    grind

theorem total (h : a.Holds U cell items e) (mem : cells.testBit cell) :
    (a.total cells).Holds U cell items fun i => .total (e i) := by
  intro X
  have modes : (a.total cells).modes.get X = Table.map (.mul (.const (spread X)))
      (.zip .add cells a.modes.O (.zip .add cells a.modes.W₁p a.modes.W₂p)) := by cases X <;> rfl
  simp only [modes, Table.on_map, Table.on_zip mem]
  have add {f g : I → Point K → Nat → K} {x y : Units}
      (hx : Related (fun p i => IsTop U a.degree p (f i)) x items)
      (hy : Related (fun p i => IsTop U a.degree p (g i)) y items) :
      Related (fun p i => IsTop U a.degree p fun θ N => f i θ N + g i θ N) (x.add y) items := by
    rw [Units.add, Units.pairwise_eq]
    exact hx.zipWith hy fun _ _ _ hp hq θ inside =>
      Polynomial.eval_add (K := K) ▸ (hp θ inside).add (hq θ inside)
  refine (add (h .O) (add (h .W₁p) (h .W₂p))).map fun p i _ top θ inside =>
    ((top θ inside).scale (ofRat (spread X))).mul_N.congr (fun N => ?_) (by simp)
  clear top add h modes
  cases X <;> simp [mode, mixed, spread, Expr.classValue, Class.sum] <;> grind

theorem dot (h : a.Holds U cell es id) (cs : List Rat) (X) {θ} (inside : U θ) :
    Lead a.degree (mode (dot cs es) X θ)
      (inner (cs.map ofRat) (((a.modes.get X).on cell).map (Polynomial.eval 1 θ))) := by
  have scaled (c : K) (e N) : c * mode e X θ N = mode (.scale c e) X θ N := by
    cases X <;> simp only [mode, mixed, Expr.classValue] <;> grind
  have zero : Lead a.degree (mode (.scale 0 .one) X θ) 0 :=
    (Lead.zero _).congr (fun N => by rw [← scaled, Semiring.zero_mul]) rfl
  replace h := h X
  generalize (a.modes.get X).on cell = x at h
  induction h generalizing cs with
  | nil => cases cs <;> exact zero
  | cons top _ ih =>
    cases cs with
    | nil => exact zero
    | cons c cs =>
      exact (((top θ inside).scale (ofRat c)).add (ih cs)).congr
        (fun N => by rw [scaled, mode_add]; rfl) rfl

theorem multiply (h : a.Holds U cell es id) (M : Matrix) (bias : List Rat) :
    (a.multiply M bias).Holds U cell bias.zipIdx fun unit => Checker.dot (M.row unit.2) es := by
  intro X
  have rows := multiplyInLimbs_eq (bias.zipIdx.map fun unit => M.getD unit.2 {})
  simp only [List.map_map, Function.comp_def] at rows
  simp only [Top.multiply, Top.map, PerClass.get_of, Table.on_map, rows]
  exact .of_forall fun unit θ inside => Row.eval_apply (K := K) .. ▸ h.dot (M.row unit.2) X inside

theorem layer (h : a.Holds U cell es id) (mem : cells.testBit cell) (inputs self neigh all bias σ) :
    (a.layer cells self neigh all bias).Holds U cell
      ((Step.layer inputs self neigh all bias σ).arguments es) id := by
  have sums (cs : List Rat) (N θ X) :
      (Checker.dot cs (es.map .agg)).classValue N θ X = (Checker.dot cs es).agg.classValue N θ X ∧
      (Checker.dot cs (es.map .total)).classValue N θ X =
        (Checker.dot cs es).total.classValue N θ X := by
    clear h
    induction cs generalizing es <;> cases es <;>
      simp only [Checker.dot, List.map_cons, List.map_nil, Expr.classValue, Class.sum, *] <;> grind
  have empty {M : Matrix} (isEmpty : M.isEmpty) (i) (es : List (Expr K 1)) (N θ X) :
      (Checker.dot (M.row i) es).classValue N θ X = 0 := by
    simp [Array.isEmpty_iff.mp isEmpty, Matrix.row, Checker.dot, Expr.classValue, Semiring.zero_mul]
  have own := h.multiply self bias
  have constant := constants_holds (U := U) (cell := cell) (items := bias.zipIdx) (·.1)
  rw [List.zipIdx_map_fst] at constant
  have near := (h.multiply neigh bias).agg.congr fun _ N θ X => (sums _ N θ X).1.symm
  have far := ((h.multiply all bias).total mem).congr fun _ N θ X => (sums _ N θ X).2.symm
  have rest {top : Top} {e} (holds : top.Holds U cell bias.zipIdx e)
      (higher : a.degree < top.degree) :=
    (holds.add_lower own higher).add_lower constant (Nat.zero_lt_of_lt higher)
  refine list ?_
  unfold Top.layer
  split
  case' h_1 => refine (own.add constant mem).congr ?_
  case' h_2 => refine (rest near (Nat.lt_add_one _)).congr ?_
  case' h_3 => refine (rest far (Nat.lt_add_one _)).congr ?_
  case' h_4 =>
    refine (rest (near.add far mem) ?_).congr ?_
    · simp [Top.add, Top.agg, Top.total, Top.multiply, map]
  all_goals
    rename_i hNeigh hAll
    clear sums own constant near far rest h
    intro unit N θ X
    simp only [Expr.classValue, empty, hNeigh, hAll]
    clear empty
    grind

theorem arguments {step : Step} (h : a.Holds U cell es id) (mem : cells.testBit cell)
    (found : a.arguments cells step = some b) : b.Holds U cell (step.arguments es) id := by
  cases step <;> cases found
  case linear =>
    intro X
    simp only [Top.map, PerClass.get_of, Table.on_map]
    exact .cons (fun θ inside => eval_linear (K := K) _ ▸ h.dot _ X inside) .nil
  case agg _ times =>
    refine list ?_
    induction times with
    | zero => exact h
    | succ _ ih => exact ih.agg
  case total => exact (h.total mem).list
  case act => exact h
  case layer => exact h.layer mem _ _ _ _ _ _

end Top.Holds

end Checker
