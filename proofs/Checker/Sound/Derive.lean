import Checker.Derive
import Checker.Sound.Polynomial

/-! # The derived polynomials give the class values of a step's arguments, at any one N and θ -/

namespace Checker

open Paper Lean.Grind

variable {K : Type} [ArchimedeanField K] {N : K} {θ : Point K}

@[simp] theorem PerClass.get_of {α : Type} {f : Class → α} {X : Class} :
    (PerClass.of f).get X = f X := by
  cases X <;> rfl

@[simp] theorem mem_classes {X : Class} : X ∈ classes := by cases X <;> decide

@[simp] theorem Units.pairwise_eq {op} (x y : Units) : pairwise op x y = List.zipWith op x y := by
  induction x generalizing y <;> cases y <;> simp [pairwise, *]

structure Parameters.Match (P : Parameters) (N : K) (θ : Point K) : Prop where
  hN : P.N.eval N θ = N
  hu₁ : P.Nu₁.eval N θ = N * θ.u₁
  hu₂ : P.Nu₂.eval N θ = N * θ.u₂
  ht : P.t.eval N θ = 2 * (N * θ.α)

theorem Parameters.of_match {n u₁ u₂ α : Polynomial} (hN : n.eval N θ = N) (h₁ : u₁.eval N θ = θ.u₁)
    (h₂ : u₂.eval N θ = θ.u₂) (h₃ : α.eval N θ = θ.α) : (of n u₁ u₂ α).Match N θ := by
  constructor <;> simp [of, *]

/-- Unit by unit, the polynomials `x` take the values that `f` gives the expressions `es`. -/
def Gives (N : K) (θ : Point K) (x : Units) (es : List (Expr K 1)) (f : Expr K 1 → K) : Prop :=
  x.map (Polynomial.eval N θ) = es.map f

/-- The polynomials `x` take the values of the expressions `es` on the class `X`. -/
abbrev GivesOn (N : K) (θ : Point K) (x : Units) (es : List (Expr K 1)) (X : Class) : Prop :=
  Gives N θ x es (·.classValue N θ X)

variable {x y : Units} {es : List (Expr K 1)} {f g : Expr K 1 → K} {P : Parameters}
    {v : PerClass Units} {X : Class}

namespace Gives

theorem congr (h : Gives N θ x es f) (eq : ∀ e, f e = g e) : Gives N θ x es g := funext eq ▸ h

theorem map {op : Expr K 1 → Expr K 1} (h : Gives N θ x es f) (eq : ∀ e, f e = g (op e)) :
    Gives N θ x (es.map op) g := by
  rw [Gives, List.map_map]
  exact h.congr eq

