import Checker.Kinds.Graph.Check
import Checker.Sound.Basic

/-! # The listed neighbours are those of the graph -/

namespace Checker.ListedGraph

open Paper List

variable {g : ListedGraph} {all : List (List Nat)}

structure Simple (g : ListedGraph) : Prop where
  edges : ∀ a b, (a, b) ∈ g.edges → a < b ∧ b < g.nodes
  nodup : ∀ v < g.nodes, (g.neighbours v).Nodup

theorem adjacency_ok (ok : g.adjacency = .ok all) :
    g.Simple ∧ all = (range g.nodes).map g.neighbours := by
  simp only [adjacency, bind_ok, expect_ok, exists_unit, pure_ok] at ok
  obtain ⟨_, edges, _, nodup, rfl⟩ := ok
  exact ⟨⟨by simpa using edges, by simpa using nodup⟩, rfl⟩

theorem Simple.of_joins (simple : g.Simple) {a b : Nat} (h : g.joins a b) :
    a ≠ b ∧ a < g.nodes ∧ b < g.nodes := by
  simp only [joins, Bool.or_eq_true, contains_iff_mem] at h
  rcases h with h | h <;> have := simple.edges _ _ h <;> omega

theorem Simple.adj (simple : g.Simple) (u v : Fin g.nodes) : g.graph.adj u v = g.joins u v := by
  simpa [Fin.ext_iff] using fun h => (simple.of_joins h).1

theorem mem_neighbours {u v : Nat} : u ∈ g.neighbours v ↔ g.joins v u := by
  simp only [neighbours, joins, mem_filterMap, Bool.or_eq_true, contains_iff_mem, Prod.exists,
    cond_eq_ite, Nat.beq_eq]
  grind

theorem Simple.perm (simple : g.Simple) {α : Type} (f : Nat → α) (v : Fin g.nodes) :
    (g.graph.neighbours v).map (fun u => f u.val) ~ (g.neighbours v).map f := by
  suffices (g.graph.neighbours v).map Fin.val ~ g.neighbours v by
    simpa only [map_map, Function.comp_def] using this.map f
  refine (perm_ext_iff_of_nodup ?_ (simple.nodup v v.isLt)).mpr fun u => ?_
  · exact ((nodup_finRange _).filter _).map _ fun _ _ ne eq => ne (Fin.ext eq)
  · rw [mem_neighbours, mem_map]
    exact ⟨fun ⟨w, mem, eq⟩ => eq ▸ simple.adj v w ▸ (mem_filter.mp mem).2, fun h =>
      ⟨⟨u, (simple.of_joins h).2.2⟩, mem_filter.mpr ⟨mem_finRange _, (simple.adj ..).trans h⟩, rfl⟩⟩

theorem map_range {α : Type} (n : Nat) (f : Nat → α) :
    (range n).map f = (finRange n).map fun v => f v.val :=
  ext_getElem (by simp) (by simp)

theorem booleanFeatures {K : Type} [ArchimedeanField K] {d : Nat} (g : ListedGraph) :
    BooleanFeatures (G := g.graph) (g.γ (K := K) (d := d)) := fun v i => by grind [γ]

end Checker.ListedGraph
