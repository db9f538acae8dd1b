import Beyond.Hub.Assembly
import Beyond.Hub.Quotient
import Paper.Section4

/-! # The graphs of a hub family exist -/

namespace Beyond

open Paper List Lean.Grind

variable {K : Type} [ArchimedeanField K] {d N : Nat} {θ θ' : Point K}

/-- The edges of the paper's construction, between numbered nodes. -/
def coreEdge (B : Blueprint N θ) (X Y : Class) (a b : Nat) : Bool :=
  if h : a < 2 * N ∧ b < 2 * N then B.edge ⟨a, h.1⟩ ⟨b, h.2⟩ X Y else false

theorem countP_coreEdge (B : Blueprint N θ) (X Y : Class) {a : Nat} (lt : a < 2 * N) :
    ((range (2 * N)).countP (coreEdge B X Y a) : Nat) = quotientMatrix (N : K) θ X Y := by
  rw [← B.countP_edge ⟨a, lt⟩,
    ← countP_reindex Fin.val Fin.isLt (fun _ _ => Fin.ext) fun k lt => ⟨⟨k, lt⟩, rfl⟩]
  simp [coreEdge, lt]

namespace HubFamily

variable (F : HubFamily d)

/-- Node `b` of class `j` is a child of node `a` of class `i`. -/
def isChild (i j a b : Nat) : Bool := i < j && F.links j i = 1 && b / F.links i j = a

/-- The paper's gadgets `B`, with `t` trees on each node of O. -/
def assembly (B : Blueprint N θ) (t : Nat) : Assembly HubClass where
  classes := F.classes
  nodup := F.classes_nodup
  size | .core _ => 2 * N | .tree i => 2 * N * t * F.count i
  edge
    | .core X, .core Y, a, b => coreEdge B X Y a b
    | .core X, .tree j, a, b => X = .O ∧ j = 0 ∧ b / t = a
    | .tree i, .core Y, a, b => Y = .O ∧ i = 0 ∧ a / t = b
    | .tree i, .tree j, a, b => F.isChild i j a b || F.isChild j i b a
  symm
    | .core X, .core Y, a, b => by
      simp only [coreEdge]
      split
      · rw [dif_pos (by omega)]; exact B.graph.symm (X, _) (Y, _)
      · rw [dif_neg (by omega)]
    | .core _, .tree _, _, _ | .tree _, .core _, _, _ => rfl
    | .tree _, .tree _, _, _ => Bool.or_comm ..
  loopless
    | .core X, a => by
      simp only [coreEdge]
      split
      · exact B.graph.loopless (X, _)
      · rfl
    | .tree _, _ => by simp [isChild]

variable {F}

theorem countP_treeEdge (consistent : F.Consistent) {i j n a : Nat} (hi : i < F.treeClasses)
    (hj : j < F.treeClasses) (lt : a < n * F.count i) :
    (range (n * F.count j)).countP (fun b => F.isChild i j a b || F.isChild j i b a) =
      F.links i j := by
  obtain before | rfl | after := Nat.lt_trichotomy i j
  · rcases (consistent.2 j hj).2.2 i before with ⟨down, up⟩ | ⟨up, count⟩
    · simp [isChild, down, up]
    · simpa [isChild, before, Nat.lt_asymm before, up, count, ← Nat.mul_assoc]
        using countP_children (c := F.links i j) lt
  · simp [isChild, (consistent.2 i hi).2.1]
  · rcases (consistent.2 i hi).2.2 j after with ⟨down, up⟩ | ⟨up, count⟩
    · simp [isChild, down, up]
    · rw [count, ← Nat.mul_assoc] at lt
      simpa [isChild, after, Nat.lt_asymm after, up] using countP_parent lt

/-- The point whose gadgets the family uses: with trees, the graph inside O has degree 0. -/
def corePoint (F : HubFamily d) (θ : Point K) : Point K :=
  { θ with α := if F.treeClasses = 0 then θ.α else 0 }

theorem countP_edge (consistent : F.Consistent) (B : Blueprint N (F.corePoint θ)) {t a : Nat}
    (degree : 2 * N * θ.α = t) {X Y : HubClass} (hX : X ∈ F.classes) (hY : Y ∈ F.classes)
    (lt : a < (F.assembly B t).size X) :
    ((range ((F.assembly B t).size Y)).countP ((F.assembly B t).edge X Y a) : Nat) =
      F.matrix (N : K) θ X Y := by
  cases X <;> cases Y <;> simp only [assembly, matrix, tree_mem] at hX hY lt ⊢
  case core.core X Y =>
    rw [countP_coreEdge B X Y lt]
    cases X <;> cases Y <;> simp [quotientMatrix, corePoint]
    grind
  case core.tree X j =>
    split
    · simp only [true_and, consistent.1, Nat.mul_one, countP_children lt, *]
    · rw [countP_eq_zero.mpr (by grind), Semiring.natCast_zero]
  case tree.core i Y =>
    split
    · rename_i root
      rw [root.1, consistent.1, Nat.mul_one] at lt
      simp only [true_and, countP_parent lt, root, Semiring.natCast_one]
    · rw [countP_eq_zero.mpr (by grind), Semiring.natCast_zero]
  case tree.tree i j => rw [countP_treeEdge consistent hX hY lt]

def graph (consistent : F.Consistent) (B : Blueprint N (F.corePoint θ)) {t : Nat}
    (degree : 2 * N * θ.α = t) : HubGraph F N θ where
  toGraph := (F.assembly B t).graph
  classOf v := v.1.1
  class_mem v := ((F.assembly B t).mem_pairs.mp v.2).1
  class_size X mem := by
    have count := (F.assembly B t).countP_nodes mem fun _ _ => true
    simp only [Bool.and_true, countP_true, length_range] at count
    rw [count]
    cases X <;> simp only [assembly, size, degree] <;> grind
  equitable v Y mem := by
    have ⟨hX, lt⟩ := (F.assembly B t).mem_pairs.mp v.2
    rw [← countP_edge consistent B degree hX mem lt, ← Assembly.countP_neighbours _ mem]

end HubFamily

theorem hub_family_exists : Hub_Family_Exists K := by
  intro d F θ N consistent inTheta adm
  simp only [HubFamily.InTheta, Point.InTheta] at inTheta
  have degree_pos : 0 < N * θ.α := mul_pos (cast_pos adm.1) (by grind)
  obtain ⟨t, degree⟩ := adm.2.2.2.exists_nat (by grind)
  have t_pos : 0 < t := OrderedRing.lt_of_natCast_lt_natCast (R := K) _ _ (by grind)
  have core : Admissible (F.corePoint θ) N := ⟨adm.1, adm.2.1, adm.2.2.1, by
    simp only [HubFamily.corePoint]
    split
    · exact adm.2.2.2
    · exact ⟨0, by grind⟩⟩
  obtain ⟨B⟩ : Nonempty (Blueprint N (F.corePoint θ)) := by
    apply Blueprint.nonempty core <;> simp only [HubFamily.corePoint] <;> grind
  refine ⟨F.graph consistent B degree, fun X mem =>
    ⟨⟨(X, 0), (Assembly.mem_pairs _).mpr ⟨mem, ?_⟩⟩, rfl⟩⟩
  have size : 0 < 2 * N := Nat.mul_pos (by decide) adm.1
  cases X with
  | core => exact size
  | tree i => exact Nat.mul_pos (Nat.mul_pos size t_pos) (consistent.2 i (by simpa using mem)).1

end Beyond
