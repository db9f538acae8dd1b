import Beyond.Abs
import Paper.Section7

/-! # A steep wall passes through the inside of some cell

There is no implicit function theorem here, nor any point of the wall: over ℚ it may have none.
The polynomials of 𝒫 are taken one at a time, and each shrinks a convex open set on which g takes
both signs. If p ignores the coordinate i, cross the wall in that direction. The crossing survives a
small move to where p ≠ 0, and p has one sign on a thin strip along it. -/

namespace Beyond

open Paper Lean.Grind

variable {K : Type} [ArchimedeanField K] {n : Nat} {U V : (Fin n → K) → Prop}
  {g p : (Fin n → K) → K} {i : Fin n}

/-- Raise coordinate `i` by `h`. -/
def raise (i : Fin n) (x : Fin n → K) (h : K) : Fin n → K := fun j => if j = i then x j + h else x j

/-- The point at `t` on the segment from `x` to `y`. -/
def mix (t : K) (x y : Fin n → K) : Fin n → K := fun j => x j + t * (y j - x j)

theorem between_mix {a b x y t : K} (hx : a < x ∧ x < b) (hy : a < y ∧ y < b) (t₀ : 0 ≤ t)
    (t₁ : t ≤ 1) : a < x + t * (y - x) ∧ x + t * (y - x) < b := by
  have s₀ : 0 ≤ 1 - t := by grind
  by_cases x ≤ y
  · have := mul_nonneg t₀ (show 0 ≤ y - x by grind)
    have := mul_nonneg s₀ (show 0 ≤ y - x by grind)
    grind
  · have := mul_nonneg t₀ (show 0 ≤ x - y by grind)
    have := mul_nonneg s₀ (show 0 ≤ x - y by grind)
    grind

/-- A convex open set on which g takes both signs. -/
structure Straddles (g : (Fin n → K) → K) (U : (Fin n → K) → Prop) : Prop where
  isOpen : ∀ x, U x → Near (coordinates n) x U
  convex : ∀ x y t, U x → U y → 0 ≤ t → t ≤ 1 → U (mix t x y)
  negative : ∃ x, U x ∧ g x < 0
  positive : ∃ x, U x ∧ 0 < g x

def SteepIn (g : (Fin n → K) → K) (U : (Fin n → K) → Prop) (i : Fin n) : Prop :=
  ∃ c, ∀ x h, 0 < h → U x → U (raise i x h) → h ≤ c * (g (raise i x h) - g x)

theorem SteepIn.mono (h : SteepIn g U i) (sub : ∀ x, V x → U x) : SteepIn g V i :=
  h.imp fun _ steep x h pos hx hy => steep x h pos (sub _ hx) (sub _ hy)

/-- The step by `h` from `x` in direction `i` stays in `U`, and crosses the wall upwards. -/
def Crosses (g : (Fin n → K) → K) (U : (Fin n → K) → Prop) (i : Fin n) (x : Fin n → K) (h : K) :
    Prop := (U x ∧ g x < 0) ∧ U (raise i x h) ∧ 0 < g (raise i x h)

theorem raise_raise (x : Fin n → K) (a b : K) : raise i (raise i x a) b = raise i x (a + b) := by
  funext j; simp only [raise]; grind

theorem raise_zero (x : Fin n → K) : raise i x 0 = x := by funext j; simp only [raise]; grind

theorem raise_mix (t h : K) (x y : Fin n → K) :
    raise i (mix t x y) h = mix t (raise i x h) (raise i y h) := by
  funext j; simp only [raise, mix]; grind

theorem raise_within {ε h : K} (x : Fin n → K) (small : -ε < h ∧ h < ε) (j : Fin n) :
    Within ε (x j) (raise i x h j) := by
  simp only [Within, raise]; grind

