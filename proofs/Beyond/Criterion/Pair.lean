import Beyond.Criterion.Crossing
import Paper.Refinement

/-! # Section 7's pair of graphs, for any query that meets the criterion -/

namespace Beyond

open Paper Lean.Grind

variable {K : Type} [ArchimedeanField K] {d : Nat}

def toPoint (x : Fin 3 → K) : Point K := ⟨x 0, x 1, x 2⟩

def ofPoint (θ : Point K) : Fin 3 → K
  | 0 => θ.u₁
  | 1 => θ.u₂
  | 2 => θ.α

theorem poly_toPoint {p : Point K → K} (h : Poly [Point.u₁, Point.u₂, Point.α] p) :
    Poly (coordinates 3) fun x => p (toPoint x) := by
  refine h.comp toPoint ?_
  simp only [List.forall_mem_cons]
  exact ⟨poly_coordinate 0, poly_coordinate 1, poly_coordinate 2, nofun⟩

theorem ignores_of_cylindrical {p : Point K → K} (h : Cylindrical p) :
    Ignores (fun x => p (toPoint x)) 0 ∨ Ignores (fun x => p (toPoint x)) 1 := by
  rcases h with h | h | h
  · exact .inl fun x y same => h.eq_of_agree (by simp [toPoint, same])
  · exact .inr fun x y same => h.eq_of_agree (by simp [toPoint, same])
  · exact .inl fun x y same => h.eq_of_agree (by simp [toPoint, same])

/-- The open box. -/
def Inside {n : Nat} (low high x : Fin n → K) : Prop := ∀ j, low j < x j ∧ x j < high j

theorem exists_inside {n : Nat} {low high x : Fin n → K} {P : (Fin n → K) → Prop}
    (interior : ∀ j, low j < high j) (closed : ∀ j, low j ≤ x j ∧ x j ≤ high j)
    (near : Near (coordinates n) x P) : ∃ y, Inside low high y ∧ P y := by
  obtain ⟨ε, pos, near⟩ := near_coordinates.mp near
  have (j : Fin n) : ∃ y, (low j < y ∧ y < high j) ∧ Within ε (x j) y := by
    obtain ⟨δ, _, _, _⟩ := exists_pos_le_both pos (show 0 < high j - low j by grind [interior j])
    have := closed j
    unfold Within
    by_cases x j + δ / 3 < high j
    · exact ⟨x j + δ / 3, by grind⟩
    · exact ⟨x j - δ / 3, by grind⟩
  obtain ⟨y, hy⟩ := Classical.axiomOfChoice this
  exact ⟨y, fun j => (hy j).1, near y fun j => (hy j).2⟩

theorem Inside.inBox {low high : Point K} {x} (h : Inside (ofPoint low) (ofPoint high) x) :
    InBox low high (toPoint x) :=
  have closed j := (h j).imp Std.le_of_lt Std.le_of_lt
  ⟨closed 0, closed 1, closed 2⟩

namespace Periodically

variable {P Q : Nat → Prop}

theorem of_eventually (h : Eventually P) : Periodically P :=
  ⟨1, Nat.one_pos, h.mono fun _ holds _ => holds⟩

theorem mono (h : Periodically P) (imp : ∀ N, P N → Q N) : Periodically Q :=
  h.imp fun _ => .imp_right (Eventually.mono · fun N holds dvd => imp N (holds dvd))

theorem and : Periodically P → Periodically Q → Periodically fun N => P N ∧ Q N
  | ⟨M, pos, hP⟩, ⟨M', pos', hQ⟩ => ⟨M * M', Nat.mul_pos pos pos', (Eventually.and hP hQ).mono
    fun _ h dvd => ⟨h.1 (Nat.dvd_trans (Nat.dvd_mul_right ..) dvd),
      h.2 (Nat.dvd_trans (Nat.dvd_mul_left ..) dvd)⟩⟩

