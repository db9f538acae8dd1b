import Beyond.Family.Quotient
import Paper.Section8

/-! # Under a family's conditions, local vectors are closed under linear steps and both sums -/

namespace Beyond

open Paper Lean.Grind

variable {K : Type} [ArchimedeanField K] {d : Nat} {vars : List (Point K → K)}

/-- For each class, a function of N and θ. -/
abbrev FamilyVector (K : Type) := Nat → K → Point K → K

theorem trackVars_cylindrical {track : Nat} {a : Point K → K} (h : Poly (trackVars track) a) :
    Cylindrical a := by
  unfold trackVars at h
  split at h <;> simp [Cylindrical, h]

omit [ArchimedeanField K] in
theorem trackVars_sub (track : Nat) : [Point.α] ⊆ trackVars (K := K) track := by
  unfold trackVars
  split <;> simp

theorem A_sum {I : Type} {l : List I} {q : I → K → Point K → K} (h : ∀ i ∈ l, A vars (q i)) :
    A vars fun N θ => (l.map fun i => q i N θ).sum := by
  induction l with
  | nil => exact .const 0
  | cons i _ ih =>
    have ⟨head, tail⟩ := List.forall_mem_cons.mp h
    exact head.add (ih tail)

/-- Each of A₀, A₁ and A₂ is a ring. -/
theorem A_mul {p q : K → Point K → K} (hp : A vars p) (hq : A vars q) :
    A vars fun N θ => p N θ * q N θ := by
  obtain ⟨c, _, hp, eq⟩ := hp
  exact ((hq.scale c).add ⟨0, _, hp.mul hq.polyN, fun _ _ => rfl⟩).congr (by grind)

namespace Family

variable {F : Family K d} {q q' row : FamilyVector K} {r : Bool}

theorem groupSum_scale (g : Nat) (a : K) (x : Nat → K) :
    F.groupSum g (fun X => a * x X) = a * F.groupSum g x := by
  rw [groupSum, groupSum, ← sum_map_scale]
  exact sum_map_congr (by grind)

theorem groupSum_add (g : Nat) (x y : Nat → K) :
    F.groupSum g (fun X => x X + y X) = F.groupSum g x + F.groupSum g y := by
  simp only [groupSum, Semiring.left_distrib, sum_map_add]

theorem groupSum_agg (g : Nat) (N : K) (θ : Point K) (x : Nat → K) : F.groupSum g (F.agg N θ x) =
    (F.classes.map fun Y => F.groupSum g (F.matrix · Y N θ) * x Y).sum := by
  simp only [groupSum, agg, ← sum_map_scale]
  rw [sum_map_comm]
  refine sum_map_congr fun Y _ => ?_
  rw [CommSemiring.mul_comm _ (x Y), ← sum_map_scale]
  exact sum_map_congr (by grind)

/-- Such a row, times a local vector, is a combination of the groups' weighted sums. -/
theorem Combination.dot (h : F.Combination row) (isLocal : F.IsLocal q) :
    A₀ fun N θ => (F.classes.map fun Y => row Y N θ * q Y N θ).sum := by
  obtain ⟨factor, ring, eq⟩ := h
  obtain ⟨bound, below⟩ : ∃ bound, ∀ Y ∈ F.classes, F.group Y < bound := by
    induction F.classes with
    | nil => exact ⟨0, nofun⟩
    | cons X _ ih => exact ih.elim fun b _ => ⟨b + F.group X + 1, by grind⟩
  refine (A_sum (l := List.range bound) fun g _ => A_mul (ring g) (isLocal.2 g)).congr fun N θ => ?_
  simp only [groupSum, ← sum_map_scale, sum_map_filter, decide_eq_true_eq]
  rw [sum_map_comm]
  refine sum_map_congr fun Y mem => ?_
  rw [eq Y mem, Semiring.mul_assoc, ← sum_map_single List.nodup_range
    (f := fun g => factor g N θ * (F.weight Y * q Y N θ)) (List.mem_range.mpr (below Y mem))]
  exact sum_map_congr fun _ _ => by split <;> simp only [Semiring.mul_zero]

namespace IsLocal

/-- A vector whose entries are all in A₀. -/
theorem of_A₀ (h : ∀ X, A₀ (q X)) : F.IsLocal q :=
  ⟨fun X _ => (h X).mono (trackVars_sub _), fun _ => A_sum fun X _ => (h X).scale _⟩

theorem const (c : Nat → K) : F.IsLocal fun X _ _ => c X := of_A₀ fun _ => .const _

theorem scale (a : K) (h : F.IsLocal q) : F.IsLocal fun X N θ => a * q X N θ :=
  ⟨fun X mem => (h.1 X mem).scale a, fun g => by simpa only [groupSum_scale] using (h.2 g).scale a⟩

theorem add (h : F.IsLocal q) (h' : F.IsLocal q') : F.IsLocal fun X N θ => q X N θ + q' X N θ :=
  ⟨fun X mem => (h.1 X mem).add (h'.1 X mem),
    fun g => by simpa only [groupSum_add] using (h.2 g).add (h'.2 g)⟩

theorem agg (keeps : F.KeepsLocal r) (h : F.IsLocal q) :
    F.IsLocal fun X N θ => F.agg N θ (q · N θ) X := by
  have groups (g) : A₀ fun N θ => F.groupSum g (F.agg N θ (q · N θ)) := by
    simpa only [groupSum_agg] using (keeps.groups g).dot h
  refine ⟨fun X mem => ?_, groups⟩
  by_cases hub : F.track X = 0
  · -- The entry is its group's sum, up to the weight.
    obtain ⟨nonzero, alone⟩ := keeps.alone X mem hub
    refine (((groups (F.group X)).scale (F.weight X)⁻¹).mono (trackVars_sub _)).congr fun N θ => ?_
    simp only [groupSum, alone, List.map_cons, List.map_nil, List.sum_cons, List.sum_nil]
    grind
  refine A_sum fun Y other => ?_
  have entry := h.1 Y other
  rcases (keeps.apart X mem Y other).resolve_left hub with hub | same | zero
  · exact A_mul (keeps.ring X mem Y other) ((hub ▸ entry).mono (trackVars_sub _))
  · exact A_mul (keeps.ring X mem Y other) (same ▸ entry)
  · exact (A.const 0).congr fun N θ => by rw [zero, Semiring.zero_mul]

theorem total (sizes : F.Combination F.size) (h : F.IsLocal q) :
    F.IsLocal fun _ N θ => F.total N θ (q · N θ) := of_A₀ fun _ => sizes.dot h

end IsLocal

end Family

end Beyond