/-- With the same room δ in direction `i`, there are points at which g is as near to 0 as wanted. -/
theorem Straddles.nearly_zero (straddles : Straddles g U) (poly : Poly (coordinates n) g)
    (i : Fin n) :
    ∃ δ, 0 < δ ∧ ∀ ε, 0 < ε → ∃ z, abs (g z) < ε ∧ U z ∧ U (raise i z δ) ∧ U (raise i z (-δ)) := by
  have room {ε₁ ε₂ : K} (pos₁ : 0 < ε₁) (pos₂ : 0 < ε₂) :
      ∃ δ, 0 < δ ∧ ∀ h, h = δ ∨ h = -δ → (-ε₁ < h ∧ h < ε₁) ∧ -ε₂ < h ∧ h < ε₂ := by
    obtain ⟨δ, _, _, _⟩ := exists_pos_le_both pos₁ pos₂
    exact ⟨δ / 2, by grind⟩
  have ends (x y : Fin n → K) : mix 0 x y = x ∧ mix 1 x y = y := by
    constructor <;> funext j <;> simp only [mix] <;> grind
  obtain ⟨x, hx, neg⟩ := straddles.negative
  obtain ⟨y, hy, pos⟩ := straddles.positive
  obtain ⟨ε₁, pos₁, near₁⟩ := near_coordinates.mp (straddles.isOpen x hx)
  obtain ⟨ε₂, pos₂, near₂⟩ := near_coordinates.mp (straddles.isOpen y hy)
  obtain ⟨δ, δ_pos, room⟩ := room pos₁ pos₂
  obtain ⟨coeffs, onLine⟩ : ∃ coeffs, ∀ t, g (mix t x y) = horner coeffs t := poly.on_line x _
  refine ⟨δ, δ_pos, fun ε ε_pos => ?_⟩
  obtain ⟨t, t₀, t₁, small⟩ := horner_nearly_zero (coeffs := coeffs)
    (by rwa [← onLine, (ends x y).1]) (by rwa [← onLine, (ends x y).2]) ε_pos
  have moved (h : K) (step : h = δ ∨ h = -δ) : U (raise i (mix t x y) h) :=
    raise_mix t h x y ▸ straddles.convex _ _ t (near₁ _ (raise_within x (room h step).1))
      (near₂ _ (raise_within y (room h step).2)) t₀ t₁
  exact ⟨_, onLine t ▸ small, straddles.convex x y t hx hy t₀ t₁, moved _ (.inl rfl),
    moved _ (.inr rfl)⟩

/-- If the middle of three values is small beside the two steps, the outer two differ in sign. -/
theorem signs_differ {c δ before middle after : K} (small : abs middle * (abs c + 1) < δ)
    (first : δ ≤ c * (middle - before)) (second : δ ≤ c * (after - middle)) :
    before < 0 ∧ 0 < after ∨ after < 0 ∧ 0 < before := by
  have : abs (middle * c) ≤ abs middle * (abs c + 1) := abs_mul_le (Std.le_refl _) (by grind)
  generalize abs middle * (abs c + 1) = bound at small this
  have ⟨above, below⟩ : 0 < c * after ∧ 0 < c * -before := by grind [abs]
  rw [OrderedRing.mul_pos_iff] at above below
  clear small this first second
  grind

/-- Where g is nearly 0, a step to either side outweighs it. -/
theorem Straddles.crosses (straddles : Straddles g U) (poly : Poly (coordinates n) g)
    (steep : SteepIn g U i) : ∃ x h, Crosses g U i x h := by
  have c_pos (c : K) : 0 < abs c + 1 := by grind [abs]
  have there (δ : K) : -δ + δ = 0 ∧ -δ + 2 * δ = δ ∧ δ + -2 * δ = -δ := by grind
  obtain ⟨c, steep⟩ := steep
  obtain ⟨δ, pos, near⟩ := straddles.nearly_zero poly i
  obtain ⟨z, small, inside, up, down⟩ := near _ (mul_pos pos (inv_pos (c_pos c)))
  rw [Field.IsOrdered.lt_mul_inv_iff_mul_lt _ _ (c_pos c)] at small
  have first := steep _ δ pos down
  simp only [raise_raise, there, raise_zero] at first
  rcases signs_differ small (first inside) (steep z δ pos inside up) with signs | signs
  · exact ⟨_, 2 * δ, ⟨down, signs.1⟩, by simp only [raise_raise, there, up, signs, and_self]⟩
  · exact ⟨_, -2 * δ, ⟨up, signs.1⟩, by simp only [raise_raise, there, down, signs, and_self]⟩

/-- A crossing survives a small change of its start, and of its length. -/
theorem Straddles.crosses_near (straddles : Straddles g U) (poly : Poly (coordinates n) g) {x h}
    (crosses : Crosses g U i x h) :
    ∃ ε, 0 < ε ∧ ∀ y k, (∀ j, Within ε (x j) (y j)) → Within ε h k → Crosses g U i y k := by
  obtain ⟨ε₁, pos₁, start⟩ :=
    near_coordinates.mp ((straddles.isOpen _ crosses.1.1).and (poly.near_lt crosses.1.2))
  obtain ⟨ε₂, pos₂, finish⟩ :=
    near_coordinates.mp ((straddles.isOpen _ crosses.2.1).and (poly.near_gt crosses.2.2))
  obtain ⟨ε, pos, _, _⟩ := exists_pos_le_both pos₁ (show 0 < ε₂ / 2 by grind)
  refine ⟨ε, pos, fun y k close length => ⟨start y fun j => ?_, finish _ fun j => ?_⟩⟩
  all_goals
    have := close j
    simp only [Within, raise] at this length ⊢
    grind

