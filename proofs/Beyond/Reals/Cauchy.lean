import Beyond.Reals.Halving

/-! # Cauchy sequences of rationals -/

namespace Beyond.Real

open Paper Lean.Grind

/-- From some index on, the terms differ by at most ε. -/
def Within (a b : Nat → Rat) (ε : Rat) : Prop := Eventually fun n => abs (a n - b n) ≤ ε

structure Cauchy where
  term : Nat → Rat
  cauchy : ∀ ε, 0 < ε → ∃ c, Within term (fun _ => c) ε

namespace Cauchy

theorem bounded (a : Cauchy) : ∃ B : Rat, 0 < B ∧ Eventually fun n => abs (a.term n) ≤ B := by
  obtain ⟨c, h⟩ := a.cauchy 1 (by decide)
  exact ⟨abs c + 1, by grind [abs], h.mono fun n _ => by grind [abs]⟩

theorem within_add {a b c d ε} (h : Within a b (ε / 2)) (k : Within c d (ε / 2)) :
    Within (fun n => a n + c n) (fun n => b n + d n) ε :=
  (h.and k).mono fun n _ => by grind [abs]

/-- The product is continuous, since both factors are bounded. -/
theorem within_mul (a c : Cauchy) {ε} (pos : 0 < ε) : ∃ δ, 0 < δ ∧
    ∀ b d, Within a.term b δ → Within c.term d δ →
      Within (fun n => a.term n * c.term n) (fun n => b n * d n) ε := by
  obtain ⟨A, _, ha⟩ := a.bounded
  obtain ⟨C, _, hc⟩ := c.bounded
  obtain ⟨k, fine⟩ := (eventually_halved_lt (A + C + 1) pos).exists
  refine ⟨halved k, halved_pos k, fun b d h h' =>
    (ha.and <| hc.and <| h.and h').mono fun n ⟨ha, hc, h, h'⟩ => ?_⟩
  have := (halved_le (K := Rat) k).1
  have p := abs_mul_le ha h'
  have q := abs_mul_le (show abs (d n) ≤ C + 1 by grind [abs]) h
  have r := abs_add_le (a.term n * (c.term n - d n)) (d n * (a.term n - b n))
  rw [show a.term n * (c.term n - d n) + d n * (a.term n - b n) =
    a.term n * c.term n - b n * d n by grind] at r
  grind

def const (q : Rat) : Cauchy := ⟨fun _ => q, fun _ _ => ⟨q, .of_forall fun _ => by grind [abs]⟩⟩

def add (a b : Cauchy) : Cauchy := ⟨fun n => a.term n + b.term n, fun ε _ =>
  have ⟨_, h⟩ := a.cauchy (ε / 2) (by grind); have ⟨_, k⟩ := b.cauchy (ε / 2) (by grind)
  ⟨_, within_add h k⟩⟩

def mul (a b : Cauchy) : Cauchy := ⟨fun n => a.term n * b.term n, fun _ pos =>
  have ⟨δ, pos, near⟩ := within_mul a b pos
  have ⟨_, h⟩ := a.cauchy δ pos; have ⟨_, k⟩ := b.cauchy δ pos
  ⟨_, near _ _ h k⟩⟩

/-- Two sequences stand for one real if their difference tends to 0. -/
instance setoid : Setoid Cauchy where
  r a b := ∀ ε, 0 < ε → Within a.term b.term ε
  iseqv := ⟨fun _ _ _ => .of_forall fun _ => by grind [abs],
    fun h ε pos => (h ε pos).mono fun _ _ => by grind [abs],
    fun h k ε _ => ((h (ε / 2) (by grind)).and (k (ε / 2) (by grind))).mono fun _ _ => by
      clear h k; grind [abs]⟩

end Cauchy

end Beyond.Real
