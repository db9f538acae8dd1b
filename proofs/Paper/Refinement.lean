import Paper.Section6

/-! # Refining sign decompositions

The bookkeeping of Section 8: the sets 𝒫 only grow, and what holds on a cell holds on
a finer one. -/

namespace Paper

open Classical

variable {K : Type} [ArchimedeanField K]

/-- A set of parameter points. -/
abbrev Region (K : Type) := Point K → Prop

/-- The cell of `s`, not confined to Θ. Lemma 8.1 makes no use of Θ's bounds. -/
def HasSigns (Ps : List (Point K → K)) (s : SignAssignment K) : Region K :=
  fun θ => ∀ p ∈ Ps, if s p then 0 < p θ else p θ < 0

/-- For some finite set of nonzero cylindrical polynomials, `R` holds on each part of each cell. -/
def Cellwise (R : Region K → Prop) : Prop :=
  ∃ Ps : List (Point K → K), (∀ p ∈ Ps, Nonzero p ∧ Cylindrical p) ∧
    ∀ s (U : Region K), (∀ θ, U θ → HasSigns Ps s θ) → R U

namespace Cellwise

variable {R R' : Region K → Prop}

/-- Take 𝒫 = ∅. -/
theorem of_forall (h : ∀ U, R U) : Cellwise R := ⟨[], nofun, fun _ U _ => h U⟩

/-- Keep 𝒫. -/
theorem mono (h : Cellwise R) (imp : ∀ U, R U → R' U) : Cellwise R' :=
  h.imp fun _ ⟨walls, h⟩ => ⟨walls, fun s U sub => imp U (h s U sub)⟩

/-- Take the union of the two sets 𝒫. -/
theorem and : Cellwise R → Cellwise R' → Cellwise fun U => R U ∧ R' U
  | ⟨Ps, wallsP, hP⟩, ⟨Qs, wallsQ, hQ⟩ =>
    ⟨Ps ++ Qs, List.forall_mem_append.mpr ⟨wallsP, wallsQ⟩, fun s U sub =>
      ⟨hP s U fun θ h => (List.forall_mem_append.mp (sub θ h)).1,
        hQ s U fun θ h => (List.forall_mem_append.mp (sub θ h)).2⟩⟩

theorem forall_mem {I : Type} {l : List I} {R : I → Region K → Prop}
    (h : ∀ i ∈ l, Cellwise (R i)) : Cellwise fun U => ∀ i ∈ l, R i U := by
  induction l with
  | nil => exact of_forall (by simp)
  | cons i l ih =>
    simp only [List.forall_mem_cons] at h ⊢
    exact h.1.and (ih h.2)

end Cellwise

omit [ArchimedeanField K] in
/-- A finite set has finitely many sign assignments. -/
theorem finite_signAssignments (Ps : List (Point K → K)) :
    ∃ all : List (SignAssignment K), ∀ s : SignAssignment K, ∃ s' ∈ all, ∀ p ∈ Ps, s' p = s p := by
  induction Ps with
  | nil => exact ⟨[fun _ => true], by simp⟩
  | cons q Ps ih =>
    obtain ⟨all, complete⟩ := ih
    let set (b : Bool) (s : SignAssignment K) : SignAssignment K :=
      fun p => if p = q then b else s p
    refine ⟨all.map (set true) ++ all.map (set false), fun s => ?_⟩
    obtain ⟨s', mem, agree⟩ := complete s
    refine ⟨set (s q) s', ?_, by grind⟩
    cases s q <;> simp [List.mem_map_of_mem mem]

/-- Each cell may ask for polynomials of its own: there are finitely many cells, so add them all. -/
theorem Cellwise.refine {R R' : Region K → Prop} (h : Cellwise R)
    (step : ∀ U, R U → Cellwise fun V => (∀ θ, V θ → U θ) → R' V) : Cellwise R' := by
  obtain ⟨Ps, walls, h⟩ := h
  obtain ⟨all, complete⟩ := finite_signAssignments Ps
  have inCell : Cellwise fun V => ∃ s ∈ all, ∀ θ, V θ → HasSigns Ps s θ := by
    refine ⟨Ps, walls, fun s V sub => ?_⟩
    obtain ⟨s', mem, agree⟩ := complete s
    exact ⟨s', mem, fun θ h p mem => agree p mem ▸ sub θ h p mem⟩
  have refined := Cellwise.forall_mem (l := all) fun s _ => step (HasSigns Ps s) (h s _ fun _ => id)
  exact (inCell.and refined).mono fun V ⟨⟨s, mem, sub⟩, refined⟩ => refined s mem sub

/-- `a` is zero, positive or negative on the whole of `U`. -/
def FixedSign (U : Region K) (a : Point K → K) : Prop :=
  (∀ θ, U θ → a θ = 0) ∨ (∀ θ, U θ → 0 < a θ) ∨ (∀ θ, U θ → a θ < 0)

/-- Put `a` into 𝒫, unless it is the zero polynomial. -/
theorem Cylindrical.fixedSign {a : Point K → K} (h : Cylindrical a) : Cellwise (FixedSign · a) := by
  by_cases nonzero : Nonzero a
  · refine ⟨[a], by simp [*], fun s U sub => .inr ?_⟩
    have sign θ (h : U θ) := sub θ h a (by simp)
    cases hs : s a
    · exact .inr (by simpa [hs] using sign)
    · exact .inl (by simpa [hs] using sign)
  · exact .of_forall fun U => .inl fun θ _ => byContradiction fun ne => nonzero ⟨θ, ne⟩

/-- Where every coefficient has a fixed sign, so has the leading one. -/
theorem fixedSign_leading {U : Region K} {coeffs : List (Point K → K)}
    (h : ∀ a ∈ coeffs, FixedSign U a) : FixedSign U fun θ => leading (coeffs.map (· θ)) := by
  induction coeffs with
  | nil => exact .inl fun _ _ => rfl
  | cons a rest ih =>
    obtain ⟨head, tail⟩ := List.forall_mem_cons.mp h
    simp only [List.map_cons, leading]
    rcases ih tail with zero | pos | neg
    · simpa +contextual only [FixedSign, zero, if_true] using head
    · exact .inr (.inl fun θ h => by grind [pos θ h])
    · exact .inr (.inr fun θ h => by grind [neg θ h])

end Paper
