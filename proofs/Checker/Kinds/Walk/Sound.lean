import Beyond.Sums
import Checker.Kinds.Walk.Check
import Checker.Sound.Derive
import Checker.Sound.Related

/-! # A relation that each operation keeps holds between the walk's result and the expression -/

namespace Checker

open Paper

variable {K : Type} [ArchimedeanField K] {d : Nat} {V α β : Type}

namespace Related

variable {R : α → β → Prop} {x : List α} {y : List β}

theorem mapEach {α' β' : Type} {R' : α' → β' → Prop} {f : α → Check α'} {g : β → β'} {x'}
    (h : Related R x y) (ok : mapEach f x = .ok x')
    (keeps : ∀ {a b a'}, R a b → f a = .ok a' → R' a' (g b)) : Related R' x' (y.map g) := by
  induction h generalizing x' with
  | nil => cases ok; exact nil
  | cons head _ ih =>
    simp only [Checker.mapEach, bind_ok, pure_ok] at ok
    obtain ⟨_, first, _, rest, rfl⟩ := ok
    exact (ih rest).cons (keeps head first)

end Related

theorem Activation.at_ok {σ : Activation} {x y : Rat} (ok : σ.at x = .ok y) :
    (ofRat y : K) = σ.eval (ofRat x) := by
  simp only [Activation.at, bind_ok, pure_ok] at ok
  obtain ⟨_, _, rfl⟩ := ok
  exact σ.ofRat_valueAt x

theorem Expression.feature_lt {e : Expression} {step i : Nat} (h : e.step step = .feature i) :
    i < e.features := by
  have mem : .feature i ∈ e.steps.toList := by
    unfold Expression.step Array.getD at h
    split at h
    · exact h ▸ Array.getElem_mem_toList ‹_›
    · cases h
  unfold features
  generalize e.steps.toList = steps at mem
  obtain ⟨before, after, rfl⟩ := List.append_of_mem mem
  rw [List.foldl_append, List.foldl_cons]
  exact List.foldlRecOn (motive := (i < ·)) after _ (by grind) (by grind)

/-- An operation that is linear in the values commutes with a matrix. -/
theorem dot_swap {C : Type} (value : Expr K d → C → K) {op : Expr K d → Expr K d}
    (add : ∀ e e', value (.add e e') = fun X => value e X + value e' X)
    (scale : ∀ a e, value (.scale a e) = fun X => a * value e X)
    (opAdd : ∀ e e', value (op (.add e e')) = fun X => value (op e) X + value (op e') X)
    (opScale : ∀ a e, value (op (.scale a e)) = fun X => a * value (op e) X)
    (cs : List Rat) (es : List (Expr K d)) :
    value (dot cs (es.map op)) = value (op (dot cs es)) := by
  induction cs generalizing es <;> cases es <;>
    simp only [dot, List.map_nil, List.map_cons, Lean.Grind.Semiring.zero_mul, *]

theorem eval_swap (G : Graph) (γ : G.V → Fin d → K) {op : Expr K d → Expr K d}
    (sum : op = .agg ∨ op = .total) (cs : List Rat) (es : List (Expr K d)) :
    (dot cs (es.map op)).eval G γ = (op (dot cs es)).eval G γ := by
  refine dot_swap (Expr.eval G γ) (fun _ _ => rfl) (fun _ _ => rfl) ?_ ?_ cs es <;>
    rcases sum with rfl | rfl <;> intros <;> funext v
  all_goals first | exact Beyond.sum_map_add | exact Beyond.sum_map_scale _

/-- `R v e` says that the value `v` stands for the expression `e`. -/
structure Domain.Sound (D : Domain V) (R : V → Expr K d → Prop) : Prop where
  one : R D.one .one
  feature {v} (i : Fin d) : D.feature i = .ok v → R v (.feature i)
  scale {v e} (c : Rat) : R v e → R (D.scale c v) (.scale (ofRat c) e)
  add {v e v' e'} : R v e → R v' e' → R (D.add v v') (.add e e')
  agg {v e v'} : R v e → D.agg v = .ok v' → R v' (.agg e)
  total {v e v'} : R v e → D.total v = .ok v' → R v' (.total e)
  swap {v cs} {op : Expr K d → Expr K d} {es : List (Expr K d)} : op = .agg ∨ op = .total →
    R v (op (Checker.dot cs es)) → R v (Checker.dot cs (es.map op))
  act {σ v e v'} : R v e → D.act σ v = .ok v' → R v' (.act σ.eval e)

namespace Domain.Sound

variable {D : Domain V} {R : V → Expr K d → Prop} (sound : D.Sound R) {x y : List V}
  {es : List (Expr K d)} {e : Expression}
include sound

theorem dot (h : Related R x es) (cs : List Rat) : R (D.dot cs x) (Checker.dot cs es) := by
  have zero := sound.scale 0 sound.one
  rw [ofRat_zero] at zero
  induction h generalizing cs with
  | nil => cases cs <;> exact zero
  | cons head _ ih =>
    cases cs with
    | nil => exact zero
    | cons c cs => exact sound.add (sound.scale c head) (ih cs)

theorem iterate {v v' e k} (h : R v e) (ok : D.iterate v k = .ok v') : R v' (k.repeat .agg e) := by
  induction k generalizing v' with
  | zero => cases ok; exact h
  | succ k ih =>
    simp only [Domain.iterate, bind_ok] at ok
    obtain ⟨_, before, _, _, last⟩ := ok
    exact sound.agg (ih before) last

theorem summed {M : Matrix} {f : V → Check V} {op : Expr K d → Expr K d} {v i} (h : Related R x es)
    (ok : D.summed M f x i = .ok v) (sum : op = .agg ∨ op = .total)
    (keeps : ∀ {v e v'}, R v e → f v = .ok v' → R v' (op e)) :
    R v (Checker.dot (M.row i) (es.map op)) := by
  cases empty : M.isEmpty
  · rw [Domain.summed, empty] at ok
    exact sound.swap sum (keeps (sound.dot h _) ok)
  · obtain rfl : M = #[] := Array.isEmpty_iff.mp empty
    cases ok
    exact sound.dot .nil []

theorem arguments {step : Step} (features : ∀ i, step = .feature i → i < d) (h : Related R x es)
    (ok : D.arguments x step = .ok y) : Related R y (step.arguments es) := by
  cases step <;> simp only [Domain.arguments, Step.arguments, bind_ok, pure_ok] at ok ⊢
  case one => exact ok ▸ .cons sound.one .nil
  case feature i =>
    obtain ⟨_, ok, rfl⟩ := ok
    rw [dif_pos (features i rfl)]
    exact .cons (sound.feature ⟨i, _⟩ ok) .nil
  case linear => exact ok ▸ .cons (sound.dot h _) .nil
  case agg => exact h.mapEach ok sound.iterate
  case total => exact h.mapEach ok sound.total
  case act => exact ok ▸ h
  case layer =>
    refine (Related.same _).mapEach ok fun same ok => ?_
    simp only [same, bind_ok, pure_ok] at ok
    obtain ⟨_, near, _, far, rfl⟩ := ok
    exact sound.add (sound.add (sound.dot h _) (sound.summed h near (.inl rfl) sound.agg))
      (sound.add (sound.summed h far (.inr rfl) sound.total) (sound.scale _ sound.one))

theorem step {earlier : Array (List V)} (features : e.features ≤ d)
    (h : ∀ i < earlier.size, Related R (earlier.getD i []) (e.units i))
    (ok : D.step e earlier = .ok y) : Related R y (e.units earlier.size) := by
  simp only [Domain.step, bind_ok, exists_unit, expect_ok] at ok
  obtain ⟨cites, x, derives, _, activates⟩ := ok
  have related := sound.arguments (fun _ eq => Nat.lt_of_lt_of_le (e.feature_lt eq) features)
    (.flatMap fun j mem => h j (by simpa using List.all_eq_true.mp cites j mem)) derives
  rw [e.units_eq cites]
  generalize e.activation earlier.size = σ at activates
  cases σ with
  | none => cases activates; exact related
  | some σ => exact related.mapEach activates sound.act

theorem steps {earlier result : Array (List V)} {remaining} (features : e.features ≤ d)
    (h : ∀ i < earlier.size, Related R (earlier.getD i []) (e.units i))
    (ok : D.steps e earlier remaining = .ok result) :
    ∀ i < earlier.size + remaining, Related R (result.getD i []) (e.units i) := by
  induction remaining generalizing earlier with
  | zero => cases ok; exact h
  | succ remaining ih =>
    simp only [Domain.steps, bind_ok, within_ok] at ok
    obtain ⟨next, first, rest⟩ := ok
    refine fun i _ => ih (fun i lt => ?_) rest i (by rw [Array.size_push]; omega)
    by_cases last : i = earlier.size
    · simpa [last] using sound.step features h first
    · simpa [Array.getElem?_push, last] using h i (by rw [Array.size_push] at lt; omega)

theorem run {v : V} (features : e.features ≤ d) (ok : D.run e = .ok v) : R v e.meaning := by
  simp only [Domain.run, bind_ok, pure_ok] at ok
  obtain ⟨result, ok, rfl⟩ := ok
  have related := sound.steps features (fun _ h =>
    absurd h (Nat.not_lt_zero _)) ok e.last (by omega)
  unfold Expression.meaning
  generalize result.getD e.last [] = x, e.units (K := K) (d := d) e.last = es at related
  cases related with
  | nil => exact sound.one
  | cons head => exact head

end Domain.Sound

end Checker
