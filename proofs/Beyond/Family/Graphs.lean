import Beyond.Family.Assembly
import Beyond.Family.Quotient
import Paper.Section4

/-! # Where a family's counts fit, it has a graph -/

namespace Beyond

open Paper List Lean.Grind

/-! ## Between two classes: the edges are dealt out in turn

Node i of the first class has the edges i·p, …, i·p + p − 1, and edge e ends at node e mod b. -/

def dealt (p b i j : Nat) : Bool := (range p).any fun t => (i * p + t) % b = j

theorem countP_eq_any {l : List Nat} {P : Nat → Bool} (nodup : l.Nodup)
    (unique : ∀ s ∈ l, ∀ t ∈ l, P s → P t → s = t) : l.countP P = if l.any P then 1 else 0 := by
  induction l with
  | nil => rfl
  | cons a l ih =>
    rw [countP_cons, ih (by grind) (by grind), any_cons]
    grind

theorem mod_injective {b c s t : Nat} (hs : s < b) (ht : t < b) (eq : (c + s) % b = (c + t) % b) :
    s = t := by
  have up := Nat.sub_mod_eq_zero_of_mod_eq eq
  have down := Nat.sub_mod_eq_zero_of_mod_eq eq.symm
  rw [Nat.mod_eq_of_lt (by omega)] at up down
  omega

theorem countP_dealt_from {p b : Nat} (le : p ≤ b) (i : Nat) :
    (range b).countP (dealt p b i) = p := by
  have ends : (range b).filter (dealt p b i) ~ (range p).map fun t => (i * p + t) % b := by
    refine (perm_ext_iff_of_nodup (nodup_range.filter _) (pairwise_map.mpr ?_)).mpr fun j => ?_
    · exact nodup_range.imp_of_mem fun _ _ ne eq => ne (mod_injective (by grind) (by grind) eq)
    · simp only [mem_filter, mem_range, dealt, any_eq_true, decide_eq_true_eq, mem_map]
      exact ⟨And.right, fun ⟨t, lt, eq⟩ => ⟨eq ▸ Nat.mod_lt _ (by omega), t, lt, eq⟩⟩
  rw [countP_eq_length_filter, ends.length_eq, length_map, length_range]

theorem countP_dealt_to {p b : Nat} (le : p ≤ b) (j a : Nat) :
    (range a).countP (dealt p b · j) = (range (a * p)).countP (· % b = j) := by
  induction a with
  | zero => simp
  | succ a ih =>
    rw [range_succ, countP_append, ih, Nat.succ_mul, range_add, countP_append, countP_map,
      countP_singleton, countP_eq_any (l := range p) nodup_range]
    · rfl
    · simp only [mem_range, Function.comp, decide_eq_true_eq]
      exact fun s _ t _ hs ht => mod_injective (by omega) (by omega) (hs.trans ht.symm)

theorem countP_mod {b j : Nat} (lt : j < b) (q : Nat) : (range (b * q)).countP (· % b = j) = q := by
  induction q with
  | zero => simp
  | succ q ih =>
    rw [Nat.mul_succ, range_add, countP_append, ih, countP_map,
      countP_congr (q := (· == j)) (by simp +contextual [Nat.mod_eq_of_lt]), ← count, count_range,
      if_pos lt]

/-! ## Inside a class: Lemma 4.1 -/

theorem exists_regular {n p : Nat} (even : p = 0 ∨ n % 2 = 0) (lt : p < n) :
    ∃ edge : Nat → Nat → Bool, (∀ a b, edge a b = edge b a) ∧ (∀ a, edge a a = false) ∧
      ∀ a < n, (range n).countP (edge a) = p := by
  rcases even with rfl | even
  · exact ⟨fun _ _ => false, by simp⟩
  obtain ⟨edge, symm, loopless, regular⟩ := lemma_4_1_regular n p even lt
  refine ⟨fun a b => if h : a < n ∧ b < n then edge ⟨a, h.1⟩ ⟨b, h.2⟩ else false,
    by grind, by grind, fun a lt => ?_⟩
  rw [← regular ⟨a, lt⟩,
    ← countP_reindex Fin.val Fin.isLt (fun _ _ => Fin.ext) fun k lt => ⟨⟨k, lt⟩, rfl⟩]
  simp [lt]

/-! ## All classes together -/

theorem exists_assembly {n : Nat} {size : Nat → Nat} {D : Nat → Nat → Nat}
    (inside : ∀ X < n, (D X X = 0 ∨ size X % 2 = 0) ∧ D X X < size X)
    (between : ∀ X < n, ∀ Y < n, size X * D X Y = size Y * D Y X ∧ D X Y ≤ size Y) :
    ∃ A : Assembly Nat, A.classes = range n ∧ A.size = size ∧
      ∀ X < n, ∀ Y < n, ∀ a < size X, (range (size Y)).countP (A.edge X Y a) = D X Y := by
  have gadget (X) : ∃ edge : Nat → Nat → Bool, (∀ a b, edge a b = edge b a) ∧ (∀ a, edge a a = false) ∧
      (X < n → ∀ a < size X, (range (size X)).countP (edge a) = D X X) := by
    by_cases lt : X < n
    · exact (exists_regular (inside X lt).1 (inside X lt).2).imp (by grind)
    · exact ⟨fun _ _ => false, by simp [lt]⟩
  obtain ⟨own, regular⟩ := Classical.axiomOfChoice gadget
  let edge (X Y a b) := if X < Y then dealt (D X Y) (size Y) a b
    else if Y < X then dealt (D Y X) (size X) b a else own X a b
  refine ⟨⟨range n, nodup_range, size, edge, fun X Y a b => ?_, fun X a => ?_⟩, rfl, rfl,
    fun X hX Y hY a lt => ?_⟩
  · have := (regular X).1 a b
    grind
  · simp [edge, (regular X).2.1]
  obtain before | rfl | after := Nat.lt_trichotomy X Y
  · simpa [edge, before] using countP_dealt_from (between X hX Y hY).2 a
  · simpa [edge] using (regular X).2.2 hX a lt
  · simp only [edge, after, Nat.lt_asymm after, if_true, if_false]
    rw [countP_dealt_to (between Y hY X hX).2, (between Y hY X hX).1, countP_mod lt]