/-- `p` does not depend on coordinate `i`. -/
def Ignores (p : (Fin n → K) → K) (i : Fin n) : Prop := ∀ x y, (∀ j, j ≠ i → x j = y j) → p x = p y

/-- The part of `U` that lies within `ε` of the line through `c` in direction `i`. -/
theorem Straddles.strip (straddles : Straddles g U) {c h ε} (crosses : Crosses g U i c h)
    (pos : 0 < ε) : Straddles g fun x => U x ∧ ∀ j, j ≠ i → Within ε (c j) (x j) where
  isOpen x inside := (straddles.isOpen x inside.1).and <|
    (Near.forall_mem (l := (List.finRange n).filter (· ≠ i))
      (P := fun j y => Within ε (c j) (y j)) fun j mem =>
        have close := inside.2 j (by simpa using mem)
        ((poly_coordinate j).near_gt close.1).and ((poly_coordinate j).near_lt close.2)).mono
      (by simp)
  convex x y t hx hy t₀ t₁ := ⟨straddles.convex x y t hx.1 hy.1 t₀ t₁,
    fun j other => between_mix (hx.2 j other) (hy.2 j other) t₀ t₁⟩
  negative := ⟨c, ⟨crosses.1.1, by grind [Within]⟩, crosses.1.2⟩
  positive := ⟨_, ⟨crosses.2.1, by grind [Within, raise]⟩, crosses.2.2⟩

def OneSign (p : (Fin n → K) → K) (U : (Fin n → K) → Prop) : Prop :=
  (∀ x, U x → 0 < p x) ∨ ∀ x, U x → p x < 0

theorem Straddles.shrink (straddles : Straddles g U) (poly : Poly (coordinates n) g)
    (steep : SteepIn g U i) (hp : Poly (coordinates n) p) (nonzero : ∃ x, p x ≠ 0)
    (ignores : Ignores p i) : ∃ V, Straddles g V ∧ (∀ x, V x → U x) ∧ OneSign p V := by
  obtain ⟨x, h, crosses⟩ := straddles.crosses poly steep
  obtain ⟨ε, pos, near⟩ := straddles.crosses_near poly crosses
  obtain ⟨c, close, ne⟩ : ∃ c, (∀ j, Within ε (x j) (c j)) ∧ p c ≠ 0 := by
    obtain ⟨y, ne⟩ := nonzero
    refine Classical.byContradiction fun none => ne ?_
    exact fact_7_1 n p hp x ε pos
      (fun c close => Classical.byContradiction fun ne => none ⟨c, close, ne⟩) y
  have keeps (P : K → Prop) (onCube : Near (coordinates n) c fun y => P (p y)) :
      ∃ V, Straddles g V ∧ (∀ x, V x → U x) ∧ ∀ y, V y → P (p y) := by
    obtain ⟨δ, δ_pos, onCube⟩ := near_coordinates.mp onCube
    refine ⟨_, straddles.strip (near c h close (by grind [Within])) δ_pos, fun _ => And.left,
      fun y inside => ?_⟩
    rw [ignores y (fun j => if j = i then c j else y j) (by grind)]
    exact onCube _ fun j => by have := inside.2 j; grind [Within]
  by_cases sign : 0 < p c
  · exact (keeps (0 < ·) (hp.near_gt sign)).imp fun _ ⟨a, b, c⟩ => ⟨a, b, .inl c⟩
  · exact (keeps (· < 0) (hp.near_lt (by grind))).imp fun _ ⟨a, b, c⟩ => ⟨a, b, .inr c⟩

