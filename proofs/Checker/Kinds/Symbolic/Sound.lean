import Checker.Kinds.Symbolic.Check
import Checker.Kinds.Symbolic.SoundCombinations
import Checker.Kinds.Symbolic.Walls
import Checker.Sound.Derive
import Checker.Sound.Lead
import Paper.Section8

/-! # An accepted certificate for all weights holds

The induction of Lemma 8.1. At an activation the cells are refined until the coefficients of its
argument have fixed signs, and the step's symbols are given the constants that result. -/

namespace Checker.Symbolic

open Paper Lean.Grind Combination Classical

variable {K : Type} [ArchimedeanField K] {s : Symbolic} {w : Nat → K} {f : Nat → K → K}
  {c : Nat → Class → K} {q : Class → Combination} {θ : Point K}

/-- The vector with values for its symbols. -/
def instanceOf (w : Nat → K) (c : Nat → Class → K) (q : Class → Combination) : ClassVector K :=
  fun X N θ => (q X).eval w c N θ

theorem isLocal_sound (h : isLocal q) : IsLocal (instanceOf w c q) := by
  simp only [isLocal, Bool.and_eq_true] at h
  obtain ⟨⟨⟨⟨⟨⟨o, w₁⟩, w₂⟩, a⟩, b⟩, x⟩, y⟩ := h
  exact ⟨mem_A o fun _ => Polynomial.mem_A₀,
    (mem_A (w := w) (c := c) w₁ fun _ => Polynomial.mem_A₀).congr (by simp [instanceOf]),
    (mem_A (w := w) (c := c) w₂ fun _ => Polynomial.mem_A₀).congr (by simp [instanceOf]),
    mem_A a fun _ => Polynomial.mem_A₁, mem_A b fun _ => Polynomial.mem_A₁,
    mem_A x fun _ => Polynomial.mem_A₂, mem_A y fun _ => Polynomial.mem_A₂⟩

/-! ## The linear cases -/

theorem eval_weightedSum {weights : Class → Polynomial} {N : K} :
    (weightedSum weights q).eval w c N θ =
      Class.sum fun Y => (weights Y).eval N θ * (q Y).eval w c N θ := by
  simp [weightedSum, classes, Class.sum]; grind

theorem eval_quotient {N : K} (X Y : Class) : (quotient X Y).eval N θ = quotientMatrix N θ X Y := by
  cases X <;> cases Y <;> simp [quotient, quotientMatrix] <;> grind

theorem aggregate_sound {h : Expr K 1} {q r : PerClass Combination} {times : Nat} {N : K}
    (ok : aggregate q times = .ok r) (eq : ∀ X, h.classValue N θ X = (q.get X).eval w c N θ) (X) :
    (times.repeat .agg h).classValue N θ X = (r.get X).eval w c N θ := by
  induction times generalizing r X with
  | zero => cases ok; exact eq X
  | succ k ih =>
    simp only [aggregate, bind_ok, pure_ok] at ok
    obtain ⟨_, ok, _, _, rfl⟩ := ok
    simp only [Nat.repeat, Expr.classValue, PerClass.get_of, eval_weightedSum, eval_quotient, ih ok]

theorem linear_sound {h : Nat → Expr K 1} {terms : List (Rat × Nat)} {N : K} {X : Class}
    (eq : ∀ t ∈ terms, (h t.2).classValue N θ X = (s.vector t.2 X).eval w c N θ) :
    (dot (terms.map (·.1)) ((terms.map (·.2)).map h)).classValue N θ X =
      eval w c N θ (terms.flatMap fun t => (s.vector t.2 X).mul (.const t.1)) := by
  induction terms with
  | nil => simp [dot, Expr.classValue, Semiring.zero_mul]
  | cons t terms ih =>
    have ⟨head, tail⟩ := List.forall_mem_cons.mp eq
    simp only [List.map_cons, dot, Expr.classValue, head, ih tail, List.flatMap_cons,
      Combination.eval_append, Combination.eval_mul, Polynomial.eval_const]

/-! ## The activation case -/

/-- The instances of the certificate's polynomials. -/
def IsInstance (s : Symbolic) (w : Nat → K) (p : Point K → K) : Prop :=
  ∃ q ∈ s.polynomials, ∃ values, p = fun θ => q.eval w values 1 θ