variable {K : Type} [ArchimedeanField K]

theorem natCast_inj {m n : Nat} (h : (m : K) = n) : m = n :=
  Nat.le_antisymm (OrderedRing.le_of_natCast_le_natCast (R := K) _ _ (Std.le_of_eq h))
    (OrderedRing.le_of_natCast_le_natCast (R := K) _ _ (Std.le_of_eq h.symm))

theorem members_exist : Members_Exist K := by
  intro d F N θ fits
  have (x : K) : ∃ n : Nat, IsNatural x → x = n :=
    (Classical.em (IsNatural x)).elim (·.imp fun _ eq _ => eq) fun no => ⟨0, (absurd · no)⟩
  obtain ⟨nat, cast⟩ := Classical.axiomOfChoice this
  have mem {X} : X ∈ F.classes ↔ X < F.classCount := mem_range
  obtain ⟨size, hSize⟩ : ∃ size : Nat → Nat, ∀ X ∈ F.classes, F.size X N θ = size X :=
    ⟨fun X => nat (F.size X N θ - 1) + 1, fun X mem => by
      rw [Semiring.natCast_succ, ← cast _ (fits.size X mem), AddCommGroup.sub_add_cancel]⟩
  obtain ⟨D, hD⟩ : ∃ D : Nat → Nat → Nat, ∀ X ∈ F.classes, ∀ Y ∈ F.classes,
      F.matrix X Y N θ = D X Y := ⟨_, fun X hX Y hY => cast _ (fits.count X hX Y hY).1⟩
  clear this cast
  have room (X) (hX : X ∈ F.classes) (Y) (hY : Y ∈ F.classes) :
      D X Y + (if X = Y then 1 else 0) ≤ size Y := by
    obtain ⟨k, eq⟩ := (fits.count X hX Y hY).2
    rw [hSize Y hY, hD X hX Y hY] at eq
    refine Nat.le.intro (k := k) (natCast_inj (K := K) ?_)
    simp only [Semiring.natCast_add, ← eq, apply_ite (Nat.cast : Nat → K), Semiring.natCast_one,
      Semiring.natCast_zero]
    clear hSize hD eq
    grind
  have even (X) (hX : X ∈ F.classes) : D X X = 0 ∨ size X % 2 = 0 := by
    refine (fits.even X hX).imp (fun zero => natCast_inj (K := K) ?_) fun ⟨k, eq⟩ => ?_
    · rw [← hD X hX X hX, zero, Semiring.natCast_zero]
    · have : size X = k + k := natCast_inj (K := K) <| by
        rw [Semiring.natCast_add, ← eq, hSize X hX]; clear hSize hD room eq; grind
      omega
  have edges (X) (hX : X ∈ F.classes) (Y) (hY : Y ∈ F.classes) : size X * D X Y = size Y * D Y X :=
    natCast_inj (K := K) <| by
      simpa only [Semiring.natCast_mul, hSize _ hX, hSize _ hY, hD _ hX _ hY, hD _ hY _ hX]
        using fits.edges X hX Y hY
  simp only [mem] at room even edges
  have inside (X) (hX : X < F.classCount) : D X X < size X := by
    have := room X hX X hX
    rwa [if_pos rfl] at this
  obtain ⟨A, classes, rfl, counts⟩ := exists_assembly (fun X hX => ⟨even X hX, inside X hX⟩)
    fun X hX Y hY => ⟨edges X hX Y hY, Nat.le_trans (Nat.le_add_right ..) (room X hX Y hY)⟩
  have classes : A.classes = F.classes := classes
  have node (v : A.graph.V) := A.mem_pairs.mp v.2
  refine ⟨⟨A.graph, (·.1.1), fun v => classes ▸ (node v).1, fun X hX => ?_, fun v Y hY => ?_⟩,
    fun X hX => ⟨⟨(X, 0), A.mem_pairs.mpr ⟨classes ▸ hX, ?_⟩⟩, rfl⟩⟩
  · have count := A.countP_nodes (classes ▸ hX) fun _ _ => true
    simp only [Bool.and_true, countP_true, length_range] at count
    rw [count, hSize X hX]
  · have own := classes ▸ (node v).1
    rw [A.countP_neighbours (classes ▸ hY), counts _ (mem.mp own) Y (mem.mp hY) _ (node v).2,
      hD _ own Y hY]
  · exact Nat.zero_lt_of_lt (inside X (mem.mp hX))

end Beyond