theorem zipWith {op : Polynomial → Polynomial → Polynomial} {op' : K → K → K}
    (hx : Gives N θ x es f)
    (hy : Gives N θ y es g) (eq : ∀ p q, (op p q).eval N θ = op' (p.eval N θ) (q.eval N θ)) :
    Gives N θ (Units.pairwise op x y) es fun e => op' (f e) (g e) := by
  simp only [Gives, Units.pairwise_eq, List.map_zipWith, eq] at *
  rw [← List.zipWith_map, hx, hy, List.zipWith_map, List.zipWith_self]

theorem add (hx : Gives N θ x es f) (hy : Gives N θ y es g) : Gives N θ (x.add y) es fun e =>
    f e + g e :=
  hx.zipWith hy fun _ _ => Polynomial.eval_add

theorem sub (hx : Gives N θ x es f) (hy : Gives N θ y es g) : Gives N θ (x.sub y) es fun e =>
    f e - g e :=
  hx.zipWith hy fun _ _ => Polynomial.eval_sub

theorem mul (p : Polynomial) (hx : Gives N θ x es f) : Gives N θ (x.mul p) es fun e =>
    p.eval N θ * f e := by
  simpa [Gives, Units.mul, Function.comp_def] using congrArg (List.map (p.eval N θ * ·)) hx

theorem flatMap {inputs : List Nat} {x : Nat → Units} {es : Nat → List (Expr K 1)}
    (h : ∀ i ∈ inputs, Gives N θ (x i) (es i) f) :
    Gives N θ (inputs.flatMap x) (inputs.flatMap es) f := by
  induction inputs <;> simp_all [Gives]

theorem getD {unit e} (h : Gives N θ x es f) (found : es[unit]? = some e) :
    f e = (x.getD unit []).eval N θ := by
  have := congrArg (·[unit]?) h
  simp only [List.getElem?_map, found, Option.map_some, Option.map_eq_some_iff] at this
  obtain ⟨p, found, eq⟩ := this
  simp [found, eq]

end Gives

/-! ## Aggregation -/

theorem sumOfW_gives (h : ∀ Y, GivesOn N θ (v.get Y) es Y) : Gives N θ (sumOfW v) es fun e =>
    (e.classValue N θ .W₁p + e.classValue N θ .W₁m) +
    (e.classValue N θ .W₂p + e.classValue N θ .W₂m) :=
  ((h .W₁p).add (h .W₁m)).add ((h .W₂p).add (h .W₂m))

theorem aggregate_gives (hP : P.Match N θ) (h : ∀ Y ∈ adjacent X, GivesOn N θ (v.get Y) es Y) :
    GivesOn N θ (aggregate P v X) (es.map .agg) X := by
  have track (Nu same other) (hs : same ∈ adjacent X) (ho : other ∈ adjacent X) :=
    ((h .O (by cases X <;> decide)).add (((h same hs).add (h other ho)).mul P.N)).add
      (((h same hs).sub (h other ho)).mul Nu)
  obtain ⟨hN, hu₁, hu₂, ht⟩ := hP
  cases X
  case' O => apply (((h .O mem_classes).mul P.t).add (sumOfW_gives fun Y => h Y mem_classes)).map
  case' W₁p => apply (track P.Nu₁ .W₁p .W₁m (by decide) (by decide)).map
  case' W₁m => apply (track P.Nu₁ .W₁m .W₁p (by decide) (by decide)).map
  case' W₂p => apply (track P.Nu₂ .W₂p .W₂m (by decide) (by decide)).map
  case' W₂m => apply (track P.Nu₂ .W₂m .W₂p (by decide) (by decide)).map
  all_goals
    clear track h
    simp only [Expr.classValue, Class.sum, quotientMatrix, hN, hu₁, hu₂, ht]
    grind

/-- `x` holds the modes of the vectors `f e`, for the expressions `e` of `es`. -/
structure Modes.Give (x : Modes) (N : K) (θ : Point K) (es : List (Expr K 1))
    (f : Expr K 1 → Class → K) : Prop where
  O : Gives N θ x.O es (f · .O)
  half : Gives N θ x.half es fun e => 1 / 2 * ((f e .W₁p + f e .W₁m) + (f e .W₂p + f e .W₂m))
  gap : Gives N θ x.gap es fun e => (f e .W₁p + f e .W₁m) - (f e .W₂p + f e .W₂m)
  d₁ : Gives N θ x.d₁ es fun e => f e .W₁p - f e .W₁m
  d₂ : Gives N θ x.d₂ es fun e => f e .W₂p - f e .W₂m

theorem Modes.Give.quadruple {x : Modes} {f} (h : x.Give N θ es f) (X) :
    Gives N θ (x.quadruple X) es (4 * f · X) := by
  cases X
  case' O => apply (h.O.mul _).congr
  case' W₁p => apply (((h.half.add h.d₁).mul _).add h.gap).congr
  case' W₁m => apply (((h.half.sub h.d₁).mul _).add h.gap).congr
  case' W₂p => apply (((h.half.add h.d₂).mul _).sub h.gap).congr
  case' W₂m => apply (((h.half.sub h.d₂).mul _).sub h.gap).congr
  all_goals
    simp only [Polynomial.eval_const, ofRat_two, ofRat_four]
    grind

theorem iterate_gives {watch k result} (hP : P.Match N θ) (h : ∀ Y, GivesOn N θ (v.get Y) es Y)
    (ok : iterate P watch (.of v) k = .ok result) :
    result.Give N θ es fun e X => (1 / 2) ^ k * (k.repeat .agg e : Expr K 1).classValue N θ X := by
  induction k generalizing result with
  | zero =>
    cases ok
    simp only [Semiring.pow_zero, Semiring.one_mul]
    exact ⟨h .O, ((sumOfW_gives h).mul _).congr fun _ => by simp [Nat.repeat],
      ((h .W₁p).add (h .W₁m)).sub ((h .W₂p).add (h .W₂m)),
      (h .W₁p).sub (h .W₁m), (h .W₂p).sub (h .W₂m)⟩
  | succ k ih =>
    simp only [iterate, bind_ok, pure_ok] at ok
    obtain ⟨y, ok, _, _, rfl⟩ := ok
    have y := ih ok
    obtain ⟨hN, hu₁, hu₂, ht⟩ := hP
    refine ⟨((y.O.mul _).add y.half).congr ?_, (y.O.add (y.half.mul _)).congr ?_,
      (y.gap.mul _).congr ?_, (y.d₁.mul _).congr ?_, (y.d₂.mul _).congr ?_⟩
    all_goals
      clear ih h y
      simp only [Nat.repeat, Expr.classValue, Class.sum, quotientMatrix, hN, hu₁, hu₂, ht,
        Polynomial.eval_scale, ofRat_div, ofRat_one, ofRat_two, Semiring.pow_succ]
      generalize (1 / 2 : K) ^ k = scale
      grind

theorem classValue_repeat_scale (a : K) (e : Expr K 1) (k : Nat) (X : Class) :
    (k.repeat .agg (.scale a e) : Expr K 1).classValue N θ X =
      a * (k.repeat .agg e : Expr K 1).classValue N θ X := by
  induction k generalizing X with
  | zero => rfl
  | succ k ih => simp only [Nat.repeat, Expr.classValue, Class.sum, ih]; grind

theorem iterateCleared_gives {watch k result} (hP : P.Match N θ)
    (h : ∀ Y, GivesOn N θ (v.get Y) es Y) (ok : iterateCleared P watch v k = .ok result) (X) :
    GivesOn N θ (result.get X) (es.map (k.repeat .agg)) X := by
  simp only [iterateCleared, bind_ok, pure_ok] at ok
  obtain ⟨y, ok, rfl⟩ := ok
  have pos := Nat.mul_pos Nat.two_pos (denominator_pos (v.all.flatMap (·.map (·.1))))
  generalize 2 * denominator _ = d at *
  have scaled := iterate_gives (es := es.map (.scale (d : K))) hP
    (fun Y => by
      rw [PerClass.get_of]
      exact ((h Y).mul _).map fun _ => by simp [Expr.classValue])
    ok
  have scaled := scaled.quadruple X
  rw [Gives, List.map_map] at scaled
  rw [PerClass.get_of]
  refine (Gives.mul _ scaled).map fun e => ?_
  have nonzero : (0 : K) < 4 * (1 / 2) ^ k * d :=
    mul_pos (mul_pos (by clear h; grind) (pow_pos (by clear h; grind) k)) (cast_pos pos)
  simp only [Function.comp, classValue_repeat_scale, Polynomial.eval_const, ofRat_inv, ofRat_mul,
    ofRat_pow, ofRat_div, ofRat_one, ofRat_two, ofRat_four, ofRat_natCast]
  rw [← Semiring.mul_assoc 4, ← Semiring.mul_assoc (4 * _), ← Semiring.mul_assoc,
    Field.inv_mul_cancel (Std.ne_of_lt nonzero).symm, Semiring.one_mul]

theorem total_gives (hP : P.Match N θ) (h : ∀ Y, GivesOn N θ (v.get Y) es Y) :
    GivesOn N θ (total P v) (es.map .total) X :=
  (((h .O).add (sumOfW_gives h)).mul _).map fun e => by
    simp only [Expr.classValue, Class.sum, Polynomial.eval_scale, ofRat_two, hP.hN]
    grind

/-! ## Linear combinations -/

def inner : List K → List K → K
  | a :: as, b :: bs => a * b + inner as bs
  | _, _ => 0

theorem classValue_dot (h : GivesOn N θ x es X) (cs : List Rat) :
    (dot cs es).classValue N θ X = inner (cs.map ofRat) (x.map (Polynomial.eval N θ)) := by
  rw [h]
  clear h
  induction cs generalizing es <;> cases es <;>
    simp [dot, inner, Expr.classValue, Semiring.zero_mul, *]

theorem eval_linear (cs : List Rat) :
    (Polynomial.sum (List.zipWith Polynomial.scale cs x)).eval N θ =
    inner (cs.map ofRat) (x.map (Polynomial.eval N θ)) := by
  rw [Polynomial.eval_sum]
  induction cs generalizing x with
  | nil => rfl
  | cons c cs ih => cases x <;>
    simp only [inner, List.zipWith, List.map, List.sum_cons, List.sum_nil, Polynomial.eval_scale,
    ih]

theorem cast_addProducts (sum : Int) (ws xs : List Int) :
    (addProducts sum ws xs : K) =
    sum + inner (ws.map fun w : Int => (w : K)) (xs.map fun x : Int => (x : K)) := by
  induction ws generalizing sum xs with
  | nil => simp [addProducts, inner, Semiring.add_zero]
  | cons w ws ih =>
    cases xs with
    | nil => simp [addProducts, inner, Semiring.add_zero]
    | cons x xs =>
      have : (if x = 0 then sum else if x = 1 then sum + w else sum + w * x) = sum + w * x := by
        grind
      simp only [addProducts, this, ih, List.map_cons, inner, Ring.intCast_add, Ring.intCast_mul,
        Semiring.add_assoc]

theorem Polynomial.eval_peel (m : Monomial) (p : Polynomial) :
    p.eval N θ = ofRat (p.peel m).1 * m.eval N θ + (p.peel m).2.eval N θ := by
  fun_cases peel m p <;> simp [*] <;> grind

theorem inner_of_no_top (h : x.top = none) (ws : List K) :
    inner ws (x.map (Polynomial.eval N θ)) = 0 := by
  fun_induction Units.top x generalizing ws with
  | case1 => cases ws <;> rfl
  | case2 rest ih => cases ws <;> simp [inner, ih h]; grind
  | _ => cases h

/-- Taking the monomial `m` out of every unit, with `d` as the common denominator. -/
theorem inner_peel (m : Monomial) {d : Nat} (pos : 0 < d) (dvd : ∀ p ∈ x, (p.peel m).1.den ∣ d)
    (e : Nat) (ws : List Int) :
    inner ((ws.map (mkRat · e)).map ofRat) (x.map (Polynomial.eval N θ)) =
      inner (ws.map fun w : Int => (w : K))
        (((x.map fun p => (p.peel m).1).map (numerator d)).map fun x : Int => (x : K))
        * ((e : K)⁻¹ * (d : K)⁻¹) * m.eval N θ +
      inner ((ws.map (mkRat · e)).map ofRat)
        ((x.map fun p => (p.peel m).2).map (Polynomial.eval N θ)) := by
  have cancel : (d : K) * (d : K)⁻¹ = 1 := Field.mul_inv_cancel (Field.natCast_ne_zero (by omega))
  induction x generalizing ws with
  | nil => cases ws <;> simp [inner, Semiring.zero_mul, Semiring.add_zero]
  | cons p x ih =>
    cases ws with
    | nil => simp [inner, Semiring.zero_mul, Semiring.add_zero]
    | cons w ws =>
      have ⟨head, tail⟩ := List.forall_mem_cons.mp dvd
      simp only [List.map_cons, inner, ih tail, cast_numerator head, ofRat_mkRat, p.eval_peel m]
      generalize (d : K)⁻¹ = d', (e : K)⁻¹ = e' at cancel ⊢
      clear ih dvd tail
      grind

theorem Units.terms_peel (m : Monomial) (x : Units) :
    terms (x.map fun p => (p.peel m).2) + (if x.top = some m then 1 else 0) ≤ x.terms := by
  unfold terms
  fun_induction top x <;> grind [Polynomial.peel]

theorem Row.eval_apply (row : Row) (x : Units) : (row.apply x.columns).eval N θ =
    inner ((row.numerators.map (mkRat · row.denominator)).map ofRat)
      (x.map (Polynomial.eval N θ)) := by
  have enough := Nat.lt_add_one x.terms
  rw [Units.columns]
  generalize x.terms + 1 = fuel at enough
  induction fuel generalizing x with | zero => cases enough | succ fuel ih
  rw [Units.peelColumns]
  split
  · exact (inner_of_no_top ‹_› _).symm
  · rename_i m top
    have smaller := x.terms_peel m
    rw [if_pos top] at smaller
    rw [inner_peel m (denominator_pos (x.map fun p => (p.peel m).1)) fun p mem =>
      dvd_denominator (List.mem_map_of_mem mem)]
    simp only [Row.apply, Polynomial.eval_cons, ih (x.map fun p => (p.peel m).2) (by omega),
      ofRat_mkRat,
      cast_addProducts, Ring.intCast_zero, Semiring.natCast_mul, Field.inv_mul,
        AddCommMonoid.zero_add]

theorem Matrix.eval_apply {M : Matrix} {x : Unit → Units}
    (h : M.isEmpty = false → GivesOn N θ (x ()) es X) (i : Nat) :
    ((M.getD i {}).apply (M.columns x)).eval N θ = (dot (M.row i) es).classValue N θ X := by
  cases empty : M.isEmpty
  · simp only [columns, empty, Bool.false_eq_true, if_false, Row.eval_apply,
      classValue_dot (h empty), row]
  · obtain rfl : M = #[] := Array.isEmpty_iff.mp empty
    simp [columns, row, Row.apply, dot, Expr.classValue, Semiring.zero_mul]

/-! ## Steps -/

/-- The classes of its inputs on which class `X` of a step depends. -/
def Step.needs (X : Class) : Step → List Class
  | one | feature _ | linear _ | act .. => [X]
  | agg _ times => if times = 1 then adjacent X else classes
  | total _ => classes
  | layer _ _ neigh all _ _ => if !all.isEmpty then classes else if !neigh.isEmpty then
    adjacent X else [X]

theorem Step.exists_block (step : Step) (X : Class) :
    ∃ block ∈ step.blocks, X ∈ block.writes ∧ block.reads = step.needs X := by
  have pointwise : ∃ block ∈ Block.pointwise, X ∈ block.writes ∧ block.reads = [X] := by
    cases X <;> decide
  have tracks : ∃ block ∈ Block.tracks, X ∈ block.writes ∧ block.reads = adjacent X := by
    cases X <;> decide
  have whole : ∃ block ∈ [Block.whole], X ∈ block.writes ∧ block.reads = classes := by
    cases X <;> decide
  cases step <;> simp only [blocks, needs] <;> (repeat' split) <;> assumption

theorem Step.derive_gives {step : Step} {watch writes result} (hP : P.Match N θ)
    (h : ∀ Y ∈ step.needs X, GivesOn N θ (v.get Y) es Y) (mem : X ∈ writes)
    (ok : step.derive P watch v writes = .ok result) :
    GivesOn N θ (result.get X) (step.arguments es) X := by
  cases step <;> simp only [derive, needs, arguments] at h ok ⊢
  case one => cases ok; simp [Gives, mem, Expr.classValue]
  case feature i =>
    cases i <;> cases ok
    cases X <;> simp [Gives, mem, Expr.classValue, Class.feature]
  case linear terms =>
    cases ok
    simp only [Gives, PerClass.get_of, mem, if_true, List.map_cons, List.map_nil, eval_linear,
      classValue_dot (h X (by simp))]
  case agg _ times =>
    split at ok
    · subst times
      cases ok
      simp only [PerClass.get_of, mem, if_true]
      exact aggregate_gives hP h
    · exact iterateCleared_gives hP (fun Y => h Y (by simp [*])) ok X
  case total =>
    cases ok
    have := total_gives (X := X) hP fun Y => h Y mem_classes
    cases X <;> exact this
  case act => cases ok; exact h X (by simp)
  case layer _ self neigh all bias _ =>
    cases ok
    have near : X ∈ adjacent X := by cases X <;> decide
    have own := Matrix.eval_apply (M := self) (x := fun _ => v.get X) fun _ =>
      h X (by (repeat' split) <;> simp [near])
    have near := Matrix.eval_apply (M := neigh) (x := fun _ => aggregate P v X) fun nonempty =>
      aggregate_gives hP fun Y mem => h Y (by split <;> simp [nonempty, mem])
    have far := Matrix.eval_apply (M := all) (X := X) (x := fun _ => Checker.total P v)
      fun nonempty =>
      total_gives hP fun Y => h Y (by simp [nonempty])
    simp only [Gives, PerClass.get_of, mem, if_true, Checker.layer, List.map_map, Function.comp_def,
      Operands.unit, Operands.of, Polynomial.eval_add,
      own, near, far, Expr.classValue, Polynomial.eval_const, Semiring.mul_one]

theorem Expression.units_eq (e : Expression) {d i : Nat} (earlier : (e.step i).inputs.all (· < i)) :
    e.units (K := K) (d := d) i = match e.activation i with
      | none => (e.step i).arguments ((e.step i).inputs.flatMap e.units)
      | some σ => ((e.step i).arguments ((e.step i).inputs.flatMap e.units)).map (.act σ.eval) := by
  have : ((e.step i).inputs.flatMap fun j => if j < i then e.units (K := K) (d := d) j else []) =
    (e.step i).inputs.flatMap e.units := by
    simp only [List.flatMap_def]
    exact congrArg _
      (List.map_congr_left fun j mem => if_pos (by simpa using List.all_eq_true.mp earlier j mem))
  rw [units, this]
  rfl

/-! ## Activations -/

theorem ofRat_pieceAt (x : Rat) (p : List Rat) : (ofRat (pieceAt x p) : K) = piece (ofRat x) p := by
  fun_induction pieceAt x p <;> simp [piece, *]; grind

theorem Activation.ofRat_valueAt (x : Rat) (σ : Activation) :
    (ofRat (σ.valueAt x) : K) = σ.eval (ofRat x) := by
  induction σ <;> simp only [valueAt, eval, ofRat_lt, ofRat_inj, apply_ite ofRat, ofRat_pieceAt, *]

theorem eval_compose (q : Polynomial) (p : List Rat) :
    (compose q p).eval N θ = piece (q.eval N θ) p := by
  induction p <;> simp [compose, piece, *]; grind

theorem Activation.exists_low (σ : Activation) : ∃ B :
    K, ∀ x, x ≤ B → σ.eval x = piece x σ.first := by
  cases σ with
  | tail p => exact ⟨0, fun _ _ => rfl⟩
  | cut p b v rest => exact ⟨ofRat b - 1, fun x _ => if_pos (by grind)⟩

theorem Activation.exists_high (σ : Activation) : ∃ B :
    K, ∀ x, B ≤ x → σ.eval x = piece x σ.last := by
  induction σ with
  | tail p => exact ⟨0, fun _ _ => rfl⟩
  | cut p b v rest ih =>
    obtain ⟨B, high⟩ := ih
    obtain ⟨C, _, _⟩ : ∃ C : K, B ≤ C ∧ ofRat b < C :=
      (Classical.em (B ≤ ofRat b)).elim (fun _ => ⟨ofRat b + 1, by grind⟩) fun _ => ⟨B, by grind⟩
    exact ⟨C, fun x _ => by
      rw [eval, if_neg (by grind), if_neg (by grind), high x (by grind), last]⟩

end Checker
