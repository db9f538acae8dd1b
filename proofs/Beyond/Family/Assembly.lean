import Paper.Statements

/-! # A graph put together from classes of numbered nodes, and edges between each two classes -/

namespace Beyond

open Paper List

/-- Class X has the nodes (X, 0), …, (X, size X − 1). -/
structure Assembly (C : Type) where
  classes : List C
  nodup : classes.Nodup
  size : C → Nat
  edge : C → C → Nat → Nat → Bool
  symm : ∀ X Y a b, edge X Y a b = edge Y X b a
  loopless : ∀ X a, edge X X a a = false

namespace Assembly

variable {C : Type} (A : Assembly C)

def pairs : List (C × Nat) := A.classes.flatMap fun X => (range (A.size X)).map (X, ·)

theorem mem_pairs {X : C} {a : Nat} : (X, a) ∈ A.pairs ↔ X ∈ A.classes ∧ a < A.size X := by
  simp [pairs]

theorem pairs_nodup : A.pairs.Nodup :=
  pairwise_flatMap.mpr ⟨fun _ _ => nodup_range.map _ (by simp), A.nodup.imp (by grind)⟩

def graph : Graph where
  V := { v // v ∈ A.pairs }
  nodes := A.pairs.attach
  nodup := (pairwise_map (f := Subtype.val) (R := (· ≠ ·)).mp
    (by rw [attach_map_subtype_val]; exact A.pairs_nodup)).imp (by grind)
  complete := mem_attach _
  adj u v := A.edge u.1.1 v.1.1 u.1.2 v.1.2
  symm _ _ := A.symm ..
  loopless _ := A.loopless ..

variable [DecidableEq C]

theorem countP_nodes {Y : C} (mem : Y ∈ A.classes) (p : C → Nat → Bool) :
    A.graph.nodes.countP (fun v => v.1.1 = Y && p v.1.1 v.1.2) =
    (range (A.size Y)).countP (p Y) := by
  refine (countP_attach (l := A.pairs) (p := fun v => v.1 = Y && p v.1 v.2)).trans ?_
  have nodup := A.nodup
  unfold pairs
  generalize A.classes = classes at mem nodup
  induction classes with
  | nil => cases mem
  | cons X rest ih =>
    have ⟨fresh, tail⟩ := nodup_cons.mp nodup
    rw [flatMap_cons, countP_append, countP_map]
    by_cases same : X = Y
    · rw [(countP_eq_zero (l := flatMap _ _)).mpr (by grind)]
      simp [same, Function.comp_def]
    · rw [ih (by grind) tail]
      simp [same]

theorem countP_neighbours {Y : C} (mem : Y ∈ A.classes) (v : A.graph.V) :
    (A.graph.neighbours v).countP (·.1.1 = Y) =
    (range (A.size Y)).countP (A.edge v.1.1 Y v.1.2) := by
  rw [Graph.neighbours, countP_filter]
  exact A.countP_nodes mem fun Y b => A.edge v.1.1 Y v.1.2 b

end Assembly

end Beyond
