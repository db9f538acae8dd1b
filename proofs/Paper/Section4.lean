import Paper.Field
import Paper.Gadgets

/-! # Section 4: the graphs G_N(θ) exist -/

namespace Paper

open Lean.Grind List

variable {K : Type} [ArchimedeanField K]

/-! ## Admissible N -/

theorem Admissible.of_dvd {θ : Point K} {M N : Nat} (h : Admissible θ M) (dvd : M ∣ N)
    (pos : 1 ≤ N) : Admissible θ N := by
  have swap (n : K) : 2 * n * θ.α = n * (2 * θ.α) := by grind
  simp only [Admissible, swap] at h ⊢
  exact ⟨pos, h.2.1.of_dvd dvd, h.2.2.1.of_dvd dvd, h.2.2.2.of_dvd dvd⟩

theorem admissible_exists : Admissible_Exists K := by
  intro θ ⟨⟨a, a_pos, ha⟩, ⟨b, b_pos, hb⟩, ⟨c, c_pos, hc⟩⟩ N₀
  have pos : 0 < a * b * c := Nat.mul_pos (Nat.mul_pos a_pos b_pos) c_pos
  have common : Admissible θ (a * b * c) := by
    refine ⟨pos, ha.of_dvd ⟨b * c, by grind⟩, hb.of_dvd ⟨a * c, by grind⟩, ?_⟩
    have := hc.of_dvd (N := 2 * (a * b * c)) ⟨2 * a * b, by grind⟩
    rwa [Semiring.natCast_mul 2, show ((2 : Nat) : K) = 2 by grind] at this
  have large := Nat.le_mul_of_pos_left (N₀ + 1) pos
  exact ⟨a * b * c * (N₀ + 1), common.of_dvd (Nat.dvd_mul_right ..) (by omega), by omega⟩

