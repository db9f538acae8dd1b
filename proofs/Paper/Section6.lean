import Paper.Polynomial
import Paper.Section5

/-! # Section 6: cells, the rings A₀, A₁, A₂, and local vectors -/

namespace Paper

open Classical

variable {K : Type} [ArchimedeanField K]

/-! ## Cells -/

theorem Cell.mono {Ps Qs : List (Point K → K)} {s θ} (h : Cell Qs s θ) (sub : Ps ⊆ Qs) :
    Cell Ps s θ := ⟨h.1, fun p mem => h.2 p (sub mem)⟩

/-- The signs that the polynomials have at θ. -/
noncomputable def signsAt (θ : Point K) : SignAssignment K := fun p => 0 < p θ

theorem cell_signsAt {Ps : List (Point K → K)} {θ : Point K} (inTheta : θ.InTheta)
    (offWalls : ∀ p ∈ Ps, p θ ≠ 0) : Cell Ps (signsAt θ) θ :=
  ⟨inTheta, fun p mem => by grind [signsAt, offWalls p mem]⟩

theorem cells_partition : Cells_Partition K := by
  refine fun Ps θ => ⟨⟨?_, fun ⟨inTheta, offWalls⟩ => ⟨_, cell_signsAt inTheta offWalls⟩⟩, ?_⟩
  · exact fun ⟨s, h⟩ => ⟨h.1, fun p mem => by grind [h.2 p mem]⟩
  · exact fun s s' h h' p mem => by grind [h.2 p mem, h'.2 p mem]

/-! ## ℝ + N ℝ[N, vars] -/

namespace A

variable {vars vars' : List (Point K → K)} {p q : K → Point K → K}

theorem congr (h : A vars p) (eq : ∀ N θ, p N θ = q N θ) : A vars q :=
  (funext fun N => funext (eq N)) ▸ h

theorem const (c : K) : A vars fun _ _ => c := ⟨c, _, .const 0, by grind⟩

theorem add : A vars p → A vars q → A vars fun N θ => p N θ + q N θ
  | ⟨c, _, hp, _⟩, ⟨c', _, hq, _⟩ => ⟨c + c', _, hp.add hq, by grind⟩

theorem scale (a : K) : A vars p → A vars fun N θ => a * p N θ
  | ⟨c, _, hp, _⟩ => ⟨a * c, _, (PolyN.const a).mul hp, by grind⟩

theorem mono (sub : vars ⊆ vars') : A vars p → A vars' p
  | ⟨c, _, hp, eq⟩ => ⟨c, _, hp.mono sub, eq⟩

theorem polyN : A vars p → PolyN vars p
  | ⟨c, _, hp, eq⟩ => (funext fun N => funext (eq N)) ▸ (PolyN.const c).add (PolyN.N.mul hp)

/-- A multiplier may mention the parameters if it carries a factor N. -/
theorem mul_N {a : Point K → K} (ha : Poly vars a) (hp : A vars p) :
    A vars fun N θ => N * a θ * p N θ :=
  ⟨0, _, (PolyN.coeff ha).mul hp.polyN, by grind⟩

end A

/-! ## Class-vectors that describe an expression -/

/-- At θ and for all large N, `q` gives the class values of `h`. -/
def Describes (q : ClassVector K) (h : Expr K 1) (θ : Point K) : Prop :=
  Eventually fun N => ∀ X, h.classValue (N : K) θ X = q X N θ

/-- What `Describes` says about the graphs themselves, in the words of Definition 6.3. -/
theorem Describes.on_graphs {q : ClassVector K} {h : Expr K 1} {θ} (describes : Describes q h θ) :
    ∃ N₀, ∀ N, Admissible θ N → N₀ ≤ N →
      ∀ (G : FamilyGraph N θ) v, G.value h v = q (G.classOf v) N θ :=
  describes.imp fun _ eq N _ large G v => by simp only [G.value_eq, eq N large]

end Paper
