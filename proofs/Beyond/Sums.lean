import Paper.Field

/-! # Sums over lists, and their grouping by class -/

namespace Beyond

open Paper Lean.Grind

variable {K : Type} [ArchimedeanField K] {V C : Type} {l : List V} {f g : V → K}

theorem sum_map_congr (h : ∀ v ∈ l, f v = g v) : (l.map f).sum = (l.map g).sum := by
  rw [List.map_congr_left h]

theorem sum_map_add : (l.map fun v => f v + g v).sum = (l.map f).sum + (l.map g).sum := by
  induction l <;> simp only [List.map_nil, List.sum_nil, List.map_cons, List.sum_cons] <;> grind

theorem sum_map_scale (a : K) : (l.map fun v => a * f v).sum = a * (l.map f).sum := by
  induction l <;> simp only [List.map_nil, List.sum_nil, List.map_cons, List.sum_cons] <;> grind

theorem sum_map_zero (h : ∀ v ∈ l, f v = 0) : (l.map f).sum = 0 := by
  rw [sum_map_congr h, sum_map_const, Semiring.mul_zero]

theorem sum_map_nonneg (h : ∀ v ∈ l, 0 ≤ f v) : 0 ≤ (l.map f).sum := by
  induction l <;> simp only [List.map_nil, List.sum_nil, List.map_cons, List.sum_cons] <;> grind

theorem le_sum_map (h : ∀ v ∈ l, 0 ≤ f v) {v : V} (mem : v ∈ l) : f v ≤ (l.map f).sum := by
  induction l with
  | nil => cases mem
  | cons u l ih =>
    have ⟨_, tail⟩ := List.forall_mem_cons.mp h
    have := sum_map_nonneg tail
    simp only [List.map_cons, List.sum_cons]
    grind

theorem sum_map_comm {m : List C} (f : V → C → K) :
    (l.map fun v => (m.map (f v)).sum).sum = (m.map fun c => (l.map (f · c)).sum).sum := by
  induction l with
  | nil => exact (sum_map_zero fun _ _ => rfl).symm
  | cons v l ih => simp only [List.map_cons, List.sum_cons, ih, sum_map_add]

theorem sum_map_filter (p : V → Bool) :
    ((l.filter p).map f).sum = (l.map fun v => if p v then f v else 0).sum := by
  induction l with
  | nil => rfl
  | cons v l ih => by_cases p v <;> simp [*, AddCommMonoid.zero_add]

theorem isInteger_sum (h : ∀ i ∈ l, IsInteger (f i)) :
    IsInteger (l.map f).sum := by
  induction l with
  | nil => exact ⟨0, Ring.intCast_zero.symm⟩
  | cons _ _ ih =>
    have ⟨head, tail⟩ := List.forall_mem_cons.mp h
    exact head.add (ih tail)

theorem sum_map_single [DecidableEq V] (nodup : l.Nodup) {v : V} (mem : v ∈ l) :
    (l.map fun u => if v = u then f u else 0).sum = f v := by
  induction l with
  | nil => cases mem
  | cons u l ih =>
    have ⟨fresh, tail⟩ := List.nodup_cons.mp nodup
    simp only [List.map_cons, List.sum_cons]
    by_cases same : v = u
    · rw [sum_map_zero (by grind)]; grind
    · rw [ih tail (by grind)]; grind

/-- A sum of values that depend on the class alone, grouped by class. -/
theorem sum_by_classes [DecidableEq C] {classes : List C} (nodup : classes.Nodup) {classOf : V → C}
    (mem : ∀ v, classOf v ∈ classes) (f : C → K) (l : List V) :
    (l.map fun v => f (classOf v)).sum =
      (classes.map fun Y => (l.countP (classOf · = Y) : Nat) * f Y).sum := by
  induction l with
  | nil => exact (sum_map_zero fun _ _ => by rw [List.countP_nil]; grind).symm
  | cons v l ih =>
    rw [List.map_cons, List.sum_cons, ih, ← sum_map_single (f := f) nodup (mem v), ← sum_map_add]
    refine sum_map_congr fun Y _ => ?_
    simp only [List.countP_cons, Semiring.natCast_add, decide_eq_true_eq]
    split <;> simp only [Semiring.natCast_zero, Semiring.natCast_one] <;> grind

end Beyond
