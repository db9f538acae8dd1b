import Beyond.Refinement
import Checker.Kinds.Pair.SoundPattern

/-! # An accepted indistinguishable pair holds -/

namespace Checker

open Paper Beyond List

variable {K : Type} [ArchimedeanField K] {d : Nat} {c : Pair}

theorem Pair.agree {S : Type} {same : S → S → Bool} {l signature}
    (h : agreeByClass same (c.signed l signature)) {g g'} {v : Fin (c.graph g).nodes}
    {v' : Fin (c.graph g').nodes} (eq : c.colour l g v = c.colour l g' v') :
    ∃ first, same (signature g v) first ∧ same (signature g' v') first := by
  have each (g) (v : Fin (c.graph g).nodes) := all_eq_true.mp h (c.colour l g v, signature g v)
    (mem_flatMap.mpr ⟨g, by cases g <;> simp, mem_map.mpr ⟨v, mem_range.mpr v.isLt, rfl⟩⟩)
  obtain ⟨first, found, agrees⟩ := (Option.any_eq_true ..).mp (each g v)
  have agrees' := each g' v'
  rw [← eq, found] at agrees'
  exact ⟨_, agrees, agrees'⟩

theorem Pair.colour_stable (unbounded : c.layers = none) (l : Nat) : c.colour l = c.colour 0 := by
  funext g v
  simp [colour, classes, unbounded]

theorem Pair.simple (ok : c.checkPartitions = .ok ()) : ∀ g, (c.graph g).Simple := by
  simp only [checkPartitions, bind_ok] at ok
  obtain ⟨_, first, _, second, _⟩ := ok
  exact Bool.rec (ListedGraph.adjacency_ok first).1 (ListedGraph.adjacency_ok second).1

