import Beyond.Abs

/-! # Continuous piecewise-affine functions are built from ReLU, and so are Lipschitz -/

namespace Beyond

open Paper Lean.Grind

variable {K : Type} [ArchimedeanField K] {σ τ : K → K}

/-- A function of one variable that a ReLU network computes. -/
inductive FromReLU : (K → K) → Prop
  | const (c : K) : FromReLU fun _ => c
  | id : FromReLU fun x => x
  | scale (a : K) {σ : K → K} : FromReLU σ → FromReLU fun x => a * σ x
  | add {σ τ : K → K} : FromReLU σ → FromReLU τ → FromReLU fun x => σ x + τ x
  | relu {σ : K → K} : FromReLU σ → FromReLU fun x => Paper.relu (σ x)

namespace FromReLU

theorem congr (h : FromReLU σ) (eq : ∀ x, σ x = τ x) : FromReLU τ := funext eq ▸ h

theorem comp (h : FromReLU σ) (inner : FromReLU τ) : FromReLU fun x => σ (τ x) := by
  induction h with
  | const c => exact const c
  | id => exact inner
  | scale a _ ih => exact ih.scale a
  | add _ _ ih ih' => exact ih.add ih'
  | relu _ ih => exact ih.relu

theorem lipschitz (h : FromReLU σ) : Lipschitz fun x : Unit → K => σ (x ()) := by
  induction h with
  | const => exact ⟨0, fun _ _ _ _ _ => by grind [abs]⟩
  | id => exact ⟨1, fun _ _ δ _ close => (Semiring.one_mul δ).symm ▸ close ()⟩
  | scale a _ ih =>
    obtain ⟨L, ih⟩ := ih
    refine ⟨abs a * L, fun x y δ nonneg close => ?_⟩
    have := abs_mul_le (Std.le_refl (abs a)) (ih x y δ nonneg close)
    rwa [Semiring.mul_assoc, show ∀ u v : K, a * u - a * v = a * (u - v) by
      clear this ih close; grind]
  | add _ _ ih ih' =>
    obtain ⟨L, ih⟩ := ih
    obtain ⟨L', ih'⟩ := ih'
    refine ⟨L + L', fun x y δ nonneg close => ?_⟩
    have := And.intro (ih x y δ nonneg close) (ih' x y δ nonneg close)
    clear ih ih' close
    grind [abs]
  | relu _ ih =>
    have shrinks (u v : K) : abs (Paper.relu u - Paper.relu v) ≤ abs (u - v) := by
      clear ih; grind [abs, Paper.relu]
    exact ih.imp fun _ ih x y δ nonneg close => Std.le_trans (shrinks _ _) (ih x y δ nonneg close)

end FromReLU

/-- Two pieces glued at b are σ(min x b) + τ(max x b) − σ(b). -/
theorem PiecewiseAffine.fromReLU (h : PiecewiseAffine σ) : FromReLU σ := by
  induction h with
  | affine a b => exact (FromReLU.id.scale a).add (.const b)
  | @glue σ τ b _ _ meet left right =>
    have past := (FromReLU.id.add (.const (-b))).relu
    refine (((left.comp (FromReLU.id.add (past.scale (-1)))).add
      (right.comp ((FromReLU.const b).add past))).add (.const (-σ b))).congr fun x => ?_
    split
    · rw [show x + -1 * relu (x + -b) = x by grind [relu],
        show b + relu (x + -b) = b by grind [relu]]
      grind
    · rw [show x + -1 * relu (x + -b) = b by grind [relu],
        show b + relu (x + -b) = x by grind [relu]]
      grind

theorem PiecewiseAffine.tail (h : PiecewiseAffine σ) {s : K} (sign : s = -1 ∨ s = 1) :
    ∃ τ, Poly [id] τ ∧ Tail σ τ s .exact := by
  have past (B b : K) : ∃ C, B ≤ C ∧ b < C := ⟨B + relu (b - B) + 1, by grind [relu]⟩
  induction h with
  | affine a b =>
    exact ⟨_, ((Poly.const a).mul (.var (x := id) (by simp))).add (.const b), 0, fun _ _ => rfl⟩
  | glue b _ _ _ left right =>
    rcases sign with rfl | rfl
    · obtain ⟨τ, poly, B, same⟩ := left
      obtain ⟨C, le, lt⟩ := past B (-b)
      exact ⟨τ, poly, C, fun x far =>
        (if_pos (by clear same right past; grind)).trans (same x (Std.le_trans le far))⟩
    · obtain ⟨τ, poly, B, same⟩ := right
      obtain ⟨C, le, lt⟩ := past B b
      exact ⟨τ, poly, C, fun x far =>
        (if_neg (by clear same left past; grind)).trans (same x (Std.le_trans le far))⟩

theorem Tail.margin {s : K} (lipschitz : Lipschitz fun x : Unit → K => σ (x ()))
    (h : Tail σ τ s .exact) : Tail σ τ s .margin :=
  ⟨lipschitz, fun _ => h.imp fun _ same x far => by
    rw [same x far, AddCommGroup.sub_self, abs_of_nonneg (Std.le_refl 0), Semiring.mul_zero]
    exact Std.le_of_lt OrderedRing.zero_lt_one⟩

theorem saturating_of_eventuallyConstant : ∀ σ : K → K, EventuallyConstant σ → Saturating σ .exact
  | _, ⟨xLow, xHigh, cLow, cHigh, _, low, high⟩ =>
    ⟨cLow, cHigh, ⟨-xLow, fun x _ => low x (by grind)⟩, xHigh, fun x _ => high x (by grind)⟩

theorem piecewise_affine_tails : Piecewise_Affine_Tails K := by
  intro σ h
  have lipschitz := h.fromReLU.lipschitz
  obtain ⟨low, polyLow, hLow⟩ := h.tail (.inl rfl)
  obtain ⟨high, polyHigh, hHigh⟩ := h.tail (.inr rfl)
  refine ⟨fun ec => ?_, low, high, polyLow, polyHigh, hLow.margin lipschitz, hHigh.margin lipschitz⟩
  obtain ⟨a, b, left, right⟩ := saturating_of_eventuallyConstant σ ec
  exact ⟨a, b, left.margin lipschitz, right.margin lipschitz⟩

end Beyond
