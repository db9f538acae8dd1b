import Paper.Statements

/-! # Lemma 4.1: regular gadgets

Both gadgets are circulant: whether `a` and `b` are joined depends on b − a modulo n alone. -/

namespace Paper

open List

variable {n : Nat}

/-- b − a modulo n. -/
def offset (a b : Fin n) : Nat := if a ≤ b then b - a else n + b - a

theorem offset_lt (a b : Fin n) : offset a b < n := by grind [offset]

/-- Counting is invariant under a bijection from `Fin n` to the numbers below n. -/
theorem countP_reindex (f : Fin n → Nat) (lt : ∀ a, f a < n) (inj : ∀ a b, f a = f b → a = b)
    (surj : ∀ k < n, ∃ a, f a = k) (p : Nat → Bool) :
    (finRange n).countP (fun a => p (f a)) = (range n).countP p := by
  have nodup : ((finRange n).map f).Nodup :=
    (nodup_finRange n).map f fun a b ne eq => ne (inj a b eq)
  have perm : (finRange n).map f ~ range n :=
    (perm_ext_iff_of_nodup nodup nodup_range).mpr fun k => by grind
  rw [← perm.countP_eq, countP_map]
  rfl

theorem countP_offset_from (a : Fin n) (p : Nat → Bool) :
    (finRange n).countP (fun b => p (offset a b)) = (range n).countP p :=
  countP_reindex (offset a) (offset_lt a) (by grind [offset])
    (fun k _ => ⟨⟨if a + k < n then a + k else a + k - n, by grind⟩, by grind [offset]⟩) p

theorem countP_offset_to (b : Fin n) (p : Nat → Bool) :
    (finRange n).countP (fun a => p (offset a b)) = (range n).countP p :=
  countP_reindex (offset · b) (offset_lt · b) (by grind [offset])
    (fun k _ => ⟨⟨if k ≤ b then b - k else n + b - k, by grind⟩, by grind [offset]⟩) p

theorem countP_range_lt (n d : Nat) : (range n).countP (· < d) = min n d := by
  induction n <;> grind [range_succ]

/-- Join j to j, j + 1, …, j + d − 1. -/
theorem lemma_4_1_bipartite : Lemma_4_1_Bipartite := fun n d _ =>
  ⟨fun a b => offset a b < d,
   fun a => by rw [countP_offset_from a (· < d), countP_range_lt]; omega,
   fun b => by rw [countP_offset_to b (· < d), countP_range_lt]; omega⟩

/-- The offsets ±1, …, ±⌊d/2⌋, and the antipode n/2 if d is odd. -/
def regularOffset (n d k : Nat) : Bool :=
  (1 ≤ k ∧ k ≤ d / 2) ∨ n - d / 2 ≤ k ∨ (d % 2 = 1 ∧ k = n / 2)

theorem countP_regularOffset {d : Nat} (even : n % 2 = 0) (lt : d < n) (m : Nat) :
    (range m).countP (regularOffset n d) =
      min (m - 1) (d / 2) + (m - (n - d / 2)) + if n / 2 < m then d % 2 else 0 := by
  induction m with
  | zero => simp
  | succ m ih =>
    simp only [range_succ, countP_append, countP_singleton, ih, regularOffset, decide_eq_true_eq]
    repeat' split
    all_goals omega

theorem lemma_4_1_regular : Lemma_4_1_Regular := by
  intro n d even lt
  refine ⟨fun a b => regularOffset n d (offset a b), fun a b => ?_, fun a => ?_, fun a => ?_⟩
  · have : offset a b = offset b a ∨ offset a b + offset b a = n := by grind [offset]
    have := offset_lt a b
    have := offset_lt b a
    simp only [regularOffset, decide_eq_decide]
    omega
  · grind [regularOffset, offset]
  · rw [countP_offset_from, countP_regularOffset even lt]
    split <;> omega

end Paper
