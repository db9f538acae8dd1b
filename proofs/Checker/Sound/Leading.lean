import Checker.Leading
import Checker.Sound.Derive

/-! # The shortcut drops only terms of lower degree in N, and only under constant tails -/

namespace Checker

open Paper

variable {K : Type} [ArchimedeanField K] {N : K} {θ : Point K} {p q : Polynomial} {k : Nat}

/-! ## Coded integers -/

theorem code_eq (w : Int) : code w / 2 = w.natAbs ∧ code w % 2 = if w < 0 then 1 else 0 := by
  cases w <;> simp only [code, Int.ofNat_eq_natCast] <;> split <;> omega

theorem codedProducts_eq (up down : Nat) (ws xs : List Int) :
    codedProducts up down (ws.map code) (xs.map code) = addProducts (up - down) ws xs := by
  induction ws generalizing up down xs with
  | nil => rfl
  | cons w ws ih =>
    cases xs with
    | nil => rfl
    | cons x xs =>
      have zero : code x = 0 ↔ x = 0 := by have := code_eq x; split at this <;> omega
      have product : (if code x / 2 = 1 then code w / 2 else code w / 2 * (code x / 2)) =
          w.natAbs * x.natAbs := by
        rw [(code_eq w).1, (code_eq x).1]
        split <;> simp [*]
      have sum (s : Int) : (if x = 0 then s else if x = 1 then s + w else s + w * x) = s + w * x := by
        clear ih product; grind
      simp only [List.map_cons, codedProducts, addProducts, Bool.cond_eq_ite, Nat.beq_eq, product,
        zero, sum, ih, ← apply_ite (addProducts · ws xs)]
      congr 1
      rw [Nat.add_mod, (code_eq w).2, (code_eq x).2]
      have size (a : Int) : (a.natAbs : Int) = if a < 0 then -a else a := by omega
      clear ih product sum zero
      by_cases hw : w < 0 <;> by_cases hx : x < 0 <;> simp [hw, hx, size] <;> grind

theorem Row.coded_apply (row : Row) (columns : List Column) :
    row.coded.apply (columns.map (·.coded)) = row.apply columns := by
  induction columns with
  | nil => rfl
  | cons column columns ih =>
    simp only [List.map_cons, Column.coded, CodedRow.apply, Row.apply] at ih ⊢
    rw [ih, coded, kernelProducts_eq, codedProducts_eq]
    rfl

/-! ## Leading terms -/

namespace Polynomial

theorem degreeN_append : degreeN (p ++ q) = max p.degreeN q.degreeN := by
  induction p <;> simp [degreeN, *]

theorem leading_append (lower : q.degreeN < p.degreeN) : leading (p ++ q) = p.leading := by
  rw [leading, leading, degreeN_append, Nat.max_eq_left (Nat.le_of_lt lower)]
  generalize p.degreeN = k at lower
  induction p with
  | nil => induction q <;> grind [coefficient, degreeN]
  | cons t p ih => simp only [List.cons_append, coefficient, ih]

end Polynomial

/-- The function `f` of N is `top` and terms of lower degree. -/
def Leads (θ : Point K) (top : Polynomial) (f : K → K) : Prop :=
  ∃ (low : Polynomial) (c : K), low.degreeN < top.degreeN ∧
    ∀ N, f N = top.eval N θ + low.eval N θ + c

theorem Row.exists_low (row : Row) (pos : 0 < k) (columns : List Column) :
    ∃ low : Polynomial, low.degreeN < k ∧ ∀ N, (row.apply columns).eval N θ =
      (row.coded.apply (columnsFrom k columns)).eval N θ + low.eval N θ := by
  simp only [columnsFrom, row.coded_apply]
  induction columns with
  | nil => exact ⟨[], pos, by simp [apply]; grind⟩
  | cons column columns ih =>
    obtain ⟨low, lower, sum⟩ := ih
    by_cases high : k ≤ column.monomial.n
    · exact ⟨low, lower, fun N => by simp [apply, high, sum]; grind⟩
    · refine ⟨(mkRat (addProducts 0 row.numerators column.numerators)
        (row.denominator * column.denominator), column.monomial) :: low, ?_, fun N => ?_⟩
      · simp only [Polynomial.degreeN]; omega
      · simp [apply, high, sum]; grind

/-- Unit by unit, the sketch is the derived polynomial, or under constant tails leads it. -/
def Sketches (θ : Point K) (saturates : Prop) (sketch derived : Units) : Prop :=
  ∃ pairs : List (Polynomial × Polynomial), sketch = pairs.map (·.1) ∧ derived = pairs.map (·.2) ∧
    ∀ pair ∈ pairs, pair.1 = pair.2 ∨ saturates ∧ Leads θ pair.1 (pair.2.eval · θ)

theorem Sketches.refl {saturates} (x : Units) : Sketches θ saturates x x :=
  ⟨x.map fun p => (p, p), by simp [Function.comp_def]⟩

theorem Sketches.map {α : Type} {saturates} {f g : α → Polynomial} (items : List α)
    (h : ∀ a, f a = g a ∨ saturates ∧ Leads θ (f a) ((g a).eval · θ)) :
    Sketches θ saturates (items.map f) (items.map g) :=
  ⟨items.map fun a => (f a, g a), by simp [Function.comp_def, h]⟩

