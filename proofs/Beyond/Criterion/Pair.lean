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

namespace Criterion

variable {T : Expr K d} {F : HubFamily d} {judged : HubClass} {g : Point K → K} {low high : Point K}
  (h : Criterion T F judged g low high)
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

/-- Two rational points of the box and of one cell, with the same α, on either side of the wall. -/
theorem exists_points {Ps : List (Point K → K)} (walls : ∀ p ∈ Ps, Nonzero p ∧ Cylindrical p) :
    ∃ s minus plus, minus.α = plus.α ∧
      (HasSigns Ps s minus ∧ InBox low high minus ∧ minus.Rational ∧ g minus < 0) ∧
      (HasSigns Ps s plus ∧ InBox low high plus ∧ plus.Rational ∧ 0 < g plus) := by
  have steep₁ : SteepIn (fun x => g (toPoint x)) (Inside (ofPoint low) (ofPoint high)) 0 :=
    h.steep₁.imp fun _ steep x k pos hx hy => steep (toPoint x) k pos hx.inBox hy.inBox
  have steep₂ : SteepIn (fun x => g (toPoint x)) (Inside (ofPoint low) (ofPoint high)) 1 :=
    h.steep₂.imp fun _ steep x k pos hx hy => steep (toPoint x) k pos hx.inBox hy.inBox
  obtain ⟨V, x, k, sub, signs, ⟨⟨start, neg⟩, finish, pos⟩, rational, length⟩ :=
    h.straddles.rational_crossing (poly_toPoint h.polynomial) steep₁
      (Ps.map fun p x => p (toPoint x)) <| List.forall_mem_map.mpr fun p mem =>
        have ⟨⟨θ, ne⟩, cylindrical⟩ := walls p mem
        ⟨poly_toPoint cylindrical.poly, ⟨ofPoint θ, ne⟩,
          (ignores_of_cylindrical cylindrical).elim (⟨0, ·, steep₁⟩) (⟨1, ·, steep₂⟩)⟩
  have cell (y) (inside : V y) : HasSigns Ps (signsAt (toPoint x)) (toPoint y) := fun p mem => by
    rcases List.forall_mem_map.mp signs p mem with sign | sign <;>
      grind [signsAt, sign x start, sign y inside]
  exact ⟨_, toPoint x, toPoint (raise 0 x k), rfl,
    ⟨cell _ start, (sub _ start).inBox, ⟨rational 0, rational 1, rational 2⟩, neg⟩,
    ⟨cell _ finish, (sub _ finish).inBox, ⟨(rational 0).add length, rational 1, rational 2⟩, pos⟩⟩

/-- Whatever holds for large N at two points of a cell with the same α, holds for some two graphs
at whose judged nodes T's verdicts differ. -/
theorem exists_graphs {R : Point K → Point K → Nat → Prop}
    (holds : Cellwise fun U => ∀ θ θ', U θ → U θ' → θ.α = θ'.α → Eventually (R θ θ')) :
    ∃ (N : Nat) (θ θ' : Point K) (G : HubGraph F N θ) (G' : HubGraph F N θ') (v : G.V) (v' : G'.V),
      R θ θ' N ∧ G.classOf v = judged ∧ G'.classOf v' = judged ∧
      0 < G.value T v ∧ G'.value T v' ≤ 0 := by
  obtain ⟨Ps, walls, holds⟩ := holds
  obtain ⟨s, minus, plus, sameα, ⟨cell₁, box₁, rational₁, neg⟩, cell₂, box₂, rational₂, pos⟩ :=
    h.exists_points walls
  obtain ⟨N₀, large⟩ := (holds s _ (fun _ => id) plus minus cell₂ cell₁ sameα.symm).and
    (Eventually.and (h.rejects minus box₁ rational₁ neg) (h.accepts plus box₂ rational₂ pos))
  obtain ⟨N, adm₁, adm₂, le⟩ := exists_common_admissible rational₁ rational₂ N₀
  obtain ⟨related, rejects, accepts⟩ := large N le
  obtain ⟨G', v', class₁, rejects⟩ := rejects adm₁
  obtain ⟨G, v, class₂, accepts⟩ := accepts adm₂
  exact ⟨N, plus, minus, G, G', v, v', related, class₂, class₁, accepts, rejects⟩

end Criterion

end Beyond
