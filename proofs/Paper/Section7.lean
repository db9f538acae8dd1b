import Paper.Continuity
import Paper.Section4
import Paper.Section6

/-! # Section 7: no asymptotically local expression is Boolean equivalent to E⋆ -/

namespace Paper

variable {K : Type} [ArchimedeanField K]

theorem equation_6 : Equation_6 K := by
  intro h Ps Φ hyp s
  by_cases nonempty : ∃ θ, Cell Ps s θ
  · have inA₀ := (hyp.isLocal s nonempty).O
    have onlyα (N : K) (θ : Point K) : Φ s .O N θ = Φ s .O N ⟨0, 0, θ.α⟩ :=
      inA₀.polyN.eq_of_agree N (by simp)
    refine ⟨fun N α => Φ s .O N ⟨0, 0, α⟩, inA₀.congr onlyα, fun θ cell rational => ?_⟩
    refine (hyp.describes s θ cell rational).imp fun N₀ eq N adm large G o inO => ?_
    rw [eq N adm large, inO, onlyα]
  · exact ⟨fun _ _ => 0, .const 0, fun θ cell => (nonempty ⟨θ, cell⟩).elim⟩

/-! ## Fact 7.1 -/

/-- The variables x₁, …, xₙ. -/
abbrev coordinates (n : Nat) : List ((Fin n → K) → K) := (List.finRange n).map fun i x => x i

theorem poly_coordinate {n : Nat} (i : Fin n) : Poly (coordinates n) fun x : Fin n → K => x i :=
  .var (List.mem_map.mpr ⟨i, List.mem_finRange i, rfl⟩)

theorem near_coordinates {n : Nat} {c : Fin n → K} {P : (Fin n → K) → Prop} :
    Near (coordinates n) c P ↔ ∃ ε, 0 < ε ∧ ∀ x, (∀ i, Within ε (c i) (x i)) → P x := by
  simp [Near]

/-- On the line through `c` with direction `w`, a polynomial is one in a single variable. -/
theorem Poly.on_line {n : Nat} {p : (Fin n → K) → K} (h : Poly (coordinates n) p)
    (c w : Fin n → K) : ∃ coeffs, ∀ t, p (fun i => c i + t * w i) = horner coeffs t := by
  have line : PolyN (X := Unit) [] fun t _ => p fun i => c i + t * w i := by
    induction h with
    | const a => exact .const a
    | var mem =>
      obtain ⟨i, _, rfl⟩ := List.mem_map.mp mem
      exact (PolyN.const (c i)).add (PolyN.N.mul (.const (w i)))
    | add _ _ ihp ihq => exact ihp.add ihq
    | mul _ _ ihp ihq => exact ihp.mul ihq
  obtain ⟨coeffs, _, eq⟩ := line.expands
  exact ⟨_, fun t => eq t ()⟩

/-- Restrict to the line from the cube's centre to `x`, and use the case of one variable. -/
theorem fact_7_1 : Fact_7_1 K := by
  intro n p poly c ε pos zero x
  obtain ⟨coeffs, onLine⟩ := poly.on_line c fun i => x i - c i
  obtain ⟨δ, δ_pos, inCube⟩ : Near [id] (0 : K) fun t =>
      ∀ i ∈ List.finRange n, Within ε (c i + 0 * (x i - c i)) (c i + t * (x i - c i)) :=
    .forall_mem fun i _ =>
      ((Poly.const (c i)).add (.mul (.var (x := id) (by simp)) (.const _))).continuous 0 pos
  have vanishes : horner coeffs 1 = 0 := by
    refine horner_eq_zero_of_interval δ_pos (fun t _ _ => onLine t ▸ zero _ fun i => ?_) 1
    have := inCube t (by simp [Within]; grind) i (List.mem_finRange i)
    grind [Within]
  rw [← vanishes, ← onLine]
  exact congrArg p (funext fun i => by grind)

/-! ## A base point on the critical surface -/

/-- The point (x, y, x + y) of the surface u₁ + u₂ = α. -/
def diagonal (x : Fin 2 → K) : Point K := ⟨x 0, x 1, x 0 + x 1⟩

theorem Cylindrical.poly {p : Point K → K} (h : Cylindrical p) :
    Poly [Point.u₁, Point.u₂, Point.α] p := by
  rcases h with h | h | h <;> exact h.mono (by simp)

