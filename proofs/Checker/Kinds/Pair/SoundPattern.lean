import Checker.Kinds.Graph.Sound
import Checker.Kinds.Pair.Check

/-! # One node lies in an induced copy of the pattern, and the other in no copy -/

namespace Checker

open Paper Beyond List

variable {F H : ListedGraph}

theorem Pattern.checkCopy_sound {p : Pattern} {v : Fin H.nodes} (simple : p.graph.Simple)
    (simpleH : H.Simple) (ok : p.checkCopy H v = .ok ()) : InCopy true p.graph.graph H.graph v := by
  simp only [checkCopy, bind_ok, ensure_ok, exists_unit, Bool.and_eq_true, beq_iff_eq, all_eq_true,
    decide_eq_true_eq, contains_iff_mem, Prod.forall, mk_mem_zipIdx_iff_getElem?] at ok
  obtain ⟨⟨⟨length, inside⟩, nodup⟩, mem, edges⟩ := ok
  have lt (a : Fin p.graph.nodes) : a.val < p.copy.length := Nat.lt_of_lt_of_eq a.isLt length.symm
  refine ⟨fun a => ⟨p.copy[a.val]'(lt a), inside _ (getElem_mem _)⟩,
    fun a b same => ?_, ?_, fun a b => ?_⟩
  · exact Fin.ext ((getElem_inj nodup).mp (congrArg Fin.val same))
  · obtain ⟨a, lt, eq⟩ := getElem_of_mem mem
    exact ⟨⟨a, length ▸ lt⟩, Fin.ext eq⟩
  · rw [simple.adj, simpleH.adj,
      edges _ _ (getElem?_eq_getElem (lt a)) _ _ (getElem?_eq_getElem (lt b))]
    exact ⟨id, fun _ => id⟩

theorem ListedGraph.of_edges {R : Nat → Nat → Prop} (symm : ∀ {a b}, R a b → R b a)
    (all : ∀ a b, (a, b) ∈ H.edges → R a b) {a b} (h : H.joins a b) : R a b := by
  simp only [joins, Bool.or_eq_true, contains_iff_mem] at h
  exact h.elim (all a b) fun h => symm (all b a h)

/-- Along a walk, the sides alternate. -/
theorem ListedGraph.walk_parity {side : Nat → Bool} (flips : ∀ a b, F.joins a b → side a ≠ side b)
    {last a rest} (walk : F.isWalk last a rest) : side a = side last ↔ rest.length % 2 = 1 := by
  induction rest generalizing a with
  | nil => simpa using flips _ _ walk
  | cons b rest ih =>
    simp only [isWalk, Bool.and_eq_true] at walk
    rw [length_cons, show (rest.length + 1) % 2 = 1 ↔ ¬ rest.length % 2 = 1 by omega,
      ← ih walk.2, Bool.eq_not_of_ne (flips _ _ walk.1), Bool.not_eq]

theorem Absence.check_sound {absence : Absence} {w : Fin H.nodes} (simple : F.Simple)
    (simpleH : H.Simple)
    (connected : ∀ b < F.nodes, b = 0 ∨ ∃ a, (a, b) ∈ F.edges) (ok : absence.check F H w = .ok ()) :
    ¬ InCopy false F.graph H.graph w := by
  intro ⟨φ, injective, ⟨root, eq⟩, keeps⟩
  obtain ⟨ψ, extends'⟩ : ∃ ψ : Nat → Nat, ∀ a : Fin F.nodes, ψ a = φ a :=
    ⟨fun a => if h : a < F.nodes then φ ⟨a, h⟩ else 0, fun a => dif_pos a.isLt⟩
  have joins {a b} (h : F.joins a b) : H.joins (ψ a) (ψ b) := by
    have ⟨_, ha, hb⟩ := simple.of_joins h
    rw [extends' ⟨a, ha⟩, extends' ⟨b, hb⟩, ← simpleH.adj]
    exact (keeps _ _).1 ((simple.adj ..).trans h)
  cases absence <;> simp only [check, bind_ok, ensure_ok, exists_unit, all_eq_true,
    Prod.forall] at ok
  case odd sides cycle =>
    obtain ⟨bipartite, ok⟩ := ok
    split at ok
    · simp only [ensure_ok, Bool.and_eq_true, beq_iff_eq, bne_iff_ne] at ok bipartite
      have := (F.walk_parity (side := fun a => sides.getD (ψ a) false)
        (fun _ _ h => H.of_edges Ne.symm bipartite (joins h)) ok.2).mp rfl
      omega
    · cases ok
  case small part =>
    simp only [Bool.and_eq_true, decide_eq_true_eq, beq_iff_eq] at ok
    obtain ⟨⟨inside, short⟩, _, closed⟩ := ok
    have together (b : Nat) (lt : b < F.nodes) : part.contains (ψ b) = part.contains (ψ 0) := by
      induction b using Nat.strongRecOn with | _ b ih
      obtain rfl | ⟨a, edge⟩ := connected b lt
      · rfl
      · have smaller := (simple.edges a b edge).1
        rw [← ih a smaller (by omega)]
        exact (H.of_edges Eq.symm closed (joins (by simp [ListedGraph.joins, edge]))).symm
    have nodup : ((finRange F.nodes).map fun a => (φ a).val).Nodup :=
      (nodup_finRange _).map _ fun a b ne same => ne (injective a b (Fin.ext same))
    have := nodup.length_le_of_subset (l₂ := part) <| forall_mem_map.mpr fun a _ => by
      rw [← contains_iff_mem, ← extends', together _ a.isLt, ← together _ root.isLt, extends', eq,
        inside]
    rw [length_map, length_finRange] at this
    omega

end Checker