theorem saturates {g : K → K} {vars} {q : Combination} (inA : A vars fun N θ => q.eval w c N θ)
    (listed : s.listed q) (tails : EventuallyConstant g ∨ q.degreeN = 0) :
    CutBy (s.IsInstance w) (Saturates g fun N θ => q.eval w c N θ) := by
  obtain ⟨a, _, _, constant⟩ := inA
  let coeffs := (List.range' 1 q.degreeN).map fun k θ => (q.coefficient k).eval w c 1 θ
  have expanded N θ : q.eval w c N θ = a + N * horner (coeffs.map (· θ)) N := by
    have whole (N : K) := q.eval_eq_horner (w := w) (c := c) (N := N) (θ := θ) (Nat.le_refl _)
    have := (constant 0 θ).symm.trans (whole 0)
    simp only [whole N, List.range'_succ, List.map_cons, horner, coeffs, List.map_map,
      Function.comp_def, Nat.zero_add] at this ⊢
    clear whole constant
    grind
  simp only [expanded]
  rcases tails with ⟨xLow, xHigh, cLow, cHigh, _, low, high⟩ | bounded
  · have walls : ∀ p ∈ coeffs, CutBy (s.IsInstance w) (FixedSign · p) := by
      refine List.forall_mem_map.mpr fun k mem => .fixedSign fun ⟨θ, ne⟩ => ⟨_, ?_, c, rfl⟩
      have := List.all_eq_true.mp listed k mem
      simp only [Bool.or_eq_true, List.isEmpty_iff, List.contains_iff_mem] at this
      exact this.resolve_left fun zero => ne (by simp only [zero, Combination.eval_nil])
    refine (CutBy.forall_mem walls).mono fun U signs => ?_
    rcases fixedSign_leading signs with zero | pos | neg
    · exact ⟨g a, fun θ h => .of_forall fun N => by
        simp only [horner_eq_zero (zero θ h), Semiring.mul_zero, Semiring.add_zero]⟩
    · exact ⟨cHigh, fun θ h => (diverges_up (pos θ h) a xHigh).mono fun _ => high _⟩
    · exact ⟨cLow, fun θ h => (diverges_down (neg θ h) a xLow).mono fun _ => low _⟩
  · exact .of_forall fun _ => ⟨g a, fun _ _ => .of_forall fun _ => by
      simp [coeffs, bounded, horner, Semiring.mul_zero, Semiring.add_zero]⟩

/-- With parallel tails, an activation is a linear function plus an eventually constant one. -/
theorem slope_sound {σ : Activation} (h : (slope (.known σ)).isSome) :
    EventuallyConstant fun x : K => σ.eval x - ofRat ((slope (.known σ)).getD 0) * x := by
  simp only [slope] at h ⊢
  split at h <;> try contradiction
  next parallel =>
  obtain ⟨A, high⟩ := σ.exists_high (K := K)
  obtain ⟨B, low⟩ := σ.exists_low (K := K)
  simp only [piece_affine _ parallel.1, piece_affine _ parallel.2.1, parallel.2.2] at high low
  rw [if_pos parallel, Option.getD_some]
  refine ⟨B, if A ≤ B then B else A, ofRat (σ.first.getD 0 0), ofRat (σ.last.getD 0 0),
    by grind, fun x _ => ?_, fun x _ => ?_⟩
  · have := low x (by grind); grind
  · have := high x (by grind); grind

/-- On `V`, the vector `q` describes `h` if the symbols of the steps before `n` are as in `c`. -/
def Right (w : Nat → K) (n : Nat) (c : Nat → Class → K) (q : Class → Combination) (h : Expr K 1)
    (V : Region K) : Prop :=
  ∀ c', (∀ j < n, c' j = c j) → ∀ θ, V θ → Describes (instanceOf w c' q) h θ

/-- With the symbols of step `n` set to `C`. -/
def extended (c : Nat → Class → K) (n : Nat) (C : Class → K) : Nat → Class → K :=
  fun j => if j = n then C else c j

theorem Right.extend {n : Nat} {h : Expr K 1} {U V : Region K} (right : Right w n c q h U)
    (sub : ∀ θ, V θ → U θ) (C : Class → K) : Right w (n + 1) (extended c n C) q h V :=
  fun c' same θ mem => right c' (by grind [extended]) θ (sub θ mem)

theorem activate_sound {n σ r} {g : K → K} {h : Expr K 1} {U : Region K}
    (ok : s.activate n σ q = .ok r) (isLocal : isLocal q) (right : Right w n c q h U)
    (tails : (slope σ).isSome → EventuallyConstant fun x => g x - ofRat ((slope σ).getD 0) * x) :
    CutBy (s.IsInstance w) fun V =>
      (∀ θ, V θ → U θ) → ∃ C, Right w (n + 1) (extended c n C) r (.act g h) V := by
  simp only [activate, bind_ok, pure_ok, ensure_ok, exists_unit, Bool.or_eq_true, List.all_eq_true,
    beq_iff_eq] at ok
  obtain ⟨parallel, listed, rfl⟩ := ok
  have inA (X : Class) : ∃ vars, A vars (instanceOf w c q X) :=
    have h := isLocal_sound (w := w) (c := c) isLocal
    match X with
    | .O => ⟨_, h.O⟩ | .W₁p => ⟨_, h.W₁p⟩ | .W₁m => ⟨_, h.W₁m⟩ | .W₂p => ⟨_, h.W₂p⟩
    | .W₂m => ⟨_, h.W₂m⟩
  refine (CutBy.forall_mem (l := classes) fun X mem => (inA X).elim fun _ inA =>
    saturates inA (listed X mem) (parallel.imp tails (· X mem))).mono fun V saturated sub => ?_
  obtain ⟨C, constant⟩ := axiomOfChoice fun X => saturated X (by cases X <;> simp [classes])
  refine ⟨C, fun c' same θ mem => ?_⟩
  have own : c' n = C := by simpa [extended] using same n (by omega)
  refine (((right c (fun _ _ => rfl) θ (sub θ mem)).and (right.extend sub C c' same θ mem)).and
    (.forall_class fun X => constant X θ mem)).mono fun N ⟨⟨old, new⟩, value⟩ X => ?_
  have value := value X
  simp only [instanceOf] at old new
  simp only [← old X] at value
  simp only [Expr.classValue, instanceOf, Combination.eval_term, Combination.eval_mul, ← new X,
    Symbol.product, Symbol.eval, own, ← value, Polynomial.eval_const, ofRat_one]
  clear old new value own same constant saturated inA tails
  grind

/-! ## The induction -/

theorem eventually_forall_lt {P : Nat → Nat → Prop} {n : Nat} (h : ∀ i < n, Eventually (P i)) :
    Eventually fun N => ∀ i < n, P i N := by
  induction n with
  | zero => exact .of_forall nofun
  | succ n ih => exact ((ih (by grind)).and (h n (by omega))).mono (by grind)

theorem derive_sound {n : Nat} {r} {h : Nat → Expr K 1} {U : Region K}
    (ec : ∀ k, EventuallyConstant (f k)) (ok : s.derive n (s.steps.getD n .one) = .ok r)
    (earlier : ∀ i ∈ (s.steps.getD n .one).inputs, i < n) (locals : ∀ i < n, isLocal (s.vector i))
    (right : ∀ i < n, Right w n c (s.vector i) (h i) U) :
    CutBy (s.IsInstance w) fun V =>
      (∀ θ, V θ → U θ) → ∃ C, Right w (n + 1) (extended c n C) r (s.next w f n h) V := by
  -- Every case but an activation is an identity, at each N, and needs no new wall.
  have identity {e : Expr K 1} (eq : ∀ c N θ,
      (∀ i < n, ∀ X, (h i).classValue N θ X = (s.vector i X).eval w c N θ) →
      ∀ X, e.classValue N θ X = (r X).eval w c N θ) : CutBy (s.IsInstance w) fun V =>
        (∀ θ, V θ → U θ) → ∃ C, Right w (n + 1) (extended c n C) r e V :=
    .of_forall fun V sub => ⟨fun _ => 0, Right.extend (U := U) (fun c' same θ mem =>
      (eventually_forall_lt fun i lt => right i lt c' same θ mem).mono fun N => eq c' N θ) sub _⟩
  unfold next
  generalize s.steps.getD n .one = step at ok earlier
  cases step <;> simp only [derive, Step.arguments, Step.inputs, List.map_cons, List.map_nil,
    List.headD_cons, List.forall_mem_singleton, pure_ok, bind_ok] at ok earlier ⊢
  case one => exact identity fun _ _ _ _ _ => by simp [← ok, Expr.classValue]
  case feature k =>
    refine identity fun _ _ _ _ X => ?_
    cases k <;> cases X <;> simp [← ok, Expr.classValue, Class.feature, Semiring.zero_mul]
  case linear terms =>
    obtain ⟨_, _, rfl⟩ := ok
    exact identity fun _ _ _ eq X =>
      linear_sound fun t mem => eq _ (earlier _ (List.mem_map_of_mem mem)) X
  case agg arg times =>
    obtain ⟨_, ok, rfl⟩ := ok
    exact identity fun _ _ _ eq => aggregate_sound ok (by simpa using eq arg earlier)
  case total arg =>
    exact identity fun _ _ _ eq X => by simp [← ok, Expr.classValue, eval_weightedSum, eq _ earlier]
  case act k arg =>
    cases applied : s.applied k <;> simp only [applied, pure_ok] at ok ⊢
    · exact identity fun _ _ _ eq X => by simp [← ok, Expr.classValue, Symbol.eval, eq _ earlier]
    · refine activate_sound ok (locals _ earlier) (right _ earlier) fun _ => ?_
      have same (x : K) : f k x - ofRat ((slope .unknown).getD 0) * x = f k x := by
        simp only [slope, Option.getD_some, ofRat_zero]; clear identity; grind
      simpa only [same] using ec k
    · exact activate_sound ok (locals _ earlier) (right _ earlier) slope_sound
  case layer => exact absurd ok reject_ok

theorem checkStep_ok {i : Nat} (ok : s.checkStep i = .ok ()) :
    (∀ j ∈ (s.steps.getD i .one).inputs, j < i) ∧ isLocal (s.vector i) ∧
    ∃ r, s.derive i (s.steps.getD i .one) = .ok r ∧
      ∀ X, normal (r X) = normal (s.vector i X) := by
  simp only [checkStep, bind_ok, exists_unit, expect_ok, ensure_ok, each_ok, List.all_eq_true,
    decide_eq_true_eq, beq_iff_eq] at ok
  obtain ⟨earlier, isLocal, r, derived, same⟩ := ok
  exact ⟨earlier, isLocal, r, derived, fun X => same X (by cases X <;> simp [classes])⟩

theorem steps_sound (ec : ∀ k, EventuallyConstant (f k)) (n : Nat)
    (ok : ∀ i < n, s.checkStep i = .ok ()) : CutBy (s.IsInstance w) fun U =>
      ∃ c, ∀ i < n, Right w n c (s.vector i) (upTo (s.next w f) n i) U := by
  induction n with
  | zero => exact .of_forall fun _ => ⟨fun _ _ => 0, nofun⟩
  | succ n ih =>
    obtain ⟨earlier, _, r, derived, stated⟩ := checkStep_ok (ok n (by omega))
    refine (ih fun i _ => ok i (by omega)).refine fun U ⟨c, right⟩ => ?_
    refine (derive_sound ec derived earlier (fun i _ => (checkStep_ok (ok i (by omega))).2.1)
      right).mono fun V new sub => ?_
    obtain ⟨C, new⟩ := new sub
    refine ⟨extended c n C, fun i _ => ?_⟩
    simp only [upTo, Bool.cond_eq_ite, Nat.beq_eq]
    split
    · subst i
      have same (c N θ X) : (s.vector n X).eval w c N θ = (r X).eval w c N θ := by
        rw [← eval_normal, ← stated, eval_normal]
      simpa only [Right, Describes, instanceOf, same] using new
    · exact (right i (by omega)).extend sub C

end Symbolic

open Paper Symbolic in
theorem symbolic_holds {K : Type} [ArchimedeanField K] {s : Symbolic}
    (ok : checkSymbolic s = .ok ()) : s.Holds K := by
  simp only [checkSymbolic, bind_ok, exists_unit, ensure_ok, each_ok, within_ok, List.mem_range,
    List.all_eq_true] at ok
  obtain ⟨_, cylindrical, steps, _⟩ := ok
  intro w f ec
  obtain ⟨Ps, walls, right⟩ := steps_sound (w := w) ec _ steps
  obtain ⟨c, right⟩ := Classical.axiomOfChoice fun signs =>
    right signs (Cell Ps signs) fun _ => And.right
  refine ⟨Ps, c, fun p mem => (walls p mem).2, fun i lt => ⟨fun p mem => ?_,
    fun _ _ => isLocal_sound (checkStep_ok (steps i lt)).2.1,
    fun signs θ cell _ => (right signs i lt _ (fun _ _ => rfl) θ cell).on_graphs⟩⟩
  obtain ⟨nonzero, q, listed, _, rfl⟩ := walls p mem
  exact ⟨nonzero, Combination.isCylindrical (cylindrical q listed)⟩

end Checker
