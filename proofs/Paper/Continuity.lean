import Paper.Polynomial

/-! # Polynomials are continuous, and one that vanishes near a point is zero -/

namespace Paper

open Lean.Grind

variable {K : Type} [ArchimedeanField K] {X : Type} {vars : List (X → K)} {c : X}

/-- |x − c| < ε. -/
def Within (ε c x : K) : Prop := c - ε < x ∧ x < c + ε

/-- `P` holds on some cube around `c`, in the coordinates `vars`. -/
def Near (vars : List (X → K)) (c : X) (P : X → Prop) : Prop :=
  ∃ ε, 0 < ε ∧ ∀ x, (∀ v ∈ vars, Within ε (v c) (v x)) → P x

namespace Near

variable {P Q : X → Prop}

theorem of_forall (h : ∀ x, P x) : Near vars c P := ⟨1, by grind, fun x _ => h x⟩

theorem mono (h : Near vars c P) (imp : ∀ x, P x → Q x) : Near vars c Q :=
  h.imp fun _ ⟨pos, h⟩ => ⟨pos, fun x close => imp x (h x close)⟩

theorem and (hP : Near vars c P) (hQ : Near vars c Q) : Near vars c fun x => P x ∧ Q x := by
  obtain ⟨ε₁, pos₁, hP⟩ := hP
  obtain ⟨ε₂, pos₂, hQ⟩ := hQ
  obtain ⟨ε, pos, _, _⟩ := exists_pos_le_both pos₁ pos₂
  exact ⟨ε, pos, fun x close => ⟨hP x (by grind [Within]), hQ x (by grind [Within])⟩⟩

theorem forall_mem {I : Type} {l : List I} {P : I → X → Prop} (h : ∀ i ∈ l, Near vars c (P i)) :
    Near vars c fun x => ∀ i ∈ l, P i x := by
  induction l with
  | nil => exact of_forall (by simp)
  | cons i l ih =>
    simp only [List.forall_mem_cons] at h ⊢
    exact h.1.and (ih h.2)

end Near

theorem mul_within {a b A B : K} (ha : Within A 0 a) (hb : Within B 0 b) :
    Within (A * B) 0 (a * b) := by
  unfold Within at *
  have := @mul_pos K _ _ _ _ _ (A - a) (B - b)
  have := @mul_pos K _ _ _ _ _ (A - a) (B + b)
  have := @mul_pos K _ _ _ _ _ (A + a) (B - b)
  have := @mul_pos K _ _ _ _ _ (A + a) (B + b)
  grind

/-- Multiplication is continuous. -/
theorem exists_mul_within (a b : K) {ε : K} (pos : 0 < ε) :
    ∃ δ, 0 < δ ∧ ∀ x y, Within δ a x → Within δ b y → Within ε (a * b) (x * y) := by
  obtain ⟨M, _, _⟩ : ∃ M : K, Within (M - 1) 0 a ∧ Within (M - 1) 0 b := by
    refine ⟨2 + relu a + relu (-a) + relu b + relu (-b), ?_, ?_⟩ <;> grind [Within, relu]
  have M_pos : 0 < M := by grind [Within]
  obtain ⟨δ, δ_pos, _, small⟩ := exists_pos_le_both (show (0 : K) < 1 by grind)
    (mul_pos (show 0 < ε / 2 by grind) (inv_pos M_pos))
  rw [Field.IsOrdered.le_mul_inv_iff_mul_le _ _ M_pos] at small
  refine ⟨δ, δ_pos, fun x y hx hy => ?_⟩
  -- xy − ab = (x − a) y + (y − b) a, and each term is below δM.
  have : Within (δ * M) 0 ((x - a) * y) := mul_within (by grind [Within]) (by grind [Within])
  have : Within (δ * M) 0 ((y - b) * a) := mul_within (by grind [Within]) (by grind [Within])
  grind [Within]

theorem Poly.continuous {p : X → K} (h : Poly vars p) (c : X) {ε : K} (pos : 0 < ε) :
    Near vars c fun x => Within ε (p c) (p x) := by
  induction h generalizing ε with
  | const => exact .of_forall (by grind [Within])
  | var mem => exact ⟨ε, pos, fun _ close => close _ mem⟩
  | add _ _ ihp ihq =>
    have half : 0 < ε / 2 := by grind
    exact ((ihp half).and (ihq half)).mono (by grind [Within])
  | @mul p q _ _ ihp ihq =>
    obtain ⟨δ, δ_pos, close⟩ := exists_mul_within (p c) (q c) pos
    exact ((ihp δ_pos).and (ihq δ_pos)).mono fun _ ⟨hp, hq⟩ => close _ _ hp hq

theorem Poly.near_gt {p : X → K} {a : K} (h : Poly vars p) (gt : a < p c) :
    Near vars c fun x => a < p x :=
  (h.continuous c (show 0 < p c - a by grind)).mono (by grind [Within])

theorem Poly.near_lt {p : X → K} {a : K} (h : Poly vars p) (lt : p c < a) :
    Near vars c fun x => p x < a :=
  (h.continuous c (show 0 < a - p c by grind)).mono (by grind [Within])

theorem Poly.near_ne {p : X → K} (h : Poly vars p) (ne : p c ≠ 0) :
    Near vars c fun x => p x ≠ 0 := by
  by_cases pos : 0 < p c
  · exact (h.near_gt pos).mono (by grind)
  · exact (h.near_lt (show p c < 0 by grind)).mono (by grind)

theorem poly_horner (coeffs : List K) : Poly [id] (horner coeffs) := by
  induction coeffs with
  | nil => exact .const 0
  | cons a rest ih => exact (Poly.const a).add (.mul (.var (x := id) (by simp)) ih)

/-- A polynomial in one variable that vanishes on an interval (0, ε) is zero. -/
theorem horner_eq_zero_of_interval {coeffs : List K} {ε : K} (pos : 0 < ε)
    (zero : ∀ t, 0 < t → t < ε → horner coeffs t = 0) (t : K) : horner coeffs t = 0 := by
  induction coeffs with
  | nil => rfl
  | cons a rest ih =>
    -- The constant term is zero by continuity; then divide by the variable.
    have : a = 0 := Classical.byContradiction fun ne => by
      obtain ⟨δ, δ_pos, nonzero⟩ :=
        (poly_horner (a :: rest)).near_ne (c := 0) (by grind [horner])
      obtain ⟨t, _, _, _⟩ := exists_pos_le_both pos δ_pos
      exact nonzero (t / 2) (by simp [Within]; grind) (zero _ (by grind) (by grind))
    have := ih fun t t_pos small => by
      have : t * horner rest t = 0 := by grind [horner]
      grind [Field.of_mul_eq_zero this]
    grind [horner]

end Paper