/-- The restriction p̃ of the paper is a polynomial. -/
theorem Poly.on_diagonal {p : Point K → K} (h : Poly [Point.u₁, Point.u₂, Point.α] p) :
    Poly (coordinates 2) fun x => p (diagonal x) := by
  refine h.comp diagonal ?_
  simp only [List.forall_mem_cons]
  exact ⟨poly_coordinate 0, poly_coordinate 1, (poly_coordinate 0).add (poly_coordinate 1), nofun⟩

/-- p̃ is nonzero. This is where cylindricity is indispensable. -/
theorem Cylindrical.nonzero_on_diagonal {p : Point K → K} (h : Cylindrical p) :
    Nonzero p → ∃ x, p (diagonal x) ≠ 0 := by
  intro ⟨θ, ne⟩
  rcases h with h | h | h
  · exact ⟨fun i => if i = 0 then θ.α else 0,
      by rwa [h.eq_of_agree (y := θ) (by simp [diagonal]; grind)]⟩
  · exact ⟨fun i => if i = 0 then θ.u₁ else θ.α - θ.u₁,
      by rwa [h.eq_of_agree (y := θ) (by simp [diagonal]; grind)]⟩
  · exact ⟨fun i => if i = 0 then θ.α - θ.u₂ else θ.u₂,
      by rwa [h.eq_of_agree (y := θ) (by simp [diagonal]; grind)]⟩

/-- Cells are open: a polynomial map `f` that lies in a cell at `c` stays in it near `c`. -/
theorem Cell.near {X : Type} {vars : List (X → K)} {c : X} {f : X → Point K} {Ps s}
    (h : Cell Ps s (f c))
    (poly : ∀ p, Poly [Point.u₁, Point.u₂, Point.α] p → Poly vars fun x => p (f x))
    (cylindrical : ∀ p ∈ Ps, Cylindrical p) : Near vars c fun x => Cell Ps s (f x) := by
  have between {p a b} (mem : p ∈ [Point.u₁, Point.u₂, Point.α]) (h : a < p (f c) ∧ p (f c) < b) :
      Near vars c fun x => a < p (f x) ∧ p (f x) < b :=
    ((poly p (.var mem)).near_gt h.1).and ((poly p (.var mem)).near_lt h.2)
  obtain ⟨⟨h₁, h₂, hα⟩, signs⟩ := h
  refine .and ((between (by simp) h₁).and ((between (by simp) h₂).and (between (by simp) hα))) ?_
  refine .forall_mem fun p mem => ?_
  have poly := poly p (cylindrical p mem).poly
  have sign := signs p mem
  split at sign
  · simpa only [*, if_true] using poly.near_gt sign
  · simpa only [*, Bool.false_eq_true, if_false] using poly.near_lt sign

/-- Some cell meets the critical surface. The paper applies Fact 7.1 to the product of the p̃;
here it is applied to one factor at a time. -/
theorem exists_diagonal_cell {Ps : List (Point K → K)} (h : ∀ p ∈ Ps, Nonzero p ∧ Cylindrical p) :
    ∃ s x, Cell Ps s (diagonal x) := by
  induction Ps with
  | nil => exact ⟨fun _ => true, fun _ => 7 / 24, by grind [Point.InTheta, diagonal], nofun⟩
  | cons p Ps ih =>
    obtain ⟨⟨nonzero, cylindrical⟩, rest⟩ := List.forall_mem_cons.mp h
    obtain ⟨s, c, cell⟩ := ih rest
    obtain ⟨ε, pos, inCell⟩ :=
      near_coordinates.mp (cell.near (fun _ => Poly.on_diagonal) fun p mem => (rest p mem).2)
    obtain ⟨x, close, ne⟩ : ∃ x, (∀ i, Within ε (c i) (x i)) ∧ p (diagonal x) ≠ 0 := by
      obtain ⟨y, ne⟩ := cylindrical.nonzero_on_diagonal nonzero
      refine Classical.byContradiction fun none => ne ?_
      exact fact_7_1 2 _ cylindrical.poly.on_diagonal c ε pos
        (fun x close => Classical.byContradiction fun ne => none ⟨x, close, ne⟩) y
    have ⟨inTheta, offWalls⟩ := (cells_partition Ps _).1.mp ⟨s, inCell x close⟩
    exact ⟨_, x, cell_signsAt inTheta (List.forall_mem_cons.mpr ⟨ne, offWalls⟩)⟩

