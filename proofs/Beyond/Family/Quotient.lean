import Beyond.Statements
import Beyond.Sums

/-! # Lemma 5.1 for any family: evaluation through the quotient matrix -/

namespace Beyond

open Paper

variable {K : Type} [ArchimedeanField K] {d : Nat}

namespace Family

variable (F : Family K d)

omit [ArchimedeanField K] in
theorem classes_nodup : F.classes.Nodup := List.nodup_range

/-- The vector Dx. -/
def agg (N : K) (θ : Point K) (x : Nat → K) (X : Nat) : K :=
  (F.classes.map fun Y => F.matrix X Y N θ * x Y).sum

def total (N : K) (θ : Point K) (x : Nat → K) : K :=
  (F.classes.map fun Y => F.size Y N θ * x Y).sum

/-- The value on a class, computed from the quotient matrix alone. -/
def value (N : K) (θ : Point K) : Expr K d → Nat → K
  | .one, _ => 1
  | .feature i, X => if F.feature X i then 1 else 0
  | .scale a e, X => a * value N θ e X
  | .add e₁ e₂, X => value N θ e₁ X + value N θ e₂ X
  | .agg e, X => F.agg N θ (value N θ e) X
  | .act σ e, X => σ (value N θ e X)
  | .total e, _ => F.total N θ (value N θ e)

end Family

namespace Member

variable {F : Family K d} {N : Nat} {θ : Point K} (G : Member F N θ)

theorem sum_neighbours (x : Nat → K) (v : G.V) :
    ((G.neighbours v).map fun u => x (G.classOf u)).sum = F.agg (N : K) θ x (G.classOf v) := by
  rw [sum_by_classes F.classes_nodup G.class_mem]
  exact sum_map_congr fun Y mem => by rw [G.equitable v Y mem]

theorem sum_nodes (x : Nat → K) :
    (G.nodes.map fun u => x (G.classOf u)).sum = F.total (N : K) θ x := by
  rw [sum_by_classes F.classes_nodup G.class_mem]
  exact sum_map_congr fun Y mem => by rw [G.class_size Y mem]

theorem value_eq (h : Expr K d) : G.value h = fun v => F.value (N : K) θ h (G.classOf v) := by
  unfold value
  induction h with funext v
  | feature i => rfl
  | _ => simp only [Expr.eval, Family.value, G.sum_neighbours, G.sum_nodes, *]

theorem booleanFeatures : BooleanFeatures (G := G.toGraph) G.features := fun v i => by
  grind [features]

end Member

end Beyond
