import Paper.Refinement

/-! # Sign decompositions whose walls come from a given stock

As `Cellwise` of `Paper/Refinement.lean`, which does not say where its walls come from. -/

namespace Checker

open Paper Classical

variable {K : Type} [ArchimedeanField K] {W : (Point K → K) → Prop} {R R' : Region K → Prop}

/-- For finitely many nonzero members of `W`, `R` holds on each part of each cell. -/
def CutBy (W : (Point K → K) → Prop) (R : Region K → Prop) : Prop :=
  ∃ Ps : List (Point K → K), (∀ p ∈ Ps, Nonzero p ∧ W p) ∧
    ∀ s (U : Region K), (∀ θ, U θ → HasSigns Ps s θ) → R U

namespace CutBy

theorem of_forall (h : ∀ U, R U) : CutBy W R := ⟨[], nofun, fun _ U _ => h U⟩

theorem mono (h : CutBy W R) (imp : ∀ U, R U → R' U) : CutBy W R' :=
  h.imp fun _ ⟨walls, h⟩ => ⟨walls, fun s U sub => imp U (h s U sub)⟩

theorem and : CutBy W R → CutBy W R' → CutBy W fun U => R U ∧ R' U
  | ⟨Ps, wallsP, hP⟩, ⟨Qs, wallsQ, hQ⟩ =>
    ⟨Ps ++ Qs, List.forall_mem_append.mpr ⟨wallsP, wallsQ⟩, fun s U sub =>
      ⟨hP s U fun θ h => (List.forall_mem_append.mp (sub θ h)).1,
        hQ s U fun θ h => (List.forall_mem_append.mp (sub θ h)).2⟩⟩

theorem forall_mem {I : Type} {l : List I} {R : I → Region K → Prop}
    (h : ∀ i ∈ l, CutBy W (R i)) : CutBy W fun U => ∀ i ∈ l, R i U := by
  induction l with
  | nil => exact of_forall (by simp)
  | cons i l ih =>
    simp only [List.forall_mem_cons] at h ⊢
    exact h.1.and (ih h.2)

/-- Each cell may ask for walls of its own, since there are finitely many cells. -/
theorem refine (h : CutBy W R) (step : ∀ U, R U → CutBy W fun V => (∀ θ, V θ → U θ) → R' V) :
    CutBy W R' := by
  obtain ⟨Ps, walls, h⟩ := h
  obtain ⟨all, complete⟩ := finite_signAssignments Ps
  have inCell : CutBy W fun V => ∃ s ∈ all, ∀ θ, V θ → HasSigns Ps s θ := by
    refine ⟨Ps, walls, fun s V sub => ?_⟩
    obtain ⟨s', mem, agree⟩ := complete s
    exact ⟨s', mem, fun θ h p mem => agree p mem ▸ sub θ h p mem⟩
  have refined := forall_mem (l := all) fun s _ => step (HasSigns Ps s) (h s _ fun _ => id)
  exact (inCell.and refined).mono fun V ⟨⟨s, mem, sub⟩, refined⟩ => refined s mem sub

/-- Make `a` a wall, unless it is zero. -/
theorem fixedSign {a : Point K → K} (h : Nonzero a → W a) : CutBy W (FixedSign · a) := by
  by_cases nonzero : Nonzero a
  · refine ⟨[a], by simp [nonzero, h], fun s U sub => .inr ?_⟩
    have sign θ (h : U θ) := sub θ h a (by simp)
    cases hs : s a
    · exact .inr (by simpa [hs] using sign)
    · exact .inl (by simpa [hs] using sign)
  · exact .of_forall fun U => .inl fun θ _ => byContradiction fun ne => nonzero ⟨θ, ne⟩

end CutBy

end Checker
