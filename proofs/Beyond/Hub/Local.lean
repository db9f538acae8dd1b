import Beyond.Hub.Quotient
import Paper.Section8

/-! # On a hub family, local vectors are closed under linear steps and both sums -/

namespace Beyond

open Paper

variable {K : Type} [ArchimedeanField K] {d : Nat}

abbrev HubVector (K : Type) := HubClass → K → Point K → K

/-- The parameters that the entry of a class may mention. -/
def HubClass.vars : HubClass → List (Point K → K)
  | core .W₁p | core .W₁m => [Point.u₁, Point.α]
  | core .W₂p | core .W₂m => [Point.u₂, Point.α]
  | _ => [Point.α]

theorem HubClass.cylindrical {X : HubClass} {a : Point K → K} (h : Poly X.vars a) :
    Cylindrical a := by
  rcases X with (_ | _ | _ | _ | _) | _ <;> simp only [vars] at h <;> simp [Cylindrical, h]

omit [ArchimedeanField K] in
theorem HubClass.OnHubSide.vars {X : HubClass} (h : X.OnHubSide) :
    X.vars (K := K) = [Point.α] := by
  cases X
  · cases h; rfl
  · rfl

theorem A₀_sum {I : Type} {l : List I} {q : I → K → Point K → K} (h : ∀ i, A₀ (q i)) :
    A₀ fun N θ => (l.map fun i => q i N θ).sum := by
  induction l with
  | nil => exact .const 0
  | cons i _ ih => exact (h i).add ih

/-- A sum over the classes, as that over the paper's five and that over the tree's. -/
theorem HubFamily.sum_classes (F : HubFamily d) (f : HubClass → K) : (F.classes.map f).sum =
    Class.sum (fun X => f (.core X)) +
      ((List.range F.treeClasses).map fun i => f (.tree i)).sum := by
  simp only [classes, List.cons_append, List.nil_append, List.map_cons, List.sum_cons, List.map_map,
    Class.sum, Function.comp_def]
  grind

namespace IsHubLocal

variable {q q' : HubVector K}

theorem entry (h : IsHubLocal q) : ∀ X : HubClass, A X.vars (q X)
  | .core .O => h.1.O
  | .core .W₁p => h.1.W₁p
  | .core .W₁m => h.1.W₁m
  | .core .W₂p => h.1.W₂p
  | .core .W₂m => h.1.W₂m
  | .tree i => h.2 i

theorem const (c : HubClass → K) : IsHubLocal fun X _ _ => c X := ⟨.const _, fun _ => .const _⟩

theorem scale (a : K) (h : IsHubLocal q) : IsHubLocal fun X N θ => a * q X N θ :=
  ⟨h.1.scale a, fun i => (h.2 i).scale a⟩

theorem add (h : IsHubLocal q) (h' : IsHubLocal q') : IsHubLocal fun X N θ => q X N θ + q' X N θ :=
  ⟨h.1.add h'.1, fun i => (h.2 i).add (h'.2 i)⟩

/-- A vector whose entries are all in A₀. -/
theorem of_A₀ (h : ∀ X, A₀ (q X)) : IsHubLocal q :=
  ⟨⟨h _, (h _).add (h _), (h _).add (h _), (h _).mono (by simp), (h _).mono (by simp),
    (h _).mono (by simp), (h _).mono (by simp)⟩, fun _ => h _⟩

theorem poly_twoα : Poly [Point.α] fun θ : Point K => 2 * θ.α := (Poly.const 2).mul (.var (by simp))

/-- D is the paper's matrix, and a correction that reads and writes the hub side alone. -/
theorem agg (F : HubFamily d) (h : IsHubLocal q) :
    IsHubLocal fun X N θ => F.agg N θ (q · N θ) X := by
  let core : HubVector K
    | .core X => ClassVector.agg (fun X => q (.core X)) X
    | .tree _ => fun _ _ => 0
  let fromO : HubVector K := fun X N θ => match X with
    | .core X => if X = .O ∧ 0 < F.treeClasses then -1 * (N * (2 * θ.α) * q (.core .O) N θ) else 0
    | .tree i => if i = 0 then q (.core .O) N θ else 0
  have hCore : IsHubLocal core := ⟨h.1.agg, fun _ => .const 0⟩
  have hO : IsHubLocal fromO := of_A₀ fun X => by
    cases X <;> simp only [fromO] <;> split
    · exact (h.1.O.mul_N poly_twoα).scale _
    · exact .const 0
    · exact h.1.O
    · exact .const 0
  have hTrees : IsHubLocal fun X N θ =>
      ((List.range F.treeClasses).map fun j => F.matrix N θ X (.tree j) * q (.tree j) N θ).sum :=
    of_A₀ fun X => A₀_sum fun j => by
      cases X <;> simp only [HubFamily.matrix]
      · split
        · exact ((h.2 j).mul_N poly_twoα).congr (by grind)
        · exact (h.2 j).scale _
      · exact (h.2 j).scale _
  refine cast (congrArg IsHubLocal ?_) ((hCore.add hO).add hTrees)
  funext X N θ
  rw [HubFamily.agg, F.sum_classes]
  congr 1
  rcases X with (_ | _ | _ | _ | _) | _ <;>
    simp [core, fromO, ClassVector.agg, Class.sum, HubFamily.matrix, quotientMatrix] <;> grind

theorem total (F : HubFamily d) (h : IsHubLocal q) :
    IsHubLocal fun _ N θ => F.total N θ (q · N θ) := by
  refine of_A₀ fun _ => ?_
  simp only [HubFamily.total, F.sum_classes, Class.sum, HubFamily.size]
  refine A.add ((((h.1.O.add h.1.w₁).add h.1.w₂).mul_N (.const 2)).congr (by grind)) ?_
  exact A₀_sum fun i =>
    ((((h.2 i).mul_N poly_twoα).mul_N (.const 2)).scale (F.count i : K)).congr (by grind)

end IsHubLocal

end Beyond