/-- The wall passes through an open set on which every member of `Ps` has one sign. -/
theorem Straddles.in_cell (straddles : Straddles g U) (poly : Poly (coordinates n) g)
    (Ps : List ((Fin n → K) → K))
    (walls : ∀ p ∈ Ps, Poly (coordinates n) p ∧ (∃ x, p x ≠ 0) ∧ ∃ j, Ignores p j ∧ SteepIn g U j) :
    ∃ V, Straddles g V ∧ (∀ x, V x → U x) ∧ ∀ p ∈ Ps, OneSign p V := by
  induction Ps generalizing U with
  | nil => exact ⟨U, straddles, fun _ => id, nofun⟩
  | cons p Ps ih =>
    obtain ⟨⟨hp, nonzero, j, ignores, steepIn⟩, rest⟩ := List.forall_mem_cons.mp walls
    obtain ⟨W, smaller, sub, sign⟩ := straddles.shrink poly steepIn hp nonzero ignores
    obtain ⟨V, least, sub', signs⟩ := ih smaller fun q mem =>
      (rest q mem).imp_right (.imp_right (.imp fun _ => .imp_right (·.mono sub)))
    exact ⟨V, least, fun y mem => sub y (sub' y mem), List.forall_mem_cons.mpr
      ⟨sign.imp (fun h y mem => h y (sub' y mem)) fun h y mem => h y (sub' y mem), signs⟩⟩

def AllRational (x : Fin n → K) : Prop := ∀ j, IsRational (x j)

theorem AllRational.raise {x : Fin n → K} {h : K} (hx : AllRational x) (hh : IsRational h) :
    AllRational (raise i x h) := fun j => by
  simp only [Beyond.raise]
  split
  · exact (hx j).add hh
  · exact hx j

/-- Two rational points that differ in coordinate `i` alone lie on opposite sides of the wall. -/
theorem Straddles.rational_crossing (straddles : Straddles g U) (poly : Poly (coordinates n) g)
    (steep : SteepIn g U i) : ∃ x h, Crosses g U i x h ∧ AllRational x ∧ IsRational h := by
  obtain ⟨x, h, crosses⟩ := straddles.crosses poly steep
  obtain ⟨ε, pos, near⟩ := straddles.crosses_near poly crosses
  have dense (a : K) := exists_rational_between (show a - ε < a + ε by grind)
  obtain ⟨q, hq⟩ := Classical.axiomOfChoice dense
  exact ⟨fun j => q (x j), q h, near _ _ (fun _ => (hq _).2) (hq h).2, fun _ => (hq _).1, (hq h).1⟩

/-! ## A rational point on the wall itself -/

theorem Straddles.rational_zero (straddles : Straddles g U) (poly : Poly (coordinates n) g) {c : K}
    (rational : ∀ x, AllRational x → IsRational (c * g x))
    (affine : ∀ x h, c * g (raise i x h) = c * g x + h) : ∃ z, U z ∧ AllRational z ∧ g z = 0 := by
  obtain ⟨x, h, ⟨⟨start, neg⟩, finish, pos⟩, hx, _⟩ := straddles.rational_crossing (i := i) poly
    ⟨c, fun x h _ _ _ => by have := affine x h; grind⟩
  have nonzero : c ≠ 0 := by have := affine x 1; clear affine; grind
  refine ⟨raise i x (-(c * g x)), ?_, hx.raise (rational x hx).neg, ?_⟩
  · have length := affine x h
    have gap : 0 < g (raise i x h) - g x := by clear length affine; grind
    have inside := straddles.convex _ _ (-g x * (g (raise i x h) - g x)⁻¹) start finish
      (mul_nonneg (by clear length affine; grind) (Std.le_of_lt (inv_pos gap)))
      (Std.le_of_lt <| (Field.IsOrdered.mul_inv_lt_iff_lt_mul _ _ gap).mpr <| by
        clear length affine; grind)
    generalize g (raise i x h) = b at length gap inside
    refine cast (congrArg U (funext fun j => ?_)) inside
    have cancel := Field.mul_inv_cancel (Std.ne_of_lt gap).symm
    generalize (b - g x)⁻¹ = inverse at cancel
    clear affine inside gap neg pos
    simp only [mix, raise]
    split <;> grind
  · have := affine x (-(c * g x))
    clear affine
    grind

/-- From a zero of g, a small rational step one way or the other makes it positive. -/
theorem Straddles.step_off (straddles : Straddles g U) (steep : SteepIn g U i) {z} (inside : U z)
    (zero : g z = 0) : ∃ h, IsRational h ∧ U (raise i z h) ∧ 0 < g (raise i z h) := by
  obtain ⟨c, steep⟩ := steep
  obtain ⟨ε, pos, near⟩ := near_coordinates.mp (straddles.isOpen z inside)
  obtain ⟨δ, rational, δ_pos, small⟩ := exists_rational_between pos
  have up := near _ (raise_within (i := i) (h := δ) z (by clear steep near; grind))
  have down := near _ (raise_within (i := i) (h := -δ) z (by clear steep near; grind))
  have first := steep _ δ δ_pos down
  simp only [raise_raise, AddCommGroup.neg_add_cancel, raise_zero] at first
  rcases signs_differ (by rwa [zero, abs_of_nonneg (Std.le_refl _), Semiring.zero_mul])
    (first inside) (steep z δ δ_pos inside up) with signs | signs
  · exact ⟨δ, rational, up, signs.2⟩
  · exact ⟨-δ, rational.neg, down, signs.2⟩

end Beyond