/-- The base point θ* = (a, b, a + b), rational by density. -/
theorem exists_base_point {Ps : List (Point K → K)} (h : ∀ p ∈ Ps, Nonzero p ∧ Cylindrical p) :
    ∃ s a b, IsRational a ∧ IsRational b ∧ Cell Ps s ⟨a, b, a + b⟩ := by
  obtain ⟨s, c, cell⟩ := exists_diagonal_cell h
  obtain ⟨ε, pos, inCell⟩ :=
    near_coordinates.mp (cell.near (fun _ => Poly.on_diagonal) fun p mem => (h p mem).2)
  have dense (i : Fin 2) := exists_rational_between (show c i - ε < c i + ε by grind)
  obtain ⟨x, hx⟩ := Classical.axiomOfChoice dense
  exact ⟨s, x 0, x 1, (hx 0).1, (hx 1).1, inCell x fun i => (hx i).2⟩

/-! ## Two points of one cell, on opposite sides of the surface -/

/-- The points θ± = (a ± ε, b, a + b). -/
theorem exists_pair {Ps : List (Point K → K)} (h : ∀ p ∈ Ps, Nonzero p ∧ Cylindrical p) :
    ∃ (s : SignAssignment K) (minus plus : Point K),
      (Cell Ps s minus ∧ minus.Rational ∧ minus.u₁ + minus.u₂ < minus.α) ∧
      (Cell Ps s plus ∧ plus.Rational ∧ plus.α < plus.u₁ + plus.u₂) ∧ minus.α = plus.α := by
  obtain ⟨s, a, b, ha, hb, cell⟩ := exists_base_point h
  obtain ⟨δ, pos, inCell⟩ := cell.near (vars := [Point.u₁, Point.u₂, Point.α]) (f := fun θ => θ)
    (fun _ poly => poly) fun p mem => (h p mem).2
  obtain ⟨ε, hε, _, _⟩ := exists_rational_between pos
  refine ⟨s, ⟨a + -ε, b, a + b⟩, ⟨a + ε, b, a + b⟩,
    ⟨inCell _ ?_, ⟨ha.add hε.neg, hb, ha.add hb⟩, by grind⟩,
    ⟨inCell _ ?_, ⟨ha.add hε, hb, ha.add hb⟩, by grind⟩, rfl⟩
  all_goals simp [Within]; grind

/-! ## The contradiction -/

theorem FamilyGraph.booleanFeatures {N : Nat} {θ : Point K} (G : FamilyGraph N θ) :
    BooleanFeatures (G := G.toGraph) (d := 1) fun v _ => ((G.classOf v).feature : K) :=
  fun v _ => by dsimp only; cases G.classOf v <;> simp [Class.feature]

theorem AsymptoticallyLocal.not_booleanEquivalent {f : Expr K 1} (h : AsymptoticallyLocal f) :
    ¬ BooleanEquivalent f eStar := by
  intro equivalent
  obtain ⟨Ps, Φ, h⟩ := h
  obtain ⟨s, minus, plus, ⟨cell₁, rational₁, below⟩, ⟨cell₂, rational₂, above⟩, sameα⟩ :=
    exists_pair h.cylindrical
  obtain ⟨F, _, onO⟩ := equation_6 f Ps Φ h s
  -- On the cell and for large N, the sign of F(N, α) would tell the side of the surface.
  have side (θ : Point K) (cell : Cell Ps s θ) (rational : θ.Rational) :
      Eventually fun N => Admissible θ N → (0 < F N θ.α ↔ θ.α < θ.u₁ + θ.u₂) := by
    refine (onO θ cell rational).imp fun N₀ eq N large adm => ?_
    obtain ⟨G⟩ := family_exists θ N cell.1 adm
    obtain ⟨o, inO⟩ := G.exists_node adm.1 .O
    rw [← eq N adm large G o inO, ← (proposition_5_2 N θ cell.1 adm G o inO).2]
    exact equivalent _ _ G.booleanFeatures o
  obtain ⟨N₀, sides⟩ := (side minus cell₁ rational₁).and (side plus cell₂ rational₂)
  obtain ⟨N, adm₁, adm₂, large⟩ := exists_common_admissible rational₁ rational₂ N₀
  have rejects := (sides N large).1 adm₁
  have accepts := (sides N large).2 adm₂
  grind

theorem estar_not_local : EStar_Not_Local K := fun h =>
  h.not_booleanEquivalent fun _ _ _ _ => Iff.rfl

end Paper