theorem forall_mem {I : Type} {l : List I} {P : I → Nat → Prop} (h : ∀ i ∈ l, Periodically (P i)) :
    Periodically fun N => ∀ i ∈ l, P i N := by
  induction l with
  | nil => exact of_eventually (.of_forall nofun)
  | cons i l ih =>
    simp only [List.forall_mem_cons] at h ⊢
    exact h.1.and (ih h.2)

theorem witness : Periodically P → ∃ N, P N
  | ⟨M, pos, N₀, h⟩ => ⟨M * N₀, h _ (Nat.le_mul_of_pos_left _ pos) (Nat.dvd_mul_right ..)⟩

end Periodically

namespace Criterion

variable {T : Expr K d} {F : Family K d} {judged : Nat} {g : Point K → K} {low high : Point K}
  {r : Bool} (h : Criterion T F judged g low high r)
include h

theorem straddles : Straddles (fun x => g (toPoint x)) (Inside (ofPoint low) (ofPoint high)) := by
  have poly := poly_toPoint h.polynomial
  have interior : ∀ j, ofPoint low j < ofPoint high j
    | 0 => h.interior.1 | 1 => h.interior.2.1 | 2 => h.interior.2.2
  have closed {θ} (h : InBox low high θ) :
      ∀ j, ofPoint low j ≤ ofPoint θ j ∧ ofPoint θ j ≤ ofPoint high j
    | 0 => h.1 | 1 => h.2.1 | 2 => h.2.2
  obtain ⟨⟨θ, inBox, neg⟩, θ', inBox', pos⟩ := h.crossing
  exact {
    isOpen x inside := (Near.forall_mem (l := List.finRange 3) fun j _ =>
      ((poly_coordinate j).near_gt (inside j).1).and
        ((poly_coordinate j).near_lt (inside j).2)).mono fun _ all j => all j (List.mem_finRange j)
    convex x y t hx hy t₀ t₁ j := between_mix (hx j) (hy j) t₀ t₁
    negative := exists_inside interior (closed inBox) (poly.near_lt (c := ofPoint θ) neg)
    positive := exists_inside interior (closed inBox') (poly.near_gt (c := ofPoint θ') pos) }