theorem Pair.refines {L : Nat} (ok : c.checkPartitions = .ok ())
    (covers : c.layers = none ∨ c.layers = some L) :
    Refines (G := fun g => (c.graph g).graph) (K := K) (d := d) (fun g => (c.graph g).γ) L
      fun l g v => c.colour l g v.val := by
  have simple := c.simple ok
  simp only [checkPartitions, bind_ok, exists_unit, ensure_ok, each_ok, mem_range] at ok
  obtain ⟨first, listed₁, second, listed₂, _, features, rounds, _⟩ := ok
  have near (g) (v : Fin (c.graph g).nodes) :
      (bif g then second else first).getD v [] = (c.graph g).neighbours v := by
    have : (bif g then second else first) = (range (c.graph g).nodes).map (c.graph g).neighbours :=
      match g with
      | false => (ListedGraph.adjacency_ok listed₁).2
      | true => (ListedGraph.adjacency_ok listed₂).2
    simp [this]
  refine ⟨fun g g' v v' same => funext fun i => ?_, fun l lt g g' v v' same => ?_⟩
  · obtain ⟨_, eq, eq'⟩ := c.agree features same
    have row (G : ListedGraph) (v) :
      G.feature i v = (G.features.map (·.getD v false)).getD i false := by
      simp only [ListedGraph.feature, getD_eq_getElem?_getD, getElem?_map]
      cases G.features[i.val]? <;> rfl
    simp only [ListedGraph.γ, row, eq_of_beq eq, eq_of_beq eq']
  · obtain ⟨k, before, after, round⟩ : ∃ k, c.colour l = c.colour k ∧
        c.colour (l + 1) = c.colour (k + 1) ∧ k < c.layers.getD 1 := by
      rcases covers with unbounded | bounded
      · exact ⟨0, c.colour_stable unbounded l, by simp [c.colour_stable unbounded (_ + 1)],
          by simp [unbounded]⟩
      · exact ⟨l, rfl, rfl, by simpa [bounded]⟩
    rw [after] at same
    obtain ⟨_, agrees, agrees'⟩ := c.agree (ensure_ok.mp (rounds k round)) same
    simp only [near, Bool.and_eq_true, beq_iff_eq, isPerm_iff] at agrees agrees'
    rw [before]
    exact ⟨agrees.1.trans agrees'.1.symm,
      (((simple g).perm _ v).trans agrees.2).trans (((simple g').perm _ v').trans agrees'.2).symm⟩

/-- The last partition determines a network's values. With `total`, its classes have one size. -/
theorem Pair.determines {f : Query K d} (ok : c.checkPartitions = .ok ()) (covers : c.Covers f) :
    let last (g) (v : Fin (c.graph g).nodes) := c.colour (c.layers.getD 0) g v
    Determines (G := fun g => (c.graph g).graph) last (fun g => f (c.graph g).graph (c.graph g).γ) ∧
    (c.total → ∀ g g', (finRange _).map (last g) ~ (finRange _).map (last g')) := by
  obtain ⟨L, covers, network⟩ := covers
  have refines := c.refines (K := K) (d := d) ok covers
  have last : c.colour (c.layers.getD 0) = c.colour L := by
    rcases covers with unbounded | bounded
    · simp [unbounded, c.colour_stable unbounded L]
    · simp [bounded]
  simp only [checkPartitions, bind_ok, exists_unit, ensure_ok, when_ok, isPerm_iff,
    ListedGraph.map_range, last] at ok ⊢
  obtain ⟨_, _, _, _, _, _, _, sizes⟩ := ok
  have sizes (total : c.total) :
    ∀ g g', ((finRange (c.graph g).nodes).map fun v => c.colour L g v.val) ~
      (finRange (c.graph g').nodes).map fun v => c.colour L g' v.val
    | false, false | true, true => .refl _
    | false, true => sizes total
    | true, false => (sizes total).symm
  exact ⟨refines.determines sizes network (Nat.le_refl L), sizes⟩

theorem Pattern.check_sound {p : Pattern} {v : Fin c.first.nodes} {w : Fin c.second.nodes}
    (simple : ∀ g, (c.graph g).Simple) (ok : p.check c v w = .ok ()) :
    (InCopy true p.graph.graph c.first.graph v ∧ ¬ InCopy false p.graph.graph c.second.graph w) ∧
    c.first.features = [] ∧ c.second.features = [] := by
  simp only [check, bind_ok, exists_unit, ensure_ok] at ok
  obtain ⟨_, adjacency, plain, connected, copy, absence⟩ := ok
  have pattern := (ListedGraph.adjacency_ok adjacency).1
  exact ⟨⟨checkCopy_sound pattern (simple false) copy,
    Absence.check_sound pattern (simple true) (by simpa using connected) absence⟩,
    by simpa using plain⟩

theorem indistinguishable_holds (ok : checkIndistinguishable c = .ok ()) : c.Holds K := by
  obtain ⟨_, partitions, ok⟩ := bind_ok.mp ok
  have nodes (a b) (found : c.nodes = some (a, b)) :
    ∃ (v : Fin c.first.nodes) (w : Fin c.second.nodes),
      v.val = a ∧ w.val = b ∧
      (∀ d (f : Query K d), c.Covers f →
        f c.first.graph c.first.γ v = f c.second.graph c.second.γ w) ∧
      ∀ p, c.pattern = some p → p.check c v w = .ok () := by
    simp only [found, bind_ok, exists_unit, ensure_ok, Bool.and_eq_true, decide_eq_true_eq,
      beq_iff_eq,
      each_ok, within_ok, Option.mem_toList] at ok
    exact ⟨⟨a, ok.1.1⟩, ⟨b, ok.1.2⟩, rfl, rfl, fun _ _ covers =>
      (c.determines partitions covers).1 false true ⟨a, _⟩ ⟨b, _⟩ ok.2.1, ok.2.2⟩
  refine ⟨fun a b found => ?_, fun total d f covers => ?_, fun p found unbounded total => ?_⟩
  · obtain ⟨v, w, hv, hw, agree, pattern⟩ := nodes a b found
    exact ⟨v, w, hv, hw, agree, fun p found =>
      (p.check_sound (c.simple partitions) (pattern p found)).1⟩
  · have ⟨determines, sizes⟩ := c.determines partitions covers
    exact determines.perm (g := false) (g' := true) (sizes total false true)
  · obtain _ | ⟨⟨a, b⟩, named⟩ := c.nodes.eq_none_or_eq_some
    · simp [*] at ok
    obtain ⟨v, w, _, _, agree, pattern⟩ := nodes a b named
    obtain ⟨copies, plain₁, plain₂⟩ := p.check_sound (c.simple partitions) (pattern p found)
    refine ⟨c.first.graph, c.second.graph, v, w, copies.1, copies.2, fun d l f network => ?_⟩
    have zero {G : ListedGraph} (plain : G.features = []) :
      G.γ (K := K) (d := d) = fun _ _ => 0 := by
      funext v i
      simp [ListedGraph.γ, ListedGraph.feature, plain]
    exact zero plain₁ ▸ zero plain₂ ▸ agree d f ⟨l, .inl unbounded, total ▸ network⟩

end Checker