/-- Two rational points have arbitrarily large common admissible N. -/
theorem exists_common_admissible {θ θ' : Point K} (h : θ.Rational) (h' : θ'.Rational) (N₀ : Nat) :
    ∃ N, Admissible θ N ∧ Admissible θ' N ∧ N₀ ≤ N := by
  obtain ⟨M, adm, _⟩ := admissible_exists θ h N₀
  obtain ⟨M', adm', _⟩ := admissible_exists θ' h' 0
  have pos := Nat.mul_pos adm.1 adm'.1
  have := Nat.le_mul_of_pos_right M adm'.1
  exact ⟨M * M', adm.of_dvd (Nat.dvd_mul_right ..) pos, adm'.of_dvd (Nat.dvd_mul_left ..) pos,
    by omega⟩

theorem equation_4 : Equation_4 K := by
  intro θ N inTheta adm u mem
  have pos : (0 : K) < N := cast_pos adm.1
  unfold Point.InTheta at inTheta
  have : 0 < u ∧ 0 < 1 - u := by grind
  have := mul_pos pos this.1
  have := mul_pos pos (show 0 < 1 - u by grind)
  have := mul_pos pos (show 0 < 2 * θ.α - 1 by grind)
  have := mul_pos pos (show 0 < 1 - θ.α by grind)
  grind

/-! ## Gadgets with a degree given in `K` -/

/-- A relation between two copies of `Fin n` in which every node has `degree` neighbours. -/
structure Gadget (n : Nat) (degree : K) where
  edge : Fin n → Fin n → Bool
  left : ∀ a, ((finRange n).countP (edge a ·) : Nat) = degree
  right : ∀ b, ((finRange n).countP (edge · b) : Nat) = degree

/-- A regular simple graph on `Fin n`. -/
structure RegularGadget (n : Nat) (degree : K) extends Gadget n degree where
  symm : ∀ a b, edge a b = edge b a
  loopless : ∀ a, edge a a = false

theorem exists_nat_degree {N : Nat} {x : K} (int : IsInteger x) (nonneg : 0 ≤ x) (lt : x < 2 * N) :
    ∃ d : Nat, x = d ∧ d < 2 * N := by
  obtain ⟨d, rfl⟩ := int.exists_nat nonneg
  exact ⟨d, rfl, OrderedRing.lt_of_natCast_lt_natCast (R := K) _ _ (by grind)⟩

theorem Gadget.nonempty {N : Nat} {x : K} (int : IsInteger x) (nonneg : 0 ≤ x) (lt : x < 2 * N) :
    Nonempty (Gadget (2 * N) x) := by
  obtain ⟨d, rfl, small⟩ := exists_nat_degree int nonneg lt
  obtain ⟨edge, left, right⟩ := lemma_4_1_bipartite (2 * N) d (by omega)
  exact ⟨edge, fun a => by rw [left], fun b => by rw [right]⟩

theorem RegularGadget.nonempty {N : Nat} {x : K} (int : IsInteger x) (nonneg : 0 ≤ x)
    (lt : x < 2 * N) : Nonempty (RegularGadget (2 * N) x) := by
  obtain ⟨d, rfl, small⟩ := exists_nat_degree int nonneg lt
  obtain ⟨edge, symm, loopless, regular⟩ := lemma_4_1_regular (2 * N) d (by omega) small
  exact ⟨⟨edge, fun a => by rw [regular], fun b => by simp only [symm _ b, regular]⟩,
    symm, loopless⟩

/-! ## The construction -/

/-- The gadgets of the track Wᵢ⁺ ∪ Wᵢ⁻, where `u` is uᵢ. -/
structure Track (N : Nat) (u : K) where
  inside : RegularGadget (2 * N) (N * (1 + u))
  between : Gadget (2 * N) (N * (1 - u))

theorem Track.nonempty {N : Nat} {u : K} (large : 1 ≤ N) (range : 0 < u ∧ u < 1)
    (int : IsInteger (N * u)) : Nonempty (Track N u) := by
  have := mul_pos (cast_pos large) range.1
  have := mul_pos (cast_pos large) (show 0 < 1 - u by grind)
  have r_int : IsInteger (N * (1 + u)) := by
    rw [show N * (1 + u) = N + N * u by grind]
    exact (IsInteger.natCast N).add int
  have b_int : IsInteger (N * (1 - u)) := by
    rw [show N * (1 - u) = N + -(N * u) by grind]
    exact (IsInteger.natCast N).add int.neg
  obtain ⟨inside⟩ := RegularGadget.nonempty (N := N) r_int (by grind) (by grind)
  obtain ⟨between⟩ := Gadget.nonempty (N := N) b_int (by grind) (by grind)
  exact ⟨inside, between⟩

/-- All the gadgets that G_N(θ) is made of. -/
structure Blueprint (N : Nat) (θ : Point K) where
  insideO : RegularGadget (2 * N) (2 * N * θ.α)
  matching : Gadget (2 * N) (1 : K)
  track₁ : Track N θ.u₁
  track₂ : Track N θ.u₂

def Class.all : List Class := [.O, .W₁p, .W₁m, .W₂p, .W₂m]

theorem Class.mem_all (X : Class) : X ∈ Class.all := by cases X <;> decide

/-- Five classes of n nodes each. -/
def fiveClasses (n : Nat) : List (Class × Fin n) :=
  Class.all.flatMap fun X => (finRange n).map (X, ·)

theorem fiveClasses_nodup (n : Nat) : (fiveClasses n).Nodup := by
  refine pairwise_flatMap.mpr ⟨fun X _ => (nodup_finRange n).map _ (by simp), ?_⟩
  exact (show Class.all.Nodup by decide).imp (by grind)

theorem countP_fiveClasses {n : Nat} (Y : Class) (p : Class × Fin n → Bool) :
    (fiveClasses n).countP (fun v => v.1 = Y && p v) = (finRange n).countP fun b => p (Y, b) := by
  cases Y <;> simp [fiveClasses, Class.all, Function.comp_def]

namespace Blueprint

variable {N : Nat} {θ : Point K} (B : Blueprint N θ)

/-- Whether node `a` of the first class is joined to node `b` of the second. -/
def edge (a b : Fin (2 * N)) : Class → Class → Bool
  | .O, .O => B.insideO.edge a b
  | .O, _ => B.matching.edge a b
  | _, .O => B.matching.edge b a
  | .W₁p, .W₁p | .W₁m, .W₁m => B.track₁.inside.edge a b
  | .W₁p, .W₁m => B.track₁.between.edge a b
  | .W₁m, .W₁p => B.track₁.between.edge b a
  | .W₂p, .W₂p | .W₂m, .W₂m => B.track₂.inside.edge a b
  | .W₂p, .W₂m => B.track₂.between.edge a b
  | .W₂m, .W₂p => B.track₂.between.edge b a
  | _, _ => false

theorem countP_edge (a : Fin (2 * N)) (X Y : Class) :
    ((finRange (2 * N)).countP (B.edge a · X Y) : Nat) = quotientMatrix (N : K) θ X Y := by
  cases X <;> cases Y <;>
    simp [edge, quotientMatrix, Gadget.left, Gadget.right, Semiring.natCast_zero]

def graph : FamilyGraph N θ where
  V := Class × Fin (2 * N)
  nodes := fiveClasses (2 * N)
  nodup := fiveClasses_nodup _
  complete := fun (X, a) => by simp [fiveClasses, Class.mem_all]
  adj u v := B.edge u.2 v.2 u.1 v.1
  symm := fun (X, a) (Y, b) => by
    cases X <;> cases Y <;> simp only [edge] <;> apply RegularGadget.symm
  loopless := fun (X, a) => by cases X <;> apply RegularGadget.loopless
  classOf := Prod.fst
  class_size X := by simpa using countP_fiveClasses (n := 2 * N) X fun _ => true
  equitable v Y := by
    simp only [Graph.neighbours, countP_filter]
    rw [countP_fiveClasses, B.countP_edge]

end Blueprint

/-- The gadgets exist on a larger box than Θ. -/
theorem Blueprint.nonempty {N : Nat} {θ : Point K} (adm : Admissible θ N)
    (h₁ : 0 < θ.u₁ ∧ θ.u₁ < 1) (h₂ : 0 < θ.u₂ ∧ θ.u₂ < 1) (hα : 0 ≤ θ.α ∧ θ.α < 1) :
    Nonempty (Blueprint N θ) := by
  have : ((1 : Nat) : K) ≤ N := cast_le adm.1
  have := mul_nonneg (show (0 : K) ≤ N by grind) hα.1
  have := mul_pos (cast_pos adm.1) (show 0 < 1 - θ.α by grind)
  obtain ⟨insideO⟩ := RegularGadget.nonempty (N := N) adm.2.2.2 (by grind) (by grind)
  obtain ⟨matching⟩ := Gadget.nonempty (N := N) (x := (1 : K)) ⟨1, by grind⟩ (by grind) (by grind)
  obtain ⟨track₁⟩ := Track.nonempty adm.1 h₁ adm.2.1
  obtain ⟨track₂⟩ := Track.nonempty adm.1 h₂ adm.2.2.1
  exact ⟨insideO, matching, track₁, track₂⟩

theorem family_exists : Family_Exists K := by
  intro θ N ⟨_, _, _⟩ adm
  obtain ⟨B⟩ := Blueprint.nonempty adm (by grind) (by grind) (by grind)
  exact ⟨B.graph⟩

theorem FamilyGraph.exists_node {N : Nat} {θ : Point K} (G : FamilyGraph N θ) (pos : 1 ≤ N)
    (X : Class) : ∃ v, G.classOf v = X := by
  obtain ⟨v, _, h⟩ := countP_pos_iff.mp (G.class_size X ▸ (by omega : 0 < 2 * N))
  exact ⟨v, of_decide_eq_true h⟩

end Paper
