import Beyond.Statements
import Paper.Field

/-! # Networks that never count cannot tell two regular graphs apart -/

namespace Beyond

open Paper Lean.Grind

variable {K : Type} [ArchimedeanField K] {d : Nat}

theorem Regular.scope {G : Graph} (h : Regular G) (s : Scope) (v : G.V) :
    ∃ size, 0 < size ∧ ∀ u, (s.nodes G u).length = size := by
  obtain ⟨degree, pos, regular⟩ := h
  cases s with
  | neighbours => exact ⟨degree, pos, regular⟩
  | withSelf => exact ⟨degree + 1, by omega, fun u => congrArg (· + 1) (regular u)⟩
  | all => exact ⟨_, List.length_pos_of_mem (G.complete v), fun _ => rfl⟩

theorem NeverCounts.constant {f : Query K d} (h : NeverCounts f) (a : Fin d → K) (nodes : Nat) :
    ∃ c, ∀ G, Regular G ∧ G.nodes.length = nodes → ∀ v, f G (fun _ => a) v = c := by
  induction h with
  | feature i => exact ⟨a i, fun _ _ _ => rfl⟩
  | apply f _ ih =>
    obtain ⟨c, eq⟩ := Classical.axiomOfChoice ih
    exact ⟨f c, fun G regular v => by simp only [eq _ G regular]⟩
  | mean s w m _ ih =>
    obtain ⟨c, eq⟩ := Classical.axiomOfChoice ih
    refine ⟨w c c * m c c / w c c, fun G regular v => ?_⟩
    obtain ⟨size, pos, length⟩ := regular.1.scope s v
    have cancel := Field.mul_inv_cancel (Std.ne_of_lt (cast_pos (K := K) pos)).symm
    unfold message
    simp only [eq _ G regular, sum_map_const, length, Field.div_eq_mul_inv, Field.inv_mul]
    generalize (size : K)⁻¹ = s', (w c c)⁻¹ = w' at cancel ⊢
    clear eq
    grind
  | select s f m _ ih =>
    obtain ⟨c, eq⟩ := Classical.axiomOfChoice ih
    refine ⟨f (· = m c c), fun G regular v => congrArg f (funext fun y => ?_)⟩
    obtain ⟨size, pos, length⟩ := regular.1.scope s v
    unfold message
    simp only [eq _ G regular, List.map_const', length, List.mem_replicate, Nat.ne_of_gt pos, ne_eq,
      not_false_eq_true, true_and]
  | normalise s weight m normalised _ ih =>
    obtain ⟨c, eq⟩ := Classical.axiomOfChoice ih
    refine ⟨m c c, fun G regular v => ?_⟩
    obtain ⟨size, pos, length⟩ := regular.1.scope s v
    simp only [message, eq _ G regular, sum_map_const, length, ← Semiring.mul_assoc,
      normalised size pos, Semiring.one_mul]
  | pool f _ ih =>
    obtain ⟨c, eq⟩ := Classical.axiomOfChoice ih
    exact ⟨f c (.replicate nodes c), fun G regular v => by
      simp only [eq _ G regular, List.map_const', regular.2]⟩

theorem regular_graphs_agree : Regular_Graphs_Agree K := by
  intro _ _ a G G' h regular regular' size v v'
  obtain ⟨_, eq⟩ := h.constant a G'.nodes.length
  exact (eq G ⟨regular, size⟩ v).trans (eq G' ⟨regular', rfl⟩ v').symm

/-- Six nodes on a circle, each joined to those at most `reach` steps away: C₆ for 1, K₆ for 3. -/
abbrev sixNodes (reach : Nat) : Graph where
  V := Fin 6
  nodes := List.finRange 6
  nodup := List.nodup_finRange 6
  complete := List.mem_finRange
  adj u v := u ≠ v ∧ ((u - v).val ≤ reach ∨ (v - u).val ≤ reach)
  symm u v := by simp only [ne_comm, or_comm]
  loopless := by simp

theorem eStar_regular {G : Graph} {degree : Nat} (pos : 0 < degree)
    (regular : ∀ v, G.degree v = degree) (v : G.V) :
    eStar.eval G (fun _ _ => (0 : K)) v = 4 - (degree : K) := by
  have : ((1 : Nat) : K) ≤ degree := cast_le pos
  unfold Graph.degree at regular
  simp only [eStar, Expr.sub, Expr.eval, sum_map_const, regular]
  rw [relu, if_pos (by grind)]
  grind

theorem never_counts_misses_estar : Never_Counts_Misses_EStar K := by
  intro f h computes
  have cycle : ∀ v, (sixNodes 1).degree v = 2 := by decide
  have clique : ∀ v, (sixNodes 3).degree v = 5 := by decide
  have onCycle := computes (sixNodes 1) (fun _ _ => 0) (fun _ _ => .inl rfl) 0
  have onClique := computes (sixNodes 3) (fun _ _ => 0) (fun _ _ => .inl rfl) 0
  rw [regular_graphs_agree 1 f _ (sixNodes 1) (sixNodes 3) h ⟨2, by decide, cycle⟩
    ⟨5, by decide, clique⟩ rfl 0 0, onClique, eStar_regular (by decide) cycle,
    eStar_regular (by decide) clique] at onCycle
  clear onClique computes
  grind

end Beyond