theorem CodedLayer.leading_sketches {saturates} (h : saturates) (self neigh all bias)
    (x : Operands) : Sketches θ saturates ((CodedLayer.of self neigh all bias).leading x)
      (bias.zipIdx.map fun (b, i) => x.unit self neigh all b i) := by
  simp only [leading, of, List.map_map]
  have pos : 0 < max x.degreeN 1 := by omega
  generalize max x.degreeN 1 = k at pos
  refine .map _ fun (b, i) => ?_
  simp only [Function.comp, Bool.cond_eq_ite, Nat.ble_eq]
  split
  case isFalse => exact .inl rfl
  obtain ⟨own, _, hOwn⟩ := (self.getD i {}).exists_low (θ := θ) pos x.own
  obtain ⟨near, _, hNear⟩ := (neigh.getD i {}).exists_low (θ := θ) pos x.near
  obtain ⟨far, _, hFar⟩ := (all.getD i {}).exists_low (θ := θ) pos x.far
  refine .inr ⟨h, own ++ near ++ far, ofRat b, ?_, fun N => ?_⟩
  · simp only [Polynomial.degreeN_append]
    omega
  · simp only [Operands.unit, Polynomial.eval_add, hOwn, hNear, hFar, Polynomial.eval_append,
      Polynomial.eval_const]
    clear hOwn hNear hFar
    grind

theorem Step.of_shortcut {step : Step} {σ : Option Activation} {coded}
    (found : σ.bind step.shortcut = some coded) : σ.any (·.saturates) ∧
    ∃ inputs self neigh all bias a, step = .layer inputs self neigh all bias a ∧
      coded = .of self neigh all bias := by
  obtain ⟨σ, rfl, found⟩ := Option.bind_eq_some_iff.mp found
  cases step <;> simp [shortcut] at found
  exact ⟨found.1, _, _, _, _, _, _, rfl, found.2.symm⟩

theorem Step.sketch_sketches {step : Step} {σ : Option Activation} {watch x writes sketch}
    (ok : step.sketch (σ.bind step.shortcut) watch x writes = .ok sketch) :
    ∃ derived, step.derive .symbolic watch x writes = .ok derived ∧
      ∀ X ∈ writes, Sketches θ (σ.any (·.saturates)) (sketch.get X) (derived.get X) := by
  cases found : σ.bind step.shortcut <;> rw [found] at ok
  · exact ⟨sketch, ok, fun _ _ => .refl _⟩
  obtain ⟨saturates, _, _, _, _, _, _, rfl, rfl⟩ := of_shortcut found
  cases ok
  refine ⟨_, rfl, fun X mem => ?_⟩
  simp only [PerClass.get_of, mem, if_true]
  exact CodedLayer.leading_sketches saturates ..

/-! ## Class O -/

theorem classValue_dot_agg (cs : List Rat) (es : List (Expr K 1)) (X : Class) :
    (dot cs (es.map .agg)).classValue N θ X = (dot cs es).agg.classValue N θ X := by
  induction cs generalizing es <;> cases es <;>
    simp only [dot, List.map_cons, List.map_nil, Expr.classValue, Class.sum, *] <;> grind

/-- With constant inputs and no `total`, a unit on O is a constant away from `leadingOnO`. -/
theorem exists_offset {v : PerClass Units} (constant : ∀ X, ∀ p ∈ v.get X, p.constant?.isSome)
    (self neigh : Matrix) (b : Rat) (i : Nat) :
    ∃ c : K, ∀ N es, (∀ X, GivesOn N θ (v.get X) es X) →
      (dot (self.row i) es).classValue N θ .O + (dot (neigh.row i) (es.map .agg)).classValue N θ .O +
        ofRat b =
      (Parameters.symbolic.t.mul
        ((neigh.getD i {}).coded.apply ((neigh.columns fun _ => v.O).map (·.coded)))).eval N θ + c := by
  let on (M : Matrix) (X) : K := inner ((M.row i).map ofRat) ((v.get X).map (·.eval 0 θ))
  refine ⟨on self .O + on neigh .W₁p + on neigh .W₁m + on neigh .W₂p + on neigh .W₂m + ofRat b,
    fun N es gives => ?_⟩
  have fixed (M : Matrix) (X) : (dot (M.row i) es).classValue N θ X = on M X := by
    rw [classValue_dot (gives X)]
    refine congrArg _ (List.map_congr_left fun p mem => ?_)
    obtain ⟨_, found⟩ := Option.isSome_iff_exists.mp (constant X p mem)
    rw [Polynomial.eval_constant found, Polynomial.eval_constant found]
  rw [Polynomial.eval_mul, Row.coded_apply, Matrix.eval_apply (x := fun _ => v.O) fun _ => gives .O,
    classValue_dot_agg]
  simp only [Expr.classValue, Class.sum, quotientMatrix, fixed, Parameters.symbolic, Parameters.of,
    Polynomial.eval_scale, Polynomial.eval_mul, Polynomial.eval_N, Polynomial.eval_α, ofRat_two]
  clear fixed gives constant
  clear_value on
  grind

end Checker