/-- Two rational points of the box and of one cell, with the same α. At the first g is positive. At
the second it is negative, or zero if the wall is `Solvable`. -/
theorem exists_points {Ps : List (Point K → K)} (walls : ∀ p ∈ Ps, Nonzero p ∧ Cylindrical p)
    {side : K → Prop} (other : side = (· < 0) ∨ Solvable g ∧ side = (· = 0)) :
    ∃ s θ θ', θ.α = θ'.α ∧ (HasSigns Ps s θ ∧ θ.Rational ∧ InBox low high θ ∧ 0 < g θ) ∧
      (HasSigns Ps s θ' ∧ θ'.Rational ∧ InBox low high θ' ∧ side (g θ')) := by
  have poly := poly_toPoint h.polynomial
  have steep₁ : SteepIn (fun x => g (toPoint x)) (Inside (ofPoint low) (ofPoint high)) 0 :=
    h.steep₁.imp fun _ steep x k pos hx hy => steep (toPoint x) k pos hx.inBox hy.inBox
  have steep₂ : SteepIn (fun x => g (toPoint x)) (Inside (ofPoint low) (ofPoint high)) 1 :=
    h.steep₂.imp fun _ steep x k pos hx hy => steep (toPoint x) k pos hx.inBox hy.inBox
  obtain ⟨V, straddles, sub, signs⟩ := h.straddles.in_cell poly
    (Ps.map fun p x => p (toPoint x)) <| List.forall_mem_map.mpr fun p mem =>
      have ⟨⟨θ, ne⟩, cylindrical⟩ := walls p mem
      ⟨poly_toPoint cylindrical.poly, ⟨ofPoint θ, ne⟩,
        (ignores_of_cylindrical cylindrical).elim (⟨0, ·, steep₁⟩) (⟨1, ·, steep₂⟩)⟩
  have rational {x : Fin 3 → K} (all : AllRational x) : (toPoint x).Rational := ⟨all 0, all 1, all 2⟩
  obtain ⟨x, k, ⟨⟨start, onSide⟩, finish, pos⟩, hx, hk⟩ : ∃ x k,
      ((V x ∧ side (g (toPoint x))) ∧ V (raise 0 x k) ∧ 0 < g (toPoint (raise 0 x k))) ∧
      AllRational x ∧ IsRational k := by
    rcases other with rfl | ⟨⟨c, keeps, affine⟩, rfl⟩
    · exact straddles.rational_crossing poly (steep₁.mono sub)
    obtain ⟨z, inside, hz, zero⟩ := affine.elim
      (fun affine => straddles.rational_zero (i := 0) poly (fun _ all => keeps _ (rational all))
        fun x => affine (toPoint x))
      fun affine => straddles.rational_zero (i := 2) poly (fun _ all => keeps _ (rational all))
        fun x => affine (toPoint x)
    obtain ⟨k, hk, off⟩ := straddles.step_off (steep₁.mono sub) inside zero
    exact ⟨z, k, ⟨⟨inside, zero⟩, off⟩, hz, hk⟩
  have cell (y) (inside : V y) : HasSigns Ps (signsAt (toPoint x)) (toPoint y) := fun p mem => by
    clear other
    rcases List.forall_mem_map.mp signs p mem with sign | sign <;>
      grind [signsAt, sign x start, sign y inside]
  exact ⟨_, toPoint (raise 0 x k), toPoint x, rfl,
    ⟨cell _ finish, rational (hx.raise hk), (sub _ finish).inBox, pos⟩,
    ⟨cell _ start, rational hx, (sub _ start).inBox, onSide⟩⟩

/-- Whatever holds for large N at two points of a cell with the same α, holds for some two graphs
at whose judged nodes T's verdicts differ. -/
theorem exists_graphs {R : Point K → Point K → Nat → Prop}
    (holds : Cellwise fun U => ∀ θ θ', U θ → U θ' → θ.α = θ'.α → Eventually (R θ θ')) :
    ∃ (N : Nat) (θ θ' : Point K) (G : Member F N θ) (G' : Member F N θ') (v : G.V) (v' : G'.V),
      R θ θ' N ∧ G.classOf v = judged ∧ G'.classOf v' = judged ∧
      0 < G.value T v ∧ G'.value T v' ≤ 0 := by
  obtain ⟨Ps, walls, holds⟩ := holds
  obtain ⟨accepts, first, second⟩ := h.differ
  obtain ⟨side, other, second⟩ : ∃ side : K → Prop,
      (side = (· < 0) ∨ Solvable g ∧ side = (· = 0)) ∧
      F.Judges T judged (fun θ => InBox low high θ ∧ side (g θ)) (!accepts) :=
    second.elim (⟨_, .inl rfl, ·⟩) fun on => ⟨_, .inr ⟨on.1, rfl⟩, on.2⟩
  obtain ⟨s, θ, θ', sameα, ⟨cell, rational, place⟩, cell', rational', place'⟩ :=
    h.exists_points walls other
  have related := holds s _ fun _ => id
  obtain ⟨N, ⟨forth, back⟩, ⟨G, v, hv, verdict⟩, G', v', hv', verdict'⟩ :=
    ((Periodically.of_eventually ((related θ θ' cell cell' sameα).and
      (related θ' θ cell' cell sameα.symm))).and
      ((first θ place rational).and (second θ' place' rational'))).witness
  cases accepts <;> simp [Std.not_lt] at verdict verdict'
  · exact ⟨N, θ', θ, G', G, v', v, back, hv', hv, verdict', verdict⟩
  · exact ⟨N, θ, θ', G, G', v, v', forth, hv, hv', verdict, verdict'⟩

end Criterion

end Beyond
